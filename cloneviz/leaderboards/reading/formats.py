"""A file's bytes as sheets of cells. Its content decides the format, not its name."""

import csv
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

import charset_normalizer

from ...arguments import at_most
from ...limits import affordable
from ...messages import Advice, Doubt, Note, Unsettled, listed
from . import workbook
from .grid import PLAIN, USE_PANDAS, Cell, Grid, Row, Sheet, check_cells, parts, tidy
from .options import Options

UNSUPPORTED_BYTES = {
    b"\xd0\xcf\x11\xe0": "an old .xls or a locked workbook",
    b"PAR1": "a Parquet file",
    b"ARROW1": "an Arrow or Feather file",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"\x89HDF": "an HDF5 file",
    b"SQLite format": "an SQLite database",
    b"\x80\x04\x95": "a pickle",
    b"\x80\x05\x95": "a pickle",
    b"\x93NUMPY": "a NumPy array",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
UNSUPPORTED_TEXT = {
    r"\A\s*(%.*\s*)*\\[a-z]+|^\s*\\begin\{(tabular|longtable)": "LaTeX",
    r"\A\s*```(json)?\s*[\[{]": "JSON inside a ``` fence (take the fence off)",
    r"\A\s*(//|/\*).*\s*[\[{]": "JSON after a comment (take the comment out)",
    r"\Aversion https://git-lfs": "a Git LFS pointer, not the file itself",
    r"\A\s*<\?xml": "XML",
    r"\A\s*<(!doctype|html)": "a web page with no <table>, which a script may be meant to fill in",
    r"^\s*\+([-=]+\+){2,}\s*$|^\s*=+( +=+)+\s*$": "a reStructuredText or ASCII-art table",
    r"\A(---\n)?((- )?[\w .-]+:( [^,;\t|\n]*)?\n *){3}": "YAML",
}

# If the library may choose among all encodings, it often misreads a short table.
USUAL = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def sheets(data: bytes, options: Options) -> list[Sheet]:
    if not data:
        raise ValueError("The file is empty, or was open and has been read to its end.")
    if data.startswith(b"PK\x03\x04"):
        return workbook.sheets(data)
    for start, kind in UNSUPPORTED_BYTES.items():
        if data.startswith(start):
            raise _unsupported(kind)
    text, notes = decode(data, options.encoding)
    found = [] if options.sep else _json_sheets(text) or _markup_sheets(text)
    if not found and not options.sep:
        for pattern, kind in UNSUPPORTED_TEXT.items():
            if re.search(pattern, text[:5000], re.IGNORECASE | re.MULTILINE):
                raise _unsupported(kind)
    found = found or [Sheet("", lambda: _delimited_grid(text, options.sep))]
    return [_with_notes(sheet, notes) for sheet in found]


def _with_notes(sheet: Sheet, notes: tuple[str, ...]) -> Sheet:
    def read() -> Grid:
        grid = sheet.read()
        grid.notes = notes + grid.notes
        return grid

    return sheet._replace(read=read)


def _unsupported(kind: str) -> ValueError:
    return ValueError(
        f"This is {kind}, which cannot be read. Save it as CSV or .xlsx. {USE_PANDAS}"
    )


def decode(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text with plain line ends, and a note if it is not Unicode and nobody said what it is."""
    # Once it is parsed into Python objects, a text can take forty times its own size.
    at_most(len(data), affordable(memory=40), "bytes of text in the file")
    used = encoding or _likeliest_encoding(data)
    text = None
    with suppress(UnicodeError, LookupError):
        text = io.TextIOWrapper(io.BytesIO(data), used).read().removeprefix("\ufeff")
    if text is None or "\0" in text:
        kind = encoding or "Unicode or Windows-1252"
        said = f"The file is not {kind} text, nor an .xlsx workbook."
        raise Unsettled(said, Advice("If it is text", {"encoding": ...}))
    if encoding or used != "cp1252":
        return text, ()
    said, advice = "Read the text as Windows-1252", Advice("If names look wrong", {"encoding": ...})
    # Western words seldom have three accented letters in a row, but garbled Cyrillic always does.
    if garbled := re.search(r"[À-ÿ]{3,}", text):
        return text, (Doubt(f"{said}, which gives {garbled[0][:20]!r}.", advice, kind="encoding"),)
    return text, (Note(f"{said}.", advice, kind="encoding"),)


def _likeliest_encoding(data: bytes) -> str:
    found = [
        x.encoding for x in charset_normalizer.from_bytes(data, cp_isolation=USUAL, threshold=10)
    ]
    # The library ranks by how much a text looks like prose, and so may put sound UTF-8 second.
    return "utf_8" if not found or ("utf_8" in found and b"\0" not in data) else found[0]


# In CSV and its relatives, a line is a row. The separator has to be found from the first lines.


SEPARATORS = "\t;|,"


def _delimited_grid(text: str, sep: str | None) -> Grid:
    # A line becomes a string, a list of its cells and a `Row`.
    at_most(text.count("\n"), affordable(memory=900), "lines in the file")
    lines = text.split("\n")
    hint = re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE)  # Excel writes this.
    if hint:
        lines[0] = ""
    sep = sep or (hint[1] if hint else _likeliest(lines))
    check_cells(text.count(sep))
    rows = _split(lines, sep)
    if not sep.strip(" "):
        _require_full(rows)
    return Grid(rows)


def _is_number(cell: object) -> bool:
    return bool(PLAIN.fullmatch(str(cell)) or parts(str(cell)))


def _likeliest(lines: list[str]) -> str:
    sample = [line[:600] for line in itertools.islice(filter(str.strip, lines), 60)]

    @cache
    def merit(candidate: str) -> int:
        """The numbers that it sets free, in rows of about the usual length."""
        try:
            rows = [row.cells for row in _split(sample, candidate) if len(row.cells) > 1]
        except ValueError:
            rows = [line.split(candidate) for line in sample if candidate in line]
        usual = Counter(min(len(row), 50) for row in rows).most_common(1)
        alike = (row[:50] for row in rows if min(len(row), 50) == usual[0][0])
        return sum(1 + sum(map(_is_number, row)) for row in alike)

    sep = max(SEPARATORS, key=merit)
    return sep if merit(sep) > len(sample) else max([sep, "  ", " "], key=merit)


def _split(lines: list[str], sep: str) -> list[Row]:
    if sep.isspace() and sep != "\t":  # Columns lined up with spaces.
        return [Row(n, re.split(f"{sep}+", line.strip())) for n, line in enumerate(lines, 1)]
    reader = csv.reader((line + "\n" for line in lines), delimiter=sep, skipinitialspace=True)
    rows, start = [], 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                _require_closed(lines[start : reader.line_num], cells, sep)
            rows.append(Row(start + 1, cells))
            start = reader.line_num
    except csv.Error as error:
        raise ValueError(f"Line {start + 1} cannot be split into cells: {error}.") from None
    return rows


def _require_closed(lines: list[str], cells: list[str], sep: str) -> None:
    """A cell may run over several lines, but a stray quote must not swallow whole rows."""
    try:
        list(csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True))
        pieces = (line.split(sep) for cell in cells if "\n" in cell for line in cell.split("\n"))
        is_sound = not any(len(x) >= max(len(cells), 2) and _is_number(x[-1]) for x in pieces)
    except csv.Error:
        is_sound = False
    if not is_sound:
        raise csv.Error("a quote is opened and not closed")


def _require_full(rows: list[Row]) -> None:
    """Between columns that are lined up with spaces, an empty cell would shift the others."""
    scored = [row for row in rows if row.cells[1:] and _is_number(row.cells[-1])]
    width = max((len(row.cells) for row in scored), default=0)
    for row in scored:
        if len(row.cells) < width and all(map(_is_number, row.cells[1:])):
            raise ValueError(
                f"Line {row.line} lacks a cell, and spaces cannot say which. Put - there."
            )


# Markdown is first rendered as HTML, so that one reader serves for the tables of both.


RULE = re.compile(r"^[ >]*\|? *:?-+:? *(\| *:?-+:? *)+\|? *$", re.MULTILINE)
COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
HEADINGS = "|".join(f"self::h{level}" for level in range(1, 7))
WIDEST_SPAN = 1000  # HTML's own limit.
BYTES_PER_TAG = 2000  # A cell of Markdown becomes three tokens, and then an element of HTML.


def _markup_sheets(text: str) -> list[Sheet]:
    is_page = re.match(r"\s*<(!doctype|html|\?xml)", text, re.IGNORECASE)
    if not (re.search(r"<table[\s>]", text, re.IGNORECASE) or ("|" in text and RULE.search(text))):
        return []
    import lxml.html

    tags = text.count("|") + text.count("<")
    at_most(tags, affordable(memory=BYTES_PER_TAG), "tags", "Save it as CSV.")
    notes: list[str] = []
    if any(re.search(r"\d\s*(\||</td)", comment[0]) for comment in COMMENT.finditer(text)):
        notes.append(Note("Left out cells that the file has commented out."))
    html, strays = (text, []) if is_page else _rendered(text)
    if strays:
        evidence = f"Line {listed(strays)} looks like a row of scores, but is in no table."
        notes.append(Doubt(f"{evidence} Mend the file if it belongs to this one."))
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    page = lxml.html.document_fromstring(html.encode(), parser)
    tables = page.xpath("//table[not(.//table)]")
    names = [table.get("data-name", f"table {k + 1}") for k, table in enumerate(tables)]
    return [
        Sheet(name, partial(_html_grid, x, tuple(notes)))
        for name, x in zip(names, tables, strict=True)
    ]


def _rendered(text: str) -> tuple[str, list[int]]:
    """HTML whose rows know their lines; and the lines that look like rows, but are in no table."""
    from markdown_it import MarkdownIt

    lines = COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    numbers = _without_breaks(lines)
    source, markdown = [lines[n - 1] for n in numbers], MarkdownIt().enable("table").disable("code")
    tokens, seen = markdown.parse("\n".join(source)), set()
    for token in tokens:
        start, end = token.map or (0, 0)
        if token.type in ("table_open", "fence"):
            token.attrSet("data-name", f"line {numbers[start]}")
            seen |= set(range(start, end))
        if token.type == "tr_open":  # The parser cuts a row that is too long, so count its cells.
            token.attrSet("data-line", numbers[start])
            token.attrSet("data-cells", len(re.split(r"(?<!\\)\|", source[start].strip("| >"))))
    strays = [
        numbers[k]
        for k, line in enumerate(source)
        if k not in seen and line.count("|") > 2 and any(map(parts, line.split("|")))
    ]
    return markdown.renderer.render(tokens, markdown.options, {}), strays


def _without_breaks(lines: list[str]) -> list[int]:
    """The numbers of the lines, less the blank ones that would cut a table in two."""
    filled = [n for n, line in enumerate(lines) if line.strip()]
    breaks: set[int] = set()
    for before, row, after in zip(filled, filled[1:], [*filled[2:], None], strict=False):
        is_header = after is not None and RULE.match(lines[after])
        if "|" in lines[before] and lines[row].lstrip().startswith("|") and not is_header:
            breaks |= set(range(before + 1, row))
    return [n + 1 for n in range(len(lines)) if n not in breaks]


def _html_grid(table: Any, notes: tuple[str, ...]) -> Grid:
    rows: list[Row] = []
    above: dict[int, tuple[str, int]] = {}  # By column: a cell that spans rows, and its last row.
    size = 0
    for k, tr in enumerate(table.iter("tr")):
        cells = {column: cell for column, (cell, last) in above.items() if last >= k}
        free = (column for column in itertools.count() if column not in cells)
        bold = []
        for td in tr.xpath("td|th"):
            cell = tidy(_text(td))
            for column in itertools.islice(free, _span(td, "colspan")):
                cells[column], above[column] = cell, (cell, k + _span(td, "rowspan") - 1)
                if td.xpath(".//b|.//strong"):
                    bold.append(column)
        row = [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]
        row += ["…"] * (int(tr.get("data-cells", 0)) - len(row))
        at_most(size := size + len(row), affordable(memory=BYTES_PER_TAG), "cells in the table")
        words = set(row) - {""}
        is_section = len(words) == 1 and (row[0] or k) and not parts(min(words))
        line = int(tr.get("data-line", k + 1))
        rows.append(Row(line, list(words)) if is_section else Row(line, row, bold))
    if table.xpath(".//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"):
        notes += (Note("Read the table's hidden rows or cells along with the others."),)
    titles = table.xpath(f"caption|preceding::*[{HEADINGS}|self::summary|self::table][1]")
    neighbours = f"preceding-sibling::*[not({HEADINGS})][1]|following-sibling::*[1]"
    prose = table.xpath(f"({neighbours})[self::p|self::ul]")
    title, prose = (
        [x.text_content() for x in found if x.tag != "table"] for found in (titles, prose)
    )
    return Grid(rows, tidy(" ".join(title)), tidy(" ".join(prose)), notes)


def _span(td: Any, way: str) -> int:
    digits = re.match(r"\s*[1-9]\d{0,5}", td.get(way, ""))
    return min(int(digits[0]), WIDEST_SPAN) if digits else 1


def _text(element: Any) -> str:
    """Without footnote marks, and with nothing that could run two numbers into one."""
    text = element.text or ""
    for child in element:
        inner = "" if child.tag in ("script", "style") else _text(child)
        if child.tag == "sup" and len(inner) > 2 and not re.search(r"\d\s*$", text):
            inner = f" {inner}"  # Small print in a name, and no footnote mark.
        elif child.tag == "sup":
            inner = f"^{inner}" if re.search(r"(?<![\d.])10$", text) and inner.strip("*†") else ""
        elif child.tag in ("sub", "small") and parts(text) and re.search(r"\d", inner):
            inner = f" ({inner.strip('() ')})"
        elif child.tag in ("br", "p", "div", "li") or (text[-1:] + inner[:1] + " ")[:2].isdigit():
            inner = f"\n{inner}"
        text += inner + (child.tail or "")
    return text


# A table in JSON may be a list of records, a nest of dicts, or a list of rows.


DEEPEST = 20
OTHER_TOOLS = {"config_general": "lighteval", "adapter_spec": "HELM", "run_spec": "HELM"}


def json_document(text: str) -> Any:
    """The JSON in the text, a list if it has a record on each line, or None if it is not JSON."""
    if not re.match(r'\s*(\{\s*["}]|\[\s*[\[{"\]])', text):
        return None
    try:
        try:
            return json.loads(text, object_pairs_hook=_without_losing_keys)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [json.loads(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This JSON is damaged: {error}.") from None


def _without_losing_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(k for k, _ in pairs).most_common(1)[0][0]!r} repeats")
    return found


def _json_sheets(text: str) -> list[Sheet]:
    found = json_document(text)
    if found is None:
        return []
    refuse_other_tools(found)
    try:
        return [Sheet(name, partial(_json_grid, table, name)) for name, table in _tables(found, "")]
    except TypeError:
        raise ValueError('This JSON is damaged: "columns" and "data" must be lists.') from None


def refuse_other_tools(found: Any) -> None:
    first = found[0] if isinstance(found, list) and found else found
    keys = set(first) if isinstance(first, dict) else set()
    tool = (
        "HELM" if {"header", "rows"} <= keys else next(filter(None, map(OTHER_TOOLS.get, keys)), "")
    )
    if tool:
        raise ValueError(f"This is a result file of {tool}, which cannot be read. Export a CSV.")


def _tables(node: Any, name: str, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """A dict whose values are not all records is a wrapper, and each table in it is a sheet."""
    if isinstance(node, dict) and {"columns", "data"} <= set(node):  # As pandas splits a frame.
        rows, index = node["data"], node.get("index")
        rows = [[name, *row] for name, row in zip(index, rows, strict=False)] if index else rows
        yield name, [["", *node["columns"]] if index else node["columns"], *rows]
    elif isinstance(node, dict) and depth < DEEPEST and not _has_like_values(node):
        parts = {key: part for key, part in node.items() if isinstance(part, dict | list) and part}
        for key, part in parts.items():
            yield from _tables(part, key, depth + 1)
        if not parts:
            yield name, node
    else:
        yield name, node


def _has_like_values(node: dict[str, Any]) -> bool:
    """Whether these are records that share keys, or columns of one length."""
    values = list(node.values())
    if all(isinstance(x, list) and not any(isinstance(y, dict | list) for y in x) for x in values):
        return len(set(map(len, values))) == 1
    if len(values) < 2 or not all(isinstance(x, dict) for x in values):
        return False
    return max(Counter(key for x in values for key in x).values(), default=0) > len(values) / 2


def _json_grid(node: Any, name: str) -> Grid:
    notes: list[str] = []
    # A record becomes a second dict, a list of its cells and a `Row`.
    at_most(len(node), affordable(memory=750), "records in the file")
    if isinstance(node, dict) and all(isinstance(x, list) for x in node.values()):
        node = [list(node), *map(list, zip(*node.values(), strict=False))]
    if isinstance(node, list) and all(isinstance(row, list) for row in node):
        check_cells(sum(map(len, node)))
        return Grid([Row(k + 1, list(map(_cell, row))) for k, row in enumerate(node)], name)
    if isinstance(node, dict):
        records = [{("",): key} | dict(_leaves(value)) for key, value in node.items()]
    else:
        records = [dict(_leaves(record)) for record in node]
    paths = list(dict.fromkeys(path for record in records for path in record))
    check_cells(len(paths) * len(records))
    if isinstance(node, dict) and len(paths) > len(records) + 1 and max(map(len, paths)) == 1:
        evidence = f"The outer keys {listed(node, 3)} are fewer than the inner: they may be tasks."
        advice = Advice("If they are", {"transpose": True}), Advice("If not", {"model": ""})
        notes.append(Doubt(evidence, *advice, kind="orientation"))
    if lists := [p[-1] for p in paths if any(isinstance(x.get(p), list) for x in records)]:
        notes.append(Note(f"Did not look inside the lists under {listed(lists)}."))
    rows = [_names(paths), *([_cell(record.get(path)) for path in paths] for record in records)]
    return Grid([Row(k, row) for k, row in enumerate(rows)], name, notes=tuple(notes))


def _leaves(node: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(node, dict) or len(path) > DEEPEST:
        yield path or ("score",), node
        return
    for key, value in node.items():
        yield from _leaves(value, (*path, key))


def _names(paths: list[tuple[str, ...]]) -> list[Cell]:
    """Each path's last key, and the keys before it where those are needed to tell it apart."""
    last = Counter(path[-1] for path in paths)
    return [path[-1] if last[path[-1]] == 1 else " / ".join(path) for path in paths]


def _cell(value: Any) -> Cell:
    if isinstance(value, dict | list):
        return "[…]"
    if isinstance(value, float) and abs(value) < 1e300:
        return value
    return "" if value is None else str(value)
