"""How much two balls overlap in each dimension, and how weights vary with the radius."""

from functools import cache

import numpy as np
from scipy.special import betainc

from ...arrays import Floats
from ...definition import uniform_in_ball
from ...distances import distance_sharing, shared_fraction
from ...plotting import COLOURS
from ...rules.catalogue import SHAPES_OF_NU
from ...rules.local_voting import g_r
from .diagram import (
    Chart,
    Design,
    Drawing,
    Handle,
    Label,
    Mark,
    Panel,
    Shape,
    Slider,
    box,
    circle,
    dot,
)

BLUE, ORANGE, GREEN, PINK = COLOURS[:4]
DIMENSION = Slider("dimension", (2, 3, 5, 10, 30, 100), buttons=("Fewer", "More"))
VOTERS, STEP = 400, 0.3


def voters_near_the_rim(dimension: int) -> Drawing:
    """Turning a voter about the line through x and y changes its distance to neither of them."""
    r, x = 140, np.array([209.0, 150.0])
    y, voters = (
        np.add(x, (STEP * r, 0)),
        uniform_in_ball(VOTERS, dimension, np.random.default_rng(0)),
    )
    sideways = np.linalg.norm(voters[:, 1:], axis=1) * np.sign(voters[:, 1])
    places = x + r * np.column_stack([voters[:, 0], sideways])
    marks: list[Mark] = [
        circle(x, r, stroke=BLUE),
        circle(y, r, stroke=ORANGE),
        *(dot(at, PINK if np.linalg.norm(at - y) <= r else BLUE, 2.2) for at in places),
    ]
    for name, at, colour in (("x", x, BLUE), ("y", y, ORANGE)):
        marks += [dot(at, colour, 7), Label(at - (0, 18), name, bold=True)]
    caption = (
        f"In {dimension} dimensions, {1 - 0.9**dimension:.0%} of x's voters lie in the outer tenth "
        f"of its radius. The pink ones, {shared_fraction(np.array(STEP), 1, dimension):.0%} of "
        "all, are within reach of y too."
    )
    return Drawing(caption, [Panel(460, 300, marks)])


def half_shared(y: Floats, r: float, dimension: int) -> Drawing:
    unit, x = 50, np.array([170.0, 165.0])
    distance, half = (y[0] - x[0]) / unit, r * distance_sharing(0.5, dimension)
    shared, fine = shared_fraction(distance, r, dimension), np.linspace(0, 3, 200)
    chart = Chart("The part of their voters that two items share", "their distance", 3, 1)
    marks: list[Mark] = [
        Shape(chart.at(np.array([0, half, half]), np.array([0.5, 0.5, 0])), "soft", dashed=True),
        chart.curve(fine, shared_fraction(fine, r, dimension), BLUE),
        dot(chart.at(distance, shared), ORANGE, 6),
        Label(chart.at(half, 0.5) - (-8, 12), f"half, at {half:.2f}", anchor="left", bold=True),
    ]
    caption = (
        f"x and y are {distance:.2f} apart, and share {shared:.0%} of their voters. With r = {r:g} "
        f"in {dimension} dimensions, two items share half at a distance of {half:.2f}."
    )
    picture: list[Mark] = [
        circle(x, r * unit, stroke=BLUE, fill=BLUE, opacity=0.15),
        circle(y, r * unit, stroke=ORANGE, fill=ORANGE, opacity=0.15),
        dot(x, BLUE, 7),
        Label(x - (0, -22), "x", bold=True),
    ]
    if dimension > 2:
        picture.append(Label((230, 318), "This is only a flat slice through the balls.", "soft"))
    return Drawing(caption, [Panel(460, 330, picture), chart.panel(marks)])


SCENE = {
    "trio 1": (0, 0),
    "trio 2": (0.15, 0),
    "trio 3": (0.05, 0.15),
    "pair 1": (3, 0.5),
    "pair 2": (3.8, 0),
    "loner": (1.5, 3),
}
SHOWN = {0: BLUE, 3: PINK, 5: COLOURS[5]}  # By position, in the Explorer's colours.
EDGES = np.linspace(0, 4, 201)
RADII = (EDGES[1:] + EDGES[:-1]) / 2
DENSITIES = ("small radii", "even", "large radii")


@cache
def weights_by_radius() -> Floats:
    return np.array([g_r(SCENE, r).values for r in RADII])


def averaged(nu: str, alpha: float) -> tuple[Floats, int]:
    """The weights under f_ν, and the index of the single radius that comes closest to them."""
    weights = (
        np.diff(betainc(*SHAPES_OF_NU[nu], np.minimum(EDGES / alpha, 1))) @ weights_by_radius()
    )
    return weights, int(np.abs(weights_by_radius() - weights).max(axis=1).argmin())


def over_radii(nu: str, alpha: float) -> Drawing:
    (weights, closest), curves = averaged(nu, alpha), weights_by_radius()
    chart, radii = (
        Chart("Weights against r, with ν in grey", "r", 4, 0.4),
        np.linspace(0, alpha, 40),
    )
    a, b = SHAPES_OF_NU[nu]
    density = radii ** (a - 1) * (alpha - radii) ** (b - 1)
    hill = chart.at(np.array([0, *radii, alpha]), np.array([0, *density, 0]) * 0.35 / density.max())
    marks: list[Mark] = [
        Shape(hill, "soft", "soft", 0.2, 1),
        Label(chart.at(alpha, 0.375), "α", bold=True),
    ]
    bars: list[Mark] = [
        Label(
            (10, 14),
            f"The average, and the single radius {RADII[closest]:.2f}",
            anchor="left",
            bold=True,
        )
    ]
    for row, (k, colour) in enumerate(SHOWN.items()):
        name, top = list(SCENE)[k], 45 + 62 * row
        marks.append(chart.curve(RADII, curves[:, k], colour))
        marks.append(Label(chart.at(1.5, curves[75, k] + 0.018), name, bold=True))
        bars.append(Label((60, top + 24), name, anchor="right"))
        for down, weight, rule, opacity in (
            (0, weights[k], "average", 1),
            (24, curves[closest, k], "single", 0.4),
        ):
            bars.append(box(70, top + down, 900 * weight, 22, colour, opacity=opacity))
            bars.append(
                Label((76 + 900 * weight, top + down + 11), f"{weight:.3f} {rule}", anchor="left")
            )
    off = np.abs(curves[closest] - weights).max()
    caption = (
        f"Each weight is its curve's average under ν. The single radius {RADII[closest]:.2f} "
        f"matches all six averages to within {off:.3f}."
    )
    return Drawing(caption, [chart.panel(marks), Panel(460, 240, bars)])


THIN_SKIN = Design(
    "Dots for the voters in the ball of x, beside the ball of y. As the dimension grows, they "
    "crowd at the rim, at right angles to the step from x to y, and fall outside y's ball.",
    voters_near_the_rim,
    {"dimension": DIMENSION},
)
HALF_SHARED = Design(
    "Two overlapping discs, and a curve of the part of their voters that they share, which falls "
    "from 1 to 0 as they move apart.",
    half_shared,
    {"r": Slider("r", (0.5, 1, 1.5, 2, 2.5), start=1), "dimension": DIMENSION._replace(buttons=())},
    {"y": Handle("y", (220, 165), (170, 165), (320, 165), ORANGE, (16, 1))},
)
OVER_RADII = Design(
    "Three weights against the radius, over the density ν. Bars compare their averages with the "
    "weights at the single radius that comes closest.",
    over_radii,
    {"nu": Slider("ν", DENSITIES, start=1), "alpha": Slider("α", (0.5, 1, 1.5, 2, 3, 4), start=2)},
)
