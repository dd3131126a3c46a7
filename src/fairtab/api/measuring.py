"""`fairtab.measure`: the dbt package's SQL on arrays, in the caller's process."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from fairtab import progress
from fairtab.api import arrays
from fairtab.api.tables import Tables
from fairtab.checks.general import general_checks, place
from fairtab.checks.results import Check, require_passed
from fairtab.config import Audit, AuditFile, name_key
from fairtab.config.loading import validate
from fairtab.dbt.package import Package
from fairtab.errors import DataError, UsageError
from fairtab.findings.overview import overview
from fairtab.findings.results import Results
from fairtab.findings.rows import Rows
from fairtab.output.exports import built_tables
from fairtab.output.tables import aggregate_tables
from fairtab.reader import needs_of
from fairtab.reader.frames import as_table, query_of
from fairtab.resources import PACKAGE
from fairtab.workspace import Workspace

SOURCE = "data"
GIVEN = "given"
MODELS = PACKAGE / "models"
ByGroup = Mapping[str, Any] | None


def measure(
    *,
    groups: Any,
    flag_is: str | None = None,
    decision: Any = None,
    score: Any = None,
    flag: str | None = None,
    outcome: Any = None,
    positive: Any = None,
    negative: Any = None,
    flagged: Any = None,
    unflagged: Any = None,
    classes: Sequence[Any] | None = None,
    amount: Any = None,
    higher_is: str | None = None,
    actual: Any = None,
    blank: str | None = None,
    reference: ByGroup = None,
    bands: ByGroup = None,
    missing: ByGroup = None,
    known: ByGroup = None,
    merge: ByGroup = None,
    intersections: Sequence[Sequence[str]] = (),
    by: Any = None,
    every: str | None = None,
    weight: Any = None,
    count: Any = None,
    person: Any = None,
    limits: Sequence[Mapping[str, Any]] = (),
) -> Tables:
    """Audits a `decision`, or a `score` with its `flag`, such as ">= 0.5", or an `amount`. Rows go by position.

    `groups` is one column, a frame, or a mapping of names to columns; so is `decision` or `score`, for several models.
    `flag_is` says whether being flagged is "adverse" or "favourable" for the person; `higher_is` says so of more
    of an amount, and `actual` has the true amounts where it is an estimate. `classes` are a decision's, best first.
    `positive` and `negative` are the outcome's labels, and `flagged` and `unflagged` the decision's, unless those are
    1 and 0, true and false, or yes and no. `reference`, `bands`, `missing`, `known` and `merge` go by a group column's
    name. `every` cuts a `by` of dates into periods. The rest are as in the audit file.
    """
    if sum(each is not None for each in (decision, score, amount)) != 1:
        raise UsageError("Give either `decision`, or `score` and `flag`, or `amount` and `higher_is`.")
    strays = (higher_is, actual) if amount is None else (flag, flag_is, flagged, unflagged, classes, outcome)
    if any(each is not None for each in strays):
        raise UsageError("`higher_is` and `actual` go with `amount`, and flags, classes and outcomes do not.")
    if outcome is None and (positive is not None or negative is not None):
        raise UsageError(
            "`positive` and `negative` are the outcome's labels. A decision's are `flagged` and `unflagged`."
        )
    if decision is not None and positive is not None and flagged is None and classes is None:
        raise UsageError("`positive` is the outcome's label. Also say which decisions predict it, as in flagged=1.")
    if every and by is None:
        raise UsageError("`every` needs dates under `by`.")
    columns = arrays.named("groups", groups, "group")
    settings = {"reference": reference, "bands": bands, "missing": missing, "known": known, "merge": merge}
    keys: dict[str, Any] = {"source": SOURCE, "flag_is": flag_is, "groups": _groups(list(columns), settings)}

    def add(name: str, values: Any) -> str:
        while name_key(name) in map(name_key, columns):
            name += " values"
        columns[name] = values
        return name

    if amount is None:
        kind, given = ("decision", decision) if score is None else ("score", score)
        rule = {"flag": flag, "positive": flagged, "negative": unflagged, "classes": classes, "blank": blank}
        named = arrays.named(kind, given, kind)
        keys |= {"models": {name: {kind: add(name, each), **rule} for name, each in named.items()}, "limits": limits}
    else:
        true = None if actual is None else add("actual", arrays.column("actual", actual))
        rule = {"higher_is": higher_is, "actual": true, "limit": limits, "blank": blank}
        named = arrays.named("amount", amount, "amount")
        keys["amounts"] = {name: {"column": add(name, each), **rule} for name, each in named.items()}
    for name, values in {"outcome": outcome, "by": by, "weight": weight, "count": count, "person": person}.items():
        keys[name] = None if values is None else add(name, arrays.column(name, values))
    keys["outcome"] = keys["outcome"] and {"column": keys["outcome"], "positive": positive, "negative": negative}
    keys["by"] = {"column": keys["by"], "every": every} if every else keys["by"]
    keys["intersections"] = intersections
    arrays.require_matching(columns)
    return _measure(validate(json.loads(json.dumps(keys, default=_plain)), "measure"), arrays.as_series(columns))


def _plain(value: Any) -> Any:
    """Labels and edges often come from NumPy."""
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, set | range) else str(value)


def _groups(names: list[str], settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    groups: dict[str, dict[str, Any]] = {name: {} for name in names}
    for key, given in settings.items():
        if given is not None and not (isinstance(given, Mapping) and set(map(str, given)) <= groups.keys()):
            raise UsageError(f"`{key}` goes by a group column's name, as in {{{names[0]!r}: ...}}. They are: {names}")
        for name, value in (given or {}).items():
            groups[str(name)][key] = value
    return groups


def _measure(audit: Audit, columns: dict[str, Any]) -> Tables:
    with Workspace() as folder:
        settings = {"autoinstall_known_extensions": "false", "temp_directory": str(folder)}
        with duckdb.connect(config={**settings}) as connection:
            given = as_table(columns)
            connection.register(GIVEN, given)
            query = query_of(connection, GIVEN, list(columns), needs_of(AuditFile(audit, Path()), SOURCE))
            try:
                results, checks = audit_rows(audit, query, lambda: connection.cursor().register(GIVEN, given))
            except DataError as error:
                if any(f'"{model.decision}"' in str(error) for model in audit.models.values()):
                    error.add_note("`measure` takes a decision's labels as `flagged` and `unflagged`.")
                raise
            tables = Tables(
                {name: connection.table(name).df() for name in built_tables(connection, aggregate_tables(MODELS))}
            )
    tables.overview = overview(results, checks)
    for warning in tables.overview.warnings:
        progress.say(f"Warning: {warning}")
    return tables


def audit_rows(
    audit: Audit, query: str, cursor: Callable[[], duckdb.DuckDBPyConnection]
) -> tuple[Results, list[Check]]:
    """Checks the query's rows, and builds the package's tables from them."""
    with cursor() as connection:
        connection.execute(f"create view {SOURCE} as {query}")
        package = Package(audit.model_dump(mode="json", exclude_none=True) | {"source": {"ref": SOURCE}}, cursor)
        package.build(names := ["general_checks", "data_profile"])
        judged, profile = (connection.table(name).to_arrow_table().to_pylist() for name in names)
        checks = general_checks(profile, {place(row) for row in judged if not row["passed"]})
        require_passed(checks, str(audit.source))
        package.build(names := aggregate_tables(MODELS))
        results = Results.read(connection, built_tables(connection, names))
    results.tables["audit_run"] = Rows.of(pa.table({"audit": [audit.model_dump_json(exclude_none=True)]}))
    return results, checks
