-- One row per attribute and group. The reference is chosen once, on all audited people.
with sizes as (
    select
        attribute,
        group_name,
        attribute_position,
        min(fields) as fields,
        min(parts) as parts,
        min(band) as band,
        cast(coalesce(sum(people) filter (where excluded_by is null), 0) as bigint) as n,
        nullif(count(distinct person) filter (where excluded_by is null), 0) as persons
    from (
        select cell, excluded_by, person, sum(people) as people from {{ ref('fairtab', 'labelled_counts') }}
        where model_position = 1
        group by cell, excluded_by, person
    ) as by_cell
    inner join {{ ref('fairtab', 'cell_groups') }} using (cell)
    where attribute_position > 0
    group by attribute, group_name, attribute_position
),

label_kinds as (
    select
        field,
        label as part,
        bool_or(means_unknown) as means_unknown,
        bool_or(is_named_reference) as is_named
    from {{ ref('fairtab', 'labels') }}
    group by field, label
),

-- A group column's group has one part, and an intersection's cell has one from each of its columns.
group_parts as (
    select attribute, group_name, unnest(fields) as field, unnest(parts) as part
    from sizes
),

candidates as (
    select field, part, is_named, row_number() over (partition by field order by is_named desc, n desc, part) as place
    from sizes
    inner join label_kinds on sizes.fields = array[label_kinds.field] and sizes.group_name = label_kinds.part
    where part <> '(missing)' and not means_unknown and n > 0
),

column_references as (
    select * from candidates
    where place = 1
),

described as (
    select
        attribute,
        group_name,
        group_name <> '(missing)' and not coalesce(bool_or(means_unknown), false) as is_known,
        count(column_references.part) = count(*) as is_of_references,
        bool_and(coalesce(column_references.is_named, false)) as is_of_named_references
    from group_parts
    left join label_kinds using (field, part)
    left join column_references using (field, part)
    group by attribute, group_name
),

ranked as (
    select
        *,
        array_length(fields, 1) > 1 as is_intersection,
        is_known and n > 0 and row_number() over (
            partition by attribute
            order by
                is_known desc,
                is_of_references and (array_length(fields, 1) = 1 or coalesce(persons, n) >= 30) desc,
                n desc,
                group_name
        ) = 1 as is_reference
    from sizes
    inner join described using (attribute, group_name)
)

select
    attribute,
    group_name,
    n,
    is_reference,
    is_intersection,
    attribute_position,
    row_number() over (
        partition by attribute order by group_name = '(missing)', is_known desc, band, n desc, group_name
    ) as group_position,
    is_known,
    is_reference and is_of_named_references as is_named_reference,
    coalesce(persons, n) as distinct_people
from ranked
order by attribute_position, group_position
