"""The fast code is held to the plain definitions."""

import numpy as np
import pytest
from helpers import TWO_CLUSTERS, embedded, plane_scenes, radii
from hypothesis import given

import cloneviz as cv
from cloneviz import definition
from cloneviz.sampling import algorithms
from cloneviz.sampling.algorithms import approx_union
from cloneviz.sampling.membership import find_components


@given(plane_scenes, radii)
def test_exact_g_r(points, r):
    points = points.round(3)  # Shapely cannot cut circles that are a rounding error apart.
    assert cv.g_r(points, r).values == pytest.approx(definition.g_r(points, r), abs=2e-5)


@pytest.mark.parametrize("nu", [None, lambda r: r**2])
def test_exact_f_nu(nu):
    plain = definition.f_nu(TWO_CLUSTERS, 2, nu)
    assert cv.f_nu(TWO_CLUSTERS, 2, nu).values == pytest.approx(plain, abs=2e-5)


@pytest.mark.parametrize("dimension", [1, 2, 7])
def test_every_fast_depth(dimension):
    rng = np.random.default_rng(dimension)
    points, r = rng.normal(size=(6, dimension)), 1.3 * dimension**0.5
    offsets = definition.uniform_in_ball(300, dimension, rng)
    plain = definition.depth(points, points[0] + r * offsets, r)
    assert len(set(plain)) > 2
    assert (algorithms.depth(points, points[0], offsets, r) == plain).all()
    assert ((definition.entry_radii(points, points[0], offsets) <= r).sum(axis=1) == plain).all()


def test_the_fast_estimators_membership_test():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(6, 3))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    (component,), _ = find_components(points, distances, r=2, norm=2)
    offsets = definition.uniform_in_ball(300, 3, rng)
    slack = 1 - np.vecdot(offsets, offsets)
    turned = component.doubled.astype(float)  # The points along their axes, in units of r/2.
    for i, _, inside in component.memberships(offsets.T, slack, tile=6):
        assert (inside.sum(axis=0) == definition.depth(turned, turned[i] + 2 * offsets, 2)).all()


def test_algorithm_1_draws_the_same_voters():
    points = embedded(TWO_CLUSTERS, 4)
    plain = definition.algorithm_1(points, 1, k=2000, seed=1)
    assert cv.g_r(points, 1, method="naive", samples=2000, seed=1).values == pytest.approx(plain)
    assert plain == pytest.approx(cv.g_r(points, 1).values, abs=0.006)


def test_algorithm_2():
    rng = np.random.default_rng(0)
    volume = sum(cell.area for cell in cv.cells(TWO_CLUSTERS, 1)) / np.pi
    for estimate in (definition.approx_union, approx_union):
        assert estimate(TWO_CLUSTERS, 1, 30_000, rng) == pytest.approx(volume, rel=0.03)
    plain = definition.algorithm_2(TWO_CLUSTERS, 1, 1, k=5000, tests=5000, runs=5, seed=0)
    assert plain == pytest.approx(cv.g_r(TWO_CLUSTERS, 1)[1], abs=0.006)


@pytest.mark.parametrize(
    ("algorithm", "k"), [(definition.algorithm_3, 300), (definition.algorithm_4, 10_000)]
)
def test_algorithms_3_and_4(algorithm, k):
    """Algorithm 4 draws its k offsets only once, so it needs more of them."""

    def falling(r):
        return (2 - r) ** 3

    exact = cv.f_nu(TWO_CLUSTERS, 2, falling).values
    assert np.abs(exact - cv.f_nu(TWO_CLUSTERS, 2).values).max() > 0.01  # So ν matters here.
    found = algorithm(TWO_CLUSTERS, 2, k=k, m=600, nu=falling, seed=0)
    assert found == pytest.approx(exact, abs=0.004)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: definition.g_r([0, 1], 1), "in the plane"),
        (lambda: definition.g_r([(0, np.nan)], 1), "finite"),
        (lambda: definition.algorithm_1([0, 1], -1, k=5), "positive"),
        (lambda: definition.algorithm_4([0, 1], 1, k=0, m=5), "positive"),
        (lambda: definition.f_nu([(0, 0)], 1, lambda r: 0), "mass"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
