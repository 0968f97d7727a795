import numpy as np
import pytest
import shapely
from helpers import close, plane_scenes
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import cloneviz as cv

SQUARE = [(0, 0), (1, 1)]


@pytest.mark.parametrize("gap", [1e-3, 1e-9, 1e-14])
def test_voronoi_splits_a_tight_pair_by_its_direction(gap):
    side_by_side = cv.voronoi([(0.1, 0.5), (0.1 + gap, 0.5)], SQUARE)
    assert_allclose(side_by_side, [0.1 + gap / 2, 0.9 - gap / 2], atol=1e-12)
    assert_allclose(cv.voronoi([(0.1, 0.5 - gap), (0.1, 0.5 + gap)], SQUARE), 0.5, atol=1e-12)


@given(plane_scenes)
def test_voronoi_matches_cutting_by_half_planes(points):
    sites, site_of, counts = np.unique(
        points.round(9), axis=0, return_inverse=True, return_counts=True
    )
    areas = []
    for x in sites:
        region = shapely.box(-3, -3, 3, 3)
        for y in sites[(sites != x).any(axis=1)]:
            back = 20 * (x - y) / np.linalg.norm(x - y)
            side, middle = back[::-1] * (1, -1), (x + y) / 2
            region &= shapely.Polygon(middle + np.array([side, side + back, back - side, -side]))
        areas.append(region.area / 36)
    found = cv.voronoi(points.round(9), [(-3, -3), (3, 3)])
    assert_allclose(found, (areas / counts)[site_of.ravel()], atol=1e-11)


def test_voronoi_on_the_line_and_in_space():
    assert_allclose(cv.voronoi([3, 1, 1], (0, 10)), [0.8, 0.1, 0.1])
    weights = cv.voronoi([(0.1, 0.5, 0.5), (0.3, 0.5, 0.5)], [(0, 0, 0), (1, 1, 1)])
    assert 0 < abs(weights[0] - 0.2) <= weights.error[0] < 0.01
    with pytest.raises(ValueError, match=r"'out'.*outside the box"):
        cv.voronoi({"in": (0, 0), "out": (2, 0)}, SQUARE)


@given(st.floats(-17, -12), st.floats(0, 7), st.integers(2, 8), st.sampled_from([0, 1e-3, 0.3]))
def test_voronoi_of_collinear_clones(exponent, angle, count, start):
    way = 10**exponent * np.array([np.cos(angle), np.sin(angle)])
    weights = cv.voronoi(start + np.outer(range(count), way), [(-1, -1), (1, 1)])
    assert weights.error.max() < 1e-11
    if start == 0:  # Elsewhere, rounding takes the clones off their line.
        close(weights, [0.5, *[0] * (count - 2), 0.5], 2e-12)


def test_voronoi_splits_the_closest_clones_in_space():
    weights = cv.voronoi(np.outer([0, 1e-16, 2e-16], [1, 1, 0]), [(-1, -1, -1), (1, 1, 1)])
    assert (np.abs(weights - [0.5, 0, 0.5]) <= weights.error).all()
