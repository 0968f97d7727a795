"""The three norms, each of which is a distance and the shape of its balls."""

import math
from numbers import Real
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .arguments import brief
from .arrays import Floats, row_blocks

METRICS: dict[float, Any] = {2: "euclidean", 1: "cityblock", math.inf: "chebyshev"}
SHAPES: dict[float, str] = {2: "discs", 1: "diamonds", math.inf: "squares"}

MANY_COORDINATES = 32  # From here on a matrix product beats taking the differences.
CANCELLING = 1e-2  # A squared distance below this share of the squared lengths has lost digits.


def as_norm(norm: Any) -> float:
    if isinstance(norm, bool) or not isinstance(norm, Real) or float(norm) not in METRICS:
        raise ValueError(f"norm must be 1, 2 or math.inf, not {brief(norm)}.")
    return next(known for known in METRICS if known == norm)


def pair_distances(points: Floats, norm: float = 2) -> Floats:
    """The n × n matrix, with all its digits for near clones too."""
    if norm != 2 or points.shape[1] < MANY_COORDINATES:
        return cdist(points, points, METRICS[norm])
    centred = points - points.mean(axis=0)
    squared, lengths = centred @ centred.T, np.vecdot(centred, centred)
    for rows in row_blocks(*squared.shape):
        both = lengths[rows, None] + lengths
        squared[rows] = both - 2 * squared[rows]
        is_close = squared[rows] <= CANCELLING * both
        np.fill_diagonal(is_close[:, rows], False)
        for i in np.flatnonzero(is_close.any(axis=1)).tolist():
            close = np.flatnonzero(is_close[i])
            away = points[close] - points[rows.start + i]
            squared[rows.start + i, close] = np.vecdot(away, away)
    np.fill_diagonal(squared, 0)
    return np.sqrt(squared, out=squared)
