"""An explained ranking as a CSV, xlsx, JSON or HTML file, with the settings to repeat it.

`RankingFiles` writes all four. The rest of this file makes the parts that fill report.html.
"""

import html
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from importlib import resources
from string import Template
from typing import Any

import numpy as np
import pandas as pd

from .. import files
from ..arrays import Floats
from ..messages import Arguments, Doubt, counted, in_words
from ..rules.catalogue import BUILT_IN
from .explanation import Explanation
from .linked_rankings import STYLES, linked_rankings, models_shown
from .ranking import GAP_POLICIES, Standings

FORMAT_VERSION = 1
MODELS_AT_RADII = 20
# A spreadsheet would run these. A plain name such as +RAG is left as it is.
FORMULA = re.compile(r"\s*(=|[+@-].*[(|!])", re.DOTALL)
RANGES = (
    "A range holds 95% of a model's ranks over {:,} reweightings of the tasks. It reflects the "
    "choice of tasks, and not the noise in the scores."
)
LOWER_IS_BETTER = "A Borda score is a sum of ranks, so lower is better, and a negative part helps."
DROPPING = (
    "The last two columns say who would take the lead without the task, if anyone, and how many "
    "places one of the top {} would move at most."
)


class RankingFiles:
    """`spell` words the notes' advice, as in `in_words`. By default no options are advised."""

    def __init__(
        self,
        why: Explanation,
        title: str,
        settings: dict[str, Any],
        resamples: int,
        spell: Callable[[Arguments], str] = lambda options: "",
    ) -> None:
        self.spell = spell
        self.why, self.title, self.settings, self.resamples = why, title, settings, resamples
        self.notes = list(dict.fromkeys([*why.scores.notes, *why.notes]))
        self.doubts = [note for note in self.notes if isinstance(note, Doubt)]

    @cached_property
    def _standings(self) -> dict[str, Standings]:
        why, ways = self.why, {"weighted": self.why.weights, "plain": None}
        return {name: Standings(why.scores, weights, why.rules) for name, weights in ways.items()}

    @cached_property
    def ranking(self) -> pd.DataFrame:
        table = self.why.rankings.copy()
        if not self.resamples:
            return table
        for name, standings in self._standings.items():
            found = standings.ranking(self.resamples)
            table[[f"{name} rank low", f"{name} rank high"]] = found[["rank_low", "rank_high"]]
        return table

    @cached_property
    def tasks(self) -> pd.DataFrame:
        weights = self.why.weights.to_series().rename_axis("task").to_frame()
        return self.why.tasks if self.why.has_geometry else weights

    def writers(self) -> dict[str, Callable[[], bytes]]:
        return {"csv": self.csv, "xlsx": self.xlsx, "json": self.json, "html": self.html}

    def csv(self) -> bytes:
        names = [f"'{x}" if FORMULA.match(x) else x for x in map(str, self.ranking.index)]
        settings = [json.dumps(self.settings, ensure_ascii=False), *[""] * (len(names) - 1)]
        table = self.ranking.set_axis(names).assign(settings=settings)
        return table.to_csv(index_label="model").encode("utf-8-sig")

    def json(self) -> bytes:
        notes, doubts = self._worded(self.notes), self._worded(self.doubts)
        body: dict[str, Any] = {"settings": self.settings, "notes": notes, "doubts": doubts}
        body |= {"ranking": _records(self.ranking), "tasks": _records(self.tasks)}
        document = files.envelope("ranking", FORMAT_VERSION, body)
        return json.dumps(document, indent=1, ensure_ascii=False, default=str).encode()

    def xlsx(self) -> bytes:
        import openpyxl
        from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

        book = openpyxl.Workbook()
        book.remove(book.active)
        about = [
            *self.settings.items(),
            *(
                ("doubt" if x in self.doubts else "note", in_words(x, self.spell))
                for x in self.notes
            ),
        ]
        pages = {"Ranking": _rows(self.ranking), "Tasks": _rows(self.tasks), "Settings": about}
        for title, rows in pages.items():
            page = book.create_sheet(title)
            page.column_dimensions["A"].width = 40
            page.freeze_panes = None if rows is about else "B2"
            for i, row in enumerate(rows, start=1):
                for j, value in enumerate(row, start=1):
                    is_text = value is not None and not isinstance(value, int | float)
                    cell = page.cell(
                        i, j, ILLEGAL_CHARACTERS_RE.sub(" ", str(value)) if is_text else value
                    )
                    if is_text:  # Even if it starts with "=".
                        cell.data_type = "s"
                    if j > 1:
                        page.column_dimensions[cell.column_letter].width = 19
        book.save(stream := io.BytesIO())
        return stream.getvalue()

    def html(self) -> bytes:
        why, escape = self.why, html.escape
        moved, ranked = _movers(why.rankings), int(why.rankings["plain rank"].count())
        rows = (
            f'<tr><th scope="row">{escape(label)}</th><td>{escape(text)}</td></tr>'
            for label, text in _readable(self.settings)
        )
        command = self.settings.get("command")
        parts = {
            "title": escape(self.title),
            "banner": self._banner(),
            "assumed": escape(self._worded(why.scores.notes[:1])[0]) if why.scores.notes else "",
            "summary": escape(_summary(moved, ranked)),
            "chart": linked_rankings(models_shown(why.rankings, []), next(iter(moved.index), None)),
            "styles": STYLES.read_text(encoding="utf-8"),
            "doubts": "".join(
                f'<p class="doubt"><b>Doubt:</b> {escape(x)}</p>' for x in self._worded(self.doubts)
            ),
            "ranges": RANGES.format(self.resamples) if self.resamples else "",
            "direction": LOWER_IS_BETTER if why.rules.by == "borda" else "",
            "headline": escape(why.headline),
            "dropping": DROPPING.format(why.top) if why.has_geometry else "",
            "ranking": _table(self.with_ranges()),
            "tasks": _table(self._with_new_leaders(), bars="weight"),
            "moves": _table(_reasons(moved, **self._standings))
            if len(moved)
            else "<p>No model moved.</p>",
            "radii": self._radii(),
            "notes": "".join(
                f"<li>{escape(note)}</li>"
                for note in self._worded(x for x in self.notes if not isinstance(x, Doubt))
            ),
            "settings": "".join(rows),
            "command": f"<p>This command makes the report again:</p><pre>{escape(command)}</pre>"
            if command
            else "",
        }
        page = resources.files(__package__).joinpath("report.html").read_text(encoding="utf-8")
        return Template(page).substitute(parts).encode()

    def _worded(self, notes: Iterable[str]) -> list[str]:
        return [in_words(note, self.spell) for note in notes]

    def _banner(self) -> str:
        if not (count := self.settings.get("copies")):
            return ""
        copies, task = counted(count, "copy", "copies"), html.escape(self.settings["of"])
        return (
            '<p class="banner"><b>This is not the real ranking.</b> It shows an attack that added '
            f"{copies} of the task “{task}” to the table. Every rank and weight below includes "
            "what was added.</p>"
        )

    def _radii(self) -> str:
        why = self.why
        if not (why.has_geometry and why.space.rule.length):
            return "<p>These weights have no radius that could be varied.</p>"
        return _table(
            why.radii().dropna().head(MODELS_AT_RADII).rename(columns="r = {:.3g}".format)
        )

    def _with_new_leaders(self) -> pd.DataFrame:
        """The tasks, with the present leader's name left out so that a change stands out."""
        tasks = self.tasks.rename(columns={"leader": "new leader"})
        return tasks.replace({"new leader": {self.why.rankings.index[0]: ""}})

    def with_ranges(self) -> pd.DataFrame:
        """The ranking, with each rank's interval as one column of text."""
        table = self.ranking.copy()
        if not self.resamples:
            return table
        for place, name in ((1, "weighted"), (4, "plain")):
            ends = zip(table.pop(f"{name} rank low"), table.pop(f"{name} rank high"), strict=True)
            table.insert(
                place, f"{name} range", ["" if pd.isna(a) else f"{a:g}–{b:g}" for a, b in ends]
            )
        return table


def _rows(table: pd.DataFrame) -> list[Any]:
    flat = table.set_axis(table.index.map(str)).reset_index()
    return [list(flat.columns), *flat.astype(object).where(flat.notna(), None).to_numpy().tolist()]


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    header, *rows = _rows(table)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _table(table: pd.DataFrame, bars: str = "") -> str:
    header, *rows = _rows(table)
    longest = table[bars].max() if bars else 1

    def cell(name: str, value: Any) -> str:
        if not isinstance(value, int | float):
            return f"<td>{html.escape('' if value is None else str(value))}</td>"
        is_count = re.search("rank|move|tasks|^r =", name)
        text = (
            f"{value:g}" if is_count else f"{value:.0%}" if name == "its own" else f"{value:#.4g}"
        )
        bar = f' style="--bar:{value / longest:.1%}"' if name == bars else ""
        return f'<td class="number"{bar}>{text}</td>'

    head = "".join(f"<th>{html.escape(str(name))}</th>" for name in header)
    body = "\n".join(f"<tr>{''.join(map(cell, header, row))}</tr>" for row in rows)
    markup = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="scrolls" tabindex="0">{markup}</div>'


# The HTML report says who moved between the two rankings, and why.


TASKS_NAMED = 2  # Of those that helped a model, and of those that held it back.
ROUNDING = 1e-9  # Of the size of the scores. A smaller change is no change.


def _movers(rankings: pd.DataFrame) -> pd.DataFrame:
    """The models whose rank changed, the largest move first. A `move` up is positive."""
    ranks = rankings[["plain rank", "weighted rank"]].dropna()
    ranks = ranks.assign(move=ranks["plain rank"] - ranks["weighted rank"])
    return ranks[ranks["move"] != 0].sort_values("move", key=lambda x: -x.abs(), kind="stable")


def signed(changes: Floats, size: float) -> list[str]:
    """Changes to a score of this size, all with the decimals that give the largest three digits."""
    largest = np.abs(changes).max(initial=0)
    if largest <= ROUNDING * abs(size):
        return ["0"] * len(changes)
    decimals = max(2 - int(np.floor(np.log10(largest))), 0)
    return [f"{x:+,.{decimals}f}" if round(x, decimals) else "0" for x in changes.tolist()]


def _reasons(moved: pd.DataFrame, weighted: Standings, plain: Standings) -> pd.DataFrame:
    """For each model that moved, the tasks that helped it most and those that held it back most."""
    field, rows = plain.field, []
    tasks, places = field.table.columns.tolist(), field.table.index.get_indexer(moved.index)
    all_parts, size = (
        field.parts(weighted.weights_of(field.table.columns), places),
        field.terms.std(),
    )
    for (before, after, move), parts in zip(moved.to_numpy(), all_parts, strict=True):
        gains = field.sign * parts
        order = np.argsort(-gains, kind="stable")
        named = [*order[:TASKS_NAMED], *order[::-1][:TASKS_NAMED]]
        *texts, total = signed(np.append(parts[named], parts.sum()), size)
        said = {j: f"{tasks[j]} ({x})" for j, x in zip(named, texts, strict=True) if x != "0"}
        helped = [said[j] for j in named[:TASKS_NAMED] if j in said and gains[j] > 0]
        held = [said[j] for j in named[-TASKS_NAMED:] if j in said and gains[j] < 0]
        ranks = f"{before:g}\u00a0→\u00a0{after:g}"
        rows.append((f"{move:+g}", ranks, ", ".join(helped), ", ".join(held), total))
    columns = ["places", "rank", "helped by", "held back by", "all tasks"]
    return pd.DataFrame(rows, moved.index, columns)


def _summary(moved: pd.DataFrame, ranked: int) -> str:
    if moved.empty:
        return "No model moved: the weighted ranking is the same as the plain one."
    name, (before, after, _) = moved.index[0], moved.iloc[0]
    return (
        f"The weights change the rank of {len(moved):,} of the {counted(ranked, 'ranked model')}. "
        f"The largest move is that of {name}, from {before:g} to {after:g}."
    )


# The HTML report ends with the settings, in words that need no knowledge of Python.


AGGREGATE_TITLES = {
    "mean": "the mean score",
    "borda": "the sum of a model's ranks on the tasks (Borda count), so a lower score is better",
    "win_rate": "the share of its duels that a model wins",
    "percentile": "the mean percentile",
    "g_factor": "the general factor",
}
TIE_TITLES = {"average": "average", "min": "best", "max": "worst"}
LABELS = {
    "table": "Table",
    "by": "Ranked by",
    "ties": "Ties",
    "gaps": "Gaps",
    "bounds": "Possible scores",
    "chance": "Chance levels",
    "missing_tasks": "Weights of lost tasks",
    "rule": "Tasks weighed by",
    "r": "Radius or other length",
    "groups": "Groups of tasks",
    "errors": "Standard errors",
    "tol": "Error accepted in a weight",
    "samples": "Samples",
    "seed": "Seed",
    "copies": "Copies added",
    "of": "Task that was copied",
    "noise": "Noise in each copy",
    "version": "Version of cloneviz",
}
READING_LABELS = {
    "model": "Models' names from",
    "task": "Tasks' names from",
    "score": "Scores from",
    "keep": "Counted",
    "drop": "Left out",
    "lower_is_better": "Lower is better",
    "missing": "Cells that mean a gap",
    "pairs": "Cells with two numbers",
    "repeated": "Rows with one name",
    "transpose": "Rows are tasks",
    "header": "Header line",
    "sep": "Separator",
    "decimal": "Decimal mark",
}


def _readable(settings: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A label and a text for each setting that has a value. The command is not among them."""
    given = {name: x for name, x in settings.items() if x is not None}
    if given.get("missing_tasks") == "refuse":  # Since there is a ranking, no task was lost.
        del given["missing_tasks"]
    rows = [(label, _meaning(name, given[name])) for name, label in LABELS.items() if name in given]
    for name, value in given.get("reading", {}).items():
        rows.append(
            (READING_LABELS.get(name, name.replace("_", " ").capitalize()), setting_as_text(value))
        )
    return rows


def _meaning(name: str, value: Any) -> str:
    match name:
        case "by":
            return AGGREGATE_TITLES[value]
        case "ties":
            return f"models with equal scores share the {TIE_TITLES[value]} of their ranks"
        case "gaps":
            return GAP_POLICIES[value]
        case "bounds" if isinstance(value, str):
            return "each task's own range"
        case "bounds":
            return "from {:g} to {:g}".format(*value)
        case "missing_tasks":
            return "left out"
        case "rule" if value in BUILT_IN:
            return f"{BUILT_IN[value].title} ({value})"
        case "groups" | "errors":
            return "used" if value else "not used"
        case "noise":
            return f"{value:g} standard deviations"
    return setting_as_text(value)


def setting_as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {setting_as_text(x)}" for key, x in value.items())
    if isinstance(value, list | tuple | set):
        return ", ".join(map(setting_as_text, value)) or "none"
    return str(value)
