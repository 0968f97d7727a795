"""Running a rule to measure the gap that an axiom cares about, and deciding if that gap closes."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..rules.rule import SAFETY, Rule, run_rule
from ..weights import Weights

SMALLEST_GAP = 1e-5  # A smaller gap does not count as breaking an axiom.


class OutsideBox(Exception):
    """A probe put a point outside the box, so we did not run the rule on its scene."""


class Gap(NamedTuple):
    """The outcome of one comparison, together with the scenes that were compared."""

    size: float
    noise: float  # The largest size that rounding and the rule's error bars could explain.
    # Indices into `before`. The first is the point whose weight shows the gap. If there is a
    # second, it is the point that the first was compared with, or that was moved or cloned.
    elements: tuple[int, ...]
    before: Floats
    after: Floats | None = None  # None if the comparison is within one scene.
    parents: tuple[int, ...] = ()  # For each clone at the end of `after`, the point it copies.

    @property
    def is_open(self) -> bool:
        return self.size > self.noise

    @property
    def amount(self) -> str:
        """The size as text, with enough digits that an open gap never reads as zero."""
        if self.is_open and self.size < 1e-3:
            return f"{self.size:.1e}"
        return f"{self.size:.3f}"


class Trial:
    """A rule that is being tested, with its radius, box and norm.

    The methods that return a `Gap` make the comparisons that the axioms are about.
    """

    def __init__(self, rule: Rule, r: float, box: Floats, norm: float) -> None:
        self.rule, self.r, self.box, self.norm = rule, r, box, norm
        self.function = rule.bound(r, box, norm)
        self.locality = rule.locality * r
        self.longest_side = float(np.ptp(box, axis=0).max())
        # We cannot take δ to 0, so we stop far below any length that a rule is likely to use.
        # But δ must not be lost in rounding when it is added to the largest coordinate.
        negligible_length = 1e-10 * min(self.longest_side, 10 * self.locality)
        safe_from_rounding = 1e-12 * float(np.abs(box).max())
        self.smallest_delta = max(negligible_length, safe_from_rounding)
        self.scatter = 0.0  # This replaces the error bars if a random rule returns none.
        self.most_points = 0  # In any scene that the rule has weighed since this was reset.
        self._cache: dict[tuple[int, bytes], Weights] = {}

    def weigh(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the rule's weights for these points, and the noise to allow for in each."""
        key = (len(points), points.tobytes())
        if key not in self._cache:
            # The test of invariance appends dummy coordinates, which the box does not limit.
            shared_axes = min(points.shape[1], self.box.shape[1])
            coordinates = points[:, :shared_axes]
            low, high = self.box[:, :shared_axes]
            if (coordinates < low).any() or (coordinates > high).any():
                raise OutsideBox
            self._cache[key] = run_rule(self.function, points)
        weights, self.most_points = self._cache[key], max(self.most_points, len(points))
        return weights.values, SAFETY * np.maximum(weights.error, self.scatter)

    def far_from(self, points: Floats, x: int, margin: float = 0) -> Ints:
        """Return the indices of the points that are at least the locality plus `margin` from x."""
        distances = np.linalg.norm(points - points[x], self.norm, axis=1)
        return np.flatnonzero(distances >= self.locality + margin)

    def least_weight(self, points: Floats) -> Gap:
        """Measure how far the smallest weight lies below zero, for positivity.

        A weight of -0.1 gives a gap of 0.1. A positive weight gives a negative gap, which is fine.
        """
        weights, noise = self.weigh(points)
        lightest = int(np.argmin(weights + noise))
        allowed = noise[lightest]
        if allowed < 1e-9:
            # The rule is exact, so a weight of exactly 0 breaks the axiom too. A gap is open only
            # if it exceeds its allowance, so we make the allowance the float just below 0.
            allowed = math.nextafter(0, -1)
        return Gap(-weights[lightest], allowed, (lightest,), points)

    def difference(self, points: Floats, these: Sequence[int], those: Sequence[int]) -> Gap:
        """Compare points that should weigh the same, for symmetry and clone fairness.

        Each `these[i]` is compared with `those[i]`, and the gap is that of the worst pair.
        """
        weights, noise = self.weigh(points)
        a, b = np.array(these), np.array(those)
        worst, size, allowed = _widest(weights[a] - weights[b], noise[a] + noise[b])
        return Gap(size, allowed, (int(a[worst]), int(b[worst])), points)

    def change(self, before: Floats, after: Floats) -> Gap:
        """Compare two scenes that should have the same weights, for continuity and invariance."""
        old, old_noise = self.weigh(before)
        new, new_noise = self.weigh(after)
        worst, size, allowed = _widest(new - old, old_noise + new_noise)

        # If just one point moved, record it too, so that the message can name the cause.
        has_moved = (before != after[:, : before.shape[1]]).any(axis=1)
        movers = np.flatnonzero(has_moved).tolist()
        elements = [worst]
        if len(movers) == 1 and movers[0] != worst:
            elements.append(movers[0])
        return Gap(size, allowed, tuple(elements), before, after)

    def cloning(self, before: Floats, x: int, clones: Floats, watched: Ints | None = None) -> Gap:
        """Add clones of x, and compare each point's old weight with its family's new total.

        A family is a point together with its clones. Class continuity watches every family, and
        locality passes only the far points as `watched`.
        """
        after = np.vstack([before, clones])
        parents = (x,) * (len(after) - len(before))
        family_of = np.append(np.arange(len(before)), parents)
        old, old_noise = self.weigh(before)
        new, new_noise = self.weigh(after)
        totals = np.bincount(family_of, weights=new)
        totals_noise = np.bincount(family_of, weights=new_noise)

        if watched is None:
            watched = np.arange(len(before))
        worst, size, allowed = _widest((totals - old)[watched], (old_noise + totals_noise)[watched])
        affected = int(watched[worst])
        elements = (x,) if affected == x else (affected, x)
        return Gap(size, allowed, elements, before, after, parents)


def _widest(differences: Floats, noise: Floats) -> tuple[int, float, float]:
    """Find the difference that most exceeds its noise. Return its index, size and allowance."""
    worst = int(np.argmax(np.abs(differences) - noise))
    return worst, float(abs(differences[worst])), float(noise[worst]) + SMALLEST_GAP


def moved(points: Floats, x: int, to: Floats) -> Floats:
    """Return a copy of the points in which point x stands at `to`."""
    points = points.copy()
    points[x] = to
    return points


# Over a large step, a jump in the weights looks like a steep slope. But if we make the step ten
# times smaller, the change along a slope becomes ten times smaller too, while the change across a
# jump stays as it was. The rest of this file tells the two apart in that way.

Probe = Callable[[float], Gap]
Jumps = list[tuple[Floats, Floats]]  # Each is a scene that stands at a jump, and the way across it.

# Following one jump down to the smallest δ takes up to 40 halvings, so this is enough for three.
MAX_SPLITS = 120


class Fixed:
    """A probe that ignores δ, for an axiom that is not about a limit, such as positivity."""

    def __init__(self, comparison: Callable[..., Gap], *arguments: object) -> None:
        self.measure = partial(comparison, *arguments)

    def __call__(self, delta: float) -> Gap:
        return self.measure()


class Growing(NamedTuple):
    """A probe whose scene grows through these sizes."""

    gap_at: Callable[[int], Gap]
    sizes: list[int]
    deltas: list[float]  # One for each size, or none if the clones are exact.
    # Whether the steps break the axiom. The probe has to say, since δ cannot become tiny here.
    is_broken: Callable[[], bool]


def persists(probe: Probe, smallest_delta: float) -> bool:
    """Decide whether the probe's gap stays open as δ shrinks.

    The gap must be open at the smallest δ, and at 10, 100 and 1000 times that δ. It must also keep
    90% of its size on the way down, since a gap that is still shrinking may yet close.
    """
    final = probe(smallest_delta)
    if not final.is_open:
        return False
    if isinstance(probe, Fixed):
        return True
    # A random rule's gap may seem to shrink by as much as its error bars.
    error_bars = final.noise - SMALLEST_GAP
    for factor in (1000, 100, 10):
        earlier = probe(smallest_delta * factor)
        if not earlier.is_open or final.size < 0.9 * earlier.size - error_bars:
            return False
    return True


def find_jumps(
    trial: Trial, path: Sequence[Floats], effort: int
) -> Iterator[tuple[Floats, Floats]]:
    """Look for jumps along a path, and yield each suspect as a scene and the way across it.

    The path is a list of scenes, and the points move in straight lines from each to the next.
    For one piece of the path, compare the weights at its middle with the mean of the weights at
    its two ends. We call the difference the piece's *bend*. Where the weights are smooth, half the
    piece has about a quarter of the bend. Where they jump, the half with the jump keeps all of it.
    So we always halve the piece that bends most, until it is shorter than the smallest δ.

    We give up once `effort` splits have shrunk the bend, because those pieces were smooth.
    """
    # heapq pops the smallest entry, so we store minus the bend. The serial number settles ties,
    # which would otherwise make Python compare two arrays.
    pieces: list[tuple[float, int, Floats, Floats]] = []
    serial_numbers = itertools.count()

    def add_piece(start: Floats, end: Floats) -> float:
        """Return the piece's bend, and queue the piece if it might hide a jump."""
        at_start, noise = trial.weigh(start)
        at_middle, _ = trial.weigh((start + end) / 2)
        at_end, _ = trial.weigh(end)
        bend = float((np.abs(at_middle - (at_start + at_end) / 2) - noise).max())
        if bend > SMALLEST_GAP / 2:  # A jump makes a bend of half its height.
            heapq.heappush(pieces, (-bend, next(serial_numbers), start, end))
        return bend

    for start, end in itertools.pairwise(path):
        add_piece(start, end)
    for _ in range(MAX_SPLITS):
        if not pieces or effort <= 0:
            return
        minus_bend, _, start, end = heapq.heappop(pieces)
        bend = -minus_bend
        middle = (start + end) / 2
        length = np.linalg.norm(end - start, axis=1).max()
        if length < trial.smallest_delta / 2:
            yield middle, (end - start) / length
            continue
        first_bend = add_piece(start, middle)
        second_bend = add_piece(middle, end)
        if max(first_bend, second_bend) < 0.7 * bend:
            effort -= 1


def across(trial: Trial, scene: Floats, way: Floats) -> Probe:
    """Make a continuity probe that steps from δ/2 before a jump to δ/2 after it."""
    return lambda delta: trial.change(scene - way * delta / 2, scene + way * delta / 2)
