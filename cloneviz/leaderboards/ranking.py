"""From scores and task weights to a ranking."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .. import arguments
from ..arguments import Seed
from ..arrays import Floats
from ..labels import match
from ..limits import affordable
from ..messages import Advice, Doubt, Note, Unsettled, counted, listed, raise_doubts
from ..points import polars_as_pandas
from ..tables.noted import NotedFrame
from .aggregates import AGGREGATES, Field
from .doubts import about_scale
from .matching import above_chance, by_task, weights_for
from .scores import TIE_RULES, Scores, as_scores, canonical, ranks

GAP_POLICIES = {
    "unranked": "a model with a gap is listed last, with no score and no rank",
    "available": "a model is judged on the tasks that it has; see the column 'tasks'",
    "worst": "a gap counts as the task's worst score",
}


def leaderboard(
    scores: Any,
    *,
    by: str = "mean",
    weights: Any = None,
    ties: str = "average",
    gaps: str = "unranked",
    reference: Any = None,
    bounds: Any = None,
    chance: Any = None,
    missing_tasks: str = "refuse",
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
    chance : dict or Series, optional
        From task to its chance level, in the table's units. That level becomes 0, and a perfect
        score stays 1, or 100. Only "mean" and "g_factor" see the difference.
    missing_tasks : {"refuse", "drop"}, default "refuse"
        What to do if `weights` names tasks that the table has lost.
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
    ValueError
        If `weights` does not name exactly the table's tasks.

    Warns
    -----
    UserWarning
        If one task's scale decides a mean.

    Notes
    -----
    docs/leaderboards.md defines the five aggregates.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [1, 2], "b": [9, 5]}, index=["x", "y"])
    >>> leaderboard(table, weights={"a": 0.9, "b": 0.1}).index.tolist()
    ['y', 'x']
    """
    rules = RankingPolicy(by, ties, gaps, reference, bounds, chance, missing_tasks)
    standings = Standings(as_scores(scores), weights, rules)
    raise_doubts(standings.notes)
    return standings.ranking(resamples, confidence, seed)


@dataclass(frozen=True, eq=False)
class RankingPolicy:
    """How to rank: the arguments of `leaderboard`."""

    by: str = "mean"
    ties: str = "average"
    gaps: str = "unranked"
    reference: Any = None
    bounds: Any = None
    chance: Any = None
    missing_tasks: str = "refuse"

    def __post_init__(self) -> None:
        arguments.one_of(self.by, "by", AGGREGATES)
        arguments.one_of(self.ties, "ties", TIE_RULES)
        arguments.one_of(self.gaps, "gaps", GAP_POLICIES)
        arguments.one_of(self.missing_tasks, "missing_tasks", ("refuse", "drop"))
        if self.reference is not None and self.by != "percentile":
            evidence = "Only percentiles are measured against reference models."
            raise Unsettled(evidence, Advice("To rank by those", {"by": "percentile"}))
        if self.bounds is not None and self.by != "g_factor":
            evidence = "Only the general factor uses the bounds of the scores."
            raise Unsettled(evidence, Advice("To rank by that", {"by": "g_factor"}))


class Standings:
    """One table under one set of weights and rules."""

    def __init__(self, scores: Scores, weights: Any, rules: RankingPolicy) -> None:
        self.scores, self.rules, whole = scores, rules, canonical(scores.table)
        title = rules.by if weights is None else f"weighted {rules.by}"
        self.notes = [f"By {title}. Scores within 1e-8 share the {rules.ties} rank."]
        self.weights = None
        if weights is not None:
            by_name, notes = weights_for(weights, scores, rules.missing_tasks)
            values = by_name.reindex(whole.columns).to_numpy()
            values = values / values.mean()
            whole, self.weights = whole.loc[:, values > 0], values[values > 0]
            self.notes += notes
        if rules.chance is not None:
            levels, doubts = by_task(rules.chance, "chance", scores)
            rescaled, notes = above_chance(whole, levels)
            self.notes += [*notes, *doubts]
            # The other aggregates do not see a task's scale, and a Beta variable is not negative.
            whole = {
                "mean": rescaled,
                "g_factor": rescaled.clip(lower=whole.min().clip(upper=0), axis=1),
            }.get(rules.by, whole)
        self.whole, table = whole, _rankable(whole, rules.gaps)
        reference = _reference(rules.reference, scores.table, table)
        self.field = Field(table, rules.by, rules.ties, reference, rules.bounds)
        if len(incomplete := whole.index[whole.isna().any(axis=1)]):
            models, policy = counted(len(incomplete), "model"), GAP_POLICIES[rules.gaps]
            said = f"There are gaps in the scores of {models}. Here {policy}."
            advice = Advice("To treat gaps in another way", {"gaps": ...})
            self.notes.append(Note(said, advice, kind="gap policy", subjects=incomplete))
        if rules.by == "mean":
            self.notes += about_scale(table, self.weights_of(table.columns))

    def weights_of(self, tasks: Any) -> Floats:
        """They sum to 1, and are 0 for a task that does not count."""
        weights = pd.Series(1.0 if self.weights is None else self.weights, self.whole.columns)
        return (weights / weights.sum()).reindex(tasks, fill_value=0).to_numpy()

    @cached_property
    def ranks(self) -> pd.Series:
        return pd.Series(self.field.ranks(self.weights), self.field.table.index)

    def ranks_under(self, weights: pd.Series) -> pd.Series:
        """Among the same models."""
        table = self.field.table
        return pd.Series(self.field.ranks(weights.reindex(table.columns).to_numpy()), table.index)

    def ranking(self, resamples: int = 0, confidence: float = 0.95, seed: Seed = 0) -> NotedFrame:
        resamples = arguments.whole(resamples, "resamples", least=0)
        # Each resample ranks the whole table, and may leave a rank to keep for every model.
        most = affordable(memory=10 * len(self.field.table), seconds=0.1)
        arguments.at_most(resamples, most, "resamples")
        confidence, rng = arguments.probability(confidence, "confidence"), arguments.generator(seed)
        field, whole, rules = self.field, self.whole, self.rules
        columns = field.scores(self.weights)
        columns["rank"] = ranks(field.sign * columns["score"], rules.ties)
        if resamples:
            low, high = field.rank_range(self.weights, resamples, confidence, rng)
            columns["rank_low"] = np.minimum(low, columns["rank"])
            columns["rank_high"] = np.maximum(high, columns["rank"])
        result = (
            NotedFrame(columns, index=field.table.index).reindex(whole.index).rename_axis("model")
        )
        if whole.isna().any(axis=None):
            result["tasks"] = whole.notna().sum(axis=1)
        result = result.iloc[np.lexsort([[str(name) for name in result.index], result["rank"]])]
        notes = self.notes + [note for note in self.scores.notes if isinstance(note, Doubt)]
        result.attrs = {"by": rules.by, "ties": rules.ties, "gaps": rules.gaps, "notes": notes}
        return result


def _rankable(table: pd.DataFrame, gaps: str) -> pd.DataFrame:
    if empty := table.columns[table.isna().all()].tolist():
        evidence = f"No model has a score for {listed(empty)}."
        raise Unsettled(evidence, "Drop those tasks.", kind="too many gaps", subjects=empty)
    if gaps == "worst":
        return table.fillna(table.min())
    rankable = table.dropna(how="any" if gaps == "unranked" else "all")
    if rankable.empty:
        gaps_in = table.isna().sum().sort_values(ascending=False, kind="stable")
        tasks = gaps_in.index[gaps_in > 0]
        raise Unsettled(
            f"Every model has a gap, so none can be ranked. Most gaps are in {listed(tasks, 3)}.",
            Advice("To judge each model on the tasks that it has", {"gaps": "available"}),
            Advice("To count a gap as the task's worst score", {"gaps": "worst"}),
            kind="too many gaps",
            subjects=tasks,
        )
    return rankable


def _reference(reference: Any, everyone: pd.DataFrame, ranked: pd.DataFrame) -> pd.DataFrame:
    if reference is None:
        return ranked
    if isinstance(polars_as_pandas(reference), pd.DataFrame | Scores):
        chosen = as_scores(reference).table
    else:
        names = [reference] if isinstance(reference, str) else list(reference)
        found = match(names, everyone.index)
        if found.missing:
            raise ValueError(
                f"reference names models that the table lacks: {listed(found.missing)}."
            )
        chosen = everyone.iloc[found.order]
    chosen = canonical(chosen).reindex(columns=ranked.columns)
    if thin := chosen.columns[chosen.count() < 2].tolist():
        raise ValueError(f"reference needs two scores on each task, but not on {listed(thin)}.")
    return chosen
