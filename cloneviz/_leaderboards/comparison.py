"""One table under one radius: everything that the leaderboard widget shows."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._core.arrays import Floats
from .._voting.sharing import sharing
from .aggregates import leaderboard
from .scores import canonical
from .tasks import task_points, task_weights
from .ties import ranks


class Comparison:
    def __init__(self, table: pd.DataFrame, r: float, by: str, gaps: str) -> None:
        self.table, self.r, self.by, self.gaps = table, r, by, gaps
        self.weights = task_weights(table, r)
        options: dict[str, Any] = {"by": by, "gaps": gaps, "ties": "min"}
        plain, weighted = (leaderboard(table, weights=w, **options) for w in (None, self.weights))
        self.notes = [*self.weights.notes, *weighted.attrs["notes"]]
        self.rankings = pd.DataFrame(
            {
                f"{name} {column}": ranking[column]
                for name, ranking in (("weighted", weighted), ("plain", plain))
                for column in ("rank", "score")
            },
            index=weighted.index,
        )
        if "tasks" in weighted:
            self.rankings["tasks"] = weighted["tasks"]

    @cached_property
    def points(self) -> Floats:
        return task_points(canonical(self.table)[self.table.columns].to_numpy())

    @cached_property
    def map(self) -> Floats:
        """The tasks along their two principal axes. For display only."""
        axes, spread, _ = np.linalg.svd(self.points - self.points.mean(axis=0), full_matrices=False)
        flat = np.pad(axes * spread, ((0, 0), (0, 1)))[:, :2]
        return flat * np.where((flat**3).sum(axis=0) < 0, -1, 1)  # Keeps the map from flipping.

    @cached_property
    def sharing(self) -> Floats:
        return sharing(self.points, self.r, samples=2048, seed=0).to_numpy()

    def best_task(self, model: Hashable) -> Hashable:
        """Where the model ranks highest; among equals, where it is furthest above the mean."""
        values, i = self.table.to_numpy(), self.table.index.get_loc(model)
        return self.table.columns[np.lexsort([-task_points(values)[:, i], ranks(values)[i]])[0]]

    def attacked(self, task: Hashable, copies: int, noise: float) -> Comparison:
        """The same with copies of a task added, each with so many standard deviations of noise."""
        column = canonical(self.table)[task]
        spread = noise * np.nan_to_num(column.std(ddof=0))
        jitter = spread * np.random.default_rng(0).normal(size=(copies, len(column)))
        clones = pd.DataFrame((column.to_numpy() + jitter).T, index=column.index)
        clones = clones.clip(column.min(), column.max())  # Stays on the task's scale.
        clones.columns = [f"copy {k + 1} of {task}" for k in range(copies)]
        table = pd.concat([self.table, clones.loc[self.table.index]], axis=1)
        return Comparison(table, self.r, self.by, self.gaps)


def as_csv(table: pd.DataFrame) -> bytes:
    """CSV in which a name that a spreadsheet would run as a formula stays text."""
    names = [f"'{x}" if x.lstrip()[:1] in tuple("=+-@") else x for x in map(str, table.index)]
    return table.set_axis(names).to_csv(index_label="model").encode("utf-8-sig")
