"""Votes in closed form, in any dimension, when no three balls meet."""

import numpy as np

from ..._core.arrays import Floats, Ints, row_blocks
from .neighbours import shared_fraction


def three_balls_meet(distances: Floats, sites: Ints, r: float) -> bool:
    """Whether some three of these sites fit strictly inside one ball of radius r."""
    for place, i in enumerate(sites):
        near = sites[(distances[i, sites] < 2 * r) & (sites != i)]
        to_i = (distances[i, near] / r) ** 2
        # Three such sites have a side under √3·r. That leaves few pairs to try, or an early yes.
        for j in np.flatnonzero((to_i < 3) & (near > sites[place])):
            to_j = np.minimum(distances[near[j], near] / r, 2) ** 2
            a, b, c = np.sort([np.full(len(near), to_i[j]), to_i, to_j], axis=0)
            # The smallest ball about an acute triangle is its circumcircle's; otherwise it has
            # the longest side as a diameter. Testing c < 3 first keeps tiny sides from underflow.
            is_small = (c < 3) | (a * b * c < 4 * a * b - (a + b - c) ** 2)
            if np.delete(np.where(c < a + b, is_small, c < 4), j).any():
                return True
    return False


def pairwise_votes(
    distances: Floats, sites: Ints, counts: Ints, r: float, dimension: int
) -> Floats:
    """A site keeps its ball, less what each neighbour takes of their lens."""
    counts, taken = counts[sites], np.empty(len(sites))
    for rows in row_blocks(len(sites), len(sites)):
        lens = shared_fraction(distances[np.ix_(sites[rows], sites)], r, dimension)
        np.fill_diagonal(lens[:, rows], 0)
        taken[rows] = (lens * counts / np.add.outer(counts[rows], counts)).sum(axis=1)
    return (1 - taken) / counts
