"""Build a distance matrix from points and a metric, or check one that the user gives."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import is_valid_y, num_obs_y, pdist, squareform

from .. import limits
from ..arguments import at_most, number
from ..arrays import Floats
from ..labels import pairing
from ..messages import brief
from ..points import (
    Labels,
    as_numbers,
    as_points,
    describe,
    equal_rows,
    is_distance_matrix,
    polars_as_pandas,
    rows_and_labels,
)

SLACK = 1e-6  # A matrix may be off by this part of its largest entry, as single precision is.


def check_size(elements: int) -> None:
    """The graph rules keep each pair as Python objects, which take far more room than a float."""
    at_most(elements, limits.affordable(memory=400, power=2), "elements for a distance matrix")


def distance_matrix(points: Any, metric: Any) -> tuple[Floats, Labels | None]:
    """Return the distances between all the elements, and their labels if they have any."""
    items, labels = rows_and_labels(points)
    if isinstance(metric, str) and metric == "precomputed":
        return _precomputed(items, labels, getattr(polars_as_pandas(points), "columns", None))
    check_size(len(items))
    if callable(metric):
        matrix, labels = _by_function(items, labels, metric)
    elif not isinstance(metric, str | None):
        raise TypeError(
            f"metric must be a SciPy name, a function or 'precomputed', not {brief(metric)}."
        )
    else:
        if metric == "hamming":
            items = _as_codes(equal_rows(items, labels))
        # Only `points` carries the labels. But if it has none, it may be an iterator that we have
        # already used up, so then we read `items`.
        try:
            array, _ = as_points(points if labels is not None and metric != "hamming" else items)
        except TypeError as error:
            raise TypeError(f'{error} For answers such as "yes", pass metric="hamming".') from None
        if metric is None and len(array) > 2 and is_distance_matrix(array):
            raise ValueError(
                'points looks like a matrix of distances. If it is one, pass metric="precomputed". '
                'If its rows are coordinates, pass metric="euclidean".'
            )
        is_all_zeros = (array == 0).all(axis=1)
        if metric == "cosine" and is_all_zeros.any():
            zero = describe(int(np.flatnonzero(is_all_zeros)[0]), labels)
            raise ValueError(
                f"points: {zero} is all zeros, so it has no direction and no cosine distance. "
                "Drop it, or use another metric."
            )
        try:
            matrix = squareform(pdist(array, metric or "euclidean"))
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
    to_itself = number(metric(items[0], items[0]), "metric(a, a)")
    if abs(to_itself) > SLACK * max([1, *found]):
        raise ValueError(
            f"metric(a, a) is {to_itself:g}, but a distance would be 0. If it measures similarity "
            "from 0 to 1, use 1 − metric(a, b)."
        )
    return squareform(np.array(found)), labels


def _as_codes(rows: list[list[Any]]) -> list[list[int]]:
    """A number for each distinct answer, since the Hamming distance asks only which are equal."""
    if any(answer is None or str(answer) in ("nan", "<NA>") for row in rows for answer in row):
        raise ValueError("points has a missing answer. Fill it in, for example with 'none'.")
    codes: dict[Any, int] = {}
    return [[codes.setdefault(answer, len(codes)) for answer in row] for row in rows]


def _precomputed(rows: Any, labels: Labels | None, columns: Any) -> tuple[Floats, Labels | None]:
    """The matrix may be whole, have only one half filled in, or be condensed by `pdist`."""
    try:
        given = np.array(rows, float)
    except (TypeError, ValueError):
        given, _ = as_numbers(rows, "the distance matrix")  # This names the entry at fault.
    if given.ndim == 1 and is_valid_y(given):
        check_size(num_obs_y(given))
        given, labels = squareform(given), None
    if given.ndim != 2 or given.shape[0] != given.shape[1]:
        raise ValueError(f"A distance matrix is square, but this one has shape {given.shape}.")
    check_size(len(given))
    # A DataFrame may list its columns in another order than its rows, so we line them up.
    given = given[:, pairing(labels, columns, strict=False)]
    for half in (given, given.T):
        if not np.nan_to_num(np.triu(half, 1)).any():
            given = (
                np.tril(half, -1) + np.tril(half, -1).T + np.diag(np.nan_to_num(half.diagonal()))
            )
            break
    _refuse(~np.isfinite(given), given, labels, "is NaN or infinite")
    return checked_distances(given, labels), labels


def checked_distances(matrix: Floats, labels: Labels | None) -> Floats:
    """Check that a square matrix holds distances, allowing for rounding.

    The matrix that is returned is exactly symmetric, and has no negative entries. We do not ask
    for the triangle inequality, which cosine distances and rounded ones break.
    """
    slack = SLACK * np.abs(matrix).max()
    _refuse(matrix < -slack, matrix, labels, "is negative")
    _refuse(
        np.diag(matrix.diagonal() > slack), matrix, labels, "is on the diagonal, which must be 0"
    )
    asymmetry = "differs from the entry for the opposite direction, so the matrix is not symmetric"
    _refuse(np.abs(matrix - matrix.T) > slack, matrix, labels, asymmetry)
    return ((matrix + matrix.T) / 2).clip(min=0)


def _refuse(faulty: Any, matrix: Floats, labels: Labels | None, fault: str) -> None:
    """Raise an error that names the first entry for which `faulty` is true, if there is one."""
    if faulty.any():
        i, j = np.argwhere(faulty)[0]
        raise ValueError(
            f"Not a distance matrix: the entry {matrix[i, j]:g} between {describe(i, labels)} "
            f"and {describe(j, labels)} {fault}."
        )
