"""Scenes typed with short decimals, in which outlines run a rounding error apart."""

import math

import numpy as np
import pytest
import shapely
from helpers import REFERENCE, TWO_CLUSTERS, close, plane_scenes
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cloneviz as cv
from cloneviz import definition
from cloneviz.exact import cells as areas

tenths = st.integers(0, 20).map(lambda k: k / 10)
typed_scenes = st.lists(st.tuples(tenths, tenths), min_size=2, max_size=7)
typed_radii = st.integers(1, 10).map(lambda k: k / 10)
NEIGHBOURS = [(0, 0), (1, 0), (0.5, 0.5)]


def counted_weights(points, r, norm):
    """Count the voters in whole numbers, one for each square of a grid of tenths."""
    centres, reach = np.rint(10 * np.array(points)).astype(int), round(10 * r)
    if norm == 1:
        centres = centres @ [[1, 1], [1, -1]]
    x, y = np.mgrid[-31:51, -31:51] + 0.5
    holds = np.array([np.maximum(abs(x - a), abs(y - b)) < reach for a, b in centres])
    votes = (holds / np.maximum(holds.sum(axis=0), 1)).sum(axis=(1, 2))
    return votes / votes.sum()


@pytest.mark.parametrize("norm", [1, math.inf])
@given(typed_scenes, typed_radii)
@example([(1.2, 0.2), (1.4, 0)], 0.5)
@settings(max_examples=150)
def test_squares_and_diamonds_match_a_count_of_voters(norm, points, r):
    expected = counted_weights(points, r, norm)
    close(cv.g_r(points, r, norm=norm), expected)
    close(cv.g_r(points, r, norm=norm, method="cells"), expected)
    close(cv.sharing(points, r, norm=norm).sum(axis=1), expected)
    cells = cv.cells(points, r, norm=norm)
    close([cell.geometry.area for cell in cells], [cell.area for cell in cells], 1e-11)


@given(typed_scenes, typed_radii)
def test_the_cells_of_discs_match_the_arcs(points, r):
    expected = cv.g_r(points, r, method="exact")
    close(cv.g_r(points, r, method="cells"), expected)
    close(cv.g_r(points, r, method="polygons"), expected, 1e-4)
    close(definition.g_r(points, r), expected, 1e-4)


@pytest.mark.parametrize(
    "weigh",
    [
        lambda: cv.cells(NEIGHBOURS, 1),
        lambda: cv.g_r(NEIGHBOURS, 1, norm=1, method="cells"),
        lambda: cv.sharing(NEIGHBOURS, 1, norm=math.inf),
        lambda: definition.g_r(NEIGHBOURS, 1),
    ],
)
def test_a_lost_polygon_is_never_silent(weigh, monkeypatch):
    polygonize = shapely.polygonize

    def lose_one(lines):
        return shapely.multipolygons(shapely.get_parts(polygonize(lines))[1:])

    monkeypatch.setattr(shapely, "polygonize", lose_one)
    with pytest.raises(ArithmeticError, match="cell"):
        weigh()


def test_a_lost_cell_of_true_discs_is_never_silent(monkeypatch):
    monkeypatch.setattr(areas, "SHORTEST_RIM", 3)
    with pytest.raises(ArithmeticError, match="miss its area"):
        cv.g_r(NEIGHBOURS, 1, method="cells")


@pytest.mark.parametrize("norm", [1, math.inf])
def test_a_crowd_that_is_cut_into_bands_matches_the_count(norm):
    points = np.random.default_rng(0).integers(0, 21, (400, 2)) / 10
    close(cv.g_r(points, 0.7, norm=norm, method="exact"), counted_weights(points, 0.7, norm))


def test_polygons_converge_quadratically_and_report_their_error():
    results = [cv.g_r(TWO_CLUSTERS, 1, method="polygons", segments=k) for k in (8, 64)]
    coarse, fine = (np.abs(w.values - REFERENCE[1]["weights"]).max() for w in results)
    assert 30 < coarse / fine < 130
    close(results[1].error, [fine] * 5, 1e-11)


@given(plane_scenes)
def test_cells_tile_the_union(points):
    cells = cv.cells(points, 1)
    assert len({cell.members for cell in cells}) == len(cells)
    for i in range(len(points)):
        close(sum(cell.area for cell in cells if i in cell.members), np.pi)
    assert all(cell.geometry.is_valid for cell in cells)
    close([cell.geometry.area for cell in cells], [cell.area for cell in cells], 1e-3)


def test_a_sliver_keeps_its_area_without_a_shape():
    gap = 1e-8
    other = (2 - gap) * np.array([np.cos(0.01), np.sin(0.01)])
    lens = cv.cells([(0, 0), other], 1)[-1]
    assert lens.members == (0, 1)
    assert lens.geometry.is_empty
    assert lens.area == pytest.approx(4 / 3 * gap**1.5, rel=1e-5)


def test_cells_on_the_line_are_intervals():
    cells = cv.cells([1, 0, 1], 1)
    assert [(c.members, c.area) for c in cells] == [((1,), 1), ((0, 2), 1), ((0, 1, 2), 1)]
    assert cells[1].geometry.equals(shapely.LineString([(1, 0), (2, 0)]))
