"""The example tables that come with the package."""

from importlib import resources

from .._core.arguments import one_of
from .reading.read import read_scores
from .scores import Scores


def example_names() -> list[str]:
    files = resources.files(__package__).joinpath("examples").iterdir()
    return sorted(file.name.removesuffix(".csv") for file in files if file.name.endswith(".csv"))


def load_example(name: str) -> Scores:
    """Load a real table of scores that comes with the package.

    Parameters
    ----------
    name : str
        Such as "mmlu", "bbh" or "glue". docs/leaderboards.md describes them all.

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
    Benchmarks", 2024. The tables are from their package benchbench (MIT licence).

    Examples
    --------
    >>> load_example("mmlu").table.shape
    (98, 57)
    """
    file = (
        resources.files(__package__) / "examples" / f"{one_of(name, 'name', example_names())}.csv"
    )
    with file.open("rb") as stream:
        scores = read_scores(stream)
    credit = "Figures from benchbench 1.0.1 by Guanhua Zhang and Moritz Hardt (MIT licence)."
    return Scores(scores.table, scores.raw, (credit, *scores.notes))
