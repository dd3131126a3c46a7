-- search_cells under each conjunction of up to three conditions that they meet; with none, it is everyone.
{{ config(enabled=has_search()) }}
{% set kinds = 'model, person, has_reached, is_flagged, outcome' %}

select {{ kinds }}, cast([] as int[]) as conditions, sum(weight) as weight, sum(weight_squared) as weight_squared
from {{ ref('search_cells') }}
group by all
{%- set batches = search_batches(group_columns() | length + search_columns() | length) %}
{%- if the_audit().get('person') %}
    -- People do not add up, so batches would save nothing.
    union all
    select {{ kinds }}, list_sort(codes), weight, weight_squared
    from (
        select *, unnest([{% for each in batches | sum(start=[]) %}[{{ each | join(', ') }}], {% endfor %}]) as codes
        from {{ ref('search_cells') }}
    ) as spread
    where list_count(codes) = len(codes)
{%- endif %}
{%- for sets in batches if not the_audit().get('person') %}
    {%- set fields = sets | sum(start=[]) | unique | join(', ') %}
    union all
    select
        {{ kinds }},
        list_sort(list_distinct([{{ fields }}])) as conditions,
        sum(weight),
        sum(weight_squared)
    from (
        select {{ kinds }}, {{ fields }}, sum(weight) as weight, sum(weight_squared) as weight_squared
        from {{ ref('search_cells') }}
        group by all
    ) as batch
    group by grouping sets (  -- noqa: PRS
        {%- for each in sets %}
            ({{ kinds }}, {{ each | join(', ') }}){{ ',' if not loop.last }}
        {%- endfor %}
    )
    having list_count([{{ fields }}]) + bit_count(grouping({{ fields }})) = len([{{ fields }}])
{%- endfor %}
