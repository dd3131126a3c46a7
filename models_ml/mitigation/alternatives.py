"""Searches for a less discriminatory rule: over subsets of the features, two monotone models, and cut-offs.

The group only ranks the candidates. No candidate is fitted to it, or reads it to decide.
"""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from models_ml.arrays import Bools, Floats, Ints
from models_ml.features import Features
from models_ml.settings import Mitigation, Payoff
from models_ml.training.deciding import Cutoff, Decider
from models_ml.training.estimators import Weighted, most_rows, preparation
from models_ml.training.selection import inner_folds, tuning_rows
from models_ml.training.study import Study

Row = dict[str, Any]
Subset = tuple[int, ...]

FAMILIES = ("logistic", "scorecard")
EVERY_SUBSET_UP_TO = 6
FEWEST_IN_A_RATE = 30
# With the share free, from a third of the audited model's to twice. Flagging nobody would always have the least gap.
FREE_SHARES = np.geomspace(1 / 3, 2, 37)
HELD_WITHIN = 0.05
# Of the gap by any other group column, unless it stays below what is left of the gap that is being narrowed.
MOST_WIDENING = 0.05
CELLS = ("tn", "fp", "fn", "tp")


class Points(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each number into points that only rise, or only fall, in up to twenty steps."""

    def fit(self, matrix: Floats, outcomes: Bools) -> Self:
        self.edges_, self.points_ = [], []
        for values in matrix.T:
            edges = np.unique(np.quantile(values, np.linspace(0.05, 0.95, 19), method="lower"))
            step = np.searchsorted(edges, values)
            sizes = np.bincount(step, minlength=len(edges) + 1) + 1
            rates = (np.bincount(step, outcomes, len(sizes)) + np.mean(outcomes)) / sizes
            rises = np.cov(step, outcomes)[0, 1] >= 0
            self.edges_.append(edges)
            self.points_.append(
                logit(isotonic_regression(rates, sample_weight=sizes, increasing=rises).clip(1e-6, 1 - 1e-6))
            )
        return self

    def transform(self, matrix: Floats) -> Floats:
        columns = zip(self.edges_, self.points_, matrix.T, strict=True)
        return np.column_stack([points[np.searchsorted(edges, values)] for edges, points, values in columns])


def _preparation(family: str, features: Features) -> Any:
    return preparation("alternative", features, Points() if family == "scorecard" else StandardScaler())


def _key(name: str) -> str:
    return " ".join(name.split()).lower()


def _logistic() -> Any:
    return LogisticRegression(solver="newton-cholesky")


def nearest_cutoffs(scores: Floats, weights: Floats, shares: Floats) -> Floats:
    """The scores from which to flag, to come nearest each share without a lot."""
    levels, level = np.unique(-scores, return_inverse=True)
    reached = np.bincount(level, weights).cumsum() / weights.sum()
    return np.asarray(-levels[np.searchsorted((reached[:-1] + reached[1:]) / 2, shares)])


class Search:
    """`audited` has everyone's flag under the model to improve on: 1, 0, or NaN where it does not judge the row."""

    def __init__(self, study: Study, keys: Mitigation, train: Ints, audited: Floats) -> None:
        self.study, self.keys, self.audited = study, keys, audited
        features = study.challengers[0].features
        self.features = features.only(
            [column for column, name in enumerate(features.names) if _key(name) != _key(keys.group)]
        )
        self.train = train[~np.isnan(audited[train])]
        self.rows = rows = tuning_rows(self.train, study)
        self.outcomes, self.weights, self.flags = study.outcomes[rows], study.weights[rows], audited[rows] == 1
        self.share = float(np.average(self.flags, weights=self.weights))
        times = FREE_SHARES if keys.share_flagged == "free" else np.array([])
        self.shares = np.array([self.share, *(self.share * each for each in times if self.share * each < 1)])
        # A group column that is allowed as a feature is expected to make a difference.
        others = [name for name in study.groupings if _key(name) not in map(_key, [*features.names, keys.group])]
        self._other_gaps = {
            name: self._gaps(self.flags[:, None], name) for name in others if study.groupings[name].names[1:]
        }
        self._subsets: dict[str, Subset] = {}
        self.folds = inner_folds(rows, study)
        self._prepared = {
            (family, fold, column): self._prepare(family, held, column)
            for family, (fold, held), column in product(
                FAMILIES, enumerate(self.folds), range(len(self.features.names))
            )
        }

    def _prepare(self, family: str, held: Bools, column: int) -> Floats:
        one = self.features.only([column])
        values = one.matrix[self.rows]
        return np.asarray(_preparation(family, one).fit(values[~held], self.outcomes[~held]).transform(values))

    def _held_out_flags(self, family: str, subset: Subset) -> Bools:
        """A column for each share. Each fold's model and cut-offs come from the other folds."""
        flags = np.zeros((len(self.rows), len(self.shares)), dtype=bool)
        for fold, held in enumerate(self.folds):
            matrix, weights = (
                np.hstack([self._prepared[family, fold, column] for column in subset]),
                self.weights[~held],
            )
            fitted = _logistic().fit(matrix[~held], self.outcomes[~held], weights / weights.mean())
            scores = fitted.decision_function(matrix).round(10)
            flags[held] = scores[held, None] >= nearest_cutoffs(scores[~held], weights, self.shares)
        return flags

    def _gaps(self, flags: Bools, attribute: str) -> Floats:
        """The highest rate less the lowest. Small groups count only where no two are larger."""
        groups = self.study.groupings[attribute].codes[self.rows]
        known, size = groups >= 0, 4 * (groups.max() + 1)
        cells = [(4 * groups + 2 * self.outcomes + column)[known] for column in flags.T]
        weights, people = (
            np.array([np.bincount(each, by, size) for each in cells]).reshape(len(cells), -1, 4)
            for by in (self.weights[known], None)
        )
        is_hit, is_trial = (np.isin(CELLS, list(each)) for each in (self.keys.hits, self.keys.hits | self.keys.misses))
        trials = people @ is_trial
        has_two = (trials >= FEWEST_IN_A_RATE).sum(axis=1, keepdims=True) > 1
        rates = pd.DataFrame((weights @ is_hit) / np.maximum(weights @ is_trial, 1e-300))
        rates = rates.where(trials >= np.where(has_two, FEWEST_IN_A_RATE, 1))
        return (rates.max(axis=1) - rates.min(axis=1)).where(rates.count(axis=1) > 1).to_numpy(float)

    def _judged(self, flags: Bools) -> pd.DataFrame:
        payoff, parts = self.study.plan.payoff, self.weights / self.weights.sum()
        worth = payoff.of(self.outcomes[:, None], flags)
        gains = worth - payoff.of(self.outcomes, self.flags)[:, None]
        allowed = self.keys.tolerance * (parts @ np.array(payoff.stakes)[self.outcomes.astype(int)])
        # The best of many candidates is partly lucky, so each must be inside the tolerance by a standard error.
        margin = np.minimum(np.sqrt(parts**2 @ (gains - parts @ gains) ** 2), allowed)
        shares = parts @ flags
        is_held = np.abs(shares - self.share) <= max(HELD_WITHIN * min(self.share, 1 - self.share), 2 / len(parts))
        is_allowed = shares >= self.share * FREE_SHARES[0] if self.keys.share_flagged == "free" else is_held
        gaps = self._gaps(flags, self.keys.group)
        for attribute, before in self._other_gaps.items():
            is_allowed &= ~(self._gaps(flags, attribute) > np.fmax(before + MOST_WIDENING, gaps))
        return pd.DataFrame(
            {
                "selection_rate": shares,
                "accuracy": parts @ Payoff().of(self.outcomes[:, None], flags),
                "value": parts @ worth,
                "gap": gaps,
                "is_eligible": is_allowed & (parts @ gains - margin >= -allowed - 1e-12),
            }
        )

    def _candidates(self, subset: Subset) -> pd.DataFrame:
        names = ", ".join(self.features.names[column] for column in subset)
        self._subsets[names] = subset
        judged = {family: self._judged(self._held_out_flags(family, subset)) for family in FAMILIES}
        return pd.concat(each.assign(picked=name, description=names, aim=self.shares) for name, each in judged.items())

    def _tried(self) -> Iterator[pd.DataFrame]:
        """Of many features, one at a time is dropped: the one whose loss serves best, until few are left."""
        kept = tuple(range(len(self.features.names)))
        yield self._candidates(kept)
        while len(kept) > EVERY_SUBSET_UP_TO:
            step = pd.concat(map(self._candidates, combinations(kept, len(kept) - 1)), ignore_index=True)
            yield step
            eligible = step[step["is_eligible"]].dropna(subset="gap")
            best = eligible.nsmallest(1, "gap") if len(eligible) else step.nlargest(1, "value")
            kept = self._subsets[best["description"].iloc[0]]
        for size in range(len(kept) - 1, 0, -1):
            yield from map(self._candidates, combinations(kept, size))

    def run(self, unlabelled: Ints) -> tuple[pd.DataFrame, Decider | None]:
        """Every candidate, after the audited model itself; and the chosen one, unless none is better."""
        present = self._judged(self.flags[:, None]).assign(picked="audited", is_eligible=True)
        tried = pd.concat([present, *self._tried()], ignore_index=True)
        ranked = tried[tried["is_eligible"]].assign(gap=tried["gap"].round(12))
        ranked = ranked[ranked["gap"] < ranked["gap"].iloc[0]].sort_values(["gap", "value"], ascending=[True, False])
        chosen = ranked.index[0] if len(ranked) else 0
        table = tried.drop(columns="aim").assign(is_chosen=tried.index == chosen, position=tried.index)
        return table, self._fit(dict(tried.loc[chosen]), unlabelled) if chosen else None

    def _fit(self, chosen: Row, unlabelled: Ints) -> Decider:
        study, features = self.study, self.features.only(self._subsets[chosen["description"]])
        pipeline = Pipeline([("prepare", _preparation(chosen["picked"], features)), ("model", _logistic())])
        fitted = Weighted(pipeline, most_rows("alternative", features)).fit(
            features.matrix[self.train], study.outcomes[self.train], study.weights[self.train]
        )
        # People with no outcome are decided on too, so the share is held over them all.
        rows = np.concatenate([self.train, unlabelled[~np.isnan(self.audited[unlabelled])]])
        share = np.average(self.audited[rows], weights=study.weights[rows]) * chosen["aim"] / self.share
        (cutoff,) = nearest_cutoffs(fitted.scores(features.matrix[rows]), study.weights[rows], np.array([share]))
        return Decider(features, fitted, Cutoff(float(cutoff)))
