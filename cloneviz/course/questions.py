"""A question that the reader answers by a guess, and the course's own questions."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

from ..messages import brief


@dataclass(frozen=True, repr=False)
class Question:
    """A question of your own, for `course.predict`.

    Parameters
    ----------
    ask : str
        The question. This and the other texts are shown as they are, and not as Markdown.
    options : list of str
        Two or more answers to choose from.
    answer : str
        The right one among them.
    why : str, optional
        The explanation, which is shown after the guess.
    alt : str, optional
        If the result is a plot, what it shows, for readers who cannot see it.

    Examples
    --------
    >>> Question("What does each of two points weigh?", ["1/2", "It depends"], answer="1/2")
    Question('What does each of two points weigh?')
    """

    ask: str
    options: Sequence[str]
    answer: str
    why: str = ""
    alt: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.options, str):
            raise TypeError(f"options must be a list of answers, not {brief(self.options)}.")
        # Numbers make natural options, so we turn everything into text. The class is frozen,
        # which is why we write to the object's dict directly.
        options = tuple(map(str, self.options))
        texts = {name: str(value) for name, value in vars(self).items()}
        vars(self).update(texts, options=options)
        if len(options) < 2 or len(set(options)) < len(options):
            raise ValueError(f"options must be two or more different answers, not {options}.")
        if self.answer not in options:
            raise ValueError(f"The answer {self.answer!r} is not one of the options {options}.")

    def __repr__(self) -> str:
        return f"Question({self.ask!r})"  # A notebook may show this, so it leaves the answer out.


_text = resources.files(__package__).joinpath("questions.toml").read_text(encoding="utf-8")
QUESTIONS = {name: Question(**fields) for name, fields in tomllib.loads(_text).items()}
