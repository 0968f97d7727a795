"""Copies of a task that overturn a ranking, and the tasks of a real benchmark that share."""

from functools import cache

import numpy as np
import pandas as pd

from ...leaderboards.datasets import load_example
from ...leaderboards.explanation import explain
from ...plotting import COLOURS
from .diagram import Design, Drawing, Label, Mark, Panel, Slider, box

BLUE, ORANGE, GREEN = COLOURS[:3]
SCORES = pd.DataFrame(
    {"maths": [80, 62], "code": [78, 64], "law": [74, 60], "poetry": [60, 72]},
    index=["Ada", "Bolt"],
)
MMLU_TASKS, PARTNERS = 57, 5


def copies_of_poetry(copies: int) -> Drawing:
    table = SCORES[[*SCORES.columns, *["poetry"] * copies]]
    cells: list[Mark] = [
        Label((6, 50 + 30 * k), x, anchor="left") for k, x in enumerate(table.index)
    ]
    for k, (task, column) in enumerate(table.items()):
        x = 72 + 47 * k
        if k >= len(SCORES.columns):
            cells.append(box(x - 23, 6, 46, 90, ORANGE, opacity=0.25))
        cells.append(Label((x, 20), str(task), "soft", size=12))
        cells += [Label((x, 50 + 30 * row), str(score)) for row, score in enumerate(column)]

    means = table.mean(axis=1)
    bars: list[Mark] = [Label((10, 20), "Mean score", anchor="left", bold=True)]
    for k, (model, mean) in enumerate(means.items()):
        y, is_ahead = 50 + 30 * k, model == means.idxmax()
        bars += [Label((10, y), str(model), anchor="left")]
        bars += [box(50, y - 10, 3 * mean, 20, BLUE if is_ahead else "line")]
        bars += [Label((56 + 3 * mean, y), f"{mean:.1f}", anchor="left", bold=is_ahead)]
    caption = f"Poetry is {1 + copies} of the {table.shape[1]} tasks, and {means.idxmax()} leads."
    return Drawing(caption, [Panel(475, 102, cells), Panel(320, 102, bars)])


@cache
def mmlu_sharing() -> pd.DataFrame:
    """Row x splits the weight of task x by whom it is shared with. The lightest row comes first."""
    sharing = explain(load_example("mmlu")).sharing
    return sharing.loc[sharing.sum(axis=1).sort_values().index]


def shared_tasks(place: int) -> Drawing:
    sharing = mmlu_sharing()
    shares, task = MMLU_TASKS * sharing.sum(axis=1), sharing.index[place - 1]
    unit = 125 / shares.max()
    ranking: list[Mark] = [Label((10, 14), "The weights of the 57 tasks", anchor="left", bold=True)]
    for k, (name, share) in enumerate(shares.items()):
        colour = ORANGE if name == task else BLUE if "high school" in name else "line"
        ranking.append(box(10 + 7.5 * k, 165 - unit * share, 7.5, unit * share, colour))
    ranking += [
        Label((10, 180), "lightest", "soft", "left"),
        Label((438, 180), "heaviest", "soft", "right"),
    ]
    ranking.append(Label((10, 40), "■ high-school subjects", BLUE, "left"))

    parts = sharing.loc[task] / sharing.loc[task].sum()
    partners = parts.drop(task).nlargest(PARTNERS).loc[lambda part: part.round(3) > 0]
    split: list[Mark] = [
        Label((10, 14), "The part of its weight that it shares with…", anchor="left", bold=True)
    ]
    for k, (name, part) in enumerate(partners.items()):
        y, length = 48 + 28 * k, 1200 * np.minimum(part, 0.1)
        split += [Label((280, y), str(name), anchor="right"), box(288, y - 9, length, 18, GREEN)]
        split.append(Label((294 + length, y), f"{part:.1%}", anchor="left"))
    caption = (
        f"The task “{task}” weighs {shares[task]:.2f} times as much as in a plain average. It gets "
        f"{parts[task]:.0%} of that from voters that no other task reaches."
    )
    return Drawing(caption, [Panel(450, 190, ranking), Panel(460, 190, split)])


POETRY = Design(
    "A table of two models' scores, to which copies of the poetry task are added, and a bar for "
    "each model's mean.",
    copies_of_poetry,
    {"copies": Slider("copies", range(6), buttons=("Remove one", "Copy poetry"))},
)
SHARED_TASKS = Design(
    "The weights of MMLU's 57 tasks in order, with the high-school subjects mostly among the light "
    "ones, and the five tasks with which the chosen one shares most.",
    shared_tasks,
    {"place": Slider("task", range(1, MMLU_TASKS + 1), buttons=("Lighter", "Heavier"))},
)
