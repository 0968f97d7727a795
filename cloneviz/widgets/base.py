"""What all the widgets share: the line to the page. Its other end is static/line.js.

The page sends numbered messages, and Python publishes two JSON texts. `_setup` holds what seldom
changes, and `_shown` holds the rest. static/protocol.d.ts has the types of all three.
"""

import base64
import hashlib
import json
import threading
import uuid
from collections import Counter
from typing import Any, ClassVar, Generic, TypeVar

import anywidget
import traitlets
from IPython.core.getipython import get_ipython


class Widget(anywidget.AnyWidget):
    """A subclass handles messages, describes itself for the page, and has a still form."""

    # These are text, because ipywidgets would walk through a dict in Python at every change.
    _setup = traitlets.Unicode("{}").tag(sync=True)
    _shown = traitlets.Unicode("{}").tag(sync=True)

    # By these marks in an output, the hook in server_settings/ saves it as its still form,
    # and `cloneviz export` knows what kind of widget it is.
    _marks: ClassVar[dict[str, Any]] = {"kind": "other"}

    # Under ipywidgets 7 this method would win over `_repr_mimebundle_`, and drop the still form.
    _ipython_display_ = None

    def __init__(self) -> None:
        self._lock = threading.RLock()  # Messages may arrive on another thread than cells run on.
        self._receipts: dict[str, dict[str, Any]] = {}  # For each page, its last message's.
        self._sender, self._received = "", 0
        self._own_id = uuid.uuid4().hex
        # We publish before the line opens, so that no view can ever meet an empty widget.
        self._publish()
        super().__init__(model_id=self._own_id)
        self.on_msg(self._receive)

    def close(self) -> None:
        """Remove the widget from the page, and let go of all that it holds."""
        if self.comm is not None:
            self.layout.close()
        super().close()

    def _handle(self, message: dict[str, Any], buffers: list[Any]) -> None:
        """Act on a message from the page. Any error that this raises is shown to the reader."""

    def _describe(self) -> dict[str, Any]:
        return {}

    def _still(self) -> dict[str, str]:
        """By MIME type, what a notebook shows in place of the widget until it is run."""
        raise NotImplementedError

    def _alt(self) -> str:
        """If the still form is a picture, what it shows."""
        return ""

    def _receive(self, widget: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        """Handle a message once, however often it was sent, and always send a receipt."""
        with self._lock, self.hold_sync():
            content = dict(message)
            self._sender, number = content.pop("page"), content.pop("number")
            self._received += 1
            if number > self._receipts.get(self._sender, {}).get("number", 0):
                error = self._error_from_handling(content, buffers)
                self._receipts[self._sender] = {"number": number, "error": error}
            self._publish()

    def _error_from_handling(self, message: dict[str, Any], buffers: list[Any]) -> str:
        try:
            self._handle(message, buffers)
        except (ValueError, TypeError) as error:
            return str(error)
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        except KeyboardInterrupt:
            return "Python was interrupted."
        return ""

    def _publish(self) -> None:
        line = {
            "model": self._own_id,
            "receipts": self._receipts,
            "received": self._received,  # This makes even a repeated receipt a change.
        }
        self._shown = as_json(self._describe() | line)

    def _get_embed_state(self, drop_defaults: bool = False) -> Any:
        """The script and the styles equal their defaults, but an embedded widget needs them."""
        return super()._get_embed_state(drop_defaults=False)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        metadata = metadata | {"cloneviz": self._marks}
        if alt := self._alt():
            metadata["image/png"] = {"alt": alt}  # This is where nbconvert looks for it.
        return data | self._still(), metadata


def as_json(value: Any) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


def as_picture(figure: Any) -> dict[str, str]:
    """A matplotlib figure as a widget's still form."""
    from ..plotting import as_image

    return {"image/png": base64.b64encode(as_image(figure)).decode()}


State = TypeVar("State")


class PageOwned(Widget, Generic[State]):
    """A widget whose state the page owns. The page's side is static/store.js.

    The page edits the state by itself, and sends each new one here. Python adopts it, and answers
    with what only Python can work out. An answer is always published with the state that it is for.
    """

    # The page sets this once Python has an edit, because that is what a reactive host reacts to.
    _edits = traitlets.Int().tag(sync=True)

    def __init__(self, state: State) -> None:
        self._state = state
        self._answer = self._answer_for(state)
        self._author, self._revision = "python", 0  # Who made the state, and a count of states.
        self._is_adopting = False  # While it is true, any change by code comes from an observer.
        self._is_amended = False
        self._publish_setup()
        super().__init__()

    def _read_state(self, sent: dict[str, Any], buffers: list[Any]) -> State:
        """Check a state that the page sent."""
        raise NotImplementedError

    def _write_state(self, state: State) -> dict[str, Any]:
        raise NotImplementedError

    def _answer_for(self, state: State) -> dict[str, Any]:
        raise NotImplementedError

    def _describe_setup(self) -> dict[str, Any]:
        raise NotImplementedError

    def _handle(self, message: dict[str, Any], buffers: list[Any]) -> None:
        # If code has replaced the state and the page has not yet seen that, the code wins. The
        # reader loses nothing, because the page keeps its own state as a step to undo to.
        is_up_to_date = self._sender == self._author or message["revision"] == self._revision
        if "state" in message and is_up_to_date:
            self._is_adopting, self._is_amended = True, False
            try:
                self._adopt(self._read_state(message["state"], buffers), self._sender)
            finally:
                self._is_adopting = False

    def _adopt(self, state: State, author: str) -> None:
        self._state, self._author = state, author
        self._revision += 1
        self._answer = {}  # If the next line is interrupted, the old answer must not stay.
        self._answer = self._answer_for(state)

    def _replace_from_code(self, state: State) -> None:
        with self._lock, self.hold_sync():
            # An observer only amends the reader's edit, so the page's next state will still win.
            self._is_amended = self._is_adopting
            try:
                self._adopt(state, self._author if self._is_amended else "python")
            finally:
                self._publish_setup()
                self._publish()

    def _describe(self) -> dict[str, Any]:
        return {
            "state": self._write_state(self._state),
            "answer": self._answer,
            "author": self._author,
            "revision": self._revision,
            "isAmended": self._is_amended,
        }

    def _publish_setup(self) -> None:
        self._setup = as_json(self._describe_setup())


# The rest is what a widget can learn about the notebook cell that is making it.


_figures_made: Counter[tuple[str, str]] = Counter()


def _request() -> dict[str, Any]:
    """The message that the kernel is working on. Outside a kernel it is empty."""
    return getattr(get_ipython(), "parent_header", None) or {}


def cell_id() -> str | None:
    """The id of the cell that is running, if the host names its cells."""
    return _request().get("metadata", {}).get("cellId")


def figure_name(kind: str, description: str) -> str:
    """A name that this figure gets again after a restart, and that no other figure shares.

    The page keeps the reader's scenes under it. The name says which cell made the figure, and how
    many figures of its kind that cell had made before. If the host does not name its cells, the
    name says what the figure looks like, and how many in the whole notebook have looked like that.
    """
    if cell := cell_id():
        name, run = f"{kind} {cell}", _request()["header"]["msg_id"]
    else:
        name, run = f"{kind} {hashlib.sha256(description.encode()).hexdigest()[:12]}", ""
    _figures_made[run, name] += 1
    return f"{name} {_figures_made[run, name]}"


def is_unattended() -> bool:
    """Whether a program such as nbconvert runs this cell. Such a program allows no `input()`."""
    return _request().get("content", {}).get("allow_stdin") is False
