"""What the search found, in words."""

import json

from fairtab.config.shared import HARMFUL_ERRORS
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, listed, opening, percent

RUNS_HIGH = "It was picked from many, so its rate tends to overstate the gap."


def described(words: Words, conditions: str, people: str = "") -> str:
    labels = json.loads(conditions)
    parts = [
        f"whose {words.column(column)} is {'not recorded' if label == '(missing)' else f'“{label}”'}"
        for column, label in labels.items()
        if label is not None
    ]
    if parts:
        return f"{people or words.people} {listed(parts)}"
    return f"{people or words.people} with the same {held_equal(words, conditions)}"


def held_equal(words: Words, conditions: str) -> str:
    return listed([words.column(column) for column, label in json.loads(conditions).items() if label is None])


def has_one_peer_group(row: Row) -> bool:
    return len(json.loads(row["peer_conditions"] or "{}")) == len(json.loads(row["conditions"]))


def ranked(results: Results) -> list[Row]:
    """Those worse off first; among them, those within a group, then those in none. A group alone is no news."""

    def place(row: Row) -> tuple[bool, int, bool, bool, float]:
        kind = 2 if row["peers"] == "all" else 0 if row["involves_group"] else 1
        harmful = HARMFUL_ERRORS[Words(results.audit, row["model"]).flag_is]
        return not row["is_worse"], kind, row["metric"] != harmful, row["metric"] != "selection_rate", -abs(row["z"])

    return sorted(results.rows("subgroups"), key=place)


def sentence(results: Results, row: Row) -> str:
    words = Words(results.audit, row["model"])
    among, event = words.among_and_event(row["metric"])
    others = [] if row["rest_rate"] is None else [f"{percent(row['rest_rate'])} of everyone else"]
    if row["peer_conditions"]:
        others.insert(0, f"{percent(row['peer_rate'])} of {described(words, row['peer_conditions'], 'others')}")
    before = [f"under {words.model(row['model'])}"] if results.audited_models[1:] else []
    before += [f"of people who {among}"] if among else []
    own = f"{percent(row['rate'])} of {described(words, row['conditions'])}"
    counts = words.counts(row["numerator"], row["denominator"])
    if held := held_equal(words, row["conditions"]):
        counts += f" who share their {held} with another group"
    text = f"{own} ({counts}) {event}, against {', and '.join(others)}."
    return opening(", ".join([*before, text]))


def statement(results: Results, concern: Row) -> tuple[str, str]:
    row = results.row("subgroups", model=concern["model"], metric=concern["metric"], subgroup=concern["group_name"])
    side = "is outside the limit" if row["verdict"] == "fail" else "is real, but may be within the limit"
    return sentence(results, row), f"The search found this subgroup, and its gap to those others {side}. {RUNS_HIGH}"


def of_no_group(results: Results) -> list[str]:
    """The worst subgroup that no group column takes part in. It is no concern, but the search was asked for it."""
    rows = [row for row in ranked(results) if row["is_worse"] and not row["involves_group"]]
    return [f"The search also found, in no one group: {sentence(results, row)}" for row in rows[:1]]
