"""The widgets' Python side. What the page does is tested in browser/."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA

import cloneviz as cv
from cloneviz._rules.catalogue import BUILT_IN

numbers = itertools.count(1)


def send(widget, do, data=None, number=None, **arguments):
    message = {"do": do, "view": "test", "number": number or next(numbers), **arguments}
    widget._receive(widget._canvas, message, [data] if data else [])
    return json.loads(widget._canvas.state)


def test_code_drives_the_explorer():
    explorer = cv.Explorer({"x": (0, 0), "y": (5, 0)}, r=2)
    explorer.move("y", (50, 0))
    assert explorer.add_clone(0, offset=(1, 0)) == "x2"
    assert explorer.points == {"x": (0, 0), "y": (50, 0), "x2": (1, 0)}
    assert list(explorer.weights) == list(cv.g_r(explorer.points, 2))
    assert explorer.scene.view[1][0] > 50
    explorer.scene.save("scene.json")
    assert cv.Explorer(cv.Scene.load("scene.json")).scene == explorer.scene


def test_a_refused_edit_loses_nothing():
    explorer = cv.Explorer([(0, 0)], box=[(-1, -1), (1, 1)])
    scene = explorer.scene
    for point, to in [("A", (2, 0)), ("A", (np.nan, 0)), ("A", (0, 0, 0)), ("Z", (0, 0))]:
        with pytest.raises(ValueError):
            explorer.move(point, to)
    assert "at least one point" in send(explorer, "delete")["error"]
    assert explorer.scene == scene


def test_a_drag_is_one_undo_and_a_repeated_command_counts_once():
    explorer = cv.Explorer([(0, 0), (1, 0)])
    for x in (0.1, 0.2, 0.3):
        send(explorer, "move", id=0, to=[x, 0], gesture="one drag")
    send(explorer, "undo")
    assert explorer.points["A"] == (0, 0)
    number = next(numbers)
    send(explorer, "clone", number=number)
    send(explorer, "clone", number=number)
    assert len(explorer.points) == 3


@pytest.mark.parametrize("points", [[0, 1, 1, 4], [(0, 0), (1, 0), (1, 0)], np.eye(3)])
@pytest.mark.parametrize("rule", BUILT_IN)
def test_every_rule_in_every_dimension(rule, points):
    explorer = cv.Explorer(points, rules=rule, axioms=True)
    assert not send(explorer, "add")["error"]
    assert not send(explorer, "clone", near=1)["error"]
    state = send(explorer, "audit", seconds=60)
    assert (state["error"], state["quickest"], state["panes"][0]["problem"]) == ("", None, "")
    assert explorer.weights.values.sum() == pytest.approx(1)


def test_a_students_rule_may_fail_without_stopping_the_drag():
    def mine(points):
        return [1.0] if points[0, 0] > 1 else cv.uniform(points)

    explorer = cv.Explorer([(0, 0), (1, 0)], rules=[mine, "g_r"])
    first, second = send(explorer, "move", id=0, to=[1.5, 0])["panes"]
    assert "mine gave no weights" in first["problem"]
    assert second["weights"] == pytest.approx([0.5, 0.5])
    # A file names the rule; an Explorer that knows the function takes it up again.
    data = (DATA / "scene-v1.json").read_bytes()
    assert send(explorer, "open", data)["panes"][1]["weights"] == [1 / 3] * 3
    assert "holds no code" in send(cv.Explorer(), "open", data)["panes"][1]["problem"]


def test_darts_close_in():
    darts = cv.Darts(throws=10)
    wide = darts.estimate.error.max()
    darts.throw(9990)
    assert darts.estimate.error.max() < wide / 15
    assert (np.abs(darts.estimate.values - darts.weights.values) <= darts.estimate.error).all()
    with pytest.raises(ValueError, match="Too many throws"):
        darts.throw(20_000)


def test_the_leaderboard_widget_matches_the_functions():
    scores = cv.load_example("helm-accuracy")
    board = cv.LeaderboardExplorer(scores)
    for name, value in {"gaps": "available", "by": "borda", "copies": 5}.items():
        board._controls[name].value = value
    options = {"by": "borda", "gaps": "available", "ties": "min"}
    expected = cv.leaderboard(scores, weights=cv.task_weights(scores), **options)
    assert board.rankings["weighted rank"].to_dict() == expected["rank"].to_dict()
    assert len(send(board, "select", task=0)["tasks"]) == 16 + 5
    board._examples.value = "glue"
    assert len(board.weights) == 9


@pytest.mark.parametrize("shape", [(1, 1), (2, 1), (1, 3), (1000, 200)])
def test_the_leaderboard_widget_takes_any_shape(shape):
    board = cv.LeaderboardExplorer(pd.DataFrame(np.random.default_rng(0).random(shape)))
    assert (len(board.rankings), len(board.weights)) == shape
    assert "image/png" in board._repr_mimebundle_()
