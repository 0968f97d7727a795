"""What the checker found: a verdict on each axiom, and a witness for each violation."""

from __future__ import annotations

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from ..messages import counted
from ..scenes.scene import Scene, pane
from .statements import AXIOMS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Witness:
    """A small case that breaks an axiom.

    `Explorer(witness)` opens the witness's `scene`, with its `axiom` on display. Some axioms
    compare two scenes, for example before and after a clone is added. Then `after` is the second
    scene, and otherwise it is None. `elements` holds the labels of the points involved.

    `gap` says how far the weights are from what the axiom asks, at the smallest δ that was tried.
    `gaps` gives the gap at every δ, so that you can see that it does not close. If the axiom does
    not involve δ, as with symmetry, `gaps` has a single entry, at δ = 0.

    Some violations need a scene that grows. Then `steps` holds it at each size, with a caption, and
    the Explorer opens it as a story. For a flood of copies, `gaps` goes by their number.
    """

    description: str
    gap: float
    elements: tuple[str, ...]
    scene: Scene
    after: Scene | None
    gaps: pd.Series = field(repr=False, compare=False)
    axiom: str = field(default="", repr=False)
    steps: tuple[tuple[Scene, str], ...] = field(default=(), repr=False)

    def plot(self) -> Figure:
        """Draw the scene, and beside it a graph of the gap as δ shrinks."""
        from ..plotting import RED, new_figure, plain, tidy, with_fonts
        from ..scenes.picture import draw_stage

        figure = new_figure(9, 3.5)
        stage, ax = figure.subplots(1, 2)
        scene = self.steps[len(self.steps) // 2][0] if self.steps else self.scene
        shown, gaps = pane(scene, scene.rules[0]), self.gaps
        draw_stage(stage, shown, self.elements)
        if shown.weights is not None:
            weights = [f"{label} weighs {shown.weights[label]:.3f}" for label in self.elements]
            stage.set_xlabel(",  ".join(weights))
        if self.steps:
            stage.set_title(self.steps[len(self.steps) // 2][1], size=10)
        if len(gaps) > 1:
            ax.semilogx(gaps.index, gaps, "o-", color=RED)
            is_delta = gaps.index.name == "δ"
            ax.xaxis.set_inverted(is_delta)
            ax.xaxis.set_minor_formatter("")
            ax.set_xlabel("δ, shrinking to the right" if is_delta else "exact copies added")
        else:
            ax.axhline(gaps.iloc[0], color=RED)
            ax.set(xticks=[], xlabel="this axiom does not depend on δ")
        # A weight of exactly 0 breaks positivity with a gap of 0, and the axis needs a height.
        top = 1.2 * gaps.max() if gaps.max() > 0 else 1
        ax.set(ylim=(0, top), ylabel="gap")
        figure.suptitle(plain(self.description, 110), fontsize=11)
        tidy(ax)
        return with_fonts(figure)


class RuleFailure(NamedTuple):
    """A scene on which the rule raised an error or returned no usable weights."""

    reason: str
    scene: Scene

    def __str__(self) -> str:
        points = []
        for at in list(self.scene.points.values())[:9]:
            coordinates = ", ".join(f"{x:.4g}" for x in at[:3])  # There may be dozens more.
            points.append(f"({coordinates})")
        more = len(self.scene.elements) - len(points)
        rest = f" and {more} more" if more else ""
        return f"{self.reason}, on the points {', '.join(points)}{rest}"


@dataclass(frozen=True)
class Verdict:
    """What the search found out about one axiom.

    `violated` is True if it found a violation, and then `witness` shows it. It is False if the
    search found none, and None if the axiom could not be tested. `detail` explains the outcome.
    """

    violated: bool | None
    detail: str
    witness: Witness | None = field(default=None, repr=False)
    failures: tuple[RuleFailure, ...] = field(default=(), repr=False)

    @property
    def summary(self) -> str:
        return {True: "violated", False: "no violation found", None: "not tested"}[self.violated]


class Report(Mapping[str, Verdict]):
    """A verdict for each axiom, which you look up by its key, as in `report["symmetry"]`."""

    def __init__(self, verdicts: dict[str, Verdict]) -> None:
        self._verdicts = verdicts

    def __getitem__(self, key: str) -> Verdict:
        if key not in self._verdicts:
            raise KeyError(f"There is no axiom {key!r}; the keys are {', '.join(self)}.")
        return self._verdicts[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._verdicts)

    def __len__(self) -> int:
        return len(self._verdicts)

    @property
    def failures(self) -> list[RuleFailure]:
        return [failure for verdict in self.values() for failure in verdict.failures]

    def _footnote(self) -> str:
        if not self.failures:
            return ""
        scenes = counted(len(self.failures), "scene")
        return f"The rule failed on {scenes}. The first: {self.failures[0]}."

    def __repr__(self) -> str:
        lines = []
        for key, verdict in self.items():
            lines.append(f"{AXIOMS[key].title:<19} {verdict.summary}. {verdict.detail}")
        return "\n".join([*lines, self._footnote()]).strip()

    def _repr_html_(self) -> str:
        marks = {True: "✗", False: "✓", None: "–"}
        rows = ""
        for key, verdict in self.items():
            title = _cell(AXIOMS[key].title)
            summary = _cell(f"<b>{marks[verdict.violated]} {verdict.summary}</b>")
            detail = _cell(html.escape(verdict.detail), white_space="normal")
            rows += f"<tr>{title}{summary}{detail}</tr>"
        return f'<table style="table-layout:auto">{rows}</table>{html.escape(self._footnote())}'


def _cell(content: str, white_space: str = "nowrap") -> str:
    return f'<td style="text-align:left;white-space:{white_space}">{content}</td>'
