-- One row per model, segment, attribute and group. People with a blank outcome are in n and flagged only.
with counted as (
    select
        {{ group_key() }},
        cast(sum(n) as bigint) as n,
        bool_or(bool_or(outcome is not null)) over () as has_outcomes,
        {{ confusion_cells('weight') }}
    from {{ ref('fairtab', 'group_totals') }}
    where is_flagged is not null
    group by {{ group_key() }}
)

select
    {{ group_key() }},
    n,
    {{ as_count('flagged') }} as flagged,
    {{ as_count('case when has_outcomes then tp end') }} as tp,
    {{ as_count('case when has_outcomes then fp end') }} as fp,
    {{ as_count('case when has_outcomes then fn end') }} as fn,
    {{ as_count('case when has_outcomes then tn end') }} as tn
from counted
order by {{ group_key() }}
