"""The lens and the crescents of two near clones, from which the axioms follow."""

from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from ...arrays import Floats
from ...distances import distance_sharing, shared_fraction
from ...plotting import COLOURS
from ...rules.local_voting import g_r
from .diagram import Chart, Design, Drawing, Handle, Label, Mark, Panel, Shape, Slider, circle, dot

BLUE, ORANGE, GREEN, PINK = COLOURS[:4]
R = 80  # The radius, in pixels.
X = np.array([100.0, 165.0])
DIMENSION = Slider("dimension", (2, 3, 5, 10, 30, 100))
DELTAS = np.linspace(0, 1, 13)


def shaded(x: Floats, y: Floats, r: float, colours: tuple[str, str, str]) -> list[Mark]:
    """The crescent of x, the lens, and the crescent of y."""
    a, b = (shapely.Polygon(circle(centre, r).points) for centre in (x, y))
    parts = [
        Shape(shapely.get_coordinates(part), "none", colour, 0.2 if colour == "soft" else 0.5)
        for part, colour in zip((a - b, a & b, b - a), colours, strict=True)
        if not part.is_empty
    ]
    outlines = [circle(x, r, stroke=BLUE), circle(y, r, stroke=ORANGE)]
    return [*parts, *outlines, dot(x, BLUE, 7), Label(x - (0, -22), "x", bold=True)]


def weights(points: list[Any], dimension: int) -> Floats:
    """For points of the plane, with balls of that many dimensions."""
    return g_r(np.pad(np.array(points, float), [(0, 0), (0, dimension - 2)]), 1).values


@lru_cache(maxsize=2048)
def gap(delta: float, z: tuple[float, float], dimension: int) -> float:
    return float(np.ptp(weights([(0, 0), (delta, 0), z], dimension)[:2]))


@lru_cache(maxsize=2048)
def loss(delta: float, z: tuple[float, float], dimension: int) -> float:
    """The weight that z loses when x gets the clone y."""
    before, after = 1 / 2, weights([(0, 0), (delta, 0), z], dimension)[2]  # A pair gets halves.
    return float(before - after)


def under_bound(
    title: str, measure: Any, crescents: int, y: Floats, z: Floats, dimension: int
) -> tuple[float, float, Panel]:
    """The measure as it is now, a crescent's share of a ball, and a chart with the bound."""
    chart, fine = (
        Chart(title, "δ, the distance from x to y, in radii", 1, 0.6),
        np.linspace(0, 1, 400),
    )
    across, down = (z - X) / R
    delta, place = (y[0] - X[0]) / R, (across, abs(down))  # A mirror image can reuse the cache.
    now, crescent = measure(delta, place, dimension), 1 - shared_fraction(delta, 1, dimension)
    bound = min(crescents * crescent, chart.top)
    legend = "- - its bound, " + ("a crescent" if crescents == 1 else "two crescents")
    marks: list[Mark] = [
        Shape([chart.at(delta, 0), chart.at(delta, bound)], "soft", width=1),
        chart.curve(
            fine, crescents * (1 - shared_fraction(fine, 1, dimension)), ORANGE, dashed=True
        ),
        chart.curve(DELTAS, np.array([measure(x, place, dimension) for x in DELTAS]), PINK),
        dot(chart.at(delta, now), PINK, 6),
        Label((450, 14), legend, ORANGE, "right", bold=True),
    ]
    return now, float(crescent), chart.panel(marks)


def third_disc(z: Floats) -> Mark:
    return circle(z, R, stroke=GREEN, fill=GREEN, opacity=0.1)


def fairness(y: Floats, z: Floats, dimension: int) -> Drawing:
    now, crescent, chart = under_bound("The gap in weight", gap, 1, y, z, dimension)
    caption = (
        f"The grey lens gives x and y the same. A coloured crescent is {crescent:.3f} of a ball in "
        f"{dimension} dimensions, so their weights can differ by that at most. They differ "
        f"by {now:.3f}."
    )
    picture = [*shaded(X, y, R, (BLUE, "soft", ORANGE)), third_disc(z)]
    return Drawing(caption, [Panel(460, 330, picture), chart])


def locality(y: Floats, z: Floats, dimension: int) -> Drawing:
    now, crescent, chart = under_bound("The weight that z loses", loss, 2, y, z, dimension)
    caption = f"The clone y costs z a weight of {now:.3f}. " + (
        f"z keeps its whole tally, and the union grows only by the orange crescent: {crescent:.3f} "
        f"of a ball in {dimension} dimensions."
        if np.linalg.norm(z - y) >= 2 * R and np.linalg.norm(z - X) >= 2 * R
        else "z now shares voters with the pair. It is no longer far, and the bound need not hold."
    )
    picture = [*shaded(X, y, R, ("soft", "soft", ORANGE)), third_disc(z)]
    return Drawing(caption, [Panel(460, 330, picture), chart])


def half_shared(y: Floats, r: float, dimension: int) -> Drawing:
    unit, x = 50, np.array([170.0, 165.0])
    distance, half = (y[0] - x[0]) / unit, r * distance_sharing(0.5, dimension)
    shared, fine = shared_fraction(distance, r, dimension), np.linspace(0, 3, 300)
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
    if dimension > 2:
        caption += " The picture is only a slice."
    picture = shaded(x, y, r * unit, ("none", PINK, "none"))
    return Drawing(caption, [Panel(460, 330, picture), chart.panel(marks)])


def handles(z: tuple[float, float]) -> dict[str, Handle]:
    return {
        "y": Handle("y", (X[0] + 0.6 * R, X[1]), (X[0], X[1]), (X[0] + R, X[1]), ORANGE, (5, 1)),
        "z": Handle("z", z, (R, R), (460 - R, 330 - R), GREEN, (5, 3)),
    }


FAIRNESS = Design(
    "The discs of x and y overlap in a lens and leave two crescents, beside a third disc z. A "
    "chart shows that the gap between the weights of x and y stays below a crescent's share.",
    fairness,
    {"dimension": DIMENSION},
    handles((125, 250)),
)
LOCALITY = Design(
    "The disc of a clone y adds a crescent to that of x, far from a third disc z. A chart shows "
    "that the weight which z loses stays below twice the crescent's share of a ball.",
    locality,
    {"dimension": DIMENSION},
    handles((370, 165)),
)
HALF_SHARED = Design(
    "Two overlapping discs, and a curve of the part of their voters that they share, which falls "
    "from 1 to 0 as they move apart.",
    half_shared,
    {"r": Slider("r", [k / 10 for k in range(3, 28)], start=7), "dimension": DIMENSION},
    {"y": Handle("y", (220, 165), (170, 165), (320, 165), ORANGE)},
)
