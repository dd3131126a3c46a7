"""How much of a large audit the page shows. The CSV files always hold all of it."""

from collections.abc import Sequence
from functools import cached_property

from fairtab.config.shared import METRICS
from fairtab.findings import headlines, trends
from fairtab.findings.results import Results
from fairtab.findings.rows import Row


class Shown:
    max_rows = 60
    max_matrices = 8
    max_lines = 6
    max_series = 6

    def __init__(self, results: Results) -> None:
        self.results = results
        self._gaps = [*headlines.leading(results), *headlines.concerns(results, "fail", "widest gap")]
        judging = [name for name in results.audited_models if results.rows("confusion_counts", model=name)]
        self.models = self._failing_first(judging, "model", 3)
        self.attributes = self._failing_first(results.attributes, "attribute", 8)
        self.columns = self._failing_first(
            [name for name in self.attributes if name in results.audit.groups], "attribute", 4
        )
        """The group columns that get charts and confusion matrices."""

    def _failing_first(self, names: list[str], column: str, most: int) -> list[str]:
        """Of too many, those with a gap. In their usual order."""
        kept = list(dict.fromkeys([*(row[column] for row in self._gaps if row[column] in names), *names]))[:most]
        return [name for name in names if name in kept]

    @cached_property
    def amounts(self) -> list[tuple[str, str]]:
        """The amount and attribute of each table, those with a gap first."""
        leading = [(row["model"], row["attribute"]) for row in headlines.amount_gaps(self.results)]
        others = [(name, attribute) for name in self.results.audit.amounts for attribute in self.results.attributes]
        return list(dict.fromkeys([*leading, *others]))[:12] or [(name, "all") for name in self.results.audit.amounts]

    def amount_groups(self, name: str, attribute: str, most: int = max_rows) -> list[Row]:
        """Of too many: the reference, those with a gap, then the largest. In their usual order."""
        place = {"model": name, "attribute": attribute}
        named = {
            row[key] for row in self.results.rows("concerns", **place) for key in ("group_name", "reference_group")
        }
        present = {row["group_name"] for row in self.results.rows("amount_summary", segment="all", **place)}
        groups = [row for row in self.results.groups(attribute) if row["group_name"] in present]
        groups.sort(key=lambda row: (not row["is_reference"], row["group_name"] not in named, -row["n"]))
        return sorted(groups[:most], key=lambda row: row["group_position"])

    @cached_property
    def has_outcomes(self) -> bool:
        return any(row["tp"] is not None for row in self.results.rows("confusion_counts"))

    def place(self, model: str, attribute: str, group: str | None = None) -> dict[str, str]:
        place = {"model": model, "segment": self.results.segment_of(model), "attribute": attribute}
        return place if group is None else {**place, "group_name": group}

    def side_by_side(self, model: str, attribute: str) -> dict[str, str]:
        """With a holdout, a supplied model stands beside trained ones on the test split only."""
        return {"model": model, "segment": self.results.shared_segment, "attribute": attribute}

    def groups(
        self, model: str, attribute: str, most: int = max_rows, *, known_only: bool = False, first: Sequence[Row] = ()
    ) -> list[Row]:
        """Of too many: the reference, those in `first`, the worst that fail, then the largest. In their usual order."""
        gaps = [row for row in (*first, *self._gaps) if (row["model"], row["attribute"]) == (model, attribute)]
        names = ("group_name", "reference_group", "benchmark_group")
        failing = dict.fromkeys(row[name] for row in gaps for name in names if name in row)
        places = {name: place for place, name in enumerate(failing)}
        present = [
            group
            for group in self.results.groups(attribute)
            if self.results.rows("confusion_counts", **self.place(model, attribute, group["group_name"]))
            and not (known_only and group["group_name"] == "(missing)")
        ]
        ranked = sorted(
            present, key=lambda row: (not row["is_reference"], places.get(row["group_name"], len(places)), -row["n"])
        )
        return sorted(ranked[:most], key=lambda row: row["group_position"])

    def is_small(self, people: int) -> bool:
        return people < headlines.SMALL_GROUP

    def small_benchmark(self, impact: Row) -> int | None:
        """The size of an impact ratio's highest group, if that is small."""
        place = {key: impact[key] for key in ("model", "segment", "attribute")}
        size = self.results.row("adverse_impact", group_name=impact["benchmark_group"], **place).get("n")
        return size if size and self.is_small(size) else None

    def overall(self, model: str) -> Row:
        return self.results.row("group_summary", **self.side_by_side(model, "all"))

    def error_gap(self, model: str, attribute: str) -> float | None:
        place = self.side_by_side(model, attribute)
        return self.results.row("fairness_gaps", criterion="equalized_odds", **place).get("gap")

    def has_small_group(self, model: str, attribute: str) -> bool:
        """Whether a known group's recall or false-positive rate rests on few people, so that a gap may be chance."""
        known = {group["group_name"] for group in self.results.groups(attribute) if group["is_known"]}
        return any(
            row["rate"] is not None and row["group_name"] in known and self.is_small(row["effective_size"])
            for metric in ("recall", "false_positive_rate")
            for row in self.results.rows("group_rates", metric=metric, **self.side_by_side(model, attribute))
        )

    @cached_property
    def segments(self) -> list[str]:
        """The values of `by`."""
        rows = self.results.rows("confusion_counts", attribute="all") if self.results.audit.by else []
        return sorted({row["segment"] for row in rows if row["model"] in self.models} - {"all"})

    @cached_property
    def changes(self) -> list[Row]:
        return trends.changes(self.results)

    @cached_property
    def series(self) -> list[tuple[str, str, str]]:
        """The model, attribute and metric of each rate to follow over segments: what changed, what fails, the rest."""
        rows = [*self.changes, *(row for row in self._gaps if row["metric"] in METRICS)]
        rows += [
            {"model": model, "attribute": name, "metric": "selection_rate"}
            for model in self.models
            for name in self.columns
        ]
        distinct: dict[object, tuple[str, str, str]] = {}
        for row in rows:
            metric = headlines.SAME_GAP.get(row["metric"], row["metric"])
            distinct.setdefault(
                (row["model"], row["attribute"], metric), (row["model"], row["attribute"], row["metric"])
            )
        return list(distinct.values())

    def series_groups(self, model: str, attribute: str, metric: str) -> list[Row]:
        first = [row for row in self.changes if row["metric"] == metric]
        # Of too many groups, those with nothing to show would only hide the others' lines.
        rows = [row for row in (*first, *self._gaps) if (row["model"], row["attribute"]) == (model, attribute)]
        named = {row[name] for row in rows for name in ("group_name", "reference_group")}
        most = min(len(named), self.max_lines) if named and self.results.groups(attribute)[self.max_lines :] else None
        return self.groups(model, attribute, most or self.max_lines, known_only=True, first=first)

    def series_segments(self, model: str, attribute: str) -> list[str]:
        """Of too many, those with a failure, and then the last."""
        failing = {row["segment"] for row in self._gaps if (row["model"], row["attribute"]) == (model, attribute)}
        return sorted(sorted(self.segments, key=lambda name: name in failing)[-self.max_rows :])
