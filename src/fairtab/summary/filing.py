"""The summary that 6 RCNY § 5-303 has an employer publish under New York City's Local Law 144. Its counts are exact."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from fairtab.dbt.compiled import Compiled
from fairtab.errors import DataError
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.output import exports
from fairtab.output.publishing import SUMMARY
from fairtab.report.templating import environment_for, write_page

ABOVE_MEDIAN = """
    create view model_counts as from whole_median_counts;
    create view audit_models as select * replace ('favourable' as flag_is) from audit.main.audit_models;
    create view audit_groups as from audit.main.audit_groups;
    create view audit_settings as from whole_audit_settings;
    create view cell_groups as from whole_cell_groups;
"""
UNKNOWN = "Unknown"
CLASS = "class "


@dataclass(frozen=True)
class Table:
    model: str
    segment: str
    rate: str
    """selection, scoring, or a class's name after CLASS."""
    attribute: str
    rows: list[Row]
    unknown: int


def write_filing(connection: DuckDBPyConnection, results: Results, compiled: Compiled, folder: Path) -> None:
    connection.execute(ABOVE_MEDIAN)
    compiled.build(connection, "adverse_impact")
    medians = dict(connection.sql("select distinct model, median from model_counts").fetchall())
    tables = list(_tables(results, Results.read(connection, ["adverse_impact"])))
    for table in tables:
        is_unreached = results.audit.given_models[table.model].after and not table.unknown
        if table.segment == "all" and not table.rows and not is_unreached:
            raise DataError(
                f'The filing needs model {table.model} by "{table.attribute}", and nobody there has a known category.'
            )
    connection.register("filed", pd.DataFrame([*_csv_rows(tables, medians)]).astype({"selected": "Int64"}))
    exports.write_csv(connection, connection.table("filed"), (folder / SUMMARY).with_suffix(".csv"))
    parts = [
        (place, list(each)) for place, each in groupby(tables, lambda table: (table.model, table.rate, table.segment))
    ]
    write_page(environment_for(results), "public/filing.html", folder / SUMMARY, sections=parts, medians=medians)


def _sources(results: Results, scoring: Results, model: str) -> dict[str, list[Row]]:
    """A score gets the scoring rate; a decision, or a score with a cut-off of its own, the selection rate.

    A tool that sorts people gets one for each class.
    """
    keys = results.audit.given_models[model]
    if keys.classes:
        return {
            CLASS + name: [
                {**row, "n": row["group_n"], "selected": row["n"], "below_four_fifths": False}
                for row in results.rows("class_rates", model=model, class_position=position)
            ]
            for position, name in enumerate(keys.classes, 1)
        }
    is_favourable = (keys.flag_is or results.audit.flag_is) == "favourable"
    sources = {} if keys.flag == "above median" and not keys.blank and is_favourable else {"selection": results}
    sources |= {"scoring": scoring} if keys.score else {}
    return {rate: source.rows("adverse_impact", model=model) for rate, source in sources.items()}


def _tables(results: Results, scoring: Results) -> Iterator[Table]:
    audit = results.audit
    for model in audit.given_models:
        for rate, found in _sources(results, scoring, model).items():
            places = defaultdict(list)
            for row in found:
                places[row["segment"], row["attribute"]].append(row)
            segments = {segment for segment, _ in places} - {"all"}
            for segment in ["all", *(sorted(segments) if isinstance(audit.by, str) else [])]:
                for (attribute,) in audit.filed_attributes().values():
                    rows = places[segment, attribute]
                    known = {
                        row["group_name"] for row in results.rows("audit_groups", attribute=attribute, is_known=True)
                    }
                    unknown = sum(row["n"] for row in rows if row["group_name"] not in known)
                    yield Table(
                        model, segment, rate, attribute, [row for row in rows if row["group_name"] in known], unknown
                    )


def _csv_rows(tables: list[Table], medians: dict[str, float]) -> Iterator[Row]:
    for table in tables:
        place = {"model": table.model, "segment": table.segment, "attribute": table.attribute}
        kind = {"kind": f"{table.rate} rate", "median": medians[table.model] if table.rate == "scoring" else None}
        for row in table.rows:
            figures = {
                name: row[name] for name in ("group_name", "n", "selected", "rate", "impact_ratio", "undefined_reason")
            }
            yield place | figures | kind
        yield place | {"group_name": UNKNOWN, "n": table.unknown, "undefined_reason": "unknown category"} | kind
