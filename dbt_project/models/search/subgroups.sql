-- One row per model, metric and listed subgroup: one that stands out from everyone else, or from its peers.
{{ config(enabled=has_search()) }}

-- Of two sets of peers, the one that it is more like.
with outlying as (
    select outliers.*, peer_codes, peer_rate, difference, difference_low, difference_high, verdict
    from {{ ref('outlying_subgroups') }} as outliers
    left join (select * from {{ ref('peer_gaps') }} where peer_code is null) as peers using (model, metric, conditions)
    qualify row_number() over (partition by model, metric, conditions order by abs(peers.z), peer_codes) = 1
),

-- One that was found both ways is given by the graver.
listed as (
    select * from (
        select *, 'everyone' as found_against from outlying
        union all by name
        select *, 'peers' as found_against, false as differs_from_parents from {{ ref('new_peer_gaps') }}
    ) as found
    qualify row_number() over (
        partition by model, metric, conditions
        order by
            verdict = 'fail' desc,
            verdict <> 'pass' and (differs_from_parents or found_against = 'peers') desc,
            found_against
    ) = 1
),

named as (
    select
        codes,
        string_agg(coalesce(column_name || ' = ' || label, column_name || ' held equal'), ' and ' order by position)
            as name,
        cast(to_json(map(list(column_name order by position), list(label order by position))) as text) as as_json,
        bool_or(is_group) as involves_group
    from (select distinct unnest([conditions, peer_codes]) as codes from listed) as wanted
    inner join (
        select *, (label is null, abs(code)) as position from {{ ref('search_conditions') }}
    ) as condition_list on list_contains(codes, code)
    group by codes
),

rests as (
    select model, metric, conditions as met, rest_share from {{ ref('subgroup_tests') }}
    where len(parent) = 0
)

select
    model,
    metric,
    named.name as subgroup,
    {{ as_count("if(metric = 'f1', 2, 1) * hit_total") }} as numerator,
    {{ as_count("if(metric = 'f1', 2, 1) * hit_total + miss_total") }} as denominator,
    {{ from_share('share') }} as rate,
    {{ from_share(wilson('share', 'size', 'low')) }} as rate_low,
    {{ from_share(wilson('share', 'size', 'high')) }} as rate_high,
    {{ from_share('rest_share') }} as rest_rate,
    found_against,
    p_value,
    is_worse,
    named.involves_group,
    differs_from_parents,
    case when verdict is not null then coalesce(peers.name, 'all') end as peers,
    peer_rate,
    difference,
    difference_low,
    difference_high,
    verdict,
    z,
    named.as_json as conditions,
    peers.as_json as peer_conditions
from (select *, list_filter(conditions, lambda each: each > 0) as met from listed) as listed
left join rests using (model, metric, met)
inner join named on listed.conditions = named.codes
left join named as peers on listed.peer_codes = peers.codes
order by model, metric, is_worse desc, named.involves_group desc, abs(z) desc, subgroup
