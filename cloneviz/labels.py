"""Matching labels. Wherever two labelled things meet, they go through `match`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from .arrays import Ints
from .messages import brief, listed, warn

MISSING, REPEATED = -1, -2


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
    common, and then that is a doubt. Anything else is an error.
    """
    if wanted is None or given is None:
        return slice(None)
    found = match(wanted, given)
    if found.is_whole:
        return found.order
    are_counted = found.wanted.are_positions or found.given.are_positions
    may_go_by_position = are_counted or (not strict and found.is_empty)
    if len(found.wanted) != len(found.given) or not may_go_by_position:
        raise ValueError(
            f"{_difference(found)} Give both the same labels, or use .values to ignore them."
        )
    if not (are_counted and found.is_empty):
        warn(
            f"{_difference(found)} So they were paired by position. If you meant that, use .values."
        )
    return slice(None)


def _difference(found: Match) -> str:
    first, *second = (listed(labels, 3) for labels in (found.missing, found.unused) if labels)
    rest = f", and only the other has {second[0]}" if second else ""
    return f"These have different labels: only one side has {first}{rest}."


def _as_tuple(labels: Iterable[Hashable]) -> LabelTuple:
    return labels if isinstance(labels, LabelTuple) else LabelTuple(labels)


def kept_apart(names: Sequence[str]) -> list[str]:
    """The names, with (2), (3) and so on after those that have come before."""
    taken, labels = set(names), dict[str, None]()
    counts: Counter[str] = Counter()
    for name in names:
        label = name
        while label in labels or (label != name and label in taken):
            counts[name] += 1
            label = f"{name} ({counts[name] + 1})"
        labels[label] = None
    return list(labels)
