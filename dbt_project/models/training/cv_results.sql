-- One row per model, fold and metric, on the people held out in that fold. Supplied models get the same folds.
{{ config(enabled=is_training()) }}

with held_out as not materialized (
    select * from {{ ref('judged_decisions') }}
    where segment = 'all' and fold is not null and model <> 'best_refit'
),

counted as (
    select
        model,
        fold,
        {{ confusion_cells('weight') }},
        sum(weight * if_positive) filter (outcome) / nullif(sum(weight) filter (outcome and risk is not null), 0) as auc
    from held_out
    left join ({{ placements('held_out', 'model, fold') }}) as placed using (model, fold, risk)
    group by all
),

shares as (
    select model, fold, {{ each_metric(['accuracy', 'precision', 'recall', 'f1']) }}
    from counted
)

select model, fold, metric, {{ from_share(share()) }} as value from shares
union all
select model, fold, 'auc' as metric, auc as value from counted
order by model, fold, metric
