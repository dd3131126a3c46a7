-- One row per model with a score, segment, attribute and group. Ties count half, as in the Mann-Whitney statistic.
-- The variance is DeLong's, and the interval is taken on the logit scale. Limits and p allow for what bins can hide.
with curves as (
    select
        {{ group_key() }},
        row_number() over (order by {{ group_key() }}) as curve,
        sum(positives) as all_positives,
        sum(negatives) as all_negatives
    from {{ ref('fairtab', 'group_scores') }}
    where score is not null
    group by {{ group_key() }}
),

placed as (
    select
        curve, score, is_flagged, is_binned, n_with_outcome, positives, negatives, positives_squared, negatives_squared,
        (sum(negatives) over up_to - sum(negatives) over tied / 2) / nullif(all_negatives, 0) as negatives_outranked,
        1 - (sum(positives) over up_to - sum(positives) over tied / 2) / nullif(all_positives, 0) as positives_above
    from {{ ref('fairtab', 'group_scores') }}
    inner join curves using ({{ group_key() }})
    where score is not null
    window
        up_to as (partition by curve order by risk),
        tied as (partition by curve order by risk range current row)
),

areas as (
    select
        curve,
        sum(positives * negatives_outranked) / nullif(sum(positives), 0) as auc,
        {{ delong_term('positives', 'negatives_outranked') }}
        + {{ delong_term('negatives', 'positives_above') }} as variance,
        -- Within a bin, the true order of a pair is unknown and it counts half.
        sum(case when is_binned then positives / 2 * negatives else 0 end)
        / nullif(cast(sum(positives) as double precision) * sum(negatives), 0) as error_bound,
        sum(n_with_outcome) as n
    from placed
    group by curve
),

-- With `person`, each person's pulls on the AUC are added up before they are squared (Obuchowski).
pulls as (
    select
        curve,
        person,
        sum(weight * case
            when outcome then (negatives_outranked - auc) / all_positives
            else (positives_above - auc) / all_negatives
        end) as pull
    from {{ ref('fairtab', 'group_counts') }}
    inner join curves using ({{ group_key() }})
    inner join placed using (curve, score, is_flagged)
    inner join areas using (curve)
    where person is not null and outcome is not null and weight > 0 and auc is not null
    group by curve, person
),

by_person as (
    select curve, {{ clustered_variance('sum(power(pull, 2))', 'count(*)') }} as variance
    from pulls
    group by curve
),

varied as (
    select
        {{ group_key() }},
        auc,
        error_bound,
        case
            when by_person.curve is null then areas.variance
            when by_person.variance is not null and areas.variance is not null
                then greatest(areas.variance, by_person.variance)
        end as variance
    from areas
    inner join curves using (curve)
    left join by_person using (curve)
),

spreads as (
    select
        *,
        -- With perfect separation, or one score for all, the variance is 0 and says nothing.
        case
            when variance > 1e-15 and auc > 0 and auc < 1
                then exp(least(690, {{ z95() }} * sqrt(variance) / (auc * (1 - auc))))
        end as spread
    from varied
),

reference as (
    select model, segment, attribute, group_name as reference_group, auc, variance, error_bound
    from spreads
    inner join {{ ref('fairtab', 'audit_groups') }} using (attribute, group_name)
    where is_reference
),

compared as (
    select
        spreads.*,
        case when group_name not in (reference_group, '(missing)') then reference_group end as compared_with,
        case when group_name not in (reference_group, '(missing)') then spreads.auc - reference.auc end as gap,
        case when least(spreads.variance, reference.variance) > 1e-15 then spreads.variance + reference.variance end
            as gap_variance,
        spreads.error_bound + reference.error_bound as gap_bound
    from spreads
    left join reference using (model, segment, attribute)
)

select
    {{ group_key() }},
    auc,
    case when spread is not null then greatest(auc / (auc + (1 - auc) * spread) - error_bound, 0) end as auc_low,
    case when spread is not null then least(auc / (auc + (1 - auc) / spread) + error_bound, 1) end as auc_high,
    error_bound,
    compared_with as reference_group,
    gap as difference,
    gap - {{ z95() }} * sqrt(gap_variance) - gap_bound as difference_low,
    gap + {{ z95() }} * sqrt(gap_variance) + gap_bound as difference_high,
    {{ normal_p('(abs(gap) - least(abs(gap), gap_bound)) / sqrt(gap_variance)') }} as p_value
from compared
where (select max(n) from areas) > 0
order by {{ group_key() }}
