"""A file's table: its header, and the rows below it."""

import codecs
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Any

import numpy as np

from .. import files
from ..arguments import at_most, one_of
from ..arrays import Bools, Ints
from ..limits import MAX_FILE_BYTES
from ..messages import Advice, Note, Questions, brief, listed
from . import formats
from .grid import (
    AMBIGUOUS,
    DECORATION,
    GAPS,
    PAIRS,
    UNSAVED_FORMULA,
    Cell,
    Grid,
    Sheet,
    parts,
    text,
    value,
)

ROWS_SEARCHED = 200  # For the header.
# A row that begins with one of these is a header, even if numbers follow.
CORNER = re.compile(r"|(model|system|method|name|id|item|task|data ?set)s?( name)?", re.IGNORECASE)


class NoTableError(ValueError):
    """A sheet holds no table of numbers, although another in its file may."""


@dataclass(frozen=True)
class Form:
    """What the user has said about a file's form."""

    sheet: str | int | None = None
    header: int | Sequence[int] | None = None  # Its lines, or False if there is none.
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    pairs: str | None = None

    def __post_init__(self) -> None:
        if self.pairs is not None:
            one_of(self.pairs, "pairs", PAIRS)
        if self.decimal is not None:
            one_of(self.decimal, "decimal", (".", ","))
        if self.header is True:
            raise ValueError("header must be a line's number, counted from 1, or False for none.")
        if self.sep is not None and (not isinstance(self.sep, str) or len(self.sep) != 1):
            raise ValueError(f"sep must be one character, not {brief(self.sep)}.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"There is no encoding {brief(self.encoding)}.") from None


def as_names(names: Any) -> tuple[str, ...]:
    """An argument that takes one name or several."""
    if names is None:
        return ()
    names = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(text(name) if isinstance(name, float) else str(name) for name in names)


def contents(source: files.FilePath | IO[Any]) -> bytes | str:
    """All that is in a file, which may be open already."""
    if isinstance(source, str) or not hasattr(source, "read"):
        return files.read_bytes(source)
    data = source.read(MAX_FILE_BYTES + 1)
    at_most(len(data), MAX_FILE_BYTES, "bytes in the file")
    return data


def load_table(data: bytes | str, form: Form) -> "Table":
    """The table that was asked for, or else the file's only one."""
    sheets = formats.sheets(data, form.sep, form.encoding)
    if len(sheets) == 1 and form.sheet is None:
        return Table(sheets[0], form)
    choices = [Advice(f"For {sheet.description}", {"sheet": k}) for k, sheet in enumerate(sheets)]
    if form.sheet is not None:
        k = _sheet_index(form.sheet, [sheet.name for sheet in sheets])
    else:
        shown = [k for k, sheet in enumerate(sheets) if not sheet.is_hidden]
        found = [k for k in shown if _has_numbers(sheets[k])] or shown or [0]
        if len(found) > 1:
            asked = Note(f"The file has {len(found)} tables.", *(choices[k] for k in found))
            raise Questions([asked])
        k = found[0]
    table = Table(sheets[k], replace(form, sheet=k))
    if others := choices[:k] + choices[k + 1 :]:
        table.notes.insert(0, Note(f"Read {sheets[k].description}.", *others, kind="sheet"))
    return table


def _has_numbers(sheet: Sheet) -> bool:
    """Whether a sheet is more than a cover or a note."""
    grid = Grid(sheet.read().rows)
    return bool((grid.is_number.any(axis=1) & (grid.is_filled.sum(axis=1) > 1)).sum() > 1)


def _sheet_index(sheet: str | int, names: list[str]) -> int:
    if sheet in names:
        return names.index(str(sheet))
    if str(sheet) in map(str, range(len(names))):
        return int(sheet)
    raise ValueError(f"sheet={brief(sheet)} is not one of {listed(names)}, nor its index from 0.")


class Table:
    """`cells`, `values` and `is_word` have a row for each line, and a column for each header.

    `values` is NaN where a cell is a gap or a word. `title` and `prose` are the texts around it.
    """

    def __init__(self, sheet: Sheet, form: Form) -> None:
        page = sheet.read()
        self.form, self.notes, self.sep = form, list(page.notes), page.sep
        self.grid = grid = Grid(page.rows, form.decimal, form.pairs or "mean", form.missing)
        if len(grid.lines) < (1 if form.header is False else 2) or grid.cells.shape[1] < 2:
            raise NoTableError("The file holds no table, which needs a header and rows below it.")
        levels = _header_rows(grid, form.header)
        top = max(levels, default=-1) + 1
        below = np.arange(top, len(grid.lines))
        is_remark = _is_remark(grid, below, levels)
        self.rows, remarks = below[~is_remark], below[is_remark]
        if not len(self.rows):
            raise NoTableError(f"There are no rows under the header on line {grid.lines[top - 1]}.")
        self.headers = _fitted(_joined(grid, levels), grid, self.rows)

        above = [k for k in range(top) if k not in levels]
        self.title = " ".join([page.title, *map(text, grid.cells[above].ravel())])
        self.prose = " ".join([page.prose, *map(text, grid.cells[remarks].ravel())])
        if skipped := grid.lines[[*above, *remarks]].tolist():
            said = f"Skipped the titles, remarks or repeated headers on line {listed(skipped)}."
            self.notes.append(Note(said, kind="header"))
        block = np.ix_(self.rows, np.arange(len(self.headers)))
        self.lines, self.cells = grid.lines[self.rows], grid.cells[block]
        self.values, self.is_word = grid.values[block], grid.is_word[block]
        self.is_number, is_filled = grid.is_number[block], grid.is_filled[block].any(axis=0)
        # Only these columns hold anything at all.
        self.columns = [j for j, header in enumerate(self.headers) if header or is_filled[j]]

    @cached_property
    def is_text(self) -> Bools:
        """For each column. Rows of words alone do not count, unless there are no others."""
        counts = self.is_number.any(axis=1, keepdims=True) | ~self.is_number.any()
        return self.is_word.sum(axis=0, where=counts) > self.is_number.sum(axis=0)

    def column(self, name: str, argument: str) -> int:
        if name not in self.headers:
            raise ValueError(f"{argument}={brief(name)} is none of {listed(self.headers, 20)}.")
        return self.headers.index(name)

    def names(self, columns: Sequence[int]) -> list[str]:
        """For each row, its cells in these columns as one name."""
        if not columns:
            return [""] * len(self.lines)
        cells = self.cells[:, columns].tolist()
        pieces = (
            [text(first), *(x for x in map(text, rest) if x not in GAPS)] for first, *rest in cells
        )
        return [" / ".join(dict.fromkeys(filter(None, row))) for row in pieces]

    def about_cells(self, rows: Ints, columns: Ints) -> tuple[list[Note], list[Note]]:
        """The questions and the notes about these cells, which are to be used as numbers."""
        block, found = np.ix_(rows, columns), _Remarks(self)
        is_special = ~self.grid.is_plain[self.rows][block]
        is_special &= self.is_number[block] | self.is_word[block]
        for j in np.flatnonzero(is_special.any(axis=0)):
            found.look_at(columns[j], rows[is_special[:, j]], rows)
        if self.sep == ";" and self.grid.decimal == "." and not self.form.decimal:
            found.look_for_thousands(self.cells[block].ravel())
        return found.questions(), found.notes()


class _Remarks:
    """What there is to say about the cells that are not plain numbers."""

    def __init__(self, table: Table) -> None:
        self.table, self.form = table, table.form
        self.asked: dict[str, Note] = {}  # One question of each kind is enough.
        self.unusable: dict[str, str] = {}  # Each such cell, and where it first stands.
        self.unusable_in: list[str] = []
        self.noted: dict[str, list[str]] = {"/": [], "%": [], "±": [], ",": []}

    def look_at(self, j: int, special: Ints, rows: Ints) -> None:
        table, header = self.table, self.table.headers[j]
        cells = {table.cells[i, j]: i for i in special[::-1]}

        def place(cell: str) -> str:
            return f"Line {table.lines[cells[cell]]}, column {brief(header)}: {brief(cell)}"

        if UNSAVED_FORMULA in cells:
            cause = "is a formula with no saved value. Open and save it in a spreadsheet."
            raise ValueError(f"{place(UNSAVED_FORMULA)} {cause}")
        if unusable := [cell for cell in reversed(cells) if np.isnan(table.values[cells[cell], j])]:
            self.unusable = {cell: place(cell) for cell in unusable} | self.unusable
            self.unusable_in.append(header)
        bare = [i for i in rows if "%" not in str(table.cells[i, j]) and table.values[i, j] > 0]
        if any("%" in cell for cell in cells) and bare and (table.values[bare, j] < 1).all():
            cells[table.cells[bare[0], j]] = bare[0]
            cause = "could be a share or a percentage. Write them all with %."
            raise ValueError(f"{place(table.cells[bare[0], j])} {cause}")

        mark = table.grid.decimal
        unclear = [cell for cell in cells if AMBIGUOUS.fullmatch(cell.strip(" %"))]
        is_all_other = len(special) == len(rows) and all(str(mark) not in x for x in cells)
        if (
            unclear
            and not self.form.decimal
            and (not mark or (is_all_other and len(unclear) == len(cells)))
        ):
            self._ask_about_decimals(place(unclear[-1]))
        pairs = [cell for cell in cells if len(parts(cell)) == 2]
        if not self.form.pairs and len(pairs) > 1 and _have_no_mean(pairs, mark or "."):
            self.asked["pairs"] = Note(
                f"{place(pairs[-1])} could be a share, or two scores of different kinds.",
                *(Advice(f"For the {way}", {"pairs": way}) for way in PAIRS),
            )
        patterns = {"/": r"(?<!\+)/", "%": "%", "±": DECORATION.pattern, ",": ","}
        for kind, pattern in patterns.items():
            if any(re.search(pattern, cell) for cell in cells):
                self.noted[kind].append(header)

    def look_for_thousands(self, cells: Iterable[Cell]) -> None:
        """Where semicolons part the cells, 45.000 may be in thousands, unless a 4.5 stands near."""
        dotted = [cell for cell in map(text, cells) if "." in cell]
        if dotted and all(map(AMBIGUOUS.fullmatch, dotted)):
            self._ask_about_decimals(brief(dotted[0]))

    def _ask_about_decimals(self, subject: str) -> None:
        self.asked["decimal"] = Note(
            f"{subject} could hold a decimal mark or a thousands mark.",
            Advice("If a half is written 0.5", {"decimal": "."}),
            Advice("If it is written 0,5", {"decimal": ","}),
        )

    def questions(self) -> list[Note]:
        if not self.unusable:
            return list(self.asked.values())
        cells = list(self.unusable)[-12:]
        unusable = Note(
            f"{self.unusable[cells[-1]]} is not a usable number.",
            Advice("If such cells are gaps", {"missing": cells}),
            Advice("To leave out their columns", {"drop": self.unusable_in}),
        )
        return [unusable, *self.asked.values()]

    def notes(self) -> list[Note]:
        pairs, notes = self.form.pairs or "mean", []
        if found := self.noted["/"]:
            others = [Advice(f"For the {way}", {"pairs": way}) for way in PAIRS if way != pairs]
            notes.append(
                Note(f"Took the {pairs} of cells such as 94/92 in {listed(found)}.", *others)
            )
        if found := self.noted["%"]:
            notes.append(Note(f"Read 85% as 85 in {listed(found)}."))
        if found := self.noted["±"]:
            notes.append(Note(f"Read {listed(found)} without the ± parts, brackets and marks."))
        if self.noted[","] and self.table.grid.decimal == ",":
            notes.append(Note("Read commas as decimal marks."))
        return notes


def _have_no_mean(pairs: list[str], decimal: str) -> bool:
    """Whether the cells are like 17/20 and 12/20, or one side is always far the larger."""
    first, last = np.abs([[value([x], decimal) for x in parts(cell)] for cell in pairs]).T
    is_out_of_a_total = (last == last[0]).all() and not (first % 1).any()
    return bool(is_out_of_a_total or (first > 1.5 * last).all() or (last > 1.5 * first).all())


def _header_rows(grid: Grid, given: int | Sequence[int] | None) -> list[int]:
    if given is False:
        return []
    if given is not None:
        lines, wanted = grid.lines.tolist(), np.atleast_1d(given).tolist()
        if not wanted or not set(wanted) <= set(lines):
            raise ValueError(f"header={brief(given)} is not a line with text. Lines count from 1.")
        return sorted(map(lines.index, wanted))

    # The header is the fullest of the rows that come before the first one with numbers.
    filled = grid.is_filled[:ROWS_SEARCHED].sum(axis=1)
    usual = np.sort(filled)[len(filled) * 3 // 4]
    if usual == 2:  # The empty corner beside a single header counts too.
        filled += ~grid.is_filled[:ROWS_SEARCHED, 0] & (grid.widths[:ROWS_SEARCHED] == 2)
    leading: list[int] = []
    for k in np.flatnonzero(filled >= max(min(2, usual - 1), 0.6 * usual)).tolist():
        has_numbers = (grid.is_filled[k] & ~grid.is_word[k]).any()
        if leading and has_numbers and not _is_named_header(grid, k):
            break
        leading.append(k)
    main = max(
        leading, key=lambda k: (_is_named_header(grid, k), len(set(grid.cells[k, 1:]) - {""}))
    )

    line = int(grid.lines[main])
    over_numbers = grid.is_number[main + 1 :].any(axis=0) & grid.is_filled[main]
    is_all_numbers = over_numbers.any() and not grid.is_word[main, over_numbers].any()
    corner = grid.cells[main, grid.is_filled.any(axis=0).argmax()]
    if is_all_numbers and not CORNER.fullmatch(text(corner)):
        asked = Note(
            f"Line {line} holds numbers, where a header would have names.",
            Advice("If the table has no header", {"header": False}),
            Advice("If those numbers are the names", {"header": line}),
        )
        raise Questions([asked])
    if len(lines := grid.lines[_levels_around(grid, main)].tolist()) > 1:
        asked = Note(
            f"The header seems to take the lines {listed(lines)}.",
            Advice("To join them", {"header": lines}),
            *(Advice(f"For line {each} alone", {"header": each}) for each in lines),
        )
        raise Questions([asked])
    return [main]


def _is_named_header(grid: Grid, k: int) -> bool:
    return bool(grid.is_filled[k, 0] and CORNER.fullmatch(text(grid.cells[k, 0])))


def _levels_around(grid: Grid, main: int) -> list[int]:
    """The header, with the rows next to it that have headings over its columns too."""

    def headings(k: int) -> set[str]:
        return set(grid.cells[k, 1:][grid.is_filled[k, 1:]])

    def has_own_name(k: int) -> bool:
        return bool(grid.is_filled[k, 0] and grid.cells[k, 0] != grid.cells[main, 0])

    def is_upper_level(k: int) -> bool:
        is_adjacent = grid.lines[k + 1] - grid.lines[k] == 1
        is_title = has_own_name(k) and len(headings(k) - {grid.cells[k, 0]}) < 2
        is_wide = 2 * grid.widths[k] > grid.widths[main]
        return bool(is_adjacent and headings(k) and is_wide and not is_title)

    def is_lower_level(k: int) -> bool:
        if not headings(k) or np.array_equal(grid.cells[k], grid.cells[main]):
            return False
        # Only under headings that repeat or have gaps can a row with a name or numbers be a header.
        is_incomplete = len(set(grid.cells[main, : grid.widths[main]])) < grid.widths[main]
        if has_own_name(k):
            return bool(is_incomplete and grid.is_word[k, : grid.widths[main]].all())
        numbers = grid.values[k, grid.is_number[k]]
        if len(numbers):
            return bool(is_incomplete and (numbers % 1 == 0).all())
        is_kind_of_row = grid.is_word[k, :3][~grid.is_filled[k + 1, :3]].any()
        return bool(grid.is_word[k, 1:].any() and not is_kind_of_row)

    first = last = main
    while first > 0 and is_upper_level(first - 1):
        first -= 1
    while last + 2 < len(grid.lines) and is_lower_level(last + 1):
        last += 1
    return list(range(first, last + 1))


def _joined(grid: Grid, rows: list[int]) -> list[str]:
    """Each column's header. Those of several lines are joined, as in "ImageNet / top-1"."""
    if not rows:
        return [f"column {j + 1}" for j in range(grid.cells.shape[1])]
    levels = [list(map(text, row[: grid.widths[rows].max()])) for row in grid.cells[rows]]
    for k, level in enumerate(levels[:-1]):  # A heading over several columns is written only once.
        for j in range(2, len(level)):
            if not level[j] and any(lower[j] for lower in levels[k + 1 :]):
                level[j] = level[j - 1]
    headers = [" / ".join(dict.fromkeys(filter(None, x))) for x in zip(*levels, strict=True)]
    # The first cells name the levels, or the rows. Only the second kind is a header.
    corners = [level[0] for level in levels if level[0]]
    return [corners[0] if len(set(corners)) == 1 else "", *headers[1:]]


def _fitted(headers: list[str], grid: Grid, rows: Ints) -> list[str]:
    """R writes no header over the rows' names. Apart from that, no row may have more cells."""
    if grid.is_filled[rows, len(headers) :].any(axis=1).mean() > 0.5 and not CORNER.fullmatch(
        headers[0]
    ):
        headers = ["", *headers]
    if len(long := rows[grid.is_filled[rows, len(headers) :].any(axis=1)]):
        raise ValueError(
            f"Line {grid.lines[long[0]]} has {grid.widths[long[0]]} cells, but the header has "
            f"{len(headers)}. Put quotes around any cell that holds the separator."
        )
    return headers


def _is_remark(grid: Grid, rows: Ints, levels: list[int]) -> Bools:
    """A remark is a line of one cell, a repeat of the header, or text set off at the end."""
    is_remark = grid.widths[rows] == 1
    for level in levels:
        alike = np.flatnonzero(grid.cells[rows, 0] == grid.cells[level, 0])
        is_remark[alike] |= (grid.cells[rows[alike]] == grid.cells[level]).all(axis=1)
    is_full = grid.is_filled[rows].sum(axis=1) > 1
    if len(levels) > 1:  # Under such a header, pandas writes the name of the index.
        is_remark[:1] |= ~is_full[:1]
    # Units, or a line of the header that was not chosen.
    is_remark |= (
        ~grid.is_filled[rows, 0] & ~grid.is_number[rows].any(axis=1) & (rows < rows[:1] + 2)
    )
    last_full = rows[is_full].max(initial=0)
    is_set_off = grid.lines[rows] - grid.lines[last_full] > rows - last_full
    return is_remark | ((rows > last_full) & is_set_off)
