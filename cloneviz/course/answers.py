"""An exercise: its right answer, and the hints for wrong ones."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arguments import number
from ..limits import LARGEST_LENGTH
from ..messages import brief

DEFAULT_HINT = "That is not the answer."
CLOSE = "That is close. Give more digits, or a fraction such as 2 / 7."


class Wrong(Exception):
    """A judge raises this for a wrong answer, with a hint as its message."""


class Reply(NamedTuple):
    """What some answers are told. An empty hint means that they are right.

    A page checks answers by these same records, in static/answer_field.js.
    """

    hint: str
    text: str | None = None  # Either the answer is this text,
    ranges: Any = None  # or each of its numbers lies in one of that number's own ranges.

    def fits(self, given: Any) -> bool:
        if self.text is not None:
            return _as_words(given) == self.text
        found = _numbers(given)
        if found is None or found.shape != self.ranges.shape[:-2]:
            return False
        low, high = np.moveaxis(self.ranges, -1, 0)
        return bool(((low <= found[..., None]) & (found[..., None] <= high)).any(axis=-1).all())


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
        slack = None if tolerance is None else abs(number(tolerance, "tolerance"))
        self.judge: Any = answer if callable(answer) else None
        self.hint = str(hint) or DEFAULT_HINT
        right = [] if self.judge else [("", answer)]
        wrong = [(str(said) or self.hint, mistake) for mistake, said in (mistakes or {}).items()]
        self.replies = [_reply(said, value, slack) for said, value in right + wrong]
        wanted = None if self.judge or isinstance(answer, str) else _numbers(answer)
        if wanted is not None and (wanted != wanted.round()).any():
            self.replies.append(Reply(CLOSE, ranges=_around(wanted, 0.03 * abs(wanted))))

    def __repr__(self) -> str:
        return "Exercise()"  # A notebook may show this, so it leaves the answer out.

    def __call__(self, given: Any) -> None:
        """Return if the student's answer is right, and otherwise raise `Wrong` with a hint."""
        reply = next((reply for reply in self.replies if reply.fits(given)), None)
        otherwise = self._judged if self.judge else self._missed
        if hint := reply.hint if reply else otherwise(given):
            raise Wrong(hint)

    def _judged(self, given: Any) -> str:
        try:
            verdict = self.judge(given)
        except AssertionError as failed:
            return str(failed) or self.hint
        if isinstance(verdict, str):
            return verdict
        return "" if verdict is None or verdict else self.hint

    def _missed(self, given: Any) -> str:
        """The hint for an answer that no reply fits, which may be of the wrong kind."""
        ranges, found = self.replies[0].ranges, _numbers(given)
        if ranges is None or (found is not None and found.shape == ranges.shape[:-2]):
            return self.hint
        kind = f"a list of {ranges[..., 0, 0].size} numbers" if ranges.ndim > 2 else "a number"
        return f"The answer is {kind}, but yours is {brief(given)}."


class Between(Exercise):
    """An exercise to which any number from `low` to `high` is a right answer."""

    def __init__(self, low: float, high: float, too_low: str, too_high: str) -> None:
        super().__init__((low + high) / 2, too_high, tolerance=(high - low) / 2)
        self.replies[1:] = [Reply(too_low, ranges=np.array([(-LARGEST_LENGTH, low)]))]


def _reply(hint: str, value: Any, tolerance: float | None) -> Reply:
    if isinstance(value, str):
        return Reply(hint, _as_words(value))
    if (wanted := _numbers(value)) is None:
        raise TypeError(f"An answer must be numbers, text or a function, not {brief(value)}.")
    if tolerance is not None:
        return Reply(hint, ranges=_around(wanted, tolerance))
    is_whole = wanted == wanted.round()
    near = _around(wanted, np.where(is_whole, 0.001, 0.005 * abs(wanted)))
    two_digits = np.where(is_whole, wanted, np.char.mod("%.2g", wanted).astype(float))
    return Reply(hint, ranges=np.concatenate([near, _around(two_digits, 1e-12 * abs(wanted))], -2))


def _around(centres: Any, slack: Any) -> Any:
    """One range for each number."""
    return np.stack([centres - slack, centres + slack], axis=-1)[..., None, :]


def _as_words(text: Any) -> str:
    return " ".join(str(text).lower().split())


def _numbers(value: Any) -> Any:
    """The value as an array, or None if it is not made of finite numbers."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None
    return array if np.isfinite(array).all() else None
