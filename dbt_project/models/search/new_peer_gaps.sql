-- One row per model, metric and subgroup that surely differs from its peers, however like everyone else it is, where
-- nothing simpler tells of that gap. The level is 1%, so that both kinds of test together stay under 5%.
{{ config(enabled=has_search()) }}

with gaps as (
    select peer_gaps.*, (z > 0) = {{ is_higher_worse() }} as is_worse
    from {{ ref('peer_gaps') }} as peer_gaps
    inner join {{ ref('audit_models') }} using (model)
    where is_significant and (len(place) = 0 or p_value * tests < 0.01)
),

-- A group alone tells of a failure only where the audit itself blocks on that column.
told as (
    select
        *,
        verdict = 'fail' and (len(place) > 0 or (model, attribute) in (
            select (model, attribute) from {{ ref('rate_concerns') }} where blocks_gate
        )) as tells_failure
    from gaps
),

sure as (
    select * from gaps
    where len(place) > 0 and verdict <> 'pass'
),

-- The same group, with one or both of the other conditions left out.
simpler as (
    select *, unnest(if(len(place) = 2, [place[1:1], place[2:2], []], [[]])) as wider from sure
),

-- A failure does not tell of a surely wider one, which would be let through with it.
repeated as (
    select simpler.model, simpler.metric, simpler.conditions, simpler.peer_codes
    from simpler
    inner join told using (model, metric, code, is_worse)
    where
        told.place = simpler.wider
        and (simpler.verdict <> 'fail' or (
            told.tells_failure
            and (simpler.sure_ratio < told.ratio or simpler.sure_difference > abs(told.difference)) is not true
        ))
),

-- In one place, one group's gain is another's loss. The loss is listed, if it is as grave.
sided as (
    select * from sure
    window one_place as (partition by model, metric, place, attribute)
    qualify is_worse or coalesce(max(verdict = 'fail') filter (is_worse) over one_place < (verdict = 'fail'), true)
)

select * from sided
anti join repeated using (model, metric, conditions, peer_codes)
qualify row_number() over (
    partition by model, metric, conditions order by verdict <> 'fail', peer_code is not null, abs(z) desc, peer_codes
) = 1
