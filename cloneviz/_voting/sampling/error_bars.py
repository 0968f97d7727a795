"""Half-widths that hold for all the weights at once."""

import numpy as np
from scipy.special import expit, stdtrit

from ..._core import limits
from ..._core.arrays import Floats, Ints
from ..._core.radii import Radii
from ..exact.neighbours import shared_fraction

SKEW = 1.08  # The groups' means are not quite normal.
UNDERCOUNT = 1.25  # `at_stake` is rough, so allow a quarter more.
PLENTY = 0.01  # With this much of a vote at stake, the exact figure makes no difference.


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
    return np.minimum(np.hypot(SKEW * t * standard_error, unseen) + limits.EXACT_ERROR, 1)


def at_stake(overlap: Floats) -> Floats:
    """For each ball (a row), about how much of its vote hangs on lenses and crescents.

    `overlap` is the fraction of it in each element's ball. A thin lens adds one to the usual
    depth. The crescents are taken to nest, so that the k-th thinnest leaves a depth of k.
    """
    mostly = overlap > 0.5
    depth = mostly.sum(axis=1)
    lenses = np.where(mostly, 0, overlap).sum(axis=1) / (depth * (depth + 1))
    crescents = 1 - np.sort(overlap, axis=1)[:, -2::-1]
    k = np.arange(1, overlap.shape[1])
    return lenses + np.where(crescents < 0.5, crescents, 0) @ (1 / (k * (k + 1)))


def at_stake_over_radii(distances: Floats, nu: Radii, dimension: int) -> Floats:
    """The same, averaged over ν. Thin regions arise at its two ends, so the nodes crowd there."""
    edges = expit(np.linspace(-14, 14, 41))
    masses, radii = np.diff(edges), nu.quantile((edges[1:] + edges[:-1]) / 2)
    stake = np.zeros(len(distances))
    open_rows = np.flatnonzero(((distances > 0) & (distances < 2 * nu.alpha)).any(axis=1))
    for k in np.argsort(-masses):
        overlap = shared_fraction(distances[open_rows], radii[k], dimension)
        stake[open_rows] += masses[k] * at_stake(overlap)
        open_rows = open_rows[stake[open_rows] < PLENTY]
        if not len(open_rows):
            break
    return np.where(stake < PLENTY, stake, 1)


def missable(stake: Floats, votes: Floats, samples: int, confidence: float) -> Floats:
    """How far each vote could be off because no sample fell in some thin region.

    The samples' spread says nothing about such a region. But it would hardly have been missed
    if it held several samples' worth of the ball.
    """
    several = np.log(len(votes) / (1 - confidence))
    return np.minimum(UNDERCOUNT * stake, several / samples * np.cbrt(votes) / 2)


def unseen(stake: Floats, votes: Floats, counts: Ints, samples: int, confidence: float) -> Floats:
    """The same for the weights, which a vote moves directly and through the total."""
    missed, total = missable(stake, votes, samples, confidence), counts @ votes
    weights = votes / total
    from_others = weights * (counts @ missed - counts * missed)
    return np.maximum(missed * (1 - counts * weights), from_others) / total


def ratio_residuals(sums: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Weights from each group's sums of 1/depth, and each group's share in their error."""
    totals = sums @ counts
    weights = sums.sum(axis=0) / totals.sum()
    return weights, (sums - np.outer(totals, weights)) / totals.sum()
