"""What users give for each task, matched to a table's tasks by name."""

import re
from typing import Any

import numpy as np
import pandas as pd

from .._core.arguments import brief, number
from .._core.arrays import Floats
from .._core.notes import Doubt
from .._core.weights import Weights
from .scores import NUMBERED_TASKS, Scores, as_scores, listed


def positions(labels: Any, tasks: pd.Index, name: str, remedy: str = "") -> Any:
    """Where each task stands among the labels, which must be exactly the tasks."""
    index, tasks = _as_text(labels), _as_text(tasks)
    problems = {
        "lack the tasks": tasks.difference(index, sort=False),
        "name tasks that the table lacks:": index.difference(tasks, sort=False),
        "name more than once": index[index.duplicated()],
    }
    if found := [f"{problem} {listed(names)}" for problem, names in problems.items() if len(names)]:
        raise ValueError(
            f"The {name} {', and '.join(found)}. {remedy or 'Give one entry for each task.'}"
        )
    return index.get_indexer(tasks)


def _as_text(labels: Any) -> pd.Index:
    """That is how a file keeps labels such as tuples."""
    return pd.Index([str(label) for label in labels])


def by_task(given: Any, name: str, tasks: pd.Index) -> list[Any]:
    """A mapping's value for each task, or None. It may name more tasks, but not only others."""
    if not hasattr(given, "items") or isinstance(given, pd.DataFrame):
        raise TypeError(f"{name} must be a dict or a Series by task, not {brief(given)}.")
    found = {str(task): value for task, value in given.items()}
    if found and found.keys().isdisjoint(_as_text(tasks)):
        raise ValueError(
            f"{name} names none of the tasks {listed(tasks, 3)}, but {listed(found, 3)}."
        )
    values = [found.get(task) for task in _as_text(tasks)]
    if not all(value is None or np.isscalar(value) or value is pd.NA for value in values):
        raise TypeError(f"{name} must give one value for each task, not a list.")
    return [None if pd.isna(value) else value for value in values]


def unknown_tasks(given: Any, name: str, tasks: pd.Index) -> list[str]:
    """A misspelt name shows as an entry with no task beside a task with no entry."""
    names, tasks = _as_text(given.keys()), _as_text(tasks)
    unknown, left = names.difference(tasks), tasks.difference(names)
    said = f"{name} names {listed(unknown, 4)}, which the table lacks, and not {listed(left, 4)}."
    return [Doubt(said, "Check the spelling.")] * bool(len(unknown) and len(left))


def errors_for(given: Any, table: pd.DataFrame) -> Floats:
    if not isinstance(given, pd.DataFrame | Scores):
        raise TypeError(f"errors must be a DataFrame like the table, not {brief(given)}.")
    errors = as_scores(given.raw if isinstance(given, Scores) else given).table
    found = errors.reindex(index=table.index, columns=table.columns).to_numpy()
    if len(lacking := table.index.difference(errors.index)) or np.isnan(found).all():
        what = listed(lacking if len(lacking) else table.columns, 3)
        raise ValueError(
            f"errors has nothing for {what}. Name its rows and columns as the table's."
        )
    if (found < 0).any():
        raise ValueError("errors holds standard errors, which are not negative.")
    return found


def weights_for(
    weights: Any, scores: Scores, tasks: pd.Index, missing_tasks: str
) -> tuple[Floats, list[str]]:
    """The weights of these tasks, with a mean of 1, and notes."""
    if not hasattr(weights, "keys") and not isinstance(weights, Weights):
        raise TypeError("weights must be labelled by task: Weights, a Series or a dict.")
    labels, notes = _in_column_order(weights, scores)
    values = (weights if isinstance(weights, Weights) else Weights(weights)).values
    if (values < 0).any() or not values.any():
        raise ValueError("weights must not be negative, nor all zero.")
    if missing_tasks == "drop" and (is_lost := ~labels.isin(_as_text(tasks))).any():
        share = values[is_lost].sum() / values.sum()
        notes.append(
            f"The table lacks {listed(labels[is_lost])}; the others share its {share:.1%}."
        )
        labels, values = labels[~is_lost], values[~is_lost]
    remedy = "To leave out the weights of lost tasks, pass missing_tasks='drop'."
    values = values[positions(labels, tasks, "weights", remedy * (len(labels) > len(tasks)))]
    if not values.any():
        raise ValueError("The tasks that are left all have a weight of zero.")
    return values / values.mean(), notes


def _in_column_order(weights: Any, scores: Scores) -> tuple[pd.Index, list[str]]:
    """The weights' labels. Repeated tasks are numbered by score, so a new model can swap them."""
    if not isinstance(weights, Weights):
        return _as_text(weights.keys()), []
    labels, space = _as_text(weights.labels), getattr(weights, "space", None)
    is_numbered = any(note.startswith(NUMBERED_TASKS) for note in scores.notes)
    if not is_numbered or (space and space.table.equals(scores.table.reindex_like(space.table))):
        return labels, []
    tasks, renamed = _as_text(scores.table.columns), labels.to_numpy(copy=True)
    old, new = (names.map(lambda x: re.sub(r" \(\d+\)$", "", x)) for names in (labels, tasks))
    for name in new[new.duplicated()].unique():
        if set(labels[old == name]) == set(tasks[new == name]):
            renamed[old == name] = tasks[new == name]
    swapped = listed(old[renamed != labels].unique())
    said = f"The repeated tasks {swapped} got their weights in column order."
    return pd.Index(renamed), [Doubt(said, "Give each its own name.")] * bool(
        (renamed != labels).any()
    )


def above_chance(table: pd.DataFrame, chance: Any) -> tuple[pd.DataFrame, list[str]]:
    """Chance becomes 0, and a perfect score stays 1, or 100."""
    given = by_task(chance, "chance", table.columns)
    levels = pd.Series(
        [0 if x is None else number(x, "Each chance level") for x in given], table.columns
    )
    top = 100 if (table.loc[:, levels != 0].max() > 1).any() else 1
    is_off = (levels < 0) | (levels >= top) | (table.max() > top) | (table.max() < 0)
    if len(names := table.columns[is_off & (levels != 0)]):
        raise ValueError(f"chance and the scores of {listed(names)} must both be from 0 to {top}.")
    notes = [f"Rescaled {(levels != 0).sum()} tasks, so that chance is 0 and {top} stays {top}."]
    if top == 100 and 0.01 < levels.max() < 1:
        notes.append(
            Doubt(
                "The scores run to 100, but every chance level is below 1.",
                "Give chance= in the same units.",
            )
        )
    return (table - levels) * (top / (top - levels)), notes + unknown_tasks(
        chance, "chance", table.columns
    )
