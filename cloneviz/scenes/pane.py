"""A pane is a scene as one rule weighs it. It holds the elements, box and view that are drawn."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..rules.rule import Failure, Rule, run_rule
from ..weights import Weights

ASPECT = 1.5  # A fitted view is this many times as wide as it is high.

Corners = tuple[tuple[float, ...], ...]


class Element(NamedTuple):
    id: int
    label: str
    family: int  # Clones keep the family of the point that they were made from.
    at: tuple[float, ...]


def in_plane(points: Floats) -> Floats:
    """Return the two coordinates that are drawn. Points on a line are put on the x axis."""
    if points.shape[1] == 1:
        return np.hstack([points, np.zeros_like(points)])
    return points[:, :2]


def box_around(points: Floats, r: float, view: Floats | None) -> Floats:
    """Make a box that holds all the balls. If there is a view, the box also nearly fills it."""
    low, high = points.min(axis=0) - r, points.max(axis=0) + r
    if view is not None:
        view = view[:, : points.shape[1]]
        inset = 0.03 * (view[1] - view[0])
        low[:2] = np.minimum(low[:2], view[0] + inset)
        high[:2] = np.maximum(high[:2], view[1] - inset)
    return np.array([low, high])


def fitted_view(points: Floats, r: float, box: Floats | None) -> Floats:
    """Make a view that shows the box with a margin, or all the balls if there is no box."""
    if box is None:
        shown, margin = in_plane(points), 1.35 * r
    else:
        shown = in_plane(box)
        margin = 0.04 * np.ptp(shown, axis=0).max()
    centre = (shown.min(axis=0) + shown.max(axis=0)) / 2
    # Far from the origin, a very thin margin would round to nothing and leave an empty view.
    margin = max(margin, 1e-12 * np.abs(centre).max())
    width, height = np.ptp(shown, axis=0) + 2 * margin
    half = np.array([ASPECT, 1]) * max(height, width / ASPECT) / 2
    return np.array([centre - half, centre + half])


def is_in_view(points: Floats, view: Corners) -> bool:
    drawn = points[:, :2]
    low, high = np.array(view)[:, : drawn.shape[1]]
    return bool(((low <= drawn) & (drawn <= high)).all())


class Pane(NamedTuple):
    elements: tuple[Element, ...]
    r: float
    norm: float
    box: Corners | None
    view: Corners
    rule: Rule
    selected: int  # An element's id.
    weights: Weights | None = None
    problem: str = ""  # If the rule gave no weights, this says why.
    was: dict[int, float] | None = None  # By id, weights to compare these with.
    show: str = "depth"
    has_ring: bool = False  # Whether the locality is drawn around the selected point.
    axes: tuple[str, ...] = ()  # The names of the coordinates.

    @property
    def points(self) -> Floats:
        return np.array([element.at for element in self.elements])


def weigh_pane(pane: Pane) -> Pane:
    """Return the pane with its `weights` filled in, or with its `problem` if the rule fails."""
    try:
        weights = run_rule(pane.rule.bound(pane.r, pane.box, pane.norm), pane.points)
    except Failure as failure:
        return pane._replace(problem=f"{pane.rule.title} gave no weights: {failure}.")
    weights.labels = [element.label for element in pane.elements]
    return pane._replace(weights=weights)
