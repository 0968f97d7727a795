"""Where the names and the scores are in a grid.

`find_body` tells the header from the rows below it. `find_layout` then decides which way round
the table is.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...messages import Advice, Doubt, Note, Unsettled, brief, listed
from . import words
from .grid import UNSAVED_FORMULA, USE_PANDAS, Grid, NoScoresError, text
from .options import Options
from .plan import Layout
from .words import MODEL, TASK, core, task_name

ROWS_SEARCHED, MOST_LEVELS = 200, 3
RECURRING = 0.67  # With fewer distinct names than this share of the rows, they do not name rows.
LEVELS_APART = 3  # Tasks differ in level far more than models do.


@dataclass(frozen=True)
class Body:
    """The rows below the header, and what stands above and around them."""

    grid: Grid
    rows: Ints
    headers: list[str]
    captions: list[str]  # All that stands above each column, units and arrows included.
    title: str
    prose: str
    notes: list[str]

    @cached_property
    def values(self) -> Floats:
        return self.grid.values[self.rows]

    @cached_property
    def columns(self) -> list[int]:
        """Those that hold anything at all."""
        is_filled = self.grid.is_filled[self.rows].any(axis=0)
        return [j for j, header in enumerate(self.headers) if header or is_filled[j]]

    @cached_property
    def is_text(self) -> Bools:
        """For each column. Rows of words alone, such as a row of units, do not count."""
        is_number = ~np.isnan(self.values)
        counts = is_number.any(axis=1, keepdims=True) | ~is_number.any()
        return self.grid.is_word[self.rows].sum(axis=0, where=counts) > is_number.sum(axis=0)

    def distinct(self, columns: list[int]) -> int:
        """How many different names these columns would give to the rows."""
        return len(set(zip(*self.grid.cells[self.rows[:, None], columns].T.tolist(), strict=True)))

    def column(self, name: str, argument: str) -> int:
        for j in self.columns:
            if name in (self.headers[j], task_name(self.headers[j])):
                return j
        raise ValueError(f"{argument}={brief(name)} is not a column of {listed(self.headers, 20)}.")


def find_body(grid: Grid, line: int | None) -> Body:
    """`line` is that of the header, or False if there is none, or None if we must guess."""
    if len(grid.lines) < (1 if line is False else 2) or grid.is_filled.sum(axis=1).max() < 2:
        raise NoScoresError("The file holds no table, which needs a header, names and scores.")
    notes: list[str] = []
    if line is False:
        first, last = 0, -1
        headers = captions = [f"column {j + 1}" for j in range(grid.cells.shape[1])]
        width = len(headers)
    else:
        main = _main_header(grid, line)
        first = main if line else _first_level(grid, main)
        last = _last_level(grid, first, main)
        headers, captions = _names(grid, first, main, last)
        width = grid.widths[first : last + 1].max()
    if first > 0 or last > first:
        said = f"Read line {listed(grid.lines[first : last + 1].tolist())} as the header."
        notes.append(Note(said, Advice("To choose another line", {"header": ...}), kind="header"))

    rows = np.arange(last + 1, len(grid.lines))
    remarks = rows[_is_remark(grid, rows, range(first, last + 1))]
    if len(remarks):
        quoted = listed(f"{grid.lines[i]}: {text(grid.cells[i, 0])}" for i in remarks)
        notes.append(Note(f"Skipped remarks and repeated headers: {quoted}.", kind="header"))
    rows = np.setdiff1d(rows, remarks)
    if not len(rows):
        raise NoScoresError(f"There are no rows under the header on line {grid.lines[last]}.")

    is_too_long = grid.is_filled[rows, width:].any(axis=1)
    if is_too_long.mean() > 0.5 and not MODEL.fullmatch(core(headers[0])):
        headers, captions, width = ["Model", *headers[:-1]], ["", *captions[:-1]], width + 1
        said = "The header is one field short, so the first column names the models."
        notes.append(Note(said, kind="header"))
    if len(long := rows[grid.is_filled[rows, width:].any(axis=1)]):
        raise Unsettled(
            f"Line {grid.lines[long[0]]} has {grid.widths[long[0]]} cells, but the header has "
            f"{width}. Put quotes around any cell that holds the separator.",
            Advice("If the separator or the header was misread", {"sep": ..., "header": ...}),
        )
    needed = max((j + 1 for j, header in enumerate(headers) if header), default=0)
    if short := grid.lines[rows[grid.widths[rows] < needed]].tolist():
        said = f"Line {listed(short)} ends early, so its last cells are read as gaps."
        notes.append(Note(said, kind="gaps"))
    title = " ".join([grid.title, *map(text, grid.cells[:first].ravel())]).strip()
    prose = " ".join([grid.prose, *map(text, grid.cells[remarks, 0])]).strip()
    return Body(grid, rows, headers, captions, title, prose, notes)


def _is_remark(grid: Grid, rows: Ints, levels: range) -> Bools:
    """A remark is a line of one cell, a repeat of the header, or text set off at the end."""
    is_remark = grid.widths[rows] == 1
    for level in levels:
        alike = np.flatnonzero(grid.cells[rows, 0] == grid.cells[level, 0])
        is_remark[alike] |= (grid.cells[rows[alike]] == grid.cells[level]).all(axis=1)
    last_full = rows[grid.is_filled[rows].sum(axis=1) > 1].max(initial=0)
    is_set_off = grid.lines[rows] - grid.lines[last_full] > rows - last_full
    return is_remark | ((rows > last_full) & is_set_off)


def _main_header(grid: Grid, line: int | None) -> int:
    """The row with a Model column, or else the fullest row of names above the first scores."""
    if line is not None:
        if line not in grid.lines:
            raise ValueError(f"header={brief(line)} is not a line with text. Lines count from 1.")
        return grid.lines.tolist().index(line)
    filled = grid.is_filled[:ROWS_SEARCHED].sum(axis=1)
    usual = np.sort(filled)[len(filled) * 3 // 4]
    candidates: list[int] = []
    for k, count in enumerate(filled):
        is_wide = count >= max(min(2, usual - 1), 0.6 * usual)
        has_model = any(MODEL.fullmatch(core(text(cell))) for cell in grid.cells[k, :50])
        if has_model and (is_wide or (grid.widths[k] >= usual and count > 1)):
            return k
        if is_wide and candidates and (grid.is_filled[k] & ~grid.is_word[k]).any():
            break
        if is_wide:
            candidates.append(k)
    best = max(candidates, key=lambda k: len(set(grid.cells[k, 1:]) - {""}))
    above_numbers = ~np.isnan(grid.values[best + 1 :]).all(axis=0) & grid.is_filled[best]
    has_numbers = above_numbers.any() and not grid.is_word[best, above_numbers].any()
    if grid.is_filled[best, 0] and has_numbers:
        raise Unsettled(
            f"Line {grid.lines[best]} holds scores, and not the tasks' names.",
            Advice("If the table has no header", {"header": False}),
            Advice("If those numbers are the names", {"header": int(grid.lines[best])}),
        )
    return best


def _first_level(grid: Grid, main: int) -> int:
    """A row above the header belongs to it if it has headings over the scores' columns."""
    first = main
    while first > 0 and main - first < MOST_LEVELS:
        k = first - 1
        cells = grid.cells[k, grid.is_filled[k]]
        is_level = 2 * grid.widths[k] > grid.widths[main] and grid.is_filled[k, 1:].any()
        is_title = len(set(cells)) == 1 and grid.is_filled[k, 0]
        # A heading may be a number, such as 1000, but then it repeats over its columns.
        has_scores = (~np.isnan(grid.values[k])).any() and 2 * len(set(cells)) > len(cells)
        if not is_level or is_title or has_scores:
            break
        first = k
    return first


def _last_level(grid: Grid, first: int, main: int) -> int:
    """A row below the header belongs to it if it names no model, or if it completes the names."""
    top, width = grid.cells[main], grid.widths[main]
    names = grid.is_word[min(main + 4, len(grid.lines) - 1)] & (np.arange(len(top)) < width)
    is_incomplete = len(set(top[1:width]) - {""}) < width - 1
    last = main
    for k in range(main + 1, len(grid.lines) - 1):
        if grid.widths[k] == 1 or np.array_equal(grid.cells[k], top):
            break
        numbers = grid.values[k, ~np.isnan(grid.values[k])]
        has_scores = len(numbers) > 0 and not (is_incomplete and np.all(numbers % 1 == 0))
        is_nameless = names.any() and np.all((~grid.is_filled[k] | (grid.cells[k] == top))[names])
        completes = is_incomplete and k == main + 1 and grid.is_word[k, :width].all()
        names_the_index = first < last and not grid.is_filled[k, 1:].any()  # As pandas writes it.
        if not (names_the_index or completes or (is_nameless and not has_scores)):
            break
        last = k
    return last


def _names(grid: Grid, first: int, main: int, last: int) -> tuple[list[str], list[str]]:
    """Each column's header and caption.

    Two columns that are both called "top-1" take the other levels too, as in "ImageNet / top-1".
    """
    levels = [list(map(text, row)) for row in grid.cells[first : last + 1]]
    own = list(levels[main - first])
    for k, level in enumerate(levels[:-1]):  # A heading over several columns is written only once.
        for j in range(2, len(level)):
            if not level[j] and any(lower[j] for lower in levels[k + 1 :]):
                level[j] = level[j - 1]
    captions = [" / ".join(dict.fromkeys(filter(None, x))) for x in zip(*levels, strict=True)]
    used = [name for name, caption in zip(own[1:], captions[1:], strict=True) if caption]
    if len(set(used) - {""}) == len(used):
        return own, captions
    corners = [level[0] for level in levels if level[0]]
    if model_corners := [name for name in corners if MODEL.fullmatch(core(name))]:
        return [model_corners[-1], *captions[1:]], captions
    names = [x if MODEL.fullmatch(core(x)) else y for x, y in zip(own, captions, strict=True)]
    return [corners[-1] if corners else "", *names[1:]], captions


# With the header known, we ask whether a row stands for a model, for a task or for a single score.


def find_layout(body: Body, options: Options) -> tuple[Layout, list[str]]:
    _require_scores(body)
    given = [body.column(name, "model") for name in options.model]
    form = options.form or ("transposed" if options.transpose else None)
    if form is None and (options.task or options.score is not None):
        form = "long"
    numeric = _numeric(body, body.columns)
    columns_are_models = len(numeric) > 1 and _named_like_models(body, numeric) >= 0.5
    names = given or _name_columns(body, form == "transposed" or (columns_are_models and not form))
    others = [j for j in body.columns if j not in names and not options.drops(body.headers[j])]
    if form == "long" or (not form and not columns_are_models and _is_long(body, names, others)):
        return _long(body, names, others, options)

    notes: list[str] = []
    if not form:
        form, notes = ("wide", []) if given else _which_way(body, names[0], others)
    if not given and (more := _telling_apart(body, names, others)):
        names = sorted(names + more)
        notes.append(_note_on_joining(body, names, _numeric(body, others)))
    scores = [j for j in body.columns if j not in names]
    return Layout(form, body.headers, body.rows, names, [], scores), notes


def _require_scores(body: Body) -> None:
    cells = body.grid.cells[body.rows]
    if {"tasks", "filter", "value"} <= set(map(core, body.headers)):
        raise Unsettled(
            "This is the summary that lm-evaluation-harness prints for one model.",
            "Read the folder with its JSON files instead.",
        )
    if np.isnan(body.values).all() and not (cells == UNSAVED_FORMULA).any():
        example = cells[0, body.columns[-1]]
        raise NoScoresError(
            f"No column of {listed(body.headers)} holds scores. For example, {brief(example)} on "
            f"line {body.grid.lines[body.rows[0]]} cannot be read as a number.",
            USE_PANDAS,
        )


def _headed(body: Body, pattern: re.Pattern[str], columns: list[int]) -> list[int]:
    return [j for j in columns if pattern.fullmatch(core(body.headers[j]))]


def _numeric(body: Body, columns: list[int]) -> list[int]:
    """Those of the columns that could hold scores."""
    is_numeric = ~body.is_text & ~np.isnan(body.values).all(axis=0)
    numeric = [j for j in columns if is_numeric[j]]
    details = (words.SPREAD, words.SIZE, words.RANK, words.INDEX, words.PERHAPS_DETAIL, MODEL, TASK)
    unlikely = {j for pattern in details for j in _headed(body, pattern, numeric)}
    return [j for j in numeric if j not in unlikely] or numeric


def _named_like_models(body: Body, columns: list[int]) -> float:
    names = [body.headers[j] for j in columns[:200]]
    return sum(bool(words.MODEL_NAME.search(name)) for name in names) / max(len(names), 2)


def _name_columns(body: Body, rows_are_tasks: bool) -> list[int]:
    """A column that is headed Model or the like, or else the first that tells the rows apart."""
    # Numbers that follow a column of text are scores, even under "Agent", unless they recur.
    first_text = next((j for j in body.columns if body.is_text[j]), len(body.headers))
    of_models, of_tasks = (
        [
            j
            for j in _headed(body, pattern, body.columns)
            if body.is_text[j] or j < first_text or body.distinct([j]) <= len(body.rows) / 2
        ]
        for pattern in (MODEL, TASK)
    )
    if rows_are_tasks and of_tasks:
        return [max(of_tasks, key=lambda j: body.distinct([j]))]
    if of_models:
        return of_models[:1]
    texts = [j for j in body.columns if body.is_text[j] and j not in of_tasks][:20]
    named = [
        j for j in texts if re.search("model|name|^first$|^last$", body.headers[j], re.IGNORECASE)
    ]
    if len(named) > 1 and body.distinct(named[:1]) < body.distinct(named[:2]) == len(body.rows):
        return named[:2]  # Such as a first name and a last name.
    varied = [j for j in texts if body.distinct([j]) > len(body.rows) / 2]
    unique_tasks = [j for j in of_tasks if body.distinct([j]) > RECURRING * len(body.rows)]
    numbered = [j for x in (words.RANK, words.INDEX) for j in _headed(body, x, body.columns[:1])]
    if found := [*unique_tasks, *named, *varied, *texts, *of_tasks, *numbered]:
        return found[:1]
    raise Unsettled(
        f"None of the columns {listed(body.headers)} holds names.",
        Advice("If the numbers in one of them name the models", {"model": ...}),
        f"If this file holds the scores of just one model, read all such files. {USE_PANDAS}",
    )


def _is_long(body: Body, names: list[int], others: list[int]) -> bool:
    """Whether the models recur, with another column to say which task a row is about."""
    models, rows = body.distinct(names), len(body.rows)
    has_tasks = any(_headed(body, x, others) for x in (TASK, re.compile("languages?")))
    if models > RECURRING * rows or _headed(body, TASK, names):
        return has_tasks and len(others) == 2 and models < rows
    crossing = [j for j in others if body.is_text[j] and body.distinct([*names, j]) > models]
    return has_tasks or (bool(crossing) and len(_numeric(body, others)) == 1)


def _which_way(body: Body, names: int, others: list[int]) -> tuple[str, list[str]]:
    corner, scores = body.headers[names], _numeric(body, others)
    labels = body.grid.joined(body.rows[:200], [names])
    in_rows = sum(bool(words.MODEL_NAME.search(label)) for label in labels) / len(labels)
    in_header = _named_like_models(body, scores)
    as_models = Advice("If the rows are models", {"model": corner})
    as_tasks = Advice("If the rows are tasks", {"transpose": True})

    def reading(form: str, why: str, is_sure: bool = False) -> tuple[str, list[str]]:
        said = f"Read the rows as {'models' if form == 'wide' else 'tasks'}, {why}."
        advice = [as_tasks, as_models] if form == "wide" else [as_models]
        return form, [(Note if is_sure else Doubt)(said, *advice, kind="orientation")]

    says_model = bool(MODEL.fullmatch(core(corner)))
    if TASK.fullmatch(core(corner)) or words.PERHAPS_TASK.fullmatch(core(corner)):
        is_sure = bool(TASK.fullmatch(core(corner))) and in_rows <= max(in_header, 0.3)
        return reading("transposed", f"since they stand under {brief(corner)}", is_sure)
    if in_header >= 0.3 and in_header > 3 * in_rows:
        if says_model and in_header < 0.8:
            return reading("wide", "although some columns are named like models")
        is_sure = not says_model and in_header >= (0.5 if len(scores) > 3 else 1)
        return reading("transposed", "since the columns are named like models", is_sure)
    values = body.values[:, scores]
    values = values[~np.isnan(values).any(axis=1)]
    is_neutral = not says_model and core(corner) != "name" and in_rows <= in_header
    could_be_tasks = is_neutral and len(set(labels)) == len(labels)
    if could_be_tasks and len(values) > 2 and len(scores) > 1:
        of_rows, of_columns = (np.median(values, axis=k).std() for k in (1, 0))
        if of_rows > LEVELS_APART * of_columns:
            return reading("wide", "although they differ in level as tasks do")
    return "wide", []


def _telling_apart(body: Body, names: list[int], others: list[int]) -> list[int]:
    """If the names recur, the fewest further columns that give each row a name of its own."""
    rows, chosen = len(body.rows), list(names)
    if body.distinct(names) > RECURRING * rows:
        return []
    sizes = _headed(body, words.SIZE, others) + _headed(body, re.compile("size"), others)
    candidates = [j for j in others if body.is_text[j] or j in sizes][:20]
    while candidates and len(chosen) < 4:
        best = max(candidates, key=lambda j: body.distinct([*chosen, j]))
        if body.distinct([*chosen, best]) == body.distinct(chosen):
            break
        chosen.append(best)
    return chosen[len(names) :] if body.distinct(chosen) > 0.9 * rows else []


def _are_metrics(body: Body, columns: list[int]) -> bool:
    patterns = (words.HIGHER_METRIC, words.LOWER_METRIC, re.compile(r"top ?\d"))
    return len({j for x in patterns for j in _headed(body, x, columns)}) == len(columns)


def _note_on_joining(body: Body, names: list[int], scores: list[int]) -> Note:
    headers = [body.headers[j] for j in names]
    said = f"Joined {listed(headers)} into each row's name."
    as_long = Advice("If one of them names tasks", {"task": ..., "score": ...})
    if _are_metrics(body, scores):
        return Doubt(said, as_long, Advice("If not", {"model": headers}), kind="form")
    return Note(said, Advice("To choose other columns", {"model": ...}), kind="form")


def _long(
    body: Body, names: list[int], others: list[int], options: Options
) -> tuple[Layout, list[str]]:
    headers = body.headers
    if len(others) < 2:
        raise ValueError("One row for each score needs three columns: model, task and score.")
    texts, titled = [j for j in others if body.is_text[j]], _headed(body, TASK, others)
    tasks = [body.column(name, "task") for name in options.task]
    tasks = tasks or [max(titled or texts or others, key=lambda j: body.distinct([*names, j]))]
    scores = _numeric(body, [j for j in others if j not in tasks])
    if options.score is not None:
        scores = [body.column(options.score, "score")]
    if not scores:
        raise NoScoresError(f"No column of {listed(headers)} holds scores.")
    _require_one_choice(body, names, tasks, scores, [] if options.repeated == "mean" else texts)

    parts = (listed(headers[j] for j in part) for part in (names, tasks, scores))
    said = "Took the models from {}, the tasks from {} and the scores from {}.".format(*parts)
    unused = [j for j in body.columns if j not in (*names, *tasks, *scores)]
    if unused:
        said += f" Did not use {listed((headers[j] for j in unused), 30)}."
    advice = Advice("To choose others", {"model": ..., "task": ..., "score": ...})
    notes: list[str] = [Note(said, advice, kind="form")]
    for j in _headed(body, re.compile(r"(is |was )?(imputed|estimated|filled( in)?)"), unused):
        is_marked = np.isin(np.char.lower(body.grid.joined(body.rows, [j])), ["true", "yes", "1"])
        is_marked &= ~np.isnan(body.values[:, scores[0]])
        if marked := body.grid.joined(body.rows[is_marked], names + tasks):
            said = f"The column {brief(headers[j])} says that {listed(marked)} was not measured."
            notes.append(Doubt(said, "To make that a gap, empty its cell.", kind="cells"))
    return Layout("long", headers, body.rows, names, tasks, scores), notes


def _require_one_choice(
    body: Body, names: list[int], tasks: list[int], scores: list[int], texts: list[int]
) -> None:
    """Ask if there are several scores, or if one of the `texts` tells repeated rows apart."""
    headers, rows, choice = body.headers, len(body.rows), (names, tasks)
    apart = [j for j in texts if body.distinct([*names, *tasks, j]) == rows]
    if apart and body.distinct(names + tasks) < rows:
        j = min(apart, key=lambda j: (body.distinct([*names, j]), "model" not in headers[j]))
        if _headed(body, TASK, [j]) or re.search("metric|split|measure", headers[j], re.IGNORECASE):
            choice = names, [*tasks, j]
        else:
            choice = [j] if body.distinct([j, *tasks]) == rows else [*names, j], tasks
    if len(scores) > 1 or choice != (names, tasks):
        fullest = max(scores, key=lambda j: np.count_nonzero(~np.isnan(body.values[:, j])))
        model, task = ([headers[j] for j in x] if len(x) > 1 else headers[x[0]] for x in choice)
        advice = [
            Advice("For the likeliest", {"model": model, "task": task, "score": headers[fullest]}),
            Advice("If it has one row for each model", {"drop": headers[tasks[0]]}),
        ]
        if len(scores) > 1 and not _headed(body, MODEL, names) and not _are_metrics(body, scores):
            rows_from = [headers[j] for j in tasks + names]
            advice.insert(0, Advice("If those are models", {"transpose": True, "model": rows_from}))
        raise Unsettled(
            "This table seems to have one row for each model and task, but its columns leave a "
            f"choice. The scores could be {listed(headers[j] for j in scores)}.",
            *advice,
        )
