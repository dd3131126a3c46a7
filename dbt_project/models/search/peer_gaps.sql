-- One row per candidate that stands out in any test, and group that it names: its gap to its peers, who meet its other
-- conditions but are of another group. The verdict's interval allows for the number of candidates.
{{ config(enabled=has_search()) }}

with group_codes as (
    select distinct code, column_name as attribute from {{ ref('search_labels') }}
    where is_group
),

paired as (
    select *, list_sum(conditions) - coalesce(list_sum(parent), 0) as code from {{ ref('subgroup_tests') }}
    semi join (select model, metric, conditions from {{ ref('subgroup_tests') }} where is_significant) as notable
        using (model, metric, conditions)
    where len(parent) = len(conditions) - 1 and rest_share is not null
),

rates as (
    select
        model, metric, conditions, parent, code, attribute, is_significant, z, p_value, tests,
        {{ widened_z('tests') }} as critical_z,
        {%- for side in ['low', 'high'] %}
            {{ from_share(wilson('share', 'size', side, 'critical_z')) }} as rate_{{ side }},
            {{ from_share(wilson('rest_share', 'rest_size', side, 'critical_z')) }} as reference_rate_{{ side }},
        {%- endfor %}
        {{ from_share('share') }} as rate,
        {{ from_share('rest_share') }} as reference_rate
    from paired
    inner join group_codes using (code)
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
    model, metric, conditions, parent, code, attribute, is_significant, z, p_value, tests,
    reference_rate as peer_rate,
    difference,
    {%- for side in ['low', 'high'] %}
        any_value(difference + (({{ mover_difference(side) }}) - difference) * {{ z95() }} / critical_z)
            as difference_{{ side }},
    {%- endfor %}
    case
        when bool_or(is_significant and {{ is_outside_limits() }}) then 'fail'
        when bool_and(coalesce({{ is_within_limits() }}, false)) then 'pass'
        else 'inconclusive'
    end as verdict
from against_limits
group by model, metric, conditions, parent, code, attribute, is_significant, z, p_value, tests, peer_rate, difference
