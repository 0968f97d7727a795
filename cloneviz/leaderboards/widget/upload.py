"""An uploaded file, the answers that were given about it, and the table that results."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from ...arguments import one_of
from ...messages import Arguments, Questions, brief
from ...tables.table import as_names
from ..reading.options import Options
from ..reading.read import Reading
from ..reading.result_folders import as_document, read
from ..scores import Scores

OPPOSITES = {"keep": "drop", "drop": "keep"}


class Outcome(NamedTuple):
    """How far the file could be read."""

    reading: Reading | None = None
    scores: Scores | None = None
    problem: ValueError | None = None


@dataclasses.dataclass(frozen=True, eq=False)
class Upload:
    name: str
    data: bytes
    options: Options = dataclasses.field(default_factory=Options)
    other_sheets: Mapping[Any, Options] = dataclasses.field(default_factory=dict)

    @cached_property
    def outcome(self) -> Outcome:
        reading = None
        try:
            if document := as_document(self.data, Path(self.name), self.options.encoding):
                return Outcome(scores=read([document], self.options))
            reading = Reading(self.data, self.name, self.options)
            return Outcome(reading, reading.scores())
        except ValueError as error:
            return Outcome(reading, problem=error)

    def settle(self, answer: Arguments) -> Self:
        """Add an answer to the others. A value of None takes that option's answer back."""
        old, changes = self.options, dict(answer)
        for name in answer:
            one_of(name, "option", vars(old))
        if "sheet" in answer:
            return self._turned_to(answer["sheet"])
        for name, opposite in OPPOSITES.items():
            if names := as_names(answer.get(name)):
                changes[name] = dict.fromkeys([*getattr(old, name), *names])
                changes[opposite] = [x for x in getattr(old, opposite) if x not in names]
        if "switches" in answer:
            changes["switches"] = {**old.switches, **answer["switches"]}
        return dataclasses.replace(self, options=old.but(**changes))

    def _turned_to(self, sheet: int) -> Self:
        """Each sheet keeps its own answers."""
        reading, old = self.outcome.reading, self.options
        known = {**self.other_sheets, reading.table.form.sheet if reading else old.sheet: old}
        options = known.get(sheet, Options()).but(sheet=sheet, encoding=old.encoding)
        return dataclasses.replace(self, options=options, other_sheets=known)

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments with which `read_scores` would give the same table."""
        usual, reading = vars(Options()), self.outcome.reading
        given = {name: x for name, x in vars(self.options).items() if x != usual[name]}
        if given.pop("switches", None) and reading:
            flipped = [reading.tasks.names[j] for j in sorted(reading.lower)]
            given["lower_is_better"] = flipped or False
        return given

    def require_a_way_forward(self) -> None:
        """Refuse a file that no answer could make readable, such as a PDF."""
        reading, _, problem = self.outcome
        if problem and not reading and not isinstance(problem, Questions):
            raise ValueError(f"{brief(self.name)}: {problem}")
