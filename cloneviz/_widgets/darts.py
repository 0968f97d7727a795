"""Algorithm 1 as a game of darts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from .._core import limits
from .._core.arguments import Seed, at_most, generator, whole
from .._core.arrays import Floats
from .._core.weights import Weights
from .._scene.model import Scene, coordinates, in_plane
from .._scene.pane import Pane
from .._voting.sampling.algorithms import GROUPS, normalised, rare_events
from ..definition import depth, uniform_in_ball
from .scene_state import SceneState
from .scene_widget import DEFAULT_POINTS, SceneWidget, starting_scene

DARTS_DRAWN = 2_400  # More would hide the discs.


@lru_cache(maxsize=limits.MAX_DARTS_POINTS)
def _stream(seed: int, id: int, dimension: int) -> Floats:
    """Each point has its own stream of darts, which editing the others does not disturb."""
    return uniform_in_ball(limits.MAX_THROWS, dimension, seed=[seed, id])


@dataclass(frozen=True)
class DartsState(SceneState):
    throws: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        at_most(len(self.scene.elements), limits.MAX_DARTS_POINTS, "points for darts")
        at_most(len(self.scene.elements[0].at), 2, "coordinates of a point for darts")
        if self.scene.norm != 2:
            raise ValueError("Darts are thrown at discs, so the scene's norm must be 2.")
        at_most(self.throws, limits.MAX_THROWS, "throws", "Clear the darts to start again.")

    def throw(self, count: int) -> Self:
        return self.but(throws=self.throws + whole(count, "count", least=0))

    def clear(self) -> Self:
        return self.but(throws=0, seed=self.seed + 1)

    def offsets(self) -> list[Floats]:
        return [_stream(self.seed, e.id, len(e.at))[: self.throws] for e in self.scene.elements]

    def drawn(self) -> list[Floats]:
        newest = DARTS_DRAWN // len(self.scene.elements)
        return [in_plane(offsets[-newest:]) for offsets in self.offsets()]

    def estimate(self) -> Weights:
        points, r, k = coordinates(self.scene), self.scene.r, self.throws
        sums = [
            np.bincount(np.arange(k) % GROUPS, 1 / depth(points - x, r * offsets, r))
            for x, offsets in zip(points, self.offsets(), strict=True)
        ]
        values, error = normalised(np.transpose(sums), k, rare_events(points, r), 0.95)
        return Weights(values, error, labels=self.scene.points, method="naive", samples=k)


class Darts(SceneWidget[DartsState]):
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
    controls : str or list of str, optional
        The only controls to show beside the throws, as for `Explorer`.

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
        controls: Any = None,
    ) -> None:
        scene = _under_g_r(starting_scene(points_or_scene, r=r))
        state = DartsState(scene, scene, seed=int(generator(seed).integers(2**62)))
        super().__init__(state.throw(throws), controls)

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
        self._change(DartsState.throw, count)

    @property
    def estimate(self) -> Weights:
        """Algorithm 1's weights from the darts so far, with 95% error bars."""
        if not self._state.throws:
            raise ValueError("There are no darts yet: throw some first.")
        return self._state.estimate()

    def _commands(self) -> dict[str, Callable[..., DartsState]]:
        return super()._commands() | {"throw": DartsState.throw, "clear": DartsState.clear}

    def _open(self, state: DartsState, scene: Scene) -> DartsState:
        return state.open(_under_g_r(scene))

    def _describe(self, state: DartsState) -> dict[str, Any]:
        return super()._describe(state) | {"throws": state.throws}

    def _describe_pane(self, state: DartsState, shown: Pane) -> dict[str, Any]:
        title = f"Exact gᵣ, and its estimate from {state.throws:,} darts in each disc"
        described = super()._describe_pane(state, shown) | {"title": title}
        if state.throws:
            estimate = state.estimate()
            described["estimates"] = np.column_stack([estimate.values, estimate.error]).tolist()
            described["darts"] = [offsets.round(3).tolist() for offsets in state.drawn()]
        return described

    def _figure(self) -> Any:
        figure, scene = super()._figure(), self.scene
        for centre, offsets in zip(in_plane(coordinates(scene)), self._state.drawn(), strict=True):
            figure.axes[0].plot(*(centre + scene.r * offsets).T, "k.", markersize=2.5)
        return figure


def _under_g_r(scene: Scene) -> Scene:
    return scene.replace(rules="g_r", axioms=False)
