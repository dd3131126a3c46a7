{#
    A query for a person's part in the AUC within `part`, by their risk: the share of the other outcome that they are
    rightly ranked against, as if_positive or if_negative. Ties count half.
#}
{% macro placements(rows, part, risk='risk') -%}
    select
        {{ part }},
        {{ risk }},
        (sum(negatives) over up_to - negatives / 2) / nullif(sum(negatives) over whole, 0) as if_positive,
        1 - (sum(positives) over up_to - positives / 2) / nullif(sum(positives) over whole, 0) as if_negative
    from (
        select
            {{ part }},
            {{ risk }},
            sum(if(outcome, people * weight, 0)) as positives,
            sum(if(outcome, 0, people * weight)) as negatives
        from {{ rows }}
        where {{ risk }} is not null
        group by all
    ) as counted
    window whole as (partition by {{ part }}), up_to as (partition by {{ part }} order by {{ risk }})
{%- endmacro %}
