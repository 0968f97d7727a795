"""From cells in wide or long form to a table of models × tasks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from ..._core.arguments import brief
from ..scores import check_size, listed
from . import layout, numbers

REASONS = {
    "rank": "a rank",
    "index": "an index",
    "average": "an average",
    "spread": "a spread",
    "size": "a size",
    "detail": "a detail",
}


@dataclass
class Reader:
    """The user's choices, and the notes on what was done with the table."""

    keep: set[str]
    drop: set[str]
    pairs: str | None
    decimal: str | None
    notes: list[str] = field(default_factory=list)

    def is_in(self, header: str, names: set[str]) -> bool:
        return header in names or layout.task_name(header) in names

    def require_known(self, headers: Iterable[str]) -> None:
        known = {name for header in headers for name in (header, layout.task_name(header))}
        if unknown := (self.keep | self.drop) - known:
            raise ValueError(f"keep and drop name no column or row: {listed(sorted(unknown))}.")

    def wide(self, cells: pd.DataFrame, names: int, transpose: bool) -> pd.DataFrame:
        labels = cells.iloc[:, names].map(layout.text)
        self.require_known([*cells.columns, *labels])
        dropped: dict[str, list[int]] = defaultdict(list)
        tasks: list[int] = []
        for j, (header, column) in enumerate(cells.items()):
            if j != names:
                reason = self.reason_to_drop(header, column)
                (dropped[reason] if reason else tasks).append(j)
        if not tasks and "an average" in dropped:  # A lone Score column is the task.
            tasks = dropped.pop("an average")
        for reason, columns in dropped.items():
            headers = listed(cells.columns[columns], 30)
            self.notes.append(f"Dropped {headers}: {reason}, not a task. Override with keep=.")
        if not tasks:
            raise ValueError(
                f"No column of {listed(cells.columns)} holds scores. Set sep= or keep=."
            )
        check_size(*((len(tasks), len(cells)) if transpose else (len(cells), len(tasks))))

        cells = self.scored_rows(cells, names, tasks, are_tasks=transpose)
        raw = self.parse(cells.iloc[:, tasks])
        raw.index = self.named(cells.iloc[:, names].map(layout.text))
        return raw.T if transpose else raw

    def scored_rows(
        self, cells: pd.DataFrame, names: int, scores: list[int], are_tasks: bool = False
    ) -> pd.DataFrame:
        """Without the rows that hold totals, units or the like, or that the user drops."""
        labels = cells.iloc[:, names].map(layout.text)
        kinds = REASONS.keys() - {"index"} if are_tasks else {"average", "spread"}
        summaries = {name for name in labels.unique() if layout.kind(name) in kinds}
        unwanted = labels.isin((summaries - self.keep) | self.drop)
        for line in labels.index[labels == ""]:
            unwanted[line] = not any(map(numbers.looks_numeric, cells.loc[line].iloc[scores]))
        if unwanted.any():
            rows = listed((f"{line}: {name}" for line, name in labels[unwanted].items()), 30)
            self.notes.append(f"Dropped lines that are not scores: {rows}. Override with keep=.")
        return cells[~unwanted]

    def reason_to_drop(self, header: str, column: pd.Series) -> str | None:
        if self.is_in(header, self.keep):
            return None
        if self.is_in(header, self.drop):
            return "as asked"
        kind = layout.kind(header) or ""
        if kind in REASONS and (kind != "index" or layout.is_counter(column)):
            return REASONS[kind]
        if layout.is_text(column):
            return "text"
        if not header:
            raise ValueError("A column of scores has no header. Name it, or pass drop=''.")
        return None

    def long(
        self, cells: pd.DataFrame, names: int, task: str | None, score: str | None, repeated: str
    ) -> pd.DataFrame:
        others = [j for j in range(cells.shape[1]) if j != names]
        texts = [j for j in others if layout.is_text(cells.iloc[:, j])]
        tasks = [j for j in others if j in layout.task_columns(cells)] or texts
        values = [j for j in others if j not in texts + tasks]
        values = [j for j in values if layout.kind(cells.columns[j]) in (None, "average")]
        tasks = tasks if task is None else [layout.find_column(cells, task, "task")]
        values = values if score is None else [layout.find_column(cells, score, "score")]
        if len(tasks) != 1 or len(values) != 1:
            raise ValueError(
                "This table seems to have one row per model and task. Say which columns to use "
                f"with model=, task= and score=, from {listed(cells.columns, 20)}. "
                "If it has one row per model, drop= the column that repeats them."
            )
        self.require_known(
            map(layout.text, pd.unique(cells.iloc[:, [names, *tasks]].values.ravel()))
        )
        used = self.scored_rows(cells, names, values).iloc[:, [names, *tasks, *values]]
        self.notes.append(f"Read in long form, with model=, task= and score= {listed(used)}.")
        scores = self.parse(used.iloc[:, 2:]).iloc[:, 0]
        keys = [self.named(used.iloc[:, k].map(layout.text)) for k in (0, 1)]
        check_size(keys[0].nunique(), keys[1].nunique())
        grouped = scores.groupby(keys, sort=False)
        clashes = grouped.transform("nunique") > 1
        if clashes.any() and repeated != "mean":
            first = clashes.to_numpy().argmax()
            raise ValueError(
                f"Line {clashes.index[first]}: model {brief(keys[0][first])} has several "
                f"scores for task {brief(keys[1][first])}. Choose a model= column that tells the "
                "runs apart, or average them with repeated='mean'."
            )
        if merged := len(scores) - grouped.ngroups:
            self.notes.append(f"Merged {merged} rows that repeat a model and task, by their mean.")
        raw = grouped.mean().unstack().reindex(index=keys[0].unique(), columns=keys[1].unique())
        reasons = {name: self.reason_to_drop(name, raw[name]) for name in raw.columns}
        if unwanted := [name for name, reason in reasons.items() if reason]:
            self.notes.append(f"Dropped {listed(unwanted, 30)}: not tasks. Override with keep=.")
        raw = raw.drop(columns=unwanted)
        # An arrow may stand on the score's header, or in a column that names each row's metric.
        remarks = cells.iloc[:, [j for j in texts if j not in tasks]].loc[used.index]
        is_lower = remarks.map(lambda cell: bool(layout.DOWN.search(layout.text(cell)))).any(axis=1)
        lower = set(keys[1][is_lower.to_numpy() | bool(layout.DOWN.search(used.columns[2]))])
        return raw.rename(columns=lambda name: name + " ↓" * (name in lower))

    def named(self, labels: pd.Series) -> pd.Index:
        if blank := labels.index[labels == ""].tolist():
            self.notes.append(f"Line {listed(blank)} lacks a name, and is called '(unnamed)'.")
        return pd.Index(labels.replace("", "(unnamed)").tolist())

    def parse(self, cells: pd.DataFrame) -> pd.DataFrame:
        return numbers.parse(cells, self.decimal, self.pairs, self.notes)

    def finish(self, raw: pd.DataFrame, repeated: str) -> pd.DataFrame:
        is_empty = raw.isna().all().to_numpy() & ~raw.columns.isin(self.keep)
        if is_empty.all():
            raise ValueError("The table holds no scores: every cell is a gap.")
        if is_empty.any():
            self.notes.append(f"Dropped {listed(raw.columns[is_empty], 30)}: no scores. See keep=.")
        raw = raw.loc[:, ~is_empty]
        if repeated == "mean" and not raw.index.is_unique:
            self.notes.append(
                f"Averaged the rows of {listed(raw.index[raw.index.duplicated()].unique())}."
            )
            raw = raw.groupby(level=0, sort=False).mean()
        if gaps := int(raw.isna().to_numpy().sum()):
            self.notes.append(f"Gaps: {gaps}, in {raw.isna().any(axis=1).sum()} of the models.")
        return raw
