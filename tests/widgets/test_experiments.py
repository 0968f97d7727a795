"""The page's experiments on the axioms, held to the checker and to what is proved of g_r."""

import re

import numpy as np
import pytest
from rules_to_try import BOX, MANY_RULES, one_over_count, shares
from scipy.spatial.distance import cdist
from verdicts import broken_on_page, verdict, verdicts

import cloneviz as cv
from cloneviz.rules.catalogue import BUILT_IN
from cloneviz.scenes.stories import READY_SCENES, STEPS

PROMISED = ["positivity", "symmetry", "clone_fairness", "continuity", "locality"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "rule", [*MANY_RULES.values(), *BUILT_IN], ids=[*MANY_RULES, *map(str.upper, BUILT_IN)]
)
@pytest.mark.slow
def test_the_page_confirms_every_witness(rule, seed):
    report = cv.check_axioms(rule, locality=2, box=BOX, crowd=0, seed=seed)
    witnesses = {key: found.witness for key, found in report.items() if found.violated}
    assert witnesses
    for key, witness in witnesses.items():
        found = verdict(key, witness.scene)
        assert (witness.axiom, found["status"]) == (key, "broken"), found["text"]
        assert not re.search(r"(gap of|ends at|by) 0\.000\b", found["text"] + witness.description)


def awkward_scene(seed):
    """Short decimals, so that discs touch and points line up, with exact and near copies."""
    rng = np.random.default_rng(seed)
    points = rng.integers(-20, 21, (rng.integers(1, 8), 1 + (seed % 4 > 0))) / 10
    if seed % 5 == 0:
        points = points[:, :1] * rng.integers(1, 4, points.shape[1])
    copied = points[rng.integers(len(points), size=rng.integers(4))]
    points = np.vstack(
        [points, copied + rng.choice([0, 1e-12, 1e-7, 0.05]) * rng.normal(size=copied.shape)]
    )
    scale, shift = rng.choice([1, 1, 1e-6, 1e9]), rng.choice([0, 0, 1000])
    scene = cv.Scene(scale * (points + shift), r=scale * rng.choice([0.25, 0.5, 1, 1.3]))
    return scene.replace(selected=int(rng.integers(len(points))))


@pytest.mark.slow
def test_g_r_is_never_accused_and_stays_under_its_bounds():
    curves = 0
    for seed in range(300):
        for key, found in verdicts(awkward_scene(seed), PROMISED).items():
            assert found["status"] != "broken", (seed, key)
            assert found["status"] == "holds" or key in ("symmetry", "locality"), (seed, key)
            for delta, gap in found.get("steps", []):
                assert gap <= found["slope"] * delta + 1e-12, (seed, key)
            curves += "steps" in found
    assert curves > 700


@pytest.mark.parametrize("rule", ["f_nu", "class_uniform", "diffusion"])
@pytest.mark.slow
def test_the_other_robust_rules_are_not_accused(rule):
    stories = [
        story.at(t) for story in READY_SCENES.values() for t in (0, 0.5, 1) if story.norm == 2
    ]
    for scene in [*stories, *map(awkward_scene, range(15))]:
        found = verdicts(scene.replace(rules=rule), PROMISED)
        assert [key for key in found if found[key]["status"] == "broken"] == []


def test_voronois_curve_has_the_gaps_of_python():
    scene = cv.Scene([(1, 2), (1.3, 2), (5, 1)], rules="voronoi", box=[(0, 0), (6, 4)])
    found = verdict("clone_fairness", scene)
    for delta, gap in found["steps"]:
        first, second, _ = cv.voronoi([(1, 2), (1 + delta, 2), (5, 1)], scene.box)
        assert gap == pytest.approx(abs(first - second), abs=1e-9)
    first, second, _ = cv.Explorer(scene).weights.values.round(3)
    assert f"is {abs(first - second):.3f} in your scene" in found["text"]


@pytest.mark.parametrize("x", [0.3, 0.95, 1.05, 1.5, 4])
def test_a_jump_is_found_on_whichever_side_of_it_the_point_stands(x):
    scene = cv.Scene([(0, 0), (x, 0), (9, 9)], rules="cluster_average").replace(selected=1)
    found = verdict("continuity", scene)
    assert (found["status"], found["gap"]) == ("broken", pytest.approx(1 / 2 - 1 / 3))


@pytest.mark.parametrize(("step", "clones"), [(0, 4), (30, 12), (60, 20)])
def test_the_gaps_grow_with_the_flood(step, clones):
    found = verdicts(READY_SCENES["flood"].at(step / STEPS), ["locality", "class_continuity"])
    loss = 1 / 3 - 1 / (3 + clones)  # Of A, and of B. C's family gains both.
    assert [each["gap"] for each in found.values()] == pytest.approx([loss, 2 * loss])
    assert found["locality"]["text"].startswith(f"C gets its {clones} clones within δ.")


def test_the_verdict_on_the_flood_has_the_number_that_the_bars_show():
    scene = READY_SCENES["flood"].at(0, rules="g_r")
    before = cv.g_r([scene.points[label] for label in "ABC"], 1)[0]
    loss = round(before, 3) - round(cv.g_r(scene.points, 1)["A"], 3)
    assert f"is {loss:.3f} in your scene. It falls to zero" in verdict("locality", scene)["text"]


def test_near_points_count_as_clones():
    points = {"x": (0, 0), "y": (0.1, 0), "z": (0, 0.1), "far": (5, 0)}
    found = verdict("locality", cv.Scene(points, rules="uniform").replace(selected=1))
    assert found["text"].startswith("x gets its 2 clones")
    assert (found["gap"], found["ids"]) == (0.25, [3])


def test_a_clone_that_was_dragged_far_away_is_a_far_point():
    scene = cv.Scene([0, 0], rules="uniform")
    original, clone = scene.elements
    found = verdict("locality", scene.replace(elements=(original, clone._replace(at=(5.0,)))))
    assert (found["gap"], found["ids"]) == (pytest.approx(1 / 2 - 1 / 3), [1])


def test_the_gap_of_a_dummy_dimension_is_the_one_that_the_bars_show():
    flat, padded = (READY_SCENES["dummy_dimension"].at(t, rules="g_r") for t in (0, 1))
    change = cv.g_r(padded.points, 1) - cv.g_r(flat.points, 1)
    assert verdict("invariance", padded)["gap"] == pytest.approx(np.abs(change).max())


@pytest.mark.parametrize(("norm", "status"), [(np.inf, "broken"), (1, "broken"), (2, "holds")])
def test_only_discs_keep_the_symmetry_of_three_equidistant_points(norm, status):
    assert verdict("symmetry", READY_SCENES["squares"].at(0.3, norm=norm))["status"] == status


@pytest.mark.parametrize("rule", BUILT_IN)
@pytest.mark.slow
def test_every_rule_is_judged_in_space(rule):
    found = verdicts(cv.Scene([*np.eye(3), (0, 0, 4)], rules=rule), PROMISED)
    statuses = {each["status"] for each in found.values()}
    is_robust = rule in ("g_r", "f_nu", "class_uniform", "diffusion")
    assert statuses == {"holds"} if is_robust else statuses != {"idle"}


def test_a_rule_that_fails_leaves_the_axiom_untested_and_is_quoted():
    def refuses(points):
        raise ValueError("No thanks.")

    def only_in_the_plane(points):
        return cv.g_r(points.reshape(len(points), 2), 1)

    found = verdict("positivity", cv.Scene([0, 1], rules=refuses))
    reason = "The rule gave no usable weights, because it raised ValueError: No thanks."
    assert (found["status"], found["text"]) == ("idle", reason)
    found = verdict("invariance", cv.Scene([(0, 0), (1, 0), (3, 1)], rules=only_in_the_plane))
    assert found["status"] == "idle" and "it raised ValueError" in found["text"]


def test_the_panel_does_not_accuse_a_random_rule():
    rng = np.random.default_rng(0)

    def noisy(points):
        return cv.g_r(points, 1, method="naive", samples=500, seed=rng).values

    assert broken_on_page(cv.Scene([(0, 0), (0.2, 0), (5, 0)], rules=noisy)) <= {5, 8}


@pytest.mark.parametrize(
    ("name", "step", "first_rule_breaks"),
    [
        ("circling_clone", 0, {3, 4, 8}),
        ("off_centre_pair", 0, {2, 3, 4, 8}),
        ("off_centre_pair", 60, {3, 4, 8}),
        ("flood", 0, {5, 6}),
        ("locality_ring", 60, {5, 8}),
        ("conflict", 60, {3, 4, 8}),
        ("dummy_dimension", 3, {5, 8}),
    ],
)
def test_ready_scenes_show_what_they_promise(name, step, first_rule_breaks):
    scene = READY_SCENES[name].at(step / STEPS)
    assert broken_on_page(scene) == first_rule_breaks
    assert broken_on_page(scene, side=-1) <= {5, 8}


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
    assert not broken_on_page(cv.Scene(points, rules=rule)) & {2, 8}


def test_rounding_at_a_tie_between_distances_is_not_held_against_a_rule():
    def votes_for_the_nearest(points):
        distances = cdist(points, points) + np.diag([np.inf] * len(points))
        return shares(1.0 + (distances == distances.min(axis=0)).sum(axis=1))

    points = [(0, 0), (1, 0), (2, 0), (3, 0), (5, 1)]
    assert 8 not in broken_on_page(cv.Scene(points, rules=votes_for_the_nearest))


@pytest.mark.parametrize(
    ("rule", "motion"),
    [
        ("voronoi", "The whole scene"),
        ("g_r", "Every point gets zeros"),
        (lambda p: shares(1 / (cdist(p, p, "cityblock") <= 1).sum(axis=1)), "The whole scene"),
    ],
)
def test_a_real_change_is_found_at_a_threshold_too(rule, motion):
    found = verdict("invariance", cv.Scene([(0, 0), (1, 0), (3, 1)], rules=rule))
    assert found["status"] == "broken"
    assert found["text"].startswith(motion)


def test_unequal_weights_at_equal_distances_break_invariance_on_screen():
    found = verdict("invariance", READY_SCENES["squares"].at(0))
    assert (found["status"], found["gap"]) == ("broken", pytest.approx(17 / 48 - 14 / 48))
    assert "place with every distance kept" in found["text"]


def test_a_gap_within_the_sampling_error_does_not_pass_for_zero():
    scene = cv.Scene([(0, 0, 0), (1, 0, 0.5), (0, 1, 1), (2, 2, 0)], rules="voronoi")
    found = verdict("clone_fairness", scene)
    assert found["gap"] > 0.02 and found["status"] != "holds"


def test_similar_names_stay_apart_in_a_verdict():
    names = [f"MMLU high school {subject} history (5-shot)" for subject in ("US", "world")]
    text = verdict("clone_fairness", cv.Scene(dict(zip(names, [(0, 0), (0.1, 0)], strict=True))))[
        "text"
    ]
    assert "US hist" in text and "world hist" in text
