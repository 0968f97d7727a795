"""All that the leaderboard widget shows, as one frozen value, and the commands that change it."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ...arguments import at_most, number, one_of, whole
from ...arrays import Floats, Ints
from ...labels import match
from ...limits import affordable
from ...messages import Note, Unsettled, brief
from ...rules.catalogue import BUILT_IN
from ...rules.rule import Rule
from ..aggregates import AGGREGATES
from ..datasets import load_example
from ..explanation import Explanation
from ..ranking import RankingPolicy
from ..reading.read import read_groups
from ..scores import Scores, as_scores, canonical, ranks
from ..tasks import TASK_RULES, TaskWeights, weigh_tasks
from ..weighing import task_points
from .upload import Upload

TABS = ("ranking", "tasks", "why", "table")
OWN = ""  # Among the examples' names, or the rules', the reader's own.
MOST_COPIES = 40


@dataclass(frozen=True, eq=False)
class TableState:
    example: str
    scores: Scores
    honest: Comparison  # The table as it is.
    attacked: Comparison  # With the copies, if there are any.
    model: Hashable  # The one that the copies boost.
    task: Hashable  # The one whose sharing is shown.
    asked_about: Hashable = None  # The model that was chosen in the Why tab, if any.
    copies: int = 0
    noise: float = 0.1
    tab: str = TABS[0]
    own: tuple[str, Scores] | None = None  # Its name and content, kept while examples are shown.
    own_rule: Rule | None = None  # The user's function, kept while other rules are shown.
    file: Upload | None = None  # The upload that `own` was read from.
    unread: Upload | None = None  # An upload, or a correction, that gives no table yet.

    @classmethod
    def of(
        cls, example: str, scores: Any, rule: Rule, r: float | None, by: str, **kept: Any
    ) -> Self:
        scores = as_scores(scores)
        table = scores.table
        remedy = "task_weights takes more."
        # Each step that can be undone keeps its own tables of what every pair of tasks shares.
        at_most(table.shape[1], affordable(memory=500, power=2), "tasks for the widget", remedy)
        # The spreads in an upload may not be standard errors, so they wait to be chosen.
        is_upload = example == OWN and kept.get("file")
        in_use = dataclasses.replace(scores, errors=None) if is_upload else scores
        honest = Comparison(in_use, rule, r, one_of(by, "by", AGGREGATES), _usual_gaps(table))
        lightest = honest.weights.idxmin()
        return cls(example, scores, honest, honest, _underdog(honest), lightest, **kept)

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def open_example(self, name: str) -> Self:
        scores = self.own[1] if name == OWN and self.own else load_example(name)
        kept = {"noise": self.noise, "tab": self.tab, "own": self.own, "own_rule": self.own_rule}
        return self.of(name, scores, self.honest.rule, None, self.honest.by, file=self.file, **kept)

    def upload(self, name: str, data: bytes) -> Self:
        file = Upload.of(name, data)
        file.require_a_way_forward()
        return self._showing(file)

    @property
    def editable(self) -> Upload | None:
        """The upload that the Table tab shows, if there is one."""
        return self.unread or (self.file if self.example == OWN else None)

    def settle(self, option: str, value: Any) -> Self:
        return self._showing(self.editable.settle(option, value)) if self.editable else self

    def assign(self, key: list[Any], role: str) -> Self:
        axis, name, earlier = key
        file = self.editable
        return self._showing(file.assign((axis, name, earlier), role)) if file else self

    def discard(self) -> Self:
        return self.but(unread=None)

    def _showing(self, file: Upload) -> Self:
        """Until the file can be read, the other tabs and the downloads keep the table they had."""
        scores = file.outcome.scores
        if scores is None:
            return self.but(unread=file, tab="table")
        if self.example == OWN and self.file and self.file.data is file.data:
            return self._corrected(file, scores)
        shown = self.but(file=file, own=(file.name, scores), tab="table")
        return shown.open_example(OWN)

    def _corrected(self, file: Upload, scores: Scores) -> Self:
        """Show the same file as it is now read, with all the settings that still apply."""
        old, tasks = self.honest, self.scores.table.columns
        # A task that is left out for now gets its group back if it returns.
        groups = {task: x for task, x in file.groups.items() if task not in tasks} | self._groups
        scores = _with_groups(scores, groups)
        own = {"own": (file.name, scores), "file": file.but(groups=groups)}
        state = self.but(**own).open_example(OWN).use(knowledge_of(old.scores))
        if old.gaps != _usual_gaps(old.table):
            state = state.rank(gaps=old.gaps)
        state = state.rank(r=old.r).but(asked_about=self.asked_about)
        if self.model in state.honest.rankings.dropna().index:
            state = state.but(model=self.model)
        return state.but(task=self.task).attack(copies=self.copies)

    def rank(self, **changes: Any) -> Self:
        old = self.honest
        settings: dict[str, Any] = {
            "scores": old.scores,
            "rule": old.rule,
            "r": old.r,
            "by": old.by,
            "gaps": old.gaps,
        }
        honest = Comparison(**settings | changes)
        is_ranked = self.model in honest.rankings.dropna().index
        return self.but(
            honest=honest, model=self.model if is_ranked else _underdog(honest)
        ).attack()

    def set_rule(self, name: str) -> Self:
        """Each rule has a scale of its own, so the new one starts from its default length."""
        return self.rank(rule=self.rules[one_of(name, "name", self.rules)], r=None)

    @property
    def rules(self) -> dict[str, Rule]:
        """The rules to choose from."""
        own = {OWN: self.own_rule} if self.own_rule else {}
        return {name: BUILT_IN[name] for name in TASK_RULES} | own

    def use(self, knowledge: list[str]) -> Self:
        """Which of the table's "errors" and "groups" the weights take into account."""
        unused = {name: None for name in ("errors", "groups") if name not in knowledge}
        return self.rank(scores=dataclasses.replace(self.scores, **unused))  # type: ignore[arg-type]

    @property
    def _groups(self) -> dict[Any, str]:
        return {} if self.scores.groups is None else self.scores.groups.dropna().to_dict()

    def set_group(self, task: str, group: str) -> Self:
        return self._grouped(
            self._groups | {_named(task, self.scores.table.columns): group.strip()}
        )

    def upload_groups(self, name: str, data: bytes) -> Self:
        tasks = {str(task): task for task in self.scores.table.columns}
        groups = read_groups(name, tasks, data)
        return self._grouped({tasks[task]: groups[task] for task in tasks if task in groups})

    def _grouped(self, groups: dict[Any, str]) -> Self:
        scores = _with_groups(self.scores, groups)
        own = (self.own[0], scores) if self.own and self.example == OWN else self.own
        return self.but(scores=scores, own=own).use(["groups", *knowledge_of(self.honest.scores)])

    def attack(self, model: str | None = None, copies: Any = None, noise: Any = None) -> Self:
        boosted = self.model if model is None else _named(model, self.honest.table.index)
        copies = self.copies if copies is None else whole(copies, "copies", least=0)
        at_most(copies, MOST_COPIES, "copies")
        noise = self.noise if noise is None else number(noise, "noise")
        if noise < 0:
            raise ValueError(f"noise must not be negative, but is {noise:g}.")
        best = self.honest.best_task(boosted)
        attacked = self.honest.attacked(best, copies, noise) if copies else self.honest
        task = best if copies or self.task not in attacked.weights.labels else self.task
        state = self if model is None else self.but(model=boosted, asked_about=None)
        return state.but(attacked=attacked, task=task, copies=copies, noise=noise)

    def select_model(self, model: str) -> Self:
        """Explain another model of the same ranking. The attack stays where it is."""
        return self.but(asked_about=_named(model, self.attacked.rankings.dropna().index))

    @property
    def explained(self) -> Hashable:
        """The model that the Why tab is about. Until one is chosen there, it is the boosted one."""
        is_ranked = self.asked_about in self.attacked.rankings.dropna().index
        return self.asked_about if is_ranked else self.model

    def select_task(self, task: str) -> Self:
        return self.but(task=_named(task, self.attacked.weights.labels))

    def open_tab(self, tab: str) -> Self:
        return self.but(tab=one_of(tab, "tab", TABS))


def knowledge_of(scores: Scores) -> list[str]:
    return [name for name in ("errors", "groups") if getattr(scores, name) is not None]


def _with_groups(scores: Scores, groups: dict[Any, str]) -> Scores:
    known = {task: group for task, group in groups.items() if group and task in scores.table}
    return dataclasses.replace(scores, groups=pd.Series(known) if known else None)


def _usual_gaps(table: pd.DataFrame) -> str:
    return "unranked" if table.notna().all(axis=1).any() else "available"


def _underdog(comparison: Comparison) -> Hashable:
    """A model with some way to climb, yet in sight of the top."""
    ranked = comparison.rankings.dropna().index
    return ranked[min(11, len(ranked) // 2)]


def _named(text: str, labels: Any) -> Hashable:
    """The page knows a label only as text."""
    for label in labels:
        if str(label) == text:
            return label
    raise ValueError(f"{brief(text)} is no longer in the table.")


class Comparison(Explanation):
    """An explanation with what the widget adds: a map of the tasks, and an attack by copies."""

    weights: TaskWeights

    def __init__(self, scores: Scores, rule: Rule, r: float | None, by: str, gaps: str) -> None:
        weights = weigh_tasks(scores, r, rule=rule)
        try:
            super().__init__(scores, weights, RankingPolicy(by=by, gaps=gaps))
        except Unsettled as error:
            if error.note.kind != "bounds":
                raise
            # The page has no control for the bounds, so it takes the ones that fit any table.
            super().__init__(scores, weights, RankingPolicy(by=by, gaps=gaps, bounds="observed"))
            said = f"{error.note.evidence} So each task's range was taken from its own scores."
            self.notes.append(Note(said, kind="bounds", subjects=error.note.subjects))
        self.table, self.rule, self.by, self.gaps = scores.table, rule, by, gaps
        self.r = r  # None for the rule's default.

    @cached_property
    def order(self) -> Ints:
        """Where each of the table's tasks stands in the weighing."""
        return match(self.table.columns, self.space.table.columns).order

    @cached_property
    def map(self) -> Floats:
        """The tasks along their two principal axes. For display only."""
        points = self.space.geometry.places[self.order]
        axes, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        flat = np.pad(axes * spread, ((0, 0), (0, 1)))[:, :2]
        return flat * np.where((flat**3).sum(axis=0) < 0, -1, 1)  # Keeps the map from flipping.

    def best_task(self, model: Hashable) -> Hashable:
        """Where the model ranks highest; among equals, where it is furthest above the mean."""
        values, i = self.table.to_numpy(), self.table.index.get_loc(model)
        return self.table.columns[np.lexsort([-task_points(values)[:, i], ranks(values)[i]])[0]]

    def ceiling(self, model: Hashable) -> float:
        """Its place among the ranked models on its best task, to which copies draw it."""
        column = self.table[self.best_task(model)].reindex(self.rankings.dropna().index)
        return float(ranks(column.to_numpy())[column.index.get_loc(model)])

    def attacked(self, task: Hashable, copies: int, noise: float) -> Comparison:
        """The same with copies of a task, which have its group, its errors, and this much noise."""
        column, names = (
            canonical(self.table)[task],
            [f"copy {k + 1} of {task}" for k in range(copies)],
        )
        spread = noise * np.nan_to_num(column.std(ddof=0))
        jitter = spread * np.random.default_rng(0).normal(size=(copies, len(column)))
        clones = pd.DataFrame((column.to_numpy() + jitter).T, column.index, names)
        clones = clones.clip(column.min(), column.max())  # Stays on the task's scale.
        table = pd.concat([self.table, clones.reindex(self.table.index)], axis=1)
        errors, groups = self.scores.errors, self.scores.groups
        if errors is not None:
            errors = pd.concat([errors, errors[[task] * copies].set_axis(names, axis=1)], axis=1)
        if groups is not None:
            group = groups.dropna().get(task, str(task))
            groups = pd.Series(groups.to_dict() | dict.fromkeys([task, *names], group))
        return Comparison(
            Scores(table, table, self.scores.notes, errors, groups),
            self.rule,
            self.r,
            self.by,
            self.gaps,
        )
