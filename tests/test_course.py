import io
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import cloneviz as cv
from cloneviz._course.exercises import EXERCISES

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def uniform_radius(points, r, *, samples, seed):
    rng = np.random.default_rng(seed)
    u = rng.normal(size=(samples, points.shape[1]))
    u *= rng.random((samples, 1)) / np.linalg.norm(u, axis=1, keepdims=True)
    votes = np.array([np.mean(1 / (cdist(x + r * u, points) <= r).sum(axis=1)) for x in points])
    return votes / votes.sum()


WRONG = {
    "0.1": 1 / 5,
    "0.2": [(0, 0), (3, 0), (6, 0)],
    "1.1": 5,
    "1.2": "virology",
    "2.1": [1 / 3] * 3,
    "2.2": lambda points, r: cv.uniform(points),
    "3.1": [(0.1, 0.5), (0.1, 0.51)],
    "3.2": 1.5,
    "4.1": 1 / 7,
    "4.2": lambda points: cv.cluster_average(points, 1),
    "5.1": 0.1,
    "5.2": lambda r: 1,
    "6.1": 10,
    "6.2": uniform_radius,
    "7.1": pd.DataFrame({"Accuracy": [81], "Latency": [120]}),
    "7.2": 21 / 47,
    "8.1": pd.DataFrame([[1, 1, 3], [2, 2, 2], [3, 3, 1]]),
    "8.2": dict.fromkeys(["ARC", "HellaSwag", "MMLU", "TruthfulQA", "Winogrande", "GSM8K"], 1),
    "9.1": 1000 / 1003,
    "9.2": lambda a, b: float(a != b),
}


def exercises():
    """Each exercise's number, its cell, and the solution hidden in the cell after it."""
    for lesson in LESSONS:
        cells = nbformat.read(lesson, as_version=4).cells
        for k, cell in enumerate(cells):
            if number := re.search(r'check_exercise\("(.*?)"', cell.source):
                solution = re.search(r"<details>.*```python\n(.*?)```", cells[k + 1].source, re.S)
                yield pytest.param(number[1], cell.source, solution[1], id=number[1])


@pytest.mark.parametrize(("number", "cell", "solution"), list(exercises()))
def test_the_solution_passes_and_a_wrong_answer_gets_a_hint(number, cell, solution):
    names = {"cv": cv, "np": np, "pd": pd, "io": io, "cdist": cdist}
    setup, _, check = cell.rpartition("\n")
    exec(setup, names)
    assert eval(check, names).passed is None
    exec(solution, names)
    assert eval(check, names).passed is True
    wrong = cv.check_exercise(number, WRONG[number])
    assert wrong.passed is False
    assert "raised" not in wrong.message
    assert cv.check_exercise(number, "nonsense").passed is False


def test_every_exercise_is_in_a_lesson():
    assert [case.id for case in exercises()] == list(EXERCISES)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_keeps_its_form(lesson):
    notebook = nbformat.read(lesson, as_version=4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert "After this lesson you can" in notebook.cells[0].source
    assert prose.index("**Predict") < prose.index("## Exercises")
    assert all((lesson.parent / link).exists() for link in re.findall(r"\((\S+\.ipynb)\)", prose))
    assert "widgets" not in notebook.metadata
    outputs = [o.data for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o]
    assert any("image/png" in data for data in outputs)
    assert not any("widget-view" in kind for data in outputs for kind in data)
    for cell in notebook.cells:
        assert not re.search(r"cloneviz\._|cv\._", cell.source)
