"""Groups, errors and chance levels; the doubts; and what a clone may not change."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from helpers import close
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import cloneviz as cv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
AGGREGATES = ["mean", "borda", "win_rate", "percentile", "g_factor"]
TABLE = pd.DataFrame({"a": [1, 2, 4], "a2": [1, 2, 4], "b": [4, 1, 2], "c": [2, 4, 1]}, list("xyz"))


def test_groups_share_equally_and_g_r_divides_each_share():
    close(
        cv.task_weights(TABLE, groups={"a": "c", "a2": "c", "b": "c"}), [1 / 8, 1 / 8, 1 / 4, 1 / 2]
    )
    with pytest.warns(UserWarning, match="'bb'.*spelling"):
        cv.task_weights(TABLE, groups={"a": 1, "bb": 1})
    for groups, message in [
        ({"no": 1}, "none of the tasks"),
        ({"a": ["b"]}, "one value"),
        ([1], "dict"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            cv.task_weights(TABLE, groups=groups)


def test_errors_make_noise_one_task_on_pythia():
    scores = cv.load_example("pythia")
    sizes = [
        float(x) * {"m": 1, "b": 1e3}[unit]
        for x, unit in (re.search(r"-([\d.]+)([mb])", name).groups() for name in scores.table.index)
    ]
    with pytest.warns(UserWarning, match="hendrycksTest.*noise"):
        bare = cv.task_weights(scores, errors=False, groups=False)
    assert bare[scores.groups == "MMLU"].sum() > 0.7
    assert cv.task_weights(scores)[scores.groups == "MMLU"].sum() == pytest.approx(1 / 9)
    weights = cv.task_weights(scores.table, errors=scores.errors.iloc[::-1, ::-1])
    assert weights[scores.groups == "MMLU"].sum() < 0.4
    assert stats.kendalltau(scores.table @ weights.to_series(), sizes)[0] > 0.9


@pytest.mark.parametrize(
    ("errors", "message"), [(-TABLE, "negative"), (TABLE.T, "nothing for"), (1, "DataFrame")]
)
def test_errors_that_do_not_fit(errors, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cv.task_weights(TABLE, errors=errors)


@pytest.mark.filterwarnings("ignore:.*of the weight goes to")
def test_groups_halve_what_a_real_flood_reverses():
    scores = cv.load_example("mteb")
    table, members = scores.table, scores.groups.index.groupby(scores.groups)
    balanced = [task for tasks in members.values() for task in tasks[:2]]

    def totals(tasks):
        return table[tasks].mean(axis=1), table[tasks] @ cv.task_weights(
            table[tasks], groups=scores.groups
        ).to_series()

    before = totals(balanced)
    floods = [totals(list({*balanced, *tasks})) for tasks in members.values() if len(tasks) > 4]
    plain, grouped = np.mean(
        [[1 - a.corr(b, "kendall") for a, b in zip(before, x, strict=True)] for x in floods], axis=0
    )
    assert grouped <= plain / 2


def test_chance_becomes_zero():
    table = pd.DataFrame({"quiz": [0.25, 0.625], "coin": [1, 0.5], "free": [0.3, 0.3]})
    for top in (1, 100):
        ranking = cv.leaderboard(top * table, chance={"quiz": top / 4, "coin": top / 2})
        close(ranking["score"], [top * 1.3 / 3, top * 0.8 / 3])
    with pytest.warns(UserWarning, match="same units"):
        cv.leaderboard(100 * table, chance={"quiz": 0.25})
    with pytest.raises(ValueError, match="from 0 to 1"):
        cv.leaderboard(table, chance={"quiz": 25})


def test_one_scale_that_decides_a_mean_is_doubted():
    table = pd.DataFrame({"a": [81, 70, 52], "b": [78, 64, 49], "arcade": [1400, 1520, 1710]})
    with pytest.warns(UserWarning, match="'arcade' decides.*by='borda'") as caught:
        assert str(cv.leaderboard(table).attrs["notes"][-1]).startswith("The scale")
    assert caught[0].filename == __file__
    assert cv.leaderboard(table, by="borda").index[0] == 0


@pytest.mark.parametrize("by", AGGREGATES)
@pytest.mark.parametrize("task", ["HellaSwag", "GSM8K"])
def test_a_clone_that_keeps_its_familys_weight_changes_nothing(by, task):
    table = cv.load_example("openllm").table
    weights = dict(zip(table, [3, 2, 1, 4, 2, 1], strict=True))
    split = weights | {task: 0.3 * weights[task], "copy": 0.7 * weights[task]}
    after = cv.leaderboard(table.assign(copy=table[task]), by=by, weights=split)
    pd.testing.assert_frame_equal(after, cv.leaderboard(table, by=by, weights=weights), rtol=1e-7)


def test_a_near_clone_does_not_capture_the_general_factor():
    table = cv.load_example("openllm").table
    copy = np.random.default_rng(0).normal(table["HellaSwag"], 0.05 * table["HellaSwag"].std())
    split = dict.fromkeys(table, 2) | {"HellaSwag": 1, "copy": 1}
    after = cv.leaderboard(table.assign(copy=copy), by="g_factor", weights=split)["rank"]
    assert after.corr(cv.leaderboard(table, by="g_factor")["rank"]) > 0.99


@given(st.integers(0, 999))
def test_the_win_rate_is_the_share_of_pairs_won(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((6, 4)) < 0.3, np.nan, rng.integers(4, size=(6, 4)))
    values[0] = values[:, 0] = 1
    weights, duels = rng.random(4), np.sign(values[:, None] - values) / 2 + 0.5
    duels[range(6), range(6)] = np.nan
    expected = np.nansum(duels * weights, axis=(1, 2)) / (~np.isnan(duels) * weights).sum(
        axis=(1, 2)
    )
    found = cv.leaderboard(
        pd.DataFrame(values), by="win_rate", gaps="available", weights=pd.Series(weights)
    )
    close(found["score"].sort_index(), expected, 1e-8)


def test_saved_weights_follow_repeated_names_by_their_columns():
    old = pd.DataFrame([[9, 1, 9], [8, 5, 7], [2, 3, 1]], list("xyz"), ["t", "t", "u"])
    weights = cv.task_weights(old)
    weights.save("w.json")
    new = pd.concat([old, pd.DataFrame([[0, 30, 0]], ["new"], old.columns)])
    with pytest.warns(UserWarning, match="column order"):
        ranking = cv.leaderboard(new, weights=cv.Weights.load("w.json"))
    close(ranking["score"][new.index], new.to_numpy() @ weights.values)


def test_saved_weights_and_a_lost_task():
    weights = {"a": 1, "a2": 1, "b": 2, "c": 4}
    with pytest.raises(ValueError, match="missing_tasks='drop'"):
        cv.leaderboard(TABLE.drop(columns="c"), weights=weights)
    ranking = cv.leaderboard(TABLE.drop(columns="c"), weights=weights, missing_tasks="drop")
    assert ranking.loc["x", "score"] == pytest.approx(2.5)
    assert "50.0%" in repr(ranking)


@pytest.mark.slow
def test_resampling_keeps_only_the_tails():
    table = pd.DataFrame(np.random.default_rng(0).random((2000, 3)))
    cv.leaderboard(table)  # Loads what is imported on first use.
    tracemalloc.start()
    cv.leaderboard(table, resamples=2000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6  # All the ranks would take 32 MB.
