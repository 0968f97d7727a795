"""The example tables that come with the package."""

import io
from importlib import resources

import pandas as pd

from .._core.arguments import one_of
from .reading.options import Options
from .reading.read import from_bytes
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
    folder, file = (
        resources.files(__package__) / "examples",
        f"{one_of(name, 'name', example_names())}.csv",
    )
    scores = from_bytes((folder / file).read_bytes(), "", Options())
    errors, groups = (
        pd.read_csv(io.BytesIO(path.read_bytes()), index_col=0) if path.is_file() else None
        for path in (folder / "errors" / file, folder / "groups" / file)
    )
    notes = (scores.notes[0], CREDITS.get(name, BENCHBENCH), *scores.notes[1:])
    return Scores(
        scores.table, scores.raw, notes, errors, None if groups is None else groups["group"]
    )
