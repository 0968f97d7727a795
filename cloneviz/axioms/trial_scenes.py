"""The scenes on which `check_axioms` tries a rule.

We do not know at which distances a user's rule does something interesting, so most kinds of scene
come in many sizes.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats

NEIGHBOURS = 8  # Some rules jump only when a point has many neighbours, so one path has this many.


class TrialScenes:
    """A source of random scenes for one box. Each call draws new ones."""

    def __init__(
        self, box: Floats, locality: float, norm: float, rng: np.random.Generator, crowd: int
    ) -> None:
        self.box, self.locality, self.norm, self.rng = box, locality, norm, rng
        self.crowd = crowd  # The most points in a crowd, or 0 if there are to be no crowds.
        self.centre = box.mean(axis=0)
        self.sides = np.ptp(box, axis=0)
        self.dimension = len(self.sides)
        shortest_side = self.sides.min()
        lengths = [locality * fraction for fraction in (0.45, 0.2, 0.8, 0.07)]
        lengths += [shortest_side * fraction for fraction in (0.3, 0.1, 0.03, 0.008, 0.002)]
        lengths_that_fit = [length for length in lengths if length < 0.4 * shortest_side]
        # A round length might equal a rule's threshold, and then rounding would decide the
        # weights. So we shorten each length by a random amount.
        self.lengths = [length * rng.uniform(0.9, 1) for length in lengths_that_fit]

    def direction(self) -> Floats:
        """Draw a unit vector. It is uniform because a normal vector favours no direction."""
        vector = self.rng.normal(size=self.dimension)
        return vector / np.linalg.norm(vector)

    def place(self, margin: float = 0.0) -> Floats:
        """Draw a point in the box that is at least `margin` from the walls, if there is room."""
        reach = np.maximum(0.49 * self.sides - margin, 0)
        return self.centre + reach * self.rng.uniform(-1, 1, self.dimension)

    def scattered(self, n: int) -> Floats:
        """Draw n points anywhere in the box."""
        return np.array([self.place() for _ in range(n)]).reshape(n, self.dimension)

    def diagonal(self) -> Floats:
        """Draw a vector that leads from the centre of the box almost to one of its corners."""
        signs = self.rng.choice([-1, 1], self.dimension)
        return signs * self.sides * self.rng.uniform(0.47, 0.49, self.dimension)

    def huddle(self, n: int, length: float) -> Floats:
        """Draw n points that all lie within `length` of the first."""
        offsets = [self.direction() * length * self.rng.uniform(0.4, 1) for _ in range(n - 1)]
        return self.place(length) + np.array([np.zeros(self.dimension), *offsets])

    def assorted(self) -> Iterator[Floats]:
        """Yield ordinary scenes of distinct points.

        Pairs come first, because they make the simplest witnesses. Then come huddles with one
        point elsewhere, and last come three scenes that are scattered over the whole box.
        """
        for length in self.lengths:
            yield self.huddle(2, length)
        for length in self.lengths:
            yield np.vstack([self.huddle(self.rng.choice([2, 3]), length), self.place()])
        for n in (3, 4, 6):
            yield self.scattered(n)

    def crowds(self) -> Iterator[Floats]:
        """Yield a crowd of exact copies and one of distinct points, each with a few others.

        Distinct points cost most rules far more work than copies do, so there are fewer of them.
        """
        if self.crowd:
            corner, length = self.diagonal(), self.lengths[0]
            origin = self.centre + corner - np.sign(corner) * np.minimum(length, abs(corner))
            for n, copies in ((2, self.crowd - 4), (self.crowd // 4, 0)):
                huddle = self.huddle(n, length)
                huddle = (huddle - huddle[0] + origin).clip(*self.box)
                yield np.vstack([huddle, self.centre - corner, np.tile(huddle[0], (copies, 1))])

    def meeting_crowds(self) -> Iterator[list[Floats]]:
        """Yield a path on which two crowds of copies draw apart, so that each loses the other."""
        if self.crowd:
            diagonal, copies = self.diagonal(), [self.crowd // 6, self.crowd // 6, 1]
            steps = (1e-4, 0.1, 0.4, 1)
            yield [self.centre + np.outer(np.repeat([x, 0, -1], copies), diagonal) for x in steps]

    def stars(self) -> Iterator[Floats]:
        """Yield scenes in which point 0 has a neighbour on both sides, along up to three axes."""
        axes = np.eye(self.dimension)[:3]
        star = np.vstack([np.zeros(self.dimension), axes, -axes])
        for length in self.lengths:
            yield self.place(length) + length * star

    def symmetric(self) -> Iterator[tuple[Floats, list[int]]]:
        """Yield symmetric scenes, each with the permutation that keeps its distances.

        A scene has one or two points, followed by their images. An image is made by reflecting
        either through the scene's centre, or in a mirror that negates the first coordinate.
        A scene with a mirror also has a point on the mirror, which is its own image.
        """
        through_centre = -np.ones(self.dimension)
        in_mirror = np.ones(self.dimension)
        in_mirror[0] = -1
        kinds = [(1, 0, through_centre), (1, 1, in_mirror)]
        kinds += [(2, 0, through_centre), (2, 1, in_mirror)]
        for n_pairs, n_on_mirror, reflection in kinds:
            for length in self.lengths:
                step = _power_of_two_below(length) / 64
                arms = [self.direction() * length * 0.7**k for k in range(n_pairs + n_on_mirror)]
                offsets = _on_grid(np.array(arms), step)
                originals, on_mirror = offsets[:n_pairs], offsets[n_pairs:]
                on_mirror[:, 0] = 0
                centre = _on_grid(self.place(length), step)
                scene = centre + np.vstack([originals, originals * reflection, on_mirror])

                permutation = list(range(len(scene)))
                for original in range(n_pairs):
                    image = original + n_pairs
                    permutation[original], permutation[image] = image, original
                yield scene, permutation

    def lopsided(self) -> Iterator[Floats]:
        """Yield triangles whose sides are equal in the 1-norm or the maximum norm.

        Swapping points 0 and 1 keeps every distance, so symmetry asks for equal weights. But no
        motion of the whole space swaps them, so a rule that measures volumes may treat them
        differently. There is no such triangle in the Euclidean norm, or on a line.
        """
        if self.norm == 2 or self.dimension == 1:
            return
        triangle = np.zeros((3, self.dimension))
        if self.norm == 1:
            triangle[:, :2] = [(0, 0), (0.5, 0.5), (1, 0)]
        else:
            triangle[:, :2] = [(0, 0), (1, 0), (1, 1)]
        for length in self.lengths:
            side = _power_of_two_below(length)
            yield _on_grid(self.place(2 * length), side) + side * triangle

    def with_far_point(self) -> Iterator[Floats]:
        """Yield scenes for locality, in which point 0 is to be cloned and the last point is far.

        Point 0 stands near a corner, to leave as much room as possible. The far point is either
        just beyond the locality or in the opposite corner. A third point is a neighbour of one of
        the two, since a clone's effect may travel through a neighbour, or along a chain of two.
        """
        for length in self.lengths:
            for is_barely_far in (True, False):
                diagonal = self.diagonal()
                x = self.centre + diagonal
                inwards = -diagonal / np.linalg.norm(diagonal, self.norm)
                if is_barely_far:
                    far = x + 1.001 * self.locality * inwards
                else:
                    far = self.centre - diagonal
                # This offset has the same signs as `inwards`, so it leads away from x's corner.
                offset = np.abs(self.direction()) * np.sign(inwards) * length
                yield np.array([x, x + offset, far])
                if is_barely_far:
                    yield np.array([x, far - offset, far])
                else:
                    yield np.array([x, x + offset, x + 2 * offset, far])
        # In a small box, two opposite corners may be the only points that are far enough apart.
        to_corner = 0.999 * self.sides / 2
        yield np.array([self.centre + to_corner, self.centre - to_corner])

    def paths(self) -> Iterator[list[Floats]]:
        """Yield paths along which a rule's weights might jump. A path is a list of scenes."""
        # Point 0 starts almost on point 1 and leaves for a corner, so their distance passes through
        # every scale. A point in the opposite corner is there to gain or lose weight at a jump.
        for start, n_bystanders in ((0.0, 0), (-0.5, 0), (0.0, 1)):
            diagonal = self.diagonal()
            anchor = self.centre + start * diagonal
            others = [anchor, self.centre - diagonal, *self.scattered(n_bystanders)]
            steps = (1 - start) * np.array([1e-8, 1e-4, 0.01, 0.1, 0.4, 1])
            yield [np.array([anchor + step * diagonal, *others]) for step in steps]

        # Point 0 moves within a huddle, and ends up beside point 1.
        for length in self.lengths[:5]:
            scene = np.vstack([self.huddle(3, length), self.place()])
            destination = scene[1] + length * self.direction() / 2
            yield [scene, np.vstack([destination, scene[1:]])]

        # A crowd spreads out, so that each of its points loses its neighbours one by one.
        offsets = np.array([self.direction() * self.rng.uniform(0.3, 1) for _ in range(NEIGHBOURS)])
        sizes = min(self.locality, 0.45 * self.sides.min()) * np.array([0.02, 0.3, 1])
        outsider = self.centre + self.diagonal()
        yield [np.vstack([self.centre + size * offsets, outsider]) for size in sizes]

        # All the points move at once, from one random scene to another.
        for n in (2, 3, 4):
            yield [self.scattered(n), self.scattered(n)]


def _power_of_two_below(length: float) -> float:
    return 2.0 ** np.floor(np.log2(length))


def _on_grid(points: Floats, step: float) -> Floats:
    """Round the coordinates to multiples of `step`, which should be a power of two.

    Floats add and subtract such multiples without rounding, so distances that are equal on paper
    are then exactly equal in the computer too.
    """
    return np.round(points / step) * step
