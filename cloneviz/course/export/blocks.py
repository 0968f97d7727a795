"""Run a lesson, and turn its cells into the blocks from which all three kinds of page are made."""

import json
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi

from ...messages import warn
from ...widgets.scripts import pack
from ..exercises import EXPORTING
from ..figures import FIGURES
from ..figures.diagram import album
from . import homework
from .answer_code import answer_names
from .markup import from_code, from_markdown, scrollable, with_formulas
from .tags import (
    Cell,
    ExportError,
    in_words,
    is_exercise,
    is_solution,
    slide_type,
    syntax_tree,
    tags,
)

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
SECONDS_BEFORE_A_HINT = 20


class Block(NamedTuple):
    """`kind` is "prose", "code", "folded code", "output", "figure", "prediction" or "answer"."""

    kind: str
    html: str  # For a figure, this is its still picture.
    packed: str = ""  # What is live in it, as unpack.js reads it.
    needs_python: str = ""  # A sentence on what only the notebook can do here.
    note: str = ""
    question: Any = None  # A prediction's texts, for print.
    slide_type: str = ""  # What the cell's author chose in Jupyter's own slide settings.
    is_cover: bool = False  # Whether its picture is to stand for the lesson.


def run(notebook: Any, folder: Path) -> None:
    """Fill in the outputs."""
    client = NotebookClient(
        notebook, kernel_name="python3", resources={"metadata": {"path": str(folder)}}
    )
    # The kernel's own remarks are not news, and plots must be sharp on a phone.
    client.extra_arguments = ["--log-level=ERROR", "--InlineBackend.figure_formats=retina"]
    started: list[tuple[Cell, threading.Timer]] = []

    def watch(cell: Cell, **_: Any) -> None:
        hint = f"  {in_words(cell)} is still running. If it never ends, press Ctrl+C."
        timer = threading.Timer(SECONDS_BEFORE_A_HINT, lambda: print(hint, file=sys.stderr))
        started.append((cell, timer))
        timer.start()

    client.on_cell_execute = watch
    client.on_cell_executed = lambda **_: started[-1][1].cancel()
    client.shutdown_kernel = "immediate"
    client.on_notebook_start = _restore_ctrl_c
    try:
        client.execute(env=os.environ | {"TQDM_DISABLE": "1", EXPORTING: "1"})
    except CellExecutionError as error:
        said = f"{in_words(started[-1][0])} raised {error.ename}: {error.evalue}"
        raise ExportError(f"{said}\nIf that is meant, tag the cell raises-exception.") from None
    except DeadKernelError:
        raise ExportError("Python ended while it was running this notebook.") from None
    except KeyboardInterrupt:
        running = f"{in_words(started[-1][0])} was running." if started else ""
        raise ExportError(f"You interrupted the export. {running}") from None
    finally:
        for _, timer in started:
            timer.cancel()


def _restore_ctrl_c(**_: Any) -> None:
    """Left to itself, nbclient would pull the kernel from under its own feet."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)


def blocks_of(notebook: Any, folder: Path, form: str) -> list[Block]:
    """The blocks of a lesson that has been run."""
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    left_out = ("skip",) if form == "slides" else ("skip", "notes")
    answers = {name for cell in notebook.cells for name in answer_names(syntax_tree(cell))}
    blocks = []
    for cell in notebook.cells:
        kind = slide_type(cell)
        if "remove-cell" in tags(cell) or kind in left_out:
            continue
        found = _Cell(cell, widgets, answers, folder, is_on_paper=form == "handout").blocks()
        for k, block in enumerate(found):
            own_kind = "" if k > 0 and kind != "notes" else kind
            blocks.append(block._replace(slide_type=own_kind, is_cover="cover" in tags(cell)))
    texts = with_formulas([block.html for block in blocks])
    return [block._replace(html=text) for block, text in zip(blocks, texts, strict=True)]


def packed(state: Any) -> str:
    """One of our widgets, from its state."""
    setup, shown = json.loads(state["_setup"]), json.loads(state["_shown"])
    if setup.get("handles"):  # A lesson's drawing records its handles' places only when asked to.
        design = FIGURES[setup["name"]]
        grids = {name: handle.grid for name, handle in design.handles.items()}
        setup["recorded"] = album(design, design.states(grids))
    return pack(state["_esm"], state["_css"], setup, shown)


class _Cell(NamedTuple):
    """A cell, with all that is needed to show it."""

    cell: Cell
    widgets: Any  # The state of each widget, by its id.
    answers: set[str]  # The names of the lesson's judges and right values.
    folder: Path
    is_on_paper: bool

    def blocks(self) -> Iterator[Block]:
        cell = homework.released(self.cell)
        if cell.cell_type == "raw" or not cell.source.strip():
            return
        if cell.cell_type == "code" and not is_solution(cell):
            yield from self.exercise() if is_exercise(cell) else self.code(cell)
            return
        if cell.cell_type == "code":
            html = from_code(cell.source)
        else:
            html = from_markdown(cell.source, self.folder, cell.get("attachments"))
        if is_solution(cell) and not html.lstrip().startswith("<details"):
            html = f"<details><summary>Solution</summary>{html}</details>"
        yield Block("prose", html)

    def exercise(self) -> Iterator[Block]:
        """An answer that is a number or a scene is given on the page. Any other needs Python."""
        marks = (x.get("metadata", {}).get("cloneviz", {}) for x in self.cell.outputs)
        forms = [mark["form"] for mark in marks if mark.get("form")]
        start = homework.without_answers(homework.released(self.cell), self.answers)
        if "\n" in start:  # Then it gives more than a blank.
            yield Block("code", from_code(start))
        if not self.is_on_paper:
            yield from (Block(kind, "", figure) for kind, figure in forms)
        if not forms and not self.is_on_paper:
            yield Block("output", "", needs_python="This exercise needs Python.")

    def code(self, cell: Cell) -> Iterator[Block]:
        outputs = [] if "remove-output" in tags(cell) else cell.outputs
        shown = [block for output in outputs for block in self.output(output)]
        is_setup = all(
            re.match(r"import |from |cv\.course\.start|$", x) for x in cell.source.split("\n")
        )
        is_folded = "hide-input" in tags(cell) or any(x.kind != "output" for x in shown)
        holds_answer = homework.without_answers(cell, self.answers) != cell.source
        is_only_a_name = re.fullmatch(r'cv\.course\.\w+\("[\w-]*"\)', cell.source.strip())
        is_left_out = "remove-input" in tags(cell) or is_setup or holds_answer or is_only_a_name
        if "show-input" in tags(cell) or not (is_folded or is_left_out):
            without_question = re.sub(r"\ncv\.course\.predict\(.*\Z", "", cell.source)
            yield from [Block("code", from_code(without_question)), *shown]
        else:
            yield from shown
            yield from [] if is_left_out else [Block("folded code", from_code(cell.source))]

    def output(self, output: Any) -> Iterator[Block]:
        if output.output_type == "stream":
            yield _text(output.text)
        elif output.output_type == "error":
            yield _text(f"{output.ename}: {output.evalue}")
        elif WIDGET_VIEW in output.data:
            yield from self.widget(output)
        elif picture := self.picture(output):
            yield Block("figure", picture)
        elif "text/html" in output.data:
            yield Block("output", scrollable(output.data["text/html"]))
        elif text := output.data.get("text/markdown", output.data.get("text/latex")):
            yield Block("output", from_markdown(text, self.folder))
        elif output.data:
            yield _text(output.data.get("text/plain", ""))

    def widget(self, output: Any) -> Iterator[Block]:
        kind = output.metadata.get("cloneviz", {}).get("kind")
        state = self.widgets.get(output.data[WIDGET_VIEW]["model_id"], {}).get("state", {})
        if kind == "prediction":
            live = "" if self.is_on_paper else packed(state)
            question = json.loads(state["_shown"])
            yield Block("prediction", output.data["text/html"], live, question=question)
        elif kind in ("scene", "diagram"):
            # Python gives an Explorer its bars only where the page cannot work them out.
            needs_python = any(json.loads(state["_shown"])["answer"].get("panes", ()))
            said = "Here the bars cannot follow the points, since these weights need Python."
            yield Block("figure", self.picture(output), packed(state), said if needs_python else "")
        elif kind != "opening":  # That speaks of Run All and the kernel, which a page lacks.
            pictures = "".join(map(self.picture, [output, *self.outputs_inside(state)]))
            said = "This is only a picture, since" if pictures else "There is a widget here, but"
            yield Block("figure", pictures, needs_python=f"{said} its controls need Python.")

    def outputs_inside(self, state: Any) -> Iterator[Any]:
        """What a widget such as `interact` shows."""
        yield from (nbformat.from_dict(x) for x in state.get("outputs", ()) if "data" in x)
        for child in state.get("children", ()):
            yield from self.outputs_inside(self.widgets[child.removeprefix("IPY_MODEL_")]["state"])

    def picture(self, output: Any) -> str:
        kinds = [x for x in ("image/png", "image/jpeg", "image/svg+xml") if x in output.data]
        if not kinds:
            return ""
        kind, about = kinds[0], output.metadata.get(kinds[0], {})
        alt = self.cell.metadata.get("alt") or about.get("alt")
        if not alt:
            warn(
                f"{in_words(self.cell)} makes a picture that has no alt text. Add "
                '"alt": "what it shows" to the metadata of that cell.'
            )
            alt = "A picture, for which the lesson gives no description."
        data = output.data[kind]
        source = f"{kind},{quote(data)}" if kind == "image/svg+xml" else f"{kind};base64,{data}"
        width = f' width="{int(about["width"])}"' if "width" in about else ""
        return f'<img src="data:{source}" alt="{escape(alt)}"{width}>'


def _text(text: str) -> Block:
    return Block("output", f"<pre>{escape(strip_ansi(text))}</pre>")
