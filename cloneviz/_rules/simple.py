"""Three rules that come to mind first."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .._core import limits
from .._core.arguments import at_most, positive
from .._core.points import as_points, merge_clones
from .._core.weights import Weights
from .._voting.exact.neighbours import components, overlapping_pairs


def uniform(points: Any) -> Weights:
    """Give every point the same weight, as the plain average does.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    Each weight is 1/n. That breaks Axioms 5 and 6: every clone takes weight from far points.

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
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    bandwidth : float
        The standard deviation of the Gaussian kernel.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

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
    at_most(len(array), limits.MAX_DENSITY_POINTS, "points for inverse_density")
    density = [
        np.exp(-(np.minimum(cdist(rows, array) / bandwidth, 40) ** 2) / 2).sum(axis=1)
        for rows in np.array_split(array, 1 + len(array) // 200)
    ]
    votes = 1 / np.concatenate(density)
    return Weights(votes / votes.sum(), limits.EXACT_ERROR, labels=labels, method="exact")


def cluster_average(points: Any, threshold: float) -> Weights:
    """Give each cluster the same weight, and split it evenly among its points.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    threshold : float
        Points at most this far apart are linked, and a cluster is all that links connect.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    This is single linkage. A weight is 1 / (number of clusters × size of the cluster).

    Examples
    --------
    >>> list(cluster_average([0, 0.5, 9], threshold=1))
    [0.25, 0.25, 0.5]
    """
    array, labels = as_points(points)
    sites, counts, site_of = merge_clones(array)
    clusters = components(
        len(sites), overlapping_pairs(sites, positive(threshold, "threshold") / 2)
    )
    weights = np.empty(len(sites))
    for cluster in clusters:
        weights[cluster] = 1 / (len(clusters) * counts[cluster].sum())
    return Weights(weights[site_of], labels=labels, method="exact")
