"""A file's bytes as rows of cells, whatever program saved it."""

import codecs
import csv
import html
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from typing import Any, NamedTuple

from ..._core import limits
from ..._core.arguments import TooLargeError, at_most, brief
from ..scores import listed
from .numbers import Cell, looks_numeric

MAX_CELLS_READ = 4 * limits.MAX_SCORES  # Long form spends several cells on each score.
SEPARATORS = "\t;|,"
MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
MARKDOWN_RULE = re.compile(r"\|? *:?-+:? *(\| *:?-+:? *)+\|?")


class Row(NamedTuple):
    line: int
    cells: list[Cell]


def read_rows(
    data: bytes, sep: str | None, encoding: str | None, sheet: str | int | None, notes: list[str]
) -> list[Row]:
    """The rows that hold anything, with their line numbers."""
    at_most(len(data), limits.MAX_TABLE_BYTES, "bytes in the file")
    if not data:
        raise ValueError("The file is empty, or was open and has been read to its end.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old .xls or a locked workbook. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        rows = _workbook(data, sheet, notes)
    else:
        text = _decode(data, encoding, notes)
        lines = text.split("\n")
        at_most(len(lines), limits.MAX_SCORES + 1000, "lines in the file")
        at_most(max(map(text.count, SEPARATORS)), MAX_CELLS_READ, "cells in the file")
        rows = (sep is None and _markdown(lines, sheet, notes)) or _delimited(lines, sep)
    return [row for row in rows if any(cell != "" for cell in row.cells)]


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    marked = next((name for mark, name in MARKS if data.startswith(mark)), None)
    if not marked and data[:200].count(0) > len(data[:200]) / 3:
        marked = "utf-16-be" if data[0] == 0 else "utf-16-le"
    for name in [encoding or marked] if encoding or marked else ["utf-8", "cp1252"]:
        try:
            text = data.decode(str(name))
        except (UnicodeError, LookupError):
            continue
        if "\0" in text:
            break
        if name == "cp1252" and not encoding:
            notes.append("Read the text as Windows-1252. If names look wrong, set encoding=.")
        return re.sub(r"\r+\n|\r", "\n", text.replace("\ufeff", "")).rstrip("\x1a")
    raise ValueError(
        f"The file is not {encoding or 'UTF-8, UTF-16 or Windows-1252'} text, nor an .xlsx "
        "workbook. If it is text, name its encoding=."
    )


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())


def _split(lines: list[str], sep: str, first_line: int = 1) -> list[Row]:
    if sep.isspace() and sep != "\t":  # Columns lined up with spaces.
        return [
            Row(n, re.split(f"{sep}+", line.strip())) for n, line in enumerate(lines, first_line)
        ]
    reader = csv.reader((line + "\n" for line in lines), delimiter=sep, skipinitialspace=True)
    rows, line = [], first_line
    try:
        for cells in reader:
            if any(cell.count("\n") > 1 and cell.count(sep) > 1 for cell in cells) or (
                reader.line_num + first_line - line > 1 and "\n" in cells[-1] and sep in cells[-1]
            ):
                raise csv.Error("a quote is opened and not closed")
            rows.append(Row(line, [_tidy(cell) for cell in cells]))
            line = reader.line_num + first_line
    except csv.Error as error:
        raise ValueError(f"Line {line} cannot be split into cells: {error}.") from None
    return rows


def _delimited(lines: list[str], sep: str | None) -> list[Row]:
    hint = re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE)
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1):
        raise ValueError(f"sep must be one character, not {brief(sep)}.")
    lines = lines[1:] if hint else lines
    sample = list(itertools.islice(filter(str.strip, lines), 60))

    def merit(candidate: str) -> int:
        """The numbers that it sets free, in rows of the usual length."""
        try:
            rows = [row.cells for row in _split(sample, candidate) if len(row.cells) > 1]
        except ValueError:
            rows = [list(line.split(candidate)) for line in sample if candidate in line]
        usual = Counter(map(len, rows)).most_common(1)
        return sum(1 + sum(map(looks_numeric, r)) for r in rows if len(r) == usual[0][0])

    if not (sep or hint):
        sep = max(SEPARATORS, key=merit)
        if merit(sep) <= len(sample):
            sep = max([sep, "  ", " "], key=merit)
    rows = _split(lines, sep or hint[1], 1 + bool(hint))  # type: ignore[index]
    if sep and not sep.strip(" "):
        _require_full(rows)
    return rows


def _require_full(rows: list[Row]) -> None:
    """Between columns that are lined up with spaces, an empty cell would shift the others."""
    scored = [row for row in rows if row.cells[1:] and looks_numeric(row.cells[-1])]
    width = max((len(row.cells) for row in scored), default=0)
    for row in scored:
        if len(row.cells) < width and all(map(looks_numeric, row.cells[1:])):
            raise ValueError(
                f"Line {row.line} lacks a cell, and spaces cannot say which. Put - there."
            )


def _markdown(lines: list[str], sheet: Any, notes: list[str]) -> list[Row]:
    def cells(line: str) -> list[Cell]:
        inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
        return [_plain(cell) for cell in re.split(r"(?<!\\)\|", inner)]

    rules = [n for n, line in enumerate(lines) if n and MARKDOWN_RULE.fullmatch(line.strip())]
    # A row of dashes for gaps looks like a rule, but a rule is its table's second line.
    rules = [n for n in rules if n == 1 or "|" not in lines[n - 2]]
    if not rules:
        return []
    rule = rules[_pick(sheet, [f"line {n}" for n in rules], "table", notes)]
    body = itertools.takewhile(
        lambda n: ("|" in lines[n] or not lines[n].strip()) and n + 1 not in rules,
        range(rule + 1, len(lines)),
    )
    return [Row(n + 1, cells(lines[n])) for n in (rule - 1, *body)]


def _plain(cell: str) -> str:
    """A Markdown cell without its links and emphasis."""
    cell = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", cell.strip())
    cell = re.sub(r"</?(b|i|u|em|strong|ins)>|<sup>[^<]*</sup>", "", cell)
    while marked := re.fullmatch(r"(\*\*|__|[*_`])(.+)\1", cell):
        cell = marked[2]
    return _tidy(html.unescape(re.sub(r"\\([|*_`])", r"\1", re.sub(r"<br ?/?>", " ", cell))))


def _pick(sheet: Any, names: list[str], kind: str, notes: list[str]) -> int:
    if sheet is None:
        if len(names) > 1:
            notes.append(f"Read the first {kind} of {listed(names)}. Choose another with sheet=.")
        return 0
    if sheet in names:
        return names.index(sheet)
    if sheet in range(len(names)):
        return int(sheet)
    raise ValueError(f"sheet={brief(sheet)} is not one of {listed(names)}, nor its index from 0.")


def _workbook(data: bytes, sheet: Any, notes: list[str]) -> list[Row]:
    import openpyxl

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        at_most(
            size, limits.MAX_UNPACKED_BYTES, "bytes in the unpacked workbook", "Save it as CSV."
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions that we do not use.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except TooLargeError:
        raise
    except Exception as error:
        raise ValueError(f"This is not a sound .xlsx workbook: {error}") from None
    pages = book.worksheets
    rows, count = [], 0
    try:
        for page in pages:
            page.reset_dimensions()  # The stated size is often wrong.
        if sheet is None:  # A cover sheet or a hidden one is not the table.
            pages.sort(key=lambda page: (page.sheet_state != "visible", not _has_scores(page)))
        page = pages[_pick(sheet, [page.title for page in pages], "sheet", notes)]
        for line, cells in enumerate(page.iter_rows(), 1):
            count += len(cells) + 1
            at_most(count, limits.MAX_SCORES + 100_000, "cells in the sheet")
            rows.append(Row(line, [_from_sheet(cell) for cell in cells]))
    except (SyntaxError, zipfile.BadZipFile, LookupError) as error:
        raise ValueError(f"The workbook is damaged after row {len(rows)}: {error}") from None
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _has_scores(page: Any) -> bool:
    rows = ([c for c in map(_from_sheet, row) if c != ""] for row in page.iter_rows(max_row=50))
    return sum(len(row) > 1 and any(map(looks_numeric, row)) for row in rows) > 1


def _from_sheet(cell: Any) -> Cell:
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return "" if cell.value is None else _tidy(str(cell.value))
    # A percentage is read as it is shown, as it would be from the same sheet saved as CSV.
    is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    return float(f"{100 * cell.value:.15g}") if is_percent else float(cell.value)
