"""Who is worse off, in the sentence that leads, and in a list that leaves no group out."""

from collections import defaultdict

from fairtab.findings import amounts, headlines, wording
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, listed, opening, percent

WRONGLY = {"false_positive_rate": "were wrongly {flag}", "false_negative_rate": "were wrongly not {flag}"}


def headline(results: Results) -> str:
    """The worst gap that is outside its limit or, with none, what can be said."""
    for row in headlines.leading(results)[:1]:
        if row["verdict"] == "fail" and row["worse_off"]:
            return harm(results, row)
    for row in headlines.amount_gaps(results)[:1]:
        if row["verdict"] == "fail":
            return amounts.gap(results, {**row, "rate": None})
    return headlines.summary(results)


def harm(results: Results, row: Row) -> str:
    row, words = wording.worse_first(row), Words(results.audit, row["model"])
    own, other = (words.group(row["attribute"], row[name]) for name in ("group_name", "reference_group"))
    among, event = words.among_and_event(row["metric"])
    before = [f"under {words.model(row['model'])}"] if results.audited_models[1:] else []
    if row["segment"] != results.segment_of(row["model"]):
        place = {key: row[key] for key in ("model", "attribute", "metric", "worse_off", "verdict")}
        failing = {each["segment"] for each in results.rows("concerns", **place)} - {"all"}
        before += [
            f"in {words.segment(row['segment'])}",
            *[f"the worst of {len(failing)} that fail"] * (len(failing) > 1),
        ]
    if row["metric"] in WRONGLY:
        event = WRONGLY[row["metric"]].format(flag=words.flag)
    elif among:
        before.append(f"of those who {among}")
    if row["measure"] != "ratio" or not row["value"]:
        text = f"{percent(row['rate'])} of {own} {event}, against {percent(row['reference_rate'])} of {other}"
        text = f"of those who {among}, {text}" if row["metric"] in WRONGLY else text
    elif row["value"] < 1:
        text = f"{own} {event} only {percent(row['value'])} as often as {other}"
    else:
        text = (
            f"{own} {event} {wording.decimal(row['value'], 1 if row['value'] > 1.5 else 2)} times as often as {other}"
        )
    return opening(", ".join([*before, text])) + "."


def worse_off(results: Results) -> list[str]:
    """A sentence for each model and group column with a failure. It names every group in one, the worst first."""
    found: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in headlines.concerns(results, "fail", "widest gap"):
        if row["worse_off"]:
            found[row["model"], row["attribute"]][row["worse_off"]].append(wording.worse_first(row))
    for row in headlines.concerns(results, "amount", "amount widest gap"):
        pair = (row["group_name"], row["reference_group"])
        other = pair[pair[0] == row["worse_off"]]
        found[row["model"], row["attribute"]][row["worse_off"]].append({**row, "reference_group": other})
    order = sorted(found, key=lambda key: (headlines.audited(results).index(key[0]), results.attributes.index(key[1])))
    return [_worse_off_by(results, *key, found[key]) for key in order]


def _worse_off_by(results: Results, model: str, attribute: str, harmed: dict[str, list[Row]]) -> str:
    words, against = Words(results.audit, model), defaultdict(list)
    for name, rows in harmed.items():
        overall = [row for row in rows if row["segment"] == results.segment_of(model)]
        segments = sorted({words.segment(row["segment"]) for row in rows})
        where = "" if overall else f" (in {listed(segments, 2)})"
        others = sorted({f"“{row['reference_group']}”" for row in overall or rows})
        # Where each of two groups is worse off than the other, only the rates make sense of it.
        is_mutual = any(
            name == each["reference_group"] for row in rows for each in harmed.get(row["reference_group"], [])
        )
        rates = dict.fromkeys(wording.metric_name(row["metric"]) for row in overall or rows)
        against[listed(others) + (f" in {listed(list(rates))}" if is_mutual else "")].append(f"“{name}”{where}")
    parts = [
        f"{listed(names)} {'are' if names[1:] else 'is'} worse off than {others}" for others, names in against.items()
    ]
    under = f"{'in' if model in results.audit.amounts else 'under'} {words.model(model)}, "
    under = under if headlines.audited(results)[1:] else ""
    return opening(f"{under}by {words.attribute(attribute)}: {'; '.join(parts)}.")
