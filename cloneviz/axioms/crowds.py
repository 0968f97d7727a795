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

    def step(copies: int) -> tuple[float, Gap]:
        return 0, trial.cloning(scene, x, np.tile(scene[x], (copies, 1)), watched)

    return Growing(step, _sizes(1, most), lambda: step(most)[1].is_open)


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
    twins = min(TWINS, scenes.crowd // 4)
    sizes = _sizes(twins // 2, scenes.crowd - twins - 1)

    def gap(size: int, delta: float) -> Gap:
        places = [0, *[delta] * twins, *np.linspace(length / 2, length, size)]
        return trial.difference(start + np.outer(places, along), [0], [1])

    def step(size: int) -> tuple[float, Gap]:
        delta = length / 2 / (size - 1)
        return delta, gap(size, delta)

    def is_broken() -> bool:
        """The gap must stay while the row grows, although it closes if the row stays short."""
        gaps = (step(size)[1] for size in sizes[::4])
        first = next(gaps)
        if not first.is_open or any(not x.is_open or x.size < 0.8 * first.size for x in gaps):
            return False
        return gap(sizes[0], step(sizes[-1])[0]).size < first.size / 2

    return Growing(step, sizes, is_broken)
