import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit

import cloneviz as cv

AGGREGATES = ["mean", "borda", "win_rate", "percentile", "g_factor"]
TABLE = pd.DataFrame({"a": [90, 80, 80, 10], "b": [20, 60, 40, 50]}, index=list("wxyz"))


def shuffled(table):
    return table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)


@pytest.mark.parametrize("by", AGGREGATES)
@pytest.mark.slow
def test_order_never_changes_a_rank_even_with_repeated_names(by):
    table = cv.load_example("openllm").table.rename(index=lambda name: name.removesuffix(" (2)"))
    assert not table.index.is_unique
    first, second = (
        cv.leaderboard(t, by=by, weights=cv.task_weights(t), resamples=4)
        for t in (table, shuffled(table))
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize(
    ("by", "ties", "expected"),
    [
        ("mean", "average", [55, 70, 60, 30]),
        ("borda", "average", [5, 3.5, 5.5, 6]),
        ("borda", "min", [5, 3, 5, 6]),
        ("win_rate", "min", [3 / 6, 4.5 / 6, 2.5 / 6, 2 / 6]),
        ("percentile", "average", stats.norm.cdf(stats.zscore(TABLE, ddof=1)).mean(axis=1)),
    ],
)
def test_aggregates_by_hand(by, ties, expected):
    ranking = cv.leaderboard(TABLE, by=by, ties=ties)
    assert_allclose(ranking["score"][list("wxyz")], expected)
    assert (ranking.index[0], ranking["rank"].iloc[0]) == ("x", 1)


@pytest.mark.parametrize("by", AGGREGATES[:4])
def test_a_weight_of_two_is_a_task_counted_twice(by):
    weighted = cv.leaderboard(TABLE, by=by, weights={"b": 2, "a": 1})
    doubled = cv.leaderboard(TABLE.assign(c=TABLE["b"]), by=by)
    assert_allclose(weighted["score"] * (1.5 if by == "borda" else 1), doubled["score"])


def test_scores_within_rounding_tie():
    table = pd.DataFrame({"a": [0.1 + 0.2, 0.3, 0.3 - 9e-9, 0.3 - 1e-7]})
    for by in ("mean", "borda"):
        assert cv.leaderboard(table, by=by, ties="min")["rank"].tolist() == [1, 1, 1, 4]


def test_a_partial_mean_is_never_silently_ranked():
    table = TABLE.astype(float)
    table.loc["w", "b"] = np.nan
    ranking = cv.leaderboard(table)
    assert ranking.index[-1] == "w"
    assert np.isnan(ranking.loc["w", "rank"])
    assert "a model with a gap is listed last" in repr(ranking.head(2))
    assert cv.leaderboard(table, gaps="available").loc["w"].tolist() == [90, 1, 1]
    assert cv.leaderboard(table, gaps="worst").loc["w", "score"] == 65


def test_saved_weights_rank_a_later_table_without_reordering_old_models():
    table = cv.load_example("bbh").table
    cv.task_weights(table[5:]).save("weights.json")
    weights = cv.Weights.load("weights.json")
    for options in ({}, {"by": "percentile", "reference": table[5:]}):
        old, new = (
            cv.leaderboard(t, weights=weights, **options) for t in (table[5:], shuffled(table))
        )
        assert [name for name in new.index if name in old.index] == list(old.index)
    with pytest.raises(ValueError, match="lack the tasks 'New'"):
        cv.leaderboard(table.assign(New=1), weights=weights)


@pytest.mark.parametrize("by", AGGREGATES)
@pytest.mark.slow
def test_rank_intervals_follow_the_rule_and_the_weights(by):
    pinned = cv.leaderboard(TABLE, by=by, weights={"a": 0, "b": 1}, resamples=10)
    assert pinned["rank_low"].tolist() == pinned["rank_high"].tolist() == [1, 2, 3, 4]
    assert list(pinned.index) == list("xzyw")
    loose = cv.leaderboard(TABLE, by=by, resamples=40)
    assert loose.loc["w", "rank_high"] - loose.loc["w", "rank_low"] >= 1


def test_the_general_factor_recovers_simulated_abilities():
    rng = np.random.default_rng(0)
    g, precision = rng.normal(size=150), np.geomspace(8, 200, 25)
    mean = expit(g[:, None] + rng.normal(0, 0.7, 25))
    table = pd.DataFrame(rng.beta(mean * precision, (1 - mean) * precision))
    fit = cv.leaderboard(
        100 * table.mask(rng.random(table.shape) < 0.1), by="g_factor", gaps="available"
    )
    fit = fit.sort_index()
    assert 0.8 < ((fit["score"] - (g - g.mean())) / fit["std_error"]).std() < 1.2
    table[0] -= 1  # The same task as an error rate, flipped.
    plain = cv.leaderboard(table.abs().assign(**{"x": 1 + table[0]}).drop(columns=0), by="g_factor")
    assert_allclose(cv.leaderboard(table, by="g_factor")["score"], plain["score"], atol=1e-6)
    for unclear in (TABLE * 2, TABLE * [1, 0.01]):
        with pytest.raises(ValueError, match="bounds="):
            cv.leaderboard(unclear, by="g_factor")
    assert cv.leaderboard(TABLE * 2, by="g_factor", bounds=(0, 200)).index[0] == "x"


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (TABLE.reset_index(), "names in the index"),
        (TABLE.replace(90, np.inf), "model 'w' has inf for task 'a'"),
        (TABLE.assign(d=pd.Timestamp("2024")), "'d' holds times"),
        (TABLE[:0], "empty"),
        (TABLE.to_numpy(), "DataFrame"),
    ],
)
def test_bad_tables(scores, message):
    for function in (cv.leaderboard, cv.task_weights, cv.diversity, cv.sensitivity):
        with pytest.raises((ValueError, TypeError), match=message):
            function(scores)
