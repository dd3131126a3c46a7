-- One row per inconclusive finding that more people would settle, within 66 steps of 15%. Every sixth step is tried,
-- and then the five before the first that settles it.
with inconclusive as (
    select
        comparison, metric, measure, value, limit_low, limit_high, tests, share, reference_share, z, critical_z,
        effective_size, reference_effective_size,
        coalesce(value is not null and {{ is_within_limits('value', 'value') }}, false) as is_to_pass
    from {{ ref('fairtab', 'verdicts') }}
    where verdict = 'inconclusive' and kind = 'finding'
),

rough_trials as (
    select * from inconclusive
    cross join generate_series(6, 66, 6) as steps (step)
),

rough as (
    {{ settling_step('rough_trials') }}
),

fine_trials as (
    select inconclusive.*, rough.step - back as step
    from inconclusive
    inner join rough using (comparison)
    cross join generate_series(1, 5) as steps (back)
),

fine as (
    {{ settling_step('fine_trials') }}
),

settled as (
    select comparison, power(1.15, cast(coalesce(fine.step, rough.step) as double precision)) as growth
    from rough
    left join fine using (comparison)
),

needed as (
    select comparison, least((growth - 1) * sum(counts.n), 1e18) as more_people
    from settled
    inner join {{ ref('fairtab', 'verdicts') }} as verdicts using (comparison)
    inner join {{ ref('fairtab', 'confusion_counts') }} as counts using (model, segment, attribute)
    where counts.group_name in (verdicts.group_name, verdicts.reference_group)
    group by comparison, growth
),

-- To two digits, as it is only a guide.
scaled as (
    select *, power(10, floor(log10(more_people)) - 1) as unit from needed
)

select comparison, cast(ceil({{ rounded('more_people / unit - 1e-9') }} * unit - 1e-9) as bigint) as people_needed
from scaled
