"""Algorithm 1 as a game of darts."""

import dataclasses
from functools import lru_cache
from typing import Any

import numpy as np

from ..arguments import Seed, at_most, generator, whole
from ..arrays import Floats
from ..definition import depth, uniform_in_ball
from ..sampling.algorithms import GROUPS, normalised, rare_events
from ..scenes.pane import in_plane
from ..scenes.scene import Scene, coordinates
from ..weights import Weights
from .scene_widget import DEFAULT_POINTS, SceneState, SceneWidget, starting_scene

# Every dart is tested against every disc at each step of a drag, so both numbers are small.
MOST_DISCS, MOST_THROWS = 60, 20_000
DARTS_DRAWN = 2_400  # More would hide the discs.


@lru_cache(maxsize=MOST_DISCS)
def _stream(seed: int, id: int, dimension: int) -> Floats:
    """Draw in advance all the darts that the point with this id can ever get.

    Each point has its own random stream, so its darts stay put when other points are edited.
    """
    return uniform_in_ball(MOST_THROWS, dimension, seed=[seed, id])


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
        The same seed gives the same darts, though they may change between releases.
    controls : str or list of str, optional
        Which controls to show, as for `Explorer`. Those for throwing darts are always shown.

    Notes
    -----
    This is the paper's Algorithm 1, and each dart is one of its voters. When you drag a disc, its
    darts move with it. The attribute `weights` holds the exact weights, and `estimate` holds the
    weights that the darts give.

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
        self._seed = int(generator(seed).integers(2**62))
        state = SceneState(scene, throws=whole(throws, "throws", least=0))
        super().__init__(self._checked(state), controls)

    def throw(self, count: int = 1) -> None:
        """Add darts to each disc.

        Parameters
        ----------
        count : int, default 1
            How many darts to add. A disc can hold at most 20,000 in all.

        Examples
        --------
        >>> darts = Darts(throws=10)
        >>> darts.throw(5)
        >>> darts.estimate.samples
        15
        """
        with self._lock:
            throws = self._state.throws + whole(count, "count", least=0)
            self._replace_from_code(self._checked(dataclasses.replace(self._state, throws=throws)))

    @property
    def estimate(self) -> Weights:
        """Algorithm 1's weights from the darts so far, with 95% error bars."""
        if not self._state.throws:
            raise ValueError("There are no darts yet: throw some first.")
        return self._estimate(self._state)

    def _offsets(self, state: SceneState) -> list[Floats]:
        """For each point, return where its darts landed relative to it, in units of r."""
        seed = self._seed + state.clears  # After the darts are cleared, new ones land elsewhere.
        return [_stream(seed, e.id, len(e.at))[: state.throws] for e in state.scene.elements]

    def _drawn_offsets(self, state: SceneState) -> list[Floats]:
        """Keep only each point's newest darts, so that the picture has at most `DARTS_DRAWN`."""
        per_disc = DARTS_DRAWN // len(state.scene.elements)
        return [in_plane(offsets[-per_disc:]) for offsets in self._offsets(state)]

    def _estimate(self, state: SceneState) -> Weights:
        points, r, k = coordinates(state.scene), state.scene.r, state.throws
        # The darts are dealt into groups in turn. The error bars come from how much they differ.
        group_of_dart = np.arange(k) % GROUPS
        sums = []
        for x, offsets in zip(points, self._offsets(state), strict=True):
            shares = 1 / depth(points - x, r * offsets, r)
            sums.append(np.bincount(group_of_dart, weights=shares))
        values, error = normalised(np.transpose(sums), k, rare_events(points, r), confidence=0.95)
        return Weights(values, error, labels=state.scene.points, method="naive", samples=k)

    def _opened(self, scene: Scene) -> SceneState:
        return super()._opened(_under_g_r(scene))

    def _checked(self, state: SceneState) -> SceneState:
        at_most(len(state.scene.elements), MOST_DISCS, "points for darts")
        at_most(len(state.scene.elements[0].at), 2, "coordinates of a point for darts")
        if state.scene.norm != 2:
            raise ValueError("Darts are thrown at discs, so the scene's norm must be 2.")
        at_most(state.throws, MOST_THROWS, "throws", "Clear the darts to start again.")
        return state

    def _answer_for(self, state: SceneState) -> dict[str, Any]:
        if not state.throws:
            return {}
        estimate = self._estimate(state)
        return {
            "estimates": np.column_stack([estimate.values, estimate.error]).tolist(),
            "darts": [offsets.round(3).tolist() for offsets in self._drawn_offsets(state)],
        }

    def _describe_setup(self) -> dict[str, Any]:
        setup = super()._describe_setup()
        setup["limits"] |= {
            "points": MOST_DISCS,
            "coordinates": 2,
            "throws": MOST_THROWS,
        }
        return setup | {"hasDarts": True}

    def _figure(self) -> Any:
        figure = super()._figure()
        centres = in_plane(coordinates(self.scene))
        for centre, offsets in zip(centres, self._drawn_offsets(self._state), strict=True):
            x, y = (centre + self.scene.r * offsets).T
            figure.axes[0].plot(x, y, "k.", markersize=2.5)
        return figure


def _under_g_r(scene: Scene) -> Scene:
    return scene.replace(rules="g_r", axioms=False)
