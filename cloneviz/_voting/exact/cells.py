"""The cells of a scene: the regions whose voters all reach the same elements."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from ..._core import limits
from ..._core.arguments import at_most, positive, whole
from ..._core.arrays import Floats, Ints, groups
from ..._core.points import as_points, merge_clones
from .areas import cell_sizes
from .neighbours import overlapping_pairs
from .polygons import cell_shapes

SEGMENTS = 64


@dataclass(frozen=True)
class Cell:
    """The voters within r of exactly these `members`.

    `area` is the true area (a length on the line). `geometry` is shapely's approximation of the
    shape: it may have several parts, and is empty for a sliver thinner than the polygons' error.
    """

    members: tuple[int, ...]
    area: float
    geometry: Any = field(repr=False)


def cells(points: Any, r: float, *, segments: int = SEGMENTS) -> list[Cell]:
    """Cut the line or the plane into cells, each with one set of points in reach.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    r : float
        The radius of the balls.
    segments : int, default 64
        The straight pieces in a quarter circle of each cell's shape. The areas do not use it.

    Returns
    -------
    list of Cell
        Shallowest first. Each has `members` (positions), its true `area` and a shapely `geometry`.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also if d > 2.

    Notes
    -----
    g_r(x) is the sum of area/len(members) over x's cells, divided by the total area.

    Examples
    --------
    >>> [(cell.members, round(cell.area, 3)) for cell in cells([(0, 0), (1, 0)], r=1)]
    [((0,), 1.913), ((1,), 1.913), ((0, 1), 1.228)]
    """
    sites, counts, site_of = merge_clones(as_points(points)[0])
    r, dimension = positive(r, "r"), sites.shape[1]
    pairs = pairs_for_cells(sites, r, segments)
    elements = [group.tolist() for group in groups(site_of)]
    sizes = cell_sizes(sites, counts, pairs, r)
    if dimension == 2:
        shapes = cell_shapes(sites, pairs, r, segments)
    else:
        shapes = {cell: _interval(sites[:, 0], cell, r) for cell in sizes}
    found = [
        Cell(
            members=tuple(sorted(i for site in cell for i in elements[site])),
            area=size * r**dimension,
            geometry=shapes[cell] if cell in shapes else shapely.Polygon(),
        )
        for cell, size in sizes.items()
    ]
    return sorted(found, key=lambda cell: (len(cell.members), cell.members))


def pairs_for_cells(sites: Floats, r: float, segments: int = SEGMENTS) -> Ints:
    """The overlapping pairs of a scene whose cells can be built."""
    if sites.shape[1] > 2:
        raise ValueError(
            f"Cells exist on the line and in the plane, but the points have {sites.shape[1]} "
            "coordinates. g_r(method='auto') works in any dimension."
        )
    remedy = "g_r(method='exact') builds no cells and takes far larger scenes."
    at_most(len(sites), limits.MAX_CELL_SITES, "distinct points for cells", remedy)
    vertices = 4 * whole(segments, "segments") * len(sites)
    at_most(vertices, limits.MAX_POLYGON_CORNERS, "polygon corners", "Use fewer segments.")
    return overlapping_pairs(sites, r, limits.MAX_CELL_PAIRS, remedy)


def _interval(line: Floats, cell: frozenset[int], r: float) -> Any:
    """Where the sorted sites from `first` to `last` all reach, and their neighbours do not."""
    first, last = min(cell), max(cell)
    left = max(line[last] - r, line[first - 1] + r if first else -np.inf)
    right = min(line[first] + r, line[last + 1] - r if last + 1 < len(line) else np.inf)
    return shapely.LineString([(left, 0), (right, 0)] if left < right else None)
