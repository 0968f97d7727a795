"""The Explorer's votes and landscape, for its still picture. The page draws the live ones."""

import time
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Wedge
from matplotlib.ticker import MaxNLocator
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..distances import METRICS
from ..plotting import INK, colour, plain
from .pane import Pane, in_plane, weigh_pane

VOTERS_ACROSS = 40
MOST_SLICES = 5000  # More could not be told apart.
SECONDS_A_MAP = 0.5  # Once a map has taken this long, no finer one is begun.
HOLLOWS_TO_HEIGHTS = LinearSegmentedColormap.from_list(
    "landscape", ["#34428f", "#3480b8", "#6ec1c0", "#c7e8b7", "#fffad6"]
)


def has_voters(pane: Pane) -> bool:
    return pane.rule.picture in ("discs", "regions") and pane.points.shape[1] <= 2


def draw_voters(ax: Axes, pane: Pane) -> None:
    """Draw each voter of a lattice as a pie, with a slice for every point that it votes for."""
    points, dimension = pane.points, pane.points.shape[1]
    low, high = in_plane(np.array(pane.box or pane.view))
    spacing = (high[0] - low[0]) / VOTERS_ACROSS
    heights = np.arange(low[1], high[1], spacing)[:100] + spacing / 2
    rows = heights if dimension == 2 else [-spacing, 0, spacing]
    voters = np.array(
        [(x + spacing / 2, y) for y in rows for x in np.arange(low[0], high[0], spacing)]
    )
    distances = cdist(voters[:, :dimension], points, METRICS[pane.rule.norm_in(pane.norm)])
    reach = pane.r if pane.rule.picture == "discs" else distances.min(axis=1, keepdims=True)
    votes_for = distances <= reach
    stride = 1 + votes_for.sum() // MOST_SLICES
    slices, colours = [], []
    for voter, chosen in zip(voters[::stride], votes_for[::stride], strict=True):
        angles = np.linspace(90, 450, chosen.sum() + 1)
        for k, index in enumerate(np.flatnonzero(chosen)):
            slices.append(Wedge(voter, 0.41 * spacing, angles[k], angles[k + 1]))
            colours.append(colour(pane.elements[index].family))
    ax.add_collection(PatchCollection(slices, facecolors=colours, linewidths=0))


def draw_landscapes(stages: Sequence[Axes], panes: Sequence[Pane]) -> None:
    """Map what the selected point would weigh at each place, on one scale for all the rules."""
    surveys = [_survey(pane) for pane in panes]
    weights = np.concatenate([values[np.isfinite(values)] for *_, values in surveys])
    if len(weights) == 0:
        return
    levels = MaxNLocator(14).tick_values(weights.min() - 1e-3, weights.max() + 1e-3)
    selected = next(e for e in panes[0].elements if e.id == panes[0].selected)
    title = f"what {plain(selected.label, 20)} would weigh"
    for ax, (xs, ys, values) in zip(stages, surveys, strict=True):
        if len(ys) == 1:  # On the line, the landscape is seen from the side.
            side = ax.inset_axes((0, 0.62, 1, 0.38), sharex=ax, facecolor="none")
            side.plot(xs, values[0], color=INK)
            side.set(ylim=(levels[0], levels[-1]), ylabel=title)
            continue
        # A plain often lies exactly on a level, and rounding must not cut it into islands.
        lowered = values - (levels[1] - levels[0]) / 100
        bands = ax.contourf(
            xs, ys, lowered, levels, cmap=HOLLOWS_TO_HEIGHTS, extend="min", zorder=0
        )
        ax.contour(xs, ys, lowered, levels, colors=INK, alpha=0.3, linewidths=0.5, zorder=0)
        if ax is stages[-1]:
            ax.figure.colorbar(bands, ax=list(stages), label=title, shrink=0.8)


def _survey(pane: Pane) -> tuple[Floats, Floats, Floats]:
    """The x and y of a grid, and the selected point's weight at each of its places."""
    index = [element.id for element in pane.elements].index(pane.selected)
    selected = pane.elements[index]
    low, high = in_plane(np.array(pane.box or pane.view))

    def weight_at(x: float, y: float) -> float:
        moved = selected._replace(at=(x, y, *selected.at[2:])[: len(selected.at)])
        elements = (*pane.elements[:index], moved, *pane.elements[index + 1 :])
        weights = weigh_pane(pane._replace(elements=elements)).weights
        return np.nan if weights is None else weights.values[index]

    is_on_line = len(selected.at) == 1
    for rows in (2, 6, 14, 28):
        start = time.perf_counter()
        xs = np.linspace(low[0], high[0], 8 * rows if is_on_line else rows * 3 // 2)
        ys = np.zeros(1) if is_on_line else np.linspace(low[1], high[1], rows)
        values = np.array([[weight_at(x, y) for x in xs] for y in ys])
        if time.perf_counter() - start > SECONDS_A_MAP:
            break
    return xs, ys, values
