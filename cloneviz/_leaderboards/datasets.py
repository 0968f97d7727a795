"""The example tables that come with the package."""

from importlib import resources

from .._checks import one_of
from .reading import read_scores
from .scores import Scores


def example_names() -> list[str]:
    files = resources.files(__package__).joinpath("examples").iterdir()
    return sorted(file.name.removesuffix(".csv") for file in files if file.name.endswith(".csv"))


def load_example(name: str) -> Scores:
    """A real table from the benchbench package (Zhang and Hardt, MIT licence).

    A wrong name lists the right ones; docs/leaderboards.md describes them.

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
