"""What `validate` returns: its tables, and its verdict in words."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arguments import one_of
from ..messages import counted, with_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


FAULTS = {"biased": "Biased", "stalled": "Not converging", "overconfident": "Error bars too narrow"}


@dataclass(frozen=True, repr=False)
class Validation:
    """What `validate` measured.

    Attributes
    ----------
    table : DataFrame
        One row for each estimator, scene, dimension, sample size and number of radii, with these
        columns:

        - n, rank, depth: the number of points in the scene; how many dimensions they span; the
          depth that one voter in a hundred reaches.
        - bias, rmse: the largest mean error of a weight; the root mean squared error.
        - signed_bias, standard_error: the mean error of the heaviest point's weight, which is
          positive if the estimate is too high; the standard error of that mean.
        - rate, radii_rate: the slope of log rmse against log samples, and against log radii.
          Plain Monte Carlo has a slope of −½.
        - error, bound: the largest error in 95% of runs; what Theorem 3 guarantees for that. For
          f_ν the bound is that of Theorem 4, which needs `radii`.
        - detectable: about how large a bias of any one weight must be for this row to show it.
        - coverage, width: the share of runs with all weights inside their bars; the factor by
          which the bars could shrink. Both need the estimator to return `Weights`.
        - seconds, cost: the median time of a call; the time that it would take to reach an rmse
          of 0.001, if the error falls like 1/√time. The cost is NaN where a fault was found.
        - seedless: the estimator gave the same answer for every seed.
        - stalled: the error exceeds the bound, or does not fall as the effort grows.
        - biased, overconfident: the bias, or the lack of coverage, is beyond chance. A bias
          below 0.5/samples is allowed.
    confidence : float
        What the error bars were held to.
    runs : DataFrame
        One row for each call: its `seed`, `seconds`, `rmse`, largest `error`, whether its bars
        `covered` the truth, and its `weights`.
    passed : bool
        Whether no row is stalled, biased or overconfident. The result itself is true or false
        accordingly, so ``assert validate(estimator)`` is a test.
    """

    table: pd.DataFrame
    confidence: float
    runs: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def passed(self) -> bool:
        return not self.table[list(FAULTS)].any(axis=None)

    def __bool__(self) -> bool:
        return self.passed

    def plot(self, ax: Any = None, *, kind: str = "error") -> Figure:
        """Draw the error against samples and against time, and the coverage, for each dimension.

        Parameters
        ----------
        ax : matplotlib Axes or an array of them, optional
            Where to draw: one column for each dimension, and as many of the rows as you want.
        kind : {"error", "bias"}, default "error"
            "bias" draws the signed bias against samples instead, with a row for each estimator.
            Where the first bias stands out from its noise, a dotted line shows how it would go on
            if it fell like 1/samples. With "error", there is one more row if `radii` was varied.

        Returns
        -------
        matplotlib Figure
            What was drawn on. Bands are 95% intervals, and a cross marks a bias beyond chance.

        Examples
        --------
        >>> result = cv.validate(lambda p, r, **effort: cv.uniform(p).values, dimensions=[2, 3])
        >>> len(result.plot().axes)
        4
        """
        from .error_plots import plot_bias, plot_errors

        if one_of(kind, "kind", ("error", "bias")) == "bias":
            return plot_bias(self.table, ax)
        return plot_errors(self.table, self.runs, self.confidence, ax)

    def __repr__(self) -> str:
        verdicts = {k: _verdict(rows) for k, rows in self.table.groupby("estimator", sort=False)}
        if len(verdicts) == 1:
            lines = list(verdicts.values())
        else:
            lines = [f"{name}: {verdict}" for name, verdict in verdicts.items()]
        n, rank, depth = self.table[["n", "rank", "depth"]].max()
        covered = f"The scenes went up to {counted(n, 'point')}, rank {rank} and depth {depth}."
        totals = np.array([sum(weights) for weights in self.runs.get("weights", ())])
        if not self and len(totals) and np.median(abs(totals - 1)) > 0.1:
            lines.append("The weights do not sum to 1. Divide the votes by their total.")
        return "\n".join([*lines, covered])

    def _repr_html_(self) -> str:
        verdicts = html.escape(repr(self)).replace("\n", "<br>")
        return with_notes(f"<p><b>{verdicts}</b> The figures are in <code>.table</code>.</p>", ())


def _verdict(table: pd.DataFrame) -> str:
    cases = counted(len(table), "case")
    findings = [
        f"{finding} in {len(rows)} of {cases}, worst on "
        f"{rows.iloc[0]['scene']!r} in dimension {rows.iloc[0]['dimension']}"
        for column, finding in FAULTS.items()
        if len(rows := table[table[column]].sort_values("rmse", ascending=False))
    ]
    if findings:
        return ". ".join(findings) + "."
    unseen = table.groupby(["scene", "dimension"])["detectable"].min().max()
    how = ", although the seed made no difference" if table["seedless"].all() else ""
    return f"No fault found in {cases}{how}. A bias below {unseen:.2g} could have gone unseen."
