-- One row per candidate subgroup and what it is set against: the rest of everyone, and the rest of each parent, which
-- is the subgroup less one condition. A candidate has 30 people or more in the rate's denominator, inside and outside.
-- Each p is multiplied by the number of supplied models, and by the model's candidates over all its metrics. A rate and
-- its mirror image count as one.
{{ config(enabled=has_search()) }}

with pairs as (
    select
        *,
        unnest(list_distinct(list_append(
            list_transform(conditions, lambda dropped: list_filter(conditions, lambda kept: kept <> dropped)), []
        ))) as parent
    from {{ ref('search_counts') }}
    where len(conditions) > 0
),

sides as (
    select
        {%- for total in ['hit_total', 'miss_total', 'hit_squares', 'miss_squares'] %}
            -- Sums of weights can differ by their rounding.
            if(whole.{{ total }} > pairs.{{ total }} * (1 + 1e-12), whole.{{ total }} - pairs.{{ total }}, 0)
                as rest_{{ total }},
        {%- endfor %}
        pairs.*
    from pairs
    inner join {{ ref('search_counts') }} as whole
        on pairs.model = whole.model and pairs.metric = whole.metric and pairs.parent = whole.conditions
),

sized as (
    select
        {%- for side in ['', 'rest_'] %}
            {{ share(side ~ 'hit_total', side ~ 'miss_total') }} as {{ side }}share,
            {{ effective_size(
                side ~ 'hit_total', side ~ 'miss_total', side ~ 'hit_squares', side ~ 'miss_squares'
            ) }} as {{ side }}size,
        {%- endfor %}
        model, metric, conditions, parent, hit_total, miss_total, rest_hit_total, rest_miss_total
    from sides
),

candidates as (
    select model, metric, conditions from sized
    where len(parent) = 0 and least(size, rest_size) >= 30 - 1e-9 and isfinite(size + rest_size)
),

families as (
    select
        model,
        count(distinct row(conditions, {{ metric_sides() }}))
        * (select count(*) from {{ ref('audit_models') }} where kind = 'supplied') as tests
    from candidates
    group by model
),

counted as (
    select
        sized.*,
        tests,
        {{ rounded('share * size') }} as a,
        {{ rounded('size') }} as m,
        {{ rounded('rest_share * rest_size') }} as b,
        if(isfinite(rest_size), {{ rounded('rest_size') }}, 0) as n,
        {{ pooled_z('a', 'm', 'b', 'nullif(n, 0)') }} as z
    from sized
    inner join families using (model)
    semi join candidates using (model, metric, conditions)
)

{{ with_significance('counted') }}
