"""Who shares how much with whom."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from scipy.special import stdtrit

from . import _checks
from ._arrays import Floats, Ints
from ._checks import Seed
from ._exact.areas import cell_sizes
from ._exact.cells import pairs_for_cells
from ._exact.neighbours import shared_fraction
from ._exact.routes import ROUNDING
from ._points import as_points, merge_clones
from ._progress import Progress
from ._sampling.effort import MAX_WORK
from ._sampling.islands import find_islands
from ._sampling.offsets import ball_offsets, levels_needed, sobol_levels

MAX_POINTS = 2_000
REPLICATES = 8


def sharing(points: Any, r: float, *, samples: int = 8192, seed: Seed = None) -> pd.DataFrame:
    """The symmetric table χ that splits each g_r weight by whom it is shared with.

        χ(x, y) = ∫_{B(x) ∩ B(y)} 1/(depth · (depth − 1)) / volume(union of the balls)

    χ(x, x) is the part that only x covers, so row x sums to g_r(x). The table is exact on the
    line and in the plane, and estimated from `samples` a ball elsewhere. `.attrs` holds the
    `method` and the `error`: the widest of the entries' own 95% half-widths.

    >>> sharing({"A": 0, "B": 1}, r=1).round(3)
           A      B
    A  0.333  0.167
    B  0.167  0.333
    """
    array, labels = as_points(points)
    r, samples = _checks.positive(r, "r"), _checks.whole(samples, "samples", REPLICATES)
    rng = _checks.generator(seed)
    _checks.at_most(len(array), MAX_POINTS, "points for a sharing table")
    sites, counts, site_of = merge_clones(array)

    def by_element(shared: Floats, private: Floats) -> Floats:
        table = shared[np.ix_(site_of, site_of)]
        np.fill_diagonal(table, private[site_of])
        return (table + table.T) / (2 * table.sum())

    if array.shape[1] <= 2:
        table, method, error = by_element(*_exact(sites, counts, r)), "exact", ROUNDING
    else:
        _checks.at_most(samples, MAX_WORK / (5 * len(array) ** 2 + 2e4), "samples for these points")
        runs = np.array([by_element(*run) for run in _sampled(sites, counts, r, samples, rng)])
        spread = runs.std(axis=0, ddof=1).max() / REPLICATES**0.5
        table, method, error = runs.mean(axis=0), "sobol", stdtrit(REPLICATES - 1, 0.975) * spread
    frame = pd.DataFrame(table, index=labels, columns=labels)
    frame.attrs = {"method": method, "error": float(error)}
    return frame


def _exact(sites: Floats, counts: Ints, r: float) -> tuple[Floats, Floats]:
    """What an element on one site shares with one on another, and what it has to itself."""
    shared, private = np.zeros((len(sites), len(sites))), np.zeros(len(sites))
    for cell, size in cell_sizes(sites, counts, pairs_for_cells(sites, r), r).items():
        members = list(cell)
        depth = counts[members].sum()
        if depth == 1:
            private[members] += size
        else:
            shared[np.ix_(members, members)] += size / (depth * (depth - 1))
    return shared, private


def _sampled(
    sites: Floats, counts: Ints, r: float, samples: int, rng: np.random.Generator
) -> list[tuple[Floats, Floats]]:
    """Independent estimates of the same."""
    n, dimension = sites.shape
    distances = squareform(pdist(sites))
    overlap = shared_fraction(distances, r, dimension)
    crowded, alone = find_islands(sites, counts, r, distances, overlap)
    span = max((island.span for island in crowded), default=1)
    each = samples // REPLICATES
    runs: list[tuple[Floats, Floats]] = []
    with Progress("sampling", total=each * REPLICATES) as progress:
        for _ in range(REPLICATES):
            shared, private = np.zeros((n, n)), np.zeros(n)
            shared[alone, alone] = each / np.maximum(counts * (counts - 1), 1)[alone]
            private[alone] = each * (counts[alone] == 1)
            for levels, _ in sobol_levels(rng, levels_needed(span, dimension), each, 1, 1024):
                offsets, slack = ball_offsets(levels, span, dimension)
                for island in crowded:
                    for i, rows, inside in island.memberships(offsets, slack):
                        depth = inside.sum(axis=0, dtype=np.float32)
                        part = (depth > 1) / np.maximum(depth * (depth - 1), 1)
                        site, others = island.sites[i], island.sites[island.site_of_row[rows]]
                        shared[site, others] += inside @ part  # A repeated site counts once.
                        private[site] += np.count_nonzero(depth == 1)
                progress.advance(levels.shape[1])
            runs.append((shared, private))
    return runs
