-- One row per model, segment, attribute, group and threshold, at the edges of score_edges. It is also the ROC curve.
with edges as (
    select
        {{ group_key() }},
        min(step) as step,
        bool_or(is_cutoff) as is_cutoff,
        edge is not null as is_shown,
        sum(positives) as positives,
        sum(negatives) as negatives,
        sum(unknowns) as unknowns
    from {{ ref('fairtab', 'step_counts') }}
    inner join {{ ref('fairtab', 'score_edges') }} using (curve, step)
    group by {{ group_key() }}, edge
),

swept as (
    {{ sweep('edges', ref('fairtab', 'group_scores'), ref('fairtab', 'audit_models')) }}
)

select * from swept
order by {{ group_key() }}, threshold
