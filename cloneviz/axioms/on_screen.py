"""The probes that start from the scene in the Explorer."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from ..arrays import Bools, Floats, Ints
from ..distances import pair_distances
from ..rules.rule import Rule
from ..scenes.scene import Scene, coordinates
from .gaps import SMALLEST_GAP, Fixed, Gap, Jumps, Probe, Trial, across, find_jumps, moved
from .probes import (
    DUMMIES,
    astride,
    beyond_rounding,
    bridging,
    circling,
    cloned,
    collapsed,
    flooded,
    has_far_point,
    moving_only,
    nudged,
    shrunk,
    shrunk_unevenly,
    twins,
    with_dummies,
)

# Both of these are fractions of the radius r.
NEAR = 0.35  # Points that are closer than this count as clones.
REACH = 0.1  # We look for a jump up to this far from the selected point.


class OnScreen:
    """The Explorer's scene under one rule, with what the axioms' probes need to know about it.

    The probes start from this scene. Most of them clone or nudge the selected point, whose index
    is `x`.
    """

    def __init__(self, scene: Scene, rule: Rule) -> None:
        self.scene = scene
        self.points = points = coordinates(scene)
        if scene.box is None:
            self.box = np.array([points.min(axis=0) - scene.r, points.max(axis=0) + scene.r])
        else:
            self.box = np.array(scene.box)
        self.locality = rule.locality * scene.r
        norm = rule.norm_in(scene.norm)
        self.trial = Trial(rule, scene.r, self.box, norm)
        if rule.is_own:  # A user's rule may be random without saying so.
            self.trial.measure_scatter(points)
        self.x = [element.id for element in scene.elements].index(scene.selected)
        self.distances = pair_distances(points, norm)

        # We move points only along the one or two axes that are drawn. A scene that lies in their
        # plane then stays in it, and the weights of a flat scene can be computed exactly.
        dimension = points.shape[1]
        self.axes = np.eye(min(2, dimension), dimension)
        # `inwards` is a diagonal unit vector that leads x away from the nearest walls of the box.
        signs = np.where(points[self.x] < self.box.mean(axis=0), 1.0, -1.0)
        self.inwards = signs * self.axes.sum(axis=0) / len(self.axes) ** 0.5

    def near_pairs(self) -> Iterator[tuple[int, int, Floats]]:
        """Yield up to two pairs of near points, each as x, y and the way from x to y.

        Testing every pair would be slow, so we take the likeliest to break an axiom: the pair
        whose weights differ most, and the closest pair. For exact clones, the way is zero.
        """
        is_near = self.distances < NEAR * self.scene.r
        pairs = np.argwhere(np.triu(is_near, 1))  # The upper triangle lists each pair once.
        if len(pairs) == 0:
            return
        weights, _ = self.trial.weigh(self.points)
        firsts, seconds = pairs.T
        most_unequal = np.abs(weights[firsts] - weights[seconds]).argmax()
        closest = self.distances[firsts, seconds].argmin()
        chosen = [most_unequal]
        if closest != most_unequal:
            chosen.append(closest)
        for x, y in pairs[chosen].tolist():
            way = self.points[y] - self.points[x]
            if self.distances[x, y] > 0:
                way = way / self.distances[x, y]
            yield x, y, way

    def clones_of(self, x: int) -> Ints:
        """Return the indices of the points near x, including x itself."""
        return np.flatnonzero(self.distances[x] < NEAR * self.scene.r)

    @cached_property
    def crowd(self) -> Ints:
        """The indices of the selected point and its clones, in increasing order.

        A point counts as a clone if it is near the selected one. It also counts if it belongs to
        the same family, unless it has been dragged beyond the rule's locality.
        """
        families = np.array([element.family for element in self.scene.elements])
        is_same_family = families == families[self.x]
        is_within_locality = self.distances[self.x] < self.locality
        relatives = np.flatnonzero(is_same_family & is_within_locality)
        return np.union1d(self.clones_of(self.x), relatives)

    @cached_property
    def jumps(self) -> Jumps:
        """The suspected jumps that a short move of the selected point would cross.

        We move it back and forth along the line to its nearest neighbour, and along each axis.
        """
        here, reach = self.points[self.x], REACH * self.scene.r
        steps = []
        distances = self.distances[self.x]
        others = np.flatnonzero(distances > 0)
        if len(others) > 0:
            nearest = others[distances[others].argmin()]
            fraction = min(0.4, reach / distances[nearest])  # Stop well short of the neighbour.
            steps.append((self.points[nearest] - here) * fraction)
        steps.extend(reach * self.axes)

        low, high = self.box
        found: Jumps = []
        for step in steps:
            start = moved(self.points, self.x, np.clip(here + step, low, high))
            end = moved(self.points, self.x, np.clip(here - step, low, high))
            first_jump = next(find_jumps(self.trial, [start, end], effort=1), None)
            if first_jump is not None:
                found.append(first_jump)
        return found


def positivity_on_screen(shown: OnScreen) -> Iterator[Probe]:
    yield Fixed(shown.trial.least_weight, shown.points)


def symmetry_on_screen(shown: OnScreen) -> Iterator[Probe]:
    """Compare two points that a symmetry maps one to the other, if the scene has such a pair."""
    weights, _ = shown.trial.weigh(shown.points)
    tolerance = 10 * shown.trial.smallest_delta
    # A symmetry can map i to j only if both have the same sorted list of distances to the others.
    # That is quick to check, and it rules out most pairs.
    sorted_distances = np.sort(shown.distances, axis=1)
    alike = squareform(pdist(sorted_distances, "chebyshev")) <= tolerance
    pairs = np.argwhere(np.triu(alike, 1))
    # The full check is slow, so we make it only for the ten pairs whose weights differ most.
    differences = np.abs(weights[pairs[:, 0]] - weights[pairs[:, 1]])
    most_unequal_first = pairs[np.argsort(-differences)]
    for i, j in most_unequal_first[:10].tolist():
        if _extends_to_symmetry(shown.distances, alike, [i], [j], tolerance):
            compare = partial(shown.trial.difference, these=[i], those=[j])
            yield Fixed(beyond_rounding, compare, shown.points, shrunk(shown.points))
            return


def _extends_to_symmetry(
    distances: Floats, alike: Bools, sources: list[int], images: list[int], tolerance: float
) -> bool:
    """Decide whether some permutation keeps all distances and maps each source to its image.

    This is a backtracking search. We take a point x that has no image yet, and try each image
    that agrees with the choices made so far.
    """
    unmapped = sorted(set(range(len(distances))) - set(sources))
    if not unmapped:
        return True
    # Take the point that is farthest from the sources. Once a few well-spread points are mapped,
    # the distances to them usually leave only one image for each of the others.
    to_nearest_source = distances[np.ix_(unmapped, sources)].min(axis=1)
    x = unmapped[to_nearest_source.argmax()]

    # The image of x must be unused, and as far from each image as x is from that image's source.
    mismatches = np.abs(distances[:, images] - distances[x, sources])
    fits = alike[x] & (mismatches <= tolerance).all(axis=1)
    fits[images] = False
    candidates = np.flatnonzero(fits)
    # Exact clones are interchangeable, so it is enough to try the first of each group.
    coincide = distances[np.ix_(candidates, candidates)] <= tolerance
    repeats_an_earlier_one = np.triu(coincide, 1).any(axis=0)
    for y in candidates[~repeats_an_earlier_one].tolist():
        if _extends_to_symmetry(distances, alike, [*sources, x], [*images, y], tolerance):
            return True
    return False


def clone_fairness_on_screen(shown: OnScreen) -> Iterator[Probe]:
    """Bring a near pair together: by moving y, by shrinking its whole group, and across a jump."""
    trial, points = shown.trial, shown.points

    def shrinking_group(x: int, y: int, delta: float) -> Gap:
        return trial.difference(collapsed(points, shown.clones_of(x), delta), [x], [y])

    for x, y, way in shown.near_pairs():
        yield twins(trial, points, x, y, way)
        yield partial(shrinking_group, x, y)
        if way.any():  # Exact clones have no room for a jump between them.
            place = _jump_between(trial, points, x, y)
            if place is not None:
                yield partial(astride, trial, moved(points, x, place), x, y, way)


def _jump_between(trial: Trial, points: Floats, x: int, y: int) -> Floats | None:
    """Find a place between x and y at which the weights jump, or return None.

    We bisect the segment from x to y. At each step we put the two points at the ends of either
    half, and keep the half in which their weights differ more.
    """

    def difference_at(ends: tuple[Floats, Floats]) -> float:
        scene = moved(moved(points, x, ends[0]), y, ends[1])
        return trial.difference(scene, [x], [y]).size

    ends = points[x], points[y]
    # On a smooth slope the difference halves with the segment, so it falls to a sixteenth in about
    # four steps, and we can stop early. Across a jump it does not fall.
    too_small_for_a_jump = max(difference_at(ends) / 16, SMALLEST_GAP)
    while np.abs(ends[1] - ends[0]).max() > trial.smallest_delta / 4:
        middle = (ends[0] + ends[1]) / 2
        ends = max([(ends[0], middle), (middle, ends[1])], key=difference_at)
        if difference_at(ends) < too_small_for_a_jump:
            return None
    return (ends[0] + ends[1]) / 2


def continuity_on_screen(shown: OnScreen) -> Iterator[Probe]:
    """Move a near point around its neighbour, nudge the selected point, and cross any jump."""
    for x, y, way in shown.near_pairs():
        if not way.any():  # Exact clones have no direction between them, so we pick one.
            way = shown.inwards
        for other_way in (-way, shown.inwards, np.zeros_like(way)):
            yield circling(shown.trial, shown.points, x, y, way, other_way)
    yield nudged(shown.trial, shown.points, moving_only(shown.points, shown.x, shown.inwards))
    for scene, way in shown.jumps:
        yield across(shown.trial, scene, way)


def class_continuity_on_screen(shown: OnScreen) -> Iterator[Probe]:
    trial, points, x, way = shown.trial, shown.points, shown.x, shown.inwards
    # If x has clones on screen, measure their joint effect first. One more clone changes little
    # when there are many already, so its gap would understate what the user sees.
    clones = shown.crowd[shown.crowd != x]
    if len(clones) > 0 and _are_distinct(np.delete(points, clones, axis=0)):
        yield flooded(trial, points, x, shown.crowd)
    if _are_distinct(points):
        near_clone, exact_clone, two_clones = way, np.zeros_like(way), np.array([way, -way])
        for ways in (near_clone, exact_clone, two_clones):
            yield cloned(trial, points, x, ways)
        # The scene may stand right at a jump, so also move x both ways along each axis.
        for axis in (*shown.axes, *-shown.axes):
            yield nudged(trial, points, moving_only(points, x, axis))


def _are_distinct(points: Floats) -> bool:
    return bool((pdist(points) > 0).all())


def locality_on_screen(shown: OnScreen) -> Iterator[Probe]:
    trial, x = shown.trial, shown.x
    if not has_far_point(trial, shown.points, x):
        return
    # If x has clones on screen, measure their joint effect first. One more clone changes little
    # when there are many already, so its gap would understate what the user sees.
    if len(shown.crowd) > 1:
        yield flooded(trial, shown.points, x, shown.crowd, only_far=True)
    near_clone, exact_clone = shown.inwards, np.zeros_like(shown.inwards)
    for way in (near_clone, exact_clone):
        yield cloned(trial, shown.points, x, way, only_far=True)
    for scene, way in shown.jumps:
        if has_far_point(trial, scene, x, margin=shown.locality / 1000):
            yield bridging(trial, scene, x, way[x])
            yield bridging(trial, scene, x, -way[x])


def invariance_on_screen(shown: OnScreen) -> Iterator[Probe]:
    trial, points = shown.trial, shown.points
    nearby = shrunk_unevenly(points)

    def gap_from_moving(motion: Motion, scene: Floats) -> Gap:
        return trial.change(scene, motion(scene))

    def gap_from_dummies(count: int, scene: Floats) -> Gap:
        return trial.change(scene, with_dummies(scene, count))

    for motion in _motions(shown):
        yield Fixed(beyond_rounding, partial(gap_from_moving, motion), points, nearby)
    # If the scene has dummy coordinates already, compare it with the same scene in the plane
    # first. The dummies that it has make more of a difference than a further one would.
    n_extra = points.shape[1] - 2
    if n_extra > 0 and not points[:, 2:].any():
        compare = partial(gap_from_dummies, n_extra)
        yield Fixed(beyond_rounding, compare, points[:, :2], nearby[:, :2])
    for count in DUMMIES:
        yield Fixed(beyond_rounding, partial(gap_from_dummies, count), points, nearby)


Motion = Callable[[Floats], Floats]


def _motions(shown: OnScreen) -> Iterator[Motion]:
    """Yield motions that keep all the distances: two shifts, a turn and a point reflection."""
    points = shown.points
    centre = points.mean(axis=0)
    low, high = shown.box
    # Along each axis, shift towards the wall that leaves more room.
    room_below, room_above = points.min(axis=0) - low, high - points.max(axis=0)
    longest_shift = np.where(room_above > room_below, room_above, -room_below)
    # Any angle keeps Euclidean distances, and we take about 37°. Other norms need a quarter turn.
    cos, sin = (0.8, 0.6) if shown.trial.norm == 2 else (0, 1)

    def turned(scene: Floats) -> Floats:
        x, y = (scene - centre)[:, :2].T
        drawn = centre[:2] + np.column_stack([cos * x - sin * y, sin * x + cos * y])
        return np.hstack([drawn, scene[:, 2:]])

    yield lambda scene: scene + 0.5 * longest_shift
    yield lambda scene: scene + 0.99 * longest_shift
    if points.shape[1] > 1:
        yield turned
    yield lambda scene: 2 * centre - scene
