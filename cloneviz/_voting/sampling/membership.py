"""Speeds up `definition.depth`: which balls hold a sample, without ever building the sample.

x + u lies in y's ball when  2u·y − |x − y|²  ≥  2u·x − (r² − |u|²),  so one matrix product
serves all the tests, whatever the dimension.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.spatial.distance import cdist

from ..._core import limits
from ..._core.arrays import Bools, Floats, Ints, row_blocks
from ..._core.norms import METRICS
from ..exact.neighbours import components, distance_sharing

DENSE = 0.6  # Picking rows out costs a copy, which pays only if it keeps less than this share.
SINGLE_PRECISION_RANGE = 3000  # Beyond so many radii across, a float32 blurs a ball's rim.

Rows = Ints | slice
Test = Callable[
    [int, Rows, slice], Bools
]  # From a site, some rows, and which of its own those are.


class Component:
    """Balls that overlap only each other, in units of r. This class tests them in any norm.

    A *row* stands for an element, so a site with clones has several.
    """

    def __init__(self, sites: Ints, points: Floats, counts: Ints, near: Bools, norm: float) -> None:
        self.sites, self.points, self.counts, self.norm = sites, points, counts, norm
        self.span = points.shape[1]
        self.site_of_row = np.repeat(np.arange(len(sites)), counts)
        near = near[sites][:, sites[self.site_of_row]]
        is_dense = near.mean(axis=1) > DENSE
        self.neighbours = [
            None if dense else row.nonzero()[0]
            for row, dense in zip(near, is_dense.tolist(), strict=True)
        ]
        self.tests = np.where(is_dense, near.shape[1], near.sum(axis=1)).tolist()

    def memberships(
        self, offsets: Floats, slack: Floats, tile: int, sites: Iterable[int] | None = None
    ) -> Iterator[tuple[int, Rows, Ints]]:
        """A site, up to `tile` of the rows near it, and 1 where a row holds one of its samples.

        `offsets` has one u a column, and `slack` is as `ball_offsets` gives it.
        """
        test, sites = self._test(offsets, slack), list(sites or range(len(self.sites)))
        for start in range(0, len(self.site_of_row), tile):
            part = slice(start, start + tile)
            for i in (i for i in sites if self.tests[i] > start):
                neighbours = self.neighbours[i]
                rows = part if neighbours is None else neighbours[part]
                yield i, rows, test(i, rows, part).view(np.uint8)

    def _test(self, offsets: Floats, slack: Floats) -> Test:
        elements, voters = self.points[self.site_of_row], np.array(offsets.T, float, order="C")
        metric, radii = METRICS[self.norm], np.sqrt(slack)
        return lambda i, rows, _: cdist(elements[rows] - self.points[i], voters, metric) <= radii


class EuclideanComponent(Component):
    """The same by the matrix product, along the points' principal axes."""

    def prepare(self, distances: Floats, r: float, smallest: float) -> None:
        """`smallest` is the least radius that matters, as a share of r."""
        axes, spread, _ = np.linalg.svd(self.points - self.points.mean(axis=0), full_matrices=False)
        self.span = max(1, int(np.count_nonzero(spread > 1e-9 * smallest)))
        doubled = (2 * axes * spread)[:, : self.span]
        is_narrow = max(np.abs(doubled).max(), 1e-6) < SINGLE_PRECISION_RANGE * smallest
        self.doubled = doubled.astype(np.float32 if is_narrow else float)
        self.squared: list[Floats] = []
        for block in row_blocks(len(self.sites), len(self.site_of_row)):
            scaled = distances[self.sites[block]][:, self.sites[self.site_of_row], None] / r
            squared = (scaled**2).astype(self.doubled.dtype, order="C")
            for row, rows in zip(squared, self.neighbours[block], strict=True):
                self.squared.append(row if rows is None else row[rows])

    def _test(self, offsets: Floats, slack: Floats) -> Test:
        along = self.doubled @ offsets[: self.span]
        bar = along - slack
        if len(self.site_of_row) > len(along):
            along = along[self.site_of_row]
        scratch = np.empty_like(
            along
        )  # A fresh array for each test would cost as much as the test.

        def test(i: int, rows: Rows, part: slice) -> Bools:
            squared = self.squared[i][part]
            return np.subtract(along[rows], squared, out=scratch[: len(squared)]) >= bar[i]

        return test


def find_components(
    sites: Floats, counts: Ints, distances: Floats, r: float, norm: float, smallest: float = 1
) -> tuple[list[Component], Ints]:
    """The components of two or more sites, and the sites that are alone."""
    reach = distance_sharing(limits.NEGLIGIBLE_OVERLAP, sites.shape[1]) if norm == 2 else 2
    near, kind = distances < reach * r, EuclideanComponent if norm == 2 else Component
    crowded = [
        kind(i, (sites[i] - sites[i[0]]) / r, counts[i], near, norm)
        for i in components(len(sites), near)
        if len(i) > 1
    ]
    for component in crowded:
        if isinstance(component, EuclideanComponent):
            component.prepare(distances, r, smallest)
    return crowded, np.flatnonzero(near.sum(axis=1) == 1)
