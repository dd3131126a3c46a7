"""What the dot-and-interval charts show: the leading gaps, their parts, proxies, and the challengers."""

from typing import Any

from fairtab.findings import headlines, wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.report.figure import STYLES, Figure, Figures, short
from fairtab.report.sections import causes
from fairtab.report.selection import Shown

VERDICT_STYLES = {"fail": ("#b3261e", "X"), "pass": ("#0072b2", "o"), "inconclusive": ("#5c5c5c", "D")}
PLACE = ("model", "segment", "attribute", "group_name")
MAX_GAPS = 7
MAX_CHALLENGERS = 20
MAX_TERMS = 8


def interval_figures(results: Results) -> Figures:
    figures = {("gaps",): _gaps(results), ("challengers",): _challengers(results)}
    figures |= {("parts",): _parts(results), ("proxies",): _proxies(results)}
    return {key: figure for key, figure in figures.items() if figure}


def _has_value(row: Row) -> bool:
    return row["verdict"] != "undefined" and wording.worse_first(row)["value"] is not None


def _chosen_gaps(results: Results) -> list[Row]:
    """The leading findings, then the rest for the same group, then others; all on one scale."""
    leading = [row for row in headlines.leading(results) if _has_value(row)]
    # Among many segments, chance alone makes some gaps extreme.
    overall = [row for row in headlines.audited_findings(results) if row["segment"] == results.segment_of(row["model"])]
    findings = [*leading, *(row for row in overall if _has_value(row))]
    if not findings:
        return []
    first = findings[0]

    def distance(row: Row) -> tuple[bool, ...]:
        is_other_group = any(row[key] != first[key] for key in PLACE)
        is_intersection = row["attribute"] not in results.audit.groups
        return all(row is not each for each in leading), is_other_group, is_intersection

    gaps: dict[object, Row] = {}
    for row in sorted((row for row in findings if row["measure"] == first["measure"]), key=distance):
        pair = (*(row[key] for key in PLACE), row["reference_group"])
        gaps.setdefault((*pair, headlines.SAME_GAP.get(row["metric"], row["metric"])), row)
    return list(gaps.values())[:MAX_GAPS]


def _gap_row(results: Results, finding: Row) -> dict[str, Any]:
    words = wording.Words(results.audit, finding["model"])
    finding = finding if finding["verdict"] == "pass" else wording.worse_first(finding)
    heading = [wording.METRIC_NAMES[finding["metric"]]]
    heading += [words.model(finding["model"])] if results.audited_models[1:] else []
    heading += [] if finding["segment"] == "all" else [wording.label(finding["segment"])]
    column = wording.opening(short(words.attribute(finding["attribute"]), 16))
    scale = 1 if finding["measure"] == "ratio" else 100
    numbers = ("value", "value_low", "value_high", "limit_low", "limit_high")
    group = short(finding["group_name"], 26)
    colour, marker = VERDICT_STYLES[finding["verdict"]]
    return {
        **{key: None if finding[key] is None else scale * finding[key] for key in numbers},
        "heading": short(", ".join(heading), 32),
        "detail": f"{column}: {group} against {short(finding['reference_group'], 56 - len(group) - len(column))}",
        "note": f"{wording.measured(finding)}, {finding['verdict']}",
        "colour": colour,
        "marker": marker,
        "has_band": True,
    }


def _gaps(results: Results) -> Figure | None:
    findings = _chosen_gaps(results)
    if not findings:
        return None
    rows = [_gap_row(results, finding) for finding in findings]
    is_ratio = findings[0]["measure"] == "ratio"
    label = "First group’s rate over the second’s (1 is equal)" if is_ratio else "Difference in percentage points"
    terms = {
        wording.METRIC_NAMES[row["metric"]]: wording.Words(results.audit, row["model"]).meaning(row["metric"])
        for row in findings
    }
    told = "; ".join(f"{row['heading']}, {row['detail']}: {row['note']}" for row in rows)
    return Figure("intervals", {"rows": rows, "is_ratio": is_ratio, "label": label}, told, terms=terms)


def _share_and_recall(results: Results, accuracy: Row) -> str:
    place = {key: accuracy[key] for key in ("model", "segment")}
    flagged, recall = (
        wording.percent(results.row("model_comparison", metric=metric, **place)["shared_value"])
        for metric in ("selection_rate", "recall")
    )
    return f"flags {flagged}, recall {recall}"


def _challengers(results: Results) -> Figure | None:
    compared = [
        row
        for model in results.rows("audit_models", kind="challenger", is_in_sample=False)
        for row in results.rows("model_comparison", model=model["model"], metric="accuracy")
        if row["segment"] == results.segment_of(row["model"]) and row["model"] not in {"majority", row["baseline"]}
        if row["difference_low"] is not None
    ]
    if not compared:
        return None
    rows = [
        {
            **{f"value{side}": 100 * row[f"difference{side}"] for side in ("", "_low", "_high")},
            "heading": wording.opening(short(wording.Words(results.audit).model(row["model"]), 40)),
            "detail": _share_and_recall(results, row),
            "note": wording.points(row["difference"]),
            "colour": STYLES[0].colour,
            "marker": STYLES[0].marker,
            "has_band": False,
        }
        for row in compared[-MAX_CHALLENGERS:]
    ]
    label = f"Points of accuracy above {short(wording.Words(results.audit).model(compared[0]['baseline']), 30)}"
    told = f"{label}: " + ", ".join(f"{row['heading']} {row['note']}" for row in rows)
    return Figure("intervals", {"rows": rows, "is_ratio": False, "label": label}, told)


def dot(heading: str, note: str, row: Row, column: str, scale: float = 1, style: int = 0) -> dict[str, Any]:
    """Without an interval, it is a dot alone."""
    sides = {side: row[column if row[column + side] is None else column + side] for side in ("", "_low", "_high")}
    look = {"colour": STYLES[style].colour, "marker": STYLES[style].marker, "has_band": False, "detail": ""}
    return (
        {f"value{side}": scale * value for side, value in sides.items()}
        | look
        | {
            "heading": wording.opening(short(heading, 36)),
            "note": note,
        }
    )


def plain(rows: list[dict[str, Any]], label: str, **spec: Any) -> Figure | None:
    told = f"{label}: " + ", ".join(f"{row['heading']} {row['note']}" for row in rows)
    return Figure("intervals", {"rows": rows, "is_ratio": False, "label": label, **spec}, told) if rows else None


def _parts(results: Results) -> Figure | None:
    parts = [row for rows in causes.split_gaps(results)[:1] for row in rows if row["part"] is not None]
    parts = sorted(parts, key=lambda row: (row["term"] == "unexplained", -abs(row["part"])))
    if not parts:
        return None
    words, (what, unit, written) = wording.Words(results.audit), causes.units(results, parts[0])
    rows = [
        dot(
            words.column(row["term"]),
            written(row["part"]),
            row,
            "part",
            100 if unit else 1,
            row["term"] == "unexplained",
        )
        for row in parts[:-1][:MAX_TERMS] + parts[-1:]
    ]
    return plain(rows, f"Part of the gap in {short(what, 26)}{f', in{unit}' if unit else ''}")


def _proxies(results: Results) -> Figure | None:
    words, told = wording.Words(results.audit), causes.proxies(results, Shown(results))[:MAX_TERMS]
    rows = [
        dot(
            words.column(row["feature"]) if place else "all together",
            wording.decimal(row["auc"]),
            row,
            "auc",
            1,
            not place,
        )
        for place, row in enumerate(told)
    ]
    label = f"AUC for {short(words.attribute(told[0]['attribute']), 20)} (0.5 is a coin toss)" if told else ""
    return plain(rows, label, origin=0.5)
