"""The built-in scenes of `validate` have the right weights, and they expose planted faults."""

from functools import partial

import numpy as np
import pytest
from helpers import TWO_CLUSTERS
from planted_faults import FAULTS, faults_in, homemade, over_radii
from scipy import stats

import cloneviz as cv
from cloneviz.validation.cases import cases
from cloneviz.validation.truth import Star, Truth

pytestmark = pytest.mark.slow

# These faults change the weights so little that it takes thousands of samples to see them.
SLIGHT = {"30 neighbours", "depth 30", "one dimension more", "r 1% too large"}


def accused(estimators, **options):
    table = cv.validate({"sound": homemade} | estimators, **options).table
    return set(table["estimator"][table["biased"] | table["stalled"]])


@pytest.mark.parametrize("dimension", [1, 2, 3, 5, 10, 384])
def test_planted_faults_are_caught_and_a_sound_estimator_is_not(dimension):
    faults = {name: x for name, x in faults_in(dimension).items() if name not in SLIGHT}
    assert accused(faults, dimensions=[dimension], samples=[256]) == set(faults)


@pytest.mark.parametrize("dimension", [2, 100])
def test_even_a_generous_cap_is_caught(dimension):
    faults = {name: FAULTS[name][0] for name in ("30 neighbours", "depth 30")}
    assert accused(faults, dimensions=[dimension], samples=[4096]) == set(faults)


def test_planted_faults_are_caught_in_an_estimator_of_f_nu():
    faults = {name: over_radii(FAULTS[name][0]) for name in ("4 axes", "depth 8", "span only")}
    estimators = faults | {"sound": over_radii(homemade)}
    assert accused(estimators, rule="f_nu", dimensions=[100], samples=[1024]) == set(faults)


@pytest.mark.parametrize(("rule", "dimension"), [("g_r", 7), ("g_r", 384), ("f_nu", 10)])
def test_the_true_weights_of_the_large_scenes_agree_with_the_fast_estimator(rule, dimension):
    for case in cases(None, [dimension], Truth(rule, None), np.random.default_rng(0)):
        if case.name in ("crowd", "joined stars"):
            weigh = getattr(cv, rule)
            estimate = weigh(case.points, case.r, method="sobol", samples=2**14, seed=0)
            assert (np.abs(estimate.values - case.truth.values) <= estimate.error).all()


@pytest.mark.parametrize("nu", [None, stats.expon(scale=0.3)], ids=["uniform", "exponential"])
@pytest.mark.parametrize(
    ("points", "dimension"),
    [
        ([(0, 0), (0, 0), (1e-6, 0), (0.4, 0.3), (9, 0)], 3),
        (TWO_CLUSTERS, 3),
        ([(0, 0), (0.1, 0), (0, 0.15), (9, 0)], 100),
        ([(0, 0, 0)], 10),
    ],
)
def test_tabulated_f_nu_agrees_with_the_exact_method(points, dimension, nu):
    points = np.array(points, dtype=float)
    found = Truth("f_nu", nu).of_points(points, 1, dimension)
    padded = np.pad(points, [(0, 0), (0, dimension - points.shape[1])])
    expected = cv.f_nu(padded, 1, nu, method="exact")
    assert found.error.max() < 2e-6
    assert (np.abs(found.values - expected.values) <= found.error).all()


def test_f_nu_of_a_tetrahedron_is_found_by_all_three_methods():
    corners = np.vstack([np.zeros(3), 0.9 * np.eye(3), (9, 0, 0)])
    truth = Truth("f_nu", None)
    expected = cv.f_nu(np.pad(corners, [(0, 0), (0, 7)]), 1, method="exact").values
    as_points = truth.of_points(corners, 1, 10)
    as_stars = truth.of_stars([Star(3, 0.9), Star(0, 0)], 1, 10)
    assert as_points.values == pytest.approx(expected, abs=1e-6)
    assert as_stars.values == pytest.approx(expected, abs=1e-6)


def test_slight_faults_are_caught_in_the_plane():
    faults = {
        "radius": FAULTS["r 1% too large"][0],
        "pruning": partial(homemade, skip=lambda distance: distance > 1.9),
        "lone point": lambda p, r, **effort: homemade(p, r, **effort) * (len(p) > 1),
    }
    assert accused(faults, dimensions=[2]) == set(faults)


@pytest.mark.parametrize("rule", ["g_r", "f_nu"])
def test_the_reference_scenes_have_their_true_weights(rule):
    scenes = cv.reference_scenes(dimensions=[1, 2], rule=rule)
    for name, (points, r, weights) in scenes.items():
        found = getattr(cv, rule)(points, r, method="sobol", samples=2**14, seed=0)
        assert (abs(found.values - weights.values) <= 2 * found.error + 1e-6).all(), name
    assert len(scenes) == 22
    assert cv.validate(getattr(cv, rule), scenes={"x": scenes["tiny, d = 1"]}, rule=rule)
