"""What lessons use beside the toolkit: an opening line, questions, exercises, figures and data."""

from pathlib import Path
from typing import Any

import pandas as pd

from ..arguments import one_of
from .answers import Exercise
from .questions import QUESTIONS, Question

__all__ = ["Exercise", "Question", "data", "figure", "predict", "start"]

TABLES = Path(__file__).parent / "data"  # tools/make_course_data.py rebuilds them.


def start() -> None:
    """Say that a lesson is live, and bring the reader back to its top after Run All.

    From here on, the lesson's own plots have the colours of the widgets.
    """
    import matplotlib.pyplot as plt
    from IPython.display import display

    from ..plotting import STYLE
    from .prompts import Opening

    plt.rcParams.update(STYLE)
    display(Opening())


def predict(name: str | Question, result: Any = None) -> Any:
    """Ask a question, and keep back the answer until the reader has guessed.

    Parameters
    ----------
    name : str or Question
        Your own question, or the name of one of the course's, such as "pill-flood".
    result : DataFrame, matplotlib Axes or Figure, str or Explorer, optional
        What was computed to settle it. It is kept back with the answer. An Explorer is shown below
        the question at once, and keeps back only its verdicts on the axioms.

    Returns
    -------
    widget
        Its `guess` is the chosen option, or None. Without a kernel, the answer is folded away.
        If `result` is an Explorer, the question is displayed and that Explorer is returned.

    Raises
    ------
    ValueError
        If there is no such question.

    Examples
    --------
    >>> predict("pill-flood").guess is None
    True
    """
    from IPython.display import display

    from ..widgets.explorer import Explorer
    from .prompts import Prediction

    question = name if isinstance(name, Question) else QUESTIONS[one_of(name, "name", QUESTIONS)]
    title = name if isinstance(name, str) else question.ask
    if not isinstance(result, Explorer):
        return Prediction(question, result, title)
    prediction = Prediction(question, None, title)
    result.wait_for(prediction)
    display(prediction)
    return result


def figure(name: str) -> Any:
    """Show one of the course's figures.

    Parameters
    ----------
    name : str
        The name that a lesson uses, such as "pills" or "crescents". For any other name, the error
        lists them all.

    Returns
    -------
    widget
        With sliders, and ringed points that can be dragged.

    Raises
    ------
    ValueError
        If there is no such figure.

    Examples
    --------
    >>> figure("pills")
    Figure('pills')
    """
    from .figures import FIGURES
    from .figures.diagram import Diagram

    return Diagram(name, FIGURES[one_of(name, "name", FIGURES)])


def data(name: str) -> Any:
    """Load one of the lessons' tables that is not a leaderboard.

    Parameters
    ----------
    name : {"house-votes", "mteb-descriptions"}
        The first has the votes of the 435 members of the US House of Representatives on 16
        questions in 1984, with 1 for yes, −1 for no and NaN for neither. Its index is the party.
        The second has a point of 384 coordinates for each task of the example "mteb", which a
        language model made from the task's name and description.

    Returns
    -------
    DataFrame
        A new copy of the table.

    References
    ----------
    The votes are from the UCI Machine Learning Repository, doi:10.24432/C5C01P (CC BY 4.0). The
    descriptions are from the package mteb, and the model is all-MiniLM-L6-v2 (both Apache-2.0).

    Examples
    --------
    >>> data("house-votes").shape
    (435, 16)
    """
    names = sorted(file.stem for file in TABLES.glob("*.csv"))
    return pd.read_csv(TABLES / f"{one_of(name, 'name', names)}.csv", index_col=0)
