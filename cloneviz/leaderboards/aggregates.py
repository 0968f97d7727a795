"""The five aggregates, made ready to score one table's models under any weights.

Four of them are weighted means. The fifth, the general factor, is fitted at the end of this file.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array
from scipy.special import digamma, expit, logit, ndtr, zeta

from .. import arguments
from ..arrays import Floats
from ..messages import Advice, Unsettled, listed, progress_bar, warn
from ..points import as_box, merge_clones
from .scores import ranks
from .weighing import directions

AGGREGATES = ("mean", "borda", "win_rate", "percentile", "g_factor")

# These steady the fit of the general factor.
EDGE = 0.001  # A Beta variable is never 0 or 1.
PRECISIONS = (0.1, 1e5)  # Keeps the fit finite on a task that is all noise, or has none.
PRIOR = 0.5  # The inverse variance of the log precisions.
NEAR_COPIES = (0.97, 0.99)  # The correlations from which tasks count as such: in part, in full.
STEPS = 500  # Real tables settle well within this.


class Field:
    """All but the general factor are a weighted mean of `terms`, each counted `mass` times."""

    def __init__(
        self, table: pd.DataFrame, by: str, ties: str, reference: pd.DataFrame, bounds: Any
    ) -> None:
        self.table, self.by, self.ties = table, by, ties
        self.sign = -1 if by == "borda" else 1
        values, rivals = table.to_numpy(), table.count().to_numpy() - 1
        # Exact copies of a task are one family, of which only the total weight may matter.
        self.family = merge_clones(np.nan_to_num(values.T, nan=np.finfo(float).max))[2]
        self.founders = np.unique(self.family, return_index=True)[1]
        self.mass = table.notna().to_numpy() * (rivals.clip(min=1e-9) if by == "win_rate" else 1.0)
        if by == "g_factor":
            self.shares = _shares(table, bounds)
            terms = logit(self.shares.clip(EDGE, 1 - EDGE))
        else:
            terms = _terms(by, values, rivals, ties, reference)
        self.terms = np.nan_to_num(terms)
        self._counted = self.terms * self.mass

    def scores(self, weights: Floats | None) -> dict[str, Floats]:
        """The column `score`, and for the general factor `std_error`."""
        count = len(self.family) if weights is None else len(self.founders)
        weights = np.ones(count) if weights is None else weights
        if self.by == "g_factor":
            totals = np.bincount(self.family, weights)
            shares, totals = self.shares[:, self.founders[totals > 0]], totals[totals > 0]
            found = np.full((2, len(shares)), np.nan)
            has_any = ~np.isnan(shares).all(axis=1)
            found[:, has_any] = _general_factor(shares[has_any], totals / totals.mean())
            return {"score": found[0], "std_error": found[1]}
        total = self.mass @ weights
        mean = self._counted @ weights / np.where(total > 0, total, np.nan)
        return {"score": mean * (count if self.by == "borda" else 1)}

    def ranks(self, weights: Floats | None) -> Floats:
        return ranks(self.sign * self.scores(weights)["score"], self.ties)

    def parts(self, weights: Floats, models: Any) -> Floats:
        """What each task adds to the scores of these rows' models, when it gets this weight.

        That is its change of weight times the model's lead over the field on that task. A model
        that lacks a task gains by skipping it, as far as that task is harder than the usual one.
        With these parts taken away, all models are left with the same change.
        """
        usual = self.terms.sum(axis=0) / self.table.count().to_numpy()
        mass, leads = self.mass[models], self.terms[models] - usual
        whole = self.mass.max(axis=0)  # What a task counts for any model that has it.

        def under(weights: Floats) -> Floats:
            ease = usual - np.average(usual, weights=whole * weights)
            shares = whole * weights / (mass @ weights)[:, None]
            return shares * np.where(mass > 0, leads, -ease)

        scale = len(weights) if self.by == "borda" else 1
        return scale * (under(weights) - under(np.ones(len(weights))))

    def rank_range(
        self, weights: Floats | None, count: int, confidence: float, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """The Bayesian bootstrap about these weights, as firm as their effective number."""
        shaken = np.arange(len(self.family)) if weights is None else self.founders
        centre = np.ones(len(shaken)) if weights is None else np.bincount(self.family, weights)
        centre = centre / centre.sum()
        # Only the two tails are kept, so the memory does not grow with all the draws.
        tail = int((count - 1) * (1 - confidence) / 2) + 1
        low = high = np.empty((0, len(self.table)), np.float32)
        draw, step = np.zeros(len(self.family)), max(tail // 2, 64)
        with progress_bar("resampling", count, "rankings") as progress:
            for done in range(0, count, step):
                found = np.empty((min(step, count - done), len(self.table)), np.float32)
                for row in found:
                    draw[shaken] = rng.dirichlet(centre / (centre @ centre)).clip(min=1e-12)
                    row[:] = self.ranks(draw)
                    progress.update()
                low = np.sort(np.vstack([low, found]), axis=0)[:tail]
                high = np.sort(np.vstack([high, found]), axis=0)[-tail:]
        return low[-1].astype(float), high[0].astype(float)


def _terms(by: str, values: Floats, rivals: Any, ties: str, reference: pd.DataFrame) -> Floats:
    """What each task gives each model."""
    if by == "mean":
        return values
    if by == "percentile":
        spread = reference.std().fillna(0).to_numpy().clip(min=1e-8)
        return ndtr((values - reference.mean().to_numpy()) / spread)
    place = ranks(values, ties if by == "borda" else "average") - 1
    if by == "win_rate":
        return np.where(rivals > 0, 1 - place / np.maximum(rivals, 1), 0.5 + place)
    # Stretch the ranks of a task with gaps, or it would be an easy one to rank well on.
    return 1 + place * ((len(values) - 1) / np.maximum(rivals, 1))


def _shares(table: pd.DataFrame, bounds: Any) -> Floats:
    """The scores on a scale from 0 to 1, on which a flipped task's x becomes 1 − x."""
    if isinstance(bounds, str):
        arguments.one_of(bounds, "bounds", ["observed"])
        spread = table.max() - table.min()
        margin = spread / len(table) + 1e-8
        return ((table - table.min() + margin) / (spread + 2 * margin)).to_numpy()
    if bounds is None:
        largest = table.abs().max()
        low, high = 0.0, 100.0 if largest.max() > 1 else 1.0
        is_small = (largest > 0) & (largest <= (1 if largest.max() > 10 else 10))
        if high == 100 and is_small.any():
            small = table.columns[is_small].tolist()
            raise _unknown_scale(f"cannot tell the scale of {listed(small)}", small)
    else:
        (low,), (high,) = as_box(bounds, 1, "bounds")
    # A flipped task is all negative, whether the file's arrows or the user flipped it.
    is_flipped = (table.max() <= 0) & (table.min() < 0) & (low >= 0)
    shares = (table * np.where(is_flipped, -1, 1) - low) / (high - low)
    if outside := table.columns[((shares < 0) | (shares > 1)).any()].tolist():
        raise _unknown_scale(f"needs scores from {low:g} to {high:g} in {listed(outside)}", outside)
    return np.where(is_flipped, 1 - shares, shares)


def _unknown_scale(problem: str, tasks: list[Any]) -> Unsettled:
    return Unsettled(
        f"The general factor {problem}.",
        Advice("If all the tasks have the same lowest and highest possible score", {"bounds": ...}),
        Advice("To take each task's range from its own scores", {"bounds": "observed"}),
        kind="bounds",
        subjects=tasks,
    )


def _general_factor(shares: Floats, weights: Floats, tol: float = 1e-9) -> tuple[Floats, Floats]:
    """Each model's g and its standard error, for scores in [0, 1] with gaps as NaN.

    A score is taken to follow a Beta distribution. Its mean is σ(g + the task's easiness), and its
    precision is the task's own.

    A task's log-likelihood is multiplied by its weight, and the weights have a mean of 1. Fisher
    scoring updates g, the easinesses and the precisions in turn.
    """
    present = ~np.isnan(shares)
    y = np.where(present, shares, 0.5).clip(EDGE, 1 - EDGE)
    observed, log_rest, counted = logit(y), np.log1p(-y), present * weights
    easiness = (observed * present).sum(axis=0) / present.sum(axis=0)
    g = ((observed - easiness) * counted).sum(axis=1) / counted.sum(axis=1)
    # A task answers for its near copies' leverage too, or a few of them would capture g.
    points = directions(shares)
    alike = csr_array(np.interp(points @ points.T, NEAR_COPIES, (0, 1)))
    alike = alike.maximum(eye_array(len(weights)))
    precision = np.full(len(weights), 20.0)

    for _ in range(STEPS):
        mean = expit(g[:, None] + easiness)
        a, b = precision * mean, precision * (1 - mean)
        spread_a, spread_b, expected_rest = zeta(2, a), zeta(2, b), digamma(b)
        surprise, slope = observed - digamma(a) + expected_rest, a * (1 - mean)
        pull, information = slope * surprise * present, slope**2 * (spread_a + spread_b) * present

        known = information @ weights
        g_step = ((pull @ weights) / known).clip(-1, 1)
        easiness_step = (pull.sum(axis=0) - g_step @ information) / information.sum(axis=0)

        # Plain maximum likelihood would fit g to one task exactly and call that task infinitely
        # precise. Charging each task for its leverage on g (Cox and Reid's adjustment) stops it.
        leverage = (information * weights) @ alike / known[:, None]
        gain = a * surprise + precision * (log_rest - expected_rest + digamma(precision))
        curvature = a**2 * spread_a + b**2 * spread_b - precision**2 * zeta(2, precision)
        # With two or three tasks the precisions are barely identified, so a weak prior ties them.
        apart = np.log(precision) - np.average(np.log(precision), weights=weights)
        step = ((gain - leverage / 2) * present).sum(axis=0) - PRIOR * apart
        step /= (curvature * present).sum(axis=0) + PRIOR

        centre = (g + g_step).mean()
        g, easiness = g + g_step - centre, easiness + easiness_step.clip(-1, 1) + centre
        previous, precision = precision, (precision * np.exp(step.clip(-1, 1))).clip(*PRECISIONS)
        if max(np.abs(g_step).max(), 1e-4 * np.abs(np.log(precision / previous)).max()) < tol:
            break
    else:
        if np.abs(g_step).max() > 1e-4:
            warn(f"The general factor still moves after {STEPS} steps.")
    return g, known**-0.5
