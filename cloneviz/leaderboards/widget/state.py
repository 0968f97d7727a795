"""All that the leaderboard widget shows, as one frozen value, and the commands that change it."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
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
from ..matching import by_task
from ..ranking import RankingPolicy
from ..reading.read import read_groups
from ..scores import Scores, canonical, ranks
from ..tasks import TASK_RULES, TaskWeights, weigh_tasks
from ..weighing import directions
from .upload import Upload

TABS = ("ranking", "tasks", "why", "table")
OWN = ""  # Among the examples' names, or the rules', the reader's own.
MOST_COPIES = 40


@dataclass(frozen=True)
class Choices:
    """What the reader chose for one table. It outlasts other tables, rules and readings."""

    radii: Mapping[str, float | None] = field(default_factory=dict)  # By the rule's name.
    gaps: str | None = None
    unused: tuple[str, ...] = ()  # Of "errors" and "groups".
    groups: Mapping[Any, str] = field(default_factory=dict)  # These replace the table's own.
    doubts: tuple[str, ...] = ()  # About an uploaded file of groups.
    copies: int = 0
    model: Hashable = None


@dataclass(frozen=True, eq=False)
class TableState:
    example: str
    scores: Scores
    honest: Comparison  # The table as it is.
    attacked: Comparison  # With the copies, if there are any.
    model: Hashable  # The one that the copies boost.
    task: Hashable  # The one whose sharing is shown.
    choices: Mapping[str, Choices]  # For each table that has been open.
    asked_about: Hashable = None  # The model that was chosen in the Why tab, if any.
    copies: int = 0
    noise: float = 0.1
    tab: str = TABS[0]
    own: tuple[str, Scores] | None = None  # Its name and content, kept while examples are shown.
    own_rule: Rule | None = None  # The user's function, kept while other rules are shown.
    file: Upload | None = None  # The upload that `own` was read from.
    unread: Upload | None = None  # An upload, or a correction, that gives no table yet.

    @classmethod
    def of(cls, example: str, scores: Scores, rule: Rule, by: str, **kept: Any) -> Self:
        """Show a table with all that was chosen for it."""
        table, chosen = scores.table, kept["choices"].get(example, Choices())
        remedy = "task_weights takes more."
        # Each step that can be undone keeps its own tables of what every pair of tasks shares.
        at_most(table.shape[1], affordable(memory=500, power=2), "tasks for the widget", remedy)
        scores = _with_groups(scores, chosen)
        in_use = dataclasses.replace(scores, **dict.fromkeys(chosen.unused))  # type: ignore[arg-type]
        gaps = chosen.gaps or ("unranked" if table.notna().all(axis=1).any() else "available")
        r = chosen.radii.get(rule.name)
        honest = Comparison(in_use, rule, r, one_of(by, "by", AGGREGATES), gaps)
        is_ranked = chosen.model in honest.rankings.dropna().index
        model = chosen.model if is_ranked else _underdog(honest)
        kept = {"task": honest.weights.idxmin()} | kept
        return cls(example, scores, honest, honest, model, copies=chosen.copies, **kept).attack()

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    @property
    def _chosen(self) -> Choices:
        return self.choices.get(self.example, Choices())

    def choose(self, **changes: Any) -> Self:
        chosen = dataclasses.replace(self._chosen, **changes)
        return self.but(choices={**self.choices, self.example: chosen})

    def open_example(self, name: str, rule: Rule | None = None, by: str | None = None) -> Self:
        scores = self.own[1] if name == OWN and self.own else load_example(name)
        lasting = ["choices", "noise", "tab", "own", "own_rule", "file"]
        if name == self.example:
            lasting += ["task", "asked_about", "unread"]
        kept = {part: getattr(self, part) for part in lasting}
        return self.of(name, scores, rule or self.honest.rule, by or self.honest.by, **kept)

    def upload(self, name: str, data: bytes) -> Self:
        file = Upload(name, data)
        file.require_a_way_forward()
        return self._showing(file)

    @property
    def editable(self) -> Upload | None:
        """The upload that the Table tab shows, if there is one."""
        return self.unread or (self.file if self.example == OWN else None)

    def settle(self, answer: dict[str, Any]) -> Self:
        return self._showing(self.editable.settle(answer)) if self.editable else self

    def discard(self) -> Self:
        return self.but(unread=None)

    def _showing(self, file: Upload) -> Self:
        """Until the file can be read, the other tabs and the downloads keep the table they had."""
        scores = file.outcome.scores
        if scores is None:
            return self.but(unread=file, tab="table")
        is_new = not self.file or self.file.data is not file.data
        choices = {**self.choices, OWN: Choices()} if is_new else self.choices
        own = {"own": (file.name, scores), "file": file, "choices": choices}
        return self.but(unread=None, tab="table", **own).open_example(OWN)

    def rank(self, by: str | None = None, **changes: Any) -> Self:
        """Rank by another aggregate, or with other `gaps`, or with another `r`."""
        if "r" in changes:
            changes["radii"] = {**self._chosen.radii, self.honest.rule.name: changes.pop("r")}
        return self.choose(**changes).open_example(self.example, by=by)

    def set_rule(self, name: str) -> Self:
        """Each rule has a scale of its own, and so it keeps its own length."""
        return self.open_example(self.example, self.rules[one_of(name, "name", self.rules)])

    @property
    def rules(self) -> dict[str, Rule]:
        """The rules to choose from."""
        own = {OWN: self.own_rule} if self.own_rule else {}
        return {name: BUILT_IN[name] for name in TASK_RULES} | own

    def use(self, knowledge: list[str]) -> Self:
        """Which of the table's "errors" and "groups" the weights take into account."""
        return self.rank(unused=tuple(x for x in knowledge_of(self.scores) if x not in knowledge))

    def set_group(self, task: str, group: str) -> Self:
        named = _named(task, self.scores.table.columns)
        return self._grouped({**self._chosen.groups, named: group.strip()}, [])

    def upload_groups(self, name: str, data: bytes) -> Self:
        in_file = read_groups(name, map(str, self.scores.table.columns), data)
        groups, doubts = by_task(in_file, "groups", self.scores)
        return self._grouped(groups.fillna("").to_dict(), doubts)

    def _grouped(self, groups: dict[Any, str], doubts: list[str]) -> Self:
        unused = tuple(x for x in self._chosen.unused if x != "groups")
        return self.rank(groups=groups, doubts=tuple(doubts), unused=unused)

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
        state = state.choose(copies=copies, model=boosted)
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


def _with_groups(scores: Scores, chosen: Choices) -> Scores:
    if not chosen.groups:
        return scores
    groups = {**({} if scores.groups is None else scores.groups.dropna()), **chosen.groups}
    known = {task: group for task, group in groups.items() if group and task in scores.table}
    notes = (*scores.notes, *chosen.doubts)
    return dataclasses.replace(scores, groups=pd.Series(known) if known else None, notes=notes)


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
        return self.table.columns[np.lexsort([-directions(values)[:, i], ranks(values)[i]])[0]]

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
