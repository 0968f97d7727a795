"""Half-widths that hold for all the weights at once."""

import numpy as np
from scipy.special import stdtrit

from ..._core import limits
from ..._core.arrays import Floats, Ints

SKEW = 1.08  # The groups' means are not quite normal.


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


def ratio_residuals(sums: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Weights from each group's sums of 1/depth, and each group's share in their error."""
    totals = sums @ counts
    weights = sums.sum(axis=0) / totals.sum()
    return weights, (sums - np.outer(totals, weights)) / totals.sum()
