{# 95% intervals. `side` is 'low' or 'high'. #}

{% macro z95() -%}
    cast(1.959963984540054 as double precision)
{%- endmacro %}

{#
    The z that allows for `comparisons`: the greater of 1.96 and the normal quantile at 1 - .05 / comparisons.
    The quantile is Acklam's rational approximation for the tail; relative error under 1.2e-9.
#}
{% macro widened_z(comparisons) -%}
    {%- set q = 'sqrt(2 * ln(20.0 * ' ~ comparisons ~ '))' -%}
    case
        when {{ comparisons }} <= 2 then {{ z95() }}
        else (
            ((((7.784894002430293e-3 * {{ q }} + 3.223964580411365e-1) * {{ q }} + 2.400758277161838) * {{ q }}
            + 2.549732539343734) * {{ q }} - 4.374664141464968) * {{ q }} - 2.938163982698783
        ) / (
            (((7.784695709041462e-3 * {{ q }} + 3.224671290700398e-1) * {{ q }} + 2.445134137142996) * {{ q }}
            + 3.754408661907416) * {{ q }} + 1
        )
    end
{%- endmacro %}

{# Student's t at .975: tabulated to 6 degrees of freedom, then Fisher's series in 1 / df, to within 5e-5. #}
{% macro t95(df) -%}
    case
        when {{ df }} < 2 then 12.706204736
        when {{ df }} < 3 then 4.302652730
        when {{ df }} < 4 then 3.182446305
        when {{ df }} < 5 then 2.776445105
        when {{ df }} < 6 then 2.570581836
        when {{ df }} < 7 then 2.446911851
        else {{ z95() }} + (2.372271230 + (2.822498615 + (2.555849679 + 1.589534053 / ({{ df }})) / ({{ df }})) / ({{ df }})) / ({{ df }})
    end
{%- endmacro %}

{# Wilson's limit for a share of `size` people. The ends are set, since rounding would miss 0 and 1 by a hair. #}
{% macro wilson(share, size, side, z=none) -%}
    {%- set z = z or z95() -%}
    case
        when {{ share }} = {{ 0 if side == 'low' else 1 }} then {{ share }}
        else (
            {{ share }} * {{ size }} + power({{ z }}, 2) / 2
            {{ '-' if side == 'low' else '+' }} {{ z }} * sqrt({{ share }} * (1 - {{ share }}) * {{ size }} + power({{ z }}, 2) / 4)
        ) / ({{ size }} + power({{ z }}, 2))
    end
{%- endmacro %}

{#
    The number of people that a weighted share is as sure as: the smaller of Kish's size and p(1 - p) over the
    linearised variance. Kish's alone is far too large where weights follow the outcome. Unweighted, both are n.
#}
{% macro effective_size(hits, misses, hits_squared, misses_squared) -%}
    case
        when {{ hits_squared }} = {{ hits }} and {{ misses_squared }} = {{ misses }} then {{ hits }} + {{ misses }}
        else least(
            power({{ hits }} + {{ misses }}, 2) / ({{ hits_squared }} + {{ misses_squared }}),
            power({{ hits }} + {{ misses }}, 2) * {{ hits }} * {{ misses }}
            / nullif({{ hits_squared }} * power({{ misses }}, 2) + {{ misses_squared }} * power({{ hits }}, 2), 0)
        )
    end
{%- endmacro %}

{# MOVER limits for rate - reference_rate (Newcombe), from the columns rate± and reference_rate±. #}
{% macro mover_difference(side) -%}
    {%- set other = 'high' if side == 'low' else 'low' -%}
    rate - reference_rate {{ '-' if side == 'low' else '+' }} sqrt(
        power(rate - rate_{{ side }}, 2) + power(reference_rate - reference_rate_{{ other }}, 2)
    )
{%- endmacro %}

{# MOVER limits for top / bottom (Donner and Zou), in a form that holds when bottom is 0. The upper is 1 / the reverse's lower. #}
{% macro mover_ratio(side, top='rate', bottom='reference_rate') -%}
    {%- if side == 'high' -%}
        1 / nullif({{ mover_ratio('low', bottom, top) }}, 0)
    {%- else -%}
        {%- set reach = top ~ '_low * (2 * ' ~ top ~ ' - ' ~ top ~ '_low)' -%}
        case
            when {{ top }} is null or {{ bottom }} is null then null
            when {{ top }} = 0 then 0
            else {{ reach }} / nullif({{ top }} * {{ bottom }} + sqrt(greatest(
                power({{ top }} * {{ bottom }}, 2) - {{ reach }} * {{ bottom }}_high * (2 * {{ bottom }} - {{ bottom }}_high), 0
            )), 0)
        end
    {%- endif -%}
{%- endmacro %}

{# The columns x, x_low and x_high, from an estimate and its variance. #}
{% macro normal_interval(estimate, variance, name) -%}
    {{ estimate }} as {{ name }},
    {{ estimate }} - {{ z95() }} * sqrt({{ variance }}) as {{ name }}_low,
    {{ estimate }} + {{ z95() }} * sqrt({{ variance }}) as {{ name }}_high
{%- endmacro %}

{#
    One outcome's part of DeLong's variance: the variance of the weighted mean of its placement values.
    Unweighted, this is their sample variance over n. NULL with fewer than two people.
#}
{% macro delong_term(weight, placement) -%}
    {%- set mean = 'sum(' ~ weight ~ ' * ' ~ placement ~ ') / nullif(sum(' ~ weight ~ '), 0)' -%}
    greatest(
        sum({{ weight }}_squared * power({{ placement }}, 2))
        - 2 * {{ mean }} * sum({{ weight }}_squared * {{ placement }})
        + power({{ mean }}, 2) * sum({{ weight }}_squared), 0
    ) / case
        when power(sum({{ weight }}), 2) > 1.000000001 * sum({{ weight }}_squared)
            then power(sum({{ weight }}), 2) - sum({{ weight }}_squared)
    end
{%- endmacro %}
