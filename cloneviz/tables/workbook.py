"""The sheets of an Excel workbook in the .xlsx format."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..arguments import TooLargeError, at_most
from ..limits import LARGEST_LENGTH, MAX_FILE_BYTES, affordable
from ..messages import Note, listed
from .grid import UNSAVED_FORMULA, Cell, Page, Row, Sheet

OTHER_ARCHIVES = {
    "content.xml": "an OpenDocument file",
    "word/document.xml": "a Word document",
    "header.json": "an Inspect log",
    "_journal/start.json": "an Inspect log",
}
# openpyxl tells of these only if it builds every cell, which takes gigabytes.
MERGE = rb'<(?:\w+:)?mergeCell ref="(\w+:\w+)"'
HIDDEN_ROW = rb'<(?:\w+:)?row (?=[^>]*hidden="[1t])[^>]*?\br="(\d+)"'
HIDDEN_COLUMN = rb'<(?:\w+:)?col (?=[^>]*hidden="[1t])[^>]*?\bmin="(\d+)"'
FORMULA = rb'<(?:\w+:)?c (?![^>]*t="str")[^>]*?\br="(\w+)"[^>/]*><(?:\w+:)?f[ >/]'

Places = dict[tuple[int, int], Cell]  # By row and column, from 1.


@contextmanager
def _damage() -> Iterator[None]:
    """A damaged file can raise almost anything."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions that we do not use.
            yield
    except TooLargeError:
        raise
    except Exception as error:
        raise ValueError(f"This is not a sound .xlsx workbook: {error}") from None


def sheets(data: bytes) -> list[Sheet]:
    from openpyxl.reader.excel import ExcelReader

    with _damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
        size, names = sum(part.file_size for part in archive.infolist()), archive.namelist()
        at_most(size, MAX_FILE_BYTES, "bytes in the unpacked workbook", "Save a CSV.")
        if not any(name.startswith("xl/") for name in names):
            kind = next(filter(None, map(OTHER_ARCHIVES.get, names)), "a ZIP archive")
            raise ValueError(f"it is {kind}, which cannot be read. Unpack it, or export a CSV.")
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
        reader.read()
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    return [
        Sheet(
            x.title,
            partial(_page, x, archive, parts[x.title]),
            is_hidden=x.sheet_state != "visible",
        )
        for x in reader.wb.worksheets
    ]


def _check_size(cells: int) -> None:
    """A cell is kept in the XML, in a dict by its place, and in a list by its column."""
    at_most(cells, affordable(memory=800), "cells in the sheet")


def _page(page: Any, archive: zipfile.ZipFile, part: str) -> Page:
    from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

    with _damage():
        source = archive.read(part)
        # openpyxl takes a minute to reach the limit, so we first count the values in the XML.
        _check_size(source.count(b"</v>") - source.count(b"<v></v>") + source.count(b"</t></is>"))
        cells, notes = _cells(page)
        for name in re.findall(FORMULA, source):
            cells.setdefault(coordinate_to_tuple(name.decode()), UNSAVED_FORMULA)
        lines, columns = (sorted({place[k] for place in cells}) for k in (0, 1))
        _check_size(len(lines) * len(columns))
        merges = [range_boundaries(name.decode()) for name in re.findall(MERGE, source)]
        for left, top, right, bottom in (x for x in merges if (x[1], x[0]) in cells):
            across, down = (
                [x for x in used if a <= x <= b]
                for used, a, b in ((columns, left, right), (lines, top, bottom))
            )
            if len(across) < len(columns):  # A title across the whole sheet stays one cell.
                cells |= {(i, j): cells[top, left] for i in down for j in across}
        hidden = [f"row {int(n)}" for n in re.findall(HIDDEN_ROW, source)]
        hidden += [f"column {get_column_letter(int(n))}" for n in re.findall(HIDDEN_COLUMN, source)]
    if merges:
        notes.append(Note(f"Filled {len(merges)} merged ranges from their first cells."))
    if hidden:
        notes.append(Note(f"Read the hidden {listed(hidden)} too."))
    rows = [Row(i, [cells.get((i, j), "") for j in columns]) for i in lines]
    return Page(rows, page.title, notes=notes)


def _cells(page: Any) -> tuple[Places, list[str]]:
    """The cells that hold anything. A percentage is read as shown, as it would be from a CSV."""
    page.reset_dimensions()  # The stated size is often wrong.
    cells: Places = {}
    numbers: dict[int, list[tuple[int, float, bool]]] = defaultdict(list)
    for cell in (cell for row in page.iter_rows() for cell in row if cell.value is not None):
        if type(cell.value) in (int, float) and abs(cell.value) <= LARGEST_LENGTH:
            is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
            numbers[cell.column].append((cell.row, float(cell.value), is_percent))
        cells[cell.row, cell.column] = str(cell.value)
        _check_size(len(cells))
    mixed = 0
    for column, found in numbers.items():
        plain = [x for _, x, is_percent in found if not is_percent]
        is_mixed = 0 < len(plain) < len(found) and max(map(abs, plain)) <= 1
        for row, x, is_percent in found:
            is_scaled = 2 * len(plain) < len(found) if is_mixed else is_percent
            cells[row, column] = float(f"{100 * x:.15g}") if is_scaled else x
        mixed += is_mixed
    note = Note(f"In {mixed} columns only some cells show a %. Each column is read on one scale.")
    return cells, [note] if mixed else []
