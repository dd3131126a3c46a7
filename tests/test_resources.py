"""What a run takes of the machine, and what it leaves there."""

import os
import subprocess
import tempfile
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import pandas as pd
import psutil
import pytest
from support import BIN, assert_same_tables, audit, command, lay_out, places_holding

from fairtab.dbt import python_models
from fairtab.dbt.memory import Memory
from fairtab.template_cache import template_cache
from models_ml.features import build_features
from models_ml.settings import Feature
from models_ml.training import estimators, train

MARK = "zq7marker"
PEOPLE = pd.DataFrame({"group": [MARK, "b", "b"] * 60, "score": [k / 180 for k in range(180)]})
PEOPLE["outcome"] = [int(k * 7 % 11 < 3 + k // 40) for k in range(180)]


def test_a_statement_that_cannot_spill_gets_more_memory_unless_the_user_set_the_limit(monkeypatch):
    query = "select len(list(number)) from range(5_000_000) as numbers (number)"
    with duckdb.connect(config={"memory_limit": "20MB"}) as database:
        monkeypatch.setenv("FAIRTAB_MEMORY", "20MB")
        with pytest.raises(duckdb.OutOfMemoryException):
            Memory().run(database, database.sql(query).fetchall)
        monkeypatch.delenv("FAIRTAB_MEMORY")
        assert Memory().run(database, database.sql(query).fetchall) == [(5_000_000,)]


def test_statements_that_crowd_each_other_take_turns_before_they_get_more():
    memory, running, all_started = Memory(), [], threading.Event()

    def statement():
        running.append(1)
        if len(running) == 3:
            all_started.set()
        all_started.wait(10)
        is_crowded = len(running) > 1
        time.sleep(0.02)
        running.pop()
        if is_crowded:
            raise duckdb.OutOfMemoryException
        return "done"

    with duckdb.connect(config={"memory_limit": "20MiB"}) as database, ThreadPoolExecutor(3) as threads:
        assert list(threads.map(memory.run, [database.cursor() for _ in range(3)], [statement] * 3)) == ["done"] * 3
        assert database.sql("select current_setting('memory_limit')").fetchall() == [("20.0 MiB",)]


@pytest.mark.parametrize("kind", ["tree", "polynomial_logistic"])
def test_a_wide_table_is_never_spread_whole_and_its_sample_keeps_a_rare_outcome(monkeypatch, kind):
    monkeypatch.setattr(estimators, "MAX_FITTED_VALUES", 100_000)
    rows, names, columns = 60_000, list("abc"), {"tree": 90, "polynomial_logistic": 189}[kind]
    people = pd.DataFrame(np.random.default_rng(0).integers(30, size=(rows, 3)), columns=names)
    described = tuple(Feature(name, name, bands=(), is_category=True, may_be_decisive=False) for name in names)
    challenger = estimators.built_in(kind, kind, build_features(people, described, []), 0)
    tracemalloc.start()
    try:
        fitted = challenger.configured({}).fit(challenger.features.matrix, np.arange(rows) == 1)
        scores, peak = fitted.scores(challenger.features.matrix), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(scores), list(fitted.classes_), peak < rows * columns * 8 / 2) == (rows, [0, 1], True)


def test_a_fit_to_a_sample_learns_a_rare_outcome_at_its_true_rate(monkeypatch):
    monkeypatch.setattr(estimators, "MAX_FITTED_VALUES", 2000)
    place = np.arange(40_000) % 10
    outcomes = np.arange(40_000) % 1000 == 0
    described = (Feature("place", "place", bands=(), is_category=False, may_be_decisive=False),)
    order = np.argsort(place, kind="stable")
    features = build_features(pd.DataFrame({"place": place[order]}), described, [])
    fitted = estimators.built_in("tree", "tree", features, 0).configured({}).fit(features.matrix, outcomes[order])
    assert fitted.fitted_[-1].tree_.n_node_samples[0] == 39_960 // 20 + 40
    assert fitted.scores(np.array([[0.0], [5.0]])) == pytest.approx([40 / 4000, 0], rel=0.02)


@pytest.mark.slow
def test_the_template_cache_changes_no_result_and_holds_nothing_of_an_audit(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    lay_out(tmp_path, PEOPLE, prepare="clean.sql", title=MARK, labels={"columns": {"group": MARK}})
    (tmp_path / "clean.sql").write_text(f"select *, '{MARK}' as note from source")
    environment = {**os.environ, "TMPDIR": str(temporary)}
    cold, warm = (command(tmp_path, "run", "--out", out, out=out, env=environment).ok() for out in ("cold", "warm"))
    assert_same_tables(cold, warm)
    assert sum(path.stat().st_size for path in temporary.rglob("fairtab-*")) > 1_000_000
    assert not places_holding(temporary, [MARK])


@pytest.mark.slow
def test_regressions_are_the_same_in_batches(tmp_path, monkeypatch):
    people = PEOPLE.assign(site=["x", "y"] * 90)
    whole = audit(tmp_path / "whole", people, by="site").ok()
    monkeypatch.setattr(python_models, "BATCH_ROWS", 100)
    assert_same_tables(whole, audit(tmp_path / "parts", people, by="site").ok())


@pytest.mark.parametrize(("limit", "says"), [("MAX_SUITE_ROWS", "179 rows"), ("MAX_SUITE_VALUES", "179 different")])
def test_a_column_too_large_for_a_suite_is_refused(tmp_path, monkeypatch, limit, says):
    suite = "expectations: [{type: expect_column_values_to_not_be_null, kwargs: {column: score}}]"
    (tmp_path / "suite.yml").write_text(suite)
    monkeypatch.setattr(python_models, limit, 179)
    run = audit(tmp_path, PEOPLE, "check", expectations=["suite.yml"])
    assert (run.status, f"can check at most {says}" in run.said) == (2, True), run.said


@pytest.mark.parametrize(
    ("people", "columns", "widest", "workers"),
    [(500, 15, 20, 1), (50_000, 15, 20, 16), (50_000, 15, 5000, 2), (10**6, 15, 20, 1)],
)
def test_more_cores_take_no_more_memory_for_a_large_training(monkeypatch, people, columns, widest, workers):
    monkeypatch.setattr(train, "cpu_count", lambda: 16)
    assert train.workers_for(people, columns, widest) == workers


@pytest.mark.parametrize("limit", ["8", "1KB", "1MB", "plenty"])
def test_a_memory_limit_that_cannot_work_is_named(tmp_path, monkeypatch, limit):
    monkeypatch.setenv("FAIRTAB_MEMORY", limit)
    run = audit(tmp_path, PEOPLE, "check")
    assert (run.status, f'FAIRTAB_MEMORY is "{limit}"' in run.said) == (2, True), run.said


def test_something_else_in_the_template_caches_place_only_turns_it_off(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / f"_jinja2-cache-{os.getuid()}").touch()
    assert template_cache() is None


@pytest.mark.slow
@pytest.mark.skipif(train.cpu_count() < 2, reason="one core trains without workers")
def test_a_run_that_is_killed_in_training_leaves_no_worker_and_no_rows(tmp_path):
    random = np.random.default_rng(0)
    people = PEOPLE.sample(150_000, replace=True, random_state=0).assign(fact=random.random(150_000))
    lay_out(tmp_path, people, challengers={"features": ["fact"]}, store_rows=False)
    (temporary := tmp_path / "temporary").mkdir()
    environment = {**os.environ, "TMPDIR": str(temporary)}
    run = psutil.Popen([BIN / "fairtab", "run"], cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True)
    assert any("1/" in line for line in run.stderr)
    shared, children = list(temporary.glob("fairtab-work-*/joblib*/*")), run.children()
    run.kill()
    assert shared
    for _ in range(300):
        if not (left := [each for each in children if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]):
            break
        time.sleep(0.2)
    assert (left, list(temporary.glob("fairtab-work-*"))) == ([], [])
