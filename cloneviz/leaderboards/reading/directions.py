"""Which way is better on each task. An arrow decides, and so does a metric such as WER."""

import re

import pandas as pd

from ...messages import Advice, Note, brief, listed
from . import words
from .options import Options, is_among
from .roles import AVERAGE, FOLLOWS, RANK, WIDEST, Roles, agreement
from .words import plain

ENOUGH_MODELS, FEW_MODELS = 8, 5  # With fewer than the second, any order could well be chance.
PLAINLY = 0.7  # A rank correlation that leaves little room for chance.


def find_directions(
    tasks: Roles, captions: list[str], surroundings: dict[str, str], options: Options
) -> tuple[set[int], list[Note]]:
    """The tasks on which lower is better, and the one question about all those that are unclear."""
    names, kept = tasks.names, tasks.kept
    texts = {j: f"{names[j]} {captions[j]}" for j in kept}
    switched = {j: options.switches[names[j]] for j in kept if names[j] in options.switches}
    is_negated = (tasks.values.max() <= 0) & (tasks.values.min() < 0)
    if options.lower_is_better is None:
        signs = {
            j: words.arrow(texts[j]) or (1 if is_negated[j] else _metric(texts[j])) for j in kept
        }
    else:
        flips = {
            j: options.lower_is_better is True or is_among(names[j], options.flipped) for j in kept
        }
        signs = {j: -1 if flips[j] else 1 for j in kept}
    signs |= {j: -1 if is_lower else 1 for j, is_lower in switched.items()}
    lower = {j for j in kept if signs[j] < 0}
    if options.lower_is_better is not None:
        return lower, []

    suspects = _by_names(tasks, texts, signs) | _by_values(tasks, texts, signs)
    suspects |= {
        j: "its scores are negative, and may be flipped already" for j in lower if is_negated[j]
    }
    unstated = [j for j in tasks.trusted if not signs[j]]
    if not any(words.arrow(texts[j]) < 0 for j in kept):  # Or else such a text explains the arrows.
        averages = " ".join(names[j] for j, why in tasks.left_out.items() if why == AVERAGE)
        if hint := _hint(surroundings | {"the average's header": averages}, bool(lower)):
            suspects = dict.fromkeys(unstated, hint) | suspects
    suspects = {j: reason for j, reason in sorted(suspects.items()) if j not in switched}
    if not suspects:
        return lower, []

    def answer(flipped: set[int]) -> dict[str, bool | list[str]]:
        chosen = list(dict.fromkeys(names[j] for j in sorted(flipped)))
        return {"lower_is_better": True if flipped == set(kept) else chosen or False}

    sentences = [
        f"Which way is better on {listed((names[j] for j in suspects if suspects[j] == why), 4)} "
        f"is unclear: {why}."
        for why in dict.fromkeys(suspects.values())
    ]
    asked = Note(
        " ".join(sentences),
        Advice("If lower is better there", answer(lower | set(suspects))),
        Advice("If higher is", answer(lower - set(suspects))),
        subjects=[names[j] for j in suspects],
    )
    return lower, [asked]


def _metric(text: str) -> int:
    """−1 if the text names an error, 1 if it names a score, and 0 if it names both or neither."""
    text = plain(text)
    is_higher = bool(words.HIGHER_METRIC.search(text) or words.SPEED.search(text))
    if words.LOWER_METRIC.search(text):
        return is_higher - 1
    return int(is_higher and not words.PERHAPS_LOWER.search(text))


def _oriented(tasks: Roles, signs: dict[int, int], columns: list[int]) -> pd.DataFrame:
    return tasks.values[columns] * [signs[j] or 1 for j in columns]


def _by_names(tasks: Roles, texts: dict[int, str], signs: dict[int, int]) -> dict[int, str]:
    """A word such as "error" is harmless if the task rises with the others, as a skill would."""
    hints = (words.PERHAPS_LOWER, words.LOWER_METRIC)
    unstated = [j for j in tasks.kept if not signs[j]]
    named = [
        j
        for j in unstated
        if any(x.search(plain(texts[j])) for x in hints) or words.RESOURCE.search(texts[j])
    ]
    rest = [j for j in tasks.trusted if named and j not in named]
    follows = agreement(tasks.values[named], _oriented(tasks, signs, rest)) > 0.2
    suspects = {}
    for j in named:
        is_bare = (
            re.fullmatch(r"(\w+ )?(err|error|loss)", words.core(tasks.names[j]))
            and len(tasks.values) < 4
        )
        is_in_caption = any(
            hint.search(plain(texts[j].removeprefix(tasks.names[j]))) for hint in hints
        )
        if not follows[j] or is_bare or is_in_caption:
            suspects[j] = "it is named like an error, a cost or a rank"
    lost = [j for j in unstated if re.search(r"(^|[ (])\?([ )]|$)", tasks.names[j])]
    return suspects | dict.fromkeys(lost, "the ? may be an arrow that was lost in saving")


def _by_values(tasks: Roles, texts: dict[int, str], signs: dict[int, int]) -> dict[int, str]:
    """Tasks that plainly run against the others, or against the table's own ranks."""
    oriented, models = _oriented(tasks, signs, tasks.trusted), len(tasks.values)
    unmarked = [j for j in tasks.trusted if not words.arrow(texts[j])]
    suspects = {}
    if len(unmarked) <= WIDEST:
        is_reverse = oriented[unmarked].corr(min_periods=FEW_MODELS) < -0.9999
        for j, k in is_reverse.stack().loc[lambda pairs: pairs].index:
            if oriented[j].mean() < oriented[k].mean():  # An error rate is usually the smaller.
                suspects[j] = f"it is the reverse of {brief(tasks.names[k])}"
    # One reversed task can hide another, so we turn those that we have found and look again.
    while models >= FEW_MODELS:
        turned = oriented * [-1 if j in suspects else 1 for j in oriented]
        together = agreement(turned, turned)
        against = [
            j
            for j in unmarked
            if j not in suspects
            and together[j] < (-FOLLOWS if signs[j] < 0 or suspects else -PLAINLY)
            and (models >= ENOUGH_MODELS or signs[j] < 0 or _are_alike(turned.drop(columns=j)))
        ]
        if not against:
            break
        suspects |= dict.fromkeys(against, "as read, it runs against the other tasks")
    for k in (k for k, reason in tasks.left_out.items() if reason == RANK and models > 2):
        with_rank = agreement(oriented[unmarked], -tasks.values[[k]])
        if (with_rank < 0).all() and with_rank.mean() < -PLAINLY:
            suspects |= dict.fromkeys(unmarked, f"as read, it runs against {brief(tasks.names[k])}")
    return suspects


def _are_alike(tasks: pd.DataFrame) -> bool:
    return bool(agreement(tasks, tasks).min() > 0.8)


def _hint(surroundings: dict[str, str], has_flips: bool) -> str:
    """The first sign in these texts that lower is better. In prose, a mere word is too weak."""
    for place, text in surroundings.items():
        found = words.DOWN.search(text)
        if not has_flips:
            found = found or words.LOWER_METRIC.search(plain(text))
            if "beside" not in place:
                # A file "with errors" has standard errors, and any leaderboard has a rank.
                rest = re.sub(r"\b(rank|(with|and|standard) errors?)\b", "", plain(text))
                found = found or words.PERHAPS_LOWER.search(rest)
        if found:
            return f"{place} says {brief(found[0])}"
    return ""
