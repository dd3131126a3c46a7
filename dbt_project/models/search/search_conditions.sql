-- One row per condition that 30 people meet. A column also has one with no label, which stands for holding it equal.
{{ config(enabled=has_search()) }}

with common as (
    select distinct code, field, column_name, label, is_group from {{ ref('search_labels') }}
    where people >= 30
)

select
    code, column_name, label, is_group,
    cast(-field as int) as held_code
from common
union
select cast(-field as int), column_name, null, false, null from common
