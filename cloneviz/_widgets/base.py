"""What all the widgets share: controls above a canvas, errors on the page, a still picture."""

import base64
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import resources
from typing import Any

import anywidget
import ipywidgets as ui
import traitlets


def _static(*names: str) -> str:
    folder = resources.files(__package__) / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class Canvas(anywidget.AnyWidget):
    # JSON text, because ipywidgets would walk through a dict in Python at every drag step.
    state = traitlets.Unicode("{}").tag(sync=True)
    _css = _static("widgets.css")


class SceneCanvas(Canvas):
    _esm = _static(
        "dom.js", "link.js", "bars.js", "pictures.js", "stage.js", "axioms.js", "scene.js"
    )


class TableCanvas(Canvas):
    _esm = _static("dom.js", "link.js", "bars.js", "leaderboard.js")


class Widget(ui.VBox):
    """A subclass gives `_state`, `_sync_controls`, `_figure` and a `_do_<name>` per command."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.add_class("cv-frame")
        self._canvas = canvas
        self._lock = threading.RLock()  # Commands may arrive on another thread than cells run on.
        self._error, self._is_syncing = "", False
        self._answered: dict[str, int] = {}  # For each view on the page, its last command.
        self._asker, self._received = "", 0
        canvas.on_msg(self._receive)

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    def _sync_controls(self) -> None:
        raise NotImplementedError

    def _figure(self) -> Any:
        raise NotImplementedError

    def _publish(self) -> None:
        self._is_syncing = True
        try:
            self._sync_controls()
        finally:
            self._is_syncing = False
        reply: dict[str, Any] = {
            "error": self._error,
            "answered": self._answered,
            "model": self._canvas.model_id,
        }
        reply["received"] = self._received  # So that even a repeated answer is a change.
        self._canvas.state = json.dumps(self._state() | reply, allow_nan=False)

    @contextmanager
    def _from_code(self) -> Iterator[None]:
        with self._lock:
            yield
            self._error = ""
            self._publish()

    @contextmanager
    def _from_page(self, clears_error: bool = True) -> Iterator[None]:
        """An exception in a callback would show nowhere, so put it on the page."""
        with self._lock:
            self._error = "" if clears_error else self._error
            try:
                yield
            except Exception as error:
                is_ours = isinstance(error, ValueError | TypeError)
                self._error = str(error) if is_ours else f"{type(error).__name__}: {error}"
            self._publish()

    def _receive(self, canvas: Canvas, message: dict[str, Any], buffers: list[Any]) -> None:
        with self._from_page(clears_error=message.get("do") != "audit"):
            arguments = dict(message, **({"data": bytes(buffers[0])} if buffers else {}))
            self._asker, number = arguments.pop("view"), arguments.pop("number")
            self._received += 1
            if number > self._answered.get(self._asker, 0):
                self._answered[self._asker] = number
                getattr(self, f"_do_{arguments.pop('do')}")(**arguments)

    def _download(self, name: str, data: bytes) -> None:
        self._canvas.send({"download": name, "view": self._asker}, [data])

    def _button(self, text: str, tip: str, action: Callable[[], Any]) -> ui.Button:
        def clicked(button: ui.Button) -> None:
            with self._from_page():
                action()

        button = ui.Button(description=text, tooltip=tip)
        button.on_click(clicked)
        return button

    def _control(self, kind: Any, action: Callable[[Any], Any], css: str, **options: Any) -> Any:
        def changed(change: Any) -> None:
            with self._lock:
                if not self._is_syncing:
                    with self._from_page():
                        action(change.new)

        control = kind(style={"description_width": "initial"}, **options)
        control.add_class(css)
        control.observe(changed, "value")
        return control

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Adds a picture, for wherever the notebook is read without a kernel."""
        from .._plots.style import as_bytes

        picture = base64.b64encode(as_bytes(self._figure(), "png", dpi=80)).decode()
        return super()._repr_mimebundle_(**options) | {"image/png": picture}


def row(*controls: ui.Widget) -> ui.HBox:
    return ui.HBox(controls).add_class("cv-controls")


def show(control: ui.Widget, is_shown: bool) -> None:
    control.layout.display = None if is_shown else "none"


def set_range(slider: ui.FloatSlider, low: float, high: float, step: float) -> None:
    """In an order that never puts the minimum above the maximum."""
    slider.max = max(high, slider.max)
    slider.min, slider.max, slider.step = low, high, step
