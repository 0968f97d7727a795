"""The doubts that are raised when task weights or a mean may mislead."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..arrays import Floats, row_blocks
from ..messages import Advice, Doubt, brief, counted, listed
from .weighing import Weighing, directions

ENOUGH_MODELS = 8  # With fewer, no correlation can be told from chance.
WEAK = 0.5  # A correlation that explains a quarter of the variance.
NOTICEABLE, LARGE = 1.1, 1.6  # Times an equal share.
COPY = 0.97  # A correlation at which two tasks would share over half their voters.
SET_APART = 0.05  # A loss of correlation that leaves them sharing far fewer.
SWAMPING = 5  # Times the spread of a typical other task.


def about_noise(space: Weighing) -> list[str]:
    """Noise is unlike everything, and so gets a full share. Errors can clear a task of that."""
    models, tasks = space.table.shape
    if models < ENOUGH_MODELS or tasks < 3 or space.geometry.source != "scores":
        return []
    points, closest = directions(space.table.to_numpy()), np.empty(tasks)
    for rows in row_blocks(tasks, tasks):
        correlations = points[rows] @ points.T
        # A task that runs backwards to another is no noise. It has a doubt of its own.
        correlations[correlations < -COPY] = 1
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
    is_suspect &= weights > 1 / tasks  # In a large group, even the heaviest may count for little.
    signal = space.geometry.signal
    if signal is not None:
        is_suspect &= (signal < 0.5) | (signal == 1)
    if not is_suspect.any():
        return []
    names = space.table.columns[is_suspect][np.argsort(-weights[is_suspect], kind="stable")]
    evidence = (
        f"{weights[is_suspect].sum():.0%} of the weight goes to {listed(names, 4)}, whose scores "
        "hardly agree with any other task's. A new skill looks like that, but so does noise."
    )
    advice = (
        Advice("If you know the scores' standard errors", {"errors": ...}),
        Advice("If you know which tasks belong together", {"groups": ...}),
        "A task that is only noise is best left out.",
    )
    return [Doubt(evidence, *advice, kind="noise", subjects=names)]


def about_hidden_copies(space: Weighing) -> list[str]:
    """Copies that lie far from their original, because they have other gaps or run backwards."""
    if space.geometry.source != "scores":
        return []
    values, names = space.table.to_numpy(), space.table.columns
    points, is_known = directions(values), ~np.isnan(values.T)
    gapped, backwards = [], []
    for rows in row_blocks(len(names), len(names)):
        as_placed = points[rows] @ points.T
        correlations: Floats = as_placed
        models: Floats = np.full(as_placed.shape, len(values))
        if not is_known.all():
            correlations, models = _where_both_are_known(points, is_known.astype(float), rows)
        # By Fisher's z, this is more than chance would give to any of the pairs.
        by_chance = np.tanh(ndtri(1 - 0.01 / len(names) ** 2) / np.sqrt((models - 3).clip(1e-9)))
        is_copy = (np.abs(correlations) > np.maximum(COPY, by_chance)) & (models > 3)
        is_copy &= np.arange(len(names)) > np.arange(len(names))[rows, None]  # Each pair once.
        is_set_apart = (correlations > 0) & (as_placed < correlations - SET_APART)
        gapped += (np.argwhere(is_copy & is_set_apart) + np.array([rows.start, 0])).tolist()
        backwards += (
            np.argwhere(is_copy & (correlations < 0)) + np.array([rows.start, 0])
        ).tolist()

    def named(pairs: list[list[int]]) -> str:
        (first, second), more = names[pairs[0]], len(pairs) - 1
        others = f" (and {counted(more, 'more pair')})" if more else ""
        return f"{brief(first)} and {brief(second)}{others}"

    def among(pairs: list[list[int]]) -> pd.Index:
        return names[np.unique(pairs)]

    doubts: list[str] = []
    if gapped:
        evidence = (
            f"The tasks {named(gapped)} agree wherever both have scores, but their gaps set them "
            "apart. So they do not share their weight as copies would."
        )
        remedy = "Weigh only the models that have every score, fill the gaps, or drop the copies."
        doubts.append(Doubt(evidence, remedy, kind="copies with gaps", subjects=among(gapped)))
    if backwards:
        evidence = (
            f"The tasks {named(backwards)} are each other's reverse, as an accuracy and its error "
            "rate would be. So they count as two unrelated tasks."
        )
        when = "If lower is better on one, negate it or, when the table is read"
        advice = Advice(when, {"lower_is_better": ...})
        doubts.append(Doubt(evidence, advice, kind="reversed copies", subjects=among(backwards)))
    return doubts


def _where_both_are_known(points: Floats, known: Floats, rows: slice) -> tuple[Floats, Floats]:
    """For each pair of tasks: the correlation over the models that have both, and their number."""
    # A gap is 0 in `points`, so each product below sums over just those models.
    ours, we_know = points[rows], known[rows]
    count = (we_know @ known.T).clip(min=1)
    our_sum, their_sum = ours @ known.T, we_know @ points.T
    covariance = ours @ points.T - our_sum * their_sum / count
    our_variance = ours**2 @ known.T - our_sum**2 / count
    their_variance = we_know @ points.T**2 - their_sum**2 / count
    return covariance / np.sqrt((our_variance * their_variance).clip(min=1e-20)), count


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
    advice = (
        "You can rescale that task, or leave it out.",
        Advice("To count only the order of the models on each task", {"by": "borda"}),
        Advice("To put all the tasks on one scale", {"by": "percentile"}),
    )
    return [Doubt(evidence, *advice, kind="scale", subjects=[table.columns[j]])]


def about_group_names(groups: Iterable[Any]) -> list[str]:
    """A slip of the keyboard makes a new group, which gets a full share."""
    spellings = defaultdict(list)
    for name in dict.fromkeys(x for x in groups if isinstance(x, str)):
        spellings[unicodedata.normalize("NFKC", name).casefold().strip(" .")].append(name)
    alike = [name for names in spellings.values() if len(names) > 1 for name in names]
    if not alike:
        return []
    evidence = f"The groups {listed(alike, 4)} are spelt almost alike, and each gets a full share."
    return [Doubt(evidence, "Spell each group in one way.", kind="group names", subjects=alike)]
