"""A lesson's own figure, which is a function from a few sliders and handles to a drawing.

A drawing is made of plain values, which the page shows as SVG and matplotlib as a still picture.
Places are pixels from a panel's upper left corner. A colour is "#rrggbb", "none", or one of THEME.
"""

import itertools
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ...arrays import Floats
from ...plotting import GREY, INK, new_figure
from ...widgets.base import PageOwned, as_json, as_picture, is_unattended
from ...widgets.scripts import script, stylesheet
from ..prompts import STATIC

THEME = {"ink": INK, "soft": GREY, "line": "#d5d9dd", "paper": "#ffffff"}
PIXELS_AN_INCH = 80
POINTS_A_PIXEL = 72 / PIXELS_AN_INCH
CODE_WIDTH = 440

State = Mapping[str, Any]  # By name, each slider's index and each handle's place.


class Shape(NamedTuple):
    points: Any
    stroke: str = "ink"
    fill: str = "none"
    opacity: float = 1  # Of the fill.
    width: float = 1.5
    dashed: bool = False


class Label(NamedTuple):
    at: Any
    text: str
    colour: str = "ink"
    anchor: str = "center"  # Or "left", "right".
    size: float = 14
    bold: bool = False


Mark = Shape | Label


class Panel(NamedTuple):
    width: int
    height: int
    marks: Sequence[Mark]


class Line(NamedTuple):
    """A line of code, or a step of a proof. Each piece is a text, or a text and its colour."""

    pieces: Sequence[str | tuple[str, str]]
    is_lit: bool


class Drawing(NamedTuple):
    caption: str
    panels: Sequence[Panel]
    lines: Sequence[Line] = ()  # These stand beside the panels.
    is_code: bool = False


def circle(centre: Any, radius: float, **style: Any) -> Shape:
    angles = np.linspace(0, 2 * np.pi, 65 if radius > 8 else 13 if radius > 3 else 7)
    return Shape(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]), **style)


def dot(centre: Any, colour: str = "ink", radius: float = 5) -> Shape:
    return circle(centre, radius, stroke="none", fill=colour)


def box(left: float, top: float, across: float, down: float, fill: str, **style: Any) -> Shape:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (across, down) + (left, top)
    return Shape(corners, "paper", fill, width=1)._replace(**style)


class Chart(NamedTuple):
    """Axes from 0 to `right` and `top` that fill a panel."""

    title: str
    across: str
    right: float
    top: float

    def at(self, x: Any, y: Any) -> Floats:
        return np.stack(
            np.broadcast_arrays(55 + 385 * x / self.right, 280 - 240 * y / self.top), -1
        )

    def curve(self, x: Floats, y: Floats, colour: str, dashed: bool = False) -> Shape:
        is_inside = y <= self.top
        return Shape(self.at(x[is_inside], y[is_inside]), colour, width=2.5, dashed=dashed)

    def panel(self, marks: Iterable[Mark]) -> Panel:
        frame: list[Mark] = [
            Label((10, 14), self.title, anchor="left", bold=True),
            Label((250, 318), self.across, "soft"),
        ]
        for x, y in np.linspace(0, (self.right, self.top), 5):
            frame += [
                Shape([self.at(0, y), self.at(self.right, y)], "line", width=1),
                Label(self.at(0, y) - (8, 0), f"{y:g}", "soft", "right", 12),
                Label(self.at(x, 0) - (0, -15), f"{x:g}", "soft", size=12),
            ]
        return Panel(460, 330, [*frame, *marks])


def plot_drawing(drawing: Drawing) -> Figure:
    widths = [panel.width for panel in drawing.panels]
    if drawing.lines:
        widths.append(CODE_WIDTH)
    height = max(panel.height for panel in drawing.panels) + 60
    figure = new_figure(sum(widths) / PIXELS_AN_INCH, height / PIXELS_AN_INCH, managed=False)
    figure.suptitle(textwrap.fill(drawing.caption, sum(widths) // 8), x=0.01, ha="left", color=INK)
    axes = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    for ax, panel in zip(axes, drawing.panels, strict=False):
        ax.set(xlim=(0, panel.width), ylim=(panel.height, 0), aspect="equal")
        for mark in panel.marks:
            (_plot_shape if isinstance(mark, Shape) else _plot_label)(ax, mark)
    wrapped = []
    for pieces, is_lit in drawing.lines:
        text = "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces)
        wrapped += [(part, is_lit) for part in textwrap.wrap(text, 66, subsequent_indent=" " * 4)]
    for k, (line, is_lit) in enumerate(wrapped):
        style = {"size": 8.5, "weight": "bold" if is_lit else "normal", "in_layout": False}
        family = "monospace" if drawing.is_code else None
        axes[-1].text(0, 0.95 - k / max(len(wrapped), 14), line, family=family, **style)
    for ax in axes:
        ax.axis("off")
    return figure


def _plot_shape(ax: Any, shape: Any) -> None:
    fill, stroke = (THEME.get(colour, colour) for colour in (shape.fill, shape.stroke))
    style = {"lw": shape.width * POINTS_A_PIXEL, "ls": "--" if shape.dashed else "-"}
    ax.add_patch(PathPatch(Path(shape.points), fc=to_rgba(fill, shape.opacity), ec=stroke, **style))


def _plot_label(ax: Any, label: Any) -> None:
    style = {"size": 0.9 * label.size * POINTS_A_PIXEL, "weight": "bold" if label.bold else None}
    colour = THEME.get(label.colour, label.colour)
    ax.text(*label.at, label.text, color=colour, ha=label.anchor, va="center", **style)


class Slider(NamedTuple):
    """If its options are words, it is shown as a button for each."""

    label: str
    options: Sequence[float | str]
    start: int = 0
    buttons: Sequence[str] = ()  # For one step down, and one up.


class Handle(NamedTuple):
    """A point of the first panel that can be dragged between two corners.

    On a page without Python it can only stand on a grid, which has as many `stops` across and down.
    """

    label: str
    start: tuple[float, float]
    low: tuple[float, float]
    high: tuple[float, float]
    colour: str
    stops: tuple[int, int]

    @property
    def grid(self) -> list[tuple[float, ...]]:
        across, down = map(np.linspace, self.low, self.high, self.stops)
        places = itertools.product(across.round(1).tolist(), down.round(1).tolist())
        return list(dict.fromkeys([self.start, *places]))


class Design(NamedTuple):
    alt: str  # What the figure shows, for a reader who cannot see it.
    draw: Callable[..., Drawing]  # Takes each slider's option and each handle's place, by name.
    sliders: Mapping[str, Slider]
    handles: Mapping[str, Handle] = {}

    def drawing(self, state: State) -> Drawing:
        options = {name: slider.options[state[name]] for name, slider in self.sliders.items()}
        return self.draw(**options, **{name: np.array(state[name], float) for name in self.handles})

    def states(self, places: Mapping[str, Sequence[Any]]) -> list[State]:
        """Every position of the sliders, with each of these places for each handle."""
        choices = {name: range(len(x.options)) for name, x in self.sliders.items()} | dict(places)
        return [dict(zip(choices, x, strict=True)) for x in itertools.product(*choices.values())]


class Diagram(PageOwned[State]):
    _esm = script(STATIC / "diagram.js")
    _css = stylesheet(STATIC / "diagram.css")
    _marks: ClassVar[dict[str, Any]] = {"kind": "diagram"}

    def __init__(self, name: str, design: Design) -> None:
        self._name, self._design = name, design
        controls: dict[str, Slider | Handle] = {**design.sliders, **design.handles}
        self._recorded: dict[str, Any] | None = None
        super().__init__({name: control.start for name, control in controls.items()})
        # Without handles, the whole figure fits a recording, and so it outlives its kernel. And a
        # notebook that nobody attends is about to become a page with no Python behind it.
        if not design.handles or is_unattended():
            self._record()

    def __repr__(self) -> str:
        return f"Figure({self._name!r})"

    def _read_state(self, sent: dict[str, Any], buffers: list[Any]) -> State:
        return sent

    def _write_state(self, state: State) -> dict[str, Any]:
        return dict(state)

    def _answer_for(self, state: State) -> dict[str, Any]:
        return album(self._design, [state])

    def _record(self) -> None:
        """Every position of the sliders. To record the handles too takes long, so they stay put."""
        places = {name: [self._state[name]] for name in self._design.handles}
        self._recorded = album(self._design, self._design.states(places))
        self._publish_setup()

    def _get_embed_state(self, drop_defaults: bool = False) -> Any:
        self._record()
        return super()._get_embed_state(drop_defaults)

    def _describe_setup(self) -> dict[str, Any]:
        sliders, handles = self._design.sliders, self._design.handles
        drawing = self._design.drawing(self._state)
        return {
            "name": self._name,
            "alt": self._design.alt,
            "recorded": self._recorded,
            "panels": [{"width": panel.width, "height": panel.height} for panel in drawing.panels],
            "beside": "code" if drawing.is_code else "proof" if drawing.lines else "",
            "sliders": [
                slider._asdict() | {"name": name, "options": list(slider.options)}
                for name, slider in sliders.items()
            ],
            "handles": [handle._asdict() | {"name": name} for name, handle in handles.items()],
        }

    def _still(self) -> dict[str, str]:
        drawing = self._design.drawing(self._state)
        first, *others = drawing.panels
        marks = list(first.marks)
        for name, handle in self._design.handles.items():
            x, y = self._state[name]
            marks += [dot((x, y), handle.colour, 7), Label((x, y - 26), handle.label, bold=True)]
        panels = [first._replace(marks=marks), *others]
        return as_picture(plot_drawing(drawing._replace(panels=panels)))

    def _alt(self) -> str:
        return f"{self._design.alt} {self._design.drawing(self._state).caption}"


def album(design: Design, states: list[State]) -> dict[str, Any]:
    """The drawings for these states. They share most marks, so each mark is stored once."""
    parts: list[Any] = []
    index_of: dict[str, int] = {}

    def stored(part: Any) -> int:
        index = index_of.setdefault(as_json(part), len(parts))
        if index == len(parts):
            parts.append(part)
        return index

    drawings = [
        {
            "state": state,
            "caption": drawing.caption,
            "lines": stored(drawing.lines),
            "panels": [[stored(_in_json(x)) for x in panel.marks] for panel in drawing.panels],
        }
        for state, drawing in zip(states, map(design.drawing, states), strict=True)
    ]
    return {"parts": parts, "drawings": drawings}


def _in_json(mark: Mark) -> dict[str, Any]:
    """A tenth of a pixel is as exact as a drawing needs to be."""
    if isinstance(mark, Shape):
        return mark._replace(points=np.round(mark.points, 1).tolist())._asdict()
    return mark._replace(at=np.round(mark.at, 1).tolist())._asdict()
