"""The two widgets that speak to a lesson's reader: a prediction, and the opening line."""

import base64
from html import escape
from pathlib import Path
from typing import Any, ClassVar

import matplotlib.pyplot as plt

from ..plotting import as_image, describe_axes
from ..widgets.base import Widget
from ..widgets.scripts import script, stylesheet
from .questions import Question

STATIC = Path(__file__).parent / "static"
FRAME = "border:1px solid #8886;padding:8px 14px"
RUN_ALL = (
    "<b>Choose Run ▸ Run All Cells.</b> Until you do, the figures are only pictures. "
    "If you had built a scene of your own, its figure will then offer to restore it."
)


class Prediction(Widget):
    """A question whose answer stays out of sight until the reader has committed a guess.

    The page reveals the answer by itself, and then tells Python what the guess was.
    """

    _esm = script(STATIC / "prediction.js")
    _css = stylesheet(STATIC / "prediction.css")
    _marks: ClassVar[dict[str, Any]] = {"kind": "prediction"}

    def __init__(self, question: Question, result: Any, name: str) -> None:
        self.guess: str | None = None
        self._name, self._question = name, question
        self._reason = f"{escape(question.why)}{_as_html(result, question.alt)}"
        super().__init__()

    def __repr__(self) -> str:
        return f"Prediction({self._name!r})"

    def _handle(self, message: dict[str, Any], buffers: list[Any]) -> None:
        if self.guess is None:
            self.guess = message["guess"]

    def _describe(self) -> dict[str, Any]:
        return {
            "ask": self._question.ask,
            "options": self._question.options,
            "answer": self._question.answer,
            "reason": self._reason,
            "guess": self.guess,
        }

    def _still(self) -> dict[str, str]:
        heading = f"<b>Predict.</b> {escape(self._question.ask)}"
        choices = " &nbsp; ".join(f"○ {escape(text)}" for text in self._question.options)
        answer = f"<b>{escape(self._question.answer)}.</b> {self._reason}"
        folded = f"<details><summary>The answer, once you have chosen</summary>{answer}</details>"
        return {"text/html": f'<div style="{FRAME}"><p>{heading}</p><p>{choices}</p>{folded}</div>'}


def _as_html(result: Any, alt: str) -> str:
    if result is None:
        return ""
    if hasattr(result, "to_html"):
        return result.to_html(border=0)
    if not hasattr(result, "figure"):
        return f"<pre style='white-space:pre-wrap'>{escape(str(result))}</pre>"
    result.figure.set_layout_engine("constrained")
    picture = base64.b64encode(as_image(result.figure, dpi=150)).decode()
    alt, width = (
        escape(alt or describe_axes(result.figure)),
        round(100 * result.figure.get_figwidth()),
    )
    plt.close(result.figure)  # Or the notebook would show it below, in the open.
    return f'<p><img alt="{alt}" width="{width}" src="data:image/png;base64,{picture}"></p>'


class Opening(Widget):
    """The line at the top of a lesson, which says whether Python is there."""

    _esm = script(STATIC / "opening.js")
    _marks: ClassVar[dict[str, Any]] = {"kind": "opening"}

    def __repr__(self) -> str:
        return "Opening()"

    def _still(self) -> dict[str, str]:
        return {"text/html": RUN_ALL}
