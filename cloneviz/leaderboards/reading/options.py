"""What the user has settled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from ...arguments import one_of
from ...tables.table import Form, as_names
from .words import task_name

Names = tuple[str, ...]


@dataclass(frozen=True)
class Options(Form):
    """The arguments of `read_scores`."""

    model: Names = ()
    task: Names = ()
    score: str | None = None
    keep: Names = ()
    drop: Names = ()
    lower_is_better: Names | bool | None = None
    repeated: str | None = None
    transpose: bool | None = None
    metric: Names = ()
    split: Names = ()
    languages: Names = ()
    # The page's switches. Each says of one task whether lower is better, and leaves the rest open.
    switches: Mapping[str, bool] = field(default_factory=dict)

    def but(self, **changes: Any) -> Self:
        for name, value in changes.items():
            is_list = getattr(Options, name, None) == ()
            if is_list or (name == "lower_is_better" and not isinstance(value, bool | None)):
                changes[name] = as_names(value)
        if changes.get("repeated") is not None:
            one_of(changes["repeated"], "repeated", ("keep", "mean"))
        return type(self)(**vars(self) | changes)

    @property
    def flipped(self) -> Names:
        return self.lower_is_better if isinstance(self.lower_is_better, tuple) else ()

    def keeps(self, header: str) -> bool:
        """To give a column's direction is to say that it is a task."""
        return is_among(header, self.keep + self.flipped) and not self.drops(header)

    def drops(self, header: str) -> bool:
        return is_among(header, self.drop) and not is_among(header, self.keep)


def is_among(header: str, names: Names) -> bool:
    return bool(names) and (header in names or task_name(header) in names)
