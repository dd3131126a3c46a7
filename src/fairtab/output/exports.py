"""Writes the aggregate tables as CSV files, and each policy as a query."""

from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from fairtab.output.tables import aggregate_tables
from fairtab.quoting import identifier, literal


def built_tables(connection: DuckDBPyConnection, names: list[str]) -> list[str]:
    present = {name for (name,) in connection.sql("show tables").fetchall()}
    return [name for name in names if name in present]


def _inert(column: str) -> str:
    """A spreadsheet runs text that starts like a formula; an apostrophe stops it. Signed numbers need none."""
    is_formula = rf"regexp_matches({column}, '^\s*[-=+@]|^[\t\r]') and not regexp_full_match({column}, '[-+]\d*\.?\d+')"
    return f"if({is_formula}, '''' || {column}, {column}) as {column}"


def write_csv(connection: DuckDBPyConnection, table: DuckDBPyRelation, path: Path) -> None:
    columns = [
        _inert(identifier(column)) if str(kind) == "VARCHAR" else identifier(column)
        for column, kind in zip(table.columns, table.types, strict=True)
    ]
    connection.execute(f"copy (select {', '.join(columns)} from ({table.sql_query()})) to {literal(path)}")


def filled_tables(connection: DuckDBPyConnection) -> list[str]:
    """The aggregate tables that apply to this audit. One with no rows does not, and gets no file."""
    return [name for name in built_tables(connection, aggregate_tables()) if connection.table(name).limit(1).fetchall()]


def write_tables(connection: DuckDBPyConnection, names: list[str], folder: Path, work: str) -> None:
    """`work` is the working schema."""
    for name in names:
        write_csv(connection, connection.table(name), folder / f"{name}.csv")
    if "policies" in names:
        (folder / "policies").mkdir()
        for model, query in connection.sql(f"select model, query from {work}.policy_queries").fetchall():
            (folder / "policies" / f"{model}.sql").write_text(query, encoding="utf-8")
