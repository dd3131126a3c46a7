-- One row per listed subgroup that surely differs from its peers in other groups, unless that is surely within the
-- limits. One that is better off counts too, since its peers are then worse off. A group alone has its own findings.
{{ config(enabled=has_search()) }}

select
    if(verdict = 'fail', 'subgroup', 'real subgroup gap') as concern,
    (verdict = 'fail' or blocks_inconclusive) and (metric <> 'blank' or blank is null) as blocks_gate,
    model,
    'all' as segment,
    'search' as attribute,
    subgroup as group_name,
    peers as reference_group,
    metric,
    'difference' as measure,
    verdict,
    difference as value,
    difference_low as value_low,
    difference_high as value_high,
    rate,
    peer_rate as reference_rate,
    numerator,
    denominator,
    z,
    p_value,
    if(((rate > peer_rate) = (z > 0)) = is_worse, subgroup, 'others with ' || peers) as worse_off
from {{ ref('subgroups') }}
inner join (select model, blank from {{ ref('audit_models') }}) as models using (model)
cross join (select blocks_inconclusive from {{ ref('audit_settings') }}) as settings
where
    peers <> 'all'
    and (verdict = 'fail' or (verdict = 'inconclusive' and (differs_from_parents or found_against = 'peers')))
