"""The fast estimator of g_r and f_ν, which speeds up `definition.algorithm_1` and `algorithm_3`.

It is Algorithm 1 with three changes.

1. Every ball uses the same offsets u, so one matrix product serves all the balls.
2. The offsets are Sobol points, and are drawn only in the span of the points. See `offsets`.
3. Each offset u is also used as −u. This second sample is free, because x + u lies in y's ball
   exactly when y − u lies in x's ball, so one test answers both questions.

For f_ν, each pair ±u has a radius of its own. A single sample cannot be normalised, so we gather
similar radii into *strata*, and normalise the votes within each stratum.

The samples belong to independent *replicates*, and the spread between those gives the error bars.
"""

from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from ..arrays import Bools, Floats, Ints
from ..radii import Radii
from . import error_bars
from .error_bars import BANDS
from .estimator import Estimator, Job
from .membership import Component, Rows, find_components
from .offsets import ball_offsets, levels_needed, sobol_levels

# Fewer replicates would give loose error bars, and more would give up the evenness of one long
# Sobol sequence.
REPLICATES = 16
SINGLE_PRECISION = 2e-7  # This is the relative rounding error of a sum of float32 shares.
TESTS_AT_ONCE = 2**18  # A block of this many tests stays in the processor's cache.
SMALLEST_BLOCK = 1024  # With fewer offsets in a block, Python's own overhead would dominate.
LARGEST_BLOCK = 4096
BYTE_MAX = 255  # Counting in bytes is far quicker than in wider integers, but they end here.
MOST_STRATA = 256  # This many are made at first. A few of them may then be cut again.

# Once a component has this many sites, each ball stops as soon as its own bar is narrow enough.
LARGE_COMPONENT = 256
MANY_REPLICATES = 64  # That needs steadier bars, and so more replicates.
FIRST_LOOK = 4096  # No ball stops before this many samples, since fewer give rough bars.
LOOK_AGAIN = 1.2  # We look at the bars again whenever the samples have grown by this factor.


def sobol(job: Job) -> Estimator:
    """An estimator of the weight of one element on each site, under g_r or f_ν."""
    sampler = _Sampler(job)
    sites, dimension = job.points.shape
    tests = sum(sum(component.tests) for component in sampler.crowded)
    # The other norms look at every coordinate in every test. A test serves two samples, and the
    # rest of a sample's cost is that of about 20 tests for each site and each coordinate drawn.
    cost_of_test = 1 if job.norm == 2 else 2 * dimension
    work = cost_of_test * tests / 2 + 20 * (sites + sampler.span)
    if job.nu is None and sampler.most_sites >= LARGE_COMPONENT:
        return Estimator(sampler.run, work, sampler.until)
    return Estimator(sampler.run, work)


class _Sampler:
    """Prepares the scene once, and can then sample it any number of times."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.dimension = job.points.shape[1]
        self.rare = job.rare_events()
        # The smallest radius that matters, as a fraction of r, decides how many digits we need.
        smallest = 1.0
        if job.nu is not None:
            smallest = float(job.nu.quantile(np.array(0.01))) / job.r
        self.scale_type: type[np.floating] = np.float32 if smallest > 1e-9 else np.float64
        self.crowded, self.alone = find_components(
            job.points, job.distances, job.r, job.norm, smallest
        )
        self.span = max((component.span for component in self.crowded), default=1)
        self.most_sites = max((len(component.sites) for component in self.crowded), default=1)
        # For f_ν, this counts the radii of the latest run in each band of `RareEvents`.
        self.radii_in_bands = np.zeros(BANDS, int)

    def run(self, samples: int, progress: tqdm) -> tuple[Floats, Floats]:
        """Draw this many samples in every ball, and return the weights and their half-widths."""
        job = self.job
        pairs = (samples + 1) // 2
        strata = np.empty(0) if job.nu is None else _strata(pairs, job.nu)
        # We keep a separate sum, called a bin, for each replicate in each stratum.
        bins = (len(strata) + 1) * REPLICATES
        sums = np.zeros((len(job.counts), bins))
        drawn = np.zeros(bins)
        self.radii_in_bands[:] = 0
        for offsets, slack, bin_of in self._blocks(pairs, strata, REPLICATES):
            # The offsets come sorted by bin, so `reduceat` can sum each bin from its start.
            starts = np.flatnonzero(np.diff(bin_of, prepend=-1))
            found = np.zeros((len(sums), len(starts)))
            for component in self.crowded:
                shares = _shares(component, job.counts, offsets, slack)
                found[component.sites] = np.add.reduceat(shares, starts, axis=1) / 2
            if len(starts) == bins:  # Every bin occurs, so we can skip the slow indexing.
                sums += found
            else:
                sums[:, bin_of[starts]] += found
            drawn += np.bincount(bin_of, minlength=bins)
            progress.update(2 * len(bin_of))
        self._fill_in_lone_sites(sums, drawn)
        return self._weights(sums, drawn.reshape(-1, REPLICATES), samples)

    def until(self, tol: float, cap: int, progress: tqdm) -> tuple[Floats, Floats, int]:
        """Estimate g_r, and keep sampling only in the balls whose bars are wider than `tol`.

        In a large scene, the typical ball needs far fewer samples than the worst one does.
        """
        n = len(self.job.counts)
        sums = np.zeros((n, MANY_REPLICATES))
        samples = np.zeros(n, int)
        is_wanted = np.ones(n, bool)
        done = 0
        next_look = min(FIRST_LOOK, cap)
        for offsets, slack, _ in self._blocks(cap // 2, np.empty(0), MANY_REPLICATES):
            new_samples = 2 * len(slack)
            samples[self.alone] += new_samples
            for sites, shares in self._wanted_shares(offsets, slack, is_wanted):
                sums[sites] += shares.reshape(len(sites), MANY_REPLICATES, -1).sum(axis=2)
                samples[sites] += new_samples
            progress.update(new_samples)
            done += new_samples
            if done < next_look:
                continue

            # The balls have had different numbers of samples, so we compare their means, as if
            # each replicate had drawn just once.
            means = sums * MANY_REPLICATES / samples[:, None]
            once = np.ones((1, MANY_REPLICATES))
            self._fill_in_lone_sites(means, once)
            weights, error = self._weights(means, once, samples)
            is_wanted = error > tol
            if not is_wanted.any():
                break
            # Every weight is divided by the total. If the total's error alone uses up half of
            # `tol` for the heaviest ball, that ball needs all the others to go on as well.
            if weights.max() * self._error_of_total(means, samples) > tol / 2:
                is_wanted[:] = True
            next_look = min(int(LOOK_AGAIN * done), cap)
        return weights, error, done

    def _error_of_total(self, means: Floats, samples: Ints) -> float:
        """The relative half-width of the sum of all the votes."""
        multiplicity, confidence = self.job.multiplicity, self.job.confidence
        totals = multiplicity @ means
        total = totals.mean()
        votes = means.mean(axis=1)
        missed = multiplicity @ self.rare.in_votes(votes, samples, confidence, families=False)
        # With a copy of the residuals for each site, this bar is as cautious as the weights' are.
        residuals = np.tile((totals - total)[:, None] / len(totals), len(means))
        return error_bars.half_widths(residuals / total, missed / total, confidence)[0]

    def _wanted_shares(
        self, offsets: Floats, slack: Floats, is_wanted: Bools
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield some sites and their shares, until all the wanted sites have been covered."""
        counts = self.job.counts
        for component in self.crowded:
            wanted = np.flatnonzero(is_wanted[component.sites])
            # A site costs twice as much by itself, so past half of them it is cheaper to do all.
            if 2 * len(wanted) > len(component.sites):
                yield component.sites, _shares(component, counts, offsets, slack)
            elif len(wanted) > 0:
                shares = _some_shares(component, counts, offsets, slack, wanted)
                yield component.sites[wanted], shares

    def _blocks(
        self, count: int, strata: Floats, replicates: int
    ) -> Iterator[tuple[Floats, Floats, Ints]]:
        """Yield `count` offsets in blocks, with their slack and their bins, sorted by bin."""
        nu, norm = self.job.nu, self.job.norm
        # We round the rows up to a power of two, so that the size of a block is one as well.
        rows = 2 ** (self.most_sites - 1).bit_length()
        block = int(np.clip(TESTS_AT_ONCE // rows, SMALLEST_BLOCK, LARGEST_BLOCK))
        width = levels_needed(self.span, self.dimension, norm)
        if nu is not None:
            width += 1  # An extra level, which comes first, chooses the radius.
        for levels, replicate in sobol_levels(self.job.rng, width, count, replicates, block):
            if nu is None:
                offsets, slack = ball_offsets(levels, self.span, self.dimension, norm)
                yield offsets, slack, replicate
                continue
            bin_of = replicate + replicates * strata.searchsorted(levels[0])
            order = bin_of.astype(np.int16).argsort(kind="stable")  # This is a quick radix sort.
            levels = levels.take(order, axis=1)
            radii = nu.quantile(levels[0].astype(float))
            self.radii_in_bands += self.rare.bands_of(radii)
            # The components are measured in units of α, so we shrink each offset to its radius.
            offsets, slack = ball_offsets(levels[1:], self.span, self.dimension, norm)
            scale = (radii / nu.alpha).astype(self.scale_type)
            yield offsets * scale, slack * scale**2, bin_of[order]

    def _fill_in_lone_sites(self, sums: Floats, drawn: Floats) -> None:
        """A ball that meets no other needs no tests, since its depth is its count everywhere."""
        sums[self.alone] = np.outer(1 / self.job.counts[self.alone], drawn)

    def _weights(self, sums: Floats, drawn: Floats, samples: int | Ints) -> tuple[Floats, Floats]:
        """The weights and their half-widths, from each site's sum of shares in each bin."""
        job = self.job
        weights, residuals = _combine(sums.reshape(-1, *drawn.shape), drawn, job.multiplicity)
        votes = sums.sum(axis=1) / drawn.sum()
        unseen = self.rare.in_weights(votes, samples, job.confidence)
        if job.nu is not None:
            unseen = np.maximum(unseen, self.rare.in_even_radii(self.radii_in_bands))
        error = error_bars.half_widths(residuals, unseen, job.confidence)
        if self.crowded:  # Only the shares in a component were summed in single precision.
            error = error + SINGLE_PRECISION * weights
        return weights, error


class _Tally:
    """Counts the elements that hold each sample, when `counts[i]` elements sit on site i."""

    def __init__(self, counts: Ints) -> None:
        self.type = np.min_scalar_type(counts.sum())  # The narrowest integers are the quickest.
        self.counts = counts.astype(self.type)
        self.has_copies = counts.max() > 1

    def depth(self, rows: Rows, inside: Ints) -> Ints:
        """The depth of each sample (a column of `inside`) among at most `BYTE_MAX` sites."""
        sites = np.add.reduce(inside, axis=0, dtype=np.uint8)
        if not self.has_copies:
            return sites
        # Multiplying is slower than counting, so we do it only for the sites that have copies.
        copies = self.counts[rows] - 1
        copied = copies.nonzero()[0]
        return sites + np.einsum("i,ik->k", copies[copied], inside[copied])


def _shares(component: Component, counts: Ints, offsets: Floats, slack: Floats) -> Floats:
    """1/depth at x + u plus 1/depth at x − u, for each site x (a row) and offset u (a column).

    When y's ball holds x + u, we add y to the depth at x + u, and also x to the depth at y − u.
    """
    tally = _Tally(counts[component.sites])
    depth_at_plus, depth_at_minus = np.zeros((2, len(component.sites), len(slack)), tally.type)
    # We count in bytes where we can, and empty them into the real depths before they overflow.
    recent = np.zeros_like(depth_at_minus, np.uint8)
    memberships = component.memberships(offsets, slack, tile=BYTE_MAX)
    for turn, (i, rows, inside) in enumerate(memberships, start=1):
        depth_at_plus[i] += tally.depth(rows, inside)
        if tally.counts[i] == 1:
            recent[rows] += inside
        else:
            depth_at_minus[rows] += inside * tally.counts[i]
        if turn % BYTE_MAX == 0:
            depth_at_minus += recent
            recent[:] = 0
    depth_at_minus += recent
    shares = np.reciprocal(depth_at_plus, dtype=np.float32)
    shares += np.reciprocal(depth_at_minus, dtype=np.float32)
    return shares


def _some_shares(
    component: Component, counts: Ints, offsets: Floats, slack: Floats, sites: Ints
) -> Floats:
    """The rows of `_shares` for these sites alone.

    The depth at x − u was free only because all the other balls were tested too. Here it needs
    tests of its own, so each site costs twice as much.
    """
    tally = _Tally(counts[component.sites])
    depths = np.zeros((2, len(component.sites), len(slack)), tally.type)
    for depth, signed_offsets in zip(depths, (offsets, -offsets), strict=True):
        memberships = component.memberships(signed_offsets, slack, BYTE_MAX, sites.tolist())
        for i, rows, inside in memberships:
            depth[i] += tally.depth(rows, inside)
    return np.reciprocal(depths[:, sites], dtype=np.float32).sum(axis=0)


def _strata(samples: int, nu: Radii) -> Floats:
    """The boundaries between the strata of radii, as levels of ν's cdf between 0 and 1."""
    # We round down to a power of two. That many Sobol points put exactly one in each step of
    # 1/per_replicate, so strata that end on those steps get exactly their share of the samples.
    per_replicate = 2 ** (max(samples // REPLICATES, 1).bit_length() - 1)
    strata = min(4 * int(per_replicate**0.5), MOST_STRATA)
    # Squaring makes the strata narrow at small radii, where the weights change fastest.
    squares = np.linspace(0, 1, strata + 1) ** 2
    edges = np.unique(np.round(squares * per_replicate)) / per_replicate
    boundaries = edges[1:-1]

    # Normalising a stratum as a whole favours the radii at which the total vote is large, which
    # is harmless only if its radii are alike. So if they differ by more than a factor of 2 (with
    # a margin for rounding), we cut the stratum again at α/1.5, α/1.5², and so on to about 1e-16·α.
    radii = nu.quantile(edges)
    is_wide = radii[1:] > 2.01 * radii[:-1]
    cuts = nu.cdf(nu.alpha / 1.5 ** np.arange(1, 90))
    is_in_wide_stratum = is_wide[boundaries.searchsorted(cuts)]
    has_samples_below = cuts > 2 / samples
    return np.union1d(boundaries, cuts[is_in_wide_stratum & has_samples_below])


def _combine(sums: Floats, drawn: Floats, multiplicity: Ints) -> tuple[Floats, Floats]:
    """Normalise each stratum by itself, and average. Returns the weights and their residuals.

    The axes of `sums` are site, stratum and replicate. `drawn` counts the offsets by stratum and
    replicate. For g_r there is just one stratum.
    """
    is_used = drawn.any(axis=1)
    if not is_used.all():
        sums = sums[:, is_used]
        drawn = drawn[is_used]
    totals = np.tensordot(multiplicity, sums, 1)  # This adds up the votes of all the elements.
    mass = drawn.sum(axis=1) / drawn.sum()
    by_stratum = sums.sum(axis=2) / totals.sum(axis=1)
    weights = by_stratum @ mass

    # A replicate pulls a weight in two ways. It may disagree with the others within a stratum,
    # as in `error_bars.ratio_residuals`, and it may have drawn some strata more often than others.
    scale = mass / totals.sum(axis=1)
    within_strata = scale @ sums - (by_stratum * scale) @ totals
    between_strata = (by_stratum - weights[:, None]) @ drawn / drawn.sum()
    residuals = (within_strata + between_strata).T
    return weights, residuals[drawn.any(axis=0)]  # A very short run leaves some replicates empty.
