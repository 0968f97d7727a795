"""What cloneviz tells its user: notes and doubts, the wording of errors, and progress bars."""

import html
import inspect
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from tqdm import tqdm

PACKAGE = Path(__file__).parent
SECONDS_BEFORE_SHOWING = 1.5


Arguments = Mapping[str, Any]  # A value of ... means that the user must choose one.


class Advice(NamedTuple):
    """Arguments that would change a result, and when to give them: "If the rows are tasks"."""

    when: str
    options: Arguments


def in_python(options: Arguments) -> str:
    spelt = [f"{name}={'' if value is ... else repr(value)}" for name, value in options.items()]
    return f"set {' and '.join(spelt)}" if ... in options.values() else f"pass {', '.join(spelt)}"


class Note(str):
    """A remark on a result. As text, it is the remark that a user of Python should read.

    `evidence` says what was found, and names no argument. Each piece of `advice` is an `Advice`, or
    a sentence that holds for every user. Code that needs to know what a note is about looks at its
    `kind` and at its `subjects`, which are names of tasks or models, and never at its text.
    """

    evidence: str
    advice: tuple[Advice | str, ...]
    kind: str
    subjects: tuple[Any, ...]

    def __new__(
        cls, evidence: str, *advice: Advice | str, kind: str = "", subjects: Iterable[Any] = ()
    ) -> Self:
        note = super().__new__(cls, _joined(evidence, advice, in_python))
        note.evidence, note.advice, note.kind = evidence, advice, kind
        note.subjects = tuple(subjects)
        return note


class Doubt(Note):
    """A note on a result that may be wrong. It is raised as a warning too."""


class Unsettled(ValueError):
    """A refusal that the user can settle. It takes the same arguments as its `note`."""

    def __init__(self, evidence: str, *advice: Advice | str, **about: Any) -> None:
        self.note = Note(evidence, *advice, **about)
        super().__init__(str(self.note))


class Questions(ValueError):
    """A file could be read in several ways. Each question's advice is the list of its answers."""

    def __init__(self, questions: Sequence[Note]) -> None:
        super().__init__(questions)
        self.questions = list(questions)

    def __str__(self) -> str:
        return in_words(self, in_python)


def in_words(said: str | Exception, spell: Callable[[Arguments], str]) -> str:
    """Put a note or an error in the words of the command line, or of the page.

    `spell` says how to give some options there. If there is no way, it returns an empty text, and
    that piece of advice is left out.
    """
    if isinstance(said, Questions):
        lines = [f"The file leaves {counted(len(said.questions), 'question')} open."]
        for question in said.questions:
            answers = [f"    {_joined('', [answer], spell)}" for answer in question.advice]
            lines += [f"- {question.evidence}", *answers]
        return "\n".join(lines)
    note = said.note if isinstance(said, Unsettled) else said
    return _joined(note.evidence, note.advice, spell) if isinstance(note, Note) else str(note)


def _joined(
    evidence: str, advice: Iterable[Advice | str], spell: Callable[[Arguments], str]
) -> str:
    sentences = [evidence]
    for piece in advice:
        if isinstance(piece, str):
            sentences.append(piece)
        elif how := spell(piece.options):
            sentences.append(f"{piece.when}, {how}.")
    return " ".join(filter(None, sentences))


def raise_doubts(notes: Iterable[str]) -> None:
    for note in notes:
        if isinstance(note, Doubt):
            warn(str(note))


def warn(message: str) -> None:
    """Issue a warning that points at the user's own line of code, and not at one of ours."""
    # We climb the call stack until we leave this package, and count the levels on the way.
    frame, level = inspect.currentframe(), 1
    while frame is not None:
        is_ours = Path(frame.f_code.co_filename).is_relative_to(PACKAGE)
        # A cached property of ours is called through functools, so we climb past that too.
        is_in_functools = frame.f_globals.get("__name__") == "functools"
        if not (is_ours or is_in_functools):
            break
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def with_notes(markup: str, notes: Iterable[str]) -> str:
    """Return the HTML in `markup` with a list of the notes below it."""
    items = ""
    for note in notes:
        prefix = "<b>Doubt:</b> " if isinstance(note, Doubt) else ""
        items += f"<li>{prefix}{html.escape(note)}</li>"
    listed = f"<ul>{items}</ul>" if items else ""
    # These two classes keep a notebook from typesetting text between dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}{listed}</div>'


def brief(value: Any) -> str:
    """Return the value's repr, cut short enough to be quoted in an error message."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    closing = text[-1] if isinstance(value, str) else ""  # The quotation mark.
    return text if len(text) <= 60 else text[:57] + "..." + closing


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun, as in "1 probe" or "1,000 probes". A plural usually adds s."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[Any], most: int = 8) -> str:
    """List the first few names and count the rest, as in "'a', 'b' and 5 more"."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(brief, names[:most])) + more


class LineInNotebook(io.TextIOBase):
    """Shows the last text that was written to it, as an output that can be emptied again.

    A notebook cannot take back what was written to stderr, and would keep an empty pink strip.
    """

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> int:
        from IPython.display import display

        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle:
            self.handle.update(shown, raw=True)
        elif shown:
            self.handle = display(shown, raw=True, display_id=True)
        return len(text)


def progress_bar(title: str, total: int | None, unit: str = "samples") -> tqdm:
    """Make a bar that appears only if the work takes a while.

    Use it in a `with` block, which clears it away even after an interrupt.
    """
    # We avoid `tqdm.auto`. In a notebook it would build a widget at every call, and dragging a
    # point makes a call at every step.
    return tqdm(
        desc=title,
        total=total,
        unit=f" {unit}",
        delay=SECONDS_BEFORE_SHOWING,
        leave=False,
        file=LineInNotebook() if type(sys.stderr).__module__.startswith("ipykernel") else None,
        disable=bool(os.environ.get("TQDM_DISABLE")),
    )
