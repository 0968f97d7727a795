"""One judge for each exercise. It returns if the answer is right, and otherwise gives a hint."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._axioms.search import check_axioms
from .._core.points import as_points
from .._leaderboards.aggregates import leaderboard
from .._leaderboards.datasets import load_example
from .._leaderboards.scores import as_scores
from .._leaderboards.stability import diversity
from .._leaderboards.tasks import task_weights
from .._rules.nearest import voronoi
from .._voting.local_voting import f_nu, g_r
from .._voting.validation import validate

TWO_TOWNS = [(0, 0), (0.1, 0), (0, 0.1), (0.1, 0.1), (0.05, 0.2), (3, 0)]


class Wrong(Exception):
    """Its message is a hint."""


def require(condition: Any, hint: str) -> None:
    if not condition:
        raise Wrong(hint)


def is_close(answer: Any, expected: Any, slack: float = 1e-3) -> bool:
    values = np.asarray(answer, dtype=float)
    return values.shape == np.shape(expected) and bool(np.abs(values - expected).max() <= slack)


def equal_to(expected: Any, hint: str) -> Callable[[Any], None]:
    def judge(answer: Any) -> None:
        require(is_close(answer, expected, 0.006), hint)
        require(is_close(answer, expected), "Close: give more digits, or a fraction such as 2 / 7.")

    return judge


def a_heavy_point(points: Any) -> None:
    weights = g_r(points, r=1)
    require(len(weights) == 3, f"Keep to three points; this has {len(weights)}.")
    heaviest = weights.values.max()
    require(heaviest > 0.45, f"The heaviest has {heaviest:.3f}. Make the other two share a disc.")


def the_lightest_task(name: Any) -> None:
    weights = task_weights(load_example("mmlu"))
    require(name in weights.labels, "Give a task's name, spelt as in the table.")
    is_lightest = weights[name] <= (weights.values + weights.error).min()
    require(is_lightest, "Some task weighs less. A Series has a method idxmin().")


def from_cells(function: Any) -> None:
    for points in ([(0, 0), (1, 0), (9, 0)], [(0, 0), (0.5, 0), (0, 0.7), (1.5, 1)]):
        weights = np.asarray(function(points, 1), dtype=float)
        require(is_close(weights.sum(), 1), "The weights must sum to 1: divide by the total.")
        require(is_close(weights, g_r(points, 1), 1e-9), "Each member gets a cell's area / depth.")


def unfair_twins(points: Any) -> None:
    pair = as_points(points)[0]
    require(pair.shape == (2, 2), "Give two points in the plane.")
    require(np.linalg.norm(pair[0] - pair[1]) <= 0.0101, "Keep them at most 0.01 apart.")
    gap = np.ptp(voronoi(pair, [(0, 0), (1, 1)]).values)
    require(gap > 0.9, f"They differ by {gap:.2f}. Where does the line between them cut the box?")


def a_fair_rule(rule: Any) -> None:
    report = check_axioms(rule, locality=2, box=[(0, 0), (8, 8)])
    if report.failures:
        raise Wrong(f"Your rule failed: {report.failures[0]}.")
    for key in ("positivity", "symmetry", "clone_fairness", "continuity", "invariance"):
        if witness := report[key].witness:
            scene = {label: np.round(at, 3).tolist() for label, at in witness.scene.points.items()}
            raise Wrong(f"It breaks {key} near {scene}. {witness.description}")
    lone = np.asarray(rule(np.array([(1.0, 1), (1, 1), (1, 1), (7, 7)])))[-1]
    require(lone > 0.3, f"A lone point beside three clones gets only {lone:.2f}. Count neighbours.")


def a_radius_for_two_towns(r: Any) -> None:
    lone = g_r(TWO_TOWNS, r)[-1]
    advice = "a larger" if r < 1.5 else "a smaller"
    require(lone > 0.45, f"The lone point gets {lone:.3f}. Try {advice} radius.")


def a_density_for_two_towns(nu: Any) -> None:
    lone = f_nu(TWO_TOWNS, 6, nu)[-1]
    require(lone > 0.44, f"The lone point gets {lone:.3f}. Put ν's mass on the radii of 5.1.")


def a_sound_estimator(estimator: Any) -> None:
    result = validate(estimator, samples=[1024], runs=20)
    require(result.passed, f"{result!r} How much of a ball lies within half its radius?")


def a_tidy_table(scores: Any) -> None:
    table = as_scores(scores).table
    require(list(table.columns) == ["Accuracy", "Latency"], "Keep Accuracy and Latency: see drop=.")
    require((table["Latency"] < 0).all(), "Less latency is better: see lower_is_better=.")


def the_family_weight(total: Any) -> None:
    table = load_example("bbh").table
    weights = task_weights(table.assign(**{f"copy {k}": table["Navigate"] for k in range(20)}))
    is_right = is_close(total, 21 * weights["Navigate"], 0.003)
    require(is_right, "Weigh the table with its 20 copies, then add up all 21 weights.")


def full_disagreement(table: Any) -> None:
    checked = as_scores(table).table
    require(checked.shape == (3, 3), "Give three models and three tasks.")
    require((checked.nunique() == 3).all(), "No ties, please.")
    found = diversity(checked)
    require(found > 0.999, f"Its diversity is {found:.2f}. Give all models the same sum of ranks.")


def a_fallen_leader(weights: Any) -> None:
    scores = load_example("openllm")
    ranks = leaderboard(scores, weights=weights)["rank"]
    rank = ranks[leaderboard(scores).index[0]]
    require(rank > 10, f"The leader is at rank {rank:g}. On which task is it weakest?")


def jaccard(distance: Any) -> None:
    for a, b, expected in [("a b c", "b c d", 0.5), ("a b", "c", 1), ("a b", "b a a", 0)]:
        found = distance(a, b)
        require(is_close(found, expected), f"{a!r} and {b!r} are {expected} apart, not {found}.")


EXERCISES: dict[str, Callable[[Any], None]] = {
    "0.1": equal_to(1 / 9, "The three copies share one disc, and there are three discs in all."),
    "0.2": a_heavy_point,
    "1.1": equal_to(6, "By how much does Cleo trail in total, and what does each copy win back?"),
    "1.2": the_lightest_task,
    "2.1": equal_to(
        [3 / 8, 1 / 4, 3 / 8], "Cut −1 to 3 into four pieces, and find each one's depth."
    ),
    "2.2": from_cells,
    "3.1": unfair_twins,
    "3.2": equal_to(3, "At what distance do two discs of radius 1.5 stop overlapping?"),
    "4.1": equal_to(1 / 12, "There are four classes. Each gets the same, and splits it evenly."),
    "4.2": a_fair_rule,
    "5.1": a_radius_for_two_towns,
    "5.2": a_density_for_two_towns,
    "6.1": equal_to(100, "The error falls as one over the square root of the samples."),
    "6.2": a_sound_estimator,
    "7.1": a_tidy_table,
    "7.2": the_family_weight,
    "8.1": full_disagreement,
    "8.2": a_fallen_leader,
    "9.1": equal_to(
        1 / 4, "However many they are, equal accounts share one ball. Count the balls."
    ),
    "9.2": jaccard,
}
