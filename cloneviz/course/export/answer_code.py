"""Find the code that knows an exercise's answer, so that it can go into a hidden test.

That is each call of `Exercise`, and whatever is defined only for the sake of such code: a judge,
say, or a variable that holds the right value. If students would still see an answer, we refuse.
"""

import ast
import re
from dataclasses import dataclass, field

from ...messages import warn
from .tags import Cell, ExportError, calls, in_words, is_private, is_solution, syntax_tree, tags

CHANGING_METHODS = ("append", "extend", "insert", "update", "add")


@dataclass
class HiddenTest:
    """The code for one exercise, which we gather by going backwards from its check."""

    wanted: set[str]  # The names that it reads, and whose definitions we have yet to meet.
    answers: set[str]  # The names that stand for the exercise itself, or for its answer.
    lines: list[str] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)  # By visible code, between here and the check.
    stale: set[str] = field(default_factory=set)  # Wanted names that will have changed by then.

    def take(self, statement: ast.stmt) -> None:
        self.lines.insert(0, ast.unparse(statement))
        self.wanted = self.wanted - bound_by(statement) | read_by(statement)
        self.answers |= answer_names(statement)
        self.stale |= read_by(statement) & self.changed

    def leave(self, statement: ast.stmt, cell: Cell) -> None:
        """Go past a statement that students will see."""
        binds = bound_by(statement)
        if shown := binds & self.wanted & self.answers:
            raise ExportError(
                f"{in_words(cell)} would show students {min(shown)}, which holds the answer to a "
                "marked exercise, because other code or the text uses it too. Give them separate "
                "names."
            )
        if reused := binds & self.wanted & self.stale:
            raise ExportError(
                f"{in_words(cell)} defines {min(reused)} for an exercise, but it changes before "
                "that exercise is marked. Give the two values separate names."
            )
        self.wanted -= binds
        self.changed |= binds


def take_out_secrets(
    cells: list[Cell], checks: dict[int, tuple[ast.expr, ast.expr]]
) -> dict[int, str]:
    """Remove that code from the cells, and return for each check the part of it that it needs.

    `checks` has the two arguments of each marked cell's last line, by that cell's position.
    """
    tests: dict[int, HiddenTest] = {}
    needed: set[str] = set()  # The names that students read further down, in code or in text.
    for k, cell in reversed(list(enumerate(cells))):
        body, secrets = syntax_tree(cell).body, []
        if is_solution(cell) or (cell.cell_type != "code" and not is_private(cell)):
            needed |= _needed_by_text(cell, body)
            continue
        if k in checks:
            exercise, answer = checks[k]
            tests[k] = HiddenTest(read_by(exercise), _roots([exercise]) | answer_names(exercise))
            needed |= read_by(answer)
        for statement in reversed(body[:-1] if k in checks else body):
            binds = bound_by(statement)
            users = [test for test in tests.values() if test.wanted & binds]
            is_for_students = "practice" in tags(cell) or binds & needed or has_a_gap(statement)
            is_secret = (users or calls(statement, "Exercise")) and not is_for_students
            if is_secret or is_private(cell):
                secrets.append(statement)
                for test in users:
                    test.take(statement)
            else:
                needed = needed - binds | read_by(statement)
                for test in tests.values():
                    test.leave(statement, cell)
        if secrets and not is_private(cell):
            _name_hidden_data(secrets, {name for test in tests.values() for name in test.answers})
            cell.source = without(cell, body, secrets)
    return {k: "\n".join(test.lines) for k, test in tests.items()}


def _needed_by_text(cell: Cell, solution: list[ast.stmt]) -> set[str]:
    """The names that a text sets as code, or that a solution computes with."""
    named = set() if is_solution(cell) else set(re.findall(r"`(\w+)[`([]", cell.source))
    for statement in solution:
        only_copies = isinstance(statement, ast.Assign) and _roots([statement.value])
        if not (only_copies or calls(statement, "check_exercise")):
            named |= read_by(statement)
    return named - {name for statement in solution for name in bound_by(statement)}


def _name_hidden_data(secrets: list[ast.stmt], answers: set[str]) -> None:
    for statement in secrets:
        if isinstance(statement, ast.Assign) and not calls(statement, "Exercise"):
            for name in sorted(bound_by(statement) - answers):
                warn(f"Students will not get {name}. If they need it, write `{name}` in the text.")


def answer_names(tree: ast.AST) -> set[str]:
    """The names that are handed to `Exercise` as they are, such as that of a judge."""
    made = calls(tree, "Exercise")
    return _roots([x for call in made for x in (*call.args, *(k.value for k in call.keywords))])


def _roots(expressions: list[ast.expr]) -> set[str]:
    """Of the expressions that are just a name or an entry of one, those names."""
    inner = (x.value if isinstance(x, ast.Subscript) else x for x in expressions)
    return {x.id for x in inner if isinstance(x, ast.Name)}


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
    """Whether there is a ... to replace. One in an index or a type is something else."""
    if isinstance(tree, ast.Constant):
        return tree.value is ...
    return not isinstance(tree, ast.Subscript) and any(map(has_a_gap, ast.iter_child_nodes(tree)))


def bound_by(statement: ast.stmt) -> set[str]:
    """The names to which a statement gives a value, or a part of one."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    stored = [x for x in ast.walk(statement) if isinstance(getattr(x, "ctx", None), ast.Store)]
    lines = (x.value for x in ast.walk(statement) if isinstance(x, ast.Expr))
    stored += [x.func for line in lines for x in calls(line, *CHANGING_METHODS) if x is line]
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
