"""Three simple rules that one might try first, and that local voting is compared with."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .. import limits
from ..arguments import at_most, positive
from ..arrays import Floats, Ints, row_blocks
from ..distances import TOUCHING, components, overlapping_pairs
from ..points import Labels, as_points, merge_clones
from ..weights import EXACT_ERROR, Weights
from .lengths import about_length
from .rule import Settings


def uniform(points: Any) -> Weights:
    """Give every point the same weight, as the plain average does.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict, or the index of a DataFrame, become the labels.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Notes
    -----
    Each weight is 1/n. That breaks Axioms 5 and 6, because adding a clone takes weight from all
    the other points, however far away they are.

    Examples
    --------
    >>> uniform([0, 1, 1, 1])[0]
    0.25
    """
    array, labels = as_points(points)
    return Weights(np.full(len(array), 1 / len(array)), labels=labels, method="exact")


def inverse_density(points: Any, bandwidth: float) -> Weights:
    """Weigh each point by one over the density of points around it.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict, or the index of a DataFrame, become the labels.
    bandwidth : float
        The standard deviation of the Gaussian kernel.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Notes
    -----
    The weights are proportional to 1 / Σ_y exp(−d(x, y)² / 2·bandwidth²).

    Examples
    --------
    >>> round(inverse_density([0, 1, 2, 100], bandwidth=1)[3], 4)
    0.3846
    """
    array, labels = as_points(points)
    bandwidth = positive(bandwidth, "bandwidth")
    at_most(len(array), limits.affordable(seconds=3e-8, power=2), "points for inverse_density")
    blocks = row_blocks(len(array), len(array))  # All the distances at once could fill the memory.
    density = np.concatenate([_density(cdist(array[rows], array), bandwidth) for rows in blocks])
    weights = _inverse_weights(density, labels)
    weights.notes = tuple(about_length(array, weights.values, bandwidth))
    return weights


def cluster_average(points: Any, threshold: float) -> Weights:
    """Give each cluster the same weight, and split it evenly among its points.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict, or the index of a DataFrame, become the labels.
    threshold : float
        Two points are linked if they are at most this far apart. They belong to the same cluster
        if a chain of links leads from one to the other.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Notes
    -----
    This way of clustering is called single linkage. A point's weight is
    1 / (number of clusters × size of its cluster).

    Examples
    --------
    >>> list(cluster_average([0, 0.5, 9], threshold=1))
    [0.25, 0.25, 0.5]
    """
    array, labels = as_points(points)
    sites, counts, site_of = merge_clones(array)
    # Two points are within the threshold exactly when balls of half that radius around them meet.
    # Rounding must not part two points that are exactly so far apart, as 0.1 and 0.4 are for 0.3.
    links = overlapping_pairs(sites, TOUCHING * positive(threshold, "threshold") / 2)
    weights = _by_cluster(components(len(sites), links), counts)
    notes = about_length(array, weights[site_of], threshold)
    return Weights(weights[site_of], labels=labels, method="exact", notes=notes)


# Here are the same three rules in the form that a `Rule` record calls. They are given only the
# distances between the elements, and take the bandwidth or the threshold from `settings.r`.


def weigh_uniformly(elements: Floats, settings: Settings) -> Weights:
    return uniform(range(len(elements)))


def weigh_by_density(distances: Floats, settings: Settings) -> Weights:
    return _inverse_weights(_density(distances, settings.r), labels=None)


def weigh_by_clusters(distances: Floats, settings: Settings) -> Weights:
    clusters = components(len(distances), distances <= TOUCHING * settings.r)
    return Weights(_by_cluster(clusters, np.ones(len(distances), int)), method="exact")


def _density(distances: Floats, bandwidth: float) -> Floats:
    """Sum the Gaussian kernel over each row of distances."""
    # At 40 bandwidths the kernel has already rounded to 0. So it changes nothing to cap the
    # distances there, and it keeps the square of a huge distance from overflowing.
    in_bandwidths = np.minimum(distances / bandwidth, 40)
    return np.exp(-(in_bandwidths**2) / 2).sum(axis=1)


def _inverse_weights(density: Floats, labels: Labels | None) -> Weights:
    votes = 1 / density
    return Weights(votes / votes.sum(), EXACT_ERROR, labels=labels, method="exact")


def _by_cluster(clusters: list[Ints], counts: Ints) -> Floats:
    """For each site, return the weight of one element on it. `counts` says how many it holds."""
    weights = np.empty(len(counts))
    for cluster in clusters:
        weights[cluster] = 1 / (len(clusters) * counts[cluster].sum())
    return weights
