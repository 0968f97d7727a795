"""What all the widgets share: one frozen state, and one ordered line of commands that change it.

The page sends numbered commands and draws what comes back. static/protocol.d.ts has the types.
"""

import base64
import json
import threading
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

import anywidget
import traitlets

from .scripts import stylesheet

State = TypeVar("State")
# An output's metadata. By it, _jupyter/jupyter_server_config.py saves a widget as its still form.
HAS_STILL: dict[str, Any] = {"cloneviz": {"still": True}}


class Widget(anywidget.AnyWidget, Generic[State]):
    """A subclass gives its `_commands`, a description of a state for the page, and a figure."""

    UNDO_STEPS: ClassVar[int] = 200
    NOT_UNDONE: ClassVar[frozenset[str]] = frozenset()  # Commands that only look around.

    # JSON text, because ipywidgets would walk through a dict in Python at every drag step.
    _shown = traitlets.Unicode("{}").tag(sync=True)
    _css = stylesheet()

    def __init__(self, state: State) -> None:
        self._lock = threading.RLock()  # Commands may arrive on another thread than cells run on.
        self._past: deque[State] = deque(maxlen=self.UNDO_STEPS)
        self._gesture: str | None = None
        self._answers: dict[str, dict[str, Any]] = {}  # For each view, its last command's.
        self._asker, self._received = "", 0
        self._state, self._description = state, self._describe(state)
        super().__init__()
        self.on_msg(self._receive)
        self._publish()

    def close(self) -> None:
        """Remove the widget from the page, and let go of all that it holds."""
        if self.comm is not None:
            self._past.clear()
            self.layout.close()
        super().close()

    def _commands(self) -> Mapping[str, Callable[..., State]]:
        """By name, functions from a state and the command's arguments to the next state."""
        raise NotImplementedError

    def _describe(self, state: State) -> dict[str, Any]:
        raise NotImplementedError

    def _figure(self) -> Any:
        raise NotImplementedError

    def _go_to(self, state: State, *, remember: bool = True, gesture: str | None = None) -> None:
        """All the steps of one gesture, such as a drag, are undone together."""
        self._description = self._describe(state)  # If this fails, nothing has changed.
        if remember and state != self._state:
            if gesture is None or gesture != self._gesture:
                self._past.append(self._state)
            self._gesture = gesture
        self._state = state

    def _change(self, command: Callable[..., State], *arguments: Any) -> State:
        """Carry out a command from code, where an error is raised as usual."""
        with self._lock:
            self._go_to(command(self._state, *arguments))
            self._publish()
            return self._state

    def _receive(self, widget: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        """Carry out a command from the page, once, however often it was sent."""
        with self._lock:
            arguments = dict(message, **({"data": bytes(buffers[0])} if buffers else {}))
            self._asker, number = arguments.pop("view"), arguments.pop("number")
            self._received += 1
            if number > self._answers.get(self._asker, {}).get("number", 0):
                self._answers[self._asker] = {"number": number, "error": self._attempt(**arguments)}
            self._publish()

    def _attempt(self, do: str, gesture: str | None = None, **arguments: Any) -> str:
        """An exception in a callback would show nowhere, so return its message for the page."""
        try:
            if do != "undo":
                state = self._commands()[do](self._state, **arguments)
                self._go_to(state, remember=do not in self.NOT_UNDONE, gesture=gesture)
            elif self._past:
                self._go_to(self._past.pop(), remember=False)
                self._gesture = None
        except (ValueError, TypeError) as error:
            return str(error)
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        return ""

    def _publish(self) -> None:
        line = {
            "answers": self._answers,
            "received": self._received,  # So that even a repeated answer is a change.
            "canUndo": bool(self._past),
            "model": self.model_id,
        }
        self._shown = json.dumps(self._description | line, allow_nan=False)

    def _download(self, name: str, data: bytes) -> None:
        self.send({"download": name, "view": self._asker}, [data])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Adds a picture for reading without a kernel, and the mark that keeps it on saving."""
        from .._plots.style import as_png

        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        picture = base64.b64encode(as_png(self._figure())).decode()
        return data | {"image/png": picture}, metadata | HAS_STILL
