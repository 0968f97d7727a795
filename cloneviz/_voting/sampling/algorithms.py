"""`definition.algorithm_1`, `algorithm_3` and `algorithm_4`, with error bars and bounded memory.

The samples go through in blocks, and are dealt into groups whose spread gives the bars.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri
from tqdm import tqdm

from ..._core.arrays import Floats, Ints
from ..._core.norms import METRICS, pair_distances
from ..._core.radii import Radii
from ...definition import entry_radii, uniform_in_ball
from . import error_bars
from .offsets import cube_to_ball, levels_needed
from .rare_events import RareEvents
from .stopping import Estimator

GROUPS = 64  # With so many, Student's t is within 2% of the normal's.
WORTH = 5  # Missing a band of radii matters about a fifth as much as missing a thin region.
NUMBERS_AT_ONCE = 2**19  # 4 MB an array.


def depth(points: Floats, x: Floats, offsets: Floats, r: float | Floats) -> Ints:
    """Speeds up `definition.depth` for the voters z = x + r·u.

    Multiplied out, |z − y|² ≤ r² is one matrix product for all the voters and points.
    """
    to_y, r = points - x, np.reshape(r, (-1, 1))
    slack = r**2 * (1 - np.vecdot(offsets, offsets)[:, None]).clip(min=0)
    return np.count_nonzero(np.vecdot(to_y, to_y) - (2 * r * offsets) @ to_y.T <= slack, axis=1)


def shares(
    points: Floats, x: Floats, r: float | Floats, norm: float, k: int, rng: np.random.Generator
) -> Floats:
    """1/depth at k random voters in x's ball."""
    dimension = len(x)
    if norm == 2:
        return 1 / depth(points, x, uniform_in_ball(k, dimension, rng), r)
    r = np.reshape(r, (-1, 1))
    offsets = cube_to_ball(1 - rng.random((levels_needed(dimension, dimension, norm), k)), norm).T
    inside = cdist(r * offsets, points - x, METRICS[norm]) <= r
    return 1 / np.count_nonzero(inside, axis=1).clip(min=1)


def blocks(samples: int, width: int, progress: tqdm) -> Iterator[Ints]:
    """The numbers of the samples, few enough at a time to keep the memory bounded."""
    size = max(1, NUMBERS_AT_ONCE // width)
    for start in range(0, samples, size):
        yield np.arange(start, min(start + size, samples))
        progress.update(min(size, samples - start))


def work(points: Floats) -> float:
    """What one sample per ball costs, in the units of `limits.MAX_WORK`, as timed."""
    n, dimension = points.shape
    return n * (60 * dimension + n * (8 + dimension / 10))


def rare_events(points: Floats, radius: float | Radii, norm: float = 2) -> RareEvents:
    n, dimension = points.shape
    return RareEvents(pair_distances(points, norm), np.ones(n, int), radius, dimension, norm)


def normalised(sums: Floats, k: int, rare: RareEvents, confidence: float) -> tuple[Floats, Floats]:
    """Weights and half-widths from each group's sums of 1/depth, over k samples per ball."""
    each = np.ones(sums.shape[1], dtype=int)
    weights, residuals = error_bars.ratio_residuals(sums, each)
    unseen = rare.in_weights(sums.sum(axis=0) / k, k, confidence)
    return weights, error_bars.half_widths(residuals, unseen, confidence)


def algorithm_1(
    points: Floats, r: float, norm: float, rng: np.random.Generator, confidence: float
) -> Estimator:
    """g_r: draw k voters in each ball, average 1/depth over them, and normalise."""
    n, dimension = points.shape
    rare = rare_events(points, r, norm)

    def run(k: int, progress: tqdm) -> tuple[Floats, Floats]:
        sums = np.zeros((min(GROUPS, k), n))
        for sample in blocks(k, n + dimension, progress):
            for i, x in enumerate(points):
                np.add.at(sums[:, i], sample % GROUPS, shares(points, x, r, norm, len(sample), rng))
        return normalised(sums, k, rare, confidence)

    return Estimator(run, work(points))


def algorithm_3(
    points: Floats, nu: Radii, norm: float, rng: np.random.Generator, confidence: float
) -> Estimator:
    """f_ν: run Algorithm 1 at M radii drawn from ν, and average. Here M = k = √samples."""
    n, dimension = points.shape
    rare = rare_events(points, nu, norm)

    def run(samples: int, progress: tqdm) -> tuple[Floats, Floats]:
        radii = nu.quantile(rng.random(math.isqrt(samples)))
        sums = np.zeros((len(radii), n))
        for sample in blocks(samples, n + dimension, progress):
            m = sample % len(radii)
            for i, x in enumerate(points):
                np.add.at(sums[:, i], m, shares(points, x, radii[m], norm, len(sample), rng))
        weights, residuals = _average_over_radii(sums)
        votes = sums.sum(axis=0) / samples
        return weights, _error_from_radii(residuals, radii, samples, votes, rare, confidence)

    return Estimator(run, work(points))


def algorithm_4(
    points: Floats, nu: Radii, rng: np.random.Generator, confidence: float
) -> Estimator:
    """f_ν: as Algorithm 3, but every offset serves all the radii. Here M = 4√samples."""
    n, dimension = points.shape
    rare = rare_events(points, nu)

    def run(k: int, progress: tqdm) -> tuple[Floats, Floats]:
        radii = np.sort(nu.quantile(rng.random(4 * math.isqrt(k))))
        groups, m = min(GROUPS // 4, k), len(radii)
        # 1/depth falls by a step at each entry radius. Record the steps; add them up afterwards.
        steps = np.diff(1 / np.arange(1, n + 1), prepend=0)
        changes = np.zeros((n, groups, m + 1))
        for sample in blocks(k, n + dimension, progress):
            for i, x in enumerate(points):
                offsets = uniform_in_ball(len(sample), dimension, rng)
                first_radius = radii.searchsorted(np.sort(entry_radii(points, x, offsets)))
                place = (sample % groups)[:, None] * (m + 1) + first_radius
                np.add.at(changes[i].ravel(), place.ravel(), np.tile(steps, len(sample)))
        sums = changes.cumsum(axis=2)[:, :, :m].T
        weights, from_radii = _average_over_radii(sums.sum(axis=1))
        each = np.ones(n, dtype=int)
        from_offsets = np.mean([error_bars.ratio_residuals(at_r, each)[1] for at_r in sums], axis=0)
        votes = sums.sum(axis=(0, 1)) / (k * m)
        error = _error_from_radii(from_radii, radii, k, votes, rare, confidence)
        return weights, error_bars.half_widths(from_offsets, error, confidence)

    return Estimator(run, 6 * work(points))


def _error_from_radii(
    residuals: Floats,
    radii: Floats,
    samples: int,
    votes: Floats,
    rare: RareEvents,
    confidence: float,
) -> Floats:
    hidden = -ndtri((1 - confidence) / (2 * len(votes))) * rare.in_random_radii(
        rare.bands_of(radii)
    )
    in_bands = rare.in_weights(votes, WORTH * len(radii), confidence, families=False)
    unseen = np.max([hidden, in_bands, rare.in_weights(votes, samples, confidence)], axis=0)
    return error_bars.half_widths(residuals, unseen, confidence)


def _average_over_radii(sums: Floats) -> tuple[Floats, Floats]:
    """The mean of g_r over the radii (rows), and each radius's share in its error."""
    g = sums / sums.sum(axis=1, keepdims=True)
    return g.mean(axis=0), (g - g.mean(axis=0)) / len(g)
