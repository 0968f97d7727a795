"""An exercise: its right answer, and the hints for wrong ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arguments import number
from ..messages import brief

DEFAULT_HINT = "That is not the answer."


class Wrong(Exception):
    """A judge raises this for a wrong answer, with a hint as its message."""


class Exercise:
    """An exercise of your own, for `check_exercise`.

    Parameters
    ----------
    answer : number, list of numbers, str or callable
        The right answer. Text is compared without regard to case. If many answers are right, give
        a function that judges the student's. It can ``assert condition, "a hint"``, return a hint
        as text, or return False. If it returns None or True, the answer is right.
    hint : str, optional
        What a wrong answer is told, unless there is a more particular hint.
    mistakes : dict, optional
        Likely wrong answers, each with a hint of its own. Write a list of numbers as a tuple.
    tolerance : float, optional
        How far a number may be from the answer. By default it may be off by 0.5%, or be correctly
        rounded to two digits, but a whole number has to be met.

    Examples
    --------
    >>> exercise = Exercise(1 / 4, mistakes={1 / 3: "The two clones share one ball."})
    >>> cv.check_exercise(exercise, 0.33)
    ✗ Not yet. The two clones share one ball.
    >>> cv.check_exercise(Exercise(lambda n: n % 2 == 0, "It must be even."), 8)
    ✓ Right.
    """

    def __init__(
        self,
        answer: Any,
        hint: str = DEFAULT_HINT,
        *,
        mistakes: Mapping[Any, str] | None = None,
        tolerance: float | None = None,
    ) -> None:
        self._answer, self._hint, self._mistakes = answer, str(hint), dict(mistakes or {})
        self._tolerance = None if tolerance is None else abs(number(tolerance, "tolerance"))
        for value in (answer, *self._mistakes):
            if not (callable(value) or isinstance(value, str) or _numbers(value) is not None):
                raise TypeError(
                    f"An answer must be numbers, text or a function, not {brief(value)}."
                )

    def __repr__(self) -> str:
        return "Exercise()"  # A notebook may show this, so it leaves the answer out.

    def __call__(self, given: Any) -> None:
        """Return if the student's answer is right, and otherwise raise `Wrong` with a hint."""
        if not callable(self._answer) and self._agrees(given, self._answer):
            return
        for mistake, hint in self._mistakes.items():
            if self._agrees(given, mistake):
                raise Wrong(hint)
        if not callable(self._answer):
            raise Wrong(self._hint_on_form(given) or self._hint)
        try:
            verdict = self._answer(given)
        except AssertionError as failed:
            raise Wrong(str(failed) or self._hint) from None
        if isinstance(verdict, str) and verdict:
            raise Wrong(verdict)
        if verdict is not None and not isinstance(verdict, str) and not verdict:
            raise Wrong(self._hint)

    def _agrees(self, given: Any, expected: Any) -> bool:
        if isinstance(expected, str):
            return str(given).casefold().split() == expected.casefold().split()
        found, wanted = _numbers(given), np.asarray(expected, dtype=float)
        if found is None or found.shape != wanted.shape:
            return False
        gap = np.abs(found - wanted)
        if self._tolerance is not None:
            return bool(np.all(gap <= self._tolerance))
        two_digits = np.char.mod("%.2g", wanted).astype(float)
        is_near = (gap <= 0.005 * np.abs(wanted)) | (found == two_digits)
        return bool(np.all(np.where(wanted == wanted.round(), gap <= 1e-3, is_near)))

    def _hint_on_form(self, given: Any) -> str:
        """A hint for an answer that is of the wrong kind, or only needs more digits."""
        if isinstance(self._answer, str):
            return ""
        found, wanted = _numbers(given), np.asarray(self._answer, dtype=float)
        if found is None or found.shape != wanted.shape:
            kind = f"a list of {wanted.size} numbers" if wanted.ndim else "a number"
            return f"The answer is {kind}, but yours is {brief(given)}."
        is_whole = np.all(wanted == wanted.round())
        if not is_whole and np.allclose(found, wanted, rtol=0.03, atol=0):
            return "That is close. Give more digits, or a fraction such as 2 / 7."
        return ""


def _numbers(value: Any) -> Any:
    """The value as an array, or None if it is not made of finite numbers."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None
    return array if np.isfinite(array).all() else None
