import numpy as np
import pandas as pd
import pytest
from helpers import PretendPage

import cloneviz as cv


def test_the_leaderboard_widget_matches_the_functions():
    scores = cv.load_example("helm-accuracy")
    board = cv.LeaderboardExplorer(scores)
    page = PretendPage(board)
    page.send(do="rank", gaps="available", by="borda")
    for copies in (3, 5):
        page.send(do="attack", copies=copies, gesture="one pull")
    assert len(page.shown["tasks"]) == 16 + 5
    for _ in range(2):  # A message that is sent again counts once.
        page.send(do="undo", number=4)
    assert len(page.shown["tasks"]) == 16
    options = {"by": "borda", "gaps": "available"}
    expected = cv.leaderboard(scores, weights=cv.task_weights(scores), **options)
    assert board.rankings["weighted rank"].to_dict() == expected["rank"].to_dict()
    page.send(do="open_example", name="glue")
    assert len(board.weights) == 9


@pytest.mark.parametrize("shape", [(1, 1), (2, 1), (1, 3), (1000, 200)])
def test_the_leaderboard_widget_takes_any_shape(shape):
    board = cv.LeaderboardExplorer(pd.DataFrame(np.random.default_rng(0).random(shape)))
    assert (len(board.rankings), len(board.weights)) == shape
    assert "image/png" in board._repr_mimebundle_()[0]


def test_the_widgets_borda_ranks_are_those_of_leaderboard():
    scores = cv.load_example("glue")
    shown = cv.LeaderboardExplorer(scores, by="borda").rankings["plain rank"].dropna()
    assert shown.to_dict() == cv.leaderboard(scores, by="borda")["rank"].dropna().to_dict()


def test_choosing_a_model_to_explain_leaves_the_attack_alone():
    page = PretendPage(cv.LeaderboardExplorer("bbh", tab="why"))
    page.send(do="attack", copies=10)
    before = page.shown
    assert not page.send(do="select_model", model="GPT-4")
    assert page.shown["why"]["model"] == "GPT-4" != before["attack"]["model"]
    assert all(page.shown[key] == before[key] for key in ("attack", "models", "weights"))


def test_the_widget_ranks_any_scale_by_the_general_factor():
    table = cv.load_example("vtab").table * 7
    page = PretendPage(board := cv.LeaderboardExplorer(table))
    assert not page.send(do="rank", by="g_factor")
    expected = cv.leaderboard(table, by="g_factor", bounds="observed")["rank"]
    assert board.rankings["plain rank"].to_dict() == expected.to_dict()
    assert any("its own scores" in note["text"] for note in page.shown["notes"])


@pytest.mark.parametrize(
    ("options", "tabs"),
    [
        ({}, ["ranking", "tasks", "why", "table"]),
        ({"controls": ["why", "tasks", "weigh_by"]}, ["tasks", "why"]),
        ({"controls": "r", "tab": "why"}, ["why"]),
        ({"controls": "upload"}, ["ranking", "table"]),
    ],
)
def test_controls_choose_the_tabs(options, tabs):
    shown = PretendPage(cv.LeaderboardExplorer("vtab", **options)).shown
    assert (shown["tabs"], shown["tab"]) == (tabs, tabs[0])


def test_an_unknown_control_is_refused():
    with pytest.raises(ValueError, match="'weigh_by'"):
        cv.LeaderboardExplorer("vtab", controls=["weigh by"])
