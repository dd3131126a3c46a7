{# Weights and scores, on scales that follow from score_ranges. These run in every engine. #}

{# A row's weight, on a scale at which its fourth power neither overflows nor vanishes. See score_ranges. #}
{% macro scaled_weight() -%}
    {%- set heaviest = '(select max(highest) from ' ~ ref('fairtab', 'score_ranges') ~ ' where model_position = 0)' -%}
    case
        when weight <= 0 then 0
        when ln(weight) < ln({{ heaviest }}) - ln(1e40) then 0
        else weight / (select max(unit) from {{ ref('fairtab', 'score_ranges') }} where model_position = 0)
    end
{%- endmacro %}

{#
    A coarse bucket for a score: sixteen to each unit of its log-odds within the scores' range. Buckets narrow
    towards both ends, where rare-event scores pile up, and do not depend on the order of the rows.
#}
{% macro score_bucket(score, lowest, highest) -%}
    {%- set margin = number((highest | float - lowest | float) * 1e-18) -%}
    cast(floor(16 * ln(
        ({{ score }} - {{ number(lowest) }} + {{ margin }}) / ({{ number(highest) }} - {{ score }} + {{ margin }})
    )) as int)
{%- endmacro %}
