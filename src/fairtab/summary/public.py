"""The public summary: a second audit, by the same SQL, of the pooled counts alone."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fairtab.config import name_key
from fairtab.dbt.compiled import Compiled
from fairtab.findings import headlines
from fairtab.findings.results import Results
from fairtab.findings.wording import OTHER_GROUPS, Words
from fairtab.output import exports
from fairtab.output.publishing import SUMMARY
from fairtab.report.templating import environment_for, write_page
from fairtab.summary.amounts import Table, amount_tables, csv_rows
from fairtab.summary.pooling import MOST_WITHOUT_OUTCOME, NO_OUTCOME, Model, Plan, make_plan

MAX_MODELS = 3
TABLES = [
    "audit_models",
    "audit_groups",
    "audit_limits",
    "confusion_counts",
    "group_rates",
    "findings",
    "rate_concerns",
]
TABLES += ["segment_adjusted"]

JUDGED = """
    create view judged as
    select counts.* replace (if(is_pooled, segment, 'all') as segment, true as is_pooled, false as is_blank)
    from whole_model_counts as counts join audit.main.audit_models as models using (model)
    where is_audited and is_flagged is not null and if(main_segment = 'all', is_pooled, segment = main_segment)
"""
# A person counts as one among the flagged, and as one among the rest, however many rows they have.
# Kish's effective size is at most the number of rows that have weight.
COUNTS = f"""
    select model, segment, cell, is_flagged, coalesce(outcome::int, {NO_OUTCOME}) as outcome,
        sum(n)::double as n, sum(people) as people,
        sum(if(weight > 0, people / n * weight * weight / weight_squared, 0)) as weighed
    from (
        select *, n as people from judged where person is null
        union all
        select *, n / sum(n) over (partition by model, is_flagged, person) from judged where person is not null
    )
    where list_contains(cast(? as text[]), model)
    group by all
"""
MOST_ROWS = """
    select model, max(n)::double
    from (select model, sum(n) as n from judged where person is not null group by model, person)
    group by model
"""
ATTRIBUTES = pa.schema({"attribute": pa.string(), "columns": pa.list_(pa.int32())})
POOLED = Path(__file__).with_name("pooled.sql").read_text(encoding="utf-8")
ROWS = """
    select
        model, segment, attribute, group_name, n, metric, numerator, denominator, rate, rate_low, rate_high,
        reference_group, measure, value, value_low, value_high, verdict
    from group_rates
    join confusion_counts using (model, segment, attribute, group_name)
    left join (
        select * exclude (numerator, denominator, rate) from findings
    ) using (model, segment, attribute, group_name, metric)
    where metric = 'selection_rate' or metric in (select metric from audit_limits)
    order by model, segment <> 'all', segment, attribute, group_name, metric, measure
"""


def write_public(connection: DuckDBPyConnection, full: Results, compiled: Compiled, folder: Path) -> None:
    columns, names = list(full.audit.groups), full.audited_models[:MAX_MODELS]
    connection.execute(JUDGED)
    counts = connection.execute(COUNTS, [names]).df()
    counts = counts.join(counts["cell"].str.split("\t", expand=True))
    most_rows = dict(connection.execute(MOST_ROWS).fetchall())
    plan = make_plan(
        counts if full.audit.weight else counts.drop(columns="weighed"),
        [_model(full, name, most_rows.get(name, 1)) for name in names],
        [full.row("audit_groups", attribute=name, is_reference=True).get("group_name") for name in columns],
        [tuple(map(columns.index, each)) for each in full.audit.intersections],
    )
    _load_pooled(connection, counts, plan, columns)
    compiled.build(connection, *TABLES)
    pooled = Results(
        Results.read(connection, TABLES).tables | {"audit_run": full.tables["audit_run"]}, full.other_outcomes
    )
    pooled.tables["concerns"] = pooled.tables.pop("rate_concerns")
    amounts, query = list(amount_tables(connection, full)), ROWS
    if rows := csv_rows(amounts):
        connection.register("amount_rows", pd.DataFrame(rows))
        query = f"from ({ROWS}) union all by name from amount_rows"
    exports.write_csv(connection, connection.sql(query), (folder / SUMMARY).with_suffix(".csv"))
    words = {
        "answer": _answer(full, pooled, amounts),
        "unseen": list(_unseen(full)),
        "omitted": list(_omitted(full, plan, counts)),
    }
    models = full.rows("audit_models", is_audited=True)
    write_page(
        environment_for(pooled), "public/summary.html", folder / SUMMARY, models=models, amount_tables=amounts, **words
    )


def _model(results: Results, name: str, most_rows: float) -> Model:
    keys, row = results.audit.models.get(name), results.row("audit_models", model=name)
    # Two cuts between classes differ by a class, as two cut-offs on one score do by a range.
    score = name_key(keys.column) if keys and (keys.score or keys.classes) else None
    return Model(name, score, row["after"], row["flag_is"] == "favourable", most_rows)


def _load_pooled(connection: DuckDBPyConnection, counts: pd.DataFrame, plan: Plan, columns: list[str]) -> None:
    shown = [*((column,) for column in plan.pooled), *plan.intersections]
    attributes = [{"attribute": " × ".join(columns[each] for each in own), "columns": own} for own in shown]
    connection.register("shown_attributes", pa.Table.from_pylist(attributes, ATTRIBUTES))
    segments = [(name, plan.segment(name)) for name in counts["segment"].unique()]
    connection.register("segments", pd.DataFrame(segments, columns=["segment", "shown"], dtype="string"))
    variables: dict[str, Any] = {
        "detail": plan.detail,
        "models": ["", *(each.name for each in plan.models)],
        "other": OTHER_GROUPS,
        "pooled": [[OTHER_GROUPS, *plan.pooled.get(column, ())] for column in range(len(columns))],
    }
    for name, value in variables.items():
        connection.execute(f"set variable {name} = ?", [value])
    connection.execute(POOLED)


def _answer(full: Results, pooled: Results, amounts: list[Table]) -> str:
    """Pooling can hide a gap, so no all-clear is given that the full audit does not give too. It holds no number."""
    outside = ("fail", *headlines.HIDDEN_GAPS, *headlines.OTHER_GAPS)
    if headlines.concerns(full, *outside):
        if headlines.concerns(pooled, *outside):
            return "A gap between groups is outside the limits."
        if any(row["verdict"] == "fail" for row in csv_rows(amounts)):
            return headlines.OTHER_GAPS["amount"]
        return "The full audit found a gap outside the limits, which this summary cannot show."
    if headlines.concerns(pooled, *outside):
        return "A gap between the groups shown here is outside the limits. The full audit does not confirm it."
    if headlines.has_concerns(full):
        return f"From the full audit: {headlines.summary(full)}"
    if {*headlines.verdict_counts(full), *headlines.verdict_counts(pooled)} == {"pass"}:
        return "Nothing fails: every comparison between groups is within the limits."
    return "This data cannot settle every comparison between groups. None is shown to be outside the limits."


def _unseen(full: Results) -> Iterator[str]:
    for kinds, sentence in {
        headlines.BLIND: "Part of this audit could not have shown a gap, for lack of groups or results to compare.",
        (
            "uneven blanks",
            "uneven blank amounts",
        ): "Some groups more often have no recorded result. They are left out, which could hide a gap.",
        ("uneven blank outcomes",): "Some groups more often have no recorded outcome, so error rates may not compare.",
        ("unknown group",): "People of unknown group fare differently from the rest, which could hide a gap.",
        headlines.WARNINGS: "The audit may be set up wrongly, so that its error rates mislead.",
    }.items():
        if headlines.concerns(full, *kinds):
            yield sentence


def _omitted(full: Results, plan: Plan, counts: pd.DataFrame) -> Iterator[str]:
    """What is left out to keep small counts hidden."""
    words, columns = Words(full.audit), list(full.audit.groups)
    if left_out := [name for name in full.audited_models if name not in {model.name for model in plan.models}]:
        yield f"the results of {', '.join(left_out)}"
    if not plan.models:
        return
    if plan.detail == "flags" and (counts["outcome"] != NO_OUTCOME).any():
        yield "the error rates"
    if plan.detail == "known outcomes":
        yield f"the {words.people} whose outcome is not known, who are at most {MOST_WITHOUT_OUTCOME:.0%} of any group"
    shown = [[columns[column] for column in each] for each in [*((one,) for one in plan.pooled), *plan.intersections]]
    for names in [*([name] for name in columns), *full.audit.intersections]:
        if names not in shown:
            yield f"the table by {words.attribute(' × '.join(names))}" + (" together" if names[1:] else "")
    if full.audit.by and plan.segments != {*counts["segment"]}:
        yield "some of the segments" if plan.segments else "the segments"
