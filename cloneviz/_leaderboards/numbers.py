"""Scores as people write them."""

import math
import re
import statistics
import unicodedata
from collections.abc import Iterable

from .._checks import LARGEST_LENGTH

Cell = str | float

GAPS = {"", "-", "--", "---", "–", "—", "−", "?", ".", "/", "na", "n/a", "n.a.", "nan", "null"}
GAPS |= {"none", "#n/a", "<na>", "\\n"}
NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:([,.' ’])\d{3})(?:\1\d{3})*|\d*)(?:[.,]\d*)?(?:e[+-]?\d+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
DECORATION = re.compile(r"(?<=[\d%]) ?((±|\+/-) ?[\d.,]+ ?%?|\(±? ?[\d.,]+ ?%?\))$|[*†‡]+")
DATE = re.compile(r"\d+/\d+/\d+")


def is_gap(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in GAPS


def parts(cell: str) -> list[str]:
    """The one or more numbers in a cell, bare of signs such as % and ±; none if it is text."""
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-").replace("–", "-")
    text = DECORATION.sub("", text.lstrip("'").removeprefix('="').removesuffix('"'))
    found = [part.strip(" %") for part in text.split("/")]
    is_sound = all(NUMBER.fullmatch(part) and re.match(r"[+-]?[.,]?\d", part) for part in found)
    return found if is_sound and not DATE.fullmatch(text) else []


def looks_numeric(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(parts(cell))


def _own_mark(number: str) -> str | None:
    """The decimal mark that a number shows by itself: none for 12 or 1,234."""
    marks = re.findall(r"[.,]", number)
    if not marks or AMBIGUOUS.fullmatch(number):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,"[marks[-1] == "."]


def decimal_mark(numbers: Iterable[str]) -> str | None:
    """The table's decimal mark, or None if its cells leave a number such as 1,234 open."""
    shown, in_doubt = set(), set()
    for number in numbers:
        if doubtful := AMBIGUOUS.fullmatch(number):
            in_doubt.add(doubtful[1])
        else:
            shown.add(_own_mark(number))
    shown.discard(None)
    if len(shown) == 1:
        return shown.pop()
    return None if "," in in_doubt or (shown and in_doubt) else "."


def value(numbers: list[str], decimal: str, pairs: str) -> float:
    """A cell's score, given its `parts`. Raises ValueError if that is no usable number."""
    values = []
    for number in numbers:
        mark = _own_mark(number) or decimal
        values.append(float(re.sub(rf"[^\de+\-{mark}]", "", number).replace(mark, ".")))
    if not all(math.isfinite(x) and abs(x) <= LARGEST_LENGTH for x in values):
        raise ValueError("too large")
    return statistics.fmean(values) if pairs == "mean" else values[0 if pairs == "first" else -1]
