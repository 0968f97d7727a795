import numpy as np
import pytest
from helpers import TWO_CLUSTERS, embedded

import cloneviz as cv
from cloneviz.sampling.algorithms import approx_union
from cloneviz.sampling.sample_size import union_tests


@pytest.mark.slow
def test_algorithm_2():
    points = dict(zip("abcde", embedded(TWO_CLUSTERS, 3), strict=True))
    runs = [cv.single_weight(points, 1, "b", samples=256, seed=seed) for seed in range(100)]
    assert runs[0].labels == ("b",)
    assert np.mean([abs(float(w) - 0.1327902138) <= w.error[0] for w in runs]) >= 0.93
    assert cv.single_weight(points, 1, -1, seed=0).error[0] <= 0.01
    with pytest.raises(ValueError, match="element"):
        cv.single_weight(points, 1, "z")


def test_the_budget_of_approx_union_succeeds_three_times_in_four():
    rng, union = np.random.default_rng(0), sum(c.area for c in cv.cells(TWO_CLUSTERS, 1)) / np.pi
    estimates = [approx_union(TWO_CLUSTERS, 1, union_tests(5, 0.2), rng) for _ in range(60)]
    assert np.mean(np.abs(np.divide(estimates, union) - 1) <= 0.2) >= 0.75
    assert np.mean(estimates) == pytest.approx(union, rel=0.01)


def test_sample_sizes():
    assert cv.sample_size(2, 0.1, 4 / np.e**2).per_ball == 225  # 9 / 0.08 × 2
    theorem_4 = cv.sample_size(10, 0.05, 0.05, algorithm=3)
    assert theorem_4.total == pytest.approx(2.8e11, rel=0.01)
    assert cv.sample_size(10, 0.05, 0.05, algorithm=4).total * theorem_4.repeats == theorem_4.total
    assert cv.sample_size(10, 0.05, 0.05, algorithm=2)[:2] == (3684, 30)
