"""Each concern, in words."""

from fairtab.findings import amounts, subgroups, wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, percent

Statement = tuple[str, str]
"""What was found, and a second sentence with its size or what to do."""


def audited(results: Results) -> str:
    """How many, as in "5,278 defendants"."""
    rows, people = results.rows("cohort_flow")[-1]["people_remaining"], results.audit.labels.people
    if not results.audit.person:
        return "1 person" if rows == 1 else f"{rows:,} {people}"
    return f"{rows:,} rows about {results.row('audit_run')['distinct_people']:,} {people}"


def concern(results: Results, row: Row, *, names_model: bool = True) -> Statement:
    words, kind = Words(results.audit, row["model"]), row["concern"]
    if row["model"] in results.audit.amounts:
        return amounts.statement(results, row)
    if row["group_name"] is None:
        return _fault(results, row, words)
    if "subgroup" in kind:
        return subgroups.statement(results, row)
    if kind == "within segments":
        text, detail = _within_segments(row, words)
    elif kind.startswith("uneven"):
        text, detail = _blanks(results, row, words)
    else:
        row = wording.worse_first(row)
        text, detail = words.finding(row), _gap_detail(row, words)
    is_one_of_several = names_model and len(results.audited_models) > 1
    return (f"{row['model']}: {text}" if is_one_of_several else text), detail


def _gap_detail(row: Row, words: Words) -> str:
    size = wording.size(row)
    match row["concern"]:
        case "widest gap":
            return f"{size} These two groups are among the furthest apart."
        case "real gap":
            return f"{size} Chance cannot explain the gap, but could still have put it on this side of the limit."
        case "stages":
            return f"{size} This counts everyone who began the first stage, blanks aside."
        case "unknown group":
            return f"{size} People of unknown group are in no verdict, so they could hide a gap."
        case "adverse rates":
            low, high = (wording.decimal(row[f"adverse_ratio_{side}"]) for side in ("low", "high"))
            times = f"at least {low}" if row["adverse_ratio"] is None else wording.decimal(row["adverse_ratio"])
            interval = "" if row["adverse_ratio_high"] is None else f" (95% interval {low} to {high})"
            rates = " against ".join(percent(1 - row[name]) for name in ("rate", "reference_rate"))
            return f"That does not fail, but they {words.unfavoured} {times} times as often{interval}: {rates}."
    return size


def _blanks(results: Results, row: Row, words: Words) -> Statement:
    model = results.audit.models.get(row["model"])
    outcome = results.audit.outcome
    column = outcome.column if outcome and row["metric"] == "blank_outcome" else model and model.column
    where = "" if row["segment"] == results.segment_of(row["model"]) else f" in {words.segment(row['segment'])}"
    own, other = words.both_rates(row)
    text = f"Blanks fall unevenly{where}: “{column}” is blank for {own}, against {other}."
    if row["metric"] == "blank_outcome":
        return text, "The error rates leave those people out, so they may not be comparable."
    if not row["blocks_gate"]:
        return text, "The audit says that they are left out."
    return text, (
        f"They are left out, which can hide a gap. Say what a blank means under model {row['model']}: "
        "`blank: not flagged`, `blank: flagged` or `blank: left out`; or `after`, if it is a later stage."
    )


def _within_segments(row: Row, words: Words) -> Statement:
    own, other = (words.group(row["attribute"], row[name]) for name in ("group_name", "reference_group"))
    rate = words.meaning(row["metric"])
    side = "lower" if row["value"] < (row["measure"] == "ratio") else "higher"
    text = f"{rate} is {side} for {own} than for {other} in the same segment."
    return text, f"{wording.size(row)} This pools the comparisons within each segment."


def _fault(results: Results, row: Row, words: Words) -> Statement:
    model, column = row["model"], row["attribute"]
    among = "" if column == "all" else f" of known {words.attribute(column)}"
    match row["concern"]:
        case "nobody flagged" | "everybody flagged" as kind:
            text = f"Model {model} flags {kind.removesuffix(' flagged')}{among}"
            if model not in results.audited_models:
                return f"{text}, so its gap of 0 means nothing.", "Allow a wider gap, or start from a finer score."
            return (
                f"{text}, so no gap could show.",
                "Check `flag` or `positive`, and that the table holds people with both results.",
            )
        case "nobody judged":
            return f"Model {model} has nobody to judge.", "Check that its column is filled in, and `after`."
        case "no outcome known":
            return (
                f"No outcome is known for the people of model {model}, so no gap in its errors could show.",
                "Fill the outcomes in, or remove `outcome`.",
            )
        case "one-sided outcomes":
            return (
                f"Outcomes are known only for one result of model {model}, so no gap in its errors could show.",
                "Its error rates are the same in every group by construction. Judge it on its selection rates.",
            )
        case "under two groups":
            return (
                f"Model {model} judges under two known groups of “{column}”, so no gap there could show.",
                "Check the column, `missing` and `keep`, or remove it from `groups`.",
            )
        case "nothing defined":
            return (
                f"No comparison of model {model} by “{column}” is defined, so no gap there could show.",
                "The reference group has none of the limited rates. Check `reference` and `limits`.",
            )
        case "group is outcome":
            return (
                f"The group column “{column}” is the outcome: in each of its groups, everybody has the same one.",
                "No error rate can be compared between such groups. Check `groups`, `outcome` and its `positive`.",
            )
    rates = results.row("group_summary", model=model, segment=row["segment"], attribute="all")
    measure = (
        f"recall {percent(rates['recall'])}, false-positive rate {percent(rates['false_positive_rate'])}"
        if rates["auc"] is None
        else f"AUC {wording.decimal(rates['auc'])}, where 0.5 is a coin toss"
    )
    return (
        f"Model {model} predicts far worse than chance ({measure}), so its error rates are probably turned round.",
        "A flag must predict the outcome's `positive` label. Check that, and which scores or decisions are flagged.",
    )
