"""Why each task weighs what it does, and why each model moved."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ..arguments import positive, whole
from ..arrays import Floats
from ..labels import match, pairing, position
from ..messages import Doubt, brief, counted, listed, progress_bar, raise_doubts, with_notes
from ..points import as_points
from ..weights import Weights, labelled
from .matching import column_for
from .ranking import RankingPolicy, Standings
from .scores import MODELS, TASKS, Scores, as_scores, canonical, row_of
from .tasks import TaskWeights, weigh_tasks
from .weighing import Weighing, task_points, task_units

if TYPE_CHECKING:
    from matplotlib.figure import Figure


PARTNERS = 3
NOTICEABLE = 0.01  # Of a task's weight.
FACTORS = (0.25, 0.5, 1, 2, 4)


def explain(
    scores: Any,
    weights: Any = None,
    *,
    by: str = "mean",
    gaps: str = "unranked",
    chance: Any = None,
    top: int = 10,
    **options: Any,
) -> Explanation:
    """Explain a table's task weights, and what they do to its ranking.

    Parameters
    ----------
    scores : Scores or DataFrame
        Models in rows and tasks in columns, higher being better.
    weights : Weights, Series or dict, optional
        By default those of `task_weights`. Its results remember their geometry. Others, such as
        saved ones, must match what `options` give, or only the models can be explained.
    by, gaps, chance : optional
        How to rank, as in `leaderboard`.
    top : int, default 10
        How many of the best models to watch when a task is dropped.
    **options
        Arguments of `task_weights`, such as `r`, `rule`, `groups` and `errors`.

    Returns
    -------
    Explanation
        With the tables `tasks`, `sharing` and `rankings`, the number `effective_tasks`, and the
        methods `model`, `proposed`, `radii` and `plot`.

    Warns
    -----
    UserWarning
        For each doubt about the weights or the mean.

    Notes
    -----
    Without x, task y would weigh (w(y) + χ(x, y)) / (1 − χ(x, x)), with χ as in `sharing`. That
    fails only for the task with the widest spread, since the others' unit changes if it goes.

    Examples
    --------
    >>> why = explain(cv.load_example("bbh"))
    >>> why.tasks.loc["Logical Deduction Five Objects", "shares with"]
    'Logical Deduction ...'
    """
    checked = as_scores(scores)
    if isinstance(weights, TaskWeights) and options:
        raise ValueError(f"These weights have their own settings, so leave out {listed(options)}.")
    rules = RankingPolicy(by=by, gaps=gaps, chance=chance)
    own = weights if isinstance(weights, TaskWeights) else weigh_tasks(checked, **options)
    explanation = Explanation(checked, own, rules, whole(top, "top"), weights)
    raise_doubts(note for note in explanation.notes if note not in checked.notes)
    return explanation


class Proposal(NamedTuple):
    """What a new task would get, and how much of that each old one would lose."""

    weight: float
    taken_from: pd.Series


class Explanation:
    """What `explain` found.

    Attributes
    ----------
    weights : Weights
        The weights that are explained.
    rankings : DataFrame
        Each model's weighted and plain rank and score.
    effective_tasks : float
        How many unrelated tasks would cover as much ground. Under g_r that is the volume of the
        union, in balls.
    tasks : DataFrame
        For each task, heaviest first: its `weight`, that in `equal shares`, the part of it that is
        `its own`, and whom it `shares with`. If it were dropped and the rest weighed anew: the
        `leader`, and the `largest move` in places among the top models.
    sharing : DataFrame
        Row x splits x's weight by whom it is shared with.
    notes : list of str
        The settings, and any doubts.
    """

    def __init__(
        self,
        scores: Scores,
        own: TaskWeights,
        rules: RankingPolicy,
        top: int = 10,
        given: Any = None,
    ) -> None:
        self.scores, self.rules, self.top, self._space = scores, rules, top, own.space
        given = own if given is None else given
        self._weighted, self._plain = (Standings(scores, x, rules) for x in (given, None))
        self.weights = given if isinstance(given, Weights) else Weights(given)
        weighted, plain = self._weighted.ranking(), self._plain.ranking()
        columns = {
            f"{name} {column}": ranking[column]
            for name, ranking in (("weighted", weighted), ("plain", plain))
            for column in ("rank", "score")
        }
        self.rankings = pd.DataFrame(columns, index=weighted.index)
        if "tasks" in weighted:
            self.rankings["tasks"] = weighted["tasks"]
        self.has_geometry = given is own or self._agrees_with(own)
        self.notes = list(dict.fromkeys([*self.weights.notes, *weighted.attrs["notes"]]))
        if not self.has_geometry:
            said = "These settings give other weights, so only the models can be explained."
            remedy = "To explain the tasks too, give the settings that the weights were made with."
            self.notes.append(Doubt(said, remedy, kind="other settings"))
        elif not canonical(scores.table).equals(own.space.table):
            self.notes.append("The tasks are explained on the table that the weights came from.")

    def _agrees_with(self, own: Weights) -> bool:
        given = self._weighted.weights_of(own.labels)
        return bool(
            (np.abs(given - own.values) <= own.error + self.weights.error.max() + 1e-9).all()
        )

    @property
    def space(self) -> Weighing:
        """The geometry that the weights used."""
        if not self.has_geometry:
            raise ValueError(
                "The geometry of these weights is unknown. Pass task_weights' arguments."
            )
        return self._space

    @property
    def settings(self) -> dict[str, Any]:
        """What it takes, besides the table, to get the same again."""
        space, settings = self._space, {k: x for k, x in vars(self.rules).items() if x is not None}
        if self.has_geometry:
            settings["rule"] = space.rule.name
            settings |= {x: getattr(space.settings, x) for x in ("r", "tol", "samples", "seed")}
            settings["groups"] = space.groups is not None
            settings["errors"] = space.geometry.signal is not None
        return settings

    @cached_property
    def sharing(self) -> pd.DataFrame:
        space, tasks = self.space, self.scores.table.columns.rename(None)
        table = pd.DataFrame(
            space.shares * space.weights.values[:, None], *[space.table.columns] * 2
        )
        return table.reindex(index=tasks, columns=tasks)

    @cached_property
    def effective_tasks(self) -> float:
        return self.space.effective_tasks()

    @cached_property
    def tasks(self) -> pd.DataFrame:
        space, names = self.space, self.space.table.columns
        weights, rows = self._weighted.weights_of(names), []
        with progress_bar("explaining", len(names), "tasks") as progress:
            for j, shares in enumerate(space.shares):
                partners = [
                    k
                    for k in np.argsort(-shares)[: PARTNERS + 1]
                    if k != j and shares[k] >= NOTICEABLE
                ]
                text = ", ".join(f"{names[k]} ({shares[k]:.0%})" for k in partners[:PARTNERS])
                rows.append(
                    (
                        weights[j],
                        weights[j] * len(names),
                        shares[j],
                        text,
                        *self.if_dropped(names[j]),
                    )
                )
                progress.update()
        columns = ["weight", "equal shares", "its own", "shares with", "leader", "largest move"]
        table = pd.DataFrame(rows, names.rename("task"), columns)
        if space.groups is not None:
            table.insert(0, "group", pd.Series(space.groups, names, dtype=object))
        return table.sort_values("weight", ascending=False, kind="stable")

    def if_dropped(self, task: Hashable) -> tuple[Hashable, float]:
        """The leader, and the most places that one of the top models moves."""
        names, standings = self.space.table.columns, self._weighted
        if len(names) == 1:
            return None, np.nan
        before, j = standings.ranks, position(task, names)
        weights = pd.Series(self.space.without(j), names)
        if self.space.table.iloc[:, j].hasnans:  # A model that lacked only this task gets a rank.
            table = self.scores.table
            rest = weights.reindex(table.columns, fill_value=0)
            after = Standings(self.scores, rest, self.rules).ranks
            before = before.reindex(after.index)
        else:
            after = standings.ranks_under(weights)
        is_top = np.fmin(before, after) <= max(self.top, before.min())
        return after.idxmin(), float((after - before)[is_top].abs().max())

    def model(self, name: Hashable) -> pd.Series:
        """Split the change from a model's plain score to its weighted one into parts that add up.

        A task's part is its change of weight times the model's lead over the field there. For
        a task that it lacks, it is what skipping that task does to its score. What all models gain
        alike is the last part, which for the general factor is the refitting.
        """
        field = self._plain.field
        found = match([name], field.table.index)
        if found.missing or np.isnan(row_of(self.rankings, name)["weighted score"]):
            raise ValueError(
                f"{brief(name)} is not among the ranked models {listed(field.table.index, 3)}."
            )
        i, tasks, row = found.order[0], field.table.columns, row_of(self.rankings, name)
        (parts,) = field.parts(self._weighted.weights_of(tasks), [i])
        order = np.argsort(-np.abs(parts), kind="stable")
        change = row["weighted score"] - row["plain score"]
        rest = "(refitting)" if field.by == "g_factor" else "(all models alike)"
        return pd.Series([*parts[order], change - parts.sum()], [*tasks[order], rest], name=name)

    def proposed(self, task: Any, *, group: Any = None, errors: Any = None) -> Proposal:
        """Weigh a new task beside the old ones.

        `task` and its `errors` are Series or dicts by model. If the weights used your own
        embeddings, `task` is its embedding; if your own distances, its distances by task.
        """
        space = self.space
        if group is not None and space.groups is None:
            raise ValueError("These weights use no groups, so leave out group.")
        new = self._with_task(task, errors, group).weights.values
        taken = pd.Series(space.weights.values - new[:-1], space.table.columns, name="taken")
        return Proposal(float(new[-1]), taken.sort_values(ascending=False))

    def _with_task(self, task: Any, errors: Any, group: Any) -> Weighing:
        space = self.space

        def column(given: Any, name: str, axis: int) -> Floats:
            # The weights may have come from another table than the one that is being ranked.
            is_same_table = canonical(self.scores.table).equals(space.table)
            scores = self.scores if is_same_table else as_scores(space.table)
            found, doubts = column_for(given, name, scores, axis)
            raise_doubts(doubts)
            return found.reindex(space.table.axes[axis]).to_numpy()

        if space.geometry.source == "embeddings":
            names, values = labelled(task)
            place = as_points([*space.geometry.places, np.atleast_1d(values)], "task")[0][-1]
            order = pairing(space.geometry.coordinates, names, strict=False)
            return space.with_task(place[order], group)
        if space.geometry.source == "distances":
            return space.with_task(as_points([column(task, "task", TASKS)], "task")[0][0], group)
        # The new task may have the widest spread, and then it sets the unit of the old ones too.
        values = np.column_stack([space.table.to_numpy(), column(task, "task", MODELS)])
        noise = np.full(values.shape, np.nan)
        if errors is not None:
            noise[:, -1] = column(errors, "errors", MODELS)
        place = task_points(values, noise)[-1]
        return space.in_units(task_units(values)[:-1]).with_task(place, group)

    def radii(self, radii: Sequence[float] | None = None) -> pd.DataFrame:
        """Each model's rank at each radius; by default from a quarter of this one to four times."""
        space, columns = self.space, {}
        if not space.rule.length:
            raise ValueError(f"{space.rule.name} has no radius that could be varied.")
        for r in [space.r * factor for factor in FACTORS] if radii is None else radii:
            weights = space.at_radius(positive(r, "Each radius")).weights.values
            columns[r] = self._weighted.ranks_under(pd.Series(weights, space.table.columns))
        return pd.DataFrame(columns).reindex(self.rankings.index).rename_axis(columns="r")

    def plot(self, model: Hashable | None = None) -> Figure:
        """Draw the tasks' weights and the ranks across radii; or else one model's parts."""
        from .explanation_plot import plot_model, plot_tasks

        if model is not None:
            parts = self.model(model).iloc[:-1]
            return plot_model(parts, row_of(self.rankings, model), self.rules.by == "borda")
        ranks = self.radii().dropna().head(self.top) if self.space.rule.length else None
        return plot_tasks(self.tasks, ranks, self.space.r)

    @property
    def headline(self) -> str:
        tasks = counted(len(self.weights), "task")
        if not self.has_geometry:
            return f"The table has {tasks}, under weights that were given."
        ground = f"as much ground as {self.effective_tasks:.1f} unrelated tasks would"
        return f"The table's {tasks} cover {ground}."

    def _shown(self) -> pd.DataFrame:
        return self.rankings if not self.has_geometry else self.tasks.round(3)

    def __repr__(self) -> str:
        return "\n".join(
            [self.headline, self._shown().to_string(max_rows=10, max_colwidth=40), *self.notes]
        )

    def _repr_html_(self) -> str:
        return with_notes(f"<b>{self.headline}</b>{self._shown().to_html(max_rows=10)}", self.notes)
