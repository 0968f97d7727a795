"""Run a lesson, and turn its cells into the blocks from which all three kinds of page are made.

A block is HTML that needs no network. nbconvert renders the Markdown and the code, except for
formulas and pictures, which we put into the page ourselves.
"""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from mimetypes import guess_type
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from ...messages import warn
from ...widgets.scripts import pack
from ..figures import FIGURES
from ..figures.diagram import album
from . import homework
from .tags import Cell, ExportError, calls, in_words, is_exercise, is_solution, syntax_tree, tags

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
NOTES = {
    "picture": "This is only a picture. In the notebook, the figure is live.",
    "steps": "Here the ringed points move in steps. In the notebook they move freely.",
    "fixed": "Here the sliders work. In the notebook you can also drag the ringed points.",
}
# Browsers would put gaps inside |x|, raise a prime twice, and leave no room around "ln".
AS_TEX_SETS_IT = {
    r'<mo stretchy="false">(?=&#x0007C;)': '<mo stretchy="false" lspace="0" rspace="0">',
    r"<msup>(<mi>[^<]*</mi>)(<mi>&#x02032;</mi>)</msup>": r"<mrow>\1\2</mrow>",
    r"<mi>(ln|log|exp|sin|cos)</mi>": r'<mo lspace="0.17em" rspace="0.17em">\1</mo>',
}


class Block(NamedTuple):
    """`kind` is "prose", "code", "folded code", "output", "figure" or "prediction"."""

    kind: str
    html: str  # For a figure, this is its still picture.
    packed: str = ""  # A live figure or prediction, as unpack.js reads it.
    note: str = ""  # What the notebook can do and this page cannot.
    question: Any = None  # A prediction's texts, for print.
    slide_type: str = ""  # What the cell's author chose in Jupyter's own slide settings.


def run(notebook: Any, folder: Path) -> None:
    """Fill in the outputs. A lesson's drawing notices that it is unattended, and records itself."""
    client = NotebookClient(
        notebook, kernel_name="python3", resources={"metadata": {"path": str(folder)}}
    )
    started: list[Cell] = []
    client.on_cell_execute = lambda cell, **_: started.append(cell)
    client.extra_arguments = ["--log-level=ERROR"]  # The kernel's own remarks are not news.
    try:
        client.execute(env=os.environ | {"TQDM_DISABLE": "1"})
    except CellExecutionError as error:
        raise ExportError(f"{in_words(started[-1])} raised {error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise ExportError("Python ended while it was running this notebook.") from None


def blocks_of(notebook: Any, folder: Path, is_live: bool) -> list[Block]:
    """The blocks of a lesson that has been run. In print, only the Explorers draw themselves."""
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    blocks = []
    for cell in notebook.cells:
        if "remove-cell" in tags(cell) or not cell.source.strip():
            continue
        if is_solution(cell):
            found = [_solution(cell, folder)]
        elif cell.cell_type == "markdown":
            found = [Block("prose", from_markdown(cell.source, folder, cell.get("attachments")))]
        elif cell.cell_type == "code":
            found = list(_from_code(cell, widgets, folder, is_live))
        else:
            continue
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type", "")
        for k, block in enumerate(found):
            is_start_only = k > 0 and slide_type in ("slide", "subslide")
            blocks.append(block._replace(slide_type="" if is_start_only else slide_type))
    return blocks


def _solution(cell: Cell, folder: Path) -> Block:
    if cell.cell_type == "code":
        html = from_code(cell.source)
    else:
        html = from_markdown(cell.source, folder, cell.get("attachments"))
    if not html.lstrip().startswith("<details"):
        html = f"<details><summary>Solution</summary>{html}</details>"
    return Block("prose", html)


def _from_code(cell: Cell, widgets: Any, folder: Path, is_live: bool) -> Iterator[Block]:
    if is_exercise(cell):
        # A page cannot check an answer. The cell is worth showing if it gives more than a blank.
        start = homework.starting_code(cell)
        if "\n" in start:
            yield Block("code", from_code(start))
        return
    outputs = [] if "remove-output" in tags(cell) else cell.outputs
    shown = [_from_output(output, cell, widgets, folder, is_live) for output in outputs]
    is_setup = all(re.match(r"import |from |$", line) for line in cell.source.split("\n"))
    makes_figure = any(block is None or block.kind != "output" for block in shown)
    holds_answer = bool(calls(syntax_tree(cell), *homework.KINDS))
    is_folded = "hide-input" in tags(cell) or is_setup or makes_figure or holds_answer
    is_only_a_name = re.fullmatch(r'cv\.course\.\w+\("[\w-]*"\)', cell.source.strip())
    code = [] if "remove-input" in tags(cell) or is_only_a_name else [from_code(cell.source)]
    if not is_folded or "show-input" in tags(cell):
        yield from (Block("code", html) for html in code)
        code = []
    yield from filter(None, shown)
    yield from (Block("folded code", html) for html in code)


def _from_output(
    output: Any, cell: Cell, widgets: Any, folder: Path, is_live: bool
) -> Block | None:
    if output.output_type == "stream":
        return _text(output.text)
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}")
    data, kind = output.data, output.metadata.get("cloneviz", {}).get("kind")
    if kind == "opening":  # It speaks of Run All and of the kernel, which a page does not have.
        return None
    if kind in ("prediction", "scene", "diagram"):
        state = widgets[data[WIDGET_VIEW]["model_id"]]["state"]
        return _widget(kind, state, output, cell, is_live)
    if picture := _picture(output, cell):
        return Block("figure", picture, note=NOTES["picture"] if WIDGET_VIEW in data else "")
    if WIDGET_VIEW in data:
        return Block("figure", "", note="The notebook has a widget here, which needs Python.")
    if "text/html" in data:
        return Block("output", scrollable(data["text/html"]))
    for markdown in ("text/markdown", "text/latex"):
        if markdown in data:
            return Block("output", from_markdown(data[markdown], folder))
    return _text(data.get("text/plain", ""))


def _text(text: str) -> Block:
    return Block("output", scrollable(f"<pre>{escape(strip_ansi(text))}</pre>"))


def _picture(output: Any, cell: Cell) -> str:
    kind = next((x for x in ("image/png", "image/jpeg", "image/svg+xml") if x in output.data), None)
    if kind is None:
        return ""
    alt = cell.metadata.get("alt") or output.metadata.get(kind, {}).get("alt")
    if not alt:
        warn(
            f"{in_words(cell)} makes a picture that has no alt text. Add "
            '"alt": "what it shows" to the metadata of that cell.'
        )
        alt = "A picture, for which the lesson gives no description."
    data = output.data[kind]
    source = f"{kind},{quote(data)}" if kind == "image/svg+xml" else f"{kind};base64,{data}"
    return f'<img src="data:{source}" alt="{escape(alt)}">'


def _widget(kind: str, state: Any, output: Any, cell: Cell, is_live: bool) -> Block:
    setup, shown = json.loads(state["_setup"]), json.loads(state["_shown"])
    note = ""
    if kind == "diagram" and setup["handles"] and is_live:
        design = FIGURES[setup["name"]]
        grids = {name: handle.grid for name, handle in design.handles.items()}
        note = NOTES["fixed"]
        if any(len(grid) > 1 for grid in grids.values()):
            setup["recorded"], note = album(design, design.states(grids)), NOTES["steps"]
    # Only the page can judge the axioms, so it draws an Explorer even for print.
    packed = pack(state["_esm"], state["_css"], setup, shown) if is_live or kind == "scene" else ""
    if kind == "prediction":
        return Block("prediction", output.data["text/html"], packed, question=shown)
    return Block("figure", _picture(output, cell), packed, note)


class Renderer(IPythonRenderer):
    """Formulas become MathML, which browsers set by themselves."""

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Leave the address as it is, since `from_markdown` puts every picture into the page."""
        return f'<img src="{escape(url)}" alt="{escape(parse(text).get_text())}">'

    def inline_math(self, body: str) -> str:
        return formula(body, "inline")

    def block_math(self, body: str) -> str:
        return formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def formula(latex: str, display: str) -> str:
    # The converter knows neither labels nor `aligned`, which looks the same as `align*`.
    known = re.sub(r"\\label\{[^}]*\}", "", latex).replace("{aligned}", "{align*}")
    try:
        math = convert(known, display=display)
    except Exception as error:  # The converter's errors have no class in common.
        raise ExportError(f"The formula {latex.strip()!r} cannot be read ({error!r}).") from None
    if unknown := re.search(r"<mi[^>]*>(\\[A-Za-z]+)", math):
        warn(f"We cannot set {unknown[1]}, so the formula {latex.strip()!r} shows it as text.")
    for pattern, replacement in AS_TEX_SETS_IT.items():
        math = re.sub(pattern, replacement, math)
    return f'<span class="wide" tabindex="0">{math}</span>' if display == "block" else math


def from_markdown(text: str, folder: Path, attachments: Any = None) -> str:
    # nbconvert can embed pictures too, but it does so to each piece of HTML by itself. That closes
    # a fold right after its summary, and leaves a solution in the open.
    renderer = Renderer(escape=False, exclude_anchor_links=True)
    soup = parse(MarkdownWithMath(renderer=renderer).render(text))
    for image in soup.select("img[src]:not([src^='data:'])"):
        image["src"] = _embedded(image["src"], folder, attachments or {})
    return scrollable(str(soup))


def _embedded(address: str, folder: Path, attachments: Any) -> str:
    """A picture as a data address. If we cannot find the picture, its address stays as it was."""
    name = unquote(address)
    if attached := attachments.get(name.removeprefix("attachment:")):
        kind, data = next(iter(attached.items()))
    elif os.path.isfile(folder / name):  # Unlike Path.is_file, this accepts a very long address.
        kind, data = guess_type(name)[0], b64encode((folder / name).read_bytes()).decode()
    else:
        return address
    return f"data:{kind};base64,{data}"


def from_code(code: str) -> str:
    return scrollable(Renderer().block_code(code, "python"))


def scrollable(html: str) -> str:
    """Let wide tables and code scroll sideways on a phone, and by the keyboard too."""
    soup = parse(html)
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "wide", "tabindex": "0"}))
    for code in soup.select("pre"):
        code["tabindex"] = "0"
    return str(soup)


def parse(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")
