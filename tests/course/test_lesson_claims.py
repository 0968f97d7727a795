"""What the lessons, their predictions and the problems state, against what the library computes.

Each test reads the stated numbers from the text, so that a wrong edit of the text fails it. The
numbers that a lesson prints itself are held by nbval.
"""

import ast
import math
import re
import unicodedata
from fractions import Fraction
from functools import cache
from itertools import product

import nbformat
import numpy as np
import pytest
from helpers import ROOT
from pytest import approx
from scipy import integrate
from scipy.spatial.distance import pdist

import cloneviz as cv
from cloneviz.course.figures import game, pills, scales
from cloneviz.course.figures.cutting import multiplying
from cloneviz.course.questions import QUESTIONS
from cloneviz.leaderboards.datasets import example_names
from cloneviz.scenes.stories import READY_SCENES, sunflower

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SMALL_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
WORDS = {word: k + 1 for k, word in enumerate(SMALL_WORDS)} | {"fourteen": 14, "twenty": 20}
NUMBER = rf"(−?\d+(?:,\d\d\d)*(?:[./]\d+)?%?|[½⅓⅔¼¾⅙]|(?i:\b(?:{'|'.join(WORDS)})\b))"


@cache
def cells_of(lesson):
    return nbformat.read(LESSONS[lesson], as_version=4).cells


def text_of(source):
    """The prose of a lesson by its number, of a prediction by its name, or of the "problems"."""
    if source == "problems":
        return (ROOT / "docs" / "problems.md").read_text(encoding="utf-8")
    if source in QUESTIONS:
        question = QUESTIONS[source]
        return f"{question.ask} Answer: {question.answer}. {question.why}"
    return "\n".join(cell.source for cell in cells_of(source) if cell.cell_type == "markdown")


def value_of(written):
    if written.lower() in WORDS:
        return WORDS[written.lower()]
    if len(written) == 1 and not written.isdigit():
        return unicodedata.numeric(written)
    value = Fraction(written.replace("−", "-").replace(",", "").removesuffix("%"))
    if written.endswith("%"):
        value /= 100
    return int(value) if value.denominator == 1 else float(value)


def stated(source, phrase):
    """The number that the text has in place of the # in this phrase, or a list if it has more."""
    pattern = NUMBER.join(map(re.escape, phrase.split("#")))
    found = list(re.finditer(pattern, " ".join(text_of(source).split())))
    assert len(found) == 1, f"{source!r} says {phrase!r} {len(found)} times."
    values = [value_of(written) for written in found[0].groups()]
    return values if len(values) > 1 else values[0]


def defined(lesson, name):
    """The scene that a lesson's code writes out under this name."""
    code = "\n".join(cell.source for cell in cells_of(lesson) if cell.cell_type == "code")
    return ast.literal_eval(re.search(rf"(?ms)^{name} = (\{{.*?\}})", code)[1])


def answer(name):
    return QUESTIONS[name].answer


def kept_back(name):
    """The numbers in the stored result of a prediction."""
    for lesson in range(len(LESSONS)):
        for cell in cells_of(lesson):
            if f'"{name}"' in cell.source and "predict(" in cell.source:
                result = re.split("<tbody>|<pre[^>]*>", cell.outputs[-1].data["text/html"])[1]
                values = re.sub("<th>.*?</th>", "", result)
                return [value_of(x) for x in re.findall(r"[> ](\d[\d.]*%?)(?=[< ])", values)]
    raise LookupError(name)


def at_the_end_of(name):
    return cv.g_r(READY_SCENES[name].at(1).points, 1)


def family_with_clones(points, r, clones):
    """As the button "10 clones" sets them about the first point."""
    places = np.array(list(cv.Scene(points).points.values()))
    weights = cv.g_r([*places, *places[0] + r / 10 * sunflower(clones)], r).values
    return 1 - weights[1 : len(points)].sum()


def test_the_pills():
    assert "90%. Rigged" in pills.choice(9).caption
    blue, chance = stated("pill-flood", "and # blue ones"), stated("pill-flood", "Answer: About #")
    assert cv.g_r(pills.places(blue), pills.REACH)[0] == approx(chance, abs=0.015)


def test_a_point_in_a_crowd_and_its_exact_clone():
    explorer = cv.Explorer()
    explorer.move("A", np.mean(list(explorer.points.values())[1:], axis=0))
    assert (explorer.weights.values.argmin(), answer("into-the-crowd")) == (0, "The lightest")
    assert answer("exact-clone") == "Only if it has neighbours"
    assert 2 * cv.g_r([-2, -2, 1, 1.6], 1)[0] == approx(cv.g_r([-2, 1, 1.6], 1)[0])
    assert 2 * cv.g_r([1, 1, -2, 1.6], 1)[0] > cv.g_r([1, -2, 1.6], 1)[0] + 0.01


def test_poetry_and_the_school_subjects():
    tasks = defined(1, "tasks")
    assert cv.g_r(tasks, 1)["poetry"] == approx(stated("poetry-family", "weighs #."), abs=0.005)
    clones, family = stated("poetry-family", "with # near clones? Answer: About #")
    assert family_with_clones(tasks, 1, clones) == approx(family, abs=0.02)
    is_school = cv.load_example("mmlu").table.columns.str.startswith("high school")
    assert is_school.sum() == stated("high-school", "# of MMLU's tasks")


def test_the_cells_and_shares_that_are_worked_by_hand():
    a, b, r = stated(2, "Take A at # and B at #, with $r = #$")
    weights = stated(2, "gives the weights #, # and #")
    assert cv.g_r([a, b, b], r).values == approx(weights)
    assert stated("clone-on-a-line", "Answer: #") == approx(weights[0])

    trio = defined(2, "trio")
    of_a = [cell for cell in cv.cells(list(trio.values()), 1) if 0 in cell.members]
    assert len(of_a) == stated(2, "is cut into # pieces")
    members = [cell.members for cell in cv.cells([trio["A"], trio["B"], (0.5, 1.8)], 1)]
    assert members == [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)]
    assert answer("first-cell-to-go") == "That of all three"

    row = list(defined(2, "row").values())
    far = [cv.inverse_density(points, 1)[3] for points in (row, [*row, row[1]])]
    assert far == approx(stated(2, "Z rose from # to #"), abs=5e-4)
    assert answer("new-point") == "Only under inverse density"


def test_junk_earns_one_ball_and_no_more():
    tasks = list(defined(1, "tasks").values())
    lone = [cv.g_r([(x, 0), (-9, 0), *tasks], 1).values[:2] for x in (6, 600)]
    assert np.ptp(lone) < 1e-12
    assert answer("far-junk") == "As much as any lone task"


def test_the_crescents_and_the_floor():
    def gap(z):
        return np.ptp(cv.g_r([(0, 0), (0.6, 0), (z, 0)], 1).values[:2])

    assert (gap(0.3), gap(9)) == approx((0, 0), abs=1e-12)
    assert gap(1.6) > 0.04
    assert answer("widest-gap") == "Over one crescent"
    copies, n, weight = stated(4, "Here # of # points stand on one spot, and each of them weighs #")
    assert cv.g_r([0] * copies + [5, 10], 1)[0] == approx(weight) == 4 / (n + 1) ** 2


def test_squares_the_conflict_and_the_crowded_row():
    middle, end = stated("squares", "B gets #, and the others #")
    assert cv.g_r([(0, 0), (1, 0), (1, 1)], 1, norm=math.inf).values == approx([end, middle, end])
    assert at_the_end_of("conflict")["A"] == approx(stated("conflict", "Answer: #"), abs=0.01)
    limit = stated("added-zeros", "C slides towards #")
    assert limit < at_the_end_of("dummy_dimension")["C"] < 1.08 * limit
    row = [0, *[0.005] * 20, *np.linspace(0.5, 1, 101)]
    gap = round(np.ptp(cv.class_uniform(row, 1).values[:2]), 1)
    assert gap == stated("crowded-row", "It stays near #") == stated(9, "stayed near #")


def test_the_choice_of_radius():
    scene = defined(6, "scene")
    assert cv.g_r(scene, 300)["loner"] == approx(stated("huge-radius", "Answer: #"), abs=0.002)
    small, even, large = (
        cv.f_nu(scene, 1.5, nu).values[:3].sum() for nu in (lambda r: 1.5 - r, None, lambda r: r)
    )
    assert small > even > large
    assert answer("trio-density") == "One that favours small radii"
    assert scene == scales.SCENE
    assert scales.averaged("small radii", 4)[0][0] < scales.averaged("large radii", 4)[0][0]
    sliders = scales.OVER_RADII.sliders.values()
    averages = [scales.averaged(*setting) for setting in product(*(x.options for x in sliders))]
    gaps = [abs(scales.weights_by_radius()[k] - weights).max() for weights, k in averages]
    assert max(gaps) < stated(6, "matched the average to within #")


def test_the_range_of_radii_for_songs():
    dimension = stated(6, "is described by # numbers")
    near, far = stated(6, "at most # apart, and different songs lie at least # apart")
    least, most = stated(6, "at least # of their voters, and different songs at most #")
    low, high = stated(6, "Anything from # to # will do")
    assert cv.radius_for(near, dimension, shared=least) < low < high
    assert high < cv.radius_for(far, dimension, shared=most)
    factors = stated(6, "is about # times their distance, and 5% if it is about # times")
    assert [cv.radius_for(1, dimension, x) for x in (least, most)] == approx(factors, rel=0.01)


def test_the_darts():
    first, more = stated(7, "Each disc has # darts so far"), stated(7, "press Throw #.")
    few, many = (cv.Darts(throws=k).estimate.error.mean() for k in (first, first + more))
    assert few / many == approx(3.3, abs=1)
    assert round(few / many) == stated("more-darts", "Answer: About # times")


def test_the_leaderboards():
    weights = cv.task_weights(cv.load_example("bbh")).to_series()
    siblings = stated("siblings", "Where do the # land? Answer: Among the lightest")
    assert weights.nsmallest(8).index.str.contains("Deduction|Shuffled").sum() == siblings
    factor, half = stated(11, r"close to $#\sqrt{m}$"), stated(11, "We take # units")
    bbh = cv.load_example("bbh").table
    assert cv.radius_for(half, len(bbh)) / len(bbh) ** 0.5 == approx(factor, abs=0.005)
    assert min(bbh.std(ddof=0).max() / 2, 100 / 8) == stated(11, "unit is # marks")
    pythia = cv.load_example("pythia")
    means = pythia.table.loc[:, pythia.groups == "MMLU"].mean()
    count, above, most = stated(12, "Only # of them average above #, and none reaches #")
    assert ((means > above).sum(), (means >= most).sum()) == (count, 0)


def test_the_link_with_diversity_is_weaker_for_the_win_rate():
    def link(kind, names):
        tables = list(map(cv.load_example, names))
        found = [(cv.diversity(x), cv.sensitivity(x, kind).kendall_distance) for x in tables]
        return np.corrcoef(np.transpose(found))[0, 1]

    assert link("cardinal", ["glue", "openllm", "bbh", "vtab"]) > 0.95
    assert link("ordinal", [x for x in example_names() if x.startswith("heim")]) < 0.4


def test_the_uses_beyond_benchmarks():
    copies, half = stated(13, "scraped # times"), stated(13, "so we choose a half distance of #")
    scraped = np.random.default_rng(1).normal((9, 0.5), 0.02, (copies, 2))
    alone = cv.g_r([(0, 0), *scraped], cv.radius_for(half, 2))[0]
    low, high = stated("scraped-record", "Answer: # or # records")
    assert low < (1 - alone) / alone < high
    near, far, apart = stated(
        13, "about # apart, and different questions about #, so we put the half distance at #"
    )
    assert near < apart < far
    dimension, radius = stated(13, "gives # coordinates, so the radius comes to #")
    assert cv.radius_for(apart, dimension) == approx(radius, abs=0.05)


def test_the_answers_in_numbers_agree_with_the_results_beside_them():
    _, in_the_plane, _, in_100, _ = kept_back("half-in-100")
    assert in_the_plane == stated("half-in-100", "at r = #.")
    assert round(in_100) == stated("half-in-100", "Answer: About #")

    rates = zip((100, 200, 400, 800, 1600), kept_back("enough-darts"), strict=True)
    wanted = stated(7, "in # of our tries")
    enough = next(darts for darts, rate in rates if rate >= wanted)
    assert enough == stated("enough-darts", "Answer: About #")

    (share,) = kept_back("guessed-tasks")
    assert share == approx(stated("guessed-tasks", "Answer: About #"), abs=0.02)

    mean, default, *groups = kept_back("real-flood")
    assert round(mean, 2) == stated("real-flood", "about # of the pairs") > default
    assert default > 2 * max(groups)
    assert kept_back("real-twin")[-1] == stated(13, "has fallen from # to")


@pytest.mark.parametrize(
    ("name", "said", "agrees"),
    [
        ("high-school", "Less", lambda rest, school: school < rest),
        ("noisy-copies", "It fades away", lambda *x: x[0] < x[1] < x[2] < 0.9 * x[4] < x[3]),
        ("who-gains-most", "A", lambda *x: x[2] - x[0] > 0.1 and x[6] == x[4]),
        ("other-aggregates", "None", lambda *moved: min(moved[::2]) > 5 * max(moved[1::2])),
        ("real-twin", "Nearly as much", lambda *gains: 0.85 < gains[-1] < 1),
        ("shrunk-tasks", "No", lambda plain, weighted: weighted > 10),
        ("questionnaire", "Maple", lambda *shares: shares[0] < 0.5 < shares[1]),
    ],
)
def test_an_answer_in_words_agrees_with_the_result_beside_it(name, said, agrees):
    assert answer(name) == said
    assert agrees(*kept_back(name))


def test_the_recipe_for_sample_weights_works_on_real_records():
    from sklearn.datasets import load_wine

    recipe = re.search(r"```python\n(from sklearn.*?)```", text_of(13), re.S)
    records, labels = load_wine(return_X_y=True)
    scraped = np.repeat(np.arange(0, 178, 15), 30)  # With the wrong label, and a little noise.
    noise = np.random.default_rng(0).normal(1, 0.001, (len(scraped), 13))
    names = {"cv": cv, "trusted": records, "X": np.vstack([records, records[scraped] * noise])}
    names["y"] = np.append(labels, (labels[scraped] + 1) % 3)
    exec(recipe[1], names)
    plain, honest = names["SVC"]().fit(names["X"], names["y"]), (names["X"][:178], labels)
    assert names["model"].score(*honest) > 0.9 > plain.score(*honest)


def test_each_round_of_the_game_needs_a_smaller_delta_and_voronoi_wins_none():
    def winning(rule, epsilon):
        return [x for x in game.DELTAS if game.opponents_gap(rule, x) <= epsilon][:1]

    assert [winning("local voting", x) for x in game.EPSILONS] == [[0.1], [0.02], [0.002]]
    assert winning("Voronoi", max(game.EPSILONS)) == []


def test_the_plane_runs_out_of_cells_at_the_fourth_disc():
    def made_and_possible(discs):
        return [int(x) for x in re.findall(r"\d+", multiplying(discs).caption)]

    discs, made = stated("six-discs", "and # make #.")
    assert made_and_possible(discs) == [made, made]
    assert made_and_possible(4) == [13, 15]
    discs, made = stated("six-discs", "can # discs make in the plane? Answer: #")
    assert made_and_possible(discs) == [made, stated("six-discs", "It would be # if")]


def mean_estimate(points, r):
    """The far point's mean weight, with one dart in its ball and in those of the two near ones."""
    chance_of_half = 1 - (points[1] - points[0]) / (2 * r)
    scores = {0.5: chance_of_half, 1: 1 - chance_of_half}
    return sum(scores[a] * scores[b] / (1 + a + b) for a in scores for b in scores)


def test_the_bias_of_one_dart():
    *points, r = stated(8, "Take A at #, B at # and C at #, on a line with $r = #$")
    mean, rounded, truth = stated("ratio-of-darts", "estimate is #, or #, while the truth is #")
    assert mean_estimate(points, r) == approx(mean)
    assert (round(mean, 3), round(cv.g_r(points, r)[2], 3)) == (rounded, truth)

    points = stated(8, "the points lie at #, # and #")
    rounded, truth = stated(8, "The average is #, and the true weight is #")
    assert round(mean_estimate(points, r), 3) == rounded
    assert cv.g_r(points, r)[2] == approx(truth)

    *points, r = stated("problems", "(lesson 8). Points lie on a line at #, # and #, and r = #")
    mean, truth = stated("problems", "is **#**, which is more than the true #")
    assert (mean_estimate(points, r), cv.g_r(points, r)[2]) == approx((mean, truth))


@pytest.mark.slow
def test_further_copies_gain_little_in_the_plane():
    *counts, within = stated("many-copies", "from # copies to #, all within # of")
    town = defined(10, "town")
    few, many = (cv.worst_attack(town, "D", copies=m, within=within, r=1) for m in counts)
    assert many.after - many.before == approx(few.after - few.before, rel=0.03)
    assert answer("many-copies") == "It hardly changes"


def test_an_attacker_gains_more_in_many_dimensions():
    n, before = stated(10, "Take # points that are far apart, so that each weighs #")
    copies = stated(10, "adds # copies within")
    assert (1 + copies) / (n + copies) - before == approx(stated(10, "give a gain of #"))
    fixed, adjusted, on_graphs = np.reshape(kept_back("attack-in-100"), (3, 3)).T
    assert fixed[-1] > 0.55
    assert 1.5 * adjusted[0] < adjusted[1] == approx(adjusted[2], abs=0.011)
    assert on_graphs.max() == on_graphs[0]


@pytest.mark.slow
def test_exact_copies_multiply_the_weight_of_a_point_in_a_crowd():
    close, far = stated(10, "# points lie almost on top of each other, and # more lie far")
    before, factor = stated(10, "weighed about # before, so it has multiplied its weight by #")
    points = [*(1e-4 * np.arange(close)), *(10 + 10 * np.arange(far))]
    attack = cv.worst_attack(points, 2, copies=400, within=0, r=1)
    assert (attack.before, attack.after) == approx((before, factor * before), abs=0.005)


def test_descriptions_halve_a_twins_gain():
    scores, points = cv.load_example("mteb").table, cv.course.data("mteb-descriptions")
    originals = [task for task in scores if not task.endswith(".v2")]
    n = stated(13, "from the # original tasks")
    r = cv.radius_for(stated(13, "a half distance of # lies"), stated(13, "embedding of # numbers"))

    def weigh(tasks):
        return cv.g_r(points.loc[tasks], r, seed=0)

    before, gains = weigh(originals), []
    for twin in scores.columns.difference(originals):
        task, after = twin.removesuffix(".v2"), weigh([*originals, twin])
        gains.append((after[task] + after[twin] - before[task]) / (2 / (n + 1) - 1 / n))
    assert (len(originals), len(gains)) == (n, stated(13, "# of its tasks have a second version"))
    assert np.mean(gains) == approx(stated(13, "to about #. The rule"), abs=0.03)


def test_the_house_votes():
    votes = cv.course.data("house-votes")
    trio = ["el-salvador-aid", "aid-to-nicaraguan-contras", "mx-missile"]
    assert votes[trio[0]].corr(votes[trio[1]]) == approx(stated(15, "correlate at #"), abs=0.005)
    centred = (votes - votes.mean()).fillna(0)
    columns = centred / np.linalg.norm(centred, axis=0)
    lean = columns.loc["democrat"].mean()
    assert lean.abs().idxmin() == "water-project-cost-sharing"
    points = (columns * np.sign(lean)).T
    closest, half = stated(
        15, "lie # apart, with their gaps counted as above. A half distance of #"
    )
    assert pdist(points).min() == approx(closest, abs=0.005)
    assert len(votes) == stated(15, "each of the # members")
    weights = cv.g_r(points, cv.radius_for(half, len(votes)), seed=0)
    weighed, plain = stated(15, "get about # together instead of #")
    assert (weights[trio].sum(), len(trio) / len(points)) == approx((weighed, plain), abs=0.005)


def test_the_model_answer_by_hand():
    *points, r = stated("problems", "at #, # and #, and r = #. Compute g_r")
    assert cv.g_r(points, r).values == approx(stated("problems", "weights are **#, # and #**"))
    copied, m = stated("problems", "m exact copies of the point at #"), 5
    own, above, below, union = stated("problems", "**(# + (m + #)/(m + #))/#**")
    family = (m + 1) * cv.g_r([*[copied] * m, *points], r)[0]
    assert family == approx((own + (m + above) / (m + below)) / union)


def test_the_model_answers_that_are_formulas():
    a, b = 0.1, 0.5
    left, whole, right = stated("problems", "**(a + b)/# and # − (a + b)/#**")
    assert cv.voronoi([a, b], [(0,), (1,)]).values == approx(
        [(a + b) / left, whole - (a + b) / right]
    )

    delta, m, r = 0.3, 9, 2
    whole, part, radii = stated("problems", "the gap is δ(# − #/m)/(#r + δ)")
    gap = np.ptp(cv.g_r([0, *[delta] * m], r).values)
    assert gap == approx(delta * (whole - part / m) / (radii * r + delta))

    delta, alpha = 0.1, 3
    outer, first, inner = stated("problems", "**(δ/#α)(# + ln(#α/δ))**")
    bound = integrate.quad(lambda r: min(1, delta / (2 * r)) / alpha, 0, alpha, points=[delta / 2])
    assert bound[0] == approx(delta / (outer * alpha) * (first + math.log(inner * alpha / delta)))

    delta, n = 1.5, 3
    balls = stated("problems", "F = # + δ/r balls") + delta
    fewer, copies = stated("problems", "**F/(F + n − #)**. **# copies**")
    attack = cv.worst_attack([0, 50, 100], 0, copies=copies, within=delta, r=1)
    assert attack.after == approx(balls / (balls + n - fewer))


def test_the_model_answer_for_class_uniform():
    *points, alpha = stated("problems", "at #, # and #, and ν is uniform on [0, #]")
    assert cv.class_uniform(points, alpha).values == approx(stated("problems", "is **(#, #, #)**"))
    clone = stated("problems", "an exact clone of the point at #")
    pair, *others = stated("problems", "**# each for the pair, # and #**")
    assert cv.class_uniform([clone, *points], alpha).values == approx([pair, pair, *others])
