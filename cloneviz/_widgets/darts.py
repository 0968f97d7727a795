"""Algorithm 1 as a game of darts."""

from typing import Any

import numpy as np

from .._core import limits
from .._core.arguments import Seed, at_most, generator, whole
from .._core.arrays import Floats
from .._core.weights import Weights
from .._scene.model import Scene, coordinates, in_plane
from .._scene.pane import Pane
from .._voting.sampling import algorithms
from ..definition import depth, uniform_in_ball
from .base import row
from .scene_widget import DEFAULT_POINTS, SceneWidget, starting_scene

DARTS_DRAWN = 2_400


class Darts(SceneWidget):
    """A widget that throws darts at each disc, so that the estimates close in on the weights.

    Parameters
    ----------
    points_or_scene : array_like, dict, DataFrame or Scene
        Points on the line or in the plane, as for `Explorer`.
    r : float, optional
        The radius, by default 1.
    throws : int, default 10
        How many darts each disc starts with.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    This is Algorithm 1. Darts move with their disc when it is dragged. `weights` is exact, and
    `estimate` is what the darts give.

    Examples
    --------
    >>> darts = Darts([(0, 0), (1, 0), (5, 0)], throws=0)
    >>> darts.throw(1000)
    >>> darts.estimate.samples
    1000
    """

    def __init__(
        self,
        points_or_scene: Any = DEFAULT_POINTS,
        *,
        r: float | None = None,
        throws: int = 10,
        seed: Seed = 0,
    ) -> None:
        self._seed, self._throws = int(generator(seed).integers(2**62)), 0
        self._offsets: dict[tuple[int, int], Floats] = {}
        super().__init__(starting_scene(points_or_scene, r=r))
        buttons = [
            self._button("Throw once", "One dart in each disc", lambda: self._add_throws(1)),
            self._button("Throw 30", "Thirty darts in each disc", lambda: self._add_throws(30)),
            self._button("Throw 1,000", "A thousand in each disc", lambda: self._add_throws(1000)),
            self._button("Clear darts", "Start again with fresh darts", self._clear),
        ]
        self.children = [row(*buttons, self._radius), self._edit_row, self._canvas]
        self.throw(throws)

    def throw(self, count: int = 1) -> None:
        """Add darts to each disc.

        Parameters
        ----------
        count : int, default 1
            How many.

        Raises
        ------
        ValueError
            If a disc would hold more than 20,000.

        Examples
        --------
        >>> darts = Darts(throws=10)
        >>> darts.throw(5)
        >>> darts.estimate.samples
        15
        """
        with self._from_code():
            self._add_throws(whole(count, "count", least=0))

    @property
    def estimate(self) -> Weights:
        """Algorithm 1's weights from the darts so far, with 95% error bars."""
        if not self._throws:
            raise ValueError("There are no darts yet: throw some first.")
        points, r, k = coordinates(self._scene), self._scene.r, self._throws
        group = np.arange(k) % algorithms.GROUPS
        sums = [
            np.bincount(group, 1 / depth(points - x, r * offsets, r))
            for x, offsets in zip(points, self._darts(), strict=True)
        ]
        values, error = algorithms.normalised(
            np.transpose(sums), k, algorithms.at_stake(points, r), 0.95
        )
        return Weights(values, error, labels=self.points, method="naive", samples=k)

    def _darts(self) -> list[Floats]:
        """Each point has its own stream of darts, which editing the others does not disturb."""
        keys = [(element.id, len(element.at)) for element in self._scene.elements]
        self._offsets = {
            key: self._offsets[key]
            if key in self._offsets
            else uniform_in_ball(limits.MAX_THROWS, key[1], seed=[self._seed, key[0]])
            for key in keys
        }
        return [self._offsets[key][: self._throws] for key in keys]

    def _add_throws(self, count: int) -> None:
        at_most(
            self._throws + count, limits.MAX_THROWS, "throws", "Clear the darts to start again."
        )
        self._throws += count

    def _clear(self) -> None:
        self._seed, self._throws, self._offsets = self._seed + 1, 0, {}

    def _show(self, scene: Scene) -> None:
        at_most(len(scene.elements), limits.MAX_DARTS_POINTS, "points for darts")
        at_most(len(scene.elements[0].at), 2, "coordinates a point for darts")
        super()._show(scene.replace(rules="g_r", axioms=False))

    def _drawn(self) -> list[Floats]:
        newest = DARTS_DRAWN // len(self._scene.elements)
        return [in_plane(offsets[-newest:]) for offsets in self._darts()]

    def _describe(self, shown: Pane) -> dict[str, Any]:
        title = f"Exact gᵣ, and its estimate from {self._throws:,} darts a disc"
        described = super()._describe(shown) | {"title": title}
        if self._throws:
            estimate = self.estimate
            described["estimates"] = np.column_stack([estimate.values, estimate.error]).tolist()
            described["darts"] = [offsets.round(3).tolist() for offsets in self._drawn()]
        return described

    def _figure(self) -> Any:
        figure, scene = super()._figure(), self._scene
        for centre, offsets in zip(in_plane(coordinates(scene)), self._drawn(), strict=True):
            figure.axes[0].plot(*(centre + scene.r * offsets).T, "k.", markersize=2.5)
        return figure
