"""Algorithm 1 as a game of darts."""

import dataclasses
import math
from typing import Any

import numpy as np

from ..arguments import Seed, at_most, generator, whole
from ..arrays import Floats
from ..definition import depth
from ..scenes.pane import in_plane
from ..scenes.scene import Scene, coordinates
from ..weights import Weights
from .scene_widget import DEFAULT_POINTS, SceneState, SceneWidget, starting_scene

# Every dart is tested against every disc at each step of a drag, so both numbers are small.
MOST_DISCS, MOST_THROWS = 60, 20_000
DARTS_DRAWN = 2_400  # More would hide the discs.


def _scrambled(numbers: Any) -> Any:
    """Whole numbers below 2³² that look random, by Chris Wellons's hash lowbias32.

    NumPy's generators are better, but the page has none of them, and it must throw the same darts.
    """
    x = np.asarray(numbers, np.uint64) % 2**32
    x = (x ^ (x >> 16)) * 0x7FEB352D % 2**32
    x = (x ^ (x >> 15)) * 0x846CA68B % 2**32
    return x ^ (x >> 16)


def darts_of(seed: int, id: int, throws: int, dimension: int) -> Floats:
    """Where a point's darts land, measured from it in units of r.

    Each point has its own stream, so its darts stay put when other points are edited.
    """
    stream = _scrambled(int(_scrambled(seed)) + id % 2**32)
    u, v = (_scrambled(_scrambled(np.arange(2 * throws)) + stream) / 2**32).reshape(throws, 2).T
    if dimension == 1:
        return (2 * u - 1)[:, None]
    return np.sqrt(u)[:, None] * np.column_stack([np.cos(2 * np.pi * v), np.sin(2 * np.pi * v)])


def estimate_from(points: Floats, r: float, darts: list[Floats]) -> tuple[Floats, Floats]:
    """Algorithm 1's weights, and the half-widths of error bars that all hold at once."""
    votes, variances = np.zeros((2, len(points)))
    for k, offsets in enumerate(darts):
        in_radii = (points - points[k]) / r
        shares = 1 / depth(in_radii, offsets, 1)
        votes[k] = shares.mean()
        apart = np.linalg.norm(in_radii, axis=1)
        if ((apart > 0) & (apart < 2)).any():
            # All the darts may have missed a thin lens, so we count one more that is off by ½.
            variances[k] = (((shares - votes[k]) ** 2).sum() + 0.25) / len(shares) ** 2
    weights = votes / votes.sum()
    # An error in a point's own vote moves its weight one way, and one in any other the other way.
    spread = (1 - weights) ** 2 * variances + weights**2 * (variances.sum() - variances)
    # A normal error exceeds z standard deviations with a chance below exp(−z²/2).
    z = math.sqrt(2 * math.log(len(points) / 0.05))
    return weights, np.minimum(z * np.sqrt(spread) / votes.sum(), 1)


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
        self._seed = int(generator(seed).integers(2**31))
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
        values, error = estimate_from(coordinates(self.scene), self.scene.r, self._darts())
        return Weights(
            values, error, labels=self.points, method="naive", samples=self._state.throws
        )

    def _darts(self) -> list[Floats]:
        state = self._state
        seed = self._seed + state.clears  # After the darts are cleared, new ones land elsewhere.
        return [darts_of(seed, e.id, state.throws, len(e.at)) for e in state.scene.elements]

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
        return {}

    def _describe_setup(self) -> dict[str, Any]:
        setup = super()._describe_setup()
        setup["limits"] |= {
            "points": MOST_DISCS,
            "coordinates": 2,
            "throws": MOST_THROWS,
        }
        return setup | {"seed": self._seed}

    def _figure(self) -> Any:
        figure = super()._figure()
        centres = in_plane(coordinates(self.scene))
        for centre, offsets in zip(centres, self._darts(), strict=True):
            x, y = (centre + self.scene.r * in_plane(offsets[-(DARTS_DRAWN // len(centres)) :])).T
            figure.axes[0].plot(x, y, "k.", markersize=2.5)
        return figure


def _under_g_r(scene: Scene) -> Scene:
    return scene.replace(rules="g_r", axioms=False)
