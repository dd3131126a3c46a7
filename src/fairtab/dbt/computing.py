"""Hands an audit's settings to Great Expectations and `models_ml`, which the worker imports on first use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from threadpoolctl import threadpool_limits

from fairtab import background, progress
from fairtab.checks.results import Check
from fairtab.config import Audit, AuditFile, name_key
from fairtab.config.shared import BLANK_WORDS, METRICS
from fairtab.config.suites import Suite
from fairtab.config.training import THRESHOLD_METHODS, Challengers, Feature, Mitigation, feature_column
from fairtab.errors import DataError, UsageError
from fairtab.resources import find_models_ml

find_models_ml()

from models_ml import settings  # noqa: E402
from models_ml.errors import UnfitData, UnfitSetting  # noqa: E402

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def as_own_errors() -> Iterator[None]:
    try:
        yield
    except (UnfitData, UnfitSetting) as error:
        raise (DataError if isinstance(error, UnfitData) else UsageError)(str(error)) from None


@contextmanager
def _fitting() -> Iterator[None]:
    """These fits are many and small. On a busy machine, BLAS's threads would mostly wait for each other."""
    with as_own_errors(), threadpool_limits(1, "blas"):
        yield


def check_profile(profile: pa.Table) -> list[Check]:
    from fairtab.checks import suites

    return suites.check_profile(profile)


def check_column(suite: Suite, column: str, values: pa.Table) -> list[Check]:
    from fairtab.checks import suites

    return suites.check_column(suite, column, values)


def fit_scores(audit: Audit, counts: pa.Table, persons: pa.RecordBatchReader | None) -> pa.Table:
    from models_ml.regression import regressions

    with _fitting():
        return regressions.fit_scores(counts, persons, is_weighted=bool(audit.weight))


def _group_fields(audit: Audit) -> dict[str, str]:
    return {name: f"group_{position}" for position, name in enumerate(audit.groups, 1)}


def _control_fields(audit: Audit) -> dict[str, str]:
    """A group column or the outcome is taken as the audit cleaned it."""
    cleaned = {name_key(name): field for name, field in _group_fields(audit).items()}
    cleaned |= {name_key(audit.outcome.column): "outcome"} if audit.outcome else {}
    return {name: cleaned.get(name_key(name), f"control_{place}") for place, name in enumerate(audit.controls, 1)}


def fit_controls(audit: Audit, counts: pa.Table, groups: pa.Table) -> pa.Table:
    from models_ml.regression import regressions

    with _fitting():
        return regressions.fit_controls(
            counts, groups, list(audit.groups), _control_fields(audit), BLANK_WORDS, is_weighted=bool(audit.weight)
        )


def fit_parts(audit: Audit, counts: pa.Table, groups: pa.Table) -> pa.Table:
    from models_ml.regression import parts

    fields = _group_fields(audit)
    crossed = [*([name] for name in audit.groups), *audit.intersections]
    attributes = {" × ".join(names): [fields[name] for name in names] for names in crossed}
    with _fitting():
        return parts.fit_parts(counts, groups, attributes, _control_fields(audit), BLANK_WORDS)


def solve_frontiers(counts: pa.Table) -> pa.Table:
    from models_ml.mitigation import frontier

    return frontier.solve_frontiers(counts)


def train(file: AuditFile, people: "pd.DataFrame", groups: "pd.DataFrame", results: Path) -> None:
    """The results go to a Parquet file as they come, since a million people's would take a gigabyte."""
    from joblib import parallel_config
    from pyarrow.parquet import ParquetWriter

    from models_ml.training.train import COLUMNS, train

    # By default, the rows that workers share would go to /dev/shm, and stay there if the run is killed.
    workers = parallel_config("loky", temp_folder=str(results.parent), initializer=background.follow_parent)
    with workers, as_own_errors(), ParquetWriter(results, pa.schema(COLUMNS)) as writer:
        for table in train(_plan(file), people, groups, progress.track):
            writer.write_table(table)


def _plan(file: AuditFile) -> settings.Plan:
    audit, holdout = file.audit, file.audit.training.holdout
    payoff = settings.Payoff(**dict(audit.payoff or {}))
    return settings.Plan(
        supplied={name: model.flag for name, model in audit.models.items()},
        groups=list(audit.groups),
        has_persons=bool(audit.person),
        challengers=_challengers(audit.challengers, payoff) if audit.challengers else None,
        mitigations={name: _mitigation(audit, keys) for name, keys in audit.mitigations.items()},
        payoff=payoff,
        stores_rows=audit.store_rows,
        folds=audit.training.folds,
        holdout=settings.Holdout(holdout.validation, holdout.test) if holdout else None,
        seed=audit.training.seed,
        blank_words=BLANK_WORDS,
        folder=file.folder,
    )


def _mitigation(audit: Audit, keys: Mitigation) -> settings.Mitigation:
    start = audit.models.get(keys.start_from or "")
    sides = ("tp + fp", "fn + tn")
    favoured = sides if ((start and start.flag_is) or audit.flag_is) == "favourable" else sides[::-1]
    sums = dict(zip(("flagged", "unflagged", "favoured", "unfavoured"), sides + favoured, strict=True))
    counts = METRICS[keys.metric or "accuracy"]
    hits, misses = (frozenset(sums.get(counts[side], counts[side]).split(" + ")) for side in ("hits", "misses"))
    sets_thresholds = keys.method in THRESHOLD_METHODS
    return settings.Mitigation(
        **keys.model_dump(exclude={"metric"}), sets_thresholds=sets_thresholds, hits=hits, misses=misses
    )


def _challengers(keys: Challengers, payoff: settings.Payoff) -> settings.Challengers:
    def described(feature: Feature) -> settings.Feature:
        key = name_key(feature_column(feature))
        return settings.Feature(
            name=feature_column(feature),
            column=f"feature: {key}",
            bands=() if isinstance(feature, str) else tuple(feature.bands),
            is_category=isinstance(feature, str) and key in map(name_key, keys.categories),
            may_be_decisive=key in map(name_key, keys.allow_decisive),
        )

    own: dict[str, Any] = {name: settings.Estimator(**dict(each)) for name, each in keys.estimators.items()}
    candidates = [
        settings.Candidate(name, kind, tuple(map(described, features)), own.get(kind))
        for name, kind, features in keys.trained()
    ]
    rule, _, amount = (keys.flag or "").partition(" ")
    cutoff = float(amount) if rule == ">=" else payoff.cutoff
    share = float(amount.removesuffix("%")) / 100 if rule == "top" else None
    return settings.Challengers(candidates, keys.select_by or "auc", keys.inner_folds, cutoff, share)
