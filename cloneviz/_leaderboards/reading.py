"""From a file as someone saved it to `Scores`."""

from collections.abc import Iterable
from typing import IO, Any

import numpy as np
import pandas as pd

from .. import _files
from .._checks import one_of
from . import layout
from .grids import MAX_FILE_BYTES, read_rows
from .scores import Scores, as_scores, listed
from .shapes import Reader

Names = str | Iterable[str]


def read_scores(
    path: _files.FilePath | IO[Any],
    *,
    model: str | None = None,
    task: str | None = None,
    score: str | None = None,
    keep: Names = (),
    drop: Names = (),
    lower_is_better: Names | None = None,
    missing: Names = (),
    pairs: str = "mean",
    repeated: str = "keep",
    transpose: bool = False,
    header: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Scores:
    """Read a CSV, TSV, xlsx or Markdown table of scores. `.notes` reports every guess.

    model, task, score: column headers. Give `task` and `score` for one row per score.
    keep, drop: columns (or rows) to count or to leave out, whatever their names suggest.
    lower_is_better: the tasks to flip, in place of those with ↓ in their headers.
    missing: further cell texts that mean a gap.
    pairs: what a cell such as 94.2/92.3 means: "mean", "first" or "last".
    repeated: rows with one name are numbered ("keep") or merged ("mean").
    transpose: the rows are tasks and the columns models.
    header: the header's line, from 1. sheet: a sheet's name, or a sheet's or table's index.

    >>> import io
    >>> read_scores(io.StringIO("Model;Error ↓;Average\\na;0,5;1\\nb;1,5;2")).table
           Error
    model
    a       -0.5
    b       -1.5
    """
    one_of(pairs, "pairs", ("mean", "first", "last"))
    one_of(repeated, "repeated", ("keep", "mean"))
    if decimal is not None:
        one_of(decimal, "decimal", (".", ","))
    reader = Reader(_names(keep), _names(drop), _names(missing), pairs, decimal)
    data = (
        path.read(MAX_FILE_BYTES + 1)
        if hasattr(path, "read")
        else _files.read_bytes(path, MAX_FILE_BYTES)
    )
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    cells = layout.as_cells(
        read_rows(data, sep, encoding, sheet, reader.notes), header, reader.notes
    )
    for value in reader.missing:
        cells = cells.mask(cells.map(layout.text) == value, "")

    transpose = transpose or (model is None and layout.tasks_are_rows(cells, reader.notes))
    names = (
        layout.model_column(cells) if model is None else layout.find_column(cells, model, "model")
    )
    if task is not None or score is not None or layout.is_long(cells, names):
        raw = reader.long(cells, names, task, score, repeated)
    else:
        raw = reader.wide(cells, names, transpose)
    raw = reader.finish(raw, repeated)
    return _oriented(raw, lower_is_better, reader.notes)


def _names(names: Names) -> set[str]:
    return {names} if isinstance(names, str) else set(map(layout.text, names))


def _oriented(raw: pd.DataFrame, lower_is_better: Names | None, notes: list[str]) -> Scores:
    """Strip the arrows from the headers, and flip the tasks on which lower is better."""
    headers = list(raw.columns)
    names = [layout.task_name(header) or header for header in headers]
    if lower_is_better is None:
        is_lower = [bool(layout.DOWN.search(header)) for header in headers]
    else:
        wanted = _names(lower_is_better)
        if unknown := wanted - {*headers, *names}:
            raise ValueError(f"lower_is_better names no task: {listed(sorted(unknown))}.")
        is_lower = [
            bool({header, name} & wanted) for header, name in zip(headers, names, strict=True)
        ]
    if any(is_lower):
        flipped = listed(name for name, lower in zip(names, is_lower, strict=True) if lower)
        notes.append(f"Flipped {flipped}: lower is better. Override with lower_is_better=.")
    sign = np.where(is_lower, -1, 1)
    table = pd.DataFrame(raw.to_numpy() * sign + 0.0, raw.index.rename("model"), names)
    scores = as_scores(Scores(table, table, tuple(notes)))
    hint = () if raw.index.is_unique else ("Merge repeated models with repeated='mean'.",)
    return Scores(scores.table, scores.table * sign + 0.0, scores.notes + hint)
