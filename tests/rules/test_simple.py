import pytest
from numpy.testing import assert_allclose

import cloneviz as cv


def test_inverse_density_is_not_local():
    assert cv.inverse_density([0, 1, 2, 100], 1)[3] == pytest.approx(0.3846, abs=5e-5)
    assert cv.inverse_density([0, 1, 2, 100, 1], 1)[3] == pytest.approx(0.4042, abs=5e-5)


def test_clusters_chain_and_include_the_threshold():
    assert_allclose(cv.cluster_average([0, 1, 2, 2, 3.5], 1), [1 / 8] * 4 + [1 / 2])


def test_points_exactly_the_threshold_apart_are_one_cluster():
    for points, threshold in [([0.1, 0.4, 9], 0.3), ([(-0.8, -0.2), (-1.1, 0.2), (9, 9)], 0.5)]:
        in_a_scene = cv.Explorer(points, r=threshold, rules="cluster_average").weights
        assert list(cv.cluster_average(points, threshold)) == list(in_a_scene) == [0.25, 0.25, 0.5]
