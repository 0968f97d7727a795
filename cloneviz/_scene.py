"""What a widget shows and a file stores."""

from __future__ import annotations

import copy
import itertools
import string
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _files
from ._arrays import Floats
from ._checks import at_most, brief, positive
from ._points import as_box, as_points, merge_clones, require_inside
from ._rules.catalogue import RuleChoice, choose
from ._weights import position

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 1
MAX_POINTS = 500
MAX_COORDINATES = 2_000
MAX_LABEL = 500
MAX_FILE_BYTES = 40_000_000
ASPECT = 1.5  # Of a fitted view.

Corners = tuple[tuple[float, ...], ...]


class Element(NamedTuple):
    id: int
    label: str
    family: int  # Clones keep the family of the point that they were made from.
    at: tuple[float, ...]


class Scene:
    """Labelled points, their clone families, the rules to show, the box and the view.

    A scene never changes; the Explorer makes a new one at each edit. `r` is the length that
    the rules take (radius, α, bandwidth or threshold). Equal points start as one family.

    >>> Scene([(0, 0), (1, 0)], r=2).points
    {'A': (0.0, 0.0), 'B': (1.0, 0.0)}
    """

    elements: tuple[Element, ...]
    r: float
    rules: tuple[RuleChoice, ...]
    box: Corners | None
    view: Corners
    selected: int
    axioms: bool

    def __init__(
        self,
        points: Any,
        *,
        r: float = 1.0,
        rules: Any = ("g_r",),
        box: Any = None,
        view: Any = None,
    ) -> None:
        array, names = as_points(points)
        at_most(len(array), MAX_POINTS, "points in a scene", "g_r itself takes many more.")
        labels = itertools.islice(_letters(), len(array)) if names is None else map(str, names)
        families: dict[int, int] = {}
        self.elements = tuple(
            Element(i, label, families.setdefault(site, len(families)), tuple(at))
            for i, (label, site, at) in enumerate(
                zip(labels, merge_clones(array)[2].tolist(), array.tolist(), strict=True)
            )
        )
        self.box, self.selected, self.axioms = None, 0, False
        vars(self).update(vars(self._with(r=r, rules=rules, box=box, view=view)))

    @property
    def points(self) -> dict[str, tuple[float, ...]]:
        """Label → coordinates, ready for any rule."""
        return {element.label: element.at for element in self.elements}

    @property
    def families(self) -> list[list[str]]:
        """The labels in each family of clones."""
        found: dict[int, list[str]] = {}
        for element in self.elements:
            found.setdefault(element.family, []).append(element.label)
        return list(found.values())

    def save(self, path: _files.FilePath) -> None:
        """Write versioned JSON. Of a rule that is your own function, only the name is kept."""
        _files.write_json(path, to_document(self))

    @classmethod
    def load(cls, path: _files.FilePath) -> Scene:
        """Read a file that `save` wrote or the Explorer downloaded."""
        return from_text(_files.read_bytes(path, MAX_FILE_BYTES))

    def plot(self) -> Figure:
        """The scene and its weights as a figure; `savefig` writes it as SVG, PNG or PDF."""
        from ._plots.scene import plot_scene

        return plot_scene(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and vars(self) == vars(other)

    def __repr__(self) -> str:
        rules = ", ".join(rule.name for rule in self.rules)
        return f"Scene({len(self.elements)} points, r={self.r:g}, rules: {rules})"

    def _with(self, **changes: Any) -> Scene:
        """A checked copy with these changes. `view=None` fits the view to the points."""
        scene = copy.copy(self)
        vars(scene).update(changes)
        scene.r, scene.rules = positive(scene.r, "r"), _as_rules(scene.rules)
        _check_elements(scene.elements)
        points = coordinates(scene)
        if scene.box is None and any(rule.about.picture == "regions" for rule in scene.rules):
            low, high = points.min(axis=0) - scene.r, points.max(axis=0) + scene.r
            if scene.view is not None:
                view = _as_view(scene.view)[:, : points.shape[1]]
                inner = view + np.ptp(view, axis=0) * [[0.03], [-0.03]]
                low[:2], high[:2] = np.minimum(low[:2], inner[0]), np.maximum(high[:2], inner[1])
            scene.box = _corners(np.array([low, high]))
        if scene.box is not None:
            box = as_box(scene.box, points.shape[1])
            require_inside(points, box, list(scene.points))
            scene.box = _corners(box)
        if "view" in changes:
            scene.view = _corners(_fitted(scene) if scene.view is None else _as_view(scene.view))
        if all(element.id != scene.selected for element in scene.elements):
            scene.selected = scene.elements[-1].id
        return scene


def coordinates(scene: Scene) -> Floats:
    return np.array([element.at for element in scene.elements])


def in_plane(points: Floats) -> Floats:
    """What is drawn: the first two coordinates, with a line along the x axis."""
    return points[:, :2] if points.shape[1] > 1 else np.hstack([points, 0 * points])


def find(scene: Scene, point: Any) -> Element:
    """An element by its label, else by its position."""
    try:
        return scene.elements[position(point, tuple(scene.points))]
    except LookupError as error:
        raise ValueError(error.args[0]) from None


def unused_label(scene: Scene, like: str | None = None) -> str:
    """The next letter, or a name for a clone of `like`."""
    pattern = "{}{}" if like and like.isalpha() and len(like) <= 2 else "{} ({})"
    names = (pattern.format(like[:400], k) for k in itertools.count(2)) if like else _letters()
    taken = scene.points
    return next(name for name in names if name not in taken)


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_uppercase, repeat=length))


def _corners(array: Floats) -> Corners:
    return tuple(map(tuple, array.tolist()))


def _as_view(view: Any) -> Floats:
    return as_box(view, 2, "view")


def _as_rules(rules: Any) -> tuple[RuleChoice, ...]:
    if isinstance(rules, str) or not isinstance(rules, Sequence):
        rules = [rules]
    if len(rules) not in (1, 2):
        raise ValueError(f"rules must hold one rule, or two to set side by side, not {len(rules)}.")
    return tuple(map(choose, rules))


def _check_elements(elements: tuple[Element, ...]) -> None:
    if not elements:
        raise ValueError("A scene needs at least one point.")
    at_most(len(elements), MAX_POINTS, "points in a scene")
    at_most(len(elements[0].at), MAX_COORDINATES, "coordinates a point in a scene")
    seen = set()
    for element in elements:
        label = element.label
        if not isinstance(label, str) or not label.strip() or len(label) > MAX_LABEL:
            raise ValueError(f"A label is text of 1 to {MAX_LABEL} characters, not {brief(label)}.")
        if label in seen:
            raise ValueError(f"Two points are labelled {brief(label)}: give each its own name.")
        seen.add(label)


def _fitted(scene: Scene) -> Floats:
    if scene.box is None:
        shown, margin = in_plane(coordinates(scene)), 1.35 * scene.r
    else:
        shown = in_plane(np.array(scene.box))
        margin = 0.04 * np.ptp(shown, axis=0).max()
    centre = (shown.min(axis=0) + shown.max(axis=0)) / 2
    width, height = np.ptp(shown, axis=0) + 2 * max(margin, 1e-12 * np.abs(centre).max())
    half = np.array([ASPECT, 1]) * max(height, width / ASPECT) / 2
    return np.array([centre - half, centre + half])


def to_document(scene: Scene) -> dict[str, Any]:
    body = {
        "points": [element._asdict() for element in scene.elements],
        "r": scene.r,
        "rules": [
            {"name": rule.name}
            | ({"own": True} if rule.is_own else {"nu": rule.nu} if rule.about.takes_nu else {})
            for rule in scene.rules
        ],
        "box": scene.box,
        "view": scene.view,
        "selected": scene.selected,
        "axioms": scene.axioms,
    }
    return _files.envelope("scene", FORMAT_VERSION, body)


def from_text(text: str | bytes) -> Scene:
    at_most(len(text), MAX_FILE_BYTES, "bytes in a scene")
    document, entry = _files.open_envelope(text, "scene", FORMAT_VERSION), _files.entry
    try:
        points = entry(document, "points", list)
        scene = Scene([entry(point, "at", list) for point in points])
        elements = tuple(
            Element(entry(p, "id", int), entry(p, "label", str), entry(p, "family", int), plain.at)
            for p, plain in zip(points, scene.elements, strict=True)
        )
        if len({element.id for element in elements}) < len(elements):
            raise ValueError("two points have the same id.")
        if not all(0 <= n < 2**50 for e in elements for n in (e.id, e.family)):
            raise ValueError("an id or a family is negative or too large.")
        kinds: dict[str, Any] = {"r": int | float, "rules": list, "box": list | None, "view": list}
        kinds |= {"selected": int, "axioms": bool}
        return scene._with(elements=elements, **{k: entry(document, k, kinds[k]) for k in kinds})
    except (ValueError, TypeError) as error:
        raise ValueError(f"This scene file is damaged: {error}") from None
