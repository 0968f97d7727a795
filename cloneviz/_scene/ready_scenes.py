"""Ready scenes. Each places its points as t runs from 0 to 1, for the r that is on screen."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from . import edits
from .model import Scene

BOX = ((0.0, 0.0), (6.0, 4.0))
VIEW = ((-0.15, -0.1), (6.15, 4.1))
STEPS = 60


class ReadyScene(NamedTuple):
    title: str
    caption: str
    axiom: str  # The one that it is about.
    at: Callable[[float, float], tuple[Scene, str]]  # The scene, and what the slider reads.
    compares: bool = False  # Whether to show each change against the plain scene without clones.
    slider: str = "shrink δ"


def _scene(
    points: dict[str, Any], rules: list[str], clone_of: str = "", *offsets: Any, **options: Any
) -> Scene:
    scene = Scene(points, rules=rules, view=VIEW, **options).replace(axioms=True)
    for offset in offsets:
        scene = edits.clone(scene, scene.elements[list(points).index(clone_of)], offset)
    return scene


def _circling(t: float, r: float) -> tuple[Scene, str]:
    delta, angle = 0.3 * 0.03**t, 4 * math.pi * t
    offset = (delta * math.cos(angle), delta * math.sin(angle))
    points = {"A": (1.3, 2), "B": (4.8, 2)}
    return _scene(points, ["voronoi", "g_r"], "A", offset, box=BOX), f"δ = {delta:.3f}"


def _off_centre(t: float, r: float) -> tuple[Scene, str]:
    delta = 1.2 * (1 - t)
    points = {"A": (2.25 - delta, 2), "B": (3.75 - delta, 2)}
    return _scene(points, ["voronoi", "g_r"], box=BOX), f"{delta:.2f} off centre"


def _flood(t: float, r: float) -> tuple[Scene, str]:
    scene = _scene({"A": (1.2, 2.8), "B": (2.4, 1.1), "C": (4.7, 2.2)}, ["uniform", "g_r"])
    count, delta = 4 + round(16 * t), 0.3 * 0.05**t
    spread = scene.replace(r=delta / edits.NEAR / count**0.25)
    flooded = edits.near_clones(spread, scene.elements[2], count)
    return flooded.replace(r=1), f"{count} clones within δ = {delta:.3f}"


def _ring(t: float, r: float) -> tuple[Scene, str]:
    delta = r * (1.8 * t - 1.2)
    points = {"A": (2.3, 2), "B": (1.3, 2.4), "Z": (2.3 + 2 * r + delta, 2)}
    return _scene(points, ["g_r"], "A", None), f"Z is {2 + delta / r:.2f} r from A"


def _conflict(t: float, r: float) -> tuple[Scene, str]:
    delta = 2.4 * 0.01**t
    points = {"A": (3 - delta / 2, 2), "B": (3 + delta / 2, 2 + delta / 24)}
    return _scene(points, ["voronoi", "g_r"], "B", (0, -delta / 12), box=BOX), f"δ = {delta:.3f}"


def _dummy(t: float, r: float) -> tuple[Scene, str]:
    zeros = (0,) * round(20 * t)
    points = {"A": (1.5, 2, *zeros), "B": (2.2, 2.2, *zeros), "C": (4.8, 1.8, *zeros)}
    return _scene(points, ["g_r", "class_uniform"]), f"dimension {2 + len(zeros)}"


def _squares(t: float, r: float) -> tuple[Scene, str]:
    side = r * (1 + 1.25 * t)
    corners = {"A": (-1, -1), "B": (1, -1), "C": (1, 1)}
    points = {name: (3 + x * side / 2, 2 + y * side / 2) for name, (x, y) in corners.items()}
    return _scene(points, ["g_r"], norm=math.inf), f"the square's side is {side / r:.2f} r"


READY_SCENES = {
    "circling_clone": ReadyScene(
        "A clone circles its twin",
        "A2 spirals in on A. Watch their two bars.",
        "clone_fairness",
        _circling,
    ),
    "off_centre_pair": ReadyScene(
        "A pair off the centre",
        "The pair slides to the centre of the box, always the same distance apart.",
        "symmetry",
        _off_centre,
        slider="slide",
    ),
    "flood": ReadyScene(
        "A flood of clones",
        "C's clones grow in number and close in. Watch the far point A.",
        "locality",
        _flood,
        compares=True,
    ),
    "locality_ring": ReadyScene(
        "Out through the ring",
        "A has one exact clone. Z moves out through the dashed ring.",
        "locality",
        _ring,
        slider="move Z",
        compares=True,
    ),
    "conflict": ReadyScene(
        "Axioms 2 and 5 against 3",
        "B has a clone, and all three close up. Watch A's bar.",
        "clone_fairness",
        _conflict,
        compares=True,
    ),
    "dummy_dimension": ReadyScene(
        "A dummy dimension",
        "Zeros are added as further coordinates. No distance changes.",
        "invariance",
        _dummy,
        slider="add zeros",
        compares=True,
    ),
    "squares": ReadyScene(
        "Squares break symmetry",
        "In the maximum norm all three are equally far apart. Compare their bars.",
        "symmetry",
        _squares,
        slider="spread",
    ),
}
