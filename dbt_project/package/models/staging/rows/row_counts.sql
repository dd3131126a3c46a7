-- The one count of the rows: per supplied model, by labels as spelled, stage, person, score and flag.
-- Past about 100,000 distinct scores, each coarse bucket is cut evenly into its share of 6,000 bins.
{% set audit = checked_audit() %}
{{ config(enabled=reads_rows()) }}
{% set binned, typed = {}, typed_columns() | length %}
{% for row in rows_in(ref('fairtab', 'binned_scores')) %}
    {% do binned.update({row[0] | int: [row[1], row[2]]}) %}
{% endfor %}
{% set labels = group_columns() | map(attribute='field') | list + ['outcome', 'excluded_by'] %}
{% set counted_models = supplied_models()[:1 if run_setting('counts_first_model_only') else none] %}

{% for model in counted_models or [{'position': 1}] %}
    {% set is_binned = model.position in binned %}
    {% set score = 'case when is_kept and people > 0 and ' ~ has_reached(model)
        ~ ' then score_' ~ model.position ~ ' end' %}
    {# Each column of the key slows the count, so those that cannot vary stay out of it. #}
    {% set varies = {
        'segment': segmenting().column, 'is_kept': audit.get('keep') or audit.get('prepare'),
        'has_reached': model.after or model.flagged_count, 'decision': model.decision, 'person': audit.get('person')
    } %}
    {{ 'union all' if not loop.first }}
    select
        {{ model.position }} as model_position,
        {{ labels | join(', ') }},
        {{ 'segment' if varies.segment else literal('all') ~ ' as segment' }},
        {{ 'is_kept' if varies.is_kept else 'true as is_kept' }},
        {{ 'has_reached' if varies.has_reached else 'true as has_reached' }},
        {{ as_text('decision') if varies.decision else literal(none) }} as decision,
        -- A number, so that nobody's id leaves the engine.
        {%- if varies.person %}
            case when person is not null then dense_rank() over (order by person) end as person,
        {%- else %}
            cast(null as bigint) as person,
        {%- endif %}
        score_bin,
        is_flagged,
        min(score) as score_min,
        max(score) as score_max,
        cast(sum(own_rows) as bigint) as source_rows,
        cast(sum(model_people) as bigint) as people,
        {%- if audit.get('weight') %}
            sum(model_people * scaled_weight) as weight,
            sum(model_people * scaled_weight * scaled_weight) as weight_squared,
        {%- else %}
            cast(sum(model_people) as bigint) as weight,
            cast(sum(model_people) as bigint) as weight_squared,
        {%- endif %}
        -- Every model has every row, so faults are counted with the first alone.
        {%- for place in range(1, typed + 1) %}
            {%- if model.position == 1 %}
                cast(coalesce(sum(case when fault_{{ place }} is not null then own_rows end), 0) as bigint)
                    as faults_{{ place }},
                min(fault_{{ place }}) as first_fault_{{ place }},
            {%- else %}
                0, null,
            {%- endif %}
        {%- endfor %}
        {%- for group in group_columns() if group.bands %}
            min({{ as_number(field_of(group.name)) }}) as lowest_{{ group.field }},
            max({{ as_number(field_of(group.name)) }}) as highest_{{ group.field }},
        {%- endfor %}
        min(source_line) as first_line
    from (
        select
            reached.*,
            {%- if is_binned %}
                bucket * 10000 + floor((score - bucket_min) * bins_per_unit) as score_bin
            {%- else %}
                score as score_bin
            {%- endif %}
        from (
            select
                seen.*,
                {{ scaled_weight() if audit.get('weight') else 1 }} as scaled_weight,
                {{ score if model.score else 'cast(null as ' ~ double_type() ~ ')' }} as score,
                {{ 'decision_' ~ model.position if model.decision else literal(none) }} as decision
            from ({{ rows_of(model) }}) as seen
        ) as reached
        {%- if is_binned %}
            {%- set bucket = score_bucket('score', *binned[model.position]) %}
            left join (
                select
                    bucket,
                    min(score) as bucket_min,
                    coalesce(
                        (ceil(6000.0 * sum(source_rows) / sum(sum(source_rows)) over ()) - 0.000001)
                        / nullif(max(score) - min(score), 0),
                        0
                    ) as bins_per_unit
                from (
                    select {{ bucket }} as bucket, score, source_rows
                    from (select {{ score }} as score, source_rows from {{ ref('fairtab', 'stg_rows') }}) as scores
                ) as bucketed
                where bucket is not null
                group by bucket
            ) as buckets on {{ bucket }} = buckets.bucket
        {%- endif %}
    ) as scored
    group by
        {{ labels | join(', ') }},
        {% for column in varies if varies[column] %}{{ column }}, {% endfor %}score_bin, is_flagged
{% endfor %}
