"""Who bears the errors?"""

from fairtab.config.shared import HARMFUL_ERRORS
from fairtab.findings import harms, headlines, wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, percent
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

ERRORS = ("false_positive_rate", "false_negative_rate")


def section(results: Results, shown: Shown) -> Section | None:
    if not shown.has_outcomes or not shown.models:
        return None
    worst = _worst(results)
    model, attribute = (worst["model"], worst["attribute"]) if worst else (shown.models[0], shown.attributes[0])
    answer = [*(_uneven(results, worst) if worst else [_none_shown(results)]), _overall(results, shown, model)]
    pair = [worst["group_name"], worst["reference_group"]] if worst else []
    chosen = {"model": model, "attribute": attribute, "pair": pair}
    return Section("errors", "Who bears the errors?", answer, "Every group’s errors and rates", chosen=chosen)


def _worst(results: Results) -> Row:
    """Of the gaps in errors that chance cannot explain: overall before within a segment, then the error that harms."""

    def place(row: Row) -> tuple[bool, bool, bool]:
        harmful = HARMFUL_ERRORS[Words(results.audit, row["model"]).flag_is]
        return row["verdict"] != "fail", row["segment"] != results.segment_of(row["model"]), row["metric"] != harmful

    rows = [*headlines.failures(results), *headlines.concerns(results, "fail", "widest gap", "real gap")]
    rows = [row for row in rows if row["metric"] in ERRORS]
    return wording.worse_first(min(rows, key=place)) if rows else {}


def _uneven(results: Results, row: Row) -> list[str]:
    words = Words(results.audit, row["model"])
    said = [harms.harm(results, row)]
    said += [] if row["verdict"] == "fail" else ["That gap is real, but may be within the limit."]
    (metric,) = set(ERRORS) - {row["metric"]}
    place = {key: row[key] for key in ("model", "segment", "attribute")}
    own, other = (
        results.row("group_rates", metric=metric, group_name=row[name], **place).get("rate")
        for name in ("group_name", "reference_group")
    )
    if own is not None and other is not None:
        among, event = words.among_and_event(metric)
        names = [words.group(row["attribute"], row[name]) for name in ("group_name", "reference_group")]
        said.append(
            f"The other error: of those who {among}, {percent(own)} of {names[0]} {event}, "
            f"against {percent(other)} of {names[1]}."
        )
    return said


def _none_shown(results: Results) -> str:
    if headlines.concerns(results, *headlines.BLIND, *headlines.HALF_SEEN, *headlines.WARNINGS):
        return "This audit cannot tell: no gap in errors shows, but what is noted at the top could hide one."
    if any(row["metric"] in ERRORS for row in headlines.concerns(results, "within segments")):
        return "Overall no group clearly bears more, but within segments a gap in errors is outside the limits."
    rows = [
        row
        for row in headlines.audited_findings(results) + results.rows("widest_gaps")
        if row["metric"] in ERRORS and row["model"] in results.audited_models
        if row["segment"] == results.segment_of(row["model"])
    ]
    if {row["metric"] for row in rows} != {*ERRORS}:
        return "The audit does not set a limit on both kinds of error, so it gives no verdict on that."
    if all(row["verdict"] == "pass" for row in rows):
        return "No group bears them much more than another: every gap in errors is within the limits."
    return "This data cannot tell: no group is shown to bear more, but there are too few people to rule that out."


def _overall(results: Results, shown: Shown, model: str) -> str:
    words, rates = Words(results.audit, model), results.row("group_summary", **shown.place(model, "all", "all"))
    parts = [
        f"{percent(rates[metric])} of those who {' '.join(words.among_and_event(metric))}"
        for metric in ERRORS
        if rates.get(metric) is not None
    ]
    return f"Among everyone, {', and '.join(parts)}." if parts else ""
