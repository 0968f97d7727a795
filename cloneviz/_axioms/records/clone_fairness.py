"""Axiom 3: clone fairness."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..._core import limits
from ..._core.arrays import Floats
from ..axiom import Axiom
from ..gaps import Gap, Trial, moved
from ..jumps import Jumps, Probe
from ..on_screen import OnScreen
from ..probes import collapsed, twins
from ..trial_scenes import TrialScenes


def search_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    for scene in (scenes.place()[None], *scenes.assorted()):
        yield twins(trial, np.vstack([scene, scene[0]]), 0, len(scene), scenes.direction())

    def collapsing(centre: Floats, spokes: Floats, others: Floats, delta: float) -> Gap:
        return trial.difference(np.vstack([centre + delta * spokes, others]), [0, 0, 1], [1, 2, 2])

    # δ may depend on nothing, so the scene may shrink with it, and may hold exact clones.
    for n_others, spread in ((0, 1), (0, 0), (1, 1), (2, 1)):
        lengths = (0.05 * spread, 0.15 * spread, 0.5)
        spokes = np.array([scenes.direction() * length for length in lengths])
        others = np.array([scenes.place() for _ in range(n_others)]).reshape(-1, scenes.dimension)
        yield partial(collapsing, scenes.place(), spokes, others)
    for scene, way in jumps:  # Two clones, one on each side of a jump.
        for x in np.flatnonzero(way.any(axis=1)):
            yield partial(_astride, trial, np.vstack([scene, scene[x]]), int(x), len(scene), way[x])


def live_probes(shown: OnScreen) -> Iterator[Probe]:
    trial, points = shown.trial, shown.points

    def collapsing(x: int, y: int, delta: float) -> Gap:
        return trial.difference(collapsed(points, shown.clones_of(x), delta), [x], [y])

    for x, y, way in shown.near_pairs():
        yield twins(trial, points, x, y, way)
        yield partial(collapsing, x, y)
        if way.any() and (place := _jump_between(trial, points, x, y)) is not None:
            yield partial(_astride, trial, moved(points, x, place), x, y, way)


def _jump_between(trial: Trial, points: Floats, x: int, y: int) -> Floats | None:
    """Close x and y in on each other, always keeping the half in which they differ more."""

    def gap(ends: tuple[Floats, Floats]) -> float:
        return trial.difference(moved(moved(points, x, ends[0]), y, ends[1]), [x], [y]).size

    ends = points[x], points[y]
    least = max(gap(ends) / 16, limits.SMALLEST_GAP)  # A slope falls below this in four halvings.
    while np.abs(ends[1] - ends[0]).max() > trial.floor / 4:
        middle = (ends[0] + ends[1]) / 2
        ends = max([(ends[0], middle), (middle, ends[1])], key=gap)
        if gap(ends) < least:
            return None
    return (ends[0] + ends[1]) / 2


def _astride(trial: Trial, scene: Floats, x: int, y: int, way: Floats, delta: float) -> Gap:
    """X and y put δ apart, on either side of x's place."""
    points = moved(moved(scene, x, scene[x] - way * delta / 2), y, scene[x] + way * delta / 2)
    return trial.difference(points, [x], [y])


def wording(gap: Gap, first: str, last: str) -> str:
    return f"Pushed ever closer together, {first} and {last} differ by {gap.amount}."


AXIOM = Axiom(
    number=3,
    key="clone_fairness",
    statement="Near clones weigh nearly the same.",
    search_probes=search_probes,
    live_probes=live_probes,
    wording=wording,
    nothing_to_test="Bring two points close together to test this.",
)
