"""Small notebooks, and the command that exports them."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cloneviz.cli import main
from cloneviz.course.lessons import TEMPLATE, lessons_folder

SHIPPED = lessons_folder() / TEMPLATE


def text(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def code(source, **metadata):
    return new_code_cell(source, metadata=metadata)


def on_slide(source, kind):
    return text(source, slideshow={"slide_type": kind})


def lesson(name, *cells):
    """Each cell is its code, or a node of nbformat."""
    nodes = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    Path(name).parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=nodes), name)
    return name


def read(path):
    return nbformat.read(path, as_version=4)


def export(*words):
    assert main(["export", *map(str, words)]) == 0


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(["export", *map(str, words)])
    assert stop.value.code == 1
    return capsys.readouterr().err


def all_text_in(folder):
    return "".join(x.read_text(errors="replace") for x in Path(folder).rglob("*") if x.is_file())
