"""One axiom's gap on the scene that is on screen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist, squareform

from .._arrays import Bools, Floats
from .._rules.catalogue import RuleChoice
from .._scene import Scene, coordinates
from .gaps import Failure, Gap, OutsideBox, Trial, far_from, moved
from .limits import Probe, across, find_jumps, persists
from .probes import Fixed, circling, cloned, nudged, twins, with_dummies
from .wording import describe

NEAR = 0.35  # Of r: points closer than this count as clones.
NOTHING_TO_TEST = {
    "symmetry": "No two points mirror each other here.",
    "clone_fairness": "Bring two points close together to test this.",
    "class_continuity": "This axiom starts from a scene without exact clones.",
    "locality": "No point is far from the selected one.",
}


class Reading(NamedTuple):
    status: str  # "broken", "holds", or "idle" if this scene cannot tell.
    gap: float | None
    text: str
    ids: list[int]


class Audit:
    """Probes that start from one scene, and clone or nudge its selected point."""

    def __init__(self, scene: Scene, rule: RuleChoice) -> None:
        self.scene, self.points = scene, coordinates(scene)
        around = np.array([self.points.min(axis=0) - scene.r, self.points.max(axis=0) + scene.r])
        self.box = around if scene.box is None else np.array(scene.box)
        self.locality_distance = rule.about.locality * scene.r
        self.trial = Trial(rule.bound(scene.r, scene.box), self.box, self.locality_distance)
        self.x = [element.id for element in scene.elements].index(scene.selected)
        self.distances = squareform(pdist(self.points))
        self.inwards = np.where(self.points[self.x] < self.box.mean(axis=0), 1.0, -1.0)
        self.inwards[2:] = 0  # A flat scene stays flat, and so exact.
        self.inwards /= np.linalg.norm(self.inwards)

    def read(self, key: str) -> Reading:
        gap: Gap | None = None
        is_broken, reason = False, NOTHING_TO_TEST.get(key, "Nothing to test here.")
        try:
            for probe in getattr(self, key)():
                try:
                    is_broken = persists(probe, self.trial.floor)
                    gap = probe(self.trial.floor) if is_broken or gap is None else gap
                except OutsideBox:
                    continue
                if is_broken:
                    break
        except (Failure, OutsideBox) as failure:
            reason = f"Not tested: {failure or 'too near the wall'}."
        if gap is None:
            return Reading("idle", None, reason, [])
        text = describe(key, gap, list(self.scene.points))
        ids = [self.scene.elements[i].id for i in gap.elements] if is_broken else []
        return Reading("broken" if is_broken else "holds", max(gap.size, 0.0), text, ids)

    def positivity(self) -> Iterator[Probe]:
        yield Fixed(self.trial.least_weight, self.points)

    def symmetry(self) -> Iterator[Probe]:
        weights, slack = self.trial.weigh(self.points)[0], 10 * self.trial.floor
        profiles = np.sort(self.distances, axis=1)
        alike = squareform(pdist(profiles, "chebyshev")) <= slack
        pairs = np.argwhere(np.triu(alike, 1))
        pairs = pairs[np.argsort(-np.abs(weights[pairs[:, 0]] - weights[pairs[:, 1]]))]
        for i, j in pairs[:10].tolist():
            if _extends(self.distances, alike, [i], [j], slack):
                yield Fixed(self.trial.difference, self.points, [i], [j])
                return

    def _near_pairs(self) -> Iterator[tuple[int, int, Floats]]:
        """Near points and the way between them: those least alike in weight, then the closest."""
        pairs = np.argwhere(np.triu(self.distances < NEAR * self.scene.r, 1))
        if len(pairs):
            weights, apart = self.trial.weigh(self.points)[0], self.distances[tuple(pairs.T)]
            for k in dict.fromkeys([np.ptp(weights[pairs], axis=1).argmax(), apart.argmin()]):
                x, y = pairs[k].tolist()
                yield x, y, (self.points[y] - self.points[x]) / (apart[k] or 1)

    def clone_fairness(self) -> Iterator[Probe]:
        for pair in self._near_pairs():
            yield twins(self.trial, self.points, *pair)

    def continuity(self) -> Iterator[Probe]:
        for x, y, apart in self._near_pairs():
            way = apart if apart.any() else self.inwards
            yield circling(self.trial, self.points, x, y, way, -way)
            yield circling(self.trial, self.points, x, y, way, self.inwards)
        here = self.points[self.x]
        yield nudged(self.trial, self.points, moved(0 * self.points, self.x, self.inwards))
        apart = np.where(self.distances[self.x] > 0, self.distances[self.x], np.inf)
        if np.isfinite(apart.min()):  # Look for a jump a little nearer to, or further from, it.
            step = (self.points[apart.argmin()] - here) * min(0.4, 0.1 * self.scene.r / apart.min())
            ends = [moved(self.points, self.x, (here + s).clip(*self.box)) for s in (step, -step)]
            for scene, way in find_jumps(self.trial, ends, effort=1):
                yield across(self.trial, scene, way)

    def class_continuity(self) -> Iterator[Probe]:
        if np.count_nonzero(self.distances == 0) == len(self.points):
            yield cloned(self.trial, self.points, self.x, self.inwards)

    def locality(self) -> Iterator[Probe]:
        if len(far_from(self.points, self.x, self.locality_distance)):
            yield cloned(self.trial, self.points, self.x, self.inwards, self.locality_distance)

    def invariance(self) -> Iterator[Probe]:
        below, above = self.box[0] - self.points.min(axis=0), self.box[1] - self.points.max(axis=0)
        yield Fixed(
            self.trial.change, self.points, self.points + np.where(above > -below, above, below) / 2
        )
        yield Fixed(self.trial.change, self.points, with_dummies(self.points, 1))


def _extends(
    distances: Floats, alike: Bools, these: list[int], those: list[int], slack: float
) -> bool:
    """Whether mapping `these` to `those` extends to a permutation that keeps all distances."""
    left = sorted(set(range(len(distances))) - set(these))
    if not left:
        return True
    # Placing the farthest point next soon leaves only one way to go on.
    x = left[distances[np.ix_(left, these)].min(axis=1).argmax()]
    fits = alike[x] & (np.abs(distances[:, those] - distances[x, these]) <= slack).all(1)
    fits[those] = False
    options = np.flatnonzero(fits)
    options = options[~np.triu(distances[np.ix_(options, options)] <= slack, 1).any(axis=0)]
    return any(
        _extends(distances, alike, [*these, x], [*those, y], slack) for y in options.tolist()
    )
