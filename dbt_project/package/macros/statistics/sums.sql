{# The columns that name a group's row. #}
{% macro group_key() -%}
    model, segment, attribute, group_name
{%- endmacro %}

{# People and weights by outcome, for a select list over model_counts or group_counts. #}
{% macro outcome_sums() -%}
    cast(sum(n) as bigint) as n,
    cast(sum(case when outcome is null then 0 else n end) as bigint) as n_with_outcome,
    {%- for name, test in [('positives', 'outcome'), ('negatives', 'not outcome'), ('unknowns', 'outcome is null')] %}
    {{ as_count('sum(case when ' ~ test ~ ' then weight else 0 end)') }} as {{ name }},
    sum(case when {{ test }} then weight_squared else 0 end) as {{ name }}_squared{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# A from clause that repeats each row of `counts` for every group that it belongs to, in its segment and in `all`. #}
{% macro under_every_group(counts) -%}
    {{ counts }} as counts
    inner join {{ ref('fairtab', 'cell_groups') }} as cell_groups using (cell)
    inner join {{ ref('fairtab', 'audit_models') }} as audit_models using (model)
    cross join (values (true), (false)) as copies (is_for_all)
    where case when copies.is_for_all then counts.is_pooled else counts.segment <> 'all' end
{%- endmacro %}
