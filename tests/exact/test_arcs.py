import numpy as np
import pytest
from helpers import (
    REFERENCE,
    TWO_CLUSTERS,
    close,
    embedded,
    line_scenes,
    plane_scenes,
    radii,
    shapley_weights,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate

import cloneviz as cv


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
def test_reference_weights(case):
    points = embedded(case["points"], case["dimension"])
    if case["rule"] == "f_nu":
        results = [cv.f_nu(points, case["alpha"], method="exact")]
    else:
        methods = ["auto", "exact", "cells"][: 2 + (case["dimension"] <= 2)]
        results = [cv.g_r(points, case["r"], method=method) for method in methods]
    for weights in results:
        close(weights, case["weights"], case["tolerance"])
        assert weights.error.max() <= case["tolerance"]


@pytest.mark.parametrize("seed", range(3))
def test_g_r_is_the_shapley_value(seed):
    points = np.random.default_rng(seed).uniform(0, 2.5, (5, 2))
    close(cv.g_r(points, 1), shapley_weights(points, 1, segments=512), 2e-7)


@given(plane_scenes | line_scenes, radii)
def test_arcs_and_cells_agree_on_a_distribution_above_its_floor(points, r):
    weights = cv.g_r(points, r, method="exact").values
    close(weights, cv.g_r(points, r, method="cells"))
    close(weights.sum(), 1)
    assert weights.min() >= 1 / len(points) ** 2 - 1e-15


@given(plane_scenes, radii, st.floats(0, 7), st.floats(1e-6, 1e6), st.randoms())
def test_order_rigid_motion_and_joint_scaling_change_nothing(points, r, angle, scale, random):
    order = random.sample(range(len(points)), len(points))
    turn = np.array([[np.cos(angle), np.sin(angle)], [np.sin(angle), -np.cos(angle)]])
    moved = scale * (points[order] @ turn + (5, -3))
    close(cv.g_r(moved, scale * r), cv.g_r(points, r).values[order])


@pytest.mark.parametrize("method", ["exact", "cells"])
def test_awkward_scenes(method):
    close(cv.g_r([(4, 2)], 1, method=method), [1])
    angles = np.arange(40) * np.pi / 20
    through_one_point = np.column_stack([np.cos(angles), np.sin(angles)])
    close(cv.g_r(through_one_point, 1, method=method), np.full(40, 1 / 40))
    close(cv.g_r([(0, 0), (1e-200, 0), (0, 5e-324), (9, 0)], 1, method=method), [1 / 6] * 3 + [0.5])
    for scene in (TWO_CLUSTERS, TWO_CLUSTERS[:, :1]):
        near, far = (np.vstack([scene, np.full(scene.shape[1], -x)]) for x in (50, 1e17))
        close(cv.g_r(far, 1, method=method), cv.g_r(near, 1))


def test_large_scenes_go_through_in_blocks():
    rng = np.random.default_rng(0)
    dense = rng.uniform(0, 4, (220, 2)).round(1)
    close(cv.g_r(dense, 1), cv.g_r(dense, 1, method="cells"))
    tiles = np.vstack([TWO_CLUSTERS * 10 + (60 * k, 60 * (k % 7)) for k in range(8000)])
    close(cv.g_r(tiles, 10).values * 8000, np.tile(cv.g_r(TWO_CLUSTERS, 1), 8000), 1e-9)


def test_f_nu_in_the_plane_with_near_clones():
    points = np.vstack([TWO_CLUSTERS[:4], [(1e-5, 0)]])
    kinks = np.geomspace(5e-6, 1.4, 12)
    integral = integrate.quad_vec(
        lambda r: cv.g_r(points, r).values, 0, 1.4, points=kinks, epsrel=1e-9
    )
    close(cv.f_nu(points, 1.4), integral[0] / 1.4, 1e-8)
