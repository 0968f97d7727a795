"""The kinds of probe that several axioms use."""

import numpy as np

from .._core.arrays import Floats, Ints
from .gaps import Gap, Trial, moved
from .jumps import Probe


def twins(trial: Trial, scene: Floats, x: int, y: int, way: Floats) -> Probe:
    """Clone fairness, with y put δ from x."""
    return lambda delta: trial.difference(moved(scene, y, scene[x] + delta * way), [x], [y])


def circling(trial: Trial, scene: Floats, x: int, y: int, way: Floats, other_way: Floats) -> Probe:
    """Continuity, as y moves from one side of x to another."""
    return lambda delta: trial.change(
        moved(scene, y, scene[x] + delta / 2 * way),
        moved(scene, y, scene[x] + delta / 2 * other_way),
    )


def nudged(trial: Trial, scene: Floats, way: Floats) -> Probe:
    """Continuity at one fixed scene."""
    return lambda delta: trial.change(scene, scene + delta * way)


def cloned(trial: Trial, scene: Floats, x: int, ways: Floats, only_far: bool = False) -> Probe:
    """Class continuity or, with `only_far`, locality, with clones δ from x."""
    watched = trial.far_from(scene, x) if only_far else None
    return lambda delta: trial.cloning(scene, x, scene[x] + delta * ways, watched)


def bridging(trial: Trial, scene: Floats, x: int, way: Floats) -> Probe:
    """Locality, with x on one side of a jump and its clone on the other."""

    def probe(delta: float) -> Gap:
        before = moved(scene, x, scene[x] - way * delta / 2)
        watched = trial.far_from(scene, x, margin=delta)
        return trial.cloning(before, x, scene[x] + way * delta / 2, watched)

    return probe


def collapsed(scene: Floats, members: Ints, delta: float) -> Floats:
    """The scene with these points scaled about the first of them, until they are δ across."""
    spokes = scene[members] - scene[members[0]]
    points = scene.copy()
    points[members] = scene[members[0]] + delta * spokes / (np.abs(spokes).max() or 1)
    return points
