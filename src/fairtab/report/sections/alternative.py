"""Is there a less discriminatory rule?"""

from fairtab.findings import alternatives
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

MAX_CANDIDATES = 20


def section(results: Results, shown: Shown) -> Section | None:
    if not (picks := alternatives.searches(results)):
        return None
    chosen = {
        "searches": [(pick, _nearest(results, pick), alternatives.answer(results, pick)) for pick in picks],
        "features": alternatives.features,
    }
    answer = alternatives.answer(results, picks[0])
    return Section("alternative", "Is there a less discriminatory rule?", answer, "The candidates", chosen=chosen)


def _nearest(results: Results, pick: Row) -> list[Row]:
    """The audited model, and then each set of features at its best."""

    def place(row: Row) -> tuple[bool, bool, bool, float]:
        merit = row["gap"] if row["is_eligible"] and row["gap"] is not None else -row["accuracy"]
        return row["candidate"] > 0, not row["is_chosen"], not row["is_eligible"], merit

    best: dict[object, Row] = {}
    for row in sorted(results.rows("alternatives", model=pick["model"], fold=pick["fold"]), key=place):
        best.setdefault(row["features"], row)
    return list(best.values())[:MAX_CANDIDATES]
