"""An audit's warnings and findings in a few sentences, for the terminal and for notebooks."""

from dataclasses import dataclass

from fairtab.checks.results import Check, warnings
from fairtab.findings import (
    alternatives,
    changes,
    harms,
    headlines,
    open_models,
    statements,
    subgroups,
    trends,
    wording,
)
from fairtab.findings.results import Results
from fairtab.findings.rows import Row


@dataclass(frozen=True)
class Overview:
    warnings: list[str]
    """Those of the checks come first."""
    findings: list[tuple[str, str]]
    """Each after its bullet."""


def overview(results: Results, checks: list[Check]) -> Overview:
    def said(row: Row) -> str:
        return " ".join(statements.concern(results, row))

    reversals = headlines.reversals(results)[:3]
    entries = [(row["status"] == "accepted", changes.acceptance(row)) for row in results.rows("accepted_failures")]
    findings = [
        ("", " ".join(changes.answer(results))),
        *(("! ", said(row)) for row in headlines.unseen(results)),
        ("", " ".join(dict.fromkeys([harms.headline(results), headlines.summary(results)]))),
        *(("  - ", said(row)) for row in headlines.of_every_kind(results)),
        *(("  ! ", wording.Words(results.audit, row["model"]).reversal(row)) for row in reversals),
        *(("  ! ", sentence) for sentence in trends.leading(results)),
        *(("  * ", sentence) for sentence in harms.worse_off(results)),
        *(("", sentence) for sentence in ([] if headlines.leading(results) else subgroups.of_no_group(results))),
        *(("  ! ", text) for is_in_force, text in entries if is_in_force),
        ("", " ".join(open_models.open_model(results)[1:])),
        *(("", " ".join(alternatives.answer(results, row)[1:])) for row in alternatives.searches(results)),
    ]
    return Overview(
        [
            *warnings(checks),
            *map(said, headlines.warnings(results)),
            *(text for is_in_force, text in entries if not is_in_force),
        ],
        [each for each in findings if each[1]],
    )
