"""Does a score mean the same for everyone?"""

from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, gap, listed, points
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown

OPENINGS = {"no": "No", "cannot tell": "This data cannot tell for every group", "nearly": "Nearly", "yes": "Yes"}
VERBS = {
    "no": "It means something else for",
    "yes": "It means the same for",
    "nearly": "It means nearly the same for",
    "cannot tell": "The data cannot tell for",
}


def section(results: Results, shown: Shown) -> Section | None:
    rows = [
        row
        for model in results.audited_models
        for row in results.rows("calibration_gaps", model=model)
        if row["attribute"] in results.audit.groups or row["means_the_same"] == "no"
    ]
    if not rows:
        return None
    rows.sort(key=lambda row: (row["attribute"] not in results.audit.groups, -abs(row["difference"] or 0)))
    rows.sort(key=lambda row: list(OPENINGS).index(row["means_the_same"]))
    first = rows[0]
    words, kind = Words(results.audit, first["model"]), first["means_the_same"]
    answer = [f"{OPENINGS[kind]}. {_gap(results, first)}" if kind in {"no", "nearly"} else f"{OPENINGS[kind]}."]
    if kind == "yes":
        answer[0] += f" At the same score, every group {words.had} about as often as its reference group."
        answer += ["No combination of groups is shown to differ."] * bool(results.audit.intersections)
    for each, verb in VERBS.items() if kind != "yes" else ():
        names = [
            words.group(row["attribute"], row["group_name"])
            for row in rows[kind in {"no", "nearly"} :]
            if (row["model"], row["means_the_same"]) == (first["model"], each)
        ]
        answer.append(f"{verb} {listed(names, 4)}." if names else "")
    drawn = first["attribute"] if first["attribute"] in shown.columns else shown.columns[0]
    chosen = {"model": first["model"], "attribute": drawn}
    evidence = "Outcomes at each score, and why equal errors are another matter"
    return Section("calibration", "Does a score mean the same for everyone?", answer, evidence, chosen=chosen)


def _gap(results: Results, row: Row) -> str:
    words = Words(results.audit, row["model"])
    own, other = (words.group(row["attribute"], row[name]) for name in ("group_name", "reference_group"))
    score = f"{words.model(row['model'])} score" if results.audited_models[1:] else "score"
    # The two sides of the cut-off can cancel out.
    if row["means_the_same"] == "no" and abs(row["difference"] or 0) <= (row["tolerance"] or 0):
        sides = [
            f"{_more_or_less(row[f'{side}_difference'])} among those who {getattr(words, side)}"
            for side in ("flagged", "unflagged")
            if row[f"{side}_difference"] is not None
        ]
        return f"At the same {score}, against {other}, {own} {words.had} {', and '.join(sides)}."
    low, high = row["difference_low"], row["difference_high"]
    is_clear = low is not None and low * high > 0
    size = f"{_more_or_less(row['difference'])} than" if is_clear else "about as often as"
    interval = f"95% interval {points(low)} to {points(high)} points"
    return f"At the same {score}, {own} {words.had} {size} {other} ({interval})."


def _more_or_less(difference: float) -> str:
    return f"{gap(abs(difference))} {'more' if difference > 0 else 'less'} often"
