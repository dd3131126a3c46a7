"""Audits of awkward shapes, and those just below and just past each size limit. The tables are seeded and synthetic."""

import json
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

import duckdb

MILLION = 1_000_000
AUDIT = {
    "outcome": {"column": "outcome"},
    "flag_is": "adverse",
    "models": {"tool": {"score": "score", "flag": ">= 0.5"}},
    "groups": ["race", "sex"],
}


def _draw(number: int) -> str:
    """Of one number, since hash(row, 1) and hash(row, 2) are not independent."""
    return f"((hash(1000 * number + {number}) >> 11) / 2 ** 53)"


def _label(name: str, count: int, draw: int) -> str:
    return f"'{name[0]}' || cast(floor({count} * {_draw(draw)}) as int) as {name}"


def _day(days: int) -> str:
    return f"date '2024-01-01' + cast(floor({days} * {_draw(5)}) as int) as day"


def _scores(count: int, decimals: int = 4) -> tuple[str, ...]:
    return tuple(f"round(0.7 * {_draw(0)} + 0.3 * {_draw(100 + k)}, {decimals}) as score_{k}" for k in range(count))


def _models(count: int) -> dict[str, Any]:
    return {"models": {f"model_{k}": {"score": f"score_{k}", "flag": ">= 0.5"} for k in range(count)}}


@dataclass(frozen=True)
class Corner:
    rows: int
    keys: dict[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    races: int = 6
    decimals: int = 2

    def audit_in(self, folder: Path, name: str) -> Path:
        table = folder / f"corner-{name}.parquet"
        columns = [_label("race", self.races, 1), _label("sex", 2, 2), f"round({_draw(0)}, {self.decimals}) as score"]
        columns += [f"cast({_draw(3)} < 0.1 + 0.7 * {_draw(0)} as int) as outcome", *self.columns]
        if not table.exists():
            duckdb.sql(f"select {', '.join(columns)} from range({self.rows}) as numbers (number)").write_parquet(
                str(table)
            )
        audit = {key: value for key, value in (AUDIT | self.keys).items() if value}
        table.with_suffix(".yml").write_text(json.dumps(audit | {"source": table.name}), encoding="utf-8")
        return table.with_suffix(".yml")


def _by(every: str) -> dict[str, Any]:
    return {"by": {"column": "day", "every": every}}


DAILY = _by("day") | _models(3) | {"intersections": [["race", "sex"]]}
SHAPES = {
    "days": Corner(200_000, DAILY, (_day(730), *_scores(3, 1))),
    "days-continuous": Corner(200_000, DAILY, (_day(730), *_scores(3))),
    "models": Corner(5_000, _models(50), _scores(50)),
    "months": Corner(100_000, _by("month") | {"groups": ["race"]}, (_day(730),), races=40),
    "search": Corner(
        MILLION,
        {"search": [f"c{k}" for k in range(10)]},
        tuple(_label(f"c{k}", 2 + k % 4, 10 + k) for k in range(10)),
    ),
    "unsearched": Corner(MILLION),
}
PAY = {"models": None, "outcome": None, "amounts": {"pay": {"column": "pay", "higher_is": "favourable"}}}
GROWING = {
    "id": ({"id": "id"}, ("number as id",)),
    "person": ({"person": "person"}, ("number // 3 as person",)),
    "amount": (PAY, (f"round(20000 * exp(2 * {_draw(4)}), 2) as pay",)),
}


def _cells(races: int, models: int) -> Corner:
    """A thousand days, so that with the two sexes there are 1,000 (races + 2) cells."""
    return Corner(500_000, _by("day") | _models(models), (_day(1000), *_scores(models)), races=races)


def _wide(races: int, models: int) -> Corner:
    keys = {"groups": ["race"], "by": "half"} | _models(models)
    return Corner(200_000, keys, (_label("half", 2, 6), *_scores(models)), races=races)


def _searched(rows: int, columns: int, values: int, **keys: Any) -> Corner:
    names = [f"c{k}" for k in range(columns)]
    labels = (_label(name, values, 10 + k) for k, name in enumerate(names))
    return Corner(rows, {"search": names, **keys}, (*labels, "number as person"))


def _grouped(columns: int) -> Corner:
    names = [f"c{k}" for k in range(columns)]
    keys = {"groups": names, "intersections": list(combinations(names, 2))[:50]}
    return Corner(100_000, keys, tuple(_label(name, 5, 10 + k) for k, name in enumerate(names)))


def _paid(amounts: int) -> Corner:
    keys = {f"pay_{k}": {"column": f"score_{k}", "higher_is": "favourable"} for k in range(amounts)}
    return Corner(200_000, PAY | _by("day") | {"amounts": keys}, (_day(625), *_scores(amounts)))


def _checked(values: int) -> Corner:
    keys = {"expectations": [str(Path(__file__).resolve().with_name("suite.yml"))]}
    return Corner(20 * MILLION, keys, (f"number % {values} / 7 as checked",))


def _trained(rows: int, numbers: int, categories: int = 0, **training: int) -> Corner:
    mitigations = {name: {"group": "sex"} for name in ("group_thresholds", "threshold_optimizer", "reweighing")}
    features = [f"score_{k}" for k in range(numbers)] + [f"c{k}" for k in range(categories)]
    labels = (_label(f"c{k}", 30, 10 + k) for k in range(categories))
    keys = {"challengers": {"features": features}, "mitigations": mitigations, "training": training}
    return Corner(rows, keys, (*_scores(numbers), *labels))


# Each is just below a limit, and just past it.
LIMITS = {
    "20,000 cells, five models": (_cells(18, 5), _cells(18, 6)),
    "50 models, 2,000 cells": (_wide(1000, 50), _cells(1, 50)),
    "100,000 subgroups": (_searched(MILLION, 11, 7), _searched(MILLION, 11, 8)),
    "10,000,000 people times sets of columns": (
        _searched(108_000, 6, 3, person="person"),
        _searched(109_000, 6, 3, person="person"),
    ),
    "20 group columns, 50 intersections": (_grouped(20), _grouped(21)),
    "20 amounts, 5,000 cells": (_paid(20), _paid(21)),
    "20,000,000 rows and 2,000,000 values for a suite": (_checked(2 * MILLION), _checked(2 * MILLION + 1)),
    "1,000,000 people to train on": (_trained(MILLION, 4), _trained(MILLION + 1, 4)),
    "20,000,000 people times features": (_trained(MILLION, 10, 10, folds=2), _trained(MILLION, 11, 10)),
}
