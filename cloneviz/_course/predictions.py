"""A question whose answer stays out of sight until the reader has committed a guess."""

import base64
import tomllib
from html import escape
from importlib import resources
from typing import Any, NamedTuple

import ipywidgets
import matplotlib.pyplot as plt

from .._plots.style import BLUE, RED, as_png
from .._widgets.base import HAS_STILL


class Question(NamedTuple):
    ask: str
    options: list[str]
    answer: str
    why: str


_text = resources.files(__package__).joinpath("questions.toml").read_text(encoding="utf-8")
QUESTIONS = {name: Question(**fields) for name, fields in tomllib.loads(_text).items()}
FRAME = {"border": "1px solid #8886", "padding": "8px 14px"}


class Prediction(ipywidgets.VBox):
    def __init__(self, name: str, result: Any) -> None:
        self.guess: str | None = None
        self._name, self._question, self._result = name, QUESTIONS[name], _as_html(result)
        self._heading = f"<b>Predict.</b> {escape(self._question.ask)}"
        options = [
            ipywidgets.Button(description=text, layout={"width": "auto"})
            for text in self._question.options
        ]
        for button in options:
            button.on_click(lambda button: self._commit(button.description))
        row = ipywidgets.HBox(options, layout={"flex_flow": "row wrap"})
        self._asking = _prose(self._heading)
        super().__init__([self._asking, row], layout=FRAME)

    def __repr__(self) -> str:
        return f"Prediction({self._name!r})"

    def _commit(self, guess: str) -> None:
        if self.guess is not None:
            return
        self.guess, answer = guess, self._question.answer
        verdict = "✓ That is right." if guess == answer else f"The answer: {escape(answer)}."
        colour = BLUE if guess == answer else RED
        said = f"Your guess: <b>{escape(guess)}.</b> <b style='color:{colour}'>{verdict}</b>"
        self.children = [self._asking, _prose(f"{said}<br>{self._reason()}")]

    def _reason(self) -> str:
        return f"{escape(self._question.why)}{self._result}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Adds the form for reading without a kernel."""
        choices = " &nbsp; ".join(f"○ {escape(text)}" for text in self._question.options)
        answer = f"<b>{escape(self._question.answer)}.</b> {self._reason()}"
        folded = f"<details><summary>The answer, once you have chosen</summary>{answer}</details>"
        style = ";".join(f"{key}:{value}" for key, value in FRAME.items())
        still = f'<div style="{style}"><p>{self._heading}</p><p>{choices}</p>{folded}</div>'
        return super()._repr_mimebundle_(**options) | {"text/html": still}, HAS_STILL


def _prose(markup: str) -> ipywidgets.HTML:
    # Jupyter's own class, so that text and tables look as they do in the rest of the lesson.
    style = "line-height:1.5;padding:0"
    return ipywidgets.HTML(f"<div class='jp-RenderedHTMLCommon' style='{style}'>{markup}</div>")


def _as_html(result: Any) -> str:
    if result is None:
        return ""
    if hasattr(result, "to_html"):
        return result.to_html(border=0)
    if not hasattr(result, "figure"):
        return f"<pre style='white-space:pre-wrap'>{escape(str(result))}</pre>"
    result.figure.set_layout_engine("constrained")
    picture = base64.b64encode(as_png(result.figure)).decode()
    plt.close(result.figure)  # Or the notebook would show it below, in the open.
    return f'<p><img alt="The result, plotted" src="data:image/png;base64,{picture}"></p>'
