"""The weights of a table's tasks."""

from typing import Any

import numpy as np
import pandas as pd

from .._core.arguments import Seed, one_of, positive
from .._core.arrays import Floats
from .._core.notes import Note, raise_doubts
from .._core.points import as_points
from .._core.weights import Weights
from .doubts import about_group_names, about_noise
from .matching import by_task, errors_for, positions, unknown_tasks
from .scores import Scores, as_scores, canonical, listed
from .space import TaskSpace, is_constant, signal_shares, task_points

# Times √m. Less lets noisy copies gain and more lets exact ones: see benchmarks/cloning.py.
DEFAULT_RADIUS = 0.22
DEFAULT_GRAPH_ALPHA = 1.0  # The distance at a correlation of ½.


def default_radius(models: int) -> float:
    """It depends on the number of models alone, so no clone can shift it."""
    return DEFAULT_RADIUS * models**0.5


class TaskWeights(Weights):
    """Weights that remember their geometry, for `explain`. A saved file does not keep it."""

    space: TaskSpace


def task_weights(
    scores: Any,
    r: float | None = None,
    *,
    rule: str = "g_r",
    nu: Any = None,
    embeddings: Any = None,
    distances: Any = None,
    groups: Any = None,
    errors: Any = None,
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
    groups : dict or Series, optional
        From task to group. Each group gets an equal share, which the rule divides among its
        tasks, and a task in no group is its own. By default those of `scores`; False for none.
    errors : DataFrame, optional
        The scores' standard errors. Tasks that vary no more than these explain become clones of
        each other. By default those of `scores`; False for none.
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

    Warns
    -----
    UserWarning
        If tasks that hardly agree with any other get a large share, as noise would.

    Notes
    -----
    A task's point is its column, centred and scaled to length 1. Two tasks then lie
    √(2(1 − correlation)) apart. With errors, its length is its variance's share of signal.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [1, 2, 4], "a again": [1, 2, 4], "b": [4, 1, 2]})
    >>> task_weights(table)
    Weights(a: 0.2500, a again: 0.2500, b: 0.5000; exact)
    - g_r with r = 0.3811, from 3 models.
    """
    checked = as_scores(scores)
    options: dict[str, Any] = {"embeddings": embeddings, "distances": distances, "tol": tol}
    options |= {"groups": groups, "errors": errors, "samples": samples, "seed": seed}
    weights = weigh_tasks(checked, r, rule=rule, nu=nu, **options)
    raise_doubts(weights.notes)
    return weights


def weigh_tasks(
    scores: Scores,
    r: float | None = None,
    *,
    rule: str = "g_r",
    nu: Any = None,
    embeddings: Any = None,
    distances: Any = None,
    groups: Any = None,
    errors: Any = None,
    tol: float | None = None,
    samples: int | None = None,
    seed: Seed = 0,
) -> TaskWeights:
    """`task_weights`, with its doubts only in the notes."""
    one_of(rule, "rule", ("g_r", "f_nu", "class_uniform"))
    if nu is not None and rule == "g_r":
        raise ValueError("nu needs rule='f_nu' or rule='class_uniform'.")
    if distances is not None and (rule != "class_uniform" or embeddings is not None):
        raise ValueError(
            "distances needs rule='class_uniform', and no embeddings: g_r and f_nu take volumes "
            "in a space, which distances alone do not fix."
        )
    tasks, table, signal = scores.table.columns, canonical(scores.table), None
    source = (
        "distances" if distances is not None else "scores" if embeddings is None else "embeddings"
    )
    if source == "scores":
        errors = scores.errors if errors is None else errors
        noise = None if errors is None or errors is False else errors_for(errors, table)
        points, notes = task_points(table.to_numpy(), noise), _remarks(scores.table, scores.raw)
        if noise is not None:
            signal = signal_shares(table.to_numpy(), noise)
            notes += _about_errors(table.columns, signal, noise)
        radius = default_radius(len(table))
        default = {"g_r": radius, "f_nu": 2 * radius, "class_uniform": DEFAULT_GRAPH_ALPHA}[rule]
        r = default if r is None else r
    elif r is None:
        raise ValueError(
            "Your own embeddings or distances need r, fixed in advance: a radius taken from "
            "the tasks would shift when clones are added."
        )
    elif errors is not None and errors is not False:
        raise ValueError(
            f"errors move the tasks that are placed by their scores, not your {source}."
        )
    else:
        given = embeddings if distances is None else distances
        points, notes = _own(given, source, tasks, table.columns), [f"Used your {source}."]

    group_of = None
    if (groups := scores.groups if groups is None else groups) is not None and groups is not False:
        group_of = tuple(by_task(groups, "groups", table.columns))
        notes += [_about_groups(group_of), *about_group_names(group_of)]
        notes += unknown_tasks(groups, "groups", tasks)
    tol = None if tol is None else positive(tol, "tol")
    space = TaskSpace(
        table, points, source, group_of, signal, rule, positive(r, "r"), nu, tol, samples, seed
    )
    found, back = space.weights, table.columns.get_indexer(tasks)
    title = f"{rule} with r = {space.r:.4g}, from {len(table)} models."
    weights = TaskWeights(
        found.values[back],
        found.error[back],
        labels=tasks.tolist(),
        method=found.method,
        samples=found.samples,
        converged=found.converged,
        notes=[title, *notes, *found.notes, *about_noise(space)],
    )
    weights.space = space
    return weights


def _about_groups(group_of: tuple[Any, ...]) -> str:
    alone = group_of.count(None)
    rest = f", {alone} of them a task that was given none" * bool(alone)
    said = f"An equal share for each of {len(set(group_of) - {None}) + alone} groups{rest}."
    return Note(said, "groups=False turns that off.")


def _about_errors(tasks: pd.Index, signal: Floats, errors: Floats) -> list[str]:
    said = (
        f"By their errors, {np.count_nonzero(signal == 0)} tasks are only noise, and count as one."
    )
    unknown = tasks[np.isnan(errors).all(axis=0)]
    notes = [f"No errors are known for {listed(unknown, 4)}: taken as exact."] * bool(len(unknown))
    return [Note(said, "errors=False turns that off."), *notes]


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
