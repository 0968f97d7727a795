"""How much an attacker can gain by adding near copies. rules/attack_bounds.py has the bounds."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from . import arguments, limits
from .arguments import Seed, at_most
from .arrays import Floats
from .distances import as_norm
from .labels import position
from .messages import progress_bar
from .points import as_box, as_points, require_inside
from .rules.catalogue import choose
from .rules.rule import Failure, Rule, Settings, Threat, run_rule
from .scenes.pane import box_around
from .scenes.scene import Scene, coordinates, pane, with_copies
from .weights import Weights

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# How many placements the search tries. A rule that has to integrate or to sample is far slower
# than one with a formula, and we can tell which kind it is by the error that it reports.
TRIES_BY_FORMULA, TRIES_BY_INTEGRAL, TRIES_BY_SAMPLING = 1200, 300, 150
ERROR_OF_A_FORMULA, ERROR_OF_AN_INTEGRAL = 1e-10, 1e-6
SAMPLES_IN_SEARCH, SAMPLES_IN_RESULT = 1024, 16384
# Each round gives this share of the tries to this many of the best placements so far.
SHARE_FOR_STARTS = 0.12
ROUNDS = ((0.33, 6), (0.25, 2), (0.30, 1))
SHORTEST_STEP, LONGEST_STEP = 0.02, 2.5
REPULSION_STEPS = 30
# The Explorer's Menu attacks with this many copies, within this many times r of the target.
COPIES, WITHIN = 5, 0.25


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Attack:
    """The best attack that `worst_attack` found.

    Attributes
    ----------
    before, after : float
        The target's weight without the copies, and the total weight of the target and the copies.
        A better placement may exist, so `after` is a lower bound on the worst case.
    bound : float or None
        A proven upper bound on `after` for any placement, if the rule has one.
    error : float
        The error bar of `before` and `after`, which matters only if the weights are estimates.
    points : ndarray
        The original points, followed by the copies.
    """

    before: float
    after: float
    bound: float | None
    error: float
    points: Floats
    threat: Threat
    rule: Rule
    settings: Settings
    labels: Sequence[Hashable] | None

    @cached_property
    def scene(self) -> Scene:
        """The points as a `Scene`, in which the copies belong to the target's family."""
        originals, copies = np.split(self.points, [-self.threat.copies])
        named: Any = originals
        if self.labels is not None:  # A dict would merge the points that have the same label.
            named = pd.DataFrame(originals, pd.Index(self.labels, object, tupleize_cols=False))
        r, box, norm = self.settings.r, self.settings.box, self.settings.norm
        scene = Scene(named, r=r, rules=self.rule, box=box, norm=norm)
        elements = list(scene.elements)
        target = elements[self.threat.target]
        # A scene makes one family of the points on a site, but the attacker owns only the target.
        if sum(element.family == target.family for element in elements) > 1:
            target = target._replace(family=len(scene.families))
            elements[self.threat.target] = target
        scene = scene.replace(elements=tuple(elements))
        return with_copies(scene, target, copies).replace(view=None)

    def plot(self) -> Figure:
        """Draw where the copies went, and the family's weight beside the bound.

        Returns
        -------
        matplotlib Figure
            Its `savefig` writes SVG, PNG or PDF.

        Examples
        --------
        >>> cv.worst_attack([0, 3], 0, copies=2, within=0.5, r=1).plot().savefig("attack.png")
        """
        from .plotting import GREY, INK, colour, name_rows, new_figure, plain, tidy, with_fonts
        from .scenes.picture import draw_stage

        figure = new_figure(9, 3.4)
        stage, chart = figure.subplots(1, 2, width_ratios=[3, 2.2])
        draw_stage(stage, pane(self.scene, self.rule))
        target = self.scene.elements[self.threat.target]
        fill = colour(target.family)
        rows = [("before", self.before, (fill, 0.45)), ("best attack found", self.after, (fill, 1))]
        if self.bound is not None:
            rows.append(("proven bound", self.bound, (GREY, 0.35)))
        rows.append(("plain average", (self.threat.copies + 1) / len(self.points), (GREY, 0.35)))
        for row, (_, weight, shade) in enumerate(rows):
            chart.barh(row, weight, height=0.6, facecolor=shade)
            beside = chart.get_yaxis_transform()
            chart.text(1.02, row, f"{weight:.3f}", transform=beside, va="center")
        chart.errorbar([self.before, self.after], [0, 1], xerr=self.error, fmt="none", color=INK)
        name_rows(chart, [name for name, _, _ in rows])
        chart.set_xlabel("the family's weight")
        chart.set_title(f"{plain(target.label, 20)} with {self.threat}", size=11)
        tidy(chart)
        return with_fonts(figure)

    def __repr__(self) -> str:
        error = f" ± {self.error:.2g}" if self.error > ERROR_OF_AN_INTEGRAL else ""
        bound = "no bound is known" if self.bound is None else f"the bound is {self.bound:.4f}"
        return f"Attack({self.threat}: from {self.before:.4f} to {self.after:.4f}{error}; {bound})"


def worst_attack(
    points: Any,
    target: Any,
    *,
    copies: int,
    within: float,
    r: float,
    rule: Any = "g_r",
    seed: Seed = 0,
    norm: float = 2,
    box: Any = None,
) -> Attack:
    """Search for the placement of near copies that gives a point's family the most weight.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        The points before the attack, as for `g_r`. They may have any number of coordinates.
    target : label or int
        The point that is copied, by its label or else its position. Any other point in the same
        place counts as a rival, and not as a member of its family.
    copies : int
        How many copies the attacker adds.
    within : float
        How far from the target a copy may lie. With 0, the copies are exact.
    r : float
        The rule's length, as for `Scene`.
    rule : str, callable or dict, default "g_r"
        A built-in rule's name, or your own function of the points, as for `Scene`.
    seed : int or numpy.random.Generator, default 0
        The search is random. Another seed may find a slightly better placement.
    norm : {2, 1, math.inf}, default 2
        How `within` and the rule measure distance.
    box : (lower corner, upper corner), optional
        The region that all the points must stay in. For "voronoi", one is fitted if you give none.

    Returns
    -------
    Attack
        The family's weight `.before` and `.after`, the proven `.bound`, and the `.points` with the
        copies last. `.plot()` draws it, and ``Explorer(result)`` opens it.

    Notes
    -----
    The true worst case lies between `.after` and `.bound`. For g_r the bound is F/U, where U is the
    volume of the union of the balls before the attack, and F is the most that the family's balls
    can cover. f_ν and the graph rules have bounds too. For other rules `.bound` is None.

    If the weights have to be estimated, the search tries fewer placements. It then weighs the best
    one again with fresh samples, so that a lucky error is not reported as a gain.

    Examples
    --------
    >>> attack = worst_attack({"A": 0, "B": 5}, "A", copies=2, within=0.5, r=1)
    >>> attack
    Attack(2 copies within 0.5: from 0.5000 to 0.6000; the bound is 0.7500)
    >>> sorted(attack.points[2:, 0].tolist())
    [-0.5, 0.5]
    """
    array, labels = as_points(points)
    try:
        index = position(target, tuple(labels or range(len(array))))
    except LookupError as error:
        raise ValueError(f"target: {error.args[0]}") from None
    threat = Threat(index, arguments.whole(copies, "copies"), arguments.number(within, "within"))
    # The search weighs many placements, and in each of them every copy overlaps every other.
    arguments.at_most(threat.copies, limits.affordable(seconds=1e-3, power=2), "copies")
    if threat.within < 0:
        raise ValueError(f"within is a distance, so it cannot be {within}.")
    rule, r = choose(rule), arguments.positive(r, "r")
    if box is None and rule.needs_box:
        box = box_around(array, max(r, threat.within), None)
    if box is not None:
        box = as_box(box, array.shape[1])
        require_inside(array, box, labels)
    settings = rule.settings(r, box, as_norm(norm))
    found = attack(array, [index], threat, rule, settings, arguments.generator(seed))
    return dataclasses.replace(found, labels=labels)


def attack(
    points: Floats,
    family: list[int],
    threat: Threat,
    rule: Rule,
    settings: Settings,
    rng: np.random.Generator,
) -> Attack:
    """Find the copies that help `family` most. It holds the target, and any clones that it has."""
    centre = points[threat.target]
    with_copies = [*family, *range(len(points), len(points) + threat.copies)]
    # While we search, every estimate has the same seed, so that their errors tend to cancel.
    rough = settings._replace(samples=SAMPLES_IN_SEARCH, seed=int(rng.integers(2**31)))
    fine = settings._replace(samples=SAMPLES_IN_RESULT, seed=rng)

    def placed(placement: Floats) -> Floats:
        offsets = threat.within * placement
        copies = centre + offsets
        # Far from the origin, rounding could carry a copy further than it may go.
        copies = np.where(abs(copies - centre) > abs(offsets), np.nextafter(copies, centre), copies)
        return np.vstack([points, copies if settings.box is None else copies.clip(*settings.box)])

    search = Search(threat.copies, _neighbours(points, centre), settings.norm, rng)
    tries = _tries(_weigh(rule, placed(search.start()), rough)) if threat.within else 0
    with progress_bar("Searching", tries, "placements") as bar:

        def score(placement: Floats) -> float:
            bar.update()
            return _weigh(rule, placed(placement), rough).values[with_copies].sum()

        attacked = placed(search.best(score, tries))

    before, after = _weigh(rule, points, fine), _weigh(rule, attacked, fine)
    error = float(max(before.error[family].sum(), after.error[with_copies].sum()))
    bound = rule.ceiling_for(points, fine, threat) if len(family) == 1 else None
    total = float(after.values[with_copies].sum())
    # Where an attack reaches the bound, rounding or sampling can carry it just past. We take back
    # only an excess that the error explains, because a larger one would be a fault in the bound.
    if bound is not None and bound < total <= bound + error:
        total = bound
    return Attack(
        before=float(before.values[family].sum()),
        after=total,
        bound=bound,
        error=error,
        points=attacked,
        threat=threat,
        rule=rule,
        settings=settings,
        labels=None,
    )


def _weigh(rule: Rule, points: Floats, settings: Settings) -> Weights:
    try:
        return run_rule(lambda points: rule.weigh_points(points, settings), points)
    except Failure as failure:
        raise ValueError(f"{rule.title} gave no weights, because {failure}") from failure


def _tries(weights: Weights) -> int:
    if weights.error.max() <= ERROR_OF_A_FORMULA:
        return TRIES_BY_FORMULA
    return TRIES_BY_INTEGRAL if weights.error.max() <= ERROR_OF_AN_INTEGRAL else TRIES_BY_SAMPLING


def _neighbours(points: Floats, centre: Floats) -> Floats:
    """The offsets of the points that lie elsewhere, with the nearest first."""
    offsets = points - centre
    distances = np.linalg.norm(offsets, axis=1)
    order = np.argsort(distances)
    return offsets[order[distances[order] > 0]]


class Tried(NamedTuple):
    score: float
    placement: Floats


class Search:
    """The search for the placement of copies that gives a family the most weight.

    It knows nothing about the rule. It tries many sensible placements, and then improves the best
    few by random steps. A placement is an array with each copy's offset from the target, in units
    of the largest offset that is allowed. `neighbours` holds the other points' offsets from the
    target, with the nearest first.
    """

    def __init__(
        self, copies: int, neighbours: Floats, norm: float, rng: np.random.Generator
    ) -> None:
        self.shape = (copies, neighbours.shape[1])
        self.neighbours, self.norm, self.rng = neighbours, norm, rng

    def best(self, score: Callable[[Floats], float], tries: int) -> Floats:
        """Call `score` about `tries` times, and return the placement that scored highest."""
        starts: list[Floats] = [np.zeros(self.shape)]  # Exact copies are always worth a try.
        kinds = itertools.cycle([self.start, self._on_axes, self.start, self._at_corners])
        starts += [next(kinds)() for _ in range(round(SHARE_FOR_STARTS * tries))]
        leaders = [Tried(score(placement), placement) for placement in starts]
        for share, count in ROUNDS:
            leaders = sorted(leaders, key=lambda tried: -tried.score)[:count]
            leaders = [self._climb(each, score, round(share * tries / count)) for each in leaders]
        return leaders[0].placement

    def start(self) -> Floats:
        """Copies that are spread over the surface of the allowed ball, and may lean to one side."""
        offsets = _repelled(self.rng.normal(size=self.shape))
        offsets += self.rng.exponential(0.3) * self._direction()
        return offsets / self._lengths(offsets)

    def _on_axes(self) -> Floats:
        """A star, whose arms lie along axes of their own, or in opposite pairs along the same."""
        copies, dimension = self.shape
        arm = np.arange(copies)
        place = arm // self.rng.integers(1, 3)
        axis = self.rng.permutation(dimension)[place % dimension]
        offsets = np.zeros(self.shape)
        offsets[arm, axis] = self.rng.choice((-1, 1), dimension)[axis]
        _, firsts = np.unique(axis, return_index=True)
        offsets[np.setdiff1d(arm, firsts)] *= -1
        return offsets

    def _at_corners(self) -> Floats:
        """Copies towards the corners of a cube, with half of them on each side of every axis."""
        sides = (-1.0) ** np.indices(self.shape)[0] * self.rng.choice((-1, 1), self.shape[1])
        offsets = self.rng.permuted(sides, axis=0)
        return offsets / self._lengths(offsets)

    def _climb(self, tried: Tried, score: Callable[[Floats], float], steps: int) -> Tried:
        for _ in range(steps):
            placement = self._stepped(tried.placement)
            new = Tried(score(placement), placement)
            # We accept a tie, so that the search can wander across a level stretch.
            if new.score >= tried.score:
                tried = new
        return tried

    def _stepped(self, placement: Floats) -> Floats:
        """Move one copy, or now and then all of them, and pull any that left the ball back in."""
        # Steps of every scale are equally likely. The short ones refine the placement, and the
        # long ones can carry a copy into another gap between the neighbours.
        length = SHORTEST_STEP * (LONGEST_STEP / SHORTEST_STEP) ** self.rng.random()
        moved = placement.copy()
        if self.rng.random() < 1 / (len(placement) + 1) + 0.1:
            moved += length / 2 * self._direction()
        else:
            moved[self.rng.integers(len(placement))] += length * self._direction()
        if self.norm == np.inf:
            return moved.clip(-1, 1)
        return moved / np.maximum(1, self._lengths(moved))

    def _direction(self) -> Floats:
        """A unit vector, either at random or along the line to a neighbour.

        In many dimensions a random direction is nearly at right angles to every neighbour. So
        random steps alone would never lead towards a neighbour, or away from one.
        """
        if len(self.neighbours) and self.rng.random() < 0.5:
            nearest_first = int(self.rng.geometric(0.3) - 1) % len(self.neighbours)
            return _unit(self.neighbours[nearest_first]) * self.rng.choice((-1, 1))
        return _unit(self.rng.normal(size=self.shape[1:]))

    def _lengths(self, offsets: Floats) -> Floats:
        return np.linalg.norm(offsets, ord=self.norm, axis=1, keepdims=True)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _repelled(vectors: Floats) -> Floats:
    """Unit vectors that have pushed each other apart. In the plane they near a regular polygon."""
    vectors = _unit(vectors)
    for _ in range(REPULSION_STEPS):
        closeness = np.exp(3 * (vectors @ vectors.T - 1))
        np.fill_diagonal(closeness, 0)
        # Each vector steps away from a weighted mean of the others, in which close ones count most.
        others = closeness @ vectors / (closeness.sum(axis=1, keepdims=True) + 0.1)
        vectors = _unit(vectors - 0.4 * others)
    return vectors


def attack_point(scene: Scene, id: int) -> tuple[Floats, str]:
    """Place the copies of a point that help its family most, and say what they gain."""
    at_most(len(scene.elements) + COPIES, limits.MAX_SCENE_POINTS, "points in a scene")
    index = [element.id for element in scene.elements].index(id)
    target, rule = scene.elements[index], scene.rules[0]
    family = [i for i, element in enumerate(scene.elements) if element.family == target.family]
    threat = Threat(index, COPIES, WITHIN * scene.r)
    settings = rule.settings(scene.r, scene.box, scene.norm)
    found = attack(coordinates(scene), family, threat, rule, settings, np.random.default_rng(0))

    report = (
        f"The search placed {threat} of {target.label}. They take its family from "
        f"{found.before:.3f} to {found.after:.3f} ({rule.title})."
    )
    if found.bound is not None and found.bound < 1:
        report += f" No such attack can get more than {found.bound:.3f}."
    return found.points[-COPIES:], report
