"""The plan for reading a grid, the ways to override it, and the step that carries it out."""

import dataclasses
import re
from collections import defaultdict
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...messages import Advice, Doubt, Note, Unsettled, brief, listed
from ..scores import Scores, check_size
from .finish import as_asked, finish
from .grid import (
    AMBIGUOUS,
    DECORATION,
    SPREAD,
    UNSAVED_FORMULA,
    Cell,
    Grid,
    NoScoresError,
    decimal_mark,
    parts,
    value,
)
from .options import Names, Options
from .words import plain, task_name

Axis = Literal["models", "tasks"]
AS_ASKED = "as asked"
STANDARD_ERROR = re.compile(r"\b(std ?err(or)?|standard error)\b")


class Role(NamedTuple):
    """What is to be done with one model or one task, and the evidence for leaving it out."""

    name: str
    left_out: str = ""  # Such as "an average". It is empty if the model or task is used.
    is_lower: bool = False


class Layout(NamedTuple):
    """Where the scores are in the grid."""

    form: str  # "wide" if the rows are models, "transposed" if tasks, or "long" if single scores.
    headers: list[str]  # One for each column of the grid.
    rows: Ints
    names: list[int]  # The columns that name each row's model, or its task if it is transposed.
    tasks: list[int]  # In long form, the columns that name each row's task.
    scores: list[int]

    def places(self, grid: Grid) -> tuple[list[str], list[str], Ints, Ints]:
        """All the models' and the tasks' names, and for each cell its model and its task."""
        labels = [label or "(unnamed)" for label in grid.joined(self.rows, self.names)]
        headers = [self.headers[j] for j in self.scores]
        down, across = np.broadcast_arrays(*np.ogrid[: len(labels), : len(headers)])
        if self.form == "wide":
            return labels, headers, down, across
        if self.form == "transposed":
            return headers, labels, across, down
        of_tasks = [label or "(unnamed)" for label in grid.joined(self.rows, self.tasks)]
        (model_of, models), (task_of, tasks) = (
            pd.factorize(np.array(x, object)) for x in (labels, of_tasks)
        )
        check_size(len(models), len(tasks))
        return list(models), list(tasks), model_of[:, None], task_of[:, None]


@dataclasses.dataclass(frozen=True)
class Plan:
    layout: Layout
    models: tuple[Role, ...]
    tasks: tuple[Role, ...]
    options: Options  # These say how to read a cell, and what to do with repeated names.
    notes: tuple[str, ...]

    def with_role(self, axis: Axis, k: int, role: Role) -> Self:
        """Put the user's choice in the place of a guess."""
        roles = list(getattr(self, axis))
        roles[k] = role
        change: dict[str, Any] = {axis: tuple(roles)}
        return dataclasses.replace(self, **change).settling({"role", "direction"}, {role.name})

    def settling(self, kinds: set[str], names: set[str]) -> Self:
        """Take out the notes of these kinds that speak only of these names."""

        def is_settled(note: str) -> bool:
            return isinstance(note, Note) and note.kind in kinds and set(note.subjects) <= names

        return dataclasses.replace(self, notes=tuple(x for x in self.notes if not is_settled(x)))

    def overridden(self) -> Self:
        """Apply the arguments `keep`, `drop` and `lower_is_better`."""
        options = self.options
        names = {role.name for role in (*self.models, *self.tasks)} | set(self.layout.headers)
        asked = {*options.keep, *options.drop}
        if asked and (unknown := asked - names - set(map(task_name, names))):
            raise ValueError(f"keep and drop name no column or row: {listed(sorted(unknown))}.")

        def chosen(role: Role) -> Role:
            if options.keeps(role.name):
                return role._replace(left_out="")
            return role._replace(left_out=AS_ASKED) if options.drops(role.name) else role

        models, tasks = (tuple(map(chosen, roles)) for roles in (self.models, self.tasks))
        plan = dataclasses.replace(self, models=models, tasks=tasks)
        decided = {x for x in names if options.keeps(x) or options.drops(x)}
        plan = plan.settling({"role"}, decided)
        if options.model or options.transpose or options.form:
            plan = plan.settling({"orientation"}, set())
        if options.lower_is_better is None:
            return plan.settling({"direction"}, set(filter(options.drops, names)))
        guessed = {role.name for role in tasks if role.is_lower and not role.left_out}
        is_lower, notes = as_asked([x.name for x in tasks], options, guessed)
        tasks = tuple(x._replace(is_lower=bool(y)) for x, y in zip(tasks, is_lower, strict=True))
        plan = plan.settling({"direction"}, names)
        return dataclasses.replace(plan, tasks=tasks, notes=(*plan.notes, *notes))


def used(roles: tuple[Role, ...]) -> list[int]:
    return [k for k, role in enumerate(roles) if not role.left_out]


def apply(grid: Grid, plan: Plan) -> Scores:
    """Read the scores that the plan points at."""
    layout, models, tasks = plan.layout, used(plan.models), used(plan.tasks)
    for kind, roles, kept in (("model", plan.models, models), ("task", plan.tasks, tasks)):
        if not kept:
            said = f"None of {listed(role.name for role in roles)} was taken for a {kind}."
            raise NoScoresError(said, Advice("If one of them is", {"keep": ...}))
        if not all(roles[k].name for k in kept):
            raise Unsettled("A column of scores has no header.", Advice("To skip it", {"drop": ""}))
    check_size(len(models), len(tasks))

    _, _, model_of, task_of = layout.places(grid)
    is_used = np.isin(model_of, models) & np.isin(task_of, tasks)
    in_rows, in_columns = is_used.any(axis=1), is_used.any(axis=0)
    rows, columns = layout.rows[in_rows], np.array(layout.scores)[in_columns]
    grid = grid.with_gaps(plan.options.missing)
    values, notes = _parse(grid, rows, columns, layout.headers, plan.options)
    if layout.form == "long":
        runs = pd.Series(values[:, 0], grid.lines[rows])
        keys = [model_of[is_used], task_of[is_used]]
        notes += _about_repeats(runs, keys, plan)
        values = runs.groupby(keys).mean().unstack().reindex(index=models, columns=tasks).to_numpy()
    elif layout.form == "transposed":
        values = values.T

    raw = pd.DataFrame(
        values, [plan.models[k].name for k in models], [plan.tasks[k].name for k in tasks]
    )
    notes = [*plan.notes, *_left_out(plan.models), *_left_out(plan.tasks), *notes]
    is_lower = np.array([plan.tasks[k].is_lower for k in tasks])
    return finish(raw, is_lower, notes, plan.options, form=layout.form)


def rough_table(grid: Grid, layout: Layout, cells: Floats) -> Floats:
    """Arrange some values of the grid's cells as models × tasks, without merging repeats."""
    models, tasks, model_of, task_of = layout.places(grid)
    table = np.full((len(models), len(tasks)), np.nan)
    table[model_of, task_of] = cells[layout.rows[:, None], layout.scores]
    return table


def _left_out(roles: tuple[Role, ...]) -> list[str]:
    by_reason = defaultdict(list)
    for role in roles:
        if role.left_out:
            by_reason[role.left_out].append(role.name)
    advice = Advice("To count it", {"keep": ...})
    return [
        Note(f"Dropped {listed(names, 30)}: {reason}.", advice, kind="dropped", subjects=names)
        for reason, names in by_reason.items()
    ]


def _about_repeats(runs: pd.Series, keys: list[Ints], plan: Plan) -> list[str]:
    """Notes on the rows of a long table that repeat a model and a task."""
    grouped = runs.groupby(keys)
    if grouped.ngroups == len(runs):
        return []
    clashes = (grouped.transform("nunique") > 1).to_numpy()
    if clashes.any() and plan.options.repeated != "mean":
        k = clashes.argmax()
        model, task = plan.models[keys[0][k]].name, plan.tasks[keys[1][k]].name
        raise Unsettled(
            f"Line {runs.index[k]}: {brief(model)} has several scores for {brief(task)}.",
            Advice("To average them", {"repeated": "mean"}),
            Advice("If another column tells them apart", {"model": ...}),
        )
    said = f"Merged {len(runs) - grouped.ngroups} rows that repeat a model and task, by their mean."
    notes: list[str] = [Note(said, kind="repeats")]
    counts = runs.isna().groupby(keys[0]).agg(["sum", "size"])
    for model, (empty, total) in counts[counts["sum"] > 0].head(8).iterrows():
        name = plan.models[model].name
        said = f"{empty} of the {total} runs of {brief(name)} are empty. Its means leave them out."
        notes.append(Note(said, kind="repeats", subjects=[name]))
    return notes


def _parse(
    grid: Grid, rows: Ints, columns: Ints, headers: list[str], options: Options
) -> tuple[Floats, list[str]]:
    """The values in these rows and columns, and notes on how they were read.

    A cell that could mean two things is refused.
    """
    block = np.ix_(rows, columns)
    cells, values, is_gap = grid.cells[block], grid.plain[block], grid.is_gap[block]
    is_open = np.isnan(values) & ~is_gap
    if options.decimal == "," or any("," in cell for cell in set(cells[is_open])):
        # Where there are commas, even a plain 1.234 may hold a thousands mark.
        is_open = np.vectorize(lambda cell: isinstance(cell, str), [bool])(cells) & ~is_gap
    numbers = {cell: parts(cell) for cell in set(cells[is_open])}
    mark = options.decimal or decimal_mark(x for found in numbers.values() for x in found)
    known = {x: value(numbers[x], mark or ".", options.pairs or "mean") for x in numbers}
    values[is_open] = [known[cell] for cell in cells[is_open]]

    texts = {}  # By header, the distinct cells that were not plain.
    for j in np.flatnonzero(is_open.any(axis=0)):
        header = headers[columns[j]]
        texts[header] = list(dict.fromkeys(cells[is_open[:, j], j]))
        found = _unreadable(texts[header], numbers, known, mark, options.missing)
        found = found or _two_meanings(cells[:, j], values[:, j], texts[header], options.pairs)
        if found:
            cell, cause, *advice = found
            line = grid.lines[rows[cells[:, j].tolist().index(cell)]]
            raise Unsettled(f"Line {line}, column {brief(header)}: {brief(cell)} {cause}", *advice)
    return values, _notes(texts, None if options.decimal else mark, options.pairs)


def _unreadable(texts: list[str], numbers: Any, known: Any, mark: str | None, gaps: Names) -> Any:
    """The first cell that has no one value, with the cause and any advice."""
    for cell in texts:
        if cell == UNSAVED_FORMULA:
            return cell, "is a formula with no saved value.", "Open and save it in a spreadsheet."
        if mark is None and any(map(AMBIGUOUS.fullmatch, numbers[cell])):
            advice = [
                Advice("If 0.5 is written with a point", {"decimal": "."}),
                Advice("If it is written with a comma", {"decimal": ","}),
            ]
            return cell, "could hold a decimal or a thousands mark.", *advice
        if np.isnan(known[cell]):
            # We name the table's other such cells too, so that one correction is enough.
            others = sorted(x for x in known if np.isnan(known[x]) and x != cell)[:8]
            missing = [*gaps, cell, *others] if gaps or others else cell
            advice = [
                Advice("If such cells are gaps", {"missing": missing}),
                Advice("To leave out its column", {"drop": ...}),
            ]
            return cell, "is not a usable number.", *advice
    return None


def _two_meanings(cells: Any, values: Floats, texts: list[str], pairs: str | None) -> Any:
    """A cell whose meaning is put in doubt by the rest of its column."""
    counted = [cell for cell in texts if re.fullmatch(r"\d+ ?/ ?\d+", cell)]
    totals = {cell.partition("/")[2].strip() for cell in counted}
    if pairs is None and len(counted) > 1 and len(totals) == 1:
        advice = [
            Advice("For a share", {"pairs": "ratio"}),
            Advice("For two metrics", {"pairs": "mean"}),
        ]
        return counted[0], "could be a share or two metrics.", *advice
    if any("%" in cell for cell in texts):
        is_bare = np.array(["%" not in str(cell) for cell in cells]) & (np.abs(values) > 0)
        if is_bare.any() and np.all((values[is_bare] > 0) & (values[is_bare] < 1)):
            return cells[is_bare][0], "could be a share or a percentage.", "Write them all with %."
    return None


def _notes(texts: dict[str, list[str]], guessed_mark: str | None, pairs: str | None) -> list[str]:
    def having(pattern: Any) -> list[str]:
        return [x for x, cells in texts.items() if any(re.search(pattern, cell) for cell in cells)]

    notes: list[str] = []
    if found := having(r"(?<!\+)/"):
        said = f"Took the {pairs or 'mean'} of cells such as 94/92 in {listed(found)}."
        notes.append(Note(said, Advice("To change that", {"pairs": ...}), kind="cells"))
    if found := having("%"):
        notes.append(Note(f"Read 85% as 85 in {listed(found)}.", kind="cells"))
    if found := having(DECORATION):
        said = f"Read the scores in {listed(found)} without their ± parts, brackets and marks."
        notes.append(Note(said, kind="cells"))
    if guessed_mark == ",":
        advice = Advice("If they mark thousands", {"decimal": "."})
        notes.append(Note("Read commas as decimal marks.", advice, kind="cells"))
    other = "," if guessed_mark == "." else "."
    unsure = [
        header
        for header, cells in texts.items()
        if all(other in x and AMBIGUOUS.fullmatch(x.strip(" %")) for x in cells)
    ]
    if guessed_mark and unsure:
        said = f"Read {other!r} as a thousands mark in {listed(unsure)}."
        advice = Advice("If it is a decimal mark", {"decimal": other})
        notes.append(Doubt(said, advice, kind="cells", subjects=unsure))
    return notes


def find_errors(grid: Grid, plan: Plan) -> pd.DataFrame | None:
    """Find the standard errors that a table may hold beside its scores.

    They come from cells such as "61.2 ± 1.3", or from a column "Maths stderr" beside "Maths".
    """
    layout = plan.layout
    cells = np.vectorize(_spread, [float])(grid.cells)
    headers = [plain(task_name(header)) for header in layout.headers]
    for j, header in enumerate(headers):
        if not STANDARD_ERROR.search(header):
            continue
        partner = " ".join(STANDARD_ERROR.sub("", header).split())
        if partner and partner in headers:
            cells[:, headers.index(partner)] = grid.values[:, j]
        elif layout.form == "long":
            cells[:, layout.scores[0]] = grid.values[:, j]
    models, tasks = used(plan.models), used(plan.tasks)
    errors = pd.DataFrame(
        rough_table(grid, layout, cells)[np.ix_(models, tasks)],
        [plan.models[k].name for k in models],
        [task_name(plan.tasks[k].name) for k in tasks],
    )
    return errors if errors.notna().any(axis=None) else None


def _spread(cell: Cell) -> float:
    found = SPREAD.search(cell) if isinstance(cell, str) else None
    return value([found[1]], "," if "," in found[1] else ".") if found else np.nan
