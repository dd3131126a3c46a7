"""Trains the audit's challengers and mitigations, and gives all results as the pieces of one long table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import get_reusable_executor

from models_ml.settings import Plan
from models_ml.training import requirements, splits
from models_ml.training.estimators import MAX_FITTED_VALUES, prepared_columns
from models_ml.training.fitting import fit_split
from models_ml.training.proxies import proxies
from models_ml.training.study import Study, build_study

# Below this, starting worker processes costs more than it saves.
PARALLEL_FROM = 2_000
# Each worker holds everyone and one fit, so on a machine with many cores it is this that bounds the memory.
VALUES_IN_ALL_WORKERS = 48_000_000

Track = Callable[[Iterable[Any], str, int], Iterable[Any]]

COLUMNS = {
    **dict.fromkeys(["record", "model", "kind", "description", "picked", "split"], pa.string()),
    **dict.fromkeys(["attribute", "group_name", "start_from", "operator"], pa.string()),
    **dict.fromkeys(["position", "fold", "n", "others"], pa.int32()),
    **dict.fromkeys(["score", "flag_probability", "value", "threshold", "other_threshold"], pa.float64()),
    **dict.fromkeys(["probability", "ignore_probability", "ignore_rate"], pa.float64()),
    **dict.fromkeys(["selection_rate", "accuracy", "gap"], pa.float64()),
    **dict.fromkeys(["has_curves", "is_in_sample", "needs_group", "is_random", "is_eligible", "is_chosen"], pa.bool_()),
    "fit": pa.binary(),
}
METHOD_WORDS = {
    "matched_fpr": "cut-offs that match the groups' false-positive rates",
    "group_thresholds": "the best cut-offs within a set gap",
    "threshold_optimizer": "randomised cut-offs (Hardt et al.)",
    "reweighing": "refitted with group and outcome made independent",
    "adversarial": "a network trained to hide the group from an adversary",
    "exponentiated_gradient": "a random mixture of refitted models",
    "less_discriminatory": "the simple model with the least gap among those that do about as well",
}


def train(plan: Plan, people: pd.DataFrame, groups: pd.DataFrame, track: Track) -> Iterator[pa.Table]:
    """`people` is the dbt model training_rows, and `groups` is audit_groups."""
    outcomes = people["outcome"].to_numpy(float, na_value=np.nan)
    study, known = build_study(plan, people, groups), np.flatnonzero(~np.isnan(outcomes))
    requirements.require_outcomes(study, known)
    requirements.require_no_leak(study, known)
    fits = (
        splits.holdout(outcomes, study.persons, plan.holdout, plan.seed)
        if plan.holdout
        else splits.cross_validation(outcomes, study.persons, plan.folds, plan.seed)
    )
    for split in fits:
        requirements.require_outcomes(study, split.train, " to fit to")
    for name, mitigation in plan.mitigations.items():
        requirements.require_groups(study, fits, name, mitigation)
    widths = [prepared_columns(each.kind, each.features) for each in study.challengers]
    workers = workers_for(*people.shape, max(widths)) if len(fits) > 1 and widths else 1
    jobs = [delayed(fit_split)(study, split) for split in fits]
    jobs += [delayed(proxies)(study, attribute) for attribute in plan.groups if study.challengers]
    for result in track(Parallel(workers, return_as="generator")(jobs), "Training", len(jobs)):
        yield from map(_typed, result)
    if workers > 1:
        # Idle workers would keep their memory for five minutes, and this run's temporary folder for the next.
        get_reusable_executor(reuse=True).shutdown()
    catalogue = pd.DataFrame(_catalogue(study))
    yield _typed(catalogue.assign(record="model", position=range(1, len(catalogue) + 1)))


def workers_for(people: int, columns: int, widest_fit: int) -> int:
    values = people * columns + min(people * widest_fit, MAX_FITTED_VALUES)
    fitting = min(int(cpu_count()), VALUES_IN_ALL_WORKERS // values)
    return max(1, fitting) if people >= PARALLEL_FROM else 1


def _typed(frame: pd.DataFrame) -> pa.Table:
    given = {name: pa.array(frame[name], from_pandas=True).cast(COLUMNS[name]) for name in frame}
    return pa.table({name: given.get(name, pa.nulls(len(frame), kind)) for name, kind in COLUMNS.items()})


def _catalogue(study: Study) -> Iterator[dict[str, Any]]:
    plan = study.plan
    # A share takes a cut-off of each fold's own, and a lot among those on it.
    is_by_score = not (plan.challengers and plan.challengers.share)
    plain: dict[str, Any] = {
        "kind": "challenger",
        "has_curves": is_by_score,
        "is_in_sample": False,
        "needs_group": False,
    }
    plain["is_random"] = False if is_by_score else None
    for challenger in study.challengers:
        most = challenger.estimator.max_rows or len(study.outcomes)
        sample = f", fitted to at most about {most:,} rows" if most < len(study.outcomes) else ""
        yield {**plain, "model": challenger.name, "description": challenger.description + sample}
    if plan.challengers:
        yield {**plain, "model": "best", "description": "the challenger that each fold's own tuning picked"}
        if plan.supplied:
            words = f"the same pick, set to flag the share that {next(iter(plan.supplied))} flags"
            yield {**plain, "model": "best_matched", "description": words, "has_curves": False, "is_random": None}
        if not plan.holdout:
            words = "the pick, fitted with nobody held out (in-sample)"
            yield {**plain, "model": "best_refit", "description": words, "is_in_sample": True}
    for name, keys in plan.mitigations.items():
        yield {
            **plain,
            "model": name,
            "kind": "mitigation",
            "description": METHOD_WORDS[keys.method],
            "has_curves": is_by_score and keys.method in {"reweighing", "adversarial"},
            "needs_group": keys.sets_thresholds,
            "is_random": keys.method in {"threshold_optimizer", "exponentiated_gradient"},
            "start_from": keys.start_from,
            "attribute": keys.group,
        }
