"""A scene that the reader can edit: the part that the Explorer and the darts share."""

import math
from collections import deque
from typing import Any

import ipywidgets as ui

from .._core.arguments import brief
from .._core.weights import Weights
from .._scene import edits
from .._scene.file import from_text, to_document
from .._scene.model import Element, Scene, find
from .._scene.palette import COLOURS
from .._scene.pane import Pane, pane
from .base import SceneCanvas, Widget, row, set_range

UNDO_STEPS = 200
DEFAULT_POINTS = {"A": (-2.0, 0.4), "B": (0.9, 0.5), "C": (1.9, -0.2), "D": (0.6, -0.7)}


def starting_scene(points_or_scene: Any, **settings: Any) -> Scene:
    """A scene keeps each of its settings for which None is given."""
    settings = {name: value for name, value in settings.items() if value is not None}
    if not isinstance(points_or_scene, Scene):
        return Scene(points_or_scene, **settings)
    return points_or_scene.replace(**settings, **({"view": None} if "box" in settings else {}))


class SceneWidget(Widget):
    def __init__(self, scene: Scene) -> None:
        super().__init__(SceneCanvas())
        self._history: deque[Scene] = deque(maxlen=UNDO_STEPS)
        self._gesture: str | None = None
        self._first = scene
        self._show(scene)
        self._radius = self._control(
            ui.FloatSlider, self._set_radius, "cv-radius", description="r", readout_format=".3g"
        )
        self._radius.max = self._radius.min = 0  # So that the first sync finds a range.
        self._name = self._control(
            ui.Text, self._rename, "cv-name", description="Selected", continuous_update=False
        )
        self._undo = self._button("Undo", "Take back the last change (Ctrl+Z)", self._do_undo)
        self._edit_row = row(
            self._name,
            self._button("Exact clone", "Copy the selected point (C)", self._do_clone),
            self._button("Near clone", "Add a near copy (Shift+C)", lambda: self._do_clone(1)),
            self._button("10 clones", "Add ten near copies", lambda: self._do_clone(10)),
            self._button("Delete", "Remove the selected point (Delete)", self._do_delete),
            self._button("Add point", "Or double-click the picture", self._do_add),
            self._undo,
            self._button("Reset", "Go back to the first scene", lambda: self._edit(self._first)),
            self._button("Fit", "Fit the view", lambda: self._edit(self._scene.replace(view=None))),
        )

    @property
    def scene(self) -> Scene:
        """The scene on screen. Assign to it to show another."""
        return self._scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"scene must be a Scene, not {brief(scene)}.")
        with self._from_code():
            self._open(scene)

    @property
    def points(self) -> dict[str, tuple[float, ...]]:
        """Label → coordinates, as they are on screen."""
        return self._scene.points

    @property
    def weights(self) -> Weights:
        """The first rule's weights for the points on screen."""
        first = self._panes[0]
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
        with self._from_code():
            self._do_move(find(self._scene, point).id, to)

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
        with self._from_code():
            self._edit(edits.clone(self._scene, find(self._scene, point), offset))
            return self._scene.elements[-1].label

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._scene!r})"

    def _show(self, scene: Scene) -> None:
        self._panes = [pane(scene, rule) for rule in scene.rules]
        self._scene = scene

    def _edit(self, scene: Scene, gesture: str | None = None) -> None:
        """All the steps of one gesture, such as a drag, are undone together."""
        before = self._scene
        self._show(scene)
        if gesture is None or gesture != self._gesture:
            self._history.append(before)
        self._gesture = gesture

    def _open(self, scene: Scene) -> None:
        self._edit(scene)

    def _element(self, id: int | None = None) -> Element:
        wanted = self._scene.selected if id is None else id
        for element in self._scene.elements:
            if element.id == wanted:
                return element
        raise ValueError("That point is no longer in the scene.")

    def _set_radius(self, r: float) -> None:
        self._edit(self._scene.replace(r=float(f"{r:.12g}")), "radius")

    def _rename(self, label: str) -> None:
        self._edit(edits.change(self._scene, self._element()._replace(label=label.strip())))

    def _do_move(self, id: int, to: Any, gesture: str | None = None) -> None:
        element = self._element(id)
        self._edit(
            edits.change(self._scene, element._replace(at=edits.placed(to, element.at))), gesture
        )

    def _do_select(self, id: int) -> None:
        self._show(self._scene.replace(selected=self._element(id).id))

    def _do_add(self, at: Any = None) -> None:
        self._edit(edits.add(self._scene, at))

    def _do_clone(self, near: int = 0) -> None:
        scene, original = self._scene, self._element()
        self._edit(
            edits.near_clones(scene, original, near) if near else edits.clone(scene, original, None)
        )

    def _do_delete(self) -> None:
        self._edit(edits.remove(self._scene, self._element()))

    def _do_undo(self) -> None:
        if self._history:
            self._show(self._history.pop())
            self._gesture = None

    def _do_open(self, data: bytes) -> None:
        self._open(from_text(data))

    def _do_export(self, kind: str) -> None:
        from .._plots.style import as_bytes

        self._download(f"scene.{kind}", as_bytes(self._figure(), kind, dpi=200))

    def _figure(self) -> Any:
        from .._plots.scene import plot_scene

        return plot_scene(self._scene, managed=False)

    def _sync_controls(self) -> None:
        r, slider = self._scene.r, self._radius
        if not slider.min <= r <= slider.max:
            step = 10 ** math.floor(math.log10(r)) / 20
            set_range(slider, step, step * math.ceil(3 * r / step), step)
        lengths = dict.fromkeys(
            rule.about.length for rule in self._scene.rules if rule.about.length
        )
        slider.value, slider.description = r, " = ".join(lengths) or "r"
        self._name.value = self._element().label
        self._undo.disabled = not self._history

    def _state(self) -> dict[str, Any]:
        panes = [self._describe(shown) for shown in self._panes]
        return {"scene": to_document(self._scene), "panes": panes, "colours": COLOURS}

    def _describe(self, shown: Pane) -> dict[str, Any]:
        about, weights = shown.rule.about, shown.weights
        return {
            "title": about.title,
            "picture": about.picture,
            "locality": about.locality * self._scene.r,
            "weights": None if weights is None else weights.values.tolist(),
            "error": 0 if weights is None else float(weights.error.max()),
            "problem": shown.problem,
            "regions": shown.regions,
        }
