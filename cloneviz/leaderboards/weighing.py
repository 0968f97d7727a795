"""Where a table's tasks lie, and what a rule makes of them there.

A `Geometry` places the tasks by their scores, by embeddings, or by distances alone. A `Weighing`
applies one rule to it, and gives the weights and all that follows from them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri

from ..arguments import at_most
from ..arrays import Floats, Ints, groups
from ..limits import affordable
from ..messages import progress_bar
from ..rules.metrics import checked_distances
from ..rules.rule import Failure, Rule, Settings, run_rule
from ..weights import Weights

NOISE_LEVEL = 0.01  # The chance that pure noise varies enough to pass for signal.
FAR = 1000  # Times the geometry's size: no sensible rule looks that far.


@dataclass(frozen=True, eq=False)
class Geometry:
    """`places` has a row for each task: its point, or else its distances to all the tasks."""

    source: str  # "scores", "embeddings" or "distances".
    places: Floats
    signal: Floats | None = None  # If errors were given, each task's share of signal.
    coordinates: tuple[Any, ...] | None = None  # The names of the embeddings' columns, if any.

    @classmethod
    def from_scores(cls, values: Floats, errors: Floats | None) -> Geometry:
        signal = None if errors is None else _signal_shares(values, errors)
        return cls("scores", task_points(values, errors), signal)

    @classmethod
    def from_embeddings(cls, points: Floats, coordinates: tuple[Any, ...] | None) -> Geometry:
        return cls("embeddings", points, coordinates=coordinates)

    @classmethod
    def from_distances(cls, matrix: Floats, tasks: pd.Index) -> Geometry:
        return cls("distances", checked_distances(matrix, tasks.tolist()))

    @property
    def has_points(self) -> bool:
        return self.source != "distances"

    def __len__(self) -> int:
        return len(self.places)

    def among(self, tasks: Ints) -> Geometry:
        places = self.places[tasks] if self.has_points else self.places[np.ix_(tasks, tasks)]
        return Geometry(self.source, places)

    def with_task(self, place: Floats) -> Geometry:
        """One more task, at the end. `place` is its point, or its distances to the old tasks."""
        if self.has_points:
            return replace(self, places=np.vstack([self.places, place]), signal=None)
        matrix = np.block([[self.places, place[:, None]], [place, 0]])
        return replace(self, places=checked_distances(matrix, None))

    def with_lone_task(self, length: float) -> Geometry:
        """One more task, which is far from all the others on their own scale and on this one."""
        far = FAR * (length + np.abs(self.places).max())
        return self.with_task(np.full(self.places.shape[1], far))

    def weigh(self, rule: Rule, settings: Settings) -> Weights:
        if not self.has_points:
            return rule.weigh(self.places, settings)
        if not rule.is_own:
            return rule.weigh_points(self.places, settings)
        try:
            return run_rule(lambda points: rule.weigh(points, settings), self.places)
        except Failure as failure:
            raise ValueError(f"{rule.title} gave no weights for the tasks: {failure}.") from failure


def is_constant(values: Floats) -> Any:
    """For each column, whether it varies by no more than rounding. Gaps do not count."""
    spread = np.fmax.reduce(values) - np.fmin.reduce(values)
    return ~(spread > 1e-12 * np.fmax.reduce(np.abs(values)))


def directions(values: Floats) -> Floats:
    """Each column centred and scaled to length 1, so that products are correlations."""
    centred = _centred(values)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-300)


def task_points(values: Floats, errors: Floats | None = None) -> Floats:
    """Each column centred, and measured in its unit.

    Tasks on which the models hardly differ then meet near the origin, where they count as clones.
    With errors, each task is also drawn in to its share of signal.
    """
    points = _centred(values) / (len(values) ** 0.5 * task_units(values))[:, None]
    return points if errors is None else points * _signal_shares(values, errors)[:, None]


def task_units(values: Floats) -> Floats:
    """For each task, the difference in score that counts as 1.

    It is half the widest spread of any task, which no exact clone can move, but at most an eighth
    of the task's scale. Scores past 100 have no known scale, so they are measured by their spread.
    """
    spreads = np.sqrt((_centred(values) ** 2).mean(axis=1))
    has_scale, scale = _has_scale(values), np.where(np.fmax.reduce(np.abs(values)) > 1, 100, 1)
    shared = np.minimum(spreads[has_scale].max(initial=0) / 2, scale / 8)
    return np.where(has_scale, shared, spreads).clip(min=1e-150)


def _has_scale(values: Floats) -> Any:
    return ~(np.fmax.reduce(np.abs(values)) > 100)


def _centred(values: Floats) -> Floats:
    """A row for each task. A gap counts as the task's mean."""
    columns = np.ascontiguousarray(values.T)
    present = ~np.isnan(columns)
    means = np.nansum(columns, axis=1) / np.maximum(present.sum(axis=1), 1)
    return np.where(present & ~is_constant(values)[:, None], columns - means[:, None], 0)


def _signal_shares(values: Floats, errors: Floats) -> Floats:
    """The part of each task's variance that its standard errors cannot explain; 1 if unknown."""
    table = pd.DataFrame(values)
    noise, freedom = (pd.DataFrame(errors) ** 2)[table.notna()].mean(), (table.count() - 1).clip(1)
    explained = chdtri(freedom, NOISE_LEVEL) / freedom * noise / table.var()
    return (1 - explained).clip(lower=0).fillna(1).to_numpy()


@dataclass(frozen=True, eq=False)
class Weighing:
    """All that the weights depend on. Each group gets an equal share, which the rule divides."""

    table: pd.DataFrame  # In its canonical order, which the geometry and the groups follow.
    geometry: Geometry
    groups: tuple[Any, ...] | None  # Each task's; None for one that is in no group.
    rule: Rule
    settings: Settings

    @property
    def r(self) -> float:
        return self.settings.r

    def at_radius(self, r: float) -> Weighing:
        if r == self.r:
            return self
        return replace(self, settings=self.settings._replace(r=r))

    def in_units(self, units: Floats) -> Weighing:
        """The same tasks, placed as a table with these `task_units` would place them."""
        places = self.geometry.places * (self._units / units)[:, None]
        return replace(self, geometry=replace(self.geometry, places=places))

    @cached_property
    def _units(self) -> Floats:
        return task_units(self.table.to_numpy())

    def with_task(self, place: Floats, group: Any) -> Weighing:
        """One more task, at the end. Its scores are not needed, so the table stays as it is."""
        with_group = None if self.groups is None else (*self.groups, group)
        return replace(self, geometry=self.geometry.with_task(place), groups=with_group)

    @cached_property
    def parts(self) -> list[Ints]:
        """The tasks of each group."""
        if self.groups is None:
            return [np.arange(len(self.geometry))]
        keys = [("alone", j) if x is None else ("in", x) for j, x in enumerate(self.groups)]
        return groups(pd.factorize(pd.Series(keys))[0])

    @cached_property
    def weights(self) -> Weights:
        found = [self._within(part) for part in self.parts]
        values, error = np.empty((2, len(self.geometry)))
        for part, weights in zip(self.parts, found, strict=True):
            values[part] = weights.values / len(found)
            error[part] = weights.error / len(found)
        hardest = max(found, key=lambda weights: weights.samples or 0)
        return Weights(
            values,
            error,
            method=hardest.method,
            samples=hardest.samples,
            converged=all(weights.converged for weights in found),
            notes=max(found, key=len).notes,
        )

    def shares_of(self, task: int) -> Floats:
        """The parts of this task's weight that it shares with each task. Its own entry is the rest.

        A rule without voters has no such table. There we say that a task shares what the others
        would gain by its going, beyond the factor by which all weights would then grow.
        """
        if self.rule.sharing:
            return self._shares_of_voters[task]
        shares, part = np.zeros(len(self.geometry)), self._part_of(task)
        others = part[part != task]
        before, after = self.weights.values, self.in_place_without(task)
        counted = others[(before[others] > 0) & (after[others] > 0)]
        if len(counted) and before[task] > 0:
            growth = (after[counted] / before[counted]).min()
            shares[others] = (after[others] / growth - before[others]).clip(min=0) / before[task]
        shares[task] = max(1 - shares.sum(), 0)
        return shares / shares.sum()

    @cached_property
    def shares(self) -> Floats:
        """Row x is `shares_of(x)`."""
        if not self.rule.sharing:
            # The group is weighed again without each task, and each time every pair is compared.
            what = f"tasks in one group to explain under {self.rule.name}"
            at_most(max(map(len, self.parts)), affordable(seconds=1.5e-4, power=3), what)
        rows = []
        with progress_bar("dropping", len(self.geometry), "tasks") as progress:
            for task in range(len(self.geometry)):
                rows.append(self.shares_of(task))
                progress.update()
        return np.array(rows)

    def without(self, task: int) -> Floats:
        """The weights if this task were dropped. If it sets the unit, the others move as well."""
        if self.geometry.source != "scores" or task != self._widest or len(self.geometry) < 3:
            return self.in_place_without(task)
        units = task_units(np.delete(self.table.to_numpy(), task, axis=1))
        return self.in_units(np.insert(units, task, self._units[task])).in_place_without(task)

    @cached_property
    def _widest(self) -> int:
        values = self.table.to_numpy()
        return int((np.linalg.norm(_centred(values), axis=1) * _has_scale(values)).argmax())

    def in_place_without(self, task: int) -> Floats:
        """The weights if this task were dropped, and the others stayed where they are."""
        weights, part = self.weights.values.copy(), self._part_of(task)
        others = part[part != task]
        if len(others) and self.rule.sharing:
            # Its partners get the voters that it shared with them, so we need not weigh again.
            weights[others] += weights[task] * self.shares_of(task)[others]
            weights[others] /= weights[others].sum() * len(self.parts)
        elif len(others):
            if task not in self._weighed_without:
                self._weighed_without[task] = self._within(others).values
            weights[others] = self._weighed_without[task] / len(self.parts)
        weights[task] = 0
        return weights / weights.sum() if len(weights) > 1 else weights

    def effective_tasks(self) -> float:
        """How many unrelated tasks these are worth, summed over the groups.

        For a rule with voters that is the volume of the union, in balls. For any other, we add one
        lone task. If it gets the weight 1/(k + 1), the others together count as k such tasks.
        """
        geometries = [self.geometry.among(part) for part in self.parts]
        if self.rule.union:
            return sum(self.rule.union(each.places, self.settings) for each in geometries)
        total = 0.0
        for geometry in geometries:
            lone = geometry.with_lone_task(self.r).weigh(self.rule, self.settings).values[-1]
            total += 1 / lone - 1 if lone > 0 else np.inf
        return float(total)

    @cached_property
    def _weighed_without(self) -> dict[int, Floats]:
        return {}

    @cached_property
    def _shares_of_voters(self) -> Floats:
        table = np.eye(len(self.geometry))
        for part in self.parts:
            if len(part) > 1 and self.rule.sharing:
                shared = self.rule.sharing(self.geometry.places[part], self.settings)
                table[np.ix_(part, part)] = shared / shared.sum(axis=1, keepdims=True)
        return table

    def _part_of(self, task: int) -> Ints:
        return next(part for part in self.parts if task in part)

    def _within(self, part: Ints) -> Weights:
        if len(part) == 1 and self.rule.is_own:
            return Weights([1], method="exact")  # We spare the user's rule this corner.
        # Each group's bars are at a higher confidence, so that all of them hold at once.
        count, tol = len(self.parts), self.settings.tol
        settings = self.settings._replace(tol=tol and tol * count, confidence=1 - 0.05 / count)
        return self.geometry.among(part).weigh(self.rule, settings)
