"""What large audits do differently, and the limits on size."""

import io
import sys
import threading

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import audit

from fairtab import pipeline, progress
from fairtab.reader.source import MANY_ROWS


@pytest.mark.slow
def test_rows_that_repeat_are_counted_together_and_none_is_lost(tmp_path):
    path = tmp_path / "many.parquet"
    duckdb.sql(
        f"""select ['a', 'b', 'B '][1 + i % 3] as "group", nullif(i % 11, 0) as score, (i % 7 < 3)::int as outcome,
        1 + i % 2 as w from range({MANY_ROWS + 9}) as numbers (i)"""
    ).write_parquet(str(path))
    models = {"tool": {"score": "score", "flag": "top 40%"}}
    keys = {"source": str(path), "models": models, "weight": "w", "store_rows": False, "keep": {"ten": "score <> 10"}}
    run = audit(tmp_path, "unused\n", **keys).ok()
    people = pd.read_parquet(path).query("score < 10")
    flagged = people.score >= 6
    expected = [
        (len(rows), pytest.approx(np.average(flagged[rows.index], weights=rows.w)))
        for _, rows in people.groupby(people.group != "a")
    ]
    assert run.rows("select n, selection_rate from group_summary where attribute = 'group' order by n") == expected


@pytest.mark.slow
def test_bins_leave_nobody_outside_their_band_and_no_auc_outside_its_limits(tmp_path):
    random, size = np.random.default_rng(9), 300_000
    people = pd.DataFrame({"group": random.choice(["a", "b", "packed"], size, p=[0.7, 0.299, 0.001])})
    people["score"] = np.where(random.random(size) < 0.5, random.integers(1, 6, size), 1 + 5 * random.random(size))
    people["outcome"] = (random.random(size) < people.score / 7) * 1
    is_packed = people.group == "packed"
    people.loc[is_packed, "score"] = 2.5 + 1e-9 * people.score[is_packed]
    people.to_parquet(tmp_path / "people.parquet")
    models = {"high": {"score": "score", "flag": ">= 5"}, "low": {"score": "score", "flag": "< 3"}}
    run = audit(tmp_path, "unused\n", source="people.parquet", models=models).ok()
    bands = run.rows("select score_min, score_max, n from calibration where attribute = 'all'")
    assert [n for _, _, n in bands] == [people.score.between(low, high).sum() for low, high, _ in bands]
    assert sum(n for _, _, n in bands) == 2 * size
    areas = "select group_name, auc_low, auc_high, auc, error_bound from group_auc where model = 'high'"
    for name, low, high, auc, bound in run.rows(f"{areas} and attribute = 'group'"):
        exact = roc_auc_score(*people[people.group == name][["outcome", "score"]].T.to_numpy())
        assert abs(auc - exact) <= bound
        assert low is None if name == "packed" else low <= auc - bound < auc + bound <= high
    assert "Scores too close to order:<br>may be off by 0.50" in (run.out / "report.html").read_text()


@pytest.mark.slow
def test_the_limit_on_cells_counts_models(tmp_path):
    people = pd.DataFrame({"group": np.arange(1000) % 100, "place": np.arange(1000) // 10, "score": 1})
    models = {f"m{k}": {"score": "score", "flag": f"> {k}"} for k in range(11)}
    run = audit(tmp_path, people, models=models, by="place", outcome=None)
    assert (run.status, "make 110,000 combinations, and the limit is 100,000" in run.said) == (2, True), run.said


@pytest.mark.slow
def test_the_limit_on_training_counts_features(tmp_path):
    number, features = np.arange(200_001), [f"f{k}" for k in range(100)]
    people = pd.DataFrame(
        {"group": number % 2, "score": number % 3, "outcome": number // 2 % 2} | dict.fromkeys(features, 1)
    )
    run = audit(tmp_path, people, challengers={"features": features})
    assert (run.status, "make 20,000,100 values, and training takes at most 20,000,000" in run.said) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(("places", "status"), [(100, 2), (2, 0)])
def test_many_models_of_a_large_table_are_refused_before_all_are_counted(tmp_path, monkeypatch, places, status):
    monkeypatch.setattr(pipeline, "LARGE_SOURCE_BYTES", 0)
    people = pd.DataFrame({"group": np.arange(1000) % 100, "place": np.arange(1000) // 10 % places, "score": 1})
    people["label"] = ["yes", "no", "no", "no"] * 250
    models = {f"m{k}": {"score": "score", "flag": f"> {k}"} for k in range(10)} | {"last": {"decision": "label"}}
    run = audit(tmp_path, people, models=models, by="place", outcome=None)
    assert (run.status, "Building" in run.said) == (status, status == 0), run.said
    if status:
        assert "make 110,000 combinations" in run.said
    else:
        query = "select selection_rate from group_summary where (model, segment, attribute) = ('last', 'all', 'all')"
        assert run.rows(query) == [(0.25,)]


def test_a_long_step_says_how_far_it_is_where_there_is_no_terminal(monkeypatch):
    has_said = threading.Event()

    class Log(io.StringIO):
        def write(self, text):
            if "step 3 of 7 row_counts" in text:
                has_said.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Log())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    with progress.steps("Building", 7) as steps:
        for name in ("stg_rows", "row_counts", "labels"):
            steps.start(name)
        steps.end("stg_rows")
        assert has_said.wait(60)
