-- One row per amount, or its `actual`, and known group that has surely more blanks in it than the rest have.
-- As for a model's blanks: five points apart, and tested at 1%.
{{ config(enabled=has_amounts()) }}

with by_cell as (
    select model, cell, 'blank' as metric, sum(case when amount is null then n else 0 end) as blanks, sum(n) as people
    from {{ ref('fairtab', 'amount_counts') }}
    group by model, cell
    union all
    select model, cell, 'blank_actual', sum(case when error is null then n else 0 end), sum(n)
    from {{ ref('fairtab', 'amount_counts') }}
    where amount is not null
    group by model, cell
),

filled as (
    select
        model, metric, attribute, group_name,
        cast(sum(blanks) as double precision) as a,
        cast(sum(by_cell.people) as double precision) as m
    from by_cell
    inner join {{ ref('fairtab', 'cell_groups') }} using (cell)
    inner join {{ ref('fairtab', 'audit_groups') }} using (attribute, group_name)
    inner join {{ ref('fairtab', 'audit_amounts') }} using (model)
    where is_known and not is_intersection and (metric = 'blank' or actual is not null)
    group by model, metric, attribute, group_name
),

against_the_rest as (
    select
        *,
        sum(a) over (partition by model, metric, attribute) - a as b,
        sum(m) over (partition by model, metric, attribute) - m as n,
        count(*) over (partition by model) as tests
    from filled
),

blank_tests as (
    {{ fisher_p('against_the_rest', exact_up_to=100) }}
)

select model, attribute, group_name, metric, a / m as rate, b / n as rest_rate
from against_the_rest
inner join blank_tests using (a, m, b, n)
where a / m - b / nullif(n, 0) >= 0.05 - 1e-12 and p_value * tests < 0.01
