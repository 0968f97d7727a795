"""The leaderboard widget: weigh the tasks, rank the models, try to game it."""

import json
from collections import deque
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ... import __version__
from ...arguments import one_of
from ...messages import Unsettled
from ...plotting import BLUE, GREY, INK, RED, new_figure, plain, with_fonts
from ...rules.catalogue import choose
from ...weights import Weights, to_document
from ...widgets.base import Widget, as_picture
from ...widgets.scene_widget import chosen
from ...widgets.scripts import script, stylesheet
from ..datasets import load_example
from ..linked_rankings import STYLES
from ..report import RankingFiles
from ..scores import as_scores
from .state import OWN, TABS, Choices, Comparison, TableState
from .table_view import on_the_page
from .view import describe

STATIC = Path(__file__).parent / "static"
COMMANDS = (
    "open_example",
    "upload",
    "settle",
    "discard",
    "upload_groups",
    "rank",
    "set_rule",
    "use",
    "set_group",
    "attack",
    "select_task",
    "select_model",
    "open_tab",
)
CONTROLS = (
    *TABS,
    "examples",
    "upload",
    "by",
    "gaps",
    "r",
    "rules",
    "weigh_by",
    "attack",
    "group",
    "undo",
    "menu",
)
RESAMPLES = 200
MODELS_SHOWN = 15  # In the still picture.


class LeaderboardExplorer(Widget):
    """A widget with a table's task weights, its plain and weighted rankings, and an attack.

    Parameters
    ----------
    scores : str, Scores or DataFrame, default "mmlu"
        An example's name, or your own table. Its errors and groups are used, and can be turned off.
    r : float, optional
        The rule's radius, α, bandwidth or threshold; by default that of `task_weights`.
    rule : str or callable, default "g_r"
        The rule that weighs the tasks, as in `task_weights`.
    by : str, default "mean"
        The aggregate, as in `leaderboard`.
    tab : {"ranking", "tasks", "why", "table"}, default "ranking"
        The tab that is open at first. If `controls` names only other tabs, the first of them is.
    controls : str or list of str, optional
        The only tabs and controls to show. The tabs are named as for `tab`, and if none is named,
        only `tab` is shown. The controls are "examples", "upload" (which brings the Table tab),
        "by", "gaps", "r", "rules", "weigh_by", "attack" (in the Ranking tab), "group" (in the
        Tasks tab), "undo" and "menu".

    Notes
    -----
    `weights` and `rankings` are those of the table itself, without the copies that an attack
    adds. The ranks are those of `leaderboard`.

    Examples
    --------
    >>> LeaderboardExplorer("glue").rankings.index[0]
    'Turing ULR v6'
    """

    _esm = script(STATIC / "leaderboard.js")
    _css = stylesheet(STYLES, STATIC / "leaderboard.css")
    UNDO_STEPS = 20  # Each may hold a copy of the table.
    # These commands only look around.
    NOT_UNDONE = frozenset({"select_task", "select_model", "open_tab", "export"})

    def __init__(
        self,
        scores: Any = "mmlu",
        *,
        r: float | None = None,
        rule: Any = "g_r",
        by: str = "mean",
        tab: str = "ranking",
        controls: Any = None,
    ) -> None:
        self._controls, tab = chosen(controls, "controls", CONTROLS), one_of(tab, "tab", TABS)
        self._tabs = [name for name in TABS if name in self._controls] or [tab]
        if "upload" in self._controls and "table" not in self._tabs:
            self._tabs.append("table")  # An upload opens it, to show how the file was read.
        rule = choose(rule)
        example, own = (scores, None) if isinstance(scores, str) else (OWN, as_scores(scores))
        state = TableState.of(
            example,
            own or load_example(example),
            rule,
            by,
            choices={example: Choices(radii={rule.name: r})},
            own=own and ("your table", own),
            own_rule=rule if rule.is_own else None,
        )
        self._past: deque[TableState] = deque(maxlen=self.UNDO_STEPS)
        self._gesture: str | None = None
        self._show(state.open_tab(tab if tab in self._tabs else self._tabs[0]))
        super().__init__()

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

    def _handle(self, message: dict[str, Any], buffers: list[Any]) -> None:
        """Only Python can weigh a table, so this page sends commands and not states."""
        command, gesture = message.pop("do"), message.pop("gesture", None)
        if buffers:
            message["data"] = bytes(buffers[0])
        if command == "export":
            self._export(self._state, **message)
        elif command == "undo":
            self._gesture = None
            if self._past:
                self._show(self._past.pop())
        else:
            before = self._state
            try:
                self._show(getattr(before, one_of(command, "do", COMMANDS))(**message))
            except Unsettled as error:
                raise ValueError(on_the_page(error)) from None
            if command not in self.NOT_UNDONE and self._state is not before:
                # All the steps of one gesture, such as a pull of a slider, are undone together.
                if gesture is None or gesture != self._gesture:
                    self._past.append(before)
                self._gesture = gesture

    def _show(self, state: TableState) -> None:
        self._description = describe(state)  # If this fails, nothing has changed.
        self._state = state

    def _describe(self) -> dict[str, Any]:
        shown = {"tabs": self._tabs, "controls": self._controls}
        return self._description | shown | {"canUndo": bool(self._past)}

    def _download(self, name: str, data: bytes) -> None:
        self.send({"download": name, "page": self._sender}, [data])

    def _export(self, state: TableState, kind: str) -> None:
        if kind == "weights":
            document = to_document(state.attacked.weights)
            self._download("weights.json", json.dumps(document, indent=1).encode())
            return
        shown, name = state.attacked, state.example or (state.own[0] if state.own else "")
        settings = {"table": name, "version": __version__} | shown.settings
        if state.file and state.example == OWN:
            settings["reading"] = state.file.settings
        if state.copies:
            task = str(state.honest.best_task(state.model))
            settings |= {"copies": state.copies, "of": task, "noise": state.noise}
        resamples = RESAMPLES if kind == "html" else 0
        report = RankingFiles(shown, f"Ranking of {name}", settings, resamples)
        self._download(f"ranking.{kind}", report.writers()[kind]())

    def _still(self) -> dict[str, str]:
        return as_picture(_plot_comparison(self._state.attacked))

    def _alt(self) -> str:
        weights, ranks = self._state.attacked.weights, self._state.attacked.rankings
        return (
            f"On the left is a map of {len(weights)} tasks, of which {weights.idxmax()} weighs "
            f"most and {weights.idxmin()} least. On the right, lines join the models' plain and "
            f"weighted ranks. With the weights, {ranks.index[0]} leads."
        )


def _plot_comparison(comparison: Comparison) -> Figure:
    """Draw the still picture: the map of the tasks, and the two rankings."""
    figure = new_figure(9, 4, managed=False)
    tasks, models = figure.subplots(1, 2)
    weights = comparison.weights.values
    tasks.scatter(*comparison.map.T, s=45 * len(weights) * weights, color=BLUE, alpha=0.6)
    for i in (weights.argmin(), weights.argmax()):
        name = plain(comparison.weights.labels[i], 24)
        tasks.annotate(
            name, comparison.map[i], (0, 8), textcoords="offset points", ha="center", size=8
        )
    tasks.set_title("Tasks (area is weight)")
    tasks.margins(0.2)

    rows = comparison.rankings.dropna().head(MODELS_SHOWN)
    before = rows["plain rank"].rank(method="first")
    for row, (name, ranks) in enumerate(rows.iterrows(), 1):
        change = ranks["plain rank"] - ranks["weighted rank"]
        shade = BLUE if change > 0 else RED if change < 0 else GREY
        models.plot([0, 1], [before[name], row], "o-", color=shade, markersize=3)
        models.text(
            -0.05, before[name], f"{ranks['plain rank']:g}", ha="right", va="center", size=8
        )
        label = f"{ranks['weighted rank']:g}  {plain(name, 30)}"
        models.text(1.05, row, label, va="center", size=8, color=INK)
    models.set(xlim=(-0.2, 2.9), ylim=(len(rows) + 0.6, 0.4), title="Plain rank → weighted rank")
    for ax in (tasks, models):
        ax.set_axis_off()
    return with_fonts(figure)
