{#
    A query for the least `step` at which each comparison in `trials` would have a verdict, if both groups grew by 15% a
    step at the same rates. It is a guide, so approximations stand in for the exact limits and test.
#}
{% macro settling_step(trials) -%}
{%- set groups = ['', 'reference_'] -%}
with grown as (
    select
        comparison, metric, measure, value, limit_low, limit_high, tests, share, reference_share, is_to_pass,
        step,
        effective_size * growth as size,
        reference_effective_size * growth as reference_size,
        z * sqrt(growth) as grown_z,
        case when is_to_pass then {{ z95() }} else critical_z end as critical_z
    from (select *, power(1.15, cast(step as double precision)) as growth from {{ trials }}) as tried
),

-- Half a person more or less brings Wilson's limits near the exact ones.
corrected as (
    select
        {%- for group in groups %}
            case
                when is_to_pass and least({{ group }}share, 1 - {{ group }}share) * {{ group }}size < 10
                    then 0.5 / {{ group }}size
                else 0
            end as {{ group }}half,
        {%- endfor %}
        grown.*
    from grown
),

limited as (
    select
        {%- for group in groups %}
            {{ wilson('greatest(0, ' ~ group ~ 'share - ' ~ group ~ 'half)', group ~ 'size', 'low', 'critical_z') }}
                as {{ group }}share_low,
            {{ wilson('least(1, ' ~ group ~ 'share + ' ~ group ~ 'half)', group ~ 'size', 'high', 'critical_z') }}
                as {{ group }}share_high,
        {%- endfor %}
        corrected.*
    from corrected
),

rates as (
    select
        {%- for group in groups %}
            {%- for side in ['', '_low', '_high'] %}
                {{ from_share(group ~ 'share' ~ side) }} as {{ group }}rate{{ side }},
            {%- endfor %}
        {%- endfor %}
        limited.*
    from limited
),

narrowed as (
    select
        *,
        case when measure = 'ratio' then {{ mover_ratio('low') }} else {{ mover_difference('low') }} end as low,
        case when measure = 'ratio' then {{ mover_ratio('high') }} else {{ mover_difference('high') }} end as high
    from rates
)

select comparison, min(step) as step
from narrowed
where
    case
        when is_to_pass then {{ is_within_limits('low', 'high') }}
        else {{ is_outside_limits('low', 'high') }} and ({{ normal_p('grown_z') }}) * tests < 0.05
    end
group by comparison
{%- endmacro %}
