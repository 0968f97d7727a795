"""`read_scores` against `pandas.read_csv`, on tidy tables of 2,000,000 cells."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import show, timed

import cloneviz as cv


def measure(models, tasks, places, file):
    values = np.random.default_rng(0).uniform(0, 100, (models, tasks)).round(places)
    table = pd.DataFrame(values).add_prefix("task ").add_prefix("net ", axis=0)
    table.to_csv(file, index_label="model")
    turns = [[timed(read, file)[1] for read in (pd.read_csv, cv.read_scores)] for _ in range(9)]
    theirs, ours = np.median(turns, axis=0)
    shape = {"models": models, "tasks": tasks, "decimals": places}
    return shape | {"pandas s": theirs, "cloneviz s": ours, "ratio": ours / theirs}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shapes = [(20_000, 100, 2), (2_000, 1_000, 2), (400, 5_000, 2), (2_000, 1_000, 14)]
        show([measure(*shape, Path(folder) / "table.csv") for shape in shapes])
