"""Whether a table's rows are models, tasks or single scores, and which columns name them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...messages import Advice, Note, Questions, brief, counted, listed
from ...tables.table import NoTableError, Table
from ..scores import check_size
from . import words
from .options import Options
from .words import MODEL, TASK, core, plain

RECURRING = 0.67  # With fewer distinct names than this share of the rows, they do not name rows.
LEVELS_APART = 3  # Tasks differ in level far more than models do.
MOST_ANSWERS = 8


class Layout(NamedTuple):
    """The table as models × tasks. Nothing is left out yet, so these are only candidates."""

    form: str  # "wide" if the rows are models, "transposed" if tasks, or "long" if single scores.
    models: list[str]
    tasks: list[str]
    rows: Ints  # For each model and task, the row of its cell, or −1 if it has none,
    columns: Ints  # and that cell's column.
    captions: list[str]  # For each task, whatever else says what was measured.
    corner: str = ""
    errors: int | None = None  # In long form, the column of standard errors.

    def arranged(self, cells: Floats, gap: float = np.nan) -> Floats:
        return np.where(self.rows < 0, gap, cells[self.rows, self.columns])


def find_layout(table: Table, options: Options) -> tuple[Layout, list[Note]]:
    """The layout, with the questions that need not be answered before we can go on."""
    _require_scores(table)
    columns = [j for j in table.columns if not options.drops(table.headers[j])]
    given = [table.column(name, "model") for name in options.model]
    of_models, of_tasks = (_headed(table, pattern, columns) for pattern in (MODEL, TASK))
    if options.transpose or (not given and not of_models and options.transpose is None):
        stated = sorted(of_tasks, key=lambda j: -_distinct(table, [j]))[:1]
    else:
        stated = []
    names = given or stated or of_models[:1] or _first_names(table, columns)
    others = [j for j in columns if j not in names]

    if options.task or options.score is not None:
        return _long(table, options, names, others), []
    if not options.transpose and _is_long(table, names, others, bool(stated)):
        if stated:  # The column that recurs beside the tasks must be that of the models.
            names, others = _first_names(table, others), columns
        return _long(table, options, names, [j for j in others if j not in names]), []

    is_transposed = bool(options.transpose or stated)
    scores = [j for j in table.columns if j not in names]
    labels, headers = table.names(names), [table.headers[j] for j in scores]
    rows, cell_columns = np.broadcast_arrays(np.arange(len(labels))[:, None], scores)
    corner = table.headers[names[0]]
    if is_transposed:
        metrics = _metrics(table, others)
        layout = Layout("transposed", headers, labels, rows.T, cell_columns.T, metrics, corner)
    else:
        layout = Layout("wide", labels, headers, rows, cell_columns, [""] * len(scores), corner)
    if options.repeated != "mean":  # A table that is far too long must not wait for its answers.
        check_size(len(labels), 1)
    questions = []
    if options.transpose is None and not (given or stated or of_models):
        questions += _about_orientation(table, corner, labels, _numeric(table, others))
    if not given and (options.repeated is None or is_transposed):
        questions += _about_recurring_names(table, names, others, is_transposed)
    return layout, questions


def _require_scores(table: Table) -> None:
    if {"filter", "metric", "value"} <= set(map(core, table.headers)):
        raise ValueError(
            "This is the summary that lm-evaluation-harness prints for one model. Read the folder "
            "with its JSON files instead."
        )
    if not table.is_number.any():
        example = f"{brief(table.cells[0, table.columns[-1]])} on line {table.lines[0]}"
        raise NoTableError(
            f"No column of {listed(table.headers)} holds scores. "
            f"For example, {example} is no number."
        )


def _distinct(table: Table, columns: list[int]) -> int:
    return len(set(table.names(columns)))


def _headed(table: Table, pattern: re.Pattern[str], columns: list[int]) -> list[int]:
    """The columns with such a header. Numbers after a text are scores, unless they recur."""
    first_text = next((j for j in columns if table.is_text[j]), len(table.headers))
    named = [j for j in columns if pattern.fullmatch(core(table.headers[j]))]
    recurs = len(table.lines) * RECURRING
    return [
        j for j in named if table.is_text[j] or j < first_text or _distinct(table, [j]) <= recurs
    ]


def _numeric(table: Table, columns: list[int]) -> list[int]:
    return [j for j in columns if not table.is_text[j] and table.is_number[:, j].any()]


def _first_names(table: Table, columns: list[int]) -> list[int]:
    """The first column of text. One that only sorts the rows into kinds gives way to a "Name"."""
    texts = [j for j in columns if table.is_text[j]]
    named = [j for j in texts if re.search(r"\b(name|model)\b", plain(table.headers[j]))]
    numbered = [j for j in columns[:1] if words.INDEX.fullmatch(core(table.headers[j]))]
    if texts and _distinct(table, texts[:1]) == len(table.lines):
        return texts[:1]
    if found := [*named, *texts, *numbered]:
        return found[:1]
    headers = [table.headers[j] for j in columns[:3]]
    answers = [
        Advice(f"If {brief(header)} names the models", {"model": header}) for header in headers
    ]
    raise Questions([Note(f"None of the columns {listed(table.headers)} holds names.", *answers)])


def _is_long(table: Table, names: list[int], others: list[int], are_tasks: bool) -> bool:
    """Whether the names recur, and another column says which task or model a row is about."""
    count = _distinct(table, names)
    if count == len(table.lines):
        return False
    crossing = (
        [j for j in others if _distinct(table, [*names, j]) > count] if len(others) < 40 else []
    )
    has_one_score = len(_scores_among(table, others)) == 1
    if are_tasks or not _headed(table, TASK, crossing):
        return (
            has_one_score and count <= RECURRING * len(table.lines) and any(table.is_text[crossing])
        )
    return count <= RECURRING * len(table.lines) or has_one_score


def _scores_among(table: Table, columns: list[int]) -> list[int]:
    spreads = (words.STANDARD_ERROR, words.OTHER_SPREAD)
    numeric = [j for j in _numeric(table, columns) if j not in _headed(table, TASK, columns)]
    return [j for j in numeric if not any(x.search(plain(table.headers[j])) for x in spreads)]


def _metrics(table: Table, columns: list[int]) -> list[str]:
    """For each row, what its cells under Metric or Unit say."""
    named = [j for j in columns if core(table.headers[j]).startswith(("metric", "unit", "measure"))]
    return table.names([j for j in named if table.is_text[j]])


def _long(table: Table, options: Options, names: list[int], others: list[int]) -> Layout:
    headers, texts = table.headers, [j for j in others if table.is_text[j]]
    tasks = [table.column(name, "task") for name in options.task]
    if candidates := _headed(table, TASK, others) or texts:
        tasks = tasks or [max(candidates, key=lambda j: _distinct(table, [*names, j]))]
    scores = _scores_among(table, [j for j in others if j not in tasks])
    if options.score is not None:
        scores = [table.column(options.score, "score")]
    if not (tasks and scores):
        raise ValueError("One row for each score needs three columns: model, task and score.")

    model_of, models = pd.factorize(np.array(table.names(names), object))
    task_of, task_names = pd.factorize(np.array(table.names(tasks), object))
    check_size(len(models), len(task_names))
    questions = []
    if len(scores) > 1:
        fullest = sorted(scores, key=lambda j: -table.is_number[:, j].sum())[:MOST_ANSWERS]
        answers = [Advice(f"For {brief(headers[j])}", {"score": headers[j]}) for j in fullest]
        as_models = {"transpose": True, "model": [headers[j] for j in sorted(tasks + names)]}
        answers += [
            Advice("If each column is a task", {"drop": headers[tasks[0]]}),
            Advice("If each column is a model", as_models),
        ]
        said = f"Each row has a model and a task, but any of {listed(headers[j] for j in scores)}"
        questions.append(Note(f"{said} could be its score.", *answers))
    runs = pd.Series(table.values[:, scores[0]]).groupby([model_of, task_of])
    if options.repeated != "mean" and (clashes := runs.transform("nunique") > 1).any():
        k = int(clashes.argmax())
        said = f"Line {table.lines[k]}: {brief(models[model_of[k]])} has several scores for"
        answers = _ways_to_tell_apart(table, names, tasks, texts)
        answers.append(Advice("To take their mean", {"repeated": "mean"}))
        questions.append(Note(f"{said} {brief(task_names[task_of[k]])}.", *answers))
    if questions:
        raise Questions(questions)

    # A model that has several rows for a task appears once for each, until they are merged.
    run = runs.cumcount().to_numpy()
    place, firsts = pd.factorize(model_of + len(models) * run)
    check_size(len(firsts), len(task_names))
    rows = np.full((len(firsts), len(task_names)), -1)
    rows[place, task_of] = np.arange(len(place))
    metrics = pd.Series(_metrics(table, others)).groupby(task_of).first()
    spreads = [j for j in _numeric(table, others) if words.STANDARD_ERROR.search(plain(headers[j]))]
    used = (listed(headers[j] for j in part) for part in (names, tasks, scores[:1]))
    said = "Took the models from {}, the tasks from {} and the scores from {}.".format(*used)
    table.notes.append(Note(said, kind="form"))
    return Layout(
        "long",
        models[firsts % len(models)].tolist(),
        task_names.tolist(),
        rows,
        np.full_like(rows, scores[0]),
        [f"{metric} {headers[scores[0]]}" for metric in metrics],
        errors=spreads[0] if len(spreads) == 1 else None,
    )


def _ways_to_tell_apart(
    table: Table, names: list[int], tasks: list[int], texts: list[int]
) -> list[Advice]:
    def headers(columns: list[int]) -> list[str]:
        return [table.headers[j] for j in columns]

    count, answers = _distinct(table, names + tasks), []
    telling = {j: _distinct(table, [*names, *tasks, j]) for j in texts[:20]}
    for j in sorted((j for j in telling if telling[j] > count), key=lambda j: -telling[j])[:3]:
        name = brief(table.headers[j])
        answers.append(Advice(f"If {name} tells models apart", {"model": headers([*names, j])}))
        answers.append(Advice("If it tells tasks apart", {"task": headers([*tasks, j])}))
    return answers


def _about_orientation(
    table: Table, corner: str, labels: list[str], scores: list[int]
) -> list[Note]:
    values = table.values[:, scores]
    values = values[~np.isnan(values).any(axis=1)]
    headers = [table.headers[j] for j in scores]
    if words.PERHAPS_TASK.fullmatch(core(corner)):
        reason = f"they stand under {brief(corner)}"
    elif core(corner) == "name":
        return []
    elif words.AVERAGE.fullmatch(core(last := labels[-1])) or core(last) == "wins":
        reason = f"they are summed up in the row {brief(last)}"
    elif _share_with_versions(headers) > _share_with_versions(labels) + 0.4:
        reason = "the columns' names have sizes or versions, as models' names do"
    elif (
        min(values.shape) > 1
        and len(values) > 2
        and _unevenness(values) > LEVELS_APART * _unevenness(values.T)
    ):
        reason = "they differ in level far more than the columns do"
    else:
        return []
    asked = Note(
        f"The rows {listed(labels, 3)} may be tasks, since {reason}.",
        Advice("If the rows are tasks", {"transpose": True}),
        Advice("If they are models", {"transpose": False}),
    )
    return [asked]


def _share_with_versions(names: list[str]) -> float:
    """Names such as "task 1" and "task 2" are only counted off."""
    if len({re.sub(r"\d+$", "", name) for name in names}) < 2:
        return 0
    return float(
        np.mean([bool(re.search(r"\d[bm]\b|\d\.\d|[a-z]-?\d\b", x.lower())) for x in names])
    )


def _unevenness(values: Floats) -> float:
    """How far the typical row's level is from the others'. A few hopeless ones do not count."""
    levels = np.median(values, axis=1)
    return float(
        np.median(np.abs(levels - np.median(levels))) if len(levels) > 6 else levels.std() * 0.67
    )


def _about_recurring_names(
    table: Table, names: list[int], others: list[int], are_tasks: bool
) -> list[Note]:
    count, rows = _distinct(table, names), len(table.lines)
    if count > RECURRING * rows:
        return []
    corner, answers = table.headers[names[0]], []
    way = {"transpose": True} if are_tasks else {}
    telling = {j: _distinct(table, [*names, j]) for j in others[:20] if table.is_text[j]}
    for j in sorted((j for j in telling if telling[j] > count), key=lambda j: -telling[j])[:3]:
        header = table.headers[j]
        joined = [table.headers[k] for k in sorted([*names, j])]
        answers.append(Advice(f"To join {brief(header)} to the names", {"model": joined} | way))
        kind, as_long = "tasks", {"task": header}
        if are_tasks:
            kind, as_long = "models", {"model": header, "task": corner}
        answers.append(Advice(f"If {brief(header)} names {kind}", as_long))
    if are_tasks:
        answers.append(Advice("To number them", {"model": corner} | way))
    else:
        answers.append(Advice("To number them", {"repeated": "keep"}))
        answers.append(Advice("To take their mean", {"repeated": "mean"}))
    said = f"The {rows:,} rows have only {counted(count, 'name')} under {brief(corner)}."
    return [Note(said, *answers)]
