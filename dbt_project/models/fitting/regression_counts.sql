-- One row per supplied score, segment, group column (or `all`), known group and score. Each model, segment and column
-- is a `study`, within which the rows are numbered as `cell`.
with counted as (
    select
        {{ group_key() }},
        score,
        {%- for column in ['positives', 'negatives', 'positives_squared', 'negatives_squared'] %}
            cast(sum({{ column }}) as double) as {{ column }},
        {%- endfor %}
        cast(sum(n_with_outcome) as bigint) as n
    from {{ ref('group_scores') }}
    where
        score is not null
        and positives + negatives > 0
        and group_name <> '(missing)'
        and model in (select model from {{ ref('audit_models') }} where kind = 'supplied')
        and attribute not in (select attribute from {{ ref('audit_groups') }} where is_intersection)
        and (segment = 'all' or (select has_segments from {{ ref('audit_settings') }}))
    group by {{ group_key() }}, score
),

studies as (
    select *, cast(row_number() over (order by model, segment, attribute) as int) as study
    from (select distinct model, segment, attribute from counted) as listed
)

select
    study,
    cast(row_number() over (partition by study order by group_name, score) - 1 as int) as cell,
    {{ group_key() }}, is_reference, score,
    positives, negatives, positives_squared, negatives_squared, counted.n
from counted
inner join studies using (model, segment, attribute)
left join {{ ref('audit_groups') }} using (attribute, group_name)
