-- One row per model, segment, attribute, group and step in which the group has someone, or which ends a band.
-- `people` is at most the number of different people behind the step's outcomes: under `weight` it is Kish's size,
-- and with `person` each person is shared out among their rows.
{% set sums = [
    'n', 'n_with_outcome', 'positives', 'negatives', 'unknowns', 'positives_squared', 'negatives_squared'
] %}

with steps as (
    select distinct model, step, band, band_min, band_max, step = band_end as ends_band, step = cutoff_risk as is_cutoff
    from {{ ref('fairtab', 'score_steps') }}
),

-- Sorting by a number is much quicker than by four names.
curves as (
    select {{ group_key() }}, row_number() over (order by {{ group_key() }}) as curve, has_outcomes
    from (
        select {{ group_key() }}, bool_or(score is not null and n_with_outcome > 0) as has_outcomes
        from {{ ref('fairtab', 'group_scores') }}
        group by {{ group_key() }}
    ) as group_list
),

counted as (
    select
        curve,
        step,
        {%- for column in sums %}
            sum({{ column }}) as {{ column }},
        {%- endfor %}
        sum(people) as people
    from (
        select
            curve, step, {{ sums | join(', ') }},
            -- Where outcomes are known, it is people with one who must be ten apart.
            case
                when has_outcomes
                    then power(positives + negatives, 2) / nullif(positives_squared + negatives_squared, 0)
                else power(unknowns, 2) / nullif(unknowns_squared, 0)
            end as people
        from {{ ref('fairtab', 'group_scores') }}
        inner join curves using ({{ group_key() }})
        inner join (select model, score, step from {{ ref('fairtab', 'score_steps') }}) as score_steps
            using (model, score)
        union all
        select curve, step, {{ '0, ' * (sums | length) }}0
        from curves
        inner join steps using (model)
        where ends_band
    ) as scores
    group by curve, step
),

person_shares as (
    select
        {{ group_key() }},
        score,
        outcome,
        weight / sum(weight) over (partition by {{ group_key() }}, person, outcome is null) as share
    from {{ ref('fairtab', 'group_counts') }}
    where person is not null and score is not null and is_flagged is not null and weight > 0
),

by_person as (
    select curve, step, sum(share) as persons
    from person_shares
    inner join curves using ({{ group_key() }})
    inner join {{ ref('fairtab', 'score_steps') }} using (model, score)
    where (outcome is not null) = has_outcomes
    group by curve, step
),

sized as (
    select
        curve, step, {{ sums | join(', ') }},
        coalesce(persons, people, 0) as people,
        sum(coalesce(persons, people, 0)) over (partition by curve order by step desc) as people_past
    from counted
    left join by_person using (curve, step)
)

select
    curves.model, segment, attribute, group_name, band, band_min, band_max, ends_band,
    coalesce(is_cutoff, false) as is_cutoff,
    sized.*
from sized
inner join curves using (curve)
inner join steps on curves.model = steps.model and sized.step = steps.step
