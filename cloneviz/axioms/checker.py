"""`check_axioms`: the search for violations, and the choice of a scene that shows each one."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd

from .. import arguments, limits
from ..arguments import Seed
from ..arrays import Floats
from ..distances import as_norm
from ..messages import brief, counted, progress_bar
from ..points import as_box, as_points, require_inside
from ..rules.catalogue import BUILT_IN, choose
from ..rules.rule import Failure, Rule, scatter_of
from ..scenes.scene import Scene, with_copies
from .gaps import Fixed, Gap, Growing, Jumps, OutsideBox, Probe, Trial, across, find_jumps, persists
from .probes import DUMMIES
from .statements import AXIOMS, CONTINUITY, Axiom
from .trial_scenes import TrialScenes
from .verdicts import Report, RuleFailure, Verdict, Witness

SPLITS_PER_PATH = 10  # After splitting this many smooth pieces, we take a path to have no jump.
CLEAR_GAP = 0.02  # A gap this wide is easy to see, so we stop looking for a better witness.
DELTAS_TRIED = 9  # We start at the smallest δ, and make each δ ten times the one before.
# A witness for a jump stands at most this fraction of the locality from it, so that the user can
# cross the jump with one press of an arrow key.
WIDEST_MOVE = 0.01
LEAST_CROWD = 100  # A smaller one leaves a scene no room to grow.
POINTS_PROBED = 12  # In each of the user's scenes.


def check_axioms(
    rule: Any,
    *,
    locality: float,
    box: Any,
    norm: float = 2,
    scenes: Any = (),
    crowd: int = 300,
    seed: Seed = 0,
) -> Report:
    """Search for scenes on which a rule breaks Axioms 1 to 6 and 8.

    Parameters
    ----------
    rule : callable or str
        A function from an n × d array to n weights that sum to 1, or a built-in rule's name.
    locality : float
        The distance in Axiom 6: cloning a point must not affect the points that are at least this
        far from it. For g_r it is 2r. If you name a built-in rule, its radius, α, bandwidth or
        threshold is chosen to match this locality.
    box : (lower corner, upper corner)
        The region in which the search places its points. The corners also set the dimension.
    norm : {2, 1, math.inf}, default 2
        The norm in which the axioms measure distances. Your function should use the same one.
    scenes : list or dict, optional
        Scenes of your own, to try before the built-in ones. Each is a `Scene`, or points as for
        `g_r`, and must lie in the box. The search clones and nudges up to 12 points of each.
    crowd : int, default 300
        The most points in a built-in scene, from 100 to 500. If your rule is too slow for crowds,
        give 0, and the search will try nine points at most.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Report
        A `Verdict` under each of the keys "positivity", "symmetry", "clone_fairness",
        "continuity", "class_continuity", "locality" and "invariance". A verdict's `violated` says
        whether the axiom was broken, its `detail` explains how, and its `witness` is a scene that
        shows the violation. The report's `failures` lists the scenes on which the rule raised an
        error or returned no usable weights.

    Notes
    -----
    A search can find a violation, but it cannot prove that there is none. docs/maths.md says
    how it searches and what it can miss.

    References
    ----------
    Berriaud and Wattenhofer, "Clone-Robust Weights in Metric Spaces", arXiv:2502.03576.

    Examples
    --------
    >>> report = check_axioms(lambda p: [1 / len(p)] * len(p), locality=2, box=[(0, 0), (9, 9)])
    >>> [key for key in report if report[key].violated]
    ['class_continuity', 'locality']
    """
    if not callable(rule) and not isinstance(rule, str | Mapping | Rule):
        raise TypeError(f"rule must be a function or a name, not {brief(rule)}.")
    rule = choose(rule)
    corners = as_box(box)
    # A witness is a scene, and may have dummy coordinates besides those of the box.
    most = limits.MAX_SCENE_COORDINATES - max(DUMMIES)
    arguments.at_most(corners.shape[1], most, "coordinates in box")
    if arguments.positive(locality, "locality") < 1e-7 * np.abs(corners).max():
        raise ValueError(
            "box is too large for this locality. No coordinate of its corners may be more than "
            "1e7 times the locality away from 0, or rounding would spoil the tests."
        )
    if crowd != 0:
        crowd = arguments.whole(crowd, "crowd", least=LEAST_CROWD)
        arguments.at_most(crowd, limits.MAX_SCENE_POINTS, "points in a crowd")
    built_in = TrialScenes(corners, locality, as_norm(norm), arguments.generator(seed), crowd)
    trial = Trial(rule, locality / rule.locality, corners, built_in.norm)
    search = _Search(trial, built_in, _own_scenes(scenes, corners))
    verdicts = {}
    with warnings.catch_warnings(), progress_bar("checking", len(AXIOMS) + 1, "steps") as progress:
        # Even a sound rule may warn about points as close as ours, for example of a nearly
        # singular matrix. The user did not choose these points, so we hide the warnings.
        warnings.simplefilter("ignore")
        trial.scatter = max(scatter_of(trial.function, x) for x in list(built_in.assorted())[::3])
        jumps = search.jumps(built_in.paths())
        progress.update()
        # The rule may have failed while we looked for jumps. Such failures are reported with the
        # next verdict, and they belong with continuity, so that axiom goes first.
        other_keys = [key for key in AXIOMS if key != "continuity"]
        for key in ["continuity", *other_keys]:
            verdicts[key] = search.verdict(AXIOMS[key], jumps)
            progress.update()
    return Report({key: verdicts[key] for key in AXIOMS})


def _own_scenes(scenes: Any, box: Floats) -> list[Floats]:
    if isinstance(scenes, Scene):
        scenes = [scenes]
    if not isinstance(scenes, Mapping | list | tuple):
        raise TypeError(f"scenes must be a list or a dict of scenes, not {brief(scenes)}.")
    found = []
    for key, scene in scenes.items() if isinstance(scenes, Mapping) else enumerate(scenes):
        name = f"scenes[{key!r}]"
        points, labels = as_points(scene.points if isinstance(scene, Scene) else scene, name)
        # A witness is a `Scene`, and may have a clone more.
        arguments.at_most(len(points), limits.MAX_SCENE_POINTS - 1, f"points in {name}")
        if points.shape[1] != box.shape[1]:
            raise ValueError(
                f"The points of {name} have {counted(points.shape[1], 'coordinate')}, but the box "
                f"has {box.shape[1]}. For a single scene, write scenes=[points]."
            )
        try:
            require_inside(points, box, labels)
        except ValueError as error:
            raise ValueError(f"{name} does not fit. {error}") from None
        found.append(points)
    return found


def axiom_table(
    rules: Any = tuple(BUILT_IN), *, r: float = 1.0, box: Any = ((0, 0), (8, 8)), seed: Seed = 0
) -> pd.DataFrame:
    """Run `check_axioms` for several rules.

    Parameters
    ----------
    rules : sequence or dict, default all the built-in rules
        The rules to check. Each is a function or a built-in rule's name. To choose the titles of
        the rows, pass a dict from titles to rules.
    r : float, default 1
        The built-in rules' radius, α, bandwidth or threshold.
    box : (lower corner, upper corner), default ((0, 0), (8, 8))
        The region in which the search places its points. The corners also set the dimension.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    DataFrame
        A table with a row for each rule and a column for each axiom. Each cell says "violated",
        "no violation found" or "not tested".

    Notes
    -----
    Axiom 6 is tested with a locality of 2r, except for "class_uniform", whose locality is r.

    Examples
    --------
    >>> axiom_table(["uniform", "voronoi"])["clone_fairness"].tolist()
    ['no violation found', 'violated']
    """
    r = arguments.positive(r, "r")
    if isinstance(rules, str) or callable(rules):
        rules = [rules]
    if isinstance(rules, Mapping):
        choices = [choose(rule) for rule in rules.values()]
        titles = list(rules)
    else:
        choices = [choose(rule) for rule in rules]
        titles = [choice.name for choice in choices]
    rows = []
    for choice in choices:
        report = check_axioms(choice, locality=choice.locality * r, box=box, seed=seed)
        rows.append([verdict.summary for verdict in report.values()])
    return pd.DataFrame(rows, index=titles, columns=list(AXIOMS))


class _Search:
    """One run of `check_axioms`, with what it must remember from one axiom to the next."""

    def __init__(self, trial: Trial, scenes: TrialScenes, own: list[Floats]) -> None:
        self.trial, self.scenes, self.own = trial, scenes, own
        self.failures: list[Failure] = []  # The rule's failures since the last verdict.
        self.breaking_probes: dict[str, Probe] = {}  # The probe that broke each axiom, by its key.
        self.n_tried, self.largest_noise = 0, 0.0  # Of the probes since the last verdict.

    @contextmanager
    def skipping_failures(self) -> Iterator[None]:
        """Skip the rest of the block if a probe leaves the box or the rule fails.

        A failure is recorded for the report, and the search goes on.
        """
        try:
            yield
        except Failure as failure:
            self.failures.append(failure)
        except OutsideBox:
            pass

    def jumps(self, paths: Iterable[list[Floats]]) -> Jumps:
        """Find at most one jump on each path. Several axioms build probes around these jumps."""
        found = []
        for path in paths:
            with self.skipping_failures():
                for scene, way in find_jumps(self.trial, path, SPLITS_PER_PATH):
                    if persists(across(self.trial, scene, way), self.trial.smallest_delta):
                        found.append((scene, way))
                        break
        return found

    def probes(self, axiom: Axiom, jumps: Jumps) -> Iterator[Probe]:
        """Yield the probes of small scenes, and the one that broke a weaker axiom, if any."""
        for scene in self.own:
            for x in np.unique(np.linspace(0, len(scene) - 1, POINTS_PROBED).round()):
                yield from axiom.probes_at(self.trial, self.scenes, scene, int(x))
        yield from axiom.probes(self.trial, self.scenes, jumps)
        if axiom.implies is not None and axiom.implies.key in self.breaking_probes:
            yield self.breaking_probes[axiom.implies.key]

    def crowded_probes(self, axiom: Axiom) -> Iterator[Probe | Growing]:
        if axiom.growing:
            yield from axiom.growing(self.trial, self.scenes)
        for scene in self.scenes.crowds():
            yield from axiom.probes_at(self.trial, self.scenes, scene, 0)
        if axiom is CONTINUITY:
            for scene, way in self.jumps(self.scenes.meeting_crowds()):
                yield across(self.trial, scene, way)

    def witness(self, axiom: Axiom, probe: Probe | Growing, wider_than: float) -> Witness | None:
        """Run the probe. It gives a witness if it breaks the axiom by a wide enough gap."""
        if isinstance(probe, Growing):
            found = _growing_witness(axiom, probe, self.trial) if probe.is_broken() else None
        else:
            gap = probe(self.trial.smallest_delta)
            is_broken = gap.size > wider_than and persists(probe, self.trial.smallest_delta)
            found = _witness_of(axiom, probe, self.trial) if is_broken else None
            if is_broken:
                self.breaking_probes[axiom.key] = probe
            self.largest_noise = max(self.largest_noise, gap.noise)
        self.n_tried += 1
        return found

    def verdict(self, axiom: Axiom, jumps: Jumps) -> Verdict:
        """Run the axiom's probes, and keep a witness until one with a clearly wider gap comes."""
        best = None
        self.n_tried, self.largest_noise, self.trial.most_points = 0, 0.0, 0
        for probe in self.probes(axiom, jumps):
            with self.skipping_failures():
                to_beat = best.gap + CLEAR_GAP / 4 if best else -np.inf
                best = self.witness(axiom, probe, to_beat) or best
            if best and best.gap >= CLEAR_GAP:
                break
        # Crowds take longer, and are harder to understand, so they come last.
        for crowded in () if best else self.crowded_probes(axiom):
            with self.skipping_failures():
                if best := self.witness(axiom, crowded, -np.inf):
                    break

        failures = tuple(
            RuleFailure(failure.reason, as_scene(failure.points, self.trial))
            for failure in self.failures
        )
        self.failures = []
        if best is not None:
            return Verdict(True, best.description, best, failures)
        if self.n_tried > 0:
            return Verdict(False, self.coverage(), None, failures)
        if failures:
            return Verdict(None, f"The rule failed on every probe: {failures[0]}.", None, failures)
        return Verdict(
            None, "The box is too small for this test. Widen it, or give a smaller locality."
        )

    def coverage(self) -> str:
        own = f", among them {counted(len(self.own), 'scene')} of yours" if self.own else ""
        said = (
            f"The search tried {counted(self.n_tried, 'probe')} on scenes of up to "
            f"{counted(self.trial.most_points, 'point')}{own}."
        )
        if self.largest_noise > 1e-3:
            said += (
                " The rule's weights are only estimates, so a gap smaller than "
                f"{self.largest_noise:.1g} could have gone unnoticed."
            )
        return said


def _growing_witness(axiom: Axiom, probe: Growing, trial: Trial) -> Witness:
    """Build a witness that tells how the gap behaves as the scene grows."""
    gaps, steps = [probe.gap_at(size) for size in probe.sizes], []
    for k, gap in enumerate(gaps):
        scene = as_scene(gap.before if gap.after is None else gap.after, trial, gap.parents)
        delta = f"δ = {probe.deltas[k]:.2g}, " if probe.deltas else ""
        steps.append((scene, f"{delta}{len(scene.elements)} points, gap {gap.size:.3f}"))
    if not trial.rule.needs_box:  # In a view of the whole box, the scene could be a mere smudge.
        steps = [(scene.replace(box=None, view=None), reading) for scene, reading in steps]
    last, largest = gaps[-1], steps[-1][0]
    labels = list(largest.points)
    growth = f" This takes ever more points, here up to {len(labels)}." if probe.deltas else ""
    index = (
        pd.Index(probe.deltas, name="δ") if probe.deltas else pd.Index(probe.sizes, name="copies")
    )
    before = largest.replace(elements=largest.elements[: len(last.before)])
    return Witness(
        description=axiom.describe(last, labels) + growth,
        gap=last.size,
        elements=tuple(labels[i] for i in last.elements),
        scene=before.replace(selected=last.elements[-1]),
        after=None if last.after is None else largest,
        gaps=pd.Series([gap.size for gap in gaps], index, name="gap"),
        axiom=axiom.key,
        steps=tuple(steps),
    )


def _witness_of(axiom: Axiom, probe: Probe, trial: Trial) -> Witness:
    """Build a witness from a probe that breaks the axiom."""
    limit = probe(trial.smallest_delta)
    gaps = _gaps_by_delta(probe, trial)
    # A δ gives a fair picture if its gap is within a quarter of the limit. We take the largest such
    # δ, at which the user can best tell the clones apart.
    deltas = [
        delta for delta, gap in gaps.items() if abs(gap.size - limit.size) <= abs(limit.size) / 4
    ]
    if limit.after is not None:
        deltas = [
            delta for delta in deltas if delta <= max(WIDEST_MOVE * trial.locality, deltas[0])
        ]
    shown = gaps[deltas[-1]]
    # The Explorer's experiments clone or move the selected point.
    scene = as_scene(shown.before, trial).replace(selected=limit.elements[-1], axioms=True)
    after = None if shown.after is None else as_scene(shown.after, trial, shown.parents)
    labels = list(scene.points)
    sizes = {delta: abs(gap.size) for delta, gap in gaps.items()}
    return Witness(
        description=axiom.describe(limit, labels),
        gap=abs(limit.size),
        elements=tuple(labels[i] for i in limit.elements),
        scene=scene,
        after=after,
        gaps=pd.Series(sizes, name="gap").rename_axis("δ"),
        axiom=axiom.key,
    )


def as_scene(points: Floats, trial: Trial, parents: tuple[int, ...] = ()) -> Scene:
    """Turn an array of points into a `Scene` with the trial's rule, radius, box and norm.

    If `parents` is given, the last rows are clones, and `parents` says which point they copy.
    """
    # A scene's box must cover every coordinate, so each dummy coordinate gets the range -1 to 1.
    n_dummies = points.shape[1] - trial.box.shape[1]
    box = np.hstack([trial.box, [-np.ones(n_dummies), np.ones(n_dummies)]])
    n_originals = len(points) - len(parents)
    scene = Scene(points[:n_originals], r=trial.r, rules=[trial.rule], box=box, norm=trial.norm)
    if parents:
        scene = with_copies(scene, scene.elements[parents[0]], points[n_originals:])
    return scene


def _gaps_by_delta(probe: Probe, trial: Trial) -> dict[float, Gap]:
    """Run the probe at ever larger δ, leaving out any δ at which it cannot be measured."""
    if isinstance(probe, Fixed):
        return {0.0: probe(0)}
    gaps = {}
    for delta in (trial.smallest_delta * 10.0 ** np.arange(DELTAS_TRIED)).tolist():
        with suppress(Failure, OutsideBox):
            gaps[delta] = probe(delta)
    return gaps
