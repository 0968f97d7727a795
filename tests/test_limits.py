"""Input that is too large is refused before the work starts, and large input that fits is not."""

import tracemalloc
from unittest.mock import Mock

import numpy as np
import pytest

import cloneviz as cv
from cloneviz import limits

FOUR = [(0, 0), (0.5, 0), (1, 1), (5, 0)]


def test_sizes_past_the_limits():
    crowd = np.random.default_rng(0).random((100_000, 3))
    for call in (
        lambda: cv.g_r(crowd[:, :2], 1),
        lambda: cv.g_r(crowd, 1),
        lambda: cv.cells(crowd[:1000, :2], 1),
        lambda: cv.f_nu(crowd[:2000, :2], 1, method="exact"),
        lambda: cv.f_nu(crowd[:300], 1, method="exact"),
        lambda: cv.g_r(crowd[:2500], 1, method="exact"),
        lambda: cv.g_r(np.pad(crowd[:500], [(0, 0), (0, 7)]), 1, method="exact"),
        lambda: cv.g_r(np.outer(range(10**4), [1, 1]), 1, norm=np.inf, method="exact"),
        lambda: cv.g_r(np.tile(crowd, (5, 2)) + np.arange(500_000)[:, None], 0.1),
        lambda: cv.sharing(crowd, 1),
        lambda: cv.voronoi(crowd, [(0, 0, 0), (1, 1, 1)]),
        lambda: cv.inverse_density(range(10**6), 1),
        lambda: cv.graph_weights(crowd[:1000], 1, hops=2),
        lambda: cv.symbolic_g_r(crowd[:20, :2], 1),
        lambda: cv.worst_attack([0, 1], 0, copies=10**4, within=1, r=1),
        lambda: cv.validate(print, runs=10**6),
        lambda: cv.class_uniform(crowd, 1),
        lambda: cv.Scene(crowd[:501]),
        lambda: cv.uniform(range(10**12)),
    ):
        with pytest.raises(ValueError, match=r"Too many .* the limit is"):
            call()


either_rule = pytest.mark.parametrize("rule", [cv.g_r, cv.f_nu])
either_method = pytest.mark.parametrize("method", ["auto", "sobol"])


@either_rule
@either_method
def test_exact_copies_do_not_count_against_the_limit(rule, method):
    sites = np.random.default_rng(0).normal(size=(100, 10))
    once = rule(sites, 3, method=method, seed=0)
    copied = rule(sites.repeat(51, axis=0), 3, method=method, seed=0)
    assert copied.converged
    assert copied.samples <= 2 * once.samples
    difference = np.abs(51 * copied.values[::51] - once.values)
    assert (difference <= 51 * copied.error[::51] + once.error).all()


@pytest.mark.parametrize(
    ("rule", "method"), [(cv.g_r, "auto"), (cv.f_nu, "auto"), (cv.g_r, "sobol")]
)
@pytest.mark.parametrize("dimension", [2, 10])
def test_balls_that_meet_no_other_do_not_count_against_the_limit(rule, method, dimension):
    weights = rule(np.outer(range(6000), np.ones(dimension)), 0.5, method=method)
    assert np.allclose(weights, 1 / 6000, rtol=1e-12, atol=0)


@either_method
@pytest.mark.parametrize(
    ("rule", "dimension", "norm"), [(cv.g_r, 2, 1), (cv.g_r, 10, 2), (cv.f_nu, 2, 2)]
)
def test_a_mixture_of_copies_lone_balls_and_a_crowd(rule, method, dimension, norm, monkeypatch):
    crowd = np.array([(0, 0), (0.5, 0), (0.2, 0.6), (0.9, 0.9)]).repeat([1, 300, 2, 1], axis=0)
    lone = np.outer([-9, -5, 5, 9, 13, 17], [1, 0]).repeat([4, 1, 70_000, 2, 1, 1], axis=0)
    points = np.pad(np.vstack([lone, crowd]), ((0, 0), (0, dimension - 2)))
    truth = rule(points, 1, norm=norm, method="exact")
    monkeypatch.setattr("cloneviz.distances.most_sites_in_matrix", lambda: 4)
    found = rule(points, 1, norm=norm, method=method, samples=2**14, confidence=0.999, seed=0)
    assert (np.abs(found.values - truth.values) <= found.error + truth.error).all()
    assert (found.error <= 0.1 * truth.values).all()


@either_rule
@pytest.mark.parametrize("method", ["auto", "sobol", "naive"])
def test_too_large_a_crowd_is_refused(rule, method):
    crowd = np.random.default_rng(0).random((30_000, 10))
    with pytest.raises(ValueError, match=r"Too many .* the limit is 5,000"):
        rule(crowd, 1, method=method)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "megabytes"),
    [
        (lambda rng: cv.g_r(rng.random((200, 2)), 1, method="cells"), 30),
        (lambda rng: cv.g_r(rng.normal(size=(2000, 10)), 3, samples=16), 90),
    ],
)
def test_crowds_take_only_the_memory_that_they_need(work, megabytes):
    cv.g_r(FOUR, 1, method="sobol")  # Loads what is imported on first use.
    tracemalloc.start()
    work(np.random.default_rng(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < megabytes * 1e6


def test_lone_balls_need_no_matrix_of_distances():
    points = np.outer(range(6000), np.ones(10))
    tracemalloc.start()
    weights = cv.g_r(points, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert f"share half at r = {cv.radius_for(10**0.5, 10):.3g}" in weights.notes[0]
    assert peak < 30e6  # The matrix would take 288 MB.


def test_the_budgets_bound_whichever_runs_out_first():
    assert limits.affordable(memory=limits.MAX_BYTES / 100, seconds=limits.MAX_SECONDS / 7) == 7
    assert limits.affordable(memory=limits.MAX_BYTES / 1000, seconds=1e-9, power=3) == 10


class Started(BaseException):
    """The checks on size are passed, and the long work would begin."""


def cloud(n, span, dimension=0):
    points = np.random.default_rng(0).random((n, span))
    return np.pad(points, [(0, 0), (0, max(dimension - span, 0))])


@pytest.mark.parametrize(
    ("call", "work"),
    [
        (lambda: cv.uniform(np.zeros(10**6)), "rules.simple.Weights"),
        (lambda: cv.g_r(cloud(2000, 2), 1, norm=1), "exact.routes.square_votes"),
        (lambda: cv.g_r(cloud(1710, 3), 1, method="exact"), "exact.routes.space_votes"),
        (lambda: cv.g_r(cloud(300, 2, 9), 1, method="exact"), "exact.routes.flat_votes"),
        (lambda: cv.g_r(cloud(60, 3, 9), 1, method="exact"), "exact.routes.flat_votes"),
        (lambda: cv.f_nu(cloud(2000, 1), 1, method="exact"), "exact.routes.average"),
        (lambda: cv.f_nu(cloud(300, 2), 1, method="exact"), "exact.routes.average"),
        (lambda: cv.f_nu(cloud(60, 3), 1, method="exact"), "exact.routes.average"),
        (lambda: cv.f_nu(cloud(12, 3, 9), 1, method="exact"), "exact.routes.average"),
        (lambda: cv.cells(cloud(447, 2), 1), "exact.cells.cell_sizes"),
        (lambda: cv.cells(cloud(10_000, 2), 1e-4), "exact.cells.cell_sizes"),
        (lambda: cv.g_r(cloud(5000, 9), 1), "rules.local_voting.sobol"),
        (lambda: cv.g_r(cloud(50_000, 384), 0.1), "distances.distance_tiles"),
        (lambda: cv.sharing(cloud(2000, 5), 1), "rules.sharing._sampled"),
        (lambda: cv.class_uniform(cloud(2000, 2), 1), "rules.graph._events"),
        (lambda: cv.graph_weights(cloud(300, 2), 1, hops=2), "rules.graph._events"),
        (lambda: cv.voronoi(cloud(5000, 2), [(0, 0), (1, 1)]), "rules.voronoi._region"),
        (lambda: cv.inverse_density(cloud(20_000, 2), 1), "rules.simple._density"),
        (lambda: cv.symbolic_g_r(range(1000), 1), "exact.formulas._on_line"),
        (lambda: cv.symbolic_g_r(cloud(8, 2), 1), "exact.formulas._in_plane"),
        (lambda: cv.worst_attack([0, 1], 0, copies=400, within=1, r=1), "attacks.attack"),
    ],
)
@pytest.mark.slow
def test_large_input_that_fits_is_not_refused(call, work, monkeypatch):
    monkeypatch.setattr(f"cloneviz.{work}", Mock(side_effect=Started))
    with pytest.raises(Started):
        call()
