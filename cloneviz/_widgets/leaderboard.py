"""The leaderboard widget: weigh the tasks, rank the models, try to game it."""

import io
import json
from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd

from .._core import limits
from .._core.arguments import at_most, one_of, positive
from .._core.weights import Weights, to_document
from .._leaderboards.aggregates import AGGREGATES, GAP_POLICIES
from .._leaderboards.comparison import Comparison, as_csv
from .._leaderboards.datasets import example_names, load_example
from .._leaderboards.reading.read import read_scores
from .._leaderboards.scores import as_scores
from .._leaderboards.tasks import default_radius
from .._scene.palette import COLOURS
from .base import TableCanvas, Widget, row, set_range, show

MAX_COPIES = 40
MODELS_SHOWN = 18
PARTNERS_SHOWN = 6


class LeaderboardExplorer(Widget):
    """A widget with a table's task weights, its plain and weighted rankings, and an attack.

    Parameters
    ----------
    scores : str, Scores or DataFrame, default "mmlu"
        An example's name, or your own table.
    r : float, optional
        The radius; by default that of `task_weights`.
    by : str, default "mean"
        The aggregate, as in `leaderboard`.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    `weights` and `rankings` are those of the table itself, without the copies that an attack
    adds. Ties share the minimum rank.

    Examples
    --------
    >>> LeaderboardExplorer("glue").rankings.index[0]
    'Turing ULR v6'
    """

    def __init__(self, scores: Any = "mmlu", *, r: float | None = None, by: str = "mean") -> None:
        super().__init__(TableCanvas())
        self._by, self._noise = one_of(by, "by", AGGREGATES), 0.1
        self._load(scores, r=r)

        def setting(kind: Any, name: str, text: str, **options: Any) -> Any:
            options["description"] = text
            if kind is not ui.Dropdown:
                options["continuous_update"] = False
            return self._control(kind, lambda x: self._update(**{name: x}), f"cv-{name}", **options)

        self._examples = self._control(ui.Dropdown, self._load, "cv-table", description="Table")
        self._controls = {
            "r": setting(ui.FloatSlider, "r", "r"),
            "by": setting(ui.Dropdown, "by", "Rank by", options=AGGREGATES),
            "gaps": setting(ui.Dropdown, "gaps", "Gaps", options=list(GAP_POLICIES)),
            "model": setting(ui.Dropdown, "model", "Boost"),
            "copies": setting(
                ui.IntSlider, "copies", "with copies of its best task", max=MAX_COPIES
            ),
            "noise": setting(ui.FloatSlider, "noise", "noise (sd)", max=1, step=0.05),
        }
        controls = list(self._controls.values())
        self.children = [row(self._examples, *controls[:3]), row(*controls[3:]), self._canvas]
        self._publish()

    @property
    def weights(self) -> Weights:
        """The tasks' weights."""
        return self._comparison.weights

    @property
    def rankings(self) -> pd.DataFrame:
        """Each model's weighted and plain rank and score."""
        return self._comparison.rankings.copy()

    def __repr__(self) -> str:
        return "LeaderboardExplorer({} models × {} tasks)".format(*self._comparison.table.shape)

    def _load(self, source: Any, name: str = "as given", r: float | None = None) -> None:
        """Nothing changes until the new table has been weighed, so a bad one loses nothing."""
        if source is None:  # The list's entry for the user's own table, which is already shown.
            return
        scores = as_scores(load_example(source) if isinstance(source, str) else source)
        table = scores.table
        at_most(
            table.shape[1],
            limits.MAX_WIDGET_TASKS,
            "tasks for the widget",
            "task_weights takes more.",
        )
        gaps = "unranked" if table.notna().all(axis=1).any() else "available"
        r = default_radius(len(table)) if r is None else positive(r, "r")
        self._comparison = self._shown = Comparison(table, r, self._by, gaps)
        self._example, self._title = source if isinstance(source, str) else "", name
        self._notes, self._copies = scores.notes, 0
        ranked = self._comparison.rankings.dropna().index
        self._model = ranked[min(11, len(ranked) // 2)]
        self._task = int(self._comparison.weights.values.argmin())

    def _update(self, **changes: Any) -> None:
        comparison, settings = self._comparison, self._settings() | changes
        if changes.keys() & {"r", "by", "gaps"}:
            comparison = Comparison(
                comparison.table, settings["r"], settings["by"], settings["gaps"]
            )
        task = comparison.best_task(settings["model"])
        copies, noise = settings["copies"], settings["noise"]
        self._shown = comparison.attacked(task, copies, noise) if copies else comparison
        self._comparison, self._by, self._model = comparison, comparison.by, settings["model"]
        self._copies, self._noise = copies, noise
        if copies or self._task >= len(comparison.weights):
            self._task = comparison.weights.labels.index(task)

    def _settings(self) -> dict[str, Any]:
        comparison = self._comparison
        attack = {"model": self._model, "copies": self._copies, "noise": self._noise}
        return {"r": comparison.r, "by": comparison.by, "gaps": comparison.gaps} | attack

    def _do_upload(self, name: str, data: bytes) -> None:
        try:
            scores = read_scores(io.BytesIO(data))
        except ValueError as error:
            remedy = "Options go to cv.read_scores, whose result this widget also takes."
            raise ValueError(f"{name}: {error} {remedy}") from None
        self._load(scores, name)

    def _do_select(self, task: int) -> None:
        self._task = int(np.clip(task, 0, len(self._shown.weights) - 1))

    def _do_export(self, kind: str) -> None:
        if kind == "weights":
            self._download("weights.json", json.dumps(to_document(self.weights), indent=1).encode())
        else:
            self._download("ranking.csv", as_csv(self._comparison.rankings))

    def _figure(self) -> Any:
        from .._plots.comparison import plot_comparison

        return plot_comparison(self._shown)

    def _sync_controls(self) -> None:
        table, controls = self._comparison.table, self._controls
        own = [] if self._example else [(self._title + " ", None)]
        self._examples.options = own + [(name, name) for name in example_names()]
        self._examples.index = example_names().index(self._example) if self._example else 0
        ranks = self._comparison.rankings["plain rank"].sort_values(kind="stable")
        options = tuple(
            (f"{rank:g}. " * (rank > 0) + str(name), name) for name, rank in ranks.items()
        )
        if controls["model"].options != options:
            controls["model"].options = options
        usual, r = default_radius(len(table)), self._comparison.r
        set_range(controls["r"], min(usual / 20, r), max(3 * usual, r), usual / 20)
        for name, value in self._settings().items():
            controls[name].value = value
        show(controls["gaps"], bool(table.isna().any(axis=None)))

    def _state(self) -> dict[str, Any]:
        shown = self._shown
        shares = shown.sharing[self._task] / shown.sharing[self._task].sum()
        partners = [j for j in np.argsort(-shares).tolist() if j != self._task and shares[j] > 5e-4]
        return {
            "colours": COLOURS,
            "tasks": [str(label) for label in shown.weights.labels],
            "copies": self._copies,
            "weights": shown.weights.values.tolist(),
            "map": shown.map.tolist(),
            "task": self._task,
            "private": shares[self._task],
            "partners": [(j, shares[j]) for j in partners[:PARTNERS_SHOWN]],
            "models": self._listed_models(),
            "attack": self._attack(),
            "notes": [*self._comparison.notes, *self._notes],
        }

    def _listed_models(self) -> list[dict[str, Any]]:
        """The best of either ranking, and the one that is being boosted."""
        ranks = self._shown.rankings[["plain rank", "weighted rank"]].dropna()
        is_chosen = np.array([name == self._model for name in ranks.index])
        is_listed = is_chosen | (ranks.rank(method="first").min(axis=1) <= MODELS_SHOWN)
        models = ranks.set_axis(["plain", "weighted"], axis=1)
        return models.assign(name=ranks.index.map(str), chosen=is_chosen)[is_listed].to_dict(
            "records"
        )

    def _attack(self) -> dict[str, Any] | None:
        """For each ranking: the model's rank and its best task's weight, before and after."""
        before, after = (
            comparison.rankings.loc[self._model] for comparison in (self._comparison, self._shown)
        )
        if np.isnan(before["plain rank"]):
            return None
        task, n = self._comparison.best_task(self._model), len(self._comparison.weights)
        family = self._shown.weights[task] + self._shown.weights.values[n:].sum()
        weights = {
            "plain": (1 / n, (1 + self._copies) / (n + self._copies)),
            "weighted": (self._comparison.weights[task], family),
        }
        cards = {k: (before[f"{k} rank"], after[f"{k} rank"], *pair) for k, pair in weights.items()}
        return {"model": str(self._model), "task": str(task), **cards}
