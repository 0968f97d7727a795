"""`read_scores`, which chooses among a file's tables and has a plan made for reading one.

A file that gives each task's group is read here too.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple

from ... import files
from ...arguments import at_most
from ...limits import MAX_FILE_BYTES
from ...messages import Advice, Doubt, Note, Unsettled, brief, in_words, listed, raise_doubts
from ..scores import Scores
from . import formats, words
from .directions import find_directions
from .grid import Grid, NoScoresError, Sheet, text
from .layout import find_body, find_layout
from .options import Options
from .plan import Plan, apply, rough_table, used
from .result_folders import as_document, documents, read
from .roles import find_roles

Names = str | Iterable[str]
ANOTHER_SHEET = Advice("To read another", {"sheet": ...})
GROUP_HEADERS = ("group", "category", "type", "task type")


def read_scores(
    path: files.FilePath | IO[Any] | Iterable[files.FilePath],
    *,
    model: Names | None = None,
    task: Names | None = None,
    score: str | None = None,
    keep: Names = (),
    drop: Names = (),
    lower_is_better: Names | bool | None = None,
    missing: Names = (),
    pairs: str | None = None,
    repeated: str = "keep",
    transpose: bool = False,
    header: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    metric: Names = (),
    split: Names = (),
    languages: Names = (),
) -> Scores:
    r"""Read a table of scores, or the result files of lm-evaluation-harness or MTEB.

    Parameters
    ----------
    path : path, open file, or list of paths
        A CSV, TSV, xlsx, Markdown, HTML or JSON file, whose content decides the format. Or a
        folder or a list of result files.
    model : str or list of str, optional
        The header of the column that names the models, or of several to join.
    task : str or list of str, optional
        The same for the tasks, in a table with one row for each score.
    score : str, optional
        In such a table, the header of the scores.
    keep, drop : str or list of str
        Columns (or rows) to count or to leave out, whatever their names and values suggest.
    lower_is_better : str, list of str or bool, optional
        The tasks to flip, or True for all and False for none. By default this is guessed.
    missing : str or list of str
        Further cell texts that mean a gap.
    pairs : {"mean", "first", "last", "ratio"}, optional
        What a cell such as 94.2/92.3 means; by default the mean.
    repeated : {"keep", "mean"}, default "keep"
        Whether rows with one name are numbered or merged.
    transpose : bool, default False
        True says that the rows are tasks, and `model` that they are not. Else it is guessed.
    header : int or False, optional
        The header's line, counted from 1. With False there is none, and the columns are called
        "column 1", "column 2" and so on.
    sep, decimal, encoding : str, optional
        The separator, the decimal mark and the text's encoding; guessed if not given.
    sheet : str or int, optional
        Which of the file's tables or sheets, by name or by its index from 0.
    metric : str or list of str
        For result files, the metrics to prefer, such as "acc_norm".
    split, languages : str or list of str
        For MTEB's files, the splits to average and the only languages to count, such as "eng".

    Returns
    -------
    Scores
        The table. Its first note says what was assumed and who leads as a result, and the
        others report every guess.

    Raises
    ------
    ValueError
        If the file holds no table of scores, is ambiguous, or is past a size limit.
    OSError
        If it cannot be read.

    Warns
    -----
    UserWarning
        For each doubt: a guess on mixed evidence. It names the argument that settles it.

    Notes
    -----
    docs/reading.md lists what is guessed, and how.

    Examples
    --------
    >>> import io
    >>> read_scores(io.StringIO("Model;Error ↓;Average\na;0,5;1\nb;1,5;2")).table
           Error
    model
    a       -0.5
    b       -1.5
    """
    options = Options.checked(**{name: x for name, x in locals().items() if name != "path"})
    source: Any = path
    if hasattr(source, "read"):
        data = source.read(MAX_FILE_BYTES + 1)
        at_most(len(data), MAX_FILE_BYTES, "bytes in the file")
        if isinstance(data, str):
            data, options = data.encode(), options.but(encoding="utf-8")
        scores = _from_bytes(data, str(getattr(source, "name", "")), options)
    elif isinstance(source, list | tuple | Iterator):
        scores = read(documents(list(source), options.encoding), options)
    elif isinstance(source, str | os.PathLike) and Path(source).expanduser().is_dir():
        scores = read(documents([source], options.encoding), options)
    else:
        scores = _from_bytes(files.read_bytes(source), str(source), options)
    raise_doubts(scores.notes)
    return scores


def _from_bytes(data: bytes, file_name: str, options: Options) -> Scores:
    if document := as_document(data, Path(file_name), options.encoding):
        return read([document], options)
    if given := [name for name in ("metric", "split", "languages") if getattr(options, name)]:
        raise ValueError(f"{given[0]} is for result files, but this is a table. See keep and drop.")
    return choose_table(formats.sheets(data, options), options, file_name).scores()


class Chosen(NamedTuple):
    """One of a file's tables, with the plan for reading it."""

    sheets: list[Sheet]
    sheet: int
    grid: Grid
    plan: Plan

    def scores(self) -> Scores:
        try:
            return apply(self.grid, self.plan)
        except ValueError as error:
            raise _placed(error, self.sheets, self.sheet) from None


def _placed(error: ValueError, sheets: list[Sheet], k: int) -> ValueError:
    """If a file has several tables, an error must say which of them it is about."""
    if len(sheets) == 1:
        return error
    note = error.note if isinstance(error, Unsettled) else Note(str(error))
    place = f"In the table at {brief(sheets[k].name)}, which is one of {len(sheets)}"
    return Unsettled(f"{place}: {note.evidence}", *note.advice, ANOTHER_SHEET)


def choose_table(sheets: list[Sheet], options: Options, file_name: str) -> Chosen:
    """The table that was asked for, or else the first with several models and several tasks."""

    def size(chosen: Chosen) -> int:
        return min(len(used(chosen.plan.models)), len(used(chosen.plan.tasks)), 2)

    names, found, failures = [sheet.name for sheet in sheets], [], {}
    order = sorted(range(len(sheets)), key=lambda k: sheets[k].is_hidden)
    for k in order if options.sheet is None else [_sheet_index(options.sheet, names)]:
        try:
            grid = sheets[k].read()
            found.append(Chosen(sheets, k, grid, _guess(grid, options, file_name)))
        except ValueError as error:
            failures[k] = error
        if found and size(found[-1]) > 1:
            break
    troubles = [x for x, error in failures.items() if not isinstance(error, NoScoresError)]
    if not found or (troubles and max(map(size, found)) < 2):
        if not failures:
            raise NoScoresError("The file holds no table.")
        k = (troubles or list(failures))[0]
        raise _placed(failures[k], sheets, k)

    chosen = max(found, key=size)
    if len(sheets) == 1:
        return chosen
    others = listed(name for k, name in enumerate(names) if k != chosen.sheet)
    said = f"Read the table at {brief(names[chosen.sheet])}, and not {others}."
    if troubles:
        why = in_words(failures[troubles[0]], lambda arguments: "")
        said += f" {brief(names[troubles[0]])} could not be read: {why}"
    note = (Doubt if troubles else Note)(said, ANOTHER_SHEET, kind="sheet")
    return chosen._replace(plan=replace(chosen.plan, notes=(note, *chosen.plan.notes)))


def _guess(grid: Grid, options: Options, file_name: str = "") -> Plan:
    """Make all of the reader's guesses about a grid, and let the options override them."""
    grid = grid.with_gaps(options.missing)
    body = find_body(grid, options.header)
    layout, of_layout = find_layout(body, options)
    table = rough_table(grid, layout, grid.values)
    models, tasks, of_roles = find_roles(body, layout, table)
    tasks, of_directions = find_directions(body, layout, table, models, tasks, file_name)
    notes = (*grid.notes, *body.notes, *of_layout, *of_roles, *of_directions)
    return Plan(layout, models, tasks, options, notes).overridden()


def _sheet_index(sheet: str | int, names: list[str]) -> int:
    if sheet in names:
        return names.index(str(sheet))
    if str(sheet) in map(str, range(len(names))):
        return int(sheet)
    raise ValueError(f"sheet={brief(sheet)} is not one of {listed(names)}, nor its index from 0.")


def read_groups(path: str, tasks: Iterable[str], data: bytes | None = None) -> dict[str, str]:
    """The tasks' column is found by the names in it, so a header is optional."""
    data = files.read_bytes(path) if data is None else data
    tidied = (list(map(text, row)) for row in formats.sheets(data, Options())[0].read().cells)
    rows = [row for row in tidied if sum(map(bool, row)) > 1]  # Not a title, nor a task alone.
    known, columns = set(tasks), [x for x in zip_longest(*rows, fillvalue="") if any(x)]
    names = max(columns, key=lambda column: len(known.intersection(column)), default=())
    if known.isdisjoint(names):
        raise ValueError(f"{path} gives a group to none of the tasks {listed(sorted(known), 3)}.")
    others = [x for x in columns if x is not names]
    if len(others) > 1:
        others = [x for x in others if words.plain(x[0]) in GROUP_HEADERS]
    if len(others) != 1:
        raise ValueError(f"In {path}, head the one column that holds the groups with 'group'.")
    groups: dict[str, str] = {}
    for task, group in list(zip(names, others[0], strict=True))[names[0] not in known :]:
        if group and groups.setdefault(task, group) != group:
            raise ValueError(f"{path} puts {brief(task)} in two groups.")
    return groups
