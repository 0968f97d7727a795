"""Estimators' error, coverage and bias, with a column of panels for each dimension."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, NullLocator
from scipy.special import betaincinv, ndtri

from ..messages import counted
from ..plotting import GREY, INK, colour, new_figure, plain, tidy, with_fonts

LABELS = {
    "samples": "samples per ball",
    "radii": "number of radii",
    "seconds": "seconds a call",
    "error": "root mean squared error",
    "covered": "runs inside their bars",
}
Z_95 = ndtri(0.975)  # A 95% interval reaches this many standard errors to each side.


def plot_errors(table: pd.DataFrame, runs: pd.DataFrame, confidence: float, ax: Any) -> Figure:
    """One line for each estimator, or for each scene if there is only one. Bands hold 95%."""
    if (table["n"] > 1).any():  # A single point has no error, which a log scale cannot show.
        table = table[table["n"] > 1]
        runs = runs[runs["scene"].isin(table["scene"])]
    rows = [("samples", "error"), ("seconds", "error")]
    if table["radii"].nunique() > 1:
        rows.insert(1, ("radii", "error"))
    if runs["covered"].notna().any():
        rows.append(("samples", "covered"))
    dimensions = sorted(set(table["dimension"]))
    grid = _grid(ax, len(rows), len(dimensions))
    by = "estimator" if table["estimator"].nunique() > 1 else "scene"
    styles = _styles(table[by])
    legend: dict[str, Artist] = {plain(x): Line2D([], [], **style) for x, style in styles.items()}
    for panels, (x, y) in zip(grid, rows, strict=False):
        # While one kind of effort varies, we hold the other at its largest value.
        varied, held = ("radii", "samples") if x == "radii" else ("samples", "radii")
        for panel, dimension in zip(panels, dimensions, strict=True):
            shown = _at_largest(runs[runs["dimension"] == dimension], held)
            judged = _at_largest(table[table["dimension"] == dimension], held)
            for name, own in shown.groupby(by, sort=False):
                summary = _summary(own, varied)
                _band(panel, summary[x, ""], summary[y], styles[name])
                biased = judged[varied][judged["biased"] & (judged[by] == name)]
                marked = summary[summary[varied, ""].isin(biased)]
                if len(marked) and (x, y) == (varied, "error"):
                    places = marked[x, ""], marked["error", "middle"]
                    (cross,) = panel.plot(*places, "x", color=INK, markersize=8)
                    legend["biased beyond chance"] = cross
            _label_x(panel, x, table)
            if y == "error":
                panel.set_yscale("log")
            else:
                panel.axhline(confidence, linestyle=":", color=INK)
        panels[0].set_ylabel(LABELS[y])
        if y == "error":
            for panel in panels:
                _tick_a_narrow_range(panel.yaxis, widest=100)
    return _finished(grid, dimensions, legend, is_ours=ax is None)


def plot_bias(table: pd.DataFrame, ax: Any) -> Figure:
    """One row of panels for each estimator, with one line for each scene. Bands hold 95%."""
    dimensions = sorted(set(table["dimension"]))
    estimators = list(dict.fromkeys(table["estimator"]))
    grid = _grid(ax, len(estimators), len(dimensions))
    styles = _styles(table["scene"])
    legend: dict[str, Artist] = {plain(x): Line2D([], [], **style) for x, style in styles.items()}
    # Averaging over more radii leaves the bias as it is, and measures it more precisely.
    table = _at_largest(table, "radii")
    for panels, estimator in zip(grid, estimators, strict=False):
        for panel, dimension in zip(panels, dimensions, strict=True):
            panel.axhline(0, color=GREY, linewidth=0.8)
            shown = table[(table["estimator"] == estimator) & (table["dimension"] == dimension)]
            for name, own in shown.groupby("scene", sort=False):
                k, bias, margin = own["samples"], own["signed_bias"], Z_95 * own["standard_error"]
                band = pd.DataFrame({"low": bias - margin, "middle": bias, "high": bias + margin})
                _band(panel, k, band, styles[name])
                # A guide that started from mere noise would suggest a trend where none is known.
                if abs(bias.iloc[0]) > margin.iloc[0]:
                    between = np.geomspace(k.min(), k.max())
                    guide = bias.iloc[0] * k.min() / between
                    (line,) = panel.plot(between, guide, ":", color=INK, linewidth=1)
                    legend["falling like 1/samples"] = line
            _label_x(panel, "samples", table)
        who = f"{plain(estimator, 24)}\n" if len(estimators) > 1 else ""
        panels[0].set_ylabel(f"{who}bias of the heaviest point")
    return _finished(grid, dimensions, legend, is_ours=ax is None)


def _grid(ax: Any, rows: int, columns: int) -> Any:
    if ax is None:
        figure = new_figure(1.8 + 2.6 * columns, max(0.9 + 2.1 * rows, 3.4))
        return figure.subplots(rows, columns, sharey="row", squeeze=False)
    given = np.ravel(ax)
    fills_whole_rows = len(given) / columns in range(1, rows + 1)
    if not fills_whole_rows or not all(isinstance(x, Axes) for x in given):
        raise ValueError(
            f"ax must be Axes in {counted(columns, 'column')}, one for each dimension, "
            f"and at most {counted(rows, 'row')}."
        )
    return given.reshape(-1, columns)


def _styles(names: pd.Series) -> dict[Any, dict[str, Any]]:
    return {
        name: {"color": colour(k), "marker": "osD^vP"[k % 6], "markersize": 4}
        for k, name in enumerate(dict.fromkeys(names))
    }


def _at_largest(rows: pd.DataFrame, effort: str) -> pd.DataFrame:
    """Keep the rows in which this effort is largest, or all of them if it was never set."""
    return rows[rows[effort].isna() | (rows[effort] == rows[effort].max())]


def _summary(runs: pd.DataFrame, effort: str) -> pd.DataFrame:
    """For each value of the effort: the time, and the error and coverage with their intervals."""
    rows = []
    for value, own in runs.groupby(effort):
        squares = own["rmse"] ** 2
        # The scenes are fixed, so only the spread within each is uncertain.
        spread = squares.groupby(own["scene"]).var().mean() ** 0.5 / len(own) ** 0.5
        rmse, factor = squares.mean() ** 0.5, np.exp(spread / max(squares.mean(), 1e-300))
        error = np.maximum([rmse / factor, rmse, rmse * factor], 1e-16)
        hits, misses = (own["covered"] == 1).sum(), (own["covered"] == 0).sum()
        low, high = betaincinv(hits + 0.5, misses + 0.5, [0.025, 0.975])  # Jeffreys's interval.
        share = own["covered"].mean()
        covered = np.minimum(low, share), share, np.maximum(high, share)
        rows.append([value, own["seconds"].median(), *error, *covered])
    bands = [(name, end) for name in ("error", "covered") for end in ("low", "middle", "high")]
    columns = pd.MultiIndex.from_tuples([(effort, ""), ("seconds", ""), *bands])
    return pd.DataFrame(rows, columns=columns)


def _band(panel: Axes, x: pd.Series, y: Any, style: dict[str, Any]) -> None:
    panel.plot(x, y["middle"], **style)
    panel.fill_between(x, y["low"], y["high"], color=style["color"], alpha=0.15, linewidth=0)


def _label_x(panel: Axes, x: str, table: pd.DataFrame) -> None:
    label = LABELS[x]
    if table["radii"].notna().any():
        held, noun = ("samples", "k") if x == "radii" else ("radii", "M")
        label += f", at {noun} = {int(table[held].max()):,}"
    panel.set(xscale="log", xlabel=label)
    if x == "seconds":
        panel.xaxis.set_major_formatter("{x:g}")
        _tick_a_narrow_range(panel.xaxis, widest=20)
    else:
        values = sorted(set(table[x]))
        panel.set_xticks(values, [f"{value:,}" for value in values])
        panel.xaxis.set_minor_locator(NullLocator())
    tidy(panel)


def _tick_a_narrow_range(axis: Axis, widest: float) -> None:
    """Label a short log axis at 1, 2 and 5, because matplotlib's own labels would crowd it."""
    low, high = axis.get_view_interval()
    axis.set_minor_formatter(NullFormatter())
    if high < widest * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")


def _finished(grid: Any, dimensions: list[int], legend: dict[str, Artist], is_ours: bool) -> Figure:
    """Add the titles and the legend, which goes inside a panel if the figure is the user's."""
    for panel, dimension in zip(grid[0], dimensions, strict=True):
        panel.set_title(f"dimension {dimension}")
    figure = grid[0, 0].figure
    while not isinstance(figure, Figure):
        figure = figure.figure
    if is_ours:
        columns = len(dimensions) + 1
        figure.legend(
            legend.values(), legend, loc="outside upper center", ncols=columns, frameon=False
        )
    else:
        grid[0, 0].legend(legend.values(), legend, frameon=False, fontsize="small")
    return with_fonts(figure)
