"""Which of a table's candidates are no task or no model: text, averages, ranks, errors, details."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats
from ...messages import Advice, Note, brief, listed
from . import words
from .options import Options
from .words import core, plain

AVERAGE, RANK, ERROR = "an average", "a rank", "a standard error"
ROWS_SAMPLED = 500  # More rows prove no more.
WIDEST = 300  # In a wider table we do not try every run of neighbours for an average.
CHANCE = 0.001  # That any column of a tidy table fits an average by luck.
STATISTICS = {"sum": 0.02, "median": 0.02, "std": 0.02, "max": 0, "min": 0}  # With their rounding.
FOLLOWS = 0.3  # A rank correlation with the other tasks.


def agreement(values: pd.DataFrame, reference: pd.DataFrame) -> pd.Series:
    """Each column's rank correlation with the total of the reference's other columns."""

    def standard(table: pd.DataFrame) -> pd.DataFrame:
        ranks = table.iloc[:: len(table) // ROWS_SAMPLED + 1].rank()
        return ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0)

    own = standard(values)
    rest = own if reference is values else standard(reference)
    totals = rest.reindex(columns=own.columns, fill_value=0).rsub(rest.sum(axis=1), axis=0)
    return (own * totals).mean() / totals.std(ddof=0).clip(lower=1e-9)


class Roles:
    """The verdicts on the columns of `values`, which are all the tasks or all the models.

    `left_out` has the reason for each that does not count, and `doubted` the reason for each that
    we must ask about. `error_of` leads from a task to the column with its standard errors.
    """

    def __init__(self, names: list[str], values: Floats, is_word: Bools, options: Options) -> None:
        self.names, self.options = names, options
        self.look_at(values)
        self.left_out = {j: "as asked" for j, name in enumerate(names) if options.drops(name)}
        self.doubted: dict[int, str] = {}
        self.error_of: dict[int, int] = {}
        self.words, self.numbers = is_word.sum(axis=0), (~np.isnan(values)).sum(axis=0)
        self.is_numeric = (self.words == 0) & (self.numbers > 0)

    def look_at(self, values: Floats) -> None:
        """Go on with these rows, once others have turned out not to count."""
        self.values = pd.DataFrame(values[:: len(values) // ROWS_SAMPLED + 1])

    @property
    def kept(self) -> list[int]:
        return [j for j in range(len(self.names)) if j not in self.left_out]

    @property
    def trusted(self) -> list[int]:
        return [j for j in self.kept if j not in self.doubted]

    def _open(self) -> Iterator[tuple[int, str]]:
        """Those about which neither the user nor we have spoken yet."""
        return ((j, self.names[j]) for j in self.trusted if not self.options.keeps(self.names[j]))

    def questions(self) -> list[Note]:
        by_reason: dict[str, list[str]] = {}
        for j, reason in sorted(self.doubted.items()):
            by_reason.setdefault(reason, []).append(self.names[j])
        # A few are asked about one by one, since their answers may differ.
        groups = [(x, [y]) for x, names in by_reason.items() for y in names if len(names) <= 4]
        groups += [(reason, names) for reason, names in by_reason.items() if len(names) > 4]
        return [_keep_or_drop(reason, list(dict.fromkeys(names))) for reason, names in groups]

    def notes(self) -> list[Note]:
        notes = []
        for reason in dict.fromkeys(self.left_out.values()):
            names = [self.names[j] for j in self.left_out if self.left_out[j] == reason]
            advice = [] if reason == "text" else [Advice("To count that", {"keep": names})]
            said = f"Left out {listed(names, 30)}: {reason}."
            notes.append(Note(said, *advice, kind="dropped", subjects=names))
        return notes

    def leave_out_text(self, are_rows: bool) -> None:
        """Among columns, text is to be expected. A row of it may be a second table's header."""
        for j, name in self._open():
            if self.words[j] <= self.numbers[j]:
                continue
            is_mixed = 4 * self.numbers[j] >= self.words[j] and not _is_detail(name)
            if are_rows and not self.numbers[j] and name and not _is_detail(name):
                self.doubted[j] = "has words in place of scores, as a second table's header would"
            elif is_mixed and not are_rows:
                self.doubted[j] = "holds more words than numbers"
            elif not (are_rows and is_mixed):
                self.left_out[j] = "text"

    def leave_out_spreads(self) -> None:
        """A spread is named after its task, as "Maths SE" is, or stands right beside it."""
        place = {plain(words.task_name(name)): j for j, name in enumerate(self.names)}
        for j, name in self._open():
            if words.BOUND.search(plain(name)):
                self.left_out[j] = "a spread"
                continue
            for pattern in (words.STANDARD_ERROR, words.OTHER_SPREAD):
                if not (found := pattern.search(plain(name))):
                    continue
                rest = " ".join(pattern.sub("", plain(words.task_name(name))).split())
                partner = place.get(rest, place.get(f"{rest} mean")) if rest else j - 1
                is_certain = "err" in found[0] or "dev" in found[0] or "95" in found[0]
                if not (is_certain or (rest and partner is not None)):
                    if not rest:
                        self.doubted[j] = "may be the spread of another column"
                    continue
                is_error = pattern is words.STANDARD_ERROR
                self.left_out[j] = ERROR if is_error else "a spread"
                if is_error and partner is not None:
                    self.error_of[partner] = j
                break

    def leave_out_details(self) -> None:
        for j, name in self._open():
            stem = re.sub(r"[ _](diff|delta|change)$", "", name, flags=re.IGNORECASE)
            is_change = name.startswith(("Δ", "∆")) or (stem != name and stem in self.names)
            if words.SIZE.fullmatch(core(name)) or is_change:
                self.left_out[j] = "a detail of the models"
            elif words.RANK.fullmatch(core(name)) and self._is_whole(j) and len(self.kept) > 1:
                self.left_out[j] = RANK
            elif words.INDEX.fullmatch(core(name)) and self._is_index(j):
                self.left_out[j] = "an index"
            elif not name:
                self.doubted[j] = "has no name"

    def _is_whole(self, j: int) -> bool:
        return bool((self.values[j].dropna() % 1 == 0).all())

    def _is_index(self, j: int) -> bool:
        """Pandas calls a saved index "Unnamed: 0", and that one may have been sorted since."""
        is_counted_off = self.values[j].dropna().is_monotonic_increasing
        return self._is_whole(j) and (is_counted_off or core(self.names[j]).startswith("unnamed"))

    def leave_out_averages(self, are_tasks: bool) -> None:
        """Among models, only the values can show one. "Average" may be the name of a method."""
        named = [j for j, name in self._open() if words.PERHAPS_SUMMARY.search(core(name))]
        candidates = [j for j, _ in self._open()] if are_tasks else named
        ordinary = [j for j in self.trusted if j not in named and not _is_resource(self.names[j])]
        if not candidates or all(words.PERHAPS_COUNT.search(self.names[j]) for j in ordinary):
            return
        found = _means(self.values[sorted({*ordinary, *named})], self.values[ordinary], named)
        for j in candidates:
            members = found.get(j, [])
            if members and (j in named or (len(members) > 2 and set(ordinary) <= {j, *members})):
                self.left_out[j] = AVERAGE
            elif members:
                self.doubted[j] = f"is the mean of {listed((self.names[k] for k in members), 4)}"
            elif j in named:
                self._judge_summary(j, self.values[ordinary], are_tasks)

    def _judge_summary(self, j: int, others: pd.DataFrame, is_task: bool) -> None:
        """For one that is named like a summary, but is not the plain mean of the others."""
        name, column = core(self.names[j]), self.values[j].dropna()
        others = others.loc[column.index]
        statistic = {"total": "sum", "best": "max"}.get(name, name)
        can_be_checked = statistic in STATISTICS and others.shape[1] > 2
        if can_be_checked and np.allclose(
            column, others.agg(statistic, axis=1), rtol=STATISTICS[statistic]
        ):
            self.left_out[j] = "a summary of the others"
            return
        # A published average may be weighted, or may take in tasks that are not shown.
        lies_within = column.between(others.min(axis=1), others.max(axis=1)).mean() > 0.8
        follows = agreement(column.to_frame(), others).iloc[0] > FOLLOWS
        if is_task and words.AVERAGE.fullmatch(name) and (lies_within or follows or "win" in name):
            self.left_out[j] = AVERAGE
            return
        # "Mean Teacher" is a name, and so is a model called Max, but "Mean Rank" is not.
        has_no_own_word = all(
            words.PERHAPS_SUMMARY.search(word) or _names_a_score(word) or word == "rank"
            for word in name.split()
        )
        if is_task:
            is_suspect = has_no_own_word or _is_central(column, others)
        else:
            is_suspect = has_no_own_word and name not in ("max", "min", "median", "final")
        if is_suspect:
            self.doubted[j] = "is named like a summary, but its values do not prove it"

    def doubt_the_odd_ones(self) -> None:
        """Any arrow or name of a score says that a column is a task."""
        resources = [j for j, name in self._open() if _is_resource(name) and not words.arrow(name)]
        details = [j for j, name in self._open() if _is_detail(name)]
        ordinary = [j for j in self.trusted if j not in resources + details]
        if not ordinary:  # Then the table is about such things.
            return
        self.doubted |= dict.fromkeys(resources, "is a speed or a cost")
        values, usual = self.values[self.trusted], self.values[ordinary]
        sizes, levels = values.abs().max(), values.abs().median()
        is_whole = ((values % 1 == 0) | values.isna()).all()
        is_count = is_whole & (is_whole[ordinary].mean() <= 0.5)
        largest = sizes[ordinary].quantile(0.75, "lower")
        full_marks = next((x for x in (1, 100) if largest <= x), np.inf)
        is_unrelated = ~(agreement(values, usual).abs() > FOLLOWS)
        # Without a telling name, it takes a scale far beyond the others to raise a question.
        is_odd = (sizes > 1.5 * full_marks) & (is_count | (is_unrelated & (len(values) > 4)))
        is_odd.loc[details] = (
            (sizes > full_marks)
            | ~levels.between(levels[ordinary].min() / 3, 3 * levels[ordinary].max())
            | ((values.min() < 0) & (usual.min().min() >= 0))
            | (is_unrelated & (is_count | (values.nunique() == 1) | (len(values) > 7)))
        )[details]
        for j, name in self._open():
            is_tally = is_count[j] and words.PERHAPS_COUNT.search(name)
            is_tally = is_tally or plain(name).startswith("sum of ")
            if (is_tally or (is_odd[j] and not _names_a_score(name))) and not words.arrow(name):
                self.doubted[j] = "may be no score, since its values are unlike the rest"


def _keep_or_drop(reason: str, names: list[str]) -> Note:
    given = names if len(names) > 1 else names[0]
    subject = f"Each of {listed(names)}" if len(names) > 1 else brief(given)
    answers = Advice("To count it", {"keep": given}), Advice("To leave it out", {"drop": given})
    return Note(f"{subject} {reason}.", *answers, subjects=names)


def _is_detail(name: str) -> bool:
    is_named = words.PERHAPS_DETAIL.search(core(name)) or words.SIZE.fullmatch(core(name))
    return bool(is_named or words.PERHAPS_COUNT.search(name))


def _is_resource(name: str) -> bool:
    return bool(words.RESOURCE.search(name.replace("_", " "))) and not words.HIGHER_METRIC.search(
        plain(name)
    )


def _names_a_score(name: str) -> bool:
    patterns = (words.HIGHER_METRIC, words.LOWER_METRIC, re.compile(r"\b(score|loss|error)\b"))
    return any(pattern.search(plain(name)) for pattern in patterns)


def _is_central(column: pd.Series, others: pd.DataFrame) -> bool:
    """Whether the column is far closer to the others' mean than any of them is."""
    mean = others.mean(axis=1)
    return bool((column - mean).abs().mean() < others.sub(mean, axis=0).abs().mean().min() / 3)


def _means(table: pd.DataFrame, ordinary: pd.DataFrame, named: list[int]) -> dict[int, list[int]]:
    """The columns that are the mean of others to within their rounding, each with those others.

    We try all the ordinary columns, and every run of neighbours. Unless a column is `named` like an
    average, it must fit so well that chance cannot explain it.
    """
    units = pd.Series(1e-6, table.columns)  # The last decimal place that each column uses.
    for places in range(5, -1, -1):
        units[~((table.round(places) - table).abs() > 1e-9).any()] = 10.0**-places
    tries = table.shape[1] ** 3 / 6
    found: dict[int, list[int]] = {}
    for j, members in _likely_means(table, ordinary, units):
        off = (table[members].mean(axis=1) - table[j]).abs()
        off = off.quantile(0.9, "higher")  # A published average may have a typo.
        # Near copies of one task are each close to their mean too, but as close to each other.
        variety = table[members].std(axis=1, ddof=0).median()
        if off <= 0.51 * (units[j] + units[members].mean()) and variety > 3 * off:
            odds = min((2 * off + units[j]) / (2 * variety), 1) ** table[j].nunique()
            if (j in named or odds * tries < CHANCE) and len(members) > len(found.get(j, [])):
                found[j] = members
    return found


def _likely_means(
    table: pd.DataFrame, ordinary: pd.DataFrame, units: pd.Series
) -> Iterator[tuple[int, list[int]]]:
    """The columns and members that fit on the three fullest rows."""
    probe = table.loc[table.count(axis=1).nlargest(3).index]
    slack, own = (
        0.51 * (units + units.max()),
        ordinary.loc[probe.index].reindex(columns=table.columns),
    )
    rest = own.fillna(0).rsub(own.sum(axis=1), axis=0) / own.notna().rsub(own.count(axis=1), axis=0)
    for j in table.columns[~((rest - probe).abs() > slack).any() & probe.notna().any()][:20]:
        yield j, [k for k in ordinary if k != j]
    if table.shape[1] > WIDEST:
        return
    start, stop = np.triu_indices(table.shape[1] + 1, 2)
    sums = np.pad(probe.fillna(0).to_numpy(), ((0, 0), (1, 0))).cumsum(axis=1)
    means = (sums[:, stop] - sums[:, start]) / (stop - start)
    for place, j in enumerate(table):
        off = np.abs(means - probe[[j]].to_numpy()).max(axis=0)
        fits = np.flatnonzero((off <= slack[j]) & ((place < start) | (place >= stop)))
        for k in fits[off[fits].argsort()[:5]]:
            yield j, table.columns[start[k] : stop[k]].tolist()
