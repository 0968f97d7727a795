"""Speeds up `definition.depth`: which balls hold a sample, without ever building the sample.

x + u lies in y's ball when  2u·y − |x − y|²  ≥  2u·x − (r² − |u|²),  so one matrix product
serves all the tests, whatever the dimension.
"""

from collections.abc import Iterator

import numpy as np

from ..._core import limits
from ..._core.arrays import Bools, Floats, Ints
from ..exact.neighbours import components

DENSE = 0.6  # Picking rows out costs a copy, which pays only if it keeps less than this share.


class Component:
    """Balls that overlap only each other, along their principal axes and in units of r.

    A *row* stands for an element, so a site with clones has several.
    """

    def __init__(
        self, sites: Ints, points: Floats, counts: Ints, distances: Floats, near: Bools
    ) -> None:
        axes, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        self.sites, self.counts = sites, counts
        self.span = max(1, int(np.count_nonzero(spread > 1e-9)))
        self.doubled = (2 * axes * spread)[:, : self.span].astype(np.float32)
        self.site_of_row = np.repeat(np.arange(len(sites)), counts)
        near = near[:, self.site_of_row]
        self.neighbours: list[Ints | slice] = [
            slice(None) if is_dense else row.nonzero()[0]
            for row, is_dense in zip(near, (near.mean(axis=1) > DENSE).tolist(), strict=True)
        ]
        squared = (distances**2).astype(np.float32)[:, self.site_of_row, None]
        self.squared = [row[rows] for row, rows in zip(squared, self.neighbours, strict=True)]

    def memberships(
        self, offsets: Floats, slack: Floats
    ) -> Iterator[tuple[int, Ints | slice, Ints]]:
        """For each site: the rows near it, and 1 where a row holds a sample of the site's ball.

        `offsets` has one u a column, and `slack` is r² − |u|².
        """
        along = self.doubled @ offsets[: self.span]
        bar = along - slack
        if len(self.site_of_row) > len(along):
            along = along[self.site_of_row]
        for i, (rows, squared) in enumerate(zip(self.neighbours, self.squared, strict=True)):
            yield i, rows, (along[rows] - squared >= bar[i]).view(np.uint8)


def find_components(
    sites: Floats, counts: Ints, r: float, distances: Floats, overlap: Floats
) -> tuple[list[Component], Ints]:
    """The components of two or more sites, and the sites that are alone."""
    near = overlap > limits.NEGLIGIBLE_OVERLAP
    # SciPy's search has a fixed cost that would be a quarter of a short run's.
    has_hub = near.all(axis=1).any()
    found = [np.arange(len(sites))] if has_hub else components(len(sites), np.argwhere(near))
    crowded = [
        Component(i, (sites[i] - sites[i[0]]) / r, counts[i], distances[i][:, i] / r, near[i][:, i])
        for i in found
        if len(i) > 1
    ]
    return crowded, np.flatnonzero(near.sum(axis=1) == 1)
