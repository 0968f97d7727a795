"""What the samples may have missed, which their own spread cannot tell.

A thin lens or crescent may get no sample at all, and so may a band of radii that has little mass.
How much they could matter follows from the overlaps of the pairs, which are known exactly.
"""

from functools import cached_property

import numpy as np
from scipy.special import expit

from ..._core.arrays import Floats, Ints, row_blocks
from ..._core.radii import Radii
from ..exact.neighbours import distance_sharing, shared_fraction

UNDERCOUNT = 1.25  # `_at_stake` is rough, so allow a quarter more.
PLENTY = 0.01  # With this much of a vote at stake, the exact figure makes no difference.
FEW_SAMPLES = 32  # So few may all fall in one wide region, and then have no spread.
ROUGHNESS = 2  # Of the guess at g_r in a band.
BANDS = 64  # Of radii, even on a log scale.


class RareEvents:
    """For the balls whose distances to all the sites are the rows of `distances`."""

    def __init__(
        self,
        distances: Floats,
        counts: Ints,
        radius: float | Radii,
        dimension: int,
        norm: float = 2,
    ) -> None:
        self.distances, self.counts, self.dimension = distances, counts, dimension
        self.nu = radius if isinstance(radius, Radii) else None
        self.r = radius.alpha if isinstance(radius, Radii) else radius
        blocks = [distances[rows] for rows in row_blocks(len(distances), int(counts.sum()))]
        self.stake = np.concatenate([self._stake(rows, norm) for rows in blocks])

    def in_votes(
        self, votes: Floats, samples: int | Ints, confidence: float, families: bool = True
    ) -> Floats:
        """How far each vote could be off because no sample fell in some thin region.

        Such a region would hardly have been missed if it held several samples' worth of the ball.
        """
        several = np.log(len(votes) / (1 - confidence)) / samples
        # How far 1/depth may rise there. A family's rims coincide, so it is left all at once.
        rise = np.cbrt(votes) / 2
        if families and (family := self._largest_family(float(np.min(several)))) > 2:
            rise = np.maximum(rise, 1 / np.maximum(1 / votes - 2 * family, 1) - votes)
        missed = np.minimum(UNDERCOUNT * self.stake, several * rise)
        if np.min(samples) < FEW_SAMPLES:
            missed = np.maximum(missed, np.sqrt(np.minimum(self.stake, 1) * several))
        return missed

    def in_weights(
        self, votes: Floats, samples: int | Ints, confidence: float, families: bool = True
    ) -> Floats:
        """The same for the weights, which a vote moves directly and through the total."""
        counts, total = self.counts, self.counts @ votes
        missed, weights = self.in_votes(votes, samples, confidence, families), votes / total
        from_others = weights * (counts @ missed - counts * missed)
        return np.maximum(missed * (1 - counts * weights), from_others) / total

    def bands_of(self, radii: Floats) -> Ints:
        """How many of these radii fall in each band."""
        return np.diff(
            np.sort(radii).searchsorted(self._bands[0][:-1], "right"), prepend=0, append=len(radii)
        )

    def in_random_radii(self, drawn: Ints) -> Floats:
        """The standard error that the radii drawn hide, by showing less variety than ν has."""
        _, masses, guess = self._bands
        variance = (guess - (guess @ masses)[:, None]) ** 2 @ (masses - drawn / drawn.sum())
        return self._for_all(np.sqrt(variance.clip(min=0) / drawn.sum()))

    def in_even_radii(self, drawn: Ints) -> Floats:
        """The error from the bands that evenly spread radii have missed, or hit too often."""
        _, masses, guess = self._bands
        return ROUGHNESS * self._for_all(np.abs(guess @ (masses - drawn / drawn.sum())))

    def _for_all(self, errors: Floats) -> Floats:
        """The guess is too rough to tell which weight is off, so each takes the worst share."""
        weights = self._bands[2] @ self._bands[1]
        return (errors / weights).max() * weights

    @cached_property
    def _bands(self) -> tuple[Floats, Floats, Floats]:
        """Bands of radii: their upper edges, their masses, and a guess at g_r in each.

        The guess gives each ball one over its mean depth.
        """
        assert self.nu is not None
        closest = self.distances.min(where=self.distances > 0, initial=self.r)
        low = max(closest / 2, float(self.nu.quantile(np.array(1e-9))) / 1000)
        edges = np.geomspace(low, self.r, BANDS)
        masses = np.diff(self.nu.cdf(edges), prepend=0)
        neighbours = np.zeros((len(self.distances), BANDS + 1))
        for rows in row_blocks(*self.distances.shape):
            band = (2 * edges).searchsorted(self.distances[rows])
            band += (BANDS + 1) * np.arange(len(band))[:, None]
            counts = np.tile(self.counts, len(band))
            found = np.bincount(band.ravel(), counts, neighbours[rows].size)
            neighbours[rows] = found.reshape(len(band), -1)
        # The overlap of a band of distances at a band of radii depends only on their ratio.
        apart = np.arange(1 - BANDS, BANDS)
        overlap = shared_fraction(2 * (edges[1] / edges[0]) ** (apart - 0.5), 1, self.dimension)
        kernel = overlap[np.subtract.outer(range(BANDS), range(BANDS)) + BANDS - 1]
        kernel[0] = 1
        votes = 1 / (neighbours[:, :-1] @ kernel)
        return edges, masses, votes / (self.counts @ votes)

    def _largest_family(self, missable: float) -> int:
        """The most elements whose crescents are thin even beside a region that can be missed."""
        usual = float(self.nu.quantile(np.array(0.5))) if self.nu else self.r
        tight = usual * distance_sharing(1 - min(missable / 8, 0.03), self.dimension)
        blocks = row_blocks(*self.distances.shape)
        return max(((self.distances[rows] <= tight) @ self.counts).max() for rows in blocks)

    def _stake(self, distances: Floats, norm: float) -> Floats:
        is_open = ((distances > 0) & (distances < 2 * self.r)).any(axis=1)
        if norm != 2:  # These overlaps have no formula, so assume the worst.
            return is_open.astype(float)
        if self.nu is None:
            return self._at_stake(distances, self.r)
        # Thin regions arise at ν's two ends, so the nodes crowd there.
        edges = expit(np.linspace(-14, 14, 41))
        masses, radii = np.diff(edges), self.nu.quantile((edges[1:] + edges[:-1]) / 2)
        stake, open_rows = np.zeros(len(distances)), np.flatnonzero(is_open)
        for k in np.argsort(-masses):
            stake[open_rows] += masses[k] * self._at_stake(distances[open_rows], radii[k])
            open_rows = open_rows[stake[open_rows] < PLENTY]
            if not len(open_rows):
                break
        return np.where(stake < PLENTY, stake, 1)

    def _at_stake(self, distances: Floats, r: float) -> Floats:
        """About how much of each ball's vote hangs on lenses and crescents.

        A thin lens adds one to the usual depth. The crescents are taken to nest, so that the
        k-th thinnest leaves a depth of k.
        """
        overlap = shared_fraction(distances, r, self.dimension).repeat(self.counts, axis=1)
        mostly = overlap > 0.5
        depth = mostly.sum(axis=1)
        lenses = np.where(mostly, 0, overlap).sum(axis=1) / (depth * (depth + 1))
        crescents = 1 - np.sort(overlap, axis=1)[:, -2::-1]
        k = np.arange(1, overlap.shape[1])
        return lenses + np.where(crescents < 0.5, crescents, 0) @ (1 / (k * (k + 1)))
