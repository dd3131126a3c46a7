"""Does a gap remain when other things are held equal?"""

from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, decimal, listed
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

MAX_TERMS = 20


def section(results: Results, shown: Shown) -> Section | None:
    rows = [row for model in shown.models for row in results.rows("regressions", model=model, segment="all")]
    if not rows:
        return None
    heading = "Does a gap remain when other things are equal?"
    answer = _controlled(results, rows) if results.audit.controls else _at_one_score(results, rows)
    answer += ["Each group column is taken alone here, not in combination."] * bool(results.audit.intersections)
    return Section("regressions", heading, answer, "The regressions", True, {"terms": terms})


def terms(rows: list[Row]) -> list[Row]:
    """Of too many, the score's and the surest. In their usual order."""
    rows = [row for row in rows if row["term"] != "intercept"]
    ranked = sorted(rows, key=lambda row: (row["term"] != "score", row["p_value"] is None, row["p_value"] or 0))
    return sorted(ranked[:MAX_TERMS], key=lambda row: row["term_position"])


def _group_terms(results: Results, rows: list[Row], analysis: str) -> list[tuple[Row, str, str]]:
    """Each with the words for its two groups, the surest first."""
    found = []
    for column in results.audit.groups:
        for row in rows:
            name, words = row["term"].removeprefix(f"{column}: "), Words(results.audit, row["model"])
            if row["analysis"] == analysis.replace("COLUMN", column) and name != row["term"] and row["odds_ratio"]:
                found.append((row, words.group(column, name), words.group(column, row["reference_group"])))
    return sorted(found, key=lambda each: each[0]["p_value"] or 0)


def _model(results: Results, row: Row, before: str = "") -> str:
    return f"{before}{Words(results.audit).model(row['model'])} " if results.audited_models[1:] else ""


def _picked(found: list[tuple[Row, str, str]]) -> str:
    return (
        f"That is the surest of {len(found):,} such gaps, so it tends to run high."
        if found[1:] and _lead(found) == "Yes"
        else ""
    )


def _lead(found: list[tuple[Row, str, str]]) -> str:
    p_value = found[0][0]["p_value"] or 0
    return "Yes" if p_value * len(found) < 0.05 else "None is shown"


def _controlled(results: Results, rows: list[Row]) -> list[str]:
    found = _group_terms(results, rows, "flag ~ COLUMN + controls")
    if not found:
        return ["This data cannot tell: no group’s term could be estimated."]
    row, own, other = found[0]
    words = Words(results.audit, row["model"])
    controls = listed([words.column(name) for name in results.audit.controls], 6)
    return [
        f"{_lead(found)}: with {controls} held equal, {own} {words.flagged} {_model(results, row, 'by ')}"
        f"{decimal(row['risk_ratio'])} times as often as {other} "
        f"(95% interval {decimal(row['risk_ratio_low'])} to {decimal(row['risk_ratio_high'])}).",
        _picked(found),
    ]


def _at_one_score(results: Results, rows: list[Row]) -> list[str]:
    found = _group_terms(results, rows, "outcome ~ score + COLUMN")
    if not found:
        return ["This data cannot tell: no group’s term could be estimated."]
    row, own, other = found[0]
    return [
        f"{_lead(found)}: at the same {_model(results, row)}score, the odds of the outcome for {own} are "
        f"{decimal(row['odds_ratio'])} times those for {other} "
        f"(95% interval {decimal(row['odds_ratio_low'])} to {decimal(row['odds_ratio_high'])}).",
        _picked(found),
    ]
