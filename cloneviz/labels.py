"""Matching labels. Wherever two labelled things meet, they go through `match`."""

import inspect
import re
import sys
from collections.abc import Hashable, Iterable
from functools import cached_property
from numbers import Integral
from types import FrameType
from typing import Any

import numpy as np

from .arrays import Ints
from .messages import brief, listed, warn

MISSING, REPEATED = -1, -2
# The methods of pandas that pair an array with one axis. With an r in front, the sides are swapped.
PAIRING_METHODS = re.compile(
    "r?(add|sub|mul|truediv|floordiv|mod|pow|matmul)|lt|le|gt|ge|eq|ne|dot|clip|sample"
)


class LabelTuple(tuple[Hashable, ...]):
    """Labels that can be looked up in constant time."""

    @cached_property
    def places(self) -> dict[Hashable, int]:
        places: dict[Hashable, int] = {}
        for place, label in enumerate(self):
            places[label] = REPEATED if label in places else place
        return places

    @property
    def are_positions(self) -> bool:
        """Whether they just count 0, 1, 2, as the index of a new DataFrame does."""
        return self == tuple(range(len(self)))


class RepeatedLabelError(KeyError, ValueError):
    """A label names several elements, and nothing says which of them is meant."""

    def __str__(self) -> str:
        return str(self.args[0])  # A KeyError would put its message in quotes.


class Match:
    """`order[i]` is where the i-th wanted label stands among the given ones, or `MISSING`."""

    def __init__(self, wanted: LabelTuple, given: LabelTuple, order: Ints) -> None:
        self.wanted, self.given, self.order = wanted, given, order

    @property
    def missing(self) -> list[Hashable]:
        """The wanted labels that were not given."""
        return [self.wanted[i] for i in np.flatnonzero(self.order == MISSING)]

    @property
    def unused(self) -> list[Hashable]:
        """The given labels that were not wanted."""
        used = set(self.order.tolist())
        return [label for place, label in enumerate(self.given) if place not in used]

    @property
    def is_whole(self) -> bool:
        return not self.missing and not self.unused

    @property
    def is_empty(self) -> bool:
        return bool((self.order == MISSING).all())


def match(wanted: Iterable[Hashable], given: Iterable[Hashable], *, as_text: bool = False) -> Match:
    """Find each wanted label among the given ones, in linear time.

    Two equal lists match place by place, even if labels repeat in them. In any other case a label
    that is given twice is ambiguous. With `as_text`, a label also matches one that prints the same,
    because that is all that a file keeps of a label such as a tuple.
    """
    wanted, given = _as_tuple(wanted), _as_tuple(given)
    if wanted == given:
        return Match(wanted, given, np.arange(len(wanted)))
    places = [given.places.get(label, MISSING) for label in wanted]
    if as_text and MISSING in places:
        by_text = LabelTuple(map(str, given)).places
        places = [
            by_text.get(str(label), MISSING) if place == MISSING else place
            for label, place in zip(wanted, places, strict=True)
        ]
    if REPEATED in places:
        raise RepeatedLabelError(
            f"Several elements are labelled {brief(wanted[places.index(REPEATED)])}, so it is not "
            "clear which one is meant. Give each its own label, or go by position."
        )
    return Match(wanted, given, np.array(places, dtype=np.intp))


def position(key: Any, labels: Iterable[Hashable]) -> int:
    """Where an element stands, given its label or else its position."""
    labels = _as_tuple(labels)
    (place,) = match([key], labels).order.tolist()
    if place != MISSING:
        return int(place)
    if not isinstance(key, Integral):
        raise KeyError(f"No element is labelled {brief(key)}; the labels are {listed(labels, 5)}.")
    if not -len(labels) <= int(key) < len(labels):
        raise IndexError(f"There is no element {key} among {len(labels)}.")
    return int(key) % len(labels)


def pairing(
    wanted: Iterable[Hashable] | None, given: Iterable[Hashable] | None, *, strict: bool = True
) -> Ints | slice:
    """How to order the given things so that they pair up with the wanted ones.

    They pair by label if they have the same labels. They pair by position if either side has no
    labels, or only counts 0, 1, 2. Unless `strict`, they also do so if they have no label in
    common, or if repeated labels were numbered on one side, and then that is a doubt. Anything
    else is an error.
    """
    if wanted is None or given is None:
        return slice(None)
    found = match(wanted, given)
    if found.is_whole:
        return found.order
    are_counted = found.wanted.are_positions or found.given.are_positions
    may_go_by_position = are_counted or (not strict and (found.is_empty or _are_renumbered(found)))
    if len(found.wanted) != len(found.given) or not may_go_by_position:
        raise ValueError(
            f"{_difference(found)} Give both the same labels, or use .values to ignore them."
        )
    if not (are_counted and found.is_empty):
        warn(
            f"{_difference(found)} So they were paired by position. If you meant that, use .values."
        )
    return slice(None)


def _are_renumbered(found: Match) -> bool:
    """Whether they differ only where a wanted label repeats, as a, a, b and a, a (2), b do."""
    pairs = zip(found.wanted, found.given, strict=False)
    return all(
        ours == theirs
        or (found.wanted.places[ours] == REPEATED and theirs not in found.wanted.places)
        for ours, theirs in pairs
    )


def _difference(found: Match) -> str:
    first, *second = (listed(labels, 3) for labels in (found.missing, found.unused) if labels)
    rest = f", and only the other has {second[0]}" if second else ""
    return f"These have different labels: only one side has {first}{rest}."


def order_for_pandas(labels: LabelTuple) -> Ints | slice:
    """If pandas is asking for an array of values with these labels, the order that it needs.

    pandas matches labels only for its own types. Of anything else, `table @ weights` asks for a
    plain array, and pandas offers no hook by which that could be prevented. The only way to learn
    which order the array should have is to look at the pandas method that is asking for it.

    If we do not know what that method does with the array, the values keep their order. That is a
    doubt if pandas holds the same labels in another order.
    """
    calls = _calls_of_pandas()
    for call in calls:
        wanted = _axis_that_is_paired(call)
        if wanted is not None and len(wanted) == len(labels):
            return pairing(wanted, labels, strict=False)
    if any(_is_shuffled(axis, labels) for call in calls for axis in _axes_at_hand(call)):
        warn(
            "pandas takes these weights by position here, but it has their labels in another "
            "order. Use .to_series() to go by label, or .values to go by position."
        )
    return slice(None)


def _calls_of_pandas() -> list[FrameType]:
    """The functions of pandas that led here, beginning with the one that the user called."""
    frame, calls = inspect.currentframe(), []
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    while frame and frame.f_globals.get("__name__", "").startswith("pandas."):
        calls.append(frame)
        frame = frame.f_back
    return calls[::-1]


def _table_of(call: FrameType) -> Any:
    """The finished Series or DataFrame that this function works on, or None."""
    pandas, owner = sys.modules["pandas"], call.f_locals.get("self")
    if isinstance(owner, pandas.Series | pandas.DataFrame):
        return None if call.f_code.co_name == "__init__" else owner
    table = getattr(owner, "obj", None)  # Helpers such as `table.loc` keep their table there.
    return table if isinstance(table, pandas.Series | pandas.DataFrame) else None


def _axis_that_is_paired(call: FrameType) -> Any:
    """The labels that this method pairs an array with, or None if it is not one that we know."""
    table, name, arguments = _table_of(call), call.f_code.co_name, call.f_locals
    if table is None:
        return None
    if PAIRING_METHODS.fullmatch(name.strip("_")):
        return table.axes[0 if arguments.get("axis") in (0, "index", "rows") else -1]
    if table.ndim == 2 and _sets_one_column(call, table):
        return table.index
    return None


def _sets_one_column(call: FrameType, table: Any) -> bool:
    """Whether this is `table["w"] = ...`, `table.loc[:, "w"] = ...`, `assign` or `insert`."""
    if call.f_code.co_name != "__setitem__":
        return call.f_code.co_name in ("assign", "insert")
    owner, key = call.f_locals["self"], call.f_locals.get("key")
    if owner is table:
        return isinstance(key, Hashable) and not isinstance(key, slice)
    match key:
        case (slice(start=None, stop=None, step=None), column):
            return owner.name == "loc" and np.isscalar(column)
    return False


def _axes_at_hand(call: FrameType) -> list[Any]:
    """The axes of the table that this function works on, or the index of one that it builds."""
    table, index = _table_of(call), call.f_locals.get("index")
    if table is not None:
        return list(table.axes)
    return [index] if isinstance(index, sys.modules["pandas"].Index) else []


def _is_shuffled(axis: Any, labels: LabelTuple) -> bool:
    return len(axis) == len(labels) and set(axis) == set(labels) and tuple(axis) != labels


def _as_tuple(labels: Iterable[Hashable]) -> LabelTuple:
    return labels if isinstance(labels, LabelTuple) else LabelTuple(labels)
