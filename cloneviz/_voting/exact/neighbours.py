"""Which balls overlap, and by how much."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.special import betainc

from ..._core import limits
from ..._core.arguments import at_most
from ..._core.arrays import Floats, Ints, groups


def overlapping_pairs(
    sites: Floats, r: float, limit: int = limits.MAX_OVERLAPPING_PAIRS, remedy: str = ""
) -> Ints:
    """The p × 2 array of index pairs at most 2r apart."""
    tree, n = KDTree(sites, leafsize=32, balanced_tree=False), len(sites)
    if n * (n - 1) // 2 > limit:
        # A sample refuses a hopeless request at once and clears a sparse one cheaply.
        sample = np.random.default_rng(0).choice(sites, min(n, 500), replace=False)
        count = n * (tree.query_ball_point(sample, 2 * r, return_length=True).mean() - 1) / 2
        if limit / 4 < count < 2 * limit:
            count = (tree.count_neighbors(tree, 2 * r) - n) / 2
        at_most(count, limit, "overlapping pairs", remedy or "Use a smaller r or fewer points.")
    return tree.query_pairs(2 * r, output_type="ndarray")


def components(n: int, pairs: Ints) -> list[Ints]:
    """The groups of sites that chains of pairs connect. No two groups share a voter."""
    graph = csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(n, n))
    return groups(connected_components(graph, directed=False)[1])


def shared_fraction(distance: Floats, r: float | Floats, dimension: int) -> Floats:
    """The fraction of a ball that lies in another one at this distance."""
    squared = np.minimum(distance / (2 * r), 1) ** 2
    # The complement of I(1 − x; (d + 1)/2, ½), which keeps its digits for near clones.
    return 1 - betainc(0.5, (dimension + 1) / 2, squared)
