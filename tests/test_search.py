"""The search for subgroups, against brute force."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from search_simulation import alarms
from support import audit

COLUMNS = ["age", "group", "shift", "site", "team", "tier", "zone"]


def table(rows=1500):
    random = np.random.default_rng(3)
    people = pd.DataFrame({name: random.choice(["x", "y"], rows, p=[0.6, 0.4]) for name in COLUMNS[1:]})
    people["age"], people["outcome"] = random.integers(20, 60, rows), random.integers(0, 2, rows)
    people.loc[:11, "site"] = "rare"
    planted = (people["group"] == "y") & (people["shift"] == "x") & (people["zone"] == "x")
    return people.assign(score=1 * (random.random(rows) < 0.15 + 0.6 * planted + 0.2 * (people.age < 30)))


def brute_force(people):
    """The candidates of each rate, with their rows and hits."""
    for metric, among in {"selection_rate": people, "false_positive_rate": people[people.outcome == 0]}.items():
        for names in (each for size in (1, 2, 3) for each in combinations(COLUMNS, size)):
            for labels in product(*(people[name].unique() for name in names)):
                meets = [(among[name] == label).to_numpy() for name, label in zip(names, labels, strict=True)]
                if 30 <= np.all(meets, axis=0).sum() <= len(among) - 30:
                    name = " and ".join(f"{name} = {label}" for name, label in zip(names, labels, strict=True))
                    yield metric, name, meets, among.score.to_numpy() == 1


def against(inside, parent, hits):
    rest = parent & ~inside
    counts = [[(side & hits).sum(), (side & ~hits).sum()] for side in (inside, rest)]
    return fisher_exact(counts).pvalue, rest.any() and hits[inside].mean() > hits[rest].mean()


@pytest.mark.slow
def test_it_lists_what_brute_force_lists_however_the_labels_are_spelled(tmp_path):
    people = table()
    candidates, expected = (
        list(brute_force(people.assign(age=np.where(people.age < 30, "under 30", "30 and over")))),
        {},
    )
    for metric, name, meets, hits in candidates:
        inside, everyone = np.all(meets, axis=0), np.ones(len(hits), bool)
        parents = [np.all([everyone, *meets[:k], *meets[k + 1 :]], axis=0) for k in range(len(meets))]
        p_value, is_high = against(inside, everyone, hits)
        if p_value * len(candidates) < 0.05 and all(
            p * len(candidates) < 0.05 and side == is_high
            for p, side in (against(inside, each, hits) for each in parents)
        ):
            expected[metric, name] = ((inside & hits).sum(), inside.sum(), pytest.approx(p_value, rel=1e-6), is_high)
    people.loc[::5, "shift"] = people["shift"].str.upper() + " "
    limits = [{"metric": name, "ratio": [0.8, 1.25]} for name in ("selection_rate", "false_positive_rate")]
    search = [*COLUMNS[:1:-1], {"column": "age", "bands": [30]}]

    run = audit(tmp_path, people, search=search, limits=limits, store_rows=False).ok()

    found = run.rows("select metric, subgroup, numerator, denominator, p_value, is_worse from subgroups")
    assert {row[:2]: (*row[2:4], row[5]) for row in found} == {key: (*row[:2], row[3]) for key, row in expected.items()}
    assert all(row[4] == expected[row[:2]][2] or row[4] < 1e-20 for row in found)
    assert ("selection_rate", "group = y and shift = x and zone = x") in expected
    assert run.one("select sum(candidates), max(tests) from subgroup_searches") == (len(candidates), len(candidates))


@pytest.mark.slow
def test_a_subgroup_that_no_group_shows_blocks_the_gate_and_the_summary_gives_no_all_clear(tmp_path):
    cells = [("F", "day", 150), ("F", "night", 450), ("M", "day", 450), ("M", "night", 150)]
    rows = "".join(f"{sex},{shift},1,{hits}\n{sex},{shift},0,{1000 - hits}\n" for sex, shift, hits in cells)
    run = audit(tmp_path, "group,shift,score,n\n" + rows, "run", "--gate", count="n", outcome=None, search=["shift"])
    assert (run.status, run.one("select bool_and(verdict = 'pass') from findings")) == (4, True)
    assert "“night” (450 of 1,000) were flagged, against 15% of others whose shift is “night”" in run.said
    assert (
        "Nothing fails" not in run.said + (run.out / "summary.html").read_text() + (run.out / "report.html").read_text()
    )


@pytest.mark.parametrize(
    ("values", "says"), [(1000, "the search would see nothing there"), (40, "and the limit is 100,000")]
)
def test_a_search_that_is_blind_or_too_large_is_refused(tmp_path, values, says):
    random = np.random.default_rng(0)
    people = pd.DataFrame({name: random.integers(values, size=3000) for name in "abcd"})
    people = people.assign(group=["x", "y"] * 1500, score=random.random(3000))
    run = audit(tmp_path, people, outcome=None, search=list("abcd"))
    assert (run.status, says in run.said) == (2, True), run.said


@pytest.mark.slow
@pytest.mark.parametrize(("rate", "extras"), [(0.33, ()), (0.03, ()), (0.03, ("weights",)), (0.33, ("persons",))])
def test_flags_that_follow_no_column_seldom_raise_an_alarm(rate, extras):
    assert alarms(1000, rate, extras=extras) <= 0.05


@pytest.mark.slow
def test_a_planted_subgroup_raises_one():
    assert alarms(5278, 0.33, planted_rate=0.58) >= 0.75


@pytest.mark.slow
def test_blanks_and_stages_cannot_hide_a_subgroup_and_codes_stay_as_typed(tmp_path):
    cells = [(sex, job, (sex, job) == ("F", "1.10")) for sex in "FM" for job in ("1.1", "1.10")]
    rows = [
        f"{sex},{job},{first},{second},{third},{n}"
        for sex, job, is_harmed in cells
        for size in [500 if job == "1.10" else 20_000]
        for first, second, third, share in [(0, "", 1, 0.17), (1, 0, 1, 0.14), (1, 1, 1, 0.3), (1, 1, "", 0.39)]
        for n in [round(size * share) if is_harmed else size * (first == second == third == 1)]
    ]
    models = {"one": {"decision": "one"}, "two": {"decision": "two", "after": "one"}, "other": {"decision": "other"}}
    data = "\n".join(["group,job,one,two,other,n", *rows])
    keys = {"count": "n", "outcome": None, "flag_is": "favourable", "search": ["job"], "controls": ["job"]}
    run = audit(tmp_path, data, models=models, **keys).ok()
    assert run.rows(
        "select distinct model, metric, group_name from concerns where concern = 'subgroup' order by all"
    ) == [
        ("other", "blank", "group = F and job = 1.10"),
        ("two", "all_stages", "group = F and job = 1.10"),
    ]
