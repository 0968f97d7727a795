"""Tasks as points, and their weights."""

from typing import Any

import numpy as np
import pandas as pd

from .._core.arguments import Seed, one_of, positive
from .._core.arrays import Floats
from .._core.points import as_points
from .._core.weights import Weights
from .._rules.graph import class_uniform
from .._voting.local_voting import f_nu, g_r
from .scores import as_scores, canonical, listed

# Times √m. Less lets noisy copies gain and more lets exact ones: see benchmarks/cloning.py.
DEFAULT_RADIUS = 0.22
DEFAULT_GRAPH_ALPHA = 1.0  # The distance at a correlation of ½.


def default_radius(models: int) -> float:
    """It depends on the number of models alone, so no clone can shift it."""
    return DEFAULT_RADIUS * models**0.5


def is_constant(values: Floats) -> Any:
    spread = np.fmax.reduce(values) - np.fmin.reduce(values)
    return ~(spread > 1e-12 * np.fmax.reduce(np.abs(values)))


def task_points(values: Floats) -> Floats:
    """Each column centred and scaled to length 1, so that distance is √(2(1 − correlation)).

    A task's place depends on its own column only: a gap counts as the column's mean, and a
    constant column, which has no direction, lies at the origin.
    """
    columns = np.ascontiguousarray(values.T)
    present = ~np.isnan(columns)
    means = np.nansum(columns, axis=1) / np.maximum(present.sum(axis=1), 1)
    centred = np.where(present & ~is_constant(values)[:, None], columns - means[:, None], 0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-300)


def task_weights(
    scores: Any,
    r: float | None = None,
    *,
    rule: str = "g_r",
    nu: Any = None,
    embeddings: Any = None,
    distances: Any = None,
    tol: float | None = None,
    samples: int | None = None,
    seed: Seed = 0,
) -> Weights:
    """Weigh the tasks of a score table so that similar tasks share their weight.

    Parameters
    ----------
    scores : Scores or DataFrame
        Models in rows and tasks in columns, higher being better.
    r : float, optional
        The radius, or α. For m models the default is 0.22·√m, twice that for "f_nu", and 1 for
        "class_uniform".
    rule : {"g_r", "f_nu", "class_uniform"}, default "g_r"
        The rule that weighs the tasks.
    nu : None, callable or frozen SciPy distribution
        The density of radii for the last two rules, as in `f_nu`.
    embeddings : array_like, dict or DataFrame, optional
        Your own point for each task, by name or in column order. It needs `r`.
    distances : array_like or DataFrame, optional
        Your own task × task matrix. It needs `r` and rule="class_uniform".
    tol, samples : optional
        The error wanted, or the effort, as in `g_r`.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Weights
        Labelled by task. The order of the table's rows and columns makes no difference.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    A task's point is its column, centred and scaled to length 1. Two tasks then lie
    √(2(1 − correlation)) apart.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [1, 2, 4], "a again": [1, 2, 4], "b": [4, 1, 2]})
    >>> task_weights(table)
    Weights(a: 0.2500, a again: 0.2500, b: 0.5000; exact)
    - g_r with r = 0.3811, from 3 models.
    """
    one_of(rule, "rule", ("g_r", "f_nu", "class_uniform"))
    if nu is not None and rule == "g_r":
        raise ValueError("nu needs rule='f_nu' or rule='class_uniform'.")
    if distances is not None and (rule != "class_uniform" or embeddings is not None):
        raise ValueError(
            "distances needs rule='class_uniform', and no embeddings: g_r and f_nu take volumes "
            "in a space, which distances alone do not fix."
        )
    checked = as_scores(scores)
    tasks, table = checked.table.columns, canonical(checked.table)
    if embeddings is None and distances is None:
        points = task_points(table.to_numpy())
        radius = default_radius(len(table))
        default = {"g_r": radius, "f_nu": 2 * radius, "class_uniform": DEFAULT_GRAPH_ALPHA}[rule]
        r, notes = default if r is None else r, _remarks(checked.table, checked.raw)
    elif r is None:
        raise ValueError(
            "Your own embeddings or distances need r, fixed in advance: a radius taken from "
            "the tasks would shift when clones are added."
        )
    else:
        name, given = ("embeddings", embeddings) if distances is None else ("distances", distances)
        points, notes = _own(given, name, tasks, table.columns), [f"Used your {name}."]

    r = positive(r, "r")
    if rule == "class_uniform":
        found = class_uniform(
            points, r, nu, metric="euclidean" if distances is None else "precomputed"
        )
    elif rule == "f_nu":
        found = f_nu(points, r, nu, tol=tol, samples=samples, seed=seed)
    else:
        found = g_r(points, r, tol=tol, samples=samples, seed=seed)
    back = table.columns.get_indexer(tasks)
    return Weights(
        found.values[back],
        found.error[back],
        labels=tasks.tolist(),
        method=found.method,
        samples=found.samples,
        converged=found.converged,
        notes=[f"{rule} with r = {r:.4g}, from {len(table)} models.", *notes, *found.notes],
    )


def _remarks(table: pd.DataFrame, raw: pd.DataFrame) -> list[str]:
    values = table.to_numpy()
    signs = raw.to_numpy() if raw.shape == table.shape else values
    remarks = {
        "Gaps count as the mean of the task in {}.": np.isnan(values).any(axis=0),
        "No score varies in {}: placed at the origin.": is_constant(values),
        "Flipped {}, where lower is better.": ((signs == -values) & (values != 0)).any(axis=0),
    }
    return [text.format(listed(table.columns[hit])) for text, hit in remarks.items() if hit.any()]


def _own(given: Any, name: str, tasks: pd.Index, order: pd.Index) -> Floats:
    """The user's rows (and, for distances, columns), put in this order of the tasks."""
    array, labels = as_points(given, name)
    if labels is None and len(array) != len(tasks):
        raise ValueError(f"{name} has {len(array)} rows but the table has {len(tasks)} tasks.")
    rows = positions(tasks if labels is None else labels, order, name)
    if name == "embeddings":
        return array[rows]
    if array.shape[0] != array.shape[1]:
        raise ValueError(f"distances must be square, but has shape {array.shape}.")
    has_columns = isinstance(given, pd.DataFrame)
    return array[rows][:, positions(given.columns, order, name) if has_columns else rows]


def positions(labels: Any, tasks: pd.Index, name: str) -> Any:
    """Where each task stands among the labels, which must be exactly the tasks."""
    # As text, which is how a file keeps labels such as tuples.
    index, tasks = (pd.Index([str(name) for name in names]) for names in (labels, tasks))
    problems = {
        "lack the tasks": tasks.difference(index, sort=False),
        "name tasks that the table lacks:": index.difference(tasks, sort=False),
        "name more than once": index[index.duplicated()],
    }
    if found := [f"{problem} {listed(names)}" for problem, names in problems.items() if len(names)]:
        raise ValueError(
            f"The {name} {', and '.join(found)}. Give exactly one entry for each task."
        )
    return index.get_indexer(tasks)
