"""Folders of result files, each of which holds one model's run on some tasks."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from ... import files
from ...arguments import at_most
from ...limits import affordable
from ...messages import Advice, Note, Unsettled, brief, counted, listed, progress_bar
from ...tables.formats import decode, json_document, refuse_other_tools
from ..scores import Scores, check_size
from . import lm_eval, mteb
from .finish import finish
from .options import Options
from .runs import Document, unreadable

TOOLS = {"lm-evaluation-harness": lm_eval, "MTEB": mteb}
OPTIONS = {"keep", "drop", "lower_is_better", "encoding", "metric"}  # These apply to both tools.
OTHER_SUFFIXES = (".csv", ".tsv", ".jsonl")
SAMPLES = re.compile(r'[\s\[]*\{\s*"doc_id":')  # This is how the harness begins a file of samples.


def documents(paths: Iterable[files.FilePath], encoding: str | None = None) -> list[Document]:
    """Read these files, and the JSON files in and below these folders."""
    given = [Path(x).expanduser().absolute() for x in paths]
    found: list[Path] = []
    most = affordable(seconds=0.005)  # Each file is opened, decoded and parsed.
    for path in given:
        path.stat()  # A missing file is the caller's mistake, so we let this raise.
        found += _files_below(path, ".json") if path.is_dir() else [path]
        at_most(len(found), most, "result files", "Give a list of fewer.")
    found = [x for x in found if not _is_litter(x)] or found
    read = []
    with progress_bar("reading", len(found), "files") as progress:
        for path in sorted(set(found)):
            try:
                read.append(_parsed(files.read_bytes(path), path, encoding))
            except (ValueError, OSError) as error:
                read.append(Document(path, error))
            progress.update()
    if not any(map(_tool, read)):
        # These files will be refused. We glance at the others, so that the refusal can quote one.
        for folder in filter(Path.is_dir, given):
            others = islice(_files_below(folder, *OTHER_SUFFIXES), most)
            read += map(_glanced_at, sorted(others))
    return read


def as_document(data: bytes | str, path: Path, encoding: str | None = None) -> Document | None:
    """Read one file if a tool wrote it. If it may be a table, return None."""
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    opening = _opening(data)
    if SAMPLES.match(opening) and (path.name.startswith("samples_") or b'resps"' in data):
        return Document(path.absolute(), None, opening)
    if "{" not in opening or opening.startswith("PK"):  # A workbook begins so.
        return None
    document = _parsed(data, path.absolute(), encoding)
    return document if _tool(document) else None


def _files_below(folder: Path, *suffixes: str) -> Iterable[Path]:
    # The harness makes a folder called x.json when it is given that as its output path.
    found = (x for x in folder.rglob("*") if x.suffix in suffixes)
    return (x for x in found if not x.is_dir() and not _is_litter(x))


def _is_litter(path: Path) -> bool:
    """Whether this is one of the companions that Jupyter and macOS leave beside a file."""
    return path.name.startswith("._") or path.parent.name == ".ipynb_checkpoints"


def _opening(data: bytes) -> str:
    return data[:200].decode(errors="replace")


def _glanced_at(path: Path) -> Document:
    with suppress(OSError), path.open("rb") as file:
        return Document(path, None, _opening(file.read(200)))
    return Document(path, None)


def _parsed(data: bytes, path: Path, encoding: str | None) -> Document:
    try:
        content = json_document(decode(data, encoding))
    except ValueError as error:
        content = error
    if content is None:
        content = ValueError("It holds no JSON.")
    return Document(path, mteb.slimmed(content), _opening(data))


def _tool(document: Document) -> str | None:
    if not isinstance(document.content, dict):
        return None
    return next((name for name, tool in TOOLS.items() if tool.wrote(document.content)), None)


def read(found: list[Document], options: Options) -> Scores:
    """Put the scores of one tool's files into one table."""
    tools = sorted(set(filter(None, map(_tool, found))))
    if not tools:
        raise _refusal(found)
    if len(tools) > 1:
        raise ValueError(f"There are files of both {' and '.join(tools)}. Read them apart.")
    tool = tools[0]
    _check_options(options, tool)
    ours = [x for x in found if _tool(x)]
    gathered = TOOLS[tool].gather(ours, options)
    notes: list[str] = [Note(f"From {counted(len(ours), 'file')} of {tool}.", kind="source")]
    notes += gathered.all_notes()
    notes += _on_skipped([x for x in found if not _tool(x) and x.path.name != mteb.ABOUT_MODEL])
    if options.drop:
        dropped = f"Dropped {listed(options.drop, 30)}, as asked."
        notes.append(Note(dropped, kind="dropped", subjects=options.drop))
    if not gathered.scores:
        reasons = [x for x in notes[1:] if isinstance(x, Note)]
        evidence = [f"These files of {tool} hold no scores.", *(x.evidence for x in reasons)]
        advice = dict.fromkeys(x for note in reasons for x in note.advice if isinstance(x, str))
        raise Unsettled(" ".join(evidence), *advice, kind="no scores")

    models = sorted({model for model, _ in gathered.scores})
    tasks = sorted({task for _, task in gathered.scores})
    check_size(len(models), len(tasks))
    raw, errors = (
        pd.DataFrame([[part.get((m, t), np.nan) for t in tasks] for m in models], models, tasks)
        for part in (gathered.scores, gathered.errors)
    )
    is_lower = raw.columns.isin(gathered.lower)
    if unknown := set(options.flipped) - set(tasks):
        raise ValueError(f"lower_is_better names no task: {listed(sorted(unknown))}.")
    if options.lower_is_better is not None:
        is_lower = raw.columns.isin(options.flipped) | (options.lower_is_better is True)
    groups = pd.Series({task: gathered.groups.get(task, task) for task in tasks}, name="group")
    return finish(
        raw,
        is_lower,
        notes,
        options,
        errors if gathered.errors else None,
        groups if gathered.groups else None,
    )


def _check_options(options: Options, tool: str) -> None:
    defaults = vars(Options())
    for name, value in vars(options).items():
        if value != defaults[name] and name not in OPTIONS | TOOLS[tool].OPTIONS:
            raise Unsettled(
                f"The setting {brief(value)} does not apply to result files of {tool}.",
                Advice("To do without it", {name: defaults[name]}),
                kind="needless setting",
            )


def _on_skipped(others: list[Document]) -> list[Note]:
    notes: list[Note] = [
        unreadable(x.path, x.content) for x in others if isinstance(x.content, Exception)
    ]
    if foreign := [x.path.name for x in others if not isinstance(x.content, Exception)]:
        evidence = f"Skipped {listed(foreign)}, in which there are no results."
        notes.append(Note(evidence, kind="skipped files"))
    return notes


# If no tool of ours wrote the files, the refusal says what they are.


INSTEAD = "pass it in place of the scores, after negating any task on which lower is better"


def _refusal(found: list[Document]) -> ValueError:
    """Explain why there is nothing to read, given that no tool of ours wrote these files."""
    for document in found:
        refuse_other_tools(document.content)
    for document in found:
        if document.path.suffix == ".json" and isinstance(document.content, Exception):
            doubt = unreadable(document.path, document.content)
            return Unsettled(doubt.evidence, *doubt.advice, kind=doubt.kind)
    if samples := [x for x in found if SAMPLES.match(x.opening)]:
        return _of_samples(samples[0])
    neither = "lm-evaluation-harness or MTEB"
    counts = Counter(x.path.suffix for x in found)
    suffix = max((*OTHER_SUFFIXES, ".json"), key=lambda x: counts[x])
    alike = [x for x in found if x.path.suffix == suffix]
    if len(alike) < 2:
        quoted = f" {_quoted(found[0])}" if found else ""
        return ValueError(
            f"There is no result file of {neither} here.{quoted} "
            "To read a table, name that one file, and not a folder or a list."
        )
    return ValueError(
        f"None of these {counted(len(alike), f'{suffix} file')} is from {neither}, and cloneviz "
        f"does not read other folders with one file for each model. {_quoted(alike[0])} "
        "If one file holds the whole table, name that file. Otherwise build a DataFrame with a "
        f"row for each model and a column for each task, and {INSTEAD}."
    )


def _of_samples(document: Document) -> ValueError:
    return ValueError(
        "This is a file of samples from lm-evaluation-harness. It has a record for each question "
        f"that one model answered, and cloneviz does not read those. {_quoted(document)} "
        "The scores are in the results_*.json files, so name the folder that holds them. If they "
        f"are lost, build a DataFrame with a row for each model, and {INSTEAD}. For example:\n"
        f"    score = pd.read_json({str(document.path)!r}, lines=True)['acc'].mean()\n"
        "    table = pd.DataFrame({'my task': {'my model': score}})"
    )


def _quoted(document: Document) -> str:
    return f"The file {document.path.name!r} begins {document.opening[:80]!r}."
