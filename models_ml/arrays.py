"""Array types, and the ways to take some of an array's rows."""

from collections.abc import Callable
from math import ceil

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


def evenly_spaced(outcomes: Bools, most: int | None) -> tuple[Ints, Floats]:
    """About `most` row numbers at most, and how many rows each stands for. A rare outcome is thinned less."""
    most = most or len(outcomes)
    taken, stands_for = [], np.ones(len(outcomes))
    for side in (False, True):
        own = np.flatnonzero(outcomes == side)
        stands_for[own] = step = max(1, min(ceil(len(outcomes) / most), ceil(4 * len(own) / most)))
        taken.append(own[::step])
    rows = np.sort(np.concatenate(taken))
    return rows, stands_for[rows]


def in_batches(score: Callable[[Floats], Floats], matrix: Floats) -> Floats:
    """A model may spread each row over thousands of columns."""
    return np.concatenate([score(batch) for batch in np.array_split(matrix, 1 + len(matrix) // BATCH_ROWS)])
