{% macro has_search() %}
    {{ return(true if the_audit().get('search') else false) }}
{% endmacro %}

{# A row's value in one of search_columns(), as spelled or as its band. #}
{% macro searched_value(column) -%}
    coalesce({{ band(field_of(column.name), column) if column.bands else as_text(field_of(column.name)) }}, '')
{%- endmacro %}

{#
    Every set of one to three of the fields code_1 to code_N, in batches. A batch draws on three pairs of fields, so
    the rows are first added up by those six, which for twelve fields reads them 20 times and not 298.
#}
{% macro search_batches(fields) %}
    {% set sets, batches = [], {} %}
    {% for first in range(fields) %}
        {% do sets.append([first]) %}
        {% for second in range(first + 1, fields) %}
            {% do sets.append([first, second]) %}
            {% for third in range(second + 1, fields) %}{% do sets.append([first, second, third]) %}{% endfor %}
        {% endfor %}
    {% endfor %}
    {% for each in sets %}
        {% set pairs, names = [], [] %}
        {% for field in each %}{% do pairs.append(field // 2) %}{% do names.append('code_' ~ (field + 1)) %}{% endfor %}
        {% do batches.setdefault(((pairs + [0, 1, 2]) | unique | list)[:3] | sort | join(' '), []).append(names) %}
    {% endfor %}
    {{ return(batches.values() | list) }}
{% endmacro %}

{#
    A query for `counted` with p_value and is_significant, from its columns a, m, b, n, z and tests. The exact test is
    slow, and no table has a p under exp(-z² / 0.9). Past ten deviations, the normal one will do.
#}
{% macro with_significance(counted) -%}
    select {{ counted }}.*, p_value, coalesce(p_value * tests < 0.05, false) as is_significant
    from {{ counted }}
    left join (
        {{ fisher_p(
            '(select * from ' ~ counted ~ ' where z * z > 0.9 * ln(20 * tests)) as promising',
            exact_up_to='if(abs(a - expected) > 10 * spread, 10, 100)'
        ) }}
    ) as fisher using (a, m, b, n)
{%- endmacro %}
