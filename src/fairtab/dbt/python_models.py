"""What the dbt Python models do. Each takes DuckDB relations, and returns a table."""

from itertools import pairwise

import pyarrow as pa
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyConnection, DuckDBPyRelation

from fairtab import background
from fairtab.config import AuditFile, name_key
from fairtab.config.loading import from_json
from fairtab.config.suites import own_suites
from fairtab.dbt import computing
from fairtab.dbt.session import SESSION
from fairtab.errors import UsageError
from fairtab.reader.records import scan

BATCH_ROWS = 200_000
MAX_SUITE_ROWS, MAX_SUITE_VALUES = 20_000_000, 2_000_000


def _audit_file(reading: DuckDBPyRelation) -> AuditFile:
    ((audit, folder),) = reading.select("audit, folder").fetchall()
    return from_json(audit, folder)


def check_data(reading: DuckDBPyRelation, profile: DuckDBPyRelation, values: DuckDBPyRelation) -> pa.Table:
    with SESSION.keeping_errors():
        file = _audit_file(reading)
        checks = background.start(computing.check_profile, profile.to_arrow_table())()
        for suite in own_suites(file):
            for column in dict.fromkeys(each["kwargs"]["column"] for each in suite.expectations):
                checks += background.start(computing.check_column, suite, column, _values_of(column, values))()
        SESSION.checks = checks
    for check in SESSION.checks:
        if not check.passed:
            SESSION.tell_terminal(f"{check.severity.capitalize()}: {check.message}")
    stored = ("name", "severity", "passed", "observed")
    return pa.Table.from_pylist(
        [{"position": place} | {key: getattr(each, key) for key in stored} for place, each in enumerate(SESSION.checks)]
    )


def _values_of(column: str, values: DuckDBPyRelation) -> pa.Table:
    own = values.filter(ColumnExpression("column_name").isin(*map(ConstantExpression, {column, name_key(column)})))
    counted = own.select("value, as_typed, times, line").limit(MAX_SUITE_VALUES + 1).to_arrow_table()
    # A suite would pass on a column without values.
    if not counted and values.limit(1).fetchall():
        raise UsageError(f'A suite checks the column "{column}", which was not counted. Use `fairtab run`.')
    if counted["times"].to_numpy().sum() > MAX_SUITE_ROWS:
        raise UsageError(f"Your own suites can check at most {MAX_SUITE_ROWS:,} rows. Remove `expectations`.")
    if len(counted) > MAX_SUITE_VALUES:
        raise UsageError(
            f'Your own suites can check at most {MAX_SUITE_VALUES:,} different values in a column, and "{column}" has '
            "more. Check a rounded copy of it, or a yes or no about it, that you make in `prepare`."
        )
    return counted


def fit_scores(reading: DuckDBPyRelation, counts: DuckDBPyRelation, persons: DuckDBPyRelation) -> pa.Table:
    with SESSION.keeping_errors():
        audit, fits = _audit_file(reading).audit, []
        for studies in _batches_of_studies(counts):
            table = counts.filter(studies).order("study, cell").to_arrow_table()
            if audit.person:
                # There can be too many to hold, so they pass through this process in batches.
                batches = persons.filter(studies).order("study, person").to_arrow_reader(BATCH_ROWS)
                fits.append(computing.fit_scores(audit, table, batches))
            else:
                fits.append(background.start(computing.fit_scores, audit, table, None)())
        return pa.concat_tables(fits)


def _batches_of_studies(counts: DuckDBPyRelation) -> list[str]:
    """Conditions that each take whole studies, of about BATCH_ROWS rows together."""
    firsts, rows = [0], 0
    for study, size in counts.aggregate("study, count(*)").order("study").fetchall():
        if rows >= BATCH_ROWS:
            firsts, rows = [*firsts, study], 0
        rows += size
    return [f"study >= {first} and study < {end}" for first, end in pairwise([*firsts, 2**31 - 1])]


def fit_controls(reading: DuckDBPyRelation, counts: DuckDBPyRelation, groups: DuckDBPyRelation) -> pa.Table:
    with SESSION.keeping_errors():
        tables = counts.to_arrow_table(), groups.to_arrow_table()
        return background.start(computing.fit_controls, _audit_file(reading).audit, *tables)()


def fit_parts(reading: DuckDBPyRelation, counts: DuckDBPyRelation, groups: DuckDBPyRelation) -> pa.Table:
    with SESSION.keeping_errors():
        tables = counts.to_arrow_table(), groups.to_arrow_table()
        return background.start(computing.fit_parts, _audit_file(reading).audit, *tables)()


def solve_frontiers(counts: DuckDBPyRelation) -> pa.Table:
    """Model by model, since fifty models' scores together can take gigabytes."""
    models = [ConstantExpression(name) for (name,) in counts.select("model").distinct().order("model").fetchall()]
    parts = [counts.filter(ColumnExpression("model") == model) for model in models] or [counts]
    return pa.concat_tables(background.start(computing.solve_frontiers, part.to_arrow_table())() for part in parts)


def train(
    connection: DuckDBPyConnection, reading: DuckDBPyRelation, people: DuckDBPyRelation, groups: DuckDBPyRelation
) -> DuckDBPyRelation:
    results = SESSION.private_folder / "training_results.parquet"
    with SESSION.keeping_errors():
        computing.train(_audit_file(reading), people.order("position").df(), groups.df(), results)
    return connection.sql(f"from {scan(results)}")
