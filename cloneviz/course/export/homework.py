"""Homework: `nbgrader` writes a source notebook, and `student` what nbgrader would release of it.

Each exercise that is marked becomes a cell for the answer, and a test that is hidden. The code that
makes a lecturer's own exercise knows its answer, so it moves into that test.
"""

import ast
import re
from itertools import takewhile
from textwrap import indent
from typing import Any, NamedTuple

import nbformat
from nbformat.v4 import new_code_cell

from .answer_code import (
    bound_by,
    has_a_gap,
    names_in,
    read_by,
    take_out_secrets,
    without,
)
from .tags import (
    COMMENT,
    FOLDED_SOLUTION,
    Cell,
    ExportError,
    calls,
    in_words,
    is_exercise,
    is_private,
    is_solution,
    solution_code,
    syntax_tree,
    tags,
)

# These are nbgrader's own marks. A region that is never closed runs to the end of its cell.
REGION = r"(?ms)^([ \t]*)[^\n]*BEGIN {0}\b.*?(?:END {0}[^\n]*|\Z)"
SOLUTION = re.compile(REGION.format("SOLUTION"))
HIDDEN = re.compile(REGION.format("(?:HIDDEN TESTS|MARK SCHEME)"))
TEST = """\
# This cell marks your answer. Points: {points:g}.
### BEGIN HIDDEN TESTS
import contextlib
import io

def make_exercise():
{making}

with contextlib.redirect_stderr(io.StringIO()):  # A warning would cost all the points.
    feedback = {check}
assert feedback.passed, feedback
### END HIDDEN TESTS"""


def nbgrader(notebook: Any) -> str:
    return _written(notebook, _with_tests(notebook.cells, adds_solutions=True))


def student(notebook: Any) -> str:
    return _written(notebook, map(released, _with_tests(notebook.cells, adds_solutions=False)))


def for_practice(notebook: Any) -> str:
    """The notebook that goes with a page. Nothing in it is marked, so each check stays."""
    return _written(notebook, map(released, filter(_is_handed_out, notebook.cells)))


def released(cell: Cell) -> Cell:
    """A copy of the cell without what nbgrader would take out of it."""
    stub = "..." if cell.cell_type == "code" else "YOUR ANSWER HERE"
    source, is_all_solution = HIDDEN.sub("", cell.source), False
    if not is_solution(cell):  # A page shows such a cell in a fold, and homework leaves it out.
        source, regions = SOLUTION.subn(rf"\1{stub}", source)
        is_all_solution = cell.metadata.get("nbgrader", {}).get("solution") and not regions
    copy = nbformat.from_dict(cell)
    copy.source = stub if is_all_solution and not _is_ours(cell) else source.rstrip()
    if copy.source != cell.source.rstrip() and "outputs" in copy:
        copy.outputs = []
    return copy


def without_answers(cell: Cell, answers: set[str]) -> str:
    """A cell's code for a page, without its check and without what defines these names."""
    body = syntax_tree(cell).body
    holding = ("check_exercise", "Exercise", "Question")
    gone = [x for x in body if calls(x, *holding) or (bound_by(x) & answers and not has_a_gap(x))]
    return without(cell, body, gone) if gone else cell.source


def _is_handed_out(cell: Cell) -> bool:
    return not (is_private(cell) or is_solution(cell))


def _is_ours(cell: Cell) -> bool:
    return cell.metadata.nbgrader.get("grade_id", "").startswith("cloneviz-")


def _written(notebook: Any, cells: Any) -> str:
    """Any output may give an answer away, and so may the widgets' saved state."""
    kept = []
    for cell in map(nbformat.from_dict, cells):
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if calls(syntax_tree(cell), "Question", "Exercise") and not is_exercise(cell):
                cell.metadata.jupyter = {"source_hidden": True}
        else:  # A fold may follow the exercise's text in the same cell.
            cell.source = COMMENT.sub("", FOLDED_SOLUTION.sub("", cell.source))
            if "attachment:" not in cell.source:
                cell.pop("attachments", None)
        if cell.source.strip() or "nbgrader" in cell.metadata:
            kept.append(cell)
    metadata = {key: x for key, x in notebook.metadata.items() if key == "kernelspec"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=kept, metadata=metadata)) + "\n"


def _with_tests(cells: list[Cell], adds_solutions: bool) -> list[Cell]:
    cells = list(map(nbformat.from_dict, cells))
    # A cell to which the lecturer has given a role in nbgrader keeps that role.
    is_test = [cell.metadata.get("nbgrader", {}).get("grade") for cell in cells]
    marked = [
        k
        for k, cell in enumerate(cells)
        if is_exercise(cell)
        and "practice" not in tags(cell)
        and not (is_test[k] or is_private(cell))
    ]
    checks = {k: _check_in(cells[k]) for k in marked}
    making = take_out_secrets(cells, {k: (x.exercise, x.answer) for k, x in checks.items()})
    result = []
    for k, cell in enumerate(cells):
        if k in checks:
            number = marked.index(k) + 1
            _make_answer(cell, checks[k], _solution(cell, cells[k + 1 :]) if adds_solutions else "")
            test = _test(checks[k], making[k], _points(cell))
            marks = {"solution": False, "grade": True, "locked": True, "points": _points(cell)}
            metadata = {"nbgrader": marks | _identity("test", number)}
            role = {"solution": True, "grade": False, "locked": False}
            cell.metadata.nbgrader = role | _identity("answer", number)
            result += [cell, new_code_cell(test, id=f"cloneviz-test-{number}", metadata=metadata)]
        elif _is_handed_out(cell):
            result.append(cell)
    return result


class Check(NamedTuple):
    """The parts of an exercise's call of `check_exercise`."""

    function: str
    exercise: ast.expr
    answer: ast.expr

    def of(self, exercise: str) -> str:
        return f"{self.function}({exercise}, {ast.unparse(self.answer)})"


def _test(check: Check, making: str, points: float) -> str:
    """The exercise is made inside a function, so that no name in it can replace a student's."""
    body = indent(f"{making}\nreturn {ast.unparse(check.exercise)}".strip(), "    ")
    return TEST.format(points=points, making=body, check=check.of("make_exercise()"))


def _identity(role: str, number: int) -> dict[str, Any]:
    return {"grade_id": f"cloneviz-{role}-{number}", "schema_version": 3}


def _check_in(cell: Cell) -> Check:
    tree = syntax_tree(cell)
    found, last = calls(tree, "check_exercise"), tree.body[-1]
    if len(found) != 1 or hasattr(last, "body") or not calls(last, "check_exercise"):
        raise ExportError(
            f"{in_words(cell)} must call check_exercise just once, at its end, to be marked. "
            "If it is not to be marked, give it the tag practice."
        )
    named = dict(zip(("number", "answer"), found[0].args, strict=False))
    named |= {str(keyword.arg): keyword.value for keyword in found[0].keywords}
    if set(named) != {"number", "answer"} or not names_in(named["answer"]):
        raise ExportError(
            f"{in_words(cell)} has its answer inside check_exercise, which nbgrader locks. Write "
            "answer = ... on a line of its own, and check that variable."
        )
    is_answered = any(bound_by(x) & read_by(named["answer"]) for x in tree.body)
    has_a_blank = has_a_gap(tree) or re.search(r"= None\b|NotImplementedError", cell.source)
    if is_answered and not (has_a_blank or SOLUTION.search(cell.source)):
        raise ExportError(
            f"{in_words(cell)} has no ... for the student to replace, so it may still be solved. "
            "Put one in, or give the cell the tag practice."
        )
    return Check(ast.unparse(found[0].func), named["number"], named["answer"])


def _solution(exercise: Cell, later_cells: list[Cell]) -> str:
    """The code of the solutions between an exercise and the next, unless it holds its own."""
    own_cells = takewhile(lambda cell: not is_exercise(cell), later_cells)
    code = "\n".join(filter(None, map(solution_code, own_cells)))
    if code or SOLUTION.search(exercise.source):
        return code
    raise ExportError(
        f"{in_words(exercise)} is an exercise without a solution, which nbgrader needs. Put the "
        "solution's code in a cell after it, and give that cell the tag solution."
    )


def _make_answer(cell: Cell, check: Check, solution: str) -> None:
    """The course's own exercises keep their check, since the package holds their answers anyway."""
    body = syntax_tree(cell).body
    parts = [
        without(cell, body, body[-1:]),
        solution and f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION",
        check.of(ast.unparse(check.exercise)) if isinstance(check.exercise, ast.Constant) else "",
    ]
    cell.source = "\n".join(filter(None, parts))


def _points(cell: Cell) -> float:
    given = [tag.removeprefix("points-") for tag in tags(cell) if tag.startswith("points-")]
    if not all(re.fullmatch(r"\d+(\.\d+)?", points) for points in given) or len(given) > 1:
        raise ExportError(f"{in_words(cell)} needs just one tag for its points, such as points-3.")
    return float(given[0]) if given else 1
