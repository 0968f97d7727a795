"""Distances in the three norms, which balls overlap, and by how much.

A norm is a way to measure distance, and it gives the balls their shape.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import betainc, betainccinv

from . import limits
from .arguments import TooLargeError, at_most
from .arrays import NUMBERS_IN_A_BLOCK, Bools, Floats, Ints, groups, row_blocks
from .messages import brief, progress_bar

METRICS: dict[float, Any] = {2: "euclidean", 1: "cityblock", math.inf: "chebyshev"}
SHAPES: dict[float, str] = {2: "discs", 1: "diamonds", math.inf: "squares"}

MANY_COORDINATES = 32  # With this many, a matrix product is quicker than taking differences.
CANCELLING = 1e-2  # If |x − y|² is below this part of |x|² + |y|², the subtraction lost digits.
# Python cannot be interrupted during a call of NumPy or SciPy. So we cut long work into calls that
# each compare at most this many coordinates, which takes a fraction of a second.
COORDINATES_AT_ONCE = 10**8


def as_norm(norm: Any) -> float:
    """Check the norm, and spell it as `METRICS` does, so that 2.0 becomes 2."""
    if isinstance(norm, bool) or not isinstance(norm, Real) or norm not in METRICS:
        raise ValueError(f"norm must be 1, 2 or math.inf, not {brief(norm)}.")
    return next(known for known in METRICS if known == norm)


def pair_distances(points: Floats, norm: float = 2) -> Floats:
    """The n × n matrix of distances, which is accurate even for near clones."""
    distances = np.empty((len(points), len(points)))
    for rows, columns, tile in distance_tiles(points, norm):
        distances[rows, columns] = tile
        distances[columns, rows] = tile.T
    return distances


def distance_tiles(points: Floats, norm: float) -> Iterator[tuple[slice, slice, Floats]]:
    """Yield the matrix of distances in small square tiles, each with its rows and its columns.

    The matrix is symmetric, so we leave out the tiles above the diagonal.
    """
    n, dimension = points.shape
    side = math.isqrt(min(NUMBERS_IN_A_BLOCK, COORDINATES_AT_ONCE // dimension))
    parts = [slice(start, start + side) for start in range(0, n, side)]
    by_product = norm == 2 and dimension >= MANY_COORDINATES
    # Shorter vectors lose fewer digits in the product.
    centred = points - points.mean(axis=0) if by_product else points
    for k, rows in enumerate(parts):
        for columns in parts[: k + 1]:
            if by_product:
                yield rows, columns, _tile_by_product(points, centred, rows, columns)
            else:
                yield rows, columns, cdist(points[rows], points[columns], METRICS[norm])


def distances_between(first: Floats, second: Floats, norm: float) -> Floats:
    """SciPy's `cdist`, called on so few rows at a time that it can be interrupted."""
    step = max(1, COORDINATES_AT_ONCE // second.size)
    distances = np.empty((len(first), len(second)))
    for start in range(0, len(first), step):
        rows = slice(start, start + step)
        cdist(first[rows], second, METRICS[norm], out=distances[rows])
    return distances


def _tile_by_product(points: Floats, centred: Floats, rows: slice, columns: slice) -> Floats:
    """Euclidean distances by |x − y|² = |x|² + |y|² − 2x·y, with one matrix product for all x·y.

    For close points this subtracts nearly equal numbers and loses digits, so we compute those few
    distances again from the differences.
    """
    x, y = centred[rows], centred[columns]
    both_lengths = np.vecdot(x, x)[:, None] + np.vecdot(y, y)
    squared = both_lengths - 2 * (x @ y.T)
    is_close = squared <= CANCELLING * both_lengths
    if rows == columns:  # A point's distance to itself needs no second look.
        np.fill_diagonal(squared, 0)
        np.fill_diagonal(is_close, False)
    for i in np.flatnonzero(is_close.any(axis=1)).tolist():
        close = np.flatnonzero(is_close[i])
        differences = points[columns][close] - points[rows][i]
        squared[i, close] = np.vecdot(differences, differences)
    return np.sqrt(squared, out=squared)


# Searching with r times this also finds the pairs whose slight overlap rounding would hide.
TOUCHING = 1 + 1e-14
SITES_SAMPLED = 500  # Enough for a rough count of the overlapping pairs.


def overlapping_pairs(
    sites: Floats, r: float, norm: float = 2, bytes_a_pair: float = 100, remedy: str = ""
) -> Ints:
    """The p × 2 array of index pairs at most 2r apart, if the caller has the memory for them."""
    n, limit = len(sites), limits.affordable(memory=bytes_a_pair)
    tree = KDTree(sites, leafsize=32, balanced_tree=False)
    if n * (n - 1) // 2 > limit:
        # Listing too many pairs would fill the memory, so first estimate their number from a
        # sample. Count them properly only if the estimate is too close to the limit to decide.
        sample = np.random.default_rng(0).choice(sites, min(n, SITES_SAMPLED), replace=False)
        in_reach = tree.query_ball_point(sample, 2 * r, norm, return_length=True)
        count = n * (in_reach.mean() - 1) / 2  # Each site also finds itself.
        if limit / 4 < count < 2 * limit:
            count = (tree.count_neighbors(tree, 2 * r, norm) - n) / 2
        at_most(count, limit, "overlapping pairs", remedy or "Use a smaller r or fewer points.")
    return tree.query_pairs(2 * r, norm, output_type="ndarray")


def components(n: int, links: Ints | Bools) -> list[Ints]:
    """The connected groups of n sites. `links` is a list of pairs, or an n × n boolean matrix."""
    if links.dtype != bool:
        graph = csr_array((np.ones(len(links)), tuple(links.T)), shape=(n, n))
        return groups(connected_components(graph, directed=False)[1])
    # SciPy would first copy the matrix, at twelve bytes a link, so we search breadth first.
    found = []
    is_left = np.ones(n, bool)
    while is_left.any():
        members = newest = np.array([is_left.argmax()])
        while len(newest):
            is_left[newest] = False
            newest = np.flatnonzero(links[newest].any(axis=0) & is_left)
            members = np.append(members, newest)
        found.append(np.sort(members))
    return found


def shared_fraction(distance: Floats, r: float | Floats, dimension: int) -> Floats:
    """The fraction of a ball that lies in another one at this distance."""
    squared = np.minimum(distance / (2 * r), 1) ** 2
    # With x = squared, this equals the usual I(1 − x; (d + 1)/2, ½), where I is the regularised
    # incomplete beta function. We avoid 1 − x, which would round to 1 for near clones.
    return 1 - betainc(0.5, (dimension + 1) / 2, squared)


def distance_sharing(fraction: float, dimension: int) -> float:
    """The distance, in units of r, at which two balls share this fraction."""
    return 2 * float(betainccinv(0.5, (dimension + 1) / 2, fraction)) ** 0.5


SITES_AT_ONCE = 2**14  # A search for the neighbours of this many is short enough to interrupt.


def most_sites_in_matrix() -> int:
    """How many sites we can afford a matrix of distances for, with the tables made from it."""
    return limits.affordable(memory=80, power=2)


@dataclass
class Balls:
    """A ball of radius r around each site, on which `counts[i]` elements sit. For f_ν, r is α.

    A ball that meets no other is *lone*. It has its voters to itself, so all lone balls have the
    same weight. If the scene is too large for a matrix of all its distances, we therefore keep
    just one lone ball, which stands in for the others.
    """

    sites: Floats
    counts: Ints
    r: float
    norm: float

    @cached_property
    def kept(self) -> Ints:
        """The indices of the sites that have a row in `distances`, in increasing order."""
        return np.flatnonzero(self.stand_in == np.arange(len(self.sites)))

    @cached_property
    def distances(self) -> Floats:
        """The matrix of distances between the sites that are kept."""
        return pair_distances(self.sites[self.kept], self.norm)

    @cached_property
    def stand_in(self) -> Ints:
        """For each site, the index of the site that stands in for it, which is usually itself."""
        stand_in = np.arange(len(self.sites))
        if len(self.sites) <= most_sites_in_matrix():
            return stand_in
        lone = np.flatnonzero(self.nearest >= 2 * self.r)
        crowded = len(self.sites) - len(lone)
        if crowded > most_sites_in_matrix():
            raise TooLargeError(
                f"Too many distinct points have a ball that meets another: at least {crowded:,}, "
                f"and the limit is {most_sites_in_matrix():,}. Weigh fewer points, for "
                "example after merging near copies."
            )
        if len(lone) > 0:
            # The site with the fewest copies has the widest error bar, so if it meets a tolerance
            # then the others do too.
            stand_in[lone] = lone[self.counts[lone].argmin()]
        return stand_in

    @cached_property
    def nearest(self) -> Floats:
        """The distance from each site to the nearest other one."""
        n, dimension = self.sites.shape
        if dimension <= 3:  # In more dimensions, a tree may have to look at every site anyway.
            return self._nearest_by_tree()
        if n > most_sites_in_matrix():
            return self._nearest_by_tiles()
        blocks = (self.distances[rows] for rows in row_blocks(n, n))
        # In each row the smallest distance is the site's to itself, so we take the second.
        return np.concatenate([np.partition(block, 1)[:, 1].copy() for block in blocks])

    def _nearest_by_tree(self) -> Floats:
        tree = KDTree(self.sites, balanced_tree=False)
        blocks = np.split(self.sites, range(SITES_AT_ONCE, len(self.sites), SITES_AT_ONCE))
        # The nearest site of all is the site itself, so we ask for the second.
        return np.concatenate([tree.query(block, [2], p=self.norm)[0][:, 0] for block in blocks])

    def _nearest_by_tiles(self) -> Floats:
        """Look at every pair, but stop as soon as it is clear that the scene will be refused."""
        n = len(self.sites)
        seconds_a_pair = 1e-8 + 2e-11 * self.sites.shape[1]
        at_most(n, limits.affordable(seconds=seconds_a_pair, power=2), "distinct points to compare")
        nearest = np.full(n, np.inf)
        with progress_bar("measuring", total=None, unit="distances") as progress:
            for rows, columns, tile in distance_tiles(self.sites, self.norm):
                if rows == columns:
                    np.fill_diagonal(tile, np.inf)
                nearest[rows] = np.minimum(nearest[rows], tile.min(axis=1))
                nearest[columns] = np.minimum(nearest[columns], tile.min(axis=0))
                if np.count_nonzero(nearest < 2 * self.r) > most_sites_in_matrix():
                    break
                progress.update(tile.size)
        return nearest
