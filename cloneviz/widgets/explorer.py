"""The Explorer: one scene under one or two rules, with the axioms measured live."""

from __future__ import annotations

import dataclasses
import json
import math
import time
from collections.abc import Callable, Iterable
from typing import Any

from .. import files
from ..arguments import one_of
from ..attacks import Attack, attack_selected
from ..axioms.on_screen import OnScreen
from ..axioms.statements import AXIOMS, Reading
from ..axioms.verdicts import Witness
from ..distances import SHAPES
from ..scenes.pane import Pane
from ..scenes.scene import Scene, pane
from ..scenes.stories import READY_SCENES, TIMES, Story, describe_story, scenes_of, story_of
from .scene_widget import DEFAULT_POINTS, SceneState, SceneWidget, chosen, starting_scene
from .scripts import TEMPLATE, standalone_page

SECONDS_OF_READING = 0.03  # For each message. The page asks again until all axioms are read.


class Explorer(SceneWidget):
    """A widget in which to drag points, add clones, and watch the weights and the axioms.

    Parameters
    ----------
    points_or_scene : array_like, dict, DataFrame, Scene, Witness or Attack
        Points as for `g_r`, or a `Scene`, which keeps the settings that are not given here.
        A witness from `check_axioms` opens on the axiom that it breaks, and the result of
        `worst_attack` opens with its copies.
    r : float, optional
        The rules' length, by default 1.
    rules : str, callable, dict, or a list of one or two
        A function of the points, or one of "g_r", "f_nu", "uniform", "voronoi",
        "inverse_density", "cluster_average", "class_uniform" and "diffusion". Two rules are shown
        side by side. ``{"name": "f_nu", "nu": (a, b)}`` gives ν the shape of Beta(a, b).
    box : (lower corner, upper corner), optional
        What Voronoi divides, and what the points must stay in.
    norm : {2, 1, math.inf}, optional
        The distance, which makes the balls discs, diamonds or squares. "voronoi",
        "inverse_density" and "cluster_average" stay Euclidean, and their titles say so.
    axioms : bool, str or list of str, optional
        Whether the axioms are measured from the start, or the keys of the only ones to show.
    controls : str or list of str, optional
        The only controls to show, among "rules", "nu", "norm", "r", "name", "clone", "delete",
        "undo", "axioms" and "menu". The points can always be dragged.

    Notes
    -----
    The page makes every edit by itself, and weighs by "g_r" and "voronoi" on the line and in the
    plane, and by "uniform". So the figure goes on working while the kernel is busy or gone.
    `scene`, `points` and `weights` catch up with the screen as soon as the kernel is free, and
    ``observe(callback, "scene")`` then calls you.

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
        norm: float | None = None,
        axioms: Any = None,
        controls: Any = None,
    ) -> None:
        self._stories = dict(READY_SCENES)
        if isinstance(points_or_scene, Story):
            self._stories[points_or_scene.name] = points_or_scene
        state = _starting_state(points_or_scene, r=r, rules=rules, box=box, norm=norm)
        if axioms is not None:
            state = dataclasses.replace(state, scene=state.scene.replace(axioms=bool(axioms)))
        keys = chosen(axioms if isinstance(axioms, Iterable) else None, "axioms", AXIOMS)
        self._auditor = Auditor(keys or list(AXIOMS))
        super().__init__(state, controls)

    @classmethod
    def ready(cls, name: str, *, axioms: Any = None, controls: Any = None) -> Explorer:
        """Open a ready scene, with a slider and a play button.

        Parameters
        ----------
        name : str
            "circling_clone", "off_centre_pair", "flood", "locality_ring", "conflict",
            "dummy_dimension" or "squares".
        axioms, controls : optional
            What to show, as for `Explorer`.

        Returns
        -------
        Explorer
            At the start of that scene.

        Examples
        --------
        >>> list(Explorer.ready("circling_clone").points)
        ['A', 'B', 'A2']
        """
        story = READY_SCENES[one_of(name, "name", READY_SCENES)]
        return cls(story, axioms=axioms, controls=controls)

    @classmethod
    def story(
        cls,
        scene_at: Callable[[float], Any],
        *,
        title: str = "A story",
        caption: str = "",
        slider: str = "t",
        reading: Callable[[float], Any] | None = None,
        r: float | None = None,
        rules: Any = None,
        box: Any = None,
        norm: float | None = None,
        axioms: Any = None,
        controls: Any = None,
    ) -> Explorer:
        """Open a ready scene of your own, with a slider and a play button.

        Parameters
        ----------
        scene_at : callable
            Takes t from 0 to 1, and returns points or a `Scene`. The points and their number may
            change with t, and so may a `Scene`'s r and box.
        title, caption, slider : str, optional
            The story's name, a sentence that tells the reader what to watch, and the slider's name.
        reading : callable, optional
            Takes t, and returns what the slider reads there, such as "δ = 0.05".
        r, rules, box, norm, axioms, controls : optional
            As for `Explorer`.

        Returns
        -------
        Explorer
            At the start of the story.

        Notes
        -----
        `scene_at` is called once for each of the slider's 61 positions, and never again. So the
        story also plays while the kernel is busy, and in a saved or exported page.

        Examples
        --------
        >>> Explorer.story(lambda t: {"A": 0, "B": 3 - 3 * t, "C": 6}).points["B"]
        (3.0,)
        """
        settings = {"r": r, "rules": rules, "box": box, "norm": norm}
        scenes = scenes_of(scene_at, {name: x for name, x in settings.items() if x is not None})
        readings = [str(reading(t)) if reading else f"t = {t:.2f}" for t in TIMES]
        story = story_of(scenes, readings, str(title), str(caption), str(slider))
        return cls(story, axioms=axioms, controls=controls)

    def save_html(self, path: files.FilePath) -> None:
        """Write the figure as one HTML file, which needs neither Python nor a network.

        The file has the same controls as this Explorer. It weighs by "g_r", "voronoi" and
        "uniform" as the reader edits. Other rules and the axioms' verdicts need Python, so the
        file holds them for the present scene, and for every position of a ready scene's slider.

        Parameters
        ----------
        path : str or path
            The file to write. It is replaced in one step.

        Examples
        --------
        >>> Explorer([(0, 0), (3, 0)]).save_html("figure.html")
        """
        with self._lock:
            self._record()
            setup, shown = json.loads(self._setup), json.loads(self._shown)
        setup["name"] += f" {self._revision}"  # It is another figure than any saved before.
        if not self._state.ready:
            setup["start"] = shown["state"]["scene"]
        files.write_bytes(path, standalone_page(self._esm, self._css, setup, shown))

    def _handle(self, message: dict[str, Any], buffers: list[Any]) -> None:
        ready_before = self._state.ready
        super()._handle(message, buffers)
        if "open" in message:
            self._start_from(_starting_state(self._stories[message["open"]]))
        elif "attack" in message:
            scene, report = attack_selected(self.scene)
            self._edit(lambda _: scene)
            self._answer["report"] = report
        elif self._state.ready != ready_before:  # The reader has left it, or undone their way back.
            self._publish_setup()
        if self.scene.axioms:
            self._read_axioms(SECONDS_OF_READING, message.get("patience", math.inf))

    def _read_axioms(self, seconds: float, patience: float) -> None:
        self._answer.pop("quickest", None)  # After an interrupt the page must not ask for more.
        self._auditor.measure(self.scene, self._state.axiom, seconds, patience)
        self._answer |= self._auditor.describe(self.scene)

    def _answer_for(self, state: SceneState) -> dict[str, Any]:
        readings = self._auditor.describe(state.scene) if state.scene.axioms else {}
        return self._describe_panes(state) | readings

    def _recording(self) -> list[dict[str, Any]] | None:
        """Read all the axioms here, and record a ready scene under the present rules and r."""
        if self.scene.axioms:
            self._read_axioms(math.inf, math.inf)
        if not self._state.ready:
            return None
        # A ready scene that places its points by the norm is there to compare the norms.
        is_about_norms = describe_story(self._stories[self._state.ready])["framesByNorm"]
        norms = SHAPES if is_about_norms else [self.scene.norm]
        return [self._record_steps(self.scene.replace(norm=norm)) for norm in norms]

    def _record_steps(self, like: Scene) -> dict[str, Any]:
        name, auditor, answers = self._state.ready, Auditor(self._auditor.keys), []
        for t in TIMES:
            placed = self._stories[name].at(t, like.r, like.rules, like.norm)
            answer = self._describe_panes(SceneState(placed, name))
            if like.axioms or "axioms" in self._controls:
                auditor.measure(placed)
                answer |= auditor.describe(placed)
            answers.append(answer)
        return {"ready": name, "scene": self._write_scene(like), "answers": answers}

    def _describe_panes(self, state: SceneState) -> dict[str, Any]:
        compares = bool(state.ready) and self._stories[state.ready].compares
        return {"panes": [_describe_pane(state.scene, shown, compares) for shown in state.panes]}

    def _describe_setup(self) -> dict[str, Any]:
        story = self._stories.get(self._state.ready)
        return super()._describe_setup() | {
            "axioms": [_describe_axiom(key) for key in self._auditor.keys],
            "readyTitles": {name: each.title for name, each in self._stories.items()},
            "ready": describe_story(story) if story else None,
            "template": TEMPLATE,
        }


def _starting_state(source: Any, **settings: Any) -> SceneState:
    if isinstance(source, Story):
        return SceneState(source.at(0), ready=source.name, axiom=source.axiom)
    if isinstance(source, Witness):
        return SceneState(starting_scene(source.scene, **settings), axiom=source.axiom)
    if isinstance(source, Attack):
        source = source.scene
    return SceneState(starting_scene(source, **settings))


def _describe_axiom(key: str) -> dict[str, Any]:
    axiom = AXIOMS[key]
    return {
        "key": key,
        "number": axiom.number,
        "name": axiom.name,
        "statement": axiom.statement,
        "isPromised": axiom.is_promised,
        "testsSelection": axiom.tests_selection,
    }


def _describe_pane(scene: Scene, shown: Pane, compares: bool) -> dict[str, Any]:
    if shown.weights is None:
        return {"problem": shown.problem}
    described = {"weights": shown.weights.values.tolist(), "error": shown.weights.error.max()}
    if compares:
        described["before"] = _without_clones(scene, shown)
    return described


def _without_clones(scene: Scene, shown: Pane) -> dict[int, float] | None:
    """Each family's weight in the plane, if it had only its first member."""
    founders = {e.family: e._replace(at=e.at[:2]) for e in reversed(scene.elements)}
    box = scene.box and [corner[:2] for corner in scene.box]
    weights = pane(scene.replace(elements=founders.values(), box=box), shown.rule).weights
    return None if weights is None else dict(zip(founders, weights, strict=True))


UNREAD = Reading("idle", None, "Measuring…", [])

Turn = tuple[int, str]  # A rule's side, and an axiom's key.


class Auditor:
    """Reads the axioms on the scene on screen, a few at a time to keep the kernel free.

    Until a reading is taken again, the one from the scene before stands in, marked stale.
    """

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys
        self._scene: Scene | None = None
        self._readings: dict[Turn, Reading] = {}
        self._seconds: dict[Turn, float] = {}  # How long each reading took the last time.
        self._turns = [(side, key) for key in keys for side in (0, 1)]  # Oldest reading first.

    def measure(
        self, scene: Scene, first: str = "", seconds: float = math.inf, patience: float = math.inf
    ) -> None:
        """Read for about `seconds`, but no axiom that last took longer than `patience`.

        The axiom with the key `first` is read before the others, and for both rules.
        """
        self._follow(scene)
        deadline = time.perf_counter() + seconds
        for turn in sorted(self._turns, key=lambda turn: turn[1] != first):
            if turn in self._stale and self._seconds.get(turn, 0) <= patience:
                self._read(scene, turn)
                if time.perf_counter() > deadline and turn[1] != first:
                    break

    def describe(self, scene: Scene) -> dict[str, Any]:
        """The readings, and how long the quickest of the stale ones should take."""
        self._follow(scene)
        sides = range(len(scene.rules))
        return {
            "readings": {key: [self._describe((side, key)) for side in sides] for key in self.keys},
            "quickest": min((self._seconds.get(turn, 0) for turn in self._stale), default=None),
        }

    def _read(self, scene: Scene, turn: Turn) -> None:
        (side, key), start = turn, time.perf_counter()
        if side not in self._probed:
            self._probed[side] = OnScreen(scene, scene.rules[side])
        self._readings[turn] = AXIOMS[key].read(self._probed[side])
        self._seconds[turn] = time.perf_counter() - start
        self._stale.remove(turn)
        self._turns.remove(turn)
        self._turns.append(turn)

    def _describe(self, turn: Turn) -> dict[str, Any]:
        reading = self._readings.get(turn, UNREAD)._asdict()
        return reading | {"stale": True} if turn in self._stale else reading

    def _follow(self, scene: Scene) -> None:
        if scene is self._scene:
            return
        if self._scene is None or scene.rules != self._scene.rules:
            self._readings, self._seconds = {}, {}
        self._scene = scene
        self._probed: dict[int, OnScreen] = {}
        self._stale = {turn for turn in self._turns if turn[0] < len(scene.rules)}
