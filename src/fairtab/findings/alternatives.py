"""What a search for a less discriminatory rule came to, in words. It is judged on people it was not fitted to."""

from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import METRIC_NAMES, Words, amount, gap, listed, metric_name, percent, points


def searches(results: Results) -> list[Row]:
    """Each one's pick on everyone or, with a holdout, on the train split. Those that found something come first."""
    picks = [row for row in results.rows("alternatives", is_chosen=True) if not row["fold"]]
    return sorted(picks, key=lambda row: not row["candidate"])


def new_failures(results: Results, model: str, start: str) -> str:
    """A rule can close one gap by opening another."""
    place, words = ("attribute", "group_name", "metric", "worse_off"), Words(results.audit)
    found: dict[str, str] = {}
    own, before = (
        [
            row
            for row in results.rows("findings", model=name, segment=results.shared_segment)
            if row["verdict"] != "pass"
        ]
        for name in (model, start)
    )
    # One that was unsettled before is news only if it lay within the limit.
    known = {tuple(row[key] for key in place) for row in before if row["verdict"] == "fail" or not _is_within(row)}
    for row in sorted(own, key=lambda row: -(row["sure_gap"] or 0)):
        if row["verdict"] == "fail" and tuple(row[key] for key in place) not in known:
            group = words.group(row["attribute"], row["worse_off"])
            found[row["attribute"]] = found.get(row["attribute"]) or f"{group} in {metric_name(row['metric'])}"
    harmed = [text for attribute, text in found.items() if attribute in results.audit.groups] or list(found.values())
    return f"It newly puts {listed(harmed, 3)} outside the limits." if harmed else ""


def _is_within(row: Row) -> bool:
    value, low, high = row["value"], row["limit_low"], row["limit_high"]
    return value is None or ((low is None or value >= low) and (high is None or value <= high))


def features(words: Words, candidate: Row) -> str:
    return listed([words.column(name) for name in candidate["features"].split(", ")])


def answer(results: Results, pick: Row) -> list[str]:
    """A word, and then its grounds."""
    name, keys = pick["model"], results.audit.mitigations[pick["model"]]
    words, tried = Words(results.audit, name), len(results.rows("alternatives", model=name, fold=pick["fold"])) - 1
    start, judged = words.model(keys.start_from or ""), results.row("alternative_results", model=name)
    rate = f"{METRIC_NAMES[keys.metric or ''].lower()} by {words.attribute(keys.group or '')}"
    if pick["gap"] is None or judged["gap"] is None or judged["start_gap"] is None:
        return ["This data cannot tell.", f"Under two groups have the {rate}, so there is no gap to narrow."]
    if not pick["candidate"]:
        same = " while flagging the same share" if keys.share_flagged == "held" else ""
        return [
            "None was found.",
            f"The search found nothing better than {start}: none of its {tried:,} candidates narrows the gap in "
            f"{rate} and does about as well{same}.",
            "That is no proof that none exists.",
        ]
    before, after = gap(judged["start_gap"]), gap(judged["gap"])
    rule = f"a rule that reads {features(words, pick)}"
    if judged["gap"] >= judged["start_gap"]:
        return [
            "None was found.",
            f"The search found nothing better than {start}: it picked {rule}, but on people it was not fitted to, the "
            f"gap in {rate} is {after}, against {before}.",
        ]
    worth, said = "payoff" if results.audit.payoff else "accuracy", amount if results.audit.payoff else _share
    is_sure = judged["narrowing_low"] > 0 and judged["is_within_tolerance"]
    cost = "" if judged["is_within_tolerance"] else ", which is past the tolerance"
    fewer = judged["selection_rate"] < 0.9 * judged["start_selection_rate"]
    lead = "Only in points" if (judged["ratio"] or 0) > (judged["start_ratio"] or float("inf")) else "Yes"
    harmed = new_failures(results, name, keys.start_from or "")
    lead = "In part" if harmed and lead == "Yes" else lead
    return [
        f"{lead}{', by flagging fewer' if fewer else ''}." if is_sure else "Perhaps.",
        f"Without {words.attribute(keys.group or '')}, {rule} narrows the gap in {rate} from {before} to {after} "
        f"(95% interval for the change: {points(-judged['narrowing_high'])} to {points(-judged['narrowing_low'])}).",
        f"Its {worth} is {said(judged['value'])} against {said(judged['start_value'])} for {start}{cost}, and it flags "
        f"{percent(judged['selection_rate'])} against {percent(judged['start_selection_rate'])}.",
        _ratios(judged),
        harmed,
    ]


def _share(value: float) -> str:
    return percent(value, 1)


def _ratios(judged: Row) -> str:
    """Flagging fewer narrows a difference though the ratio stays, and it is the ratio that most limits are on."""
    if judged["ratio"] is None or judged["start_ratio"] is None:
        return ""
    way = "but as a ratio it grows" if judged["ratio"] > judged["start_ratio"] else "and as a ratio it falls"
    return f"The gap is narrower in points, {way}, from {judged['start_ratio']:.2f} to {judged['ratio']:.2f} times."
