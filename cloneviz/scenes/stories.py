"""A story is a scene that changes as a slider takes t from 0 to 1.

A user makes one from a function of t. The ones that come with the Explorer are its *ready scenes*.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import limits
from ..arguments import at_most
from ..arrays import Floats
from ..distances import SHAPES
from ..messages import brief
from .pane import Corners, Element, box_around, fitted_view, in_plane
from .scene import Scene, coordinates, norm_in_json

STEPS = 60
TIMES = [step / STEPS for step in range(STEPS + 1)]


class Placing(NamedTuple):
    """Where the points are at one position of the slider, and what the slider reads there."""

    elements: Sequence[Element]
    box: Floats  # This is used only while one of the rules needs a box.
    reading: str
    r: float | None = None  # Most stories leave r to the reader.

    @property
    def selected(self) -> int:
        """The id of the newest clone, or of the first point if there are no clones."""
        last = self.elements[-1]
        is_clone = last.family != last.id  # An original's id is also the number of its family.
        return last.id if is_clone else self.elements[0].id


@dataclass(frozen=True, eq=False)
class Story:
    name: str
    title: str
    caption: str
    axiom: str  # The key of the axiom that the story illustrates, if there is one.
    # This function places the points, given t, r and the norm. When r changes, the page works out
    # the new places without asking Python, and it can do so only if they are linear in r.
    place: Callable[[float, float, float], Placing]
    rules: Sequence[Any]
    view: Corners
    r: float = 1
    norm: float = 2
    # Whether the bars also show each family's weight without the clones and extra coordinates.
    compares: bool = False
    slider: str = "shrink δ"

    def at(
        self, t: float, r: float | None = None, rules: Any = None, norm: float | None = None
    ) -> Scene:
        """Build the scene at t, by default with this story's own r, rules and norm."""
        r, rules, norm = r or self.r, rules or self.rules, norm or self.norm
        placing = self.place(t, r, norm)
        points = [element.at for element in placing.elements]
        scene = Scene(
            points, r=placing.r or r, rules=rules, box=placing.box, view=self.view, norm=norm
        )
        box = scene.box if any(rule.needs_box for rule in scene.rules) else None
        return scene.replace(
            elements=placing.elements, selected=placing.selected, box=box, axioms=bool(self.axiom)
        )


def scenes_of(scene_at: Callable[[float], Any], settings: dict[str, Any]) -> list[Scene]:
    """Ask a user's function for each of the `TIMES`, and give its scenes these settings."""
    if not callable(scene_at):
        raise TypeError(f"scene_at must be a function of t, not {brief(scene_at)}.")
    # A scene would fit Voronoi's box around its own points, and the walls would then move with
    # them. So we apply the rules last, once we have one box that holds the whole story.
    rules = {"rules": settings.pop("rules")} if "rules" in settings else {}
    scenes = []
    for t in TIMES:
        found = scene_at(t)
        try:
            scenes.append((found if isinstance(found, Scene) else Scene(found)).replace(**settings))
        except (ValueError, TypeError) as error:
            raise ValueError(f"scene_at({t:.3g}) did not give a scene. {error}") from None
    view = _view_of(scenes)
    return [scene.replace(view=view, **rules) for scene in _with_lasting_identities(scenes)]


def _with_lasting_identities(scenes: list[Scene]) -> list[Scene]:
    """Let each label keep its id and its family, and so its colour, from when it first appears."""
    known: dict[str, Element] = {}
    for scene in scenes:
        founder = {label: family[0] for family in scene.families for label in family}
        for label in scene.points:
            if label not in known:
                family = known[founder[label]].family if founder[label] in known else len(known)
                known[label] = Element(len(known), label, family, ())
    return [
        scene.replace(elements=[known[x.label]._replace(at=x.at) for x in scene.elements])
        for scene in scenes
    ]


def _view_of(scenes: list[Scene]) -> Floats:
    """One view that holds all the scenes, so that only the points move."""
    drawn = np.vstack([in_plane(coordinates(scene)) for scene in scenes])
    boxes = [in_plane(np.array(scene.box)) for scene in scenes if scene.box]
    largest_r = max(scene.r for scene in scenes)
    return fitted_view(drawn, largest_r, np.vstack([drawn, *boxes]) if boxes else None)


def story_of(
    scenes: list[Scene], readings: list[str], title: str, caption: str, slider: str
) -> Story:
    """Make a story from one scene and one reading for each of the `TIMES`."""
    first = scenes[0]
    for t, scene in zip(TIMES, scenes, strict=True):
        if (scene.rules, scene.norm) != (first.rules, first.norm):
            raise ValueError(
                "A story keeps its rules and its norm, but those of the scene at "
                f"t = {t:.2f} differ from those at t = 0."
            )
    size = sum(coordinates(scene).size for scene in scenes)
    # A story is sent to the page as text, and may be as large as the largest scene.
    most = limits.MAX_SCENE_POINTS * limits.MAX_SCENE_COORDINATES
    at_most(size, most, "coordinates in all the scenes of a story")
    is_r_told = any(scene.r != first.r for scene in scenes)

    def place(t: float, r: float, norm: float) -> Placing:
        step = round(t * STEPS)
        scene = scenes[step]
        box = scene.box or box_around(coordinates(scene), scene.r, np.array(scene.view))
        return Placing(
            scene.elements, np.array(box), readings[step], scene.r if is_r_told else None
        )

    settings = (first.rules, first.view, first.r, first.norm)
    return Story("story", title, caption, "", place, *settings, slider=slider)


# The ready scenes follow. Each has a function that places its points, given t, r and the norm.


BOX = ((0.0, 0.0), (6.0, 4.0))
VIEW = ((-0.2, -0.2), (6.2, 4.2))
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def _placing(elements: list[Element], reading: str) -> Placing:
    """Put the points in the usual `BOX`, grown to hold them. Any further axes run from -1 to 1."""
    points = np.array([element.at for element in elements])
    further = np.ones(points.shape[1] - 2)
    low, high = np.hstack([BOX, [-further, further]])
    box = np.array([np.minimum(low, points.min(axis=0)), np.maximum(high, points.max(axis=0))])
    return Placing(elements, box, reading)


def sunflower(count: int) -> Floats:
    """Make offsets for near clones, arranged like a sunflower's seeds so that all are visible."""
    k = np.arange(1, count + 1)[:, None]
    return k**0.25 * np.hstack([np.cos(k * GOLDEN_ANGLE), np.sin(k * GOLDEN_ANGLE)])


def _elements(points: dict[str, Any], clone_of: str = "", offsets: Any = ()) -> list[Element]:
    """Make an element for each point, and add a clone of the point `clone_of` at each offset."""
    elements = []
    for k, (label, at) in enumerate(points.items()):
        elements.append(Element(id=k, label=label, family=k, at=tuple(map(float, at))))
    for number, offset in enumerate(offsets, start=2):
        family = list(points).index(clone_of)
        at = np.add(points[clone_of], offset, dtype=float)
        elements.append(Element(len(elements), f"{clone_of}{number}", family, tuple(at.tolist())))
    return elements


def _circling(t: float, r: float, norm: float) -> Placing:
    delta, angle = 0.3 * 0.03**t, 4 * math.pi * t
    offset = (delta * math.cos(angle), delta * math.sin(angle))
    return _placing(_elements({"A": (1.3, 2), "B": (4.8, 2)}, "A", [offset]), f"δ = {delta:.3f}")


def _off_centre(t: float, r: float, norm: float) -> Placing:
    shift = 1.2 * (1 - t)
    points = {"A": (2.25 - shift, 2), "B": (3.75 - shift, 2)}
    return _placing(_elements(points), f"{shift:.2f} off centre")


def _flood(t: float, r: float, norm: float) -> Placing:
    count, delta = 4 + round(16 * t), 0.3 * 0.05**t
    points = {"A": (1.2, 2.8), "B": (2.4, 1.1), "C": (4.7, 2.2)}
    offsets = delta * sunflower(count) / count**0.25
    return _placing(_elements(points, "C", offsets), f"{count} clones within δ = {delta:.3f}")


def _ring(t: float, r: float, norm: float) -> Placing:
    radii = 0.8 + 1.8 * t
    points = {"A": (2.3, 2), "B": (1.3, 2.4), "Z": (2.3 + radii * r, 2)}
    return _placing(_elements(points, "A", [(0, 0)]), f"Z is {radii:.2f} r from A")


def _conflict(t: float, r: float, norm: float) -> Placing:
    delta = 2.4 * 0.01**t
    points = {"A": (3 - delta / 2, 2), "B": (3 + delta / 2, 2 + delta / 24)}
    reading = f"A is {math.dist(*points.values()):.3f} from B"
    return _placing(_elements(points, "B", [(0, -delta / 12)]), reading)


def _dummy(t: float, r: float, norm: float) -> Placing:
    zeros = (0,) * round(20 * t)
    points = {"A": (1.5, 2, *zeros), "B": (2.2, 2.2, *zeros), "C": (4.8, 1.8, *zeros)}
    return _placing(_elements(points), f"dimension {2 + len(zeros)}")


def _equally_far(t: float, r: float, norm: float) -> Placing:
    """Take three points that are all 1 apart in this norm, and spread them out as t grows."""
    corners = {
        math.inf: [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5)],
        1: [(-0.5, 0), (0, -0.5), (0.5, 0)],  # The same three, turned by 45° like their balls.
        2: [(-0.5, -(3**0.5) / 4), (0.5, -(3**0.5) / 4), (0, 3**0.5 / 4)],
    }[norm]
    radii = 1 + 1.25 * t
    places = np.add((3, 2), radii * r * np.array(corners))
    return _placing(_elements(dict(zip("ABC", places, strict=True))), f"all {radii:.2f} r apart")


_STORIES = [
    Story(
        "circling_clone",
        "A clone circles its twin",
        "A2 spirals in on A. Watch their two bars.",
        "clone_fairness",
        _circling,
        ["voronoi", "g_r"],
        VIEW,
    ),
    Story(
        "off_centre_pair",
        "A pair off the centre",
        "The pair slides to the centre of the box, always the same distance apart.",
        "symmetry",
        _off_centre,
        ["voronoi", "g_r"],
        VIEW,
        slider="slide",
    ),
    Story(
        "flood",
        "A flood of clones",
        "C's clones grow in number and close in. Watch the far point A.",
        "locality",
        _flood,
        ["uniform", "g_r"],
        VIEW,
        compares=True,
    ),
    Story(
        "locality_ring",
        "Out through the ring",
        "A has one exact clone. Z moves out through the dashed ring.",
        "locality",
        _ring,
        ["g_r"],
        VIEW,
        slider="move Z",
        compares=True,
    ),
    Story(
        "conflict",
        "Axioms 2 and 5 against 3",
        "B has a clone, and all three close up. Watch A's bar.",
        "clone_fairness",
        _conflict,
        ["voronoi", "g_r"],
        VIEW,
        slider="close up",
        compares=True,
    ),
    Story(
        "dummy_dimension",
        "A dummy dimension",
        "Zeros are added as further coordinates. No distance changes.",
        "invariance",
        _dummy,
        ["g_r", "class_uniform"],
        VIEW,
        slider="add zeros",
        compares=True,
    ),
    Story(
        "squares",
        "Three equally distant points",
        "They are equally far apart, for each shape of ball.",
        "symmetry",
        _equally_far,
        ["g_r"],
        VIEW,
        norm=math.inf,
        slider="spread",
    ),
]
READY_SCENES = {story.name: story for story in _STORIES}


@lru_cache(maxsize=16)
def describe_story(story: Story) -> dict[str, Any]:
    """The story as plain values, so that the page can play it without Python.

    Another norm has frames of its own only if they differ.
    """
    frames = {norm: [_frame(story, t, norm) for t in TIMES] for norm in SHAPES}
    usual = frames[story.norm]
    return {
        "name": story.name,
        "title": story.title,
        "caption": story.caption,
        "slider": story.slider,
        "axiom": story.axiom,
        "compares": story.compares,
        "view": story.view,
        "frames": usual,
        "framesByNorm": {norm_in_json(norm): x for norm, x in frames.items() if x != usual},
    }


def _frame(story: Story, t: float, norm: float) -> dict[str, Any]:
    """The points for r = 1. `growth` says how far each of them moves as r grows by 1."""
    placing, wider = story.place(t, 1, norm), story.place(t, 2, norm)
    growth = np.subtract([e.at for e in wider.elements], [e.at for e in placing.elements])
    return {
        "points": placing.elements,
        "growth": growth.tolist() if growth.any() else None,
        "box": placing.box.tolist(),
        "r": placing.r,
        "selected": placing.selected,
        "reading": placing.reading,
    }
