"""The fast estimator of g_r and f_ν, which speeds up `definition.algorithm_1` and `algorithm_3`.

It is Algorithm 1 with three changes. Every ball uses the same offsets u. They are quasi-random,
and drawn only in the span of the points. And they come in pairs ±u, the second for free: x + u
lies in y's ball exactly when y − u lies in x's. For f_ν each pair has a radius of its own.
"""

from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from ..._core.arrays import Bools, Floats, Ints
from ..._core.norms import pair_distances
from ..._core.radii import Radii
from . import error_bars
from .membership import Component, find_components
from .offsets import ball_offsets, levels_needed, sobol_levels
from .rare_events import BANDS, RareEvents
from .stopping import Estimator

REPLICATES = 16  # Fewer give loose error bars; more give up the evenness of one long sequence.
SINGLE_PRECISION = 2e-7  # The relative error of a sum of float32 shares.
TESTS_AT_ONCE = 2**18  # Keeps a block in the processor's cache.
TILE = 255  # Rows tested at once, so that their count fits a byte.
LARGE = 256  # Elements in a component, from which each ball stops by itself.
MANY_REPLICATES = 64  # For that. They make the bars steady enough to stop by, and t smaller.
LOOK_AGAIN = 1.2  # Times the samples so far.
FIRST_LOOK = 4096  # Samples per ball before any ball may stop. Fewer give rough bars.


@np.errstate()  # Puts the buffer size back on the way out.
def _shares(component: Component, offsets: Floats, slack: Floats) -> Floats:
    """1/depth at +u plus 1/depth at −u, for each site's ball (a row) and each u (a column)."""
    np.setbufsize(256)  # NumPy's larger buffer would halve the speed.
    kind = np.min_scalar_type(len(component.site_of_row))
    ahead = np.zeros((len(component.sites), len(slack)), kind)
    behind = np.zeros((len(component.site_of_row), len(slack)), kind)
    # Adding to bytes is far quicker, so they take the sums for as long as they cannot overflow.
    recent, counts = np.zeros_like(behind, np.uint8), component.counts.tolist()
    for turn, (i, rows, inside) in enumerate(component.memberships(offsets, slack, TILE), start=1):
        ahead[i] += np.add.reduce(inside, axis=0, dtype=np.uint8)
        if counts[i] == 1:
            recent[rows] += inside
        else:
            behind[rows] += inside * kind.type(counts[i])
        if turn % 255 == 0:
            behind += recent
            recent[:] = 0
    behind += recent
    shares = np.reciprocal(ahead, dtype=np.float32)
    shares += np.reciprocal(behind[component.counts.cumsum() - 1], dtype=np.float32)
    return shares


@np.errstate()
def _some_shares(component: Component, offsets: Floats, slack: Floats, sites: Ints) -> Floats:
    """The same for these sites alone. Each costs twice as much, since −u is no longer free."""
    np.setbufsize(256)
    depth = np.zeros((2, len(component.sites), len(slack)), np.uint16)
    for side, signed in zip(depth, (offsets, -offsets), strict=True):
        for i, _, inside in component.memberships(signed, slack, TILE, sites.tolist()):
            side[i] += np.add.reduce(inside, axis=0, dtype=np.uint8)
    return np.reciprocal(depth[:, sites], dtype=np.float32).sum(axis=0)


def _strata(samples: int, nu: Radii) -> Floats:
    """Inner edges of bands of ν's quantiles: narrow at small radii, where weights change fast."""
    each = 1 << (max(samples // REPLICATES, 1).bit_length() - 1)
    bands = min(4 * int(each**0.5), 256)
    edges = np.unique(np.round(np.linspace(0, 1, bands + 1) ** 2 * each)) / each
    # A band's radii count by their union's volume, so cut again any whose radii are unlike.
    ends, scales = nu.quantile(edges), nu.cdf(nu.alpha / 1.5 ** np.arange(1, 90))
    is_wide = (ends[1:] > 2.01 * ends[:-1])[edges[1:-1].searchsorted(scales)]
    return np.union1d(edges[1:-1], scales[is_wide & (scales > 2 / samples)])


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
    sites: Floats,
    counts: Ints,
    radius: float | Radii,
    norm: float,
    rng: np.random.Generator,
    confidence: float,
) -> Estimator:
    """An estimator of the weight of one element on each site: g_r, or f_ν if given a ν."""
    sampler = _Sampler(sites, counts, radius, norm, rng, confidence)
    tests = sum(sum(component.tests) for component in sampler.crowded)
    cost = 1 if norm == 2 else 2 * sites.shape[1]
    is_large = sampler.rows >= LARGE and sampler.nu is None
    work = cost * tests / 2 + 20 * (len(sites) + sampler.span)
    return Estimator(sampler.run, work, sampler.until if is_large else None)


class _Sampler:
    def __init__(
        self,
        sites: Floats,
        counts: Ints,
        radius: float | Radii,
        norm: float,
        rng: np.random.Generator,
        confidence: float,
    ) -> None:
        self.counts, self.norm, self.rng, self.confidence = counts, norm, rng, confidence
        self.dimension, distances = sites.shape[1], pair_distances(sites, norm)
        self.rare = RareEvents(distances, counts, radius, self.dimension, norm)
        self.nu, r = self.rare.nu, self.rare.r
        smallest = float(self.nu.quantile(np.array(0.01))) / r if self.nu else 1
        self.crowded, self.alone = find_components(sites, counts, distances, r, norm, smallest)
        self.span = max((component.span for component in self.crowded), default=1)
        self.rows = max((len(component.site_of_row) for component in self.crowded), default=1)
        self.scale_type: type[np.floating] = np.float32 if smallest > 1e-9 else np.float64

    def run(self, samples: int, progress: tqdm) -> tuple[Floats, Floats]:
        """Every ball gets this many samples."""
        mirrored = (samples + 1) // 2
        strata = _strata(mirrored, self.nu) if self.nu else np.empty(0)
        bins = (len(strata) + 1) * REPLICATES
        sums, drawn = np.zeros((len(self.counts), bins)), np.zeros(bins)
        for offsets, slack, bin_of in self._blocks(mirrored, strata, REPLICATES):
            starts = np.flatnonzero(np.diff(bin_of, prepend=-1))
            found = np.zeros((len(sums), len(starts)))
            for component in self.crowded:
                shares = _shares(component, offsets, slack)
                found[component.sites] = np.add.reduceat(shares, starts, axis=1) / 2
            sums[:, bin_of[starts] if len(starts) < bins else slice(None)] += found
            drawn += np.bincount(bin_of, minlength=bins)
            progress.update(2 * len(bin_of))
        return self._weights(sums, drawn.reshape(-1, REPLICATES), samples)

    def until(self, tol: float, cap: int, progress: tqdm) -> tuple[Floats, Floats, int]:
        """For g_r: sample on, but only in the balls whose bars are wide.

        In a large scene the typical ball needs a small part of what the worst one does.
        """
        n, done, look = len(self.counts), 0, min(FIRST_LOOK, cap)
        sums, samples = np.zeros((n, MANY_REPLICATES)), np.zeros(n, int)
        is_wide = np.ones(n, bool)
        for offsets, slack, _ in self._blocks(cap // 2, np.empty(0), MANY_REPLICATES):
            samples[self.alone] += 2 * len(slack)
            for sites, shares in self._wanted_shares(offsets, slack, is_wide):
                sums[sites] += shares.reshape(len(sites), MANY_REPLICATES, -1).sum(axis=2)
                samples[sites] += 2 * len(slack)
            progress.update(2 * len(slack))
            if (done := done + 2 * len(slack)) >= look:
                means = sums * MANY_REPLICATES / samples[:, None]
                weights, error = self._weights(means, np.ones((1, MANY_REPLICATES)), samples)
                is_wide, look = error > tol, min(int(LOOK_AGAIN * done), cap)
                if not is_wide.any():
                    break
                if weights.max() * self._error_of_total(means, samples) > tol / 2:
                    is_wide[:] = True  # A heavy ball's bar then hangs on all the others.
        return weights, error, done

    def _error_of_total(self, means: Floats, samples: Ints) -> float:
        """The relative half-width of the sum of all the votes."""
        totals = self.counts @ means
        missed = self.counts @ self.rare.in_votes(means.mean(axis=1), samples, self.confidence)
        residuals = np.tile((totals - totals.mean())[:, None] / len(totals), len(means))
        return error_bars.half_widths(
            residuals / totals.mean(), missed / totals.mean(), self.confidence
        )[0]

    def _wanted_shares(
        self, offsets: Floats, slack: Floats, is_wanted: Bools
    ) -> Iterator[tuple[Ints, Floats]]:
        for component in self.crowded:
            wanted = np.flatnonzero(is_wanted[component.sites])
            if 2 * len(wanted) > len(component.sites):
                yield component.sites, _shares(component, offsets, slack)
            elif len(wanted):
                yield component.sites[wanted], _some_shares(component, offsets, slack, wanted)

    def _blocks(
        self, count: int, strata: Floats, replicates: int
    ) -> Iterator[tuple[Floats, Floats, Ints]]:
        """Offsets, their slack, and each one's bin: its replicate within its band of radii."""
        nu, shape = self.nu, (self.span, self.dimension, self.norm)
        block = int(np.clip(TESTS_AT_ONCE >> (self.rows - 1).bit_length(), 1024, 4096))
        width, self.in_bands = levels_needed(*shape) + bool(nu), np.zeros(BANDS, int)
        for levels, bin_of in sobol_levels(self.rng, width, count, replicates, block):
            if nu:
                bin_of = bin_of + replicates * strata.searchsorted(levels[0])
                order = bin_of.astype(np.int16).argsort(kind="stable")
                levels, bin_of = levels.take(order, axis=1), bin_of[order]
            offsets, slack = ball_offsets(levels[bool(nu) :], *shape)
            if nu:
                radii = nu.quantile(levels[0].astype(float))
                self.in_bands += self.rare.bands_of(radii)
                scale = (radii / nu.alpha).astype(self.scale_type)
                offsets, slack = offsets * scale, slack * scale**2
            yield offsets, slack, bin_of

    def _weights(self, sums: Floats, drawn: Floats, samples: int | Ints) -> tuple[Floats, Floats]:
        sums[self.alone] = np.outer(1 / self.counts[self.alone], drawn)
        weights, residuals = _combine(sums.reshape(-1, *drawn.shape), drawn, self.counts)
        unseen = self.rare.in_weights(sums.sum(axis=1) / drawn.sum(), samples, self.confidence)
        if self.nu:
            unseen = np.maximum(unseen, self.rare.in_even_radii(self.in_bands))
        rounding = SINGLE_PRECISION * weights * bool(self.crowded)
        return weights, error_bars.half_widths(residuals, unseen, self.confidence) + rounding
