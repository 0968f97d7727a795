"""The class-uniform rule of the follow-up paper, which needs nothing but distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import limits
from .._core.arrays import Floats
from .._core.radii import Radii, as_radii
from .._core.weights import Weights
from .distances import distance_matrix


def class_uniform(
    points: Any, alpha: float, nu: Any = None, *, metric: Any = "euclidean"
) -> Weights:
    """Weigh elements by their distances alone, with the class-uniform rule.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        As for `g_r`; or anything that a `metric` function compares, such as text; or a matrix.
    alpha : float
        The largest distance at which two elements are joined.
    nu : None, callable or frozen SciPy distribution
        The density of radii: uniform if None. It is cut off at 0 and `alpha`, and rescaled.
    metric : str or callable, default "euclidean"
        A SciPy name, a function of two elements, or "precomputed" for a distance matrix. Only
        such a matrix is checked for the triangle inequality.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also for a false distance matrix.

    Notes
    -----
    Join the elements at most r apart. Those with equal neighbourhoods form a class, and each
    class gets the same weight, split evenly. The result is the average of that over r.

    References
    ----------
    Berriaud, Wangsutthitham and Wattenhofer, "Breaking the Illusion of Artificial Consensus:
    Clone-Robust Weighting for Arbitrary Metric Spaces", arXiv:2602.24024.

    Examples
    --------
    >>> class_uniform([0, 1, 3], alpha=4)
    Weights(0: 0.3125, 1: 0.3125, 2: 0.3750; exact)
    """
    radii = as_radii(alpha, nu)
    distances, labels = distance_matrix(points, metric)
    error = limits.EXACT_ERROR if nu is None else limits.F_NU_ERROR
    return Weights(_sweep(distances, radii), error, labels=labels, method="exact")


@dataclass
class _Class:
    """An account of what each member has earned, brought up to date only when it is needed."""

    size: int = 0
    earned: float = 0.0
    settled_at: float = 0.0

    def resize(self, change: int, paid: float) -> float:
        """`paid` is what any class has been given so far. Returns the earnings of a member."""
        if self.size:
            self.earned += (paid - self.settled_at) / self.size
        self.size, self.settled_at = self.size + change, paid
        return self.earned


def _sweep(distances: Floats, nu: Radii) -> list[float]:
    """Add the edges from short to long. Each moves just its two ends to other classes."""
    n = len(distances)
    ends = np.argwhere(np.triu(distances < nu.alpha, 1))
    ends = ends[np.argsort(distances[tuple(ends.T)])]
    levels = nu.cdf(distances[tuple(ends.T)])
    neighbourhood = [1 << x for x in range(n)]  # Sets of elements, as bits.
    classes = {members: _Class(size=1) for members in neighbourhood}
    weights, paid, reached = [0.0] * n, 0.0, 0.0
    for a, b, level in zip(*ends.T.tolist(), levels.tolist(), strict=True):
        paid += (level - reached) / len(classes)
        reached = level
        for x, y in ((a, b), (b, a)):
            old = classes[neighbourhood[x]]
            weights[x] += old.resize(-1, paid)
            if not old.size:
                del classes[neighbourhood[x]]
            neighbourhood[x] |= 1 << y
            weights[x] -= classes.setdefault(neighbourhood[x], _Class()).resize(+1, paid)
    paid += (1 - reached) / len(classes)
    return [weights[x] + classes[neighbourhood[x]].resize(0, paid) for x in range(n)]
