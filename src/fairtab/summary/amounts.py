"""What a public summary may show of amounts: gaps in percent, with no count and no amount."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from duckdb import DuckDBPyConnection

from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.summary.pooling import FEWEST

# Kish's size, so that one heavy weight does not pass for many people.
PEOPLE = """
    select cell, sum(people) as people, sum(recipients) as recipients, sum(weight) ** 2 / sum(squared) as size
    from (
        select cell, if(person is null, sum(n), 1) as people, sum(weight) as weight,
            least(people, coalesce(sum(n) filter (amount <> 0), 0)) as recipients,
            if(person is null, sum(weight_squared), sum(weight) ** 2) as squared
        from whole_amount_counts where model = ? and amount is not null
        group by cell, person
    )
    group by cell
"""
OTHERS = "\t"


@dataclass(frozen=True)
class Table:
    model: str
    attribute: str
    reference: str
    gaps: dict[str, list[Row]]
    quartiles: dict[str, list[float]]
    """Empty where a quarter has a small count."""
    is_whole: bool


def _is_small(sizes: "pd.Series[float]") -> "pd.Series[bool]":
    return (sizes > 1e-6) & (sizes < FEWEST - 1e-6)


def _shown_labels(sizes: "pd.Series[float]", reference: str) -> set[str]:
    """Those left out must be none, or enough together, since two columns' gaps would give their mean by subtraction."""
    shown = sizes[~_is_small(sizes)].drop("(missing)", errors="ignore").sort_values()
    while 0 < sizes.sum() - shown.sum() < FEWEST - 1e-6 and len(shown.drop(reference, errors="ignore")):
        shown = shown.drop(shown.drop(reference, errors="ignore").index[0])
    return {*shown.index} if reference in shown and len(shown) > 1 else set()


def amount_tables(connection: DuckDBPyConnection, results: Results) -> Iterator[Table]:
    for name in results.audit.amounts:
        cells = connection.execute(PEOPLE, [name]).df()
        sizes = cells[["people", "size"]].min(axis=1)
        earlier: list[pd.Series[str]] = []
        for position, attribute in enumerate(results.audit.groups):
            labels = cells["cell"].str.split("\t").str[position]
            reference = results.row("audit_groups", attribute=attribute, is_reference=True).get("group_name", "")
            shown = _shown_labels(sizes.groupby(labels).sum().round(6), reference)
            pooled = labels.where(labels.isin(shown), OTHERS)
            # Where one column's groups nearly make up another's, a few people are the difference. And where few in a
            # group get anything, its mean tells what they get.
            splits = [[pooled], *([pooled, other] for other in earlier)]
            counts = [each.groupby(split).sum() for split in splits for each in (sizes, cells["recipients"])]
            if shown and not any(_is_small(each).any() for each in counts):
                earlier.append(pooled)
                yield _table(
                    results,
                    {"model": name, "segment": "all", "attribute": attribute},
                    reference,
                    shown,
                    sizes.groupby(labels).sum(),
                )


def _table(
    results: Results, place: dict[str, str], reference: str, shown: set[str], sizes: "pd.Series[float]"
) -> Table:
    names = [row["group_name"] for row in results.groups(place["attribute"]) if row["group_name"] in shown]
    rows = pd.DataFrame(results.rows("quartile_shares", **place))
    counts = rows["share_of_group"] * rows["group_name"].map(sizes)
    is_safe = not _is_small(
        counts.groupby([rows["group_name"].where(rows["group_name"].isin(shown), OTHERS), rows["quartile"]]).sum()
    ).any()
    return Table(
        place["model"],
        place["attribute"],
        reference,
        {name: results.rows("amount_gaps", group_name=name, **place) for name in names if name != reference},
        {name: [*rows["share"][rows["group_name"] == name].round(2)] for name in names if is_safe},
        len(names) == len(sizes),
    )


def csv_rows(tables: list[Table]) -> list[Row]:
    return [
        {key: row[key] for key in ("model", "segment", "attribute", "group_name", "reference_group", "verdict")}
        | {"metric": row["measure"], "measure": "ratio"}
        | {f"value{side}": row[f"ratio{side}"] and round(row[f"ratio{side}"], 3) for side in ("", "_low", "_high")}
        for table in tables
        for rows in table.gaps.values()
        for row in rows
    ]
