"""How a page without Python takes the answer to an exercise: in a field, or by dragging."""

import json

from ..widgets.explorer import Explorer
from ..widgets.scripts import pack, script, stylesheet
from .answers import Exercise
from .goals import Goal
from .prompts import STATIC


def form_of(exercise: Exercise) -> tuple[str, str] | None:
    """The kind of block, and what is packed in it. If only Python can judge, there is none."""
    styles = stylesheet(STATIC / "exercise.css")
    if isinstance(exercise, Goal):
        state = Explorer(exercise.scene, controls="undo").get_state()
        setup = json.loads(state["_setup"]) | {"demands": exercise.demands}
        code, shown = script(STATIC / "goal.js"), json.loads(state["_shown"])
        return "figure", pack(code, f"{styles}\n{state['_css']}", setup, shown)
    if exercise.judge:
        return None
    replies = [
        {"hint": hint, "text": text}
        if ranges is None
        else {"hint": hint, "ranges": ranges.reshape(-1, *ranges.shape[-2:]).tolist()}
        for hint, text, ranges in exercise.replies
    ]
    field = {"replies": replies, "hint": exercise.hint}
    return "answer", pack(script(STATIC / "answer_field.js"), styles, field, {"model": "field"})
