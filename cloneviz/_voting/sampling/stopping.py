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
    # If given: sample on, from (tol, cap, progress), only in the balls that still need it.
    until: Callable[[float, int, tqdm], tuple[Floats, Floats, int]] | None = None


class Estimate(NamedTuple):
    values: Floats
    error: Floats
    samples: int
    converged: bool


def estimate(estimator: Estimator, tol: float | None, samples: int | None) -> Estimate:
    """Draw `samples` if that is given. Otherwise go on until `tol` holds, or up to the cap."""
    cap = min(limits.MAX_SAMPLES, 2 ** max(8, int(math.log2(limits.MAX_WORK / estimator.work))))
    size = samples or min(FIRST_RUN, cap)
    at_most(size, cap, "samples per ball for this scene", "Ask for fewer, or give tol instead.")
    if estimator.until and tol and not samples:
        with progress_bar("sampling", total=None) as progress:
            values, error, size = estimator.until(tol, cap, progress)
    else:
        values, error, size = _afresh(estimator, size, None if samples else tol, cap)
    converged = tol is None or bool(error.max() <= tol)
    if not converged and not samples:
        warn(
            f"tol = {tol:.2g} is out of reach. This is the best that the cap of {cap:,} samples "
            f"per ball gives, with errors up to {error.max():.2g}."
        )
    return Estimate(values, error, size, converged)


def _afresh(
    estimator: Estimator, size: int, tol: float | None, cap: int
) -> tuple[Floats, Floats, int]:
    """Each run starts afresh, so its error bars owe nothing to the luck of the one before."""
    while True:
        with progress_bar("sampling", total=size) as progress:
            values, error = estimator.run(size, progress)
        if tol is None or error.max() <= tol or size == cap:
            return values, error, size
        doublings = math.ceil(math.log2(error.max() / tol) / USUAL_RATE + 0.1)
        size = min(cap, size * 2 ** min(doublings, MOST_DOUBLINGS))
