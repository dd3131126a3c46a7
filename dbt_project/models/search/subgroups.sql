-- One row per model, metric and listed subgroup: one that stands out from everyone else, or from its peers.
{{ config(enabled=has_search()) }}

with condition_list as (
    select distinct code, column_name, label, is_group from {{ ref('search_labels') }}
    where people >= 30
),

-- Of two sets of peers, the one that it is more like.
outlying as (
    select outliers.*, peers.parent, peers.verdict
    from {{ ref('outlying_subgroups') }} as outliers
    left join {{ ref('peer_gaps') }} as peers using (model, metric, conditions)
    qualify row_number() over (partition by model, metric, conditions order by abs(peers.z), parent) = 1
),

found as (
    select
        model, metric, conditions, parent, z, p_value, is_worse, differs_from_parents, verdict,
        'everyone' as found_against
    from outlying
    union all
    select model, metric, conditions, parent, z, p_value, is_worse, false, verdict, 'peers'
    from {{ ref('new_peer_gaps') }}
),

-- One that was found both ways is given by the graver.
listed as (
    select * exclude (verdict) from found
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
        string_agg(column_name || ' = ' || label, ' and ' order by code) as name,
        cast(to_json(map(list(column_name order by code), list(label order by code))) as text) as as_json,
        bool_or(is_group) as involves_group
    from (select distinct unnest([conditions, parent]) as codes from listed) as wanted
    inner join condition_list on list_contains(codes, code)
    group by codes
),

overall as (
    select model, metric, conditions, hit_total, miss_total, share, size, rest_share from {{ ref('subgroup_tests') }}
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
    listed.p_value,
    is_worse,
    named.involves_group,
    differs_from_parents,
    case when verdict is not null then coalesce(parents.name, 'all') end as peers,
    peer_rate,
    difference,
    difference_low,
    difference_high,
    verdict,
    listed.z,
    named.as_json as conditions,
    parents.as_json as peer_conditions
from listed
inner join overall using (model, metric, conditions)
left join {{ ref('peer_gaps') }} using (model, metric, conditions, parent)
inner join named on listed.conditions = named.codes
left join named as parents on listed.parent = parents.codes
order by model, metric, is_worse desc, named.involves_group desc, abs(listed.z) desc, subgroup
