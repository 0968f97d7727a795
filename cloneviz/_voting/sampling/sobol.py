"""The fast estimator of g_r and f_ν, which speeds up `definition.algorithm_1` and `algorithm_3`.

It is Algorithm 1 with three changes. Every ball uses the same offsets u. They are quasi-random,
and drawn only in the span of the points. And they come in pairs ±u, the second for free: x + u
lies in y's ball exactly when y − u lies in x's. For f_ν each pair has a radius of its own.
"""

import numpy as np
from scipy.spatial.distance import pdist, squareform
from tqdm import tqdm

from ..._core.arrays import Floats, Ints
from ..._core.radii import Radii
from ..exact.neighbours import shared_fraction
from . import error_bars
from .membership import Component, find_components
from .offsets import ball_offsets, levels_needed, sobol_levels
from .stopping import Estimator

REPLICATES = 16  # Fewer give loose error bars; more give up the evenness of one long sequence.
SINGLE_PRECISION = 2e-7  # The relative error of a sum of float32 shares.
TESTS_AT_ONCE = 2**18  # Keeps a block in the processor's cache.


@np.errstate()  # Puts the buffer size back on the way out.
def _shares(component: Component, offsets: Floats, slack: Floats) -> Floats:
    """1/depth at +u plus 1/depth at −u, for each site's ball (a row) and each u (a column)."""
    kind = np.min_scalar_type(len(component.site_of_row))
    if kind == np.uint8:  # Nothing needs casting, and NumPy's buffer would halve the speed.
        np.setbufsize(256)
    ahead = np.empty((len(component.sites), len(slack)), kind)
    behind = np.zeros((len(component.site_of_row), len(slack)), kind)
    for i, rows, inside in component.memberships(offsets, slack):
        np.add.reduce(inside, axis=0, dtype=kind, out=ahead[i])
        count = component.counts[i]
        behind[rows] += inside if count == 1 else inside * kind.type(count)
    shares = np.reciprocal(ahead, dtype=np.float32)
    shares += np.reciprocal(behind[component.counts.cumsum() - 1], dtype=np.float32)
    return shares


def _strata(samples: int) -> Floats:
    """Inner edges of bands of ν's quantiles: narrow at small radii, where weights change fast."""
    each = 1 << (max(samples // REPLICATES, 1).bit_length() - 1)
    bands = min(4 * int(each**0.5), 256)
    return np.unique(np.round(np.linspace(0, 1, bands + 1) ** 2 * each))[1:-1] / each


def _combine(sums: Floats, drawn: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Normalise each band of radii by itself, then average. `sums` is site × band × replicate."""
    used = drawn.any(axis=1)
    sums, drawn = (sums, drawn) if used.all() else (sums[:, used], drawn[used])
    totals = np.tensordot(counts, sums, 1)
    mass = drawn.sum(axis=1) / drawn.sum()
    by_band = sums.sum(axis=2) / totals.sum(axis=1)
    weights = by_band @ mass
    scale = mass / totals.sum(axis=1)
    within_bands = scale @ sums - (by_band * scale) @ totals
    between_bands = (by_band - weights[:, None]) @ drawn / drawn.sum()
    return weights, (within_bands + between_bands).T[drawn.any(axis=0)]


def sobol(
    sites: Floats, counts: Ints, radius: float | Radii, rng: np.random.Generator, confidence: float
) -> Estimator:
    """An estimator of the weight of one element on each site: g_r, or f_ν if given a ν."""
    n, dimension = sites.shape
    nu = radius if isinstance(radius, Radii) else None
    r = radius.alpha if isinstance(radius, Radii) else radius
    condensed = pdist(sites)
    distances = squareform(condensed)
    overlap = squareform(shared_fraction(condensed, r, dimension)) + np.eye(n)
    if nu is None:
        stake = error_bars.at_stake(overlap.repeat(counts, axis=1))
    else:
        stake = error_bars.at_stake_over_radii(distances.repeat(counts, axis=1), nu, dimension)
    crowded, alone = find_components(sites, counts, r, distances, overlap)
    span = max((component.span for component in crowded), default=1)
    rows = max((len(component.site_of_row) for component in crowded), default=1)
    block = int(np.clip(TESTS_AT_ONCE >> (rows - 1).bit_length(), 256, 4096))

    def run(samples: int, progress: tqdm) -> tuple[Floats, Floats]:
        mirrored = (samples + 1) // 2
        strata = _strata(mirrored) if nu else np.empty(0)
        bins = (len(strata) + 1) * REPLICATES
        sums, drawn = np.zeros((n, bins)), np.zeros(bins)
        width = levels_needed(span, dimension) + bool(nu)
        for levels, bin_of in sobol_levels(rng, width, mirrored, REPLICATES, block):
            if nu:
                bin_of = bin_of + REPLICATES * strata.searchsorted(levels[0])
                order = bin_of.astype(np.int16).argsort(kind="stable")
                levels, bin_of = levels.take(order, axis=1), bin_of[order]
            offsets, slack = ball_offsets(levels[bool(nu) :], span, dimension)
            if nu:
                scale = (nu.quantile(levels[0].astype(float)) / r).astype(np.float32)
                offsets, slack = offsets * scale, slack * scale**2
            starts = np.flatnonzero(np.diff(bin_of, prepend=-1))
            found = np.zeros((n, len(starts)))
            for component in crowded:
                shares = _shares(component, offsets, slack)
                found[component.sites] = np.add.reduceat(shares, starts, axis=1) / 2
            sums[:, bin_of[starts] if len(starts) < bins else slice(None)] += found
            drawn += np.bincount(bin_of, minlength=bins)
            progress.update(2 * len(bin_of))
        sums[alone] = np.outer(1 / counts[alone], drawn)
        shape = (-1, REPLICATES)
        weights, residuals = _combine(sums.reshape(n, *shape), drawn.reshape(shape), counts)
        votes = sums.sum(axis=1) / mirrored
        unseen = error_bars.unseen(stake, votes, counts, samples, confidence)
        rounding = SINGLE_PRECISION * weights * bool(crowded)
        return weights, error_bars.half_widths(residuals, unseen, confidence) + rounding

    tests = sum(len(squared) for component in crowded for squared in component.squared)
    return Estimator(run, work=tests / 2 + 20 * (n + span), best_rate=1 if span == 1 else 0.8)
