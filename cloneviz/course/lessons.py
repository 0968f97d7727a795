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
# The lessons that were released without a stamp.
UNSTAMPED = """
4ed7a23bd97a a739ce9ead75 63914159f2e5 22048eb36a77 e66eca87dddd
b8fb632d3403 1770977eb070 c4e978c50a5a d3c7657c141c 7dc29afbdcc1
"""
# The lessons that were released under names which are no longer in use.
FORMER_LESSONS = """
03b-why-the-axioms-hold 04-what-no-rule-can-do 04b-rules-from-distances 05-choosing-the-radius
06-monte-carlo 06b-more-from-each-dart 07-a-real-leaderboard 07b-attacking-a-leaderboard
07c-when-scores-are-not-enough 08-diversity-and-stability 09-beyond-benchmarks
10-recap-and-project
"""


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
    for copy in (target / f"{name}.ipynb" for name in FORMER_LESSONS.split()):
        state = _state(copy, edition="none")
        if state == "old":  # Its successor has just been copied, under another name.
            copy.unlink()
            found["renumbered"].append(copy.name)
        elif state == "old and edited":
            found[state].append(copy.name)
    if not os.path.lexists(target / TEMPLATE):
        (target / TEMPLATE).parent.mkdir(exist_ok=True)
        files.write_bytes(target / TEMPLATE, (lessons_folder() / TEMPLATE).read_bytes())
    messages = {
        "missing": f"Copied {len(found['missing'])} of the lessons.",
        "old": f"Updated, since you had not changed them: {', '.join(found['old'])}.",
        "renumbered": (
            "Replaced by lessons with new numbers, since you had not changed them: "
            f"{', '.join(found['renumbered'])}."
        ),
        "old and edited": (
            f"Out of date, but kept since you changed them: {', '.join(found['old and edited'])}. "
            "They still run. To get the new edition of one, rename yours and start again."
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
    is_untouched = now in (stamp, *UNSTAMPED.split()) and not copy.is_symlink()
    return "old" if is_untouched else "old and edited"
