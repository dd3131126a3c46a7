"""The challengers, as scikit-learn pipelines with small tuning grids."""

import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np
import yaml
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    OrdinalEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import has_fit_parameter

from models_ml.arrays import Bools, Floats, evenly_spaced, in_batches, resample_by_weight
from models_ml.errors import UnfitSetting
from models_ml.features import Features
from models_ml.settings import Estimator

# Rarer levels are pooled, so that no coefficient or rule singles out a few people.
SMALLEST_LEVEL = 10
# Finding neighbours, and fitting every pair of features, grow too fast for more.
MAX_NEIGHBOUR_ROWS = 10_000
MAX_POLYNOMIAL_ROWS = 50_000
# Rows times prepared columns. A fit holds several copies of them.
MAX_FITTED_VALUES = 16_000_000
# The most columns that one category becomes, by the kind of fit.
MAX_LEVELS = {
    **dict.fromkeys(["logistic", "spline_logistic", "own"], 100),
    **dict.fromkeys(["tree", "adversarial", "alternative"], 30),
    "knn": 20,
    "polynomial_logistic": 6,
}
SPARSE_KINDS = {"logistic", "spline_logistic"}

DESCRIPTIONS = {
    "majority": "always predicts the commoner outcome",
    "logistic": "logistic regression",
    "spline_logistic": "logistic regression on smooth curves of each number",
    "polynomial_logistic": "logistic regression with squares and interactions",
    "tree": "one decision tree",
    "knn": "a vote of the nearest neighbours",
    "boosting": "gradient-boosted trees",
}


class Weighted(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives any pipeline a `sample_weight`, and fits it to an evenly spaced sample past `max_rows`."""

    def __init__(self, pipeline: Pipeline, max_rows: int | None = None) -> None:
        self.pipeline = pipeline
        self.max_rows = max_rows

    def fit(self, matrix: Floats, outcomes: Bools, sample_weight: Floats | None = None) -> Self:
        rows, stands_for = evenly_spaced(np.asarray(outcomes), self.max_rows)
        matrix, outcomes = np.asarray(matrix)[rows], np.asarray(outcomes, dtype=int)[rows]
        weights = stands_for if sample_weight is None else stands_for * np.asarray(sample_weight)[rows]
        self.fitted_ = clone(self.pipeline)
        if isinstance(model := self.fitted_[-1], KNeighborsClassifier):
            model.n_neighbors = min(model.n_neighbors, max(1, len(outcomes) // 2))
            # Among equally near neighbours it takes the first, and ids can follow the outcome.
            order = np.random.default_rng(0).permutation(len(outcomes))
            matrix, outcomes, weights = matrix[order], outcomes[order], weights[order]
        if np.ptp(weights) == 0:
            self.fitted_.fit(matrix, outcomes)
        elif has_fit_parameter(model, "sample_weight"):
            self.fitted_.fit(matrix, outcomes, model__sample_weight=weights / weights.mean())
        else:
            rows = resample_by_weight(weights)
            self.fitted_.fit(matrix[rows], outcomes[rows])
        self.classes_ = self.fitted_.classes_
        return self

    def scores(self, matrix: Floats) -> Floats:
        # Rounding keeps people with the same features tied, whatever the order of the sums behind their scores.
        return np.asarray(in_batches(self.fitted_.predict_proba, matrix) @ self.classes_, dtype=float).round(12)

    def predict(self, matrix: Floats) -> Any:
        return (self.scores(matrix) >= 0.5).astype(int)


@dataclass(frozen=True)
class Challenger:
    name: str
    kind: str
    description: str
    features: Features
    estimator: Weighted
    grid: dict[str, list[Any]]

    def configured(self, parameters: dict[str, Any]) -> Weighted:
        estimator: Weighted = clone(self.estimator)
        estimator.pipeline[-1].set_params(**parameters)
        return estimator


def preparation(kind: str, features: Features, *number_steps: Any) -> Any:
    """Blank numbers become the median and get a marker; categories become one column for each level."""
    numbers = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True), *number_steps
    )
    categories = OneHotEncoder(
        drop="if_binary",
        handle_unknown="infrequent_if_exist",
        min_frequency=SMALLEST_LEVEL,
        max_categories=MAX_LEVELS[kind],
    )
    return ColumnTransformer(
        [("numbers", numbers, features.numbers), ("categories", categories, features.categories)],
        sparse_threshold=0.2 if kind in SPARSE_KINDS else 0,
    )


def _family(kind: str, features: Features, seed: int) -> tuple[Any, Any, dict[str, list[Any]]]:
    logistic = LogisticRegression(max_iter=500)
    match kind:
        case "majority":
            return FunctionTransformer(), DummyClassifier(strategy="most_frequent"), {}
        case "logistic":
            return preparation(kind, features, StandardScaler()), logistic, {"C": [0.1, 10.0]}
        case "spline_logistic":
            # The inverse hyperbolic sine spreads the knots over skewed counts and amounts.
            curves = FunctionTransformer(np.arcsinh), SplineTransformer(n_knots=4, include_bias=False)
            return preparation(kind, features, *curves), logistic, {"C": [0.3, 3.0]}
        case "polynomial_logistic":
            prepared = preparation(kind, features, StandardScaler())
            return make_pipeline(prepared, PolynomialFeatures(include_bias=False)), logistic, {"C": [0.01, 0.3]}
        case "tree":
            tree = DecisionTreeClassifier(min_samples_leaf=20, random_state=seed)
            return preparation(kind, features), tree, {"max_depth": [3, 5]}
        case "knn":
            prepared = preparation(kind, features, StandardScaler())
            return prepared, KNeighborsClassifier(), {"n_neighbors": [25, 75]}
    codes = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=np.nan, min_frequency=SMALLEST_LEVEL, max_categories=250
    )
    prepared = ColumnTransformer([("categories", codes, features.categories)], remainder="passthrough")
    boosting = HistGradientBoostingClassifier(
        categorical_features=list(range(len(features.categories))) or None, early_stopping=False, random_state=seed
    )
    return prepared, boosting, {"max_leaf_nodes": [4, 16]}


def prepared_columns(kind: str, features: Features) -> int:
    """About how many values a fit of this kind holds for each row."""
    if kind not in MAX_LEVELS:
        return len(features.names)
    spread = len(features.numbers) + sum(min(len(levels), MAX_LEVELS[kind]) for levels in features.levels.values())
    if kind in SPARSE_KINDS:
        # A matrix that is under a fifth full is held sparse, and a curve takes four more columns.
        return min(spread, 5 * len(features.names)) + 4 * len(features.numbers) * (kind == "spline_logistic")
    return spread * (spread + 3) // 2 if kind == "polynomial_logistic" else spread


def most_rows(kind: str, features: Features) -> int:
    """Past so many rows, a fit takes a sample."""
    in_memory = MAX_FITTED_VALUES // prepared_columns(kind, features)
    return min(in_memory, {"knn": MAX_NEIGHBOUR_ROWS, "polynomial_logistic": MAX_POLYNOMIAL_ROWS}.get(kind, in_memory))


def built_in(name: str, kind: str, features: Features, seed: int) -> Challenger:
    prepare, model, grid = _family(kind, features, seed)
    pipeline = Pipeline([("prepare", prepare), ("model", model)])
    return Challenger(name, kind, DESCRIPTIONS[kind], features, Weighted(pipeline, most_rows(kind, features)), grid)


def _typed(value: Any) -> Any:
    """The audit file gives every value as text, and scikit-learn wants numbers, booleans and None."""
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {_typed(key): _typed(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    if value.lower() in {"true", "false", "none"}:
        return yaml.safe_load(value.lower().replace("none", "null"))
    try:
        return int(value) if value.lstrip("-").isdigit() else float(value)
    except ValueError:
        return value


def users_own(name: str, keys: Estimator, features: Features, seed: int, folder: Path) -> Challenger:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    module, _, class_name = keys.class_path.rpartition(".")
    grid = _typed(keys.grid)
    try:
        found = getattr(import_module(module), class_name)
        if not (isinstance(found, type) and issubclass(found, BaseEstimator)):
            raise TypeError("it is not a scikit-learn estimator")
        model = found(**_typed(keys.parameters))
        clone(model).set_params(**dict.fromkeys(grid))
        if not hasattr(model, "predict_proba"):
            raise TypeError("it has no predict_proba, so it gives no score")
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise UnfitSetting(f"`challengers.estimators.{name}`: {keys.class_path} cannot be used: {error}") from None
    if model.get_params().get("random_state", seed) is None:
        model.set_params(random_state=seed)
    prepare = preparation("own", features, *([StandardScaler()] if keys.scale else []))
    pipeline = Pipeline([("prepare", prepare), ("model", model)])
    return Challenger(name, "own", class_name, features, Weighted(pipeline), grid)
