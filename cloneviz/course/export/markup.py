"""Markdown, formulas and code as HTML that needs no network."""

import os
import re
from base64 import b64encode
from html import escape, unescape
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from math_core import LatexToMathML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from .tags import COMMENT, ExportError

UNSET_FORMULA = re.compile(r'<span class="latex-(inline|block)">(.*?)</span>', re.DOTALL)


# As Jupyter does, we lift the formulas out before Markdown can see them, and pass over any code.
FORMULA = re.compile(
    r"(?s)(?P<ticks>`+).+?(?P=ticks)|\\\$"
    r"|\$\$(?P<block>.+?)\$\$|\\\\\[(?P<bracketed>.+?)\\\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z*]+)\}.*?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|(?!\n\s*\n)[^$\\])+)\$|\\\\\((?P<in_brackets>.+?)\\\\\)"
)


class Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Leave the address as it is, since `from_markdown` puts every picture into the page."""
        alt = re.sub(r"@@\d+@@", "a formula", parse(text).get_text())
        return f'<img src="{escape(url)}" alt="{escape(alt)}">'


def with_formulas(parts: list[str]) -> list[str]:
    """Set all the formulas in the parts of one lesson as MathML, which browsers draw themselves."""
    found = [x for part in parts for x in UNSET_FORMULA.finditer(part)]
    formulas = [(unescape(x[2]), x[1] == "block") for x in found]
    converter = LatexToMathML(global_group=True, continue_on_error=True, fancy_error=False)
    # In Jupyter, \newcommand may replace a command that exists already, as \R does here.
    redefining = r"\\providecommand{\1}{}\\renewcommand{\1}"
    known = [(re.sub(r"\\newcommand\{(\\\w+)\}", redefining, x), y) for x, y in formulas]
    results = zip(formulas, converter.convert_all(known), strict=True)

    def next_formula(_: re.Match[str]) -> str:
        (latex, is_block), math = next(results)
        if "math-core-error" in math or ">(??)<" in math:
            cause = parse(math).find().get("title", "Its label is not defined.")
            raise ExportError(
                f"The formula ${latex.strip()}$ cannot be set. {cause.partition(': ')[2] or cause} "
                "Write it in another way, or use jupyter nbconvert, whose pages load MathJax."
            )
        # Our styles set these letters in the text's own italics, and not in a font for maths.
        math = re.sub("<mi>([A-Za-zα-ω])</mi>", r'<mi class="letter">\1</mi>', math)
        return f'<span class="wide" tabindex="0">{math}</span>' if is_block else math

    return [UNSET_FORMULA.sub(next_formula, part) for part in parts]


def from_markdown(text: str, folder: Path, attachments: Any = None) -> str:
    # nbconvert can embed pictures too, but it does so to each piece of HTML by itself. That closes
    # a fold right after its summary, and leaves a solution in the open.
    renderer = Renderer(escape=False, exclude_anchor_links=True)
    formulas: list[str] = []

    def lift(found: re.Match[str]) -> str:
        """A formula stays LaTeX for now, since it may use a macro or a label from another cell."""
        block = found["block"] or found["bracketed"] or found["environment"]
        if not (latex := block or found["inline"] or found["in_brackets"]):
            return found[0]
        latex = escape(re.sub(r"\n *> ?", "\n", latex))  # It may run through the lines of a quote.
        formulas.append(f'<span class="latex-{"block" if block else "inline"}">{latex}</span>')
        return f"@@{len(formulas) - 1}@@"

    html = MarkdownWithMath(renderer=renderer).render(FORMULA.sub(lift, COMMENT.sub("", text)))
    for k, formula in enumerate(formulas):
        html = html.replace(f"@@{k}@@", formula)
    soup = parse(html)
    for image in soup.select("img[src]:not([src^='data:'])"):
        image["src"] = _embedded(image["src"], folder, attachments or {})
    for heading in soup.select(":is(h1, h2, h3, h4, h5, h6):not([id])"):
        heading["id"] = heading.get_text().replace(" ", "-")  # As in Jupyter.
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
    return Renderer().block_code(code, "python")


def scrollable(html: str) -> str:
    """Let a table that is too wide for a phone scroll sideways, and by the keyboard too."""
    soup = parse(html)
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "wide", "tabindex": "0"}))
    return str(soup)


def parse(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")
