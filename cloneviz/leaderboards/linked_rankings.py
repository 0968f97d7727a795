"""The chart of the plain and the weighted ranking, for the widget and the report alike."""

from collections.abc import Hashable
from html import escape
from pathlib import Path

import pandas as pd

MOST_MODELS_SHOWN = 2000
STYLES = Path(__file__).with_suffix(".css")
WAYS = ("plain", "weighted")


def models_shown(rankings: pd.DataFrame, also: list[Hashable]) -> pd.DataFrame:
    """The best of either ranking, in the order of the plain one."""
    ranked = rankings.dropna().sort_values("plain rank", kind="stable")
    places = ranked[["plain rank", "weighted rank"]].rank(method="first").min(axis=1)
    return ranked[(places <= MOST_MODELS_SHOWN) | ranked.index.isin(also)]


def linked_rankings(rankings: pd.DataFrame, chosen: Hashable) -> str:
    """Two lists as HTML, with a line from each model's place in one to its place in the other."""
    places = {way: rankings[f"{way} rank"].rank(method="first") - 0.5 for way in WAYS}
    rises = rankings["plain rank"] - rankings["weighted rank"]
    lines = []
    for name, start, end, rise in zip(rankings.index, *places.values(), rises, strict=True):
        kind = "chosen" if name == chosen else "up" if rise > 0 else "down" if rise else "level"
        lines.append(f'<path class="cv-{kind}" d="M0,{start}C50,{start} 50,{end} 100,{end}"/>')
    links = (
        f'<svg viewBox="0 0 100 {len(lines)}" preserveAspectRatio="none" aria-hidden="true" '
        f'style="height:calc({len(lines)} * var(--row))">{"".join(lines)}</svg>'
    )
    plain, weighted = (_list(rankings, way, chosen) for way in WAYS)
    heads = "<b>Plain ranking</b><b></b><b>Weighted ranking</b>"
    return heads + plain + links + weighted


def _list(rankings: pd.DataFrame, way: str, chosen: Hashable) -> str:
    rows = []
    ordered = rankings.sort_values(f"{way} rank", kind="stable")
    for name, rank, score in ordered[[f"{way} rank", f"{way} score"]].itertuples(name=None):
        mark, text = ' class="cv-chosen"' if name == chosen else "", escape(str(name))
        rows.append(
            f'<div title="{text}"{mark}><i>{rank:g}</i><span>{text}</span>'
            f"<small>{f'{score:#.4g}'.rstrip('.')}</small></div>"
        )
    return f'<div class="cv-ranks cv-{way}">{"".join(rows)}</div>'
