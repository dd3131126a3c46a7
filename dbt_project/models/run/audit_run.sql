-- One row: what was run, when, and on what.
-- depends_on: {{ ref('data_checks') }}
select
    version,
    1 as format_version,
    cast(now() as timestamp(0)) as run_at,
    coalesce(audit ->> '$.source.table', parse_filename(audit ->> 'source')) as source_name,
    source_sha256,
    audit,
    guessed_encoding,
    (
        select coalesce(nullif(count(distinct person), 0), cast(sum(people) as bigint))
        from {{ ref('labelled_counts') }}
        where model_position = 1 and excluded_by is null
    ) as distinct_people,
    exists (
        select 1 from {{ ref('group_totals') }}
        where is_flagged is not null or is_blank
        group by {{ group_key() }}, is_flagged, is_blank, outcome
        having sum(n) <= 10
    ) or exists (
        -- Kish's size is the number of people or, under weights, fewer.
        select 1 from {{ ref('step_counts') }}
        where
            power(positives, 2) / nullif(positives_squared, 0) <= 10
            or power(negatives, 2) / nullif(negatives_squared, 0) <= 10
            or n between 1 and 10
    ) as has_small_counts,
    prepare_sha256,
    {{ literal(run_setting('baseline')) }} as baseline
from {{ ref('stg_reading') }}
