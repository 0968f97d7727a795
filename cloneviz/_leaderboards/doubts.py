"""When weights or a mean may mislead."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from .._core.arguments import brief
from .._core.arrays import Floats, row_blocks
from .._core.notes import Doubt
from .scores import listed
from .space import TaskSpace, task_points

ENOUGH_MODELS = 8  # With fewer, no correlation can be told from chance.
WEAK = 0.5  # A correlation that explains a quarter of the variance.
NOTICEABLE, LARGE = 1.1, 1.6  # Times an equal share.
SWAMPING = 5  # Times the spread of a typical other task.


def about_noise(space: TaskSpace) -> list[str]:
    """Noise is unlike everything, and so gets a full share. Errors can clear a task of that."""
    models, tasks = space.table.shape
    if models < ENOUGH_MODELS or tasks < 3 or space.source != "scores":
        return []
    points, closest = task_points(space.table.to_numpy()), np.empty(tasks)
    for rows in row_blocks(tasks, tasks):
        correlations = points[rows] @ points.T
        np.fill_diagonal(correlations[:, rows], -1)
        closest[rows] = correlations.max(axis=1)
    by_chance = np.tanh(ndtri(1 - 0.05 / tasks) / (models - 3) ** 0.5)  # Fisher's z, best of n.
    weights, shares = space.weights.values, np.empty(tasks)
    for part in space.parts:
        shares[part] = weights[part] / weights[part].mean()
    is_lonely = closest < by_chance
    is_most = weights[is_lonely & (shares > 1)].sum() > 0.5 and not is_lonely.all()
    is_suspect = is_lonely & (shares > (1 if is_most else NOTICEABLE))
    is_suspect |= (closest < WEAK) & (shares > LARGE)
    if space.signal is not None:
        is_suspect &= (space.signal < 0.5) | (space.signal == 1)
    names = space.table.columns[is_suspect][np.argsort(-weights[is_suspect], kind="stable")]
    evidence = (
        f"{weights[is_suspect].sum():.0%} of the weight goes to {listed(names, 4)}, whose scores "
        "hardly agree with any other task's. A new skill looks like that, but so does noise."
    )
    return [Doubt(evidence, "Give errors= or groups=, or drop what is noise.")] * bool(len(names))


def about_scale(table: pd.DataFrame, weights: Floats) -> list[str]:
    spreads = table.std(ddof=0).fillna(0).to_numpy()
    pull = spreads * weights
    j = int(pull.argmax())
    others = np.delete(spreads, j)[np.delete(spreads, j) > 0]
    if not len(others) or spreads[j] < SWAMPING * np.median(others) or 2 * pull[j] < pull.sum():
        return []
    evidence = (
        f"The scale of {brief(table.columns[j])} decides this mean: its scores spread "
        f"{spreads[j] / np.median(others):,.0f} times as far as the other tasks' do."
    )
    return [Doubt(evidence, "Rescale or drop it, or rank with by='borda' or by='percentile'.")]


def about_group_names(groups: Iterable[Any]) -> list[str]:
    """A slip of the keyboard makes a new group, which gets a full share."""
    spellings = defaultdict(list)
    for name in dict.fromkeys(x for x in groups if isinstance(x, str)):
        spellings[unicodedata.normalize("NFKC", name).casefold().strip(" .")].append(name)
    alike = [name for names in spellings.values() if len(names) > 1 for name in names]
    evidence = f"The groups {listed(alike, 4)} are spelt almost alike, and each gets a full share."
    return [Doubt(evidence, "Spell each group in one way in groups=.")] * bool(alike)
