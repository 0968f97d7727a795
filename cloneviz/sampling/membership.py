"""Speeds up `definition.depth`: which balls hold a sample, without ever building the sample.

The voter x + u lies in y's ball when |x + u − y|² ≤ r². Multiplied out and rearranged, that is

    2u·y − |x − y|²  ≥  2u·x − (r² − |u|²).

One matrix product gives 2u·y for every offset u and every point y. After that, a test costs one
subtraction and one comparison, whatever the dimension. The last bracket is the offset's *slack*.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints, row_blocks
from ..distances import components, distance_sharing, distances_between

# Picking out a site's neighbours costs a copy. If more than this share of the rows are
# neighbours, it is quicker to test all the rows.
DENSE = 0.6
SINGLE_PRECISION_RANGE = 3000  # In a component more radii across, a float32 blurs a ball's rim.
NEGLIGIBLE_SPREAD = 1e-9  # We ignore an axis along which the points spread by fewer radii.
NEGLIGIBLE_OVERLAP = 1e-9  # We do not test a ball that covers less of another than this.

Rows = Ints | slice
# `test(i, rows, part)` says which of these rows hold each sample in the ball of site i. The same
# rows are named twice: `rows` indexes the component, and `part` the site's list of neighbours.
Test = Callable[[int, Rows, slice], Bools]


class Component:
    """A group of balls that overlap only each other, with lengths in units of r.

    Each site has a *row* in the tests. This class measures distances directly, which works in any
    norm. `EuclideanComponent` is quicker for the 2-norm.
    """

    def __init__(self, sites: Ints, points: Floats, near: Bools, norm: float) -> None:
        self.sites = sites  # Their indices in the whole scene.
        self.points = points
        self.norm = norm
        self.span = points.shape[1]
        # For each site we list the rows to test (None means all of them), and count them.
        self.neighbours: list[Ints | None] = []
        self.tests: list[int] = []
        near = near[sites][:, sites]
        is_dense = near.mean(axis=1) > DENSE
        for is_near, dense in zip(near, is_dense.tolist(), strict=True):
            if dense:
                self.neighbours.append(None)
                self.tests.append(len(is_near))
            else:
                rows = is_near.nonzero()[0]
                self.neighbours.append(rows)
                self.tests.append(len(rows))

    def memberships(
        self, offsets: Floats, slack: Floats, tile: int, sites: Iterable[int] | None = None
    ) -> Iterator[tuple[int, Rows, Ints]]:
        """Test the samples in each site's ball against the rows near it, `tile` rows at a time.

        `offsets` and `slack` are as `ball_offsets` returns them. Each result is (i, rows, inside),
        where `inside[j, k]` is 1 if the j-th of these rows holds the k-th sample of site i.
        """
        test = self._test(offsets, slack)
        wanted = range(len(self.sites)) if sites is None else list(sites)
        for start in range(0, len(self.sites), tile):
            part = slice(start, start + tile)
            for i in wanted:
                if start >= self.tests[i]:  # This site has no neighbours left to test.
                    continue
                neighbours = self.neighbours[i]
                rows = part if neighbours is None else neighbours[part]
                yield i, rows, test(i, rows, part).view(np.uint8)

    def _test(self, offsets: Floats, slack: Floats) -> Test:
        voters = np.array(offsets.T, float, order="C")
        radii = np.sqrt(slack)  # Outside the 2-norm, the slack is the squared radius.

        def test(i: int, rows: Rows, part: slice) -> Bools:
            return distances_between(self.points[rows] - self.points[i], voters, self.norm) <= radii

        return test


class EuclideanComponent(Component):
    """A component in the 2-norm, which uses the inequality at the top of this file."""

    def prepare(self, distances: Floats, r: float, smallest: float) -> None:
        """Work out the terms that do not depend on u, which are 2y and |x − y|².

        `smallest` is the smallest radius that matters, as a fraction of r.
        """
        # Turning the points changes no weight. We turn them onto their principal axes, so that
        # only their first `span` coordinates differ from zero.
        doubled = 2 * _along_principal_axes(self.points, NEGLIGIBLE_SPREAD * smallest)
        self.span = doubled.shape[1]
        # A float32 is quicker, but it must resolve the smallest ball, both beside the width of
        # the component and (hence the 1e-6) when the component has almost no width.
        is_narrow = max(np.abs(doubled).max(), 1e-6) < SINGLE_PRECISION_RANGE * smallest
        self.doubled = doubled.astype(np.float32 if is_narrow else float)
        # For each site, this holds a column of squared distances to the rows that it tests.
        self.squared: list[Floats] = []
        for block in row_blocks(len(self.sites), len(self.sites)):
            scaled = distances[self.sites[block]][:, self.sites, None] / r
            squared = (scaled**2).astype(self.doubled.dtype, order="C")
            for to_all, rows in zip(squared, self.neighbours[block], strict=True):
                self.squared.append(to_all if rows is None else to_all[rows])

    def _test(self, offsets: Floats, slack: Floats) -> Test:
        # This is 2u·y, for each site and offset. One huge product could not be interrupted.
        blocks = row_blocks(*self.doubled.shape)
        products = np.concatenate([self.doubled[rows] @ offsets[: self.span] for rows in blocks])
        right_side = products - slack
        # Allocating an array for each test would cost as much as the test, so they share one.
        scratch = np.empty_like(products)

        def test(i: int, rows: Rows, part: slice) -> Bools:
            squared = self.squared[i][part]
            left_side = np.subtract(products[rows], squared, out=scratch[: len(squared)])
            return left_side >= right_side[i]

        return test


def find_components(
    sites: Floats, distances: Floats, r: float, norm: float, smallest: float = 1
) -> tuple[list[Component], Ints]:
    """Return the components of two or more sites, and the indices of the sites that are alone."""
    # Balls meet when their centres are within 2r. In many dimensions, though, round balls must
    # be much closer than that before they share more than a negligible part.
    reach = distance_sharing(NEGLIGIBLE_OVERLAP, sites.shape[1]) if norm == 2 else 2
    near = distances < reach * r
    crowded: list[Component] = []
    for members in components(len(sites), near):
        if len(members) == 1:
            continue
        points = (sites[members] - sites[members[0]]) / r
        if norm == 2:
            component = EuclideanComponent(members, points, near, norm)
            component.prepare(distances, r, smallest)
            crowded.append(component)
        else:
            crowded.append(Component(members, points, near, norm))
    alone = np.flatnonzero(near.sum(axis=1) == 1)  # Such a site is near only to itself.
    return crowded, alone


def _along_principal_axes(points: Floats, negligible: float) -> Floats:
    """Turn the points so that they spread most along the first axes.

    Sobol points are most even in their first coordinates, so that is where we want the spread to
    be. We drop the axes along which it is negligible.
    """
    directions, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    span = max(1, int(np.count_nonzero(spread > negligible)))
    return (directions * spread)[:, :span]
