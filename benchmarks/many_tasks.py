"""The time and memory that `task_weights` takes for a large table, in releases side by side.

Arguments: the table's file, then the folders of any other checkouts to compare with this one.
"""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pandas as pd
from common import one_thread, show, timed

import cloneviz as cv

TURNS = 3


def measure(file):
    scores = cv.read_scores(file)
    cv.task_weights(scores.table.iloc[:, :20])  # Loads what is imported on first use.
    with one_thread():
        weights, seconds = timed(cv.task_weights, scores)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"largest error": weights.error.max(), "seconds": seconds, "peak MB": peak}


def in_checkout(folder, file):
    command = [sys.executable, __file__, "--measure", file]
    found = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": folder})
    return {"checkout": Path(folder).name} | json.loads(found)


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        print(json.dumps(measure(sys.argv[2])))
    else:
        folders = [str(Path(__file__).resolve().parents[1]), *sys.argv[2:]]
        runs = pd.DataFrame([in_checkout(x, sys.argv[1]) for _ in range(TURNS) for x in folders])
        medians = runs.groupby("checkout", sort=False).median()
        show(medians.assign(ratio=medians["seconds"] / medians["seconds"].iloc[0]).reset_index())
