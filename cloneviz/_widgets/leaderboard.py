"""The leaderboard widget: weigh the tasks, rank the models, try to game it."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .._core import limits
from .._core.notes import Doubt
from .._core.weights import Weights, to_document
from .._leaderboards.aggregates import AGGREGATES, GAP_POLICIES
from .._leaderboards.comparison import as_csv
from .._leaderboards.datasets import example_names, load_example
from .._leaderboards.scores import as_scores
from .._leaderboards.tasks import default_radius
from .._scene.palette import COLOURS
from .base import Widget
from .scripts import script
from .table_state import MOST_COPIES, OWN, TABS, TableState

COMMANDS = (
    "open_example",
    "upload",
    "settle",
    "assign",
    "rank",
    "attack",
    "select_task",
    "open_tab",
)
MODELS_LISTED = 500
PARTNERS_SHOWN = 8


class LeaderboardExplorer(Widget[TableState]):
    """A widget with a table's task weights, its plain and weighted rankings, and an attack.

    Parameters
    ----------
    scores : str, Scores or DataFrame, default "mmlu"
        An example's name, or your own table.
    r : float, optional
        The radius; by default that of `task_weights`.
    by : str, default "mean"
        The aggregate, as in `leaderboard`.
    tab : {"ranking", "tasks", "table"}, default "ranking"
        The tab that is open at first.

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

    _esm = script("leaderboard.js")
    UNDO_STEPS = 20  # Each may hold a copy of the table.
    NOT_UNDONE = frozenset({"select_task", "open_tab", "export"})

    def __init__(
        self,
        scores: Any = "mmlu",
        *,
        r: float | None = None,
        by: str = "mean",
        tab: str = "ranking",
    ) -> None:
        if isinstance(scores, str):
            state = TableState.of(scores, load_example(scores), r, by)
        else:
            state = TableState.of(OWN, scores, r, by, own=("your table", as_scores(scores)))
        super().__init__(state.open_tab(tab))

    @property
    def weights(self) -> Weights:
        """The tasks' weights."""
        return self._state.honest.weights

    @property
    def rankings(self) -> pd.DataFrame:
        """Each model's weighted and plain rank and score."""
        return self._state.honest.rankings.copy()

    def __repr__(self) -> str:
        return "LeaderboardExplorer({} models × {} tasks)".format(*self._state.honest.table.shape)

    def _commands(self) -> dict[str, Callable[..., TableState]]:
        return {name: getattr(TableState, name) for name in COMMANDS} | {"export": self._export}

    def _export(self, state: TableState, kind: str) -> TableState:
        if kind == "weights":
            document = to_document(state.attacked.weights)
            self._download("weights.json", json.dumps(document, indent=1).encode())
        else:
            self._download("ranking.csv", as_csv(state.attacked.rankings))
        return state

    def _figure(self) -> Any:
        from .._plots.comparison import plot_comparison

        return plot_comparison(self._state.attacked)

    def _describe(self, state: TableState) -> dict[str, Any]:
        honest, own = state.honest, {OWN: state.own[0]} if state.own else {}
        return {
            "colours": COLOURS,
            "uploadLimit": limits.MAX_UPLOAD_BYTES,
            "tab": state.tab,
            "tabs": TABS,
            "table": state.example,
            "choices": {
                "tables": own | {name: name for name in example_names()},
                "by": AGGREGATES,
                "gaps": list(GAP_POLICIES),
            },
            "r": honest.r,
            "usualR": default_radius(len(honest.table)),
            "by": honest.by,
            "gaps": honest.gaps if honest.table.isna().any(axis=None) else None,
            **_assumptions(state),
            "attack": _attack(state),
            **_tasks(state),
            **_models(state),
        }


def _assumptions(state: TableState) -> dict[str, Any]:
    """The first note, then the doubts, then the rest; all without their Python arguments."""
    file = state.file if state.file and (state.example == OWN or state.file.problem) else None
    notes = [*state.scores.notes, *(file.guesses if file else ()), *state.honest.notes]
    notes = list(dict.fromkeys(notes))
    notes[1:] = sorted(notes[1:], key=lambda note: not isinstance(note, Doubt))
    return {
        "notes": [
            {"text": getattr(note, "evidence", note), "isDoubt": isinstance(note, Doubt)}
            for note in notes
        ],
        "problem": f"{file.name} is not read yet. {file.problem}" if file and file.problem else "",
        "preview": file.describe() if file and file.sheets else None,
    }


def _tasks(state: TableState) -> dict[str, Any]:
    shown = state.attacked
    task = shown.weights.labels.index(state.task)
    shares = shown.sharing[task] / shown.sharing[task].sum()
    partners = [j for j in np.argsort(-shares).tolist() if j != task and shares[j] > 5e-4]
    return {
        "tasks": [str(label) for label in shown.weights.labels],
        "weights": shown.weights.values.tolist(),
        "map": shown.map.round(4).tolist(),
        "task": task,
        "private": shares[task],
        "partners": [(j, shares[j]) for j in partners[:PARTNERS_SHOWN]],
    }


def _models(state: TableState) -> dict[str, Any]:
    """The best of either ranking and the one that is boosted, and a word on all the others."""
    everyone = state.attacked.rankings
    ranked = everyone.dropna().sort_values("plain rank", kind="stable")
    places = ranked[["plain rank", "weighted rank"]].rank(method="first").min(axis=1)
    listed = ranked[(places <= MODELS_LISTED) | ranked.index.isin([state.model])]
    models = [
        {"name": str(name)}
        | {
            way: {"rank": row[f"{way} rank"], "score": f"{row[f'{way} score']:#.4g}".rstrip(".")}
            for way in ("plain", "weighted")
        }
        for name, row in listed.to_dict("index").items()
    ]
    words = [f"All {len(ranked):,} ranked models are listed."]
    if len(listed) < len(ranked):
        words = [f"{len(listed):,} of {len(ranked):,} are listed; the download has all."]
    if unranked := len(everyone) - len(ranked):
        words.append(f"{unranked:,} of {len(everyone):,} have gaps, and so no rank: see Gaps.")
    return {"models": models, "unlisted": " ".join(words)}


def _attack(state: TableState) -> dict[str, Any]:
    """For each ranking: the model's rank and its best task's weight, before and after."""
    honest, attacked, copies = state.honest, state.attacked, state.copies
    before, after = (shown.rankings.loc[state.model] for shown in (honest, attacked))
    task, n = honest.best_task(state.model), len(honest.weights)
    family = attacked.weights[task] + attacked.weights.values[n:].sum()
    weights = {
        "plain": (1 / n, (1 + copies) / (n + copies)),
        "weighted": (honest.weights[task], family),
    }
    cards = {k: (before[f"{k} rank"], after[f"{k} rank"], *pair) for k, pair in weights.items()}
    setting = {"copies": copies, "mostCopies": MOST_COPIES, "noise": state.noise}
    return {"model": str(state.model), "task": str(task), "cards": cards, "remark": ""} | setting
