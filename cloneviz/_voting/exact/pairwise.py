"""Votes in closed form, in any dimension, when no three balls meet."""

import numpy as np

from ..._core.arrays import Floats, Ints
from .neighbours import shared_fraction


def three_balls_meet(distances: Floats, r: float) -> bool:
    """Whether some three sites fit strictly inside one ball of radius r."""
    squared = (distances / r) ** 2
    for i in range(len(squared)):
        near = i + 1 + np.flatnonzero(squared[i, i + 1 :] < 4)
        j, k = (near[index] for index in np.triu_indices(len(near), 1))
        a, b, c = np.sort([squared[i, j], squared[i, k], squared[j, k]], axis=0)
        # The smallest ball about an acute triangle is its circumcircle's; otherwise it has
        # the longest side as a diameter.
        circumradius_below_r = a * b * c < 4 * a * b - (a + b - c) ** 2
        if np.where(c < a + b, circumradius_below_r, c < 4).any():
            return True
    return False


def pairwise_votes(distances: Floats, counts: Ints, r: float, dimension: int) -> Floats:
    """A site keeps the part of its ball that is in no lens, and splits each lens."""
    lens = shared_fraction(distances, r, dimension)
    np.fill_diagonal(lens, 0)
    return (1 - lens.sum(axis=1)) / counts + (lens / np.add.outer(counts, counts)).sum(axis=1)
