"""A scene as a still picture: for slides, and for a notebook that has not been run."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch, Polygon, Rectangle
from matplotlib.patheffects import withStroke

from ..arrays import Floats
from ..distances import SHAPES, pair_distances
from ..plotting import (
    GREY,
    INK,
    RED,
    colour,
    name_rows,
    new_figure,
    plain,
    plain_apart,
    tidy,
    with_fonts,
)
from ..rules.catalogue import SHAPES_OF_NU
from ..rules.lengths import about_length, about_units
from ..rules.voronoi import regions
from .pane import Element, Pane, fitted_view, in_plane, is_in_view
from .projection import lies_in_plane, links, projected
from .views import draw_landscapes, draw_voters, has_voters

MOST_ROWS = 40  # Of more, only the heaviest and the lightest get a bar.
INCHES_A_ROW = 0.19
LONGEST_NAME = 20
MEMBERS_LISTED = 3
SIDES = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])  # Where a name may go, the best place first.
CROWD = 60  # With more points, their dots are small.
FEW_POINTS = 15  # With more points, a name is drawn only where it covers nothing.
# For each kind of picture, the radii of the balls that are drawn around a point, in units of r.
BALLS = {"discs": (1.0,), "rings": (1.0, 0.75, 0.5, 0.25)}
# The corners of the unit ball, for the two norms in which it is a polygon.
CORNERS = {
    1: np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]),
    np.inf: np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]),
}


def plot_panes(panes: Sequence[Pane], managed: bool = True) -> Figure:
    """Draw one rule with its bars beside its picture, or two rules with their bars below."""
    bars_height = 0.6 + INCHES_A_ROW * min(len(_rows(panes[0].elements)), MOST_ROWS)
    if len(panes) == 1:
        figure = new_figure(9, max(3.7, bars_height), managed)
        axes = [figure.subplots(1, 2, width_ratios=[3, 2])]
    else:
        figure = new_figure(9, 3.6 + bars_height, managed)
        # Each row is laid out by itself, or long names beside the bars would narrow the pictures.
        rows: Any = figure.subfigures(2, 1, height_ratios=[3.4, bars_height + 0.2])
        stages, charts = rows[0].subplots(1, 2), rows[1].subplots(1, 2)
        axes = list(zip(stages, charts, strict=True))
    for pane, (stage, chart) in zip(panes, axes, strict=True):
        draw_stage(stage, pane)
        _draw_bars(chart, pane)
    if panes[0].show == "landscape" and lies_in_plane(panes[0].points):
        draw_landscapes([stage for stage, _ in axes], panes)
    return with_fonts(figure)


def draw_stage(ax: Axes, pane: Pane, marked: Sequence[str] = ()) -> None:
    """Draw the points over their rule's picture, and a ring around those labelled in `marked`."""
    colours = [colour(element.family) for element in pane.elements]
    remarks = _remarks(pane)
    ax.set_title(_title(pane), fontsize=11)
    if not lies_in_plane(pane.points):
        pane, shown = _draw_projection(ax, pane)
        remarks.append(shown)
    elif pane.show == "votes" and has_voters(pane):
        draw_voters(ax, pane)
    elif pane.show != "landscape" or pane.points.shape[1] == 1:
        _draw_own_picture(ax, pane, colours)
    points, box = in_plane(pane.points), None if pane.box is None else np.array(pane.box)
    if pane.has_ring:
        (centre,) = points[[element.id == pane.selected for element in pane.elements]]
        ring = {"fill": False, "edgecolor": GREY, "linestyle": "--"}
        ax.add_patch(_ball(pane, centre, pane.rule.locality * pane.r, pane.norm, **ring))
    if box is not None:
        low, high = in_plane(box)
        ax.add_patch(Rectangle(tuple(low), *(high - low), fill=False, edgecolor=GREY))
    x, y = points.T
    ax.scatter(x, y, c=colours, s=70 if len(x) <= CROWD else 22, edgecolors="white", zorder=3)
    is_marked = [element.label in marked for element in pane.elements]
    ax.scatter(
        x[is_marked], y[is_marked], s=330, facecolors="none", edgecolors=RED, linestyles="--"
    )

    is_seen = is_in_view(pane.points, pane.view)
    (left, bottom), (right, top) = pane.view if is_seen else fitted_view(pane.points, pane.r, box)
    _draw_names(ax, pane, width=right - left)
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", facecolor="#f5f6f7")
    ax.spines[:].set_visible(False)
    _draw_scale(ax, pane, remarks)


def _remarks(pane: Pane) -> list[str]:
    rule, of_length = pane.rule, []
    if pane.weights is not None and rule.length:
        norm, votes = rule.norm_in(pane.norm), rule.sharing is not None
        of_length = about_length(
            pane.points, pane.weights.values, pane.r, norm=norm, has_voters=votes
        )
    return [*of_length, *about_units(pane.points, pane.axes)]


def _draw_projection(ax: Axes, pane: Pane) -> tuple[Pane, str]:
    """Draw the links. Return the pane as it is drawn, and a sentence on how much that shows."""
    points, share = projected(pane.points)
    found = links(pane)
    if pane.rule.picture == "graph":
        is_joined = pair_distances(pane.points, pane.rule.norm_in(pane.norm)) <= pane.r
        ax.add_collection(
            LineCollection(list(points[np.argwhere(np.triu(is_joined, 1))]), color=GREY)
        )
    shares = np.array([shared for *_, shared in found])
    thinning = min(1, (30 / max(len(found), 1)) ** 0.5)
    lines = LineCollection(
        [points[[i, j]] for i, j, _ in found],
        colors=[("#3b5b8c", 0.1 + 0.6 * shared) for shared in shares],
        linewidths=0.4 + 6 * thinning * shares,
    )
    ax.add_collection(lines)
    elements = [e._replace(at=tuple(at)) for e, at in zip(pane.elements, points, strict=True)]
    view = tuple(map(tuple, fitted_view(points, 0.1 * float(np.ptp(points)), None)))
    said = f"The picture shows {share:.0%} of the spread in {pane.points.shape[1]} dimensions."
    said += " Lines join points that share voters." if found else ""
    return pane._replace(elements=tuple(elements), box=None, view=view, axes=()), said


def _draw_scale(ax: Axes, pane: Pane, remarks: list[str]) -> None:
    """Numbers along the foot, and up the side too if the coordinates have names."""
    across, up = (*(plain(name) for name in pane.axes[:2]), "", "")[:2]
    lines = [across, *textwrap.wrap(plain(" ".join(remarks), 500), 70)]
    ax.set_xlabel("\n".join(filter(None, lines)), fontsize=8)
    ax.set_ylabel(up, fontsize=8)
    ax.tick_params(labelsize=8, length=0, labelcolor=GREY)
    if not up:
        ax.set_yticks([])


def _draw_own_picture(ax: Axes, pane: Pane, colours: list[str]) -> None:
    _draw_balls(ax, pane, colours)
    if pane.rule.picture == "regions" and pane.box and pane.points.shape[1] <= 2:
        for outline, fill in zip(_outlines(pane.points, np.array(pane.box)), colours, strict=True):
            ax.add_patch(Polygon(outline, facecolor=(fill, 0.22), edgecolor=GREY))
    if pane.rule.picture == "graph":
        is_joined = pair_distances(pane.points, pane.rule.norm_in(pane.norm)) <= pane.r
        edges = np.argwhere(np.triu(is_joined, 1))
        ax.add_collection(LineCollection(list(in_plane(pane.points)[edges]), color=GREY))


def _draw_balls(ax: Axes, pane: Pane, colours: list[str]) -> None:
    norm = pane.rule.norm_in(pane.norm)
    opacity = 0.13 if pane.rule.picture == "discs" else 0.05
    family_sizes = Counter(element.family for element in pane.elements)
    for element, centre, edge in zip(pane.elements, in_plane(pane.points), colours, strict=True):
        # The balls of a large family are fainter, or together they would make a dark blot.
        fill = ("#3b5b8c", opacity * min(1, MEMBERS_LISTED / family_sizes[element.family]) ** 0.8)
        for share in BALLS.get(pane.rule.picture, ()):
            rim = edge if share == 1 else "none"
            ax.add_patch(_ball(pane, centre, share * pane.r, norm, facecolor=fill, edgecolor=rim))


def _ball(pane: Pane, centre: Floats, radius: float, norm: float, **style: Any) -> Patch:
    x, y = centre
    if pane.points.shape[1] == 1:
        return Rectangle((x - radius, -0.2 * pane.r), 2 * radius, 0.4 * pane.r, **style)
    if norm == 2:
        return Circle((x, y), radius, **style)
    return Polygon(centre + radius * CORNERS[norm], **style)


def _outlines(points: Floats, box: Floats) -> list[Floats]:
    """Find the corners of each point's Voronoi region."""
    if points.shape[1] == 1:  # An interval would be invisible, so we widen the line to a band.
        height = np.ptp(box) / 20
        points, box = in_plane(points), np.hstack([box, [[-height], [height]]])
    return regions(points, box)


def _draw_names(ax: Axes, pane: Pane, width: float) -> None:
    """Label the points. Each tag goes on the side of its points where it covers the least."""
    points = in_plane(pane.points)
    letter = width / 48  # About how wide a letter is, in the scene's units.
    taken = [shapely.multipoints(points).buffer(0.6 * letter)]
    for text, members in _tags(pane, too_close=3 * letter):
        low, high = points[members].min(axis=0), points[members].max(axis=0)
        half = letter * np.array([len(text) / 2, 0.8])
        reach = (high - low) / 2 + half + 0.7 * letter
        centres = (low + high) / 2 + reach * SIDES
        boxes = shapely.box(*(centres - half).T, *(centres + half).T)
        covered = [shapely.area(shapely.intersection(box, taken)).sum() for box in boxes]
        side = int(np.argmin(covered))
        if covered[side] > 0 and len(points) > FEW_POINTS:
            continue
        taken.append(boxes[side])
        x, y = centres[side]
        tag = ax.text(x, y, text, color=INK, weight="bold", ha="center", va="center")
        tag.set_path_effects([withStroke(linewidth=2.5, foreground="white")])
        tag.set_in_layout(False)  # Otherwise a name at the edge would shrink the picture.


def _tags(pane: Pane, too_close: float) -> Iterator[tuple[str, list[int]]]:
    """Yield each tag with its points. Close members of a family share one: "A, A2" or "A +3"."""
    points, waiting = in_plane(pane.points), list(range(len(pane.elements)))
    short = plain_apart([element.label for element in pane.elements], LONGEST_NAME)
    while waiting:
        first = waiting[0]
        is_near = np.linalg.norm(points - points[first], axis=1) < too_close
        family = pane.elements[first].family
        members = [i for i in waiting if is_near[i] and pane.elements[i].family == family]
        names = [short[i] for i in members]
        yield ", ".join(names) if len(names) <= 2 else f"{names[0]} +{len(names) - 1} more", members
        waiting = [i for i in waiting if i not in members]


def _title(pane: Pane) -> str:
    """Name the rule, and the settings that its weights depend on."""
    rule, dimension = pane.rule, pane.points.shape[1]
    parts = [plain(rule.title)]
    if rule.length:
        parts.append(f"{rule.length} = {pane.r:.6g}")
    if rule.takes_nu:
        names = {shape: name for name, shape in SHAPES_OF_NU.items()}
        a, b = rule.nu
        parts.append("ν: " + names.get(rule.nu, f"Beta({a:g}, {b:g})"))
    if pane.norm != 2 and not rule.takes_norm:
        parts.append("Euclidean")
    elif pane.norm != 2 and rule.length:
        parts.append(SHAPES[pane.norm])
    if dimension > 2:
        parts.append(f"in {dimension}-D")
    return ", ".join(parts)


def _rows(elements: Sequence[Element]) -> list[tuple[str, list[Element]]]:
    """List the name of each bar, and the elements whose weights it adds up.

    A family of clones gets one bar for its total. In a small family, each member gets one too.
    """
    families: dict[int, list[Element]] = {}
    for element in elements:
        families.setdefault(element.family, []).append(element)
    rows = []
    for members in families.values():
        if len(members) > 1:
            rows.append((f"{members[0].label}'s family of {len(members)}", members))
        if len(members) <= MEMBERS_LISTED:
            rows += [(member.label, [member]) for member in members]
    return rows


def _draw_bars(ax: Axes, pane: Pane) -> None:
    """Draw the weights as bars. A family's bar is made of one piece for each member."""
    if pane.weights is None:
        ax.text(0, 0.5, plain(pane.problem, 200), wrap=True, color=RED)
        ax.set_axis_off()
        return
    rows = _rows(pane.elements)
    family_sizes = Counter(element.family for element in pane.elements)
    title, digits = "weight (line: under the uniform rule)", 3
    if len(rows) > MOST_ROWS:
        weights = pane.weights
        rows.sort(key=lambda row: -sum(weights[member.label] for member in row[1]))
        title += f"\nthe {MOST_ROWS // 2} heaviest and lightest of {len(rows)}"
        rows, digits = rows[: MOST_ROWS // 2] + rows[-MOST_ROWS // 2 :], 4
    for row, (_, members) in enumerate(rows):
        shares = np.array([pane.weights[member.label] for member in members])
        starts = shares.cumsum() - shares  # Each piece starts where the one before it ends.
        fill = colour(members[0].family)
        ax.barh(row, shares, height=0.7, left=starts, color=fill, edgecolor="white", lw=0.6)
        uniform = len(members) / len(pane.elements)
        ax.plot([uniform] * 2, [row - 0.45, row + 0.45], color=INK, linewidth=1.3)
        is_whole_family = len(members) == family_sizes[members[0].family]
        was = pane.was[members[0].id] if pane.was and is_whole_family else None
        text = f"{shares.sum():.{digits}f}" + ("" if was is None else f", was {was:.3f}")
        ax.text(1.02, row, text, transform=ax.get_yaxis_transform(), va="center", size=9)
    name_rows(ax, [name for name, _ in rows], LONGEST_NAME + 4)
    ax.set_ylim(bottom=max(len(rows), 6) - 0.4)  # A few bars would otherwise be very thick.
    ax.set_xlabel(title)
    tidy(ax)
