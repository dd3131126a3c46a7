-- One row per group of 30 or more in a place, and whom it is set against there: its peers together, and each of the two
-- groups that are surely furthest apart. Then the same over all places of one or two columns, holding those equal.
{{ config(enabled=has_search()) }}

with families as (
    select distinct model, tests from {{ ref('subgroup_tests') }}
),

-- Peers are weighted to the group's own mix of places. Places with no peers are left out.
held_equal as (
    select
        model, metric, code, attribute,
        list_sort(list_transform(place, lambda each: held_codes[each])) as held,
        sum(hit_total) as hit_total,
        sum(miss_total) as miss_total,
        sum(hit_squares) as hit_squares,
        sum(miss_squares) as miss_squares,
        sum(peer_hit_total * factor) as peer_hit_total,
        sum(peer_miss_total * factor) as peer_miss_total,
        sum(peer_hit_squares * factor ** 2) as peer_hit_squares,
        sum(peer_miss_squares * factor ** 2) as peer_miss_squares
    from (
        select *, (hit_total + miss_total) / (peer_hit_total + peer_miss_total) as factor from {{ ref('place_counts') }}
        where len(place) > 0
    ) as placed
    cross join (select map(list(code), list(held_code)) as held_codes from {{ ref('search_conditions') }}) as codes
    group by all
    having count(*) > 1
),

sized as (
    select
        model, metric, code, attribute, place, other_groups, tests, hit_total, miss_total,
        {%- for side in ['', 'peer_'] %}
            {{ share(side ~ 'hit_total', side ~ 'miss_total') }} as {{ side }}share,
            {{ effective_size(
                side ~ 'hit_total', side ~ 'miss_total', side ~ 'hit_squares', side ~ 'miss_squares'
            ) }} as {{ side }}size,
        {%- endfor %}
        {{ widened_z('tests') }} as critical_z
    from (
        select * from {{ ref('place_counts') }}
        union all by name
        select * rename (held as place) from held_equal
    ) as counts
    inner join families using (model)
),

extremes as (
    select model, metric, attribute, place, code, share, size from sized
    where other_groups > 1
    window one_place as (partition by model, metric, attribute, place)
    qualify
        1 in (
            row_number() over (one_place order by {{ wilson('share', 'size', 'low', 'critical_z') }} desc, code),
            row_number() over (one_place order by {{ wilson('share', 'size', 'high', 'critical_z') }}, code)
        )
),

sides as (
    -- A person can be in several places, so adding those up is no surer than the group as a whole.
    select
        own.* exclude (size, peer_size),
        if(own.other_groups is null, least(own.size, whole.size), own.size) as size,
        if(own.other_groups is null, least(own.peer_size, whole.peer_size), own.peer_size) as peer_size,
        cast(null as int) as peer_code
    from sized as own
    inner join (select * from sized where len(place) = 0) as whole using (model, metric, code)
    union all by name
    -- k groups make (k - 1) / 2 pairs each.
    select
        sized.* replace (extremes.share as peer_share, extremes.size as peer_size, tests * other_groups / 2 as tests),
        extremes.code as peer_code
    from sized
    inner join extremes using (model, metric, attribute, place)
    where sized.code <> extremes.code
),

counted as (
    select
        model, metric, code, attribute, place, peer_code, tests,
        hit_total, miss_total, share, size, peer_share, peer_size,
        list_sort(list_append(place, code)) as conditions,
        {{ rounded('share * size') }} as a,
        {{ rounded('size') }} as m,
        {{ rounded('peer_share * peer_size') }} as b,
        {{ rounded('peer_size') }} as n,
        {{ pooled_z('a', 'm', 'b', 'nullif(n, 0)') }} as z
    from sides
    where size >= 30 - 1e-9 and isfinite(size + peer_size)
)

{{ with_significance('counted') }}
