"""The sample sizes that guarantee an error. They are for teaching: far fewer suffice."""

import math
from typing import NamedTuple

from .._checks import probability, whole


class SampleSize(NamedTuple):
    """k, M (radii; for Algorithm 2, runs of ApproxUnion), and all the samples and tests."""

    per_ball: int
    repeats: int
    total: int


def sample_size(n: int, epsilon: float, delta: float, *, algorithm: int = 1) -> SampleSize:
    """What the theory asks for an error of at most `epsilon`, with probability 1 − `delta`.

    Algorithm 1 (Theorem 3):         k ≥ (n² − 1)² / (2ε²n²) · ln(2n/δ)
    Algorithms 3 and 4 (Theorem 4):  M ≥ 8/ε² · ln(4n/δ),  k ≥ 2(n² − 1)² / (ε²n²) · ln(4nM/δ)
    Algorithm 2: our own bound, derived in docs/maths.md.

    >>> sample_size(10, 0.05, 0.05).per_ball
    117445
    >>> f"{sample_size(10, 0.05, 0.05, algorithm=3).total:.1e}"
    '2.8e+11'
    """
    n = whole(n, "n")
    epsilon, delta = probability(epsilon, "epsilon"), probability(delta, "delta")
    if whole(algorithm, "algorithm") > 4:
        raise ValueError(f"algorithm must be 1, 2, 3 or 4, not {algorithm}.")
    if algorithm == 1:
        k = max(1, math.ceil((n - 1 / n) ** 2 / (2 * epsilon**2) * math.log(2 * n / delta)))
        return SampleSize(k, 1, n * k)
    if algorithm == 2:
        part = epsilon / (2 + epsilon)
        k = math.ceil(math.log(4 / delta) / (2 * part**2))
        runs = math.ceil(8 * math.log(2 / delta))
        return SampleSize(k, runs, k + runs * union_tests(n, part))
    m = math.ceil(8 / epsilon**2 * math.log(4 * n / delta))
    k = max(1, math.ceil(2 * (n - 1 / n) ** 2 / epsilon**2 * math.log(4 * n * m / delta)))
    return SampleSize(k, m, n * k * (m if algorithm == 3 else 1))


def union_tests(n: int, epsilon: float) -> int:
    """The tests with which ApproxUnion is within a factor 1 ± ε three times in four."""
    return math.ceil(24 * math.log(2) * (1 + epsilon) * n / epsilon**2)


def guaranteed_error(n: int, samples: int, delta: float) -> float:
    """Theorem 3 solved for ε."""
    return (n - 1 / n) * math.sqrt(math.log(2 * n / delta) / (2 * samples))
