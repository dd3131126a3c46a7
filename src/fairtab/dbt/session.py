"""What one dbt invocation shares with its caller: the source, the checks' messages, and any error, as objects."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from fairtab import progress
from fairtab.checks.results import Check
from fairtab.config import AuditFile
from fairtab.dbt.memory import Memory
from fairtab.errors import FairtabError
from fairtab.output.guard import Guard
from fairtab.quoting import literal
from fairtab.reader import Source, read_audit_source
from fairtab.workspace import Workspace


def _sha256(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


class Session:
    def __init__(self) -> None:
        self._begin()

    def _begin(self) -> None:
        self.connection: duckdb.DuckDBPyConnection | None = None
        self.source: Source | None = None
        self.sha256: Future[str] | None = None
        self.fetched: dict[str, pa.Table] = {}
        """The counts that another engine made."""
        self.checks: list[Check] = []
        self.error: FairtabError | None = None
        self.memory = Memory()
        self.guard = Guard(release=self.close)
        self.is_plain_dbt = True
        self._spill: Workspace | None = None

    def connect(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection, self._spill = connection, Workspace()
        # By default DuckDB would spill rows beside the database, in the output.
        connection.execute(f"set temp_directory = {literal(self._spill.path / 'spill')}")

        def start(stored_names: str, stores_rows: bool) -> bool:
            with self.keeping_errors(), connection.cursor() as cursor:
                self.guard.start(cursor, stored_names.split(), stores_rows=stores_rows)
            return True

        def end() -> bool:
            with connection.cursor() as cursor:
                self.guard.end(cursor)
            return True

        connection.create_function("start_fairtab", start, side_effects=True)
        connection.create_function("end_fairtab", end, side_effects=True)

    @property
    def private_folder(self) -> Path:
        """It lasts as long as the connection."""
        assert self._spill
        return self._spill.path

    def read(self, file: AuditFile) -> Source:
        """The source is read once, and only if a model needs it."""
        if not self.source:
            self.source = read_audit_source(file)
            for remark in self.source.notes.remarks():
                progress.say(remark)
            self.sha256 = ThreadPoolExecutor(1).submit(_sha256, self.source.files)
        return self.source

    def forget_source(self) -> None:
        if self.source:
            self.source.workspace.close()
        self.source = self.sha256 = self.error = None

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        if self._spill:
            self._spill.close()
        self.forget_source()
        self._begin()

    def tell_terminal(self, text: str) -> None:
        """Under plain dbt, says what may quote the data, past dbt's log. The command says such things itself."""
        if self.is_plain_dbt:
            progress.say(text)

    @contextmanager
    def keeping_errors(self) -> Iterator[None]:
        """dbt keeps only an error's text, and logs it. So the caller gets the error from here, and dbt a pointer."""
        try:
            yield
        except FairtabError as error:
            if str(error) != str(self.error):
                self.tell_terminal(f"Error: {error}")
            self.error = self.error or error
            raise RuntimeError("the cause is printed above. It may quote the data, so it is not logged.") from None


SESSION = Session()
