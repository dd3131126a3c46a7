"""How the scores fall, and what another cut-off would do."""

from fairtab.findings import wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, listed, percent
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown


def _scored(results: Results, shown: Shown) -> list[str]:
    return [model for model in shown.models if results.rows("calibration", **shown.place(model, "all"))]


def section(results: Results, shown: Shown) -> Section | None:
    for model in _scored(results, shown)[:1]:
        words, overall = Words(results.audit, model), results.row("group_auc", **shown.place(model, "all", "all"))
        if overall.get("auc") is None:
            answer = ["That cannot be told without both outcomes. The charts show where each group’s scores fall."]
        else:
            answer = [
                f"Of all pairs of people in which just one had the outcome, {words.model(model)} ranks "
                f"{percent(overall['auc'])} the right way round.",
                "That is the AUC; a coin gets 50%.",
            ]
        return Section("scores", "How well does the score rank people?", answer, "Scores, AUC and ROC curves", True)
    return None


def explorer(results: Results, shown: Shown) -> Section | None:
    for model in dict.fromkeys([*shown.models, "best"]):
        steps = results.rows("threshold_sweep", **shown.place(model, "all"))
        if steps[1:]:
            answer = [_next_cutoff(results, model, steps), "The table shows what any cut-off does to each group."]
            return Section("explorer", "What would another cut-off do?", answer, "", True)
    return None


def _next_cutoff(results: Results, model: str, steps: list[Row]) -> str:
    """The stricter one that flags about five points fewer."""
    now = next((row for row in steps if row["is_cutoff"]), None)
    others = [row for row in steps if row is not now and row["selection_rate"] is not None]
    if not now or not others:
        return "A cut-off trades one kind of error for the other."
    other = min(others, key=lambda row: abs(row["selection_rate"] - (now["selection_rate"] - 0.05)))
    changes = [
        f"the {wording.METRIC_NAMES[metric].lower()} from {percent(now[metric])} to {percent(other[metric])}"
        for metric in ("selection_rate", "false_positive_rate", "false_negative_rate")
        if now[metric] is not None
    ]
    name = Words(results.audit).model(model)
    return (
        f"Moving the cut-off of {name} from {wording.score(now['threshold'])} to {wording.score(other['threshold'])} "
        f"would take {listed(changes)}."
    )
