"""Simulated searches for subgroups, through the project's SQL."""

import duckdb
import numpy as np
import pandas as pd

from fairtab.dbt.package import Package

# Six columns, about as COMPAS has them.
SHARES = [[0.6, 0.4], [0.8, 0.2], [0.57, 0.22, 0.21], [0.32, 0.47, 0.21], [0.65, 0.35], [0.86, 0.14]]
METRICS = ["favourable_rate", "selection_rate", "false_positive_rate", "false_negative_rate", "precision"]
AUDIT = {"groups": ["a"], "search": list("bcdef"), "limits": [{"metric": name} for name in METRICS]}
INPUTS = f"""
    create table search_cells as
    select * exclude (size), true as has_reached, sum(size) as weight, sum(size ** 2) as weight_squared
    from people group by all;
    create table supplied_models as
    select distinct model, 'adverse' as flag_is from people;
    create table model_limits as
    select model, unnest({METRICS}) as metric, 'ratio' as measure, 0.8 as limit_low, 1.25 as limit_high
    from supplied_models;
    create table audit_models as select *, if(model = 0, 'supplied', 'another audit') as kind from supplied_models;
    create table rate_concerns as select 0 as model, '' as attribute, false as blocks_gate;
    create table search_labels as
    select distinct code, code // 10 as field, column_name, code::text as label, field <= $groups as is_group,
        30 as people
    from (unpivot search_cells on columns('code_.*') into name column_name value code);
"""


def alarms(rows, flag_rate, *, extras=(), planted_rate=None, audits=200, groups=3):
    """The share of audits that list a subgroup, or in which any differs from everyone else.

    Flags follow no column, unless 97 people with no outcome are planted. `extras` holds any of weights and persons.
    """
    random = np.random.default_rng([rows, int(100 * flag_rate), len("".join(extras))])
    columns = {
        f"code_{place}": 10 * place + random.choice(len(shares), rows, p=shares)
        for place, shares in enumerate(SHARES, 1)
    }
    one = pd.DataFrame(columns | {"outcome": np.arange(rows) >= 0.5296 * rows, "rate": flag_rate})
    if planted_rate:
        is_inside = (one.code_1 == 11) & (one.code_2 == 21) & (one.code_5 == 51) & ~one.outcome
        one.loc[is_inside, "code_2"] = 20
        one.loc[:96, ["code_1", "code_2", "code_5", "rate"]] = [11, 21, 51, planted_rate]
    people = pd.concat([one.assign(model=audit) for audit in range(audits)], ignore_index=True)
    people["is_flagged"] = random.random(len(people)) < people.pop("rate")
    people["size"] = random.lognormal(0, 0.8, len(people)) if "weights" in extras else 1.0
    people["person"] = pd.array(people.index if "persons" in extras else [None] * len(people), "Int64")
    if "persons" in extras:
        people = people.loc[people.index.repeat(random.geometric(0.3, len(people)))]
    with duckdb.connect() as database:
        database.register("people", people).execute(INPUTS, {"groups": groups})
        Package(AUDIT | {"person": "persons" in extras and "person"}, database.cursor).build(["subgroup_searches"])
        query = "select count(distinct model) from subgroup_searches where significant + listed > 0"
        return database.sql(query).fetchall()[0][0] / audits
