"""A lecturer's own questions, exercises and stories."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import PretendPage

import cloneviz as cv
from cloneviz.course.answers import Exercise
from cloneviz.course.questions import Question


def test_an_own_question_is_asked_and_stays_text():
    question = Question("Is 1 <b>< 2?", [1, "<i>no"], 1, "<script>why")
    box = cv.course.predict(question)
    shown = PretendPage(box).shown
    assert (shown["options"], shown["answer"]) == (["1", "<i>no"], "1")
    still = box._repr_mimebundle_()[0]["text/html"]
    assert not any(tag in still + shown["reason"] for tag in ("<b><", "<i>", "<script>"))
    assert "why" not in repr(question) + repr(box)


@pytest.mark.parametrize(
    ("options", "answer", "cause"),
    [(["a", "b"], "c", "not one of"), (["a"], "a", "two or more"), ("ab", "a", "a list")],
)
def test_a_question_that_cannot_be_answered_is_refused(options, answer, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        Question("Which?", options, answer)


def test_a_plotted_result_describes_itself():
    ax = plt.figure().gca()
    ax.plot([0, 1], label="A & B")
    ax.set(xlabel="r", ylabel="weight")
    reason = PretendPage(cv.course.predict(Question("?", ["a", "b"], "b"), ax)).shown["reason"]
    assert 'alt="A plot of weight against r. A &amp; B."' in reason


@pytest.mark.parametrize(
    ("exercise", "right", "wrong"),
    [
        (Exercise(1.866), [1.866, 1.87, 1.9], [1.8, 2, "text", [1.866], np.nan, None]),
        (Exercise([30 / 34, 0.2]), [[0.88, 0.2], (0.882, 1 / 5)], [[0.9, 0.2], 0.88]),
        (Exercise(123), [123, 123.0], [120, 123.4]),
        (Exercise(4e-4), [0.0004], [0, 0.0005]),
        (Exercise(10, tolerance=2), [8, 12], [12.1]),
        (Exercise("Clone fairness"), [" clone  Fairness"], ["locality", 3]),
        (Exercise(lambda x: np.float64(x) > 1), [2], [0]),
        (Exercise(lambda x: "" if x else "No."), [1], [0]),
    ],
)
def test_an_own_exercise_takes_what_is_right_and_nothing_else(exercise, right, wrong):
    assert [cv.check_exercise(exercise, x).passed for x in right] == [True] * len(right)
    assert [cv.check_exercise(exercise, x).passed for x in wrong] == [False] * len(wrong)
    assert cv.check_exercise(exercise, ...).passed is None


def test_each_mistake_gets_its_own_hint():
    exercise = Exercise(1 / 9, "General.", mistakes={1 / 5: "Uniform.", (1, 2): "A pair."})
    hints = [cv.check_exercise(exercise, x).message for x in (0.2, [1, 2], 0.7, 0.113, "x")]
    assert hints[:3] == ["Uniform.", "A pair.", "General."]
    assert "more digits" in hints[3]
    assert "a number" in hints[4]


def test_a_judge_can_assert_and_can_call_the_students_function():
    def judge(double):
        assert double(2) == 4, "Try it on 2."

    assert cv.check_exercise(Exercise(judge), lambda x: 2 * x)
    assert cv.check_exercise(Exercise(judge), lambda x: x).message.startswith("Try it on 2.")
    assert cv.check_exercise(Exercise(judge), lambda x: ...).passed is None


def frames_of(explorer):
    return json.loads(explorer._setup)["ready"]["frames"]
