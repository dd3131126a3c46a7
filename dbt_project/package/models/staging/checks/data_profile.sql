-- One row per measure and column: all that the general checks need to know of the data, however many rows it has.
{% set audit = checked_audit() %}
with audited as (
    select * from {{ counted('row_counts') }}
    where model_position = 1 and excluded_by is null
)

select measure, column_name, value, example, line, found from {{ ref('fairtab', 'label_profile') }}

union all
select
    'audited_people', null, (select coalesce(sum(people), 0) from audited), null, null,
    string_agg(reason || ' (' || {{ with_commas('excluded') }} || ' rows)', ', ' order by step)
from {{ ref('fairtab', 'cohort_flow') }}
where excluded > 0

{% if is_training() %}
    union all
    select 'people_to_train', null, coalesce(sum(people), 0), null, null, null from audited
    union all
    select
        'people_times_features', null, coalesce(sum(people), 0) * {{ predictor_columns() | length }}, null, null, null
    from audited
{% endif %}

{% if audit.get('search') %}
    union all
    select measure, column_name, value, null, null, null from {{ ref('fairtab', 'search_profile') }}
{% endif %}

{% for typed in typed_columns() %}
    union all
    select
        'unreadable_{{ typed.kind }}',
        {{ literal(typed.name) }},
        coalesce(sum(faults_{{ loop.index }}), 0),
        substr(min(first_fault_{{ loop.index }}), 13),
        nullif(cast(left(min(first_fault_{{ loop.index }}), 12) as bigint), 0),
        null
    from audited
{% endfor %}

{% if audit.get('id') %}
    union all
    select facts.fact, {{ literal(audit.id) }}, coalesce(times, 0), value, line, null
    from (values ('blank_ids'), ('repeated_ids')) as facts (fact)
    left join {{ counted('source_counts') }} using (fact)
{% endif %}

{% if audit.get('person') %}
    union all
    select 'blank_persons', {{ literal(audit.person) }}, coalesce(sum(source_rows), 0), null, min(first_line), null
    from audited
    where person is null

    union all
    select
        'rows_of_one_person',
        {{ literal(audit.person) }},
        case
            when max(n) > 0.05 * sum(n) and max(n) > 20 * percentile_cont(0.5) within group (order by n) then max(n)
            else 0
        end,
        null, null, null
    from (select cast(sum(people) as double precision) as n from audited group by person) as persons
{% endif %}

union all
select fact, column_name, times, null, null, null
from {{ counted('source_counts') }}
where fact = 'weight_exponent' and times is not null

union all
select 'decisions_present', model, count(distinct is_flagged), null, null, null
from {{ ref('fairtab', 'labelled_counts') }}
where model is not null
group by model

union all
select 'stage_skippers', model, coalesce(sum(people) filter (where has_skipped), 0), null, null, null
from {{ ref('fairtab', 'labelled_counts') }}
where model in (select model from {{ ref('fairtab', 'supplied_models') }} where after is not null)
group by model

union all
select
    'smallest_group', attribute, min(distinct_people), (array_agg(group_name order by distinct_people, group_name))[1],
    null, null
from {{ ref('fairtab', 'audit_groups') }}
where is_known and n > 0
group by attribute

union all
select
    sizes.measure, null,
    sizes.times * (select count(*) from {{ ref('fairtab', 'audit_groups') }} where n > 0)
    * (select count(distinct segment) from {{ ref('fairtab', 'labelled_counts') }} where excluded_by is null),
    null, null, null
from (values ('table_cells', 1), ('model_cells', {{ model_count() }})) as sizes (measure, times)
