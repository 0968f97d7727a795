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
from cloneviz.course.questions import QUESTIONS
from cloneviz.distances import shared_fraction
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
    assert len(cv.cells(list(trio.values()), 1)) == stated(2, "three discs make # cells")
    members = [cell.members for cell in cv.cells([trio["A"], trio["B"], (0.7, 1.6)], 1)]
    assert members == [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)]
    assert answer("first-cell-to-go") == "That of all three"

    *points, r = stated(10, "Take A at #, B at # and C at #, on a line with $r = #$")
    first, second, union, rounded = stated(10, r"$(# + #) \div # = #$")
    shared = cv.sharing(points, r).iloc[0, 1]
    assert shared == approx((first + second) / union)
    assert round(shared, 3) == rounded


def test_the_crescents():
    over_lens, over_crescent, far = (crescents.gap(0.6, (x, 0), 2) for x in (0.3, 1.6, 9))
    assert (over_lens, far) == approx((0, 0), abs=1e-12)
    assert over_crescent > 0.04
    assert answer("widest-gap") == "Over one crescent"
    delta, in_the_plane = stated("crescent-in-100", "At δ = # r, a crescent is # of a disc")
    many = stated("crescent-in-100", "in # dimensions? Answer: Nearly all")
    crescent = [1 - shared_fraction(delta, 1, d) for d in (2, many)]
    assert crescent == approx([in_the_plane, 1], abs=0.005)


def test_squares_the_conflict_and_the_crowded_row():
    middle, end = stated("squares", "B gets #, and the others #")
    assert cv.g_r([(0, 0), (1, 0), (1, 1)], 1, norm=math.inf).values == approx([end, middle, end])
    assert at_the_end_of("conflict")["A"] == approx(stated("conflict", "Answer: #"), abs=0.01)
    limit = stated("added-zeros", "C slides towards #")
    assert limit < at_the_end_of("dummy_dimension")["C"] < 1.08 * limit
    gap = float(crowd.crowd(0.002).panels[1].marks[0].text.rpartition("gap ")[2])
    assert gap == 0.096
    assert round(gap, 1) == stated("crowded-row", "It stays near #") == stated(11, "stayed near #")


def test_the_choice_of_radius():
    scene = defined(6, "scene")
    assert cv.g_r(scene, 300)["loner"] == approx(stated("huge-radius", "Answer: #"), abs=0.002)
    small, even, large = (
        cv.f_nu(scene, 1.5, nu).values[:3].sum() for nu in (lambda r: 1.5 - r, None, lambda r: r)
    )
    assert small > even > large
    assert answer("trio-density") == "One that favours small radii"


def test_the_range_of_radii_for_songs():
    dimension = stated(6, "is described by # numbers")
    near, far = stated(6, "at most # apart, and different songs lie at least # apart")
    least, most = stated(6, "at least # of their voters, and different songs at most #")
    low, high = stated(6, "Anything from # to # will do")
    assert cv.radius_for(near, dimension, shared=least) < low < high
    assert high < cv.radius_for(far, dimension, shared=most)


def test_the_darts():
    first, more = stated(7, "Each disc has # darts so far"), stated(7, "press Throw #.")
    few, many = (cv.Darts(throws=k).estimate.error.mean() for k in (first, first + more))
    assert few / many == approx(3.3, abs=1)
    assert round(few / many) == stated("more-darts", "Answer: About # times")


def test_the_leaderboards():
    weights = cv.task_weights(cv.load_example("bbh")).to_series()
    siblings = stated("siblings", "Where do the # land? Answer: Among the lightest")
    assert weights.nsmallest(8).index.str.contains("Deduction|Shuffled").sum() == siblings
    factor = stated(13, r"close to $#\sqrt{m}$")
    models = stated(13, "in # dimensions two unrelated tasks share almost no voters")
    assert models == len(cv.load_example("bbh").table)
    half = stated(13, "We take # units")
    assert cv.radius_for(half, models) / models**0.5 == approx(factor, abs=0.005)
    assert shared_fraction(2**0.5, factor * models**0.5, models) < 0.002
    pythia = cv.load_example("pythia")
    centred = pythia.table - pythia.table.mean()
    standardised = cv.g_r((centred / np.linalg.norm(centred, axis=0)).T, factor * 16**0.5)
    share = stated(15, "together they would get #")
    assert standardised[pythia.groups == "MMLU"].sum() == approx(share, abs=0.005)


def test_the_uses_beyond_benchmarks():
    copies, half = stated(
        18, "scraped # times, with tiny differences. We choose a half distance of #"
    )
    scraped = np.random.default_rng(1).normal((9, 0.5), 0.02, (copies, 2))
    alone = cv.g_r([(0, 0), *scraped], cv.radius_for(half, 2))[0]
    low, high = stated("scraped-record", "Answer: # or # records")
    assert low < (1 - alone) / alone < high
    clones = stated("sybil", "Yes adds # near clones")
    assert family_with_clones(defined(18, "accounts"), 0.7, clones) < 0.3
    assert answer("sybil") == "One vote each"
    apart = stated(18, "the parking question lie about # apart")
    dimension, radius = stated(18, "gives # coordinates, so the radius comes to #")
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
    assert kept_back("real-twin")[-1] == stated(16, "has fallen from # to")


@pytest.mark.parametrize(
    ("name", "said", "agrees"),
    [
        ("high-school", "Less", lambda rest, school: school < rest),
        ("same-darts", "Algorithm 4", lambda *cells: cells[14] < cells[11]),
        ("other-aggregates", "None", lambda *moved: min(moved[::2]) > 5 * max(moved[1::2])),
        ("real-twin", "Nearly as much", lambda *gains: 0.85 < gains[-1] < 1),
        ("shrunk-tasks", "No", lambda places: places > 10),
        ("questionnaire", "Maple", lambda *shares: shares[0] < 0.5 < shares[1]),
    ],
)
def test_an_answer_in_words_agrees_with_the_result_beside_it(name, said, agrees):
    assert answer(name) == said
    assert agrees(*kept_back(name))


def test_the_recipe_for_sample_weights_works_on_real_records():
    from sklearn.datasets import load_wine

    recipe = re.search(r"```python\n(from sklearn.*?)```", text_of(18), re.S)
    records, labels = load_wine(return_X_y=True)
    scraped = np.repeat(np.arange(0, 178, 15), 30)  # With the wrong label, and a little noise.
    noise = np.random.default_rng(0).normal(1, 0.001, (len(scraped), 13))
    names = {"cv": cv, "trusted": records, "X": np.vstack([records, records[scraped] * noise])}
    names["y"] = np.append(labels, (labels[scraped] + 1) % 3)
    exec(recipe[1], names)
    plain, honest = names["SVC"]().fit(names["X"], names["y"]), (names["X"][:178], labels)
    assert names["model"].score(*honest) > 0.9 > plain.score(*honest)


def test_who_wins_the_game_of_epsilon_and_delta():
    epsilon = stated(11, r"again, with $\varepsilon = #$")
    few, more = stated(11, "may use only # points"), stated(11, "allow # points")

    def smallest_gap(rule, most):
        return min(games.best_reply(rule, delta, most)[0] for delta in games.DELTAS)

    def winning_deltas(rule, most):
        return [x for x in games.DELTAS if games.best_reply(rule, x, most)[0] <= epsilon]

    assert smallest_gap("local voting", 21) < min(games.EPSILON.options)
    assert smallest_gap("Voronoi", 21) > max(games.EPSILON.options)
    allowed = games.CROWDED_GAME.sliders["most"].options
    assert allowed == (few, more, "any")
    assert [winning_deltas("class-uniform", most)[:1] for most in allowed] == [[0.01], [0.002], []]
    assert winning_deltas("local voting", few) == winning_deltas("local voting", "any")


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
    *points, r = stated(9, "Take A at #, B at # and C at #, on a line with $r = #$")
    mean, rounded, truth = stated(9, "estimate is #, or #, while the truth is #")
    assert mean_estimate(points, r) == approx(mean)
    assert (round(mean, 3), round(cv.g_r(points, r)[2], 3)) == (rounded, truth)
    assert cv.g_r(points, r)[2] == approx(stated(9, "instead of #. This estimator"))

    points = stated(9, "the points lie at #, # and #")
    rounded, truth = stated(9, "The average is #, and the true weight is #")
    assert round(mean_estimate(points, r), 3) == rounded
    assert cv.g_r(points, r)[2] == approx(truth)

    *points, r = stated("problems", "(lesson 9). Points lie on a line at #, # and #, and r = #")
    mean, truth = stated("problems", "is **#**, which is more than the true #")
    assert (mean_estimate(points, r), cv.g_r(points, r)[2]) == approx((mean, truth))


@pytest.mark.slow
def test_further_copies_gain_little_in_the_plane():
    *counts, within = stated("many-copies", "from # copies to #, all within # of")
    town = defined(12, "town")
    few, many = (cv.worst_attack(town, "D", copies=m, within=within, r=1) for m in counts)
    assert many.after - many.before == approx(few.after - few.before, rel=0.03)
    assert answer("many-copies") == "It hardly changes"


@pytest.mark.slow
def test_an_attacker_gains_more_in_many_dimensions():
    n, before = stated(12, "Take # points that are far apart, so that each weighs #")
    copies, within = stated(12, "adds # copies within # of one of them")
    low, high = stated("attack-in-100", "go from # dimensions to #")
    alpha = stated(12, r"of lesson 11, with $\alpha = #$")

    def gain(d, r, rule="g_r"):
        points = np.outer(100 * np.arange(n), np.eye(d)[0])
        attack = cv.worst_attack(points, 0, copies=copies, within=within, r=r, rule=rule)
        assert attack.before == approx(before)
        return attack.after - before

    plane, space = (gain(d, cv.radius_for(1, d)) for d in (low, high))
    assert 1.5 * plane < space < 0.55 < gain(high, cv.radius_for(1, low))
    assert (1 + copies) / (n + copies) - before == approx(stated(12, "give a gain of #"))
    on_graphs = [gain(d, alpha, "class_uniform") for d in (low, high)]
    assert plane < on_graphs[0] == approx(on_graphs[1], abs=0.015)


@pytest.mark.slow
def test_exact_copies_multiply_the_weight_of_a_point_in_a_crowd():
    close, far = stated(12, "# points lie almost on top of each other, and # more lie far")
    before, factor = stated(12, "weighed about # before, so it has multiplied its weight by #")
    points = [*(1e-4 * np.arange(close)), *(10 + 10 * np.arange(far))]
    attack = cv.worst_attack(points, 2, copies=400, within=0, r=1)
    assert (attack.before, attack.after) == approx((before, factor * before), abs=0.005)


def test_descriptions_halve_a_twins_gain():
    scores, points = cv.load_example("mteb").table, cv.course.data("mteb-descriptions")
    originals = [task for task in scores if not task.endswith(".v2")]
    n = stated(16, "from the # original tasks")
    r = cv.radius_for(stated(16, "a half distance of # lies"), stated(16, "embedding of # numbers"))

    def weigh(tasks):
        return cv.g_r(points.loc[tasks], r, seed=0)

    before, gains = weigh(originals), []
    for twin in scores.columns.difference(originals):
        task, after = twin.removesuffix(".v2"), weigh([*originals, twin])
        gains.append((after[task] + after[twin] - before[task]) / (2 / (n + 1) - 1 / n))
    assert (len(originals), len(gains)) == (n, stated(16, "# of its tasks have a second version"))
    assert np.mean(gains) == approx(stated(16, "to about #. The rule"), abs=0.03)


def test_the_house_votes():
    votes = cv.course.data("house-votes")
    trio = ["el-salvador-aid", "aid-to-nicaraguan-contras", "mx-missile"]
    assert votes[trio[0]].corr(votes[trio[1]]) == approx(stated(19, "correlate at #"), abs=0.005)
    centred = (votes - votes.mean()).fillna(0)
    columns = centred / np.linalg.norm(centred, axis=0)
    lean = columns.loc["democrat"].mean()
    assert lean.abs().idxmin() == "water-project-cost-sharing"
    points = (columns * np.sign(lean)).T
    closest, half = stated(19, "real questions lie # apart. A half distance of #")
    assert pdist(points).min() == approx(closest, abs=0.005)
    assert len(votes) == stated(19, "each of the # members")
    weights = cv.g_r(points, cv.radius_for(half, len(votes)), seed=0)
    weighed, plain = stated(19, "get about # together instead of #")
    assert (weights[trio].sum(), len(trio) / len(points)) == approx((weighed, plain), abs=0.005)


@pytest.mark.slow
def test_deleting_duplicates_beats_the_weights_on_mislabelled_digits():
    from sklearn.datasets import load_digits
    from sklearn.linear_model import LogisticRegression

    taken = stated(18, "We took # of scikit-learn's")
    copies, originals = stated(18, "added # noisy copies of # of them, half with wrong labels")
    pixels, digits = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    train, test = np.split(rng.permutation(len(pixels)), [taken])
    copied = np.repeat(train[:originals], copies // originals)
    noise = rng.normal(0, 0.02, (copies, 64))
    records = np.vstack([pixels[train] / 16, pixels[copied] / 16 + noise])
    labels = np.append(digits[train], (digits[copied] + (np.arange(copies) < copies / 2)) % 10)

    def accuracy(weights):
        model = LogisticRegression(max_iter=300).fit(records, labels, sample_weight=weights)
        return model.score(pixels[test] / 16, digits[test])

    radii = [cv.radius_for(half, 64) for half in (0.5, 1, 2)]
    weighted = [accuracy(cv.g_r(records, r, samples=256, seed=0).as_sample_weight()) for r in radii]
    is_repeat = np.tril(squareform(pdist(records)) < 0.5, -1).any(axis=1)
    assert accuracy(None) == approx(stated(18, "then got # of new digits"), abs=0.006)
    assert max(weighted) == approx(stated(18, "three radii, it got #"), abs=0.006)
    assert accuracy(1.0 - is_repeat) > stated(18, "it got over #")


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
