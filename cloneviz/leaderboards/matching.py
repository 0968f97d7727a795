"""What a user gives beside a table, such as weights, groups or errors, matched to it by name."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import number
from ..arrays import Ints
from ..labels import Match, match
from ..messages import Advice, Doubt, Unsettled, brief, listed
from ..points import as_numbers, as_points, polars_as_pandas
from ..weights import Weights, labelled
from .scores import MODELS, TASKS, Scores, like_the_table, locate, written_names
from .weighing import Geometry

# What a note calls each argument, since its reader may not be using Python.
IN_PROSE = {
    "groups": "the list of groups",
    "chance": "the list of chance levels",
    "errors": "the table of standard errors",
    "task": "the new task",
}


def _one_for_each(found: Match, name: str, remedy: Advice | None = None) -> Ints:
    """Where each task stands among the labels, which must be exactly the tasks."""
    problems = []
    # One entry cannot stand for two tasks of the same name.
    shared = [task for task, twice in zip(found.wanted, _repeats(found), strict=True) if twice]
    if found.missing or shared:
        problems.append(f"lack the tasks {listed([*found.missing, *shared])}")
    if found.unused:
        problems.append(f"name tasks that the table lacks: {listed(found.unused)}")
    if problems:
        raise Unsettled(
            f"The {name} {', and '.join(problems)}.",
            remedy or "Give one entry for each task.",
            kind="unmatched",
            subjects=[*found.missing, *shared, *found.unused],
        )
    return found.order


def _repeats(found: Match) -> Any:
    return pd.Index(found.order).duplicated() & (found.order >= 0)


def by_task(given: Any, name: str, scores: Scores) -> tuple[pd.Series, list[str]]:
    """A mapping's value for each task, or None; and a doubt if a name seems to be misspelt."""
    if not hasattr(given, "items") or isinstance(given, pd.DataFrame):
        raise TypeError(f"{name} must be a dict or a Series by task, not {brief(given)}.")
    entries, tasks = list(given.items()), scores.table.columns
    if not all(x is None or x is pd.NA or np.isscalar(x) for _, x in entries):
        raise TypeError(f"{name} must give one value for each task, not a list.")
    if len(set(entries)) == len(dict(entries)):
        entries = list(dict(entries).items())  # A task may be named twice if it gets one value.
    found = locate(scores, TASKS, [task for task, _ in entries])
    if entries and found.is_empty:
        raise ValueError(
            f"{name} names none of the tasks {listed(tasks, 3)}, but {listed(found.unused, 3)}."
        )
    values = [None if k < 0 or pd.isna(entries[k][1]) else entries[k][1] for k in found.order]
    return pd.Series(values, tasks, dtype=object), _about_spelling(found, name)


def _about_spelling(found: Match, name: str) -> list[str]:
    """A misspelt name shows as an entry that fits nothing, beside something that has no entry."""
    if not (found.unused and found.missing):
        return []
    unknown, left = listed(found.unused, 4), listed(found.missing, 4)
    source = IN_PROSE[name].capitalize()
    evidence = f"{source} names {unknown}, which the table lacks, and not {left}."
    return [Doubt(evidence, "Check the spelling.", kind="spelling", subjects=found.unused)]


def errors_for(given: Any, scores: Scores) -> tuple[pd.DataFrame, list[str]]:
    """The errors in the shape of the table, with NaN for a task that has none."""
    given = polars_as_pandas(given)
    if isinstance(given, Scores):
        models, tasks = (written_names(given, axis) for axis in (MODELS, TASKS))
        given = given.raw.set_axis(models).set_axis(tasks, axis=TASKS)
    if not isinstance(given, pd.DataFrame):
        raise TypeError(f"errors must be a DataFrame like the table, not {brief(given)}.")
    errors, rows, columns = like_the_table(given, scores)
    if rows.missing or errors.isna().all(axis=None):
        what = listed(rows.missing or scores.table.columns, 3)
        raise ValueError(
            f"errors has nothing for {what}. Name its rows and columns as the table's."
        )
    if (errors < 0).any(axis=None):
        raise ValueError("errors holds standard errors, which are not negative.")
    return errors, _about_spelling(columns, "errors")


def geometry_for(given: Any, name: str, scores: Scores, order: Ints) -> Geometry:
    """The user's "embeddings" or "distances", with the table's tasks in this order."""
    given, tasks = polars_as_pandas(given), scores.table.columns
    array, labels = (as_numbers if name == "distances" else as_points)(given, name)
    if labels is None and len(array) != len(tasks):
        raise ValueError(f"{name} has {len(array)} rows but the table has {len(tasks)} tasks.")
    rows = order if labels is None else _one_for_each(locate(scores, TASKS, labels), name)[order]
    if name == "embeddings":
        coordinates = tuple(given.columns) if isinstance(given, pd.DataFrame) else None
        return Geometry.from_embeddings(array[rows], coordinates)
    if array.shape[0] != array.shape[1]:
        raise ValueError(f"distances must be square, but has shape {array.shape}.")
    columns = rows
    if isinstance(given, pd.DataFrame):
        columns = _one_for_each(locate(scores, TASKS, given.columns), name)[order]
    return Geometry.from_distances(array[np.ix_(rows, columns)], tasks[order])


def weights_for(weights: Any, scores: Scores, missing_tasks: str) -> tuple[pd.Series, list[str]]:
    """The weights of the table's tasks, and notes."""
    if not hasattr(weights, "keys") and not isinstance(weights, Weights):
        raise TypeError("weights must be labelled by task: Weights, a Series or a dict.")
    checked = weights if isinstance(weights, Weights) else Weights(weights)
    values, (labels, notes) = checked.values, _in_column_order(weights, checked.labels, scores)
    if (values < 0).any() or not values.any():
        raise ValueError("weights must not be negative, nor all zero.")
    found, remedy = locate(scores, TASKS, labels), None
    if found.unused and missing_tasks == "drop":
        kept = np.unique(found.order[found.order >= 0])
        share = 1 - values[kept].sum() / values.sum()
        notes.append(f"The table lacks {listed(found.unused)}; the others share its {share:.1%}.")
        values, found = values[kept], locate(scores, TASKS, [labels[k] for k in kept])
    elif len(labels) > len(found.wanted):
        remedy = Advice("To leave out the weights of lost tasks", {"missing_tasks": "drop"})
    values = values[_one_for_each(found, "weights", remedy)]
    if not values.any():
        raise ValueError("The tasks that are left all have a weight of zero.")
    return pd.Series(values, scores.table.columns), notes


def _in_column_order(weights: Any, labels: Any, scores: Scores) -> tuple[list[Hashable], list[str]]:
    """The weights' labels, with those of repeated tasks swapped into the order of their columns.

    Tasks of one name are numbered by their scores, so a new model can swap their numbers. Weights
    that came from an earlier table still list those tasks in the order of its columns.
    """
    labels, tasks, written = list(labels), scores.table.columns, written_names(scores, TASKS)
    if not isinstance(weights, Weights) or written == tasks.tolist():
        return labels, []
    space = vars(weights).get("space")  # `getattr` could find a task of that name.
    if space and space.table.equals(scores.table.reindex_like(space.table)):
        return labels, []
    places, swapped = match(tasks, labels, as_text=True).order, []
    for name in dict.fromkeys(written):
        columns = [j for j, other in enumerate(written) if other == name]
        if (places[columns] >= 0).all() and (np.diff(places[columns]) < 0).any():
            swapped.append(name)
            for column, place in zip(columns, np.sort(places[columns]), strict=True):
                labels[place] = tasks[column]
    if not swapped:
        return labels, []
    evidence = f"The repeated tasks {listed(swapped)} got their weights in column order."
    return labels, [
        Doubt(evidence, "Give each its own name.", kind="column order", subjects=swapped)
    ]


def column_for(given: Any, name: str, scores: Scores, axis: int) -> tuple[pd.Series, list[str]]:
    """A Series or a dict of numbers by model, or by task. What it does not name becomes NaN."""
    labels, values = labelled(given)
    names = scores.table.axes[axis]
    if labels is None:
        raise TypeError(f"Give {name} as a Series or a dict, by {listed(names, 2)}.")
    numbers = np.array([np.nan if pd.isna(x) else number(x, f"Each of {name}") for x in values])
    found = locate(scores, axis, labels)
    column = pd.Series(np.append(numbers, np.nan)[found.order], names)
    if column.count() < min(2, len(names)):
        raise ValueError(f"There are too few values in {name} for {listed(names, 3)}.")
    if found.is_whole:
        return column, []
    if not found.unused:
        source = IN_PROSE[name].capitalize()
        evidence = f"{source} has no value for {listed(found.missing, 4)}, so those count as gaps."
        remedy = "Add their values, or give NaN where a gap is meant."
        return column, [Doubt(evidence, remedy, kind="unmatched", subjects=found.missing)]
    unused = listed(found.unused, 4)
    evidence = f"The table lacks {unused}, so those values of {IN_PROSE[name]} are not used."
    doubt = Doubt(evidence, "Leave them out.", kind="unmatched", subjects=found.unused)
    return column, _about_spelling(found, name) or [doubt]


def above_chance(table: pd.DataFrame, chance: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """Chance becomes 0, and a perfect score stays 1, or 100. `chance` is from `by_task`."""
    given = chance.reindex(table.columns)
    levels = given.map(lambda x: 0.0 if x is None else number(x, "Each chance level"))
    top = 100 if (table.loc[:, levels != 0].max() > 1).any() else 1
    is_off = (levels < 0) | (levels >= top) | (table.max() > top) | (table.max() < 0)
    if len(names := table.columns[is_off & (levels != 0)]):
        raise ValueError(f"chance and the scores of {listed(names)} must both be from 0 to {top}.")
    notes = [f"Rescaled {(levels != 0).sum()} tasks, so that chance is 0 and {top} stays {top}."]
    if top == 100 and len(small := table.columns[(levels > 0.01) & (levels < 1)]):
        evidence = (
            f"The scores run to 100, but the chance level of {listed(small, 4)} is below 1. "
            "On this scale, one chance in four is 25 and not 0.25."
        )
        advice = Advice("To give the levels in the same units as the scores", {"chance": ...})
        notes.append(Doubt(evidence, advice, kind="chance", subjects=small))
    return (table - levels) * (top / (top - levels)), notes
