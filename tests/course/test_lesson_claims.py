"""What the lessons and their predictions state, against what the library computes.

The figures that a lesson prints itself are held by nbval.
"""

import math
import re

import nbformat
import numpy as np
import pytest
from helpers import ROOT
from pytest import approx
from scipy import integrate
from scipy.spatial.distance import pdist, squareform

import cloneviz as cv
from cloneviz.course.figures import crescents, crowd, games, pills
from cloneviz.course.figures.cutting import multiplying
from cloneviz.distances import shared_fraction
from cloneviz.scenes.stories import READY_SCENES, sunflower

NOTEBOOKS = ROOT / "notebooks"


def at_the_end_of(name):
    return cv.g_r(READY_SCENES[name].at(1).points, 1)


def family_with_ten_clones(points, r):
    """As the button "10 clones" sets them about the first point."""
    places = np.array(list(cv.Scene(points).points.values()))
    weights = cv.g_r([*places, *places[0] + r / 10 * sunflower(10)], r).values
    return 1 - weights[1 : len(points)].sum()


def kept_back(name):
    """The numbers in the stored result of a prediction."""
    for lesson in NOTEBOOKS.glob("*.ipynb"):
        for cell in nbformat.read(lesson, as_version=4).cells:
            if f'"{name}"' in cell.source and "predict(" in cell.source:
                result = re.split("<tbody>|<pre[^>]*>", cell.outputs[-1].data["text/html"])[1]
                return [
                    float(x)
                    for x in re.findall(r"[> ](\d[\d.]*)[%< ]", re.sub("<th>.*?</th>", "", result))
                ]
    raise LookupError(name)


def test_the_pills():
    assert "90%. Rigged" in pills.choice(9).caption
    assert cv.g_r(pills.places(20), pills.REACH)[0] == approx(0.45, abs=0.015)


def test_lessons_0_to_2():
    explorer = cv.Explorer()
    explorer.move("A", np.mean(list(explorer.points.values())[1:], axis=0))
    assert explorer.weights.values.argmin() == 0
    assert 2 * cv.g_r([-2, -2, 1, 1.6], 1)[0] == approx(cv.g_r([-2, 1, 1.6], 1)[0])
    assert 2 * cv.g_r([1, 1, -2, 1.6], 1)[0] > cv.g_r([1, -2, 1.6], 1)[0] + 0.01
    tasks = {"poetry": (3, 0.5), "maths": (0, 0), "code": (0.8, 0.6), "law": (0.6, -1.9)}
    assert cv.g_r(tasks, 1)[0] == approx(0.28, abs=0.005)
    assert family_with_ten_clones(tasks, 1) == approx(0.35, abs=0.02)
    assert cv.load_example("mmlu").table.columns.str.startswith("high school").sum() == 14
    assert cv.g_r([0, 1, 1], 1)[0] == approx(4 / 9)
    members = [cell.members for cell in cv.cells([(0, 0), (1.7, 0), (0.7, 1.6)], 1)]
    assert members == [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)]
    assert cv.sharing([0, 1, 1.5], 1).iloc[0, 1] == approx((1 / 4 + 1 / 12) / 3.5)


def test_crescents_squares_and_the_conflict():
    over_lens, over_crescent, far = (crescents.gap(0.6, (x, 0), 2) for x in (0.3, 1.6, 9))
    assert (over_lens, far) == approx((0, 0), abs=1e-12)
    assert over_crescent > 0.04
    assert [1 - shared_fraction(0.6, 1, d) for d in (2, 100)] == approx([0.38, 1], abs=0.005)
    corner = [(0, 0), (1, 0), (1, 1)]
    assert 48 * cv.g_r(corner, 1, norm=math.inf).values == approx([17, 14, 17])
    assert at_the_end_of("conflict")["A"] == approx(1 / 3, abs=0.01)
    assert 1 / 3 < at_the_end_of("dummy_dimension")["C"] < 0.36
    assert "gap 0.096" in crowd.crowd(0.002).panels[1].marks[0].text


def test_the_choice_of_radius():
    scene = [(0, 0), (0.15, 0), (0.05, 0.15), (3, 0.5), (3.8, 0), (1.5, 3)]
    assert cv.g_r(scene, 300)[5] == approx(1 / 6, abs=0.002)
    small, even, large = (
        cv.f_nu(scene, 1.5, nu).values[:3].sum() for nu in (lambda r: 1.5 - r, None, lambda r: r)
    )
    assert small > even > large
    ends = cv.radius_for(0.2, 50, shared=0.8), cv.radius_for(6, 50, shared=0.05)
    assert ends[0] < 2.9 < 11 < ends[1]


def test_the_darts():
    few, many = (cv.Darts(throws=k).estimate.error.mean() for k in (100, 1100))
    assert few / many == approx(3.3, abs=1)


def test_leaderboards_and_other_uses():
    weights = cv.task_weights(cv.load_example("bbh")).to_series()
    assert weights.nsmallest(8).index.str.contains("Deduction|Shuffled").sum() == 6
    assert shared_fraction(2**0.5, 0.22 * 107**0.5, 107) < 0.002
    pythia = cv.load_example("pythia")
    closest = pythia.table.corr().where(~np.eye(65, dtype=bool)).max()
    assert closest[pythia.groups == "MMLU"].median() == approx(0.6, abs=0.06)
    scraped = np.random.default_rng(1).normal((9, 0.5), 0.02, (60, 2))
    alone = cv.g_r([(0, 0), *scraped], cv.radius_for(0.3, 2))[0]
    assert 1 < (1 - alone) / alone < 2
    accounts = [(4.5, 1), (0, 0), (1.3, 2), (2, -0.3), (-0.8, 1.8)]
    assert family_with_ten_clones(accounts, 0.7) < 0.3
    assert cv.radius_for(0.6, 384) == approx(8.7, abs=0.05)


@pytest.mark.parametrize(
    ("name", "agrees"),
    [
        ("high-school", lambda rest, school: school < rest),
        ("half-in-100", lambda *radii: round(radii[3]) == 7),
        ("enough-darts", lambda *rates: rates[1] < 95 <= rates[2]),
        ("same-darts", lambda *cells: cells[14] < cells[11]),
        ("other-aggregates", lambda *moved: min(moved[::2]) > 5 * max(moved[1::2])),
        ("guessed-tasks", lambda share: share > 90),
        ("real-flood", lambda mean, default, *groups: round(mean) == 6 > default > 2 * max(groups)),
        ("real-twin", lambda *gains: min(gains) > 100 and gains[-1] == 137),
        ("shrunk-tasks", lambda places: places > 10),
        ("questionnaire", lambda *shares: shares[0] < 0.5 < shares[1]),
    ],
)
def test_an_answer_agrees_with_the_result_beside_it(name, agrees):
    assert agrees(*kept_back(name))


def test_the_recipe_for_sample_weights_works_on_real_records():
    from sklearn.datasets import load_wine

    lesson = nbformat.read(NOTEBOOKS / "18-beyond-benchmarks.ipynb", as_version=4).cells
    recipe = re.search(r"```python\n(from sklearn.*?)```", "".join(c.source for c in lesson), re.S)
    records, labels = load_wine(return_X_y=True)
    scraped = np.repeat(np.arange(0, 178, 15), 30)  # With the wrong label, and a little noise.
    noise = np.random.default_rng(0).normal(1, 0.001, (len(scraped), 13))
    names = {"cv": cv, "trusted": records, "X": np.vstack([records, records[scraped] * noise])}
    names["y"] = np.append(labels, (labels[scraped] + 1) % 3)
    exec(recipe[1], names)
    plain, honest = names["SVC"]().fit(names["X"], names["y"]), (names["X"][:178], labels)
    assert names["model"].score(*honest) > 0.9 > plain.score(*honest)


def test_who_wins_the_game_of_epsilon_and_delta():
    def smallest_gap(rule, most):
        return min(games.best_reply(rule, delta, most)[0] for delta in games.DELTAS)

    def winning_deltas(rule, most):
        return [x for x in games.DELTAS if games.best_reply(rule, x, most)[0] <= 0.02]

    assert smallest_gap("local voting", 21) < min(games.EPSILON.options)
    assert smallest_gap("Voronoi", 21) > max(games.EPSILON.options)
    assert [winning_deltas("class-uniform", most)[:1] for most in (30, 50, "any")] == [
        [0.01],
        [0.002],
        [],
    ]
    assert winning_deltas("local voting", 30) == winning_deltas("local voting", "any")


def test_the_plane_runs_out_of_cells_at_the_fourth_disc():
    counts = [re.findall(r"\d+", multiplying(n).caption) for n in (3, 4, 6)]
    assert counts == [["7", "7"], ["13", "15"], ["31", "63"]]


def mean_estimate(chance_of_half):
    """The far point's mean weight, if each of two near darts scores ½ with this chance."""
    scores = {0.5: chance_of_half, 1: 1 - chance_of_half}
    return sum(scores[a] * scores[b] / (1 + a + b) for a in scores for b in scores)


@pytest.mark.parametrize(("b", "mean", "truth"), [(0.5, 217 / 480, 4 / 9), (1, 49 / 120, 2 / 5)])
def test_the_bias_of_one_dart(b, mean, truth):
    assert mean_estimate(1 - b / 2) == approx(mean)
    assert cv.g_r([0, b, 10], 1)[2] == approx(truth)


@pytest.mark.slow
def test_what_an_attacker_gains():
    town = {"A": (0, 0), "B": (0.5, 0), "C": (0.2, 0.4), "D": (5, 0)}
    ten, thirty = (cv.worst_attack(town, "D", copies=m, within=0.3, r=1) for m in (10, 30))
    assert thirty.after - thirty.before == approx(ten.after - ten.before, rel=0.03)

    def gain(d, r, rule="g_r"):
        points = np.outer([0, 100, 200, 300], np.eye(d)[0])
        return cv.worst_attack(points, 0, copies=20, within=0.3, r=r, rule=rule).after - 1 / 4

    plane, high = (gain(d, cv.radius_for(1, d)) for d in (2, 100))
    assert 1.5 * plane < high < 0.55 < gain(100, cv.radius_for(1, 2))
    assert plane < gain(2, 3, "class_uniform") == approx(gain(100, 3, "class_uniform"), abs=0.015)
    crowd_of_five = [0, 1e-4, 2e-4, 3e-4, 4e-4, 10, 20]
    attack = cv.worst_attack(crowd_of_five, 2, copies=400, within=0, r=1)
    assert (attack.before, attack.after) == approx((1 / 15, 1 / 3), abs=0.005)


def test_descriptions_halve_a_twins_gain():
    scores, points = cv.load_example("mteb").table, cv.course.data("mteb-descriptions")
    originals = [task for task in scores if not task.endswith(".v2")]

    def weigh(tasks):
        return cv.g_r(points.loc[tasks], cv.radius_for(0.4, 384), seed=0)

    before, gains = weigh(originals), []
    for twin in scores.columns.difference(originals):
        task, after = twin.removesuffix(".v2"), weigh([*originals, twin])
        gains.append((after[task] + after[twin] - before[task]) / (2 / 57 - 1 / 56))
    assert (len(gains), np.mean(gains)) == approx((7, 0.5), abs=0.03)


def test_the_house_votes():
    votes = cv.course.data("house-votes")
    trio = ["el-salvador-aid", "aid-to-nicaraguan-contras", "mx-missile"]
    assert votes[trio[0]].corr(votes[trio[1]]) == approx(-0.85, abs=0.005)
    centred = (votes - votes.mean()).fillna(0)
    columns = centred / np.linalg.norm(centred, axis=0)
    lean = columns.loc["democrat"].mean()
    assert lean.abs().idxmin() == "water-project-cost-sharing"
    points = (columns * np.sign(lean)).T
    assert pdist(points).min() == approx(0.59, abs=0.005)
    assert cv.g_r(points, cv.radius_for(0.5, 435), seed=0)[trio].sum() == approx(0.14, abs=0.005)


@pytest.mark.slow
def test_deleting_duplicates_beats_the_weights_on_mislabelled_digits():
    from sklearn.datasets import load_digits
    from sklearn.linear_model import LogisticRegression

    pixels, digits = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    train, test = np.split(rng.permutation(len(pixels)), [800])
    copied = np.repeat(train[:30], 30)
    records = np.vstack([pixels[train] / 16, pixels[copied] / 16 + rng.normal(0, 0.02, (900, 64))])
    labels = np.append(digits[train], (digits[copied] + (np.arange(900) < 450)) % 10)

    def accuracy(weights):
        model = LogisticRegression(max_iter=300).fit(records, labels, sample_weight=weights)
        return model.score(pixels[test] / 16, digits[test])

    radii = [cv.radius_for(half, 64) for half in (0.5, 1, 2)]
    weighted = [accuracy(cv.g_r(records, r, samples=256, seed=0).as_sample_weight()) for r in radii]
    is_repeat = np.tril(squareform(pdist(records)) < 0.5, -1).any(axis=1)
    assert (accuracy(None), max(weighted)) == approx((0.87, 0.94), abs=0.006)
    assert accuracy(1.0 - is_repeat) > 0.96


def test_the_model_answers_of_the_written_problems():
    assert cv.g_r([0, 1, 4], 1).values == approx([0.3, 0.3, 0.4])
    assert 6 * cv.g_r([0, 4, *[1] * 6], 1)[2] == approx((1 + 6 / 7) / 5)
    assert cv.voronoi([0.1, 0.5], [(0,), (1,)]).values == approx([0.3, 0.7])
    assert np.ptp(cv.g_r([0, *[0.3] * 9], 2).values) == approx(0.3 * (1 - 1 / 9) / 4.3)
    bound = integrate.quad(lambda r: min(1, 0.1 / (2 * r)) / 3, 0, 3, points=[0.05])[0]
    assert bound == approx(0.1 / 6 * (1 + math.log(6 / 0.1)))
    assert cv.class_uniform([0, 1, 3], 2).values == approx([7 / 24, 7 / 24, 5 / 12])
    assert cv.class_uniform([0, 0, 1, 3], 2).values == approx([1 / 6, 1 / 6, 1 / 4, 5 / 12])
    attack = cv.worst_attack([0, 50, 100], 0, copies=2, within=1.5, r=1)
    assert attack.after == approx(2.5 / 4.5)
