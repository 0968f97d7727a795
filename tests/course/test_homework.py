"""`cloneviz export student` and `nbgrader`."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from exporting import SHIPPED, all_text_in, code, export, lesson, on_slide, read, refusal, text
from helpers import ROOT

from cloneviz.course.lessons import lessons_folder
from cloneviz.course.questions import QUESTIONS

SOLVED = {"tags": ["solution"]}


def role(name, **flags):
    marks = {"grade": False, "locked": False, "solution": False, "schema_version": 3}
    return {"grade_id": name} | marks | flags


def run(path, **answers):
    """Run a notebook's code, with these answers in place of its blanks."""
    names = {"display": print}
    for cell in read(path).cells:
        if cell.cell_type == "code":
            filled = re.sub(
                r"(\w+) = \.\.\.", lambda x: f"{x[1]} = {answers.get(x[1], ...)}", cell.source
            )
            exec(filled, names)
    return names


def test_the_students_course_has_no_solution_and_keeps_its_checks():
    export("student", "-o", "out")
    for shipped in lessons_folder().glob("*.ipynb"):
        written = Path("out", shipped.name).read_text(encoding="utf-8")
        assert "<summary>Solution" not in written
        assert "BEGIN" not in written
        assert not [x for x in QUESTIONS.values() if x.why[:40] in written]
        assert written.count("check_exercise") == shipped.read_text("utf-8").count("check_exercise")
    assert {x.suffix for x in Path("out").rglob("[!.]*")} == {".ipynb"}


LEAKS = {
    "variables and judges in other cells": [
        "import cloneviz as cv\ndata = 7\n# The answer is SECRET.\ntruth = 'SECRET' * data",
        "print(data)\ndef judge(x):\n    return x == truth  # SECRET",
        "hints = {}\nhints['a'] = 'SECRET'\nmine = cv.course.Exercise(judge, mistakes=hints)",
        "x = ...\ncv.check_exercise(mine, x)",
    ],
    "another name for the class": [
        "import cloneviz as cv\nfrom cloneviz.course import Exercise as E",
        "x = 'SECRET'\nmine = E(x)\nx = ...\nprint(cv.check_exercise(answer=x, number=mine))",
    ],
    "a loop, and a local name": [
        "import cloneviz as cv\nall = []",
        "for n in (1, 2):\n    all.append(cv.course.Exercise('SECRET'))",
        "def double(truth):\n    return 2 * truth\ntruth = 'SECRET'\nprint(double(1))",
        "x = ...\ncv.check_exercise(all[0] if truth else None, x)",
    ],
    "a skipped cell, and a solution that only copies": [
        "import cloneviz as cv\nright = []\nright.append('SECRET')",
        "def judge(x: tuple[str, ...]):\n    return x == right[0]",
        code("mine = cv.course.Exercise(judge)", slideshow={"slide_type": "skip"}),
        "x = None\ncv.check_exercise(mine, x)",
        code("x = right[0]", tags=["Solution"]),
    ],
    "an exercise that is never used": [
        "import cloneviz as cv\nspare = cv.course.Exercise('SECRET')"
    ],
    "folds, notes and skipped cells": [
        text("Before\n\n<details><summary><b>Answer</b></summary>SECRET</details>\n\nAfter"),
        text("<details><summary>Show solution</summary><details></details>SECRET</details>"),
        on_slide("SECRET", "notes"),
        text("<details><summary>Stuck? See the answer?</summary>SECRET</details><!-- SECRET -->"),
        code("x = 'SECRET'", slideshow={"slide_type": "skip"}),
    ],
    "nbgrader's own marks": [
        text("### BEGIN SOLUTION\nSECRET\n### END SOLUTION", nbgrader=role("a", solution=True)),
        text("SECRET", nbgrader=role("b", solution=True)),
        code("weight = 0.25  # SECRET", nbgrader=role("c", solution=True)),
        "def f():\n    ### BEGIN SOLUTION\n    return 'SECRET'\n    ### END SOLUTION",
        code("### BEGIN HIDDEN TESTS\nassert 'SECRET'", nbgrader=role("d", grade=True, points=1)),
        text("Do it.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="),
    ],
}


@pytest.mark.parametrize("name", LEAKS)
def test_no_secret_reaches_the_students_and_their_notebook_runs(name):
    export("student", lesson("a.ipynb", *LEAKS[name]), "-o", "out")
    assert "SECRET" not in all_text_in("out")
    run("out/a.ipynb")


@pytest.mark.parametrize(
    ("name", "answer"),
    [(name, "SECRET" * (7 if "judges" in name else 1)) for name in list(LEAKS)[:3]],
)
def test_the_hidden_test_has_all_that_it_needs(name, answer):
    solution = code(f"x = {answer!r}", **SOLVED)
    export("nbgrader", lesson("a.ipynb", *LEAKS[name], solution), "-o", "out")
    assert run("out/a.ipynb")["feedback"].passed


@pytest.mark.parametrize("use", [code("x = sum(rows)", **SOLVED), text("Add up `rows`.")])
def test_what_students_need_stays(use):
    cells = ["rows = [1, 2]\nmine = Exercise(sum(rows))", "x = ...\ncheck_exercise(mine, x)"]
    after_a_fold = text("<details><summary>Answer</summary>3</details>\n\nNext question")
    export("student", lesson("a.ipynb", *cells, use, after_a_fold), "-o", "out")
    assert read("out/a.ipynb").cells[0].source == "rows = [1, 2]"
    assert "Next question" in all_text_in("out")


def test_a_hidden_test_cannot_answer_for_the_student():
    cells = [
        "import cloneviz as cv\nx = 7\nmine = cv.course.Exercise(x)",
        "x = ...\ncv.check_exercise(mine, x)",
    ]
    export("nbgrader", lesson("a.ipynb", *cells, code("x = 123", **SOLVED)), "-o", "out")
    with pytest.raises(AssertionError, match="Not yet"):
        run("out/a.ipynb")


def test_an_exercise_for_practice_keeps_its_check():
    practice = code("x = ...\nsaid = cv.check_exercise(mine, x)", tags=["practice"])
    cells = [
        "import cloneviz as cv\nmine = cv.course.Exercise(5)",
        practice,
        code("x = 5", **SOLVED),
    ]
    export("student", lesson("a.ipynb", *cells), "-o", "out")
    assert [run("out/a.ipynb", x=x)["said"].passed for x in (4, 5)] == [False, True]
    assert "grade_id" not in all_text_in("out")


@pytest.mark.parametrize("form", ["student", "nbgrader"])
@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (['cv.check_exercise("topics", x)\nx = 1'], "at its end"),
        (['cv.check_exercise("topics", ...)'], "which nbgrader locks"),
        (['x = 70\ncv.check_exercise("topics", x)'], "may still be solved"),
        (["x = ...\nfor n in (1, 2):\n    check_exercise(Exercise(n), x)"], "just once"),
        (["x = (\ncheck_exercise(e, x)"], "not valid Python"),
        (["e = Exercise(1); x = ...\ncheck_exercise(e, x)"], "without a `;`"),
        (["e = Exercise(1)\nprint(e)", "x = ...\ncheck_exercise(e, x)"], "uses it too"),
        (["n = 1\nassert n", "x = ...\ncheck_exercise(Exercise(n), x)"], "would show students n"),
        (
            [
                "n = 1\nprint(n)\ne = Exercise(n + 1)\nn = 2\nprint(n)",
                "x = ...\ncheck_exercise(e, x)",
            ],
            "changes before",
        ),
    ],
)
def test_an_exercise_that_cannot_be_hidden_or_marked_is_refused(form, cells, cause, capsys):
    assert cause in refusal(capsys, form, lesson("a.ipynb", *cells), "-o", "out")
    assert not Path("out").exists()


def test_nbgrader_needs_a_solution(capsys):
    path = lesson("a.ipynb", 'x = ...\ncv.check_exercise("topics", x)')
    assert "without a solution" in refusal(capsys, "nbgrader", path, "-o", "out")


def test_one_unanswered_exercise_cannot_fail_the_next_ones_test():
    first = "e = Exercise(mine() + 1)\nx = ...\ncv.check_exercise(e, x)"
    second = "e = Exercise(2)\nx = ...\ncv.check_exercise(e, x)"
    cells = [first, code("x = 1", **SOLVED), second, code("x = 1", **SOLVED)]
    export("nbgrader", lesson("a.ipynb", *cells), "-o", "out")
    assert ["mine()" in cell.source for cell in read("out/a.ipynb").cells] == [0, 1, 0, 0]


def find_nbgrader():
    """It brings JupyterLab extensions of its own, so .ci/run gives it an environment to itself."""
    places = os.pathsep.join([str(ROOT / ".venv/nbgrader/bin"), os.environ["PATH"]])
    if found := shutil.which("nbgrader", path=places):
        return Path(found)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("nbgrader is not installed.")


@pytest.mark.slow
def test_nbgrader_marks_copies_of_its_own_release_and_of_the_students_edition():
    program = find_nbgrader()

    def nbgrader(*words):
        path = os.pathsep.join([str(program.parent), os.environ["PATH"]])
        command = [program, *words, "--CourseDirectory.course_id=course"]
        done = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    ours = 'import warnings\nmean = ...\ncv.check_exercise("topics", mean)'
    path = lesson("a.ipynb", *read(SHIPPED).cells, ours, code("mean = 'SECRET'", **SOLVED))
    export("nbgrader", path, "-o", "source/hw")
    export("student", path, "-o", "handed-out")
    nbgrader("generate_assignment", "hw")
    for folder in ("release", "handed-out"):
        secrets = ("SECRET", "1 / 12", "5.1", "def judge", "For the lecturer")
        assert [x for x in secrets if x in all_text_in(folder)] == []

    right = ["weight = 1 / 12", "places = [0, 9, 9, 9]", "mean = 70; warnings.warn('No matter.')"]
    copies = {
        "released": ("release/hw", right),
        "right": ("handed-out", right),
        "partly": ("handed-out", ["weight = 1 / 6", right[1]]),
    }
    for name, (source, given) in copies.items():
        folder = shutil.copytree(source, f"submitted/{name}/hw")
        notebook = read(f"{folder}/a.ipynb")
        cells = [x for x in notebook.cells if x.metadata.get("nbgrader", {}).get("solution")]
        for cell, answer in zip(cells, given, strict=False):
            start = cell.source.replace("raise NotImplementedError()", "")
            cell.source = re.sub(r"\w+ = \.\.\.", answer, start)
        nbformat.write(notebook, f"{folder}/a.ipynb")
    nbgrader("autograde", "hw")
    nbgrader("export")
    with open("grades.csv") as grades:
        marks = {x["student_id"]: (x["score"], x["max_score"]) for x in csv.DictReader(grades)}
    assert marks == {"released": ("6.0", "6.0"), "right": ("6.0", "6.0"), "partly": ("3.0", "6.0")}
