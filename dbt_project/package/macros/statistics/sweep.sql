{#
    A query for a sweep: the counts and rates if a step, and all above it, were flagged. `steps` has each group's sums
    by step, with is_cutoff and is_shown. `scores` has them by score and flag: those of its people whose blank score the
    audit gives a meaning never change sides.
#}
{% macro sweep(steps, scores, models, as_total=as_count) -%}
    with blanks as (
        select {{ group_key() }}, {{ confusion_cells('size') }}
        from (
            select
                {{ group_key() }}, is_flagged,
                unnest(array[true, false, null]) as outcome,
                unnest(array[positives, negatives, unknowns]) as size
            from {{ scores }}
            where score is null
        ) as by_outcome
        group by {{ group_key() }}
    ),

    running as (
        select
            {{ group_key() }}, step, is_cutoff, is_shown, has_outcomes,
            coalesce(blanks.flagged, 0) + sum(positives + negatives + unknowns) over past as flagged,
            coalesce(blanks.unflagged, 0) + coalesce(sum(positives + negatives + unknowns) over short, 0) as unflagged,
            coalesce(blanks.tp, 0) + sum(positives) over past as tp,
            coalesce(blanks.fp, 0) + sum(negatives) over past as fp,
            coalesce(blanks.fn, 0) + coalesce(sum(positives) over short, 0) as fn,
            coalesce(blanks.tn, 0) + coalesce(sum(negatives) over short, 0) as tn
        from {{ steps }}
        left join blanks using ({{ group_key() }})
        cross join (select max(n_with_outcome) > 0 as has_outcomes from {{ scores }}) as outcomes
        window
            past as (partition by {{ group_key() }} order by step desc),
            short as (partition by {{ group_key() }} order by step rows between unbounded preceding and 1 preceding)
    ),

    sided as (
        select
            running.*,
            case when flags_low_scores then 0 - step else step end as threshold,
            case when flag_is = 'favourable' then flagged else unflagged end as favoured,
            case when flag_is = 'favourable' then unflagged else flagged end as unfavoured
        from running
        inner join {{ models }} using (model)
        where is_shown
    )

    select
        {{ group_key() }},
        threshold,
        is_cutoff,
        {{ as_total('flagged') }} as flagged,
        {%- for cell in ['tp', 'fp', 'fn', 'tn'] %}
        {{ as_total('case when has_outcomes then ' ~ cell ~ ' end') }} as {{ cell }},
        {%- endfor %}
        {%- for metric in metric_columns() if metric != 'base_rate' %}
        {%- set rate = share(metrics()[metric].hits, metrics()[metric].misses) %}
        {{ from_share(rate, "'f1'") if metric == 'f1' else rate }} as "{{ metric }}"{{ ',' if not loop.last }}
        {%- endfor %}
    from sided
{%- endmacro %}
