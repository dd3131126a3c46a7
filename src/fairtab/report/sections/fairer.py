"""What would a fairer rule cost?"""

from fairtab.findings import alternatives, headlines, wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, gap, percent
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

# A gap that the answer takes for closed, and a fall in recall that it takes for none. The frontier has a row for it.
NEARLY_EQUAL = 0.05


def section(results: Results, shown: Shown) -> Section | None:
    mitigations = results.rows("audit_models", kind="mitigation")
    if not shown.models or not (mitigations or results.rows("frontier")):
        return None
    attribute = mitigations[0]["attribute"] if mitigations else results.rows("frontier")[0]["attribute"]
    # The model that a mitigation starts from, else the one with the widest gap.
    starts = [row["start_from"] for row in mitigations if row["start_from"] in results.audited_models]
    models = sorted(results.audited_models, key=lambda name: -(shown.error_gap(name, attribute) or 0))
    audited = [*starts, *models][0]
    before = shown.error_gap(audited, attribute)
    idle = {row["model"] for row in headlines.warnings(results)}
    narrower = {
        row["model"]: after
        for row in mitigations
        if row["attribute"] == attribute and row["model"] not in idle
        if (after := shown.error_gap(row["model"], attribute)) is not None and before is not None and after < before
    }
    if narrower:
        # The best of those that nearly close the gap; else the one that comes nearest.
        pick = min(narrower, key=lambda name: (max(narrower[name], NEARLY_EQUAL), -_worth(results, shown, name)))
        answer = _mitigation(results, shown, results.row("audit_models", model=pick), audited)
    else:
        by = Words(results.audit).attribute(attribute)
        answer = [f"None of the rules tried gives a useful, narrower gap in error rates by {by}."] * bool(mitigations)
        answer += _ceiling(results, shown, models, attribute)
    evidence = "The best accuracy at each gap, and every kind of gap"
    return Section("fairer", "What would a fairer rule cost?", answer, evidence, chosen={"attribute": attribute})


def _worth(results: Results, shown: Shown, model: str) -> float:
    payoff = results.row("payoffs", **shown.side_by_side(model, "all"))
    return float(payoff["payoff_per_person"] if payoff else shown.overall(model)["accuracy"])


def _mitigation(results: Results, shown: Shown, model: Row, audited: str) -> list[str]:
    words, name, attribute = Words(results.audit), model["model"], model["attribute"]
    own, theirs, other = shown.overall(name), shown.overall(audited), words.model(audited)
    start = model["start_from"] or audited
    before, after = (gap(shown.error_gap(each, attribute) or 0) for each in (audited, name))
    worth = "payoff" if results.audit.payoff else "accuracy"
    paired = results.row("model_comparison", model=name, segment=results.shared_segment, metric=worth)
    kind = "difference" if paired.get("wide_low") is None else "wide"
    low, high = (
        paired.get(f"{kind}_{side}") if paired.get("baseline") == audited else None for side in ("low", "high")
    )
    if low is None or high is None:
        lead, cost = "", f"is right for {percent(own['accuracy'], 1)}, against {percent(theirs['accuracy'], 1)}"
    else:
        lead = f"Some {worth}" if high < 0 else f"Nothing in {worth}" if low > 0 else f"No clear loss of {worth}"
        cost = f"changes {worth} by {wording.change(worth, paired['difference'], low, high)}"
    if (
        worth == "accuracy"
        and None not in (own["recall"], theirs["recall"])
        and own["recall"] < theirs["recall"] - NEARLY_EQUAL
    ):
        lead = "Accuracy and recall" if lead == "Some accuracy" else "Mainly recall"
    said = [
        f"{lead}{'. ' if lead else ''}Against {other}, the rule “{words.model(name)}” cuts the gap in error rates by "
        f"{words.attribute(attribute)} from {before} to {after}, and {cost}.",
        f"It flags {percent(own['selection_rate'])} with a recall of {percent(own['recall'])}; {other} flags "
        f"{percent(theirs['selection_rate'])} with {percent(theirs['recall'])}.",
    ]
    if start != audited:
        said.append(
            f"It starts from the {words.model(start)}, which is right for "
            f"{percent(shown.overall(start)['accuracy'], 1)}; the rule is right for {percent(own['accuracy'], 1)}."
        )
    said.append(alternatives.new_failures(results, name, audited))
    if model["needs_group"]:
        said.append(f"It must know each person’s {words.attribute(attribute)} to decide, which may be unlawful.")
    return [*said, "These gaps rest on a small group." if shown.has_small_group(audited, attribute) else ""]


def _ceiling(results: Results, shown: Shown, models: list[str], attribute: str) -> list[str]:
    words = Words(results.audit)
    for model in models:
        fair, free = (
            results.row("frontier", model=model, attribute=attribute, max_gap=each) for each in (NEARLY_EQUAL, 1)
        )
        if fair and free:
            now = shown.overall(model)
            # With a rare outcome, the most accurate rule flags nobody, and so has no gap.
            if fair["selection_rate"] < now["selection_rate"] / 2:
                return [
                    f"Accuracy cannot say: the most accurate cut-offs with a small gap by {words.attribute(attribute)} "
                    f"flag only {percent(fair['selection_rate'])}, against {percent(now['selection_rate'])} today.",
                    f"Recall would fall from {percent(now['recall'])} to {percent(fair['recall'])}. To price a rule "
                    "that keeps the reference group’s cut-off, add the mitigation matched_fpr.",
                ]
            return [
                f"With a cut-off for each group by {words.attribute(attribute)}, {words.model(model)} could at best be "
                f"right for {percent(fair['accuracy'], 1)} with a gap in error rates of 5 points or less, against "
                f"{percent(free['accuracy'], 1)} with any gap, and {percent(now['accuracy'], 1)} today.",
                f"That rule would flag {percent(fair['selection_rate'])} with a recall of {percent(fair['recall'])}, "
                f"against {percent(now['selection_rate'])} and {percent(now['recall'])} today. These are ceilings, "
                "fitted to the people they are judged on, and such cut-offs may be unlawful.",
            ]
    return ["No cut-offs by group bring the gap in error rates within 5 points."]
