"""Runs a build's compiled SQL again, on other counts. Past the counts, that SQL knows nothing of the audit's rows."""

import re
from pathlib import Path

from duckdb import DuckDBPyConnection

RELATION = re.compile(r'"(?:audit|scratch)"\."(?:main|work)"\."(\w+)"')
# It repeats each count for every group that it belongs to.
VIEWS = {"group_counts"}


class Compiled:
    def __init__(self, project: Path) -> None:
        folder = project / "target" / "compiled" / "fairtab" / "dbt_project" / "package" / "models"
        self._sql = {path.stem: path.read_text(encoding="utf-8") for path in folder.rglob("*.sql")}

    def build(self, connection: DuckDBPyConnection, *names: str) -> None:
        """Builds these models, and those that they need, in the current schema. What is there already is an input."""
        query = "select table_name from information_schema.tables"
        query += " where table_catalog = current_database() and table_schema = current_schema()"
        built = {name for (name,) in connection.sql(query).fetchall()}

        def build(name: str) -> None:
            if name not in built:
                for parent in RELATION.findall(self._sql[name]):
                    build(parent)
                kind = "view" if name in VIEWS else "table"
                connection.execute(f"create {kind} {name} as " + RELATION.sub(r"\1", self._sql[name]))
                built.add(name)

        for name in names:
            build(name)
