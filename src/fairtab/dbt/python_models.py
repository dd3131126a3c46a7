"""What the dbt Python models do. Each takes DuckDB relations, and returns a table."""

from itertools import pairwise

import pyarrow as pa
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation

from fairtab import background
from fairtab.config import AuditFile, name_key
from fairtab.config.loading import from_json
from fairtab.config.suites import suite_columns
from fairtab.dbt import computing
from fairtab.dbt.session import SESSION
from fairtab.errors import UsageError

BATCH_ROWS = 200_000


def _audit_file(reading: DuckDBPyRelation) -> AuditFile:
    ((audit, folder),) = reading.select("audit, folder").fetchall()
    return from_json(audit, folder)


def check_data(reading: DuckDBPyRelation, profile: DuckDBPyRelation, values: DuckDBPyRelation) -> pa.Table:
    with SESSION.keeping_errors():
        file = _audit_file(reading)
        checked = _checked_values(values, suite_columns(file))
        SESSION.checks = background.start(computing.validate, file, profile.to_arrow_table(), checked)()
    for check in SESSION.checks:
        if not check.passed:
            SESSION.tell_terminal(f"{check.severity.capitalize()}: {check.message}")
    stored = ("name", "severity", "passed", "observed")
    return pa.Table.from_pylist(
        [{"position": place} | {key: getattr(each, key) for key in stored} for place, each in enumerate(SESSION.checks)]
    )


def _checked_values(values: DuckDBPyRelation, columns: list[str]) -> pa.Table:
    if not columns:
        return values.limit(0).to_arrow_table()
    names = {each for name in columns for each in (name, name_key(name))}
    checked = values.filter(ColumnExpression("column_name").isin(*map(ConstantExpression, names))).to_arrow_table()
    counted = set(map(name_key, checked["column_name"].unique().to_pylist()))
    # A suite would pass on a column without values.
    for name in columns if checked or values.limit(1).fetchall() else []:
        if name_key(name) not in counted:
            raise UsageError(f'A suite checks the column "{name}", which was not counted. Use `fairtab run`.')
    return checked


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
    return background.start(computing.solve_frontiers, counts.to_arrow_table())()


def train(reading: DuckDBPyRelation, people: DuckDBPyRelation, groups: DuckDBPyRelation) -> pa.Table:
    with SESSION.keeping_errors():
        results = computing.train(_audit_file(reading), people.order("position").df(), groups.df())
        return pa.Table.from_pandas(results, preserve_index=False)
