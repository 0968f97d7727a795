"""From a file as someone saved it to `Scores`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import resources
from typing import IO, Any

import numpy as np
import pandas as pd

from .. import _files
from .._checks import brief, one_of
from . import layout, numbers
from .grids import MAX_FILE_BYTES, read_rows
from .scores import Scores, as_scores, check_size, listed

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
    reader = _Reader(_names(keep), _names(drop), _names(missing), pairs, decimal)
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

    transpose = transpose or (model is None and _tasks_are_rows(cells, reader.notes))
    names = layout.model_column(cells) if model is None else _column(cells, model, "model")
    if task is not None or score is not None or _is_long(cells, names):
        raw = reader.long(cells, names, task, score, repeated)
    else:
        raw = reader.wide(cells, names, transpose)
    raw = reader.finish(raw, repeated)
    return _oriented(raw, lower_is_better, reader.notes)


def example_names() -> list[str]:
    files = resources.files(__package__).joinpath("examples").iterdir()
    return sorted(file.name.removesuffix(".csv") for file in files if file.name.endswith(".csv"))


def load_example(name: str) -> Scores:
    """A real table from the benchbench package (Zhang and Hardt, MIT licence).

    A wrong name lists the right ones; docs/leaderboards.md describes them.

    >>> load_example("mmlu").table.shape
    (98, 57)
    """
    file = (
        resources.files(__package__) / "examples" / f"{one_of(name, 'name', example_names())}.csv"
    )
    with file.open("rb") as stream:
        scores = read_scores(stream)
    credit = "Figures from benchbench 1.0.1 by Guanhua Zhang and Moritz Hardt (MIT licence)."
    return Scores(scores.table, scores.raw, (credit, *scores.notes))


def _names(names: Names) -> set[str]:
    return {names} if isinstance(names, str) else set(map(layout.text, names))


def _column(cells: pd.DataFrame, name: str, argument: str) -> int:
    for j, header in enumerate(cells.columns):
        if name in (header, layout.task_name(header)):
            return j
    raise ValueError(f"{argument}={brief(name)} is not a column of {listed(cells.columns, 20)}.")


def _task_columns(cells: pd.DataFrame) -> list[int]:
    return [j for j, header in enumerate(cells.columns) if layout.kind(header) == "task"]


def _tasks_are_rows(cells: pd.DataFrame, notes: list[str]) -> bool:
    """Whether the only names in the body are under a first header such as Task."""
    if _task_columns(cells) != [0] or "model" in map(layout.kind, cells.columns):
        return False
    if any(layout.is_text(cells.iloc[:, j]) for j in range(1, cells.shape[1])):
        return False
    first = brief(cells.columns[0])
    notes.append(f"Read the rows as tasks. If they are models, pass model={first}.")
    return True


def _is_long(cells: pd.DataFrame, names: int) -> bool:
    texts = [j for j in _task_columns(cells) if j != names and layout.is_text(cells.iloc[:, j])]
    mostly_repeats = cells.iloc[:, names].nunique() <= 0.67 * len(cells)
    is_triple = cells.shape[1] == 3 and sum(layout.is_text(c) for _, c in cells.items()) == 2
    return mostly_repeats and (bool(texts) or is_triple)


@dataclass
class _Reader:
    keep: set[str]
    drop: set[str]
    missing: set[str]
    pairs: str
    decimal: str | None
    notes: list[str] = field(default_factory=list)

    def is_in(self, header: str, names: set[str]) -> bool:
        return header in names or layout.task_name(header) in names

    def require_known(self, headers: Iterable[str]) -> None:
        known = {name for header in headers for name in (header, layout.task_name(header))}
        if unknown := (self.keep | self.drop) - known:
            raise ValueError(f"keep and drop name no column or row: {listed(sorted(unknown))}.")

    def wide(self, cells: pd.DataFrame, names: int, transpose: bool) -> pd.DataFrame:
        labels = cells.iloc[:, names].map(layout.text)
        self.require_known([*cells.columns, *labels])
        dropped, tasks = defaultdict(list), []
        for j, (header, column) in enumerate(cells.items()):
            if j != names:
                reason = self.reason_to_drop(header, column)
                (dropped[reason] if reason else tasks).append(j)
        if not tasks and "an average" in dropped:  # A lone Score column is the task.
            tasks = dropped.pop("an average")
        for reason, columns in dropped.items():
            headers = listed(cells.columns[columns], 30)
            self.notes.append(f"Dropped {headers}: {reason}, not a task. Override with keep=.")
        if not tasks:
            raise ValueError(
                f"No column of {listed(cells.columns)} holds scores. Set sep= or keep=."
            )
        check_size(*((len(tasks), len(cells)) if transpose else (len(cells), len(tasks))))

        body = cells.iloc[:, tasks]
        is_empty = ~body.map(layout.looks_numeric).any(axis=1) if (labels == "").any() else False
        is_summary = labels.map(
            lambda name: layout.kind(name) == "average" and name not in self.keep
        )
        unwanted = is_summary | labels.isin(self.drop) | ((labels == "") & is_empty)
        if unwanted.any():
            rows = listed((f"{line}: {name}" for line, name in labels[unwanted].items()), 30)
            self.notes.append(f"Dropped lines that are not models: {rows}. Override with keep=.")
        raw = self.parse(body[~unwanted])
        raw.index = self.named(labels[~unwanted])
        return raw.T if transpose else raw

    def reason_to_drop(self, header: str, column: pd.Series) -> str | None:
        if self.is_in(header, self.keep):
            return None
        if self.is_in(header, self.drop):
            return "as asked"
        reasons = {"rank": "a rank or index", "average": "an average", "size": "a size"}
        reason = (reasons | {"detail": "a detail"}).get(layout.kind(header) or "")
        if not header and any(re.search(r"\d[.,]\d", layout.text(cell)) for cell in column):
            raise ValueError("A column of scores has no header. Name it, or pass drop=''.")
        return reason or ("text" if layout.is_text(column) else None)

    def long(
        self, cells: pd.DataFrame, names: int, task: str | None, score: str | None, repeated: str
    ) -> pd.DataFrame:
        others = [j for j in range(cells.shape[1]) if j != names]
        texts = [j for j in others if layout.is_text(cells.iloc[:, j])]
        tasks = [j for j in texts if j in _task_columns(cells)] or texts
        values = [j for j in others if j not in texts and layout.kind(cells.columns[j]) != "rank"]
        tasks = tasks if task is None else [_column(cells, task, "task")]
        values = values if score is None else [_column(cells, score, "score")]
        if len(tasks) != 1 or len(values) != 1:
            raise ValueError(
                "This table seems to have one row per model and task. Say which columns to use "
                f"with model=, task= and score=, from {listed(cells.columns, 20)}."
            )
        used = cells.iloc[:, [names, *tasks, *values]]
        self.notes.append(f"Read in long form, with model=, task= and score= {listed(used)}.")
        scores = self.parse(used.iloc[:, 2:]).iloc[:, 0]
        keys = [self.named(used.iloc[:, k].map(layout.text)) for k in (0, 1)]
        check_size(keys[0].nunique(), keys[1].nunique())
        self.require_known([*keys[0].unique(), *keys[1].unique()])
        grouped = scores.groupby(keys, sort=False)
        clashes = grouped.transform("nunique") > 1
        if clashes.any() and repeated != "mean":
            first = clashes.to_numpy().argmax()
            raise ValueError(
                f"Line {clashes.index[first]}: model {brief(keys[0][first])} has several scores for "
                f"task {brief(keys[1][first])}. Choose a model= column that tells the runs apart, "
                "or average them with repeated='mean'."
            )
        if merged := len(scores) - grouped.ngroups:
            self.notes.append(f"Merged {merged} rows that repeat a model and task, by their mean.")
        raw = grouped.mean().unstack().reindex(index=keys[0].unique(), columns=keys[1].unique())
        reasons = {name: self.reason_to_drop(name, raw[name]) for name in raw.columns}
        if unwanted := [name for name, reason in reasons.items() if reason]:
            self.notes.append(f"Dropped {listed(unwanted, 30)}: not tasks. Override with keep=.")
        raw = raw.drop(columns=unwanted).drop(index=list(self.drop), errors="ignore")
        return raw.add_suffix(" ↓") if layout.DOWN.search(used.columns[2]) else raw

    def named(self, labels: pd.Series) -> pd.Index:
        if blank := labels.index[labels == ""].tolist():
            self.notes.append(f"Line {listed(blank)} lacks a name, and is called '(unnamed)'.")
        return pd.Index(labels.replace("", "(unnamed)").tolist())

    def parse(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Each distinct text is parsed once."""
        codes, distinct = pd.factorize(cells.to_numpy().ravel())
        texts = {
            k: c for k, c in enumerate(distinct) if isinstance(c, str) and not numbers.is_gap(c)
        }
        parts = {k: numbers.parts(cell) for k, cell in texts.items()}
        decimal = self.decimal or numbers.decimal_mark(n for ns in parts.values() for n in ns)

        def refuse(k: int, why: str) -> ValueError:
            i, j = divmod(int((codes == k).argmax()), cells.shape[1])
            where = f"Line {cells.index[i]}, column {brief(cells.columns[j])}"
            return ValueError(f"{where}: {brief(texts[k])} {why}")

        values = np.array([np.nan if isinstance(cell, str) else cell for cell in distinct])
        for k, found in parts.items():
            if decimal is None and any(map(numbers.AMBIGUOUS.fullmatch, found)):
                raise refuse(k, "could hold a decimal or a thousands mark. Set decimal=',' or '.'.")
            try:
                values[k] = numbers.value(found or ["no number"], decimal or ".", self.pairs)
            except ValueError:
                remedy = f"If it means a gap, pass missing={brief(texts[k])}; or drop= the column."
                raise refuse(k, f"is not a usable number. {remedy}") from None

        for pattern, remark in (
            (r"(?<!\+)/", f"Took the {self.pairs} of a/b cells in {{}}. Override with pairs=."),
            ("%", "Read 85% as 85 in {}."),
            (numbers.DECORATION, "Left out ± parts and footnote marks in {}."),
        ):
            hits = np.isin(codes, [k for k, cell in texts.items() if re.search(pattern, cell)])
            if hits.any():
                self.notes.append(
                    remark.format(listed(cells.columns[hits.reshape(cells.shape).any(0)]))
                )
        if decimal == "," and not self.decimal:
            self.notes.append("Read commas as decimal marks. Override with decimal=.")
        return pd.DataFrame(values[codes].reshape(cells.shape), cells.index, cells.columns)

    def finish(self, raw: pd.DataFrame, repeated: str) -> pd.DataFrame:
        is_empty = raw.isna().all().to_numpy() & ~raw.columns.isin(self.keep)
        if is_empty.all():
            raise ValueError("The table holds no scores: every cell is a gap.")
        if is_empty.any():
            self.notes.append(f"Dropped {listed(raw.columns[is_empty], 30)}: no scores. See keep=.")
        raw = raw.loc[:, ~is_empty]
        if repeated == "mean" and not raw.index.is_unique:
            self.notes.append(
                f"Averaged the rows of {listed(raw.index[raw.index.duplicated()].unique())}."
            )
            raw = raw.groupby(level=0, sort=False).mean()
        if gaps := int(raw.isna().to_numpy().sum()):
            self.notes.append(f"{gaps} cells are gaps, in {raw.isna().any(axis=1).sum()} models.")
        return raw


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
