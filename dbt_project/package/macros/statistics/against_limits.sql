{# Where an interval lies against its limits. A value exactly on a limit is within it, whatever the rounding. #}
{% macro is_outside_limits(low='value_low', high='value_high') -%}
    coalesce({{ low }} > limit_high + 1e-12 or {{ high }} < limit_low - 1e-12, false)
{%- endmacro %}

{% macro is_within_limits(low='value_low', high='value_high') -%}
    (limit_low is null or {{ low }} >= limit_low - 1e-12) and (limit_high is null or {{ high }} <= limit_high + 1e-12)
{%- endmacro %}
