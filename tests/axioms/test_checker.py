import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

import cloneviz as cv
from cloneviz.axioms.on_screen import OnScreen
from cloneviz.axioms.statements import AXIOMS
from cloneviz.messages import counted
from cloneviz.scenes.stories import READY_SCENES, STEPS

BOX = [(0, 0), (8, 8)]


def shares(votes):
    return votes / votes.sum()


def magnitude(points):
    return shares(np.linalg.solve(np.exp(-cdist(points, points)), np.ones(len(points))))


def steep(points):
    return shares(1 / expit((0.9 - cdist(points, points)) / 1e-6).sum(axis=1))


def small_step(points):
    distances = cdist(points, points)
    return shares(1 / (np.exp(-distances) + 0.05 * (distances < 0.7)).sum(axis=1))


def deduplicate(points):
    return shares(1 / (cdist(points, points) == 0).sum(axis=1))


def broken(rule, seed=0, locality=2, box=BOX):
    report = cv.check_axioms(rule, locality=locality, box=box, seed=seed)
    assert None not in [verdict.violated for verdict in report.values()]
    return {AXIOMS[key].number for key in report if report[key].violated}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.slow
def test_the_table_of_verdicts(seed):
    table = cv.axiom_table(seed=seed) == "violated"
    found = {rule: {AXIOMS[key].number for key in row.index[row]} for rule, row in table.iterrows()}
    assert found == {
        "g_r": {5, 8},
        "f_nu": {5, 8},
        "class_uniform": {5},
        "diffusion": {5},
        "uniform": {5, 6},
        "inverse_density": {5, 6},
        "voronoi": {2, 3, 4, 8},
        "cluster_average": {4, 5, 6},
    }


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (magnitude, {1, 3, 4}),
        (steep, {5}),
        (small_step, {3, 4, 5, 6}),
        (deduplicate, {3, 4, 5, 6}),
        (lambda points: shares(1 + points[:, 0]), {2, 5, 6, 8}),
    ],
)
def test_rules_that_the_checker_has_never_met(rule, expected, seed):
    assert broken(rule, seed) == expected


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "rule",
    [
        lambda p: shares(np.where((cdist(p, p) < 1).sum(axis=1) >= 5, 0.2, 1)),
        lambda p: cv.cluster_average(p, 1e-6),
    ],
)
@pytest.mark.slow
def test_jumps_that_need_a_crowd_or_a_tiny_distance(rule, seed):
    assert 4 in broken(rule, seed)


def test_a_locality_that_is_too_small_is_found_out():
    assert broken(lambda points: cv.g_r(points, 1), locality=1.5) == {5, 6, 8}


@pytest.mark.parametrize("box", [(-5, 5), [(0, 0), (1e6, 1e6)], [(1e4, 0), (1e4 + 50, 3)]])
def test_other_boxes_and_every_trial_point_inside(box):
    low, high = np.reshape(box, (2, -1))
    seen = []

    def watched(points):
        seen.append(((points[:, : len(low)] >= low) & (points[:, : len(low)] <= high)).all())
        return cv.g_r(points, 0.5)

    assert broken(watched, locality=1, box=box) == {5, 8}
    assert all(seen)


@pytest.mark.parametrize("as_returned", [lambda weights: weights, np.asarray])
@pytest.mark.slow
def test_an_estimate_raises_no_false_alarm(as_returned):
    rng = np.random.default_rng(0)
    found = broken(lambda points: as_returned(cv.g_r(points, 1, method="sobol", seed=rng)))
    assert 5 in found
    assert found <= {5, 8}


def one_over_count(points):
    return shares(1 / (cdist(points, points) <= 1).sum(axis=1))


def keep_the_first(points):
    return shares(1.0 - np.tril(cdist(points, points) < 0.5, -1).any(axis=1))


def nearest_neighbour(points):
    return shares(0.1 + np.sort(cdist(points, points), axis=1)[:, :2].sum(axis=1))


def k_means_like(points):
    cell = np.unique(np.floor(points / 2), axis=0, return_inverse=True)[1]
    return shares(1 / np.bincount(cell)[cell])


MANY_RULES = {
    rule.__name__: rule
    for rule in (
        magnitude,
        steep,
        small_step,
        deduplicate,
        one_over_count,
        keep_the_first,
        nearest_neighbour,
        k_means_like,
        cv.uniform,
    )
} | {
    "voronoi": lambda p: cv.voronoi(p[:, :2], BOX),
    "g_r": lambda p: cv.g_r(p, 1, seed=0),
    "clusters": lambda p: cv.cluster_average(p, 1),
    "tiny clusters": lambda p: cv.cluster_average(p, 1e-6),
    "density": lambda p: cv.inverse_density(p, 1),
    "class_uniform": lambda p: cv.class_uniform(p, 2),
    "crowd": lambda p: shares(np.where((cdist(p, p) < 1).sum(axis=1) >= 5, 0.2, 1)),
    "by x": lambda p: shares(1 + p[:, 0]),
    "by order": lambda p: shares(1.0 + np.arange(len(p))),
    "taxicab": lambda p: shares(1 / np.exp(-cdist(p, p, "cityblock")).sum(axis=1)),
    "farthest wins": lambda p: shares(1.0 + (np.arange(len(p)) == cdist(p, p).sum(1).argmax())),
}


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", MANY_RULES)
@pytest.mark.slow
def test_every_witness_shows_its_own_axiom_broken(name, seed):
    report = cv.check_axioms(MANY_RULES[name], locality=2, box=BOX, seed=seed)
    witnesses = {key: verdict.witness for key, verdict in report.items() if verdict.violated}
    assert witnesses
    for key, witness in witnesses.items():
        reading = AXIOMS[key].read(OnScreen(witness.scene, witness.scene.rules[0]))
        assert (witness.axiom, reading.status) == (key, "broken")
        assert not re.search(r"0\.000\b", reading.text + witness.description)


def test_a_weight_of_exactly_zero_breaks_positivity():
    assert 1 in broken(keep_the_first)
    assert 1 in live(cv.Scene([(0, 0), (0.2, 0)], rules=keep_the_first))
    assert 1 not in live(cv.Scene([(0, 0), (2, 0)], rules=keep_the_first))


@pytest.mark.parametrize("form", [lambda series: series, dict, cv.Weights])
def test_weights_in_another_order_are_aligned_by_their_index(form):
    assert broken(lambda p: form(cv.inverse_density(p, 1).to_series().sort_values())) == {5, 6}


def test_the_panel_does_not_accuse_a_random_rule():
    rng = np.random.default_rng(0)

    def noisy(points):
        return cv.g_r(points, 1, method="naive", samples=500, seed=rng).values

    assert live(cv.Scene([(0, 0), (0.2, 0), (5, 0)], rules=noisy)) <= {5, 8}


@pytest.mark.slow
def test_a_witness_replays_and_opens():
    def rule(points):
        return cv.voronoi(points, BOX)

    report = cv.check_axioms(rule, locality=2, box=BOX)
    fairness, continuity = report["clone_fairness"].witness, report["continuity"].witness
    weights, (x, y) = rule(fairness.scene.points), fairness.elements
    assert abs(weights[x] - weights[y]) == pytest.approx(fairness.gap, rel=0.25)
    assert fairness.gaps.index.min() < 1e-8
    jump = rule(continuity.after.points).values - rule(continuity.scene.points).values
    assert np.abs(jump).max() == pytest.approx(continuity.gap, rel=0.25)
    assert list(cv.Explorer(fairness.scene).weights) == list(weights)
    assert len(report["symmetry"].witness.plot().axes) == len(fairness.plot().axes) == 2
    assert report["positivity"].witness is None
    assert "no violation found" in repr(report)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: [1.0], "shape"),
        (lambda: [np.nan] * 3, "NaN"),
        (lambda: [1, 1, 1], "sum to 3"),
    ],
)
def test_a_failure_is_reported_and_the_search_goes_on(bad, message):
    report = cv.check_axioms(lambda p: bad() if len(p) == 3 else cv.uniform(p), locality=2, box=BOX)
    assert message in repr(report)
    assert {len(failure.scene.points) for failure in report.failures} == {3}
    assert report["class_continuity"].violated


def test_not_tested_comes_with_its_reason():
    report = cv.check_axioms(lambda points: None, locality=2, box=BOX)
    assert all(v.violated is None and "returned None" in v.detail for v in report.values())
    verdict = cv.check_axioms(cv.uniform, locality=50, box=BOX)["locality"]
    assert verdict.violated is None
    assert "box" in verdict.detail


def live(scene, side=0):
    shown = OnScreen(scene, scene.rules[side])
    return {AXIOMS[key].number for key in AXIOMS if AXIOMS[key].read(shown).status == "broken"}


@pytest.mark.parametrize(
    ("name", "step", "first_rule_breaks"),
    [
        ("circling_clone", 0, {3, 4, 8}),
        ("off_centre_pair", 0, {2, 8}),
        ("off_centre_pair", 60, {8}),
        ("flood", 0, {5, 6}),
        ("locality_ring", 60, {5, 8}),
        ("conflict", 60, {3, 4, 8}),
        ("dummy_dimension", 3, {5, 8}),
    ],
)
def test_ready_scenes_show_what_they_promise(name, step, first_rule_breaks):
    scene = READY_SCENES[name].at(step / STEPS)
    assert live(scene) == first_rule_breaks
    assert live(scene, side=-1) <= {5, 8}


def test_the_live_panel_sees_a_jump_only_when_it_is_near():
    for x, is_near in ((1.05, True), (1.5, False)):
        scene = cv.Scene([(0, 0), (x, 0), (9, 9)], rules="cluster_average")
        assert (4 in live(scene)) == is_near


@pytest.mark.parametrize("norm", [1, np.inf])
def test_in_other_norms_symmetry_alone_breaks(norm):
    report = cv.check_axioms(
        lambda points: cv.g_r(points, 1, norm=norm, seed=0),
        locality=2,
        box=[(0, 0), (8, 8)],
        norm=norm,
    )
    promised = ["positivity", "symmetry", "clone_fairness", "continuity", "locality"]
    assert [report[key].violated for key in promised] == [False, True, False, False, False]
    for scene in (report["symmetry"].witness.scene, cv.Explorer.ready("squares").scene):
        shown = OnScreen(scene, scene.rules[0])
        assert [key for key in promised if AXIOMS[key].read(shown).status == "broken"] == [
            "symmetry"
        ]


def read(key, scene):
    return AXIOMS[key].read(OnScreen(scene, scene.rules[0]))


def test_an_idle_reading_gives_its_reason_in_a_sentence():
    def refuses(points):
        raise ValueError("No thanks.")

    assert read("positivity", cv.Scene([0, 1], rules=refuses)) == (
        "idle",
        None,
        "The rule gave no usable weights, because it raised ValueError: No thanks.",
        [],
    )


def test_one_of_a_thing_is_not_plural():
    sizes = []

    def fails_once(points):
        sizes.append(len(points))
        return None if len(points) == 9 and sizes.count(9) == 1 else cv.uniform(points)

    assert "failed on 1 scene. " in repr(cv.check_axioms(fails_once, locality=2, box=BOX))
    assert "for 1 point, " in read("positivity", cv.Scene([0], rules=lambda p: [1, 0])).text
    assert [counted(count, "probe") for count in (0, 1, 1000)] == [
        "0 probes",
        "1 probe",
        "1,000 probes",
    ]


def one_over_count_strictly(points):
    return shares(1 / (cdist(points, points) < 1).sum(axis=1))


@pytest.mark.parametrize("rule", ["cluster_average", one_over_count, one_over_count_strictly])
@pytest.mark.parametrize(
    "points",
    [
        [(0, 0), (1, 0), (3, 1)],
        [(0, 0), (0.6, 0.8), (3, 1)],
        [(0.1, 0), (1.1, 0), (3, 1)],
        [(0.1, 0), (0.1, 0), (1.1, 0), (3, 1)],
        [(0.2, 0), (1.2, 0), (2.2, 0)],
        [0.2, 1.2, 2.2, 7.1],
    ],
)
def test_rounding_at_a_threshold_is_not_held_against_a_rule(rule, points):
    assert not live(cv.Scene(points, rules=rule)) & {2, 8}


def test_rounding_at_a_tie_between_distances_is_not_held_against_a_rule():
    def votes_for_the_nearest(points):
        distances = cdist(points, points) + np.diag([np.inf] * len(points))
        return shares(1.0 + (distances == distances.min(axis=0)).sum(axis=1))

    points = [(0, 0), (1, 0), (2, 0), (3, 0), (5, 1)]
    assert 8 not in live(cv.Scene(points, rules=votes_for_the_nearest))


@pytest.mark.parametrize(
    ("rule", "motion"),
    [
        ("voronoi", "Moving the scene"),
        ("g_r", "Adding zeros"),
        (lambda p: shares(1 / (cdist(p, p, "cityblock") <= 1).sum(axis=1)), "Moving the scene"),
    ],
)
def test_a_real_change_is_found_at_a_threshold_too(rule, motion):
    reading = read("invariance", cv.Scene([(0, 0), (1, 0), (3, 1)], rules=rule))
    assert reading.status == "broken"
    assert reading.text.startswith(motion)


def test_unequal_weights_at_equal_distances_break_invariance_on_screen():
    reading = read("invariance", READY_SCENES["squares"].at(0))
    assert (reading.status, reading.gap) == ("broken", pytest.approx(17 / 48 - 14 / 48))
    assert "relabelled" in reading.text


def by_order_in_the_plane(points):
    assert points.shape[1] == 2
    return shares(1.0 + np.arange(len(points)))


@pytest.mark.parametrize(
    ("rule", "norm"),
    [
        (lambda p: cv.g_r(p[:, :2], 1, norm=np.inf), np.inf),
        (lambda p: cv.g_r(p[:, :2], 1, norm=1), 1),
        (by_order_in_the_plane, 2),
    ],
)
def test_a_broken_symmetry_is_a_witness_against_invariance(rule, norm):
    report = cv.check_axioms(rule, locality=2, box=BOX, norm=norm)
    witness = report["invariance"].witness
    weights = dict(
        zip(witness.scene.points, rule(np.array([*witness.scene.points.values()])), strict=True)
    )
    x, y = witness.elements
    assert abs(weights[x] - weights[y]) == pytest.approx(report["symmetry"].witness.gap)
    assert f"relabelled so that {x} takes {y}'s place" in witness.description
    assert read("invariance", witness.scene).status == "broken"


@pytest.mark.parametrize(("step", "clones"), [(0, 4), (30, 12), (60, 20)])
def test_the_gaps_grow_with_the_flood(step, clones):
    scene = READY_SCENES["flood"].at(step / STEPS)
    loss = 1 / 3 - 1 / (3 + clones)  # Of A, and of B. C's family gains both.
    locality, totals = read("locality", scene), read("class_continuity", scene)
    assert (locality.gap, totals.gap) == pytest.approx((loss, 2 * loss))
    assert (
        locality.text
        == f"Adding {clones} clones of C changes the weight of the far point A by {loss:.3f}."
    )
    assert totals.text == f"Adding {clones} clones of C changes C's family total by {2 * loss:.3f}."


def test_near_points_count_as_clones_and_the_far_point_keeps_its_name():
    points = {"x": (0, 0), "y": (0.1, 0), "z": (0, 0.1), "far": (5, 0)}
    reading = read("locality", cv.Scene(points, rules="uniform").replace(selected=1))
    assert reading.text == "Adding 2 clones of x changes the weight of the far point far by 0.250."
    assert reading.ids == [3, 0]


def test_a_clone_that_was_dragged_far_away_is_a_far_point():
    scene = cv.Scene([0, 0], rules="uniform")
    original, clone = scene.elements
    scene = scene.replace(elements=(original, clone._replace(at=(5.0,))))
    assert (
        read("locality", scene).text
        == "Adding 1 clone of A changes the weight of the far point B by 0.167."
    )


@pytest.mark.parametrize("rule", ["g_r", "f_nu", "class_uniform"])
@pytest.mark.parametrize("name", READY_SCENES)
@pytest.mark.slow
def test_the_robust_rules_are_local_in_every_ready_scene(name, rule):
    for step in range(0, STEPS + 1, 10):
        scene = READY_SCENES[name].at(step / STEPS).replace(rules=rule)
        assert read("locality", scene).status != "broken"


@pytest.mark.parametrize("key", AXIOMS)
def test_an_axiom_says_whether_its_reading_follows_the_selection(key):
    scene = cv.Scene([(0, 0), (0.2, 0), (1.25, 0), (9, 9)], rules="cluster_average")
    texts = {read(key, scene.replace(selected=point.id)).text for point in scene.elements}
    assert (len(texts) > 1) == AXIOMS[key].tests_selection


def test_an_axiom_does_not_hold_if_the_rule_fails_on_one_of_its_probes():
    def only_in_the_plane(points):
        return cv.g_r(points.reshape(len(points), 2), 1)

    reading = read("invariance", cv.Scene([(0, 0), (1, 0), (3, 1)], rules=only_in_the_plane))
    assert reading.status == "idle" and "it raised ValueError" in reading.text
