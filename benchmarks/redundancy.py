"""The mean, category means and three kinds of weights, on real floods, real twins and copies."""

import re
import warnings

import numpy as np
import pandas as pd
from common import one_thread, show
from scipy.stats import kendalltau

import cloneviz as cv

DRAWS = 10


def weights(scores, tasks):
    """By method. A copy has the group and the errors of the task that it is named after."""
    table = scores.table[tasks] if isinstance(tasks, list) else tasks
    originals = [name.split("|")[0] for name in table]
    groups = scores.groups[originals].set_axis(table.columns)
    found = {
        "mean": pd.Series(1 / table.shape[1], table.columns),
        "category means": 1 / groups.map(groups.value_counts()) / groups.nunique(),
        "default": cv.task_weights(table).to_series(),
        "groups": cv.task_weights(table, groups=groups).to_series(),
    }
    if scores.errors is not None:
        errors = scores.errors[originals].set_axis(table.columns, axis=1)
        found["errors"] = cv.task_weights(table, errors=errors).to_series()
        found["both"] = cv.task_weights(table, errors=errors, groups=groups).to_series()
    return pd.DataFrame(found)


def totals(scores, tasks):
    return scores.table[tasks].dropna() @ weights(scores, tasks)


def flood(scores, each, rng):
    """Pairs of models reversed when all of one group's tasks join a balanced set."""
    members = scores.groups.index.groupby(scores.groups)
    balanced = [x for tasks in members.values() for x in rng.permutation(tasks)[:each]]
    before = totals(scores, balanced)
    for tasks in members.values():
        if len(tasks) > 2 * each:
            after = totals(scores, list(dict.fromkeys([*balanced, *tasks])))
            yield (1 - after.corrwith(before, method=lambda a, b: kendalltau(a, b)[0])) / 2


def gain(before, after, task, family):
    """The family's total weight less the task's old one, as a share of that under the mean."""
    gained = after.loc[family].sum() - before.loc[task]
    return gained / gained["mean"]


def twins(scores):
    singles = [task for task in scores.table if not task.endswith(".v2")]
    before = weights(scores, singles)
    for task in (task for task in singles if f"{task}.v2" in scores.table):
        yield gain(before, weights(scores, [*singles, f"{task}.v2"]), task, [task, f"{task}.v2"])


def copies(scores, rng):
    """20 copies with noise of 0.1 standard deviations, of every fourth task in turn."""
    before = weights(scores, list(scores.table))
    for task, column in list(scores.table.items())[::4]:
        added = {f"{task}|{k}": rng.normal(column, 0.1 * column.std()) for k in range(20)}
        yield gain(before, weights(scores, scores.table.assign(**added)), task, [task, *added])


def parameters(name):
    count, unit = re.search(r"-([\d.]+)([mb])", name).groups()
    return float(count) * {"m": 1e6, "b": 1e9}[unit]


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    mteb, pythia, rng = cv.load_example("mteb"), cv.load_example("pythia"), np.random.default_rng(0)
    with one_thread():
        floods = [x for _ in range(DRAWS) for x in flood(mteb, 2, rng)]
        sizes = pythia.table.index.to_series().map(parameters)
        rows = {
            "MTEB flood: pairs reversed": pd.DataFrame(floods).mean(),
            "MTEB twins: gain": pd.DataFrame(twins(mteb)).mean(),
            "MTEB copies: gain": pd.DataFrame(copies(mteb, rng)).mean(),
            "Pythia flood: pairs reversed": pd.DataFrame(
                x for _ in range(DRAWS) for x in flood(pythia, 1, rng)
            ).mean(),
            "Pythia: MMLU's share": weights(pythia, list(pythia.table))[
                pythia.groups == "MMLU"
            ].sum(),
            "Pythia: tau with size": totals(pythia, list(pythia.table)).corrwith(
                sizes, method="kendall"
            ),
            "Pythia copies: gain": pd.DataFrame(copies(pythia, rng)).mean(),
        }
    show({"case": name} | row.to_dict() for name, row in rows.items())
