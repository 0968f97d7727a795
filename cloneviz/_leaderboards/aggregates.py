"""From scores and task weights to a ranking."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from .._core import arguments, limits
from .._core.arguments import Seed
from .._core.arrays import Floats
from .._core.notes import with_notes
from .._core.points import as_box
from .._core.progress import progress_bar
from .._core.weights import Weights
from .factor import general_factor
from .scores import Scores, as_scores, canonical, listed
from .tasks import positions
from .ties import TIE_RULES, ranks

AGGREGATES = ("mean", "borda", "win_rate", "percentile", "g_factor")
GAP_POLICIES = {
    "unranked": "a model with a gap is listed last, with no score and no rank",
    "available": "a model is judged on the tasks that it has; see the column 'tasks'",
    "worst": "a gap counts as the task's worst score",
}


class Ranking(pd.DataFrame):
    """A DataFrame that shows the rules it was made by, which `.attrs` holds."""

    @property
    def _constructor(self) -> type[Ranking]:
        return Ranking

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.attrs.get("notes", ())])

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()
        return table and with_notes(table, self.attrs.get("notes", ()))


def leaderboard(
    scores: Any,
    *,
    by: str = "mean",
    weights: Any = None,
    ties: str = "average",
    gaps: str = "unranked",
    reference: Any = None,
    bounds: Any = None,
    resamples: int = 0,
    confidence: float = 0.95,
    seed: Seed = 0,
) -> pd.DataFrame:
    """Rank the models of a score table.

    Parameters
    ----------
    scores : Scores or DataFrame
        Models in rows and tasks in columns, higher being better.
    by : str, default "mean"
        "mean", "borda" (a sum of ranks, so lower is better), "win_rate", "percentile", or
        "g_factor", which adds the column `std_error`.
    weights : Weights, Series or dict, optional
        A weight for exactly the table's tasks. By default all weigh the same.
    ties : {"average", "min", "max"}, default "average"
        The rank that scores within 1e-8 of each other share.
    gaps : {"unranked", "available", "worst"}, default "unranked"
        A model with a gap is listed last, is judged on the tasks that it has, or gets the task's
        worst score. A table with gaps gets the column `tasks`.
    reference : list of names or table, optional
        For "percentile", the models to fit each task's distribution to; by default all.
    bounds : (lowest, highest) or "observed", optional
        For "g_factor", the range of possible scores; by default 0 to 1 or 0 to 100.
    resamples : int, default 0
        If not 0, adds `rank_low` and `rank_high` from so many reweightings of the tasks.
    confidence : float, default 0.95
        The share of those reweightings that the two columns span.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    DataFrame
        The models, best first, with their `score` and `rank`. `.attrs` states the rules used.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also if `weights` names other tasks.

    Notes
    -----
    docs/leaderboards.md defines the five aggregates.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [1, 2], "b": [9, 5]}, index=["x", "y"])
    >>> leaderboard(table, weights={"a": 0.9, "b": 0.1}).index.tolist()
    ['y', 'x']
    """
    arguments.one_of(by, "by", AGGREGATES)
    arguments.one_of(ties, "ties", TIE_RULES)
    arguments.one_of(gaps, "gaps", GAP_POLICIES)
    arguments.at_most(
        arguments.whole(resamples, "resamples", least=0), limits.MAX_RESAMPLES, "resamples"
    )
    confidence, rng = arguments.probability(confidence, "confidence"), arguments.generator(seed)
    if (reference is not None and by != "percentile") or (bounds is not None and by != "g_factor"):
        raise ValueError("reference goes with by='percentile', and bounds with by='g_factor'.")
    checked = as_scores(scores)
    whole = canonical(checked.table)
    task_weights = _aligned(weights, whole.columns)
    whole, task_weights = whole.loc[:, task_weights > 0], task_weights[task_weights > 0]
    table = _rankable(whole, gaps)

    if by == "g_factor":
        aggregate = _fitting(_shares(table, bounds))
    else:
        terms = _terms(by, table, ties, _reference(reference, checked.table, table))
        aggregate = _averaging(terms, len(task_weights) if by == "borda" else 1)
    sign = -1 if by == "borda" else 1
    columns = aggregate(task_weights)
    columns["rank"] = ranks(sign * columns["score"], ties)
    if resamples:
        draws = _resampled(task_weights, resamples, rng)
        with progress_bar("resampling", resamples, "rankings") as progress:
            spread = []
            for draw in draws:
                spread.append(ranks(sign * aggregate(draw)["score"], ties))
                progress.update()
        low = np.quantile(spread, (1 - confidence) / 2, axis=0, method="lower")
        high = np.quantile(spread, (1 + confidence) / 2, axis=0, method="higher")
        columns["rank_low"] = np.minimum(low, columns["rank"])
        columns["rank_high"] = np.maximum(high, columns["rank"])

    result = Ranking(columns, index=table.index).reindex(whole.index).rename_axis("model")
    title = by if weights is None else f"weighted {by}"
    notes = [f"By {title}. Scores within 1e-8 share the {ties} rank."]
    if incomplete := int(whole.isna().any(axis=1).sum()):
        result["tasks"] = whole.notna().sum(axis=1)
        notes.append(f"Models with gaps: {incomplete}. With gaps={gaps!r}, {GAP_POLICIES[gaps]}.")
    result = result.iloc[np.lexsort([[str(name) for name in result.index], result["rank"]])]
    result.attrs = {"by": by, "ties": ties, "gaps": gaps, "notes": notes}
    return result


def _aligned(weights: Any, tasks: pd.Index) -> Floats:
    if weights is None:
        return np.ones(len(tasks))
    if not isinstance(weights, Weights):
        if not hasattr(weights, "keys"):
            raise TypeError("weights must be labelled by task: Weights, a Series or a dict.")
        weights = Weights(weights)
    values = weights.values[positions(weights.labels, tasks, "weights")]
    if (values < 0).any() or not values.any():
        raise ValueError("weights must not be negative, nor all zero.")
    return values / values.mean()


def _rankable(table: pd.DataFrame, gaps: str) -> pd.DataFrame:
    if empty := table.columns[table.isna().all()].tolist():
        raise ValueError(f"No model has a score for {listed(empty)}: drop those tasks.")
    if gaps == "worst":
        return table.fillna(table.min())
    rankable = table.dropna(how="any" if gaps == "unranked" else "all")
    if rankable.empty:
        raise ValueError("Every model has a gap. Choose gaps='available' or gaps='worst'.")
    return rankable


def _terms(by: str, table: pd.DataFrame, ties: str, reference: pd.DataFrame) -> Floats:
    """What each task gives each model, for the aggregates that are weighted means."""
    values = table.to_numpy()
    if by == "mean":
        return values
    if by == "percentile":
        spread = reference.std().fillna(0).to_numpy().clip(min=1e-8)
        return ndtr((values - reference.mean().to_numpy()) / spread)
    rivals = table.notna().sum().to_numpy() - 1
    place = ranks(values, ties if by == "borda" else "average") - 1
    if by == "win_rate":
        return np.where(rivals > 0, 1 - place / np.maximum(rivals, 1), 0.5 + place)
    # Stretch the ranks of a task with gaps, or it would be an easy one to rank well on.
    return 1 + place * ((len(table) - 1) / np.maximum(rivals, 1))


def _averaging(terms: Floats, scale: int) -> Callable[[Floats], dict[str, Floats]]:
    present = ~np.isnan(terms)
    terms = np.where(present, terms, 0)
    return lambda w: {"score": (terms * w).sum(axis=1) / ((present * w).sum(axis=1) / scale)}


def _fitting(shares: Floats) -> Callable[[Floats], dict[str, Floats]]:
    return lambda w: dict(zip(("score", "std_error"), general_factor(shares, w), strict=True))


def _resampled(weights: Floats, count: int, rng: np.random.Generator) -> Floats:
    """The Bayesian bootstrap about these weights, as firm as their effective number of tasks."""
    effective = weights.sum() ** 2 / (weights**2).sum()
    draws = rng.dirichlet(effective * weights / weights.sum(), count)
    return len(weights) * draws.clip(min=1e-12)


def _reference(reference: Any, everyone: pd.DataFrame, ranked: pd.DataFrame) -> pd.DataFrame:
    if reference is None:
        return ranked
    if isinstance(reference, pd.DataFrame | Scores):
        chosen = as_scores(reference).table
    else:
        names = [reference] if isinstance(reference, str) else list(reference)
        if unknown := [name for name in names if name not in everyone.index]:
            raise ValueError(f"reference names models that the table lacks: {listed(unknown)}.")
        chosen = everyone.loc[names]
    chosen = canonical(chosen).reindex(columns=ranked.columns)
    if thin := chosen.columns[chosen.count() < 2].tolist():
        raise ValueError(f"reference needs two scores on each task, but not on {listed(thin)}.")
    return chosen


def _shares(table: pd.DataFrame, bounds: Any) -> Floats:
    """The scores on a scale from 0 to 1, on which a flipped task's x becomes 1 − x."""
    remedy = "Rescale those tasks, or give bounds=(lowest, highest) or bounds='observed'."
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
            names = listed(table.columns[is_small])
            raise ValueError(f"g_factor cannot tell the scale of {names}. {remedy}")
    else:
        (low,), (high,) = as_box(bounds, 1, "bounds")
    # A flipped task is all negative, whether the file's arrows or the user flipped it.
    is_flipped = (table.max() <= 0) & (table.min() < 0) & (low >= 0)
    shares = (table * np.where(is_flipped, -1, 1) - low) / (high - low)
    if outside := table.columns[((shares < 0) | (shares > 1)).any()].tolist():
        names = listed(outside)
        raise ValueError(f"g_factor needs scores from {low:g} to {high:g} in {names}. {remedy}")
    return np.where(is_flipped, 1 - shares, shares)
