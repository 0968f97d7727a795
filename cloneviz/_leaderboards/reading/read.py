"""From a file as someone saved it to `Scores`."""

from collections.abc import Iterable
from typing import IO, Any

import numpy as np
import pandas as pd

from ..._core import files, limits
from ..._core.arguments import one_of
from ..scores import Scores, as_scores, listed
from . import layout, numbers
from .forms import Reader
from .grids import read_rows

Names = str | Iterable[str]


def read_scores(
    path: files.FilePath | IO[Any],
    *,
    model: str | None = None,
    task: str | None = None,
    score: str | None = None,
    keep: Names = (),
    drop: Names = (),
    lower_is_better: Names | None = None,
    missing: Names = (),
    pairs: str | None = None,
    repeated: str = "keep",
    transpose: bool = False,
    header: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Scores:
    r"""Read a CSV, TSV, xlsx or Markdown table of scores.

    Parameters
    ----------
    path : path or open file
        The file. Its content decides the format.
    model : str, optional
        The header of the column that names the models.
    task, score : str, optional
        The headers of those columns, in a table with one row for each score.
    keep, drop : str or list of str
        Columns (or rows) to count or to leave out, whatever their names suggest.
    lower_is_better : str or list of str, optional
        The tasks to flip, in place of those with ↓ in their headers.
    missing : str or list of str
        Further cell texts that mean a gap.
    pairs : {"mean", "first", "last", "ratio"}, optional
        What a cell such as 94.2/92.3 means; by default the mean.
    repeated : {"keep", "mean"}, default "keep"
        Whether rows with one name are numbered or merged.
    transpose : bool, default False
        Whether the rows are tasks and the columns models.
    header : int, optional
        The header's line, counted from 1.
    sep, decimal, encoding : str, optional
        The separator, the decimal mark and the text's encoding; guessed if not given.
    sheet : str or int, optional
        A sheet's name, or the index of a sheet or of a Markdown table.

    Returns
    -------
    Scores
        The table, with every guess reported in `notes`.

    Raises
    ------
    ValueError
        If the file holds no table of scores, is ambiguous, or is past a size limit.
    OSError
        If it cannot be read.

    Notes
    -----
    docs/leaderboards.md lists what is guessed, and how.

    Examples
    --------
    >>> import io
    >>> read_scores(io.StringIO("Model;Error ↓;Average\na;0,5;1\nb;1,5;2")).table
           Error
    model
    a       -0.5
    b       -1.5
    """
    if pairs is not None:
        one_of(pairs, "pairs", numbers.PAIRS)
    if decimal is not None:
        one_of(decimal, "decimal", (".", ","))
    one_of(repeated, "repeated", ("keep", "mean"))
    reader = Reader(_names(keep), _names(drop), pairs, decimal)
    if hasattr(path, "read"):
        data = path.read(limits.MAX_TABLE_BYTES + 1)
    else:
        data = files.read_bytes(path, limits.MAX_TABLE_BYTES)
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    rows = read_rows(data, sep, encoding, sheet, reader.notes)
    cells = layout.as_cells(rows, header, reader.notes)
    if gaps := _names(missing):
        cells = cells.mask(cells.map(lambda cell: numbers.is_one_of(cell, gaps)), "")

    if model is None:
        transpose = transpose or layout.tasks_are_rows(cells, reader.notes)
        names = layout.model_column(cells)
    else:
        names = layout.find_column(cells, model, "model")
    kept = [j == names or not reader.is_in(name, reader.drop) for j, name in enumerate(cells)]
    if (
        task is not None
        or score is not None
        or layout.is_long(cells.loc[:, kept], sum(kept[:names]))
    ):
        raw = reader.long(cells, names, task, score, repeated)
    else:
        raw = reader.wide(cells, names, transpose)
    return _oriented(reader.finish(raw, repeated), lower_is_better, reader.notes)


def _names(names: Any) -> set[str]:
    return set(map(layout.text, [names] if isinstance(names, str | int | float) else names))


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
    marked = (header for header in headers if layout.DOWN.search(header))
    if ignored := [header for header in marked if not is_lower[headers.index(header)]]:
        notes.append(f"Did not flip {listed(ignored)}, which lower_is_better= leaves out.")
    if any(is_lower):
        flipped = listed(name for name, lower in zip(names, is_lower, strict=True) if lower)
        notes.append(f"Flipped {flipped}: lower is better. Override with lower_is_better=.")
    sign = np.where(is_lower, -1, 1)
    table = pd.DataFrame(raw.to_numpy() * sign + 0.0, raw.index.rename("model"), names)
    scores = as_scores(Scores(table, table, tuple(notes)))
    hint = () if raw.index.is_unique else ("Merge repeated models with repeated='mean'.",)
    return Scores(scores.table, scores.table * sign + 0.0, scores.notes + hint)
