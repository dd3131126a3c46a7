-- One row per model, metric and subgroup that differs from everyone else and, the same way and as surely, from the rest
-- of each parent. Where some are worse off and none of them passes that, the surest is here too.
{{ config(enabled=has_search()) }}

with agreed as (
    select model, metric, conditions, bool_and(is_significant) and count(distinct sign(z)) = 1 as differs_from_parents
    from {{ ref('subgroup_tests') }}
    group by all
),

significant as (
    select tested.*, differs_from_parents, (share > rest_share) = {{ is_higher_worse() }} as is_worse
    from {{ ref('subgroup_tests') }} as tested
    inner join agreed using (model, metric, conditions)
    inner join {{ ref('audit_models') }} using (model)
    where len(parent) = 0 and is_significant
)

select model, metric, conditions, hit_total, miss_total, share, size, z, p_value, is_worse, differs_from_parents
from significant
qualify differs_from_parents or (
    is_worse and row_number() over (
        partition by model, metric, is_worse order by differs_from_parents desc, abs(z) desc, conditions
    ) = 1
)
