"""Votes of a set that lies in a plane of a larger space.

Each slice of the space parallel to that plane cuts the balls in equal discs. So the vote in
the space is the average, over the slices, of the vote in the plane at the discs' radius s.
Weighted by their area, the slices have (s/r)² ~ Beta(2, (d − 2)/2).
"""

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import betainc, betaincinv

from ..._core import limits
from ..._core.arrays import Floats, Ints
from ..._core.points import merge_clones
from ..._core.radii import Radii
from .arcs import plane_votes
from .neighbours import overlapping_pairs
from .quadrature import average


def flatten(sites: Floats, r: float) -> tuple[Floats, float] | None:
    """Coordinates in the set's plane and a bound on what that does to a vote; None if not flat."""
    offsets = sites - sites[0]
    axes = np.linalg.svd(offsets, full_matrices=False)[2][:2]
    in_plane = offsets @ axes.T
    # Moving a ball by ε changes at most a fraction of about ε√d / r of it.
    thickness = np.linalg.norm(offsets - in_plane @ axes, axis=1).max()
    harm = float(thickness * np.sqrt(sites.shape[1]) / r)
    return (in_plane, harm) if harm <= limits.FLAT_SET_ERROR else None


def flat_votes(in_plane: Floats, counts: Ints, r: float, dimension: int) -> tuple[Floats, float]:
    """The votes and their accuracy."""
    sites, _, site_of = merge_clones(in_plane)  # Flattening can make near clones equal.
    counts = np.bincount(site_of, counts).astype(int)
    b = (dimension - 2) / 2
    slices = Radii(
        r,
        lambda s: betainc(2, b, np.minimum(s / r, 1) ** 2),
        lambda level: r * np.sqrt(betaincinv(2, b, level)),
    )
    pairs = overlapping_pairs(sites, r)
    votes, error = average(
        lambda radii: plane_votes(sites, counts, pairs, radii),
        slices,
        kinks=pdist(sites) / 2,
        tol=limits.FLAT_SET_ERROR,
        cost=len(sites) + 2 * len(pairs),
    )
    return votes[site_of], error
