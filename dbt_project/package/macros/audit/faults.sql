{# NULL where the cell is fine; else its line, padded so that the first fault sorts first, and its text. #}
{% macro fault(typed) -%}
    {%- set column = field_of(typed.name) -%}
    case
        {%- if typed.kind == 'counts' %}
        when {{ as_number(column) }} between 0 and 1e12 and {{ as_number(column) }} = floor({{ as_number(column) }})
            then null
        {%- elif typed.kind == 'flagged_counts' %}
        when {{ is_blank(column) }} then null
        when {{ as_number(column) }} between 0 and coalesce({{ counted_in(typed.model) }}, 1e12)
            and {{ as_number(column) }} = floor({{ as_number(column) }}) then null
        {%- elif typed.kind == 'weights' %}
        when {{ as_number(column) }} >= 0 then null
        {%- elif typed.kind.endswith('amounts') %}
        when {{ as_number(column) }} between {{ 1e-30 if typed.kind == 'positive_amounts' else -1e30 }} and 1e30 then null
        when {{ is_blank(column) }} then null
        {%- else %}
        when {{ as_date(column) if typed.kind == 'dates' else as_number(column) }} is not null then null
        when {{ is_blank(column, typed.get('missing', [])) }} then null
        {%- endif %}
        else lpad(cast(coalesce(source_line, 0) as {{ text_type() }}), 12, '0')
            || coalesce({{ as_text(column) }}, '')
    end
{%- endmacro %}
