{# A row's cells in their roles. These run in every engine. #}

{# A column as `keep` sees it. In DuckDB, text is compared whatever its case, and NaN would pass every >=. #}
{% macro as_compared(column) -%}
    {%- set name = quoted(column.name) -%}
    {{ {'VARCHAR': name ~ ' collate nocase', 'DOUBLE': 'nullif(' ~ name ~ ", 'nan')"}.get(column.type, name) }}
{%- endmacro %}

{# A row's group, as spelled or as its band. #}
{% macro group_of(group) -%}
    {{ band(field_of(group.name), group, usual_codes()) if group.bands else field_of(group.name) }}
{%- endmacro %}

{# A row's value of `by`, or the first day of its period. #}
{% macro segment_of_row() -%}
    {%- set by = segmenting() -%}
    {%- if by.every -%}
        cast(date_trunc('{{ by.every }}', {{ as_date(field_of(by.column)) }}) as date)
    {%- else -%}
        {{ field_of(by.column) if by.column else literal('all') }}
    {%- endif -%}
{%- endmacro %}

{# A word for "not known" would make one person of many. #}
{% macro person_in(column) -%}
    case when not {{ is_blank(column, ['unknown', 'none', 'missing', '?', '-', '.']) }} then lower(trim({{ as_text(column) }})) end
{%- endmacro %}

{# A value that is no count fails a check; it must not overflow before then. #}
{% macro people_in(column) -%}
    cast(least(greatest({{ as_number(column) }}, 0), 1e12) as bigint)
{%- endmacro %}
