import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import TWO_CLUSTERS
from scipy import stats

import cloneviz as cv


def algorithm_1(points, r, **effort):
    return cv.g_r(points, r, method="naive", **effort)


@pytest.mark.slow
def test_a_sound_estimator_passes_at_the_monte_carlo_rate():
    result = cv.validate(algorithm_1, dimensions=[3])
    assert result.passed
    assert result.table["rate"].between(-0.75, -0.3).all()
    assert (result.table["error"] < result.table["bound"]).all()
    assert result.table["coverage"].mean() > 0.93
    assert len(result.plot().axes) == 3


@pytest.mark.slow
def test_flattening_to_a_plane_is_exposed_beyond_the_plane():
    def flattening(points, r, **effort):
        axes, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        return algorithm_1((axes * spread)[:, :2], r, **effort).values

    biased = cv.validate(flattening, samples=[1024]).table.groupby("dimension")["biased"].any()
    assert biased.to_dict() == {2: False, 3: True, 10: True}


def test_narrow_error_bars_are_exposed():
    def boastful(points, r, **effort):
        weights = algorithm_1(points, r, **effort)
        return cv.Weights(weights.values, error=weights.error / 4)

    result = cv.validate(boastful, scenes={"mine": (TWO_CLUSTERS, 1)}, dimensions=[1, 2])
    assert "too narrow" in repr(result)
    assert not result.table["biased"].any()


def test_estimators_of_f_nu():
    def fast(points, r, **effort):
        return cv.f_nu(points, r, method="sobol", **effort)

    options = {"rule": "f_nu", "dimensions": [2], "samples": [1024]}
    assert cv.validate(fast, **options).passed
    assert not cv.validate(algorithm_1, **options).passed


def test_a_failing_estimator_is_named_with_its_case():
    with pytest.raises(ValueError, match=r"'two clusters' in dimension 2.*shape \(1,\)"):
        cv.validate(lambda points, r, samples, seed: [1])


def test_an_estimator_that_ignores_its_samples_is_exposed():
    def lazy(points, r, samples, seed):
        return algorithm_1(points, r, samples=100, seed=seed)

    assert "Not converging" in repr(cv.validate(lazy, dimensions=[2]))


@pytest.mark.slow
def test_several_estimators_side_by_side():
    def fast(points, r, **effort):
        return cv.g_r(points, r, method="sobol", **effort).values

    result = cv.validate({"plain": algorithm_1, "fast": fast}, dimensions=[2, 3], runs=10)
    assert repr(result).splitlines() == [
        f"{x}: No fault found in 24 cases." for x in ("plain", "fast")
    ]
    rmse = result.table.groupby("estimator")["rmse"].mean()
    assert rmse["fast"] < rmse["plain"]
    assert len(result.runs) == 480
    assert result.runs["seconds"].min() > 0
    assert all(panel.lines and panel.collections for panel in result.plot().axes)
    figure, axes = plt.subplots(1, 2)
    assert result.plot(axes) is figure
    with pytest.raises(ValueError, match="2 columns"):
        result.plot(axes[0])


def test_the_users_own_reference_values():
    simplex = np.eye(5)  # No exact route takes it, but symmetry gives its weights.
    assert cv.validate(algorithm_1, scenes={"simplex": (simplex, 1, [0.2] * 5)}).passed
    wrong = [0.23, 0.17, 0.2, 0.2, 0.2]
    assert not cv.validate(algorithm_1, scenes={"simplex": (simplex, 1, wrong)}).passed
    with pytest.raises(ValueError, match="Give your own"):
        cv.validate(algorithm_1, scenes={"simplex": (simplex, 1)})


@pytest.mark.slow
def test_any_density():
    def fast(points, r, **effort):
        return cv.f_nu(points, r, nu, method="sobol", **effort)

    nu, options = stats.expon(scale=0.1), {"rule": "f_nu", "dimensions": [3], "samples": [1024]}
    assert cv.validate(fast, nu=nu, **options).passed
    assert not cv.validate(fast, **options).passed
