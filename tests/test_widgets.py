"""The widgets' Python side. What the page does is tested in browser/."""

import gc
import itertools
import json
import re
import weakref
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from matplotlib.text import Text

import cloneviz as cv
from cloneviz._rules.catalogue import BUILT_IN
from cloneviz._scene.ready_scenes import READY_SCENES

numbers = itertools.count(1)


def send(widget, do, data=None, number=None, **arguments):
    message = {"do": do, "view": "test", "number": number or next(numbers), **arguments}
    widget._receive(widget, message, [data] if data else [])
    shown = json.loads(widget._shown)
    return shown | {"error": shown["answers"]["test"]["error"]}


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
    assert "at least one point" in send(explorer, "delete", id=0)["error"]
    assert explorer.scene == scene


def test_a_drag_is_one_undo_and_a_repeated_command_counts_once():
    explorer = cv.Explorer([(0, 0), (1, 0)])
    for x in (0.1, 0.2, 0.3):
        send(explorer, "move", id=0, to=[x, 0], gesture="one drag")
    send(explorer, "undo")
    assert explorer.points["A"] == (0, 0)
    number = next(numbers)
    send(explorer, "clone", id=0, number=number)
    send(explorer, "clone", id=0, number=number)
    assert len(explorer.points) == 3


@pytest.mark.parametrize("points", [[0, 1, 1, 4], [(0, 0), (1, 0), (1, 0)], np.eye(3)])
@pytest.mark.parametrize("rule", BUILT_IN)
@pytest.mark.slow
def test_every_rule_in_every_dimension(rule, points):
    explorer = cv.Explorer(points, rules=rule, axioms=True)
    assert not send(explorer, "add")["error"]
    assert not send(explorer, "near_clones", id=0, count=1)["error"]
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


def test_r_is_exactly_what_was_given():
    explorer = cv.Explorer()
    for r in (0.72, 20, 1.234):
        explorer.scene = explorer.scene.replace(r=r)
        explorer.scene.save("scene.json")
        assert send(cv.Explorer(), "open", Path("scene.json").read_bytes())["scene"]["r"] == r
    assert "must be a number" in send(explorer, "set_r", r="two")["error"]
    assert explorer.scene.r == 1.234


def test_each_gesture_is_an_undo_of_its_own():
    explorer = cv.Explorer()
    for gesture, r in [("a", 2), ("a", 3), ("b", 4), ("b", 5)]:
        send(explorer, "set_r", r=r, gesture=gesture)
    assert [send(explorer, "undo")["scene"]["r"] for _ in range(3)] == [3, 1, 1]


def test_undo_and_reset_keep_a_ready_scene_whole():
    explorer = cv.Explorer.ready("circling_clone")
    before = send(explorer, "go_to_step", step=20)
    flood = send(explorer, "open_ready", name="flood")
    send(explorer, "go_to_step", step=50)
    for command, expected in [("reset", flood), ("undo", None), ("undo", flood), ("undo", before)]:
        shown = send(explorer, command)
        for part in ("scene", "ready", "panes", "openAxiom") if expected else ():
            assert shown[part] == expected[part]


def test_a_ready_scene_follows_r():
    explorer = cv.Explorer.ready("locality_ring")
    for command in ({"do": "set_r", "r": 0.5}, {"do": "go_to_step", "step": 55}):
        radii = float(send(explorer, **command)["ready"]["reading"].split()[2])
        apart = explorer.points["Z"][0] - explorer.points["A"][0]
        assert (explorer.scene.r, apart) == (0.5, pytest.approx(radii * 0.5, abs=0.003))
    assert send(explorer, "move", id=2, to=[4, 1])["ready"]["reading"] == ""


@pytest.mark.parametrize("name", READY_SCENES)
@pytest.mark.parametrize("rule", range(len(BUILT_IN)))
def test_every_ready_scene_plays_under_every_rule(name, rule):
    explorer = cv.Explorer.ready(name)
    assert not send(explorer, "set_rule", side=0, choice=rule)["error"]
    shown = send(explorer, "go_to_step", step=12)
    assert (shown["error"], shown["panes"][0]["problem"]) == ("", "")
    assert shown["ready"]["reading"]


def test_nu_and_the_box_go_and_return_with_their_rule():
    explorer = cv.Explorer([(1, 1), (2, 1)], rules={"name": "f_nu", "nu": (3, 1)})
    first = explorer.scene

    def choose(name):
        send(explorer, "set_rule", side=0, choice=list(BUILT_IN).index(name))
        return explorer.scene

    choose("voronoi")
    send(explorer, "set_box", box=[[0, 0], [4, 2]])
    assert list(explorer.weights) == pytest.approx([1.5 / 4, 2.5 / 4])
    assert choose("f_nu") == first
    explorer.move("B", (7, 1))
    assert choose("voronoi").box == ((0, 0), (7, 2))
    explorer = cv.Explorer([(1, 1)], box=[(0, 0), (3, 3)])
    assert choose("uniform").box == ((0, 0), (3, 3))


def test_a_figure_shows_only_what_it_is_asked_to():
    explorer = cv.Explorer(axioms="locality", controls=["clone", "r"])
    shown = send(explorer, "audit", seconds=60)
    assert ([a["key"] for a in shown["axioms"]], shown["controls"]) == (
        ["locality"],
        ["r", "clone"],
    )
    for wrong in ({"axioms": "fairness"}, {"controls": ["slider"]}):
        with pytest.raises(ValueError, match="must be one of"):
            cv.Explorer(**wrong)


def test_a_witness_opens_on_its_axiom():
    report = cv.check_axioms(lambda p: cv.cluster_average(p, 1), locality=2, box=[(0, 0), (8, 8)])
    shown = send(cv.Explorer(report["locality"].witness), "audit", seconds=0)
    (opened,) = [axiom for axiom in shown["axioms"] if axiom["key"] == shown["openAxiom"]]
    assert (opened["key"], opened["readings"][0]["status"]) == ("locality", "broken")


@pytest.mark.parametrize("kind", [cv.Explorer, cv.Darts, cv.LeaderboardExplorer])
def test_a_closed_widget_is_freed(kind):
    widget = kind()
    parts = [weakref.ref(widget), weakref.ref(widget.layout)]
    ipywidgets.VBox([widget]).close()
    widget.close()
    del widget
    gc.collect()
    assert [part() for part in parts] == [None, None]


def test_a_still_picture_keeps_its_size_and_its_settings():
    def drawn(name):
        points = {name: (0, 0), "B": (1, 0), "C": (1, 0)}
        figure = cv.Scene(points, r=0.725, rules={"name": "f_nu", "nu": (4, 1)}).plot()
        figure.draw_without_rendering()
        return figure.axes[0].get_position().width, [t.get_text() for t in figure.findobj(Text)]

    (usual, _), (width, texts) = drawn("A"), drawn("a long name " * 40)
    assert width > 0.75 * usual
    assert "Voting over all radii, α = 0.725, ν: large radii" in texts
    assert sum(bool(re.fullmatch(r"0\.\d{3}", text)) for text in texts) == 4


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
    send(board, "rank", gaps="available", by="borda")
    assert len(send(board, "attack", copies=5)["tasks"]) == 16 + 5
    options = {"by": "borda", "gaps": "available"}
    expected = cv.leaderboard(scores, weights=cv.task_weights(scores), **options)
    assert board.rankings["weighted rank"].to_dict() == expected["rank"].to_dict()
    send(board, "open_example", name="glue")
    assert len(board.weights) == 9


@pytest.mark.parametrize("shape", [(1, 1), (2, 1), (1, 3), (1000, 200)])
def test_the_leaderboard_widget_takes_any_shape(shape):
    board = cv.LeaderboardExplorer(pd.DataFrame(np.random.default_rng(0).random(shape)))
    assert (len(board.rankings), len(board.weights)) == shape
    assert "image/png" in board._repr_mimebundle_()[0]


def test_long_names_leave_a_plotted_scene_its_size():
    def width(name):
        figure = cv.Scene({name: (0, 0), "B": (2, 1)}, rules=["g_r", "voronoi"]).plot()
        figure.draw_without_rendering()
        return figure.axes[0].get_window_extent().width

    assert width("a very long name " * 12) > 0.95 * width("A")


def test_the_widgets_borda_ranks_are_those_of_leaderboard():
    scores = cv.load_example("glue")
    shown = cv.LeaderboardExplorer(scores, by="borda").rankings["plain rank"].dropna()
    assert shown.to_dict() == cv.leaderboard(scores, by="borda")["rank"].dropna().to_dict()
