"""The true size of every cell. A cell's key is an integer with one bit for each of its sites."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..._core.arrays import Bools, Floats, Ints
from ..._core.progress import progress_bar
from .arcs import cut_circles, half_widths, neighbour_tables
from .line import pieces

Sizes = dict[int, float]

# Where circles meet in one point, rounding leaves a cell with a rim about this long.
SHORTEST_RIM = 1e-13
CELLS_AT_ONCE = 512


def memberships(sizes: Sizes, n: int) -> Iterator[tuple[Ints, Bools, Floats]]:
    """A block of cells at a time: their sites, which cell (a row) has which, and their sizes."""
    keys, width = list(sizes), -(-n // 8)
    for start in range(0, len(keys), CELLS_AT_ONCE):
        block = keys[start : start + CELLS_AT_ONCE]
        packed = np.frombuffer(b"".join(key.to_bytes(width, "little") for key in block), np.uint8)
        has = np.unpackbits(packed.reshape(-1, width), axis=1, bitorder="little").view(bool)
        sites = np.flatnonzero(has.any(axis=0))
        yield sites, has[:, sites], np.array([sizes[key] for key in block])


def lengths(sites: Floats, counts: Ints, r: float) -> Sizes:
    """On the line, in units of r."""
    between, _, order = pieces(sites, counts, np.array([r]))
    sizes: Sizes = defaultdict(float)
    covering = 0
    for length, end in zip(between[0].tolist(), order[0].tolist(), strict=True):
        covering ^= 1 << end % len(sites)
        if covering and length > 0:
            sizes[covering] += length
    return dict(sizes)


def areas(sites: Floats, pairs: Ints, r: float) -> Sizes:
    """Of discs, in units of r². An arc adds to the cell inside it and takes from that outside."""
    centres = (sites[:, 0] + 1j * sites[:, 1]).tolist()
    area: Sizes = defaultdict(float)
    rim: Sizes = defaultdict(float)
    corner: dict[int, tuple[complex, complex]] = {}
    for i, outside, start, chord, angle in _each_arc(sites, pairs, r):
        for cell, sign in ((outside | 1 << i, 1), (outside, -1)):
            # Integrating about one of the cell's own corners keeps a sliver's digits.
            centre, spoke = corner.setdefault(cell, (centres[i], start))
            arm = (centres[i] - centre) / r + (start - spoke)
            area[cell] += sign * ((arm.conjugate() * chord).imag + angle - math.sin(angle)) / 2
            rim[cell] += angle
    alone = {1 << i: math.pi for i in set(range(len(sites))) - set(pairs.ravel().tolist())}
    return alone | {c: a for c, a in area.items() if c and a > 0 and rim[c] > SHORTEST_RIM}


def _each_arc(
    sites: Floats, pairs: Ints, r: float
) -> Iterator[tuple[int, int, complex, complex, float]]:
    """Walk round each circle, keeping track of the other discs that cover the arc."""
    with progress_bar("measuring", total=len(sites), unit="circles") as progress:
        for circles, discs, dx, dy in neighbour_tables(sites, pairs):
            half = half_widths(sites, circles, discs, np.hypot(dx, dy), np.full((1, 1, 1), r))[0]
            cuts = cut_circles(np.arctan2(dy, dx), half)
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
                    outside ^= (j != i) << j
                    yield i, outside, start, chord, angle
            progress.update(len(circles))
