"""The probes and scene edits from which the axioms build their tests.

Throughout this file, x and y are the indices of points in the scene.
"""

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..distances import METRICS
from .gaps import Gap, Probe, Trial, moved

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


def bridging(trial: Trial, scene: Floats, x: int, way: Floats) -> Probe:
    """Make a locality probe, which puts x on one side of a jump and its clone on the other."""

    def probe(delta: float) -> Gap:
        before = moved(scene, x, scene[x] - way * delta / 2)
        watched = trial.far_from(scene, x, margin=delta)
        return trial.cloning(before, x, scene[x] + way * delta / 2, watched)

    return probe


def with_exact_clone(scene: Floats, x: int) -> Floats:
    """Return the scene with a copy of point x at the end, where its index is `len(scene)`."""
    return np.vstack([scene, scene[x]])


def moving_points(way: Floats) -> list[int]:
    """Return the indices of the points that move, given a way for the whole scene."""
    return np.flatnonzero(way.any(axis=1)).tolist()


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


def swap_that_keeps_distances(scene: Floats, x: int, norm: float) -> list[int] | None:
    """Look for a permutation of the points that keeps every distance, and that moves point x.

    Once x has its image, each further point takes the first that fits. That may miss a permutation,
    but whichever it finds is right.
    """
    distances = cdist(scene, scene, METRICS[norm])
    profiles = np.sort(distances, axis=1)
    alike = np.unique(profiles, axis=0, return_inverse=True)[1].ravel()
    for y in np.flatnonzero((alike == alike[x]) & (distances[x] > 0)):
        image = {x: int(y)}
        for point in (k for k in range(len(scene)) if k != x):
            done, taken = list(image), list(image.values())
            fits = (alike == alike[point]) & (distances[:, taken] == distances[point, done]).all(1)
            fits[taken] = False
            if not fits.any():
                break
            image[point] = int(fits.argmax())
        else:
            return [image[point] for point in range(len(scene))]
    return None
