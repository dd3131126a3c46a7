"""A table's rows, held by column. As dicts, those of an audit near the size limits would take gigabytes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Row = Mapping[str, Any]

NARROWING = ("model", "attribute", "metric", "segment", "verdict", "is_reversed")
FEW_ROWS = 5000


def _packed(table: pa.Table) -> dict[str, pa.Array]:
    """Each different text is held once."""
    arrays = zip(table.column_names, (column.combine_chunks() for column in table.columns), strict=True)
    return {
        name: array.dictionary_encode(null_encoding="encode") if pa.types.is_string(array.type) else array
        for name, array in arrays
    }


class _Columns(dict[str, list[Any]]):
    """Those of the table's rows at `positions`. Each is converted when it is first read."""

    def __init__(self, table: dict[str, pa.Array], positions: pa.Array) -> None:
        self.table, self.positions = table, positions

    def stored(self, name: str) -> pa.Array:
        return self.table[name].take(self.positions)

    def __missing__(self, name: str) -> list[Any]:
        column = self.stored(name)
        if pa.types.is_dictionary(column.type):
            self[name] = list(map(column.dictionary.to_pylist().__getitem__, column.indices.to_numpy().tolist()))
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
        return iter(self._columns.table)

    def __len__(self) -> int:
        return len(self._columns.table)


class Rows:
    def __init__(self, columns: _Columns) -> None:
        self._columns = columns
        self._parts: dict[tuple[str, str | bool], Rows] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[Row]]] = {}

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        return cls(_Columns(_packed(table), pa.array(np.arange(table.num_rows))))

    @cached_property
    def _all(self) -> list[Row]:
        return [_Row(self._columns, position) for position in range(len(self._columns.positions))]

    def where(self, **values: Any) -> list[Row]:
        if not values or not len(self._columns.positions):
            return self._all
        # The pages show a small part of a large table, so the rest needs no index.
        for name in NARROWING if len(self._columns.positions) > FEW_ROWS else ():
            if isinstance(values.get(name), str | bool):
                return self._part(name, values.pop(name)).where(**values)
        if (names := tuple(values)) not in self._indexes:
            self._indexes[names] = defaultdict(list)
            for key, row in zip(zip(*(self._columns[name] for name in names), strict=True), self._all, strict=True):
                self._indexes[names][key].append(row)
        return self._indexes[names].get(tuple(values.values()), [])

    def _part(self, name: str, value: str | bool) -> "Rows":
        if (name, value) not in self._parts:
            is_in = pc.equal(self._columns.stored(name), value)
            self._parts[name, value] = Rows(_Columns(self._columns.table, self._columns.positions.filter(is_in)))
        return self._parts[name, value]
