"""The fast estimator of g_r and f_ν.

It is Algorithm 1 with three changes. Every ball uses the same offsets u. They are quasi-random,
and drawn only in the span of the points. And no sample is ever built: x + u lies in y's ball when

    2u·y − |x − y|²  ≥  2u·x − (r² − |u|²),

so one matrix product serves all the tests. For f_ν each offset comes with a radius of its own.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist, squareform

from .._exact.neighbours import islands, shared_fraction
from .._points import Floats, Ints
from .._progress import Progress
from .._radii import Radii
from . import error_bars
from .effort import Estimator
from .offsets import ball_offsets, levels_needed, sobol_levels

REPLICATES = 16
NEGLIGIBLE_OVERLAP = 1e-9
SINGLE_PRECISION = 2e-7


class Island(NamedTuple):
    """Balls that overlap only each other, in units of the largest radius."""

    sites: Ints
    doubled: Floats  # Twice each site's coordinates along the island's principal axes.
    own_row: Ints  # Rows stand for elements, so a site with clones has several.
    site_of_row: Ints
    neighbours: list[Ints | slice]  # For each site, the rows that can reach into its ball,
    squared: list[Floats]  # and their squared distances.


def _island(sites: Ints, points: Floats, counts: Ints, distances: Floats, near: Floats) -> Island:
    axes, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    span = max(1, np.count_nonzero(spread > 1e-9))
    site_of_row = np.repeat(np.arange(len(sites)), counts)
    squared = (distances**2).astype(np.float32)[:, site_of_row, None]
    # Picking rows out costs a copy, which pays only if it skips many.
    neighbours: list[Ints | slice] = [
        slice(None) if 3 * np.count_nonzero(row) > 2 * len(row) else np.flatnonzero(row)
        for row in near[:, site_of_row]
    ]
    return Island(
        sites,
        (2 * axes[:, :span] * spread[:span]).astype(np.float32),
        counts.cumsum() - counts,
        site_of_row,
        neighbours,
        [row[chosen] for row, chosen in zip(squared, neighbours, strict=True)],
    )


def _depths(island: Island, offsets: Floats, slack: Floats) -> Ints:
    """The depth of each sample (a column) in each site's ball (a row). `slack` is r² − |u|²."""
    along = island.doubled @ offsets[: island.doubled.shape[1]]
    bar = along - slack
    if len(island.site_of_row) > len(along):
        along = along[island.site_of_row]
    depths = np.empty(bar.shape, np.min_scalar_type(len(along)))
    for i, (rows, squared) in enumerate(zip(island.neighbours, island.squared, strict=True)):
        inside = along[rows] - squared >= bar[i]
        np.add.reduce(inside.view(np.uint8), axis=0, dtype=depths.dtype, out=depths[i])
    return depths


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
    distances, fraction = squareform(condensed), squareform(shared_fraction(condensed, r, dimension))
    if nu is None:
        rare = error_bars.rare_share(fraction)
    else:
        rare = error_bars.rare_share_over_radii(distances, nu, dimension)
    near = (fraction > NEGLIGIBLE_OVERLAP) | np.eye(n, dtype=bool)
    crowded = [
        _island(i, (sites[i] - sites[i[0]]) / r, counts[i], distances[i][:, i] / r, near[i][:, i])
        for i in islands(n, np.argwhere(near))
        if len(i) > 1
    ]
    span = max((island.doubled.shape[1] for island in crowded), default=1)
    rows = max((len(island.site_of_row) for island in crowded), default=1)
    block = int(np.clip(2 ** (18 - (rows - 1).bit_length()), 512, 4096))
    is_alone = near.sum(axis=1) == 1

    def run(samples: int, progress: Progress) -> tuple[Floats, Floats]:
        strata = _strata(samples) if nu else np.empty(0)
        bins = (len(strata) + 1) * REPLICATES
        sums, drawn = np.zeros((n, bins)), np.zeros(bins)
        width = levels_needed(span, dimension) + bool(nu)
        for levels, bin_of in sobol_levels(rng, width, samples, REPLICATES, block):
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
            for island in crowded:
                shares = np.reciprocal(_depths(island, offsets, slack), dtype=np.float32)
                found[island.sites] = np.add.reduceat(shares, starts, axis=1)
            sums[:, bin_of[starts] if len(starts) < bins else slice(None)] += found
            drawn += np.bincount(bin_of, minlength=bins)
            progress.advance(len(bin_of))
        sums[is_alone] = np.outer(1 / counts[is_alone], drawn)
        shape = (-1, REPLICATES)
        weights, residuals = _combine(sums.reshape(n, *shape), drawn.reshape(shape), counts)
        unseen = error_bars.unseen(rare, sums.sum(axis=1) / samples, counts, samples, confidence)
        rounding = SINGLE_PRECISION * weights * bool(crowded)
        return weights, error_bars.half_widths(residuals, unseen, confidence) + rounding

    tests = sum(len(squared) for island in crowded for squared in island.squared)
    return Estimator(run, work=tests + 20 * (n + span), best_rate=1 if span == 1 else 0.8)
