"""Scores as people write them."""

import math
import re
import statistics
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from ..._core import limits
from ..._core.arguments import brief
from ..scores import listed

Cell = str | float

GAPS = {"", "-", "--", "---", "–", "—", "−", "?", ".", "/", "na", "n/a", "n.a.", "nan", "null"}
GAPS |= {"none", "#n/a", "<na>", "\\n"}
NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:([,.' ’])\d{3})(?:\1\d{3})*|\d*)(?:[.,]\d*)?(?:e[+-]?\d+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
DECORATION = re.compile(
    r"(?<=[\d%]) ?((±|\+/-) ?[\d.,]+ ?%?|\(±? ?[\d.,]+ ?%?\))$|[*†‡¹²³⁰⁴-⁹ᵃᵇᶜ]+"
)
PAIRS: dict[str, Callable[[list[float]], float]] = {
    "mean": statistics.fmean,
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "ratio": lambda values: values[0] / math.prod(values[1:]),
}
DATE = re.compile(r"\d+/\d+/\d+")


def is_gap(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in GAPS


def is_one_of(cell: Cell, texts: set[str]) -> bool:
    """Whether a cell is one of these texts, or the same number written another way."""
    if isinstance(cell, str):
        return cell in texts or re.sub(r"(?<=\d)[.,]0+$", "", cell) in texts
    return f"{cell:.15g}" in texts


def parts(cell: str) -> list[str]:
    """The one or more numbers in a cell, bare of signs such as % and ±; none if it is text."""
    # Footnote marks go first, or normalising would turn 85² into 852.
    text = unicodedata.normalize("NFKC", DECORATION.sub("", cell)).lower()
    text = text.replace("−", "-").replace("–", "-")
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
    if not all(math.isfinite(x) and abs(x) <= limits.LARGEST_LENGTH for x in values):
        raise ValueError("too large")
    return PAIRS[pairs](values)


def parse(
    cells: pd.DataFrame, given_mark: str | None, pairs: str | None, notes: list[str]
) -> pd.DataFrame:
    """The scores in cells that are indexed by line. Each distinct text is parsed once."""
    codes, distinct = pd.factorize(cells.to_numpy().ravel())
    texts = {k: c for k, c in enumerate(distinct) if isinstance(c, str) and not is_gap(c)}
    split = {k: parts(cell) for k, cell in texts.items()}
    decimal = given_mark or decimal_mark(n for ns in split.values() for n in ns)

    def refuse(k: int, why: str) -> ValueError:
        i, j = divmod(int((codes == k).argmax()), cells.shape[1])
        where = f"Line {cells.index[i]}, column {brief(cells.columns[j])}"
        return ValueError(f"{where}: {brief(texts[k])} {why}")

    values = np.array([np.nan if isinstance(cell, str) else cell for cell in distinct])
    for k, found in split.items():
        if decimal is None and any(map(AMBIGUOUS.fullmatch, found)):
            raise refuse(k, "could hold a decimal or a thousands mark. Set decimal=',' or '.'.")
        try:
            values[k] = value(found or ["no number"], decimal or ".", pairs or "mean")
        except (ValueError, ZeroDivisionError):
            remedy = f"If it means a gap, pass missing={brief(texts[k])}; or drop= the column."
            raise refuse(k, f"is not a usable number. {remedy}") from None

    for column in codes.reshape(cells.shape).T:
        used = [k for k in np.unique(column).tolist() if k in texts]
        totals = [split[k][1] for k in used if re.fullmatch(r"\d+ ?/ ?\d+", texts[k])]
        if pairs is None and len(totals) > 1 and len(set(totals)) == 1:
            k = next(k for k in used if "/" in texts[k])
            raise refuse(k, "could be a share or two metrics. Set pairs='ratio' or 'mean'.")
        bare = [k for k in used if "%" not in texts[k] and values[k]]
        has_percent = any("%" in texts[k] for k in used)
        if bare and has_percent and all(0 < values[k] < 1 for k in bare):
            raise refuse(bare[0], "could be a share or a percentage. Write them all with %.")

    for pattern, remark in (
        (r"(?<!\+)/", f"Took the {pairs or 'mean'} of a/b cells in {{}}. Override with pairs=."),
        ("%", "Read 85% as 85 in {}."),
        (DECORATION, "Left out ± parts and footnote marks in {}."),
    ):
        hits = np.isin(codes, [k for k, cell in texts.items() if re.search(pattern, cell)])
        if hits.any():
            notes.append(remark.format(listed(cells.columns[hits.reshape(cells.shape).any(0)])))
    if decimal == "," and not given_mark:
        notes.append("Read commas as decimal marks. Override with decimal=.")
    return pd.DataFrame(values[codes].reshape(cells.shape), cells.index, cells.columns)
