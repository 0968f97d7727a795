"""Votes in the plane for squares or diamonds: the sum of `definition.g_r`, with other balls.

The squares' sides cut the plane into a grid of rectangles, and each cell of cells.py is made of
whole rectangles. So the sum over the cells is a few matrix products, with no polygons built.

Over the whole grid those products would take about n³ steps, so we halve the rows until each band
of rows is thin. A square that covers all the rows of a band is dealt with once for the whole band.
That leaves only the few squares that end inside it, and the work falls to about n² log n.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .line import close_gaps

TO_SQUARES = np.array([[1.0, 1.0], [1.0, -1.0]])  # |x| + |y| = max(|x + y|, |x − y|)
ROWS_AT_ONCE = 128  # Halving a thinner band would cost more time than it saves.


class Strips(NamedTuple):
    """The rows or the columns of the grid. Each array has one layer for each radius."""

    covered: Bools  # Whether each square covers each strip.
    sizes: Floats

    def part(self, squares: Bools, strips: slice = slice(None)) -> "Strips":
        return Strips(self.covered[:, squares, strips], self.sizes[..., strips])


def square_votes(sites: Floats, counts: Ints, radii: Floats, norm: float) -> Floats:
    """Each site's vote at each radius."""
    centres = np.stack([close_gaps(axis, radii) for axis in sites.T], axis=-1)
    if norm == 1:
        centres = centres @ TO_SQUARES
    columns, rows = _cut(centres[..., 0]), _cut(centres[..., 1])
    votes, _ = _band(rows, columns, counts.astype(float), np.zeros(columns.sizes.shape))
    return votes / 4  # A whole square has area 4.


def _cut(centres: Floats) -> Strips:
    """Cut one axis into strips at the squares' sides."""
    low, high = centres[:, :, None] - 1, centres[:, :, None] + 1
    sides = np.sort(np.concatenate([low, high], axis=1).mT)
    start, end = sides[..., :-1], sides[..., 1:]
    return Strips((low <= start) & (end <= high), end - start)


def _band(
    rows: Strips, columns: Strips, counts: Floats, background: Floats
) -> tuple[Floats, Floats]:
    """Add up area/depth in a band of rows: over each square, and down each column.

    `background` is the depth in each column from further squares, which cover all these rows.
    """
    row_count = rows.sizes.shape[-1]
    if row_count <= ROWS_AT_ONCE:
        return _thin_band(rows, columns, counts, background)
    votes, by_column = np.zeros(rows.covered.shape[:2]), np.zeros(background.shape)
    for half in (slice(row_count // 2), slice(row_count // 2, None)):
        is_across = np.asarray(rows.covered[..., half].all(axis=(0, 2)))
        ends_inside = rows.covered[..., half].any(axis=(0, 2)) & ~is_across
        across = columns.covered[:, is_across].astype(float)
        deeper = background + counts[None, is_across] @ across
        found, down = _band(
            rows.part(ends_inside, half), columns.part(ends_inside), counts[ends_inside], deeper
        )
        votes[:, ends_inside] += found
        votes[:, is_across] += np.vecdot(across, down)
        by_column += down
    return votes, by_column


def _thin_band(
    rows: Strips, columns: Strips, counts: Floats, background: Floats
) -> tuple[Floats, Floats]:
    """Find the two sums of `_band` directly, from the depth of every rectangle."""
    in_row, in_column = rows.covered.astype(float), columns.covered.astype(float)
    # A square covers a rectangle if it covers both its row and its column.
    depth = (counts[:, None] * in_row).mT @ in_column
    depth += background
    np.maximum(depth, 1, out=depth)  # Working in place saves making a new array for each step.
    share = np.divide(columns.sizes, depth, out=depth)
    return np.vecdot((in_row * rows.sizes) @ share, in_column), rows.sizes @ share
