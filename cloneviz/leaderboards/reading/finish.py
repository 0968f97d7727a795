"""The last step for tables, result folders and examples alike: signs, names, and the first note."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Bools
from ...messages import Advice, Note, counted, listed
from ...tables.table import NoTableError
from ..scores import Scores, as_scores
from .options import Options
from .words import task_name


def finish(
    raw: pd.DataFrame,
    is_lower: Bools,
    notes: Sequence[str],
    options: Options,
    errors: pd.DataFrame | None = None,
    groups: pd.Series | None = None,
) -> Scores:
    """`errors` has the rows and the columns of `raw`."""
    notes = list(notes)
    is_empty = raw.isna().all().to_numpy() & ~raw.columns.isin(options.keep)
    if is_empty.all():
        raise NoTableError("The table holds no scores, because every cell is a gap.")
    if is_empty.any():
        empty = raw.columns[is_empty]
        notes.append(
            Note(f"Left out {listed(empty, 30)}: no scores.", kind="dropped", subjects=empty)
        )
    raw, is_lower = raw.loc[:, ~is_empty], is_lower[~is_empty]
    errors = None if errors is None else errors.loc[:, ~is_empty]
    if len(repeats := raw.index[raw.index.duplicated()].unique()):
        said = f"Several rows are called {listed(repeats)}."
        advice = Advice("To merge them", {"repeated": "mean"})
        if options.repeated == "mean":
            said = f"Averaged the rows of {listed(repeats)}, leaving out their empty cells."
            advice = Advice("To keep them apart", {"repeated": "keep"})
            runs = raw.groupby(level=0, sort=False)
            if errors is not None:  # The runs are taken to be independent.
                errors = (errors**2).groupby(
                    level=0, sort=False
                ).mean() ** 0.5 / runs.count().to_numpy() ** 0.5
            raw = runs.mean()
        notes.append(Note(said, advice, kind="repeats", subjects=repeats))
    if count := int(raw.isna().to_numpy().sum()):
        said = f"There {'is' if count == 1 else 'are'} {counted(count, 'gap')}"
        notes.append(
            Note(f"{said}, in {counted(raw.isna().any(axis=1).sum(), 'model')}.", kind="gaps")
        )

    names = np.array([task_name(header) or header for header in raw.columns], dtype=object)
    if is_lower.any():
        flipped = names[is_lower]
        said = f"Flipped {listed(flipped)}, on which lower is better."
        notes.append(Note(said, kind="flipped", subjects=flipped))
    sign = np.where(is_lower, -1, 1)
    # Adding 0.0 turns a negated zero back into a plain one.
    table = pd.DataFrame(raw.to_numpy() * sign + 0.0, raw.index.rename("model"), names.tolist())
    named = as_scores(Scores(table, table, tuple(notes)))
    notes = [_assumed(named.table, is_lower), *named.notes]
    if errors is not None:
        errors = pd.DataFrame(errors.to_numpy(), named.table.index, named.table.columns)
    return as_scores(Scores(named.table, named.table * sign + 0.0, tuple(notes), errors, groups))


def _assumed(table: pd.DataFrame, is_lower: Bools) -> Note:
    """What a reader should check before all else, with the consequence that makes it checkable."""
    (models, tasks), flipped = table.shape, table.columns[is_lower]
    way = "lower is better" if len(flipped) else "higher is better"
    if 0 < len(flipped) < tasks:
        way += f" on {listed(flipped, 3)} but higher on the rest"
    # By default a model with a gap is not ranked, so we pass over those too if we can.
    means = (table.dropna() if len(table.dropna()) > 1 else table).mean(axis=1).dropna()
    if means.max() == means.min():
        outcome = "no model is ahead of another"
    else:
        best, worst = (listed(means.index[means == end], 2) for end in (means.max(), means.min()))
        outcome = f"the plain mean puts {best} first and {worst} last"
    return Note(
        f"{counted(models, 'model')} ({listed(table.index, 3)}) on {counted(tasks, 'task')} "
        f"({listed(table.columns, 3)}). Assuming that {way}, {outcome}.",
        kind="assumed",
    )
