"""The last step for tables, result folders and examples alike: signs, names, and the first note."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Bools
from ...messages import Advice, Doubt, Note, counted, listed
from ..scores import Scores, as_scores
from .grid import NoScoresError
from .options import Options, is_among
from .words import plain, task_name

ROWS = {"wide": "models", "transposed": "tasks", "long": "single scores"}


def as_asked(
    headers: Sequence[str], options: Options, guessed: set[str]
) -> tuple[Bools, list[str]]:
    """The tasks to flip, where the user has said which."""
    wanted = options.lower_is_better
    if isinstance(wanted, tuple):
        if unknown := set(wanted) - {*headers, *map(task_name, headers)}:
            raise ValueError(f"lower_is_better names no task: {listed(sorted(unknown))}.")
        is_lower = np.array([is_among(header, wanted) for header in headers])
    else:
        is_lower = np.full(len(headers), bool(wanted))
    ignored = [x for x, flip in zip(headers, is_lower, strict=True) if x in guessed and not flip]
    return is_lower, [Note(f"Did not flip {listed(ignored)}, as asked.")] if ignored else []


def finish(
    raw: pd.DataFrame,
    is_lower: Bools,
    notes: Sequence[str],
    options: Options,
    errors: pd.DataFrame | None = None,
    groups: pd.Series | None = None,
    form: str | None = None,
) -> Scores:
    notes = list(notes)
    is_empty = raw.isna().all().to_numpy() & ~raw.columns.isin(options.keep)
    if is_empty.all():
        raise NoScoresError("The table holds no scores, because every cell is a gap.")
    if is_empty.any():
        said, empty = "Dropped {}: no scores.", raw.columns[is_empty]
        advice = Advice("To count it", {"keep": ...})
        notes.append(Note(said.format(listed(empty, 30)), advice, kind="dropped", subjects=empty))
    raw, is_lower = raw.loc[:, ~is_empty], is_lower[~is_empty]
    if len(repeats := raw.index[raw.index.duplicated()].unique()):
        said = f"Several rows are called {listed(repeats)}."
        advice = Advice("To merge them", {"repeated": "mean"})
        if options.repeated == "mean":
            said = f"Averaged the rows of {listed(repeats)}, leaving out their empty cells."
            advice = Advice("To keep them apart", {"repeated": "keep"})
            raw = raw.groupby(level=0, sort=False).mean()
        notes.append(Note(said, advice, kind="repeats", subjects=repeats))
    if count := int(raw.isna().to_numpy().sum()):
        said = f"There {'is' if count == 1 else 'are'} {counted(count, 'gap')}"
        notes.append(
            Note(f"{said}, in {counted(raw.isna().any(axis=1).sum(), 'model')}.", kind="gaps")
        )
        notes += _spelt_two_ways(raw) + _spelt_two_ways(raw.T)

    names = np.array([task_name(header) or header for header in raw.columns], dtype=object)
    if is_lower.any():
        said, flipped = "Flipped {}, on which lower is better.", names[is_lower]
        advice = Advice("To change that", {"lower_is_better": ...})
        notes.append(Note(said.format(listed(flipped)), advice, kind="flipped", subjects=flipped))
    sign = np.where(is_lower, -1, 1)
    # Adding 0.0 turns a negated zero back into a plain one.
    table = pd.DataFrame(raw.to_numpy() * sign + 0.0, raw.index.rename("model"), names.tolist())
    named = as_scores(Scores(table, table, tuple(notes)))
    notes = [_assumed(named.table, is_lower, form), *named.notes]
    return as_scores(Scores(named.table, named.table * sign + 0.0, tuple(notes), errors, groups))


def _spelt_two_ways(table: pd.DataFrame) -> list[Note]:
    """Doubt rows such as "Maths" and "MATHS", if each has scores only where the other has gaps."""
    keys = table.index.str.normalize("NFKC").map(plain)
    is_alike = keys.duplicated(keep=False) & ~table.index.duplicated(keep=False)
    groups = table[is_alike].groupby(keys[is_alike])
    split = [name for _, rows in groups if rows.count().max() == 1 for name in rows.index]
    said = f"{listed(split)} may be one name that is spelt in several ways. If so, mend the file."
    return [Doubt(said, kind="repeats", subjects=split)] if split else []


def _assumed(table: pd.DataFrame, is_lower: Bools, form: str | None) -> Note:
    """What a reader should check before all else, with the consequence that makes it checkable."""
    (models, tasks), flipped = table.shape, table.columns[is_lower]
    way = "lower is better" if len(flipped) else "higher is better"
    if 0 < len(flipped) < tasks:
        way += f" on {listed(flipped, 3)} but higher on the rest"
    rows = f"the rows are {ROWS[form]} and " if form else ""
    # By default a model with a gap is not ranked, so we pass over those too if we can.
    means = (table.dropna() if len(table.dropna()) > 1 else table).mean(axis=1).dropna()
    if means.max() == means.min():
        outcome = "no model is ahead of another"
    else:
        best, worst = (listed(means.index[means == end], 2) for end in (means.max(), means.min()))
        outcome = f"the plain mean puts {best} first and {worst} last"
    return Note(
        f"{counted(models, 'model')} ({listed(table.index, 3)}) on {counted(tasks, 'task')} "
        f"({listed(table.columns, 3)}). Assuming that {rows}{way}, {outcome}.",
        kind="assumed",
    )
