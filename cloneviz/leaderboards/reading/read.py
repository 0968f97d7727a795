"""`read_scores`, and the steps from a table to its scores. A file of groups is read here too."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from ... import files
from ...arrays import Floats
from ...messages import Advice, Note, Questions, brief, listed, raise_doubts
from ...tables import formats
from ...tables.grid import spread, text, tidy
from ...tables.table import NoTableError, contents, load_table
from ..scores import Scores, check_size
from . import words
from .directions import find_directions
from .finish import finish
from .layout import find_layout
from .options import Options
from .result_folders import as_document, documents, read
from .roles import Roles

Names = str | Iterable[str]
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
    repeated: str | None = None,
    transpose: bool | None = None,
    header: int | Sequence[int] | None = None,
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
        All the tasks to flip, or True for all and False for none. By default, those that have a
        downward arrow or a metric such as WER.
    missing : str or list of str
        Further cell texts that mean a gap.
    pairs : {"mean", "first", "last", "ratio"}, optional
        What a cell such as 94.2/92.3 means; by default the mean.
    repeated : {"keep", "mean"}, optional
        Whether rows with one name are numbered or merged. A few such rows are numbered unasked.
    transpose : bool, optional
        Whether the rows are tasks. By default they are only under a header such as "Dataset".
    header : int, list of int or False, optional
        The header's line, counted from 1, or several to join. With False there is none, and the
        columns are called "column 1", "column 2" and so on.
    sep, decimal, encoding : str, optional
        The separator, the decimal mark and the text's encoding, if the file does not show them.
    sheet : str or int, optional
        Which of the file's tables or sheets, by name or by its index from 0.
    metric : str or list of str
        For result files, the metrics to prefer, such as "acc_norm".
    split, languages : str or list of str
        For MTEB's files, the splits to average and the only languages to count, such as "eng".

    Returns
    -------
    Scores
        The table, with its standard errors if it has any. The first note says who leads, and the
        others say what was left out or flipped.

    Raises
    ------
    ValueError
        If the file could be read in several ways. The message then lists its questions, with the
        argument for each answer. Also if it holds no table of scores, or is past a size limit.
    OSError
        If it cannot be read.

    Warns
    -----
    UserWarning
        If result files are damaged, or their runs had different settings.

    Notes
    -----
    The first column of text names the models, the columns of numbers are tasks, and higher is
    better. docs/reading.md lists when the reader departs from that, and when it asks.

    Examples
    --------
    >>> import io
    >>> read_scores(io.StringIO("Model;Error ↓;Average\na;0,5;1\nb;1,5;2")).table
           Error
    model
    a       -0.5
    b       -1.5
    """
    options = Options().but(**{name: x for name, x in locals().items() if name != "path"})
    source: Any = path
    is_named = isinstance(source, str | os.PathLike)
    if isinstance(source, list | tuple | Iterator) and not hasattr(source, "read"):
        scores = read(documents(list(source), options.encoding), options)
    elif is_named and Path(source).expanduser().is_dir():
        scores = read(documents([source], options.encoding), options)
    else:
        name = str(source if is_named else getattr(source, "name", ""))
        scores = _from_file(contents(source), name, options)
    raise_doubts(scores.notes)
    return scores


def _from_file(data: bytes | str, name: str, options: Options) -> Scores:
    if document := as_document(data, Path(name), options.encoding):
        return read([document], options)
    if given := [name for name in ("metric", "split", "languages") if getattr(options, name)]:
        raise ValueError(f"{given[0]} is for result files, but this is a table. See keep and drop.")
    reading = Reading(data, name, options)
    known = {*reading.layout.models, *reading.layout.tasks, *reading.table.headers}
    known |= set(map(words.task_name, known))
    for argument, names in (
        ("keep or drop", options.keep + options.drop),
        ("lower_is_better", options.flipped),
    ):
        if unknown := set(names) - known:
            raise ValueError(f"{argument} names no column or row: {listed(sorted(unknown))}.")
    return reading.scores()


class Reading:
    """What a table means, as far as that is known, and the `questions` that are still open."""

    def __init__(self, data: bytes | str, file_name: str, options: Options) -> None:
        self.options, self.table = options, (table := load_table(data, options))
        self.layout, self.questions = layout, _ = find_layout(table, options)
        self.values = layout.arranged(table.values)
        is_word = layout.arranged(table.is_word, gap=False).astype(bool)

        # The table's columns are judged first, so that its rows are judged without the text.
        is_wide = layout.form != "transposed"
        across, down = (layout.tasks, layout.models) if is_wide else (layout.models, layout.tasks)
        values, is_word = (self.values, is_word) if is_wide else (self.values.T, is_word.T)
        has_numbers = ~np.isnan(values).all(axis=1) | np.isnan(values).all()
        columns = Roles(across, values[has_numbers], is_word[has_numbers], options)
        if layout.form != "long":
            columns.leave_out_text(are_rows=False)
        rows = Roles(down, values[:, columns.trusted].T, is_word[:, columns.trusted].T, options)
        if layout.form != "long":
            rows.leave_out_text(are_rows=True)
        self.models, self.tasks = models, tasks = (rows, columns) if is_wide else (columns, rows)

        tasks.look_at(self.values[models.trusted])
        if layout.form != "long":  # A name under "Dataset" is a task, whatever it sounds like.
            tasks.leave_out_spreads()
            tasks.leave_out_details()
        models.look_at(self.values[:, tasks.trusted].T)
        if layout.form == "transposed":
            models.leave_out_spreads()
            models.leave_out_details()
        models.leave_out_averages(are_tasks=False)
        tasks.look_at(self.values[models.trusted])
        tasks.leave_out_averages(are_tasks=layout.form == "wide")
        # Among tasks in rows, scales of their own are usual. It is the columns that may be details.
        if layout.form != "long":
            columns.doubt_the_odd_ones()

        surroundings = {
            "the first header": layout.corner,
            "the title": table.title,
            "the text beside the table": table.prose,
            "the file's name": Path(file_name).stem,
        }
        self.lower, of_directions = find_directions(tasks, layout.captions, surroundings, options)
        # A column may look odd only because its decimal mark was misread.
        numeric = [j for j in tasks.kept if j not in tasks.doubted or tasks.is_numeric[j]]
        block = np.ix_(models.trusted, numeric)
        is_there = layout.rows[block] >= 0
        used = (np.unique(x[block][is_there]) for x in (layout.rows, layout.columns))
        of_cells, self.notes_on_cells = table.about_cells(*used)
        self.questions += [*of_cells, *columns.questions(), *rows.questions(), *of_directions]

    def scores(self) -> Scores:
        if self.questions:
            raise Questions(self.questions)
        layout, models, tasks = self.layout, self.models, self.tasks
        for kind, roles in (("model", models), ("task", tasks)):
            if not roles.kept:
                raise NoTableError(f"None of {listed(roles.names)} is left to be a {kind}.")
        check_size(len(models.kept), len(tasks.kept))

        def frame(values: Floats) -> pd.DataFrame:
            names = [models.names[i] or "(unnamed)" for i in models.kept]
            chosen = values[np.ix_(models.kept, tasks.kept)]
            return pd.DataFrame(chosen, names, [tasks.names[j] or "(unnamed)" for j in tasks.kept])

        notes = [*self.table.notes, *models.notes(), *tasks.notes(), *self.notes_on_cells]
        if layout.form != "long":
            is_wide = layout.form == "wide"
            turn = Advice(f"If they are {'tasks' if is_wide else 'models'}", {"transpose": is_wide})
            notes.append(Note(f"Read the rows as {'models' if is_wide else 'tasks'}.", turn))
        errors = frame(self._errors())
        is_lower = np.isin(tasks.kept, list(self.lower))
        # In long form, a model appears twice only where its scores agree or were to be merged.
        options = self.options.but(repeated="mean") if layout.form == "long" else self.options
        return finish(
            frame(self.values), is_lower, notes, options, errors if errors.count().any() else None
        )

    def _errors(self) -> Floats:
        """They come from cells such as "61.2 ± 1.3", or from a column beside the scores."""
        table, layout = self.table, self.layout
        spreads = np.full(table.values.shape, np.nan)
        if not words.OTHER_SPREAD.search(words.plain(f"{table.title} {table.prose}")):
            is_special = table.is_number & ~table.grid.is_plain[table.rows, : len(table.headers)]
            codes, cells = pd.factorize(table.cells[is_special])
            spreads[is_special] = np.array([spread(x, table.grid.decimal or ".") for x in cells])[
                codes
            ]
        if layout.errors is not None:
            spreads[:] = table.values[:, [layout.errors]]
        errors = layout.arranged(spreads)
        for task, column in self.tasks.error_of.items():
            errors[:, task] = self.values[:, column]
        for model, row in self.models.error_of.items():
            errors[model] = self.values[row]
        return np.abs(errors)


def read_groups(path: str, tasks: Iterable[str], data: bytes | None = None) -> dict[str, str]:
    """The tasks' column is found by the names in it, so a header is optional."""
    data = files.read_bytes(path) if data is None else data
    page = formats.sheets(data, None, None)[0].read()
    tidied = ([words.task_name(tidy(text(cell))) for cell in row.cells] for row in page.rows)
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
