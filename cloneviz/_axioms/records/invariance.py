"""Axiom 8: invariance."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..._core.arrays import Floats
from ..axiom import Axiom
from ..gaps import Gap, Trial
from ..jumps import Fixed, Jumps, Probe
from ..on_screen import OnScreen
from ..trial_scenes import TrialScenes

DUMMIES = (1, 30)  # Zero coordinates to append: a slight dependence shows only with many.


def search_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    samples = [scene for scene in scenes.assorted() if len(scene) > 2]
    for scene in samples:
        shift = scenes.rng.uniform(scenes.box[0] - scene.min(0), scenes.box[1] - scene.max(0))
        yield Fixed(trial.change, scene, scene + 0.99 * shift)
    for length in scenes.lengths:
        scene = scenes.huddle(4, length)
        turn = np.linalg.qr(scenes.rng.normal(size=(scenes.dimension,) * 2))[0]
        if trial.norm != 2:  # Then only swapping and flipping axes keeps the distances.
            turn = scenes.rng.permutation(np.eye(scenes.dimension))
        turn *= scenes.rng.choice([-1, 1], scenes.dimension)
        yield Fixed(trial.change, scene, scene[0] + (scene - scene[0]) @ turn)
    for count in DUMMIES:
        for scene in samples[:-3]:
            yield Fixed(trial.change, scene, with_dummies(scene, count))


def live_probes(shown: OnScreen) -> Iterator[Probe]:
    points, (low, high) = shown.points, shown.box
    below, above = low - points.min(axis=0), high - points.max(axis=0)
    roomier, centre = np.where(above > -below, above, below), points.mean(axis=0)
    turned = points.copy()
    if points.shape[1] > 1:
        cos, sin = (0.8, 0.6) if shown.trial.norm == 2 else (0, 1)
        turned[:, :2] = centre[:2] + (points - centre)[:, :2] @ [[cos, sin], [-sin, cos]]
    shifted = [points + share * roomier for share in (0.5, 0.99)]
    for after in (
        *shifted,
        turned,
        2 * centre - points,
        *map(partial(with_dummies, points), DUMMIES),
    ):
        yield Fixed(shown.trial.change, points, after)


def with_dummies(scene: Floats, count: int) -> Floats:
    return np.pad(scene, ((0, 0), (0, count)))


def wording(gap: Gap, first: str, last: str) -> str:
    is_padded = gap.after is not None and gap.after.shape != gap.before.shape
    how = "Adding zeros as coordinates" if is_padded else "Moving the scene as a whole"
    return f"{how} changes {first} by {gap.amount}."


AXIOM = Axiom(
    number=8,
    key="invariance",
    statement="Only the distances matter.",
    search_probes=search_probes,
    live_probes=live_probes,
    wording=wording,
    is_promised=False,
)
