import numpy as np
import pytest
import shapely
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
from scipy import integrate, stats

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


def lens_fraction(distance, r, d):
    """By slicing the ball, with no incomplete beta function."""
    cap = lambda start: integrate.quad(lambda t: (1 - t * t) ** ((d - 1) / 2), start, 1)[0]  # noqa: E731
    return cap(distance / (2 * r)) / cap(0)


@pytest.mark.parametrize("d", [3, 4, 20])
def test_a_star_has_a_closed_form(d):
    star = np.vstack([np.zeros(d), 1.5 * np.eye(d)[:3]])
    lens = lens_fraction(1.5, 1, d)
    votes = np.array([1 - 3 * lens / 2] + [1 - lens / 2] * 3)
    close(cv.g_r(star, 1, method="exact"), votes / votes.sum(), 1e-10)


def test_the_closed_form_holds_just_until_three_balls_meet():
    simplex = np.vstack([np.eye(5), np.full(5, 9)])  # Each face has circumradius √(2/3) ≈ 0.8165.
    assert cv.g_r(simplex, 0.816).method == "exact"
    assert cv.g_r(simplex, 0.817, seed=0).method == "sobol"
    with pytest.raises(ValueError, match="No exact method"):
        cv.g_r(simplex, 0.817, method="exact")


@pytest.mark.parametrize(("d", "r"), [(3, 1), (4, 1), (1000, 15), (5000, 40)])
def test_a_flat_set_matches_slices_along_its_line(d, r):
    line = np.array([0, 0.4, 0.9, 0.9, 2.5])

    def slices(level):
        s = r * np.sqrt(stats.beta.ppf(level, 1.5, (d - 1) / 2))
        return cv.g_r(line, s).values * (np.minimum(np.diff(line), 2 * s).sum() / s + 2)

    kinks = stats.beta.cdf((np.subtract.outer(line, line).ravel() / 2 / r) ** 2, 1.5, (d - 1) / 2)
    votes = integrate.quad_vec(slices, 0, 1, points=np.unique(kinks), epsrel=1e-8)[0]
    close(cv.g_r(embedded(line[:, None], d), r, method="exact"), votes / votes.sum(), 1e-7)


@pytest.mark.parametrize(
    ("nu", "density", "breaks"),
    [
        (None, lambda r: 1, []),
        (lambda r: 1.0 if 0.3 < r < 0.7001 else 0.0, lambda r: 0.3 < r < 0.7001, [0.3, 0.7001]),
        (lambda r: 7 / np.sqrt(r), lambda r: r**-0.5, []),
        (lambda r: np.sum([r, r**4]), lambda r: r + r**4, []),
        (stats.expon(scale=0.5), lambda r: np.exp(-2 * r), []),
        (stats.norm(0.8, 1e-3), stats.norm(0.8, 1e-3).pdf, [0.79, 0.81]),
        (stats.norm(0.8, 1e-3).pdf, stats.norm(0.8, 1e-3).pdf, [0.79, 0.81]),
    ],
)
@pytest.mark.slow
def test_f_nu_for_any_density(nu, density, breaks):
    def integrand(t):  # r = t² takes the pole away.
        r = t * t
        return 2 * t * density(r) * np.array([1, min(2 * r, 1) / (2 * r)])

    def far_weight(t):
        mass, apart = integrand(t)
        return mass and mass / (2 + apart / mass)

    options = {"points": np.sqrt([0.5, *breaks]), "epsabs": 1e-13}
    total = integrate.quad(lambda t: integrand(t)[0], 0, 2**0.5, **options)[0]
    expected = integrate.quad(far_weight, 0, 2**0.5, **options)[0] / total
    close(cv.f_nu([0, 1, 9], 2, nu, method="exact")[2], expected, 1e-8)


@pytest.mark.parametrize("shape", [(0.5, 0.5), (1, 0.3), (1, 0.1)])
def test_a_density_with_poles_matches_its_distribution(shape):
    nu = stats.beta(*shape, scale=2)
    close(cv.f_nu([0, 1, 2.5, 7], 2, nu.pdf), cv.f_nu([0, 1, 2.5, 7], 2, nu), 1e-8)


def test_f_nu_in_the_plane_with_near_clones():
    points = np.vstack([TWO_CLUSTERS[:4], [(1e-5, 0)]])
    kinks = np.geomspace(5e-6, 1.4, 12)
    integral = integrate.quad_vec(
        lambda r: cv.g_r(points, r).values, 0, 1.4, points=kinks, epsrel=1e-9
    )
    close(cv.f_nu(points, 1.4), integral[0] / 1.4, 1e-8)
