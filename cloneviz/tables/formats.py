"""A file's bytes as sheets of cells. Its content decides the format, not its name."""

import csv
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from bs4 import UnicodeDammit

from ..arguments import at_most
from ..limits import affordable
from ..messages import Note, listed
from . import workbook
from .grid import PLAIN, Cell, Page, Row, Sheet, check_cells, parts, tidy

# Some of these would otherwise be cut at their spaces or commas, and give a table of nonsense.
UNSUPPORTED = {
    r"\A%PDF": "a PDF",
    r"\x00": "neither text nor an .xlsx workbook. It may be an old .xls, Parquet or a picture",
    r"\A\s*(%.*\s*)*\\[a-z]+|^\s*\\begin\{(tabular|longtable)": "LaTeX",
    r"\A\s*(```(json)?|//.*|/\*.*)\s*[\[{]": "JSON behind a comment or a ``` fence",
    r"\Aversion https://git-lfs": "a Git LFS pointer, and not the file itself",
    r"\A\s*<(\?xml|!doctype|html)": "XML, or a web page with no <table>",
    r"\A(---\n)?((- )?[\w .-]+:( [^,;\t|\n]*)?\n *){3}": "YAML",
}


def sheets(data: bytes | str, sep: str | None, encoding: str | None) -> list[Sheet]:
    if not data:
        raise ValueError("The file is empty, or was open and has been read to its end.")
    if isinstance(data, bytes) and data.startswith(b"PK\x03\x04"):
        return workbook.sheets(data)
    text = re.sub(r"\r\n?", "\n", decode(data, encoding))
    if found := not sep and (_json_sheets(text) or _markup_sheets(text)):
        return found
    for pattern, kind in UNSUPPORTED.items():
        if re.search(pattern, text[:5000], re.IGNORECASE | re.MULTILINE):
            raise ValueError(f"This is {kind}. Save the table as CSV in UTF-8, or as .xlsx.")
    return [Sheet("", lambda: _delimited_page(text, sep))]


def decode(data: bytes | str, encoding: str | None) -> str:
    # Once it is parsed into Python objects, a text can take forty times its own size.
    at_most(len(data), affordable(memory=40), "bytes of text in the file")
    known, usual = [encoding] if encoding else [], ["utf-8", "windows-1252"]
    return UnicodeDammit(data, known, user_encodings=usual).unicode_markup or ""  # type: ignore[arg-type]


# In CSV and its relatives, a line is a row. The separator has to be found from the first lines.


SEPARATORS = "\t;|,"


def _delimited_page(text: str, sep: str | None) -> Page:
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
    return Page(rows, sep=sep)


def _is_number(cell: object) -> bool:
    return bool(PLAIN.fullmatch(str(cell)) or parts(str(cell)))


def _likeliest(lines: list[str]) -> str:
    sample = [line[:2000] for line in itertools.islice(filter(str.strip, lines), 60)]

    @cache
    def merit(candidate: str) -> int:
        """How many rows it cuts to the usual length, if that sets enough numbers free."""
        try:
            rows = [row.cells for row in _split(sample, candidate) if len(row.cells) > 1]
        except ValueError:
            rows = [line.split(candidate) for line in sample if candidate in line]
        usual = Counter(min(len(row), 20) for row in rows).most_common(1)
        alike = [row[:50] for row in rows if min(len(row), 20) == usual[0][0]]
        with_numbers = sum(any(map(_is_number, row)) for row in alike)
        return len(alike) + (len(sample) if 2 * with_numbers >= len(alike) > 0 else 0)

    sep = max(SEPARATORS, key=merit)
    return sep if 2 * merit(sep) > len(sample) else max([sep, "  ", " "], key=merit)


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
    html, strays = (text, []) if is_page else _rendered(text)
    if strays:
        raise ValueError(
            f"Line {listed(strays)} looks like a row, but is in no table. Mend the file."
        )
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    page = lxml.html.document_fromstring(html.encode(), parser)
    tables = page.xpath("//table[not(.//table)]")
    names = [table.get("data-name", f"table {k + 1}") for k, table in enumerate(tables)]
    headings = [tidy(x.xpath(f"string(preceding::*[{HEADINGS}][1])")) for x in tables]
    return [
        Sheet(name, partial(_html_page, table), heading)
        for name, table, heading in zip(names, tables, headings, strict=True)
    ]


def _rendered(text: str) -> tuple[str, list[int]]:
    """HTML whose rows know their lines; and any row that has come off the end of its table."""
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
        if k not in seen and {k - 1, k - 2} & seen and sum(map(_is_number, line.split("|"))) > 1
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


def _html_page(table: Any) -> Page:
    rows: list[Row] = []
    above: dict[int, tuple[str, int]] = {}  # By column: a cell that spans rows, and its last row.
    size = 0
    for k, tr in enumerate(table.iter("tr")):
        cells = {column: cell for column, (cell, last) in above.items() if last >= k}
        free = (column for column in itertools.count() if column not in cells)
        for td in tr.xpath("td|th"):
            cell = tidy(_text(td))
            for column in itertools.islice(free, _span(td, "colspan")):
                cells[column], above[column] = cell, (cell, k + _span(td, "rowspan") - 1)
        row = [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]
        row += ["…"] * (int(tr.get("data-cells", 0)) - len(row))
        at_most(size := size + len(row), affordable(memory=BYTES_PER_TAG), "cells in the table")
        words = set(row) - {""}
        is_section = len(words) == 1 and (row[0] or k) and not parts(min(words))
        line = int(tr.get("data-line", k + 1))
        rows.append(Row(line, list(words)) if is_section else Row(line, row))
    # The headings of all levels above it may say what was measured, and so may the text beside it.
    above_it = "|".join(f"preceding::h{level}[1]" for level in range(1, 7))
    titles = table.xpath(f"caption|preceding::summary[1]|{above_it}")
    prose = table.xpath("(preceding::p|preceding::ul)[position() > last() - 2]|following::p[1]")
    return Page(rows, *(tidy(" ".join(x.text_content() for x in y)) for y in (titles, prose)))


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
        return [Sheet(name, partial(_json_page, table, name)) for name, table in _tables(found, "")]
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


def _json_page(node: Any, name: str) -> Page:
    notes: list[str] = []
    # A record becomes a second dict, a list of its cells and a `Row`.
    at_most(len(node), affordable(memory=750), "records in the file")
    if isinstance(node, dict) and all(isinstance(x, list) for x in node.values()):
        node = [list(node), *map(list, zip(*node.values(), strict=False))]
    if isinstance(node, list) and all(isinstance(row, list) for row in node):
        check_cells(sum(map(len, node)))
        return Page([Row(k + 1, list(map(_cell, row))) for k, row in enumerate(node)], name)
    if isinstance(node, dict):
        records = [{("",): key} | dict(_leaves(value)) for key, value in node.items()]
    else:
        records = [dict(_leaves(record)) for record in node]
    paths = list(dict.fromkeys(path for record in records for path in record))
    check_cells(len(paths) * len(records))
    if lists := [p[-1] for p in paths if any(isinstance(x.get(p), list) for x in records)]:
        notes.append(Note(f"Did not look inside the lists under {listed(lists)}."))
    rows = [_names(paths), *([_cell(record.get(path)) for path in paths] for record in records)]
    return Page([Row(k, row) for k, row in enumerate(rows)], name, notes=notes)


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
