"""Notebooks to hand out: `student` has no solutions, and `nbgrader` can be marked.

A lecturer's own `Question` or `Exercise` holds its answer in the code that makes it. So that code
has to leave the notebook. It goes into a small file, which the notebook runs in its place.
"""

import ast
import re
from collections.abc import Callable
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell

from ...messages import warn
from .tags import (
    FOLDED_SOLUTION,
    Cell,
    ExportError,
    calls,
    in_words,
    is_exercise,
    is_solution,
    syntax_tree,
    tags,
)

MARK = "cloneviz_export"  # In the metadata of a notebook that we wrote.
KINDS = ("Question", "Exercise")  # The objects that hold an answer.
SOLUTION_REGION = re.compile(r"(?ms)^([ \t]*)#+ ?BEGIN SOLUTION.*?END SOLUTION[^\n]*")
TEST = """\
import contextlib
import io

with contextlib.redirect_stderr(io.StringIO()):  # A warning would cost all the points.
    feedback = {check}
assert feedback.passed, feedback"""


def student(notebook: Any, name: str) -> dict[str, str]:
    """The files of the students' edition, by their paths."""
    notebook.cells = [cell for cell in notebook.cells if not is_solution(cell)]
    for cell in _code_cells(notebook):
        cell.source = SOLUTION_REGION.sub(r"\1...", cell.source)
        if is_exercise(cell) and "..." not in cell.source:
            warn(f"{in_words(cell)} has no ... for the student to replace. Is it still solved?")
    return _with_answers_in_files(notebook, name, KINDS)


def nbgrader(notebook: Any, name: str) -> dict[str, str]:
    """The files of a source notebook for nbgrader, by their paths."""
    hidden: list[str] = []  # The code that makes the lecturer's own exercises, since the last test.

    def hide(code: str) -> str:
        hidden.append(code)
        return ""

    cells, needed = [], _names_needed(_code_cells(notebook))
    for k, cell in enumerate(notebook.cells):
        if is_solution(cell):
            continue
        cells.append(cell)
        is_marked = is_exercise(cell)
        if cell.cell_type == "code":
            take_out(cell, "Exercise", hide, needed)
        if is_marked:
            cells.append(_split_off_test(cell, _solution(notebook.cells[k + 1 :]), hidden))
            hidden.clear()  # If this code fails for a student, it must not fail the later tests.
    notebook.cells = [cell for cell in cells if cell.source.strip()]
    _number_for_nbgrader([cell for cell in cells if "nbgrader" in cell.metadata])
    return _with_answers_in_files(notebook, name, ("Question",))


def starting_code(exercise: Cell) -> str:
    """What an exercise's cell gives the student to start from, without its answer and its check."""
    cell = new_code_cell(SOLUTION_REGION.sub(r"\1...", exercise.source))
    take_out(cell, "Exercise", lambda _: "", _names_needed([cell]))
    lines = cell.source.split("\n")
    for statement in reversed(syntax_tree(cell).body):
        if calls(statement, "check_exercise"):
            del lines[_lines_of(statement)]
    return "\n".join(lines).strip()


def _code_cells(notebook: Any) -> list[Cell]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _with_answers_in_files(notebook: Any, name: str, kinds: tuple[str, ...]) -> dict[str, str]:
    files: dict[str, str] = {}

    def put_in_file(code: str) -> str:
        stem = re.sub(r"\W", "-", name)  # %run would stumble over spaces and other signs.
        path = f"answers/{stem}-{len(files) + 1}.py"
        files[path] = f"{code}\n"
        return f"%run -i {path}"

    needed = _names_needed(_code_cells(notebook))
    for cell in _code_cells(notebook):
        # Any output may give an answer away, and so may the widgets' saved state.
        cell.outputs, cell.execution_count = [], None
        for kind in kinds:
            take_out(cell, kind, put_in_file, needed)
        visible = cell.source.partition("### BEGIN HIDDEN TESTS")[0]
        if left := re.search(rf"\b({'|'.join(KINDS)})\(", visible):
            warn(f"{in_words(cell)} still shows a call of {left[1]}, and so its answer.")
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # A fold may follow the exercise's text in the same cell.
            cell.source = FOLDED_SOLUTION.sub("", cell.source)
    notebook.metadata.pop("widgets", None)
    notebook.metadata[MARK] = True
    return files | {f"{name}.ipynb": nbformat.writes(notebook) + "\n"}


def take_out(cell: Cell, kind: str, store: Callable[[str], str], needed: set[str]) -> None:
    """Move the code that makes each `kind` of object out of the cell.

    `store` is given that code, and returns the line that is to stand in its place. The functions
    that this code uses know the answer too, so they go along, unless their names are `needed`.
    """
    while found := [x for x in syntax_tree(cell).body if calls(x, kind)]:
        statement, body = found[0], syntax_tree(cell).body
        place = _lines_of(statement)
        if sum(x.start < place.stop and place.start < x.stop for x in map(_lines_of, body)) > 1:
            raise ExportError(f"{in_words(cell)} must make its {kind} on a line without a `;`.")
        secret, rest = _secret_and_rest(statement, kind)
        lines = cell.source.split("\n")
        helpers = []
        for earlier in reversed([x for x in body if x.lineno < statement.lineno]):
            wanted = _names_in(ast.parse(secret)) - needed
            if isinstance(earlier, ast.FunctionDef) and earlier.name in wanted:
                secret = f"{ast.unparse(earlier)}\n\n{secret}"
                helpers.append(earlier)
        lines[place] = filter(None, [store(secret), rest])
        for helper in helpers:
            del lines[_lines_of(helper)]
        cell.source = "\n".join(lines).strip()


def _secret_and_rest(statement: ast.stmt, kind: str) -> tuple[str, str]:
    """The code that has to go, and the code that stays so that the cell shows what it showed."""
    whole = ast.unparse(statement)
    variable = f"_{kind.lower()}_{statement.lineno}"
    # A call in a loop or a block may use that block's variables, so it cannot go by itself.
    blocks = (x for x in ast.walk(statement) if hasattr(x, "body") or hasattr(x, "generators"))
    if calls(statement, "check_exercise") and not any(calls(x, kind) for x in blocks):
        made = ast.unparse(calls(statement, kind)[0])
        return f"{variable} = {made}", whole.replace(made, variable)
    return (f"{variable} = {whole}", variable) if isinstance(statement, ast.Expr) else (whole, "")


def _names_needed(cells: list[Cell]) -> set[str]:
    """The names that are used by the code which students keep."""
    names = set()
    for cell in cells:
        body = [] if is_solution(cell) else syntax_tree(cell).body
        has_secret = any(calls(statement, *KINDS) for statement in body)
        for statement in body:
            may_go = has_secret and isinstance(statement, ast.FunctionDef)
            if not (may_go or calls(statement, *KINDS)):
                names |= _names_in(statement)
    return names


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _lines_of(statement: ast.stmt) -> slice:
    first = [*getattr(statement, "decorator_list", []), statement][0]
    return slice(first.lineno - 1, statement.end_lineno)


def _solution(later_cells: list[Cell]) -> str:
    """The code of the first solution among these cells, unless another exercise comes first."""
    for cell in later_cells:
        if is_exercise(cell):
            break
        if is_solution(cell) and cell.cell_type == "code":
            return cell.source
        folded = FOLDED_SOLUTION.search(cell.source)
        text = cell.source if is_solution(cell) else folded[0] if folded else ""
        if code := re.search(r"(?s)```(?:i?python3?|py) *\n(.*?)\n```", text):
            return code[1]
    return ""


def _split_off_test(cell: Cell, solution: str, hidden: list[str]) -> Cell:
    """Turn an exercise into a cell for the student's answer, and return a cell that marks it."""
    tree = syntax_tree(cell)
    checks = calls(tree, "check_exercise")
    if len(checks) != 1 or not calls(last := tree.body[-1], "check_exercise"):
        raise ExportError(f"{in_words(cell)} must call check_exercise just once, at its end.")
    if any(isinstance(x, ast.Constant) and x.value is ... for x in ast.walk(checks[0])):
        raise ExportError(
            f"{in_words(cell)} has its ... inside check_exercise, which nbgrader locks. Write "
            "answer = ... on a line of its own, and check that variable."
        )
    if not solution and not SOLUTION_REGION.search(cell.source):
        raise ExportError(
            f"{in_words(cell)} is an exercise without a solution, which nbgrader needs. Put the "
            "solution's code in a cell after it, and give that cell the tag solution."
        )
    cell.source = "\n".join(cell.source.split("\n")[: last.lineno - 1]).rstrip()
    if solution:
        cell.source += f"\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    cell.metadata.nbgrader = {"solution": True, "grade": False, "locked": False}

    test = TEST.format(check=ast.unparse(checks[0]))
    exercise = [*checks[0].args, *(keyword.value for keyword in checks[0].keywords)][0]
    if hidden or not isinstance(exercise, ast.Constant):  # A lecturer's own exercise stays secret.
        test = "\n".join(["### BEGIN HIDDEN TESTS", *hidden, test, "### END HIDDEN TESTS"])
    marks = {"solution": False, "grade": True, "locked": True, "points": _points(cell)}
    heading = f"# This cell marks your answer. Points: {marks['points']:g}."
    return new_code_cell(f"{heading}\n{test}", metadata={"nbgrader": marks})


def _points(cell: Cell) -> float:
    given = [tag.removeprefix("points-") for tag in tags(cell) if tag.startswith("points-")]
    if not all(re.fullmatch(r"\d+(\.\d+)?", points) for points in given) or len(given) > 1:
        raise ExportError(f"{in_words(cell)} needs just one tag for its points, such as points-3.")
    return float(given[0]) if given else 1


def _number_for_nbgrader(cells: list[Cell]) -> None:
    """Our cells come in pairs of an answer and its test. The lecturer's own keep their ids."""
    ours = [cell for cell in cells if "grade_id" not in cell.metadata.nbgrader]
    for k, cell in enumerate(ours):
        role = "test" if cell.metadata.nbgrader["grade"] else "answer"
        cell.metadata.nbgrader |= {"grade_id": f"{role}-{k // 2 + 1}", "schema_version": 3}
