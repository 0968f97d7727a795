"""Finding the header among a file's rows, and telling what each column is."""

import re
from collections import Counter

import pandas as pd

from ..._core.arguments import brief
from ..scores import listed
from .grids import Row
from .numbers import Cell, is_gap, looks_numeric

DOWN = re.compile(r"[↓⬇▼⇩🔽]|\(?lower is better\)?", re.IGNORECASE)
UP = re.compile(r"[↑⬆▲⇧🔼]|\(?higher is better\)?", re.IGNORECASE)
_AVERAGE = "overall|average|avg|mean|median|total|aggregate|final|global|macro|weighted"
_KINDS = {
    "model": r"(models?|systems?|methods?|submission|modell|mod[eè]le|modelo)( (name|id|adapter))?",
    "task": r"(task|dataset|benchmark|scenario|subject|subset|eval(uation)?)( (name|id))?",
    "rank": r"(?!.*reciprocal)(\w+ )?rank|ranking",
    "index": r"|pos(ition)?|place|no|nr|id|index|unnamed \d+",  # Or a task: the cells decide.
    "average": rf"({_AVERAGE})( ({_AVERAGE}|score|win rate|accuracy|acc|all))*|sum",
    "spread": r"(.* )?(std(ev|dev|err)?|(std|standard) (dev|err)\w*|95 ci)|max(imum)?|min(imum)?",
    "size": r"((model|number of|num|n|total|active) )?(size|param(eter)?s?)( (count|[bm]|gb))?"
    r"|memory( usage)?|(embedding )?dim(ension)?s?|max tokens|context( (length|window))?|g?flops",
    "detail": r"(release|submission)( date)?|date|year|version|(hub )?likes|hub|downloads|votes"
    r"|url|licen[cs]e|throughput|cost|price|seed|((n|num|few) )?shots?",
}
_BARE_SCORE = re.compile(r"\W*(score|win( ?rate)?)\W*", re.IGNORECASE)  # Unlike "Score (MMLU)".


def text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def task_name(header: str) -> str:
    """The header without its arrows."""
    name = UP.sub("", DOWN.sub("", header)).replace("\ufe0f", "")
    return " ".join(re.sub(r"\[ ?sort ?\]|\( ?\)", "", name).split())


def kind(header: str) -> str | None:
    """What a column is, if its header says so."""
    if _BARE_SCORE.fullmatch(task_name(header)):
        return "average"
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)", "", task_name(header)))).lower()
    return next((name for name, pattern in _KINDS.items() if re.fullmatch(pattern, words)), None)


def is_text(column: pd.Series) -> bool:
    filled = [cell for cell in column.iloc[:: len(column) // 500 + 1] if not is_gap(cell)]
    return 2 * sum(map(looks_numeric, filled)) < len(filled)


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in row.cells if cell != ""]


def _find_header(rows: list[Row]) -> Row:
    """The row with a Model column, else the fullest row of names above the first scores."""
    widths = sorted(len(_filled(row)) for row in rows[:200])
    usual = widths[len(widths) * 3 // 4]
    wide = [row for row in rows[:200] if len(_filled(row)) >= max(min(2, usual - 1), 0.6 * usual)]
    candidates: list[Row] = []
    for row in wide:
        if any(kind(text(cell)) == "model" for cell in row.cells):
            return row
        if candidates and any(looks_numeric(cell) or is_gap(cell) for cell in _filled(row)):
            break
        candidates.append(row)
    header = max(candidates, key=lambda row: len(set(row.cells) - {""}) + (row.cells[0] == ""))
    if header.cells[0] != "" and all(map(looks_numeric, _filled(header)[1:])):
        raise ValueError(
            f"Line {header.line} holds scores, not task names. Add a header line, or pass "
            f"header={header.line} if those numbers are the names."
        )
    return header


def as_cells(rows: list[Row], header_line: int | None, notes: list[str]) -> pd.DataFrame:
    """The cells under the header, indexed by line number."""
    if len(rows) < 2 or max(len(_filled(row)) for row in rows) < 2:
        raise ValueError(
            "The file holds no table: it needs a header and a row, with a model's name and a "
            "score. If it has those, name the separator with sep=."
        )
    given = [row for row in rows if row.line == header_line]
    if header_line is not None and not given:
        raise ValueError(
            f"header={brief(header_line)} is not a line with text; lines count from 1."
        )
    header = given[0] if given else _find_header(rows)
    if above := [row.line for row in rows if row.line < header.line]:
        notes.append(f"Skipped line {listed(above)} above the header. Set it with header=.")
    body = [row for row in rows if row.line > header.line]
    if stray := [row for row in body if len(row.cells) == 1 or row.cells == header.cells]:
        quoted = listed(f"{row.line}: {row.cells[0]}" for row in stray)
        notes.append(f"Skipped lines that are remarks or repeat the header: {quoted}.")
        body = [row for row in body if len(row.cells) > 1 and row.cells != header.cells]
    if not body:
        raise ValueError(f"There are no rows under the header on line {header.line}.")

    at = rows.index(header)
    names = _with_arrows([text(cell) for cell in header.cells], rows[max(at - 1, 0) : at + 2])
    overflow = Counter(any(cell != "" for cell in row.cells[len(names) :]) for row in body)
    if overflow[True] > overflow[False] and "model" not in map(kind, names[:1]):
        names.insert(0, "Model")
        notes.append("The header is one field short, so the first column names the models.")
    for row in body:
        if any(cell != "" for cell in row.cells[len(names) :]):
            raise ValueError(
                f"Line {row.line} has {len(row.cells)} cells but the header has {len(names)}. "
                "Put quotes round any cell that holds the separator, or set sep= or header=."
            )
    needed = max(j for j, name in enumerate(names) if name) + 1
    if short := [row.line for row in body if len(row.cells) < needed]:
        notes.append(f"Line {listed(short)} ends early; its last cells are read as gaps.")
    padded = [(row.cells + [""] * len(names))[: len(names)] for row in body]
    cells = pd.DataFrame(padded, index=[row.line for row in body], columns=names, dtype=object)
    return cells.loc[:, (cells != "").any().to_numpy() | (cells.columns != "")]


def model_column(cells: pd.DataFrame) -> int:
    """A column headed Model or the like, else the first text that can tell the rows apart."""
    headers = list(cells.columns)
    if "model" in (kinds := list(map(kind, headers))):
        return kinds.index("model")
    texts = [j for j in range(min(len(headers), 20)) if is_text(cells.iloc[:, j])]
    named = [j for j in texts if re.search(r"model|name", headers[j], re.IGNORECASE)]
    varied = [j for j in texts if cells.iloc[:, j].nunique() > len(cells) / 2]
    plain = [j for j in texts if kinds[j] != "task"]
    if not (texts or kinds[0] in ("rank", "index")):
        raise ValueError(f"No column holds names. Choose one of {listed(headers)} with model=.")
    return [*named, *varied, *plain, 0][0]


def find_column(cells: pd.DataFrame, name: str, argument: str) -> int:
    for j, header in enumerate(cells.columns):
        if name in (header, task_name(header)):
            return j
    raise ValueError(f"{argument}={brief(name)} is not a column of {listed(cells.columns, 20)}.")


def task_columns(cells: pd.DataFrame) -> list[int]:
    return [j for j, header in enumerate(cells.columns) if kind(header) == "task"]


def tasks_are_rows(cells: pd.DataFrame, notes: list[str]) -> bool:
    """Whether the only names in the body are under a first header such as Task."""
    if task_columns(cells) != [0] or "model" in map(kind, cells.columns):
        return False
    if any(is_text(cells.iloc[:, j]) for j in range(1, cells.shape[1])):
        return False
    first = brief(cells.columns[0])
    notes.append(f"Read the rows as tasks. If they are models, pass model={first}.")
    return True


def is_long(cells: pd.DataFrame, names: int) -> bool:
    """Whether the models recur, with another column to say which task a row is about."""
    models, others = cells.iloc[:, names], [j for j in range(cells.shape[1]) if j != names]
    is_named = any(j != names for j in task_columns(cells))
    if models.nunique() > 0.67 * len(cells):
        return is_named and len(others) == 2 and not models.is_unique
    texts = (cells.iloc[:, j] for j in others if is_text(cells.iloc[:, j]))
    return is_named or any(len(set(zip(models, t, strict=True))) > models.nunique() for t in texts)


def is_counter(column: pd.Series) -> bool:
    """Whether a column holds whole numbers that never fall, as a rank or an index does."""
    counts = pd.to_numeric(column.map(text).str.strip("#."), errors="coerce").dropna()
    return bool((counts % 1 == 0).all() and counts.is_monotonic_increasing)


def _with_arrows(names: list[str], rows: list[Row]) -> list[str]:
    """The headers, marked where a row of units beside them says that lower is better."""
    marks = [row.cells for row in rows if len(row.cells) == len(names) and row.cells[0] == ""]
    return [
        name + " ↓" * (any(DOWN.search(text(row[j])) for row in marks) and not DOWN.search(name))
        for j, name in enumerate(names)
    ]
