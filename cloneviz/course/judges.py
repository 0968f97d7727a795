"""Judges for the exercises that have many right answers. Each returns, or else gives a hint."""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from ..arrays import Floats
from ..axioms.checker import check_axioms
from ..leaderboards.datasets import load_example
from ..leaderboards.ranking import leaderboard
from ..leaderboards.scores import as_scores
from ..leaderboards.stability import diversity
from ..rules.graph import graph_weights
from ..rules.local_voting import g_r
from ..validation.validate import validate
from ..weights import read_result
from . import data
from .answers import Wrong

HOUSES = [(0, 0), (50, 0), (0, 50), (50, 50), (25, 100), (1500, 0)]  # In metres.

# Two judges flood a real table with copies of one column, and see what the flood gains.
BBH_TASKS = [13, 0, 1, 4, 5, 6, 20, 26]  # The first is the one that is copied.
TASK_COPIES, MOST_FOR_A_FAMILY = 12, 0.25
QUESTION, QUESTION_COPIES = "synfuels-corporation-cutback", 8


def require(condition: Any, hint: str) -> None:
    if not condition:
        raise Wrong(hint)


def is_close(answer: Any, expected: Any, slack: float = 1e-3) -> bool:
    values = np.asarray(answer, dtype=float)
    return values.shape == np.shape(expected) and bool(np.abs(values - expected).max() <= slack)


def without(modules: list[str], hint: str, work: Callable[[], Any]) -> Any:
    """Do the work, and give the hint if it ran any code from these parts of cloneviz."""
    files: set[str] = set()
    profiler = sys.getprofile()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        result = work()
    finally:
        sys.setprofile(profiler)
    forbidden = tuple(str(Path(__file__).parents[1] / module) for module in modules)
    require(not any(file.startswith(forbidden) for file in files), hint)
    return result


def from_cells(function: Any) -> None:
    for points in ([(0, 0), (1, 0), (9, 0)], [(0, 0), (0.5, 0), (0, 0.7), (1.5, 1)]):
        hint = "Add up the cells yourself, without calling cloneviz's own g_r."
        weights = without(["rules", "definition"], hint, partial(function, points, 1))
        weights = np.asarray(weights, dtype=float)
        require(is_close(weights.sum(), 1), "The weights must sum to 1: divide by the total.")
        require(is_close(weights, g_r(points, 1), 1e-9), "Each member gets a cell's area / depth.")


def a_fair_rule(rule: Any) -> None:
    report = check_axioms(rule, locality=2, box=[(0, 0), (8, 8)], crowd=0)
    if report.failures:
        raise Wrong(f"Your rule failed: {report.failures[0]}.")
    for key in ("positivity", "symmetry", "clone_fairness", "continuity", "invariance"):
        if witness := report[key].witness:
            scene = {label: np.round(at, 3).tolist() for label, at in witness.scene.points.items()}
            raise Wrong(f"It breaks {key} near {scene}. {witness.description}")
    lone = np.asarray(rule(np.array([(1.0, 1), (1, 1), (1, 1), (7, 7)])))[-1]
    require(lone > 0.3, f"A lone point beside three clones gets only {lone:.2f}. Count neighbours.")


def a_rule_on_graphs(rule: Any) -> None:
    with np.errstate(all="ignore"):
        alone = np.asarray(rule(np.zeros((2, 2))), dtype=float)
    said = "A vertex without neighbours has degree 0, and it needs a positive weight too."
    require(np.isfinite(alone).all() and (alone > 0).all(), said)
    path = np.eye(4, k=1) + np.eye(4, k=-1)
    weights = np.asarray(rule(path), dtype=float)
    require(weights.shape == (4,), "Return one weight for each vertex.")
    require(np.ptp(weights) > 0, "On a path of four, give the ends another weight than the middle.")
    require(is_close(weights, weights[::-1]), "The two ends of a path must weigh the same.")
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        # Every graph rule needs a smaller δ in a larger scene, so we leave out the crowds.
        weigh = partial(graph_weights, alpha=1, rule=rule)
        report = check_axioms(weigh, locality=1, box=[(0, 0), (8, 8)], crowd=0)
    require(not report.failures, f"Your rule failed: {next(iter(report.failures), None)}.")
    broken = [key for key in ("symmetry", "clone_fairness", "locality") if report[key].violated]
    require(not broken, f"It breaks {' and '.join(broken)}. Does it go by the vertices' order?")


def radii_for_the_town() -> tuple[float, float]:
    """The least and the greatest radius at which the lone house weighs 0.45."""

    def excess(r: float) -> float:
        return g_r(HOUSES, r).values[-1] - 0.45

    return brentq(excess, 1, 700, xtol=0.01), brentq(excess, 700, 1e5, xtol=0.01)


def a_sound_estimator(estimator: Any) -> None:
    votes = np.asarray(estimator(np.array([(0.0, 0), (1, 0), (5, 0)]), 1, samples=64, seed=0))
    require(votes.shape == (3,), "Return one weight for each point.")
    require(
        is_close(votes.sum(), 1), "The weights must sum to 1: divide the tallies by their total."
    )
    result = validate(estimator, samples=[1024], runs=20)
    require(result.passed, f"{result!r} How much of a ball lies within half its radius?")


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


def fitting_units(place: Any) -> None:
    people = [(30, 40_000), (35, 40_000), (30, 45_000), (60, 40_000), (45, 90_000)]
    copies = [(30, 40_000 + error) for error in range(-50, 51, 4)]
    weights = g_r(np.array([place(*record) for record in people + copies], float), 1).values
    family, lightest = 1 - weights[1:5].sum(), weights[1:5].min()
    is_apart = np.linalg.norm(np.subtract(place(*copies[0]), place(*copies[-1]))) > 0.2
    require(not is_apart, f"One person's copies get {family:.0%}. Bring them well within r.")
    require(lightest > 0.18, "Different people share voters. Keep them about 2r apart, or more.")


def withstands_bent_copies(weigh: Any) -> None:
    table, rng = load_example("bbh").table.iloc[:, BBH_TASKS].to_numpy(), np.random.default_rng(0)
    task = table[:, 0]
    z, bends = (task - task.mean()) / task.std(), np.linspace(-1.5, 1.5, TASK_COPIES)
    floods = {
        "exact": [task] * TASK_COPIES,
        "noisy": [task + rng.normal(0, 0.05 * task.std(), len(task)) for _ in bends],
        "bent": [
            np.tanh(2 * (z - b)) if k % 2 else b * np.exp(2 * b * z) for k, b in enumerate(bends)
        ],
    }
    for name, copies in floods.items():
        weights = _weighed(weigh, pd.DataFrame(np.column_stack([*copies, table])), rng)
        family, others = weights[: TASK_COPIES + 1], weights[TASK_COPIES + 1 :]
        hint = " What does bending leave unchanged?" if name == "bent" else ""
        said = f"The family of {name} copies gets {family.sum():.2f}"
        require(
            family.sum() <= MOST_FOR_A_FAMILY, f"{said}, and may have {MOST_FOR_A_FAMILY}.{hint}"
        )
        require(
            others.min() >= 0.05, f"Beside {name} copies, an honest task gets {others.min():.3f}."
        )
        is_fair = name != "exact" or family.max() <= 1.2 * family.min()
        require(is_fair, "Exact copies must weigh the same, so do not just keep the first.")


def a_g_r_from_numpy(estimate: Any) -> None:
    points = np.array([(0.0, 0), (0.7, 0), (0.3, 0.5), (9, 0)])
    cases = {
        "in the plane": (
            points,
            1,
            "Does a dart score 1 ÷ its depth, and lie uniformly in its disc?",
        ),
        "with r = 3": (3 * points, 3, "Are the darts scaled by r?"),
        "in 30 dimensions": (
            np.pad(points, [(0, 0), (0, 28)]),
            3,
            "Is a dart's length a d-th root?",
        ),
    }
    for name, (scene, r, hint) in cases.items():
        own = "Use NumPy alone, without calling cloneviz."
        found = without(
            ["rules", "exact", "sampling", "definition"], own, partial(estimate, scene, r)
        )
        weights = np.asarray(found, dtype=float)
        require(weights.shape == (4,), "Return one weight for each point.")
        require(is_close(weights.sum(), 1), "The weights must sum to 1.")
        error = np.abs(weights - g_r(scene, r).values).max()
        said = f"A weight {name} is off by {error:.3f}. {hint} If so, throw more darts."
        require(error <= 0.015, said)


def weighs_the_house(weigh: Any) -> None:
    votes, rng = data("house-votes"), np.random.default_rng(0)
    question, others = votes[QUESTION], votes.drop(columns=QUESTION)

    def family(copies: list[pd.Series]) -> float:
        weights = _weighed(weigh, pd.concat([question, *copies, others], axis=1), rng)
        require(weights.min() > 0, "Every question must keep some weight.")
        return float(weights[: 1 + QUESTION_COPIES].sum())

    exact = family([question] * QUESTION_COPIES)
    said = f"A question with eight exact copies gets {exact:.2f}, and may have 0.15."
    require(exact <= 0.15, f"{said} If the radius is very large, all questions look alike.")
    reversed_copies = family([question, -question] * (QUESTION_COPIES // 2))
    said = f"With half of them reversed, the family gets {reversed_copies:.2f}, not {exact:.2f}."
    require(reversed_copies <= exact + 0.02, f"{said} How far is a question from its reverse?")
    gappy = family([question.where(rng.random(len(votes)) > 0.05) for _ in range(QUESTION_COPIES)])
    said = f"If each copy has 5% more gaps, the family gets {gappy:.2f}, and may have 0.22."
    require(gappy <= 0.22, f"{said} Measure how far apart such copies lie, and check your radius.")


def _weighed(weigh: Any, columns: pd.DataFrame, rng: np.random.Generator) -> Floats:
    """Neither a task's name nor its place gives it away."""
    order = rng.permutation(columns.shape[1])
    table = columns.iloc[:, order].set_axis(range(len(order)), axis=1).add_prefix("task ")
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        answer = weigh(table)
    try:
        weights = read_result(answer, len(order), table.columns).values
    except ValueError:
        raise Wrong("Return one weight for each column, in their order or by name.") from None
    require(is_close(weights.sum(), 1), "The weights must sum to 1.")
    return weights[np.argsort(order)]
