"""The axioms of Berriaud and Wattenhofer that running a rule can test, each with its probes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

from ..arrays import Floats
from ..messages import counted
from . import crowds
from .gaps import Fixed, Gap, Growing, Jumps, Probe, Trial, across
from .probes import (
    DUMMIES,
    astride,
    bridging,
    circling,
    cloned,
    has_far_point,
    moved,
    moving_points,
    nudged,
    swap_that_keeps_distances,
    twins,
    with_dummies,
    with_exact_clone,
)
from .trial_scenes import TrialScenes


@dataclass(frozen=True)
class Axiom:
    """One axiom, with the means to test it."""

    number: int
    key: str
    statement: str
    probes: Callable[[Trial, TrialScenes, Jumps], Iterator[Probe]]
    # These are the probes around one point of any scene, such as a crowd or one of the user's.
    probes_at: Callable[[Trial, TrialScenes, Floats, int], Iterator[Probe]]
    # This writes a sentence about a gap, given the labels of its first and last element.
    wording: Callable[[Gap, str, str], str]
    growing: Callable[[Trial, TrialScenes], Iterator[Growing]] | None = None
    is_promised: bool = True  # Whether the paper proves that g_r meets this axiom.
    implies: Axiom | None = None  # A weaker axiom: whatever breaks that one breaks this one too.

    @property
    def name(self) -> str:
        return self.key.replace("_", " ").capitalize()

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}"

    def describe(self, gap: Gap, labels: Sequence[str]) -> str:
        """Say in words what was compared, and how large the gap was."""
        return self.wording(gap, labels[gap.elements[0]], labels[gap.elements[-1]])


# Axiom 1, positivity: every weight is above 0.


def positivity_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    """Try ordinary scenes, and then crowded ones, where a rule may find a point redundant."""
    ordinary = list(scenes.assorted())
    crowds = [scenes.huddle(9, length) for length in scenes.lengths[::2]]
    with_clones = [with_exact_clone(scene, 0) for scene in ordinary[::6]]
    for scene in (*ordinary, *scenes.stars(), *crowds, *with_clones):
        yield Fixed(trial.least_weight, scene)


def positivity_at(trial: Trial, scenes: TrialScenes, scene: Floats, x: int) -> Iterator[Probe]:
    yield Fixed(trial.least_weight, scene)


def positivity_in_words(gap: Gap, first: str, last: str) -> str:
    if gap.size == 0:
        return f"{first} gets no weight at all."
    return f"{first} has the smallest weight, which is {-gap.size:.3g}."


POSITIVITY = Axiom(
    number=1,
    key="positivity",
    statement="Every point has some weight.",
    probes=positivity_probes,
    probes_at=positivity_at,
    wording=positivity_in_words,
)


# Axiom 2, symmetry: a permutation of the points that keeps the distances keeps the weights.


def symmetry_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    for scene in scenes.lopsided():
        yield Fixed(trial.difference, scene, [0], [1])
    for scene, permutation in scenes.symmetric():
        yield Fixed(trial.difference, scene, range(len(scene)), permutation)
    # Swapping a point with its exact clone keeps the distances in any scene.
    for scene in list(scenes.assorted())[::6]:
        yield Fixed(trial.difference, with_exact_clone(scene, 0), [0], [len(scene)])


def symmetry_at(trial: Trial, scenes: TrialScenes, scene: Floats, x: int) -> Iterator[Probe]:
    yield Fixed(trial.difference, with_exact_clone(scene, x), [x], [len(scene)])
    if permutation := swap_that_keeps_distances(scene, x, trial.norm):
        yield Fixed(trial.difference, scene, range(len(scene)), permutation)


def symmetry_in_words(gap: Gap, first: str, last: str) -> str:
    return f"{first} and {last} can trade places, and their weights differ by {gap.amount}."


SYMMETRY = Axiom(
    number=2,
    key="symmetry",
    statement="Points that distances cannot tell apart weigh the same.",
    probes=symmetry_probes,
    probes_at=symmetry_at,
    wording=symmetry_in_words,
)


# Axiom 3, clone fairness: as two points come together, so do their weights.
#
# For each ε, one δ must serve for all scenes. So a probe may change the rest of the scene as δ
# shrinks, and it may use exact clones.


def clone_fairness_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    # Give point 0 a clone, first when it is alone and then in ordinary scenes.
    for scene in (scenes.scattered(1), *scenes.assorted()):
        yield twins(trial, with_exact_clone(scene, 0), 0, len(scene), scenes.direction())

    def shrinking_triple(centre: Floats, offsets: Floats, others: Floats, delta: float) -> Gap:
        points = np.vstack([centre + delta * offsets, others])
        return trial.difference(points, [0, 0, 1], [1, 2, 2])  # These are the triple's three pairs.

    # Shrink three points together, of which the first two are much closer than the third. A rule
    # that looks at ratios of distances sees the same lopsided shape however small δ is.
    uneven = (0.05, 0.15, 0.5)
    two_coincide = (0, 0, 0.5)
    for n_others, lengths in ((0, uneven), (0, two_coincide), (1, uneven), (2, uneven)):
        offsets = np.array([scenes.direction() * length for length in lengths])
        others = scenes.scattered(n_others)
        yield partial(shrinking_triple, scenes.place(), offsets, others)

    # Put a point and its clone on opposite sides of each jump that was found.
    for scene, way in jumps:
        for x in moving_points(way):
            yield partial(astride, trial, with_exact_clone(scene, x), x, len(scene), way[x])


def clone_fairness_at(trial: Trial, scenes: TrialScenes, scene: Floats, x: int) -> Iterator[Probe]:
    yield twins(trial, with_exact_clone(scene, x), x, len(scene), scenes.direction())


def clone_fairness_in_words(gap: Gap, first: str, last: str) -> str:
    return f"As {first} and {last} come ever closer, their weights end up {gap.amount} apart."


CLONE_FAIRNESS = Axiom(
    number=3,
    key="clone_fairness",
    statement="Near clones weigh nearly the same.",
    probes=clone_fairness_probes,
    probes_at=clone_fairness_at,
    wording=clone_fairness_in_words,
    growing=crowds.rows,
)


# Axiom 4, continuity: moving every point by at most δ changes the weights only a little.
#
# For each ε, one δ must serve for all scenes of n points. So a probe may start from a different
# scene for each δ, such as one with two points that are only δ apart.


def continuity_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    for scene, way in jumps:
        yield across(trial, scene, way)

    # Give point 0 a clone, and move the clone. The scenes take turns among three moves.
    for k, scene in enumerate((scenes.scattered(1), *scenes.assorted())):
        way = scenes.direction()
        to_opposite_side, to_random_side, onto_point = -way, scenes.direction(), np.zeros_like(way)
        moves = (to_opposite_side, to_random_side, onto_point)
        yield circling(trial, with_exact_clone(scene, 0), 0, len(scene), way, moves[k % 3])

    def reshaped(centre: Floats, shapes: Floats, delta: float) -> Gap:
        return trial.change(centre + delta * shapes[0], centre + delta * shapes[1])

    # A cluster that is only δ across can take a wholly new shape with no point moving more than δ.
    for n in (3, 4):
        shapes = scenes.rng.uniform(-0.5, 0.5, (2, n, scenes.dimension)) / scenes.dimension**0.5
        yield partial(reshaped, scenes.place(), shapes)


def continuity_at(trial: Trial, scenes: TrialScenes, scene: Floats, x: int) -> Iterator[Probe]:
    yield across(trial, scene, moved(np.zeros_like(scene), x, scenes.direction()))


def continuity_in_words(gap: Gap, first: str, last: str) -> str:
    mover = f" of {last}" if last != first else ""
    return f"At the worst spot, the tiniest move{mover} changes {first}'s weight by {gap.amount}."


CONTINUITY = Axiom(
    number=4,
    key="continuity",
    statement="A tiny move makes only a tiny change.",
    probes=continuity_probes,
    probes_at=continuity_at,
    wording=continuity_in_words,
)


# Axiom 5, class continuity: a family of close clones weighs what its original weighed alone.
#
# The axiom starts from a fixed scene of distinct points, and replaces points by families that lie
# within δ of them. Together with symmetry it contradicts clone fairness, so g_r does not meet it.


def class_continuity_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    # Give point 0 one clone or two, in turn. In every fifth scene the clones are exact.
    for k, scene in enumerate(scenes.assorted()):
        if _are_well_apart(scene, trial):
            n_clones = 1 if k % 2 == 0 else 2
            ways = np.array([scenes.direction() for _ in range(n_clones)])
            if k % 5 == 4:
                ways = np.zeros_like(ways)
            yield cloned(trial, scene, 0, ways)

    # A family may have just one member, so merely moving a point by δ must keep the weights too.
    # That fails if the scene stands right at a jump.
    for scene, way in jumps:
        if _are_well_apart(scene, trial):
            yield nudged(trial, scene, way)
            yield nudged(trial, scene, -way)


def _are_well_apart(points: Floats, trial: Trial) -> bool:
    """Check that the points are far apart compared with every δ that `persists` tries."""
    return bool(pdist(points).min(initial=np.inf) > 1e4 * trial.smallest_delta)


def class_continuity_at(
    trial: Trial, scenes: TrialScenes, scene: Floats, x: int
) -> Iterator[Probe]:
    if _are_well_apart(scene, trial):
        yield cloned(trial, scene, x, scenes.direction())


def class_continuity_in_words(gap: Gap, first: str, last: str) -> str:
    if not gap.parents:  # The probe moved a point and added no clone.
        return continuity_in_words(gap, first, last)
    clones = counted(len(gap.parents), "clone")
    return f"Adding {clones} of {last} changes {first}'s family total by {gap.amount}."


CLASS_CONTINUITY = Axiom(
    number=5,
    key="class_continuity",
    statement="Cloning keeps each family's total.",
    probes=class_continuity_probes,
    probes_at=class_continuity_at,
    wording=class_continuity_in_words,
    is_promised=False,
)


# Axiom 6, locality: adding a close clone of x hardly changes the weights of points far from x.
#
# A point is far if its distance from x is at least the rule's locality, which is 2r for g_r.


def locality_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    # Give point 0 a clone, which is exact in every seventh scene. Of the ordinary scenes we take
    # the last six, because those have points spread over the box.
    candidates = [*scenes.with_far_point(), *list(scenes.assorted())[-6:]]
    for k, scene in enumerate(candidates):
        if has_far_point(trial, scene, 0):
            way = scenes.direction()
            if k % 7 == 6:
                way = np.zeros_like(way)
            yield cloned(trial, scene, 0, way, only_far=True)

    # Put the original on one side of a jump and its clone on the other, in both orders. The probe
    # moves x, so we ask for a margin that keeps the far point far.
    for scene, way in jumps:
        for x in moving_points(way):
            if has_far_point(trial, scene, x, margin=trial.longest_side / 10):
                yield bridging(trial, scene, x, way[x])
                yield bridging(trial, scene, x, -way[x])


def locality_at(trial: Trial, scenes: TrialScenes, scene: Floats, x: int) -> Iterator[Probe]:
    if has_far_point(trial, scene, x):
        yield cloned(trial, scene, x, scenes.direction(), only_far=True)


def locality_in_words(gap: Gap, first: str, last: str) -> str:
    clones = counted(len(gap.parents), "clone")
    return f"Adding {clones} of {last} changes the weight of the far point {first} by {gap.amount}."


LOCALITY = Axiom(
    number=6,
    key="locality",
    statement="A new clone leaves far points alone.",
    probes=locality_probes,
    probes_at=locality_at,
    wording=locality_in_words,
    growing=crowds.floods,
)


# Axiom 8, invariance: the weights depend only on the distances between the points.
#
# We change a scene in ways that keep its distances: we shift it, turn it, reflect it, or append
# *dummy* coordinates that are zero for every point. g_r fails the last test, because the share
# of their volume that two balls have in common depends on the dimension.


def invariance_probes(trial: Trial, scenes: TrialScenes, jumps: Jumps) -> Iterator[Probe]:
    # We leave out the pairs, since any symmetric rule gives a pair (½, ½) wherever it stands.
    samples = [scene for scene in scenes.assorted() if len(scene) > 2]
    low, high = scenes.box
    for scene in samples:
        shift = scenes.rng.uniform(low - scene.min(axis=0), high - scene.max(axis=0))
        yield Fixed(trial.change, scene, scene + 0.99 * shift)  # The scene stays inside the box.

    dimension = scenes.dimension
    for length in scenes.lengths:
        scene = scenes.huddle(4, length)
        # The Q of a QR decomposition is orthogonal, so it is a rotation or a reflection.
        turn, _ = np.linalg.qr(scenes.rng.normal(size=(dimension, dimension)))
        if trial.norm != 2:  # In the other norms, we may only swap the axes and reverse them.
            turn = scenes.rng.permutation(np.eye(dimension))
        turn *= scenes.rng.choice([-1, 1], dimension)
        yield Fixed(trial.change, scene, scene[0] + (scene - scene[0]) @ turn)

    # The last three samples are scattered over the box, so their balls seldom overlap.
    huddles = samples[:-3]
    for count in DUMMIES:
        for scene in huddles:
            yield Fixed(trial.change, scene, with_dummies(scene, count))


def invariance_at(trial: Trial, scenes: TrialScenes, scene: Floats, x: int) -> Iterator[Probe]:
    yield Fixed(trial.change, scene, with_dummies(scene, DUMMIES[0]))


def invariance_in_words(gap: Gap, first: str, last: str) -> str:
    if gap.after is None:  # The gap is one of symmetry, between two points of the same scene.
        return (
            f"The points can be relabelled so that {first} takes {last}'s place and every "
            f"distance is kept. Their weights differ by {gap.amount}."
        )
    is_padded = gap.after.shape != gap.before.shape
    how = "Adding zeros as coordinates" if is_padded else "Moving the scene as a whole"
    return f"{how} changes {first}'s weight by {gap.amount}."


INVARIANCE = Axiom(
    number=8,
    key="invariance",
    statement="Only the distances matter.",
    probes=invariance_probes,
    probes_at=invariance_at,
    wording=invariance_in_words,
    is_promised=False,
    implies=SYMMETRY,
)


_IN_ORDER = (
    POSITIVITY,
    SYMMETRY,
    CLONE_FAIRNESS,
    CONTINUITY,
    CLASS_CONTINUITY,
    LOCALITY,
    INVARIANCE,
)
AXIOMS = {axiom.key: axiom for axiom in _IN_ORDER}
