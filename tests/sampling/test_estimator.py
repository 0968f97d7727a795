import tracemalloc
from functools import partial

import numpy as np
import pytest
from helpers import TWO_CLUSTERS
from scipy import stats

import cloneviz as cv

FOUR = [(0, 0), (0.5, 0), (1, 1), (5, 0)]


METHODS = [(cv.g_r, "sobol"), (cv.g_r, "naive")]
METHODS += [(cv.f_nu, "sobol"), (cv.f_nu, "naive"), (cv.f_nu, "reuse")]
every_method = pytest.mark.parametrize(("rule", "method"), METHODS)
SCENES = {
    "clusters": np.vstack([TWO_CLUSTERS, TWO_CLUSTERS[1]]),
    "barely": [(0, 0), (1.97, 0), (9, 0)],
    "deeply": np.vstack([TWO_CLUSTERS / 100, [(5, 5)]]),
}


@every_method
@pytest.mark.slow
def test_the_contract(rule, method):
    points = dict(zip("abcde", TWO_CLUSTERS, strict=True))
    run = partial(rule, points, 1, method=method)
    weights = run(seed=3)
    assert (weights.method, weights.labels, weights.converged) == (method, tuple("abcde"), True)
    assert weights.error.max() <= 0.05 / 5
    assert weights.values.sum() == pytest.approx(1)
    assert list(weights) == list(run(seed=np.random.default_rng(3))) != list(run(seed=4))
    for samples in (1, 7, 1000):
        few = run(samples=samples, seed=0)
        assert few.samples == samples
        assert few.values.sum() == pytest.approx(1)
    tight = run(tol=2e-3, seed=0)
    assert (np.abs(tight.values - rule(points, 1).values) <= tight.error).all()
    assert tight.error.max() <= 2e-3
    assert not run(samples=64, tol=1e-6, seed=0).converged
    assert list(rule([(1, 2, 3)], 1, method=method)) == [1]


@pytest.mark.parametrize("method", ["sobol", "naive", "reuse"])
def test_f_nu_follows_its_density(method):
    nu = stats.beta(1, 6, scale=1.5)
    weights = cv.f_nu(TWO_CLUSTERS, 1.5, nu, method=method, samples=2**16, seed=0)
    assert (np.abs(weights.values - cv.f_nu(TWO_CLUSTERS, 1.5, nu).values) <= weights.error).all()
    assert (np.abs(weights.values - cv.f_nu(TWO_CLUSTERS, 1.5).values) > weights.error).any()


@every_method
def test_requests_that_could_not_finish(rule, method, monkeypatch):
    monkeypatch.setattr("cloneviz.sampling.estimator.MOST_SAMPLES", 2**14)
    with pytest.raises(ValueError, match="Too many samples"):
        rule(TWO_CLUSTERS, 1, method=method, samples=280_000_000_000)
    with pytest.warns(UserWarning, match="out of reach.*cap of 16,384"):
        best = rule(TWO_CLUSTERS, 1, method=method, tol=1e-10, seed=0)
    assert (best.converged, best.samples) == (False, 2**14)


@every_method
@pytest.mark.slow
def test_memory_does_not_grow_with_the_samples(rule, method):
    tracemalloc.start()
    rule(np.eye(3, 30), 3, method=method, samples=400_000, seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # One ball's samples would take 96 MB.


def test_a_tighter_tolerance_never_gives_a_worse_answer(monkeypatch):
    monkeypatch.setattr("cloneviz.sampling.estimator.MOST_SAMPLES", 2**16)
    reached = cv.g_r(FOUR, 1, method="sobol", tol=3e-4, seed=0)
    with pytest.warns(UserWarning, match="out of reach"):
        best = cv.g_r(FOUR, 1, method="sobol", tol=1e-9, seed=0)
    assert best.error.max() < reached.error.max() <= 3e-4
