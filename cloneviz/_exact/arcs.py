"""Votes in the plane, from arcs alone.

By Green's theorem the integral of a piecewise constant function is a sum over the arcs where
it steps: the height of the step times ½∫(x dy − y dx) along the arc. An element's function is
1/depth inside its disc and 0 outside. It steps on the element's own circle, and on the part of
each neighbour's circle that lies inside the disc.

Lengths are in units of r, and each row of an array is one circle.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._points import Floats, Ints
from .line import close_gaps

TURN = 2 * np.pi
TICKS = 2**61  # To a turn.
OUT_OF_REACH = 1e101
OVERLAPS_AT_ONCE = 6000  # Keeps the working arrays in the processor's cache.


class Crossings(NamedTuple):
    """Circles cut by w discs each. Arc k runs anticlockwise from crossing k to the next."""

    order: Ints  # Into the flattened rows of 2w: column j enters disc j, column w + j leaves it.
    bearing: Floats  # 2w + 1 a row: the last is the first again, a turn later.
    covered: NDArray[np.bool_]  # Whether disc j covers the place where the walk begins.
    reaches: NDArray[np.bool_]  # Whether disc j cuts the circle at all.


def neighbour_tables(sites: Floats, pairs: Ints) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Yield (circles, the discs that overlap each, dx and dy to them), a block at a time."""
    bits = len(sites).bit_length()
    i, j = pairs.T.astype(np.int32 if bits < 16 else np.int64)
    discs = np.concatenate([i << bits | j, j << bits | i])
    discs.sort()
    discs &= 2**bits - 1
    degree = np.bincount(pairs.ravel(), minlength=len(sites))
    first = degree.cumsum() - degree
    x, y = sites.T.copy()
    waiting = np.argsort(-degree)[: np.count_nonzero(degree)]
    while len(waiting):
        columns = np.arange(degree[waiting[0]])
        rows = 1 + OVERLAPS_AT_ONCE // len(columns)
        circle, waiting = waiting[:rows, None], waiting[rows:]
        disc = discs.take(first[circle] + columns, mode="clip").astype(np.intp)
        dx, dy = x.take(disc) - x[circle], y.take(disc) - y[circle]
        dx[columns >= degree[circle]] = OUT_OF_REACH  # Pads the shorter rows.
        yield circle, disc, dx, dy


def cut_circles(direction: Floats, distance: Floats) -> Crossings:
    """Cut unit circles by the unit discs that lie this far away in these directions."""
    rows, width = distance.shape
    middle = (direction * (TICKS / TURN)).astype(np.int64)
    half = (np.arccos(np.minimum(distance / 2, 1)) * (TICKS / TURN)).astype(np.int64)
    # Bearings are integers that wrap after a turn. Their lowest bits carry the column, since
    # a plain sort is several times quicker than an argsort.
    column_bits = 2 ** (2 * width).bit_length() - 1
    ticks = np.concatenate([middle - half, middle + half], axis=1)
    ticks &= TICKS - 1 - column_bits
    ticks |= np.arange(2 * width)
    covered = ticks[:, :width] > ticks[:, width:]
    ticks.sort()
    bearing = np.concatenate([ticks, ticks[:, :1] + TICKS], axis=1) * (TURN / TICKS)
    ticks &= column_bits
    ticks += 2 * width * np.arange(rows)[:, None]
    return Crossings(ticks, bearing, covered, distance < 2)


def _integrate(cuts: Crossings, centre: Floats, own: Ints, others: Ints) -> tuple[Floats, Floats]:
    """What each circle adds to its own vote, and to the vote of each disc that overlaps it."""
    x, y = centre
    # ∫(x dy − y dx) along a circle is θ + |centre| sin(θ − the centre's own bearing).
    # NumPy's tangent is vectorised and its sine is not: sin a = 2t/(1 + t²) at t = tan(a/2).
    t = np.tan((cuts.bearing - np.arctan2(y, x)) / 2)
    swept = cuts.bearing + 2 * np.hypot(x, y) * t / (1 + t * t)
    swept = swept[:, 1:] - swept[:, :-1]

    others = others * cuts.reaches
    change = np.concatenate([others, -others], axis=1).take(cuts.order)
    change[:, 0] += (others * cuts.covered).sum(axis=1)
    depth = change.cumsum(axis=1).astype(float)  # Just outside the circle.
    inside = swept / (depth + own)
    step = inside - swept / np.maximum(depth, 1)

    running = step.cumsum(axis=1)
    before = np.empty_like(running)
    before.ravel()[cuts.order] = running - step
    width = others.shape[1]
    within_disc = before[:, width:] - before[:, :width] + running[:, -1:] * cuts.covered
    return inside.sum(axis=1), within_disc * cuts.reaches


def plane_votes(sites: Floats, counts: Ints, pairs: Ints, radii: Floats) -> Floats:
    """Each site's vote at each radius. `pairs` are those that overlap at the largest radius."""
    n = len(sites)
    is_alone = np.bincount(pairs.ravel(), minlength=n) == 0
    votes = np.tile(TURN * is_alone / counts, len(radii))
    centres = np.reshape([close_gaps(axis, radii) for axis in sites.T], (2, -1, 1))
    for circle, disc, dx, dy in neighbour_tables(sites, pairs):
        direction, distance = np.arctan2(dy, dx), np.sqrt(dx * dx + dy * dy)
        at_once = max(1, OVERLAPS_AT_ONCE // disc.size)
        for k in range(0, len(radii), at_once):
            # Several radii go through together, as further rows.
            r = radii[k : k + at_once, None, None]
            copy = n * np.arange(k, k + len(r))[:, None, None]
            row = (copy + circle).ravel()
            cuts = cut_circles(_stack(direction, len(r)), (distance / r).reshape(len(row), -1))
            own, others = _stack(counts[circle], len(r)), _stack(counts.take(disc), len(r))
            mine, theirs = _integrate(cuts, centres[:, row], own, others)
            votes[row] += mine
            np.add.at(votes, (copy + disc).ravel(), theirs.ravel())
    return votes.reshape(len(radii), n) / TURN


def _stack(table: NDArray, copies: int) -> NDArray:
    return table if copies == 1 else np.tile(table, (copies, 1))
