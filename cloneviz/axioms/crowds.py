"""Probes with hundreds of points, for the faults that a small scene cannot show.

Axioms 3 and 6 ask for one δ that serves for every number of points. So their probes may grow.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from .gaps import Gap, Growing, Trial
from .trial_scenes import TrialScenes

STEPS = 9  # A growing scene is shown at this many sizes.
TWINS = 20


def _sizes(least: int, most: int) -> list[int]:
    return np.unique(np.geomspace(least, most, STEPS).round()).astype(int).tolist()


def flood(trial: Trial, scene: Floats, x: int, most: int) -> Growing:
    """Add ever more exact copies of x, and watch the far points.

    Axiom 6 speaks of one clone. But if many exact copies change a weight, then one of them did.
    """
    watched = trial.far_from(scene, x)

    def gap_at(copies: int) -> Gap:
        return trial.cloning(scene, x, np.tile(scene[x], (copies, 1)), watched)

    return Growing(gap_at, _sizes(1, most), [], lambda: gap_at(most).is_open)


def floods(trial: Trial, scenes: TrialScenes) -> Iterator[Growing]:
    with_far_point = [x for x in scenes.with_far_point() if len(trial.far_from(x, 0))]
    for scene in with_far_point[-1:] + with_far_point[:2] if scenes.crowd else ():
        yield flood(trial, scene, 0, scenes.crowd - len(scene))


def rows(trial: Trial, scenes: TrialScenes) -> Iterator[Growing]:
    """Put copies δ from a point, and further off a row of points that are δ apart.

    At almost every radius, some point of the row is then nearer than that to the copies but not to
    the lone point. A rule that goes by who is whose neighbour can tell them apart at any δ.
    """
    if scenes.crowd:
        for length in (trial.locality, trial.locality / 2, trial.locality / 8):
            yield _row(trial, scenes, min(length, 0.9 * scenes.sides[0]))


def _row(trial: Trial, scenes: TrialScenes, length: float) -> Growing:
    start, along = scenes.centre.copy(), np.eye(scenes.dimension)[0]
    start[0] -= length / 2
    sizes = _sizes(TWINS // 2, scenes.crowd - TWINS - 1)
    spacing = {size: length / 2 / (size - 1) for size in sizes}

    def gap_at(size: int, delta: float | None = None) -> Gap:
        places = [0, *[delta or spacing[size]] * TWINS, *np.linspace(length / 2, length, size)]
        return trial.difference(start + np.outer(places, along), [0], [1])

    def is_broken() -> bool:
        """The gap must stay while the row grows, although it closes if the row stays short."""
        least, middling, most = sizes[::4]
        first, second = gap_at(least), gap_at(middling)
        if not second.is_open or second.size < first.size / 2:
            return False
        has_stayed = gap_at(most).size > 0.9 * second.size
        return has_stayed and gap_at(least, spacing[most]).size < first.size / 2

    return Growing(gap_at, sizes, list(spacing.values()), is_broken)
