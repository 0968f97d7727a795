"""Diversity and sensitivity, after Zhang and Hardt."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats, Ints
from .._checks import Seed
from .._weights import Weights
from .ranks import TIE, kendall_distance, ranks
from .scores import as_scores, canonical, listed
from .search import best_mixtures, best_subset

NEIGHBOURS = 5
MAX_MODELS = 3_000
MAX_PAIRS = 20_000  # A search looks at a sample of the pairs; its result is scored on all.


def diversity(scores: Any) -> float:
    """How much the tasks disagree about the models: 1 − Kendall's W, from 0 to 1.

    A gap is first filled with the mean of the five nearest models that have that task.

    >>> diversity(pd.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]}))
    1.0
    """
    values = _table(scores).dropna(axis=1, how="all").to_numpy()
    m, n = values.shape
    if n == 0:
        raise ValueError("scores holds nothing but gaps.")
    rank_sums = ranks(_filled(values)).sum(axis=1)
    return float(1 - 12 * ((rank_sums - rank_sums.mean()) ** 2).sum() / (n**2 * (m**3 - m)))


def _table(scores: Any) -> pd.DataFrame:
    table = canonical(as_scores(scores).table)
    if len(table) < 2:
        raise ValueError("scores needs at least two models to have a ranking.")
    return table


def _filled(values: Floats) -> Floats:
    filled, present = values.copy(), ~np.isnan(values)
    incomplete = np.flatnonzero(~present.all(axis=1))
    _checks.at_most(len(incomplete), MAX_MODELS, "models with gaps to fill")
    for i in incomplete:
        common = (present & present[i]).sum(axis=1)
        distance = np.nansum((values - values[i]) ** 2, axis=1) / np.maximum(common, 1)
        by_distance = distance.argsort(kind="stable")
        by_distance = by_distance[common[by_distance] > 0]
        for j in np.flatnonzero(~present[i]):
            donors = by_distance[present[by_distance, j]][:NEIGHBOURS]
            filled[i, j] = values[donors, j].mean() if len(donors) else np.nanmean(values[:, j])
    return filled


@dataclass(frozen=True)
class Sensitivity:
    """The largest change found: the paper's τ, and the largest rank change (MRC) that goes with it.

    `witness` is what causes it: task `Weights` (cardinal), or the models to add (ordinal).
    `ranks` holds the ranks `before` and `after`. Unless `exact`, τ is a lower bound.
    """

    kendall_distance: float
    mrc: float
    exact: bool
    witness: Any = field(repr=False)
    ranks: pd.DataFrame = field(repr=False)

    def __repr__(self) -> str:
        label = "exact" if self.exact else "lower bound"
        return f"Sensitivity(τ = {self.kendall_distance:.3f}, MRC = {self.mrc:.3f}; {label})"


def sensitivity(
    scores: Any,
    kind: str = "cardinal",
    *,
    epsilon: float = 0.01,
    top: int | None = None,
    seed: Seed = 0,
) -> Sensitivity:
    """How far a change that should not matter can move the ranking.

    "cardinal": label noise rescales the tasks of the plain mean, by weights proportional to
        (p + ε/(1 − ε)) / sd for any p on the simplex.
    "ordinal": other models join the pool in which the `top` ones (by default the best fifth)
        are ranked by their win rate.

    >>> sensitivity(pd.DataFrame({"a": [9, 5, 0], "b": [0, 1, 2]}))
    Sensitivity(τ = 1.000, MRC = 1.000; exact)
    """
    _checks.one_of(kind, "kind", ("cardinal", "ordinal"))
    table, rng = _table(scores), _checks.generator(seed)
    _checks.at_most(len(table), MAX_MODELS, "models for sensitivity")
    if kind == "ordinal":
        return _ordinal(table, len(table) // 5 if top is None else _checks.whole(top, "top"), rng)
    tasks = as_scores(scores).table.columns
    return _cardinal(table, tasks, _checks.probability(epsilon, "epsilon"), rng)


def _result(models: pd.Index, old: Floats, new: Floats, exact: bool, witness: Any) -> Sensitivity:
    moves = pd.DataFrame({"before": old, "after": new}, index=models).sort_values("before")
    mrc = float(np.abs(new - old).max() / (len(old) - 1))
    return Sensitivity(kendall_distance(old, new), mrc, exact, witness, moves)


def _pairs(old: Floats, is_wanted: Any, rng: np.random.Generator) -> tuple[Ints, Ints, bool]:
    """(The better of each pair, the worse, whether these are all the pairs wanted.)"""
    found = np.argwhere(is_wanted)
    is_all = len(found) <= MAX_PAIRS
    i, j = (found if is_all else rng.choice(found, MAX_PAIRS, replace=False)).T
    return np.where(old[i] <= old[j], i, j), np.where(old[i] <= old[j], j, i), is_all


def _cardinal(
    table: pd.DataFrame, tasks: pd.Index, epsilon: float, rng: np.random.Generator
) -> Sensitivity:
    if incomplete := table.index[table.isna().any(axis=1)].tolist():
        raise ValueError(
            f"Cardinal sensitivity needs a mean over all tasks, but {listed(incomplete)} have "
            "gaps. Pass scores.table.dropna(), or use kind='ordinal'."
        )
    values = table.to_numpy()
    old, spread = ranks(values.mean(axis=1)), values.std(axis=0)
    varies = spread > TIE
    if not varies.any():
        return _result(
            table.index, old, old, True, Weights(np.full(len(tasks), 1 / len(tasks)), labels=tasks)
        )
    standard, floor = values[:, varies] / spread[varies], epsilon / (1 - epsilon)
    corners = standard + floor * standard.sum(axis=1, keepdims=True)  # Scores at p = (0, …, 1, …).

    def weights_at(p: Floats) -> Floats:
        weights = np.zeros(len(spread))
        weights[varies] = (p + floor) / spread[varies]
        return weights / weights.sum()

    can_reverse = np.array([(row - corners).min(axis=1) < 0 for row in corners]) & (
        old[:, None] < old
    )
    better, worse, _ = _pairs(old, can_reverse, rng)
    mixtures = [np.full(varies.sum(), 1 / varies.sum())]
    if len(better) and varies.sum() > 1:
        mixtures += best_mixtures(corners[better] - corners[worse], rng)
    weights = max(map(weights_at, mixtures), key=lambda w: kendall_distance(old, ranks(values @ w)))
    new = ranks(values @ weights)
    is_exact = bool((new[:, None] > new)[can_reverse].all())
    witness = Weights(weights[table.columns.get_indexer(tasks)], labels=tasks, method="search")
    return _result(table.index, old, new, is_exact, witness)


def _win_rates(values: Floats) -> Floats:
    """The share of their common tasks on which the row's model strictly beats the column's."""
    present = (~np.isnan(values)).astype(float)
    place = ranks(values)
    wins = np.array([(row < place).sum(axis=1) for row in place])
    return wins / np.maximum(present @ present.T, 1)


def _ordinal(table: pd.DataFrame, top: int, rng: np.random.Generator) -> Sensitivity:
    if not 2 <= top <= len(table):
        raise ValueError(
            f"Ordinal sensitivity ranks the top {top} of {len(table)} models, and needs at least "
            f"two. Set top= from 2 to {len(table)}."
        )
    rates = _win_rates(table.to_numpy())
    order = np.argsort(ranks(rates.mean(axis=1)), kind="stable")
    best, others = order[:top], order[top:]
    others = others[np.ptp(rates[np.ix_(best, others)], axis=0) > 0]  # The rest change no order.
    among, against = rates[np.ix_(best, best)].sum(axis=1), rates[np.ix_(best, others)]
    old = ranks(among / top)
    i, j, is_all = _pairs(old, np.tri(top, k=-1, dtype=bool), rng)
    chosen, is_exact = best_subset(among[i] - among[j], against[i] - against[j], rng)
    new = ranks((among + against @ chosen) / (top + chosen.sum()))
    added = table.index[others[chosen]].tolist()
    return _result(table.index[best], old, new, is_exact and is_all, added)
