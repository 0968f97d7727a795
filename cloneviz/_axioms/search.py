"""The search for violations."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd

from .._core import arguments, limits
from .._core.arguments import Seed
from .._core.arrays import Floats
from .._core.points import as_box
from .._core.progress import progress_bar
from .._rules.catalogue import BUILT_IN, choose
from .._rules.running import Failure, Rule, run_rule
from .._scene.model import Scene, unused_label
from .gaps import Gap, OutsideBox, Trial
from .jumps import Jumps, Probe, across, find_jumps, persists
from .probes import Fixed
from .records import AXIOMS
from .report import Report, RuleFailure, Verdict, Witness
from .trial_scenes import TrialScenes

SPLITS_PER_PATH = 10  # Smooth pieces to split before a path counts as free of jumps.
CLEAR_GAP = 0.02  # A witness this plain ends the search for a better one.


def check_axioms(rule: Rule, *, locality: float, box: Any, seed: Seed = 0) -> Report:
    """Search for scenes on which a rule breaks Axioms 1 to 6 and 8.

    Parameters
    ----------
    rule : callable
        From an n × d array to n weights that sum to 1.
    locality : float
        Axiom 6's distance, from which on a clone must have no effect: 2r for g_r.
    box : (lower corner, upper corner)
        It sets the dimension, and all the trial points stay in it.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Report
        A `Verdict` under each of the keys "positivity", "symmetry", "clone_fairness",
        "continuity", "class_continuity", "locality" and "invariance". A verdict has `violated`,
        `detail` and a `witness`. `failures` lists the scenes on which the rule itself failed.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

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
    if not callable(rule):
        raise TypeError(f"rule must be a function of the points, not {arguments.brief(rule)}.")
    corners = as_box(box)
    arguments.at_most(corners.shape[1], limits.MAX_CHECKER_COORDINATES, "coordinates in box")
    if arguments.positive(locality, "locality") < 1e-7 * np.abs(corners).max():
        raise ValueError("box is too large for this locality: keep it within 1e7 localities of 0.")
    scenes = TrialScenes(corners, locality, arguments.generator(seed))
    search, verdicts = _Search(Trial(rule, corners, locality), scenes), {}
    with warnings.catch_warnings(), progress_bar("checking", len(AXIOMS) + 1, "steps") as progress:
        warnings.simplefilter("ignore")  # Near clones make many a sound rule grumble.
        search.measure_scatter()
        jumps = search.jumps()
        progress.update()
        # Continuity goes first, to take on the failures of the hunt for jumps.
        for key in sorted(AXIOMS, key=lambda key: key != "continuity"):
            verdicts[key] = search.verdict(
                key, AXIOMS[key].search_probes(search.trial, scenes, jumps)
            )
            progress.update()
    return Report({key: verdicts[key] for key in AXIOMS})


def axiom_table(
    rules: Any = tuple(BUILT_IN), *, r: float = 1.0, box: Any = ((0, 0), (8, 8)), seed: Seed = 0
) -> pd.DataFrame:
    """Run `check_axioms` for several rules.

    Parameters
    ----------
    rules : sequence or dict, default all the built-in rules
        Built-in names and functions, or a dict from row titles to those.
    r : float, default 1
        The built-in rules' radius, α, bandwidth or threshold.
    box : (lower corner, upper corner), default ((0, 0), (8, 8))
        It sets the dimension, and all the trial points stay in it.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    DataFrame
        Rules by axioms: "violated", "no violation found" or "not tested".

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    Axiom 6 is tested with a locality of 2r, and of r for "class_uniform".

    Examples
    --------
    >>> axiom_table(["uniform", "voronoi"])["clone_fairness"].tolist()
    ['no violation found', 'violated']
    """
    r = arguments.positive(r, "r")
    rules = [rules] if isinstance(rules, str) or callable(rules) else rules
    choices = [choose(rule) for rule in (rules.values() if isinstance(rules, Mapping) else rules)]
    reports = [
        check_axioms(choice.bound(r, box), locality=choice.about.locality * r, box=box, seed=seed)
        for choice in choices
    ]
    return pd.DataFrame(
        [[verdict.summary for verdict in report.values()] for report in reports],
        index=list(rules) if isinstance(rules, Mapping) else [choice.name for choice in choices],
        columns=list(AXIOMS),
    )


class _Search:
    def __init__(self, trial: Trial, scenes: TrialScenes) -> None:
        self.trial, self.scenes = trial, scenes
        self.failures: list[Failure] = []

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self.failures.append(failure)
        except OutsideBox:
            pass

    def measure_scatter(self) -> None:
        """Notice a rule that is random but gives no error bars."""
        for scene in list(self.scenes.assorted())[::3]:
            with self.carrying_on():
                first, second = (run_rule(self.trial.rule, scene) for _ in range(2))
                if (first.values != second.values).any() and not first.error.any():
                    repeats = [run_rule(self.trial.rule, scene).values for _ in range(12)]
                    self.trial.scatter = max(self.trial.scatter, 2 * np.std(repeats, axis=0).max())

    def jumps(self) -> Jumps:
        found = []
        for path in self.scenes.paths():
            with self.carrying_on():
                for scene, way in find_jumps(self.trial, path, SPLITS_PER_PATH):
                    if persists(across(self.trial, scene, way), self.trial.floor):
                        found.append((scene, way))
                        break
        return found

    def verdict(self, key: str, probes: Iterable[Probe]) -> Verdict:
        floor, tried, best, widest, noise = self.trial.floor, 0, None, -np.inf, 0.0
        for probe in probes:
            with self.carrying_on():
                gap = probe(floor)
                if gap.size > widest + CLEAR_GAP / 4 and persists(probe, floor):
                    best, widest = probe, gap.size
                tried, noise = tried + 1, max(noise, gap.noise)
            if widest >= CLEAR_GAP:
                break
        failures = tuple(RuleFailure(f.reason, self.scene(f.points)) for f in self.failures)
        self.failures = []
        if best is not None:
            witness = self.witness(key, best)
            return Verdict(True, witness.description, witness, failures)
        if tried:
            blur = (
                f" Gaps under {noise:.1g} could hide in the rule's noise." if noise > 1e-3 else ""
            )
            return Verdict(False, f"{tried} probes.{blur}", None, failures)
        if failures:
            return Verdict(None, f"The rule failed on every probe: {failures[0]}.", None, failures)
        return Verdict(None, "No probe fits in the box: widen it, or give a smaller locality.")

    def witness(self, key: str, probe: Probe) -> Witness:
        limit = probe(self.trial.floor)
        gaps: dict[float, Gap] = {0.0: limit} if isinstance(probe, Fixed) else {}
        if not gaps:
            for delta in (self.trial.floor * 10.0 ** np.arange(9)).tolist():
                with suppress(Failure, OutsideBox):
                    gaps[delta] = probe(delta)
        # Show the widest δ that still makes the point, so that the clones can be told apart.
        alike = [g for g in gaps.values() if abs(g.size - limit.size) <= abs(limit.size) / 4]
        shown, selected = alike[-1], limit.elements[-1]
        if key == "continuity" and limit.after is not None:
            # Stand so near the jump that one arrow key crosses it, and select the point to move.
            step = self.scenes.locality / 100
            shown = gaps[max((delta for delta in gaps if delta <= step), default=self.trial.floor)]
            selected = int(np.abs(limit.after - limit.before).sum(axis=1).argmax())
        scene = self.scene(shown.before).replace(selected=selected, axioms=True)
        labels = list(scene.points)
        return Witness(
            AXIOMS[key].describe(limit, labels),
            abs(limit.size),
            tuple(labels[i] for i in limit.elements),
            scene,
            None if shown.after is None else self.scene(shown.after, shown.parents),
            pd.Series({delta: abs(g.size) for delta, g in gaps.items()}, name="gap").rename_axis(
                "δ"
            ),
        )

    def scene(self, points: Floats, parents: tuple[int, ...] = ()) -> Scene:
        dummies = np.ones(points.shape[1] - self.scenes.dimension)
        box = np.hstack([self.trial.box, [-dummies, dummies]])
        originals = points[: len(points) - len(parents)]
        scene = Scene(originals, r=self.scenes.locality / 2, rules=[self.trial.rule], box=box)
        for parent, at in zip(parents, points[len(originals) :].tolist(), strict=True):
            model = scene.elements[parent]
            label = unused_label(scene, model.label)
            clone = model._replace(id=len(scene.elements), label=label, at=tuple(at))
            scene = scene.replace(elements=(*scene.elements, clone))
        return scene
