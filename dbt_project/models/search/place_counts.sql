-- One row per model, metric, known group and place, which is up to two further conditions. Its peers are the column's
-- other known groups in that place.
{{ config(enabled=has_search()) }}
{% set totals = ['hit_total', 'miss_total', 'hit_squares', 'miss_squares'] %}

with members as (
    select
        counts.*,
        column_name as attribute,
        list_filter(conditions, lambda other: other <> counts.code) as place
    from (
        select *, unnest(conditions) as code from {{ ref('search_counts') }}
        where hit_total + miss_total > 0
    ) as counts
    inner join {{ ref('search_conditions') }} using (code)
    where is_group
)

select
    *,
    {%- for total in totals %}
        sum({{ total }}) over others as peer_{{ total }},
    {%- endfor %}
    count(*) over others as other_groups
from members
window
    others as (
        partition by model, metric, attribute, place
        rows between unbounded preceding and unbounded following exclude current row  -- noqa: PRS
    )
qualify other_groups > 0
