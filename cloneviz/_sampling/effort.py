"""How many samples to draw, and when to give up."""

import math
import warnings
from collections.abc import Callable
from typing import NamedTuple

from .._arrays import Floats
from .._checks import at_most
from .._progress import Progress

FIRST_RUN = 1024
MAX_POINTS = 5_000
MAX_SAMPLES = 2**24
MAX_WORK = 3e11  # A unit is one of the fast estimator's point-in-ball tests.


class Estimator(NamedTuple):
    """`run(samples, progress)` gives values and half-widths, for `work` units a sample."""

    run: Callable[[int, Progress], tuple[Floats, Floats]]
    work: float
    best_rate: float = 0.5  # The error falls no faster than samples ** -best_rate.


class Estimate(NamedTuple):
    values: Floats
    error: Floats
    samples: int
    converged: bool


def estimate(estimator: Estimator, tol: float | None, samples: int | None) -> Estimate:
    """Draw `samples` if that is given. Otherwise make longer and longer runs until `tol` holds.

    Each run starts afresh, so its error bars owe nothing to the luck of the one before.
    """
    cap = min(MAX_SAMPLES, 2 ** max(8, int(math.log2(MAX_WORK / estimator.work))))
    size = samples or min(FIRST_RUN, cap)
    at_most(size, cap, "samples a ball for this scene", "Ask for fewer, or give tol instead.")
    while True:
        with Progress("sampling", total=size) as progress:
            values, error = estimator.run(size, progress)
        excess = 0.0 if tol is None else error.max() / tol
        if samples or excess <= 1:
            return Estimate(values, error, size, excess <= 1)
        if excess > (cap / size) ** estimator.best_rate:
            warnings.warn(
                f"tol = {tol:.2g} is out of reach within the cap of {cap:,} samples a ball. "
                f"Stopped at {size:,} samples, with errors up to {error.max():.2g}.",
                stacklevel=4,
            )
            return Estimate(values, error, size, False)
        size = min(cap, size * 2 ** min(5, math.ceil(math.log2(excess) / 0.55 + 0.1)))
