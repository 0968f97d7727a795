"""Error bars that hold for all the weights at once.

The samples are dealt into independent groups. If the groups disagree about a weight, that weight
is uncertain. A group's *residual* is the amount by which it pulls the estimate up or down, so the
residuals of all the groups sum to about zero, and their squares sum to about the variance.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, stdtrit

from ..arrays import Floats, Ints, row_blocks
from ..distances import distance_sharing, shared_fraction
from ..radii import Radii
from ..weights import EXACT_ERROR

# Student's t assumes that the groups' means are normal. They are a little skewed, so we widen
# the bars by this factor.
SKEW_ALLOWANCE = 1.08


def half_widths(residuals: Floats, other_error: Floats, confidence: float) -> Floats:
    """The half-width of each weight's error bar.

    `residuals` has a row for each group and a column for each weight. `other_error` is a
    half-width from an independent source, such as the regions that no sample has hit.
    """
    groups, n = residuals.shape
    if groups < 2:  # One group has no spread, so all we know is that weights lie in [0, 1].
        return np.ones(n)
    standard_error = np.sqrt((residuals**2).sum(axis=0) * groups / (groups - 1))
    # Bonferroni's correction divides the chance of failure among the n bars. Two weights count
    # as one, because they sum to 1 and so are always wrong by the same amount.
    comparisons = 1 if n == 2 else n
    t = stdtrit(groups - 1, 1 - (1 - confidence) / (2 * comparisons))  # A quantile of Student's t.
    # Independent errors add like the sides of a right triangle.
    combined = np.hypot(SKEW_ALLOWANCE * t * standard_error, other_error)
    return np.minimum(combined + EXACT_ERROR, 1)


def ratio_residuals(sums: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """The weights and their residuals, from the sums of 1/depth by group (row) and ball (column).

    A weight is one ball's sum divided by the total. A group therefore pulls the weight up if it
    gives that ball more than the weight's share of the group's own total.
    """
    totals = sums @ counts
    weights = sums.sum(axis=0) / totals.sum()
    residuals = (sums - np.outer(totals, weights)) / totals.sum()
    return weights, residuals


# The rest of this file allows for what the samples may have missed, which their spread cannot tell.
#
# Two balls that barely meet share a thin *lens*. Two near clones each keep a thin *crescent* that
# the other does not cover. If no sample falls in such a region, all the samples agree, and their
# spread claims an error of zero although the estimate is wrong. For f_ν the same can happen with
# a band of radii that has little mass.
#
# The distance between two balls tells how much they overlap, so we can judge how much such regions
# could matter, and widen the error bars by that much. These are rules of thumb, and not proven
# bounds. The tests check that the bars cover the true weights as often as they promise.


UNDERCOUNT = 1.25  # `_at_stake` is only approximate, so we allow a quarter more.
PLENTY = 0.01  # Once this much of a vote is at stake, the exact figure makes no difference.
FEW_SAMPLES = 32  # Fewer samples than this may all fall in one wide region, and show no spread.
ROUGHNESS = 2  # Our guess at g_r in a band of radii is rough, so we double the error it predicts.
BANDS = 64  # The radii are divided into this many bands, of equal width on a logarithmic scale.
# Near clones form a *family* if their crescents are at most this many times as large as a region
# that could be missed. The factor is above 1 because a voter must lie in many crescents at once
# to leave the whole family, and the region where that happens is smaller than any one of them.
FAMILY_REGIONS = 4
FAMILY_SHARE_OF_BALL = 0.03  # However few the samples are, a wider crescent makes no family.


class Bands(NamedTuple):
    """Bands of radii, and a guess at g_r with a row for each ball and a column for each band."""

    upper_edges: Floats
    masses: Floats
    guess: Floats


class RareEvents:
    """The errors that unsampled regions could cause in some balls.

    `distances` has a row for each of these balls and a column for each site. A ball's *stake* is
    the part of its vote that depends on lenses and crescents. `Job` explains `multiplicity`.
    """

    def __init__(
        self,
        distances: Floats,
        counts: Ints,
        radius: float | Radii,
        dimension: int,
        norm: float = 2,
        multiplicity: Ints | None = None,
    ) -> None:
        self.distances = distances
        self.counts = counts
        self.least_depth = counts[distances.argmin(axis=1)]  # These sit on the ball's own site.
        self.multiplicity = counts if multiplicity is None else multiplicity
        self.dimension = dimension
        self.norm = norm
        self.nu = radius if isinstance(radius, Radii) else None
        self.r = radius.alpha if isinstance(radius, Radii) else radius
        blocks = [distances[rows] for rows in row_blocks(*distances.shape)]
        self.stake = np.concatenate([self._stake(rows) for rows in blocks])

    def in_votes(
        self, votes: Floats, samples: int | Ints, confidence: float, families: bool = True
    ) -> Floats:
        """How far each vote could be off because no sample fell in some thin region.

        The error is at most the size of the region times the change of 1/depth in it, and it is
        also at most the ball's stake.
        """
        # All k samples miss a part p of the ball with probability about exp(−pk). Setting that
        # equal to the chance of failure allowed for each ball gives the largest p to fear.
        missable = np.log(len(votes) / (1 - confidence)) / samples
        # We guess how far 1/depth may rise there: by 1/2 in a lone ball, and less in a crowd.
        # Exact copies divide every share among themselves, and so they divide the rise too.
        rise = np.cbrt(votes * self.least_depth) / (2 * self.least_depth)
        if families:
            # The rims of a family nearly coincide, so a voter leaves all its balls at once. We
            # allow the usual depth, 1/vote, to fall by twice the size of the family.
            family = self._largest_family(float(np.min(missable)))
            if family > 2:
                depth_outside = np.maximum(1 / votes - 2 * family, self.least_depth)
                rise = np.maximum(rise, 1 / depth_outside - votes)
        missed = np.minimum(UNDERCOUNT * self.stake, missable * rise)
        if np.min(samples) < FEW_SAMPLES:
            # The spread cannot be trusted at all, so the stake stands in for the variance.
            missed = np.maximum(missed, np.sqrt(np.minimum(self.stake, 1) * missable))
        return missed

    def in_weights(
        self, votes: Floats, samples: int | Ints, confidence: float, families: bool = True
    ) -> Floats:
        """How far each weight could be off because no sample fell in some thin region.

        A weight is a vote divided by the total of the votes. It is therefore moved by an error
        in its own vote, and also by errors in the others. We take the larger of the two effects.
        """
        total = self.multiplicity @ votes
        weights = votes / total
        missed = self.in_votes(votes, samples, confidence, families)
        from_itself = missed * (1 - self.multiplicity * weights)
        # What one member of a family gains at the rim, the others do not. So the total of the
        # votes needs the allowance for families only once, although each vote by itself needs it.
        in_total = self.multiplicity * self.in_votes(votes, samples, confidence, families=False)
        from_others = weights * np.maximum(
            in_total.sum() - in_total, (self.multiplicity * missed).max()
        )
        return np.maximum(from_itself, from_others) / total

    def bands_of(self, radii: Floats) -> Ints:
        """How many of these radii fall in each band."""
        below_each_edge = np.sort(radii).searchsorted(self._bands.upper_edges[:-1], "right")
        return np.diff(below_each_edge, prepend=0, append=len(radii))

    def in_random_radii(self, drawn: Ints) -> Floats:
        """The standard error that stays hidden if random radii show less variety than ν has.

        `drawn` counts the radii in each band. We compare the variance of our guess at g_r under
        ν with its variance over the radii that were drawn.
        """
        _, masses, guess = self._bands
        shortfall = masses - drawn / drawn.sum()
        squared_deviations = (guess - (guess @ masses)[:, None]) ** 2
        hidden_variance = (squared_deviations @ shortfall).clip(min=0)
        return self._worst_for_all(np.sqrt(hidden_variance / drawn.sum()))

    def in_even_radii(self, drawn: Ints) -> Floats:
        """The error that arises if evenly spread radii hit some bands too seldom or too often."""
        _, masses, guess = self._bands
        shortfall = masses - drawn / drawn.sum()
        return ROUGHNESS * self._worst_for_all(np.abs(guess @ shortfall))

    def _worst_for_all(self, errors: Floats) -> Floats:
        """Give every weight the worst relative error, since the guess cannot tell which is off."""
        weights = self._bands.guess @ self._bands.masses
        return (errors / weights).max() * weights

    @cached_property
    def _bands(self) -> Bands:
        """Divide the radii into bands, and guess g_r in each of them without sampling.

        A vote is the mean of 1/depth, and we guess that it is one over the mean depth. The mean
        depth in a ball is easy to find: it is the sum of the ball's overlaps with all the balls.
        """
        assert self.nu is not None
        # Below half the closest distance no balls meet, so one band serves all those radii. The
        # same goes for radii far below any that ν is likely to give.
        closest = self.distances.min(where=self.distances > 0, initial=self.r)
        unlikely = float(self.nu.quantile(np.array(1e-9))) / 1000
        edges = np.geomspace(max(closest / 2, unlikely), self.r, BANDS)
        masses = np.diff(self.nu.cdf(edges), prepend=0)

        # For each ball, we count the elements by the band in which their balls first meet it.
        # An extra column takes those that never do.
        neighbours = np.zeros((len(self.distances), BANDS + 1))
        for rows in row_blocks(*self.distances.shape):
            band = (2 * edges).searchsorted(self.distances[rows])
            # Each row gets its own range of bins, so that one `bincount` serves all the rows.
            band += (BANDS + 1) * np.arange(len(band))[:, None]
            counts = np.tile(self.counts, len(band))
            found = np.bincount(band.ravel(), counts, neighbours[rows].size)
            neighbours[rows] = found.reshape(len(band), -1)

        # An overlap depends only on distance/radius. The edges grow by a constant factor, so
        # this ratio depends only on how many bands apart the two are. The 0.5 puts a distance
        # in the middle of its band.
        growth = edges[1] / edges[0]
        bands_apart = np.arange(1 - BANDS, BANDS)
        overlap = shared_fraction(2 * growth ** (bands_apart - 0.5), 1, self.dimension)
        # In this table a row is a band of distances, and a column is a band of radii.
        table = overlap[np.subtract.outer(range(BANDS), range(BANDS)) + BANDS - 1]
        table[0] = 1  # The first band holds the ball itself and its clones.
        mean_depth = neighbours[:, :-1] @ table
        votes = 1 / mean_depth
        return Bands(edges, masses, votes / (self.multiplicity @ votes))

    def _largest_family(self, missable: float) -> int:
        """The size of the largest family, if the samples can miss this part of a ball."""
        usual_radius = self.r if self.nu is None else float(self.nu.quantile(np.array(0.5)))
        crescent = min(missable * FAMILY_REGIONS, FAMILY_SHARE_OF_BALL)
        # In the other norms a crescent depends on the direction, and may be as thin as on a line.
        dimension = self.dimension if self.norm == 2 else 1
        reach = usual_radius * distance_sharing(1 - crescent, dimension)
        blocks = row_blocks(*self.distances.shape)
        return max(((self.distances[rows] <= reach) @ self.counts).max() for rows in blocks)

    def _stake(self, distances: Floats) -> Floats:
        """The stake of each of these balls. For f_ν it is averaged over the radii."""
        if self.nu is None:
            return self._at_stake(distances, self.r)
        # Thin regions arise at the two ends of ν. The logistic function makes 40 steps that
        # crowd towards the quantiles 0 and 1, and come within a millionth of both.
        edges = expit(np.linspace(-14, 14, 41))
        masses = np.diff(edges)
        radii = self.nu.quantile((edges[1:] + edges[:-1]) / 2)
        stake = np.zeros(len(distances))
        meets_another = ((distances > 0) & (distances < 2 * self.r)).any(axis=1)
        undecided = np.flatnonzero(meets_another)
        # The heaviest steps come first, so that most balls soon have plenty and can be left out.
        for k in np.argsort(-masses):
            stake[undecided] += masses[k] * self._at_stake(distances[undecided], radii[k])
            undecided = undecided[stake[undecided] < PLENTY]
            if len(undecided) == 0:
                break
        return np.where(stake < PLENTY, stake, 1)

    def _at_stake(self, distances: Floats, r: float) -> Floats:
        """Roughly how much of each ball's vote depends on lenses and crescents, at radius r.

        A neighbour that covers more than half the ball leaves a crescent, and any other makes
        a lens. Between the depths k and k + 1, a voter's share changes by 1/(k(k + 1)).
        """
        nearest_first = distances.argsort(axis=1)  # Each ball is its own nearest.
        counts = self.counts[nearest_first]
        overlap = self._overlap(np.take_along_axis(distances, nearest_first, axis=1), r)
        covers_most = overlap > 0.5
        # In a lens, the depth is one more than usual.
        depth = np.vecdot(counts, covers_most)
        from_lenses = np.vecdot(counts, np.where(covers_most, 0, overlap)) / (depth * (depth + 1))
        # We suppose that each crescent lies inside the next wider one. A voter in the crescent
        # that a site leaves is then held only by the sites that are nearer than that one.
        crescents = np.where(covers_most, 1 - overlap, 0)[:, 1:]
        rises = -np.diff(1 / counts.cumsum(axis=1))
        return from_lenses + np.vecdot(crescents, rises)

    def _overlap(self, distances: Floats, r: float) -> Floats:
        """The part of a ball that another covers, or a figure that puts no less at stake.

        Only in the 2-norm does the distance δ decide the overlap. In any norm, two balls share at
        least the ball of radius r − δ/2 halfway between them, and at most what they would share
        on a line. We take the first for a crescent and the second for a lens.
        """
        if self.norm == 2:
            return shared_fraction(distances, r, self.dimension)
        most = np.maximum(1 - distances / (2 * r), 0)
        least = most**self.dimension
        return np.where(least > 0.5, least, np.minimum(most, 0.5))
