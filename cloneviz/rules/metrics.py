"""Build a distance matrix from points and a metric, or check one that the user gives."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from .. import limits
from ..arguments import at_most, number
from ..arrays import Floats
from ..labels import pairing
from ..messages import brief
from ..points import Labels, as_points, describe, polars_as_pandas, rows_and_labels

SLACK = 1e-6  # A matrix may be off by this part of its largest entry, as single precision is.


def check_size(elements: int) -> None:
    """The graph rules keep each pair as Python objects, which take far more room than a float."""
    at_most(elements, limits.affordable(memory=400, power=2), "elements for a distance matrix")


def distance_matrix(points: Any, metric: Any) -> tuple[Floats, Labels | None]:
    """Return the distances between all the elements, and their labels if they have any."""
    items, labels = rows_and_labels(points)
    check_size(len(items))
    if callable(metric):
        matrix, labels = _by_function(items, labels, metric)
    elif not isinstance(metric, str):
        raise TypeError(
            f"metric must be a SciPy name, a function or 'precomputed', not {brief(metric)}."
        )
    elif metric == "precomputed":
        return _precomputed(points)
    else:
        # Only `points` carries the labels. But if it has none, it may be an iterator that we have
        # already used up, so then we read `items`.
        array, labels = as_points(points if labels is not None else items)
        is_all_zeros = (array == 0).all(axis=1)
        if metric == "cosine" and is_all_zeros.any():
            zero = describe(int(np.flatnonzero(is_all_zeros)[0]), labels)
            raise ValueError(
                f"points: {zero} is all zeros, so it has no direction and no cosine distance. "
                "Drop it, or use another metric."
            )
        try:
            matrix = squareform(pdist(array, metric))
        except ValueError as error:
            raise ValueError(f"metric={metric!r} cannot be used: {error}") from None
    # Rounding can leave a distance of 0 slightly negative. We accept that, and set it to 0.
    is_distance = np.isfinite(matrix) & (matrix >= -1e-12)
    _refuse(~is_distance, matrix, labels, "is negative or not finite")
    return matrix.clip(min=0), labels


def _by_function(items: Any, labels: Labels | None, metric: Any) -> tuple[Floats, Labels | None]:
    """Call the user's metric on each pair. The elements can be anything that it compares."""
    if all(isinstance(item, str) for item in items):
        if labels is None:  # Pieces of text can serve as their own labels.
            labels = list(items)
    elif isinstance(items[0], list | tuple) and all(np.isreal(x) for x in items[0]):
        # Rows of numbers become arrays, so that the metric can compute `a - b`.
        items = [np.asarray(item) for item in items]
    found = [number(metric(a, b), "metric(a, b)") for a, b in combinations(items, 2)]
    return squareform(np.array(found)), labels


def _precomputed(given: Any) -> tuple[Floats, Labels | None]:
    given = polars_as_pandas(given)
    matrix, labels = as_points(given, "the distance matrix")
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"A distance matrix is square, but this one has shape {matrix.shape}.")
    # A DataFrame may list its columns in another order than its rows, so we line them up.
    column_labels = getattr(given, "columns", None)
    matrix = matrix[:, pairing(labels, column_labels, strict=False)]
    return checked_distances(matrix, labels), labels


def checked_distances(matrix: Floats, labels: Labels | None) -> Floats:
    """Check that a square matrix holds distances, allowing for rounding.

    The matrix that is returned is exactly symmetric, and has no negative entries.
    """
    slack = SLACK * np.abs(matrix).max()
    _refuse(matrix < -slack, matrix, labels, "is negative")
    _refuse(
        np.diag(matrix.diagonal() > slack), matrix, labels, "is on the diagonal, which must be 0"
    )
    asymmetry = "differs from the entry for the opposite direction, so the matrix is not symmetric"
    _refuse(np.abs(matrix - matrix.T) > slack, matrix, labels, asymmetry)
    matrix = ((matrix + matrix.T) / 2).clip(min=0)
    direct = matrix - slack
    for via, row in enumerate(matrix):
        detours = row[:, None] + row  # Entry (i, j) is the distance from i to `via` and on to j.
        fault = f"is longer than the way through {describe(via, labels)} (triangle inequality)"
        _refuse(direct > detours, matrix, labels, fault)
    return matrix


def _refuse(faulty: Any, matrix: Floats, labels: Labels | None, fault: str) -> None:
    """Raise an error that names the first entry for which `faulty` is true, if there is one."""
    if faulty.any():
        i, j = np.argwhere(faulty)[0]
        raise ValueError(
            f"Not a distance matrix: the entry {matrix[i, j]:g} between {describe(i, labels)} "
            f"and {describe(j, labels)} {fault}."
        )
