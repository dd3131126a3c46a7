"""Decides what a public summary may show, so that no count of 1 to 10 people is in it or follows from it.

Blanking small cells would not do, since the margins give them back. Groups are pooled first, until every cell is 0 or
at least 11, and all that is shown is a sum of such cells. One-way tables cannot pin a smaller joint cell down. Tables
that overlap in a circle can, so intersections and segments are shown only where their whole cross-table is safe.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, permutations, product
from typing import Any, Literal

import numpy as np
import pandas as pd

from fairtab.findings.wording import OTHER_GROUPS, OTHER_SEGMENTS

FEWEST = 11
# Leaving out more of any cell than this, for having no outcome, would distort the share flagged.
MOST_WITHOUT_OUTCOME = 0.05
NO_OUTCOME = -1

Detail = Literal["outcomes", "known outcomes", "flags"]


@dataclass(frozen=True)
class Model:
    name: str
    score: str | None = None
    after: str | None = None
    is_favourable: bool = False
    most_rows: float = 1
    """The most rows that one person has."""


@dataclass(frozen=True)
class Plan:
    """Columns go by their positions. `pooled` has the pooled labels of each column that is shown."""

    models: list[Model] = field(default_factory=list)
    detail: Detail = "flags"
    pooled: dict[int, set[str]] = field(default_factory=dict)
    intersections: list[tuple[int, ...]] = field(default_factory=list)
    segments: set[str] = field(default_factory=set)
    """Those that are shown."""

    def segment(self, name: str) -> str:
        return name if name in self.segments else OTHER_SEGMENTS if self.segments else "all"


def _is_small(counts: Any) -> Any:
    """Counts can be shares of people, and differences."""
    sizes = np.abs(np.asarray(counts, dtype=float))
    return (sizes > 1e-9) & (sizes < FEWEST - 1e-6)


def _at(counts: pd.DataFrame, detail: Detail) -> pd.DataFrame:
    if detail == "flags":
        return counts.assign(outcome=NO_OUTCOME)
    return counts if detail == "outcomes" else counts[counts["outcome"] != NO_OUTCOME]


def _guarded(counts: pd.DataFrame, models: Sequence[Model]) -> pd.DataFrame:
    """For each row of `counts`, its part in every count that is shown, or is one model's less others'."""
    # So many rows are this many people at least.
    fewest_people = counts["n"] / max(model.most_rows for model in models)

    def among(model: Model, flag: bool | None = None) -> Any:
        return (counts["model"] == model.name) & (flag is None or counts["is_flagged"] == flag)

    def rows(model: Model, flag: bool | None = None) -> Any:
        return fewest_people * among(model, flag)

    def parts() -> Iterator[Any]:
        for model, flag, kind in product(models, (True, False), counts.columns.intersection(["people", "weighed"])):
            yield counts[kind] * among(model, flag)
        for one, other in combinations(models, 2):
            if one.score and one.score == other.score:
                yield from (rows(one, True) - rows(other, flag) for flag in (True, False))
        for model, size in product(models, (1, 2)):
            for others in combinations([each for each in models if each != model], size):
                yield rows(model) - sum(map(rows, others))
                if all(each.after == model.name for each in others):
                    yield rows(model, model.is_favourable) - sum(map(rows, others))

    sides = [counts["outcome"] == side for side in counts["outcome"].unique()]
    return pd.DataFrame(dict(enumerate(part * side for part in parts() for side in sides)), index=counts.index)


def _pool(cells: pd.DataFrame, start: set[str], last: str | None = None) -> set[str]:
    """The labels to pool, in a table with a row for each. The smallest that can help join until the pool is safe."""
    pooled = {*start, *cells.index[_is_small(cells).any(axis=1)]} & {*cells.index}
    sizes = cells.abs().sum(axis=1)
    rest = sorted({*cells.index} - pooled, key=lambda label: (label == last, sizes[label], label))
    while (lacking := _is_small(cells.loc[sorted(pooled)].sum())).any() and rest:
        label = next((each for each in rest if cells.loc[each].to_numpy()[lacking].any()), rest[0])
        pooled.add(label)
        rest.remove(label)
    return pooled


def _labels(counts: pd.DataFrame, pooled: dict[int, set[str]]) -> dict[int, Any]:
    return {column: counts[column].mask(counts[column].isin(each), OTHER_GROUPS) for column, each in pooled.items()}


def _telling_label(guarded: pd.DataFrame, labels: dict[int, Any]) -> tuple[int, str] | None:
    """Where a group, less those of another column that lie wholly in it, is small: one of the two kinds to pool."""
    for wide, narrow in permutations(labels, 2):
        cells = guarded.groupby([labels[wide], labels[narrow]]).sum()
        inner = cells.index.get_level_values(1)
        is_inside = ~inner.duplicated(keep=False)
        rest = cells[~is_inside].groupby(level=0).sum()
        for label in rest.index[_is_small(rest).any(axis=1)]:
            sizes = cells[is_inside].loc[label].abs().sum(axis=1).drop(OTHER_GROUPS, errors="ignore")
            if not sizes.empty:
                return narrow, sizes.idxmin()
            # What lies inside is the pool itself, so it grows by a group that straddles.
            return narrow, cells.loc[label].abs().sum(axis=1).drop(OTHER_GROUPS).idxmin()
    return None


def _pool_columns(counts: pd.DataFrame, plan: Plan, references: Sequence[str | None]) -> Plan:
    guarded, pooled = _guarded(counts, plan.models), dict(plan.pooled)
    while True:
        for column, start in pooled.items():
            pooled[column] = start | _pool(guarded.groupby(counts[column]).sum(), start, references[column])
        if not (telling := _telling_label(guarded, _labels(counts, pooled))):
            return replace(plan, pooled=pooled)
        pooled[telling[0]] |= {telling[1]}


def _named(counts: pd.DataFrame, plan: Plan) -> Any:
    """For each column, how many groups keep their names, and how many people are in those."""
    named = [counts[~counts[column].isin(pooled)] for column, pooled in plan.pooled.items()]
    return np.array([(each[column].nunique(), each["n"].sum()) for column, each in enumerate(named)])


def _with_outcomes(counts: pd.DataFrame, plain: Plan, references: Sequence[str | None]) -> Iterator[Plan]:
    """Plans that show outcomes. Those split each cell, so they are shown only where that costs few groups.

    The pools of the plain plan stay whole, so that summaries for different outcomes do not undo each other.
    """
    details: list[Detail] = ["outcomes", "known outcomes"]
    groups, people = _named(counts, plain).T
    for detail in details if (counts["outcome"] != NO_OUTCOME).any() else []:
        if not _is_small(_guarded(_at(counts, detail), plain.models).sum()).any():
            plan = _pool_columns(_at(counts, detail), replace(plain, detail=detail), references)
            kept_groups, kept_people = _named(counts, plan).T
            if (kept_groups >= np.minimum(groups, 2)).all() and (kept_people >= 0.75 * people).all():
                yield plan


def _distorts(counts: pd.DataFrame, plan: Plan) -> bool:
    """Whether leaving out people with no outcome takes too many of a shown group's flagged, or of its rest."""
    if plan.detail != "known outcomes":
        return False
    labels, sides = (
        _labels(counts, plan.pooled),
        [counts["model"], counts["is_flagged"], counts["segment"].map(plan.segment)],
    )
    people = pd.DataFrame({"all": counts["n"], "without": counts["n"] * (counts["outcome"] == NO_OUTCOME)})
    for columns in [(), *((column,) for column in labels), *plan.intersections]:
        cells = people.groupby([*sides, *(labels[column] for column in columns)]).sum()
        if (cells["without"] > MOST_WITHOUT_OUTCOME * cells["all"]).any():
            return True
    return False


def _by_segment(guarded: pd.DataFrame, segments: Any, labels: list[Any]) -> pd.DataFrame:
    """A row for each segment, with the guarded counts of every cell of these labels."""
    cells = guarded.groupby(labels).ngroup() if labels else pd.Series(0, guarded.index)
    return pd.DataFrame(guarded.groupby([segments, cells]).sum().unstack(fill_value=0))


def make_plan(
    counts: pd.DataFrame,
    models: Sequence[Model],
    references: Sequence[str | None],
    intersections: Sequence[tuple[int, ...]],
) -> Plan:
    """`counts` has model, segment, is_flagged, outcome, n, people, and each group column under its position.

    `people` is at most the number of different people among the `n` rows, and `weighed`, if given, of those who have
    weight. `references` are pooled last.
    """
    shown: list[Model] = []
    for model in models:
        is_present = (counts["model"] == model.name).any()
        if is_present and not _is_small(_guarded(_at(counts, "flags"), [*shown, model]).sum()).any():
            shown.append(model)
    if not shown:
        return Plan()
    counts = counts[counts["model"].isin([model.name for model in shown])]
    start = Plan(shown, pooled={column: {OTHER_GROUPS} for column in range(len(references))})
    plain = _pool_columns(_at(counts, "flags"), start, references)
    plans = (
        _with_crossings(counts, each, intersections)
        for each in chain(_with_outcomes(counts, plain, references), [plain])
    )
    return next(plan for plan in plans if not _distorts(counts, plan))


def _with_crossings(counts: pd.DataFrame, plan: Plan, intersections: Sequence[tuple[int, ...]]) -> Plan:
    """Adds the intersections and segments that are safe."""
    counts = _at(counts, plan.detail)
    plan = replace(plan, pooled={key: each for key, each in plan.pooled.items() if not counts[key].isin(each).all()})

    guarded, labels = _guarded(counts, plan.models), _labels(counts, plan.pooled)
    crossed: list[int] = []
    for columns in intersections:
        wider = sorted({*crossed, *columns})
        if {*columns} <= labels.keys() and not _is_small(guarded.groupby([labels[each] for each in wider]).sum()).any():
            crossed, plan = wider, replace(plan, intersections=[*plan.intersections, columns])

    tables = [[column] for column in labels if column not in crossed] + [crossed]
    segments = pd.concat(
        [_by_segment(guarded, counts["segment"], [labels[each] for each in table]) for table in tables], axis=1
    )
    return replace(plan, segments={*segments.index} - _pool(segments, {OTHER_SEGMENTS}) - {"all"})
