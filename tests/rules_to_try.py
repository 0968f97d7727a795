"""Rules of the kind that students write, each of which breaks some axioms."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

import cloneviz as cv

BOX = [(0, 0), (8, 8)]


def shares(votes):
    return votes / votes.sum()


def magnitude(points):
    return shares(np.linalg.solve(np.exp(-cdist(points, points)), np.ones(len(points))))


def steep(points):
    return shares(1 / expit((0.9 - cdist(points, points)) / 1e-6).sum(axis=1))


def small_step(points):
    distances = cdist(points, points)
    return shares(1 / (np.exp(-distances) + 0.05 * (distances < 0.7)).sum(axis=1))


def deduplicate(points):
    return shares(1 / (cdist(points, points) == 0).sum(axis=1))


def one_over_count(points):
    return shares(1 / (cdist(points, points) <= 1).sum(axis=1))


def keep_the_first(points):
    return shares(1.0 - np.tril(cdist(points, points) < 0.5, -1).any(axis=1))


def nearest_neighbour(points):
    return shares(0.1 + np.sort(cdist(points, points), axis=1)[:, :2].sum(axis=1))


def k_means_like(points):
    cell = np.unique(np.floor(points / 2), axis=0, return_inverse=True)[1]
    return shares(1 / np.bincount(cell)[cell])


MANY_RULES = {
    rule.__name__: rule
    for rule in (
        magnitude,
        steep,
        small_step,
        deduplicate,
        one_over_count,
        keep_the_first,
        nearest_neighbour,
        k_means_like,
        cv.uniform,
    )
} | {
    "voronoi": lambda p: cv.voronoi(p[:, :2], BOX),
    "g_r": lambda p: cv.g_r(p, 1, seed=0),
    "clusters": lambda p: cv.cluster_average(p, 1),
    "tiny clusters": lambda p: cv.cluster_average(p, 1e-6),
    "density": lambda p: cv.inverse_density(p, 1),
    "class_uniform": lambda p: cv.class_uniform(p, 2),
    "crowd": lambda p: shares(np.where((cdist(p, p) < 1).sum(axis=1) >= 5, 0.2, 1)),
    "by x": lambda p: shares(1 + p[:, 0]),
    "by order": lambda p: shares(1.0 + np.arange(len(p))),
    "taxicab": lambda p: shares(1 / np.exp(-cdist(p, p, "cityblock")).sum(axis=1)),
    "farthest wins": lambda p: shares(1.0 + (np.arange(len(p)) == cdist(p, p).sum(1).argmax())),
}
