"""Votes in the plane from arcs alone, which speeds up `definition.g_r` and makes it exact.

By Green's theorem the integral of a piecewise constant function is a sum over the arcs where
it steps: the height of the step times ½∫(x dy − y dx) along the arc. An element's function is
1/depth inside its disc and 0 outside. It steps on the element's own circle, and on the part of
each neighbour's circle that lies inside the disc.

Lengths are in units of r, and each row of an array is one circle.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..._core import limits
from ..._core.arrays import Bools, Floats, Ints
from . import precise
from .line import close_gaps

TURN = 2 * np.pi
TICKS = 2**61  # To a turn.
OUT_OF_REACH = 10 * limits.LARGEST_LENGTH
OVERLAPS_AT_ONCE = 8_000  # Keeps the working arrays in the processor's cache.


class Crossings(NamedTuple):
    """Circles cut by w discs each. Arc k runs anticlockwise from crossing k to the next."""

    order: Ints  # Into the flattened rows of 2w: column j enters disc j, column w + j leaves it.
    half_bearing: Floats  # θ/2, 2w + 1 a row: the last is the first again, a turn later.
    covered: Bools  # Whether disc j covers the place where the walk begins.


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
    rows_from = sliding_window_view(np.append(discs, discs[: degree.max()]), degree.max())
    waiting = np.argsort(-degree)[: np.count_nonzero(degree)]
    while len(waiting):
        columns = np.arange(degree[waiting[0]])
        rows = 1 + OVERLAPS_AT_ONCE // len(columns)
        circle, waiting = waiting[:rows, None], waiting[rows:]
        disc = rows_from[first[circle[:, 0]], : len(columns)].astype(np.intp)
        dx, dy = x.take(disc) - x[circle], y.take(disc) - y[circle]
        dx[columns >= degree[circle]] = OUT_OF_REACH  # Pads the shorter rows.
        yield circle, disc, dx, dy


def half_widths(sites: Floats, circle: Ints, disc: Ints, distance: Floats, r: Floats) -> Floats:
    """Half the angle of each circle that each disc covers, for each radius along the first axis."""
    cosine = distance / (2 * r)
    half = np.arccos(np.minimum(cosine, 1))
    # Where discs nearly touch, an arccosine has lost half its digits.
    if (is_touching := np.abs(cosine - 1) < precise.NEARLY).any():
        k, row, column = np.unravel_index(np.flatnonzero(is_touching), half.shape)
        ends = sites[circle[row, 0]], sites[disc[row, column]]
        squared_sine = precise.squared_half_chord(*ends, r[k, 0, 0])
        half[k, row, column] = np.arcsin(np.sqrt(squared_sine.clip(min=0)))
    return half


def cut_circles(direction: Floats, half_width: Floats) -> Crossings:
    """Cut unit circles by the unit discs that lie in these directions.

    A disc that is out of reach is entered and left at one place, and so changes nothing.
    """
    rows, width = half_width.shape
    middle = (direction * (TICKS / TURN)).astype(np.int64)
    half = (half_width * (TICKS / TURN)).astype(np.int64)
    # Bearings are integers that wrap after a turn. Their lowest bits carry the column, since
    # a plain sort is several times quicker than an argsort.
    column_bits = 2 ** (2 * width).bit_length() - 1
    ticks = np.empty((rows, 2 * width + 1), np.int64)
    np.subtract(middle, half, out=ticks[:, :width])
    np.add(middle, half, out=ticks[:, width:-1])
    ticks &= TICKS - 1 - column_bits
    ticks |= np.arange(2 * width + 1)
    covered = ticks[:, :width] > ticks[:, width:-1]
    ticks[:, :-1].sort()
    ticks[:, -1] = ticks[:, 0] + TICKS
    order = ticks[:, :-1] & column_bits
    order += 2 * width * np.arange(rows)[:, None]
    ticks &= ~column_bits
    return Crossings(order, ticks * (np.pi / TICKS), covered)


def _swept(half_bearing: Floats, reach: Floats) -> Floats:
    """½∫(x dy − y dx) along each arc, for circles centred at (reach, 0): ½Δ(θ + reach · sin θ)."""
    # NumPy's tangent is vectorised and its sine is not: ½ sin θ = t/(1 + t²) at t = tan(θ/2).
    t = np.tan(half_bearing)
    denominator = t * t
    denominator += 1
    t /= denominator
    t *= reach
    t += half_bearing
    return t[:, 1:] - t[:, :-1]


def _integrate(cuts: Crossings, swept: Floats, own: Ints, others: Ints) -> tuple[Floats, Floats]:
    """What each circle adds to its own vote, and to the vote of each disc that overlaps it."""
    change = np.concatenate([others, -others], axis=1).take(cuts.order)
    change[:, 0] += np.vecdot(others, cuts.covered)
    depth = change.cumsum(axis=1, out=change).astype(float)  # Just outside the circle.
    step = swept / (depth + own)
    for_circle = step.sum(axis=1)
    step -= np.divide(swept, np.maximum(depth, 1, out=depth), out=depth)

    running = step.cumsum(axis=1, out=depth)
    before = np.empty_like(running)
    before.ravel()[cuts.order.ravel()] = np.subtract(running, step, out=step).ravel()
    width = others.shape[1]
    for_discs = before[:, width:] - before[:, :width]
    for_discs += running[:, -1:] * cuts.covered
    return for_circle, for_discs


def plane_votes(sites: Floats, counts: Ints, pairs: Ints, radii: Floats) -> Floats:
    """Each site's vote at each radius. `pairs` are those that overlap at the largest radius."""
    n, counts = len(sites), counts.astype(np.int32)
    is_alone = np.bincount(pairs.ravel(), minlength=n) == 0
    votes = np.tile(np.pi * is_alone / counts, len(radii))
    x, y = (close_gaps(axis, radii)[:, :, None] for axis in sites.T)
    # Each circle measures its bearings from the direction that points away from the origin.
    reach, outwards = np.hypot(x, y).reshape(-1, 1), np.arctan2(y, x)
    for circle, disc, dx, dy in neighbour_tables(sites, pairs):
        direction, distance = np.arctan2(dy, dx), np.sqrt(dx * dx + dy * dy)
        at_once = max(1, OVERLAPS_AT_ONCE // disc.size)
        for k in range(0, len(radii), at_once):
            # Several radii go through together, as further rows.
            r = radii[k : k + at_once, None, None]
            copy = n * np.arange(k, k + len(r))[:, None, None]
            row = (copy + circle).ravel()
            turned = direction - outwards[k : k + at_once, circle[:, 0]]
            half = half_widths(sites, circle, disc, distance, r)
            cuts = cut_circles(turned.reshape(len(row), -1), half.reshape(len(row), -1))
            own, others = (_stack(counts.take(i), len(r)) for i in (circle, disc))
            mine, theirs = _integrate(cuts, _swept(cuts.half_bearing, reach[row]), own, others)
            votes[row] += mine
            np.add.at(votes, (copy + disc).ravel(), theirs.ravel())
    return votes.reshape(len(radii), n) / np.pi


def _stack(table: Ints, copies: int) -> Ints:
    return table if copies == 1 else np.tile(table, (copies, 1))
