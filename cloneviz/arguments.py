"""Checks on single arguments, with messages that name the argument and the remedy."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import limits
from .messages import brief

Seed = int | np.random.Generator | None


class TooLargeError(ValueError):
    """The request would not fit in the budgets or the sizes of limits.py."""


def number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {brief(value)}.")
    # We compare plain Python numbers. NumPy would first convert the limit to the type of the
    # value, and 1e100 does not fit in a float32. NaN fails any comparison, so it is refused too.
    plain: Any = value.item() if isinstance(value, np.generic) else value
    if not -limits.LARGEST_LENGTH <= plain <= limits.LARGEST_LENGTH:
        raise ValueError(f"{name} must be finite and within ±1e100, not {brief(value)}.")
    return float(value)


def positive(value: Any, name: str) -> float:
    if number(value, name) < limits.SMALLEST_LENGTH:
        raise ValueError(f"{name} must be positive (at least 1e-100), not {brief(value)}.")
    return float(value)


def probability(value: Any, name: str) -> float:
    if not 0 < number(value, name) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {brief(value)}.")
    return float(value)


def whole(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {brief(value)}.")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def one_of(value: Any, name: str, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, not {brief(value)}.")
    return value


def at_most(count: float, limit: float, what: str, remedy: str = "") -> None:
    """Refuse a count that is over its limit. `what` names the things counted, in the plural."""
    if count > limit:
        message = f"Too many {what}: {count:,.0f}, and the limit is {limit:,.0f}. {remedy}"
        raise TooLargeError(message.strip())


def generator(seed: Seed) -> np.random.Generator:
    if seed is not None and not isinstance(seed, np.random.Generator):
        seed = whole(seed, "seed", least=0)
    return np.random.default_rng(seed)
