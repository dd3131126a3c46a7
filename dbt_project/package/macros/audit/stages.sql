{# Whom each supplied model judges, as SQL over stg_rows. These run in every engine. #}

{% macro earlier_stage(model) %}
    {{ return(supplied_models() | selectattr('name', 'eq', model.after) | first if model.after else none) }}
{% endmacro %}

{# The supplied models, each after the stage that leads to it. #}
{% macro models_by_stage(after=none) %}
    {% set found = [] %}
    {% for model in supplied_models() if model.after == after %}
        {% do found.extend([model] + models_by_stage(model.name)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro flag_when_blank(model) -%}
    {{ {'flagged': 'true', 'not flagged': 'false'}.get(model.blank, 'cast(null as boolean)') }}
{%- endmacro %}

{# For `top` and `above median` the cut-off comes from score_ranges or, inside it, from a step of its own. #}
{% macro score_is_flagged(model, in_score_ranges=false) -%}
    {%- set ranges = 'range_' ~ model.position if in_score_ranges else ref('fairtab', 'score_ranges') -%}
    {%- set cutoff = '(select max(cutoff) from ' ~ ranges ~ ' where model_position = ' ~ model.position ~ ')' -%}
    score_{{ model.position }} {{ {'top': '>= ' ~ cutoff, 'above': '> ' ~ cutoff}.get(model.rule, model.rule ~ ' ' ~ number(model.amount)) }}
{%- endmacro %}

{# Labels are cleaned after counting, but a later stage must know its people before. NULL for a blank. #}
{% macro decision_is_flagged(model) -%}
    {%- set meanings = two_valued_meanings(model.keys_given) -%}
    case
        {%- for meaning, flag in [('negative', 'false'), ('positive', 'true'), ('usual_positive', 'true'), ('missing', 'null')] if meanings[meaning] %}
        when {{ label_key('coalesce(' ~ as_text('decision_' ~ model.position) ~ ", '')") }} in (
            {%- for label in meanings[meaning] %}{{ label_key(literal(label)) }}{{ ', ' if not loop.last }}{% endfor -%}
        ) then {{ flag }}
        {%- endfor %}
        else false
    end
{%- endmacro %}

{# True for those who came to this stage, false for those turned away before it, NULL after an earlier blank. #}
{% macro has_reached(model, in_score_ranges=false) -%}
    {%- set earlier = earlier_stage(model) -%}
    {%- if earlier and earlier.flagged_count -%}
        {{ has_reached(earlier, in_score_ranges) }}
    {%- elif earlier -%}
        ({{ has_reached(earlier, in_score_ranges) }} and {{ 'not ' if earlier.flag_is == 'adverse' }}coalesce(
            {{ score_is_flagged(earlier, in_score_ranges) if earlier.score else decision_is_flagged(earlier) }},
            {{ flag_when_blank(earlier) }}
        ))
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}

{# For a `flagged_count`: how many of the row's people it is out of. NULL after an earlier blank. #}
{% macro counted_in(model) -%}
    {%- set earlier = earlier_stage(model) -%}
    {%- if earlier and earlier.flagged_count -%}
        {%- set whole, when_blank = counted_in(earlier), {'flagged': counted_in(earlier), 'not flagged': 0}.get(earlier.blank, 'null') -%}
        ({{ whole ~ ' - ' if earlier.flag_is == 'adverse' }}coalesce({{ as_number(field_of(earlier.column)) }}, {{ when_blank }}))
    {%- else -%}
        {{ as_number(field_of(the_audit()['count'])) }}
    {%- endif -%}
{%- endmacro %}

{#
    A query for stg_rows as one model sees them: with has_reached, is_flagged, model_people, and own_rows.
    A row with a `flagged_count` becomes three: those flagged, the rest of those whom it judged, and those it never saw.
    Only the first has `own_rows`, so that no source row counts twice.
#}
{% macro rows_of(model) -%}
    {%- if model.flagged_count -%}
        {%- set flagged = as_number(field_of(model.column)) -%}
        select
            parted.*,
            case when part = 1 then source_rows else 0 end as own_rows,
            case when part < 3 then {{ has_reached(model) }} when reached is not null then false end as has_reached,
            case when flagged is not null then part = 1 end as is_flagged,
            cast(case part
                when 1 then least(greatest(coalesce(flagged, 0), 0), coalesce(reached, 0))
                when 2 then coalesce(reached, 0) - least(greatest(coalesce(flagged, 0), 0), coalesce(reached, 0))
                else people - coalesce(reached, 0)
            end as bigint) as model_people
        from (
            select
                stg_rows.*,
                {{ flagged }} as flagged,
                case when {{ counted_in(model) }} is not null then least(greatest({{ counted_in(model) }}, 0), people) end as reached
            from {{ ref('fairtab', 'stg_rows') }} as stg_rows
        ) as parted
        cross join (select 1 as part union all select 2 union all select 3) as parts
    {%- else -%}
        select
            stg_rows.*,
            source_rows as own_rows,
            {{ has_reached(model) }} as has_reached,
            {{ score_is_flagged(model) if model.score else 'cast(null as boolean)' }} as is_flagged,
            people as model_people
        from {{ ref('fairtab', 'stg_rows') }} as stg_rows
    {%- endif -%}
{%- endmacro %}

{# A later stage has only people whom a first stage has, so a row is in no model if it is blank in all of those. #}
{% macro is_blank_in_every_model() -%}
    {%- for amount in amounts() -%}
        {{ as_number(field_of(amount.column)) }} is null and {{ is_blank(field_of(amount.column)) }} and{{ ' ' }}
    {%- endfor -%}
    {%- for model in supplied_models() if not model.after -%}
        {%- set column = field_of(model.column) -%}
        {%- set named = as_list(model.keys_given.get('positive')) + as_list(model.keys_given.get('negative')) -%}
        {{ ' and ' if not loop.first }}
        {%- if model.blank in ('flagged', 'not flagged') -%}
            false
        {%- else -%}
            case when {{ as_number(column) }} is null then {{ is_blank(column, but=named) }} else false end
        {%- endif -%}
    {%- else -%}
        {{ 'true' if amounts() and not is_training() else 'false' }}
    {%- endfor -%}
{%- endmacro %}

{% macro blank_reason() %}
    {% set columns = [] %}
    {% for model in supplied_models() if not model.after %}{% do columns.append(model.column) %}{% endfor %}
    {% set columns = (columns + amounts() | map(attribute='column') | list) | unique | list %}
    {{ return('blank ' ~ (columns | join(' and ') if columns | length <= 3 else 'in every model')) }}
{% endmacro %}
