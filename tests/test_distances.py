from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import cloneviz as cv
from cloneviz import distances as balls
from cloneviz import distances as norms
from cloneviz.distances import METRICS, distance_tiles, pair_distances

VECTORS = np.random.default_rng(0).normal(size=(12, 384)) / 384**0.5
VECTORS[1] = VECTORS[0] + 0.4 * VECTORS[1]

METHODS = [(cv.g_r, "sobol"), (cv.g_r, "naive")]
METHODS += [(cv.f_nu, "sobol"), (cv.f_nu, "naive"), (cv.f_nu, "reuse")]


@pytest.mark.parametrize("method", ["sobol", "naive"])
def test_distances_are_measured_in_calls_short_enough_to_interrupt(method, monkeypatch):
    def measured(first, second, *arguments, **options):
        sizes.append(len(first) * second.size)
        return cdist(first, second, *arguments, **options)

    sizes, points = [], np.random.default_rng(0).random((40, 50))
    weigh = partial(cv.g_r, points, 300, norm=1, method=method, samples=64, seed=0)
    at_once = weigh()
    monkeypatch.setattr(norms, "COORDINATES_AT_ONCE", 10_000)
    monkeypatch.setattr(norms, "cdist", measured)
    assert list(weigh()) == list(at_once)
    assert max(sizes) <= 10_000 < 40 * 64 * points.size / 2 <= sum(sizes)


@pytest.mark.parametrize("norm", METRICS)
def test_tiles_make_up_the_matrix_of_distances(norm, monkeypatch):
    monkeypatch.setattr(norms, "COORDINATES_AT_ONCE", 10_000)
    rng = np.random.default_rng(0)
    points = np.tile(rng.normal(size=(9, 50)), (5, 1)) + rng.normal(0, 1e-11, (45, 50))
    distances = pair_distances(points, norm)
    assert_allclose(distances, cdist(points, points, METRICS[norm]), rtol=1e-12)
    assert (distances == distances.T).all()


@pytest.mark.parametrize(("rule", "method"), [(cv.g_r, "auto"), (cv.f_nu, "auto"), *METHODS])
def test_the_distances_are_measured_once(rule, method, monkeypatch):
    measure = Mock(wraps=distance_tiles)
    for module in (norms, balls):
        monkeypatch.setattr(module, "distance_tiles", measure)
    weights = rule(np.eye(8, 50), 1, method=method, samples=64, seed=0)
    assert weights.method != "exact"
    assert "no two balls overlap enough" in weights.notes[0]
    assert measure.call_count == 1


def test_distances_by_the_matrix_product_keep_their_digits():
    points = np.vstack([VECTORS, VECTORS[:4] + 1e-11 * VECTORS[4:8]]) + 100
    np.testing.assert_allclose(pair_distances(points), cdist(points, points), rtol=1e-12)
