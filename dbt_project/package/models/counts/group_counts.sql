-- model_counts, with each row under every group that it belongs to, in its own segment and in `all`.
{{ config(materialized=own('view')) }}

select
    counts.model,
    case when copies.is_for_all then 'all' else counts.segment end as segment,
    cell_groups.attribute,
    cell_groups.group_name,
    counts.person,
    counts.score,
    -- The score, turned round where low scores are flagged, so that higher always means nearer the flag.
    case when audit_models.flags_low_scores then -counts.score else counts.score end as risk,
    counts.is_binned,
    counts.is_flagged,
    counts.is_flagged = (audit_models.flag_is = 'favourable') as is_favoured,
    counts.is_blank,
    counts.is_turned_away,
    counts.has_skipped,
    counts.outcome,
    counts.n,
    counts.weight,
    counts.weight_squared
from {{ under_every_group(ref('fairtab', 'model_counts')) }}
