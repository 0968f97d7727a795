"""The game of ε and δ that Axiom 3 describes."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ...plotting import COLOURS
from ...rules.local_voting import g_r
from ...rules.voronoi import voronoi
from ...weights import Weights
from .diagram import Design, Drawing, Label, Mark, Panel, Shape, Slider, box, dot

BLUE, ORANGE = COLOURS[:2]
RULES: dict[str, Callable[[Floats], Weights]] = {
    "local voting": lambda points: g_r(points, 1),
    "Voronoi": lambda points: voronoi(points, [(-1,), (2,)]),
}
COPIES = 20
DELTAS = (0.25, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002)
EPSILONS = (0.05, 0.01, 0.002)


def opponents_gap(rule: str, delta: float) -> float:
    """The opponent puts x at 0, and many copies of y at δ."""
    return float(np.ptp(RULES[rule](np.array([0, *[delta] * COPIES])).values[:2]))


def opponents_scene(delta: float) -> Panel:
    y = 40 + 800 * delta
    marks: list[Mark] = [
        Shape([(20, 150), (450, 150)], "line"),
        *(Label((40 + 800 * x, 170), f"{x:g}", "soft", size=12) for x in (0, 0.25, 0.5)),
        *(dot((y, 150 - 6 * k), ORANGE, 3) for k in range(COPIES)),
        dot((40, 150), BLUE, 4),
        Label((26, 136), "x", bold=True),
        Label((y + 12, 50), f"{COPIES} copies of y, at δ", anchor="left", bold=True),
    ]
    return Panel(460, 185, marks)


def fairness_game(rule: str, delta: float, epsilon: float) -> Drawing:
    def height(gap: float) -> float:
        return 150 - 105 * min(gap / (4 * epsilon), 1)

    chart: list[Mark] = [
        Label((10, 14), "The gap for each δ (cut off at 4ε)", anchor="left", bold=True)
    ]
    for k, each in enumerate(DELTAS):
        gap, x = opponents_gap(rule, each), 40 + 56 * k
        if each >= delta:  # The reader has not tried the smaller ones yet.
            colour, opacity = BLUE if gap <= epsilon else ORANGE, 1 if each == delta else 0.4
            chart.append(box(x - 20, height(gap), 40, 150 - height(gap), colour, opacity=opacity))
            chart.append(Label((x, min(height(gap), height(epsilon)) - 9), f"{gap:.2g}", size=12))
        chart.append(Label((x, 166), f"{each:g}", "ink" if each == delta else "soft", size=12))
    chart.append(Shape([(10, height(epsilon)), (420, height(epsilon))], dashed=True))
    chart.append(Label((428, height(epsilon)), "ε", anchor="left", bold=True))

    gap = opponents_gap(rule, delta)
    verdict = "within ε, so you win" if gap <= epsilon else "more than ε, so you lose"
    caption = (
        f"You chose δ = {delta:g}. The opponent builds this scene, in which the weights of x and y "
        f"differ by {gap:.2g}. That is {verdict}."
    )
    return Drawing(caption, [opponents_scene(delta), Panel(460, 185, chart)])


FAIRNESS_GAME = Design(
    "The opponent's scene on a line, and a bar for the gap between the weights of x and y at each "
    "δ that you have tried. A dashed line marks ε.",
    fairness_game,
    {
        "delta": Slider("your δ", DELTAS, buttons=("Larger δ", "Smaller δ")),
        "epsilon": Slider("ε", EPSILONS, buttons=("Larger ε", "Smaller ε")),
        "rule": Slider("rule", tuple(RULES)),
    },
)
