"""DuckDB spills most of what passes its 1 GB, but not all. A statement that fails for that runs again with more."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import duckdb

from fairtab.errors import UsageError

Result = TypeVar("Result")

FURTHER_LIMITS = ("2GB", "3GB")


def require_usable_limit() -> None:
    if (limit := os.environ.get("FAIRTAB_MEMORY")) is None:
        return
    try:
        with duckdb.connect(config={"memory_limit": limit, "temp_directory": ""}) as connection:
            connection.execute("create table trial as from range(500_000)")
    except duckdb.Error:
        raise UsageError(f'FAIRTAB_MEMORY is "{limit}". Give enough, with a unit, as in 8GB.') from None


class Memory:
    """Of one database, whose statements run on several threads."""

    def __init__(self) -> None:
        self._lock, self._raised = threading.Lock(), 0

    def run(self, cursor: duckdb.DuckDBPyConnection, statement: Callable[[], Result]) -> Result:
        while True:
            raised = self._raised
            try:
                return statement()
            except duckdb.OutOfMemoryException:
                if os.environ.get("FAIRTAB_MEMORY") or not self._raise_past(raised, cursor):
                    raise

    def _raise_past(self, raised: int, cursor: duckdb.DuckDBPyConnection) -> bool:
        """False at the last limit, and within a transaction, which the failure has ended."""
        with self._lock, suppress(duckdb.Error):
            if raised < len(FURTHER_LIMITS):
                self._raised = max(self._raised, raised + 1)
                cursor.execute(f"set memory_limit = '{FURTHER_LIMITS[self._raised - 1]}'")
                return True
        return False
