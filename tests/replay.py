"""Runs the package's SQL on given counts. Many audits go through at once, each as a model of its own."""

import re

import duckdb
import numpy as np

from fairtab.dbt.package import Package

DEFAULTS = {"segment": "all", "score": np.nan, "weight": 1, "n": 1, "person": None, "is_blank": False, "outcome": None}
INPUTS = """
    create table model_counts as
    select
        cast(audit as varchar) as model, cast(segment as varchar) as segment, true as is_pooled, 'g' || "group" as cell,
        cast(person as bigint) as person, score, false as is_binned, if(is_blank, null, flag) as is_flagged, is_blank,
        false as is_turned_away, false as has_skipped, cast(outcome as boolean) as outcome,
        cast(sum(n) as bigint) as n, sum(n * weight) as weight, sum(n * weight ** 2) as weight_squared
    from people where n > 0 group by all;
    create table labelled_counts as
    select model, false as flags_low_scores, score as score_bin, score as score_min, score as score_max, is_flagged
    from model_counts where is_binned;
    create table audit_models as
    select distinct
        model, 'supplied' as kind, false as flags_low_scores, getvariable('flag_is') as flag_is,
        null::varchar as after, null::varchar as blank, 'all' as main_segment, true as is_audited
    from model_counts;
    create table cell_groups as
    select distinct cell, unnest(['all', 'group']) as attribute, unnest(['all', cell]) as group_name from model_counts;
    create table audit_groups as
    select
        attribute, group_name, group_name = 'g0' as is_reference, true as is_known, false as is_named_reference,
        false as is_intersection, 1000 as n
    from cell_groups where attribute = 'group';
    create table audit_settings as
    select
        bool_or(segment <> 'all') as has_segments, bool_or(segment <> 'all') as has_periods,
        false as has_holdout, false as blocks_inconclusive,
        false as blocks_undefined, 0::double as count_type
    from model_counts;
    create table audit_limits as
    select unnest(getvariable('limits'), max_depth := 2), null::varchar as flag_is;
"""


def ratios(*metrics, low=0.8, high=1.25):
    return [{"metric": metric, "measure": "ratio", "limit_low": low, "limit_high": high} for metric in metrics]


DEFAULT_LIMITS = ratios("favourable_rate", "selection_rate", "false_positive_rate", "false_negative_rate", "precision")


def replay(people, query, *, limits=DEFAULT_LIMITS, flag_is="adverse", baseline=None):
    """`people` has audit, group and flag, and perhaps any of DEFAULTS. The models that `query` names are built.

    Group 0 is the reference, by default and not by name. Counts may be fractions.
    `baseline` has the frames gaps and values.
    """
    with duckdb.connect() as database:
        database.register("people", people.assign(**{key: DEFAULTS[key] for key in DEFAULTS.keys() - {*people}}))
        database.execute("set variable limits = ?", [limits])
        database.execute("set variable flag_is = ?", [flag_is])
        database.execute(INPUTS)
        for name, frame in (baseline or {}).items():
            database.from_df(frame).create(f"old_{name}_given")
        more = {"has_baseline": lambda: bool(baseline), "source": lambda _, name: f"old_{name}_given"}
        Package({}, database.cursor, **more).build(re.findall(r"(?:from|join) (\w+)", query))
        return database.sql(query).df()
