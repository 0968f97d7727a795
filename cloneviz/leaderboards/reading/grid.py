"""A table as its file holds it, whatever the format.

The functions read one cell, in the many ways in which people write a score. A `Grid` holds all of
a table's cells, and knows which of them are numbers, gaps and words.
"""

import copy
import math
import re
import statistics
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self, cast

import numpy as np
import pandas as pd

from ...arguments import at_most
from ...limits import LARGEST_LENGTH, affordable
from ...messages import Unsettled

Cell = str | float

UNSAVED_FORMULA = "=…"
GAPS = {"", "-", "--", "---", "–", "—", "−", "?", ".", "/", "na", "n/a", "n.a.", "nan", "null"}
GAPS |= {"none", "#n/a", "<na>", "\\n", "⚠️ na"}
PLAIN = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?")
NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:([,.' ’])\d{3})(?:\1\d{3})*|\d*)(?:[.,]\d*)?(?:e[+-]?\d+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # Such as 1,234.
DATE = re.compile(r"\d+/\d+/\d+|(19|20)\d\d/\d\d?|\d\d?/(19|20)\d\d")
SPREAD = re.compile(r"(?:±|\+/?-|\\pm) ?([\d.,]+) ?%?")
# What may follow a score: a spread, a remark in brackets, a subscript, or footnote marks.
DECORATION = re.compile(
    rf"(?<=[\d%]) ?({SPREAD.pattern}|\([^()]*\)|\[[^\[\]]*\]|[₀-₉][₀-₉.]*)$"
    r"|[*†‡ᵃᵇᶜ]+|(?<!\b10)(?<![¹²³⁰⁴-⁹])[¹²³⁰⁴-⁹]+|(?<=\.10)[¹²³⁰⁴-⁹]+"
)
LINK = re.compile(r"\[([^\[\]]+)\]\((?:https?:|\.?/)[^()]*\)|</a>|<a [^<>]*href[^<>]*>")
PAIRS: dict[str, Callable[[list[float]], float]] = {
    "mean": statistics.fmean,
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "ratio": lambda values: values[0] / math.prod(values[1:]),
}

USE_PANDAS = (
    "If pandas can read it, make a DataFrame with a row for each model and a column for each task, "
    "as in `pd.DataFrame({'Finch': finch_scores, 'Wren': wren_scores}).T`, and use that instead."
)


def text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def tidy(cell: str) -> str:
    """The cell on one line, and without links. Numbers on two lines stay apart."""
    cell = re.sub(r"(?<=\d)\s*\n\s*(?=\d)", " ⏎ ", unicodedata.normalize("NFC", cell))
    return " ".join(LINK.sub(r"\1", cell).replace("\u200b", "").split())


def _plain_value(cell: Cell) -> float:
    """The value of a cell such as 81.5, which needs no thought. For any other it is NaN."""
    value = float(cell) if isinstance(cell, float) or PLAIN.fullmatch(cell) else math.nan
    return value if abs(value) <= LARGEST_LENGTH else math.nan


def parts(cell: str) -> list[str]:
    """The one or more numbers in a cell, without signs such as % and ±. Text has none."""
    cell = cell.strip()
    if cell[:1].isalpha() and cell[0].isascii():
        return []
    if cell.count("$") == 2:
        cell = cell.strip("$")
    cell = DECORATION.sub("", cell)  # This comes first, or normalising would turn 85² into 852.
    if any(unicodedata.category(letter) == "No" for letter in cell):
        return []
    cell = unicodedata.normalize("NFKC", cell).lower().replace("−", "-").replace("–", "-")
    cell = DECORATION.sub("", cell.lstrip("'").removeprefix('="').removesuffix('"'))
    found = [part.strip(" %") for part in cell.split("/")]
    is_sound = all(NUMBER.fullmatch(part) and re.match(r"[+-]?[.,]?\d", part) for part in found)
    return found if is_sound and not DATE.fullmatch(cell) else []


def _own_mark(number: str) -> str | None:
    """The decimal mark that a number shows by itself. Neither 12 nor 1,234 shows one."""
    marks = re.findall(r"[.,]", number)
    if not marks or AMBIGUOUS.fullmatch(number):
        return None
    if marks.count(marks[-1]) == 1:
        return marks[-1]
    return "," if marks[-1] == "." else "."  # A mark that repeats must separate thousands.


def decimal_mark(numbers: Iterable[str]) -> str | None:
    """The table's decimal mark, or None if its cells leave a number such as 1,234 open."""
    shown, in_doubt = set(), set()
    for number in numbers:
        if doubtful := AMBIGUOUS.fullmatch(number):
            in_doubt.add(doubtful[1])
        elif mark := _own_mark(number):
            shown.add(mark)
    if len(shown) == 1:
        return shown.pop()
    return None if "," in in_doubt or (shown and in_doubt) else "."


def value(numbers: list[str], decimal: str, pairs: str = "mean") -> float:
    """A cell's score, given its `parts`. It is NaN if they make no usable number."""
    marks = [_own_mark(number) or decimal for number in numbers]
    try:
        values = [
            float(re.sub(rf"[^\de+\-{mark}]", "", number).replace(mark, "."))
            for number, mark in zip(numbers, marks, strict=True)
        ]
        is_usable = values and max(map(abs, values)) <= LARGEST_LENGTH
        return PAIRS[pairs](values) if is_usable else math.nan
    except (ValueError, ZeroDivisionError):
        return math.nan


def check_cells(count: int) -> None:
    """Refuse a grid that would not fit. A cell is a Python object, and a place in seven arrays."""
    at_most(count, affordable(memory=250), "cells in the file")


class NoScoresError(Unsettled):
    """A table holds no scores, although another in its file may."""


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]
    bold: Sequence[int] = ()  # The columns that are in bold, which is how authors mark the best.


class Grid:
    """A rectangle of cells, and for each cell whether it is a number, a gap or a word.

    `plain` has the values of the cells such as 81.5. `values` also has a first reading of those
    such as "81,5 %", which is good enough to guess by. Both are NaN elsewhere.
    """

    def __init__(
        self, rows: list[Row], title: str = "", prose: str = "", notes: Sequence[str] = ()
    ) -> None:
        self.title = title  # A heading, a caption or a sheet's name.
        self.prose = prose  # The text just before and after the table.
        self.notes = tuple(notes)
        width = max((len(row.cells) for row in rows), default=0)
        check_cells(len(rows) * width)
        rows = [row for row in rows if any(text(cell).strip() for cell in row.cells)]
        self.lines = np.array([row.line for row in rows], int)
        self.widths = np.array([len(row.cells) for row in rows], int)
        self.cells = np.full((len(rows), width), "", object)
        self.is_bold, self.is_gap, self.is_word = np.zeros((3, *self.cells.shape), bool)
        self.plain = np.full(self.cells.shape, np.nan)
        for k, row in enumerate(rows):
            self.cells[k, : len(row.cells)] = row.cells
            # Most rows are a name and then plain numbers. We look at their signs first, because
            # Python would also take "1_2" for a number.
            with suppress(TypeError, ValueError):
                if re.fullmatch(r"[0-9.eE+-]*", "".join(cast(list[str], row.cells[1:]))):
                    self.plain[k, 1 : len(row.cells)] = row.cells[1:]
            if row.bold:
                self.is_bold[k, row.bold] = True
        self._read_the_rest()

    def _read_the_rest(self) -> None:
        """The cells of the other rows repeat a great deal, so we look at each distinct one once."""
        rest = ~(np.abs(self.plain) <= LARGEST_LENGTH)
        codes, distinct = pd.factorize(self.cells[rest])
        self.plain[rest] = np.array([_plain_value(cell) for cell in distinct])[codes]
        rest = np.isnan(self.plain)
        codes, distinct = pd.factorize(self.cells[rest])
        tidied = np.array([tidy(text(cell)) for cell in distinct], object)
        numbers = [parts(cell) for cell in tidied]
        mark = decimal_mark(number for found in numbers for number in found) or "."
        is_gap = np.array([cell.lower() in GAPS for cell in tidied], bool)
        is_number = np.array(list(map(bool, numbers)), bool) | (tidied == UNSAVED_FORMULA)
        self.values, self.is_filled = self.plain.copy(), ~rest
        self.values[rest] = np.array([value(found, mark) for found in numbers])[codes]
        self.cells[rest], self.is_filled[rest] = tidied[codes], (tidied != "")[codes]
        self.is_gap[rest], self.is_word[rest] = is_gap[codes], ~(is_gap | is_number)[codes]

    def with_gaps(self, missing: Collection[str]) -> Self:
        """The grid in which these texts are gaps too. "-1" also stands for "-1.0"."""
        if not missing:
            return self

        def is_missing(cell: Cell) -> bool:
            return text(cell) in missing or re.sub(r"(?<=\d)[.,]0+$", "", text(cell)) in missing

        grid, found = copy.copy(self), np.vectorize(is_missing, [bool])(self.cells)
        grid.plain, grid.values = (np.where(found, np.nan, x) for x in (self.plain, self.values))
        grid.is_gap, grid.is_word = self.is_gap | found, self.is_word & ~found
        return grid

    def joined(self, rows: Any, columns: Sequence[int]) -> list[str]:
        """For each of these rows, its cells in these columns as one name."""
        if len(columns) == 1:
            return list(map(text, self.cells[rows, columns[0]]))
        block = self.cells[np.ix_(rows, columns)].tolist()
        return [" / ".join(dict.fromkeys(filter(None, map(text, row)))) for row in block]


class Sheet(NamedTuple):
    """One of a file's tables, which is read only if it is wanted."""

    name: str
    read: Callable[[], Grid]
    is_hidden: bool = False
