"""Telling a table's tasks and models from its averages, ranks, sizes and other details.

An ordinary word in a name never drops anything by itself. The values have to agree with it.
"""

import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints
from ...messages import Advice, Doubt, brief, listed
from . import words
from .layout import Body
from .plan import Layout, Role, rough_table

OFF_LEVEL, OFF_SCALE = 3, 8  # How many times larger or smaller than the scores a detail may be.
FOLLOWS = 0.7  # The correlation with the tasks' mean from which a column may summarise them.
ROWS_SAMPLED = 400
AVERAGE, RANK, DETAIL = "an average", "a rank", "a size, a count or another detail"

WIDEST = 200  # With more columns than this, only a mean of all the others is looked for.
CHANCE = 0.01  # Of one false find in a table.

MOST_DOUBTS = 4
TEXT, MIXED = "text, not scores", "is mostly text, but holds numbers too"
STATISTIC = re.compile(
    r"(?P<mean>(overall|average|avg|mean)( score)?|平均分?)"
    r"|(?P<sum>total|sum|总分)|(?P<median>median)"
    r"|(?P<max>max(imum)?)|(?P<min>min(imum)?)|(?P<std>std\w*( dev\w*)?|standard (dev|err)\w*)"
)

Roles = tuple[Role, ...]
Verdict = tuple[str, str]  # Why it is left out, and why there is a doubt. Either may be empty.
Verdicts = dict[int, Verdict]


def find_roles(body: Body, layout: Layout, table: Floats) -> tuple[Roles, Roles, list[str]]:
    """The roles of the models and of the tasks, and the doubts about them."""
    models, tasks, _, _ = layout.places(body.grid)
    is_word = rough_table(body.grid, layout, body.grid.is_word) > 0
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # About empty columns.
        if layout.form == "transposed":
            of_models, of_tasks = _screen(models, tasks, table.T, is_word.T, layout.form)
        else:
            of_tasks, of_models = _screen(tasks, models, table, is_word, layout.form)
    model_roles, model_doubts = _as_roles(models, of_models)
    task_roles, task_doubts = _as_roles(tasks, of_tasks)
    return model_roles, task_roles, model_doubts + task_doubts


def _screen(
    columns: list[str], rows: list[str], values: Floats, is_word: Bools, form: str
) -> tuple[Verdicts, Verdicts]:
    """The verdicts on the columns and on the rows, as they stand in the file."""
    is_number = ~np.isnan(values)
    has_number = is_number.any(axis=1)
    text_cells, numbers = is_word[has_number].sum(axis=0), is_number.sum(axis=0)
    is_text = (text_cells > numbers) & (form != "long")
    of_columns: Verdicts = {}
    for j in np.flatnonzero(is_text).tolist():
        is_mixed = 4 * numbers[j] >= text_cells[j] and not words.is_detail(columns[j])
        of_columns[j] = TEXT, MIXED if is_mixed else ""
    of_rows: Verdicts = {}
    for k in np.flatnonzero(~is_number[:, ~is_text].any(axis=1)).tolist():
        has_words = is_word[k, ~is_text].any() and np.count_nonzero(~is_text) > 1
        if rows[k] == "(unnamed)" or (has_words and form != "long"):
            of_rows[k] = "a line with no numbers", ""

    def block() -> pd.DataFrame:
        return pd.DataFrame(values).drop(index=list(of_rows), columns=list(of_columns))

    # In long form a name under Dataset is a task, whatever it is called, unless it is a summary.
    if form == "transposed":
        of_rows |= Screen(rows, block().T, are_rows=True).verdicts()
    else:
        of_rows |= _summary_rows(rows, block())
    if form == "long":
        of_columns |= _summary_rows(columns, block().T)
    else:
        of_columns |= Screen(columns, block(), are_models=form == "transposed").verdicts()
    return of_columns, of_rows


def _summary_rows(names: list[str], table: pd.DataFrame) -> Verdicts:
    """The rows that are named like a statistic of the others, and that are that statistic."""
    likely = (k for k in table.index if STATISTIC.search(names[k].lower()))
    found = {k: STATISTIC.fullmatch(words.core(names[k])) for k in likely}
    named = {k: match.lastgroup for k, match in found.items() if match}
    verdicts: Verdicts = {}
    rest = table.drop(index=list(named))
    for k, statistic in named.items():
        own, options = table.loc[k], ["sum", "mean"] if statistic == "sum" else [statistic]
        # A published mean is rounded, and may be weighted. A largest score is neither.
        slack, share = (0, 1) if statistic in ("max", "min") else (0.02, 0.6)
        fits = [np.isclose(own, rest.agg(x), rtol=slack)[own.notna()].mean() for x in options]
        shares_no_task = not (own.notna() & rest.notna().any()).any()
        if statistic == "std" or shares_no_task or max(fits) >= share:
            verdicts[k] = "a summary of the others", ""
        elif statistic in ("mean", "sum"):
            verdicts[k] = "", "is named like a summary of the others, but its values are not one"
    return verdicts


def _as_roles(names: list[str], verdicts: Verdicts) -> tuple[Roles, list[str]]:
    roles = tuple(Role(name, verdicts.get(k, ("", ""))[0]) for k, name in enumerate(names))
    doubted = [(names[k], left_out, why) for k, (left_out, why) in sorted(verdicts.items()) if why]
    doubts: list[str] = []
    for name, left_out, why in doubted[:MOST_DOUBTS]:
        said = f"{brief(name)} {why}. It is {'left out' if left_out else 'counted'}."
        count = {"keep": name, "missing": ...} if why == MIXED else {"keep": name}
        advice = Advice("To count it", count), Advice("To leave it out", {"drop": name})
        doubts.append(Doubt(said, *advice, kind="role", subjects=[name]))
    if rest := [name for name, _, _ in doubted[MOST_DOUBTS:]]:
        settle = Advice("To settle them", {"keep": ..., "drop": ...})
        said = f"There are similar doubts about {listed(rest, 30)}."
        doubts.append(Doubt(said, settle, kind="role", subjects=rest))
    return roles, doubts


def _is_wholly_a_summary(core: str) -> bool:
    return bool(words.CERTAIN_SUMMARY.fullmatch(core) or words.LIKELY_SUMMARY.fullmatch(core))


class Screen:
    """Compares each column of a table with those whose names suggest nothing in particular."""

    def __init__(
        self,
        names: list[str],
        table: pd.DataFrame,
        are_models: bool = False,
        are_rows: bool = False,
    ) -> None:
        self.names, self.are_models, self.are_rows = names, are_models, are_rows
        self.table = table.iloc[:: len(table) // ROWS_SAMPLED + 1]
        self.rows = len(table)
        self.is_whole = ((table % 1 == 0) | table.isna()).all()
        self.levels, self.sizes = self.table.abs().median(), table.abs().max()
        self.cores = {j: words.core(names[j]) for j in table}
        self.suspects = {j for j in table if self._is_suspect(j)}
        self.ordinary = [j for j in table if j not in self.suspects]

    def _is_suspect(self, j: int) -> bool:
        patterns = (words.SPREAD, words.RANK, words.INDEX)
        is_named = any(pattern.fullmatch(self.cores[j]) for pattern in patterns)
        is_named = is_named or self.names[j].startswith(("Δ", "∆", "#"))
        is_summary = self._is_named_like_a_summary(j)
        return is_named or is_summary or words.is_detail(self.names[j]) or self._is_resource(j)

    def _is_resource(self, j: int) -> bool:
        return words.is_cost(self.names[j]) or bool(words.SPEED.search(self.cores[j]))

    def verdicts(self) -> Verdicts:
        found = {j: verdict for j in self.suspects if any(verdict := self._by_name(j))}
        resources = [j for j in self.suspects if j not in found and self._is_resource(j)]
        # If most of the columns are times, then the table is about speed, and they are its tasks.
        if self.ordinary and (len(resources) <= len(self.ordinary) or len(resources) < 3):
            for j in resources:
                has_arrow = words.task_name(self.names[j]) != self.names[j]
                found[j] = ("", "is a speed or a cost") if has_arrow else ("a speed or a cost", "")
        left_out = {j for j, (reason, _) in found.items() if reason}
        return self._by_values([j for j in self.table if j not in left_out]) | found

    def _by_name(self, j: int) -> Verdict:
        name, core, column = self.names[j], self.cores[j], self.table[j].dropna()
        if words.SPREAD.fullmatch(core):
            return "a spread", ""
        if words.SIZE.fullmatch(core) or name.startswith(("Δ", "∆")):
            return DETAIL, ""
        could_be_ranks = self.is_whole[j] or column.between(1, self.rows).all()
        is_ordering = "rank" in core and (column == column.rank(method="min")).all()
        if is_ordering or (words.RANK.fullmatch(core) and could_be_ranks):
            return RANK, ""
        is_counted_off = column.is_monotonic_increasing or core.startswith("unnamed")
        if words.INDEX.fullmatch(core) and self.is_whole[j] and is_counted_off:
            return "an index", ""
        is_probable = bool(words.PROBABLY_DETAIL.fullmatch(core)) or name.startswith("#")
        return self._as_detail(j, is_probable) if is_probable or words.is_detail(name) else ("", "")

    def _as_detail(self, j: int, is_probable: bool) -> Verdict:
        """The more ordinary a name is, the more its values must differ before it is left out."""
        unsure = "", "is named like a detail of the models, but its values could be scores"
        if not self.ordinary:
            return unsure if is_probable else ("", "")
        column, scores = self.table[j], self.table[self.ordinary]
        levels, largest = self.levels[self.ordinary], self.sizes[self.ordinary].max()
        full_marks = next((x for x in (1, 100) if largest <= x), OFF_SCALE * largest)
        if self.sizes[j] > full_marks or column.min() < 0 <= scores.min().min():
            return DETAIL, ""
        is_off = not levels.min() / OFF_LEVEL <= self.levels[j] <= levels.max() * OFF_LEVEL
        is_count = self.is_whole[j] and self.is_whole[self.ordinary].mean() < 0.5
        # A task that every model solves, or fails, is constant too.
        is_constant = column.nunique() == 1 and self.sizes[j] not in (0, full_marks)
        if (is_count and (is_off or is_constant)) or (is_probable and (is_off or is_count)):
            return DETAIL, ""
        may_have_fractions = self.cores[j] in ("size", "cost", "price", "time")
        is_mixed = is_off or may_have_fractions or (is_probable and self.is_whole[j])
        return unsure if is_mixed else ("", "")

    def _by_values(self, columns: list[int]) -> Verdicts:
        """Find the averages among these columns, and then what does not fit with them."""
        found: Verdicts = {}
        exact = _find_averages(self.table[columns].to_numpy())
        averaged: set[int] = set()
        for k, j in enumerate(columns):
            members = [columns[i] for i in exact[k].members] if k in exact else []
            is_clear = k in exact and exact[k].is_beyond_chance
            is_of_all = len(members) > 2 and set(self.ordinary) <= {j, *members}
            if j in self.suspects and self._is_named_like_a_summary(j):
                found[j] = (AVERAGE, "") if members else self._inexact_summary(j, columns)
            elif is_clear and is_of_all and not self.are_models:
                found[j] = AVERAGE, ""
            elif is_clear:
                found[j] = "", f"is the mean of {listed((self.names[i] for i in members), 4)}"
            if found.get(j) == (AVERAGE, ""):
                averaged |= set(members)
        if self.are_rows:  # Among many tasks, some have scales of their own.
            return found
        usual = self.sizes[sorted(averaged) or self.ordinary].median()
        has_fractions = self.is_whole[sorted(averaged) or self.ordinary].mean() <= 0.5
        for j in (j for j in columns if j not in found and j not in averaged):
            is_huge, is_tiny = self.sizes[j] > OFF_SCALE * usual, 0 < 40 * self.sizes[j] < usual
            is_metric = words.HIGHER_METRIC.search(self.cores[j]) or "score" in self.cores[j]
            if averaged and (is_huge or is_tiny):
                found[j] = "off the scale of the tasks that the table's own average takes", ""
            elif averaged and re.search(r"\b(cost|price)\b", self.cores[j]):
                found[j] = "", "is named like a cost, and the table's own average leaves it out"
            elif is_huge and self.is_whole[j] and has_fractions and not is_metric:
                found[j] = "", "holds large whole numbers, as a count would"
        return found

    def _is_named_like_a_summary(self, j: int) -> bool:
        core = self.cores[j]
        if core == "score" and words.plain(words.task_name(self.names[j])) != core:
            return False  # Such as "Score (MMLU)".
        return _is_wholly_a_summary(core) or bool(words.SUMMARY_WORD.search(core))

    def _inexact_summary(self, j: int, columns: list[int]) -> Verdict:
        """A published average may be weighted, or may take in tasks that are not shown."""
        others = [k for k in columns if not self._is_named_like_a_summary(k)]
        if not others:  # Then these columns are all that the table has, so they are its tasks.
            return "", ""
        core, column, mean = self.cores[j], self.table[j], self.table[others].mean(axis=1)
        if not _is_wholly_a_summary(core):
            # Such as "Total-Text" among tasks, or "Mean Teacher" among models.
            return "", "" if self.are_models else "is named like an average, but is not one"
        closest = self.table[others].sub(mean, axis=0).abs().mean().min()
        is_central = (column - mean).abs().mean() < closest / 2
        is_sum = np.allclose(column, mean * len(others), rtol=0.01)
        if is_central or is_sum:
            return AVERAGE, ""
        unsure = "is named like an average, but its values do not follow the others"
        if self.are_models:
            return "", unsure
        follows = abs(column.corr(mean)) > FOLLOWS or bool(self._as_detail(j, True)[0])
        if words.CERTAIN_SUMMARY.fullmatch(core):
            # A win rate comes from ranks, so it need not follow the mean.
            return AVERAGE, "" if follows or self.rows < 5 or "win" in core else unsure
        is_between = column.between(self.table[others].min(axis=1), self.table[others].max(axis=1))
        return (AVERAGE, "") if follows or is_between.all() else ("", unsure)


# The functions below go by the values alone, and find columns that are the mean of other columns.


class Average(NamedTuple):
    members: Ints
    is_beyond_chance: bool


def _find_averages(values: Floats) -> dict[int, Average]:
    """By column. Each is the mean of its members to within their rounding, in nearly every row."""
    values = values[:: len(values) // ROWS_SAMPLED + 1]
    columns = np.flatnonzero(np.isnan(values).mean(axis=0) <= 0.5)
    values = values[:, columns]
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < 2 or len(columns) < 3:
        return {}
    units = _units(values)
    found: dict[int, Average] = {}
    for j, members in _candidates(values, units):
        off = np.abs(values[:, members].mean(axis=1) - values[:, j])
        off = np.quantile(off, 0.9, method="higher")  # A published average may have a typo.
        # Near copies of one task are each close to their mean too, but as close to each other.
        variety = np.median(values[:, members].std(axis=1))
        if off <= 0.51 * (units[j] + units[members].mean()) and variety > 3 * off and variety > 0:
            odds = min((2 * off + units[j]) / (2 * variety), 1) ** len(np.unique(values[:, j]))
            is_clear = odds * len(columns) ** 3 / 6 < CHANCE
            if columns[j] not in found or len(members) > len(found[columns[j]].members):
                found[int(columns[j])] = Average(columns[members], bool(is_clear))
    return found


def _units(values: Floats) -> Floats:
    """The last decimal place that each column uses."""
    units = np.full(values.shape[1], 1e-6)
    for places in range(5, -1, -1):
        units[(np.abs(values.round(places) - values) < 1e-9).all(axis=0)] = 10.0**-places
    return units


def _candidates(values: Floats, units: Floats) -> Iterator[tuple[int, Ints]]:
    """Members that fit the first rows: all the others, a run of neighbours, or by regression."""
    (rows, n), probe, slack = values.shape, values[:3], 0.51 * (units + units.max())
    rest = (probe.sum(axis=1, keepdims=True) - probe) / (n - 1)
    for j in np.flatnonzero((np.abs(rest - probe) <= slack).all(axis=0))[:20].tolist():
        yield j, np.delete(np.arange(n), j)
    if n > WIDEST:
        return
    start, stop = np.triu_indices(n + 1, 2)
    sums = np.pad(probe, ((0, 0), (1, 0))).cumsum(axis=1)
    means = (sums[:, stop] - sums[:, start]) / (stop - start)
    for j in range(n):
        off = np.abs(means - probe[:, j, None]).max(axis=0)
        fits = np.flatnonzero((off <= slack[j]) & ((j < start) | (j >= stop)))
        yield from ((j, np.arange(start[k], stop[k])) for k in fits[off[fits].argsort()[:10]])
    if rows > n + 2:
        scaled = values / max(np.abs(values).max(), 1e-300)
        inverse = np.linalg.inv(scaled.T @ scaled + 1e-11 * rows * np.eye(n))
        for j, slopes in enumerate(-inverse / inverse.diagonal()[:, None]):
            if len(members := np.flatnonzero(slopes > slopes.max() / 2)) > 1:
                yield j, members[members != j]
