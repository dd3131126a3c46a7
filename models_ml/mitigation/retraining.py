"""Mitigations that fit a model anew. They use the group in training, and not when they decide."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler

from models_ml.arrays import Bools, Floats, Ints, evenly_spaced, in_batches, resample_by_weight
from models_ml.features import Features
from models_ml.mitigation.adversarial import Adversarial, forward
from models_ml.settings import Mitigation
from models_ml.training.estimators import Weighted, most_rows, preparation

People = tuple[Bools, Ints, Floats]
"""Everyone's outcome, group and weight."""


def reweighing_weights(groups: Ints, outcomes: Bools, weights: Floats) -> Floats:
    """Kamiran and Calders' weights, under which group and outcome are independent. Group -1 keeps its own."""
    known = groups >= 0
    cells = np.zeros((groups.max() + 1, 2))
    np.add.at(cells, (groups[known], outcomes[known].astype(int)), weights[known])
    expected = np.outer(cells.sum(axis=1), cells.sum(axis=0)) / cells.sum()
    factors = np.divide(expected, cells, out=np.ones_like(cells), where=cells > 0)
    return np.where(known, factors[groups, outcomes.astype(int)], 1) * weights


class NetworkScorer:
    def __init__(self, prepare: Any, layers: list[Floats], offset: float) -> None:
        self.prepare, self.layers, self.offset = prepare, layers, offset

    def scores(self, matrix: Floats) -> Floats:
        logits = in_batches(lambda batch: forward(self.layers, self.prepare.transform(batch))[-1][:, 0], matrix)
        return np.asarray(expit(logits + self.offset)).round(12)


class Mixture:
    """Its score is the chance that a classifier drawn from it flags the person."""

    def __init__(self, parts: list[Weighted], shares: Floats, constant: float) -> None:
        self.parts, self.shares, self.constant = parts, shares, constant

    def scores(self, matrix: Floats) -> Floats:
        chances = np.full(len(matrix), self.constant)
        for part, share in zip(self.parts, self.shares, strict=True):
            chances += share * part.predict(matrix)
        return chances.clip(0, 1).round(12)


def adversarial(
    features: Features, train: Ints, people: People, keys: Mitigation, cutoff: float, seed: int
) -> NetworkScorer:
    """The adversary watches decisions at a chance of a half, so the outcomes are weighted to put the cut-off there."""
    taken, stands_for = evenly_spaced(people[0][train], most_rows("adversarial", features))
    train = train[taken]
    outcomes, groups, weights = people[0][train], people[1][train], people[2][train] * stands_for
    prepare = preparation("adversarial", features, StandardScaler()).fit(features.matrix[train])
    matrix = prepare.transform(features.matrix[train])
    network = Adversarial(matrix.shape[1], int(people[1].max()) + 1, keys, seed)
    network.fit(matrix, outcomes.astype(float), groups, weights * np.where(outcomes, 1 - cutoff, cutoff))
    return NetworkScorer(prepare, [layer.copy() for layer in network.predictor.layers], float(logit(cutoff)))


def exponentiated_gradient(
    estimator: Weighted, matrix: Floats, train: Ints, people: People, keys: Mitigation, cutoff: float
) -> Mixture:
    """fairlearn's random mixture of classifiers, with the errors priced as the cut-off implies."""
    from fairlearn import reductions

    outcomes, groups, weights = people
    moment = {
        "equalized_odds": reductions.EqualizedOdds,
        "demographic_parity": reductions.DemographicParity,
        "true_positive_rate_parity": reductions.TruePositiveRateParity,
        "false_negative_rate_parity": reductions.TruePositiveRateParity,
    }.get(keys.constraint, reductions.FalsePositiveRateParity)
    known = train[groups[train] >= 0]
    rows = known[resample_by_weight(weights[known])]
    # fairlearn bounds each group's distance from everyone, so two groups can be twice that apart.
    mixture = reductions.ExponentiatedGradient(
        _ByRow(estimator, matrix),
        moment(difference_bound=keys.gap / 2),
        objective=reductions.ErrorRate(costs={"fp": 2 * cutoff, "fn": 2 * (1 - cutoff)}),
    )
    mixture.fit(rows[:, None], outcomes[rows].astype(int), sensitive_features=groups[rows])
    drawn = [(mixture.predictors_[number], share) for number, share in mixture.weights_.items() if share > 0]
    # Where all its weighted labels agree, fairlearn puts a constant in the classifier's place.
    fitted = [(each.estimator, share) for each, share in drawn if isinstance(each, _ByRow)]
    constant = sum(share * each.predict(rows[:1, None])[0] for each, share in drawn if not isinstance(each, _ByRow))
    return Mixture([each for each, _ in fitted], np.array([share for _, share in fitted]), float(constant))


class _ByRow(BaseEstimator):  # type: ignore[misc]
    """Takes row numbers for features, since fairlearn refuses the blanks that the pipelines handle."""

    def __init__(self, estimator: Weighted, matrix: Floats) -> None:
        self.estimator = estimator
        self.matrix = matrix

    def fit(self, rows: Ints, outcomes: Bools, sample_weight: Floats) -> Self:
        self.estimator.fit(self.matrix[np.asarray(rows)[:, 0]], outcomes, sample_weight)
        return self

    def predict(self, rows: Ints) -> Any:
        return self.estimator.predict(self.matrix[np.asarray(rows)[:, 0]])
