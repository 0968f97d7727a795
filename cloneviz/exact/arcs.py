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

from .. import limits
from ..arrays import Bools, Floats, Ints
from . import precise
from .line import close_gaps

TURN = 2 * np.pi
TICKS = 2**61  # Angles are integers, this many to a turn. Two turns still fit in an int64.
OUT_OF_REACH = 10 * limits.LARGEST_LENGTH
OVERLAPS_AT_ONCE = 8_000  # Keeps the working arrays in the processor's cache.


class Crossings(NamedTuple):
    """Where each circle (a row) crosses the rims of w discs, sorted anticlockwise.

    Before sorting, column j is where the circle enters disc j, and column w + j is where it
    leaves that disc. Arc k runs from the k-th sorted crossing to the next.
    """

    order: Ints  # The indices that sort each row, counted through the flattened table.
    half_bearing: Floats  # Half of each angle. A last column repeats the first, a turn later.
    covered: Bools  # Whether disc j covers the bearing 0, where the walk round the circle begins.


def neighbour_tables(sites: Floats, pairs: Ints) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Yield tables with a row for each circle and a column for each disc that overlaps it.

    Each block holds the circles' indices, the discs' indices, and dx and dy from circle to disc.
    """
    # Pack each pair into one integer, with the circle in the high bits and the disc in the low
    # bits. Sorting these, and dropping the high bits, lists the discs circle after circle.
    bits = len(sites).bit_length()
    i, j = pairs.T.astype(np.int32 if bits < 16 else np.int64)
    discs = np.concatenate([i << bits | j, j << bits | i])
    discs.sort()
    discs &= 2**bits - 1
    degree = np.bincount(pairs.ravel(), minlength=len(sites))
    first = degree.cumsum() - degree  # Where each circle's discs begin in that list.
    x, y = sites.T.copy()
    # Row k of this view is the list from place k onwards, so one index fetches a circle's discs.
    rows_from = sliding_window_view(np.append(discs, discs[: degree.max()]), degree.max())
    # Circles go in order of their number of neighbours, so the rows of a block are about as long.
    waiting = np.argsort(-degree)[: np.count_nonzero(degree)]
    while len(waiting):
        columns = np.arange(degree[waiting[0]])
        rows = 1 + OVERLAPS_AT_ONCE // len(columns)
        circle, waiting = waiting[:rows, None], waiting[rows:]
        disc = rows_from[first[circle[:, 0]], : len(columns)].astype(np.intp)
        dx, dy = x.take(disc) - x[circle], y.take(disc) - y[circle]
        # A shorter row has run on into the next circle's discs. Put those out of reach.
        dx[columns >= degree[circle]] = OUT_OF_REACH
        yield circle, disc, dx, dy


def half_widths(sites: Floats, circle: Ints, disc: Ints, distance: Floats, r: Floats) -> Floats:
    """Half the angle of each circle that each disc covers, for each radius along the first axis."""
    cosine = distance / (2 * r)
    half = np.arccos(np.minimum(cosine, 1))
    # Near 1 an arccosine loses half its digits, so discs that nearly touch use the sine instead.
    is_touching = np.abs(cosine - 1) < precise.NEARLY
    if is_touching.any():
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
    # We overwrite the lowest bits of each bearing with its column. A plain sort then also tells
    # us where each bearing came from, and it is several times quicker than an argsort.
    column_bits = 2 ** (2 * width).bit_length() - 1
    ticks = np.empty((rows, 2 * width + 1), np.int64)
    np.subtract(middle, half, out=ticks[:, :width])
    np.add(middle, half, out=ticks[:, width:-1])
    ticks &= TICKS - 1 - column_bits  # Reduces modulo a turn, and clears the lowest bits.
    ticks |= np.arange(2 * width + 1)
    # If the circle leaves a disc before it enters it, the walk must have begun inside that disc.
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
    # The steps work in place, which saves making a new array for each.
    integral = np.tan(half_bearing)
    denominator = integral * integral
    denominator += 1
    integral /= denominator  # Now ½ sin θ.
    integral *= reach
    integral += half_bearing  # Now ½(θ + reach · sin θ).
    return integral[:, 1:] - integral[:, :-1]


def _integrate(cuts: Crossings, swept: Floats, own: Ints, others: Ints) -> tuple[Floats, Floats]:
    """What each circle adds to its own vote, and to the vote of each disc that overlaps it.

    `own` and `others` count the elements on the circle's site and on each disc's site.
    The `out=` arguments only reuse the memory of arrays that are no longer needed.
    """
    # The depth rises where the circle enters a disc, and falls where it leaves one.
    change = np.concatenate([others, -others], axis=1).take(cuts.order)
    change[:, 0] += np.vecdot(others, cuts.covered)
    depth = change.cumsum(axis=1, out=change).astype(float)  # Just outside the circle.
    # For the circle's own element, the function steps from 0 to 1/(depth + own).
    step = swept / (depth + own)
    for_circle = step.sum(axis=1)
    # For a disc that covers the arc, it steps from 1/depth to 1/(depth + own).
    step -= np.divide(swept, np.maximum(depth, 1, out=depth), out=depth)

    # A disc gets the arcs from its entry to its exit: the difference of two running totals.
    running = step.cumsum(axis=1, out=depth)
    before = np.empty_like(running)
    before.ravel()[cuts.order.ravel()] = np.subtract(running, step, out=step).ravel()
    width = others.shape[1]
    for_discs = before[:, width:] - before[:, :width]
    # If the disc covers the start, its arcs wrap round, and that difference lacks one full turn.
    for_discs += running[:, -1:] * cuts.covered
    return for_circle, for_discs


def plane_votes(sites: Floats, counts: Ints, pairs: Ints, radii: Floats) -> Floats:
    """Each site's vote at each radius. `pairs` are those that overlap at the largest radius."""
    n = len(sites)
    counts = counts.astype(np.int32)
    is_alone = np.bincount(pairs.ravel(), minlength=n) == 0
    votes = np.tile(np.pi * is_alone / counts, len(radii))
    x, y = (close_gaps(axis, radii)[:, :, None] for axis in sites.T)
    # Each circle measures its bearings from the direction that points away from the origin.
    # Seen in that way its centre is at (reach, 0), as `_swept` expects.
    reach = np.hypot(x, y).reshape(-1, 1)
    outwards = np.arctan2(y, x)
    for circle, disc, dx, dy in neighbour_tables(sites, pairs):
        direction = np.arctan2(dy, dx)
        distance = np.sqrt(dx * dx + dy * dy)
        at_once = max(1, OVERLAPS_AT_ONCE // disc.size)
        for k in range(0, len(radii), at_once):
            # Several radii go through together. Each has its own n places in `votes`.
            r = radii[k : k + at_once, None, None]
            offset = n * np.arange(k, k + len(r))[:, None, None]
            row = (offset + circle).ravel()
            turned = direction - outwards[k : k + at_once, circle[:, 0]]
            half = half_widths(sites, circle, disc, distance, r)
            cuts = cut_circles(turned.reshape(len(row), -1), half.reshape(len(row), -1))
            own = _stack(counts.take(circle), len(r))
            others = _stack(counts.take(disc), len(r))
            swept = _swept(cuts.half_bearing, reach[row])
            for_circle, for_discs = _integrate(cuts, swept, own, others)
            votes[row] += for_circle
            np.add.at(votes, (offset + disc).ravel(), for_discs.ravel())
    return votes.reshape(len(radii), n) / np.pi


def _stack(table: Ints, copies: int) -> Ints:
    return table if copies == 1 else np.tile(table, (copies, 1))
