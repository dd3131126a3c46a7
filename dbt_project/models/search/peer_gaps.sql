-- One row per peer test that is significant, or whose subgroup stands out from everyone else, with its verdict. The
-- verdict's interval allows for the number of tests.
{{ config(enabled=has_search()) }}

with rates as (
    select
        *,
        {{ widened_z('tests') }} as critical_z,
        {%- for side in ['low', 'high'] %}
            {{ from_share(wilson('share', 'size', side, 'critical_z')) }} as rate_{{ side }},
            {{ from_share(wilson('peer_share', 'peer_size', side, 'critical_z')) }} as reference_rate_{{ side }},
        {%- endfor %}
        {{ from_share('share') }} as rate,
        {{ from_share('peer_share') }} as reference_rate
    from {{ ref('peer_tests') }}
    where
        is_significant
        or (model, metric, conditions) in (select (model, metric, conditions) from {{ ref('outlying_subgroups') }})
),

against_limits as (
    select
        *,
        rate - reference_rate as difference,
        if(measure = 'ratio', {{ mover_ratio('low') }}, {{ mover_difference('low') }}) as value_low,
        if(measure = 'ratio', {{ mover_ratio('high') }}, {{ mover_difference('high') }}) as value_high
    from rates
    inner join {{ ref('model_limits') }} using (model, metric)
)

select
    model, metric, conditions, code, attribute, place, peer_code, is_significant, z, p_value, tests,
    hit_total, miss_total, share, size, difference,
    list_sort(list_distinct(list_append(place, peer_code))) as peer_codes,
    reference_rate as peer_rate,
    {%- for side in ['low', 'high'] %}
        difference + (({{ mover_difference(side) }}) - difference) * {{ z95() }} / critical_z as difference_{{ side }},
    {%- endfor %}
    -- The gap by each limit's measure, whichever way it goes, and the narrowest that its interval allows.
    least(rate, reference_rate) / nullif(greatest(rate, reference_rate), 0) as ratio,
    min(least(value_high, 1 / nullif(value_low, 0))) filter (measure = 'ratio') as sure_ratio,
    max(greatest(value_low, -value_high)) filter (measure <> 'ratio') as sure_difference,
    case
        when bool_or(is_significant and {{ is_outside_limits() }}) then 'fail'
        when bool_and(coalesce({{ is_within_limits() }}, false)) then 'pass'
        else 'inconclusive'
    end as verdict
from against_limits
group by all
