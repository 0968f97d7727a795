import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cloneviz as cv

TABLE = pd.DataFrame({"a": [90, 80, 80, 10], "b": [20, 60, 40, 50]}, index=list("wxyz"))


def shuffled(table):
    return table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)


@pytest.mark.parametrize("name", ["mmlu", "bbh"])
@pytest.mark.parametrize(("noise", "most"), [(0, 0.10), (0.1, 0.22)])
def test_twenty_copies_gain_little(name, noise, most):
    table, rng = cv.load_example(name).table, np.random.default_rng(0)
    weights, n = cv.task_weights(table).to_series(), table.shape[1]
    for task in weights.sort_values().index[:: n // 4]:
        spread = noise * table[task].std()
        copies = {f"copy {k}": table[task] + rng.normal(0, spread, len(table)) for k in range(20)}
        family = cv.task_weights(table.assign(**copies)).to_series()[[task, *copies]].sum()
        assert family - weights[task] <= most * (21 / (n + 20) - 1 / n)


def test_tasks_lie_at_their_correlation_distance():
    table = cv.load_example("glue").table
    distances = np.sqrt((2 * (1 - table.corr())).clip(lower=0))
    own = cv.task_weights(table, 1, rule="class_uniform", distances=shuffled(distances))
    assert_allclose(
        cv.task_weights(table * np.arange(1, 10) + 5, rule="class_uniform"), own, atol=1e-7
    )


@pytest.mark.parametrize("rule", ["g_r", "f_nu", "class_uniform"])
def test_order_never_changes_a_weight(rule):
    table = cv.load_example("helm-accuracy").table
    first, second = (cv.task_weights(t, rule=rule).to_series() for t in (table, shuffled(table)))
    assert first.to_dict() == second.to_dict()


def test_gaps_constants_and_flips_are_reported():
    table = TABLE.assign(c=0.1, d=[1, np.nan, 2, 3])
    weights = cv.task_weights(cv.Scores(table, table * [-1, 1, 1, 1]))
    assert weights.values.min() > 0
    assert [note.split("'")[1] for note in weights.notes[1:4]] == ["d", "c", "a"]


def test_own_embeddings():
    table = TABLE.assign(c=1)
    weights = cv.task_weights(table, 1, embeddings={"c": 1, "a": 0, "b": 1})
    assert weights.to_series().to_dict() == pytest.approx({"a": 4 / 9, "b": 5 / 18, "c": 5 / 18})
    for options, message in [
        ({"embeddings": [0, 1, 1]}, "set r="),
        ({"r": 1, "embeddings": {"a": 0}}, "lack the tasks"),
        ({"r": 1, "distances": np.zeros((3, 3))}, "class_uniform"),
    ]:
        with pytest.raises(ValueError, match=message):
            cv.task_weights(table, **options)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda weights: pickle.loads(pickle.dumps(weights))]
)
def test_a_copy_of_task_weights_remembers_where_the_tasks_lie(copied):
    weights = cv.task_weights(TABLE.assign(c=[85, 85, 70, 20]), r=1.5)
    again = copied(weights)
    pd.testing.assert_series_equal(again, weights)
    assert cv.explain(TABLE.assign(c=[85, 85, 70, 20]), again).settings["r"] == 1.5


def test_task_weights_keep_their_labels_through_arithmetic():
    table = TABLE.assign(c=[85, 85, 70, 20])
    weights = cv.task_weights(table, r=1.5)
    assert_allclose(table[["b", "c", "a"]] @ (weights / sum(weights)), table @ weights.values)
    assert type(weights[["a", "b"]]) is pd.Series


def test_a_task_may_be_called_space():
    table = TABLE.assign(c=[85, 85, 70, 20]).set_axis(["space", "b", "b"], axis=1)
    weights = cv.task_weights(table)
    assert weights["space"] == weights.values[0]
    # Saved weights have no geometry, and the task must not be mistaken for one.
    weights.save("weights.json")
    ranking = cv.leaderboard(table, weights=cv.Weights.load("weights.json"))
    assert_allclose(ranking["score"][table.index], table.to_numpy() @ weights.values)
