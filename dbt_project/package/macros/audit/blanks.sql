{# Which cells are blank. These run in every engine. #}

{% macro own_blank_words() %}
    {{ return(as_list((the_audit().get('read') or {}).get('blank')) | map('string') | list) }}
{% endmacro %}

{% macro blank_words() %}
    {{ return([''] + usual_blank_words() + own_blank_words()) }}
{% endmacro %}

{# A word under `but` is a label that the audit names, and so no blank. #}
{% macro is_blank(column, also=[], but=[]) -%}
    {%- set named = but | map('string') | map('trim') | map('lower') | list -%}
    coalesce(lower(trim({{ as_text(column) }})), '') in (
        {%- for word in blank_words() + also if word not in named %}{{ literal(name_key(word)) }}{{ ', ' if not loop.last }}{% endfor -%}
    )
{%- endmacro %}
