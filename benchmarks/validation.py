"""How fast `validate` is, which faults it catches, and whether it accuses sound estimators.

Name the parts to run, or none for all of them: speed, stars, faults, mutation, alarms, bias.
"""

import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from common import one_thread, show, timed

import cloneviz as cv
from cloneviz.validation.cases import cases
from cloneviz.validation.truth import Truth

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from mutants import largest_error, mutants
from planted_faults import FAULTS, faults_in, homemade

DIMENSIONS = (1, 2, 3, 5, 10, 30, 100, 384)


def built_in(dimension, rule):
    found = cases(None, [dimension], Truth(rule, None), np.random.default_rng(0))
    return {case.name: case for case in found}


def using(rule, method):
    return lambda points, r, **effort: rule(points, r, method=method, **effort)


def speed():
    """This part must come first, so that the first call pays for every import and table."""
    fast = using(cv.f_nu, "sobol")
    first, seconds = timed(cv.validate, fast, rule="f_nu", dimensions=[100])
    small = built_in(100, "f_nu")
    del small["joined stars"]  # `f_nu` has no exact method for it.

    def with_exact_f_nu():
        scenes = {
            name: (case.points, case.r, cv.f_nu(case.points, case.r, method="exact"))
            for name, case in small.items()
        }
        cv.validate(fast, rule="f_nu", scenes=scenes)
        return {name: weights for name, (_, _, weights) in scenes.items()}

    exact, seconds_with_exact = timed(with_exact_f_nu)
    gap = max(np.abs(case.truth.values - exact[name].values).max() for name, case in small.items())
    row = {
        "first call": seconds,
        "of which estimating": first.runs["seconds"].sum(),
        "with exact f_nu": seconds_with_exact,
        "ratio": seconds_with_exact / seconds,
        "largest gap in the truth": gap,
    }
    show([row])


def stars():
    """Every dimension up to 41 has stars of its own size, so we check each of them."""
    rows = []
    for dimension in (*range(7, 42), 100, 384, 1536):
        case = built_in(dimension, "g_r")["joined stars"]
        estimate = cv.g_r(case.points, case.r, method="sobol", samples=2**16, seed=0)
        gap = np.abs(estimate.values - case.truth.values)
        share = (gap / (estimate.error + case.truth.error)).max()
        rows.append({"dimension": dimension, "largest gap": gap.max(), "in error bars": share})
    show(rows)


def accusations(result):
    """For each estimator, the number of rows in which a fault was found."""
    is_accused = result.table[["biased", "stalled", "overconfident"]].any(axis=1)
    return is_accused.groupby(result.table["estimator"]).sum()


def faults():
    """Each estimator is validated alone, with the default settings, in one dimension."""
    for dimension in DIMENSIONS:
        row = {"dimension": dimension} | dict.fromkeys(FAULTS, "-")
        for name, estimator in faults_in(dimension).items():
            result = cv.validate(estimator, dimensions=[dimension])
            row[name] = f"{accusations(result).item()}/{len(result.table)}"
        show([row | result.table[["n", "rank", "depth"]].max().to_dict()])


def mutation():
    """Each mutant is validated with the default settings, and tried on other scenes too."""
    outcomes = Counter()
    with warnings.catch_warnings(action="ignore"):
        found = dict(mutants())
    for estimator in found.values():
        with warnings.catch_warnings(action="ignore"):
            error = largest_error(estimator)
            try:
                verdict = "passes" if cv.validate(estimator) else "fails"
            except ValueError:
                verdict = "is refused"
        elsewhere = "no weights" if np.isnan(error) else "right" if error < 0.002 else "wrong"
        outcomes[elsewhere, verdict] += 1
    show([{"elsewhere": x, "validation": y, "mutants": n} for (x, y), n in outcomes.items()])


def alarms():
    sound = {
        "g_r": {"naive": using(cv.g_r, "naive"), "sobol": using(cv.g_r, "sobol"), "own": homemade},
        "f_nu": {"naive": using(cv.f_nu, "naive"), "sobol": using(cv.f_nu, "sobol")},
    }
    for rule, estimators in sound.items():
        result = cv.validate(estimators, rule=rule, dimensions=DIMENSIONS, samples=[256, 2048])
        rows_each = len(result.table) // len(estimators)
        show([{"rule": rule, "rows each": rows_each, **accusations(result)}])


def bias():
    def algorithm_1(points, r, *, samples, seed):
        return cv.definition.algorithm_1(points, r, samples, seed)

    options = {"dimensions": [1], "samples": [1, 2, 4, 8, 16], "runs": 40_000}
    table = cv.validate(algorithm_1, scenes={"pair and loner": ([0, 0.5, 10], 1)}, **options).table
    show(table[["samples", "signed_bias", "standard_error"]])
    k, mean, error = table["samples"], table["signed_bias"], table["standard_error"]
    fit, covariance = np.polyfit(np.log(k), np.log(mean), 1, w=mean / error, cov="unscaled")
    show([{"slope": fit[0], "standard error": covariance[0, 0] ** 0.5}])


if __name__ == "__main__":
    with one_thread():
        for part in (speed, stars, faults, mutation, alarms, bias):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
