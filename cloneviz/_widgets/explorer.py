"""The Explorer: one scene under one or two rules, with the axioms measured live."""

from __future__ import annotations

import dataclasses
import html
import itertools
import math
import time
from typing import Any

import ipywidgets as ui

from .._axioms.axiom import Reading
from .._axioms.on_screen import OnScreen
from .._axioms.records import AXIOMS
from .._core.arguments import one_of
from .._rules.catalogue import BUILT_IN, RuleChoice
from .._scene.model import Scene
from .._scene.pane import Pane, pane
from .._scene.ready_scenes import STORIES
from .base import row, show
from .scene_widget import DEFAULT_POINTS, SceneWidget, starting_scene

SHAPES_OF_NU = {
    "even": (1, 1),
    "small radii": (1, 4),
    "middle radii": (4, 4),
    "large radii": (4, 1),
}
STORY_STEPS = 60


class Explorer(SceneWidget):
    """A widget in which to drag points, add clones, and watch the weights and the axioms.

    Parameters
    ----------
    points_or_scene : array_like, dict, DataFrame or Scene
        Points as for `g_r`, or a `Scene`, which keeps the settings that are not given here.
    r : float, optional
        The rules' length, by default 1.
    rules : str, callable, dict, or a list of one or two
        A function of the points, or one of "g_r", "f_nu", "uniform", "voronoi",
        "inverse_density", "cluster_average" and "class_uniform". ``{"name": "f_nu", "nu":
        (a, b)}`` gives ν the shape of Beta(a, b). Two rules are shown side by side.
    box : (lower corner, upper corner), optional
        What Voronoi divides, and what the points must stay in.
    axioms : bool, optional
        Whether the axioms are measured from the start.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    With more than 15 points in the plane, f_ν is estimated, and the picture says so.

    Examples
    --------
    >>> explorer = Explorer([(0, 0), (3, 0)])
    >>> explorer.add_clone("B")
    'B2'
    >>> explorer.weights
    Weights(A: 0.5000, B: 0.2500, B2: 0.2500; exact)
    """

    def __init__(
        self,
        points_or_scene: Any = DEFAULT_POINTS,
        *,
        r: float | None = None,
        rules: Any = None,
        box: Any = None,
        axioms: bool | None = None,
    ) -> None:
        scene = starting_scene(points_or_scene, r=r, rules=rules, box=box)
        self._story = ""
        self._told: tuple[Any, str] = ((), "")  # The story's points, and what its slider reads.
        self._readings: dict[tuple[int, str], Reading] = {}
        self._took: dict[tuple[int, str], float] = {}
        self._turns = itertools.cycle(itertools.product(AXIOMS, (0, 1)))
        self._choices = [RuleChoice(name) for name in BUILT_IN]
        super().__init__(scene if axioms is None else scene.replace(axioms=bool(axioms)))

        control = self._control
        self._rules = [
            control(ui.Dropdown, lambda k: self._choose(0, k), "cv-rule", description="Rule"),
            control(ui.Dropdown, lambda k: self._choose(1, k), "cv-rule", description="beside"),
        ]
        self._nu = control(ui.Dropdown, self._shape, "cv-nu", description="ν", options=SHAPES_OF_NU)
        self._axioms = control(
            ui.Checkbox, self._toggle, "cv-check", description="Axioms", indent=False
        )
        stories = {"Ready scenes…": ""} | {story.title: name for name, story in STORIES.items()}
        self._stories = control(ui.Dropdown, self._tell, "cv-stories", options=stories)
        self._step = control(
            ui.IntSlider, self._advance, "cv-step", description="δ", max=STORY_STEPS, readout=False
        )
        play = ui.Play(max=STORY_STEPS, interval=150, show_repeat=False)
        ui.jslink((play, "value"), (self._step, "value"))
        self._caption = ui.HTML().add_class("cv-caption")
        self._story_row = row(play, self._step, self._caption)
        settings = row(*self._rules, self._nu, self._radius, self._axioms, self._stories)
        self.children = [settings, self._edit_row, self._story_row, self._canvas]
        self._publish()

    @classmethod
    def ready(cls, name: str) -> Explorer:
        """Open a ready scene, with a slider and a play button.

        Parameters
        ----------
        name : str
            "circling_clone", "off_centre_pair", "flood", "locality_ring", "conflict" or
            "dummy_dimension".

        Returns
        -------
        Explorer
            At the start of that scene.

        Raises
        ------
        ValueError
            If there is no such scene.

        Examples
        --------
        >>> list(Explorer.ready("circling_clone").points)
        ['A', 'B', 'A2']
        """
        return cls._begun(cls(STORIES[one_of(name, "name", STORIES)].at(0)[0]), name)

    def _begun(self, name: str) -> Explorer:
        with self._from_code():
            self._tell(name)
            self._history.clear()
        return self

    def _show(self, scene: Scene) -> None:
        super()._show(scene)
        self._audits: dict[int, OnScreen] = {}
        self._stale = set(itertools.product(range(len(scene.rules)), AXIOMS))

    def _open(self, scene: Scene) -> None:
        """A file names a user's rule but holds no code, so look among those seen here."""
        known = {rule.name: rule for rule in self._choices if rule.function}
        rules = [known.get(r.name, r) if r.is_own and not r.function else r for r in scene.rules]
        self._edit(scene.replace(rules=rules))
        self._story, self._readings = "", {}

    def _choose(self, side: int, k: int) -> None:
        rules = list(self._scene.rules)
        rules[side : side + 1] = [] if k < 0 else [self._choices[k]]
        self._edit(self._scene.replace(rules=rules))
        self._readings = {}

    def _shape(self, nu: tuple[float, float]) -> None:
        rules = [
            dataclasses.replace(r, nu=nu) if r.about.takes_nu else r for r in self._scene.rules
        ]
        self._edit(self._scene.replace(rules=rules))

    def _toggle(self, is_on: bool) -> None:
        self._edit(self._scene.replace(axioms=is_on))

    def _tell(self, name: str) -> None:
        self._story, self._readings = name, {}
        if name:
            self._edit(STORIES[name].at(0)[0], "story")
            self._step.value = 0
            self._advance(0)

    def _advance(self, step: int) -> None:
        if self._story:
            story = STORIES[self._story]
            scene, reading = story.at(step / STORY_STEPS)
            self._edit(scene.replace(rules=self._scene.rules, axioms=self._scene.axioms), "story")
            self._told = self._scene.elements, reading

    def _do_audit(self, seconds: float, patience: float = math.inf) -> None:
        """Measure axioms for about `seconds`, but none that last took longer than `patience`."""
        deadline = time.perf_counter() + seconds
        for key, side in itertools.islice(self._turns, 2 * len(AXIOMS)):
            if (side, key) in self._stale and self._took.get((side, key), 0) <= patience:
                start = time.perf_counter()
                if side not in self._audits:
                    self._audits[side] = OnScreen(self._scene, self._scene.rules[side])
                self._stale.remove((side, key))
                self._readings[side, key] = AXIOMS[key].read(self._audits[side])
                self._took[side, key] = time.perf_counter() - start
                if time.perf_counter() > deadline:
                    break

    def _sync_controls(self) -> None:
        super()._sync_controls()
        rules = self._scene.rules
        chosen = [self._choice_number(rule) for rule in rules]
        options = tuple((rule.about.title, k) for k, rule in enumerate(self._choices))
        for dropdown, extra in zip(self._rules, ((), (("nothing", -1),)), strict=True):
            if dropdown.options != extra + options:
                dropdown.options = extra + options
        self._rules[0].value, self._rules[1].value = [*chosen, -1][:2]
        shapes = [rule.nu for rule in rules if rule.about.takes_nu]
        show(self._nu, bool(shapes))
        self._nu.value = shapes[0] if shapes and shapes[0] in SHAPES_OF_NU.values() else None
        self._axioms.value, self._stories.value = self._scene.axioms, self._story
        show(self._story_row, bool(self._story))
        show(self._radius, self._scene.axioms or any(rule.about.length for rule in rules))
        if self._story:
            story, (elements, reading) = STORIES[self._story], self._told
            reading = reading if elements == self._scene.elements else "Edited by hand."
            self._caption.value = f"<b>{reading}</b> &nbsp; {html.escape(story.caption)}"
            self._step.description = story.slider

    def _choice_number(self, rule: RuleChoice) -> int:
        known = [(choice.name, choice.is_own, choice.function) for choice in self._choices]
        if (rule.name, rule.is_own, rule.function) not in known:
            self._choices.append(rule)
            return len(known)
        return known.index((rule.name, rule.is_own, rule.function))

    def _state(self) -> dict[str, Any]:
        if not self._scene.axioms:
            return super()._state()
        axioms = [
            {"number": axiom.number, "name": axiom.name, "meaning": axiom.statement}
            | {
                "key": key,
                "readings": [self._reading(side, key) for side in range(len(self._panes))],
            }
            for key, axiom in AXIOMS.items()
        ]
        quickest = min((self._took.get(turn, 0) for turn in self._stale), default=None)
        return super()._state() | {"axioms": axioms, "quickest": quickest}

    def _reading(self, side: int, key: str) -> dict[str, Any]:
        reading = self._readings.get((side, key), Reading("idle", None, "Measuring…", []))
        return reading._asdict() | {"stale": (side, key) in self._stale}

    def _describe(self, shown: Pane) -> dict[str, Any]:
        described, scene = super()._describe(shown), self._scene
        if self._story and STORIES[self._story].compares:
            founders = {e.family: e._replace(at=e.at[:2]) for e in reversed(scene.elements)}
            box = scene.box and [corner[:2] for corner in scene.box]
            before = pane(
                scene.replace(elements=tuple(founders.values()), box=box), shown.rule
            ).weights
            described["before"] = before and dict(zip(founders, before, strict=True))
        return described
