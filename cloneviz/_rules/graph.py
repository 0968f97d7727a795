"""The class-uniform rule of Berriaud et al., which needs nothing but distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Floats
from .._exact.routes import F_NU_TOLERANCE, ROUNDING
from .._radii import Radii, as_radii
from .._weights import Weights
from .distances import distance_matrix


def class_uniform(
    points: Any, alpha: float, nu: Any = None, *, metric: Any = "euclidean"
) -> Weights:
    """Join elements at most r apart. Those with equal neighbourhoods form a class, and each
    class gets the same weight, split evenly. Average that over r, with ν on [0, α] as in `f_nu`.

    `metric` is a SciPy name, a function of two elements (which may then be anything, such as
    text), or "precomputed" if `points` is a distance matrix.

    >>> class_uniform([0, 1, 3], alpha=4)
    Weights(0: 0.3125, 1: 0.3125, 2: 0.3750; exact)
    """
    radii = as_radii(alpha, nu)
    distances, labels = distance_matrix(points, metric)
    error = ROUNDING if nu is None else F_NU_TOLERANCE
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
