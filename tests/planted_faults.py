"""Estimators with faults of the kinds that people really make. A benchmark uses them too."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri
from scipy.stats import qmc

from cloneviz.definition import uniform_in_ball


def on_the_sphere(k, d, rng):
    offsets = rng.normal(size=(k, d))
    return offsets / np.linalg.norm(offsets, axis=1, keepdims=True)


def in_a_cube(k, d, rng):
    return rng.uniform(-1, 1, (k, d))


def in_a_small_cube(k, d, rng):
    """This cube is scaled so that its voters are as far out as a ball's, on average."""
    return in_a_cube(k, d, rng) * (3 / (d + 2)) ** 0.5


def as_in_the_plane(k, d, rng):
    """The square root gives the right distances from the centre only in two dimensions."""
    return on_the_sphere(k, d, rng) * rng.random((k, 1)) ** 0.5


def with_one_dimension_more(k, d, rng):
    return on_the_sphere(k, d, rng) * rng.random((k, 1)) ** (1 / (d + 1))


def on_halton_points(k, d, rng):
    """These are sound, but they are the same for every seed."""
    levels = qmc.Halton(d + 1, scramble=False).random(k + 2)[2:]
    offsets = ndtri(levels[:, :d])
    return offsets / np.linalg.norm(offsets, axis=1, keepdims=True) * levels[:, d:] ** (1 / d)


def homemade(points, r, *, samples, seed, draw=uniform_in_ball, keep=None, cap=None, skip=None):
    """Algorithm 1 with the same offsets in every ball. It is sound unless an option is set."""
    offsets = r * draw(samples, points.shape[1], np.random.default_rng(seed))
    # The voter x + u is within r of y if 2y·u − |x − y|² ≥ 2x·u − (r² − |u|²).
    along, slack = 2 * points @ offsets.T, r**2 - (offsets**2).sum(axis=1)
    votes = []
    for i, squared in enumerate(cdist(points, points, "sqeuclidean")):
        others = np.argsort(squared)[1:][:keep]
        if skip:
            others = others[~skip(squared[others] ** 0.5 / r)]
        sides = along[others]
        sides -= squared[others, None]
        depth = 1 + (sides >= along[i] - slack).sum(axis=0, dtype=np.int16)
        votes.append(np.mean(1 / depth.clip(1, cap)))
    return np.array(votes) / sum(votes)


def principal_axes(points):
    return np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh


def projecting(points, r, *, axes, **effort):
    """The balls keep their dimension, so this is right whenever the rank is at most `axes`."""
    kept = principal_axes(points)[:axes]
    return homemade(points @ kept.T @ kept, r, **effort)


def in_the_span(points, r, **effort):
    """The distances are kept, but the balls lose the dimensions that no point uses."""
    rank = max(1, np.linalg.matrix_rank(points - points[0], rtol=1e-9))
    return homemade(points @ principal_axes(points)[:rank].T, r, **effort)


def merging_copies(points, r, **effort):
    sites, site_of = np.unique(points, axis=0, return_inverse=True)
    votes = homemade(sites, r, **effort)[site_of.ravel()]
    return votes / votes.sum()


def given(change):
    """The sound estimator, with something else in place of its points or its radius."""
    return lambda points, r, **effort: homemade(*change(points, r), **effort)


def over_radii(estimator):
    """Turn an estimator of g_r into one of f_ν, with one radius from each eighth of [0, α]."""

    def averaged(points, alpha, *, samples, seed):
        rng = np.random.default_rng(seed)
        radii = alpha * (np.arange(1, 9) - rng.random(8)) / 8
        each = [estimator(points, r, samples=samples // 8, seed=rng) for r in radii]
        return np.mean(each, axis=0)

    return averaged


# Each estimator comes with the first dimension from which on it is wrong.
FAULTS = {
    "4 axes": (partial(projecting, axes=4), 5),
    "20 axes": (partial(projecting, axes=20), 21),
    "10 neighbours": (partial(homemade, keep=10), 1),
    "30 neighbours": (partial(homemade, keep=30), 1),
    "depth 8": (partial(homemade, cap=8), 1),
    "depth 30": (partial(homemade, cap=30), 1),
    "sphere": (partial(homemade, draw=on_the_sphere), 1),
    "cube": (partial(homemade, draw=in_a_cube), 2),
    "small cube": (partial(homemade, draw=in_a_small_cube), 2),
    "span only": (in_the_span, 3),
    "as in the plane": (partial(homemade, draw=as_in_the_plane), 3),
    "one dimension more": (partial(homemade, draw=with_one_dimension_more), 1),
    "merged copies": (merging_copies, 1),
    "skipped copies": (partial(homemade, skip=lambda distance: distance == 0), 1),
    "r = 1": (given(lambda points, r: (points, 1)), 1),
    "d² ≤ r": (given(lambda points, r: (points, r**0.5)), 1),
    "float16": (given(lambda points, r: (points.astype("float16").astype(float), r)), 1),
    "sorted rows": (given(lambda points, r: (points[points[:, 0].argsort()], r)), 1),
    "r 1% too large": (given(lambda points, r: (points, 1.01 * r)), 1),
}


def faults_in(dimension):
    return {name: estimator for name, (estimator, first) in FAULTS.items() if dimension >= first}
