-- One row per model and distinct score, with its step and its band, each named by its least risk. Up to 100 distinct
-- scores, each is a step, and up to 20 a band. Past that, steps are hundredths of everyone and bands are tenths.
-- The cut-off ends both.
with levels as (
    select model, score, risk, sum(n) as n, bool_or(is_flagged) as is_flagged
    from {{ ref('fairtab', 'group_scores') }}
    inner join (select model, main_segment from {{ ref('fairtab', 'audit_models') }}) as models using (model)
    where attribute = 'all' and score is not null and (segment = 'all' or main_segment <> 'all')
    group by model, score, risk
),

-- A bin goes by the score at one of its ends, and a band must take in the other too.
bins as (
    select
        model,
        case when flags_low_scores then max(score_max) else min(score_min) end as score,
        min(score_min) as bin_min,
        max(score_max) as bin_max
    from {{ ref('fairtab', 'labelled_counts') }}
    where is_flagged is not null and model in (select model from {{ ref('fairtab', 'group_scores') }} where is_binned)
    group by model, flags_low_scores, score_bin, is_flagged
),

reaches as (
    select model, score, min(bin_min) as bin_min, max(bin_max) as bin_max from bins
    group by model, score
),

placed as (
    select
        *,
        count(*) over (partition by model) as distinct_scores,
        floor(100.0 * (sum(n) over (partition by model order by score) - n) / sum(n) over (partition by model))
            as hundredth,
        min(risk) filter (where is_flagged) over (partition by model) as cutoff_risk
    from levels
    left join reaches using (model, score)
),

named as (
    select
        model,
        score,
        risk,
        cutoff_risk,
        min(risk) over (
            partition by model, risk >= cutoff_risk, case when distinct_scores <= 100 then score else hundredth end
        ) as step,
        min(risk) over band as band_end,
        min(coalesce(bin_min, score)) over band as band_min,
        max(coalesce(bin_max, score)) over band as band_max
    from placed
    window band as (
        partition by
            model, risk >= cutoff_risk,
            case when distinct_scores <= 20 then score else floor(hundredth / 10) end
    )
)

select *, dense_rank() over (partition by model order by band_min) as band
from named
