"""What the default placing of tasks costs, on tables that played no part in choosing it.

Copies gain a share of what they would gain under the mean. An added column gets equal shares.
"""

import warnings

import numpy as np
from common import one_thread, show

import cloneviz as cv

TABLES = ["glue", "superglue", "vtab", "imagenet", "helm-accuracy", "heim-quality-auto"]
RATINGS = "heim-alignment-human"  # From 1 to 5.


def standardised(table):
    """The weights if each column were scaled to length 1 instead."""
    centred = (table - table.mean()).fillna(0)
    points = (centred / np.linalg.norm(centred, axis=0)).T
    return cv.task_weights(table, 0.22 * len(table) ** 0.5, embeddings=points)


def gain(table, stretches, weigh=cv.task_weights):
    """The mean over the tasks, for copies whose spread is the task's times each of these."""
    before, n, gains = weigh(table), table.shape[1], []
    for task, column in table.items():
        centred = column - column.mean()
        copies = {f"copy {k}": column + (x - 1) * centred for k, x in enumerate(stretches)}
        family = weigh(table.assign(**copies))[[task, *copies]].sum()
        gains.append((family - before[task]) / (21 / (n + 20) - 1 / n))
    return np.mean(gains)


def share_of_added(table, middle, spread):
    """The new column follows the models' mean, with as much noise again."""
    means = table.mean(axis=1)
    skill = (means - means.mean()) / means.std() + np.random.default_rng(0).normal(size=len(table))
    weights = cv.task_weights(table.assign(added=middle + spread * skill / skill.std()))
    return weights["added"] * len(weights)


def measure(name):
    table = cv.load_example(name).table
    return {
        "table": name,
        "exact copies": gain(table, np.ones(20)),
        "the same, standardised": gain(table, np.ones(20), standardised),
        "stretched by 0.3 to 1.3": gain(table, np.linspace(0.3, 1.3, 20)),
        "Elo column": share_of_added(table, 1200, 100),
        "percent column": share_of_added(table, 50, 12),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    with one_thread():
        show(map(measure, [*TABLES, RATINGS]))
