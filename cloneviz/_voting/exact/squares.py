"""Votes in the plane when the balls are squares or diamonds.

The squares' sides cut the plane into a grid of rectangles, and each cell of cells.py is made of
whole rectangles. So the sum over the cells is a few matrix products, with no polygons built.
"""

import numpy as np

from ..._core.arrays import Floats, Ints
from .line import close_gaps

TO_SQUARES = np.array([[1.0, 1.0], [1.0, -1.0]])  # |x| + |y| = max(|x + y|, |x − y|)


def square_votes(sites: Floats, counts: Ints, radii: Floats, norm: float) -> Floats:
    """Each site's vote at each radius."""
    centres = np.stack([close_gaps(axis, radii) for axis in sites.T], axis=-1)
    (in_column, widths), (in_row, heights) = map(
        _strips, np.moveaxis(centres @ TO_SQUARES if norm == 1 else centres, -1, 0)
    )
    share = in_column.mT @ (counts[:, None] * in_row)  # The depth, until it is inverted in place.
    np.reciprocal(np.maximum(share, 1, out=share), out=share)
    return np.vecdot((in_column * widths) @ share, in_row * heights) / 4


def _strips(centres: Floats) -> tuple[Floats, Floats]:
    """Along one axis: 1 where a square covers the strip between two sides; the strips' widths."""
    low, high = centres[:, :, None] - 1, centres[:, :, None] + 1
    sides = np.sort(np.hstack([low, high]).mT)
    return ((low <= sides[..., :-1]) & (sides[..., 1:] <= high)).astype(float), np.diff(sides)
