-- The inputs of the summary's own audit, from the view `judged`, the plan's tables and its variables.
create table model_counts as
select
    model,
    segments.shown as segment,
    is_pooled, cell, person,
    cast(null as double) as score,
    false as is_binned,
    is_flagged, is_blank, is_turned_away, has_skipped,
    if(getvariable('detail') = 'flags', null, outcome) as outcome,
    sum(n) as n,
    sum(weight) as weight,
    sum(weight_squared) as weight_squared
from judged
inner join segments using (segment)
where
    list_contains(getvariable('models'), model)
    and (getvariable('detail') <> 'known outcomes' or judged.outcome is not null)
group by all;

create table cell_groups as
with cells as (
    select
        cell,
        list_transform(
            string_split(cell, chr(9)),
            lambda label, place: if(list_contains(getvariable('pooled')[place], label), getvariable('other'), label)
        ) as labels
    from (select distinct cell from model_counts) as counted
)

select cell, 'all' as attribute, 'all' as group_name from cells
union all
select cell, attribute, if(list_contains(parts, '(missing)'), '(missing)', array_to_string(parts, ' × '))
from (
    select cell, attribute, list_transform(columns, lambda place: labels[place + 1]) as parts
    from cells
    cross join shown_attributes
) as crossed;

create table audit_groups as
with sizes as (
    select attribute, group_name, cast(sum(n) as bigint) as n
    from model_counts
    inner join cell_groups using (cell)
    group by all
),

attributes as (
    select distinct attribute, is_intersection, attribute_position from audit.main.audit_groups
),

described as (
    select
        sizes.*,
        is_known is true and not contains(group_name, getvariable('other')) as is_known,
        is_reference is true as was_reference,
        is_named_reference is true as is_named_reference,
        coalesce(group_position, 1e9) as group_position
    from sizes
    left join audit.main.audit_groups using (attribute, group_name)
)

select
    *,
    n as distinct_people,
    is_known and row_number() over (
        partition by attribute order by is_known desc, was_reference desc, n desc, group_name
    ) = 1 as is_reference
from described
inner join attributes using (attribute)
order by attribute_position, group_position, group_name;

create table audit_models as
select * replace ('all' as main_segment, cast(null as varchar) as after)
from audit.main.audit_models
where list_contains(getvariable('models'), model);

create table audit_limits as
select * from audit.main.audit_limits
where getvariable('detail') <> 'flags' or metric in ('selection_rate', 'favourable_rate');

create table audit_settings as
select * replace ((select bool_or(segment <> 'all') from model_counts) as has_segments, false as has_holdout)
from whole_audit_settings;
