"""A scene that the reader can edit: the part that the Explorer and the darts share."""

import zlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .._core import limits
from .._core.arguments import brief, one_of
from .._core.weights import Weights
from .._scene.file import from_text, norm_in_json, to_document
from .._scene.model import Scene, find
from .._scene.palette import COLOURS
from .._scene.pane import Pane, settings
from .base import Widget
from .scene_state import SceneState
from .scripts import script

DEFAULT_POINTS = {"A": (-2.0, 0.4), "B": (0.9, 0.5), "C": (1.9, -0.2), "D": (0.6, -0.7)}
CONTROLS = ("rules", "nu", "norm", "r", "name", "clone", "delete", "undo", "axioms", "menu")
EDITS = (
    "select",
    "move",
    "rename",
    "add",
    "clone",
    "near_clones",
    "delete",
    "fit",
    "set_r",
    "reset",
)

State = TypeVar("State", bound=SceneState)


def starting_scene(points_or_scene: Any, **settings: Any) -> Scene:
    """A scene keeps each of its settings for which None is given."""
    settings = {name: value for name, value in settings.items() if value is not None}
    if not isinstance(points_or_scene, Scene):
        return Scene(points_or_scene, **settings)
    return points_or_scene.replace(**settings, **({"view": None} if "box" in settings else {}))


def chosen(names: Any, argument: str, options: Iterable[str]) -> list[str]:
    """One name or several among the options, in the options' order; None means all."""
    options = list(options)
    if names is None:
        return options
    names = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    wanted = {one_of(name, f"Each of {argument}", options) for name in names}
    return [name for name in options if name in wanted]


class SceneWidget(Widget[State]):
    _esm = script("scene.js")
    NOT_UNDONE = frozenset({"select", "open_axiom", "audit"})

    def __init__(self, state: State, controls: Any) -> None:
        self._controls = chosen(controls, "controls", CONTROLS)
        # By this name the page finds a scene that it rescued from a kernel that died.
        self._name = f"{type(self).__name__} {zlib.crc32(repr(to_document(state.scene)).encode())}"
        super().__init__(state)

    @property
    def scene(self) -> Scene:
        """The scene on screen. Assign to it to show another."""
        return self._state.scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"scene must be a Scene, not {brief(scene)}.")
        self._change(self._open, scene)

    @property
    def points(self) -> dict[str, tuple[float, ...]]:
        """Label → coordinates, as they are on screen."""
        return self.scene.points

    @property
    def weights(self) -> Weights:
        """The first rule's weights for the points on screen."""
        first = self._state.panes[0]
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
        self._change(lambda state: state.move(find(state.scene, point).id, to).keep_in_view())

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
        changed = self._change(
            lambda state: state.clone(find(state.scene, point).id, offset).keep_in_view()
        )
        return changed.scene.elements[-1].label

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.scene!r})"

    def _commands(self) -> dict[str, Callable[..., State]]:
        edits = {name: getattr(SceneState, name) for name in EDITS}
        return edits | {"open": lambda state, data: self._open(state, from_text(data))}

    def _open(self, state: State, scene: Scene) -> State:
        return state.open(scene)

    def _figure(self) -> Any:
        from .._plots.scene import plot_scene

        return plot_scene(self.scene, managed=False)

    def _describe(self, state: State) -> dict[str, Any]:
        return {
            "name": self._name,
            "controls": self._controls,
            "colours": COLOURS,
            "uploadLimit": limits.MAX_UPLOAD_BYTES,
            "scene": to_document(state.scene),
            "usualR": state.start.r,
            "rows": min(max(len(state.start.families) + 1, 4), 6),
            "panes": [self._describe_pane(state, shown) for shown in state.panes],
        }

    def _describe_pane(self, state: State, shown: Pane) -> dict[str, Any]:
        about, weights = shown.rule.about, shown.weights
        return {
            "title": about.title,
            "settings": settings(state.scene, shown.rule),
            "picture": about.picture,
            "norm": norm_in_json(shown.rule.norm(state.scene.norm)),
            "hasLength": bool(about.length),
            "locality": about.locality * state.scene.r,
            "weights": None if weights is None else weights.values.tolist(),
            "error": 0 if weights is None else float(weights.error.max()),
            "problem": shown.problem,
            "regions": shown.regions,
        }
