"""An uploaded file, the corrections that were made to its plan, and the table that results."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ...arguments import one_of
from ...messages import Advice, Doubt, Note, Unsettled, brief
from ..reading import formats
from ..reading.grid import Sheet
from ..reading.layout import find_body
from ..reading.options import Options
from ..reading.plan import AS_ASKED, Axis, Plan, Role, find_errors, rough_table, used
from ..reading.read import Chosen, choose_table
from ..reading.result_folders import as_document, read
from ..scores import Scores, as_scores

AXES: tuple[Axis, ...] = ("tasks", "models")
MOST_LISTED = 200
COLUMNS = {"model": (), "task": (), "score": None}
ERRORS_FOUND = Note(
    "The file gives spreads beside its scores.",
    "If they are standard errors, you can choose them under “Weigh by”.",
)

# The axis, the name, and how many rows or columns of that name come before it. A choice that is
# stored under this key outlasts any correction that leaves the name in the table.
Key = tuple[str, str, int]


class Outcome(NamedTuple):
    """How far the file could be read."""

    chosen: Chosen | None = None
    scores: Scores | None = None
    problem: ValueError | None = None


@dataclasses.dataclass(frozen=True, eq=False)
class Upload:
    name: str
    data: bytes
    options: Options = dataclasses.field(default_factory=Options)
    roles: Mapping[Key, str] = dataclasses.field(default_factory=dict)
    groups: Mapping[Any, str] = dataclasses.field(default_factory=dict)
    guesses: tuple[Doubt, ...] = ()

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        """If the columns leave a choice, we take the likeliest and raise a doubt about it."""
        upload = cls(name, data)
        problem = upload.outcome.problem
        if isinstance(problem, Unsettled):
            advice = next(iter(problem.note.advice), None)
            if isinstance(advice, Advice) and advice.options.keys() == COLUMNS.keys():
                doubt = Doubt(problem.note.evidence, "Check the choices that were made here.")
                return cls(name, data, Options().but(**advice.options), guesses=(doubt,))
        return upload

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def settle(self, option: str, value: Any) -> Self:
        """Another sheet, form or header has other columns, so it clears the choice of columns."""
        changes = {one_of(option, "option", vars(self.options)): value}
        if option in ("sheet", "form", "header", "encoding"):
            changes = COLUMNS | changes
        guesses = () if COLUMNS.keys() & changes else self.guesses
        return self.but(options=self.options.but(**changes), guesses=guesses)

    def assign(self, key: Key, role: str) -> Self:
        one_of(role, "role", ("higher", "lower", "keep", "drop"))
        return self.but(roles={**self.roles, key: role})

    @cached_property
    def sheets(self) -> list[Sheet]:
        return formats.sheets(self.data, self.options)

    @cached_property
    def outcome(self) -> Outcome:
        chosen = None
        try:
            if document := as_document(self.data, Path(self.name), self.options.encoding):
                return Outcome(scores=read([document], Options()))
            chosen = choose_table(self.sheets, self.options, self.name)
            chosen = chosen._replace(plan=self._corrected(chosen.plan))
            scores = chosen.scores()
        except ValueError as error:
            return Outcome(chosen, problem=error)
        errors = find_errors(chosen.grid, chosen.plan)
        notes = (*scores.notes, *self.guesses, *([] if errors is None else [ERRORS_FOUND]))
        return Outcome(chosen, as_scores(dataclasses.replace(scores, errors=errors, notes=notes)))

    def _corrected(self, plan: Plan) -> Plan:
        for axis in AXES:
            for k, key in enumerate(_keys(plan, axis)):
                if choice := self.roles.get(key):
                    role = Role(key[1], AS_ASKED if choice == "drop" else "", choice == "lower")
                    plan = plan.with_role(axis, k, role)
        return plan

    @property
    def settings(self) -> dict[str, Any]:
        """Every correction, for the record that a download keeps."""
        given = {name: x for name, x in vars(self.options).items() if x != getattr(Options, name)}
        for (_, name, earlier), role in self.roles.items():
            given.setdefault(role, []).append(f"{name} ({earlier + 1})" if earlier else name)
        return given

    def describe(self) -> dict[str, Any]:
        """What the Table tab shows. It is `Preview` in static/protocol.d.ts."""
        values = vars(self.options) | {"missing": ", ".join(self.options.missing)}
        preview: dict[str, Any] = {"sheets": [], "headers": [], "values": values}
        preview |= {axis: {"listed": [], "more": 0} for axis in AXES}
        # A file that cannot be read yet may still have sheets and headers to choose among.
        with suppress(ValueError):
            preview["sheets"] = [sheet.name for sheet in self.sheets]
            if self.outcome.chosen is None:
                grid = self.sheets[int(self.options.sheet or 0)].read()
                preview["headers"] = find_body(grid, self.options.header).headers[:MOST_LISTED]
        if self.outcome.chosen:
            _, sheet, grid, plan = self.outcome.chosen
            layout, headers = plan.layout, plan.layout.headers
            values |= {"sheet": sheet, "form": layout.form}
            values["model"] = [headers[j] for j in layout.names]
            values["task"] = [headers[j] for j in layout.tasks]
            values["score"] = headers[layout.scores[0]] if layout.form == "long" else None
            table = rough_table(grid, layout, grid.values)[used(plan.models)]
            preview["headers"] = headers[:MOST_LISTED]
            preview["tasks"] = _listed(plan, "tasks", table)
            preview["models"] = _listed(plan, "models", table)
        return preview

    def require_a_way_forward(self) -> None:
        """Refuse a file that no control on the page could make readable, such as a PDF."""
        problem = self.outcome.problem
        if problem and not isinstance(problem, Unsettled):
            raise ValueError(f"{brief(self.name)}: {problem}")


def _keys(plan: Plan, axis: Axis) -> list[Key]:
    keys: list[Key] = []
    seen: Counter[str] = Counter()
    for role in getattr(plan, axis):
        keys.append((axis, role.name, seen[role.name]))
        seen[role.name] += 1
    return keys


def _listed(plan: Plan, axis: Axis, table: np.ndarray) -> dict[str, Any]:
    """The roles of the first rows, and of any that are left out. A task shows its first scores."""
    listed, roles = [], getattr(plan, axis)
    for k, (key, role) in enumerate(zip(_keys(plan, axis), roles, strict=True)):
        if k >= MOST_LISTED and not role.left_out:
            continue
        if role.left_out:
            choice, remark = "drop", role.left_out
        elif axis == "models":
            choice, remark = "keep", ""
        else:
            choice = "lower" if role.is_lower else "higher"
            remark = "  ".join(f"{x:.4g}" for x in table[~np.isnan(table[:, k]), k][:2])
        listed.append({"key": key, "name": role.name, "role": choice, "remark": remark})
    return {"listed": listed, "more": len(roles) - len(listed)}
