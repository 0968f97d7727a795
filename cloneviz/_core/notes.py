"""What a result has to tell its reader: warnings, and notes under a table."""

import html
import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def warn(message: str) -> None:
    """Warn at the line that called into this package, however deep the cause lies."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def with_notes(markup: str, notes: Iterable[str]) -> str:
    """HTML with a list of notes below it, all kept from being read as formulas."""
    items = "".join(f"<li>{html.escape(note)}</li>" for note in notes)
    listed = f"<ul>{items}</ul>" if items else ""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}{listed}</div>'
