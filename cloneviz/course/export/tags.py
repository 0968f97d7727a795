"""What the cells of a lesson are for. Jupyter's cell tags say most of it."""

import ast
import re
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

Cell = Any  # A node of nbformat, whose fields are attributes.

# A fold that is headed like this needs no tag.
FOLDED_SOLUTION = re.compile(
    r"(?is)\s*<details[^>]*>\s*<summary[^>]*>"
    r"(?=(?:(?!</summary>).)*\b(?:solution|answer)s?\b).*?</summary>"
    r"(?:<details.*?</details>|.)*?(?:</details>|\Z)"
)
COMMENT = re.compile(r"(?s)<!--.*?-->")


class ExportError(Exception):
    """A notebook cannot be exported. The message says why, and what to do."""


def tags(cell: Cell) -> list[str]:
    return [tag.lower() for tag in cell.metadata.get("tags", [])]


def slide_type(cell: Cell) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "")


def is_private(cell: Cell) -> bool:
    """Speaker's notes and skipped cells are for the lecturer alone."""
    return slide_type(cell) in ("notes", "skip")


def is_solution(cell: Cell) -> bool:
    rest, folds = FOLDED_SOLUTION.subn("", cell.source)
    return "solution" in tags(cell) or (
        cell.cell_type == "markdown" and folds > 0 and not rest.strip()
    )


def solution_code(cell: Cell) -> str:
    """The code of a solution that is this cell, or is folded inside it."""
    if cell.cell_type == "code":
        return cell.source if is_solution(cell) else ""
    folded = FOLDED_SOLUTION.search(cell.source)
    text = cell.source if is_solution(cell) else folded[0] if folded else ""
    code = re.search(r"(?s)```(?:i?python3?|py) *\n(.*?)\n```", text)
    return code[1] if code else ""


def is_exercise(cell: Cell) -> bool:
    if cell.cell_type != "code" or is_solution(cell):
        return False
    return bool(calls(syntax_tree(cell), "check_exercise"))


def syntax_tree(cell: Cell) -> ast.Module:
    """The cell's code. IPython's magics become plain calls, on the lines where they stood."""
    code = cell.source if cell.cell_type == "code" else solution_code(cell)
    source = re.sub(r"\A(\s*)%%(time|capture)\b", r"\1#", code)  # These two wrap Python.
    blank_lines = re.match(r"(\s*\n)?", source)
    padding = blank_lines[0] if blank_lines else ""  # IPython drops these, which shifts the rest.
    try:
        return ast.parse(padding + TransformerManager().transform_cell(source))
    except SyntaxError as error:
        if "exercise(" in code.lower():
            raise ExportError(f"{in_words(cell)} is not valid Python: {error.msg}.") from None
        return ast.parse("")  # The mistake may be the very point of the cell.


def calls(tree: ast.AST, *names: str) -> list[ast.Call]:
    """The calls of functions with these names, with or without a prefix such as `cv.`."""
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in found if ast.unparse(call.func).rpartition(".")[2] in names]


def in_words(cell: Cell) -> str:
    """A cell has no name that its author could see, so we quote its first line."""
    first_line = cell.source.strip().partition("\n")[0]
    return f"The cell that begins {first_line[:50]!r}"
