"""What 20 copies of a task gain, as a share of what they gain under the mean, for every task.

Arguments: example names or files; by default MMLU and BBH.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from common import one_thread, show

import cloneviz as cv


def gains(table, noise):
    rng, n = np.random.default_rng(0), table.shape[1]
    before = cv.task_weights(table)
    for task, column in table.items():
        spread = noise * column.std()
        copies = {f"copy {k}": column + rng.normal(0, spread, len(table)) for k in range(20)}
        family = cv.task_weights(table.assign(**copies)).to_series()[[task, *copies]].sum()
        yield (family - before[task]) / (21 / (n + 20) - 1 / n)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    rows = []
    for name in sys.argv[1:] or ["mmlu", "bbh"]:
        table = (cv.read_scores if Path(name).is_file() else cv.load_example)(name).table
        for noise in (0, 0.1):
            with one_thread():
                found = list(gains(table, noise))
            case = {"table": Path(name).stem, "noise": noise}
            rows.append(case | {"mean": np.mean(found), "largest": max(found)})
    show(rows)
