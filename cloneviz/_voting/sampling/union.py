"""`definition.algorithm_2`, with error bars."""

import numpy as np
from tqdm import tqdm

from ..._core.arrays import Floats
from ..._core.progress import progress_bar
from ...definition import uniform_in_ball
from . import error_bars
from .algorithms import GROUPS, NUMBERS_AT_ONCE, blocks, depth
from .rare_events import RareEvents
from .stopping import Estimator

UNION_RUNS = 15  # Odd, for a median, and enough for their spread to give an error bar.
MEDIAN_PENALTY = 1.253  # √(π/2): the standard error of a median over that of a mean.


def approx_union(points: Floats, r: float, tests: int, rng: np.random.Generator) -> float:
    """Speeds up `definition.approx_union` by playing a batch of rounds side by side."""
    n, dimension = points.shape
    rounds, spent = 0, 0
    while spent < tests:
        guess = (tests - spent) * (rounds + 1) // (spent + n) + 8
        batch = min(guess, NUMBERS_AT_ONCE // dimension)
        home, offsets = rng.integers(n, size=batch), r * uniform_in_ball(batch, dimension, rng)
        length, playing = np.zeros(batch, dtype=int), np.arange(batch)
        while len(playing):
            length[playing] += 1
            tried = points[rng.integers(n, size=len(playing))]
            away = points[home[playing]] - tried + offsets[playing]
            playing = playing[np.vecdot(away, away) > r * r]
        rounds += int(np.count_nonzero(spent + length.cumsum() <= tests))
        spent += length.sum()
    return tests / max(rounds, 1)


def algorithm_2(
    points: Floats, r: float, element: int, rng: np.random.Generator, confidence: float
) -> Estimator:
    """The element's mean 1/depth, over the median of several estimates of the union's volume.

    With k samples in the element's ball, each run of ApproxUnion gets k·n/4 tests.
    """
    n, dimension = points.shape
    x = points[element]
    rare = RareEvents(np.linalg.norm(points - x, axis=1)[None], np.ones(n, int), r, dimension)

    def run(k: int, progress: tqdm) -> tuple[Floats, Floats]:
        sums = np.zeros(min(GROUPS, k))
        unions = np.empty(UNION_RUNS)
        for i in range(UNION_RUNS):
            unions[i] = approx_union(points, r, max(k * n // 4, n), rng)
            progress.update(k // UNION_RUNS)
        with progress_bar("sampling", total=k) as own_ball:
            for sample in blocks(k, n + dimension, own_ball):
                offsets = uniform_in_ball(len(sample), dimension, rng)
                np.add.at(sums, sample % GROUPS, 1 / depth(points, x, offsets, r))
        vote, union = sums.sum() / k, float(np.median(unions))

        # The relative errors of the two parts are independent.
        drawn = (k - 1 - np.arange(len(sums))) // GROUPS + 1
        from_vote = (sums - drawn * vote) / sums.sum()
        from_union = MEDIAN_PENALTY * (unions / unions.mean() - 1) / UNION_RUNS
        unseen = rare.in_votes(np.array([vote]), k, confidence) / vote
        error = error_bars.half_widths(from_vote[:, None], unseen, confidence)
        error = error_bars.half_widths(from_union[:, None], error, confidence)
        weight = min(vote / union, 1)
        return np.array([weight]), weight * error

    return Estimator(run, work=UNION_RUNS * n * (40 + 6 * dimension))
