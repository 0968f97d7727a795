"""What the user has settled. All the rest is guessed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from ...arguments import one_of
from ...messages import brief
from .grid import PAIRS, text
from .words import task_name

Names = tuple[str, ...]


@dataclass(frozen=True)
class Options:
    """The arguments of `read_scores`."""

    model: Names = ()
    task: Names = ()
    score: str | None = None
    keep: Names = ()
    drop: Names = ()
    lower_is_better: Names | bool | None = None
    missing: Names = ()
    pairs: str | None = None
    repeated: str = "keep"
    transpose: bool = False
    header: int | None = None  # A line's number, or False if there is no header.
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    metric: Names = ()
    split: Names = ()
    languages: Names = ()
    form: str | None = None  # The page names it outright.

    @classmethod
    def checked(cls, **given: Any) -> Self:
        for name, value in given.items():
            is_list = getattr(cls, name) == ()
            if is_list or (name == "lower_is_better" and not isinstance(value, bool | None)):
                given[name] = _names(value, name)
        options = cls(**given)
        one_of(options.repeated, "repeated", ("keep", "mean"))
        if options.pairs is not None:
            one_of(options.pairs, "pairs", PAIRS)
        if options.decimal is not None:
            one_of(options.decimal, "decimal", (".", ","))
        if options.header is True:
            raise ValueError("header must be a line's number, counted from 1, or False for none.")
        if options.sep is not None and (not isinstance(options.sep, str) or len(options.sep) != 1):
            raise ValueError(f"sep must be one character, not {brief(options.sep)}.")
        return options

    def but(self, **changes: Any) -> Self:
        return self.checked(**vars(self) | changes)

    def keeps(self, header: str) -> bool:
        """To give a column's direction is to say that it is a task."""
        flipped = self.lower_is_better if isinstance(self.lower_is_better, tuple) else ()
        return is_among(header, self.keep + flipped) and not self.drops(header)

    def drops(self, header: str) -> bool:
        return is_among(header, self.drop) and not is_among(header, self.keep)


def is_among(header: str, names: Names) -> bool:
    return bool(names) and (header in names or task_name(header) in names)


def _names(names: Any, argument: str) -> Names:
    if names is None:
        return ()
    names = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    try:
        return tuple(map(text, names))
    except TypeError:
        raise TypeError(f"{argument} must be a name or a list of names.") from None
