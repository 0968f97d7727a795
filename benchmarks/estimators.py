"""The fast estimator against Algorithms 1 and 3: efficiency = 1/(mean squared error × time).

All three are unbiased or nearly so, but the error is still taken against a long run.
The baselines compute no error bars; ours is timed as users call it.
"""

import sys

import numpy as np
from common import one_thread, show, timed
from scipy.stats import gmean

import cloneviz as cv
from cloneviz.definition import uniform_in_ball
from cloneviz.sampling.algorithms import depth

SAMPLES, RADII, RUNS = 4096, 64, 12


def algorithm_1(points, r, rng):
    return cv.definition.algorithm_1(points, r, SAMPLES, rng)


def algorithm_3(points, alpha, rng):
    """`definition.algorithm_3` with all the radii at once: its loop would flatter the ratio."""
    radii = np.repeat(rng.uniform(0, alpha, RADII), SAMPLES // RADII)
    draws = ((x, uniform_in_ball(SAMPLES, len(x), rng)) for x in points)
    shares = np.array([1 / depth(points, x, offsets, radii) for x, offsets in draws])
    votes = shares.reshape(len(points), RADII, -1).mean(axis=2)
    return (votes / votes.sum(axis=0)).mean(axis=1)


def workloads():
    """Five clusters of 4 to 16 points; two balls of one cluster share about half their volume."""
    for d in (2, 3, 10, 100, 768):
        rng = np.random.default_rng(d)
        centres = np.repeat(rng.normal(size=(5, d)) * 3, [4, 7, 10, 13, 16], axis=0)
        yield f"d = {d}", (centres + 0.4 * rng.normal(size=(50, d))) / d**0.5, 0.42 * d**0.5
    table = cv.load_example("mmlu").table.to_numpy()
    columns = (table - table.mean(axis=0)).T
    yield "MMLU", columns / np.linalg.norm(columns, axis=1)[:, None], 0.25 * len(table) ** 0.5


def compare(name, rule, baseline, points, r):
    truth = rule(points, r, method="sobol", samples=2**20, seed=999).values
    slow, fast = [], []
    for run in range(RUNS):  # In turns, so that a busy spell slows both.
        slow.append(timed(baseline, points, r, np.random.default_rng(run)))
        for seed in range(5 * run, 5 * run + 5):
            fast.append(timed(rule, points, r, method="sobol", samples=SAMPLES, seed=seed))
    errors = [np.mean([(np.asarray(w) - truth) ** 2 for w, _ in runs]) for runs in (slow, fast)]
    times = [np.median([seconds for _, seconds in runs]) for runs in (slow, fast)]
    return {
        "work": name,
        "baseline ms": 1e3 * times[0],
        "fast ms": 1e3 * times[1],
        "error ratio": errors[0] / errors[1],
        "efficiency": errors[0] * times[0] / (errors[1] * times[1]),
    }


if __name__ == "__main__":
    for rule, baseline in ((cv.g_r, algorithm_1), (cv.f_nu, algorithm_3)):
        if rule.__name__ in sys.argv or len(sys.argv) == 1:
            with one_thread():
                rows = [compare(name, rule, baseline, *work) for name, *work in workloads()]
            print(f"{rule.__name__} against {baseline.__name__}")
            show(rows)
            print(f"geometric mean: {gmean([row['efficiency'] for row in rows]):.0f}\n")
