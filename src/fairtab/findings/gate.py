"""Decides `fairtab run --gate`."""

from dataclasses import dataclass

from fairtab.findings import changes, headlines, statements
from fairtab.findings.results import Results
from fairtab.findings.rows import Row


@dataclass(frozen=True)
class Decision:
    passed: bool
    parts: list[tuple[str, list[str]]]
    """Each a sentence, with the lines beneath it."""

    @property
    def text(self) -> str:
        return "\n".join(line for heading, lines in self.parts for line in [heading, *(f"  {each}" for each in lines)])


def _line(results: Results, row: Row) -> str:
    place = ", ".join(filter(None, [row["model"], row["metric"]]))
    said = [*statements.concern(results, row, names_model=False), changes.since(results, row)]
    return f"{row['concern']}: {place}. {' '.join(filter(None, said))}"


def decide(results: Results) -> Decision:
    """The dbt model `concerns` says what blocks."""
    found = headlines.concerns(results, *dict.fromkeys(row["concern"] for row in results.rows("concerns")))
    blocking, counts = [row for row in found if row["blocks_gate"]], headlines.verdict_counts(results)
    if blocking:
        first = f"The gate did not pass. Blocking findings: {len(blocking):,}"
    else:
        failing = f"{counts['fail']:,} failing, " if counts["fail"] else ""
        first = (
            f"The gate passed: {counts['pass']:,} within the limits, {failing}{counts['inconclusive']:,} inconclusive, "
            f"{counts['undefined']:,} undefined."
        )
        if headlines.concerns(results, "real subgroup gap"):
            first += " Besides, the search found a real gap that may be outside the limits."
        if counts["pass"] < counts.total() or headlines.has_concerns(results):
            first += " That is no all-clear: see above for what is open."
    parts = [(first, [_line(results, row) for row in blocking])]
    for cause, words in {"baseline": "not surely worse than in the baseline", "accept": "accepted"}.items():
        if rows := [row for row in found if row["let_through_by"] == cause]:
            parts.append((f"Still failing, but {words}: {len(rows):,}", [_line(results, row) for row in rows]))
    return Decision(not blocking, parts)
