"""DuckDB spills most of what passes its 1 GB, but not all. A statement that fails for that runs again with more."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import duckdb

Result = TypeVar("Result")

FURTHER_LIMITS = ("2GB", "3GB")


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
