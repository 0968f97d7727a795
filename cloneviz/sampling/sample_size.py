"""The sample sizes that guarantee an error. They are for teaching: far fewer suffice."""

import math
from typing import NamedTuple

from ..arguments import probability, whole


class SampleSize(NamedTuple):
    """How much sampling a theorem asks for.

    `per_ball` is k, the number of samples in a ball. `repeats` is M, the number of radii, or for
    Algorithm 2 the number of runs of ApproxUnion. `total` counts all the samples and tests.
    """

    per_ball: int
    repeats: int
    total: int


def sample_size(n: int, epsilon: float, delta: float, *, algorithm: int = 1) -> SampleSize:
    """Compute the sample size that the theory asks for. Far fewer samples suffice in practice.

    Parameters
    ----------
    n : int
        The number of points.
    epsilon : float
        The largest error allowed in any weight.
    delta : float
        The chance allowed of a larger error.
    algorithm : {1, 2, 3, 4}, default 1
        Which of the paper's algorithms.

    Returns
    -------
    SampleSize
        `per_ball` is k. `repeats` is M, or for Algorithm 2 the runs of ApproxUnion. `total`
        counts all the samples and tests.

    Raises
    ------
    ValueError
        If `epsilon` or `delta` is not strictly between 0 and 1.

    Notes
    -----
    Algorithm 2's bound is our own, derived in docs/maths.md. The others are the paper's::

        Algorithm 1:         k ≥ (n² − 1)² / (2ε²n²) · ln(2n/δ)
        Algorithms 3 and 4:  M ≥ 8/ε² · ln(4n/δ),  k ≥ 2(n² − 1)² / (ε²n²) · ln(4nM/δ)

    References
    ----------
    Berriaud and Wattenhofer, "Clone-Robust Weights in Metric Spaces", arXiv:2502.03576.

    Examples
    --------
    >>> sample_size(10, 0.05, 0.05).per_ball
    117445
    >>> f"{sample_size(10, 0.05, 0.05, algorithm=3).total:.1e}"
    '2.8e+11'
    """
    n = whole(n, "n")
    epsilon = probability(epsilon, "epsilon")
    delta = probability(delta, "delta")
    if whole(algorithm, "algorithm") > 4:
        raise ValueError(f"algorithm must be 1, 2, 3 or 4, not {algorithm}.")
    if algorithm == 1:
        k = max(1, math.ceil((n - 1 / n) ** 2 / (2 * epsilon**2) * math.log(2 * n / delta)))
        return SampleSize(k, 1, n * k)
    if algorithm == 2:
        # If the vote and the union are each within η, their quotient is within 2η/(1 − η) = ε.
        eta = epsilon / (2 + epsilon)
        k = math.ceil(math.log(4 / delta) / (2 * eta**2))
        runs = math.ceil(8 * math.log(2 / delta))
        return SampleSize(k, runs, k + runs * union_tests(n, eta))
    m = math.ceil(8 / epsilon**2 * math.log(4 * n / delta))
    k = max(1, math.ceil(2 * (n - 1 / n) ** 2 / epsilon**2 * math.log(4 * n * m / delta)))
    if algorithm == 3:
        return SampleSize(k, m, n * k * m)
    return SampleSize(k, m, n * k)  # Algorithm 4 uses the same samples at every radius.


def union_tests(n: int, epsilon: float) -> int:
    """How many tests ApproxUnion needs to be within a factor 1 ± ε three times in four."""
    return math.ceil(24 * math.log(2) * (1 + epsilon) * n / epsilon**2)


def guaranteed_error(n: int, samples: int, delta: float) -> float:
    """The error ε that Theorem 3 guarantees for Algorithm 1, with probability 1 − δ."""
    return (n - 1 / n) * math.sqrt(math.log(2 * n / delta) / (2 * samples))


def guaranteed_f_nu_error(n: int, samples: int, radii: int, delta: float) -> float:
    """The error ε that Theorem 4 guarantees for Algorithm 3, with probability 1 − δ."""
    # The theorem has a condition on M and one on k. We solve each for ε, and both must hold.
    from_radii = math.sqrt(8 * math.log(4 * n / delta) / radii)
    from_samples = (n - 1 / n) * math.sqrt(2 * math.log(4 * n * radii / delta) / samples)
    return max(from_radii, from_samples)
