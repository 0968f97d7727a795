"""`cloneviz rank`: from a file of scores to a ranking, with no notebook.

The command comes first. Its flags follow, with the code that spells a note's advice in them.
"""

import argparse
import os
import re
import shlex
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from .. import __version__, files
from ..messages import Arguments, Doubt, Unsettled, in_words
from ..weights import Weights
from .aggregates import AGGREGATES
from .explanation import Explanation
from .ranking import GAP_POLICIES, RankingPolicy
from .reading.read import read_groups, read_scores
from .report import RankingFiles
from .scores import MODELS, TASKS, TIE_RULES, Scores, like_the_table, written_names
from .tasks import TASK_RULES, weigh_tasks

# These say which of the results to count, and not how a table is laid out.
NOT_FOR_ERRORS = ("drop", "lower_is_better", "metric", "split", "languages")
FORMATS = (".csv", ".xlsx", ".json", ".html")


def main(words: list[str]) -> int:
    """The words begin with "rank"."""
    try:
        given = parser().parse_args(words[1:])
    finally:
        _write("", sys.stdout)  # The help may be waiting there for a pipe that is closed.
    scores = None
    try:
        _check_outputs(given)
        paths = given.path if len(given.path) > 1 else given.path[0]
        scores = _read(paths, as_arguments(given, READING))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            report = _report(scores, given, words)
            shown = report.with_ranges()
            contents = {x: report.writers()[Path(x).suffix[1:].lower()]() for x in given.output}
        for path, content in contents.items():
            files.write_bytes(path, content)
        if given.save_weights:
            report.why.weights.save(given.save_weights)
    except (ValueError, TypeError, OSError) as error:
        _refuse(error, scores)
        return 2
    others = (str(x.message) for x in caught if x.category is UserWarning)
    doubts = list(dict.fromkeys([*report.doubts, *others]))
    for k, note in enumerate(report.notes):
        if k == 0 or not isinstance(note, Doubt):  # The first says what was assumed.
            _say(note, sys.stdout)
    table = shown.rename(index=lambda name: _printable(str(name))).reset_index()
    _say("\n" + table.to_string(index=False, float_format="{:.5g}".format, na_rep="-"), sys.stdout)
    for doubt in doubts:
        _say(doubt, sys.stderr, "Doubt: ")
    return int(given.strict and bool(doubts))


def _refuse(error: Exception, scores: Scores | None) -> None:
    _say(error, sys.stderr, "cloneviz rank: ")
    # Gaps everywhere often mean that the file was misread, which the reader's notes would show.
    if scores and isinstance(error, Unsettled) and error.note.kind == "too many gaps":
        _say("This is how the scores were read:", sys.stderr)
        for note in scores.notes:
            _say(note, sys.stderr, "- Doubt: " if isinstance(note, Doubt) else "- ")


def _check_outputs(given: argparse.Namespace) -> None:
    if wrong := [x for x in given.output if Path(x).suffix.lower() not in FORMATS]:
        raise ValueError(f"{wrong[0]} must end in one of {', '.join(FORMATS)}.")
    outputs = [Path(x).expanduser() for x in [*given.output, given.save_weights] if x]
    for k, path in enumerate(outputs):
        if path.is_dir():
            raise ValueError(f"{path} is a folder. Give the name of a file to write.")
        if not path.parent.is_dir():
            raise ValueError(f"There is no folder {path.parent}.")
        if any(_is_same(path, earlier) for earlier in outputs[:k]):
            raise ValueError(f"Two outputs would be written to {path}. Give each its own name.")
        if path.exists() and any(_is_same(path, read) for read in _inputs(given, path)):
            raise ValueError(f"{path} is an input, and would be overwritten.")


def _inputs(given: argparse.Namespace, output: Path) -> Iterator[Path]:
    """The files to protect from this output. In a folder, that may replace its earlier self."""
    for name in filter(None, [*given.path, given.groups, given.errors, given.weights]):
        path = Path(name).expanduser()
        if not path.is_dir():
            yield path
        elif not _is_ours(output):
            yield from path.rglob("*.json")


def _is_ours(path: Path) -> bool:
    for kind in ("ranking", "weights"):
        with suppress(ValueError):
            files.open_envelope(files.read_bytes(path), kind, sys.maxsize)
            return True
    return False


def _is_same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)  # This sees through links, and a disk that ignores case.
    return os.path.realpath(one) == os.path.realpath(other)


def _read(path: Any, options: dict[str, Any]) -> Scores:
    """The doubts are among the notes, so we do not need them as warnings too."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return read_scores(path, **options)


def _report(scores: Scores, given: argparse.Namespace, words: list[str]) -> RankingFiles:
    weighing, rules = as_arguments(given, WEIGHING), RankingPolicy(**as_arguments(given, RANKING))
    if weighing.get("errors"):
        weighing["errors"] = _read_errors(given.errors, scores, as_arguments(given, READING))
    if weighing.get("groups"):
        weighing["groups"] = read_groups(given.groups, scores.table)
    own = weigh_tasks(scores, **weighing)
    saved = Weights.load(given.weights) if given.weights else None
    why = Explanation(scores, own, rules, given=saved)
    settings = {"command": shlex.join(["cloneviz", *words]), "version": __version__}
    title = f"Ranking of {Path(given.path[0]).resolve().stem}"
    return RankingFiles(why, title, settings | why.settings, given.resamples, as_flags)


def _read_errors(path: str, scores: Scores, reading: dict[str, Any]) -> pd.DataFrame:
    """The standard errors, the same way round as the scores.

    The file is read with the flags of the scores, and also without them in case it has a layout of
    its own. We keep the reading, turned if need be, whose names give most of the scores an error.
    """
    alike = {name: value for name, value in reading.items() if name not in NOT_FOR_ERRORS}
    tables, failures = [], []
    for options in [alike, {}] if alike else [{}]:
        try:
            read = _read(path, {"transpose": False} | options | {"lower_is_better": False})
        except ValueError as error:
            failures.append(error)
            continue
        models, tasks = (written_names(read, axis) for axis in (MODELS, TASKS))
        table = read.raw.set_axis(models).set_axis(tasks, axis=TASKS)
        tables += [table, table.T]
    if not tables:
        raise ValueError(f"In {path}: {in_words(failures[0], as_flags)}")
    return max(tables, key=lambda table: like_the_table(table, scores)[0].count().sum())


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def _say(said: str | Exception, stream: TextIO, prefix: str = "") -> None:
    _write(f"{prefix}{_printable(in_words(said, as_flags))}\n", stream)


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "replace").decode(encoding))
        stream.flush()
    except BrokenPipeError:
        # A reader such as `head` has seen enough. The rest goes nowhere, or Python would fail
        # again when it flushes the stream on its way out.
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


# Most flags stand for an argument of `read_scores`, `task_weights` or `leaderboard`. The tables
# below list them once, so that a flag can be turned into its argument and back again.


def _header(text: str) -> list[int] | int:
    if text == "none":
        return False
    try:
        return [int(line) for line in text.split(",")] if "," in text else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a line's number or none, not {text!r}") from None


def _separator(text: str) -> str:
    return "\t" if text == "tab" else text


def _bounds(text: str) -> str | tuple[float, float]:
    if text == "observed":
        return text
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        wanted = "observed, or two numbers such as 0,100"
        raise argparse.ArgumentTypeError(f"give {wanted}, not {text!r}") from None
    return low, high


NAMES: dict[str, Any] = {"action": "append", "metavar": "NAME"}
READING: dict[str, dict[str, Any]] = {
    "model": NAMES | {"help": "the column that names the models"},
    "task": NAMES | {"help": "with one row for each score, the column that names the tasks"},
    "score": {"metavar": "NAME", "help": "with one row for each score, the column of scores"},
    "keep": NAMES | {"help": "a column or row to count, whatever it looks like"},
    "drop": NAMES | {"help": "a column or row to leave out"},
    "lower_is_better": NAMES
    | {"nargs": "?", "const": "all", "help": "a task on which lower is better; or all, or none"},
    "missing": NAMES | {"metavar": "TEXT", "help": "the text of a cell that means a gap"},
    "pairs": {
        "choices": ("mean", "first", "last", "ratio"),
        "help": "what a cell such as 94.2/92.3 means (mean)",
    },
    "repeated": {
        "choices": ("keep", "mean"),
        "help": "whether rows with one name are numbered or merged",
    },
    "transpose": {"action": argparse.BooleanOptionalAction, "help": "whether the rows are tasks"},
    "header": {
        "type": _header,
        "metavar": "LINE",
        "help": "the header's line, counted from 1; several to join, as in 1,2; or none",
    },
    "sep": {"type": _separator, "help": "the character between two cells, or the word tab"},
    "decimal": {"metavar": "MARK", "help": "the decimal mark, which is a point or a comma"},
    "encoding": {"help": "the encoding of the text, such as cp1251"},
    "sheet": {"help": "which of the file's sheets or tables, by name or by its index from 0"},
    "metric": NAMES | {"help": "for result files, a metric to prefer"},
    "split": NAMES | {"help": "for MTEB, a split to prefer"},
    "languages": NAMES | {"help": "for MTEB, a language to count"},
}
WEIGHING: dict[str, dict[str, Any]] = {
    "r": {"type": float, "help": "the rule's radius, alpha, bandwidth or threshold"},
    "rule": {"choices": TASK_RULES, "help": "how to weigh the tasks (g_r)"},
    "groups": {"metavar": "FILE", "help": "a table of tasks and their groups; or none"},
    "errors": {
        "metavar": "FILE",
        "help": "the standard errors, in a table with the same names as the scores; or none",
    },
    "tol": {"type": float, "help": "the largest error to accept in a weight that is estimated"},
    "samples": {"type": int, "help": "how many samples to estimate the weights from"},
    "seed": {"type": int, "help": "fixes those samples (0)"},
}
RANKING: dict[str, dict[str, Any]] = {
    "by": {"choices": AGGREGATES, "help": "how a model's scores are combined (mean)"},
    "gaps": {
        "choices": tuple(GAP_POLICIES),
        "help": "a model with a gap gets no rank, is judged on the tasks that it has, or gets the "
        "task's worst score (unranked)",
    },
    "ties": {"choices": TIE_RULES, "help": "the rank that equal scores share (average)"},
    "bounds": {
        "type": _bounds,
        "metavar": "LOW,HIGH",
        "help": "for g_factor, the range of possible scores; or observed, for each task's own",
    },
    "chance": {
        "action": "append",
        "metavar": "TASK=LEVEL",
        "help": "the score that guessing gets on a task, in the table's units; it becomes 0",
    },
    "missing_tasks": {
        "choices": ("refuse", "drop"),
        "help": "what to do if --weights names tasks that the table has lost (refuse)",
    },
}
GROUPS = {"reading": READING, "weighing": WEIGHING, "ranking": RANKING}


def parser() -> argparse.ArgumentParser:
    rank = argparse.ArgumentParser(
        prog="cloneviz rank",
        description="Rank models so that similar tasks share their weight. An option that takes a "
        "NAME may be repeated, and the defaults are in brackets.",
        allow_abbrev=False,
    )
    add, kinds = rank.add_argument, ", ".join(FORMATS)
    add("path", nargs="+", metavar="FILE_OR_FOLDER", help="a table of scores, or result files")
    output = f"write the ranking to this file, which ends in one of {kinds}; may be repeated"
    add("-o", "--output", action="append", default=[], metavar="FILE", help=output)
    add("--strict", action="store_true", help="exit with 1 if there is a doubt")
    resamples = "how many reweightings give each rank's range, or 0 for no ranges (%(default)s)"
    add("--resamples", type=int, default=200, help=resamples)
    add("--weights", metavar="FILE", help="rank with these saved weights")
    add("--save-weights", metavar="FILE", help="write the tasks' weights to this file, as JSON")
    for title, options in GROUPS.items():
        group = rank.add_argument_group(title)
        for name, about in options.items():
            group.add_argument(_flag(name), default=None, **about)
    return rank


def as_arguments(given: argparse.Namespace, names: Mapping[str, Any]) -> dict[str, Any]:
    """Those of these flags that were given, as Python takes them."""
    options = {name: getattr(given, name) for name in names if getattr(given, name) is not None}
    if (lower := options.get("lower_is_better")) in (["all"], ["none"]):
        options["lower_is_better"] = lower == ["all"]
    if "chance" in options:
        options["chance"] = dict(map(_level, options["chance"]))
    return options | {name: False for name in ("groups", "errors") if options.get(name) == "none"}


def _level(text: str) -> tuple[str, float]:
    task, _, level = text.rpartition("=")
    if not task or not re.fullmatch(r"\d*\.?\d+", level):
        raise ValueError(f"--chance takes TASK=LEVEL, such as quiz=0.25, not {text!r}.")
    return task, float(level)


def as_flags(options: Arguments) -> str:
    """How to give these arguments in a shell, as in "pass --by borda"; empty if there is no way."""
    if not options.keys() <= {*READING, *WEIGHING, *RANKING}:
        return ""
    to_pass, to_set, to_leave_out = [], [], []
    for name, value in options.items():
        if value is ...:
            to_set.append(_flag(name))
        elif words := _words(name, value):
            to_pass += words
        else:
            to_leave_out.append(_flag(name))
    steps = {
        "pass": shlex.join(to_pass),
        "set": " and ".join(to_set),
        "leave out": " and ".join(to_leave_out),
    }
    return " and ".join(f"{verb} {flags}" for verb, flags in steps.items() if flags)


def _words(name: str, value: Any) -> list[str]:
    """The words that give the argument this value. There are none for the value it has anyway."""
    flag = _flag(name)
    if value is None:
        return []
    if name == "transpose":
        return [flag if value else "--no-transpose"]
    if isinstance(value, bool):
        return [flag, "all" if value else "none"]
    words = []
    for text in _texts(name, value):
        # On its own, a value that starts with a dash would be taken for another flag.
        words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def _texts(name: str, value: Any) -> list[str]:
    """What follows the flag, for each time that it is given."""
    if name in ("bounds", "header") and isinstance(value, list | tuple):
        return [",".join(map(str, value))]
    if name == "sep" and value == "\t":
        return ["tab"]
    if isinstance(value, Mapping):
        return [f"{task}={level}" for task, level in value.items()]
    texts = list(map(str, value if isinstance(value, list | tuple) else [value]))
    if name == "lower_is_better" and texts in (["all"], ["none"]):
        return texts * 2  # Given twice, the word is the name of a task.
    if name == "lower_is_better" and not texts:
        return ["none"]
    return texts


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
