"""What each piece of tuning gains: the time without it, as a multiple of the time with it."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
from common import one_thread, show, timed
from scipy import stats

import cloneviz as cv

RNG = np.random.default_rng(0)
FAMILIES = RNG.normal(size=(100, 384))[RNG.integers(100, size=400)] + RNG.normal(size=384)
EMBEDDINGS = (FAMILIES + 0.3 * RNG.normal(size=FAMILIES.shape)) / 28  # Their lengths are near 1.
MOSTLY_UNRELATED = RNG.normal(size=(5000, 384)) / 384**0.5
SCATTERED = RNG.uniform(0, 30, (2000, 2))
CROWD = RNG.uniform(0, 4, (500, 2))


def embeddings():
    return cv.g_r(EMBEDDINGS, cv.radius_for(0.4, 384), seed=0)


# Each piece has some work that it helps with, and the settings that switch it off.
PIECES = {
    "each ball stops by itself": (embeddings, {"sampling.sobol.LARGE_COMPONENT": np.inf}),
    "whole rows in single precision": (
        embeddings,
        {"sampling.membership.DENSE": 2, "sampling.membership.SINGLE_PRECISION_RANGE": 0},
    ),
    "lists of neighbours": (
        lambda: cv.g_r(SCATTERED, 1, method="sobol", samples=4096),
        {"sampling.membership.DENSE": -1},
    ),
    "distances by a matrix product": (
        lambda: cv.g_r(MOSTLY_UNRELATED, 0.5),
        {"distances.MANY_COORDINATES": np.inf},
    ),
    "bands of squares": (lambda: cv.g_r(CROWD, 1, norm=1), {"exact.squares.ROWS_AT_ONCE": np.inf}),
}


def gain(work, switched_off):
    turns = []
    for _ in range(3):  # In turns, so that a busy spell slows both.
        with ExitStack() as stack:
            for name, value in switched_off.items():
                stack.enter_context(patch(f"cloneviz.{name}", value))
            without = timed(work)[1]
        turns.append((timed(work)[1], without))
    tuned, plain = np.median(turns, axis=0)
    return {"seconds": tuned, "gain": plain / tuned}


def halving_the_steps_of_nu():
    """This one gains accuracy, which we measure against the same ν as a SciPy distribution."""
    points = [0, 1, 2.5, 7]
    for name, nu in {"jumps": stats.uniform(0.3, 0.4001), "poles": stats.arcsine(0, 2)}.items():
        truth, halved = cv.f_nu(points, 2, nu), cv.f_nu(points, 2, nu.pdf)
        with patch("cloneviz.radii.STEP_ERROR", np.inf):
            fixed = cv.f_nu(points, 2, nu.pdf)
        yield {"ν has": name, "error": max(abs(halved - truth)), "without": max(abs(fixed - truth))}


if __name__ == "__main__":
    with one_thread():
        show([{"piece": name} | gain(*piece) for name, piece in PIECES.items()])
        show(halving_the_steps_of_nu())
