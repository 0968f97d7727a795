"""For each axiom, the comparisons that could break it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

from .._arrays import Floats
from .gaps import Gap, Trial, far_from, moved
from .limits import Probe, across
from .scenes import Scenes

Jumps = list[tuple[Floats, Floats]]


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


def with_dummies(scene: Floats, count: int) -> Floats:
    return np.pad(scene, ((0, 0), (0, count)))


def positivity(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
    ordinary = list(scenes.assorted())
    crowds = [scenes.huddle(9, length) for length in scenes.lengths[::2]]
    with_clones = [np.vstack([scene, scene[0]]) for scene in ordinary[::6]]
    for scene in (*ordinary, *scenes.stars(), *crowds, *with_clones):
        yield Fixed(trial.least_weight, scene)


def symmetry(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
    for scene, swap in scenes.symmetric():
        yield Fixed(trial.difference, scene, range(len(scene)), swap)
    for scene in list(scenes.assorted())[::6]:
        yield Fixed(trial.difference, np.vstack([scene, scene[0]]), [0], [len(scene)])


def clone_fairness(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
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
            yield partial(_astride, trial, scene, int(x), way[x])


def _astride(trial: Trial, scene: Floats, x: int, way: Floats, delta: float) -> Gap:
    points = np.vstack([moved(scene, x, scene[x] - way * delta / 2), scene[x] + way * delta / 2])
    return trial.difference(points, [x], [len(scene)])


def continuity(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
    for scene, way in jumps:
        yield across(trial, scene, way)
    for k, scene in enumerate((scenes.place()[None], *scenes.assorted())):
        way = scenes.direction()
        other_way = (-way, scenes.direction(), 0 * way)[k % 3]
        yield circling(trial, np.vstack([scene, scene[0]]), 0, len(scene), way, other_way)

    def reshaped(centre: Floats, shapes: Floats, delta: float) -> Gap:
        return trial.change(centre + delta * shapes[0], centre + delta * shapes[1])

    for n in (3, 4):
        shapes = scenes.rng.uniform(-0.5, 0.5, (2, n, scenes.dimension)) / scenes.dimension**0.5
        yield partial(reshaped, scenes.place(), shapes)


def class_continuity(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
    for k, scene in enumerate(scenes.assorted()):
        if pdist(scene).min() > 1e4 * trial.floor:
            ways = np.array([scenes.direction() for _ in range(1 + k % 2)])
            yield cloned(trial, scene, 0, ways * (k % 5 < 4))

    for scene, way in jumps:  # A group of one is a group too.
        if pdist(scene).min() > 1e4 * trial.floor:
            yield nudged(trial, scene, way)
            yield nudged(trial, scene, -way)


def locality(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
    def bridging(scene: Floats, x: int, way: Floats, delta: float) -> Gap:
        before = moved(scene, x, scene[x] - way * delta / 2)
        watched = far_from(scene, x, scenes.locality + delta)
        return trial.cloning(before, x, scene[x] + way * delta / 2, watched)

    for k, scene in enumerate((*scenes.with_far_point(), *list(scenes.assorted())[-6:])):
        if len(far_from(scene, 0, scenes.locality)):
            yield cloned(trial, scene, 0, scenes.direction() * (k % 7 < 6), scenes.locality)
    for scene, way in jumps:  # The original on one side of a jump, its clone on the other.
        for x in np.flatnonzero(way.any(axis=1)).tolist():
            if len(far_from(scene, x, scenes.locality + trial.size / 10)):
                yield partial(bridging, scene, x, way[x])
                yield partial(bridging, scene, x, -way[x])


def invariance(trial: Trial, scenes: Scenes, jumps: Jumps) -> Iterator[Probe]:
    samples = [scene for scene in scenes.assorted() if len(scene) > 2]
    for scene in samples:
        shift = scenes.rng.uniform(scenes.box[0] - scene.min(0), scenes.box[1] - scene.max(0))
        yield Fixed(trial.change, scene, scene + 0.99 * shift)
    for length in scenes.lengths:
        scene = scenes.huddle(4, length)
        turn = np.linalg.qr(scenes.rng.normal(size=(scenes.dimension,) * 2))[0]
        turn *= scenes.rng.choice([-1, 1], scenes.dimension)
        yield Fixed(trial.change, scene, scene[0] + (scene - scene[0]) @ turn)
    for count in (1, 30):
        for scene in samples[:-3]:
            yield Fixed(trial.change, scene, with_dummies(scene, count))


PROBES = {
    probes.__name__: probes
    for probes in (
        positivity,
        symmetry,
        clone_fairness,
        continuity,
        class_continuity,
        locality,
        invariance,
    )
}
