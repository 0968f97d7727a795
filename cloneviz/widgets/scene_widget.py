"""A scene that the reader can edit: the part that the Explorer and the darts share."""

import dataclasses
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import Any, ClassVar

import numpy as np
import traitlets

from .. import limits
from ..arguments import one_of
from ..messages import brief, counted
from ..plotting import FAMILY_COLOURS
from ..rules.catalogue import BUILT_IN, SHAPES_OF_NU, choose
from ..rules.rule import Rule
from ..scenes.pane import Pane
from ..scenes.scene import (
    FORMAT_VERSION,
    Scene,
    clone,
    find,
    from_document,
    keeping_in_view,
    move,
    pane,
    rule_in_json,
    to_document,
)
from ..weights import Weights
from .base import PageOwned, as_picture, cell_id, figure_name
from .scripts import STATIC, script, stylesheet

DEFAULT_POINTS = {"A": (-2.0, 0.4), "B": (0.9, 0.5), "C": (1.9, -0.2), "D": (0.6, -0.7)}
WEIGHTS_IN_ALT = 8
CONTROLS = ("rules", "nu", "norm", "r", "name", "clone", "delete", "undo", "axioms", "menu", "show")


@dataclasses.dataclass(frozen=True)
class SceneState:
    """The part of the page's state that Python needs to know."""

    scene: Scene
    ready: str = ""  # The ready scene's name, if this is one.
    step: int = 0  # The position of its slider.
    show: str = "depth"  # What the picture shows.
    axiom: str = ""  # The one that is open.
    throws: int = 0  # The darts in each disc.
    clears: int = 0  # How often the darts were cleared.

    @cached_property
    def pane(self) -> Callable[[Rule], Pane]:
        """The scene under a rule. The page seldom needs it, so we weigh it only when asked."""
        return cache(partial(pane, self.scene))


class AssignedBy(traitlets.Any):
    """A trait that can be observed and linked as usual, but whose assignment calls a method."""

    def __init__(self, assign: Callable[[Any, Any], None], help: str) -> None:
        super().__init__(help=help)
        self.assign = assign

    def __set__(self, widget: Any, value: Any) -> None:
        self.assign(widget, value)


class SceneWidget(PageOwned[SceneState]):
    _esm = script(STATIC / "scene.js")
    _css = stylesheet(STATIC / "scene.css")
    _marks: ClassVar[dict[str, Any]] = {
        "kind": "scene",
        "caption": "This is a picture of how the figure began. Run the cells to make it live. "
        "If you had built a scene in it, it will offer to restore that.",
    }
    UNDO_STEPS = 200
    NOT_UNDONE = frozenset({"select", "open_axiom"})  # These only look around.

    def __init__(self, state: SceneState, controls: Any) -> None:
        self._controls = chosen(controls, "controls", CONTROLS)
        self._start = state  # What Reset goes back to.
        self._assigned = 0
        self._own_rules: list[Rule] = []  # The page names a user's function by its index.
        self._name = figure_name(type(self).__name__, _likeness(state.scene, self._controls))
        self._is_named_by_cell = bool(cell_id())
        self.set_trait("scene", state.scene)
        super().__init__(state)

    def _assign(self, scene: Any) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"scene must be a Scene, not {brief(scene)}.")
        self._start_from(self._opened(scene))

    scene = AssignedBy(_assign, help="The scene on screen. Assign to it to show another.")

    @property
    def points(self) -> dict[str, tuple[float, ...]]:
        """Label → coordinates, as they are on screen."""
        return self.scene.points

    @property
    def weights(self) -> Weights:
        """The first rule's weights for the points on screen."""
        first = self._state.pane(self.scene.rules[0])
        if first.weights is None:
            raise ValueError(first.problem)
        return first.weights

    def move(self, point: Any, to: Any) -> None:
        """Move a point.

        Parameters
        ----------
        point : label or int
            The point, by its label or else its position.
        to : coordinates
            Where it goes. Those after the first two may be left out.

        Raises
        ------
        ValueError
            If there is no such point, or the place is outside the box.

        Examples
        --------
        >>> explorer = cv.Explorer([(0, 0), (3, 0)])
        >>> explorer.move("B", (1, 1))
        >>> explorer.points["B"]
        (1.0, 1.0)
        """
        self._edit(lambda scene: move(scene, find(scene, point), to))

    def add_clone(self, point: Any, offset: Any = None) -> str:
        """Add a clone of a point to its family.

        Parameters
        ----------
        point : label or int
            The original, by its label or else its position.
        offset : coordinates, optional
            From the original to the clone; by default the clone is exact.

        Returns
        -------
        str
            The clone's label.

        Raises
        ------
        ValueError
            If there is no such point, or the clone would lie outside the box.

        Examples
        --------
        >>> cv.Explorer([(0, 0), (3, 0)]).add_clone("B", offset=(0.1, 0))
        'B2'
        """
        cloned = self._edit(lambda scene: clone(scene, find(scene, point), offset))
        return cloned.elements[-1].label

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.scene!r})"

    def _edit(self, edit: Callable[[Scene], Scene]) -> Scene:
        with self._lock:
            scene = keeping_in_view(edit(self.scene))
            if self._is_adopting:  # An observer must not take the point out of the reader's hand.
                scene = scene.replace(selected=self.scene.selected)
            self._replace_from_code(self._checked(dataclasses.replace(self._state, scene=scene)))
            return scene

    def _start_from(self, state: SceneState) -> None:
        if not self._is_adopting:
            self._start = state
            self._assigned += 1
        self._replace_from_code(state)

    def _opened(self, scene: Scene) -> SceneState:
        """The state in which a scene that was assigned is shown."""
        scene = scene.replace(rules=[self._with_its_function(rule) for rule in scene.rules])
        return self._checked(dataclasses.replace(self._state, scene=scene, ready="", step=0))

    def _checked(self, state: SceneState) -> SceneState:
        """A subclass may refuse scenes that it cannot show."""
        return state

    def _adopt(self, state: SceneState, author: str) -> None:
        try:
            super()._adopt(state, author)
        finally:
            # The observers come last, so that they find the widget up to date.
            self.set_trait("scene", state.scene)

    def _with_its_function(self, rule: Rule) -> Rule:
        """A file names a user's rule but holds no code, so look among the rules seen here."""
        if rule.function is not None:
            return rule
        return next((known for known in reversed(self._own_rules) if known == rule), rule)

    def _write_rule(self, rule: Rule) -> dict[str, Any]:
        if rule.function is None:
            return rule_in_json(rule)
        if rule.function not in [known.function for known in self._own_rules]:
            self._own_rules.append(rule)
        index = [known.function for known in self._own_rules].index(rule.function)
        return rule_in_json(rule) | {"function": index}

    def _read_rule(self, sent: dict[str, Any]) -> Rule:
        return self._own_rules[sent["function"]] if "function" in sent else choose(sent)

    def _write_scene(self, scene: Scene) -> dict[str, Any]:
        document = to_document(scene)
        del document["format"], document["version"]
        rules = [self._write_rule(rule) for rule in scene.rules]
        return document | {"rules": rules}

    def _write_state(self, state: SceneState) -> dict[str, Any]:
        fields = {field.name: getattr(state, field.name) for field in dataclasses.fields(state)}
        return fields | {"scene": self._write_scene(state.scene)}

    def _read_state(self, sent: dict[str, Any], buffers: list[Any]) -> SceneState:
        """The coordinates come as bytes. As text, the largest scenes would not fit a message."""
        points, rules = sent["scene"]["points"], sent["scene"]["rules"]
        places = np.frombuffer(buffers[0], "<f8").reshape(len(points), -1).tolist()
        document = sent["scene"] | {
            "version": FORMAT_VERSION,
            "points": [point | {"at": at} for point, at in zip(points, places, strict=True)],
            "rules": [self._read_rule(rule) for rule in rules],
        }
        fields: dict[str, Any] = sent | {"scene": from_document(document)}
        return self._checked(SceneState(**fields))

    def _describe_setup(self) -> dict[str, Any]:
        start = self._write_scene(self._start.scene)
        return {
            "name": self._name,
            "controls": self._controls,
            "isNamedByCell": self._is_named_by_cell,
            "start": start,
            "startReady": self._start.ready,
            "assigned": self._assigned,
            "undoSteps": self.UNDO_STEPS,
            "notUndone": sorted(self.NOT_UNDONE),
            "rules": {name: _describe_rule(rule) for name, rule in BUILT_IN.items()},
            "ownRules": [self._write_rule(rule) for rule in self._own_rules],
            "shapesOfNu": SHAPES_OF_NU,
            "colours": FAMILY_COLOURS,
            "limits": {
                "points": limits.MAX_SCENE_POINTS,
                "coordinates": limits.MAX_SCENE_COORDINATES,
                "labelLength": limits.MAX_LABEL_LENGTH,
                "fileBytes": limits.MAX_FILE_BYTES,
                "smallest": limits.SMALLEST_LENGTH,
                "largest": limits.LARGEST_LENGTH,
            },
        }

    def _panes(self) -> list[Pane]:
        return [self._state.pane(rule) for rule in self._state.scene.rules]

    def _figure(self) -> Any:
        from ..scenes.picture import plot_panes

        return plot_panes(self._panes(), managed=False)

    def _still(self) -> dict[str, str]:
        return as_picture(self._figure())

    def _alt(self) -> str:
        sentences = [f"A picture of {counted(len(self.points), 'point')}, with a bar for each."]
        for shown in self._panes():
            if shown.weights is not None:
                heaviest = sorted(zip(self.points, shown.weights, strict=True), key=lambda x: -x[1])
                listed = [f"{label} {weight:.2f}" for label, weight in heaviest[:WEIGHTS_IN_ALT]]
                rest = ", and the others less" if len(heaviest) > WEIGHTS_IN_ALT else ""
                sentences.append(f"{shown.rule.title} gives {', '.join(listed)}{rest}.")
        return " ".join(sentences)


def _likeness(scene: Scene, controls: list[str]) -> str:
    """How a figure looks. Browsers keep scenes under a hash of this, so it must not change."""
    document = to_document(scene)
    document.pop("axes", None)
    if scene.norm == 2:
        document["version"] = 1
        del document["norm"]
    return f"{document} {[name for name in controls if name != 'show']}"


def _describe_rule(rule: Rule) -> dict[str, Any]:
    return {
        "title": rule.title,
        "picture": rule.picture,
        "length": rule.length,
        "locality": rule.locality,
        "takesNu": rule.takes_nu,
        "takesNorm": rule.takes_norm,
    }


def starting_scene(points_or_scene: Any, **settings: Any) -> Scene:
    """A scene keeps each of its settings for which None is given."""
    if points_or_scene is None:
        raise TypeError(
            "There is nothing to show, because points_or_scene is None. If it came from "
            "check_axioms, that axiom has no witness because no violation was found."
        )
    settings = {name: value for name, value in settings.items() if value is not None}
    if not isinstance(points_or_scene, Scene):
        return Scene(points_or_scene, **settings)
    if "box" in settings:
        settings["view"] = None
    return points_or_scene.replace(**settings)


def chosen(names: Any, argument: str, options: Iterable[str]) -> list[str]:
    """One name or several among the options, in the options' order; None means all."""
    options = list(options)
    if names is None:
        return options
    names = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    wanted = {one_of(name, f"Each of {argument}", options) for name in names}
    return [name for name in options if name in wanted]
