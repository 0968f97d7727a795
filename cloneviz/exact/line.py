"""Votes on the line: a fast form of `definition.g_r` for balls that are intervals.

The ends of the intervals cut the line into pieces. Each piece gives length/depth to every
element whose interval covers it.
"""

import numpy as np

from ..arrays import Floats, Ints

WIDEST_GAP = 3  # In units of r. Balls more than 2 apart do not meet, so any larger number would do.


def close_gaps(coordinate: Floats, radii: Floats) -> Floats:
    """One row of positions per radius, in units of that radius, with wide gaps closed up.

    Narrowing a gap that no overlap spans changes no vote. It keeps the positions small, so an
    outlier or a distant origin does not use up the digits of a float.
    """
    order = coordinate.argsort()
    ordered = coordinate[order]
    gaps = np.minimum((ordered[1:] - ordered[:-1]) / radii[:, None], WIDEST_GAP)
    positions = np.zeros((len(radii), len(order)))
    positions[:, order[1:]] = gaps.cumsum(axis=1)
    return positions


def pieces(sites: Floats, counts: Ints, radii: Floats) -> tuple[Floats, Ints, Ints]:
    """Cut the line at every interval's ends: one row per radius, in units of that radius.

    Returns the length and the depth of the piece after each end, and the order of the ends,
    where end i opens site i's interval and end n + i closes it.
    """
    centres = close_gaps(sites[:, 0], radii)
    ends = np.hstack([centres - 1, centres + 1])
    order = np.argsort(ends, axis=1, kind="stable")
    ends = np.take_along_axis(ends, order, axis=1)
    depth = np.cumsum(np.concatenate([counts, -counts])[order], axis=1)
    return np.diff(ends, append=ends[:, -1:]), depth, order


def line_votes(sites: Floats, counts: Ints, radii: Floats) -> Floats:
    """Each site's vote at each radius."""
    length, depth, order = pieces(sites, counts, radii)
    share = length / np.maximum(depth, 1)
    # For each end, add up the shares to its left. An interval's vote is then the total at its
    # closing end minus the total at its opening end, divided by its length of 2.
    before = np.empty_like(share)
    np.put_along_axis(before, order, np.cumsum(share, axis=1) - share, axis=1)
    return (before[:, len(sites) :] - before[:, : len(sites)]) / 2
