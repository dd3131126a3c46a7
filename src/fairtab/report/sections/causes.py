"""What accounts for the gap?"""

from collections.abc import Callable
from functools import partial

from fairtab.findings import headlines
from fairtab.findings.amounts import measure_of
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import METRIC_NAMES, Words, amount, decimal, listed, points
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

GAP = ("model", "segment", "attribute", "group_name", "metric")
NO_CAUSE = "This describes the gap, and does not prove a cause: a control can itself carry bias."


def split_gaps(results: Results) -> list[list[Row]]:
    """Each overall gap's parts, the unexplained one last. Those that lead the report come first."""
    if not results.rows("gap_parts"):
        return []
    means = [{**row, "metric": "mean"} for row in headlines.amount_gaps(results) + results.rows("amount_gaps")]
    order = [*headlines.leading(results), *means, *headlines.audited_findings(results)]
    places = dict.fromkeys(tuple(row[key] for key in GAP) for row in order if row["segment"] == "all")
    found = (results.rows("gap_parts", **dict(zip(GAP, place, strict=True))) for place in places)
    return [rows for rows in found if rows]


def units(results: Results, row: Row) -> tuple[str, str, Callable[[float | None], str]]:
    """What a gap is in, its unit, and how to write a part of it."""
    if row["model"] not in results.audit.amounts:
        return METRIC_NAMES[row["metric"]].lower(), " points", points
    what = measure_of(row["model"], "mean")
    return (
        (what, " log points", points)
        if results.audit.amounts[row["model"]].log
        else (what, "", partial(amount, is_signed=True))
    )


def proxies(results: Results, shown: Shown) -> list[Row]:
    """For the leading group column: all features together, then each."""
    columns = [*(row["attribute"] for row in headlines.leading(results)), *shown.columns]
    return next((rows for name in columns if (rows := results.rows("proxies", attribute=name))), [])


def section(results: Results, shown: Shown) -> Section | None:
    gaps, told = split_gaps(results), proxies(results, shown)
    if not gaps and not told:
        return None
    answer = [*(_parts(results, gaps[0]) if gaps else []), *(_proxies(results, told) if told else [])]
    heading = "What accounts for the gap?" if gaps else "Do the features tell the group?"
    answer.append(NO_CAUSE if gaps else "That describes the features, and does not prove that they cause a gap.")
    return Section(
        "causes", heading, answer, "Every gap’s parts, and every feature", chosen={"gaps": gaps, "units": units}
    )


def _parts(results: Results, rows: list[Row]) -> list[str]:
    *controls, left = rows
    words = Words(results.audit, left["model"])
    own, other = (words.group(left["attribute"], left[name]) for name in ("group_name", "reference_group"))
    what, unit, written = units(results, left)
    gap = f"the gap in {what} between {own} and {other}"
    if left["part"] is None:
        return [f"This data cannot tell: {gap} cannot be split, because {left['undefined_reason']}."]
    clear = [row for row in controls if row["part_low"] is not None and row["part_low"] * row["part_high"] > 0]
    clear = sorted((row for row in clear if row["part"] * left["gap"] > 0), key=lambda row: -abs(row["part"]))
    is_left = left["part_low"] is not None and left["part_low"] * left["part_high"] > 0
    if left["part_low"] is None or not (is_left or clear):
        lead = "This data cannot tell."
    elif is_left and left["part"] * left["gap"] < 0:
        lead = "The controls, and with them held equal it points the other way."
    elif is_left:
        lead = "Partly the controls, but not wholly." if clear else "Not the controls."
    else:
        lead = "The controls, at least in part."
    sizes = listed([f"{words.column(row['term'])} accounts for {written(row['part'])}" for row in clear[:3]])
    interval = (
        ""
        if left["part_low"] is None
        else f" (95% interval {written(left['part_low'])} to {written(left['part_high'])})"
    )
    return [
        lead,
        f"Of {gap}, {written(left['gap'])}{unit}, {sizes}{', and ' if sizes else ''}{written(left['part'])} "
        f"is left{interval}.",
    ]


def _proxies(results: Results, rows: list[Row]) -> list[str]:
    (together, best, *_), words = rows, Words(results.audit)
    most = max(together, best, key=lambda row: row["auc"])
    column = words.attribute(together["attribute"])
    how = "well" if most["auc"] >= 0.8 else "in part" if most["auc"] >= 0.6 else "a little"
    tell = f"tell {column} {how}" if most["auc_low"] > 0.5 else f"do not clearly tell {column}"
    return [
        f"The open models’ features {tell}: together at an AUC of {decimal(together['auc'])}, where 0.5 is a coin "
        f"toss, and {words.column(best['feature'])} alone at {decimal(best['auc'])}."
    ]
