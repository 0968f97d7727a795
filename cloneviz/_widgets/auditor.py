"""The axiom panel's readings, taken a few at a time so that they never hold up a drag."""

import math
import time
from typing import Any

from .._axioms.axiom import Reading
from .._axioms.on_screen import OnScreen
from .._axioms.records import AXIOMS
from .._scene.model import Scene

UNREAD = Reading("idle", None, "Measuring…", [])


class Auditor:
    """Until a reading is taken again, the one from the scene before stands in, marked stale."""

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys
        self._scene: Scene | None = None
        self._readings: dict[tuple[int, str], Reading] = {}  # By the rule's side and the key.
        self._seconds: dict[tuple[int, str], float] = {}
        self._waiting = [(side, key) for key in keys for side in (0, 1)]  # Oldest reading first.

    def measure(self, scene: Scene, first: str, seconds: float, patience: float = math.inf) -> None:
        """Read for about `seconds`, but no axiom that last took longer than `patience`."""
        self._follow(scene)
        deadline = time.perf_counter() + seconds
        for turn in sorted(self._waiting, key=lambda turn: turn[1] != first):
            if turn in self._stale and self._seconds.get(turn, 0) <= patience:
                (side, key), start = turn, time.perf_counter()
                if side not in self._probed:
                    self._probed[side] = OnScreen(scene, scene.rules[side])
                self._stale.remove(turn)
                self._readings[turn] = AXIOMS[key].read(self._probed[side])
                self._seconds[turn] = time.perf_counter() - start
                self._waiting.sort(key=turn.__eq__)
                if time.perf_counter() > deadline and key != first:
                    break

    def describe(self, scene: Scene) -> dict[str, Any]:
        self._follow(scene)
        axioms = [
            {
                "key": key,
                "number": AXIOMS[key].number,
                "name": AXIOMS[key].name,
                "statement": AXIOMS[key].statement,
                "isPromised": AXIOMS[key].is_promised,
                "readings": [self._reading((side, key)) for side in range(len(scene.rules))],
            }
            for key in self.keys
        ]
        quickest = min((self._seconds.get(turn, 0) for turn in self._stale), default=None)
        return {"axioms": axioms, "quickest": quickest}

    def _reading(self, turn: tuple[int, str]) -> dict[str, Any]:
        return self._readings.get(turn, UNREAD)._asdict() | {"stale": turn in self._stale}

    def _follow(self, scene: Scene) -> None:
        if scene is self._scene:
            return
        if self._scene is None or scene.rules != self._scene.rules:
            self._readings, self._seconds = {}, {}
        self._scene = scene
        self._probed: dict[int, OnScreen] = {}
        self._stale = {turn for turn in self._waiting if turn[0] < len(scene.rules)}
