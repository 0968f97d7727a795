"""Scenes to try a rule on. Its own length scale is unknown, so they come in many sizes."""

from collections.abc import Iterator

import numpy as np

from .._core.arrays import Floats

CROWD = 8  # Points that disperse together, to find a jump that needs many neighbours.


class TrialScenes:
    def __init__(self, box: Floats, locality: float, norm: float, rng: np.random.Generator) -> None:
        self.box, self.locality, self.norm, self.rng = box, locality, norm, rng
        self.centre, self.sides = box.mean(axis=0), np.ptp(box, axis=0)
        self.dimension = len(self.sides)
        room = self.sides.min()
        lengths = [locality * k for k in (0.45, 0.2, 0.8, 0.07)]
        lengths += [room * k for k in (0.3, 0.1, 0.03, 0.008, 0.002)]
        # The jitter keeps every length off a rule's own threshold, where rounding would decide.
        self.lengths = [x * rng.uniform(0.9, 1) for x in lengths if x < 0.4 * room]

    def direction(self) -> Floats:
        vector = self.rng.normal(size=self.dimension)
        return vector / np.linalg.norm(vector)

    def place(self, margin: float = 0.0) -> Floats:
        """Anywhere at least `margin` from the walls."""
        reach = np.maximum(0.49 * self.sides - margin, 0)
        return self.centre + reach * self.rng.uniform(-1, 1, self.dimension)

    def diagonal(self) -> Floats:
        """From the centre almost to a corner."""
        signs = self.rng.choice([-1, 1], self.dimension)
        return signs * self.sides * self.rng.uniform(0.47, 0.49, self.dimension)

    def huddle(self, n: int, length: float) -> Floats:
        """One point, and others up to `length` from it."""
        spokes = [self.direction() * length * self.rng.uniform(0.4, 1) for _ in range(n - 1)]
        return self.place(length) + np.array([np.zeros(self.dimension), *spokes])

    def assorted(self) -> Iterator[Floats]:
        """Distinct points, the smallest scenes first."""
        for length in self.lengths:
            yield self.huddle(2, length)
        for length in self.lengths:
            yield np.vstack([self.huddle(self.rng.choice([2, 3]), length), self.place()])
        for n in (3, 4, 6):
            yield np.array([self.place() for _ in range(n)])

    def stars(self) -> Iterator[Floats]:
        """A point hemmed in by others."""
        axes = np.eye(self.dimension)[:3]
        for length in self.lengths:
            yield self.place(length) + length * np.vstack([0 * axes[0], axes, -axes])

    def symmetric(self) -> Iterator[tuple[Floats, list[int]]]:
        """Scenes with a permutation that keeps their distances exactly, on a binary grid."""
        mirror = np.append(-1, np.ones(self.dimension - 1))
        for pairs, on_axis, flip in ((1, 0, -1), (1, 1, mirror), (2, 0, -1), (2, 1, mirror)):
            for length in self.lengths:
                step = 2.0 ** np.floor(np.log2(length) - 6)
                spokes = [self.direction() * length * 0.7**k for k in range(pairs + on_axis)]
                arms = np.round(np.array(spokes) / step) * step
                offsets = np.vstack(
                    [arms[:pairs], arms[:pairs] * flip, arms[pairs:] * (mirror > 0)]
                )
                swap = [*range(pairs, 2 * pairs), *range(pairs), *range(2 * pairs, len(offsets))]
                yield np.round(self.place(length) / step) * step + offsets, swap

    def lopsided(self) -> Iterator[Floats]:
        """Three points that are equally far apart in this norm, though no motion swaps 0 and 1."""
        if self.norm == 2 or self.dimension == 1:
            return
        corners = [(0, 0), (0.5, 0.5), (1, 0)] if self.norm == 1 else [(0, 0), (1, 0), (1, 1)]
        for length in self.lengths:
            step = 2.0 ** np.floor(np.log2(length))
            yield np.round(self.place(2 * length) / step) * step + step * (
                corners @ np.eye(2, self.dimension)
            )

    def with_far_point(self) -> Iterator[Floats]:
        """Point 0 with company, and a last point that is just, or well, out of its locality."""
        for length in self.lengths:
            for is_just in (True, False):
                diagonal = self.diagonal()
                inwards, x = -diagonal / np.linalg.norm(diagonal, self.norm), self.centre + diagonal
                far = x + 1.001 * self.locality * inwards if is_just else self.centre - diagonal
                spoke = np.abs(self.direction()) * np.sign(inwards) * length
                yield np.array([x, x + spoke, far])
                if is_just:
                    yield np.array([x, far - spoke, far])
        yield self.centre + 0.999 * self.sides / 2 * np.array([[1], [-1]])

    def paths(self) -> Iterator[list[Floats]]:
        """Moves through scenes, along which a rule might jump."""
        for start, extra in ((0.0, 0), (-0.5, 0), (0.0, 1)):
            # Point 0 leaves point 1, through every scale of distance, watched from afar.
            diagonal = self.diagonal()
            anchor = self.centre + start * diagonal
            others = [anchor, self.centre - diagonal, *(self.place() for _ in range(extra))]
            steps = (1 - start) * np.array([1e-8, 1e-4, 0.01, 0.1, 0.4, 1])
            yield [np.array([anchor + step * diagonal, *others]) for step in steps]
        for length in self.lengths[:5]:
            scene = np.vstack([self.huddle(3, length), self.place()])
            yield [scene, np.vstack([scene[1] + length * self.direction() / 2, scene[1:]])]
        # A crowd disperses, so that every count of neighbours falls step by step.
        spokes = np.array([self.direction() * self.rng.uniform(0.3, 1) for _ in range(CROWD)])
        sizes = min(self.locality, 0.45 * self.sides.min()) * np.array([0.02, 0.3, 1])
        watcher = self.centre + self.diagonal()
        yield [np.vstack([self.centre + size * spokes, watcher]) for size in sizes]
        for n in (2, 3, 4):
            yield [np.array([self.place() for _ in range(n)]) for _ in range(2)]
