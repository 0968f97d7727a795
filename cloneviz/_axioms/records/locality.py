"""Axiom 6: locality."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..._core.arrays import Floats
from ..axiom import Axiom
from ..gaps import Gap, Trial, far_from, moved
from ..jumps import Jumps, Probe
from ..on_screen import OnScreen
from ..probes import cloned
from ..trial_scenes import TrialScenes


def search_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    def bridging(scene: Floats, x: int, way: Floats, delta: float) -> Gap:
        before = moved(scene, x, scene[x] - way * delta / 2)
        watched = far_from(scene, x, scenes.locality + delta)
        return trial.cloning(before, x, scene[x] + way * delta / 2, watched)

    for k, scene in enumerate((*scenes.with_far_point(), *list(scenes.assorted())[-6:])):
        if len(far_from(scene, 0, scenes.locality)):
            yield cloned(trial, scene, 0, scenes.direction() * (k % 7 < 6), scenes.locality)
    for scene, way in jumps:  # The original on one side of a jump, its clone on the other.
        for x in np.flatnonzero(way.any(axis=1)).tolist():
            if len(far_from(scene, x, scenes.locality + trial.size / 10)):
                yield partial(bridging, scene, x, way[x])
                yield partial(bridging, scene, x, -way[x])


def live_probes(shown: OnScreen) -> Iterator[Probe]:
    if len(far_from(shown.points, shown.x, shown.locality)):
        yield cloned(shown.trial, shown.points, shown.x, shown.inwards, shown.locality)


def wording(gap: Gap, first: str, last: str) -> str:
    return f"Cloning {last} changes the far point {first} by {gap.amount}."


AXIOM = Axiom(
    number=6,
    key="locality",
    statement="A new clone leaves far points alone.",
    search_probes=search_probes,
    live_probes=live_probes,
    wording=wording,
    nothing_to_test="No point is far from the selected one.",
)
