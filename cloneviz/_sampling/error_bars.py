"""Half-widths that hold for all the weights at once."""

import numpy as np
from scipy.special import stdtrit

from .._exact.neighbours import shared_fraction
from .._points import Floats, Ints
from .._radii import Radii

ROUNDING = 1e-12


def half_widths(residuals: Floats, unseen: Floats, confidence: float) -> Floats:
    """Student's t with Bonferroni's correction, widened for what the samples may have missed.

    `residuals[k]` is what independent group k of the samples added to the estimate's error.
    """
    groups, n = residuals.shape
    if groups < 2:
        return np.ones(n)
    standard_error = np.sqrt((residuals**2).sum(axis=0) * groups / (groups - 1))
    comparisons = 1 if n == 2 else n  # Two weights have one error between them.
    t = stdtrit(groups - 1, 1 - (1 - confidence) / (2 * comparisons))
    return np.minimum(np.hypot(t * standard_error, unseen) + ROUNDING, 1)


def rare_share(fraction: Floats) -> Floats:
    """For each ball, the share of it in thin lenses and crescents, given the pairs' overlaps."""
    return np.minimum(fraction, 1 - fraction).sum(axis=1)


def rare_share_over_radii(distances: Floats, nu: Radii, dimension: int) -> Floats:
    """The same, averaged over ν. Thin regions arise at its two ends, so the nodes crowd there."""
    edges = (1 - np.cos(np.linspace(0, np.pi, 33))) / 2
    radii = nu.quantile((edges[1:] + edges[:-1]) / 2)
    share = np.zeros(len(distances))
    for mass, r in zip(np.diff(edges)[::-1], radii[::-1], strict=True):
        rare = share < 1e-3  # Past that, the exact figure makes no difference.
        share[rare] += mass * rare_share(shared_fraction(distances[rare], r, dimension))
    return np.where(share < 1e-3, share, 1)


def unseen(rare: Floats, votes: Floats, counts: Ints, samples: int, confidence: float) -> Floats:
    """How far the weights could be off because no sample fell in some thin region.

    The samples' spread says nothing about such a region. It is no larger than `rare`, and it
    would hardly have been missed if it held several samples' worth of the ball.
    """
    missed = np.minimum(rare, np.log(len(votes) / (1 - confidence)) / samples)
    in_vote = missed * np.sqrt(votes / counts) / 2  # About the step in 1/depth there.
    total = counts @ votes
    weights = votes / total
    from_others = weights * (counts @ in_vote - counts * in_vote)
    return np.hypot(in_vote * (1 - counts * weights), from_others) / total


def ratio_residuals(sums: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Weights from each group's sums of 1/depth, and each group's share in their error."""
    totals = sums @ counts
    weights = sums.sum(axis=0) / totals.sum()
    return weights, (sums - np.outer(totals, weights)) / totals.sum()
