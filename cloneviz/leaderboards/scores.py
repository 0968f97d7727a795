"""`Scores`, a checked table of models × tasks, and the ranks down its columns."""

from __future__ import annotations

import html
import itertools
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import at_most
from ..arrays import Floats, Ints
from ..labels import Match, match, position
from ..limits import LARGEST_LENGTH, affordable
from ..messages import Note, brief, listed, with_notes
from ..points import polars_as_pandas

MODELS, TASKS = 0, 1  # A table's axes.
SCORE_TIE = 1e-8  # Scores that are this close differ only by rounding.
TIE_RULES = ("average", "min", "max")


class Numbered(Note):
    """The note that repeated names were numbered. `written` has each new name's old one."""

    axis: int
    written: dict[Hashable, Hashable]


@dataclass(frozen=True, repr=False, eq=False)
class Scores:
    """A table of scores, with the record of how it was read.

    Parameters
    ----------
    table : DataFrame
        Models in rows and tasks in columns, with higher always better. A gap is NaN.
    raw : DataFrame
        The same with the signs of the file.
    notes : tuple of str
        What was dropped, merged or flipped on the way in, and how to override it.
    errors : DataFrame, optional
        Each score's standard error, shaped like `table`; NaN where it is not known.
    groups : Series, optional
        From each task to its group.

    Notes
    -----
    `read_scores` and `load_example` make these. Whatever takes one also takes a DataFrame.

    Examples
    --------
    >>> cv.load_example("glue").table.shape
    (87, 9)
    """

    table: pd.DataFrame
    raw: pd.DataFrame
    notes: tuple[str, ...] = ()
    errors: pd.DataFrame | None = None
    groups: pd.Series | None = None

    def _heading_and_notes(self) -> tuple[str, tuple[str, ...]]:
        """We begin with what was assumed, if the table was read from a file."""
        if self.notes and getattr(self.notes[0], "kind", "") == "assumed":
            return self.notes[0], self.notes[1:]
        return "{} models × {} tasks".format(*self.table.shape), self.notes

    def __repr__(self) -> str:
        heading, notes = self._heading_and_notes()
        return "\n- ".join([f"Scores: {heading}", *notes])

    def _repr_html_(self) -> str:
        heading, notes = self._heading_and_notes()
        preview = self.table.to_html(max_rows=6, max_cols=6, float_format="{:.4g}".format)
        return with_notes(f"<p><b>{html.escape(heading)}</b></p>{preview}", notes)


def check_size(models: int, tasks: int) -> None:
    """Refuse a table that would not fit in memory while it is read, weighed and reported on.

    A model takes a row in each of a report's tables. A pair of tasks takes a float in each of up
    to ten matrices. A score in a long file takes several cells, each of which is a Python object.
    """
    at_most(models, affordable(memory=20_000), "models")
    at_most(tasks, affordable(memory=80, power=2), "tasks")
    at_most(models * tasks, affordable(memory=1000), "cells")


def as_scores(scores: Any) -> Scores:
    """From `Scores` or a DataFrame: floats and gaps only, under names that occur once."""
    scores = polars_as_pandas(scores)
    given = scores if isinstance(scores, Scores) else Scores(scores, scores)
    frame = given.table
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"scores must come from read_scores or be a DataFrame, not {type(frame).__name__}."
        )
    if frame.empty:
        raise ValueError("scores is empty: it needs at least one model and one task.")
    check_size(*frame.shape)
    values = _numbers(frame)
    index, columns = frame.index.to_flat_index(), frame.columns.to_flat_index()
    table = pd.DataFrame(values, index=index, columns=columns)
    notes = list(given.notes)
    if not columns.is_unique:
        table.columns = _numbered(columns, values.T)
        text = "Numbered the repeated tasks {}. Rename them to reuse weights."
        notes.append(_note_on_numbering(text, TASKS, columns, table.columns))
    if not index.is_unique:
        by_name = np.argsort([str(task) for task in table.columns], kind="stable")
        table.index = _numbered(index, values[:, by_name])
        text = "Kept every row of the repeated models {}, numbered."
        notes.append(_note_on_numbering(text, MODELS, index, table.index))
    checked = Scores(table, table if given.raw is frame else given.raw, tuple(notes))
    errors, groups = given.errors, given.groups
    if isinstance(errors, pd.DataFrame):
        errors = like_the_table(errors, checked)[0]
    if isinstance(groups, pd.Series):
        order = locate(checked, TASKS, groups.index).order
        groups = groups.iloc[order[order >= 0]].set_axis(table.columns[order >= 0])
    return replace(checked, errors=errors, groups=groups)


def written_names(scores: Scores, axis: int) -> list[Hashable]:
    """The names of the models or the tasks as they were given, before any were numbered."""
    written: dict[Hashable, Hashable] = {}
    for note in scores.notes:
        if isinstance(note, Numbered) and note.axis == axis:
            written |= note.written
    return [written.get(name, name) for name in scores.table.axes[axis]]


def locate(scores: Scores, axis: int, labels: Iterable[Hashable]) -> Match:
    """Find each model or task among the labels. A numbered one also answers to its old name."""
    labels = list(labels)
    texts = {str(label) for label in labels}
    both_names = zip(scores.table.axes[axis], written_names(scores, axis), strict=True)
    wanted = [name if str(name) in texts else written for name, written in both_names]
    return match(wanted, labels, as_text=True)


def like_the_table(frame: pd.DataFrame, scores: Scores) -> tuple[pd.DataFrame, Match, Match]:
    """The frame's numbers in the table's shape, and how its rows and its columns were matched."""
    rows, columns = locate(scores, MODELS, frame.index), locate(scores, TASKS, frame.columns)
    # What is missing has the place −1, so we add a last row and a last column of gaps.
    padded = np.pad(_numbers(frame), (0, 1), constant_values=np.nan)
    values = padded[np.ix_(rows.order, columns.order)]
    return pd.DataFrame(values, scores.table.index, scores.table.columns), rows, columns


def row_of(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """`table.loc` would take a name that is a tuple for a row and a column."""
    return table.iloc[position(name, table.index)]


def _numbers(frame: pd.DataFrame) -> Floats:
    if dated := [name for name, dtype in frame.dtypes.items() if dtype.kind in "Mmc"]:
        raise ValueError(f"scores: {listed(dated)} holds times or complex numbers. Drop it.")
    try:
        values = frame.to_numpy(dtype=float, na_value=np.nan, copy=True)
        is_bad = np.abs(values) > LARGEST_LENGTH
    except (TypeError, ValueError):
        parsed = frame.astype(object).apply(pd.to_numeric, errors="coerce")
        values = parsed.to_numpy(dtype=float, na_value=np.nan)
        is_bad = np.isnan(values) & frame.notna().to_numpy()
    if is_bad.any():
        i, j = np.argwhere(is_bad)[0]
        raise ValueError(
            f"scores: model {brief(frame.index[i])} has {brief(frame.iat[i, j])} for task "
            f"{brief(frame.columns[j])}. Cells must be finite numbers or NaN, with the models' "
            "names in the index. read_scores tidies a raw file."
        )
    return values


def _numbered(names: pd.Index, rows: Floats) -> pd.Index:
    """Add (2), (3), … to repeated names, best row first, so that row order cannot matter."""
    filled = np.nan_to_num(rows)
    best_first = np.lexsort([*(-filled.T), *np.isnan(rows).T, -np.sort(filled).sum(axis=1)])
    result, taken, seen = list(names), set(names), {}
    for i in best_first:
        name = names[i]
        if name not in seen:
            seen[name] = itertools.count(2)
            continue
        result[i] = next(new for k in seen[name] if (new := f"{name} ({k})") not in taken)
        taken.add(result[i])
    return pd.Index(result, name=names.name, tupleize_cols=False)


def _note_on_numbering(text: str, axis: int, old: pd.Index, new: pd.Index) -> Numbered:
    note = Numbered(text.format(listed(old[old.duplicated()].unique())))
    note.axis, note.written = (
        axis,
        {now: then for now, then in zip(new, old, strict=True) if now != then},
    )
    return note


def _content_order(rows: Floats, names: Sequence[Any]) -> Ints:
    """An order of the rows that depends neither on their order nor on that of the columns."""
    return np.lexsort([[repr(name) for name in names], *np.sort(rows, axis=1).T])


def canonical(table: pd.DataFrame) -> pd.DataFrame:
    """The table in an order fixed by its content, so that seeds and rounding repeat."""
    values = table.to_numpy()
    rows, columns = _content_order(values, table.index), _content_order(values.T, table.columns)
    ordered = np.ascontiguousarray(values[rows][:, columns])
    return pd.DataFrame(ordered, index=table.index[rows], columns=table.columns[columns])


def ranks(values: Floats, ties: str = "average") -> Floats:
    """Ranks down each column, 1 for the highest. Sorted neighbours within 1e-8 tie; NaN stays."""
    from scipy.stats import rankdata  # Slow to import.

    order = np.argsort(-values, axis=0)
    ordered = np.take_along_axis(values, order, axis=0)
    steps = np.diff(ordered, axis=0, prepend=ordered[:1]) < -SCORE_TIE
    tier = np.empty(values.shape)
    np.put_along_axis(
        tier, order, np.where(np.isnan(ordered), np.inf, steps.cumsum(axis=0)), axis=0
    )
    return np.where(np.isnan(values), np.nan, rankdata(tier, ties, axis=0))
