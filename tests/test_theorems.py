"""The results that docs/maths.md marks as ours."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cloneviz as cv

TENTHS = st.integers(0, 40).map(lambda k: k / 10)
PLACE = st.tuples(TENTHS, TENTHS)
WITH_COPIES = st.lists(st.tuples(PLACE, st.integers(1, 5)), min_size=1, max_size=6).map(
    lambda sites: [place for place, copies in sites for _ in range(copies)]
)


@given(WITH_COPIES, st.sampled_from([0.1, 0.5, 1, 3]), st.sampled_from([1, 2, np.inf]))
@settings(max_examples=200)
def test_no_weight_is_below_the_floor(points, r, norm):
    assert min(cv.g_r(points, r, norm=norm)) >= 4 / (len(points) + 1) ** 2 - 1e-12


@pytest.mark.parametrize("n", [1, 3, 5, 41])
def test_the_floor_is_reached_for_odd_n(n):
    points = [0] * (n // 2) + [3 * k for k in range(n // 2 + 1)]
    assert cv.g_r(points, 1)[0] == pytest.approx(4 / (n + 1) ** 2, abs=1e-12)


@given(WITH_COPIES, PLACE)
def test_a_new_point_raises_no_weight(points, new):
    assert (cv.g_r([*points, new], 1).values[:-1] <= cv.g_r(points, 1).values + 1e-12).all()


@given(WITH_COPIES, PLACE, st.floats(0, 7), st.sampled_from([0.1, 0.01, 1e-4]))
@settings(max_examples=200)
def test_under_voronoi_a_clone_takes_at_most_a_slab_from_a_far_point(others, x, angle, delta):
    box, diameter, area = [(-1, -1), (5, 5)], 72**0.5, 36
    clone = x + delta * np.array([np.cos(angle), np.sin(angle)])
    before = cv.voronoi([*others, x], box).values[:-1]
    loss = before - cv.voronoi([*others, x, clone], box).values[:-2]
    distance = np.linalg.norm(np.subtract(others, x), axis=1)
    assert (loss >= -1e-12).all()
    assert (loss * distance <= delta * diameter**2 / area + 1e-12)[distance > delta].all()
