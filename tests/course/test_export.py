"""`cloneviz export`, but for how its pages behave, which tests/browser/test_site.py covers."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from helpers import ROOT
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cloneviz.cli import main
from cloneviz.course.export.blocks import Block, formula, from_markdown, parse
from cloneviz.course.export.pages import slides_of
from cloneviz.course.lessons import TEMPLATE, lessons_folder
from cloneviz.course.questions import QUESTIONS

SHIPPED = lessons_folder() / TEMPLATE
INLINE = """
import cloneviz as cv
%time pass
cv.course.predict(cv.course.Question("Wie groß?", ["klein", "groß"], "groß", "SECRET why"))
"""


def lesson(name, *cells):
    """Each cell is its code, or a node of nbformat."""
    nodes = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    Path(name).parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=nodes), name)
    return name


def export(*words):
    assert main(["export", *map(str, words)]) == 0


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(["export", *map(str, words)])
    assert stop.value.code == 1
    return capsys.readouterr().err


def read(path):
    return nbformat.read(path, as_version=4)


def test_the_students_course_has_no_solution_and_no_answer():
    export("student", "-o", "out")
    assert len(list(Path("out").glob("*.ipynb"))) == len(list(lessons_folder().glob("*.ipynb")))
    for path in Path("out").glob("*.ipynb"):
        text, shipped = path.read_text(encoding="utf-8"), read(lessons_folder() / path.name)
        assert "<summary>Solution" not in text
        assert not [x for x in QUESTIONS.values() if x.why[:40] in text]
        code = [cell.source for cell in read(path).cells if cell.cell_type == "code"]
        assert code == [cell.source for cell in shipped.cells if cell.cell_type == "code"]


@pytest.mark.slow
def test_a_lecturers_own_answers_leave_the_notebook_which_still_runs():
    cells = [*read(SHIPPED).cells, INLINE]
    cells += [new_markdown_cell("<details>\n<summary>Solution</summary>\nSECRET</details>")]
    cells += ["def f():\n    ### BEGIN SOLUTION\n    return 'SECRET'\n    ### END SOLUTION"]
    export("student", lesson("my lesson.ipynb", *cells), "-o", "out")
    text = Path("out/my lesson.ipynb").read_text(encoding="utf-8")
    secrets = ["SECRET", "About a half", "1 / 12", "5.1", "def judge", "For the lecturer"]
    assert [secret for secret in secrets if secret in text] == []

    notebook = read("out/my lesson.ipynb")
    for cell in notebook.cells:
        cell.source = cell.source.replace("weight = ...", "weight = 1 / 6")
        cell.source = cell.source.replace("places = ...", "places = [0, 9, 9, 9]")
    NotebookClient(notebook, resources={"metadata": {"path": "out"}}).execute()
    outputs = str([cell.get("outputs") for cell in notebook.cells])
    assert all(x in outputs for x in ("That is the uniform rule.", "✓ Right.", "SECRET why"))


def test_an_exercise_that_is_still_solved_gets_a_note(capsys):
    export("student", lesson("a.ipynb", 'x = 6\ncv.check_exercise("topics", x)'), "-o", "out")
    assert "Is it still solved?" in capsys.readouterr().err


@pytest.mark.parametrize("form", ["student", "nbgrader"])
def test_no_notebook_is_overwritten_but_an_earlier_export(form, capsys):
    before = Path(lesson("in/a.ipynb", "1")).read_bytes()
    Path("link").symlink_to("in")
    assert "an input" in refusal(capsys, form, "in/a.ipynb", "-o", "link")
    lesson("work/a.ipynb", "2")
    assert "not an earlier export" in refusal(capsys, form, "in", "-o", "work")
    assert "used twice" in refusal(capsys, form, "in", "work", "-o", "out")
    assert Path("in/a.ipynb").read_bytes() == before
    for _ in range(2):
        export(form, "-o", "out", "in/a.ipynb")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (['x = ...\ncv.check_exercise("topics", x)'], "without a solution"),
        (['cv.check_exercise("topics", x)\nx = 1'], "at its end"),
        (['cv.check_exercise("topics", ...)'], "which nbgrader locks"),
        (["x = 1\nfor n in (1, 2):\n    check_exercise(Exercise(n), x)"], "just once"),
        (["x = ("], "not valid Python"),
    ],
)
def test_an_exercise_that_nbgrader_cannot_mark_is_refused(cells, cause, capsys):
    assert cause in refusal(capsys, "nbgrader", lesson("a.ipynb", *cells), "-o", "out")


def test_bad_input_is_named_before_anything_is_run(capsys, monkeypatch):
    Path("b.ipynb").write_text("[1, 2]")
    assert "b.ipynb is not a Jupyter notebook" in refusal(capsys, "site", "b.ipynb", "-o", "out")
    assert "c.ipynb" in refusal(capsys, "site", "c.ipynb", "-o", "out")
    assert "USER/REPO" in refusal(capsys, "site", "-o", "out", "--repository", "a b")
    assert "not reveal.js" in refusal(capsys, "slides", "-o", "out", "--reveal", ".")
    monkeypatch.setitem(sys.modules, "latex2mathml", None)
    assert "pip install latex2mathml" in refusal(capsys, "site", "-o", "out")
    assert not Path("out").exists()


@pytest.mark.slow
def test_a_failing_cell_is_named_and_nothing_is_written(capsys):
    said = refusal(capsys, "site", lesson("a.ipynb", "1", "x = 1 / 0"), "-o", "out")
    assert "In a.ipynb: The cell that begins 'x = 1 / 0' raised ZeroDivisionError" in said
    assert list(Path("out").iterdir()) == []


@pytest.mark.slow
def test_a_handout_has_pictures_with_alt_text_and_its_answers_last(capsys):
    plot = "import matplotlib.pyplot as plt\n%matplotlib inline\nplt.plot([0, 1]);"
    described = new_code_cell(plot, metadata={"alt": 'A "rising" line.'})
    fold = new_markdown_cell("<details>\n<summary>Why?</summary>\n\nA *folded* text\n\n</details>")
    cells = [*read(SHIPPED).cells, described, plot, fold]
    export("handout", lesson("a.ipynb", *cells), "-o", "out")
    assert capsys.readouterr().err.count("has no alt text") == 1
    page = BeautifulSoup(Path("out/a.html").read_text(encoding="utf-8"), "html.parser")
    story, line, _ = (image["alt"] for image in page.select("img"))
    assert "Aroma 0.33" in story
    assert line == 'A "rising" line.'
    assert page.select("details, .prediction script") == []
    answers = page.select_one(".answers").extract().get_text()
    for answer in ("count as one café", "splits it four ways", "A folded text"):
        assert answer in answers
        assert answer not in page.get_text()
    assert [
        x for x in ("Run All", "1 / 12", "judge", "check_exercise") if x in page.get_text()
    ] == []


def test_pictures_go_into_the_page_whatever_their_names():
    Path("café map.png").write_bytes(b"ABC")
    Path("lessons").mkdir()
    text = '![a](../café%20map.png) ![b](attachment:a%20b.png) <img src="attachment:a b.png">'
    attachments = {"a b.png": {"image/png": "QUJD"}}
    html = from_markdown(f"{text} ![c](attachment:lost.png)", Path("lessons"), attachments)
    found = [image["src"] for image in parse(html).select("img")]
    assert found == [*["data:image/png;base64,QUJD"] * 3, "attachment:lost.png"]


def test_aligned_formulas_are_set_in_rows_and_unknown_commands_are_named():
    latex = r"\begin{aligned} a &= b \label{first} \\ c &= d \end{aligned}"
    rows = parse(formula(latex, "block")).select("mtr")
    assert [row.get_text() for row in rows] == ["a=b", "c=d"]
    with pytest.warns(UserWarning, match=r"cannot set \\mine"):
        formula(r"\mine{x}", "inline")


def test_bars_and_primes_are_set_closely():
    math = BeautifulSoup(formula("|t'|", "inline"), "html.parser")
    assert [bar["lspace"] for bar in math("mo")] == ["0", "0"]
    assert math.find("msup") is None


def test_a_formula_stays_on_the_slide_of_its_sentence():
    text = from_markdown(f"{'A long sentence. ' * 40}\n\n$$x = 1$$", Path())
    first, second = slides_of([Block("prose", text), Block("prediction", "<p>Guess</p>")])
    assert "<math" in first.blocks[-1].html
    assert [block.kind for block in second.blocks] == ["prediction"]


@pytest.mark.slow
def test_questions_and_judges_leave_however_they_are_written():
    ask = 'predict(Question(f"Of {n}?", [2, 3], n, "SECRET"))'
    cells = [
        "import cloneviz as cv\nfrom cloneviz.course import Exercise, Question, predict",
        f"for n in (2, 3):\n    display({ask})",
        f"del n\ndisplay(*[{ask} for n in (2, 3)])",
        f"%%time\nn = 2\n{ask}",
        "def data():\n    return 7\nprint(data())\ndef truth():\n    return 'SECRET' * data()\n"
        "def judge(x):\n    return x == truth()\nexercise_1 = Exercise(judge)",
        "cv.check_exercise(Exercise(5), ...)",
        "x = 0  # ...\nassert not cv.check_exercise(exercise_1, 5)",
    ]
    export("student", lesson("一.ipynb", *cells), lesson("二.ipynb", "Question()"), "-o", "out")
    assert "SECRET" not in Path("out/一.ipynb").read_text(encoding="utf-8")
    notebook = read("out/一.ipynb")
    NotebookClient(notebook, resources={"metadata": {"path": "out"}}).execute()
    shown = [sum("SECRET" in str(x) for x in cell.outputs) for cell in notebook.cells]
    assert shown[1:4] == [2, 2, 1]


def test_an_answer_that_cannot_be_moved_is_named(capsys):
    said = refusal(capsys, "student", lesson("a.ipynb", "q = Question(); predict(q)"), "-o", "out")
    assert "without a `;`" in said
    export("student", lesson("a.ipynb", "%time predict(Question())"), "-o", "out")
    assert "still shows a call of Question" in capsys.readouterr().err


@pytest.mark.parametrize("form", ["student", "nbgrader"])
def test_a_folded_solution_leaves_from_the_middle_of_a_cell(form):
    fold = "<details><summary><b>Solution</b></summary>\n\n```py\nx = SECRET\n```\n</details>"
    text = new_markdown_cell(f"Before\n\n{fold}\n\nAfter")
    export(form, lesson("a.ipynb", 'x = ...\ncv.check_exercise("topics", x)', text), "-o", "out")
    assert read("out/a.ipynb").cells[-1].source == "Before\n\nAfter"


def test_one_unanswered_exercise_cannot_fail_the_next_ones_test(capsys):
    solution = {"source": "x = 1", "metadata": {"tags": ["solution"]}}
    first = "x = ...\ncv.check_exercise(Exercise(mine() + 1), x)"
    second = "x = ...\nprint(cv.check_exercise(Exercise(lambda n: n == 2), x))"
    cells = [first, new_code_cell(**solution), second, new_code_cell(**solution)]
    export("nbgrader", lesson("a.ipynb", *cells), "-o", "out")
    assert ["mine()" in cell.source for cell in read("out/a.ipynb").cells] == [0, 1, 0, 0]
    assert "Note" not in capsys.readouterr().err


def find_nbgrader():
    """It brings JupyterLab extensions of its own, so .ci/run gives it an environment to itself."""
    places = os.pathsep.join([str(ROOT / ".venv/nbgrader/bin"), os.environ["PATH"]])
    if found := shutil.which("nbgrader", path=places):
        return Path(found)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("nbgrader is not installed.")


@pytest.mark.slow
def test_nbgrader_marks_a_right_a_partly_right_and_a_blank_copy():
    program = find_nbgrader()

    def nbgrader(*words):
        path = os.pathsep.join([str(program.parent), os.environ["PATH"]])
        command = [program, *words, "--CourseDirectory.course_id=course"]
        done = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    ours = "import warnings\ndef mine(points, r):\n    return ...\n"
    ours += 'cv.check_exercise("from-cells", mine)'
    solution = new_code_cell("mine = SECRET", metadata={"tags": ["solution"]})
    export("nbgrader", lesson("a.ipynb", *read(SHIPPED).cells, ours, solution), "-o", "source/hw")
    nbgrader("generate_assignment", "hw")
    released = "".join(x.read_text() for x in Path("release").rglob("*") if x.is_file())
    assert [x for x in ("SECRET", "1 / 12", "5.1", "def judge") if x in released] == []

    noisy = """warnings.warn("A warning must cost no points.")
    votes = [sum(c.area / len(c.members) for c in cv.cells(points, r) if k in c.members)
             for k in range(len(points))]
    return [vote / sum(votes) for vote in votes]"""
    answers = {
        "right": ["weight = 1 / 12", "places = [0, 9, 9, 9]", noisy],
        "partly": ["weight = 1 / 6", "places = [0, 9, 9, 9]", "return ..."],
        "blank": [],
    }
    for name, given in answers.items():
        folder = shutil.copytree("release/hw", f"submitted/{name}/hw")
        notebook = read(f"{folder}/a.ipynb")
        cells = [x for x in notebook.cells if x.metadata.get("nbgrader", {}).get("solution")]
        for cell, answer in zip(cells, given, strict=False):
            start = cell.source.partition("# YOUR CODE HERE")[0]
            cell.source = re.sub(r"(\w+ =|return) \.\.\.", answer, start)
        nbformat.write(notebook, f"{folder}/a.ipynb")
    nbgrader("autograde", "hw")
    nbgrader("export")
    with open("grades.csv") as grades:
        marks = {x["student_id"]: (x["score"], x["max_score"]) for x in csv.DictReader(grades)}
    assert marks == {"right": ("6.0", "6.0"), "partly": ("3.0", "6.0"), "blank": ("0.0", "6.0")}
