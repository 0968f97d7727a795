"""What an estimator is given, and how many samples it draws before it stops."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from .. import limits
from ..arguments import at_most
from ..arrays import Floats, Ints
from ..messages import progress_bar, warn
from ..radii import Radii
from .error_bars import RareEvents

FIRST_RUN = 1024  # Samples per ball. A shorter run is no quicker, because setting up dominates.
LOWEST_CAP = 256  # However costly the scene is, we allow this many samples per ball.
USUAL_RATE = 0.55  # We expect the error to fall like samples ** -USUAL_RATE.
SPARE_DOUBLINGS = 0.1  # We aim a little high, because a run that just misses must be repeated.
MOST_DOUBLINGS = 5  # A short run is only a rough guide, so the next is at most 32 times as long.
SECONDS_A_TEST = 5e-10  # The fast estimator takes this long to ask if a ball holds a voter.
MOST_SAMPLES = 2**24  # With more, the Sobol points of offsets.py would run out of digits.


@dataclass(frozen=True)
class Job:
    """Estimate the weights of `points`, where `counts[i]` elements sit on `points[i]`.

    The weights are those of g_r if `radius` is a number, and of f_ν if it is a distribution.
    Only the fast estimator merges equal points. For the paper's algorithms every count is 1.

    `distances` has a row for each point that is to be weighed, and a column for every point.
    `multiplicity[i]` says how often the vote of point i counts in the total of all the votes. That
    is `counts[i]`, unless the point stands in for other lone balls too.
    """

    points: Floats
    counts: Ints
    multiplicity: Ints
    distances: Floats
    radius: float | Radii
    norm: float
    rng: np.random.Generator
    confidence: float

    @property
    def nu(self) -> Radii | None:
        """The distribution of radii for f_ν, or None for g_r."""
        return self.radius if isinstance(self.radius, Radii) else None

    @property
    def r(self) -> float:
        """The radius for g_r, or the largest radius α for f_ν."""
        return self.radius.alpha if isinstance(self.radius, Radii) else self.radius

    def rare_events(self) -> RareEvents:
        """What the samples of this job may miss."""
        dimension = self.points.shape[1]
        return RareEvents(
            self.distances, self.counts, self.radius, dimension, self.norm, self.multiplicity
        )


class Estimator(NamedTuple):
    """A way of estimating some weights, ready to be run.

    `run(samples, progress)` returns the values and their half-widths. `work` is the cost of one
    sample in every ball, as a number of the fast estimator's tests.

    Some estimators can also decide for themselves when each ball has had enough samples. They
    offer `until(tol, cap, progress)`, which also returns the most samples that any ball got.
    """

    run: Callable[[int, tqdm], tuple[Floats, Floats]]
    work: float
    until: Callable[[float, int, tqdm], tuple[Floats, Floats, int]] | None = None


class Estimate(NamedTuple):
    values: Floats
    error: Floats
    samples: int
    converged: bool


def estimate(estimator: Estimator, tol: float | None, samples: int | None) -> Estimate:
    """Draw `samples` if that is given. Otherwise go on until `tol` holds, or up to the cap."""
    cap = _most_samples(estimator)
    size = samples or min(FIRST_RUN, cap)
    at_most(size, cap, "samples per ball for this scene", "Ask for fewer, or give tol instead.")
    if samples:
        values, error = _run(estimator, samples)
    else:
        assert tol is not None
        if estimator.until is None:
            values, error, size = _run_ever_longer(estimator, size, tol, cap)
        else:
            with progress_bar("sampling", total=None) as progress:
                values, error, size = estimator.until(tol, cap, progress)
    converged = tol is None or bool(error.max() <= tol)
    if not converged and not samples:
        warn(
            f"tol = {tol:.2g} is out of reach. This is the best that the cap of {cap:,} samples "
            f"per ball gives, with errors up to {error.max():.2g}."
        )
    return Estimate(values, error, size, converged)


def _most_samples(estimator: Estimator) -> int:
    """The cap on the samples per ball: the largest power of two that we can afford."""
    affordable = max(LOWEST_CAP, limits.affordable(seconds=SECONDS_A_TEST * estimator.work))
    return min(MOST_SAMPLES, 2 ** int(math.log2(affordable)))


def _run(estimator: Estimator, size: int) -> tuple[Floats, Floats]:
    with progress_bar("sampling", total=size) as progress:
        return estimator.run(size, progress)


def _run_ever_longer(
    estimator: Estimator, size: int, tol: float, cap: int
) -> tuple[Floats, Floats, int]:
    """Make longer and longer runs, until one meets `tol` or reaches the cap.

    Each run starts afresh, so that its error bars do not depend on the luck of the one before.
    """
    while True:
        values, error = _run(estimator, size)
        if error.max() <= tol or size == cap:
            return values, error, size
        halvings_of_error = math.log2(error.max() / tol)
        doublings = math.ceil(halvings_of_error / USUAL_RATE + SPARE_DOUBLINGS)
        size = min(cap, size * 2 ** min(doublings, MOST_DOUBLINGS))
