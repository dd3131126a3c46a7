"""Gaps in amounts, in words."""

from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, amount, decimal, opening, percent, words

MEASURES = {
    "mean": "mean {}",
    "median": "median {}",
    "adjusted": "{} with the controls held equal",
    "error": "mean error in {}",
    "absolute_error": "mean size of the error in {}",
}
NOTES = {
    "amount widest gap": "These two groups are among the furthest apart.",
    "unknown group": "People of unknown group are in no verdict, so they could hide a gap.",
    "amount within segments": "This pools the comparisons within each segment.",
    "real amount gap": "Chance cannot explain the gap, but it may be within the limit.",
    "unlimited amount gap": "Chance cannot explain the gap, and the audit sets no limit on it.",
}


def measure_of(name: str, measure: str) -> str:
    return MEASURES[measure].format(words(name))


def relative(ratio: float) -> str:
    return f"{percent(abs(1 - ratio), 1)} {'lower' if ratio < 1 else 'higher'}"


def _figure(row: Row, column: str) -> str:
    if row[column] is None:
        return "no bound"
    return decimal(row[column], 3) if row["measure"] == "ratio" else amount(row[column], is_signed=True)


def gap(results: Results, row: Row) -> str:
    """`row` is a concern."""
    own_words = Words(results.audit)
    own, other = (own_words.group(row["attribute"], row[name]) for name in ("group_name", "reference_group"))
    where = "" if row["segment"] == "all" else f"in {own_words.segment(row['segment'])}, "
    where = "within segments, " if row["concern"] == "amount within segments" else where
    what = f"{where}{measure_of(row['model'], row['metric'])}"
    if row["value"] is None and row["verdict"] == "fail":
        return opening(f"{what} is above 0 for {own}, and 0 for {other}.")
    if row["value"] is None:
        return opening(f"{what} of {own} has no {row['measure']} to that of {other}.")
    side = "lower" if row["value"] < 0 else "higher"
    size = relative(row["value"]) if row["measure"] == "ratio" else f"{amount(abs(row['value']))} {side}"
    both = "" if row["rate"] is None else f": {amount(row['rate'])} against {amount(row['reference_rate'])}"
    return opening(f"{what} is {size} for {own} than for {other}{both}.")


def statement(results: Results, row: Row) -> tuple[str, str]:
    own_words = Words(results.audit)
    if row["concern"] == "no amounts compared":
        return (
            f"No gap in {measure_of(row['model'], row['metric'])} by “{row['attribute']}” could show.",
            "It takes two known groups with ten values each. "
            "Where amounts can be negative, give a `limit` on the `difference`.",
        )
    if row["concern"] == "uneven blank amounts":
        own = own_words.group(row["attribute"], row["group_name"])
        keys = results.audit.amounts[row["model"]]
        return (
            f"Blanks fall unevenly: “{keys.column if row['metric'] == 'blank' else keys.actual}” is blank for "
            f"{percent(row['rate'])} of {own}, against {percent(row['reference_rate'])} of the rest.",
            "They are left out, which can hide a gap. Fill them in, or give the amount `blank: left out`."
            if row["blocks_gate"]
            else "The audit says that they are left out.",
        )
    if row["value_low"] is None and row["verdict"] == "fail":
        return gap(results, row), f"Chance cannot explain that. “{row['worse_off']}” is worse off."
    if row["value_low"] is None:
        return gap(results, row), "A group has under ten values, or the amounts can be negative."
    detail = f"The {row['measure']} has a 95% interval of {_figure(row, 'value_low')} to {_figure(row, 'value_high')}"
    limit = (
        "" if row["verdict"] is None else f"; the limit is {_figure(row, 'limit_low')} to {_figure(row, 'limit_high')}"
    )
    harmed = f"“{row['worse_off']}” is worse off." if row["worse_off"] else ""
    return gap(results, row), " ".join(filter(None, [f"{detail}{limit}.", harmed, NOTES.get(row["concern"])]))
