-- group_counts, added up over scores and people, for the tables that need neither.
{% set kind = 'is_flagged, is_blank, is_turned_away, has_skipped, outcome' %}

with totals as (
    select
        model, segment, is_pooled, cell, {{ kind }},
        person is not null as has_persons,
        sum(n) as n,
        sum(weight) as weight,
        sum(weight_squared) as weight_squared
    from {{ ref('fairtab', 'model_counts') }}
    group by model, segment, is_pooled, cell, {{ kind }}, has_persons
)

select
    counts.model,
    case when copies.is_for_all then 'all' else counts.segment end as segment,
    cell_groups.attribute, group_name, {{ kind }}, has_persons,
    is_flagged = (audit_models.flag_is = 'favourable') as is_favoured,
    sum(counts.n) as n,
    sum(weight) as weight,
    sum(weight_squared) as weight_squared
from {{ under_every_group('totals') }}
group by
    counts.model, case when copies.is_for_all then 'all' else counts.segment end, cell_groups.attribute, group_name,
    {{ kind }}, has_persons, audit_models.flag_is
