"""The cells of a scene, which are the regions whose voters all reach the same elements.

A cell's *size* comes from the arcs around it, and is exact. Its *shape* comes from shapely, which
draws each disc as a polygon, as `definition.g_r` does.

A cell's *key* is an integer in which bit i is set if site i's ball covers the cell. For example,
the cell of sites 0 and 2 has the key 0b101, and `key ^ (1 << i)` steps across the rim of ball i.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from .. import limits
from ..arguments import at_most, positive, whole
from ..arrays import Bools, Floats, Ints
from ..distances import TOUCHING, as_norm, components, overlapping_pairs
from ..messages import progress_bar
from ..points import as_points, merge_clones
from .arcs import cut_circles, half_widths, neighbour_tables
from .line import pieces
from .squares import TO_SQUARES

Sizes = dict[int, float]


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


def cells(points: Any, r: float, *, norm: float = 2, segments: int = SEGMENTS) -> list[Cell]:
    """Cut the line or the plane into cells, each with one set of points in reach.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    r : float
        The radius of the balls.
    norm : {2, 1, math.inf}, default 2
        Whether the balls are discs, diamonds or squares.
    segments : int, default 64
        The straight pieces in a quarter circle of each cell's shape. The areas do not use it.

    Returns
    -------
    list of Cell
        Shallowest first. Each has `members` (positions), its true `area` and a shapely `geometry`.

    Raises
    ------
    ValueError
        If the points have more than two coordinates.

    Notes
    -----
    g_r(x) is the sum of area/len(members) over x's cells, divided by the total area.

    Examples
    --------
    >>> [(cell.members, round(cell.area, 3)) for cell in cells([(0, 0), (1, 0)], r=1)]
    [((0,), 1.913), ((1,), 1.913), ((0, 1), 1.228)]
    """
    sites, counts, site_of = merge_clones(as_points(points)[0])
    r = positive(r, "r")
    norm = as_norm(norm)
    dimension = sites.shape[1]
    pairs = pairs_for_cells(sites, r, norm, segments)
    sizes = cell_sizes(sites, counts, r, norm)
    if dimension == 2:
        shapes = Faces(sites, pairs, r, norm, segments).shapes()
    else:
        shapes = {key: _interval(sites[:, 0], key, r) for key in sizes}
    found = []
    keys = iter(sizes)  # `memberships` goes through the cells in this same order.
    no_shape = shapely.Polygon()
    # All the tuples share these Python integers, which saves memory in a crowded scene.
    numbers = np.arange(len(site_of)).astype(object)
    for used, has_site, block_sizes in memberships(sizes, len(sites)):
        elements = np.flatnonzero(np.isin(site_of, used))
        has_element = has_site[:, used.searchsorted(site_of[elements])]
        for is_member, size in zip(has_element, block_sizes, strict=True):
            members = tuple(numbers[elements[is_member]])
            shape = shapes.get(next(keys), no_shape)
            found.append(Cell(members, float(size * r**dimension), shape))
    return sorted(found, key=lambda cell: (len(cell.members), cell.members))


def cell_sizes(sites: Floats, counts: Ints, r: float, norm: float) -> Sizes:
    """Each cell's true length in units of r, or its true area in units of r²."""
    pairs = pairs_for_cells(sites, r, norm)
    if sites.shape[1] == 1:
        return lengths(sites, counts, r)
    if norm == 2:
        return areas(sites, pairs, r)
    return Faces(sites, pairs, r, norm, segments=1).sizes()  # Polygons are exact for squares.


def pairs_for_cells(sites: Floats, r: float, norm: float, segments: int = SEGMENTS) -> Ints:
    """Check that the scene's cells can be built, and return its overlapping pairs."""
    if sites.shape[1] > 2:
        raise ValueError(
            f"Cells exist on the line and in the plane, but the points have {sites.shape[1]} "
            "coordinates. g_r(method='auto') works in any dimension."
        )
    remedy = "g_r(method='exact') builds no cells and takes far larger scenes."
    # Every ball is a polygon of 4 × segments corners, and every cell's key has a bit for each site.
    at_most(len(sites), limits.affordable(memory=8, power=2), "distinct points for cells", remedy)
    corners = 4 * whole(segments, "segments") * len(sites)
    at_most(corners, limits.affordable(memory=400), "polygon corners", "Use fewer segments.")
    return overlapping_pairs(sites, r * TOUCHING, norm, bytes_a_pair=20_000, remedy=remedy)


def _interval(line: Floats, key: int, r: float) -> Any:
    """The stretch of the line that the sites in `key` reach, and no other site does."""
    # The sites are sorted, so a cell's sites are consecutive: one run of ones in its key.
    last = key.bit_length() - 1
    first = last - key.bit_count() + 1
    left = line[last] - r
    right = line[first] + r
    if first > 0:
        left = max(left, line[first - 1] + r)
    if last + 1 < len(line):
        right = min(right, line[last + 1] - r)
    return shapely.LineString([(left, 0), (right, 0)] if left < right else None)


# Where circles meet in one point, rounding leaves a cell with a rim about this long.
SHORTEST_RIM = 1e-13
CELLS_AT_ONCE = 512
MOST_LOST = 1e-9  # The share of a ball that rounding may lose or add. It is far less in practice.


def check_total(totals: Floats, ball: float) -> None:
    """Make sure that the cells inside each ball add up to that ball.

    If a cell were lost, or given to the wrong balls, the weights would still sum to 1 and look
    plausible. This check turns such a fault into an error.
    """
    worst = np.abs(totals / ball - 1).max()
    if worst > MOST_LOST:
        raise ArithmeticError(
            f"The cells of one ball miss its area by {worst:.2g} of it, because rounding misled "
            "the geometry. This is a fault in cloneviz, so please report these points. "
            "g_r(method='exact') builds no cells, and does not have the fault."
        )


def memberships(sizes: Sizes, n: int) -> Iterator[tuple[Ints, Bools, Floats]]:
    """Unpack the keys, a block of cells at a time.

    Yields the sites that occur in the block, a table that says whether each cell (a row) has
    each of those sites (a column), and the cells' sizes.
    """
    keys = list(sizes)
    width = math.ceil(n / 8)  # The number of bytes in a key.
    for start in range(0, len(keys), CELLS_AT_ONCE):
        block = keys[start : start + CELLS_AT_ONCE]
        packed = np.frombuffer(b"".join(key.to_bytes(width, "little") for key in block), np.uint8)
        has = np.unpackbits(packed.reshape(-1, width), axis=1, bitorder="little").view(bool)
        sites = np.flatnonzero(has.any(axis=0))
        yield sites, has[:, sites], np.array([sizes[key] for key in block])


def lengths(sites: Floats, counts: Ints, r: float) -> Sizes:
    """The length of each cell on the line, in units of r."""
    between, _, order = pieces(sites, counts, np.array([r]))
    sizes: Sizes = defaultdict(float)
    covering = 0
    for length, end in zip(between[0].tolist(), order[0].tolist(), strict=True):
        site = end % len(sites)
        covering ^= 1 << site  # This end either opens the site's interval or closes it.
        if covering and length > 0:
            sizes[covering] += length
    return dict(sizes)


def areas(sites: Floats, pairs: Ints, r: float) -> Sizes:
    """The area of each cell of the discs, in units of r², by Green's theorem.

    Each arc adds its integral to the cell just inside it, and subtracts it from the cell outside.
    """
    centres = (sites[:, 0] + 1j * sites[:, 1]).tolist()
    area: Sizes = defaultdict(float)
    rim: Sizes = defaultdict(float)
    corner: dict[int, tuple[complex, complex]] = {}
    for i, outside, start, chord, angle in _each_arc(sites, pairs, r):
        inside = outside | (1 << i)
        for cell, sign in ((inside, 1), (outside, -1)):
            # Take the first corner of the cell that we meet as its origin. A distant origin would
            # make a thin cell's area the difference of large numbers.
            centre, spoke = corner.setdefault(cell, (centres[i], start))
            arm = (centres[i] - centre) / r + (start - spoke)
            # The arc sweeps the triangle from that corner to its chord, plus a circular segment.
            cross_product = (arm.conjugate() * chord).imag
            area[cell] += sign * (cross_product + angle - math.sin(angle)) / 2
            rim[cell] += angle
    alone = set(range(len(sites))) - set(pairs.ravel().tolist())
    sizes = {1 << i: math.pi for i in alone}
    for cell, size in area.items():
        if cell != 0 and size > 0 and rim[cell] > SHORTEST_RIM:  # Key 0 is outside all the discs.
            sizes[cell] = size
    totals = np.zeros(len(sites))
    for used, has_site, block_sizes in memberships(sizes, len(sites)):
        totals[used] += block_sizes @ has_site
    check_total(totals, math.pi)
    return sizes


def _each_arc(
    sites: Floats, pairs: Ints, r: float
) -> Iterator[tuple[int, int, complex, complex, float]]:
    """Walk round each circle, keeping track of the other discs that cover the arc.

    For each arc this yields its circle, the key of the cell outside it, the vector from the
    centre to its start, its chord and its angle. Vectors are written as complex numbers.
    """
    with progress_bar("measuring", total=len(sites), unit="circles") as progress:
        for circles, discs, dx, dy in neighbour_tables(sites, pairs):
            half = half_widths(sites, circles, discs, np.hypot(dx, dy), np.full((1, 1, 1), r))[0]
            cuts = cut_circles(np.arctan2(dy, dx), half)
            # A disc that cuts nothing off gets the circle's own index, which the walk ignores.
            discs = np.where(half > 0, discs, circles)
            spokes = np.exp(2j * cuts.half_bearing)
            arcs = (
                np.tile(discs, 2).take(cuts.order),
                spokes[:, :-1],
                np.diff(spokes),
                2 * np.diff(cuts.half_bearing),
            )
            for row, i in enumerate(circles.ravel().tolist()):
                outside = sum(1 << j for j in discs[row, cuts.covered[row]].tolist() if j != i)
                for j, start, chord, angle in zip(*(x[row].tolist() for x in arcs), strict=True):
                    if j != i:
                        outside ^= 1 << j
                    yield i, outside, start, chord, angle
            progress.update(len(circles))


CLEARANCE = 1e-9  # In units of r. Rounding moves an outline by far less than this.


class Faces:
    """The pieces into which the balls' outlines cut the plane. A cell may have several.

    Each group of overlapping balls is cut about an origin of its own, so that a group far from
    (0, 0) loses no digits.
    """

    def __init__(self, sites: Floats, pairs: Ints, r: float, norm: float, segments: int) -> None:
        self.sites = sites
        self.pairs = pairs
        self.r = r
        self.norm = norm
        self.segments = segments
        # Diamonds are cut as squares, whose corners and crossings need no rounding.
        self.turn = TO_SQUARES if norm == 1 else np.eye(2)

    def sizes(self) -> Sizes:
        """Each cell's area, in units of r²."""
        sizes: Sizes = defaultdict(float)
        for _, faces, keys in self._by_component():
            areas = shapely.area(faces) / abs(np.linalg.det(self.turn))
            for key, area in zip(keys, areas.tolist(), strict=True):
                sizes[key] += area
        sizes.pop(0, None)  # Key 0 collects the holes, which no ball covers.
        return dict(sizes)

    def shapes(self) -> dict[int, Any]:
        """Each cell's polygon or multipolygon, in the scene's own coordinates."""
        parts = defaultdict(list)
        back = self.r * np.linalg.inv(self.turn)
        for origin, faces, keys in self._by_component():
            faces = shapely.transform(faces, lambda xy, origin=origin: origin + xy @ back)
            # Far from (0, 0), rounding can fold a sliver over itself.
            faces = shapely.make_valid(faces, method="structure", keep_collapsed=False)
            for key, face in zip(keys, faces, strict=True):
                parts[key].append(face)
        return {key: p[0] if len(p) == 1 else shapely.union_all(p) for key, p in parts.items()}

    def _by_component(self) -> Iterator[tuple[Floats, Any, list[int]]]:
        """For each group: its origin, its faces about that origin in units of r, and their keys."""
        with progress_bar("cutting", total=len(self.sites), unit="balls") as progress:
            for component in components(len(self.sites), self.pairs):
                origin = self.sites[component[0]]
                balls = self._balls((self.sites[component] - origin) / self.r @ self.turn)
                cuts = shapely.union_all(shapely.boundary(balls))
                faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(cuts)))
                # A ball covers a face if it holds any one point inside that face.
                inner = _well_inside(faces)
                tree = shapely.STRtree(inner)
                xy = shapely.get_coordinates(inner)
                # Keys outgrow NumPy's integers, so each is built as a row of bytes.
                bits = np.zeros((len(faces), component[-1] // 8 + 1), np.uint8)
                areas = shapely.area(faces)
                totals = []
                for site, ball in zip(component.tolist(), balls, strict=True):
                    near = tree.query(ball)
                    covered = near[shapely.contains_xy(ball, xy[near])]
                    byte, bit = divmod(site, 8)
                    bits[covered, byte] |= 1 << bit
                    totals.append(areas[covered].sum())
                    progress.update()
                check_total(np.array(totals), balls[0].area)
                yield origin, faces, [int.from_bytes(row, "little") for row in bits]

    def _balls(self, centres: Floats) -> Any:
        if self.norm == 2:
            return shapely.buffer(shapely.points(centres), 1, quad_segs=self.segments)
        return shapely.box(*(centres - 1).T, *(centres + 1).T)


def _well_inside(faces: Any) -> Any:
    """A point in each face, so far from its outline that rounding cannot put it in another ball.

    Where two outlines run a rounding error apart, the gap between them hangs on a large face like
    a whisker. Shapely's quick choice of a point can fall in that whisker, and the whole face would
    then go to the wrong balls. In that case we cut the face into triangles and take the middle of
    the largest, which is close to the outline only if the face has next to no area.
    """
    points = shapely.point_on_surface(faces)
    for k in np.flatnonzero(shapely.dwithin(points, shapely.boundary(faces), CLEARANCE)):
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(faces[k]))
        points[k] = triangles[shapely.area(triangles).argmax()].centroid
    return points
