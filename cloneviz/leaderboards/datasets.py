"""The example tables that come with the package."""

from importlib import resources
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import one_of
from .reading.finish import finish
from .reading.options import Options
from .scores import Scores

BENCHBENCH = "Figures from benchbench 1.0.1 by Guanhua Zhang and Moritz Hardt (MIT licence)."
CREDITS = {
    "pythia": "Zero-shot accuracies and their errors from EleutherAI/pythia (Apache-2.0).",
    "mteb": "Figures from embeddings-benchmark/results (CC0), grouped by MTEB's types of task.",
}


def example_names() -> list[str]:
    files = resources.files(__package__).joinpath("examples").iterdir()
    return sorted(file.name.removesuffix(".csv") for file in files if file.name.endswith(".csv"))


def load_example(name: str) -> Scores:
    """Load a real table of scores that comes with the package.

    Parameters
    ----------
    name : str
        Such as "mmlu", "bbh" or "glue". "pythia" comes with errors and groups, and "mteb" with
        groups. docs/leaderboards.md describes them all.

    Returns
    -------
    Scores
        The table, with its source in `notes`.

    Raises
    ------
    ValueError
        If there is no such example. The message lists them.

    References
    ----------
    Zhang and Hardt, "Inherent Trade-Offs between Diversity and Stability in Multi-Task
    Benchmarks", 2024. Most tables are from their package benchbench (MIT licence).

    Examples
    --------
    >>> load_example("mmlu").table.shape
    (98, 57)
    """
    file = f"{one_of(name, 'name', example_names())}.csv"
    table, errors, groups = (_stored(*folder, file) for folder in ([], ["errors"], ["groups"]))
    is_lower = np.array(["↓" in header for header in table])  # The files store the directions so.
    groups = None if groups is None else groups["group"]
    return finish(table, is_lower, [CREDITS.get(name, BENCHBENCH)], Options(), errors, groups)


def _stored(*path: str) -> Any:
    file = resources.files(__package__).joinpath("examples", *path)
    if not file.is_file():
        return None
    with file.open(encoding="utf-8") as stream:
        return pd.read_csv(stream, index_col=0, converters={0: str})
