"""A student's copies of the lessons.

A shipped lesson holds the fingerprint of its own cells. So a copy tells by itself whether it was
edited, and whether it is of the present edition.
"""

import hashlib
import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from .. import files

PACKAGE = Path(__file__).parents[1]
STAMP = "cloneviz_edition"  # In a notebook's metadata.
TEMPLATE = "teaching/template.ipynb"  # A lesson for a lecturer to copy.


def lessons_folder() -> Path:
    """A wheel holds the notebooks inside the package; a checkout has them beside it."""
    inside = PACKAGE / "notebooks"
    return inside if inside.is_dir() else PACKAGE.parent / "notebooks"


def fingerprint(notebook: dict[str, Any]) -> str:
    """Running and saving leave it the same, though they add outputs and often an empty cell."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    written = json.dumps([(kind, text) for kind, text in cells if text.strip()])
    return hashlib.sha256(written.encode()).hexdigest()[:12]


def copy_lessons(target: Path) -> list[str]:
    """Bring `target` up to date without touching a student's work, and say what was done."""
    target.mkdir(parents=True, exist_ok=True)
    found: dict[str, list[str]] = defaultdict(list)
    for lesson in sorted(lessons_folder().glob("*.ipynb")):
        copy = target / lesson.name
        state = _state(copy, fingerprint(_read(lesson)))
        found[state].append(lesson.name)
        if state in ("missing", "old"):
            files.write_bytes(copy, lesson.read_bytes())
    for copy in sorted(target.glob("[0-9][0-9]-*.ipynb")):
        if not (lessons_folder() / copy.name).exists() and STAMP.encode() in copy.read_bytes():
            found["retired"].append(copy.name)
    if not os.path.lexists(target / TEMPLATE):
        (target / TEMPLATE).parent.mkdir(exist_ok=True)
        files.write_bytes(target / TEMPLATE, (lessons_folder() / TEMPLATE).read_bytes())
    messages = {
        "missing": f"Copied {len(found['missing'])} of the lessons.",
        "old": f"Updated, since you had not changed them: {', '.join(found['old'])}.",
        "old and edited": (
            f"Out of date, but kept since you changed them: {', '.join(found['old and edited'])}. "
            "To get the new edition of one, rename yours and start again."
        ),
        "retired": (
            f"No longer in the course, so some cells may fail: {', '.join(found['retired'])}. "
            "Move them to another folder."
        ),
    }
    return [f"The lessons are in {target}.", *(messages[x] for x in messages if found[x])]


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))


def _state(copy: Path, edition: str) -> str:
    if not os.path.lexists(copy):
        return "missing"
    try:
        notebook = _read(copy)
        stamp, now = notebook["metadata"].get(STAMP), fingerprint(notebook)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return "old and edited"  # Whatever it is, it is not ours to replace.
    if edition in (stamp, now):
        return "current"
    is_untouched = now == stamp and not copy.is_symlink()
    return "old" if is_untouched else "old and edited"
