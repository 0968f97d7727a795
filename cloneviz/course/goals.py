"""Exercises that ask for a scene. In a notebook it is typed, and on a page it is dragged."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from ..arrays import Floats
from ..limits import LARGEST_LENGTH
from ..points import as_points
from ..scenes.scene import Scene
from .answers import Exercise

Weigh = Callable[[Floats], Floats]

# What a goal can ask about a scene. static/goal.js has the same measures.
MEASURES: dict[str, Callable[[Floats, Weigh], Any]] = {
    "count": lambda points, weigh: len(points),
    "closest": lambda points, weigh: pdist(points).min(),
    "heaviest": lambda points, weigh: weigh(points).max(),
    "lightest": lambda points, weigh: weigh(points).min(),
    "gap": lambda points, weigh: np.ptp(weigh(points)),
    "gain": lambda points, weigh: 2 * weigh(np.vstack([points, points[0]]))[0] - weigh(points)[0],
}


class Demand(NamedTuple):
    measure: str
    hint: str  # For a scene that falls short. The measure's value takes the place of {}.
    low: float = -LARGEST_LENGTH
    high: float = LARGEST_LENGTH


class Goal(Exercise):
    """The reader starts from `scene`, whose rule, radius and box stay as they are."""

    def __init__(self, scene: Scene, *demands: Demand) -> None:
        super().__init__(self._shortfall)
        self.scene, self.demands = scene, demands

    def _shortfall(self, given: Any) -> str:
        scene, (points, _) = self.scene, as_points(given)
        rule = scene.rules[0].bound(scene.r, scene.box)
        for measure, hint, low, high in self.demands:
            value = MEASURES[measure](points, lambda points: rule(points).values)
            if not low <= value <= high:
                return hint.replace("{}", f"{round(value, 3):g}")
        return ""


def with_points(count: int) -> Demand:
    return Demand("count", f"Keep to {count} points; this scene has {{}}.", count, count)
