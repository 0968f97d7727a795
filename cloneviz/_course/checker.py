"""The exercise checker."""

import html
from dataclasses import dataclass
from typing import Any

from .._checks import one_of
from .exercises import EXERCISES, Wrong


@dataclass(frozen=True, repr=False)
class Feedback:
    """`passed` is None while the exercise has no answer."""

    passed: bool | None
    message: str

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __repr__(self) -> str:
        mark = {True: "✓ Right.", False: "✗ Not yet.", None: "○ No answer yet."}[self.passed]
        return f"{mark} {self.message}".strip()

    def _repr_html_(self) -> str:
        colour = {True: "#0072b2", False: "#d55e00", None: "#8c8c8c"}[self.passed]
        style = f"border-left:4px solid {colour};padding:4px 10px"
        return f'<div style="{style}">{html.escape(repr(self))}</div>'


class _Unanswered(BaseException):
    """Not an Exception, so that it passes through the checks that report a function's errors."""


def check_exercise(number: str, answer: Any) -> Feedback:
    """Check the answer to one of the course's exercises. A wrong one gets a hint, not an error.

    >>> check_exercise("0.1", 1 / 9)
    ✓ Right.
    """
    judge = EXERCISES[one_of(number, "number", EXERCISES)]

    def call(*arguments: Any, **options: Any) -> Any:
        return _answered(answer(*arguments, **options))

    try:
        judge(call if callable(answer) else _answered(answer))
    except _Unanswered:
        return Feedback(None, "Replace the ... and run the cell again.")
    except Wrong as hint:
        return Feedback(False, str(hint))
    except Exception as error:
        return Feedback(False, f"Checking your answer raised {type(error).__name__}: {error}")
    return Feedback(True, "")


def _answered(value: Any) -> Any:
    if value is ...:
        raise _Unanswered
    return value
