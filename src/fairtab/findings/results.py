"""A finished audit's aggregate tables, as plain rows for the report and the terminal."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Self

from duckdb import DuckDBPyConnection

from fairtab.config import Audit
from fairtab.findings.rows import Row, Rows

# The report shows these for everyone together only, and by segment they can be very long.
POOLED_ONLY = {"threshold_sweep", "calibration", "regressions", "group_auc", "trade_off", "disparities"}


@dataclass
class Results:
    tables: dict[str, Rows]
    other_outcomes: dict[str, str] | None = None
    """Where this is one of an audit's `outcomes`: the words for each of the others, by its folder's name."""
    remembered: dict[object, list[Row]] = field(default_factory=dict)

    @classmethod
    def read(cls, connection: DuckDBPyConnection, names: list[str]) -> Self:
        tables = {}
        for name in names:
            table = connection.table(name)
            table = table.filter("segment in ('all', 'test')") if name in POOLED_ONLY else table
            tables[name] = Rows.of(table.to_arrow_table())
        return cls(tables)

    def rows(self, table: str, **values: Any) -> list[Row]:
        return self.tables[table].where(**values) if table in self.tables else []

    def row(self, table: str, **values: Any) -> Row:
        """The one such row, or an empty one."""
        return next(iter(self.rows(table, **values)), {})

    @cached_property
    def audit(self) -> Audit:
        return Audit.model_validate_json(self.row("audit_run")["audit"])

    @cached_property
    def title(self) -> str:
        """With the outcome, where the audit has several."""
        outcome = None if self.other_outcomes is None else self.audit.outcome
        return f"{self.audit.title}: {outcome.words}" if outcome else self.audit.title

    @cached_property
    def audited_models(self) -> list[str]:
        """The supplied models or, with none, any best challenger."""
        return list(self.audit.models) or [row["model"] for row in self.rows("audit_models", model="best")]

    def segment_of(self, model: str) -> str:
        """The segment that stands for a model: everyone or, with a holdout, the test split."""
        return self._main_segments.get(model, "all")

    @cached_property
    def _main_segments(self) -> dict[str, str]:
        return {row["model"]: row["main_segment"] for row in self.rows("audit_models")}

    @cached_property
    def shared_segment(self) -> str:
        """The segment in which all models can be set side by side."""
        return "test" if self.rows("audit_models", main_segment="test") else "all"

    @cached_property
    def attributes(self) -> list[str]:
        return list(dict.fromkeys(row["attribute"] for row in self.rows("audit_groups")))

    def groups(self, attribute: str) -> list[Row]:
        return [row for row in self.rows("audit_groups", attribute=attribute) if row["n"]]


def chosen_once(choose: Callable[..., list[Row]]) -> Callable[..., list[Row]]:
    """For a choice of rows that many parts of a page ask for. Sorting a large audit's findings takes seconds."""

    @wraps(choose)
    def remembering(results: Results, *arguments: str) -> list[Row]:
        if (key := (choose, arguments)) not in results.remembered:
            results.remembered[key] = choose(results, *arguments)
        return list(results.remembered[key])

    return remembering
