"""Turn the points that a user gives into a checked array, which the other modules can trust."""

import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import limits
from .arguments import at_most, number
from .arrays import Floats, Ints
from .labels import pairing
from .messages import brief, counted

Labels = Sequence[Hashable]


def as_points(points: Any, name: str = "points") -> tuple[Floats, Labels | None]:
    """Return an n × d array of finite floats, and the points' labels if they came with any.

    `name` is what the error messages call this argument.
    """
    array, labels = as_numbers(points, name)
    columns = column_names(points)
    if labels and columns and len(labels) == len(columns):
        # The columns may be in another order than the rows, or be the only ones with names.
        is_matched = sorted(map(str, labels)) == sorted(columns)
        order = [columns.index(str(x)) for x in labels] if is_matched else list(range(len(labels)))
        if (is_matched or len(labels) > 2) and is_distance_matrix(array[:, order]):
            raise ValueError(
                f"{name} is a matrix of distances, and not coordinates. The graph rules can weigh "
                'that, as in graph_weights(matrix, alpha, metric="precomputed").'
            )
    return array, labels


def column_names(points: Any) -> list[str]:
    """The names of a DataFrame's columns, unless they are only counted off."""
    columns = list(getattr(polars_as_pandas(points), "columns", ()))
    return [] if columns == list(range(len(columns))) else [str(name) for name in columns]


def is_distance_matrix(array: Floats) -> bool:
    """Coordinates hardly ever form a symmetric square with zeros on its diagonal."""
    if array.shape[0] != array.shape[1] or not array.any():
        return False
    slack = 1e-6 * array.max()
    has_zeros = np.abs(array.diagonal()).max() <= slack and array.min() >= -slack
    is_half_empty = not (np.triu(array, 1).any() and np.tril(array, -1).any())
    is_symmetric = np.abs(array - array.T).max() <= slack
    return bool(has_zeros and (is_symmetric or (is_half_empty and len(array) > 3)))


def as_numbers(points: Any, name: str) -> tuple[Floats, Labels | None]:
    """`as_points`, for any rows of numbers, which may also be distances."""
    rows, labels = rows_and_labels(points, name)
    at_most(len(rows), limits.affordable(memory=1000), name)
    try:
        array = np.asarray(rows)
        is_numeric = array.dtype.kind in "biuf"  # Booleans, integers of either kind, or floats.
    except ValueError:  # NumPy refuses rows of different lengths.
        is_numeric = False
    if not is_numeric or np.ma.is_masked(rows):
        array = _read_one_by_one(rows, labels, column_names(points), name)
    if array.ndim == 1:  # A flat list of numbers stands for points on a line.
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(f"{name} must be n rows of d coordinates, not of shape {array.shape}.")
    array = np.array(array, dtype=float, order="C")
    unusable = np.isnan(array) | (np.abs(array) > limits.LARGEST_LENGTH)
    if unusable.any():
        row, column = np.argwhere(unusable)[0]
        raise ValueError(
            f"{name}: {describe(row, labels)} has the coordinate {array[row, column]}. "
            "Coordinates must be finite (not NaN) and within ±1e100: fix or drop that row."
        )
    return array + 0.0, labels  # Adding zero turns -0.0 into 0.0.


def rows_and_labels(points: Any, name: str = "points") -> tuple[Any, Labels | None]:
    """Separate the rows from their labels, which are a dict's keys or a DataFrame's index."""
    points = polars_as_pandas(points)
    # If pandas has not been imported, this cannot be a DataFrame, and we save a slow import.
    pandas = sys.modules.get("pandas")
    rows: Any
    labels: Labels | None = None
    if isinstance(points, Mapping):
        rows, labels = list(points.values()), list(points)
    elif pandas and isinstance(points, pandas.DataFrame | pandas.Series):
        rows, labels = points.to_numpy(), points.index.tolist()
    elif isinstance(points, np.ndarray) and points.ndim > 0:
        rows = points
    elif isinstance(points, Iterable) and not isinstance(points, str | bytes | np.ndarray):
        rows = points if isinstance(points, Sequence) else list(points)
    else:
        raise TypeError(
            f"{name} must be a list, an array, a dict or a DataFrame, not {brief(points)}."
        )
    if len(rows) == 0:
        raise ValueError(f"{name} is empty: give at least one point.")
    if pandas and all(isinstance(row, pandas.Series) for row in rows):
        # The coordinates have names too, and each row may list them in an order of its own.
        rows = [row.to_numpy()[pairing(rows[0].index, row.index)] for row in rows]
    return rows, labels


def polars_as_pandas(frame: Any) -> Any:
    """Convert a polars DataFrame to pandas, and return anything else as it is.

    A polars DataFrame has no index. So if its first column holds text, we use that as the index.
    """
    polars = sys.modules.get("polars")
    if not (polars and isinstance(frame, polars.DataFrame)):
        return frame
    import pandas as pd

    table = pd.DataFrame(frame.to_dict(as_series=False))
    has_names = frame.width > 1 and frame.dtypes[0] == polars.String
    return table.set_index(frame.columns[0]) if has_names else table


def named_by_text_column(points: Any) -> Any:
    """If a DataFrame's rows are only counted off, its first column of text becomes its index."""
    pandas = sys.modules.get("pandas")
    if not (pandas and isinstance(points, pandas.DataFrame) and points.index.dtype.kind == "i"):
        return points
    texts = [x for x, column in points.items() if pandas.api.types.infer_dtype(column) == "string"]
    return points.set_index(texts[0]) if texts else points


def equal_rows(rows: Any, labels: Labels | None, name: str = "points") -> list[list[Any]]:
    """Turn each row into a list, and check that all the lists have the same length."""
    lists = []
    for row in rows:
        if isinstance(row, Iterable) and not isinstance(row, str):
            lists.append(list(row))
        else:  # A single value is a point on a line.
            lists.append([row])
    for index, row in enumerate(lists):
        if len(row) != len(lists[0]):
            raise ValueError(
                f"{name}: {describe(index, labels)} has {counted(len(row), 'coordinate')} but "
                f"{describe(0, labels)} has {len(lists[0])}. All rows must have the same length."
            )
    return lists


def _read_one_by_one(rows: Any, labels: Labels | None, columns: list[str], name: str) -> Floats:
    """Check each coordinate by itself. This is slow, but an error can name the cell at fault."""
    checked = []
    for index, row in enumerate(equal_rows(rows, labels, name)):
        subjects = [f"column {brief(x)}" for x in columns] or ["each coordinate"] * len(row)
        checked.append(
            [
                float(x)
                if isinstance(x, bool | np.bool_)
                else number(x, f"{name}: {subject} of {describe(index, labels)}")
                for x, subject in zip(row, subjects, strict=True)
            ]
        )
    return np.array(checked)


def describe(row: int, labels: Labels | None) -> str:
    return f"row {row}" if labels is None else f"row {brief(labels[row])}"


def as_box(box: Any, dimension: int | None = None, name: str = "box") -> Floats:
    """Check a box, and return a 2 × d array of its lower corner and its upper corner."""
    corners, _ = as_points(box, name)
    if len(corners) != 2 or not (corners[0] < corners[1]).all():
        raise ValueError(
            f"{name} must be (lower corner, upper corner), the lower one smaller in every "
            f"coordinate, not {brief(corners.tolist())}."
        )
    if dimension is not None and corners.shape[1] != dimension:
        raise ValueError(
            f"Each corner of {name} has {counted(corners.shape[1], 'coordinate')}, "
            f"but the points have {dimension}."
        )
    return corners


def require_inside(points: Floats, box: Floats, labels: Labels | None = None) -> None:
    outside = np.flatnonzero(((points < box[0]) | (points > box[1])).any(axis=1))
    if len(outside):
        raise ValueError(
            f"points: {describe(outside[0], labels)} at {brief(points[outside[0]].tolist())} lies "
            f"outside the box {brief(box.tolist())}. Move the point or widen the box."
        )


def merge_clones(points: Floats) -> tuple[Floats, Ints, Ints]:
    """Merge equal points into one site each.

    Return the sites in sorted order, the number of points on each site, and the index of each
    point's site. For example, the points 5, 2, 5 give the sites 2, 5, the counts 1, 2, and the
    indices 1, 0, 1.
    """
    # np.unique(axis=0) does this too, but it takes longer than all the rest of an exact g_r.
    # We sort the points so that equal ones are adjacent. The first coordinate is enough for that,
    # unless it has ties. (np.lexsort sorts by its last key first, so we reverse the coordinates.)
    order = np.argsort(points[:, 0])
    if (np.diff(points[order, 0]) == 0).any():
        order = np.lexsort(points.T[::-1])
    ordered = points[order]
    # A point starts a new site if it is the first, or if it differs from the point before it.
    is_new = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
    site_of = np.empty(len(points), dtype=np.intp)
    site_of[order] = np.cumsum(is_new) - 1
    return ordered[is_new], np.bincount(site_of), site_of
