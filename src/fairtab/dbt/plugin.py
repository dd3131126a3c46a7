"""The dbt-duckdb plugin behind the source `input`. Only dbt imports this."""

import secrets
import threading
from functools import partial
from typing import Any

import duckdb
import pyarrow as pa
from dbt.adapters.duckdb.environments.local import DuckDBCursorWrapper
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.invocation import get_invocation_id

from fairtab.config.loading import from_json
from fairtab.dbt.inputs import create_input
from fairtab.dbt.session import SESSION

_execute = DuckDBCursorWrapper.execute


def _execute_with_room(cursor: Any, *arguments: Any, **options: Any) -> Any:
    statement = partial(_execute, cursor, *arguments, **options)
    return SESSION.memory.run(cursor._cursor, statement) if SESSION.connection else statement()


# A plugin has no hook for a statement that fails.
DuckDBCursorWrapper.execute = _execute_with_room


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, _: dict[str, Any]) -> None:
        self._lock, self._invocation = threading.Lock(), get_invocation_id()

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        SESSION.connect(conn)

    def configure_cursor(self, cursor: duckdb.DuckDBPyConnection) -> None:
        """dbt keeps its connection from one call in a process to the next, which must read the source anew."""
        if self._invocation != get_invocation_id():
            self._invocation = get_invocation_id()
            cursor.execute("drop schema if exists scratch.input cascade")
            SESSION.forget_source()

    def load(self, source_config: Any) -> pa.Table:
        assert SESSION.connection
        with self._lock, SESSION.connection.cursor() as cursor:
            try:
                with SESSION.keeping_errors():
                    file = from_json(source_config["audit"], source_config["folder"])
                    create_input(cursor, source_config.identifier, file, source_config["folder"])
            except RuntimeError:
                # The SQL and the docs can be written without the source.
                if get_flags().WHICH not in {"compile", "generate"}:
                    raise
        # dbt-duckdb would copy what this returns, and a view can leave the rows in their file. So it gets a stand-in.
        source_config.schema, source_config.identifier = "main", f"stand_in_{secrets.token_hex(4)}"
        return pa.table({"unused": [0]})
