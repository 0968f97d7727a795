"""Cardinal sensitivity against benchbench 1.0.1, in CPU time on one thread.

Needs `pip install benchbench==1.0.1`, which brings torch. Arguments: example names or files.
"""

import sys
import time
from pathlib import Path

import torch
from benchbench.measures.cardinal import get_sensitivity
from common import one_thread, show

import cloneviz as cv

TABLES = ["glue", "superglue", "openllm", "vtab", "imagenet", "mmlu", "bbh"]


def cpu_timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


if __name__ == "__main__":
    torch.set_num_threads(1)
    cv.sensitivity(cv.load_example("bigcode"))  # Loads SciPy's statistics, as benchbench has.
    rows = []
    for name in sys.argv[1:] or TABLES:
        table = (cv.read_scores if Path(name).is_file() else cv.load_example)(name).table
        with one_thread():
            (their_tau, _), theirs = cpu_timed(get_sensitivity, table, list(table.columns))
            found, ours = cpu_timed(cv.sensitivity, table)
        taus = {"their τ": their_tau, "our τ": found.kendall_distance}
        rows.append({"table": Path(name).stem, **taus, "their s": theirs, "our s": ours})
    show(rows)
    print(f"ratio of totals: {sum(r['their s'] for r in rows) / sum(r['our s'] for r in rows):.0f}")
