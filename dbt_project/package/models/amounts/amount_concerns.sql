-- One row per thing in the amounts that stands between an audit and an all-clear.
{{ config(enabled=has_amounts()) }}

with verdicts as (
    select
        verdicts.*,
        coalesce(reference.is_named_reference and reference.n >= 30, false) as has_named_reference,
        bool_or(kind = 'finding' and segment = 'all' and verdict = 'fail')
            over (partition by model, verdicts.attribute, verdicts.group_name, measure) as fails_overall,
        bool_or(has_limit) over (partition by model, measure) as is_limited,
        -- An error's gap is set against the size of the amounts.
        0.05 * abs(max(case when kind = 'finding' and measure = 'mean' then reference_rate end)
            over (partition by model, segment, verdicts.attribute, verdicts.group_name)) as twentieth
    from {{ ref('fairtab', 'amount_verdicts') }} as verdicts
    left join {{ ref('fairtab', 'audit_groups') }} as reference
        on verdicts.attribute = reference.attribute and reference.is_reference
),

named as (
    select
        verdicts.*,
        case
            when kind = 'within segments' and fails_overall then null
            when kind = 'widest gap' and pairs = 0 and has_named_reference then null
            when kind = 'unknown group' then case when verdict = 'fail' then kind end
            when verdict = 'fail' then case when kind = 'finding' then 'amount' else 'amount ' || kind end
            when kind <> 'finding' then null
            when verdict = 'inconclusive' and is_real_gap then 'real amount gap'
            when verdict <> 'pass' then verdict
            when is_limited or segment <> 'all' or not is_real_gap then null
            when scale = 'ratio' and measure <> 'absolute_error' and (value_high < 0.95 or value_low > 1 / 0.95)
                then 'unlimited amount gap'
            when scale = 'difference' and measure like '%error' and greatest(value_low, -value_high) > twentieth / 2
                then 'unlimited amount gap'
        end as concern,
        case
            when kind = 'unknown group' then false
            when verdict = 'inconclusive' then blocks_inconclusive
            when verdict = 'undefined' then blocks_undefined
            else coalesce(verdict = 'fail', false) and not (kind = 'widest gap' and has_named_reference)
        end as blocks_gate
    from verdicts
    cross join {{ ref('fairtab', 'audit_settings') }}
),

unseen as (
    select model, attribute, measure
    from {{ ref('fairtab', 'amount_limits') }}
    cross join (
        select distinct attribute from {{ ref('fairtab', 'audit_groups') }} where not is_intersection
    ) as attributes
    except
    select model, attribute, measure from verdicts
    where verdict <> 'undefined' and kind = 'finding'
)

select
    concern, blocks_gate, {{ group_key() }}, reference_group, measure as metric, scale as measure, verdict,
    value, value_low, value_high, limit_low, limit_high, rate, reference_rate, worse_off
from named
where concern is not null and (concern not in ('inconclusive', 'undefined') or blocks_gate)
union all
select
    'no amounts compared', true, model, 'all', attribute, null, null, measure, null, null,
    null, null, null, null, null, null, null, null
from unseen
union all
select
    'uneven blank amounts', blank is null, model, 'all', attribute, group_name, null, metric, null, null,
    null, null, null, null, null, rate, rest_rate, group_name
from {{ ref('fairtab', 'uneven_blank_amounts') }}
inner join {{ ref('fairtab', 'audit_amounts') }} using (model)
