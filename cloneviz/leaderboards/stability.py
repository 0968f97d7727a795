"""Diversity and sensitivity, after Zhang and Hardt.

Diversity has a formula. Sensitivity is the worst case over many changes to the table, so the
second half of this file searches for it.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from .. import arguments
from ..arguments import Seed
from ..arrays import Bools, Floats, Ints
from ..limits import affordable
from ..messages import Advice, Unsettled, listed
from ..weights import Weights
from .scores import SCORE_TIE, Scores, as_scores, canonical, ranks

NEIGHBOURS = 5  # So many models fill a gap, as in Zhang and Hardt's paper.
PAIRS_SEARCHED = 20_000  # A search looks at a sample of the pairs; its result is scored on all.
WORK = 2e9  # Multiplications that one phase of a search may spend.


def diversity(scores: Any) -> float:
    """Measure how much the tasks disagree about the models.

    Parameters
    ----------
    scores : Scores or DataFrame
        Models in rows and tasks in columns, higher being better.

    Returns
    -------
    float
        From 0, when all tasks rank the models alike, to 1.

    Raises
    ------
    ValueError
        With fewer than two models.

    Notes
    -----
    It is 1 − Kendall's W. For m models with rank sums R over n tasks::

        1 − 12 · Σ(R − mean R)² / (n² (m³ − m))

    A gap is first filled with the mean of the five nearest models that have that task.

    References
    ----------
    Zhang and Hardt, "Inherent Trade-Offs between Diversity and Stability in Multi-Task
    Benchmarks", 2024.

    Examples
    --------
    >>> diversity(pd.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]}))
    1.0
    """
    values = _rankable(as_scores(scores)).dropna(axis=1, how="all").to_numpy()
    m, n = values.shape
    if n == 0:
        raise ValueError("scores holds nothing but gaps.")
    rank_sums = ranks(_filled(values)).sum(axis=1)
    return float(1 - 12 * ((rank_sums - rank_sums.mean()) ** 2).sum() / (n**2 * (m**3 - m)))


def _rankable(scores: Scores) -> pd.DataFrame:
    table = canonical(scores.table)
    if len(table) < 2:
        raise ValueError("scores needs at least two models to have a ranking.")
    return table


def _filled(values: Floats) -> Floats:
    filled, present = values.copy(), ~np.isnan(values)
    incomplete = np.flatnonzero(~present.all(axis=1))
    most = affordable(seconds=2e-7 * values.size)  # Each is compared with the whole table.
    arguments.at_most(len(incomplete), most, "models with gaps to fill")
    for i in incomplete:
        common = (present & present[i]).sum(axis=1)
        distance = np.nansum((values - values[i]) ** 2, axis=1) / np.maximum(common, 1)
        by_distance = distance.argsort(kind="stable")
        by_distance = by_distance[common[by_distance] > 0]
        for j in np.flatnonzero(~present[i]):
            donors = by_distance[present[by_distance, j]][:NEIGHBOURS]
            filled[i, j] = values[donors, j].mean() if len(donors) else np.nanmean(values[:, j])
    return filled


@dataclass(frozen=True, eq=False)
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
    """Search for how far a change that should not matter can move the ranking.

    Parameters
    ----------
    scores : Scores or DataFrame
        Models in rows and tasks in columns, higher being better.
    kind : {"cardinal", "ordinal"}, default "cardinal"
        "cardinal" lets label noise rescale the tasks of the plain mean. "ordinal" lets other
        models join the pool in which the best ones are ranked by their win rate.
    epsilon : float, default 0.01
        For "cardinal", the floor ε: the weights are proportional to (p + ε/(1 − ε)) / sd, for
        any p on the simplex.
    top : int, optional
        For "ordinal", how many models are ranked; by default the best fifth.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Sensitivity
        With `kendall_distance`, `mrc`, the `witness` that causes them, and the `ranks` before
        and after. Unless `exact`, the distance is a lower bound.

    Raises
    ------
    ValueError
        For "cardinal" on a table with gaps.

    References
    ----------
    Zhang and Hardt, "Inherent Trade-Offs between Diversity and Stability in Multi-Task
    Benchmarks", 2024.

    Examples
    --------
    >>> sensitivity(pd.DataFrame({"a": [9, 5, 0], "b": [0, 1, 2]}))
    Sensitivity(τ = 1.000, MRC = 1.000; exact)
    """
    arguments.one_of(kind, "kind", ("cardinal", "ordinal"))
    checked = as_scores(scores)
    table, rng = _rankable(checked), arguments.generator(seed)
    # The searches keep several arrays that grow with the number of pairs of models.
    arguments.at_most(len(table), affordable(memory=200, power=2), "models for sensitivity")
    if kind == "ordinal":
        return _ordinal(table, len(table) // 5 if top is None else arguments.whole(top, "top"), rng)
    tasks = checked.table.columns
    return _cardinal(table, tasks, arguments.probability(epsilon, "epsilon"), rng)


def _kendall_distance(old: Floats, new: Floats) -> float:
    """(1 − τ_b)/2: 0 for equal rankings, 1 for reversed ones, ½ if only one is all ties."""
    from scipy.stats import kendalltau

    if (old == new).all():
        return 0.0
    return float(1 - np.nan_to_num(kendalltau(old, new).statistic)) / 2


def _result(models: pd.Index, old: Floats, new: Floats, exact: bool, witness: Any) -> Sensitivity:
    moves = pd.DataFrame({"before": old, "after": new}, index=models).sort_values("before")
    mrc = float(np.abs(new - old).max() / (len(old) - 1))
    return Sensitivity(_kendall_distance(old, new), mrc, exact, witness, moves)


def _pairs(old: Floats, is_wanted: Any, rng: np.random.Generator) -> tuple[Ints, Ints, bool]:
    """The better of each pair, the worse, and whether these are all the pairs wanted."""
    found = np.argwhere(is_wanted)
    is_all = len(found) <= PAIRS_SEARCHED
    i, j = (found if is_all else rng.choice(found, PAIRS_SEARCHED, replace=False)).T
    return np.where(old[i] <= old[j], i, j), np.where(old[i] <= old[j], j, i), is_all


def _cardinal(
    table: pd.DataFrame, tasks: pd.Index, epsilon: float, rng: np.random.Generator
) -> Sensitivity:
    if incomplete := table.index[table.isna().any(axis=1)].tolist():
        raise Unsettled(
            f"Cardinal sensitivity needs a mean over all tasks, but {listed(incomplete)} have "
            "gaps.",
            "You can leave those models out of the table.",
            Advice("To keep them and compare only the models' order", {"kind": "ordinal"}),
            kind="too many gaps",
            subjects=incomplete,
        )
    values = table.to_numpy()
    old, spread = ranks(values.mean(axis=1)), values.std(axis=0)
    varies = spread > SCORE_TIE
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
        mixtures += _best_mixtures(corners[better] - corners[worse], rng)
    weights = max(
        map(weights_at, mixtures), key=lambda w: _kendall_distance(old, ranks(values @ w))
    )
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
        raise Unsettled(
            f"Ordinal sensitivity cannot rank the top {top} of {len(table)} models.",
            Advice(f"To rank any number of them from 2 to {len(table)}", {"top": ...}),
        )
    rates = _win_rates(table.to_numpy())
    order = np.argsort(ranks(rates.mean(axis=1)), kind="stable")
    best, others = order[:top], order[top:]
    others = others[np.ptp(rates[np.ix_(best, others)], axis=0) > 0]  # The rest change no order.
    among, against = rates[np.ix_(best, best)].sum(axis=1), rates[np.ix_(best, others)]
    old = ranks(among / top)
    i, j, is_all = _pairs(old, np.tri(top, k=-1, dtype=bool), rng)
    chosen, is_exact = _best_subset(among[i] - among[j], against[i] - against[j], rng)
    new = ranks((among + against @ chosen) / (top + chosen.sum()))
    added = table.index[others[chosen]].tolist()
    return _result(table.index[best], old, new, is_exact and is_all, added)


# The searches below look for the mixture of tasks, or the subset of models, that reverses the most
# pairs of models. Each pair is a row of `margins`, and is reversed when its margin falls below 0.


def _anneal(margins: Floats, logits: Floats, on_simplex: bool, steps: int = 80) -> Floats:
    """Climb a smoothed count of reversed pairs from many starts (columns), smoothing ever less.

    A point is the softmax of its logits or, off the simplex, their sigmoid with the last held at 1.
    """

    def squash(logits: Floats) -> Floats:
        point = softmax(logits, axis=0) if on_simplex else expit(logits)
        point[-1] = point[-1] if on_simplex else 1
        return point

    rows = (margins / np.abs(margins).mean(axis=1, keepdims=True).clip(min=1e-30)).astype(
        np.float32
    )
    logits = logits.astype(np.float32)
    scale = np.abs(rows @ squash(logits)).mean() + 1e-20
    momentum = np.zeros_like(logits)
    for step, blur in enumerate(np.geomspace(1, 0.01, steps)):
        point = squash(logits)
        bump = rows @ (point / np.float32(blur * scale))  # Becomes 1/(1 + margin²)², in place.
        bump *= bump
        bump += 1
        bump *= bump
        slope = rows.T @ np.reciprocal(bump, out=bump)
        if on_simplex:
            slope -= (slope * point).sum(axis=0)
            logits -= logits.max(axis=0)
        size = np.sqrt((slope**2 * (point + 0.01)).sum(axis=0)).clip(min=1e-30)
        momentum = 0.7 * momentum + 0.3 * slope / size
        logits = (logits - np.float32(0.7 * (1 - step / steps) + 0.02) * momentum).clip(-9, 9)
    return squash(logits).astype(float)


def _best_on_line(
    margin: Floats, slope: Floats, low: float, high: float, rng: np.random.Generator
) -> tuple[float, int]:
    """The step t in (low, high) that makes most of margin + t·slope negative, and how many."""
    at_low, at_high = margin + low * slope < 0, margin + high * slope < 0
    crossing = np.flatnonzero(at_low != at_high)
    steps = -margin[crossing] / slope[crossing]
    order = steps.argsort()
    counts = np.concatenate([[0], np.where(at_high[crossing[order]], 1, -1).cumsum()])
    edges = np.concatenate([[low], steps[order], [high]])
    widths = edges[1:] - edges[:-1]
    k = np.argmax(np.where(widths > 1e-6 * (high - low), counts + rng.random(len(counts)), -np.inf))
    return edges[k] + widths[k] * rng.uniform(0.1, 0.9), int(counts[k] + np.count_nonzero(at_low))


def _polish(by_task: Floats, p: Floats, lines: int, rng: np.random.Generator) -> tuple[int, Floats]:
    """Exact line searches, each of which trades weight between two tasks or two mixtures."""
    margin = p @ by_task
    count, p = int(np.count_nonzero(margin < 0)), p.copy()
    for line in range(lines):
        i = np.searchsorted(p.cumsum(), rng.random() * p.sum())
        if line % 2:
            way = p * rng.normal(size=len(p))
            way -= p * way.sum()
            slope = way @ by_task
        else:
            j = (i + rng.integers(1, len(p))) % len(p)
            way = np.zeros(len(p))
            way[[i, j]] = -1, 1
            slope = by_task[j] - by_task[i]
        if not (way.max() > 1e-12 and way.min() < -1e-12):
            continue
        low, high = (-p[way > 0] / way[way > 0]).max(), (-p[way < 0] / way[way < 0]).min()
        step, reached = _best_on_line(margin, slope, low, high, rng)
        if reached >= count:
            count, p, margin = reached, (p + step * way).clip(min=0), margin + step * slope
    return count, p / p.sum()


def _best_mixtures(margins: Floats, rng: np.random.Generator) -> list[Floats]:
    """Points p of the simplex with many negative entries in `margins @ p`."""
    n = margins.shape[1]
    starts = int(np.clip(WORK / 400 / margins.size, 24, 160))
    logits = rng.normal(size=(n, starts))
    corners = np.argsort(-(margins < 0).sum(axis=0))[: starts // 2]
    logits[corners, np.arange(len(corners))] += np.log(n) + 2
    found = np.hstack([_anneal(margins, logits, on_simplex=True), np.eye(n)[:, corners]])
    found /= found.sum(axis=0)
    leaders = list(found.T[np.argsort(-(margins @ found < 0).sum(axis=0))])
    by_task = np.ascontiguousarray(margins.T)
    for survivors, lines in ((starts // 8 + 8, 60), (4, 150), (2, 300)):
        polished = [_polish(by_task, p, lines, rng) for p in leaders[:survivors]]
        leaders = [p for _, p in sorted(polished, key=lambda result: -result[0])]
    return leaders


def _agreement(margins: Floats, old: Floats) -> Floats:
    """Kendall's τ_b with the old signs, for the pairs along the first axis."""
    new = (margins > SCORE_TIE).view(np.int8) - (margins < -SCORE_TIE).view(np.int8)
    agreed = new[old != 0].sum(axis=0, dtype=np.int32)
    return agreed / np.sqrt(np.maximum(np.abs(new).sum(axis=0, dtype=np.int32) * old.sum(), 1))


def _best_subset(start: Floats, effects: Floats, rng: np.random.Generator) -> tuple[Bools, bool]:
    """Which columns of `effects` to add to `start` (≥ 0) to agree least with it; and if surely."""
    pairs, options = effects.shape
    old = (start > SCORE_TIE).astype(float)
    if pairs * 2.0 ** min(options, 64) <= WORK / 20:
        return _try_every_subset(start, effects, old), True

    chains = int(np.clip(WORK / 2000 / effects.size, 4, 256))
    logits = rng.normal(size=(options + 1, chains))
    relaxed = _anneal(np.column_stack([effects, start]), logits, on_simplex=False)
    # Thinning most of the starts reaches the small subsets too, where ties are common.
    chosen = relaxed[:-1].T * rng.random((chains, 1)) > rng.random((chains, options))
    chosen[1::4] = relaxed[:-1].T[1::4] > 0.5
    chosen[0] = False
    margins = start[:, None] + effects @ chosen.T
    first = _agreement(margins, old)
    best, best_value = chosen[first.argmin()].copy(), first.min()
    # Tabu search: take the best single change that was not made lately, even if it is a loss.
    free_at, chain = np.zeros((chains, options)), np.arange(chains)
    for step in range(min(200, int(WORK / 10 / chains / effects.size))):
        signs = np.where(chosen, -1.0, 1.0)
        value = _agreement(margins[:, :, None] + effects[:, None, :] * signs, old)
        barred = (free_at > step) & (value >= best_value)
        move = (value + 9 * barred + 0.02 * rng.random(value.shape) * ~(value < best_value)).argmin(
            axis=1
        )
        margins += effects[:, move] * signs[chain, move]
        chosen[chain, move] ^= True
        free_at[chain, move] = step + rng.integers(3, 10, chains)
        if value[chain, move].min() < best_value:
            best, best_value = chosen[value[chain, move].argmin()].copy(), value[chain, move].min()
    return best, bool(best_value == -1)


def _try_every_subset(start: Floats, effects: Floats, old: Floats) -> Bools:
    def subsets(count: int) -> Ints:
        return np.arange(2**count)[:, None] >> np.arange(count) & 1

    split = min(effects.shape[1], 12)
    heads, tails = subsets(split), subsets(effects.shape[1] - split)
    by_head = start[:, None] + effects[:, :split] @ heads.T
    best, best_value = np.zeros(effects.shape[1]), np.inf
    for tail in tails:
        value = _agreement(by_head + (effects[:, split:] @ tail)[:, None], old)
        if value.min() < best_value:
            best, best_value = np.append(heads[value.argmin()], tail), value.min()
    return best > 0
