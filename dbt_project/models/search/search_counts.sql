-- One row per model, limited metric and conjunction of up to three conditions; with none, it is everyone.
-- The squares can be subtracted to give those of the rest. With `person`, they take all of a person's rows as one
-- piece of evidence, which can only understate how sure a difference is.
{{ config(enabled=has_search()) }}

with powers (is_squared) as (values (false), (true)),

cells as (
    select
        model, conditions, person, is_squared,
        {{ confusion_cells('if(is_squared, weight_squared, weight)') }},
        sum(if(has_reached and is_flagged is null, if(is_squared, weight_squared, weight), 0)) as blank,
        sum(if(not has_reached, if(is_squared, weight_squared, weight), 0)) as turned_away,
        model in (select model from {{ ref('supplied_models') }} where flag_is = 'favourable') as is_favourable
    from {{ ref('search_conjunctions') }}
    cross join powers
    where person is null or not is_squared
    group by model, conditions, person, is_squared
),

counts as (
    select model, conditions, person, is_squared, {{ each_metric(limited_metrics() + ['blank', 'all_stages']) }}
    from (
        select
            *,
            if(is_favourable, flagged, unflagged) as favoured,
            if(is_favourable, unflagged, flagged) as unfavoured,
            flagged + unflagged as filled,
            0 as skipped
        from cells
    ) as sided
)

select
    model, metric, conditions,
    sum(hits) filter (not is_squared) as hit_total,
    sum(misses) filter (not is_squared) as miss_total,
    sum(if(person is null, if(is_squared, hits, 0), hits * (hits + misses))) as hit_squares,
    sum(if(person is null, if(is_squared, misses, 0), misses * (hits + misses))) as miss_squares
from counts
group by all
having (model, metric) in (select (model, metric) from {{ ref('model_limits') }})
