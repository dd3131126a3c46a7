"""Runs the Great Expectations suites. It has no DuckDB source, so it gets a small profile made in SQL."""

import os
import threading
import warnings
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from fairtab.checks import suite_values
from fairtab.checks.general import general_checks, general_suite, place, quoted_example
from fairtab.checks.results import Check
from fairtab.config.suites import Suite, severity
from fairtab.errors import UsageError

# Read when Great Expectations is imported.
os.environ["GX_ANALYTICS_ENABLED"] = "false"

import great_expectations as gx
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

# Its progress bars are off, but would still make a semaphore that outlives the worker process.
tqdm.set_lock(threading.RLock())

# Before pandas 3, "str" turns a blank into the word None.
TEXT = pd.StringDtype(na_value=np.nan)


def check_profile(profile: pa.Table) -> list[Check]:
    """`profile` is the dbt model data_profile."""
    rows = profile.to_pylist()
    measures = profile.to_pandas().pivot(columns="measure", values="value")
    expectations = [each for each in general_suite().expectations if each["kwargs"]["column"] in measures]
    results = _run(expectations, measures, "COMPLETE")
    failed = {place(rows[index]) for result in results for index in result.result["unexpected_index_list"]}
    return general_checks(rows, failed)


def _run(expectations: list[dict[str, Any]], frame: pd.DataFrame, result_format: str) -> list[Any]:
    """The results, in the order of the expectations."""
    settings = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(mode="ephemeral", project_config=settings)
    asset = context.data_sources.add_pandas("profile").add_dataframe_asset("profile")
    batch = asset.add_batch_definition_whole_dataframe("profile").get_batch({"dataframe": frame})
    configured = [
        ExpectationConfiguration(each["type"], each["kwargs"], meta={"place": number}).to_domain_obj()
        for number, each in enumerate(expectations)
    ]
    with warnings.catch_warnings(action="ignore"):
        results = batch.validate(gx.ExpectationSuite("suite", expectations=configured), result_format=result_format)
    by_place = {result.expectation_config.meta["place"]: result for result in results.results}
    return [by_place[number] for number in range(len(expectations))]


def check_column(suite: Suite, column: str, counted: pa.Table) -> list[Check]:
    """The column is rebuilt from its values and their counts, which is all that a one-column expectation sees."""
    counts = counted.sort_by([("line", "ascending"), ("value", "ascending")]).to_pandas()
    read, times, checks = counts["value"].astype(TEXT), counts["times"].to_numpy(int), []
    typed = counts["as_typed"].astype(TEXT).fillna(read)
    # One at a time, since each sees the column in its own way.
    for expectation in (each for each in suite.expectations if each["kwargs"]["column"] == column):
        try:
            prepared, values = suite_values.prepare(expectation, read, typed)
            # As objects, the rows that have one text share it.
            rows = np.repeat(values.to_numpy(), times)
            frame = pd.DataFrame({"0": rows}, dtype=rows.dtype, copy=False)
            (result,) = _run([prepared | {"kwargs": prepared["kwargs"] | {"column": "0"}}], frame, "BASIC")
        except (gx.exceptions.GreatExpectationsError, ValueError, KeyError, TypeError) as error:
            raise UsageError(f'The suite {suite.name} has a wrong expectation for "{column}": {error}') from None
        checks.append(_own_check(suite, expectation, result, counts.assign(typed=values, example=typed)))
    return checks


def _own_check(suite: Suite, expectation: dict[str, Any], result: Any, counts: pd.DataFrame) -> Check:
    column = expectation["kwargs"]["column"]
    settings = [f"{key} {value}" for key, value in expectation["kwargs"].items() if key != "column"]
    wanted = expectation["type"].removeprefix("expect_column_").replace("_", " ") + (
        f" ({', '.join(settings)})" if settings else ""
    )
    unexpected, examples = result.result.get("unexpected_count"), result.result.get("partial_unexpected_list")
    # An observed value can be one person's, as a maximum is, so only the message has it.
    observed = (
        ("as expected" if result.success else "not as expected")
        if unexpected is None
        else f"unexpected values: {unexpected:,}"
    )
    if examples:
        first = counts[counts["typed"].isna() if pd.isna(examples[0]) else counts["typed"] == examples[0]]
        found = f"{unexpected:,} failed"
        for cells in first[["example", "line"]].head(1).itertuples(index=False):
            found += f" (first: {quoted_example(*(None if pd.isna(cell) else cell for cell in cells))})"
    elif result.result:
        found = f"found {result.result.get('observed_value', observed)}"
    else:
        found = "the check could not run; the column may hold text among its numbers or dates"
    return Check(
        name=f"{suite.name}: {column}: {(expectation.get('meta') or {}).get('name', wanted)}",
        severity=severity(expectation),
        passed=bool(result.success),
        observed=observed,
        message=f'column "{column}": suite {suite.name} expects {wanted}, but {found}.',
        is_limit=False,
    )
