"""An estimator's error, bias and coverage against the sample size."""

import pandas as pd
from matplotlib.figure import Figure

from .._scene.palette import colour
from .style import INK, RED, new_figure, plain, tidy, with_fonts


def plot_validation(table: pd.DataFrame, confidence: float) -> Figure:
    """One line a scene, at its worst dimension."""
    figure = new_figure(10, 3.8)
    error, bias, coverage = figure.subplots(1, 3, sharex=True)
    for k, (name, rows) in enumerate(table.groupby("scene", sort=False)):
        by_size = rows.groupby("samples")
        style = {"color": colour(k), "marker": "osD^v"[k % 5], "markersize": 5}
        error.loglog(by_size["error"].max().clip(lower=1e-16), label=plain(name), **style)
        bias.loglog(by_size["bias"].max().clip(lower=1e-16), **style)
        coverage.semilogx(by_size["coverage"].min(), **style)
    if table["bound"].notna().any():
        error.loglog(table.groupby("samples")["bound"].min(), "--", color=INK, label="Theorem 3")
    if len(biased := table[table["biased"]].groupby(["scene", "samples"]).max().reset_index()):
        bias.plot(
            biased["samples"], biased["bias"], "x", color=RED, ms=10, label="too large for chance"
        )
    coverage.axhline(confidence, linestyle=":", color=INK)
    if table["coverage"].isna().all():
        coverage.text(0.5, 0.5, "no error bars given", ha="center", transform=coverage.transAxes)
    error.set_title(f"Largest error in {confidence:.0%} of runs")
    bias.set_title("Largest mean error")
    coverage.set(title="Runs inside their error bars", ylim=(-0.03, 1.03))
    sizes = sorted(set(table["samples"]))
    for ax in (error, bias, coverage):
        ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
        ax.set_xticks([], minor=True)
        ax.set_xlabel("samples per ball")
        tidy(ax)
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    return with_fonts(figure)
