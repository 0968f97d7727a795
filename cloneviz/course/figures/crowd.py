"""A scene in which the class-uniform rule stays unfair to clones, however close they come."""

import numpy as np

from ...arrays import Floats
from ...plotting import COLOURS
from ...rules.graph import class_uniform
from ...rules.local_voting import g_r
from .diagram import Design, Drawing, Label, Mark, Panel, Shape, Slider, box, dot

BLUE, ORANGE, GREEN = COLOURS[:3]
COPIES = 20


def bars(top: float, title: str, weights: Floats) -> list[Mark]:
    gap = weights[0] - weights[1]
    marks: list[Mark] = [Label((10, top), f"{title}: gap {gap:.3f}", anchor="left", bold=True)]
    for k, (name, colour) in enumerate([("x", BLUE), ("one y", ORANGE)]):
        y, length = top + 25 * (k + 1), 2200 * weights[k]
        marks += [Label((55, y), name, anchor="right"), box(65, y - 9, length, 18, colour)]
        marks.append(Label((72 + length, y), f"{weights[k]:.3f}", anchor="left"))
    return marks


def crowded_line(delta: float) -> Floats:
    """First x, then the copies of y, and last a row of points that are δ apart."""
    return np.concatenate([[0], [delta] * COPIES, np.linspace(0.5, 1, round(0.5 / delta) + 1)])


def line_of_points(points: Floats) -> list[Mark]:
    delta, row = points[1], points[1 + COPIES :]
    marks: list[Mark] = [
        Shape([(20, 150), (450, 150)], "line"),
        *(Label((30 + 410 * x, 170), f"{x:g}", "soft", size=12) for x in (0, 0.5, 1)),
        *(dot((30 + 410 * x, 150), GREEN, 3) for x in row),
        *(dot((30 + 410 * delta, 150 - 6 * k), ORANGE, 3) for k in range(COPIES)),
        dot((30, 150), BLUE, 4),
        Label((18, 136), "x", BLUE, bold=True),
        Label((42 + 410 * delta, 50), f"{COPIES} copies of y, at δ", ORANGE, "left", bold=True),
    ]
    if len(row):
        marks.append(Label((338, 128), f"a row of {len(row)}, δ apart", GREEN, bold=True))
    return marks


def crowd(delta: float) -> Drawing:
    points = crowded_line(delta)
    weights = [
        *bars(14, "Class-uniform, α = 1", class_uniform(points, 1).values),
        *bars(108, "Local voting, r = 1", g_r(points, 1).values),
    ]
    caption = f"x and y are δ = {delta:g} apart, among {len(points)} points on a line."
    return Drawing(caption, [Panel(460, 185, line_of_points(points)), Panel(460, 185, weights)])


DELTA = Slider("δ", (0.1, 0.05, 0.02, 0.01, 0.005, 0.002), buttons=("Further", "Closer"))
CROWD = Design(
    "On a line stand x, twenty copies of y just beside it, and a row of further points. Bars show "
    "that class-uniform gives x far more than a y, while local voting gives them nearly the same.",
    crowd,
    {"delta": DELTA},
)
