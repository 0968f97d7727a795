import numpy as np
import pytest
from rules_to_try import BOX, deduplicate, keep_the_first, magnitude, shares, small_step, steep
from scipy.spatial.distance import cdist
from verdicts import broken_on_page, verdict

import cloneviz as cv
from cloneviz.axioms.statements import AXIOMS
from cloneviz.messages import counted


def broken(rule, seed=0, locality=2, box=BOX):
    report = cv.check_axioms(rule, locality=locality, box=box, seed=seed)
    assert None not in [each.violated for each in report.values()]
    return {AXIOMS[key].number for key in report if report[key].violated}


@pytest.mark.slow
def test_the_table_of_verdicts():
    table = cv.axiom_table(seed=1) == "violated"
    found = {rule: {AXIOMS[key].number for key in row.index[row]} for rule, row in table.iterrows()}
    assert found == {
        "g_r": {5, 8},
        "f_nu": {5, 8},
        "class_uniform": {3, 5},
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
        (steep, {5, 6}),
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


def test_a_weight_of_exactly_zero_breaks_positivity():
    assert 1 in broken(keep_the_first)
    assert 1 in broken_on_page(cv.Scene([(0, 0), (0.2, 0)], rules=keep_the_first))
    assert 1 not in broken_on_page(cv.Scene([(0, 0), (2, 0)], rules=keep_the_first))


@pytest.mark.parametrize("form", [lambda series: series, dict, cv.Weights])
def test_weights_in_another_order_are_aligned_by_their_index(form):
    assert broken(lambda p: form(cv.inverse_density(p, 1).to_series().sort_values())) == {5, 6}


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
    too_far = cv.check_axioms(cv.uniform, locality=50, box=BOX)["locality"]
    assert too_far.violated is None
    assert "box" in too_far.detail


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
        assert broken_on_page(scene) - {5, 8} == {2}


def test_one_of_a_thing_is_not_plural():
    sizes = []

    def fails_once(points):
        sizes.append(len(points))
        return None if len(points) == 9 and sizes.count(9) == 1 else cv.uniform(points)

    assert "failed on 1 scene. " in repr(cv.check_axioms(fails_once, locality=2, box=BOX))
    assert "for 1 point, " in verdict("positivity", cv.Scene([0], rules=lambda p: [1, 0]))["text"]
    assert [counted(count, "probe") for count in (0, 1, 1000)] == [
        "0 probes",
        "1 probe",
        "1,000 probes",
    ]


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
    assert verdict("invariance", witness.scene)["status"] == "broken"


def with_capped_depth(cap):
    """g_r on the line, but each voter gives at least 1/cap to everyone whom it reaches."""

    def rule(points):
        ends = np.sort(np.append(points[:, 0] - 1, points[:, 0] + 1))
        reaches = abs((ends[1:] + ends[:-1]) / 2 - points[:, :1]) < 1
        return shares(reaches @ (np.diff(ends) / reaches.sum(axis=0).clip(1, cap)))

    return rule


@pytest.mark.parametrize("cap", [10, 250])
def test_a_flood_defeats_a_capped_depth_and_opens_as_a_story(cap):
    rule, line = with_capped_depth(cap), {"locality": 2, "box": (0, 8)}
    small = cv.check_axioms(rule, **line, crowd=0)["locality"]
    assert not small.violated
    assert "scenes of up to 7 points" in small.detail
    witness = cv.check_axioms(rule, **line)["locality"].witness
    copies = len(witness.after.points) - 1
    assert witness.gap == pytest.approx(1 / 2 - 1 / (1 + copies / cap))
    assert witness.gaps.iloc[0] < 1e-12
    assert list(cv.Explorer(witness).points) == ["A", "B", "A2"]
    assert witness.plot().axes[1].get_xlabel() == "exact copies added"


@pytest.mark.slow
def test_class_uniform_needs_a_smaller_delta_for_a_larger_scene():
    options = {"locality": 1, "box": BOX}
    assert not cv.check_axioms("class_uniform", **options, crowd=0)["clone_fairness"].violated
    witness = cv.check_axioms("class_uniform", **options)["clone_fairness"].witness
    for (scene, _), (delta, gap) in zip(witness.steps, witness.gaps.items(), strict=True):
        weights = cv.class_uniform(scene.points, 1)
        assert np.subtract(scene.points["B"], scene.points["A"]) == pytest.approx([delta, 0])
        assert weights["A"] - weights["B"] == pytest.approx(gap)
        assert 0.09 < gap < 0.12
    assert len(cv.Explorer(witness).points) == 31


def test_a_rule_with_a_second_tiny_scale_is_not_taken_for_one_that_needs_a_smaller_delta():
    def two_scales(points):
        coarse, fine = (cv.g_r(points[:, :2], r).values for r in (1, 1e-5))
        return shares(coarse * fine)

    assert not cv.check_axioms(two_scales, locality=2, box=BOX)["clone_fairness"].violated


@pytest.mark.parametrize(
    ("rule", "key"),
    [
        (lambda p: shares(1.0 * (np.arange(len(p)) < 100)), "positivity"),
        (lambda p: shares(1.0 + (np.arange(len(p)) >= 100)), "symmetry"),
        (lambda p: shares(np.where((cdist(p, p) < 1).sum(axis=1) > 60, 0.2, 1)), "continuity"),
    ],
)
def test_faults_that_only_a_crowd_shows(rule, key):
    assert not cv.check_axioms(rule, locality=2, box=BOX, crowd=0)[key].violated
    assert cv.check_axioms(rule, locality=2, box=BOX)[key].violated


ROW = [(k / 2, 1) for k in range(1, 14)]


@pytest.mark.parametrize("scenes", [[ROW], {"row": dict(enumerate(ROW))}, cv.Scene(ROW)])
def test_the_users_own_scenes_are_tried(scenes):
    def rule(points):
        return shares(1 + (len(points) == 13) * points[:, 0])

    assert not cv.check_axioms(rule, locality=2, box=BOX)["symmetry"].violated
    report = cv.check_axioms(rule, locality=2, box=BOX, scenes=scenes)
    assert report["symmetry"].witness.elements == ("A", "M")
    assert "1 scene of yours" in report["positivity"].detail


def test_g_r_is_not_accused_on_awkward_scenes_of_the_users():
    grid = np.indices((4, 4)).reshape(2, -1).T * 2.0
    scenes = [grid, ROW, [(1, 1)], [(0.1, 0.2)] * 3 + [(2.1, 0.2)], [(0, 0), (8, 8)]]
    report = cv.check_axioms("g_r", locality=2, box=BOX, scenes=scenes)
    assert [key for key in report if report[key].violated] == ["class_continuity", "invariance"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenes": ROW}, r"write scenes=\[points\]"),
        ({"scenes": [[(9, 9)]]}, "box"),
        ({"crowd": 5}, "crowd"),
    ],
)
def test_bad_scenes_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cv.check_axioms("g_r", locality=2, box=BOX, **options)
