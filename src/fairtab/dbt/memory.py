"""DuckDB spills most of what passes its 1 GB. A statement that fails for the rest runs again alone, then with more."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
        raise UsageError(f'FAIRTAB_MEMORY is "{limit}". Give 100MB or more, with a unit, as in 8GB.') from None


class Memory:
    """Of one database. Its statements run side by side and share the limit, until one of them has too little."""

    def __init__(self) -> None:
        self._changed, self._running, self._takes_turns = threading.Condition(), 0, False
        self._further_limits = list(FURTHER_LIMITS)

    def run(self, cursor: duckdb.DuckDBPyConnection, statement: Callable[[], Result]) -> Result:
        while True:
            with self._turn() as is_alone:
                try:
                    return statement()
                except duckdb.OutOfMemoryException:
                    if not self._make_room(cursor, is_alone=is_alone):
                        raise

    @contextmanager
    def _turn(self) -> Iterator[bool]:
        with self._changed:
            self._changed.wait_for(lambda: not (self._takes_turns and self._running))
            self._running += 1
            is_alone = self._takes_turns
        try:
            yield is_alone
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def _make_room(self, cursor: duckdb.DuckDBPyConnection, *, is_alone: bool) -> bool:
        """False at the last limit, and within a transaction, which the failure has ended and which takes no query."""
        self._takes_turns = True
        if is_alone and (os.environ.get("FAIRTAB_MEMORY") or not self._further_limits):
            return False
        with suppress(duckdb.Error):
            cursor.execute(f"set memory_limit = '{self._further_limits.pop(0)}'" if is_alone else "select 1").fetchall()
            return True
        return False
