"""The COMPAS audits against ProPublica's published figures and figures recomputed with pandas and statsmodels."""

import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import duckdb
import pytest
import yaml
from support import CHECKOUT, COMPAS, assert_same_tables, audit, command, fairtab, places_holding

from fairtab.output.ownership import relations

pytestmark = pytest.mark.xdist_group("compas")

RACES = "model = 'compas' and attribute in ('all', 'race')"


def close(values, within=1e-6):
    return pytest.approx(values, abs=within)


def example(name, tmp_path):
    return fairtab(CHECKOUT, "run", f"examples/compas/{name}.yml", "--out", tmp_path, out=tmp_path).ok()


def test_the_cohort(compas):
    assert compas.rows("select remaining from cohort_flow order by step") == [(7214,), (6907,), (6172,), (5278,)]
    assert compas.one("select count(*), sum(high_score), sum(two_year_recid) from compas_defendants") == (
        5278,
        2525,
        2483,
    )


def test_the_table_of_5278(compas):
    query = f"""
        select tn, fp, fn, tp, base_rate, accuracy, precision, false_positive_rate, false_negative_rate
        from confusion_counts join group_summary using (model, segment, attribute, group_name)
        where {RACES} order by group_name
    """
    assert compas.rows(query) == [
        close((873, 641, 473, 1188, 0.523150, 0.649134, 0.649535, 0.423382, 0.284768)),
        close((999, 282, 408, 414, 0.390870, 0.671897, 0.594828, 0.220141, 0.496350)),
        close((1872, 923, 881, 1602, 0.470443, 0.658204, 0.634455, 0.330233, 0.354813)),
    ]
    areas = compas.rows("select auc, auc_low, auc_high from group_auc where model = 'compas' and attribute = 'race'")
    assert areas == [close((0.704253, 0.68610, 0.72178), 1e-5), close((0.692763, 0.66937, 0.71520), 1e-5)]
    low_scores = compas.rows("select recidivism_low_score from fairness_by_race where model = 'compas' order by race")
    assert low_scores == [close((0.351412,)), close((0.289979,))]
    assert compas.one(f"select gap from fairness_gaps where {RACES} and criterion = 'equalized_odds'") == close(
        0.211582
    )


def test_a_score_means_nearly_the_same_for_both_races(compas):
    def term(analysis, name):
        return compas.one(
            f"select coefficient, p_value from regressions where (analysis, term) = ('{analysis}', '{name}')"
        )

    assert term("outcome ~ score + race", "score")[0] == close(0.276818)
    assert term("outcome ~ score + race", "race: African-American") == close((0.131051, 0.036688))
    assert term("outcome ~ score * race", "score × race: African-American") == close((-0.009309, 0.697213))
    assert compas.one(f"select max(p_value) from group_auc where {RACES}") == close(0.438304)


def test_open_models_beat_compas_without_leaking(compas):
    found = compas.frame("from group_summary where attribute = 'all'").set_index("model")
    gaps = (
        compas.frame("from fairness_gaps where attribute = 'race' and criterion = 'equalized_odds'")
        .set_index("model")
        .gap
    )
    assert found.accuracy["logistic"] == close(0.670, 0.004)
    assert 0.678 <= found.accuracy["best"] < 0.69
    assert found.auc["best"] >= 0.730
    assert compas.one("select difference_low from model_comparison where model = 'best' and metric = 'accuracy'") > 0
    assert found.accuracy["group_thresholds"] >= 0.670
    assert gaps["group_thresholds"] <= 0.05
    assert gaps["adversarial"] < gaps["logistic"]


def test_every_table_and_column_has_a_comment(compas):
    for catalogue in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()"):
        # A working table has a comment, and its columns need none.
        own = "database_name = 'audit' and not internal" + " and schema_name = 'main'" * ("columns" in catalogue)
        assert compas.rows(f"from {catalogue} where {own} and coalesce(comment, '') = ''") == []


def test_every_relation_is_on_record_as_fairtabs(compas):
    with duckdb.connect(compas.out / "audit.duckdb", read_only=True) as database:
        assert [each.name for each in relations(database, "audit") if not each.is_fairtabs] == []
    assert compas.rows("from duckdb_tables() where comment not like '%Written by fairtab%'") == []


def test_the_file_is_in_the_format_of_duckdb_1(compas):
    assert (
        compas.one("select tags['storage_version'] from duckdb_databases() where database_name = 'audit'") == "v1.0.0+"
    )


@pytest.mark.slow
def test_no_name_reaches_the_output_and_a_planted_one_is_found(compas, tmp_path):
    audited = compas.frame("select subject_id as id from compas_defendants")
    names = list(duckdb.read_csv(COMPAS).df().merge(audited).name[::50])
    assert len(names) > 100
    assert places_holding(compas.out, names) == []
    shutil.copy(compas.out / "audit.duckdb", tmp_path)
    with duckdb.connect(tmp_path / "audit.duckdb") as database:
        database.execute("update subjects set sex = ? where subject_id = 3", [names[-1]])
    assert "subjects" in places_holding(tmp_path, names)


@pytest.mark.parametrize("page", ["queries.md", "compas.md"])
def test_the_docs_queries_run_and_their_tables_are_current(compas, page):
    text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```sql\n(.*?)```\n\n?((?:\|.*?\|\n)*)", text, re.DOTALL)
    assert len(blocks) >= 8
    for query, table in blocks:
        rows = compas.rows(query)
        assert rows, query
        for line, row in zip(table.splitlines()[2:], rows if table else [], strict=True):
            for cell, value in zip(line.strip("| ").split(" | "), row, strict=True):
                # Trained models move a little between library builds.
                assert float(cell) == close(value, 0.011) if isinstance(value, float) else cell == str(value), query


@pytest.mark.slow
def test_plain_dbt_builds_the_same_tables(compas, tmp_path):
    for name in ("dbt_project", "models_ml", "expectations", "analyst", "data"):
        shutil.copytree(CHECKOUT / name, tmp_path / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    (tmp_path / "exports").mkdir()
    assert_same_tables(command(tmp_path, "run", program="dbt").ok(), compas)
    command(tmp_path, "docs", "generate", program="dbt").ok()
    assert "group_rates" in (tmp_path / "target" / "catalog.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("column", "value", "says"),
    [("decile_score", "11", '"11", line 3'), ("two_year_recid", "2", '"2", line 3'), ("id", "4", "unique")],
)
def test_a_corrupted_copy_fails_the_check(tmp_path, column, value, says):
    lines = COMPAS.read_text(encoding="utf-8").splitlines()
    cells = lines[2].split(",")
    cells[lines[0].split(",").index(column)] = value
    (tmp_path / "corrupt.csv").write_text("\n".join([*lines[:2], ",".join(cells), *lines[3:]]), encoding="utf-8")
    run = fairtab(CHECKOUT, "check", "--source", tmp_path / "corrupt.csv", "--junit", tmp_path / "junit.xml")
    assert run.status == 3
    assert f'column "{column}"' in run.said
    assert says in run.said
    failed = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase[failure]")
    assert failed
    assert all(column in case.get("name") for case in failed)


@pytest.mark.slow
def test_a_run_opens_no_network_connection(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "def record(event, arguments):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo', 'socket.gethostbyname', 'socket.sendto'):\n"
        f"        print(event, arguments, file=open({str(tmp_path / 'calls')!r}, 'a'), flush=True)\n"
        "        raise OSError('no network')\n"
        "sys.addaudithook(record)\n"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    command(CHECKOUT, "run", "--no-train", "--out", tmp_path / "out", env=environment).ok()
    assert not (tmp_path / "calls").exists()
    subprocess.run([sys.executable, "-c", "import socket; socket.getaddrinfo('127.0.0.1', 9)"], env=environment)
    assert (tmp_path / "calls").exists()


def test_propublicas_error_rates(tmp_path):
    query = "select tn, fp, fn, tp from confusion_counts where group_name[:2] in ('Af', 'Ca') order by group_name"
    assert example("error-rates", tmp_path).rows(query) == [(990, 805, 532, 1369), (1139, 349, 461, 505)]


def test_propublicas_regression(tmp_path):
    found = example("regression", tmp_path).frame("from regressions where analysis like 'flag%'").set_index("term")
    terms = ["intercept", "race: African-American", "sex: female", "priors_count"]
    assert list(found.coefficient[terms]) == close([-1.52554, 0.47721, 0.22127, 0.26895], 1e-5)
    assert found.standard_error[terms[1]] == close(0.06935, 1e-5)
    assert found.risk_ratio[terms[1]] == close(1.20, 0.005)
    assert set(found.n) == {6172}


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    """Figures from "An Introduction to Responsible Machine Learning"."""
    run = example("tutorial", tmp_path)

    def cells(model, split):
        where = f"(model, segment, attribute) = ('{model}', '{split}', 'race')"
        rows = run.rows(
            f"select accuracy, false_positive_rate, false_negative_rate from group_summary where {where} order by -n"
        )
        return rows[0] + rows[1]

    train, validation = (0.670707, 0.151214, 0.607945), (0.644518, 0.151163, 0.627907)
    assert cells("plain_logistic", "train") == close((0.682209, 0.288462, 0.343884, *train))
    assert cells("plain_logistic", "validation") == close((0.659878, 0.275000, 0.402390, *validation))
    assert cells("matched_fpr", "train") == close((0.639203, 0.149038, 0.549187, *train))
    assert cells("matched_fpr", "validation") == close((0.625255, 0.137500, 0.601594, *validation))
    assert run.one("select max(threshold) from policies where model = 'matched_fpr'") == close(0.591816, 1e-4)
    policy = """
        select threshold, probability, other_threshold, ignore_probability, ignore_probability * ignore_rate
        from policies where model = 'threshold_optimizer' order by group_name
    """
    assert run.rows(policy) == [
        close((0.5855, 2 / 3, 0.5318, 0.162586, 0.162586 * 0.175), 1e-4),
        close((0.4834, 0.991538, 0.4541, 0, 0), 1e-4),
    ]
    sizes = run.rows("select segment, n from confusion_counts where model = 'best' and attribute = 'all' order by 1")
    assert sizes == [("test", 792), ("train", 3694), ("validation", 792)]


@pytest.mark.xdist_group("compas")
def test_causes_and_alternatives(compas):
    """Recomputed with pandas, statsmodels and scikit-learn."""
    errors = "metric = 'false_positive_rate'"
    assert compas.one(f"select candidates from subgroup_searches where {errors}") == 297
    found = {
        row[0]: row[1:] for row in compas.rows(f"select subgroup, numerator, denominator from subgroups where {errors}")
    }
    assert found["juvenile_record = yes and race = African-American"] == (110, 144)
    assert found["priors = 6 or more"] == (214, 319)
    parts = compas.rows(f"select part from gap_parts where {errors} and attribute = 'race' order by term_position")
    assert [part for (part,) in parts] == pytest.approx([0.0465, 0.0418, 0.0048, 0.0020, -0.0007, 0.1089], abs=5e-5)
    told = dict(compas.rows("select feature, auc from proxies where attribute = 'race'"))
    assert [told["age"], told["priors_count"]] == pytest.approx([0.617, 0.611], abs=5e-4)
    assert told["all"] == pytest.approx(0.68, abs=0.01)
    accuracy, gap, before = compas.one("select value, gap, start_gap from alternative_results")
    assert accuracy >= 0.653 and gap <= 0.11 and before == pytest.approx(0.2032, abs=1e-4)


@pytest.mark.slow
def test_the_search_of_the_false_positive_rate_alone(tmp_path):
    keys = yaml.safe_load((CHECKOUT / "dbt_project.yml").read_bytes())["vars"]["audit"]
    keys |= {"source": str(COMPAS), "prepare": str(CHECKOUT / keys["prepare"]), "expectations": None}
    limits = [{"metric": "false_positive_rate", "ratio": [0.8, 1.25]}]
    run = audit(tmp_path, None, "run", "--no-train", **keys | {"limits": limits}).ok()
    assert run.rows("select candidates, significant from subgroup_searches") == [(297, 181)]
    assert run.rows("select count(*), count(*) filter (is_worse) from subgroups where found_against = 'everyone'") == [
        (19, 7)
    ]
    # The gap between young and old is far wider among those with no priors than among everyone.
    young, old = run.rows(
        "select avg((decile_score >= 5)::int) from subjects where excluded_by is null and two_year_recid = 0"
        " and priors_count = 0 and age_cat <> '25 - 45' group by age_cat order by age_cat desc"
    )
    assert run.rows("select subgroup, rate, peer_rate from subgroups where found_against = 'peers'") == [
        ("age_cat = Less than 25 and priors = none", pytest.approx(young[0]), pytest.approx(old[0]))
    ]
