"""`read_points`: from a spreadsheet's table to named points."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import IO, Any

import numpy as np
import pandas as pd

from .. import files
from ..labels import kept_apart
from ..messages import Advice, Note, Questions, brief, listed
from .noted import NotedFrame
from .table import Form, NoTableError, Table, as_names, contents, load_table

# The page's reader has the same patterns. Numbers under the first only count the rows off.
NUMBERING = re.compile(r"|(.*[ _])?id|index|no\.?|nr\.?|#|unnamed: \d+", re.IGNORECASE)
MARKED_NUMBER = re.compile(r"-?[($€£]\d[\d.,]*\)?|-?\d[\d.,]* ?[-°$€£]")  # Such as (8.5) or 8°.
LATITUDE_FIRST = re.compile(r"lat(itude)?,(lon|lng|long|longitude)", re.IGNORECASE)
SUMMARY = re.compile(r"total|sum|average|mean", re.IGNORECASE)
WEIGHTS = re.compile(r"cloneviz weight.*")  # The Explorer's download has these columns.


def read_points(
    path: files.FilePath | IO[Any],
    *,
    columns: str | Iterable[str] | None = None,
    name: str | None = None,
    header: int | Sequence[int] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    r"""Read points from a table that has a row for each.

    Parameters
    ----------
    path : path or open file
        A CSV, TSV, xlsx, Markdown, HTML or JSON file.
    columns : str or list of str, optional
        The headers of the coordinates; by default all the columns of numbers.
    name : str, optional
        The header of the names; by default a Name, or the first column of text. If there is none,
        the points are called by their IDs, or else counted from 1.
    header, sep, decimal, encoding, sheet : optional
        The file's form, as in `read_scores`.

    Returns
    -------
    DataFrame
        A row for each point, indexed by its name. A name that repeats gets (2), (3) and so on.
        ``.attrs["notes"]`` says what was left out, and is shown with the table.

    Raises
    ------
    ValueError
        If a coordinate is missing or is no number, or the file could be read in several ways.
        The message names the line, or the argument that settles it.
    OSError
        If the file cannot be read.

    Examples
    --------
    >>> import io
    >>> points = read_points(io.StringIO("Name;Height;Town\nAnn;1,71;Ely\nAnn;1,58;Diss"))
    >>> points["Height"].to_dict()
    {'Ann': 1.71, 'Ann (2)': 1.58}
    """
    table = load_table(contents(path), Form(sheet, header, sep, decimal, encoding))
    wanted = [table.column(each, "columns") for each in as_names(columns)]
    others = [j for j in table.columns if j not in wanted]
    names = [table.column(name, "name")] if name is not None else _names(table, others)
    others = [j for j in others if j not in names]
    chosen = wanted or [j for j in others if _is_coordinate(table, j)]
    if not chosen:
        raise NoTableError(f"No column of {listed(table.headers)} holds numbers.")
    if not wanted and LATITUDE_FIRST.fullmatch(",".join(table.headers[j] for j in chosen)):
        chosen.reverse()  # On a map, the longitude runs across.
    count = len(table.lines) - bool(SUMMARY.fullmatch(table.names(names)[-1]))
    notes = [*table.notes, *_checked_cells(table, chosen, count)]
    if count < len(table.lines):
        notes.append(Note(f"Left out the summary on line {table.lines[-1]}.", kind="dropped"))
    if not wanted and (unused := [table.headers[j] for j in others if j not in chosen]):
        notes.append(Note(f"Left out {listed(unused)}: no coordinates.", kind="dropped"))

    written = [text or str(k) for k, text in enumerate(table.names(names)[:count], start=1)]
    labels = kept_apart(written)
    if repeated := [text for text, times in Counter(written).items() if times > 1]:
        notes.append(Note(f"Numbered the points that share a name: {listed(repeated)}."))
    index = pd.Index(labels, name=(table.headers[names[0]] or None) if names else None)
    points = NotedFrame(table.values[:count, chosen], index, [table.headers[j] for j in chosen])
    points.attrs = {"notes": notes, "is_from_file": True}
    return points


def _names(table: Table, columns: list[int]) -> list[int]:
    texts = [j for j in columns if table.is_text[j]]
    texts.sort(key=lambda j: not re.search(r"\bname\b", table.headers[j], re.IGNORECASE))
    return [*texts, *(j for j in columns if _is_numbering(table, j))][:1]


def _is_numbering(table: Table, j: int) -> bool:
    is_whole = not (table.values[:, j] % 1 > 0).any()
    return bool(NUMBERING.fullmatch(table.headers[j]) and is_whole)


def _is_coordinate(table: Table, j: int) -> bool:
    has_numbers = table.is_number[:, j].any()
    if table.is_text[j]:  # To pass over such a column as text would lose a coordinate.
        has_numbers = all(map(MARKED_NUMBER.fullmatch, table.cells[table.is_word[:, j], j]))
    return bool(has_numbers and not _is_numbering(table, j) and not WEIGHTS.match(table.headers[j]))


def _checked_cells(table: Table, chosen: list[int], count: int) -> list[Note]:
    """A point has no place unless it has every coordinate, so a gap is refused too."""
    is_pair = np.array(
        [["/" in str(cell) for cell in row] for row in table.cells[:count, chosen].tolist()]
    )
    if len(faults := np.argwhere(np.isnan(table.values[:count, chosen]) | is_pair)):
        i, j = faults[0][0], chosen[faults[0][1]]
        cell = table.cells[i, j]
        found = f"{brief(cell)} is not a number" if cell else "the cell is empty"
        said = f"Line {table.lines[i]}, column {brief(table.headers[j])}: {found}."
        advice = Advice("To do without that column", {"columns": ...})
        raise ValueError(Note(f"{said} Mend it, or delete the row.", advice))
    questions, notes = table.about_cells(np.arange(count), np.array(chosen))
    if questions:
        raise Questions(questions)
    return notes
