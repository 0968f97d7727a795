"""Which balls overlap, and by how much."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.special import betainc, betainccinv

from ..._core import limits
from ..._core.arguments import at_most
from ..._core.arrays import Bools, Floats, Ints, groups

TOUCHING = 1 + 1e-14  # Times r, this takes in the pairs whose slight overlap rounding would hide.


def overlapping_pairs(
    sites: Floats,
    r: float,
    limit: int = limits.MAX_OVERLAPPING_PAIRS,
    remedy: str = "",
    norm: float = 2,
) -> Ints:
    """The p × 2 array of index pairs at most 2r apart."""
    tree, n = KDTree(sites, leafsize=32, balanced_tree=False), len(sites)
    if n * (n - 1) // 2 > limit:
        # A sample refuses a hopeless request at once and clears a sparse one cheaply.
        sample = np.random.default_rng(0).choice(sites, min(n, 500), replace=False)
        count = n * (tree.query_ball_point(sample, 2 * r, norm, return_length=True).mean() - 1) / 2
        if limit / 4 < count < 2 * limit:
            count = (tree.count_neighbors(tree, 2 * r, norm) - n) / 2
        at_most(count, limit, "overlapping pairs", remedy or "Use a smaller r or fewer points.")
    return tree.query_pairs(2 * r, norm, output_type="ndarray")


def components(n: int, links: Ints | Bools) -> list[Ints]:
    """The groups of sites that chains of links connect: pairs of indices, or an n × n matrix."""
    if links.dtype != bool:
        graph = csr_array((np.ones(len(links)), tuple(links.T)), shape=(n, n))
        return groups(connected_components(graph, directed=False)[1])
    # SciPy would first copy the matrix, at twelve bytes a link.
    found, is_left = [], np.ones(n, bool)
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
    # The complement of I(1 − x; (d + 1)/2, ½), which keeps its digits for near clones.
    return 1 - betainc(0.5, (dimension + 1) / 2, squared)


def distance_sharing(fraction: float, dimension: int) -> float:
    """The distance, in units of r, at which two balls share this fraction."""
    return 2 * float(betainccinv(0.5, (dimension + 1) / 2, fraction)) ** 0.5
