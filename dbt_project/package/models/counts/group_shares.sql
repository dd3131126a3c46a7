-- One row per model, segment, attribute, group and metric: its two counts, how many people it is as sure as, and
-- Wilson's limits. Everything is summed twice, for the weights and for their squares.
-- macros/statistics/metrics.sql defines each metric.
{% set cells = 'judged, tp, fp, fn, tn, flagged, unflagged, favoured, unfavoured, no_outcome, blank, filled, '
    ~ 'turned_away, skipped' %}
{% set kind = 'is_flagged, is_favoured, is_blank, is_turned_away, has_skipped, outcome' %}

-- Only the plain sums are needed person by person.
with sized as (
    select {{ group_key() }}, {{ kind }}, false as is_squared, person, n, cast(weight as double precision) as size
    from {{ ref('fairtab', 'group_counts') }}
    where person is not null
    union all
    select
        {{ group_key() }}, {{ kind }}, powers.is_squared, null, n,
        cast(case when is_squared then weight_squared else weight end as double precision)
    from {{ ref('fairtab', 'group_totals') }}
    cross join (values (true), (false)) as powers (is_squared)
    where is_squared or not has_persons
),

cells as (
    select
        {{ group_key() }},
        is_squared,
        person,
        sum(case when is_flagged is not null then n else 0 end) as judged,
        {{ confusion_cells('size') }},
        sum(case when is_favoured then size else 0 end) as favoured,
        sum(case when not is_favoured then size else 0 end) as unfavoured,
        sum(case when is_flagged is not null and outcome is null then size else 0 end) as no_outcome,
        sum(case when is_blank then size else 0 end) as blank,
        sum(case when is_flagged is not null and not is_blank then size else 0 end) as filled,
        sum(case when is_turned_away then size else 0 end) as turned_away,
        sum(case when has_skipped then size else 0 end) as skipped
    from sized
    group by {{ group_key() }}, is_squared, person
),

-- Many people have the same few counts.
alike as (
    select
        {{ group_key() }}, is_squared, person is not null as is_person, {{ cells }},
        cast(count(*) as double precision) as times
    from cells
    group by {{ group_key() }}, is_squared, is_person, {{ cells }}
),

counts as not materialized (
    select
        {{ group_key() }}, is_squared, is_person, judged, times,
        {{ each_metric(metrics() | list + side_metrics() | list) }}
    from alike
),

totals as (
    select
        {{ group_key() }},
        metric,
        sum(judged) > 0 as is_judged,
        sum(times * hits) filter (where not is_squared) as hits,
        sum(times * misses) filter (where not is_squared) as misses,
        sum(times * hits) filter (where is_squared) as hits_squared,
        sum(times * misses) filter (where is_squared) as misses_squared
    from counts
    group by {{ group_key() }}, metric
),

independent as (
    select
        *,
        {{ share() }} as share,
        {{ effective_size('hits', 'misses', 'hits_squared', 'misses_squared') }} as independent_size
    from totals
),

by_person as (
    select {{ group_key() }}, metric, {{ person_sums('hits', 'misses', 'times') }}
    from counts
    where is_person and hits + misses > 0
    group by {{ group_key() }}, metric
),

shares as (
    select
        independent.*,
        -- F1 counts each hit twice.
        case when metric = 'f1' then 2 * hits else hits end as counted_hits,
        {{ clustered_size('independent_size') }} as effective_size,
        -- Under ten people with a hit, or with a miss, say too little of how alike a person's rows are to test on.
        case when rarer_persons < 10 then {{ kish_size_of_persons() }} end as cautious_size
    from independent
    left join by_person using ({{ group_key() }}, metric)
)

select
    {{ group_key() }},
    metric,
    is_judged,
    {{ as_count('hits') }} as hits,
    {{ as_count('misses') }} as misses,
    {{ as_count('counted_hits') }} as numerator,
    {{ as_count('counted_hits + misses') }} as denominator,
    share,
    {{ wilson('share', 'effective_size', 'low') }} as share_low,
    {{ wilson('share', 'effective_size', 'high') }} as share_high,
    effective_size,
    least(effective_size, cautious_size) as tested_size
from shares
