"""A lesson's own figure: a function from a few sliders and handles to a drawing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._plots.drawing import Drawing, Label, Panel, Shape, dot, plot_drawing
from .base import Widget
from .scripts import script

State = Mapping[str, Any]  # By name, each slider's index and each handle's place.


class Slider(NamedTuple):
    label: str
    options: Sequence[float]
    start: int = 0
    buttons: Sequence[str] = ()  # For one step down, and one up.


class Handle(NamedTuple):
    """A point of the first panel that can be dragged between two corners."""

    label: str
    start: tuple[float, float]
    low: tuple[float, float]
    high: tuple[float, float]
    colour: str


class Design(NamedTuple):
    draw: Callable[..., Drawing]  # Takes each slider's option and each handle's place, by name.
    sliders: Mapping[str, Slider]
    handles: Mapping[str, Handle] = {}


class Diagram(Widget[State]):
    _esm = script("diagram.js")

    def __init__(self, name: str, design: Design) -> None:
        self._name, self._design = name, design
        controls: dict[str, Slider | Handle] = {**design.sliders, **design.handles}
        super().__init__({name: control.start for name, control in controls.items()})

    def __repr__(self) -> str:
        return f"Figure({self._name!r})"

    def _commands(self) -> dict[str, Callable[..., State]]:
        return {"slide": self._slide, "step": self._step, "drag": self._drag}

    def _slide(self, state: State, name: str, index: int) -> State:
        return {**state, name: min(max(index, 0), len(self._design.sliders[name].options) - 1)}

    def _step(self, state: State, name: str, by: int) -> State:
        return self._slide(state, name, state[name] + by)

    def _drag(self, state: State, name: str, to: list[float]) -> State:
        handle = self._design.handles[name]
        return {**state, name: tuple(np.clip(to, handle.low, handle.high).tolist())}

    def _drawing(self, state: State) -> Drawing:
        draw, sliders, handles = self._design
        options = {name: slider.options[state[name]] for name, slider in sliders.items()}
        return draw(**options, **{name: np.array(state[name], float) for name in handles})

    def _describe(self, state: State) -> dict[str, Any]:
        drawing, (_, sliders, handles) = self._drawing(state), self._design
        return {
            "caption": drawing.caption,
            "code": drawing.code,
            "panels": [_in_json(panel) for panel in drawing.panels],
            "sliders": [
                x._asdict() | {"name": name, "options": list(x.options), "index": state[name]}
                for name, x in sliders.items()
            ],
            "handles": [
                x._asdict() | {"name": name, "at": state[name]} for name, x in handles.items()
            ],
        }

    def _figure(self) -> Any:
        drawing = self._drawing(self._state)
        first, *others = drawing.panels
        marks = list(first.marks)
        for name, handle in self._design.handles.items():
            x, y = self._state[name]
            marks += [dot((x, y), handle.colour, 7), Label((x, y - 26), handle.label, bold=True)]
        return plot_drawing(drawing._replace(panels=[first._replace(marks=marks), *others]))


def _in_json(panel: Panel) -> dict[str, Any]:
    shapes = [x for x in panel.marks if isinstance(x, Shape)]
    labels = [x for x in panel.marks if isinstance(x, Label)]
    return {
        "width": panel.width,
        "height": panel.height,
        "shapes": [x._replace(points=np.round(x.points, 1).tolist())._asdict() for x in shapes],
        "labels": [x._replace(at=np.round(x.at, 1).tolist())._asdict() for x in labels],
    }
