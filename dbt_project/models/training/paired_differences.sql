-- One row per model, segment and metric, and again for each fold: both values on the people whom both the model and
-- the baseline judge, their difference and its variance. With `person`, a person's rows are added up first.
{{ config(enabled=compares_models()) }}
{% set compared = [
    'selection_rate', 'accuracy', 'precision', 'recall', 'f1', 'false_positive_rate', 'false_negative_rate'
] %}
{% set part = 'model, segment, fold' %}

with baseline as (
    select first(model order by model_position) as baseline from {{ ref('audit_models') }}
),

pairs as not materialized (
    select
        own.* exclude (fold),
        unnest(if(own.fold is not null and own.segment = 'all', [0, own.fold], [0])) as fold,
        baseline.baseline,
        other.is_flagged as baseline_flagged,
        other.risk as baseline_risk
    from {{ ref('judged_decisions') }} as own
    cross join baseline
    inner join {{ ref('judged_decisions') }} as other
        on own.subject_id = other.subject_id and own.segment = other.segment and baseline.baseline = other.model
),

scored as not materialized (
    select * from pairs
    where risk is not null and baseline_risk is not null
),

own_places as (
    {{ placements('scored', part) }}
),

baseline_places as (
    {{ placements('scored', part, 'baseline_risk') }}
),

placed as not materialized (
    select
        {{ part }}, baseline, person, weight,
        if(outcome, people * weight, 0) as positives,
        if(outcome, 0, people * weight) as negatives,
        positives * weight as positives_squared,
        negatives * weight as negatives_squared,
        people,
        if(outcome, own_places.if_positive, own_places.if_negative) as placement,
        if(outcome, baseline_places.if_positive, baseline_places.if_negative) as baseline_placement,
        placement - baseline_placement as gain
    from scored
    left join own_places using ({{ part }}, risk)
    left join baseline_places using ({{ part }}, baseline_risk)
),

areas as (
    select
        {{ part }},
        baseline,
        sum(people) as n,
        sum(positives) as all_positives,
        sum(negatives) as all_negatives,
        sum(positives * placement) / nullif(all_positives, 0) as shared_value,
        sum(positives * baseline_placement) / nullif(all_positives, 0) as baseline_value,
        {{ delong_term('positives', 'gain') }} + {{ delong_term('negatives', 'gain') }} as variance
    from placed
    group by {{ part }}, baseline
),

-- Without `person`, rows differ only by outcome and the two flags, so eight cells stand for them all.
cells as (
    select
        {{ part }}, baseline, person, outcome, is_flagged, baseline_flagged,
        sum(people) as n,
        sum(people * weight) as weight,
        sum(people * pairs.weight ** 2) as weight_squared
    from pairs
    group by all
),

rates as (
    {{ paired_rates('cells', part ~ ', baseline', compared + ['payoff'] * has_payoff()) }}
),

person_pulls as (
    select
        {{ part }},
        sum((gain - (shared_value - baseline_value)) * (positives / all_positives + negatives / all_negatives)) as pull
    from placed
    inner join areas using ({{ part }})
    where person is not null and shared_value is not null
    group by {{ part }}, person
),

by_person as (
    select {{ part }}, {{ clustered_variance('sum(pull ** 2)', 'count(*)') }} as variance
    from person_pulls
    group by {{ part }}
)

select *, shared_value - baseline_value as difference
from (
    select * from rates
    union all by name
    select
        areas.* exclude (all_positives, all_negatives, variance),
        'auc' as metric,
        if(by_person.model is null, areas.variance, by_person.variance) as variance
    from areas
    left join by_person using ({{ part }})
) as both_kinds
