"""How many samples to draw, and when to give up."""

import math
from collections.abc import Callable
from typing import NamedTuple

from tqdm import tqdm

from ..._core import limits
from ..._core.arguments import at_most
from ..._core.arrays import Floats
from ..._core.notes import warn
from ..._core.progress import progress_bar

FIRST_RUN = 1024  # Samples per ball: a shorter run is no quicker, for its set-up.
USUAL_RATE = 0.55  # The error is expected to fall as samples ** -USUAL_RATE.
MOST_DOUBLINGS = 5  # Between runs, since a short run's error is a rough guide.


class Estimator(NamedTuple):
    """`run(samples, progress)` gives values and half-widths, for `work` units a sample."""

    run: Callable[[int, tqdm], tuple[Floats, Floats]]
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
    cap = min(limits.MAX_SAMPLES, 2 ** max(8, int(math.log2(limits.MAX_WORK / estimator.work))))
    size = samples or min(FIRST_RUN, cap)
    at_most(size, cap, "samples per ball for this scene", "Ask for fewer, or give tol instead.")
    while True:
        with progress_bar("sampling", total=size) as progress:
            values, error = estimator.run(size, progress)
        excess = 0.0 if tol is None else error.max() / tol
        if samples or excess <= 1:
            return Estimate(values, error, size, excess <= 1)
        if excess > (cap / size) ** estimator.best_rate:
            warn(
                f"tol = {tol:.2g} is out of reach within the cap of {cap:,} samples per ball. "
                f"Stopped at {size:,} samples, with errors up to {error.max():.2g}."
            )
            return Estimate(values, error, size, False)
        doublings = math.ceil(math.log2(excess) / USUAL_RATE + 0.1)
        size = min(cap, size * 2 ** min(doublings, MOST_DOUBLINGS))
