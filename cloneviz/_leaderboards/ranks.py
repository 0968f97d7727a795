"""Ranks under one tie rule, and the distance between two rankings."""

import numpy as np

from .._arrays import Floats

TIE = 1e-8
TIE_RULES = ("average", "min", "max")


def ranks(values: Floats, ties: str = "average") -> Floats:
    """Ranks down each column, 1 for the highest. Sorted neighbours within 1e-8 tie; NaN stays."""
    from scipy.stats import rankdata  # Slow to import.

    order = np.argsort(-values, axis=0)
    ordered = np.take_along_axis(values, order, axis=0)
    steps = np.diff(ordered, axis=0, prepend=ordered[:1]) < -TIE
    tier = np.empty(values.shape)
    np.put_along_axis(
        tier, order, np.where(np.isnan(ordered), np.inf, steps.cumsum(axis=0)), axis=0
    )
    return np.where(np.isnan(values), np.nan, rankdata(tier, ties, axis=0))


def kendall_distance(old: Floats, new: Floats) -> float:
    """(1 − τ_b)/2: 0 for equal rankings, 1 for reversed ones, ½ if only one is all ties."""
    from scipy.stats import kendalltau

    if (old == new).all():
        return 0.0
    return float(1 - np.nan_to_num(kendalltau(old, new).statistic)) / 2
