"""The steps of `fairtab check` and `fairtab run`, in order."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairtab import progress
from fairtab.checks.results import Check, require_passed
from fairtab.config import AuditFile, EngineSource
from fairtab.dbt import engines, runner
from fairtab.dbt import project as dbt_project
from fairtab.dbt.compiled import Compiled
from fairtab.dbt.memory import require_usable_limit
from fairtab.dbt.session import SESSION
from fairtab.errors import UsageError
from fairtab.findings.results import Results
from fairtab.output import database, exports, retiring
from fairtab.output.baseline import Baseline, read_baseline
from fairtab.output.publishing import DATABASE, REPORT, Output
from fairtab.reader.columnar import parquet_files
from fairtab.report import writing_report
from fairtab.report.index import write_index
from fairtab.summary import write_summary
from fairtab.workspace import Workspace

MANY_MODELS = 6
LARGE_SOURCE_BYTES = 10_000_000


@dataclass(frozen=True)
class Finished:
    results: Results
    checks: list[Check]
    folder: Path


def source_name(file: AuditFile) -> str:
    source = file.audit.source
    return source.table if isinstance(source, EngineSource) else Path(source).name


@contextmanager
def _session() -> Iterator[Path]:
    """Yields a private folder for what must not reach the output."""
    require_usable_limit()
    with Workspace() as folder, closing(SESSION):
        SESSION.is_plain_dbt = False
        yield folder


def check(file: AuditFile) -> list[Check]:
    return _past_limits(file) or _checks(file, "Checking", {})


def _checks(file: AuditFile, title: str, settings: dict[str, Any]) -> list[Check]:
    with _session() as folder:
        # Nothing is kept, so no row need be written.
        file = AuditFile(file.audit.model_copy(update={"store_rows": False}), file.folder)
        _lay_out_and_read(file, folder / "dbt", folder / "dbt", {"train": False, **settings})
        runner.run_models(folder / "dbt", title, "--select=+data_checks", database=folder / DATABASE)
        return SESSION.checks


def _past_limits(file: AuditFile) -> list[Check]:
    """The limits are checked on the counts, which for many models of a large table take minutes. One model's do."""
    source = file.audit.source
    if isinstance(source, EngineSource) or len(file.audit.models) < MANY_MODELS:
        return []
    if sum(path.stat().st_size for path in parquet_files(file.folder, source)) < LARGE_SOURCE_BYTES:
        return []
    without_suites = AuditFile(file.audit.model_copy(update={"expectations": []}), file.folder)
    checks = _checks(without_suites, "Checking the size", {"counts_first_model_only": True})
    return [each for each in checks if each.is_limit and each.is_failure]


def run(
    whole: AuditFile,
    root: Path,
    outcome: str | None,
    *,
    train: bool,
    keeps_source: bool = False,
    baseline: Path | None = None,
) -> Iterator[Finished]:
    """Audits each outcome, or the one named. With `keeps_source`, the source is temporary, so plain dbt gets a copy."""
    files = whole.by_outcome(outcome)
    linked = {
        name: each.words
        for name, each in whole.audit.outcomes.items()
        if name in files or (root / name / REPORT).exists()
    }
    # Read first, since a baseline may be the folder that is about to be replaced.
    baselines = {name: read_baseline(baseline / name, file.audit) for name, file in files.items() if baseline}
    for name, file in files.items():
        if not file.audit.models and not file.audit.amounts and not (train and isinstance(file.audit.source, str)):
            raise UsageError("Without training there is nothing to audit, and this audit has no `models`.")
        others = {other: words for other, words in linked.items() if other != name} if name else None
        keeps_rows = keeps_source and file.audit.store_rows
        yield _run(file, root / name, others, baselines.get(name), train=train, keeps_source=keeps_rows)
    retiring.clear_earlier(whole.audit, root)
    write_index(whole.audit, root)


def _run(
    file: AuditFile,
    folder: Path,
    others: dict[str, str] | None,
    baseline: Baseline | None,
    *,
    train: bool,
    keeps_source: bool,
) -> Finished:
    require_passed(_past_limits(file), source_name(file))
    output = Output(folder.resolve())
    with output.held(), _session() as private:
        _lay_out_and_read(
            file, output.project, output.folder / "dbt", {"train": train, "baseline": baseline and baseline.run_at}
        )
        if baseline:
            baseline.lay_out(output.project)
        output.protect(SESSION.source.files if SESSION.source else [])
        # DuckDB cannot write under a folder with ? in its name: it takes the rest of the path for options.
        new = (private if "?" in str(output.folder) else output.staged) / DATABASE
        with database.replacing(output.folder / DATABASE, new) as SESSION.guard.indexes:
            runner.run_models(output.project, "Building", database=new)
            require_passed(checks := SESSION.checks, source_name(file))
            if baseline and SESSION.connection:
                baseline.require_references(SESSION.connection)
            with progress.steps("Writing the report"):
                results = _export(file, output, others)
            SESSION.close()
            shutil.move(new, output.staged / DATABASE)
            dbt_project.tidy(output.project)
            if keeps_source:
                dbt_project.keep_source(file, output.project, output.folder / "dbt")
            output.make_ready()
        output.publish()
    return Finished(results, checks, folder)


def _export(file: AuditFile, output: Output, other_outcomes: dict[str, str] | None) -> Results:
    connection = SESSION.connection
    assert connection
    work = "audit.work" if file.audit.store_rows and isinstance(file.audit.source, str) else "scratch.work"
    results = Results.read(connection, names := exports.filled_tables(connection))
    results.other_outcomes = other_outcomes
    with connection.cursor() as cursor, ThreadPoolExecutor(1) as beside:
        tables = beside.submit(exports.write_tables, cursor, names, output.staged, work)
        with writing_report(results, output.staged / REPORT, dbt_project.sql_files(output.project)):
            write_summary(connection, results, Compiled(output.project), output.staged, work)
        tables.result()
    # Closing would do this too, but says nothing if the disk is full.
    connection.execute("checkpoint")
    return results


def _lay_out_and_read(file: AuditFile, project: Path, home: Path, settings: dict[str, Any]) -> None:
    if isinstance(file.audit.source, EngineSource):
        if settings["train"] and (file.audit.challengers or file.audit.mitigations):
            progress.say("Training is off, because the rows stay in the other engine.")
        dbt_project.lay_out(file, project, home, {**settings, "train": False, **engines.run_settings(file)})
        SESSION.fetched = engines.count_there(file, project, runner.run_and_fetch)
    else:
        with progress.steps(f"Reading {source_name(file)}"):
            source = SESSION.read(file)
        is_repetitive = not file.audit.store_rows and not file.audit.prepare and source.is_repetitive()
        dbt_project.lay_out(file, project, home, {**settings, "is_repetitive": is_repetitive})
