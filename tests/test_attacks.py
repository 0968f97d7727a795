import math

import numpy as np
import pandas as pd
import pytest
from helpers import close
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import differential_evolution

import cloneviz as cv
from cloneviz.rules.catalogue import BUILT_IN, choose
from cloneviz.rules.rule import Threat

CROWD = [(0, 0), (0.5, 0), (0.2, 0.4), (5, 0)]


def family_weight(weights, target, copies):
    return weights.values[target] + weights.values[-copies:].sum()


def test_exact_copies_in_a_crowd_approach_the_whole_ball():
    attack = cv.worst_attack(CROWD, 0, copies=10, within=0, r=1)
    close([attack.before, attack.after, attack.bound], [0.197, 0.358, 0.402], 5e-4)
    assert attack.points.tolist() == [*map(list, CROWD), *[[0, 0]] * 10]


@pytest.mark.slow
def test_one_copy_of_a_lone_point_gains_a_whole_crescent():
    lens = (2 * math.acos(0.25) - 0.25 * math.sqrt(3.75)) / math.pi
    attack = cv.worst_attack([(0, 0), (9, 0), (0, 9)], 0, copies=1, within=0.5, r=1)
    close(attack.after, (2 - lens) / (4 - lens))
    # To stay a bound, it allows for the rounding of the union.
    assert 0 <= attack.bound - (2 - lens) / 3 < 1e-11


@pytest.mark.slow
def test_the_search_matches_a_global_search_and_reports_the_points_that_it_found():
    def family(angles):
        copies = 0.4 * np.transpose([np.cos(angles), np.sin(angles)])
        return family_weight(cv.g_r(np.vstack([CROWD, copies]), 1), 0, 3)

    slow = differential_evolution(lambda x: -family(x), [(-4, 4)] * 3, rng=0, tol=1e-5, popsize=10)
    attack = cv.worst_attack(CROWD, 0, copies=3, within=0.4, r=1)
    assert attack.after - attack.before > 0.99 * (-slow.fun - attack.before)
    close(attack.after, family_weight(cv.g_r(attack.points, 1), 0, 3))
    assert np.linalg.norm(attack.points[-3:], axis=1).max() <= 0.4 + 1e-15


@pytest.mark.slow
def test_in_many_dimensions_the_search_does_as_well_as_a_star():
    points = np.zeros((4, 107))
    points[1:, 0] = [10, 20, 30]
    attack = cv.worst_attack(points, 0, copies=5, within=0.3, r=0.22 * 107**0.5)
    # A star with five arms of that length covers 3.1 balls.
    assert 3.1 / 6.1 - attack.error < attack.after <= attack.bound
    assert 0 < attack.error < 0.01


@pytest.mark.slow
@pytest.mark.parametrize("rule", [*BUILT_IN, lambda points: cv.inverse_density(points, 2)])
def test_every_rule_can_be_attacked(rule):
    attack = cv.worst_attack({"a": 0, "b": 0.7, "c": 4}, "b", copies=2, within=0.02, r=1, rule=rule)
    explorer = cv.Explorer(attack)
    assert explorer.scene.families == [["a"], ["b", "b2", "b3"], ["c"]]
    close(attack.after, family_weight(explorer.weights, 1, 2), 1e-8)
    has_a_bound = rule in ("g_r", "f_nu", "class_uniform", "diffusion")
    assert attack.after <= attack.bound if has_a_bound else attack.bound is None


def test_the_graph_bound_is_the_old_weight_nearby_and_a_term_for_the_spread():
    def bound(rule):
        rule = choose(rule)
        points = np.array([[0], [0.5], [1.5], [9]])
        return rule.ceiling_for(points, rule.settings(1, None, 2), Threat(0, 50, 0.001))

    old = cv.class_uniform([0, 0.5, 1.5, 9], 1).values
    close(bound("class_uniform"), old[:2].sum() + 2 * 16 * 0.001)
    close(bound("diffusion"), old[:3].sum() + 2 * 16 * 0.001)
    # Beta(2, 1) has the density 2r, whose top is 2.
    old = cv.class_uniform([0, 0.5, 1.5, 9], 1, lambda r: 2 * r).values
    close(bound({"name": "class_uniform", "nu": (2, 1)}), old[:2].sum() + 4 * 16 * 0.001, 1e-7)


@settings(max_examples=60)
@given(
    st.sampled_from(["g_r", "f_nu", "class_uniform", "diffusion"]),
    st.sampled_from([1, 2, math.inf]),
    st.sampled_from([0, 0.001, 0.1, 1]),
    st.integers(0, 999),
)
def test_no_placement_beats_the_bound(name, norm, within, seed):
    rng, rule = np.random.default_rng(seed), choose(name)
    points, offsets = rng.uniform(0, 5, (4, 2)), rng.normal(size=(3, 2))
    offsets *= within / np.linalg.norm(offsets, ord=norm, axis=1, keepdims=True)
    weights = rule.bound(1, None, norm)(np.vstack([points, points[0] + offsets]))
    bound = rule.ceiling_for(points, rule.settings(1, None, norm), Threat(0, 3, within))
    assert family_weight(weights, 0, 3) <= bound + 1e-8


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target": "x"}, "target: .*'x'"),
        ({"copies": 0}, "copies must be at least 1"),
        ({"copies": 1096}, "Too many copies"),
        ({"within": -1}, "within is a distance"),
        ({"rule": lambda points: 1 / 0}, "your rule gave no weights.*ZeroDivisionError"),
        ({"box": [(0, 0), (1, 1)]}, "outside the box"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    arguments = {"target": 0, "copies": 2, "within": 0.1, "r": 1} | change
    with pytest.raises(ValueError, match=message):
        cv.worst_attack(CROWD, **arguments)


def test_a_repeated_label_is_numbered_in_the_scene_and_not_merged():
    points = pd.DataFrame([0, 5, 9], index=["a", "a", "b"])
    attack = cv.worst_attack(points, 1, copies=1, within=0, r=1)
    close(attack.after, 1 / 3)
    assert attack.scene.families == [["a"], ["a (2)", "a (2) (2)"], ["b"]]


def test_the_scene_shows_the_family_that_was_weighed_if_the_target_has_a_twin():
    attack = cv.worst_attack({"a": 0, "b": 0, "c": 3}, "b", copies=2, within=0, r=1)
    close([attack.before, attack.after], [1 / 4, 3 / 8])
    assert attack.scene.families == [["a"], ["b", "b2", "b3"], ["c"]]


def test_neither_rounding_nor_sampling_carries_an_attack_past_its_bound():
    for copies in range(1, 30):
        assert cv.worst_attack([0], 0, copies=copies, within=0, r=1).after <= 1
    # A lone point reaches its bound, and the crowd beside it has to be sampled.
    points = np.vstack([np.full(5, 50), 0.5 * np.eye(5)])
    for seed in range(100):
        attack = cv.worst_attack(points, 0, copies=1, within=0, r=1, seed=seed)
        assert attack.after <= attack.bound


@pytest.mark.parametrize(
    ("rule", "norm", "within", "shape"),
    [
        ("g_r", math.inf, 0.01, np.random.default_rng(0).choice([-1, 1], (6, 100))),
        ("g_r", 1, 0.1, np.eye(6, 100)),
        ("class_uniform", 2, 0.3, np.vstack([np.eye(3, 100), -np.eye(3, 100)])),
    ],
)
def test_neither_corners_nor_stars_beat_the_search(rule, norm, within, shape):
    points = 9 * np.eye(3, 100, k=-1)
    found = cv.worst_attack(points, 0, copies=6, within=within, r=1, rule=rule, norm=norm)
    rival = choose(rule).bound(1, None, norm)(np.vstack([points, within * shape]))
    assert found.after >= 1 - rival[1] - rival[2] - rival.error[1:3].sum() - 1e-12


@pytest.mark.parametrize(("points", "target"), [([1e17, 3], 1), ([1e16, 3], 0)])
def test_rounding_far_from_the_origin_breaks_no_bound(points, target):
    found = cv.worst_attack(points, target, copies=1, within=1.5, r=4)
    assert found.after <= found.bound
    assert abs(found.points[-1, 0] - points[target]) <= 1.5


def test_the_uniform_rule_needs_no_distances():
    found = cv.worst_attack(range(2500), 0, copies=2, within=0, r=1, rule="uniform")
    assert found.after == pytest.approx(3 / 2502)
