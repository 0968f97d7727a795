"""The figures of `Explanation.plot`. They stand apart so that only drawing loads matplotlib."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..plotting import BLUE, GREY, INK, RED, colour, name_rows, new_figure, plain, tidy, with_fonts

AT_EACH_END = 10
PARTS_SHOWN = 12


def plot_tasks(tasks: pd.DataFrame, ranks: pd.DataFrame | None, r: float) -> Figure:
    """The tasks' weights; and the best models' ranks across radii, if the rule has a radius."""
    if ranks is None:
        figure = new_figure(6, 4.6)
        _draw_weights(figure.subplots(), tasks)
    else:
        figure = new_figure(11, 4.6)
        bars, lines = figure.subplots(1, 2)
        _draw_weights(bars, tasks)
        _draw_ranks(lines, ranks, r)
    return with_fonts(figure)


def _draw_weights(bars: Axes, tasks: pd.DataFrame) -> None:
    count, title = len(tasks), "The tasks"
    if len(tasks) > 3 * AT_EACH_END:
        tasks = pd.concat([tasks.head(AT_EACH_END), tasks.tail(AT_EACH_END)])
        title = f"The {AT_EACH_END} heaviest and lightest of {count} tasks"
        bars.axhline(AT_EACH_END - 0.5, color=GREY, linewidth=0.8, linestyle=":")
    own, rows = tasks["weight"] * tasks["its own"], range(len(tasks))
    bars.barh(rows, own, color=BLUE, label="its own")
    bars.barh(rows, tasks["weight"] - own, left=own, color=BLUE, alpha=0.35, label="shared")
    bars.axvline(1 / count, color=INK, linewidth=1, label="equal")
    name_rows(bars, tasks.index, 32)
    bars.set(xlabel="weight", title=title)
    bars.legend(frameon=False, loc="lower right", fontsize=9)
    tidy(bars)


def _draw_ranks(lines: Any, ranks: pd.DataFrame, r: float) -> None:
    for k, (_, row) in enumerate(ranks.iterrows()):
        lines.semilogx(row, color=colour(k), marker="o", markersize=3)
    for rank, names in ranks.groupby(ranks.columns[-1]).groups.items():
        text = plain(", ".join(map(str, names)), 22)
        lines.annotate(text, (ranks.columns[-1], rank), (6, -3), textcoords="offset points", size=8)
    lines.axvline(r, color=GREY, linewidth=0.8)
    lines.set_xticks(ranks.columns, [f"{radius:.3g}" for radius in ranks.columns])
    lines.minorticks_off()
    lines.yaxis.get_major_locator().set_params(integer=True)
    lines.set(xlabel="radius r", ylabel="rank", title="The best models across radii")
    lines.invert_yaxis()
    tidy(lines)


def plot_model(parts: pd.Series, row: pd.Series, is_lower_better: bool) -> Figure:
    """What each task did to one model. `row` is that model's in the rankings."""
    shown = parts.head(PARTS_SHOWN)
    if len(parts) > PARTS_SHOWN:
        rest = {f"{len(parts) - PARTS_SHOWN} other tasks": parts.iloc[PARTS_SHOWN:].sum()}
        shown = pd.concat([shown, pd.Series(rest)])
    figure = new_figure(8, 1.2 + 0.22 * len(shown))
    ax = figure.subplots()
    helps = (shown > 0) != is_lower_better
    ax.barh(range(len(shown)), shown, color=[BLUE if x else RED for x in helps])
    ax.axvline(0, color=INK, linewidth=1)
    name_rows(ax, shown.index)
    ax.set_title(f"{plain(row.name)}: rank {row['plain rank']:g} → {row['weighted rank']:g}")
    direction = " (lower is better)" if is_lower_better else ""
    ax.set_xlabel(f"change of its score against the field{direction}")
    tidy(ax)
    return with_fonts(figure)
