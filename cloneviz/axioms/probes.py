"""The probes and scene edits from which the axioms build their tests.

Throughout this file, x and y are the indices of points in the scene.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from ..points import merge_clones
from .gaps import Gap, Probe, Trial, moved

# To get a distance off a rule's threshold, we move each point this fraction of the way to the
# scene's centroid. The move is far too small to see, but far larger than a rounding error.
HAIR = 1e-6
# These are the numbers of dummy coordinates to append. If a rule depends only slightly on the
# dimension, it takes many of them to open a gap.
DUMMIES = (1, 30)


def twins(trial: Trial, scene: Floats, x: int, y: int, way: Floats) -> Probe:
    """Make a clone fairness probe, which puts y at δ from x and compares their weights."""
    return lambda delta: trial.difference(moved(scene, y, scene[x] + delta * way), [x], [y])


def circling(trial: Trial, scene: Floats, x: int, y: int, way: Floats, other_way: Floats) -> Probe:
    """Make a continuity probe, which moves y from one side of x to another, within δ/2 of x."""
    return lambda delta: trial.change(
        moved(scene, y, scene[x] + delta / 2 * way),
        moved(scene, y, scene[x] + delta / 2 * other_way),
    )


def nudged(trial: Trial, scene: Floats, way: Floats) -> Probe:
    """Make a continuity probe, which starts from the same scene for every δ and moves it by δ."""
    return lambda delta: trial.change(scene, scene + delta * way)


def cloned(trial: Trial, scene: Floats, x: int, ways: Floats, only_far: bool = False) -> Probe:
    """Make a probe that adds a clone δ from x in each of the `ways`.

    It tests class continuity. With `only_far` it watches just the far points, and tests locality.
    """
    watched = trial.far_from(scene, x) if only_far else None
    return lambda delta: trial.cloning(scene, x, scene[x] + delta * ways, watched)


def flooded(trial: Trial, scene: Floats, x: int, crowd: Ints, only_far: bool = False) -> Probe:
    """Make a probe like `cloned`, from clones that the scene already has.

    The `crowd` holds the indices of x and its clones, in increasing order. We call the first of
    them the original. In the first scene, the original stands alone at x's place. In the second,
    the rest of the crowd is back, in the same arrangement around x but shrunk to within δ of it.
    """
    original, clones = int(crowd[0]), crowd[1:]
    kept = np.delete(np.arange(len(scene)), clones)
    without_clones = moved(scene, original, scene[x])[kept]
    offsets = scene[crowd[crowd != x]] - scene[x]
    ways = offsets / _extent(offsets)
    # All the clones come after the original, so removing them does not change its index.
    cloning = cloned(trial, without_clones, original, ways, only_far)

    def probe(delta: float) -> Gap:
        gap = cloning(delta)
        # The gap's indices refer to the scene without the clones, but the caller has the whole one.
        return gap._replace(elements=tuple(int(kept[i]) for i in gap.elements))

    return probe


def bridging(trial: Trial, scene: Floats, x: int, way: Floats) -> Probe:
    """Make a locality probe, which puts x on one side of a jump and its clone on the other."""

    def probe(delta: float) -> Gap:
        before = moved(scene, x, scene[x] - way * delta / 2)
        watched = trial.far_from(scene, x, margin=delta)
        return trial.cloning(before, x, scene[x] + way * delta / 2, watched)

    return probe


def collapsed(scene: Floats, members: Ints, delta: float) -> Floats:
    """Return the scene with these members shrunk towards the first, to within about δ of it."""
    anchor = scene[members[0]]
    offsets = scene[members] - anchor
    points = scene.copy()
    points[members] = anchor + delta * offsets / _extent(offsets)
    return points


def _extent(offsets: Floats) -> float:
    """Return the largest coordinate to divide the offsets by, or 1 if they are all zero."""
    if not offsets.any():
        return 1.0
    return float(np.abs(offsets).max())


def with_exact_clone(scene: Floats, x: int) -> Floats:
    """Return the scene with a copy of point x at the end, where its index is `len(scene)`."""
    return np.vstack([scene, scene[x]])


def moving_only(scene: Floats, x: int, way: Floats) -> Floats:
    """Return a way for the whole scene, in which x moves along `way` and the others stay put."""
    ways = np.zeros_like(scene)
    ways[x] = way
    return ways


def moving_points(way: Floats) -> list[int]:
    """Return the indices of the points that move, given a way for the whole scene."""
    return np.flatnonzero(way.any(axis=1)).tolist()


def beyond_rounding(compare: Callable[[Floats], Gap], scene: Floats, nearby: Floats) -> Gap:
    """Return the gap at `scene`, unless rounding alone has opened it.

    Shifting or turning a scene changes the last digits of its distances. If two points are exactly
    a rule's threshold apart, those digits decide the weights, and the rule is not to blame for
    that. So we measure an open gap again at `nearby`, which is almost the same scene but has no
    distance on the threshold. If the gap is closed there, we return that gap instead.
    """
    gap = compare(scene)
    if not gap.is_open:
        return gap
    second_opinion = compare(nearby)
    return gap if second_opinion.is_open else second_opinion


def shrunk(scene: Floats) -> Floats:
    """Shrink the scene a little, which keeps its symmetries but takes it off any threshold."""
    return scene + HAIR * (scene.mean(axis=0) - scene)


def shrunk_unevenly(scene: Floats) -> Floats:
    """Move each point towards the centroid by a tiny amount of its own.

    Unlike `shrunk`, this also makes equal distances unequal, which matters to a rule that picks a
    nearest neighbour. Exact clones stay exact, a flat scene stays flat, and no point leaves the
    box.
    """
    sites, _, site_of = merge_clones(scene)
    fractions = HAIR * np.random.default_rng(0).uniform(0.5, 1, (len(sites), 1))
    return scene + fractions[site_of] * (scene.mean(axis=0) - scene)


def with_dummies(scene: Floats, count: int) -> Floats:
    """Return the scene with `count` zeros appended to the coordinates of every point."""
    return np.pad(scene, ((0, 0), (0, count)))


def has_far_point(trial: Trial, scene: Floats, x: int, margin: float = 0) -> bool:
    return len(trial.far_from(scene, x, margin)) > 0


def astride(trial: Trial, scene: Floats, x: int, y: int, way: Floats, delta: float) -> Gap:
    """Put x and y δ apart, on either side of where x stood, and compare their weights."""
    points = moved(scene, x, scene[x] - way * delta / 2)
    points = moved(points, y, scene[x] + way * delta / 2)
    return trial.difference(points, [x], [y])
