import numpy as np
import pytest
from helpers import TWO_CLUSTERS, embedded, line_scenes, plane_scenes
from hypothesis import given
from numpy.testing import assert_allclose

import cloneviz as cv


@given(plane_scenes | line_scenes)
def test_sharing_predicts_the_weights_once_a_point_is_removed(points):
    chi, g = cv.sharing(points, 1).to_numpy(), cv.g_r(points, 1).values
    assert_allclose(chi.sum(axis=1), g, atol=1e-12)
    if len(points) > 1:
        assert_allclose((g + chi[0])[1:] / (1 - chi[0, 0]), cv.g_r(points[1:], 1), atol=1e-12)


def test_the_estimate_obeys_the_same_identity():
    points = embedded(np.vstack([TWO_CLUSTERS[::-1], TWO_CLUSTERS[1], [(50, 0)] * 2, (90, 0)]), 6)
    table = cv.sharing(points, 2, samples=2**16, seed=0)
    chi, g = table.to_numpy(), cv.g_r(points, 2).values
    assert table.attrs["error"] < 1e-3
    assert_allclose(chi.sum(axis=1), g, atol=1e-3)
    for x in (0, 3, 6, 8):
        without = cv.g_r(np.delete(points, x, axis=0), 2)
        assert_allclose(np.delete(g + chi[x], x) / (1 - chi[x, x]), without, atol=1e-3)


@pytest.mark.parametrize("distance", [1e-4, 1.99])
def test_a_sampled_sharing_table_allows_for_what_it_missed(distance):
    lens = 1 - 3 * distance / 4 + distance**3 / 16
    tables = [cv.sharing(np.outer([0, distance, 9], [1, 0, 0]), 1, seed=s) for s in range(30)]
    assert all(abs(t[0][0] - (1 - lens) / (3 - lens)) <= t.attrs["error"] for t in tables)
