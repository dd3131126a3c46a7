"""No small count can be had from the summary, nor a few people's outcomes from the report's curves."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from support import audit

from fairtab.summary.pooling import NO_OUTCOME, Model, make_plan

pytestmark = pytest.mark.xdist_group("summary")

COLUMNS = ["race", "sex", "site"]
PLACES = ["segment", *COLUMNS]


def random_atoms(random):
    """People by every column at once. `level` is a score: one model flags 1 and above, and the other 2."""
    sizes = {"segment": random.integers(1, 4), "race": random.integers(2, 6), "sex": 2, "site": random.integers(1, 4)}
    sides = {"outcome": [[0, 1], [0, 1], [0, 1, NO_OUTCOME], [NO_OUTCOME]][random.integers(4)], "level": [0, 1, 2]}
    axes = {name: [f"{name} {each}" for each in range(size)] for name, size in sizes.items()} | sides
    atoms = pd.DataFrame(itertools.product(*axes.values()), columns=list(axes))
    means = np.full(len(atoms), 10 ** random.uniform(2.5, 4.7))
    for name, labels in axes.items():
        means *= atoms[name].map(dict(zip(labels, random.dirichlet([1.2] * len(labels)), strict=True))).to_numpy()
    means[atoms.outcome == NO_OUTCOME] *= random.choice([1, 0.003]) if sides["outcome"][1:] else 1
    return atoms.assign(
        n=random.poisson(means) * (random.random(len(atoms)) < 0.93), wide=atoms.level > 0, narrow=atoms.level > 1
    )


def cells(atoms, keys, among=True):
    """A row for each cell of a table, with a 1 for each atom in it."""
    codes = np.unique(
        np.column_stack([atoms[key].factorize()[0] for key in keys]) @ 8 ** np.arange(len(keys)), return_inverse=True
    )[1]
    return (codes == np.arange(codes.max() + 1)[:, None]) * np.asarray(among, dtype=float)


def recoverable(atoms, published):
    """The counts of 1 to 10, in any cross-table, that the published sums pin down. The attacker knows every label."""
    if not len(published):
        return []
    known = {"A_eq": published, "b_eq": published @ atoms.n.to_numpy()}
    tables = [
        [*places, *kinds]
        for size in range(len(PLACES) + 1)
        for places in itertools.combinations(PLACES, size)
        for kinds in (["wide"], ["narrow"], ["level"], ["outcome"], ["outcome", "wide"], ["outcome", "level"], [])
        if places or kinds
    ]
    targets = np.vstack([cells(atoms, keys) for keys in tables])
    counts = targets @ atoms.n.to_numpy()
    is_open, random = (counts >= 1) & (counts <= 10), np.random.default_rng(0)
    # Any solution that moves a count clears it, so few are left to solve for one by one.
    for _ in range(6):
        solved = linprog(random.random(len(atoms)), **known).x
        is_open &= np.abs(targets @ solved - counts) < 1
    found = []
    for target, count in zip(targets[is_open], counts[is_open], strict=True):
        low, high = linprog(target, **known), linprog(-target, **known, bounds=(0, 1e6))
        if low.fun > count - 1 + 1e-6 and -high.fun < count + 1 - 1e-6:
            return [count]
    return found


def planned(atoms, models):
    """The sums that a plan publishes, and the plan."""
    people = atoms[atoms.n > 0].rename(columns=dict(zip(COLUMNS, range(3), strict=True)))
    counts = pd.concat([people.assign(model=name, is_flagged=people[name], people=people.n) for name in models])
    plan = make_plan(
        counts.reset_index(), [Model(name, "level") for name in models], [None] * 3, [(0, 1), (1, 2), (0, 2)]
    )
    shown = atoms.assign(segment=atoms.segment.map(plan.segment))
    for column in plan.pooled:
        shown[COLUMNS[column]] = [
            "Other groups" if each in plan.pooled[column] else each for each in atoms[COLUMNS[column]]
        ]
    among = atoms.outcome != NO_OUTCOME if plan.detail == "known outcomes" else True
    sums = [
        cells(shown, ["segment", *(COLUMNS[each] for each in columns), model.name, *kinds], among)
        for model in plan.models
        for columns in [(), *((each,) for each in plan.pooled), *plan.intersections]
        for kinds in [[] if plan.detail == "flags" else ["outcome"]]
    ]
    return np.vstack(sums) if sums else np.zeros((0, len(atoms))), plan


def blanked(atoms):
    """What plain blanking publishes: each group's size, everyone's cells, and the groups' cells that are not small."""
    sums = np.vstack(
        [cells(atoms, keys) for keys in (["race"], ["wide"], ["race", "wide"], ["race", "wide", "outcome"])]
    )
    counts = sums @ atoms.n.to_numpy()
    return sums[(counts == 0) | (counts > 10)]


@pytest.mark.slow
def test_linear_programming_recovers_no_small_cell_from_a_summary_and_does_from_blanking():
    random, plans, broken = np.random.default_rng(0), [], 0
    for number in range(200):
        atoms = random_atoms(random)
        published, plan = planned(atoms, ["wide", "narrow"][: 1 + number % 2])
        assert recoverable(atoms, published) == [], number
        plans.append(plan)
        broken += number < 30 and bool(recoverable(atoms, blanked(atoms)))
    assert broken >= 5
    # Showing nothing would be safe too.
    assert sum(len(plan.pooled) >= 2 for plan in plans) > 150
    for part in ("intersections", "segments"):
        assert sum(bool(getattr(plan, part)) for plan in plans) > 15
    assert {plan.detail for plan in plans} == {"flags", "outcomes", "known outcomes"}


def page_text(run, name="summary.html"):
    page = (run.out / name).read_text(encoding="utf-8")
    return " ".join(re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())


@pytest.mark.slow
def test_the_written_summary_holds_the_pooled_counts_and_no_others(tmp_path):
    sizes = {"North": 300, "South": 200, "West": 60, "Isle": 2, "Atoll": 1}
    rows = [
        (region, sex, year, flag, outcome, size * (1 + (flag and region == "South")) // (20 if year == 1999 else 1))
        for (region, size), sex, year, flag, outcome in itertools.product(
            sizes.items(), "FM", (1999, 2023, 2024, 2025), (0, 1), (0, 1)
        )
        if size > 2 or (sex, year) == ("F", 2025)
    ]
    people = pd.DataFrame(rows, columns=["region", "sex", "year", "score", "outcome", "people"])
    run = audit(
        tmp_path, people, count="people", groups=["region", "sex"], intersections=[["region", "sex"]], by="year"
    ).ok()
    shown = pd.read_csv(run.out / "summary.csv", dtype={"segment": str})
    assert set(shown.segment) == {"all", "2024", "2025", "other segments"}
    assert set(shown.group_name[shown.attribute == "region"]) == {"North", "South", "Other groups"}
    counts = np.concatenate([shown.n, shown.numerator, shown.denominator - shown.numerator])
    assert counts.min() > 10
    pooled = people[~people.region.isin(["North", "South"]) & (people.outcome == 0)]
    row = shown.query("segment == 'all' and group_name == 'Other groups' and metric == 'false_positive_rate'").iloc[0]
    assert (row.numerator, row.denominator) == (pooled.people[pooled.score == 1].sum(), pooled.people.sum())
    text = page_text(run)
    assert "A gap between groups is outside the limits" in text
    assert "It leaves out some of the segments" in text
    assert not re.findall("West|Isle|Atoll|1999|Local Law", text)
    report = page_text(run, "report.html")
    assert report.index("holds small counts") < report.index("This audits")
    assert "Local Law" not in report


def test_a_gap_that_pooling_hides_gets_no_all_clear(tmp_path):
    data = "group,score,people\na,1,5000\na,0,5000\nb,1,4000\nb,0,4000\nc,1,3\nc,0,87\n"
    run = audit(tmp_path, data, count="people", outcome=None, flag_is="favourable").ok()
    assert "The full audit found a gap outside the limits" in page_text(run)
    assert not re.findall(r"\b(3|87|90)\b", page_text(run))


def plan_for(rows, models, columns=1):
    """Each row: model, labels, is_flagged, outcome, n."""
    counts = pd.DataFrame(rows, columns=["model", *range(columns), "is_flagged", "outcome", "n"])
    return make_plan(counts.assign(segment="all", people=counts.n), models, [None] * columns, [])


def both_flags(model, *labels, n):
    return [(model, *labels, flag, NO_OUTCOME, (n + flag) // 2) for flag in (True, False)]


def test_a_group_inside_another_columns_group_does_not_give_the_rest_away():
    sizes = {("West", "CA"): 100, ("West", "NV"): 3, ("South", "TX"): 100, ("South", "OK"): 60, ("South", "LA"): 90}
    plan = plan_for([row for labels, n in sizes.items() for row in both_flags("m", *labels, n=n)], [Model("m")], 2)
    assert {"CA", "NV"} <= plan.pooled[1]
    assert "TX" not in plan.pooled[1]


def test_differences_between_models_are_people_and_cover_two_branches():
    def rows(**sizes):
        later = [row for model, n in sizes.items() for row in both_flags(model, "a", n=n)]
        return [*both_flags("first", "a", n=244), *later]

    first, phone, visit = (
        Model("first", is_favourable=True),
        Model("phone", after="first"),
        Model("visit", after="first"),
    )
    assert plan_for(rows(phone=60, visit=60), [first, phone, visit]).models == [first, phone]
    assert plan_for(rows(phone=50, visit=72), [first, phone, visit]).models == [first, phone, visit]
    assert plan_for(rows(phone=107), [first, phone]).models == [first, phone]
    assert plan_for(rows(phone=107), [replace(first, most_rows=15), phone]).models[1:] == []


@pytest.mark.parametrize(("unknown", "detail"), [(2, "known outcomes"), (110, "flags")])
def test_people_without_an_outcome_are_left_out_only_where_few_in_every_group(unknown, detail):
    sizes = {"a": 1000, "b": 40, "c": 1000}
    rows = [("m", group, flag, side, n) for group, n in sizes.items() for flag in (True, False) for side in (0, 1)]
    rows += [("m", "b", True, NO_OUTCOME, unknown), ("m", "a", False, NO_OUTCOME, 3)]
    assert plan_for(rows, [Model("m")]).detail == detail


def test_people_of_no_weight_hide_nobody(tmp_path):
    data = "group,score,people,w\na,1,500,1\na,0,500,1\nb,1,3,1\nb,1,20,0\nb,0,100,1\nc,1,200,1\nc,0,200,1\n"
    run = audit(tmp_path, data, count="people", weight="w", outcome=None).ok()
    assert set(pd.read_csv(run.out / "summary.csv").group_name) == {"all", "a", "Other groups"}


@pytest.mark.slow
def test_a_person_with_many_rows_is_one_person(tmp_path):
    rows = [
        (f"{group} {each}", group, each % 2, each % 4 // 2)
        for group in "abc"
        for each in range(60 + 20 * (group < "c"))
    ]
    rows += [(f"d {each % 4}", "d", each % 40, each % 3 == 0) for each in range(120)]
    people = pd.DataFrame(rows, columns=["who", "group", "score", "outcome"]).astype({"outcome": int})
    run = audit(tmp_path, people, person="who").ok()
    assert set(pd.read_csv(run.out / "summary.csv").group_name) == {"all", "a", "b", "Other groups"}
    assert run.one("select count(*) from calibration where group_name = 'd'") == 0


@pytest.mark.parametrize("decimals", [1, 6])
@pytest.mark.slow
def test_a_groups_curves_share_edges_ten_people_apart(tmp_path, decimals):
    random = np.random.default_rng(decimals)
    sizes = {"tiny": 6, "small": 35, "some": 100, "most": 3000}
    people = pd.DataFrame({"group": np.repeat(list(sizes), list(sizes.values()))})
    people["score"] = random.normal(0.5, 0.9, len(people)).round(decimals)
    people["outcome"] = pd.Series(random.integers(0, 2, len(people)), dtype="Int64").mask(
        random.random(len(people)) < 0.1
    )
    models = {"high": {"score": "score", "flag": ">= 0.5"}, "low": {"score": "score", "flag": "< 0.2"}}
    run = audit(tmp_path, people, models=models).ok()
    for model, (name, own) in itertools.product(models, people.dropna().groupby("group")):
        where = f"(model, group_name) = ('{model}', '{name}')"
        sweep, bands = (run.frame(f"from {table} where {where}") for table in ("threshold_sweep", "calibration"))
        assert sweep.is_cutoff.sum() == 1
        if name == "tiny":
            assert (len(sweep), len(bands)) == (1, 0)
            continue
        edges = sorted(sweep.tp + sweep.fp)
        # The cut-off's counts are the confusion matrix, however near to an end it is.
        at_cutoff = (sweep.tp + sweep.fp)[sweep.is_cutoff].item()
        assert all(
            high - low >= 10 or (low, high) in {(0, at_cutoff), (at_cutoff, len(own))}
            for low, high in itertools.pairwise([0, *edges])
        )
        assert len(edges) >= min(len(own) / 25, 25)
        in_order = bands.sort_values("band", ascending=model == "low")
        assert set(in_order.denominator.cumsum()) <= set(edges)
        assert list(bands.denominator) == [
            own.score.between(*each).sum() for each in zip(bands.score_min, bands.score_max, strict=True)
        ]
        full = run.frame(f"from full_sweep where {where}")
        assert set(full.threshold) >= set(own.score)
        for row in pd.concat([sweep, full[::25]]).itertuples():
            flagged = own[own.score >= row.threshold if model == "high" else own.score <= row.threshold]
            assert (row.tp, row.fp) == (flagged.outcome.sum(), len(flagged) - flagged.outcome.sum())
    assert not (run.out / "full_sweep.csv").exists()


FILING = {
    "law": "nyc-144",
    "auditor": "Example Audits",
    "audit_date": "2026-03-31",
    "distribution_date": "2025-01-15",
    "data_source": "Synthetic applications",
}


def test_a_filing_has_the_laws_exact_tables(tmp_path):
    random = np.random.default_rng(3)
    people = pd.DataFrame(
        {
            "Gender": random.choice(["F", "M"], 400),
            "Race": random.choice(
                ["White", "Black", "Samoan", "Decline to state", ""], 400, p=[0.5, 0.4, 0.01, 0.05, 0.04]
            ),
            "job": random.choice(["Sales", "Stores"], 400),
            "hired": random.integers(0, 2, 400),
        }
    )
    people["score"] = random.integers(0, 50, 400) + 20 * (people.job == "Sales")
    models = {"test": {"score": "score", "flag": ">= 20"}, "offer": {"decision": "hired", "after": "test"}}
    keys = {"groups": ["Gender", "Race"], "intersections": [["Race", "Gender"]], "by": "job", "outcome": None}
    reason = "Too few to tell."
    run = audit(
        tmp_path, people, filing=FILING, models=models, flag_is="favourable", exclude_small_groups=reason, **keys
    ).ok()

    shown, median = pd.read_csv(run.out / "summary.csv"), people.score.median()
    people["Race × Gender"] = (people.Race + " × " + people.Gender).mask(people.Race.isin(["", "Decline to state"]))
    people["Race"] = people.Race.mask(people.Race.isin(["", "Decline to state"]))
    passed = people[people.score >= 20]
    results = {
        ("test", "selection rate"): people.assign(good=people.score >= 20),
        ("test", "scoring rate"): people.assign(good=people.score > median),
        ("offer", "selection rate"): passed.assign(good=passed.hired == 1),
    }
    tables = shown.groupby(["model", "kind", "segment", "attribute"])
    assert len(tables) == 3 * 3 * 3
    for (model, kind, segment, attribute), table in tables:
        own = results[model, kind].loc[lambda rows, name=segment: (rows.job == name) | (name == "all")]
        expected, table = own.groupby(attribute).good.agg(["size", "mean"]), table.set_index("group_name")
        assert dict(table.n) == {**expected["size"], "Unknown": own[attribute].isna().sum()}
        assert dict(table.rate.dropna()) == pytest.approx(dict(expected["mean"]))
        large = expected["mean"][expected["size"] >= 0.02 * len(own)]
        assert dict(table.impact_ratio.dropna()) == pytest.approx(dict(large / large.max()))
    text = page_text(run)
    for words in (*FILING.values(), reason, f"above {median:g}, the median", "Unknown category 0", "Samoan"):
        assert words in text or words == "nyc-144"


def test_a_filing_says_that_nobody_reached_a_stage(tmp_path):
    data = "sex,race,passed,hired,people\nF,Black,0,,20\nM,White,0,,30\n"
    models = {"screen": {"decision": "passed"}, "offer": {"decision": "hired", "after": "screen"}}
    keys = {"groups": ["sex", "race"], "intersections": [["race", "sex"]], "outcome": None, "count": "people"}
    run = audit(tmp_path, data, filing=FILING, models=models, flag_is="favourable", **keys).ok()
    assert page_text(run).count("Nobody has a result at this stage") == 1
