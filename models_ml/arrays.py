"""Array types, and the ways to take some of an array's rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

BATCH_ROWS = 5_000


def resample_by_weight(weights: Floats) -> Ints:
    """As many row numbers as rows, each repeated in proportion to its weight. Equal weights give each row once."""
    ends = np.cumsum(weights) * (len(weights) / weights.sum())
    return np.searchsorted(ends, np.arange(len(weights)) + 0.5).astype(np.int64)


def evenly_spaced(outcomes: Bools, most: int | None) -> Ints:
    """About `most` row numbers at most. Each outcome is sampled apart, so that a rare one is never lost."""
    step = -(-len(outcomes) // (most or len(outcomes)))
    return np.sort(np.concatenate([np.flatnonzero(outcomes == side)[::step] for side in (False, True)]))


def in_batches(score: Callable[[Floats], Floats], matrix: Floats) -> Floats:
    """A model may spread each row over thousands of columns."""
    return np.concatenate([score(batch) for batch in np.array_split(matrix, 1 + len(matrix) // BATCH_ROWS)])
