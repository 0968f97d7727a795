"""Axiom 8: invariance."""

from collections.abc import Iterator

import numpy as np

from ..._core.arrays import Floats
from ..axiom import Axiom
from ..gaps import Gap, Trial
from ..jumps import Jumps, Probe
from ..on_screen import OnScreen
from ..probes import Fixed
from ..trial_scenes import TrialScenes


def search_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    samples = [scene for scene in scenes.assorted() if len(scene) > 2]
    for scene in samples:
        shift = scenes.rng.uniform(scenes.box[0] - scene.min(0), scenes.box[1] - scene.max(0))
        yield Fixed(trial.change, scene, scene + 0.99 * shift)
    for length in scenes.lengths:
        scene = scenes.huddle(4, length)
        turn = np.linalg.qr(scenes.rng.normal(size=(scenes.dimension,) * 2))[0]
        turn *= scenes.rng.choice([-1, 1], scenes.dimension)
        yield Fixed(trial.change, scene, scene[0] + (scene - scene[0]) @ turn)
    for count in (1, 30):
        for scene in samples[:-3]:
            yield Fixed(trial.change, scene, with_dummies(scene, count))


def live_probes(shown: OnScreen) -> Iterator[Probe]:
    below, above = shown.box[0] - shown.points.min(axis=0), shown.box[1] - shown.points.max(axis=0)
    yield Fixed(
        shown.trial.change, shown.points, shown.points + np.where(above > -below, above, below) / 2
    )
    yield Fixed(shown.trial.change, shown.points, with_dummies(shown.points, 1))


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
)
