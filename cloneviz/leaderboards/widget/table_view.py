"""What the Table tab shows: the open questions, the notes, and an upload as it was read."""

import re
from typing import Any

import numpy as np

from ...messages import Advice, Arguments, Doubt, Note, Questions, in_words
from ..linked_rankings import MOST_MODELS_SHOWN
from ..reading.options import Options
from ..reading.read import Reading
from ..reading.roles import Roles
from ..report import READING_LABELS, setting_as_text
from .state import TableState
from .upload import Upload

CELLS_SHOWN = 10_000  # The rows past these show only their names.
# On the page, a note's advice names these controls in place of the arguments.
CONTROLS = {"by": "“Rank by”", "gaps": "“Gaps”", "r": "“r”", "rule": "“Rule”"}
# The answers that have no control of their own, in which they could be taken back.
LISTED = ("header", "transpose", "model", "task", "score", "decimal", "pairs", "repeated")


def on_the_page(said: str | Exception) -> str:
    """Word a note or an error, and leave out any advice for which the page has no control."""

    def spell(options: Arguments) -> str:
        if not options.keys() <= CONTROLS.keys():
            return ""
        return "use " + " and ".join(CONTROLS[name] for name in options)

    return in_words(said, spell)


def describe_table(state: TableState) -> dict[str, Any]:
    """The note on what was assumed comes first, then the doubts, and then the rest."""
    file, problem = state.editable, state.unread and state.unread.outcome.problem
    notes = list(dict.fromkeys([*state.scores.notes, *state.honest.notes]))
    notes.sort(key=lambda x: (getattr(x, "kind", "") != "assumed", not isinstance(x, Doubt)))
    if problem:
        notes = [*problem.questions] if isinstance(problem, Questions) else [on_the_page(problem)]
    return {
        "unread": state.unread.name if state.unread else "",
        "notes": [
            {
                "text": on_the_page(note),
                "isDoubt": bool(problem) or isinstance(note, Doubt),
                "answers": _answers(note, file.options) if file and isinstance(note, Note) else [],
            }
            for note in notes
        ],
        "preview": _preview(file) if file and state.tab == "table" else None,
    }


def _answers(note: Note, given: Options) -> list[dict[str, Any]]:
    """A button for each piece of advice that says in full how to read the file."""
    buttons = []
    for advice in (x for x in note.advice if isinstance(x, Advice)):
        options = dict(advice.options)
        if not options.keys() <= vars(given).keys() or ... in options.values():
            continue
        if (lower := options.pop("lower_is_better", None)) is not None:
            # That argument would also fix the tasks about which nobody has asked.
            flipped = note.subjects if lower is True else lower or ()
            options["switches"] = {name: name in flipped for name in note.subjects}
        if "missing" in options:
            options["missing"] = [*given.missing, *options["missing"]]
        text = re.sub(r"^(If|To|For) ", "", advice.when)
        buttons.append({"text": text[0].upper() + text[1:], "answer": options})
    return buttons


def _preview(file: Upload) -> dict[str, Any]:
    given, reading = file.settings, file.outcome.reading
    return {
        "given": [
            {"text": f"{READING_LABELS[name]}: {setting_as_text(given[name])}", "option": name}
            for name in LISTED
            if name in given
        ],
        "missing": ", ".join(file.options.missing),
        "encoding": file.options.encoding or "",
        "columns": _columns(reading) if reading else [],
        "rows": _rows(reading) if reading else [],
    }


def _columns(reading: Reading) -> list[dict[str, Any]]:
    tasks, is_wide = reading.tasks, reading.layout.form == "wide"
    roles = [
        _role(tasks, j) or ("lower" if j in reading.lower else "higher")
        for j in range(len(tasks.names))
    ]
    in_question = {name for question in reading.questions for name in question.subjects}
    return [
        {
            "name": name,
            "role": "open" if name in in_question else roles[j],
            "reason": tasks.left_out.get(j, ""),
            "canName": bool(is_wide and tasks.words[j]),
        }
        for j, name in enumerate(tasks.names)
    ]


def _rows(reading: Reading) -> list[dict[str, Any]]:
    layout, rows = reading.layout, []
    for i, name in enumerate(reading.models.names[:MOST_MODELS_SHOWN]):
        cells = []
        if (i + 1) * len(layout.tasks) <= CELLS_SHOWN:
            written = np.where(
                layout.rows[i] < 0, "", reading.table.cells[layout.rows[i], layout.columns[i]]
            )
            pairs = zip(reading.values[i].tolist(), written, strict=True)
            cells = [str(cell)[:30] if np.isnan(x) else f"{x:g}" for x, cell in pairs]
        rows.append({"name": name, "role": _role(reading.models, i) or "keep", "cells": cells})
    return rows


def _role(roles: Roles, k: int) -> str:
    return "drop" if k in roles.left_out else "open" if k in roles.doubted else ""
