import math

import numpy as np
import pytest
from helpers import TWO_CLUSTERS, close, plane_scenes, radii
from hypothesis import given

import cloneviz as cv

other_norms = pytest.mark.parametrize("norm", [1, math.inf])


@other_norms
@pytest.mark.parametrize("method", ["sobol", "naive"])
@pytest.mark.parametrize("rule", [cv.g_r, cv.f_nu])
def test_estimates_in_other_norms(rule, method, norm):
    weights = rule(TWO_CLUSTERS, 1, norm=norm, method=method, samples=2**15, seed=0)
    assert (np.abs(weights - rule(TWO_CLUSTERS, 1, norm=norm)) <= weights.error).all()


@other_norms
@given(plane_scenes, radii)
def test_the_grid_agrees_with_shapelys_cells(norm, points, r):
    weights = cv.g_r(points, r, norm=norm)
    close(weights, cv.g_r(points, r, norm=norm, method="cells"))
    close(weights, cv.sharing(points, r, norm=norm).sum(axis=1))
    cells = cv.cells(points, r, norm=norm)
    close(sum(c.area for c in cells if 0 in c.members), r * r * (2 if norm == 1 else 4), 1e-11)
    close([c.geometry.area for c in cells], [c.area for c in cells], 1e-11)


@pytest.mark.parametrize(("norm", "shared"), [(1, 0.75**5), (math.inf, 0.75)])
def test_a_pair_along_an_axis_of_five_dimensions(norm, shared):
    points = np.outer([0, 0.5, 9], np.eye(5)[0])
    weights = cv.g_r(points, 1, norm=norm, samples=2**15, seed=0)
    assert abs(weights[2] - 1 / (3 - shared)) <= weights.error[2] < 2e-3
    table = cv.sharing(points, 1, norm=norm, seed=0)
    assert abs(table[0][1] - shared / 2 / (3 - shared)) <= table.attrs["error"] < 1e-2


@pytest.mark.parametrize("norm", [0, 3, "inf", True, None, math.nan])
def test_other_values_of_norm_are_refused(norm):
    for function in (cv.g_r, cv.f_nu, cv.cells, cv.sharing):
        with pytest.raises(ValueError, match="norm must be 1, 2 or"):
            function([0, 1], 1, norm=norm)
