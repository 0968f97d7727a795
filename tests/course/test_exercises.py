import ast
import re
from itertools import pairwise

import nbformat
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, PretendPage
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from scipy.spatial.distance import cdist

import cloneviz as cv
from cloneviz.course.exercises import EXERCISES
from cloneviz.course.figures import FIGURES
from cloneviz.course.lessons import STAMP, fingerprint
from cloneviz.course.questions import QUESTIONS

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def uniform_radius(points, r, *, samples, seed):
    rng = np.random.default_rng(seed)
    u = rng.normal(size=(samples, points.shape[1]))
    u *= rng.random((samples, 1)) / np.linalg.norm(u, axis=1, keepdims=True)
    votes = np.array([np.mean(1 / (cdist(x + r * u, points) <= r).sum(axis=1)) for x in points])
    return votes / votes.sum()


WRONG = {
    "three-copies": 1 / 5,
    "heavy-point": [(0, 0), (3, 0), (6, 0)],
    "copies-needed": 5,
    "three-on-a-line": [1 / 3] * 3,
    "from-cells": lambda points, r: [1 / len(points)] * len(points),
    "unfair-twins": [(0.1, 0.5), (0.1, 0.51)],
    "reach-of-clones": 1.5,
    "largest-class": 1 / 7,
    "fair-rule": lambda points: cv.cluster_average(points, 1),
    "careful-darts": uniform_radius,
    "discord": pd.DataFrame([[1, 1, 3], [2, 2, 2], [3, 3, 1]]),
    "fallen-leader": dict.fromkeys(
        ["ARC", "HellaSwag", "MMLU", "TruthfulQA", "Winogrande", "GSM8K"], 1
    ),
    "topics": 50.6,
    "lightest-of-six": [0] * 6,
    "safe-distance": 0.1,
    "forced-weight": 1 / 4,
    "greedy-clone": [0, 1],
    "town": 1,
    "fifty-numbers": 1,
    "median-dart": 1,
    "four-darts": 0.75,
    "rounds": 500,
    "one-dart": 1 / 2,
    "half-shared-copies": 0.3,
    "noise-share": [30 / 34, 0],
    "new-groups": 1 / 4,
    "sybil-cost": 5,
    "units": lambda age, income: (age, income),
    "bent-copies": cv.task_weights,
    "one-dart-each": 0.4,
    "shared-part": 0.5,
    "whole-ball": 1,
    "graph-rule": lambda graph: np.arange(1, len(graph) + 1),
    "numpy-g-r": lambda points, r: uniform_radius(points, r, samples=4000, seed=0),
    "house-votes": lambda votes: cv.uniform(votes.fillna(0).T),
}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_each_printed_solution_passes_in_its_own_lessons_kernel(lesson):
    notebook, cells = nbformat.read(lesson, as_version=4), []
    for cell, following in pairwise(notebook.cells):
        if "cv.check_exercise(" in cell.source:
            check = cell.source.rpartition("\n")[2]
            solution = re.search(r"<details>.*```python\n(.*?)```", following.source, re.S)[1]
            cells += [cell.source, f"assert {check}.passed is None", solution, f"assert {check}"]
        elif cell.cell_type == "code":
            # A line that only shows something leaves nothing that a solution could use.
            kept = [x for x in ast.parse(cell.source).body if not isinstance(x, ast.Expr)]
            cells += map(ast.unparse, kept)
    NotebookClient(new_notebook(cells=list(map(new_code_cell, cells)))).execute()


@pytest.mark.parametrize("number", EXERCISES)
def test_a_wrong_answer_gets_a_hint(number):
    wrong = cv.check_exercise(number, WRONG[number])
    assert wrong.passed is False
    assert "raised" not in wrong.message
    assert cv.check_exercise(number, "nonsense").passed is False


def by_correlation(votes, alpha):
    columns = (votes - votes.mean()).fillna(0)
    distances = np.sqrt((2 - 2 * columns.corr().abs()).clip(lower=0))
    return cv.class_uniform(distances.round(6), alpha, metric="precomputed")


def test_the_project_accepts_another_sound_distance():
    assert cv.check_exercise("house-votes", lambda votes: by_correlation(votes, alpha=1.5))


def test_an_answer_that_is_rounded_to_two_digits_is_right():
    assert cv.check_exercise("median-dart", 1.87)
    assert cv.check_exercise("noise-share", [0.88, 0.2])


def test_the_lessons_and_their_exercises_are_numbered_in_order():
    overview = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    for k, lesson in enumerate(LESSONS):
        prose = "\n".join(cell.source for cell in nbformat.read(lesson, as_version=4).cells)
        assert prose.startswith(f"# {k} · ")
        minutes = re.search(r"takes about (\d+) minutes", prose)[1]
        assert re.search(rf"{lesson.name}\).*\| {minutes} \|", overview)
        labels = re.findall(r"\*\*Exercise (.*?)\*\*", prose)
        assert labels == [f"{k}.{j + 1}." for j in range(prose.count("cv.check_exercise("))]
        assert "](https://" in prose.partition("## Sources")[2]


def by_cells(points, r):
    tallies = np.zeros(len(points))
    for cell in cv.cells(points, r):
        tallies[list(cell.members)] += cell.area / len(cell.members)
    return cv.Weights(tallies / tallies.sum())


def test_an_answer_that_adds_up_the_cells_may_use_the_rest_of_cloneviz():
    assert cv.check_exercise("from-cells", by_cells).passed is True


def first_of_each_family(table):
    is_first = ~table.rank().T.duplicated() & ~np.triu(table.corr() > 0.98, 1).any(axis=0)
    return is_first / is_first.sum()


@pytest.mark.parametrize(
    ("number", "answer", "hint"),
    [
        (
            "careful-darts",
            lambda *given, **more: 2 * uniform_radius(*given, **more),
            "must sum to 1",
        ),
        ("careful-darts", uniform_radius, "within half its radius"),
        ("units", lambda age, income: (age / 100, income / 1e5), "Different people share"),
        ("bent-copies", lambda table: cv.uniform(table.T), "exact copies"),
        ("bent-copies", cv.task_weights, "bent copies"),
        ("bent-copies", first_of_each_family, "must weigh the same"),
        ("from-cells", cv.g_r, "without calling"),
        ("from-cells", lambda points, r: cv.definition.g_r(points, r), "without calling"),
        ("from-cells", lambda points, r: cv.sharing(points, r).sum(axis=1), "without calling"),
        ("numpy-g-r", lambda points, r: cv.g_r(points, r).values, "NumPy alone"),
        ("numpy-g-r", lambda points, r: cv.definition.algorithm_1(points, r, 99), "NumPy alone"),
        ("numpy-g-r", by_cells, "NumPy alone"),
        ("graph-rule", lambda graph: 1 / graph.sum(axis=1), "degree 0"),
        ("unfair-twins", [(0.1, 0.5), (0.4, 0.5)], "They are 0.3 apart"),
        ("town", 100, "a larger radius"),
        ("town", 5000, "a smaller radius"),
        ("house-votes", lambda votes: cv.task_weights(votes.reset_index(drop=True)), "reversed"),
        ("house-votes", lambda votes: by_correlation(votes, alpha=0.01), "more gaps"),
        ("three-copies", 0.2, "plain average"),
        ("three-on-a-line", [1.5, 1, 1.5], "tallies"),
        ("safe-distance", 0.1, "its length is 2r"),
        ("sybil-cost", 5, "beyond each end"),
    ],
)
def test_a_hint_names_the_mistake(number, answer, hint):
    assert hint in cv.check_exercise(number, answer).message


def test_every_question_figure_and_exercise_is_in_one_lesson():
    code = "\n".join(c.source for x in LESSONS for c in nbformat.read(x, as_version=4).cells)
    assert sorted(re.findall(r'course\.predict\(\s*"(.*?)"', code)) == sorted(QUESTIONS)
    assert sorted(re.findall(r'course\.figure\("(.*?)"', code)) == sorted(FIGURES)
    assert sorted(re.findall(r'check_exercise\("(.*?)"', code)) == sorted(EXERCISES)
    assert all(question.answer in question.options for question in QUESTIONS.values())


def test_a_prediction_keeps_its_answer_back_until_a_guess_is_final():
    box, question = cv.course.predict("poetry-copies", "<b>result"), QUESTIONS["poetry-copies"]
    page = PretendPage(box)
    assert "&lt;b&gt;result" in page.shown["reason"]
    for guess in ("2", "3"):
        page.send(guess=guess)
    assert box.guess == "2"
    in_the_open, folded = box._repr_mimebundle_()[0]["text/html"].split("<details>")
    assert question.ask[:20] in in_the_open
    assert question.why in folded
    assert question.why not in in_the_open


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_keeps_its_form(lesson):
    notebook = nbformat.read(lesson, as_version=4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert prose.index("After this lesson you can") < prose.index("## ")
    assert "cv.course.start()" in code[0].source
    assert any("cv.course.predict(" in cell.source for cell in code)
    assert notebook.metadata[STAMP] == fingerprint(notebook), "Run tools/refresh_notebooks.py."
    assert not [o for cell in code for o in cell.outputs if o.get("name") == "stderr"]
    assert all((lesson.parent / link).exists() for link in re.findall(r"]\((\S+\.ipynb)", prose))
    assert "widgets" not in notebook.metadata
    # These would be wrong on a phone or in the dark theme.
    assert not re.search(r"(?i)on the (left|right)|darker|→ key|\bclick", prose)
    outputs = [o.data for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o]
    assert any("image/png" in data or "<img" in data.get("text/html", "") for data in outputs)
    assert not any("widget-view" in kind for data in outputs for kind in data)
    for cell in code:
        # nbval skips a PNG, but not one inside HTML, and their bytes vary by machine.
        assert "<img" not in str(cell.outputs) or "nbval-ignore-output" in cell.metadata["tags"]
        assert not re.search(r"cloneviz\._|cv\._", cell.source)
