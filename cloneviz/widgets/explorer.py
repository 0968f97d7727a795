"""The Explorer: one scene under one or two rules, with the axioms measured live."""

from __future__ import annotations

import dataclasses
import json
import os
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .. import files
from ..arguments import one_of
from ..attacks import Attack, attack_point
from ..axioms.statements import AXIOMS
from ..axioms.verdicts import Witness
from ..messages import listed
from ..plotting import as_image
from ..points import named_by_text_column
from ..rules.lengths import starting_radius
from ..rules.rule import Failure, Rule, run_rule, scatter_of
from ..scenes.pane import Pane
from ..scenes.projection import lies_in_plane, links
from ..scenes.scene import Scene, coordinates, pane
from ..scenes.stories import READY_SCENES, TIMES, Story, describe_story, scenes_of, story_of
from .base import Widget
from .scene_widget import DEFAULT_POINTS, SceneState, SceneWidget, chosen, starting_scene
from .scripts import TEMPLATE, pack, standalone_page

VIEWS = ("depth", "votes", "landscape")
SECONDS_A_REPLY = 0.1  # The reader's next edit must not wait long for a reply to end.


class Explorer(SceneWidget):
    """A widget in which to drag points, add clones, and watch the weights and the axioms.

    Parameters
    ----------
    points_or_scene : array_like, dict, DataFrame, path, Scene, Witness or Attack
        Points as for `g_r`, or a `Scene`, which keeps the settings that are not given here. A path
        is that of a scene file, or of a table as `read_points` takes it.
        A witness from `check_axioms` opens on the axiom that it breaks, or as a story if its scene
        grows. The result of `worst_attack` opens with its copies.
    r : float, optional
        The rules' length. By default it is 1, but points from a file get one for their scale.
    rules : str, callable, dict, or a list of one or two
        A function of the points, or one of "g_r", "f_nu", "uniform", "voronoi",
        "inverse_density", "cluster_average", "class_uniform" and "diffusion". Two rules are shown
        side by side. ``{"name": "f_nu", "nu": (a, b)}`` gives ν the shape of Beta(a, b).
    box : (lower corner, upper corner), optional
        What Voronoi divides, and what the points must stay in.
    norm : {2, 1, math.inf}, optional
        The distance, which makes the balls discs, diamonds or squares. "voronoi",
        "inverse_density" and "cluster_average" stay Euclidean, and their titles say so.
    show : {"depth", "votes", "landscape"}, default "depth"
        What the picture shows at first: the rule's balls or regions, the voters from whom the
        selected point collects its weight, or a map of what it would weigh at each place.
    axioms : bool, str or list of str, optional
        Whether the axioms are measured from the start, or the keys of the only ones to show.
    controls : str or list of str, optional
        The only controls to show, among "rules", "nu", "norm", "r", "name", "clone", "delete",
        "undo", "axioms", "menu" and "show". The points can always be dragged.

    Notes
    -----
    The page makes every edit by itself. On the line and in the plane it also weighs by every
    built-in rule, and runs the axioms' experiments. So the figure goes on working while the kernel
    is busy or gone. `scene`, `points` and `weights` catch up with the screen as soon as the kernel
    is free, and ``observe(callback, "scene")`` then calls you.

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
        show: str = "depth",
        axioms: Any = None,
        controls: Any = None,
    ) -> None:
        self._stories = dict(READY_SCENES)
        if isinstance(points_or_scene, str | os.PathLike):
            points_or_scene = _from_file(points_or_scene)
        attrs = getattr(points_or_scene, "attrs", {})
        self._notes = [x for x in attrs.get("notes", ()) if getattr(x, "kind", "") == "dropped"]
        if hasattr(points_or_scene, "select_dtypes"):
            points_or_scene, notes = _numbers_of(points_or_scene)
            self._notes += notes
        if r is None and attrs.get("is_from_file"):
            scene = starting_scene(points_or_scene, rules=rules)
            r = starting_radius(coordinates(scene), scene.rules[0].needs == "points")
        if isinstance(points_or_scene, Witness) and points_or_scene.steps:
            points_or_scene = _story_of_growth(
                points_or_scene, r=r, rules=rules, box=box, norm=norm
            )
        if isinstance(points_or_scene, Story):
            self._stories[points_or_scene.name] = points_or_scene
        state = _starting_state(points_or_scene, r=r, rules=rules, box=box, norm=norm)
        state = dataclasses.replace(state, show=one_of(show, "show", VIEWS))
        if axioms is not None:
            state = dataclasses.replace(state, scene=state.scene.replace(axioms=bool(axioms)))
        keys = chosen(axioms if isinstance(axioms, Iterable) else None, "axioms", AXIOMS)
        self._axioms = keys or list(AXIOMS)
        self._waits_for = ""
        self._reply: dict[str, Any] | None = None
        super().__init__(state, controls)

    @classmethod
    def ready(
        cls,
        name: str,
        *,
        norm: float | None = None,
        show: str = "depth",
        axioms: Any = None,
        controls: Any = None,
    ) -> Explorer:
        """Open a ready scene, with a slider and a play button.

        Parameters
        ----------
        name : str
            "circling_clone", "off_centre_pair", "flood", "locality_ring", "conflict",
            "dummy_dimension" or "squares".
        norm, show, axioms, controls : optional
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
        return cls(story, norm=norm, show=show, axioms=axioms, controls=controls)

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
        show: str = "depth",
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
        r, rules, box, norm, show, axioms, controls : optional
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
        return cls(story, show=show, axioms=axioms, controls=controls)

    def save_html(self, path: files.FilePath) -> None:
        """Write the figure as one HTML file, which needs neither Python nor a network.

        The file has the same controls and views as this Explorer. What needs Python is a rule of
        your own, and "g_r", "f_nu" or "voronoi" on points that lie in no plane. For these the file
        holds only the bars of the present scene.

        Parameters
        ----------
        path : str or path
            The file to write. It is replaced in one step.

        Examples
        --------
        >>> Explorer([(0, 0), (3, 0)]).save_html("figure.html")
        """
        with self._lock:
            setup, shown = json.loads(self._setup), json.loads(self._shown) | {"reply": None}
            # The still is seldom seen, and a sharp one would double the size of the file.
            still = as_image(self._figure(), "jpeg")
        setup["name"] += f" {self._revision}"  # It is another figure than any saved before.
        if not self._state.ready:
            setup["start"] = shown["state"]["scene"]
        packed = pack(self._esm, self._css, setup, shown)
        files.write_bytes(path, standalone_page(packed, still))

    def wait_for(self, prediction: Widget) -> None:
        """Keep the verdicts back until the reader has guessed.

        Parameters
        ----------
        prediction : widget
            The result of `course.predict`. The figure waits only while that is on the same page.

        Examples
        --------
        >>> Explorer(axioms=True).wait_for(cv.course.predict("pill-flood"))
        """
        self._waits_for = prediction.model_id
        self._publish_setup()

    def _handle(self, message: dict[str, Any], buffers: list[Any]) -> None:
        super()._handle(message, buffers)
        if "weigh" in message:
            found = self._weigh_many(buffers[0], **message["weigh"])
            self._reply = {"id": message["request"], "value": found}
        elif "attack" in message:
            places, report = attack_point(self.scene, message["attack"])
            found_by_attack = {"places": places.tolist(), "report": report}
            self._reply = {"id": message["request"], "value": found_by_attack}

    def _weigh_many(
        self, data: Any, shapes: list[list[int]], rule: Any, r: float, norm: Any, box: Any
    ) -> list[dict[str, Any]]:
        """Weigh the scenes of an experiment or a landscape, or as many as take only a moment."""
        rule, deadline = self._read_rule(rule), time.perf_counter() + SECONDS_A_REPLY
        function = rule.bound(r, box and np.array(box), float(norm))
        scatter = scatter_of(function, coordinates(self.scene)) if rule.is_own else 0
        ends = np.cumsum(np.prod(shapes, axis=1))
        found: list[dict[str, Any]] = []
        for numbers, shape in zip(np.split(np.frombuffer(data, "<f8"), ends), shapes, strict=False):
            try:
                weights = run_rule(function, numbers.reshape(shape))
                error = max(weights.error.max(), scatter)
                found.append({"weights": weights.values.tolist(), "error": error})
            except Failure as failure:
                reason = failure.reason.rstrip(".")
                found.append({"problem": f"The rule gave no usable weights, because {reason}."})
            if time.perf_counter() > deadline:
                break
        return found

    def _answer_for(self, state: SceneState) -> dict[str, Any]:
        panes = [
            None if _page_weighs(state.scene, rule) else _describe_pane(self._compared(state, rule))
            for rule in state.scene.rules
        ]
        return {"panes": panes}

    def _compared(self, state: SceneState, rule: Rule) -> Pane:
        """The pane, and if its story asks for them, the weights without the clones."""
        if not (state.ready and self._stories[state.ready].compares):
            return state.pane(rule)
        return state.pane(rule)._replace(was=_without_clones(state.scene, rule))

    def _describe(self) -> dict[str, Any]:
        return super()._describe() | {"reply": self._reply}

    def _describe_setup(self) -> dict[str, Any]:
        # The stories take much room, so a figure gets only those that its reader can open.
        names = self._stories if "menu" in self._controls else filter(None, [self._start.ready])
        stories = {name: self._describe_story(self._stories[name]) for name in names}
        axioms = [_describe_axiom(key) for key in self._axioms]
        return super()._describe_setup() | {
            "axioms": axioms,
            "stories": stories,
            "template": TEMPLATE,
            "notes": self._notes,
            "waitsFor": self._waits_for,
        }

    def _describe_story(self, story: Story) -> dict[str, Any]:
        return describe_story(story) | {"scene": self._write_scene(story.at(0))}

    def _figure(self) -> Any:
        from ..scenes.picture import plot_panes

        state, scene = self._state, self.scene
        key = state.axiom if state.axiom in self._axioms else self._axioms[0]
        look: dict[str, Any] = {"show": state.show, "has_ring": scene.axioms and key == "locality"}
        figure = plot_panes(
            [self._compared(state, rule)._replace(**look) for rule in scene.rules], managed=False
        )
        if scene.axioms:
            figure.suptitle(f"Axiom {AXIOMS[key].title}: {AXIOMS[key].statement}", fontsize=11)
        return figure


def _from_file(path: files.FilePath) -> Any:
    """The scene that a file holds, or else its points."""
    from ..tables.points_file import read_points

    if b'"cloneviz.scene"' in files.read_bytes(path):
        return Scene.load(path)
    try:
        return read_points(path)
    except ValueError as error:
        error.add_note("Give any such argument as in Explorer(read_points(path, ...)).")
        raise


def _numbers_of(frame: Any) -> tuple[Any, list[str]]:
    """A DataFrame's named rows of numbers, and a note on any other columns."""
    named = named_by_text_column(frame).infer_objects()
    numbers = named.select_dtypes(["number", "bool"])
    others = named.columns.difference(numbers.columns, sort=False)
    if numbers.empty or others.empty:
        return named, []
    return numbers, [f"Left out {listed(others)}: no coordinates."]


def _story_of_growth(witness: Witness, **settings: Any) -> Story:
    def step(t: float) -> tuple[Scene, str]:
        return witness.steps[round(t * (len(witness.steps) - 1))]

    scenes = scenes_of(lambda t: step(t)[0], {k: x for k, x in settings.items() if x is not None})
    title = f"Axiom {AXIOMS[witness.axiom].title} is broken"
    return story_of(scenes, [step(t)[1] for t in TIMES], title, witness.description, "grow")


def _starting_state(source: Any, **settings: Any) -> SceneState:
    if isinstance(source, Story):
        return SceneState(
            source.at(0, norm=settings["norm"]), ready=source.name, axiom=source.axiom
        )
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
    }


def _page_weighs(scene: Scene, rule: Rule) -> bool:
    """The page's `canWeigh` must agree with this."""
    return not rule.is_own and (rule.needs == "distances" or lies_in_plane(coordinates(scene)))


def _describe_pane(shown: Pane) -> dict[str, Any]:
    if shown.weights is None:
        return {"problem": shown.problem}
    weights, ids = shown.weights, [element.id for element in shown.elements]
    return {
        "weights": weights.values.tolist(),
        "error": weights.error.max(),
        "was": shown.was,
        "links": [(ids[i], ids[j], share) for i, j, share in links(shown)],
    }


def _without_clones(scene: Scene, rule: Rule) -> dict[int, float] | None:
    """By id, what the first member of each family would weigh in the plane."""
    founders = {e.family: e._replace(at=e.at[:2]) for e in reversed(scene.elements)}.values()
    box = scene.box and [corner[:2] for corner in scene.box]
    weights = pane(scene.replace(elements=founders, box=box), rule).weights
    return None if weights is None else {e.id: weights[e.label] for e in founders}
