import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import PretendPage, close
from scipy import stats
from scipy.spatial.distance import cdist

import cloneviz as cv
from cloneviz.cli import main
from cloneviz.leaderboards.tasks import TASK_RULES
from cloneviz.rules.rule import Failure, run_rule

TABLE = pd.DataFrame(np.random.default_rng(3).uniform(20, 80, (5, 6)), columns=list("pqrstu"))


def by_sparseness(points):
    votes = 1 / np.exp(-cdist(points, points)).sum(axis=1)
    return votes / votes.sum()


SQUARE = [(0, 0), (1, 1)]


@pytest.mark.parametrize("rule", [*TASK_RULES, by_sparseness])
def test_every_rule_weighs_tasks_as_it_weighs_points(rule):
    places = dict(zip(TABLE, [(0, 0), (0.3, 0), (0.3, 0), (1, 0.5), (4, 4), (4.5, 4)], strict=True))
    weights = cv.task_weights(TABLE, 0.8, rule=rule, embeddings=places)
    close(weights, cv.Explorer(places, r=0.8, rules=rule).weights, 1e-8)
    assert pickle.loads(pickle.dumps(weights)).space.rule == weights.space.rule

    why = cv.explain(TABLE, rule=rule)
    assert "unrelated tasks" in repr(why)
    assert len(why.plot().axes) == (2 if why.space.rule.length else 1)
    board = cv.LeaderboardExplorer(TABLE, rule=rule, tab="why")
    close(board.weights, why.weights, 0)
    for kind in ("html", "xlsx"):
        assert not PretendPage(board, kind).send(do="export", kind=kind)


@pytest.mark.parametrize("rule", ["diffusion", "cluster_average", "inverse_density", "uniform"])
def test_a_rule_that_needs_only_distances_takes_them(rule):
    unit = min(TABLE.std(ddof=0).max() / 2, 100 / 8)
    distances = TABLE.apply(lambda task: TABLE.sub(task, axis=0).std(ddof=0) / unit)
    given_distances = cv.task_weights(TABLE, 1.2, rule=rule, distances=distances)
    close(given_distances, cv.task_weights(TABLE, 1.2, rule=rule), 1e-7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "voronoi"}, "divides a box"),
        ({"rule": by_sparseness, "distances": np.zeros((6, 6))}, "needs the tasks' points"),
        ({"rule": lambda points: [1, 2]}, "your rule gave no weights for the tasks: it returned"),
        ({"rule": "uniform", "nu": stats.uniform()}, "averages over radii"),
    ],
)
def test_a_rule_that_makes_no_sense_for_tasks(options, message):
    with pytest.raises(ValueError, match=message):
        cv.task_weights(TABLE, **options)


def test_the_page_and_the_command_line_offer_diffusion():
    expected = cv.task_weights(TABLE, rule="diffusion")
    board = cv.LeaderboardExplorer(TABLE, rule=by_sparseness)
    page = PretendPage(board)
    assert not page.send(do="set_rule", name="diffusion")
    close(board.weights, expected, 0)
    assert (page.shown["length"], page.shown["choices"]["rules"][""]) == ("α", "by_sparseness")

    TABLE.rename(index="model {}".format).to_csv("scores.csv", index_label="model")
    assert main(["rank", "scores.csv", "--rule", "diffusion", "-o", "out.json"]) == 0
    tasks = json.loads(Path("out.json").read_bytes())["tasks"]
    close([x["weight"] for x in tasks], expected[[x["task"] for x in tasks]])


def test_a_rule_may_not_give_a_task_a_negative_weight():
    table = pd.DataFrame({"a": [1, 2, 4], "b": [4, 1, 2]})
    with pytest.raises(ValueError, match="your rule gave a negative weight to"):
        cv.task_weights(table, rule=lambda points: [-1, 2])


def test_a_rule_that_exits_fails_but_an_interrupt_passes_through():
    def interrupted(points):
        raise KeyboardInterrupt

    with pytest.raises(Failure, match=r"^it raised SystemExit$"):
        run_rule(lambda points: sys.exit(), np.array(SQUARE))
    with pytest.raises(KeyboardInterrupt):
        run_rule(interrupted, np.array(SQUARE))
