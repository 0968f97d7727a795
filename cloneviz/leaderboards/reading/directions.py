"""Which way is better on each task.

An arrow decides, and so does a metric such as WER. An ordinary word such as "error" flips a task
only if its values run against the other tasks.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...messages import Advice, Doubt, Note, brief, listed
from . import words
from .layout import Body
from .plan import Layout, rough_table, used
from .roles import AVERAGE, RANK, ROWS_SAMPLED, Roles

AGAINST, OPPOSED = -0.5, -0.9  # Rank correlations. A sound task hardly ever has the second.
ENOUGH_MODELS = 8  # To doubt a task by its values alone.
FEW_MODELS = 5  # With fewer, even an exact reversal of the order could well be chance.
SETTLE = Advice("To list all the tasks on which lower is better", {"lower_is_better": ...})


def find_directions(
    body: Body, layout: Layout, table: Floats, models: Roles, tasks: Roles, file_name: str
) -> tuple[Roles, list[str]]:
    """The tasks with their directions. We ask the surest evidence first."""
    found = Directions(body, layout, table, models, tasks)
    found.ask_the_headers()
    found.ask_the_values_about_ordinary_words()
    found.ask_the_surroundings(file_name)
    found.doubt_contradictions()
    signs = zip(tasks, found.signs, strict=True)
    return tuple(task._replace(is_lower=bool(sign < 0)) for task, sign in signs), found.notes


class Directions:
    """A task's sign is −1 if lower is better, 1 if higher is, and 0 while nothing has spoken."""

    def __init__(
        self, body: Body, layout: Layout, table: Floats, models: Roles, tasks: Roles
    ) -> None:
        self.body, self.layout, self.table = body, layout, table
        self.models, self.tasks, self.kept = models, tasks, used(tasks)
        self.names = np.array([task.name for task in tasks], object)
        self.captions = _captions(body, layout, list(self.names))
        self.values = pd.DataFrame(table[used(models)][:: len(table) // ROWS_SAMPLED + 1])
        self.arrows = np.array([_arrow(" ".join(texts)) for texts in self.captions])
        # A task that is just called "Error" must show by its values that it is one.
        self.is_bare = np.array(
            [bool(words.BARE_ERROR.fullmatch(words.core(x))) for x in self.names]
        )
        self.signs = self.arrows.copy()
        self.notes: list[str] = []

    def _note(self, said: str, about: list[int], is_sure: bool = False) -> None:
        if about:
            kind = Note if is_sure else Doubt
            self.notes.append(kind(said, SETTLE, kind="direction", subjects=self.names[about]))

    def _undecided(self) -> list[int]:
        return [j for j in self.kept if not self.signs[j]]

    def _oriented(self, tasks: list[int]) -> pd.DataFrame:
        return self.values[tasks] * np.where(self.signs[tasks] < 0, -1, 1)

    def ask_the_headers(self) -> None:
        is_flipped_already = ((self.values.max() <= 0) & (self.values.min() < 0)).to_numpy()
        twice = [j for j in self.kept if self.arrows[j] < 0 and is_flipped_already[j]]
        said = "An arrow flips {}, but the scores there are negative and may be flipped already."
        self._note(said.format(listed(self.names[twice], 3)), twice)
        sources = {}
        for j in self._undecided():
            texts = self.captions[j][1:] if self.is_bare[j] else self.captions[j]
            self.signs[j] = 1 if is_flipped_already[j] else _metric(texts)
            if self.signs[j] < 0:
                sources[j] = next(text for text in reversed(texts) if _metric([text]))
        said = f"An error or a cost is named by {listed(dict.fromkeys(sources.values()))}."
        self._note(said, list(sources), is_sure=True)
        lost = [j for j in self._undecided() if re.search(r"(^|[ (])\?([ )]|$)", self.names[j])]
        said = f"The ? in {listed(self.names[lost])} may be an arrow that was lost in saving."
        self._note(said, lost)

    def ask_the_values_about_ordinary_words(self) -> None:
        suspects = [j for j in self._undecided() if _may_be_lower(self.captions[j], self.layout)]
        rest = [j for j in self.kept if j not in suspects]
        if not (suspects and rest):
            self.signs[suspects] = -1
            self._note("Every task is named like an error or a cost, so all are flipped.", suspects)
            return
        agreement = _agreement(self.values[suspects], _total(self._oriented(rest)))
        # "Test error" is a measure, but "Error Detection" is a skill, and needs stronger evidence.
        of_skills = OPPOSED if len(self.values) >= FEW_MODELS else -np.inf
        against, unclear = [], []
        for j in suspects:
            if agreement[j] < (AGAINST if _ends_like_a_cost(self.captions[j]) else of_skills):
                against.append(j)
            elif agreement[j] <= 0 or self.is_bare[j] or self.layout.form == "long":
                unclear.append(j)  # In long form the word names the metric, so it weighs more.
        self.signs[against] = -1
        said = "{} is named like an error or a cost, and runs against the other tasks."
        is_sure = len(self.values) >= ENOUGH_MODELS or bool(self.is_bare[against].all())
        self._note(said.format(listed(self.names[against])), against, is_sure)
        said = "{} may be an error or a cost, but is not flipped."
        self._note(said.format(listed(self.names[unclear])), unclear)

    def ask_the_surroundings(self, file_name: str) -> None:
        body, undecided = self.body, self._undecided()
        places = {
            "The average's header": " ".join(x.name for x in self.tasks if x.left_out == AVERAGE),
            "The corner": body.captions[self.layout.names[0]],
            "The title": body.title,
            "The text beside the table": body.prose,
            "The file's name": Path(file_name).stem,
        }
        sign, said, is_sure = _of_whole_table(places, bool((self.signs[self.kept] < 0).any()))
        if said:
            self.signs[undecided] = sign
            self._note(said, undecided, is_sure)
        else:
            by_bold = _bold_is_least(body, self.layout, self.table, self.models, undecided)
            self.signs[by_bold] = -1
            self._note("The scores in bold are the lowest, so lower is taken as better.", by_bold)

    def doubt_contradictions(self) -> None:
        for said, found in _contradictions(self._oriented(self.kept), self.values, self.tasks):
            about = [j for j in found if not self.arrows[j]]
            self._note(f"As read, the scores on {listed(self.names[about])} {said}.", about)


def _captions(body: Body, layout: Layout, names: list[str]) -> list[list[str]]:
    """For each task, the texts that may say what was measured. The last has the last word."""
    if layout.form == "wide":
        return [body.captions[j].split(" / ") for j in layout.scores]
    metrics = [
        j
        for j in body.columns
        if body.is_text[j] and words.core(body.headers[j]).startswith(("metric", "unit", "measure"))
    ]
    task_of = layout.places(body.grid)[3][:, 0]
    said = body.grid.joined(layout.rows[np.unique(task_of, return_index=True)[1]], metrics)
    header = [body.captions[layout.scores[0]]] if layout.form == "long" else []
    return [[name, metric, *header] for name, metric in zip(names, said, strict=True)]


def _arrow(text: str) -> int:
    return bool(words.UP.search(text)) - bool(words.DOWN.search(text))


def _metric(texts: list[str]) -> int:
    """−1 if the last metric that the texts name is an error, 1 if it is a score, and 0 if none."""
    for text in reversed(texts):
        plain = words.plain(text)
        kinds = [(words.LOWER_METRIC, -1), (words.HIGHER_METRIC, 1), (words.SPEED, 1)]
        if found := [(x.end(), sign) for pattern, sign in kinds for x in pattern.finditer(plain)]:
            return max(found)[1]
        if words.is_cost(text) or words.LOWER_METRIC.search(words.core(text)):
            return -1
    return 0


def _may_be_lower(texts: list[str], layout: Layout) -> bool:
    """In long form a task's name is that of a data set, which says nothing about the metric."""
    telling = texts[1:] if layout.form == "long" else texts
    return any(words.PERHAPS_LOWER.search(words.plain(text)) for text in telling)


def _ends_like_a_cost(texts: list[str]) -> bool:
    return any(words.PERHAPS_LOWER.fullmatch(words.core(x).rpartition(" ")[2]) for x in texts)


def _of_whole_table(places: dict[str, str], has_marks: bool) -> tuple[int, str, bool]:
    """The sign from the nearest text that says something, what it says, and if that is sure."""
    for place, text in places.items():
        plain, is_prose = words.plain(text), text == places["The text beside the table"]
        explicit = words.DOWN.search(text)
        metric = words.LOWER_METRIC.search(plain) or re.search(r"\b(latency|run ?time)\b", plain)
        word = None if is_prose else words.PERHAPS_LOWER.search(plain)
        higher = words.UP.search(text) or words.HIGHER_METRIC.search(plain)
        if not (lower := explicit or metric or word):
            if higher or words.SPEED.search(plain):
                break
            continue
        if has_marks:  # Then the text explains the marks on the other tasks.
            continue
        said = f"{place} says {brief(lower[0])}"
        is_named = metric or words.is_cost(text) or lower[0] == "timing" or plain.endswith("error")
        if higher or not (explicit or (is_named and not is_prose)):
            return 1, f"{said}, but higher is taken as better.", False
        is_a_name = re.search(r"\b(mae|perplexity|run ?time) \w", plain)  # As in "MAE pretraining".
        is_sure = bool(explicit or (metric and text != places["The file's name"] and not is_a_name))
        return -1, f"{said}, so lower is taken as better.", is_sure
    return 1, "", False


def _bold_is_least(
    body: Body, layout: Layout, table: Floats, models: Roles, tasks: list[int]
) -> list[int]:
    """If bold usually marks the lowest score, the tasks in which it does not mark the highest."""
    if not tasks or len(used(models)) < 3 or not body.grid.is_bold.any():
        return []
    block = np.ix_(used(models), tasks)
    is_bold, values = rough_table(body.grid, layout, body.grid.is_bold)[block] > 0, table[block]
    least, most = (
        (is_bold & (values == end.reduce(values))).any(axis=0) for end in (np.fmin, np.fmax)
    )
    is_usual = np.count_nonzero(least & ~most) >= max(2, 2 * most.sum())
    return np.array(tasks)[~most].tolist() if is_usual else []


def _standard_ranks(values: pd.DataFrame) -> pd.DataFrame:
    ranks = values.rank()
    return ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0)


def _total(values: pd.DataFrame) -> pd.Series:
    return _standard_ranks(values).sum(axis=1)


def _agreement(values: pd.DataFrame, reference: pd.Series) -> pd.Series:
    """Each column's rank correlation with the reference."""
    return (
        _standard_ranks(values).mul(_standard_ranks(reference.to_frame()).iloc[:, 0], axis=0).mean()
    )


def _contradictions(
    oriented: pd.DataFrame, values: pd.DataFrame, tasks: Roles
) -> list[tuple[str, list[int]]]:
    """Signs in the values that some tasks are still the wrong way round."""
    found, own = [], _standard_ranks(oriented)
    if len(own) >= ENOUGH_MODELS and own.shape[1] >= 3:
        rest = own.rsub(own.sum(axis=1), axis=0)
        agreement = (own * rest).mean() / rest.std(ddof=0).clip(lower=1e-9)
        found.append(("run against the other tasks", agreement.index[agreement < OPPOSED].tolist()))
    if len(own) >= 3 and own.shape[1] <= ROWS_SAMPLED:
        # Two columns such as 2% and 98% are one task, seen the two ways round.
        varied = oriented.loc[:, oriented.nunique() > 2].dropna(axis=1)
        rests = {tuple(x) for whole in (1, 100) for x in (whole - varied.T.to_numpy()).round(6)}
        halves = [j for j, column in varied.items() if tuple(column.round(6)) in rests]
        found.append(("add up to a whole", halves))
    for reason, sign in ((RANK, -1), (AVERAGE, 1)):
        j = next((j for j, task in enumerate(tasks) if task.left_out == reason), None)
        if j is None or len(own) < 3 or (reason == AVERAGE and (oriented < 0).any(axis=None)):
            continue
        said = f"run against the table's own {brief(tasks[j].name)}"
        if _agreement(_total(oriented).to_frame(), sign * values[j]).iloc[0] < -0.7:
            found.append((said, list(oriented)))
        elif len(own) >= FEW_MODELS:
            agreement = _agreement(oriented, sign * values[j])
            limit = AGAINST if len(own) >= ENOUGH_MODELS else OPPOSED
            found.append((said, agreement.index[agreement < limit].tolist()))
    return found
