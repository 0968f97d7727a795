"""Three rules that come to mind first."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .._checks import at_most, positive
from .._exact.neighbours import islands, overlapping_pairs
from .._exact.routes import ROUNDING
from .._points import as_points, merge_clones
from .._weights import Weights

MAX_DENSITY_POINTS = 20_000


def uniform(points: Any) -> Weights:
    """1/n each: the plain average.

    >>> uniform([0, 1, 1, 1])[0]
    0.25
    """
    array, labels = as_points(points)
    return Weights(np.full(len(array), 1 / len(array)), labels=labels, method="exact")


def inverse_density(points: Any, bandwidth: float) -> Weights:
    """Weights proportional to 1 / Σ_y exp(−d(x, y)² / 2·bandwidth²).

    >>> round(inverse_density([0, 1, 2, 100], bandwidth=1)[3], 4)
    0.3846
    """
    array, labels = as_points(points)
    bandwidth = positive(bandwidth, "bandwidth")
    at_most(len(array), MAX_DENSITY_POINTS, "points for inverse_density")
    density = [
        np.exp(-(np.minimum(cdist(rows, array) / bandwidth, 40) ** 2) / 2).sum(axis=1)
        for rows in np.array_split(array, 1 + len(array) // 200)
    ]
    votes = 1 / np.concatenate(density)
    return Weights(votes / votes.sum(), ROUNDING, labels=labels, method="exact")


def cluster_average(points: Any, threshold: float) -> Weights:
    """Link points at most `threshold` apart. Each cluster gets the same weight, split evenly.

    >>> list(cluster_average([0, 0.5, 9], threshold=1))
    [0.25, 0.25, 0.5]
    """
    array, labels = as_points(points)
    sites, counts, site_of = merge_clones(array)
    clusters = islands(len(sites), overlapping_pairs(sites, positive(threshold, "threshold") / 2))
    weights = np.empty(len(sites))
    for cluster in clusters:
        weights[cluster] = 1 / (len(clusters) * counts[cluster].sum())
    return Weights(weights[site_of], labels=labels, method="exact")
