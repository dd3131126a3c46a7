-- One row per row of step_counts, with the `edge` at or below it at which its group's sweep stops, and the group's own
-- band, which ends at such an edge. Ten people or more lie between any two edges, the cut-off included, so that neither
-- table, nor the one less the other, gives a few people's outcomes away. Only the cut-off may be nearer to an end.
with wholes as (
    select
        curve,
        min(step) as lowest_step,
        max(people_past) as everyone,
        coalesce(max(people_past) filter (where is_cutoff), 0) as past_cutoff
    from {{ ref('fairtab', 'step_counts') }}
    group by curve
),

candidates as (
    select curve, step, ends_band, people_past from {{ ref('fairtab', 'step_counts') }}
    inner join wholes using (curve)
    where least(people_past, everyone - people_past, abs(people_past - past_cutoff)) >= {{ ten_people() }}
),

band_candidates as (
    select * from candidates
    where ends_band
),

band_edges as (
    {{ spaced_by_ten('band_candidates') }}
),

between_bands as (
    select
        candidates.*,
        max(case when band_edges.step is not null then people_past end) over (partition by curve order by step desc)
            as edge_above,
        min(case when band_edges.step is not null then people_past end) over (partition by curve order by step)
            as edge_below
    from candidates
    left join band_edges using (curve, step)
),

step_candidates as (
    select * from between_bands
    where coalesce(least(people_past - edge_above, edge_below - people_past) >= {{ ten_people() }}, true)
),

step_edges as (
    {{ spaced_by_ten('step_candidates') }}
),

marked as (
    select
        curve, step, is_cutoff, lowest_step,
        everyone >= {{ ten_people() }} as has_ten,
        band_edges.step is not null
        or (is_cutoff and least(people_past, everyone - people_past) >= {{ ten_people() }}) as is_band_edge,
        step_edges.step is not null as is_step_edge
    from {{ ref('fairtab', 'step_counts') }}
    inner join wholes using (curve)
    left join band_edges using (curve, step)
    left join step_edges using (curve, step)
)

select
    curve,
    step,
    has_ten,
    max(case when is_cutoff or is_band_edge or is_step_edge or (has_ten and step = lowest_step) then step end)
        over up_to as edge,
    sum(case when is_band_edge then 1 else 0 end) over up_to as own_band
from marked
window up_to as (partition by curve order by step)
