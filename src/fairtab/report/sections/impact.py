"""Does any group get the favourable result much less often?"""

from fairtab.findings import harms, headlines
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, listed, percent
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

# About a megabyte.
MAX_SEGMENT_ROWS = 3000


def section(results: Results, shown: Shown) -> Section | None:
    is_asked = results.rows("audit_models", flag_is="favourable") or results.audit.exclude_small_groups
    if not shown.models or (shown.has_outcomes and not is_asked):
        return None
    rows = [row for model in results.audited_models for row in results.rows("adverse_impact", model=model)]
    overall = [row for row in rows if row["segment"] == results.segment_of(row["model"])]
    below = sorted((row for row in overall if row["below_four_fifths"]), key=lambda row: _rank(results, shown, row))
    within = [row for row in rows if row["below_four_fifths"] and row["segment"] != "all"] if results.audit.by else []
    first = below[0] if below else {"model": shown.models[0], "attribute": shown.attributes[0]}
    answer = _below(results, shown, below) if below else [_none_below(results, overall)]
    segments = {row["segment"] for row in within}
    failing = {row["segment"] for row in headlines.concerns(results, "fail", "widest gap")} & segments
    if segments:
        named = listed([Words(results.audit).segment(name) for name in sorted(failing or segments)], 4)
        rest = "and a comparison fails" if failing else "which chance could explain"
        answer.append(f"In {named}, a ratio is under four fifths, {rest}.")
    tables, left_out = _segment_tables(results, shown, failing or segments)
    chosen = {"model": first["model"], "attribute": first["attribute"], "segments": tables, "left_out": left_out}
    heading = "Does any group get the favourable result much less often?"
    return Section("impact", heading, answer, "Every table of impact ratios", chosen=chosen)


def _rank(results: Results, shown: Shown, row: Row) -> tuple[bool, bool, bool, float]:
    is_intersection = row["attribute"] not in results.audit.groups
    return bool(shown.small_benchmark(row)), is_intersection, shown.is_small(row["n"]), row["impact_ratio"]


def _below(results: Results, shown: Shown, below: list[Row]) -> list[str]:
    row = below[0]
    words, attribute = Words(results.audit, row["model"]), row["attribute"]
    under = f"under {words.model(row['model'])}, " if results.audited_models[1:] else ""
    own, highest = (words.group(attribute, row[name]) for name in ("group_name", "benchmark_group"))
    if size := shown.small_benchmark(row):
        cause = f"{under}the highest rate is that of {highest}, of whom there are just {size:,}"
        for failure in headlines.failures(results):
            if failure["metric"] == "favourable_rate":
                return [f"Yes. {harms.harm(results, failure)}", f"The ratios below say little: {cause}."]
        return [
            f"These ratios cannot say: {cause}.",
            "The comparisons with the reference group, above, allow for chance.",
        ]
    widest = results.rows("widest_gaps", model=row["model"], attribute=attribute, metric="favourable_rate")
    is_sure = any(each["is_real_gap"] for each in widest)
    ratio = percent(min(row["impact_ratio"], 0.79))
    said = (
        f"{'Yes' if is_sure else 'Perhaps'}: {under}{own} {words.favoured} at {ratio} of the rate of {highest}, "
        f"which is under four fifths{'' if is_sure else ', but chance could explain that'}."
    )
    others = [
        words.group(each["attribute"], each["group_name"])
        for each in below[1:]
        if each["model"] == row["model"] and each["attribute"] in results.audit.groups
    ]
    return [said, f"Also under four fifths of the highest rate are {listed(others, 5)}." if others else ""]


def _none_below(results: Results, overall: list[Row]) -> str:
    if headlines.concerns(results, *headlines.BLIND, "uneven blanks") or not any(
        row["impact_ratio"] for row in overall
    ):
        return "These ratios cannot say: none is under four fifths, but what is noted at the top could hide a gap."
    text = "Not overall" if results.audit.by else "No"
    text += ": every group’s rate is at least four fifths of the highest"
    if any((row["undefined_reason"] or "").startswith("under 2%") for row in overall):
        text += ", leaving out groups under 2%"
    unsettled = [
        row
        for row in results.rows("widest_gaps", metric="favourable_rate")
        if row["verdict"] != "pass" and row["model"] in results.audited_models
    ]
    return text + (". That does not rule a gap out, which would take more people." if unsettled else ".")


def _segment_tables(results: Results, shown: Shown, first: set[str]) -> tuple[list[str], int]:
    """The segments that get tables, and how many do not. Those with a ratio under four fifths come first."""
    each = sum(len(results.groups(attribute)) for attribute in shown.attributes) * len(shown.models)
    ranked = sorted(shown.segments, key=lambda name: name not in first)
    kept = sorted(ranked[: max(1, MAX_SEGMENT_ROWS // max(each, 1))])
    return kept, len(ranked) - len(kept)
