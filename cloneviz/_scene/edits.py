"""Edits of a scene. Each returns a new one, so a refused edit loses nothing."""

import itertools
import math
from typing import Any

import numpy as np

from .._core.points import as_points
from .model import Element, Scene, coordinates, in_plane, unused_label

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
NEAR = 0.1  # Of r: how far a near clone lands from its original.


def placed(at: Any, like: tuple[float, ...]) -> tuple[float, ...]:
    """Checked coordinates. Those beyond the two that are drawn may be left out."""
    given = as_points([at], "The position")[0][0].tolist()
    if len(given) not in (len(like), min(2, len(like))):
        raise ValueError(f"The position has {len(given)} coordinates, not {len(like)}.")
    return (*given, *like[len(given) :])


def change(scene: Scene, element: Element) -> Scene:
    elements = tuple(element if old.id == element.id else old for old in scene.elements)
    return scene.replace(elements=elements, selected=element.id)


def remove(scene: Scene, element: Element) -> Scene:
    return scene.replace(elements=tuple(old for old in scene.elements if old.id != element.id))


def add(scene: Scene, at: Any = None) -> Scene:
    """A point of a new family, by default in the emptiest part of the view."""
    origin = (0.0,) * len(scene.elements[0].at)
    if at is None:
        low, high = in_plane(np.array(scene.box or scene.view))
        grid = low + (high - low) * np.array(
            list(itertools.product(np.linspace(0.2, 0.8, 9), repeat=2))
        )
        grid = grid[:, : len(origin)]
        distances = np.linalg.norm(grid[:, None] - coordinates(scene)[:, :2], axis=2)
        at = grid[distances.min(axis=1).argmax()]
    taken = {element.family for element in scene.elements}
    family = next(k for k in itertools.count() if k not in taken)
    rest = origin if scene.box is None else tuple(np.mean(scene.box, axis=0).tolist())
    return _append(scene, Element(0, unused_label(scene), family, placed(at, rest)))


def clone(scene: Scene, original: Element, offset: Any) -> Scene:
    zero = (0.0,) * len(original.at)
    at = np.add(original.at, zero if offset is None else placed(offset, zero))
    founder = next(element for element in scene.elements if element.family == original.family)
    label = unused_label(scene, founder.label)
    return _append(scene, Element(0, label, original.family, tuple(at.tolist())))


def near_clones(scene: Scene, original: Element, count: int) -> Scene:
    """Clones set about the original like the seeds of a sunflower, so that none hides another."""
    drawn = np.array(original.at[:2])
    for _ in range(count):
        k = sum(element.family == original.family for element in scene.elements)
        angle, distance = k * GOLDEN_ANGLE, NEAR * scene.r * min(k, 40) ** 0.25
        at = drawn + distance * np.array([math.cos(angle), math.sin(angle)])[: len(drawn)]
        if scene.box:
            low, high = np.array(scene.box)[:, : len(drawn)]
            at = at.clip(low + (high - low) * 1e-9, high - (high - low) * 1e-9)
        scene = clone(scene, original, at - drawn)
    return scene


def _append(scene: Scene, element: Element) -> Scene:
    element = element._replace(id=max(old.id for old in scene.elements) + 1)
    return scene.replace(elements=(*scene.elements, element), selected=element.id)


def keeping_in_view(scene: Scene) -> Scene:
    """The scene, with its view fitted anew if a point is out of it."""
    is_seen = all(
        low <= x <= high
        for element in scene.elements
        for x, low, high in zip(element.at, *scene.view, strict=False)
    )
    return scene if is_seen else scene.replace(view=None)
