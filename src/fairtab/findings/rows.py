"""A table's rows, held by column. As dicts, those of an audit near the size limits would take gigabytes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

Row = Mapping[str, Any]


class _Columns(dict[str, list[Any]]):
    """Each is converted when it is first read."""

    def __init__(self, table: pa.Table) -> None:
        self.table, self.names = table, table.column_names

    def __missing__(self, name: str) -> list[Any]:
        column = self.table[name]
        if pa.types.is_string(column.type):
            texts = column.unique()
            self[name] = list(map(texts.to_pylist().__getitem__, pc.index_in(column, texts).to_numpy().tolist()))
        else:
            self[name] = column.to_pylist()
        return self[name]


class _Row(Row):
    __slots__ = ("_columns", "_position")

    def __init__(self, columns: _Columns, position: int) -> None:
        self._columns, self._position = columns, position

    def __getitem__(self, name: str) -> Any:
        return self._columns[name][self._position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns.names)

    def __len__(self) -> int:
        return len(self._columns.names)


class Rows:
    def __init__(self, table: pa.Table) -> None:
        self._columns = _Columns(table)
        self._of_models: dict[str, Rows] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[Row]]] = {}

    @cached_property
    def _all(self) -> list[Row]:
        return [_Row(self._columns, position) for position in range(self._columns.table.num_rows)]

    def where(self, **values: Any) -> list[Row]:
        if not values or not self._columns.table.num_rows:
            return self._all
        # The pages show few of the models, so the others' rows need no index.
        if isinstance(values.get("model"), str):
            return self._of_model(values.pop("model")).where(**values)
        if (names := tuple(values)) not in self._indexes:
            self._indexes[names] = defaultdict(list)
            for key, row in zip(zip(*(self._columns[name] for name in names), strict=True), self._all, strict=True):
                self._indexes[names][key].append(row)
        return self._indexes[names].get(tuple(values.values()), [])

    def _of_model(self, model: str) -> "Rows":
        if model not in self._of_models:
            table = self._columns.table
            self._of_models[model] = Rows(table.filter(pc.equal(table["model"], model)))
        return self._of_models[model]
