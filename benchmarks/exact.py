"""Exact weights: arcs against polygons, 10,000 against 100,000 points, spheres against sampling."""

import resource

import numpy as np
from common import one_thread, show, timed

import cloneviz as cv


def seconds_by_arcs(points, repeats):
    return [timed(cv.g_r, points, 1, method="exact")[1] for _ in range(repeats)]


def against_polygons(n):
    points = np.random.default_rng(n).uniform(0, 4, (n, 2))
    slow, fast = [], []
    for _ in range(5):  # In turns, so that a busy spell slows both.
        weights, seconds = timed(cv.definition.g_r, points, 1)
        slow.append(seconds)
        fast += seconds_by_arcs(points, 20)
    return {
        "points": n,
        "polygons ms": 1e3 * np.median(slow),
        "arcs ms": 1e3 * np.median(fast),
        "ratio": np.median(slow) / np.median(fast),
        "difference": np.abs(weights - cv.g_r(points, 1).values).max(),
    }


def in_space():
    points = np.random.default_rng(0).uniform(0, 3, (100, 3))
    calls = [{"method": "exact"}, {"method": "sobol", "samples": 65_536}]
    turns = [[timed(cv.g_r, points, 1, **call)[1] for call in calls] for _ in range(9)]
    exact, estimate = np.median(turns, axis=0)
    return {"spheres ms": 1e3 * exact, "estimate ms": 1e3 * estimate, "ratio": estimate / exact}


def scaling():
    rng = np.random.default_rng(0)
    scenes = [rng.uniform(0, (n * 4 * np.pi / 20) ** 0.5, (n, 2)) for n in (10_000, 100_000)]
    small, large = np.median([[seconds_by_arcs(s, 1)[0] for s in scenes] for _ in range(9)], axis=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"10,000 s": small, "100,000 s": large, "ratio": large / small, "peak MB": peak}


if __name__ == "__main__":
    with one_thread():
        show([scaling()])
        show([in_space()])
        show([against_polygons(n) for n in (100, 300)])
