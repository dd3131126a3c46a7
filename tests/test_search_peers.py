"""A group against its peers: the other known groups that meet the same conditions."""

import pytest
from scipy.stats import fisher_exact
from support import audit

pytestmark = pytest.mark.slow


def searched(folder, cells, *arguments, **more):
    """A cell has a group, a shift, those flagged and its size."""
    rows = "".join(f"{group},{shift},1,{hits}\n{group},{shift},0,{size - hits}\n" for group, shift, hits, size in cells)
    limits = [{"metric": "selection_rate", "ratio": [0.8, 1.25]}]
    keys = {"count": "n", "outcome": None, "search": ["shift"], "limits": limits}
    return audit(folder, "group,shift,score,n\n" + rows, "run", "--gate", *arguments, **keys, **more)


def blocking(run):
    return run.rows("select group_name, reference_group, rate, reference_rate from concerns where blocks_gate")


@pytest.mark.parametrize(
    ("women", "men", "is_listed"),
    [(6000, 6000, True), (6300, 5700, True), (3000, 9000, True), (9000, 3000, False)],
    ids=["alike by day", "within the limit by day", "the other way by day", "the same way by day"],
)
def test_a_gap_to_peers_alone_is_listed_unless_the_group_tells_the_same(tmp_path, women, men, is_listed):
    """At night women are just like everyone else, and the men are too few to be a candidate."""
    night = [("F", "night", 300, 1000), ("M", "night", 0, 29)]
    run = searched(tmp_path, [("F", "day", women, 20000), ("M", "day", men, 20000), *night])
    found = run.rows(
        "select subgroup, found_against, p_value, is_worse, verdict from subgroups where peers ~ '.*night'"
    )
    p_value = pytest.approx(fisher_exact([[300, 700], [0, 29]]).pvalue)
    assert (run.status, found) == (4, [("group = F and shift = night", "peers", p_value, True, "fail")] * is_listed)
    assert ("(300 of 1,000) were flagged, against 0% of others whose shift is “night”" in run.said) == is_listed


@pytest.mark.parametrize("men", [300, 150])
def test_people_of_unknown_group_are_nobodys_peers(tmp_path, men):
    day = [(group, "day", 6000, 20000) for group in "FM"]
    unknown = [("", "night", 900 if men == 300 else 1800, 1000 if men == 300 else 6000)]
    run = searched(tmp_path, [*day, ("F", "night", 300, 1000), ("M", "night", men, 1000), *unknown])
    expected = [("group = F and shift = night", "shift = night", 0.3, 0.15)] if men == 150 else []
    assert ([row for row in blocking(run) if "= F" in row[0]], run.status) == (expected, 4 if expected else 0)


def test_a_large_group_in_the_middle_cannot_hide_two_that_are_far_apart(tmp_path):
    night = [("A", "night", 1220, 2000), ("B", "night", 10000, 20000), ("C", "night", 820, 2000)]
    run = searched(tmp_path, [*night, *((group, "day", 10000, 20000) for group in "ABC")])
    assert blocking(run) == [("group = A and shift = night", "group = C and shift = night", 0.61, 0.41)]


def test_a_gap_in_every_place_is_found_where_no_one_place_is_sure_and_the_whole_shows_none(tmp_path):
    kinds = [(("F", 16, 40), ("M", 24, 120)), (("F", 72, 120), ("M", 16, 40))]
    kinds += [(("F", 0, 190), ("M", 0, 0))]
    cells = [(group, f"{kind}-{k}", *counts) for kind in range(3) for k in range(15) for group, *counts in kinds[kind]]
    run = searched(tmp_path, cells)
    # Men's rates, 20% and 40%, at the women's mix of one to three. The third kind of place has no men.
    assert ("group = F and shift held equal", "shift held equal", 88 / 160, pytest.approx(0.35)) in blocking(run)
    assert "(1,320 of 2,400 who share their shift with another group) were flagged, against 35% of others" in run.said


@pytest.mark.parametrize(("block", "status"), [(["fail"], 0), (["fail", "inconclusive"], 4)])
def test_a_real_gap_near_the_limit_is_named_by_the_gate_and_blocks_one_that_demands_proof(tmp_path, block, status):
    night = [("F", "night", 820, 2000), ("M", "night", 1000, 2000)]
    run = searched(tmp_path, [*night, *((group, "day", 20000, 40000) for group in "FM")], gate={"block": block})
    assert (run.status, run.rows("select distinct verdict from findings")) == (status, [("pass",)])
    assert run.rows("select distinct concern, blocks_gate from concerns") == [("real subgroup gap", bool(status))]
    assert ("the search found a real gap that may be outside the limits" in run.said) != bool(status)


@pytest.mark.parametrize(("men_at_night", "status"), [(950, 4), (500, 0)])
def test_a_failure_that_is_let_through_hides_no_wider_one(tmp_path, men_at_night, status):
    def release(folder, men, *more):
        cells = [("F", "day", 7200, 20000), ("M", "day", 10500 - men, 20000), ("F", "night", 360, 1000)]
        return searched(folder, [*cells, ("M", "night", men, 1000)], *more, flag_is="favourable")

    before = release(tmp_path / "before", 500)
    after = release(tmp_path / "after", men_at_night, "--baseline", str(before.out))
    expected = [("group = F and shift = night", "shift = night", 0.36, 0.95)] if status else []
    assert (before.status, after.status, [row for row in blocking(after) if "= F" in row[0]]) == (4, status, expected)
