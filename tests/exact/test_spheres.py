"""Exact weights in three dimensions, in sets that span three, and in the other norms."""

import json
from itertools import product

import numpy as np
import pytest
from helpers import DATA, close, coordinates, embedded, plane_scenes, radii
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import cloneviz as cv
from cloneviz.exact.higher import flat_votes

CASES = json.loads((DATA / "reference-space.json").read_text())
CORNER = np.vstack([np.zeros(3), np.eye(3)])
space_scenes = st.lists(st.tuples(*[coordinates] * 3), min_size=1, max_size=9).map(np.array)
lattice_scenes = st.lists(st.tuples(*[st.integers(-1, 1)] * 3), min_size=2, max_size=12).map(
    np.array
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_weights(case):
    points, norm = np.array(case["points"]), float(case["norm"])
    points = embedded(points, case["dimension"]) if norm == 2 else points
    weights = cv.g_r(points, case["r"], norm=norm, seed=0)
    assert (np.abs(weights.values - case["weights"]) <= weights.error + 1e-13).all()
    if norm == 2 or case["dimension"] == 2:
        assert weights.method == "exact"
        assert weights.error.max() <= case["tolerance"]


@given(
    space_scenes | lattice_scenes, radii | st.sampled_from([2**-0.5, 0.75**0.5]), st.integers(0, 99)
)
def test_turning_a_scene_in_space_changes_nothing(points, r, seed):
    turn = stats.ortho_group.rvs(3, random_state=seed)
    weights = cv.g_r(points, r, method="exact")
    close(cv.g_r(points @ turn + 7, r, method="exact"), weights, 1e-11)
    assert weights.values.min() >= 1 / len(points) ** 2 - 1e-11


@given(plane_scenes, radii)
def test_spheres_agree_with_slices_of_a_flat_set(points, r):
    votes = flat_votes(points, np.ones(len(points)), r, 3)[0]
    close(cv.g_r(embedded(points, 3), r, method="exact"), votes / votes.sum(), 1e-7)


@pytest.mark.parametrize("d", [2, 3])
@given(st.integers(0, 10**6), st.floats(-17, -7), st.integers(2, 6))
def test_collinear_clones_on_spheres_through_one_point(d, seed, exponent, count):
    rng = np.random.default_rng(seed)
    turn = stats.ortho_group.rvs(d, random_state=seed)
    centres = np.vstack([turn, -turn, np.zeros(d)])
    way = [turn[0], turn[1], turn[0] + turn[1], rng.normal(size=d)][seed % 4]
    steps = np.outer(np.arange(1, count), way)

    def weights(delta):
        return cv.g_r(np.vstack([centres, centres[0] + delta * steps]), 1, method="exact")

    # To first order, the weights move in proportion to the clones' distance.
    exact, delta = weights(0), 10**exponent
    slope = (weights(1e-8) - exact) / 1e-8
    close(weights(delta), exact + delta * slope, 2 * exact.error.max() + 1e-3 * delta)


def test_a_large_lattice_goes_through_in_blocks():
    lattice = np.array(list(product(range(7), repeat=3)))
    cube = cv.g_r(lattice, 1, method="exact").values.reshape(7, 7, 7)
    close(cube, cube.transpose(1, 2, 0)[::-1], 1e-13)
    close(cube[3, 3, 3], cube[2, 2, 2], 1e-13)


def test_f_nu_in_space():
    mean = integrate.quad_vec(lambda r: cv.g_r(CORNER, r).values, 0, 1.2, points=[0.5, 0.5**0.5])
    weights = cv.f_nu(CORNER, 1.2)
    assert weights.method == "exact"
    close(weights, mean[0] / 1.2, 1e-8)


@pytest.mark.parametrize("corners", [5, 12, 16, 24, 60])
def test_spheres_that_barely_meet_in_one_point_keep_the_claimed_error(corners):
    angles = 2 * np.pi * np.arange(corners) / corners
    polygon = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    weights = cv.g_r(polygon, 1, method="exact")
    close(weights, np.full(corners, 1 / corners), weights.error.max())
