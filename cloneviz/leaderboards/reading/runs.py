"""What the readers of result files take and give."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard, TypeVar

from ...limits import LARGEST_LENGTH
from ...messages import Advice, Doubt, Note, Unsettled, listed

Parsed = TypeVar("Parsed")
Run = TypeVar("Run")
Runs = dict[str, dict[str, list[Run]]]  # The runs by task, and then by model.
ANOTHER_METRIC = Advice("To prefer another metric", {"metric": ...})


class Document(NamedTuple):
    """A file and its JSON. If it could not be read, `content` is the error that says why."""

    path: Path
    content: Any
    opening: str = ""  # A refusal quotes these first characters of the file.


@dataclass(frozen=True)
class Remark:
    """A note that may apply to many tasks. Its sentence ends with the list of them."""

    kind: str
    sentence: str
    advice: tuple[Advice | str, ...] = field(default=(), compare=False)
    is_doubt: bool = False


@dataclass
class Gathered:
    scores: dict[tuple[str, str], float] = field(default_factory=dict)  # By model and task.
    errors: dict[tuple[str, str], float] = field(default_factory=dict)
    lower: set[str] = field(default_factory=set)  # The tasks on which lower is better.
    groups: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    remarks: dict[Remark, list[tuple[str, str]]] = field(default_factory=dict)

    def remark(self, remark: Remark, subject: str, detail: str = "") -> None:
        """Record that the remark applies to a task or a model. `detail` follows its name."""
        self.remarks.setdefault(remark, []).append((subject, detail))

    def all_notes(self) -> list[str]:
        notes = list(self.notes)
        for remark, places in self.remarks.items():
            shown = ", ".join(f"{name!r} {detail}".rstrip() for name, detail in places[:4])
            more = f" and {len(places) - 4} more" if len(places) > 4 else ""
            subjects = dict.fromkeys(name for name, _ in places)
            make = Doubt if remark.is_doubt else Note
            evidence = f"{remark.sentence} {shown}{more}."
            notes.append(make(evidence, *remark.advice, kind=remark.kind, subjects=subjects))
        return notes

    def parse_each(
        self, documents: list[Document], parse: Callable[[Document], Parsed]
    ) -> list[Parsed]:
        """Parse the files one by one, so that a malformed file costs only its own scores."""
        parsed = []
        for document in documents:
            try:
                parsed.append(parse(document))
            except ValueError as error:
                self.notes.append(unreadable(document.path, error))
            except (TypeError, AttributeError, LookupError) as error:
                reason = f"It is not laid out as its tool writes it ({error!r})."
                self.notes.append(unreadable(document.path, ValueError(reason)))
        return parsed


def unreadable(path: Path, error: Exception) -> Doubt:
    """The doubt on a file that was left out. Its folder is named too, as file names repeat."""
    advice: Advice | str = "Mend or remove the file."
    if isinstance(error, UnicodeError):
        advice = Advice("If it is text in another encoding", {"encoding": ...})
    evidence = f"Could not read {path.name!r} in {str(path.parent)!r}, so its scores are missing."
    return Doubt(f"{evidence} {error}", advice, kind="unreadable file")


def by_task_and_model(found: Iterable[tuple[str, str, Run]]) -> Runs[Run]:
    runs: Runs[Run] = defaultdict(dict)
    for task, model, run in found:
        runs[task].setdefault(model, []).append(run)
    return dict(sorted(runs.items()))


def without_dropped(runs: Runs[Run], keep: tuple[str, ...], drop: tuple[str, ...]) -> Runs[Run]:
    """Leave out what the user dropped, so that it has no say in how the rest is compared."""
    known = set(runs).union(*runs.values())
    for argument, names in (("keep", keep), ("drop", drop)):
        if runs and (unknown := sorted(set(names) - known)):
            evidence = f"These files have no model or task called {listed(unknown)}."
            raise Unsettled(evidence, Advice("To name another", {argument: ...}), kind="unknown")
    kept = {
        task: {model: found for model, found in by_model.items() if model not in drop}
        for task, by_model in runs.items()
        if task not in drop
    }
    return {task: by_model for task, by_model in kept.items() if by_model}


def check_choice(
    found: Gathered, argument: str, noun: str, absent: list[str], asked: int, offered: set[str]
) -> None:
    """Refuse if the files have none of the names asked for, and doubt if they lack only some."""
    if not absent or not offered:
        return
    evidence = f"No task has the {noun} {listed(absent)}. "
    evidence += f"The files have {listed(sorted(offered), len(offered))}."
    advice = Advice("To choose among these", {argument: ...})
    if len(absent) == asked:
        raise Unsettled(evidence, advice, kind=f"unknown {noun}")
    found.notes.append(Doubt(evidence, advice, kind=f"unknown {noun}"))


def is_number(value: Any) -> TypeGuard[float]:
    """Whether this is a finite number. NaN, infinity and a text such as "N/A" are not."""
    return type(value) in (int, float) and abs(value) <= LARGEST_LENGTH
