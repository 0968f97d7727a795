"""Find the code that knows an exercise's answer, so that it can go into a hidden test.

That is each call of `Exercise`, and whatever is defined only for the sake of such code: a judge,
say, or a variable that holds the right value.
"""

import ast
import re
from typing import NamedTuple

from .tags import Cell, ExportError, calls, in_words, is_solution, syntax_tree, tags


class Check(NamedTuple):
    """An exercise's call of `check_exercise`, and its two arguments."""

    code: str
    exercise: ast.expr
    answer: ast.expr


def take_out_secrets(cells: list[Cell], checks: dict[int, Check]) -> dict[int, str]:
    """Remove that code from the cells, and return for each check the part of it that it needs."""
    bodies = [syntax_tree(cell).body for cell in cells]
    making: dict[int, list[str]] = {k: [] for k in checks}
    # We go backwards, with the names that each hidden test and the students' code still lack.
    wanted: dict[int, set[str]] = {}
    needed: set[str] = set()
    for k, cell in reversed(list(enumerate(cells))):
        secrets = []
        for statement in reversed(bodies[k]):
            if k in checks and statement is bodies[k][-1]:
                wanted[k] = read_by(checks[k].exercise)
                needed |= read_by(checks[k].answer)
                continue
            binds, reads = bound_by(statement), read_by(statement)
            users = [check for check, names in wanted.items() if names & binds]
            makes_exercise = "Exercise(" in ast.unparse(statement)
            is_open = "practice" in tags(cell) or is_solution(cell) or has_a_gap(statement)
            is_open = (
                is_open or bool(binds & needed) or ("nbgrader" in cell.metadata and k not in checks)
            )
            if users and makes_exercise and is_open:
                raise ExportError(
                    f"{in_words(cell)} makes an exercise that is marked, but code that students "
                    "see uses it too. Give that code an exercise of its own."
                )
            if is_open or not (users or makes_exercise):
                needed = needed - binds | reads
                wanted = {check: names - binds for check, names in wanted.items()}
                continue
            secrets.append(statement)
            for check in users:
                making[check].insert(0, ast.unparse(statement))
                wanted[check] = wanted[check] - binds | reads
        if secrets:
            cell.source = without(cell, bodies[k], secrets)
    return {k: "\n".join(statements) for k, statements in making.items()}


def without(cell: Cell, body: list[ast.stmt], gone: list[ast.stmt]) -> str:
    """The cell's code without these statements, or the comments above and beside them."""
    lines, start, kept = cell.source.split("\n"), 0, []
    for statement, following in zip(body, [*body[1:], None], strict=True):
        end = statement.end_lineno or 0
        if following and following.lineno == end and (statement in gone) != (following in gone):
            raise ExportError(f"{in_words(cell)} must have its exercise on a line without a `;`.")
        above, own = lines[start : statement.lineno - 1], lines[statement.lineno - 1 : end]
        is_mark = [line for line in above if re.search("(BEGIN|END) [A-Z]+|^%%", line)]
        kept += is_mark if statement in gone else [*above, *own] if end > start else []
        start = end
    rest = lines[start:] if len(gone) < len(body) or not body else []
    return "\n".join([*kept, *rest]).strip()


def names_in(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def has_a_gap(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(tree))


def bound_by(statement: ast.stmt) -> set[str]:
    """The names to which a statement gives a value, or a part of one."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    stored = [x for x in ast.walk(statement) if isinstance(getattr(x, "ctx", None), ast.Store)]
    # A line such as exercises.append(Exercise(…)) changes the list.
    stored += [x.func for x in calls(statement, "append") if calls(x, "Exercise")]
    return {name.id for target in stored for name in names_in(target)[:1]} - _own_names(statement)


def read_by(tree: ast.AST) -> set[str]:
    is_update = isinstance(tree, ast.AugAssign)
    read = {x.id for x in names_in(tree) if is_update or isinstance(x.ctx, ast.Load)}
    return read - _own_names(tree)


def _own_names(tree: ast.AST) -> set[str]:
    """The arguments of functions, their local variables, and the counters of loops."""
    own = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            own.add(node.arg)
        elif isinstance(node, ast.For | ast.comprehension):
            own |= {name.id for name in names_in(node.target)}
        elif isinstance(node, ast.FunctionDef):
            own |= {name.id for name in names_in(node) if isinstance(name.ctx, ast.Store)}
    return own
