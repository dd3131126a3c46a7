-- One row per model, metric and subgroup that surely differs from its peers, however like everyone else it is, where
-- nothing simpler tells of that gap. The level is 1%, so that both kinds of test together stay under 5%.
{{ config(enabled=has_search()) }}

with gaps as (
    select peer_gaps.*, (z > 0) = {{ is_higher_worse() }} as is_worse
    from {{ ref('peer_gaps') }} as peer_gaps
    inner join {{ ref('audit_models') }} using (model)
    where is_significant
),

-- A group alone tells of a failure only where the audit itself blocks on that column.
told as (
    select
        *,
        verdict = 'fail' and (len(parent) > 0 or (model, attribute) in (
            select (model, attribute) from {{ ref('rate_concerns') }} where blocks_gate
        )) as tells_failure
    from gaps
    where len(parent) = 0 or p_value * tests < 0.01
),

sure as (
    select * from gaps
    where len(parent) > 0 and p_value * tests < 0.01 and verdict <> 'pass'
),

-- The same group, with one or both of the other conditions left out.
simpler as (
    select *, unnest(if(len(parent) = 2, [parent[1:1], parent[2:2], []], [[]])) as wider from sure
),

repeated as (
    select simpler.model, simpler.metric, simpler.conditions, simpler.parent
    from simpler
    inner join told using (model, metric, code, is_worse)
    where told.parent = simpler.wider and (told.tells_failure or simpler.verdict <> 'fail')
),

-- Among the same people, one group's gain is another's loss. The loss is listed, if it is as grave.
sided as (
    select * from sure
    qualify is_worse or not coalesce(
        max(verdict = 'fail') filter (is_worse) over (partition by model, metric, parent, attribute) >= (verdict = 'fail'),
        false
    )
)

select * from sided
anti join repeated using (model, metric, conditions, parent)
qualify row_number() over (partition by model, metric, conditions order by verdict <> 'fail', abs(z) desc, parent) = 1
