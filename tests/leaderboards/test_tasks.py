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


def gains_of_copies(name, noise):
    """What twenty copies of a light, a heavy and some other tasks keep of the mean's gain."""
    table, rng = cv.load_example(name).table, np.random.default_rng(0)
    weights, n = cv.task_weights(table).to_series(), table.shape[1]
    for task in weights.sort_values().index[np.linspace(0, n - 1, 5).astype(int)]:
        spread = noise * table[task].std()
        copies = {f"copy {k}": table[task] + rng.normal(0, spread, len(table)) for k in range(20)}
        family = cv.task_weights(table.assign(**copies)).to_series()[[task, *copies]].sum()
        yield (family - weights[task]) / (21 / (n + 20) - 1 / n)


@pytest.mark.filterwarnings("ignore:.*hardly agree")
@pytest.mark.parametrize("name", ["mmlu", "bbh", "mteb", "heim-quality-human"])
def test_exact_copies_gain_little(name):
    assert max(gains_of_copies(name, 0)) <= (0.10 if name in ("mmlu", "bbh") else 0.12)


@pytest.mark.filterwarnings("ignore:.*hardly agree")
@pytest.mark.parametrize("name", ["mmlu", "bbh"])
def test_noisy_copies_of_a_typical_task_gain_little(name):
    gains = list(gains_of_copies(name, 0.1))
    assert np.median(gains) <= 0.22
    assert max(gains) < 0.5  # The widest task is the easiest to copy with noise.


@pytest.mark.filterwarnings("ignore:.*hardly agree")
def test_the_default_weights_beat_the_mean_on_guessed_tasks_and_on_twins():
    pythia, mteb = cv.load_example("pythia"), cv.load_example("mteb").table
    assert cv.task_weights(pythia.table)[pythia.groups == "MMLU"].sum() < 0.8
    singles = [task for task in mteb if not task.endswith(".v2")]
    before, gains = cv.task_weights(mteb[singles]), []
    for pair in ([task, f"{task}.v2"] for task in singles if f"{task}.v2" in mteb):
        gains.append(cv.task_weights(mteb[[*singles, pair[1]]])[pair].sum() - before[pair[0]])
    assert np.mean(gains) < 2 / 57 - 1 / 56


@pytest.mark.parametrize(
    ("columns", "places"),
    [
        ([[50, 58], [70, 72], [9, 9]], [2, 0.5, 0]),  # The unit is half the widest spread, 2.
        ([[0, 100], [0.25, 0.5]], [4, 1]),  # Here it is an eighth of each scale.
        ([[50, 58], [1000, 1300], [52, 50]], [2, 1, -0.5]),  # Ratings have a unit of their own.
    ],
)
def test_with_two_models_the_tasks_lie_on_a_line_at_their_spreads(columns, places):
    weights = cv.task_weights(pd.DataFrame(columns).T, r=2)
    assert_allclose(weights.values, cv.g_r(np.outer(places, [-1, 1]) / 2**0.5, 2), atol=1e-9)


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
