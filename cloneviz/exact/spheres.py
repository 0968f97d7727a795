"""Votes in three dimensions, from the circles on which the spheres meet.

This computes the integral of `definition.g_r` for solid balls. Read arcs.py first: it takes one
step from areas to arcs, and here we take two.

1. From volumes to spheres. By the divergence theorem a vote is ⅓∫ h(n)(1 + c·n) dA, summed over
   the spheres. Here c is the centre, n the outward normal, and h the step that 1/depth takes
   across the sphere.
2. From spheres to arcs. h is constant between the circles. So by Stokes's theorem we need only h
   at one point of each sphere, its *pole*, and an integral along each arc times the step that h
   takes across that arc. docs/maths.md has the integrals.

From there on we work as in arcs.py: sort each circle's crossings, and take running totals.

Lengths are in units of r, and vectors are columns.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints
from ..distances import TOUCHING, overlapping_pairs
from ..messages import progress_bar
from ..points import merge_clones
from . import precise
from .line import close_gaps

GRID = 2.0**-44  # Centres are rounded to it, so that their differences are exact.
TICK_BITS = 52  # A bearing takes this many bits of an int64. Another 11 say which circle it is on.
TICKS = 2**TICK_BITS
CIRCLES_AT_ONCE = 2**11 - 1
NEIGHBOURS_AT_ONCE = 25_000  # Keeps the working arrays in the processor's cache.
POLES = np.random.default_rng(0).normal(size=(8, 3))  # Each sphere takes the best of these.
POLES /= np.linalg.norm(POLES, axis=1, keepdims=True)


class Circles:
    """The circles in which two spheres i and j meet, numbered from the closest pair upwards.

    A circle's `axis` is the unit vector from centre i towards centre j. The circle lies `cos`
    along that axis, and its `frame` is two perpendicular unit vectors in its plane.
    """

    def __init__(self, centres: Floats, pairs: Ints) -> None:
        i, j = pairs.T
        squared_radius = precise.squared_half_chord(centres[i], centres[j], np.ones(1))
        step = (centres[j] - centres[i]).T
        squared = (step * step).sum(axis=0)
        # Sort the largest circles first, and drop the pairs that do not meet. Near clones all
        # have a radius that rounds to 1, so the squared distance breaks those ties.
        order = np.lexsort((squared, -squared_radius))[: np.count_nonzero(squared_radius > 0)]
        self.i, self.j = i[order], j[order]
        self.step = step.take(order, axis=1)
        self.squared = squared[order]  # The squared distance between the two centres.
        self.squared_radius = squared_radius[order]
        self.centres = centres.T.copy()
        self.cos = np.sqrt(self.squared) / 2
        self.axis = self.step / (2 * self.cos)
        # For a perpendicular, cross the axis with the coordinate axis least parallel to it.
        across = np.cross(self.axis, np.eye(3)[:, np.abs(self.axis).argmin(axis=0)], axis=0)
        across /= np.linalg.norm(across, axis=0)
        self.frame = np.array([across, np.cross(self.axis, across, axis=0)])
        self.poles = self._best_poles(len(centres))

    def _best_poles(self, n: int) -> Floats:
        """For each sphere, the pole that keeps furthest from its circles."""
        clearance = np.full((len(POLES), n), np.inf)
        for least, height in zip(clearance, POLES @ self.axis, strict=True):
            np.minimum.at(least, self.i, np.abs(self.cos - height))
            np.minimum.at(least, self.j, np.abs(self.cos + height))
        return POLES[clearance.argmax(axis=0)].T

    def pole_heights(self, which: slice = slice(None)) -> Iterator[tuple[Floats, Floats]]:
        """For i's pole and then j's: the pole, and how far it leans towards the other sphere."""
        for own, sign in ((self.i, 1), (self.j, -1)):
            pole = self.poles[:, own[which]]
            yield pole, sign * (pole * self.axis[:, which]).sum(axis=0)


class Cuts(NamedTuple):
    """The part of a circle that lies in a third ball, anticlockwise from `enter` to `leave`."""

    circle: Ints  # Within the block.
    ball: Ints
    enter: Ints
    leave: Ints
    covers_start: Bools  # Whether the ball holds the bearing 0.


def space_votes(sites: Floats, counts: Ints, radii: Floats) -> Floats:
    """Each site's vote at each radius. The radii go through together, as scenes that lie apart."""
    scaled = [np.rint(close_gaps(axis, radii).ravel() / GRID) * GRID for axis in sites.T]
    # A fourth coordinate puts the scenes 3 apart, so balls of different scenes never overlap.
    apart = np.repeat(3.0 * np.arange(len(radii)), len(sites))
    merged, _, site_of = merge_clones(np.column_stack([*scaled, apart]))
    clones = np.bincount(site_of, np.tile(counts, len(radii))).astype(float)
    circles = Circles(merged[:, :3], overlapping_pairs(merged, TOUCHING))
    votes = _at_poles(circles, clones)
    with progress_bar("measuring", total=len(circles.i), unit="circles") as progress:
        for block, triples in _triples(circles, len(merged)):
            _add_arcs(votes, circles, block, _cut(circles, block, *triples), clones)
            progress.update(block.stop - block.start)
    return votes[site_of].reshape(len(radii), -1)


def _at_poles(circles: Circles, counts: Floats) -> Floats:
    """The votes if h had its value at the pole all over each sphere."""
    holds_pole = np.concatenate([height > circles.cos for _, height in circles.pole_heights()])
    sphere = np.concatenate([circles.i, circles.j])[holds_pole]
    ball = np.concatenate([circles.j, circles.i])[holds_pole]
    depth = np.bincount(sphere, counts[ball], len(counts))
    inside = 1 / (depth + counts)
    return inside + np.bincount(ball, inside[sphere] - 1 / depth[sphere], len(counts))


def _triples(circles: Circles, n: int) -> Iterator[tuple[slice, tuple[Ints, Ints, Ints, Ints]]]:
    """Yield blocks of circles ij, each with the balls k that overlap both i and j.

    The four arrays hold, for each such triple, the circle ij, the ball k, and circles ik and jk.
    """
    # Entry (i, j) of `numbers` is the number of their circle plus 1, since 0 means no circle.
    ends = np.concatenate([circles.i, circles.j]), np.concatenate([circles.j, circles.i])
    numbers = csr_array((np.tile(np.arange(1, len(circles.i) + 1), 2), ends), shape=(n, n))
    degree = np.diff(numbers.indptr)
    # Start a new block when the last has enough neighbours to look at, or enough circles.
    work = np.cumsum(degree[circles.i] + degree[circles.j]) // (4 * NEIGHBOURS_AT_ONCE)
    starts = np.union1d(np.unique(work, return_index=True)[1], range(0, len(work), CIRCLES_AT_ONCE))
    for start, stop in zip(starts.tolist(), [*starts[1:].tolist(), len(work)], strict=False):
        of_i, of_j = numbers[circles.i[start:stop]], numbers[circles.j[start:stop]]
        # An entrywise product keeps only the columns k that both rows have. The first product
        # holds the entries ik. The second holds ik · jk, so dividing leaves the entries jk.
        with_i = of_i * of_j.astype(bool)
        with_j = (of_i * of_j).data // with_i.data
        circle = np.repeat(np.arange(start, stop), np.diff(with_i.indptr))
        yield slice(start, stop), (circle, with_i.indices, with_i.data - 1, with_j - 1)


def _cut(circles: Circles, block: slice, ij: Ints, k: Ints, ik: Ints, jk: Ints) -> Cuts:
    """Find the part of each circle ij that lies inside ball k.

    Three spheres meet at a height h above and below the circumcentre of their centres' triangle.

    All three of their circles must agree on h to the last bit, so it is taken from the
    triangle's sides in order of length, whichever circle asks.
    """
    shortest, longest = np.minimum(np.minimum(ij, ik), jk), np.maximum(np.maximum(ij, ik), jk)
    median = ij + ik + jk - shortest - longest
    a = circles.step.take(shortest, axis=1)
    b = circles.step.take(median, axis=1)
    normal = precise.cross(a, b)
    # This is twice the triangle's area. Both h and q below are left multiplied by it, because
    # only their ratio matters and the area may be zero.
    area = np.sqrt((normal * normal).sum(axis=0))
    first_term = circles.squared_radius[longest] * area**2
    squared_h = first_term - (a * b).sum(axis=0) ** 2 * circles.squared[longest] / 4
    # If the three spheres barely meet, the two terms cancel, and a square root would turn their
    # rounding error of 1e-16 into one of up to 1e-8. Where more spheres pass through the same
    # point, the circles would then disagree on the order of their crossings.
    again = np.flatnonzero(np.abs(squared_h) < precise.NEARLY * first_term)
    if len(again):
        c = circles.step[:, longest[again]]
        squared_h[again] = precise.squared_height(a[:, again], b[:, again], c)

    at_k = circles.centres.take(k, axis=1)
    from_i = at_k - circles.centres.take(circles.i[ij], axis=1)
    from_j = at_k - circles.centres.take(circles.j[ij], axis=1)
    # q is how far the circumcentre lies from the circle's centre, in the direction of k.
    q = (from_i * from_j).sum(axis=0) * circles.cos[ij]
    # In the circle's frame, that direction is side · (x, y), at right angles to the normal.
    across, up = circles.frame.take(ij, axis=2)
    x, y = (normal * up).sum(axis=0), -(normal * across).sum(axis=0)
    nearer = np.where(ik < jk, from_i, from_j)
    side = np.sign(x * (nearer * across).sum(axis=0) + y * (nearer * up).sum(axis=0))

    # Ball k cuts the circle if h is real. If not, it holds all of it (q < 0) or none of it.
    kept = np.flatnonzero((squared_h > 0) | (q < 0))
    middle = np.arctan2((side * y)[kept], (side * x)[kept])
    half = np.arctan2(np.sqrt(np.maximum(squared_h[kept], 0)), q[kept])
    middle, half = ((angle * (TICKS / (2 * np.pi))).astype(np.int64) for angle in (middle, half))
    half = half.clip(1, TICKS // 2 - 1)  # A ball that holds the whole circle leaves out a tick.
    enter, leave = (middle - half) % TICKS, (middle + half) % TICKS
    return Cuts(ij[kept] - block.start, k[kept], enter, leave, enter > leave)


def _add_arcs(votes: Floats, circles: Circles, block: slice, cuts: Cuts, counts: Floats) -> None:
    """Add the integrals along this block's arcs to the votes, in place."""
    each = np.arange(block.stop - block.start)
    cut_count = len(cuts.circle)
    # Each circle's walk has a start and an end of its own, besides its crossings.
    circle = np.concatenate([cuts.circle, cuts.circle, each, each])
    start = np.zeros_like(each)
    ticks = np.concatenate([cuts.enter, cuts.leave, start, start + TICKS - 1])
    others = counts[cuts.ball]
    at_start = np.bincount(cuts.circle, others * cuts.covers_start, len(each))
    order = np.argsort((circle << TICK_BITS) | ticks)  # By circle, and then by bearing.
    depth = np.concatenate([others, -others, at_start, -at_start])[order].cumsum().clip(min=0)
    sizes = 2 * np.bincount(cuts.circle, minlength=len(each)) + 2
    ends = sizes.cumsum()
    swept = np.diff(_integral(circles, block, sizes, ticks[order]), append=0) / (4 * np.pi)
    swept[ends - 1] = 0  # No arc joins the end of one circle to the start of the next.

    # Four regions meet along an arc: inside both balls, only i, only j, and neither. The step
    # in h is 1/depth in the first and last minus 1/depth in the other two, where each ball
    # counts only the regions that it covers. The "others" cover all four.
    i, j = circles.i[block], circles.j[block]
    in_i, in_j = depth + counts[i].repeat(sizes), depth + counts[j].repeat(sizes)
    in_both = swept / (in_i + in_j - depth)
    for_i, for_j = in_both - swept / in_i, in_both - swept / in_j
    for_others = for_i + for_j - in_both + swept / np.maximum(depth, 1)
    # As in arcs.py, a third ball gets the difference of the running totals at its two crossings.
    before = np.empty(len(order))
    before[order] = for_others.cumsum() - for_others
    starts = ends - sizes
    whole_circle = np.add.reduceat(for_others, starts)
    inside = before[cut_count : 2 * cut_count] - before[:cut_count]
    np.add.at(votes, cuts.ball, inside + whole_circle[cuts.circle] * cuts.covers_start)
    np.add.at(votes, i, np.add.reduceat(for_i, starts))
    np.add.at(votes, j, np.add.reduceat(for_j, starts))


def _integral(circles: Circles, block: slice, sizes: Ints, ticks: Ints) -> Floats:
    """∫(1 + c·n) dA as an integral along each circle up to each bearing, for both its spheres."""
    t = ticks * (2 * np.pi / TICKS)
    tangent = np.tan(t / 2)  # NumPy's tangent is vectorised, and its sine is not.
    scale = 2 / (1 + tangent * tangent)
    sin_t, cos_t = tangent * scale, scale - 1
    cos, sin = circles.cos[block], np.sqrt(circles.squared_radius[block])

    def in_frame(vectors: Floats) -> Floats:
        return (sin * (circles.frame[:, :, block] * vectors).sum(axis=1)).repeat(sizes, axis=1)

    x, y = in_frame(cos * circles.centres[:, circles.i[block]])
    # The integral is a periodic part, `total`, plus `slope` times the bearing t.
    total = y * cos_t - x * sin_t
    slope = -cos * (2 + sin * sin)
    for pole, height in circles.pole_heights(block):
        sign = np.where(height > cos, -1.0, 1.0)
        x, y = in_frame(pole / (1 - height * cos + np.abs(cos - height)))
        angle = np.arctan2(x * sin_t - y * cos_t, 1 - x * cos_t - y * sin_t)
        total = total + (2 * sign).repeat(sizes) * angle
        slope = slope + sign
    return total + slope.repeat(sizes) * t
