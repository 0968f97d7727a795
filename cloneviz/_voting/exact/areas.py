"""The true size of every cell, keyed by the sites that share it."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..._core.arrays import Floats, Ints
from .arcs import cut_circles, neighbour_tables
from .line import pieces

Sizes = dict[frozenset[int], float]

# Where circles meet in one point, rounding leaves a cell with a rim about this long.
SHORTEST_RIM = 1e-13


def cell_sizes(sites: Floats, counts: Ints, pairs: Ints, r: float) -> Sizes:
    """Lengths in units of r on the line; areas in units of r² in the plane."""
    return _lengths(sites, counts, r) if sites.shape[1] == 1 else _areas(sites, pairs, r)


def _lengths(sites: Floats, counts: Ints, r: float) -> Sizes:
    lengths, _, order = pieces(sites, counts, np.array([r]))
    sizes: Sizes = defaultdict(float)
    covering: frozenset[int] = frozenset()
    for length, end in zip(lengths[0].tolist(), order[0].tolist(), strict=True):
        covering ^= {end % len(sites)}
        if covering and length > 0:
            sizes[covering] += length
    return dict(sizes)


def _areas(sites: Floats, pairs: Ints, r: float) -> Sizes:
    """Each arc bounds two cells: it adds to the one inside it and takes from the one outside."""
    centres = (sites[:, 0] + 1j * sites[:, 1]).tolist()
    area: Sizes = defaultdict(float)
    rim: Sizes = defaultdict(float)
    corner: dict[frozenset[int], tuple[complex, complex]] = {}
    for i, outside, start, chord, angle in _each_arc(sites, pairs, r):
        for cell, sign in ((outside | {i}, 1), (outside, -1)):
            # Integrating about one of the cell's own corners keeps a sliver's digits.
            centre, spoke = corner.setdefault(cell, (centres[i], start))
            arm = (centres[i] - centre) / r + (start - spoke)
            area[cell] += sign * ((arm.conjugate() * chord).imag + angle - math.sin(angle)) / 2
            rim[cell] += angle
    alone = {frozenset([i]): math.pi for i in set(range(len(sites))) - set(pairs.ravel().tolist())}
    return alone | {c: a for c, a in area.items() if c and a > 0 and rim[c] > SHORTEST_RIM}


def _each_arc(
    sites: Floats, pairs: Ints, r: float
) -> Iterator[tuple[int, frozenset[int], complex, complex, float]]:
    """Walk round each circle, keeping track of the other discs that cover the arc."""
    for circles, discs, dx, dy in neighbour_tables(sites, pairs):
        distance = np.hypot(dx, dy) / r
        cuts = cut_circles(np.arctan2(dy, dx), distance)
        discs = np.where(distance < 2, discs, circles)
        spokes = np.exp(2j * cuts.half_bearing)
        arcs = (
            np.tile(discs, 2).take(cuts.order),
            spokes[:, :-1],
            np.diff(spokes),
            2 * np.diff(cuts.half_bearing),
        )
        for row, i in enumerate(circles.ravel().tolist()):
            outside = frozenset(discs[row, cuts.covered[row]].tolist()) - {i}
            for j, start, chord, angle in zip(*(x[row].tolist() for x in arcs), strict=True):
                outside ^= {j} - {i}
                yield i, outside, start, chord, angle
