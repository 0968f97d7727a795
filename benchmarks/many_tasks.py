"""The time and memory that `task_weights` takes for a large table. Argument: its file."""

import resource
import sys

from common import one_thread, show, timed

import cloneviz as cv

if __name__ == "__main__":
    scores = cv.read_scores(sys.argv[1])
    with one_thread():
        weights, seconds = timed(cv.task_weights, scores)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    effort = {"samples": weights.samples, "converged": weights.converged}
    show([{"tasks": len(weights), **effort, "seconds": seconds, "peak MB": peak}])
