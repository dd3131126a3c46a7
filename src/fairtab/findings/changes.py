"""What changed since the baseline, and which failures are accepted, in words."""

from collections import Counter

from fairtab.findings import wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, listed

PLACE = ("concern", "model", "segment", "attribute", "group_name", "reference_group", "metric", "measure")
ORDER = ("new failure", "worse", "better", "same", "gone", "new")


def value(results: Results, row: Row, column: str) -> str:
    if row["model"] in results.audit.amounts and row["measure"] == "difference":
        return wording.amount(row[column], is_signed=True)
    return wording.UNDEFINED if row[column] is None else wording.measured(row, column)


def compared(results: Results, row: Row) -> str:
    """Which comparison a row of `changes` is."""
    words = Words(results.audit, row["model"])
    rate = wording.metric_name(row["metric"])
    pair = f"“{row['group_name']}” against “{row['reference_group']}”"
    parts = [
        words.model(row["model"]),
        pair if row["concern"] == "subgroup" else f"{words.attribute(row['attribute'])} {pair}",
    ]
    parts += [] if row["segment"] == "all" else [words.segment(row["segment"])]
    return ", ".join([*parts, rate, *["within segments"] * ("within" in row["concern"])])


def since(results: Results, concern: Row) -> str:
    if not (row := results.row("changes", **{key: concern[key] for key in PLACE})):
        return ""
    if row["baseline_verdict"] is None:
        return "New: the baseline had no such comparison."
    was = f"{value(results, row, 'baseline_value')} ({row['baseline_verdict']})"
    pair = f"“{row['group_name']}” against “{row['reference_group']}”"
    return f"{wording.opening(row['change'])}: {pair} was {was}, and is {value(results, row, 'value')}."


def notable(results: Results) -> list[Row]:
    """Those that changed, fail or did."""
    rows = [
        row
        for row in results.rows("changes")
        if "fail" in (row["verdict"], row["baseline_verdict"]) or row["change"] == "better"
    ]
    return sorted(rows, key=lambda row: (ORDER.index(row["change"]), row["segment"] != "all"))


def answer(results: Results) -> list[str]:
    if not (when := results.row("audit_run").get("baseline")):
        return []
    rows = notable(results)
    counts = Counter(row["change"] for row in rows)
    worse = [
        f"{counts[kind]:,} {words}"
        for kind, words in (("new failure", "newly outside the limits"), ("worse", "surely worse"))
        if counts[kind]
    ]
    said = [f"No failure is new or surely worse since the audit of {when} UTC."]
    if worse:
        said = [f"Something is worse than in the audit of {when} UTC: of the comparisons, {listed(worse)}."]
        before = (
            "had no value" if rows[0]["baseline_value"] is None else f"was {value(results, rows[0], 'baseline_value')}"
        )
        now = value(results, rows[0], "value")
        said.append(f"For {compared(results, rows[0])}, the {rows[0]['measure']} {before} and is {now}.")
    still = sum(row["verdict"] == "fail" and row["change"] in {"same", "better"} for row in rows)
    gone = sum(row["change"] == "gone" and row["segment"] == "all" for row in rows)
    unsettled = sum(
        row["baseline_verdict"] == "fail"
        and row["verdict"] in {"inconclusive", "undefined"}
        and row["change"] == "same"
        for row in rows
    )
    tally = {
        "Still failing": still,
        "Surely better": counts["better"],
        "Failed before, and not settled now": unsettled,
        "Failed before, and no longer compared": gone,
    }
    return [*said, *(f"{words}: {count:,}." for words, count in tally.items() if count)]


def acceptance(entry: Row) -> str:
    named = f"{entry['model']}, {entry['attribute']} “{entry['group_name']}”, {entry['metric']}"
    return {
        "accepted": f"Accepted until {entry['until']}: {named}. The reason: {entry['reason']}",
        "expired": f"An accepted failure expired on {entry['until']}, and is no longer let through: {named}.",
        "unmatched": f"An entry of `gate.accept` matches no failure, so check or remove it: {named}.",
    }[entry["status"]]
