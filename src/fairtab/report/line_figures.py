"""What the line charts show: scores, calibration, ROC curves, trends and the frontier."""

from collections.abc import Callable
from typing import Any

from fairtab.config.audit import Period
from fairtab.findings import wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.report.figure import INK, STYLES, Figure, Figures, short
from fairtab.report.periods import ordinal
from fairtab.report.selection import Shown

Place = dict[str, str]
Points = dict[str, Any]


def _points(xs: list[Any], rows: list[Row], column: str) -> Points:
    """A column's defined values, with their intervals if it has any."""
    known = [(x, row) for x, row in zip(xs, rows, strict=True) if row.get(column) is not None]
    points = {"x": [x for x, _ in known], "y": [row[column] for _, row in known]}
    if known and f"{column}_low" in known[0][1]:
        points |= {side: [row[f"{column}_{side}"] for _, row in known] for side in ("low", "high")}
    return points


class LineFigures:
    def __init__(self, results: Results, words: wording.Words) -> None:
        self.results, self.words, self.shown = results, words, Shown(results)

    def all(self) -> Figures:
        figures: Figures = {}
        for model in self.shown.models:
            for attribute in self.shown.columns:
                if self.results.rows("calibration", **self.shown.place(model, attribute)):
                    figures |= self._score_figures(model, attribute)
        for series in self.shown.series[: self.shown.max_series] if self.results.audit.date_columns() else []:
            figures["trend", *series] = self._trend(*series)
        for attribute in dict.fromkeys(row["attribute"] for row in self.results.rows("frontier")):
            figures["frontier", attribute] = self._frontier(attribute)
        return figures

    def _by_group(
        self,
        model: str,
        attribute: str,
        points: Callable[[Place], Points],
        told: str,
        groups: list[Row] | None = None,
        **spec: Any,
    ) -> Figure:
        figure = Figure("lines", {"series": [], **spec}, told)
        groups = groups or self.shown.groups(model, attribute, len(STYLES), known_only=True)
        for group, style in zip(groups, STYLES, strict=False):
            name = group["group_name"]
            figure.spec["series"].append({**style._asdict(), **points(self.shown.place(model, attribute, name))})
            size = " (small group)" if self.shown.is_small(group["n"]) else ""
            figure.legend.append((style.colour, style.glyph, name + size))
        return figure

    def _score_axis(self, model: str) -> dict[str, Any]:
        bands = self.results.rows("calibration", **self.shown.place(model, "all", "all"))
        is_levels = all(band["score_min"] == band["score_max"] for band in bands if band["band"] == band["last_band"])
        ticks = [(band["band"], f"{band['score_min']:.{6 if is_levels else 3}g}") for band in bands]
        all_fit = sum(len(text) + 1 for _, text in ticks) <= 40
        return {
            "ticks": dict(ticks if all_fit else ticks[:: -(-len(ticks) // 5)]),
            "x_label": "Score" if is_levels else "Score, in tenths of everyone (lowest score shown)",
        }

    def _score_figures(self, model: str, attribute: str) -> Figures:
        def by_band(column: str, label: str, told: str) -> Figure:
            def points(place: Place) -> Points:
                rows = self.results.rows("calibration", **place)
                if column == "share_of_group":
                    # Bands that were joined share their people out evenly.
                    rows = [
                        {"band": band, "last_band": band, column: row[column] / (row["last_band"] - row["band"] + 1)}
                        for row in rows
                        for band in range(row["band"], row["last_band"] + 1)
                    ]
                return _points([(row["band"] + row["last_band"]) / 2 for row in rows], rows, column)

            told = f"{label} at each score, by {self.words.attribute(attribute)}. {told}"
            return self._by_group(model, attribute, points, told, y_label=short(label, 48), **self._score_axis(model))

        figures = {"scores": by_band("share_of_group", "Share of the group", "calibration.csv has the values.")}
        if self.shown.has_outcomes:
            figures["calibration"] = by_band("outcome_rate", f"Share who {self.words.had}", "A table follows.")
            figures["roc"] = self._roc(model, attribute, {})
            if model == self.shown.models[0] and (mitigations := self._mitigations(attribute)):
                figures["mitigated"] = self._roc(model, attribute, mitigations)
        return {(name, model, attribute): figure for name, figure in figures.items()}

    def _mitigations(self, attribute: str) -> dict[str, str]:
        """Their names by letter."""
        rows = self.results.rows("audit_models", kind="mitigation", attribute=attribute)
        return dict(zip("ABCDEFGHIJKL", (row["model"] for row in rows), strict=False))

    def _roc(self, model: str, attribute: str, mitigations: dict[str, str]) -> Figure:
        def points(place: Place) -> Points:
            place |= {"segment": self.results.shared_segment} if mitigations else {}
            curve = [
                (row["false_positive_rate"], row["recall"]) for row in self.results.rows("threshold_sweep", **place)
            ]
            curve = sorted([(0, 0), *curve]) if all(None not in point for point in curve) else []
            marks = []
            for letter, name in {"": model, **mitigations}.items():
                row = self.results.row("group_summary", **place | {"model": name})
                if row and row["false_positive_rate"] is not None and row["recall"] is not None:
                    marks.append((row["false_positive_rate"], row["recall"], letter))
            return {"x": [x for x, _ in curve], "y": [y for _, y in curve], "marks": marks}

        told = f"ROC curves by {self.words.attribute(attribute)}. The table of AUC sums them up."
        axes: dict[str, Any] = {
            "x_label": "False-positive rate",
            "y_label": "Recall",
            "is_roc": True,
            "is_close": bool(mitigations),
        }
        figure = self._by_group(model, attribute, points, told, **axes)
        figure.legend += [(INK, letter, self.words.model(name)) for letter, name in mitigations.items()]
        return figure

    def _trend(self, model: str, attribute: str, metric: str) -> Figure:
        by = self.results.audit.by
        assert isinstance(by, Period)
        periods = {ordinal(name, by.every): name for name in self.shown.segments if name != "(missing)"}

        def points(place: Place) -> Points:
            rows = [
                self.results.row("group_rates", metric=metric, **place | {"segment": each}) for each in periods.values()
            ]
            found = _points(list(periods), rows, "rate")
            return found if len(periods) <= self.shown.max_rows else {"x": found["x"], "y": found["y"]}

        among, event = self.words.of(model).among_and_event(metric)
        label = wording.METRIC_NAMES[metric] if among else f"Share who {event}"
        first, span = min(periods, default=0), max(periods, default=0) - min(periods, default=0)
        ticks: dict[int, str] = {}
        for place, name in periods.items():
            if place - max(ticks, default=first - span) >= span / 3.6:
                ticks[place] = name
        groups = self.shown.series_groups(model, attribute, metric)
        axes = {"ticks": ticks, "x_label": by.every.capitalize(), "y_label": short(label, 48), "has_holes": True}
        return self._by_group(model, attribute, points, f"{label} in each period. A table follows.", groups, **axes)

    def _frontier(self, attribute: str) -> Figure:
        told = f"Accuracy against the gap in error rates by {self.words.attribute(attribute)}. Tables follow."
        axes = {"x_label": "Gap in error rates", "y_label": "Accuracy", "is_frontier": True}
        figure = Figure("lines", {"series": [], **axes}, told)
        starts = [
            name
            for name in dict.fromkeys([*self.shown.models, "best", "best_matched"])
            if self.results.rows("audit_models", model=name)
        ]
        for model, style in zip(starts, STYLES, strict=False):
            if rows := self.results.rows("frontier", model=model, attribute=attribute):
                figure.spec["series"].append(
                    {**style._asdict(), **_points([row["gap"] for row in rows], rows, "accuracy")}
                )
                figure.legend.append((style.colour, style.glyph, f"Frontier of {self.words.model(model)} (in-sample)"))
        marks = []
        for label, model in (dict(zip("12345", starts, strict=False)) | self._mitigations(attribute)).items():
            place = self.shown.side_by_side(model, attribute)
            gap = self.results.row("fairness_gaps", criterion="equalized_odds", **place)
            if gap.get("gap") is not None:
                rates = self.results.row("group_summary", **place | {"attribute": "all"})
                marks.append((gap["gap"], rates["accuracy"], label))
                flagged, recall = (wording.percent(rates[name]) for name in ("selection_rate", "recall"))
                figure.legend.append((INK, label, f"{self.words.model(model)} (flags {flagged}, recall {recall})"))
        figure.spec["series"].append({"colour": INK, "marker": "D", "x": [], "y": [], "marks": marks})
        return figure
