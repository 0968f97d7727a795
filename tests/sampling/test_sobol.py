import numpy as np
import pytest
from helpers import TWO_CLUSTERS, embedded
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist

import cloneviz as cv
from cloneviz.sampling import membership
from cloneviz.sampling.offsets import ball_offsets, levels_needed


@pytest.mark.parametrize(("d", "r"), [(1, 1), (3, 1), (4, 1), (11, 2), (768, 16)])
def test_the_fast_estimator_finds_exact_values_in_any_dimension(d, r):
    points = embedded(TWO_CLUSTERS[:, : min(d, 2)], d) + 1e6
    weights = cv.g_r(points, r, method="sobol", samples=2**17, confidence=0.999, seed=0)
    assert (
        np.abs(weights.values - cv.g_r(points, r, method="exact").values) <= weights.error
    ).all()
    assert weights.error.max() < 1e-3


@pytest.mark.parametrize("rule", [cv.g_r, cv.f_nu])
def test_the_fast_estimator_agrees_with_the_paper_where_nothing_is_exact(rule):
    points = np.random.default_rng(0).normal(size=(9, 7)) * np.geomspace(0.1, 0.8, 9)[:, None]
    fast, slow = (rule(points, 1.5, method=m, samples=2**16, seed=1) for m in ("sobol", "naive"))
    assert (np.abs(fast.values - slow.values) <= fast.error + slow.error).all()


def test_hundreds_of_exact_clones_get_equal_weights():
    points = np.array([(0, 0, 0)] + [(1, 0, 0)] * 300)
    weights = cv.g_r(points, 1, method="sobol", samples=4096, seed=0)
    assert len(set(weights.values[1:])) == 1
    assert_allclose(weights, cv.g_r(points, 1), rtol=0.02)


@pytest.mark.parametrize(("span", "d"), [(1, 1), (1, 2), (2, 2), (3, 3), (2, 3), (5, 5), (3, 40)])
def test_offsets_are_uniform_in_the_ball(span, d):
    levels = np.random.default_rng(0).random((levels_needed(span, d), 20_000), dtype=np.float32)
    offsets, slack = ball_offsets(levels.clip(min=1e-7), span, d)
    assert stats.kstest((1 - slack) ** (d / 2), "uniform").pvalue > 1e-3
    along = stats.beta((d + 1) / 2, (d + 1) / 2, loc=-1, scale=2)
    for projection in (*offsets, offsets.sum(axis=0) / span**0.5):
        assert stats.kstest(projection, along.cdf).pvalue > 1e-3


@pytest.mark.parametrize(("n", "d", "rank"), [(200, 90, 90), (70, 300, 69), (200, 300, 3)])
@pytest.mark.parametrize("narrowest", [1, 1e-7])
def test_the_principal_axes_keep_the_distances(n, d, rank, narrowest):
    rng = np.random.default_rng(0)
    flat = rng.normal(size=(n, rank)) * np.geomspace(1, narrowest, rank)
    points = flat @ np.linalg.qr(rng.normal(size=(d, rank))).Q.T
    turned = membership._along_principal_axes(points, negligible=1e-9)
    assert turned.shape == (n, rank)
    assert_allclose(cdist(turned, turned), cdist(points, points), atol=1e-12)
