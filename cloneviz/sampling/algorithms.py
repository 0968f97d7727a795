"""The paper's Algorithms 1 to 4, faster than in `cloneviz.definition` and with error bars.

The samples are processed a block at a time, so that a long run needs no more memory than a short
one. They are also dealt into groups, like cards, and the spread between the groups gives the bars.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri
from tqdm import tqdm

from ..arrays import NUMBERS_IN_A_BLOCK, Floats, Ints
from ..definition import entry_radii, uniform_in_ball
from ..distances import distances_between
from ..messages import progress_bar
from . import error_bars
from .error_bars import RareEvents
from .estimator import Estimator, Job
from .offsets import cube_to_ball, levels_needed

GROUPS = 64  # With this many groups, Student's t is within 2% of the normal distribution.
# Missing a band of radii matters about a fifth as much as missing a thin region of a ball, so
# the error bars count each radius as five samples.
SAMPLES_A_RADIUS_IS_WORTH = 5
REUSE_COST = 6  # A sample of Algorithm 4 takes about as long as six of Algorithm 1.


def depth(points: Floats, x: Floats, offsets: Floats, r: float | Floats) -> Ints:
    """Speeds up `definition.depth` for the voters z = x + r·u.

    Multiplied out, the test |z − y|² ≤ r² becomes |y − x|² − 2r·u·(y − x) ≤ r²(1 − |u|²). Only
    the middle term involves both u and y, and one matrix product gives it for all of them.
    """
    to_y = points - x
    r = np.reshape(r, (-1, 1))  # As a column, r may be one radius or a radius for each voter.
    # The clip keeps a voter in x's own ball even if rounding has made |u| a little more than 1.
    slack = r**2 * (1 - np.vecdot(offsets, offsets)[:, None]).clip(min=0)
    inside = np.vecdot(to_y, to_y) - (2 * r * offsets) @ to_y.T <= slack
    return np.count_nonzero(inside, axis=1)


def shares(job: Job, x: Floats, r: float | Floats, k: int) -> Floats:
    """Draw k voters in x's ball, and return the share 1/depth that each of them gives to x."""
    dimension = len(x)
    if job.norm == 2:
        return 1 / depth(job.points, x, uniform_in_ball(k, dimension, job.rng), r)
    r = np.reshape(r, (-1, 1))
    levels = 1 - job.rng.random((levels_needed(dimension, dimension, job.norm), k))
    offsets = cube_to_ball(levels, job.norm).T
    inside = distances_between(r * offsets, job.points - x, job.norm) <= r
    # Every voter is in x's own ball, even if rounding says otherwise.
    return 1 / np.count_nonzero(inside, axis=1).clip(min=1)


def blocks(samples: int, width: int, progress: tqdm) -> Iterator[Ints]:
    """Yield the indices of the samples in blocks, given that a sample needs `width` numbers."""
    size = max(1, NUMBERS_IN_A_BLOCK // width)
    for start in range(0, samples, size):
        block = np.arange(start, min(start + size, samples))
        yield block
        progress.update(len(block))


def work(points: Floats) -> float:
    """The cost of one sample in every ball, as a number of the fast estimator's tests.

    Each of the n samples is drawn once and tested against n points. The factors come from timings.
    """
    n, dimension = points.shape
    drawing = 60 * dimension
    testing = 8 + dimension / 10
    return n * (drawing + n * testing)


def normalised(sums: Floats, k: int, rare: RareEvents, confidence: float) -> tuple[Floats, Floats]:
    """The weights and their half-widths, after k samples in each ball.

    `sums` holds the sums of 1/depth, with a row for each group and a column for each ball.
    """
    counts = np.ones(sums.shape[1], dtype=int)
    weights, residuals = error_bars.ratio_residuals(sums, counts)
    votes = sums.sum(axis=0) / k
    unseen = rare.in_weights(votes, k, confidence)
    # Deep in a crowd most shares are small and a few are large, and a short run that happens to
    # miss the large ones shows too little spread. So we widen its bars, by less as k outgrows the
    # usual depth, which is 1/vote.
    for_skew = 1 + np.minimum(2 / (votes * k), 1)
    return weights, error_bars.half_widths(for_skew * residuals, unseen, confidence)


def algorithm_1(job: Job) -> Estimator:
    """Estimate g_r: draw k voters in each ball, average 1/depth over them, and normalise."""
    n, dimension = job.points.shape
    rare = job.rare_events()

    def run(k: int, progress: tqdm) -> tuple[Floats, Floats]:
        sums = np.zeros((min(GROUPS, k), n))
        for block in blocks(k, n + dimension, progress):
            group = block % GROUPS
            for i, x in enumerate(job.points):
                # Unlike `+=`, `np.add.at` adds every share when a group occurs more than once.
                np.add.at(sums[:, i], group, shares(job, x, job.r, len(block)))
        return normalised(sums, k, rare, job.confidence)

    return Estimator(run, work(job.points))


def algorithm_3(job: Job) -> Estimator:
    """Estimate f_ν: run Algorithm 1 at M radii drawn from ν, and average the results.

    The samples are split evenly, into M = √samples radii with k = √samples voters at each.
    """
    n, dimension = job.points.shape
    nu = job.nu
    assert nu is not None
    rare = job.rare_events()

    def run(samples: int, progress: tqdm) -> tuple[Floats, Floats]:
        m = math.isqrt(samples)
        radii = nu.quantile(job.rng.random(m))
        sums = np.zeros((m, n))
        for block in blocks(samples, n + dimension, progress):
            group = block % m  # The samples at one radius form a group.
            for i, x in enumerate(job.points):
                np.add.at(sums[:, i], group, shares(job, x, radii[group], len(block)))
        weights, residuals = _average_over_radii(sums)
        votes = sums.sum(axis=0) / samples
        return weights, _error_from_radii(residuals, radii, samples, votes, rare, job.confidence)

    return Estimator(run, work(job.points))


def algorithm_4(job: Job) -> Estimator:
    """Estimate f_ν as Algorithm 3 does, but use each of the k offsets at all M = 4√k radii.

    As r grows, the voter x + r·u enters the other balls one by one, and never leaves them. Its
    share 1/depth is therefore a staircase in r. We record only the steps, each at the first
    radius that lies past it, and a running sum over the radii then rebuilds the staircase.
    """
    n, dimension = job.points.shape
    nu = job.nu
    assert nu is not None
    rare = job.rare_events()

    def run(k: int, progress: tqdm) -> tuple[Floats, Floats]:
        m = 4 * math.isqrt(k)
        radii = np.sort(nu.quantile(job.rng.random(m)))
        groups = min(GROUPS // 4, k)  # We use fewer groups, since each keeps a sum for each radius.
        steps = np.diff(1 / np.arange(1, n + 1), prepend=0)  # 1, 1/2 − 1, 1/3 − 1/2, and so on.
        changes = np.zeros((n, groups, m + 1))  # The last slot takes the steps past every radius.
        for block in blocks(k, n + dimension, progress):
            group = block % groups
            for i, x in enumerate(job.points):
                offsets = uniform_in_ball(len(block), dimension, job.rng)
                first_radius = radii.searchsorted(np.sort(entry_radii(job.points, x, offsets)))
                # This is changes[i, group, first_radius] += steps, by a flat index for speed.
                place = group[:, None] * (m + 1) + first_radius
                np.add.at(changes[i].ravel(), place.ravel(), np.tile(steps, len(block)))
        sums = changes.cumsum(axis=2)[:, :, :m].T  # The axes are radius, group and ball.

        # The radii and the offsets were drawn independently, and each adds an error of its own.
        weights, from_radii = _average_over_radii(sums.sum(axis=1))
        counts = np.ones(n, dtype=int)
        residuals_by_radius = [error_bars.ratio_residuals(at_r, counts)[1] for at_r in sums]
        from_offsets = np.mean(residuals_by_radius, axis=0)
        votes = sums.sum(axis=(0, 1)) / (k * m)
        error = _error_from_radii(from_radii, radii, k, votes, rare, job.confidence)
        return weights, error_bars.half_widths(from_offsets, error, job.confidence)

    return Estimator(run, REUSE_COST * work(job.points))


def _error_from_radii(
    residuals: Floats,
    radii: Floats,
    samples: int,
    votes: Floats,
    rare: RareEvents,
    confidence: float,
) -> Floats:
    """Half-widths from the spread between the radii, widened for the worst of three mishaps."""
    # The radii that were drawn may be more alike than ν is, and then their spread is too small.
    z = -ndtri((1 - confidence) / (2 * len(votes)))  # A quantile of the normal distribution.
    hidden_spread = z * rare.in_random_radii(rare.bands_of(radii))
    # A band of radii may have been missed altogether.
    worth = SAMPLES_A_RADIUS_IS_WORTH * len(radii)
    missed_radii = rare.in_weights(votes, worth, confidence, families=False)
    # A thin region of a ball may have been missed too.
    missed_regions = rare.in_weights(votes, samples, confidence)
    unseen = np.max([hidden_spread, missed_radii, missed_regions], axis=0)
    return error_bars.half_widths(residuals, unseen, confidence)


def _average_over_radii(sums: Floats) -> tuple[Floats, Floats]:
    """The mean of g_r over the radii, which are the rows of `sums`, and each radius's residual."""
    g = sums / sums.sum(axis=1, keepdims=True)
    mean = g.mean(axis=0)
    return mean, (g - mean) / len(g)


# Algorithm 2 weighs a single element, and needs the volume of the union for that.


UNION_RUNS = 15  # An odd number has a middle run, and fifteen are enough for an error bar.
MEDIAN_PENALTY = 1.253  # The standard error of a median is √(π/2) times that of a mean.
SPARE_ROUNDS = 8  # A batch that is a little too long saves us from starting another.


def approx_union(points: Floats, r: float, tests: int, rng: np.random.Generator) -> float:
    """Estimate the volume of the union, in units where one ball has volume 1.

    A round draws a voter in a random ball, and then tests random balls until one holds the voter.
    The plain version plays one round after another. Here a batch of rounds is played side by
    side, and we then count those that would have ended before the tests ran out.
    """
    n, dimension = points.shape
    rounds = 0
    spent = 0
    while spent < tests:
        # Guess from the rounds so far how many more will fit. At first we assume n tests each.
        rounds_left = (tests - spent) * (rounds + 1) // (spent + n)
        batch = min(rounds_left + SPARE_ROUNDS, NUMBERS_IN_A_BLOCK // dimension)
        home = rng.integers(n, size=batch)
        offsets = r * uniform_in_ball(batch, dimension, rng)
        tests_in_round = np.zeros(batch, dtype=int)
        playing = np.arange(batch)
        while len(playing):
            tests_in_round[playing] += 1
            tried = points[rng.integers(n, size=len(playing))]
            away = points[home[playing]] - tried + offsets[playing]
            missed = np.vecdot(away, away) > r * r
            playing = playing[missed]
        rounds += int(np.count_nonzero(spent + tests_in_round.cumsum() <= tests))
        spent += tests_in_round.sum()
    return tests / max(rounds, 1)


def algorithm_2(job: Job, element: int) -> Estimator:
    """Estimate one weight, as the element's vote divided by the volume of the union.

    The vote is the mean of 1/depth over k samples in the element's ball. The volume is the median
    of several runs of ApproxUnion, each of which gets k·n/4 tests.
    """
    points, r, rng = job.points, job.r, job.rng
    n, dimension = points.shape
    x = points[element]
    rare = job.rare_events()

    def run(k: int, progress: tqdm) -> tuple[Floats, Floats]:
        tests = max(k * n // 4, n)
        unions = np.empty(UNION_RUNS)
        for i in range(UNION_RUNS):
            unions[i] = approx_union(points, r, tests, rng)
            progress.update(k // UNION_RUNS)
        union = float(np.median(unions))

        sums = np.zeros(min(GROUPS, k))
        with progress_bar("sampling", total=k) as vote_progress:
            for block in blocks(k, n + dimension, vote_progress):
                offsets = uniform_in_ball(len(block), dimension, rng)
                np.add.at(sums, block % GROUPS, 1 / depth(points, x, offsets, r))
        vote = sums.sum() / k
        weight = min(vote / union, 1)

        # The relative error of a quotient combines the relative errors of its two parts.
        group_sizes = (k - 1 - np.arange(len(sums))) // GROUPS + 1  # The first may have one more.
        from_vote = (sums - group_sizes * vote) / sums.sum()
        from_union = MEDIAN_PENALTY * (unions / unions.mean() - 1) / UNION_RUNS
        unseen = rare.in_votes(np.array([vote]), k, job.confidence) / vote
        vote_error = error_bars.half_widths(from_vote[:, None], unseen, job.confidence)
        relative_error = error_bars.half_widths(from_union[:, None], vote_error, job.confidence)
        return np.array([weight]), weight * relative_error

    # Nearly all the time goes into ApproxUnion, whose tests cost more in more dimensions.
    return Estimator(run, work=UNION_RUNS * n * (40 + 6 * dimension))
