"""Cells, in the many ways in which people write a number, and a `Grid` that holds a table's."""

import math
import re
import statistics
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from ..arguments import at_most
from ..limits import LARGEST_LENGTH, affordable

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


def spread(cell: Cell, decimal: str) -> float:
    """The 1.3 of a cell such as "61.2 ± 1.3". For any other it is NaN."""
    found = SPREAD.search(cell) if isinstance(cell, str) else None
    return value(parts(found[1]), decimal) if found else math.nan


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]


class Page(NamedTuple):
    """A table's rows, with its heading or caption, and the text just before and after it."""

    rows: list[Row]
    title: str = ""
    prose: str = ""
    notes: Sequence[str] = ()
    sep: str = ""


class Sheet(NamedTuple):
    """One of a file's tables, which is read only if it is wanted."""

    name: str
    read: Callable[[], Page]
    heading: str = ""
    is_hidden: bool = False

    @property
    def description(self) -> str:
        place = f"under {self.heading[:50]!r} ({self.name})" if self.heading else repr(self.name)
        return f"the table {place}"


class Grid:
    """A rectangle of cells. Each is a number, a word, a mark for a gap, or empty.

    `values` is NaN but for the numbers. `decimal` is None if the cells leave it open.
    """

    def __init__(
        self,
        rows: list[Row],
        decimal: str | None = None,
        pairs: str = "mean",
        missing: Collection[str] = (),
    ) -> None:
        width = max((len(row.cells) for row in rows), default=0)
        check_cells(len(rows) * width)
        rows = [row for row in rows if any(text(cell).strip() for cell in row.cells)]
        self.lines = np.array([row.line for row in rows], int)
        self.widths = np.array([len(row.cells) for row in rows], int)
        self.cells = np.full((len(rows), width), "", object)
        self.values = np.full(self.cells.shape, np.nan)
        for k, row in enumerate(rows):
            self.cells[k, : len(row.cells)] = row.cells
            # Most rows are a name and then plain numbers. We look at their signs first, because
            # Python would also take "1_2" for a number.
            with suppress(TypeError, ValueError):
                if re.fullmatch(r"[0-9.eE+-]*", "".join(cast(list[str], row.cells[1:]))):
                    self.values[k, 1 : len(row.cells)] = row.cells[1:]
        # The other cells repeat a great deal, so we look at each distinct one once.
        rest = ~(np.abs(self.values) <= LARGEST_LENGTH)
        codes, distinct = pd.factorize(self.cells[rest])
        self.values[rest] = np.array([_plain_value(cell) for cell in distinct])[codes]
        self.is_plain = ~np.isnan(self.values)
        if decimal == "," or any("," in "".join(parts(text(cell))) for cell in distinct):
            # Where there are commas, even a plain 1.234 may hold a thousands mark.
            self.is_plain &= np.vectorize(lambda cell: not isinstance(cell, str), [bool])(
                self.cells
            )
        # A gap that is written as -1 may have been saved as -1.0.
        self.is_plain &= ~np.isin(self.values, [_plain_value(cell) for cell in missing])
        self._read_the_rest(decimal, pairs, missing)

    def _read_the_rest(self, decimal: str | None, pairs: str, missing: Collection[str]) -> None:
        rest = ~self.is_plain
        codes, distinct = pd.factorize(self.cells[rest])
        tidied = np.array([tidy(text(cell)) for cell in distinct], object)
        gaps = {*missing, *map(_plain_value, missing)}
        is_gap = [
            x.lower() in GAPS or x in gaps or _plain_value(x) in gaps - {math.nan} for x in tidied
        ]
        numbers = [[] if gap else parts(cell) for cell, gap in zip(tidied, is_gap, strict=True)]
        self.decimal = decimal or decimal_mark(number for found in numbers for number in found)
        is_number = np.array(list(map(bool, numbers)), bool) | (tidied == UNSAVED_FORMULA)

        self.is_number, self.is_filled = self.is_plain.copy(), self.is_plain.copy()
        self.is_word = np.zeros_like(rest)
        self.values[rest] = np.array([value(x, self.decimal or ".", pairs) for x in numbers])[codes]
        self.cells[rest], self.is_filled[rest] = tidied[codes], (tidied != "")[codes]
        self.is_number[rest] = is_number[codes]
        self.is_word[rest] = ~(np.array(is_gap, bool) | is_number)[codes]
