"""Votes above three dimensions, for the two kinds of scene that have exact ones.

A *flat* set spans only k = 2 or 3 dimensions of the larger space. Each slice of the space parallel
to that span cuts the balls in equal balls of k dimensions. So a vote is the average, over the
slices, of the vote in k dimensions at those balls' radius s. Weighted by their volume, the slices
have (s/r)² ~ Beta(k/2 + 1, (d − k)/2).

If no three balls meet, every voter lies in one ball or in the lens of two, and the size of a lens
has a closed form in any dimension.
"""

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import betainc, betaincinv

from ..arrays import Floats, Ints, row_blocks
from ..distances import overlapping_pairs, shared_fraction
from ..points import merge_clones
from ..radii import Radii
from .arcs import plane_votes
from .quadrature import average
from .spheres import space_votes

FLAT_SET_ERROR = 2e-8  # The integral over the slices aims at this.


def flatten(sites: Floats, r: float) -> tuple[Floats, float] | None:
    """Give the sites coordinates in the two or three dimensions that they span.

    Also returns a bound on how much that changes a vote. Returns None if they span more.
    """
    offsets = sites - sites[0]
    axes = np.linalg.svd(offsets, full_matrices=False).Vh  # The principal axes, widest first.
    for span in (2, 3):
        flat = offsets @ axes[:span].T
        # Moving a ball by ε changes at most a fraction of about ε√d / r of it.
        thickness = np.linalg.norm(offsets - flat @ axes[:span], axis=1).max()
        harm = float(thickness * np.sqrt(sites.shape[1]) / r)
        if harm <= FLAT_SET_ERROR:
            return flat, harm
    return None


def flat_votes(flat: Floats, counts: Ints, r: float, dimension: int) -> tuple[Floats, float]:
    """Each site's vote in a space of this dimension, and an estimate of the largest error."""
    sites, _, site_of = merge_clones(flat)  # Flattening can make near clones equal.
    counts = np.bincount(site_of, counts).astype(int)
    span = flat.shape[1]
    a, b = span / 2 + 1, (dimension - span) / 2
    slices = Radii(
        r,
        lambda s: betainc(a, b, np.minimum(s / r, 1) ** 2),
        lambda level: r * np.sqrt(betaincinv(a, b, level)),
    )
    pairs = overlapping_pairs(sites, r)

    def votes_at(radii: Floats) -> Floats:
        if span == 2:
            return plane_votes(sites, counts, pairs, radii)
        return space_votes(sites, counts, radii)

    cost = len(sites) + 2 * len(pairs)
    kinks = pdist(sites) / 2  # The radii at which two balls begin to overlap.
    votes, error = average(votes_at, slices, kinks, FLAT_SET_ERROR, cost)
    return votes[site_of], error


def three_balls_meet(distances: Floats, sites: Ints, r: float) -> bool:
    """Whether three of the balls overlap, that is, their centres fit strictly inside one ball."""
    for i in sites:
        near = sites[(distances[i, sites] < 2 * r) & (sites != i)]
        to_i = (distances[i, near] / r) ** 2  # All lengths below are squared, in units of r².
        # A triangle that fits has a side shorter than √3·r, so we try only such sides i–j.
        # Either there are few of them, or the scene is crowded and we soon find a triangle.
        for j in np.flatnonzero((to_i < 3) & (near > i)):
            to_j = np.minimum(distances[near[j], near] / r, 2) ** 2
            a, b, c = np.sort([np.full(len(near), to_i[j]), to_i, to_j], axis=0)
            # The sides are a ≤ b ≤ c. An acute triangle fits if its circumradius is below 1, and
            # that radius squared is abc / (4ab − (a + b − c)²). It always fits if c < 3, which
            # settles tiny triangles, whose products would underflow.
            is_acute = c < a + b
            circumcircle_fits = (c < 3) | (a * b * c < 4 * a * b - (a + b - c) ** 2)
            # Any other triangle fits if its longest side is shorter than a diameter.
            fits = np.where(is_acute, circumcircle_fits, c < 4)
            fits[j] = False  # The third corner must not be j itself.
            if fits.any():
                return True
    return False


def pairwise_votes(
    distances: Floats, sites: Ints, counts: Ints, r: float, dimension: int
) -> Floats:
    """Each site's vote: its whole ball, minus its neighbours' parts of the lenses they share.

    A lens is split in proportion to the numbers of elements on its two sites.
    """
    counts = counts[sites]
    taken = np.empty(len(sites))
    for rows in row_blocks(len(sites), len(sites)):
        lens = shared_fraction(distances[np.ix_(sites[rows], sites)], r, dimension)
        np.fill_diagonal(lens[:, rows], 0)
        taken[rows] = (lens * counts / np.add.outer(counts[rows], counts)).sum(axis=1)
    return (1 - taken) / counts
