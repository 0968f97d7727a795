"""A scene as a still picture: for slides, and for a notebook that has not been run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Rectangle
from scipy.spatial.distance import pdist, squareform

from .._scene.model import Scene, coordinates, in_plane
from .._scene.palette import colour
from .._scene.pane import Pane, pane
from .style import GREY, INK, RED, name_rows, new_figure, plain, tidy

ROWS_WITH_VALUES = 14
BALLS = {"discs": (1.0,), "rings": (1.0, 0.75, 0.5, 0.25)}  # Their radii, in units of r.


def plot_scene(scene: Scene, managed: bool = True) -> Figure:
    panes = [pane(scene, rule) for rule in scene.rules]
    if len(panes) == 1:
        figure = new_figure(9, 3.7, managed)
        axes = [figure.subplots(1, 2, width_ratios=[3, 2])]
    else:
        figure = new_figure(9, 5.2, managed)
        axes = list(figure.subplots(2, 2, height_ratios=[2, 1], gridspec_kw={"wspace": 0.08}).T)
    for shown, (stage, bars) in zip(panes, axes, strict=True):
        draw_stage(stage, scene, shown)
        _draw_bars(bars, scene, shown)
    return figure


def draw_stage(ax: Axes, scene: Scene, shown: Pane, marked: Sequence[str] = ()) -> None:
    points, about, r = in_plane(coordinates(scene)), shown.rule.about, scene.r
    colours = [colour(element.family) for element in scene.elements]
    for (x, y), edge in zip(points, colours, strict=True):
        for share in BALLS.get(about.picture, ()):
            fill = ("#3b5b8c", 0.13 if about.picture == "discs" else 0.05)
            style: dict[str, Any] = {"facecolor": fill, "edgecolor": edge if share == 1 else "none"}
            if len(scene.elements[0].at) == 1:
                ax.add_patch(Rectangle((x - share * r, -r / 5), 2 * share * r, 2 * r / 5, **style))
            else:
                ax.add_patch(Circle((x, y), share * r, **style))
    for outline, fill_colour in zip(shown.regions, colours, strict=False):
        ax.add_patch(Polygon(outline, facecolor=(fill_colour, 0.22), edgecolor=GREY))
    if about.picture == "graph":
        edges = np.argwhere(np.triu(squareform(pdist(coordinates(scene))) <= r, 1))
        ax.add_collection(LineCollection(list(points[edges]), color=GREY))
    if scene.box is not None:
        low, high = in_plane(np.array(scene.box))
        ax.add_patch(Rectangle(tuple(low), *(high - low), fill=False, edgecolor=GREY))
    x, y = points.T
    ax.scatter(x, y, c=colours, s=70, edgecolors="white", zorder=3)
    is_marked = [label in marked for label in scene.points]
    ax.scatter(
        x[is_marked], y[is_marked], s=330, facecolors="none", edgecolors=RED, linestyles="--"
    )

    (left, bottom), (right, top) = scene.view
    waiting = dict(zip(scene.points, points, strict=True))
    while waiting:  # Points too close for a label each get one between them.
        label, at = next(iter(waiting.items()))
        near = [name for name, xy in waiting.items() if np.hypot(*(xy - at)) < (right - left) / 16]
        text = ", ".join(near) if len(near) <= 2 else f"{label[:20]} +{len(near) - 1}"
        options: dict[str, Any] = {"color": INK, "weight": "bold", "ha": "center"}
        ax.annotate(plain(text), at, (0, 11), textcoords="offset points", **options)
        waiting = {name: xy for name, xy in waiting.items() if name not in near}
    title = plain(about.title) + (f", {about.length} = {r:.3g}" if about.length else "")
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", title=title)
    ax.set(xticks=[], yticks=[], facecolor="#f5f6f7")
    ax.spines[:].set_visible(False)


def _draw_bars(ax: Axes, scene: Scene, shown: Pane) -> None:
    """One bar a family, in which each member has a piece."""
    if shown.weights is None:
        ax.text(0, 0.5, plain(shown.problem, 200), wrap=True, color=RED)
        ax.set_axis_off()
        return
    families, family_of = scene.families, {e.label: e.family for e in scene.elements}
    for row, members in enumerate(families):
        shares = np.array([shown.weights[label] for label in members])
        fill = colour(family_of[members[0]])
        ax.barh(row, shares, 0.7, shares.cumsum() - shares, color=fill, edgecolor="white", lw=0.6)
        uniform = len(members) / len(scene.elements)
        ax.plot([uniform] * 2, [row - 0.45, row + 0.45], color=INK, linewidth=1.3)
        if len(families) <= ROWS_WITH_VALUES:
            beside = ax.get_yaxis_transform()
            ax.text(1.02, row, f"{shares.sum():.3f}", transform=beside, va="center")
    names = [m[0] + (f" +{len(m) - 1}" if len(m) > 1 else "") for m in families]
    name_rows(ax, names if len(names) <= 2 * ROWS_WITH_VALUES else [""] * len(names))
    ax.set_xlabel("weight (line: under the uniform rule)")
    tidy(ax)
