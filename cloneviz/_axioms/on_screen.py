"""The scene on screen, made ready for probing."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import pdist, squareform

from .._core.arrays import Floats
from .._rules.catalogue import RuleChoice
from .._scene.model import Scene, coordinates
from .gaps import Trial

NEAR = 0.35  # Of r: points closer than this count as clones.


class OnScreen:
    """One scene under one rule. Probes start from it, and clone or nudge its selected point x."""

    def __init__(self, scene: Scene, rule: RuleChoice) -> None:
        self.scene, self.points = scene, coordinates(scene)
        around = np.array([self.points.min(axis=0) - scene.r, self.points.max(axis=0) + scene.r])
        self.box = around if scene.box is None else np.array(scene.box)
        self.locality = rule.about.locality * scene.r
        self.trial = Trial(rule.bound(scene.r, scene.box), self.box, self.locality)
        self.x = [element.id for element in scene.elements].index(scene.selected)
        self.distances = squareform(pdist(self.points))
        self.inwards = np.where(self.points[self.x] < self.box.mean(axis=0), 1.0, -1.0)
        self.inwards[2:] = 0  # A flat scene stays flat, and so exact.
        self.inwards /= np.linalg.norm(self.inwards)

    def near_pairs(self) -> Iterator[tuple[int, int, Floats]]:
        """Near points and the way between them: those least alike in weight, then the closest."""
        pairs = np.argwhere(np.triu(self.distances < NEAR * self.scene.r, 1))
        if len(pairs):
            weights, apart = self.trial.weigh(self.points)[0], self.distances[tuple(pairs.T)]
            for k in dict.fromkeys([np.ptp(weights[pairs], axis=1).argmax(), apart.argmin()]):
                x, y = pairs[k].tolist()
                yield x, y, (self.points[y] - self.points[x]) / (apart[k] or 1)
