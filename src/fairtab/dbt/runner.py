"""Runs dbt in this process, and turns its failures into messages. dbt is imported here alone, on first use."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from typing import Any

from fairtab import progress
from fairtab.dbt.project import ANALYST_FOLDER, CHECKOUT_FOLDER, PREPARE_MODEL
from fairtab.dbt.remembering import remembering
from fairtab.dbt.session import SESSION
from fairtab.errors import UsageError

Fetched = tuple[list[str], list[Sequence[Any]]]
"""Column names and rows."""

# What to say when a model that holds the user's own SQL fails.
USERS_SQL = {
    PREPARE_MODEL: "The `prepare` query failed",
    "source_columns": "The `prepare` query failed",
    "stg_source": "The source cannot be read",
    **dict.fromkeys(
        ["stg_named", "stg_rows", "score_ranges", "row_counts", "source_counts", "suite_values"],
        "Reading the source, `prepare` or `keep` failed",
    ),
}
TYPE_HINT = (
    "A column is compared as numbers only if all its values are numbers. "
    "Correct the others, or write try_cast(COLUMN as double)."
)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """Settings meant for the user's other dbt projects must not redirect or thin out this one."""
    before = dict(os.environ)
    for flag in ("TARGET", "EMPTY", "SAMPLE", "DEFER", "STATE", "WARN_ERROR", "WARN_ERROR_OPTIONS", "FAIL_FAST"):
        for prefix in ("DBT_", "DBT_ENGINE_"):
            os.environ.pop(prefix + flag, None)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _invoke(project: Path, title: str, arguments: list[str], variables: dict[str, str]) -> Any:
    """`dbt run`, quietly and with no log file, which could hold the data's values or a server's address."""
    from dbt.cli.main import dbtRunner

    quiet = ["--log-level=none", "--log-level-file=none", "--no-write-json", "--no-partial-parse", "--no-use-colors"]
    places = [f"--project-dir={project}", "--target-path=target", f"--log-path={project / 'target'}"]
    with ExitStack() as stack, remembering():
        stack.enter_context(_environment({**variables, "DO_NOT_TRACK": "1"}))
        bars: list[progress.Steps] = []

        def on_event(event: Any) -> None:
            if event.info.name == "ConcurrencyLine":
                bars.append(stack.enter_context(progress.steps(title, event.data.node_count)))
            elif event.info.name == "LogStartLine" and bars:
                bars[0].start(event.data.node_info.node_name)
            elif event.info.name == "LogModelResult" and bars:
                bars[0].end(event.data.node_info.node_name)

        outcome = dbtRunner(callbacks=[on_event]).invoke(["run", *quiet, *places, *arguments])
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise KeyboardInterrupt
        return outcome


def _require_built(outcome: Any, stray_values: Sequence[str] = ()) -> None:
    for result in outcome.result:
        if result.status == "error":
            raise _model_failure(result.node.name, result.node.original_file_path, result.message, stray_values)


def run_models(project: Path, title: str, *arguments: str, database: Path) -> None:
    """Returns also where the data failed a check: the session has the checks."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager

    # The adapter would otherwise go on using an earlier run's closed connection.
    DuckDBConnectionManager.close_all_connections()
    with chdir(project):
        # Relative, because the adapter reads the path as a URL, in which # in a folder's name would end it.
        variables = {"FAIRTAB_DATABASE": os.path.relpath(database)}
        outcome = _invoke(project, title, ["--profiles-dir=.", "--profile=fairtab", *arguments], variables)
    if SESSION.error:
        raise SESSION.error
    if outcome.exception:
        raise _start_failure(outcome.exception)
    if not any(check.is_failure for check in SESSION.checks):
        _require_built(outcome, SESSION.source.stray_values if SESSION.source else [])


def run_and_fetch(project: Path, models: Sequence[str], arguments: list[str]) -> dict[str, Fetched]:
    """Builds models in another engine, fetches their rows, and drops all that it built there."""
    from dbt.adapters.factory import FACTORY

    selection = "--select=" + " ".join(f"+{name}" for name in models)
    outcome = _invoke(project, "Counting in the engine", [*arguments, selection], {})
    if outcome.exception:
        raise UsageError(f"The engine cannot be used: {str(outcome.exception).strip()}")
    (adapter,) = FACTORY.adapters.values()
    done = [result.node for result in outcome.result if result.status == "success"]
    built = {node.name: node for node in done if node.resource_type == "model"}
    with adapter.connection_named("fetch"):
        try:
            _require_built(outcome)
            # Straight from the cursor, because dbt's own tables guess types from text.
            cursors = ((name, adapter.add_query(f"select * from {built[name].relation_name}")[1]) for name in models)
            return {name: ([each[0] for each in cursor.description], cursor.fetchall()) for name, cursor in cursors}
        finally:
            for node in reversed(built.values()):
                kind = node.config.materialized.removeprefix("audit_")
                adapter.execute(f"drop {kind} if exists {node.relation_name}", auto_begin=True)
                adapter.commit_if_has_connection()


def _start_failure(error: BaseException) -> BaseException:
    text = str(error).strip()
    if PREPARE_MODEL in text or ANALYST_FOLDER in text:
        return UsageError(f"dbt cannot read your SQL: {text}{_macro_hint(text)}")
    return error


def _macro_hint(text: str) -> str:
    hint = (
        "\n`fairtab run` builds with its own macros only. Put a macro of yours at the top of the model that calls it."
    )
    return hint if "is undefined" in text else ""


def _model_failure(name: str, path: str, message: str, stray_values: Sequence[str]) -> Exception:
    cause = re.split(r"\n\s*(?:LINE \d+:|compiled code at|> in )", message.partition("\n")[2] or message)[0].strip()
    if "Out of Memory Error" in message:
        return UsageError(f"The step {name} needs more memory. Allow it, as in FAIRTAB_MEMORY=8GB fairtab run.")
    if Path(path).parts[0] == ANALYST_FOLDER:
        return UsageError(f"Your model dbt/{path} failed: {cause}{_macro_hint(cause)}")
    if Path(path).parts[0] == CHECKOUT_FOLDER:
        return UsageError(f"Your model {Path(ANALYST_FOLDER, *Path(path).parts[1:])} failed: {cause}")
    if name in USERS_SQL and message.startswith("Compilation Error"):
        return UsageError(cause)
    if name in USERS_SQL:
        is_about_types = "VARCHAR" in cause or "convert string" in cause
        cause += (
            "\nIn SQL, write a date as '2025-01-31', however the file spells it." if "field format" in cause else ""
        )
        return UsageError(
            "\n".join([f"{USERS_SQL[name]}: {cause}", *([*stray_values, TYPE_HINT] if is_about_types else [])])
        )
    return RuntimeError(f"The dbt model {name} failed: {message}")
