"""The kinds of probe that several axioms use."""

from collections.abc import Callable
from functools import partial

from .._core.arrays import Floats
from .gaps import Gap, Trial, far_from, moved
from .jumps import Probe


class Fixed:
    """A probe for an axiom that is not about a limit: δ makes no difference to it."""

    def __init__(self, comparison: Callable[..., Gap], *arguments: object) -> None:
        self.measure = partial(comparison, *arguments)

    def __call__(self, delta: float) -> Gap:
        return self.measure()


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


def cloned(
    trial: Trial, scene: Floats, x: int, ways: Floats, locality: float | None = None
) -> Probe:
    """Class continuity or, given its distance, locality, with clones δ from x."""
    watched = None if locality is None else far_from(scene, x, locality)
    return lambda delta: trial.cloning(scene, x, scene[x] + delta * ways, watched)
