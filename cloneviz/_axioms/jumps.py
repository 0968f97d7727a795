"""Telling a jump from a steep slope."""

import heapq
import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from .._core import limits
from .._core.arrays import Floats
from .gaps import Gap, Trial

Probe = Callable[[float], Gap]
Jumps = list[tuple[Floats, Floats]]  # Each is a scene at a jump, and the way across it.

SPLITS = 120  # Enough to follow three jumps down to the smallest δ.


class Fixed:
    """A probe for an axiom that is not about a limit: δ makes no difference to it."""

    def __init__(self, comparison: Callable[..., Gap], *arguments: object) -> None:
        self.measure = partial(comparison, *arguments)

    def __call__(self, delta: float) -> Gap:
        return self.measure()


def persists(probe: Probe, floor: float) -> bool:
    """Whether the gap stays open, and all but the same, over the last three decades of δ."""
    last = probe(floor)
    if isinstance(probe, Fixed) or not last.is_open:
        return last.is_open
    for gap in (probe(floor * factor) for factor in (1000, 100, 10)):
        if not gap.is_open or last.size < 0.9 * gap.size - (last.noise - limits.SMALLEST_GAP):
            return False
    return True


def find_jumps(
    trial: Trial, path: Sequence[Floats], effort: int
) -> Iterator[tuple[Floats, Floats]]:
    """Bisect a path through scenes. Yields (a scene at a suspected jump, the way across it).

    The weights at a piece's middle miss the mean of its ends by a *bend*. Halving a smooth piece
    quarters its bend, but a jump keeps all of it. So always split the piece that bends most.
    Only the splits that shrink the bend count against `effort`.
    """
    heap: list[tuple[float, int, Floats, Floats]] = []
    tiebreak = itertools.count()

    def add(a: Floats, b: Floats) -> float:
        (first, noise), (middle, _), (last, _) = map(trial.weigh, (a, (a + b) / 2, b))
        bend = float((np.abs(middle - (first + last) / 2) - noise).max())
        if bend > limits.SMALLEST_GAP / 2:
            heapq.heappush(heap, (-bend, next(tiebreak), a, b))
        return bend

    for a, b in itertools.pairwise(path):
        add(a, b)
    for _ in range(SPLITS):
        if not heap or effort <= 0:
            return
        negated_bend, _, a, b = heapq.heappop(heap)
        length, middle = np.linalg.norm(b - a, axis=1).max(), (a + b) / 2
        if length < trial.floor / 2:
            yield middle, (b - a) / length
        elif max(add(a, middle), add(middle, b)) < -0.7 * negated_bend:
            effort -= 1


def across(trial: Trial, scene: Floats, way: Floats) -> Probe:
    """The continuity probe that steps over a jump."""
    return lambda delta: trial.change(scene - way * delta / 2, scene + way * delta / 2)
