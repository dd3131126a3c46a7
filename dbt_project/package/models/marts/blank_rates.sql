-- One row per supplied model, segment, attribute and group: those who reached the model, and how many of them it
-- has no score or decision for.
with counted as (
    select
        {{ group_key() }},
        cast(sum(n) as bigint) as n,
        cast(sum(case when is_blank then n else 0 end) as bigint) as blank
    from {{ ref('fairtab', 'group_totals') }}
    where
        (is_blank or is_flagged is not null)
        and model in (select model from {{ ref('fairtab', 'audit_models') }} where kind = 'supplied')
        and (segment = 'all' or (select has_segments from {{ ref('fairtab', 'audit_settings') }}))
    group by {{ group_key() }}
),

uneven as (
    select distinct {{ group_key() }}, true as is_uneven
    from {{ ref('fairtab', 'verdicts') }}
    where kind = 'blanks' and metric = 'blank' and is_real_gap
)

select
    {{ group_key() }},
    counted.n,
    counted.blank,
    shares.share as blank_rate,
    coalesce(uneven.is_uneven, false) as is_uneven
from counted
inner join {{ ref('fairtab', 'group_shares') }} as shares using ({{ group_key() }})
left join uneven using ({{ group_key() }})
where shares.metric = 'blank'
order by {{ group_key() }}
