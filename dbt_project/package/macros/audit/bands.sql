{# A number as the band that it lies in. These run in every engine. #}

{% macro band_names(edges) %}
    {% set words, names = [], [] %}
    {% for edge in edges %}{% do words.append((edge | float | string).removesuffix('.0')) %}{% endfor %}
    {% for word in words %}
        {% do names.append(('' if loop.first else loop.previtem ~ ' to ') ~ 'under ' ~ word) %}
    {% endfor %}
    {{ return(names + [words[-1] ~ ' and over'] if words else []) }}
{% endmacro %}

{# A value in `codes` goes by its own number, since it may stand for "not known". #}
{% macro band(column, group, codes=none) -%}
    case
        {%- if group.missing %}
        when {{ is_blank(column, group.missing) }} then null
        {%- endif %}
        {%- if codes %}
        when {{ as_number(column) }} in ({{ codes }})
            then cast(cast({{ as_number(column) }} as bigint) as {{ text_type() }})
        {%- endif %}
        {%- for edge in group.bands %}
        when {{ as_number(column) }} < {{ number(edge) }} then '{{ band_names(group.bands)[loop.index0] }}'
        {%- endfor %}
        when {{ as_number(column) }} is not null then '{{ band_names(group.bands)[-1] }}'
    end
{%- endmacro %}
