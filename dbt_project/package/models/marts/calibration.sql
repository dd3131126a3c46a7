-- One row per model, segment, attribute, group and score band. The model's bands are the same for every group, but
-- score_edges joins neighbours until each holds ten of the group. A group of under ten has none.
with steps as not materialized (
    select * from {{ ref('fairtab', 'step_counts') }}
    inner join {{ ref('fairtab', 'score_edges') }} using (curve, step)
),

counted as (
    select
        {{ group_key() }},
        own_band,
        -- One band with people in it keeps its own range, whatever empty ones were joined to it.
        min(band) filter (where n > 0) = max(band) filter (where n > 0) as is_one_band,
        {%- for extreme, column in [('min', 'band'), ('max', 'band'), ('min', 'band_min'), ('max', 'band_max')] %}
            {{ extreme }}({{ column }}) as {{ extreme }}_{{ column }},
            {{ extreme }}({{ column }}) filter (where n > 0) as own_{{ extreme }}_{{ column }},
        {%- endfor %}
        cast(sum(n) as bigint) as n,
        cast(sum(n_with_outcome) as bigint) as n_with_outcome,
        sum(positives + negatives + unknowns) as people,
        {{ as_count('sum(positives)') }} as numerator,
        {{ as_count('sum(positives + negatives)') }} as denominator,
        {{ effective_size('sum(positives)', 'sum(negatives)', 'sum(positives_squared)', 'sum(negatives_squared)') }}
            as independent_size
    from steps
    where has_ten
    group by {{ group_key() }}, own_band
),

persons as (
    select {{ group_key() }}, own_band, person, {{ outcome_sums() }}
    from {{ ref('fairtab', 'group_counts') }}
    inner join (select model, score, step from {{ ref('fairtab', 'score_steps') }}) as score_steps using (model, score)
    inner join (select {{ group_key() }}, step, own_band from steps) as bands using ({{ group_key() }}, step)
    where person is not null and outcome is not null and is_flagged is not null and weight > 0
    group by {{ group_key() }}, own_band, person
),

by_person as (
    select {{ group_key() }}, own_band, {{ person_sums('positives', 'negatives') }}
    from persons
    group by {{ group_key() }}, own_band
),

rated as (
    select
        counted.*,
        cast(numerator as double precision) / nullif(denominator, 0) as outcome_rate,
        {{ clustered_size('independent_size') }} as size
    from counted
    left join by_person using ({{ group_key() }}, own_band)
)

select
    {{ group_key() }},
    case when is_one_band then own_min_band else min_band end as band,
    case when is_one_band then own_min_band_min else min_band_min end as score_min,
    case when is_one_band then own_max_band_max else max_band_max end as score_max,
    n,
    n_with_outcome,
    numerator,
    denominator,
    people / nullif(sum(people) over (partition by {{ group_key() }}), 0) as share_of_group,
    outcome_rate,
    {{ wilson('outcome_rate', 'size', 'low') }} as outcome_rate_low,
    {{ wilson('outcome_rate', 'size', 'high') }} as outcome_rate_high,
    case when is_one_band then own_max_band else max_band end as last_band
from rated
order by {{ group_key() }}, band
