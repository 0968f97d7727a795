"""The `Scene` class: the checks that it has to pass, the edits that code can make, and its file."""

from __future__ import annotations

import itertools
import math
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .. import files, limits
from ..arguments import at_most, one_of, positive
from ..arrays import Floats
from ..distances import as_norm
from ..labels import kept_apart, position
from ..messages import brief, counted
from ..points import (
    as_box,
    as_points,
    column_names,
    merge_clones,
    named_by_text_column,
    require_inside,
)
from ..rules.catalogue import choose
from ..rules.rule import Rule
from .pane import Corners, Element, Pane, box_around, fitted_view, is_in_view, weigh_pane

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


FORMAT_VERSION = 2  # A file of version 1 does not state a norm, and always means norm 2.
# The type that each of these entries must have in a file.
KINDS: dict[str, Any] = {
    "r": int | float,
    "rules": list,
    "box": list | None,
    "view": list,
    "selected": int,
    "axioms": bool,
}


@dataclass(frozen=True, init=False, repr=False)
class Scene:
    """Labelled points with their clone families, and the rules to show on them.

    A scene never changes: `replace` makes another, and so does each edit in the Explorer.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict become the labels, as does a DataFrame's index or first column of text.
        Otherwise the points are called A, B, C and so on. A label that repeats gets a number.
        Equal points start out as one family of clones.
    r : float, default 1
        The length that the rules work with. Depending on the rule, it is the radius, the largest
        radius α, the bandwidth or the threshold.
    rules : str, callable, dict, or a list of one or two
        A function of the points, or one of "g_r", "f_nu", "uniform", "voronoi",
        "inverse_density", "cluster_average", "class_uniform" and "diffusion". Two rules are shown
        side by side. ``{"name": "f_nu", "nu": (a, b)}`` gives ν the shape of Beta(a, b).
    box : (lower corner, upper corner), optional
        The region that the Voronoi rule divides among the points, which must all stay inside it.
        If that rule is chosen and there is no box, one is fitted around the points.
    view : (lower corner, upper corner), optional
        The part of the plane that is drawn. By default it is fitted to the box or the points.
    norm : {2, 1, math.inf}, default 2
        How distance is measured. In the plane, the balls are then discs, diamonds or squares.
        "voronoi", "inverse_density" and "cluster_average" always use the Euclidean distance, and
        their titles say so if the scene has another norm.

    Attributes
    ----------
    elements : tuple
        Each point's `id`, `label`, `family` and coordinates `at`.
    selected : int
        The id of the point that the Explorer's buttons act on.
    axioms : bool
        Whether the Explorer shows the axioms.
    axes : tuple of str
        The names of the coordinates, if they came from a DataFrame.

    Raises
    ------
    ValueError
        If a point lies outside the box.

    Notes
    -----
    Points that lie in no plane are drawn along their two principal axes.

    Each rule has its own locality, which is the distance beyond which Axiom 6 says that a clone
    must have no effect. It is r for "class_uniform", and 2r for the other rules and your own.

    Examples
    --------
    >>> Scene([(0, 0), (1, 0)], r=2).points
    {'A': (0.0, 0.0), 'B': (1.0, 0.0)}
    """

    elements: tuple[Element, ...]
    r: float
    rules: tuple[Rule, ...]
    box: Corners | None
    view: Corners
    selected: int
    axioms: bool
    norm: float
    axes: tuple[str, ...]

    def __init__(
        self,
        points: Any,
        *,
        r: float = 1.0,
        rules: Any = ("g_r",),
        box: Any = None,
        view: Any = None,
        norm: float = 2,
    ) -> None:
        elements, axes = _as_elements(points)
        fields = _checked(elements, r, rules, box, view, 0, False, norm, axes)
        # A frozen dataclass forbids `self.r = ...`, so we write to the object's dict directly.
        vars(self).update(fields)

    def replace(self, **changes: Any) -> Scene:
        """Return a copy with some settings changed, checked as a new scene is.

        Parameters
        ----------
        **changes
            Any of the constructor's arguments, or `elements`, `selected` and `axioms`.
            ``view=None`` fits the view to the points.

        Returns
        -------
        Scene
            The copy. This scene stays as it is.

        Examples
        --------
        >>> cv.Scene([(0, 0), (1, 0)]).replace(r=2, rules="uniform")
        Scene(2 points, r=2, rules: uniform)
        """
        if "points" in changes:
            # New points get a newly fitted view, unless the caller gives a view too.
            elements, axes = _as_elements(changes.pop("points"))
            changes = {"elements": elements, "axes": axes, "view": None} | changes
        for name in changes:
            one_of(name, "Each setting to replace", ["points", *vars(self)])
        fields = vars(self) | changes
        # We bypass `__init__`, because it would give the points new ids and families.
        scene = object.__new__(type(self))
        vars(scene).update(_checked(**fields))
        return scene

    @property
    def points(self) -> dict[str, tuple[float, ...]]:
        """A dict from each label to its coordinates, which you can pass to any rule."""
        return {element.label: element.at for element in self.elements}

    @property
    def families(self) -> list[list[str]]:
        """The labels in each family of clones."""
        found: dict[int, list[str]] = {}
        for element in self.elements:
            found.setdefault(element.family, []).append(element.label)
        return list(found.values())

    def save(self, path: files.FilePath) -> None:
        """Write the scene to a JSON file.

        If the writing fails, an existing file of that name is left as it was. A file holds no
        code, so if a rule is a function of your own, only its name is saved.

        Parameters
        ----------
        path : str or path
            The file to write.

        Examples
        --------
        >>> Scene([(0, 0), (1, 0)]).save("scene.json")
        """
        files.write_json(path, to_document(self))

    @classmethod
    def load(cls, path: files.FilePath) -> Scene:
        """Read a file that `save` wrote or a widget downloaded, in this or any earlier release.

        Parameters
        ----------
        path : str or path
            The file to read.

        Returns
        -------
        Scene
            The scene that was saved.

        Raises
        ------
        ValueError
            If the file is damaged, of another kind, or from a newer release.

        Examples
        --------
        >>> Scene([(0, 0), (1, 0)]).save("scene.json")
        >>> Scene.load("scene.json")
        Scene(2 points, r=1, rules: g_r)
        """
        text = files.read_bytes(path)
        return from_document(files.open_envelope(text, "scene", FORMAT_VERSION))

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the scene and its weights.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Draw only the first rule's picture, without bars, into these axes of your own figure.

        Returns
        -------
        matplotlib Figure
            Its `savefig` writes SVG, PNG or PDF.

        Examples
        --------
        >>> Scene([(0, 0), (1, 0)]).plot().savefig("slide.svg")
        """
        from .picture import draw_stage, plot_panes

        if ax is not None:
            draw_stage(ax, pane(self, self.rules[0]))
            return cast("Figure", ax.figure)
        return plot_panes([pane(self, rule) for rule in self.rules])

    def __repr__(self) -> str:
        rules = ", ".join(rule.name for rule in self.rules)
        norm = "" if self.norm == 2 else f", norm={self.norm}"
        return f"Scene({counted(len(self.elements), 'point')}, r={self.r:g}{norm}, rules: {rules})"


def pane(scene: Scene, rule: Rule) -> Pane:
    """Weigh the scene by one rule, and return all that is needed to draw the result."""
    settings = (scene.r, scene.norm, scene.box, scene.view)
    return weigh_pane(Pane(scene.elements, *settings, rule, scene.selected, axes=scene.axes))


def coordinates(scene: Scene) -> Floats:
    return np.array([element.at for element in scene.elements])


def find(scene: Scene, point: Any) -> Element:
    """Find the element with this label. If there is none, read `point` as a position."""
    try:
        return scene.elements[position(point, tuple(scene.points))]
    except LookupError as error:
        raise ValueError(error.args[0]) from None


def _unused_labels(scene: Scene, like: str) -> Iterator[str]:
    """Labels for the clones of the point labelled `like`, such as "A2" or "poetry (2)"."""
    if like.isalpha() and len(like) <= 2:
        names = (f"{like}{number}" for number in itertools.count(2))
    else:  # We cut a very long name, to leave room for the number within the limit on labels.
        names = (f"{like[:400]} ({number})" for number in itertools.count(2))
    taken = scene.points
    return (name for name in names if name not in taken)


def _letters() -> Iterator[str]:
    """Yield A to Z, then AA, AB and so on, like the columns of a spreadsheet."""
    for length in itertools.count(1):
        for letters in itertools.product(string.ascii_uppercase, repeat=length):
            yield "".join(letters)


def _corners(array: Floats) -> Corners:
    return tuple(map(tuple, array.tolist()))


def _as_rules(rules: Any) -> tuple[Rule, ...]:
    if isinstance(rules, str) or not isinstance(rules, Sequence):
        rules = [rules]
    if len(rules) not in (1, 2):
        raise ValueError(f"rules must hold one rule, or two to set side by side, not {len(rules)}.")
    return tuple(map(choose, rules))


def _as_elements(points: Any) -> tuple[tuple[Element, ...], list[str]]:
    """The elements, and the names of their coordinates."""
    points = named_by_text_column(points)
    array, names = as_points(points)
    at_most(len(array), limits.MAX_SCENE_POINTS, "points in a scene", "g_r itself takes many more.")
    if names is None:
        labels = list(itertools.islice(_letters(), len(array)))
    else:
        labels = kept_apart([str(name) for name in names])
    # Points on the same site form a family. Families are numbered in order of first appearance.
    _, _, site_of = merge_clones(array)
    family_of_site: dict[int, int] = {}
    elements = []
    for i, site in enumerate(site_of.tolist()):
        if site not in family_of_site:
            family_of_site[site] = len(family_of_site)
        elements.append(Element(i, labels[i], family_of_site[site], tuple(array[i].tolist())))
    return tuple(elements), column_names(points)


def _checked(
    elements: Any,
    r: Any,
    rules: Any,
    box: Any,
    view: Any,
    selected: Any,
    axioms: Any,
    norm: Any,
    axes: Any,
) -> dict[str, Any]:
    """Check a scene's fields. Add a box if a rule needs one, and a view if there is none."""
    elements, r, rules = tuple(elements), positive(r, "r"), _as_rules(rules)
    _check_elements(elements)
    points, _ = as_points([element.at for element in elements])
    view = None if view is None else as_box(view, 2, "view")
    if box is None and any(rule.needs_box for rule in rules):
        box = box_around(points, r, view)
    if box is not None:
        box = as_box(box, points.shape[1])
        require_inside(points, box, [element.label for element in elements])
    ids = [element.id for element in elements]
    return {
        "elements": elements,
        "r": r,
        "rules": rules,
        "box": None if box is None else _corners(box),
        "view": _corners(fitted_view(points, r, box) if view is None else view),
        "selected": int(selected) if selected in ids else ids[-1],
        "axioms": bool(axioms),
        "norm": as_norm(norm),
        "axes": tuple(axes) if len(axes) == points.shape[1] else (),
    }


def _check_elements(elements: tuple[Element, ...]) -> None:
    if not elements:
        raise ValueError("A scene needs at least one point.")
    at_most(len(elements), limits.MAX_SCENE_POINTS, "points in a scene")
    at_most(len(elements[0].at), limits.MAX_SCENE_COORDINATES, "coordinates of a point in a scene")
    seen = set()
    for element in elements:
        label, longest = element.label, limits.MAX_LABEL_LENGTH
        if not isinstance(label, str) or not label.strip() or len(label) > longest:
            raise ValueError(f"A label is text of 1 to {longest} characters, not {brief(label)}.")
        if label in seen:
            raise ValueError(f"Two points are labelled {brief(label)}: give each its own name.")
        seen.add(label)


# These are the edits that code can make. The page makes its own, in widgets/static/edits.js. Each
# returns a new scene, so if an edit is refused, the old scene is still intact.


def move(scene: Scene, element: Element, to: Any) -> Scene:
    moved = element._replace(at=_completed(to, element.at))
    elements = [moved if old.id == moved.id else old for old in scene.elements]
    return scene.replace(elements=elements, selected=moved.id)


def clone(scene: Scene, original: Element, offset: Any) -> Scene:
    zero = (0.0,) * len(original.at)
    shift = zero if offset is None else _completed(offset, zero)
    return with_copies(scene, original, np.add([original.at], shift))


def with_copies(scene: Scene, original: Element, places: Floats) -> Scene:
    """Add a member of the original's family at each place, and select the last of them."""
    founder = next(element for element in scene.elements if element.family == original.family)
    ids = itertools.count(max(element.id for element in scene.elements) + 1)
    labels = _unused_labels(scene, founder.label)
    added = [Element(next(ids), next(labels), original.family, tuple(at)) for at in places.tolist()]
    return scene.replace(elements=(*scene.elements, *added), selected=added[-1].id)


def keeping_in_view(scene: Scene) -> Scene:
    """Return the scene, with its view fitted to the points again if one of them is out of sight."""
    return scene if is_in_view(coordinates(scene), scene.view) else scene.replace(view=None)


def _completed(at: Any, like: tuple[float, ...]) -> tuple[float, ...]:
    """Check a position. If it has only the two coordinates that are drawn, add those of `like`."""
    rows, _ = as_points([at], "The position")
    given = rows[0].tolist()
    if len(given) not in (len(like), min(2, len(like))):
        raise ValueError(f"The position has {counted(len(given), 'coordinate')}, not {len(like)}.")
    return (*given, *like[len(given) :])


def to_document(scene: Scene) -> dict[str, Any]:
    """The JSON document that a scene file holds."""
    body = {
        "points": [element._asdict() for element in scene.elements],
        "r": scene.r,
        "rules": [rule_in_json(rule) for rule in scene.rules],
        "box": scene.box,
        "view": scene.view,
        "selected": scene.selected,
        "axioms": scene.axioms,
        "norm": norm_in_json(scene.norm),
    }
    names = {"axes": scene.axes} if scene.axes else {}
    return files.envelope("scene", FORMAT_VERSION, body | names)


def rule_in_json(rule: Rule) -> dict[str, Any]:
    if rule.is_own:
        return {"name": rule.name, "own": True}
    return {"name": rule.name, "nu": rule.nu} if rule.takes_nu else {"name": rule.name}


def norm_in_json(norm: float) -> float | str:
    """Write an infinite norm as text, because JSON has no number for infinity."""
    return "inf" if norm == math.inf else norm


def from_document(document: dict[str, Any]) -> Scene:
    try:
        # Only `replace` accepts ids and families, so we start from a dummy and replace all of it.
        return Scene([0]).replace(**_read_fields(document))
    except (ValueError, TypeError) as error:
        raise ValueError(f"This scene file is damaged: {error}") from None


def _read_fields(document: dict[str, Any]) -> dict[str, Any]:
    """Read a scene's fields and check their types. `Scene` checks their values afterwards."""
    points = files.entry(document, "points", list)
    places, _ = as_points([files.entry(point, "at", list) for point in points])
    elements = [_read_element(point, at) for point, at in zip(points, places.tolist(), strict=True)]
    if len({element.id for element in elements}) < len(elements):
        raise ValueError("two points have the same id.")
    fields = {key: files.entry(document, key, kind) for key, kind in KINDS.items()}
    norm = files.entry(document, "norm", int | float | str) if document["version"] > 1 else 2
    axes = files.entry(document, "axes", list | tuple) if "axes" in document else ()
    if axes and (len(axes) != places.shape[1] or not all(isinstance(x, str) for x in axes)):
        raise ValueError("axes must hold a name for each coordinate.")
    return fields | {
        "elements": elements,
        "axes": axes,
        "norm": math.inf if norm == "inf" else norm,
    }


def _read_element(point: dict[str, Any], at: list[float]) -> Element:
    id, family = files.entry(point, "id", int), files.entry(point, "family", int)
    # The page uses these numbers too, and JavaScript's whole numbers are exact only up to 2**53.
    if not (0 <= id < 2**50 and 0 <= family < 2**50):
        raise ValueError("an id or a family is negative or too large.")
    return Element(id, files.entry(point, "label", str), family, tuple(at))
