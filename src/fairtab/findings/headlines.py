"""Chooses what leads the report and the terminal. What counts as a concern is decided in SQL, in `concerns`."""

from collections import Counter

from fairtab.config.shared import HARMFUL_ERRORS
from fairtab.findings.results import Results, chosen_once
from fairtab.findings.rows import Row

SMALL_GROUP = 30
SAME_GAP = {"favourable_rate": "selection_rate"}

BLIND = (
    "nobody judged",
    "nobody flagged",
    "everybody flagged",
    "no outcome known",
    "one-sided outcomes",
    "under two groups",
    "nothing defined",
    "no amounts compared",
)
# With how many of each to show.
HALF_SEEN = {"uneven blanks": 3, "uneven blank amounts": 3, "uneven blank outcomes": 1, "unknown group": 1}
WARNINGS = ("backward", "group is outcome")
# Gaps that are outside a limit though no finding fails, with what the summary says of each.
HIDDEN_GAPS = {
    "widest gap": "The gap between the groups furthest apart is outside the limits.",
    "within segments": "Within segments, a gap between groups is outside the limits.",
    "stages": "Over all stages together, a gap between groups is outside the limits.",
}
# Likewise, but not between two groups' rates.
OTHER_GAPS = {
    "amount": "A gap between groups’ amounts is outside the limits.",
    "amount widest gap": HIDDEN_GAPS["widest gap"],
    "amount within segments": HIDDEN_GAPS["within segments"],
    "subgroup": "In a subgroup that the search found, a gap between groups is outside the limits.",
}


def audited(results: Results) -> list[str]:
    return [*results.audited_models, *results.audit.amounts]


def judged_amounts(results: Results) -> list[Row]:
    return [row for row in results.rows("amount_gaps") if row["verdict"]]


@chosen_once
def audited_findings(results: Results) -> list[Row]:
    """The audited models' findings, the largest sure gap first. A holdout's other splits are left out."""
    found = [
        row
        for model in results.audited_models
        for row in results.rows("findings", model=model)
        if results.audit.by or row["segment"] == results.segment_of(model)
    ]
    return sorted(found, key=_evidence)


def _evidence(row: Row) -> tuple[bool, float, bool]:
    """By the gap that is sure, which a group's size does not raise. A rate among a handful of people never leads."""
    is_handful = min(row["effective_size"] or 0, row["reference_effective_size"] or 0) < SMALL_GROUP
    # Being flagged reads more plainly than not being flagged, and has the same gap.
    return is_handful, -round(row["sure_gap"] or 0, 9), row["metric"] != "selection_rate"


@chosen_once
def concerns(results: Results, *kinds: str) -> list[Row]:
    """The audited models' concerns, by kind and then by the gap that is sure. Those within a segment come last."""
    models = set(audited(results))
    return [
        row
        for kind in kinds
        for row in sorted(
            results.rows("concerns", concern=kind),
            key=lambda row: (row["segment"] != results.segment_of(row["model"]), _evidence(row)),
        )
        if row["model"] in models
    ]


def _distinct(results: Results, rows: list[Row], most: int) -> list[Row]:
    """Each on another rate where there are several."""
    # An intersection's gap mostly restates those of its columns, so it leads only where they show none.
    rows = [row for row in rows if row["attribute"] in results.audit.groups] or rows
    firsts: dict[object, Row] = {}
    gaps: dict[object, Row] = {}
    for row in rows:
        metric = SAME_GAP.get(row["metric"], row["metric"])
        firsts.setdefault(metric, row)
        gaps.setdefault((metric, row["model"], row["segment"], row["attribute"], row["group_name"]), row)
    chosen = list({id(row): row for row in (*firsts.values(), *gaps.values())}.values())[:most]
    return [row for row in rows if any(row is each for each in chosen)]


def unseen(results: Results) -> list[Row]:
    """What the audit could not see, which is said first."""
    partial = [row for kind, most in HALF_SEEN.items() for row in _distinct(results, concerns(results, kind), most)]
    return [*concerns(results, *BLIND)[:5], *partial]


@chosen_once
def failures(results: Results) -> list[Row]:
    """Group columns keep the audit's order, unless a later one's sure gap is over twice as large."""
    rows = concerns(results, "fail")
    rows = [row for row in rows if row["attribute"] in results.audit.groups] or rows
    widest: dict[str, Row] = {}
    for row in rows:
        widest.setdefault(row["attribute"], row)

    def place(attribute: str) -> tuple[bool, bool, int]:
        is_minor = 2 * widest[attribute]["sure_gap"] < rows[0]["sure_gap"]
        return _evidence(widest[attribute])[0], is_minor, results.attributes.index(attribute)

    return sorted(rows, key=lambda row: place(row["attribute"]))


def _leading_failures(results: Results) -> list[Row]:
    """The worst of the first column, with its error that harms ahead; then the worst of other columns and models."""
    rows = failures(results)
    firsts: dict[object, Row] = {}
    for row in rows:
        firsts.setdefault((row["model"], row["attribute"]), row)
    if not rows:
        return []
    pair = ("model", "segment", "attribute", "group_name", "worse_off")
    harmful = HARMFUL_ERRORS[results.row("audit_models", model=rows[0]["model"])["flag_is"]]
    errors = [row for row in rows if row["metric"] == harmful and all(row[key] == rows[0][key] for key in pair)]
    # A group that bears more of the error that harms leads, though the other error makes another look worse off.
    if rows[0]["metric"] in HARMFUL_ERRORS.values() and not errors:
        errors = [row for row in rows if row["metric"] == harmful and all(row[key] == rows[0][key] for key in pair[:4])]
    gaps: dict[object, Row] = {}
    # A gap within one segment mostly restates the same gap overall.
    for row in [*errors[:1], *firsts.values(), *rows]:
        metric = SAME_GAP.get(row["metric"], row["metric"])
        gaps.setdefault((metric, row["model"], row["attribute"], row["group_name"]), row)
    return list(gaps.values())[:3]


@chosen_once
def leading(results: Results) -> list[Row]:
    """The worst failures, then the worst of each other kind of gap."""
    failed = _leading_failures(results)
    shown = list(failed)
    for kind in (*HIDDEN_GAPS, "real gap", "adverse rates"):
        # Beside failures, a gap adds something only where it is in another column or model.
        said = {(row["model"], row["attribute"]) for row in shown if kind not in {"stages", "adverse rates"}}
        rows = [row for row in concerns(results, kind) if (row["model"], row["attribute"]) not in said]
        rows = [row for row in rows if not shown or row["attribute"] in results.audit.groups]
        if not (failed and kind == "real gap"):
            shown += _distinct(results, rows, 1 if shown else 3)
    return shown


def of_every_kind(results: Results) -> list[Row]:
    """What leads among rates, amounts and subgroups, with failures first."""
    rows = [*leading(results), *amount_gaps(results)[:3], *_subgroups(results)]
    return sorted(rows, key=lambda row: row["verdict"] != "fail")


def amount_gaps(results: Results) -> list[Row]:
    """Failures first, and among them the overall ones, by the gap that is sure."""
    kinds = ("amount", "amount widest gap", "amount within segments", "unlimited amount gap", "real amount gap")

    def place(row: Row) -> tuple[bool, bool, bool, int, float]:
        low, high = row["value_low"] or 0, float("inf") if row["value_high"] is None else row["value_high"] or 1e-9
        sure = (
            max(low, 1 / high) - 1 if row["measure"] == "ratio" else max(low, -high) / abs(row["reference_rate"] or 1)
        )
        is_crossed = row["attribute"] not in results.audit.groups
        return row["verdict"] != "fail", row["segment"] != "all", is_crossed, kinds.index(row["concern"]), -sure

    return sorted(concerns(results, *kinds), key=place)


def _subgroups(results: Results) -> list[Row]:
    rows = concerns(results, "subgroup", "real subgroup gap")
    rows.sort(key=lambda row: (row["worse_off"] != row["group_name"], row["verdict"] != "fail", -abs(row["z"])))
    distinct: dict[object, Row] = {}
    for row in sorted(rows, key=lambda row: row["metric"] in SAME_GAP):
        distinct.setdefault((row["model"], row["group_name"]), row)
    return [row for row in rows if any(row is each for each in distinct.values())][: 1 if leading(results) else 3]


def warnings(results: Results) -> list[Row]:
    """Signs that the audit is set up wrongly, and mitigations that flag nobody or everybody."""
    models = set(audited(results))
    idle = [row for row in results.rows("concerns") if row["model"] not in models]
    return [*concerns(results, *WARNINGS), *idle]


def has_concerns(results: Results) -> bool:
    """Any but findings that are merely unsettled."""
    return bool(
        concerns(results, *{row["concern"] for row in results.rows("concerns")} - {"inconclusive", "undefined"})
    )


def verdict_counts(results: Results) -> Counter[str]:
    return Counter(row["verdict"] for row in audited_findings(results) + judged_amounts(results))


def summary(results: Results) -> str:
    """It names no group."""
    counts = verdict_counts(results)
    total = counts.total()
    if counts["fail"]:
        verb = "is" if counts["fail"] == 1 else "are"
        return f"{counts['fail']:,} of {total:,} comparisons between groups {verb} outside the limits."
    for kind, sentence in (HIDDEN_GAPS | OTHER_GAPS).items():
        if concerns(results, kind):
            return sentence
    if blind := concerns(results, *BLIND):
        whole = {row["model"] for row in blind if row["attribute"] == "all" and "outcome" not in row["concern"]}
        if whole == {*audited(results)} or total == counts["undefined"]:
            return "Nothing can be told: this audit could not have shown a gap."
        return "There is no all-clear: part of this audit could not have shown a gap."
    if concerns(results, "uneven blanks", "uneven blank amounts"):
        return "There is no all-clear: blanks fall unevenly between groups, and could hide a gap."
    if concerns(results, "unlimited amount gap"):
        return "There is no all-clear: a gap between groups is real, on a measure that has no limit."
    if concerns(results, "real gap", "real subgroup gap", "real amount gap"):
        return "A gap between groups is real. Whether it is past the limit is still open."
    if concerns(results, "adverse rates"):
        return "The favourable rates are within the limits, but the adverse result falls clearly unevenly."
    if concerns(results, *HALF_SEEN, *WARNINGS):
        return "No comparison is outside the limits, but there is no all-clear: see what the audit could not tell."
    return _what_is_settled(results, counts)


def _what_is_settled(results: Results, counts: Counter[str]) -> str:
    total, unsettled = counts.total(), counts.total() - counts["pass"]
    if not unsettled:
        return f"Nothing fails: every comparison between groups is within the limits ({total:,} in all)."
    if not counts["pass"]:
        return (
            f"Nothing can be told: there are too few people to settle any comparison between groups ({total:,} in all)."
        )
    judged = audited_findings(results) + judged_amounts(results)
    overall = [row for row in judged if row["segment"] == results.segment_of(row["model"])]
    if all(row["verdict"] == "pass" for row in overall):
        parts = "periods" if results.audit.date_columns() else "segments"
        return (
            f"Over all {parts} together, every comparison between groups is within the limits. Nothing fails within "
            f"single {parts}, where this data cannot settle {unsettled:,} of {total - len(overall):,} comparisons."
        )
    rest = "The other is" if counts["pass"] == 1 else f"The other {counts['pass']:,} are"
    return f"This data cannot settle {unsettled:,} of {total:,} comparisons between groups. {rest} within the limits."


def reversals(results: Results) -> list[Row]:
    """Gaps that change sign within segments, where at least one of the two is more than noise."""
    found = {}
    for row in results.rows("segment_adjusted", is_reversed=True):
        place = {column: row[column] for column in ("model", "attribute", "group_name", "metric")}
        overall = results.row("disparities", segment="all", **place)
        is_clear = any(
            each["difference_low"] is not None and each["difference_low"] * each["difference_high"] > 0
            for each in (row, overall)
        )
        if is_clear and row["model"] in results.audited_models and results.rows("audit_limits", metric=row["metric"]):
            found[tuple({**place, "metric": SAME_GAP.get(row["metric"], row["metric"])}.values())] = row
    return list(found.values())
