"""The Voronoi rule, against a clipping in exact fractions and against shapely."""

from fractions import Fraction

import numpy as np
import pytest
import shapely
from helpers import close, plane_scenes
from hypothesis import given, settings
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


def in_fractions(points, side):
    """Each region from its edges, in exact arithmetic and without clipping any polygon.

    An edge is the part of one line that all the other lines allow.
    """
    points = [tuple(Fraction(str(x)) for x in point) for point in points]
    shares = []
    for x, y in points:
        lines = {(1, 0, side - x), (-1, 0, x), (0, 1, side - y), (0, -1, y)}
        for u, v in set(points) - {(x, y)}:
            scale = max(abs(u - x), abs(v - y))
            offset = ((u - x) ** 2 + (v - y) ** 2) / 2
            lines.add(((u - x) / scale, (v - y) / scale, offset / scale))
        area = 0
        for a, b, c in lines:  # The line is a·x + b·y = c, and t runs along it.
            foot = c / Fraction(a * a + b * b)
            slopes = [(q * a - p * b, s - foot * (p * a + q * b)) for p, q, s in lines]
            if all(room >= 0 for slope, room in slopes if slope == 0):
                start = max(room / slope for slope, room in slopes if slope < 0)
                end = min(room / slope for slope, room in slopes if slope > 0)
                area += c * max(end - start, 0) / 2
        shares.append(float(area / side**2 / points.count((x, y))))
    return shares


tenths = st.tuples(st.integers(-9, 9), st.integers(-9, 9)).map(lambda xy: np.array(xy) / 10)
# These twelve places with whole coordinates all lie on the circle of radius 5.
ON_A_CIRCLE = [(x, y) for x in range(-5, 6) for y in range(-5, 6) if x * x + y * y == 25]


@settings(max_examples=200)
@given(tenths, tenths, st.lists(st.integers(-4, 4), min_size=3, max_size=10))
def test_points_on_a_slanted_line(start, step, places):
    points = np.round(5 + start + np.outer(places, step), 1)
    close(cv.voronoi(points, [(0, 0), (10, 10)]), in_fractions(points, 10))


@settings(max_examples=100)
@given(tenths, st.integers(1, 8), st.lists(st.sampled_from([*ON_A_CIRCLE, (0, 0)]), min_size=3))
def test_points_on_a_circle(centre, size, places):
    points = np.round(5 + centre + np.multiply(places, size / 10), 1)
    close(cv.voronoi(points, [(0, 0), (10, 10)]), in_fractions(points, 10))


def test_rows_that_mislead_a_convex_hull():
    row = np.round(1 + np.outer(range(10), (0.5, 0.8)), 1)
    assert cv.voronoi(row, [(0, 0), (10, 10)])[2] == pytest.approx(0.06853)
    row = [(0, 0), (0.3, 0.8), (0.6, 1.6), (0.9, 2.4), (1.2, 3.2)]
    close(cv.voronoi(row, [(0, 0), (10, 10)]), in_fractions(row, 10))


def test_more_rivals_than_are_cut_at_once():
    points = np.random.default_rng(0).integers(0, 101, (30, 2)) / 10
    close(cv.voronoi(points, [(0, 0), (10, 10)]), in_fractions(points, 10))


@pytest.mark.parametrize("height", [1e-30, 1e30])
def test_a_thin_box(height):
    weights = cv.voronoi([(0.1, 0), (0.3, 0), (0.9, 0)], [(0, 0), (1, height)])
    close(weights, [0.2, 0.4, 0.4])


def test_a_lost_region_is_never_silent(monkeypatch):
    monkeypatch.setattr("cloneviz.rules.voronoi.THINNEST", 0.5)
    with pytest.raises(ArithmeticError, match="miss the size of the box"):
        cv.voronoi([(0.1, 0.5), (0.3, 0.5)], SQUARE)
