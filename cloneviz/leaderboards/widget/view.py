"""A `TableState` as the leaderboard's page takes it. static/protocol.d.ts has the types."""

from typing import Any

import numpy as np
import pandas as pd

from ...limits import MAX_UPLOAD_BYTES
from ...messages import counted
from ...plotting import COLOURS
from ..aggregates import AGGREGATES
from ..datasets import example_names
from ..linked_rankings import linked_rankings, models_shown
from ..ranking import GAP_POLICIES
from ..report import signed
from ..scores import row_of
from ..tasks import default_length
from .state import MOST_COPIES, OWN, TableState, knowledge_of
from .table_view import describe_table

PARTNERS_SHOWN = 8
PARTS_SHOWN = 14
QUICK_TASKS = 200  # Up to so many, weighing again at other radii keeps up with a click.


def describe(state: TableState) -> dict[str, Any]:
    honest, own = state.honest, {OWN: state.own[0]} if state.own else {}
    return {
        "colours": COLOURS,
        "uploadLimit": MAX_UPLOAD_BYTES,
        "tab": state.tab,
        "table": state.example,
        "choices": {
            "tables": own | {name: name for name in example_names()},
            "rules": {name: rule.title for name, rule in state.rules.items()},
            "by": AGGREGATES,
            "gaps": list(GAP_POLICIES),
        },
        "known": knowledge_of(state.scores),
        "used": knowledge_of(honest.scores),
        "why": _why(state) if state.tab == "why" else None,
        "rule": OWN if honest.rule.is_own else honest.rule.name,
        "length": honest.rule.length,
        "r": honest.space.r,
        "usualR": default_length(honest.rule, len(honest.table)),
        "by": honest.by,
        "gaps": honest.gaps if honest.table.isna().any(axis=None) else None,
        **describe_table(state),
        "attack": _attack(state),
        **_tasks(state),
        **_models(state),
    }


def _tasks(state: TableState) -> dict[str, Any]:
    shown = state.attacked
    task = shown.weights.labels.index(state.task)
    shares = shown.space.shares_of(shown.order[task])[shown.order]
    leader, moved = shown.if_dropped(state.task)
    groups = {} if shown.scores.groups is None else shown.scores.groups.dropna()
    others = f"the largest move in the top ten is {moved:g}" if moved else "the top ten stay put"
    dropped = f"Without it {leader} leads, and {others}."
    partners = [j for j in np.argsort(-shares).tolist() if j != task and shares[j] > 5e-4]
    return {
        "tasks": [str(label) for label in shown.weights.labels],
        "weights": shown.weights.values.tolist(),
        "map": shown.map.round(4).tolist(),
        "task": task,
        "group": str(groups.get(state.task, "")),
        "ifDropped": "" if leader is None else dropped,
        "hasVoters": shown.rule.sharing is not None,
        "private": shares[task],
        "partners": [(j, shares[j]) for j in partners[:PARTNERS_SHOWN]],
    }


def _models(state: TableState) -> dict[str, Any]:
    """The best of either ranking and the one that is boosted, and a word on all the others."""
    everyone = state.attacked.rankings
    ranked, listed = everyone.dropna(), models_shown(everyone, [state.model, state.explained])
    models = [(str(name), rank) for name, rank in listed["plain rank"].items()]
    words = [f"All {len(ranked):,} ranked models are listed."]
    if len(listed) < len(ranked):
        words = [f"{len(listed):,} of {len(ranked):,} are listed; the download has all."]
    if unranked := len(everyone) - len(ranked):
        words.append(f"{unranked:,} of {len(everyone):,} have gaps, and so no rank: see Gaps.")
    return {
        "models": models,
        "chart": linked_rankings(listed, state.model),
        "unlisted": " ".join(words),
    }


def _attack(state: TableState) -> dict[str, Any]:
    """For each ranking: the model's rank and its best task's weight, before and after."""
    honest, attacked, copies = state.honest, state.attacked, state.copies
    before, after = (row_of(shown.rankings, state.model) for shown in (honest, attacked))
    task, n = honest.best_task(state.model), len(honest.weights)
    family = attacked.weights[task] + attacked.weights.values[n:].sum()
    weights = {
        "plain": (1 / n, (1 + copies) / (n + copies)),
        "weighted": (honest.weights[task], family),
    }
    cards = {k: (before[f"{k} rank"], after[f"{k} rank"], *pair) for k, pair in weights.items()}
    setting = {"copies": copies, "mostCopies": MOST_COPIES, "noise": state.noise}
    return {
        "model": str(state.model),
        "task": str(task),
        "cards": cards,
        "remark": _remark(state),
    } | setting


def _remark(state: TableState) -> str:
    """Why the copies do so little, if they do."""
    before, after = (
        row_of(x.rankings, state.model)["plain rank"] for x in (state.honest, state.attacked)
    )
    ceiling = state.honest.ceiling(state.model)
    if before - ceiling <= 2:
        return f"Copies have little to give: even on that task its rank is {ceiling:g}."
    if state.copies and before - after <= 2:
        reason = "but its lead there is too small beside its deficit on the rest"
        return f"On that task its rank is {ceiling:g}, {reason}. Try more copies, or another model."
    return ""


def _why(state: TableState) -> dict[str, Any]:
    shown, model = state.attacked, state.explained
    row, parts = row_of(shown.rankings, model), shown.model(model)
    listed = list(parts.iloc[:-1].head(PARTS_SHOWN).items())
    if (more := len(parts) - 1 - len(listed)) > 0:
        listed.append((counted(more, "other task"), parts.iloc[PARTS_SHOWN:-1].sum()))
    bars = len(listed)
    listed += [(parts.index[-1], parts.iloc[-1]), ("In all", parts.sum())]
    changes, size = np.array([x for _, x in listed]), shown.rankings["plain score"].abs().max()
    # What all models gain alike can dwarf the tasks' parts, so it does not set their decimals.
    texts = signed(changes[:bars], size) + signed(changes, size)[bars:]
    has_radii = shown.rule.length and len(shown.weights) <= QUICK_TASKS
    radii = row_of(shown.radii(), model).items() if has_radii else ()
    return {
        "model": str(model),
        "parts": [
            {"name": str(name), "text": text, "change": x if k < bars and text != "0" else 0}
            for k, ((name, x), text) in enumerate(zip(listed, texts, strict=True))
        ],
        "isLowerBetter": shown.by == "borda",
        "story": _story(state, row),
        "worth": shown.headline,
        "radii": [(f"{r:.2g}", f"{rank:g}") for r, rank in radii],
    }


def _story(state: TableState, row: pd.Series) -> str:
    before, after = row["plain rank"], row["weighted rank"]
    rank = f"take its rank from {before:g} to {after:g}, and"
    if before == after:
        rank = f"leave its rank at {before:g}, and take"
    scores = f"from {row['plain score']:.5g} to {row['weighted score']:.5g}"
    sentences = [f"The weights {rank} its score {scores}."]
    if state.attacked.by == "borda":
        sentences.append("A Borda score is a sum of ranks, so lower is better.")
    if state.copies:
        copies, task = counted(state.copies, "copy", "copies"), state.honest.best_task(state.model)
        sentences.append(f"Both rankings include the attack's {copies} of {task}.")
    return " ".join(sentences)
