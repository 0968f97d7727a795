from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cloneviz as cv

# Diversity and the best τ known, both computed independently of this package.
KNOWN = [
    ("glue", "cardinal", 0.158902, 0.121123),
    ("superglue", "cardinal", 0.136871, 0.142857),
    ("mmlu", "cardinal", 0.532768, 0.343092),
    ("openllm", "cardinal", 0.816504, 0.495145),
    ("bigcode", "ordinal", 0.067596, 0.035714),
    ("heim-quality-auto", "ordinal", 0.818241, 0.236477),
    ("helm-calibration", "ordinal", 0.76171, 0.622583),
]


def distance(old, new):
    return (1 - stats.kendalltau(old.round(9), new[old.index].round(9)).statistic) / 2


def win_rates(table):
    wins = (table.to_numpy()[:, None] > table.to_numpy()).sum(axis=2)
    common = table.notna().to_numpy(float) @ table.notna().to_numpy(float).T
    return pd.Series((wins / np.maximum(common, 1)).mean(axis=1), index=table.index)


@pytest.mark.parametrize(("name", "kind", "diversity", "tau"), KNOWN)
@pytest.mark.slow
def test_known_values_with_a_witness_that_replays(name, kind, diversity, tau):
    table = cv.load_example(name).table
    assert cv.diversity(table) == pytest.approx(diversity, abs=1e-6)
    found = cv.sensitivity(table, kind)
    assert found.kendall_distance >= tau - 1e-6
    if kind == "cardinal":
        old, new = table.mean(axis=1), cv.leaderboard(table, weights=found.witness)["score"]
        mixture = found.witness.to_series() * table.std()
        p = mixture / mixture.sum() * (1 + table.shape[1] / 99) - 1 / 99
        assert p.min() >= -1e-12
    else:
        best = list(win_rates(table).nlargest(len(table) // 5).index)
        old, new = win_rates(table.loc[best]), win_rates(table.loc[best + found.witness])
    assert distance(old, new) == pytest.approx(found.kendall_distance)


@pytest.mark.parametrize("seed", range(3))
def test_an_exact_ordinal_result_is_the_best_of_all_subsets(seed):
    table = pd.DataFrame(np.random.default_rng(seed).random((10, 7)))
    found = cv.sensitivity(table, "ordinal", top=4)
    best, rest = list(found.ranks.index), table.index.difference(found.ranks.index)
    old = win_rates(table.loc[best])
    pools = (table.loc[[*best, *rest[list(mask)]]] for mask in product([False, True], repeat=6))
    assert found.exact
    assert found.kendall_distance == pytest.approx(
        np.nanmax([distance(old, win_rates(p)) for p in pools])
    )


@pytest.mark.parametrize("kind", ["cardinal", "ordinal"])
def test_tasks_that_agree_cannot_be_moved(kind):
    table = pd.DataFrame(np.outer(np.arange(40), [1, 2, 3]))
    found = cv.sensitivity(table, kind)
    assert (cv.diversity(table), found.kendall_distance, found.mrc, found.exact) == (0, 0, 0, True)


def test_a_larger_epsilon_allows_less():
    found = cv.sensitivity(cv.load_example("openllm"), epsilon=0.5)
    assert 0.1 < found.kendall_distance < 0.2
    assert "lower bound" in repr(found)


def test_what_sensitivity_refuses():
    with pytest.raises(ValueError, match="gaps"):
        cv.sensitivity(cv.load_example("helm-accuracy"))
    with pytest.raises(ValueError, match="top="):
        cv.sensitivity(pd.DataFrame(np.eye(4)), "ordinal")
