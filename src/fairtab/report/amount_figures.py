"""What the charts of amounts show. None shows a least or a greatest amount, and every amount in one is rounded."""

from typing import Any

from fairtab.findings import amounts, wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.report.figure import Figure, Figures, short
from fairtab.report.interval_figures import MAX_GAPS, VERDICT_STYLES, dot, plain
from fairtab.report.selection import Shown

MAX_GROUPS = 10
MAX_CHARTS = 4


def amount_figures(results: Results) -> Figures:
    shown = Shown(results)
    figures = {("spread", *place): _spread(results, shown, *place) for place in shown.amounts[:MAX_CHARTS]}
    return {key: figure for key, figure in (figures | {("amount gaps",): _gaps(results, shown)}).items() if figure}


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.2g}")


def _spread(results: Results, shown: Shown, name: str, attribute: str) -> Figure | None:
    rows = []
    for group in shown.amount_groups(name, attribute, MAX_GROUPS):
        own = results.row(
            "amount_summary", model=name, segment="all", attribute=attribute, group_name=group["group_name"]
        )
        if own["median"] is not None:
            columns = {"at": "median", "at_low": "lower_quartile", "at_high": "upper_quartile"}
            values = {key: _rounded(own[column]) for key, column in columns.items()}
            rows.append(
                dot(wording.label(group["group_name"]), f"about {wording.score(values['at'] or 0)}", values, "at")
            )
    origin = min((row["value_low"] for row in rows), default=0)
    return plain(rows, wording.opening(short(wording.words(name), 40)), origin=min(origin, 0))


def _gap_row(results: Results, row: Row) -> dict[str, Any]:
    (limit,) = [each for each in results.audit.amounts[row["model"]].limits if each.measure == row["measure"]]
    colour, marker = VERDICT_STYLES[row["verdict"]]
    column = wording.opening(short(wording.Words(results.audit).attribute(row["attribute"]), 16))
    return {
        **{f"value{side}": row[f"ratio{side}"] for side in ("", "_low", "_high")},
        **dict(zip(("limit_low", "limit_high"), limit.ratio or (None, None), strict=True)),
        "heading": wording.opening(short(amounts.measure_of(row["model"], row["measure"]), 32)),
        "detail": f"{column}: {short(row['group_name'], 20)} against {short(row['reference_group'], 20)}",
        "note": f"{wording.decimal(row['ratio'])}, {row['verdict']}",
        "colour": colour,
        "marker": marker,
        "has_band": bool(limit.ratio),
    }


def _gaps(results: Results, shown: Shown) -> Figure | None:
    found = [
        row
        for name, attribute in shown.amounts
        for row in results.rows("amount_gaps", model=name, segment="all", attribute=attribute)
        if row["verdict"] in VERDICT_STYLES and row["ratio"] is not None
    ]
    rows = [_gap_row(results, row) for row in sorted(found, key=lambda row: row["verdict"] != "fail")[:MAX_GAPS]]
    return plain(rows, "First group’s amount over the second’s (1 is equal)", is_ratio=True)
