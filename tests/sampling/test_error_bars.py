"""Each result lies within its own error, on the scenes where that is hardest."""

from functools import partial

import numpy as np
import pytest
from helpers import TWO_CLUSTERS
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cloneviz as cv

METHODS = [(cv.g_r, "sobol"), (cv.g_r, "naive")]
METHODS += [(cv.f_nu, "sobol"), (cv.f_nu, "naive"), (cv.f_nu, "reuse")]
every_method = pytest.mark.parametrize(("rule", "method"), METHODS)
SCENES = {
    "clusters": np.vstack([TWO_CLUSTERS, TWO_CLUSTERS[1]]),
    "barely": [(0, 0), (1.97, 0), (9, 0)],
    "deeply": np.vstack([TWO_CLUSTERS / 100, [(5, 5)]]),
}


FOUR = [(0, 0), (0.5, 0), (1, 1), (5, 0)]


def coverage(estimate, truth, runs=150):
    found = (estimate(seed=seed) for seed in range(runs))
    return np.mean([(np.abs(w - truth) <= w.error + truth.error).all() for w in found])


def histogram(masses, edges):
    return stats.rv_histogram((masses, edges), density=False)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["sobol", "naive", "reuse"])
@pytest.mark.parametrize(
    "nu",
    [
        histogram([99, 0, 1], [0, 0.1, 3, 6]),
        histogram([50, 0, 2, 0, 48], [0, 0.01, 1, 2, 800, 900]),
    ],
)
def test_bars_cover_rare_radii(method, nu):
    weigh = partial(cv.f_nu, FOUR, nu.support()[1], nu)
    assert coverage(partial(weigh, method=method), weigh()) >= 0.93


@pytest.mark.parametrize("method", ["sobol", "naive"])
@pytest.mark.parametrize("points", [[0] * 20 + [0.003, 9], [*np.arange(20) * 1e-6, 0.004, 9]])
@pytest.mark.slow
def test_bars_cover_a_thin_crescent_beside_a_family(points, method):
    assert coverage(partial(cv.g_r, points, 1, method=method), cv.g_r(points, 1)) >= 0.93


def tight_family(size, spread, dimension=2):
    family = np.random.default_rng(0).normal(0, spread, (size, dimension))
    return np.vstack([family, np.outer([1, 5], np.eye(1, dimension))])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("points", "norm", "samples"),
    [
        *[(tight_family(30, 1e-3), norm, 4096) for norm in (2, 1, np.inf)],
        *[(tight_family(12, 1e-4), norm, None) for norm in (2, 1, np.inf)],
        (tight_family(30, 4e-3, dimension=3), 2, 1024),
    ],
)
def test_bars_cover_a_tight_family_in_every_norm(points, norm, samples):
    weigh = partial(cv.g_r, points, 1, norm=norm)
    assert coverage(partial(weigh, method="sobol", samples=samples), weigh(), 100) >= 0.93


@pytest.mark.parametrize("norm", [1, np.inf])
def test_clones_that_no_sample_can_part_get_narrow_bars_in_the_other_norms(norm):
    weigh = partial(cv.g_r, tight_family(30, 1e-7)[:30], 1, norm=norm)
    found = weigh(method="sobol", samples=1024, seed=0)
    assert (np.abs(found - weigh()) <= found.error).all()
    assert found.error.max() < 1e-6


@pytest.mark.parametrize("points", [[0, 1.5, 9], [0, 0.4, 9], FOUR])
def test_two_darts_cover(points):
    estimate = partial(cv.g_r, points, 1, method="naive", samples=2)
    assert coverage(estimate, cv.g_r(points, 1), 400) >= 0.93


@pytest.mark.slow
@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from(["sobol", "naive"]), st.sampled_from([3, 64, 1024]))
def test_bars_cover_random_families(seed, method, samples):
    rng = np.random.default_rng(seed)
    d, sizes = rng.integers(1, 4), rng.choice([1, 1, 3, 12], 4)
    founders = np.cumsum(rng.normal(size=(4, d)) * 10 ** rng.uniform(-3, 0.3, (4, 1)), axis=0)
    points = founders.repeat(sizes, axis=0)
    points += rng.normal(size=points.shape) * rng.choice([0, 1e-6, 1e-3])
    estimate = partial(cv.g_r, points, 1, method=method, samples=samples)
    assert coverage(estimate, cv.g_r(points, 1), 200) >= 0.93


@pytest.mark.slow
def test_balls_that_stop_by_themselves_cover():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(size=(260, 2)) * rng.uniform(0.1, 1, (260, 1)), [(50, 0)] * 2])
    estimate = partial(cv.g_r, points[[*range(262), 0, 0]], 2, method="sobol", tol=3e-4)
    first = estimate(seed=0)
    assert first.samples > 4096
    assert first.error.max() <= 3e-4
    assert coverage(estimate, cv.g_r(points[[*range(262), 0, 0]], 2), 30) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("norm", [2, np.inf])
def test_algorithm_1s_bars_cover_a_crowd_after_few_samples(norm):
    k = np.arange(1, 41)[:, None]
    points = np.vstack([0.015 * k * np.hstack([np.cos(2.4 * k), np.sin(2.4 * k)]), [(9, 0)]])
    estimate = partial(cv.g_r, points, 1, norm=norm, method="naive", samples=64)
    assert coverage(estimate, cv.g_r(points, 1, norm=norm)) >= 0.93


@every_method
@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.slow
def test_error_bars_cover_without_being_too_wide(rule, method, scene):
    truth = rule(SCENES[scene], 1).values
    runs = [rule(SCENES[scene], 1, method=method, samples=1024, seed=s) for s in range(200)]
    worst = np.array([(np.abs(w.values - truth) / w.error).max() for w in runs])
    assert np.mean(worst <= 1) >= 0.93
    assert np.quantile(worst, 0.95) >= 0.5
