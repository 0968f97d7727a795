"""Who shares how much with whom."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from scipy.special import stdtrit

from .._core import arguments, limits
from .._core.arguments import Seed
from .._core.arrays import Floats, Ints
from .._core.points import as_points, merge_clones
from .._core.progress import progress_bar
from .exact.areas import cell_sizes
from .exact.cells import pairs_for_cells
from .exact.neighbours import shared_fraction
from .sampling.membership import find_components
from .sampling.offsets import ball_offsets, levels_needed, sobol_levels

REPLICATES = 8  # Independent tables, whose spread gives the error.


def sharing(points: Any, r: float, *, samples: int = 8192, seed: Seed = None) -> pd.DataFrame:
    """Split each g_r weight by whom it is shared with.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    r : float
        The radius of the balls.
    samples : int, default 8192
        How many voters to draw in each ball. On the line and in the plane the table is exact.
    seed : int or numpy.random.Generator, optional
        Makes the result repeat. Seeded digits may change between releases.

    Returns
    -------
    DataFrame
        The symmetric n × n table χ, whose row x sums to g_r(x). `.attrs` holds the `method`,
        and the `error`: the widest of the entries' own 95% half-widths.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    χ(x, x) is the part that only x covers. For x ≠ y::

        χ(x, y) = ∫_{B(x) ∩ B(y)} 1/(depth · (depth − 1)) / volume(union of the balls)

    References
    ----------
    Berriaud, Wangsutthitham and Wattenhofer, "Breaking the Illusion of Artificial Consensus:
    Clone-Robust Weighting for Arbitrary Metric Spaces", arXiv:2602.24024.

    Examples
    --------
    >>> sharing({"A": 0, "B": 1}, r=1).round(3)
           A      B
    A  0.333  0.167
    B  0.167  0.333
    """
    array, labels = as_points(points)
    r, samples = arguments.positive(r, "r"), arguments.whole(samples, "samples", REPLICATES)
    rng = arguments.generator(seed)
    arguments.at_most(len(array), limits.MAX_SHARING_POINTS, "points for a sharing table")
    sites, counts, site_of = merge_clones(array)

    def by_element(shared: Floats, private: Floats) -> Floats:
        table = shared[np.ix_(site_of, site_of)]
        np.fill_diagonal(table, private[site_of])
        return (table + table.T) / (2 * table.sum())

    if array.shape[1] <= 2:
        table, method, error = by_element(*_exact(sites, counts, r)), "exact", limits.EXACT_ERROR
    else:
        arguments.at_most(
            samples, limits.MAX_WORK / (5 * len(array) ** 2 + 2e4), "samples for these points"
        )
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
    crowded, alone = find_components(sites, counts, r, distances, overlap)
    span = max((component.span for component in crowded), default=1)
    each = samples // REPLICATES
    runs: list[tuple[Floats, Floats]] = []
    with progress_bar("sampling", total=each * REPLICATES) as progress:
        for _ in range(REPLICATES):
            shared, private = np.zeros((n, n)), np.zeros(n)
            shared[alone, alone] = each / np.maximum(counts * (counts - 1), 1)[alone]
            private[alone] = each * (counts[alone] == 1)
            for levels, _ in sobol_levels(rng, levels_needed(span, dimension), each, 1, 1024):
                offsets, slack = ball_offsets(levels, span, dimension)
                for component in crowded:
                    for i, rows, inside in component.memberships(offsets, slack):
                        depth = inside.sum(axis=0, dtype=np.float32)
                        part = (depth > 1) / np.maximum(depth * (depth - 1), 1)
                        site, others = (
                            component.sites[i],
                            component.sites[component.site_of_row[rows]],
                        )
                        shared[site, others] += inside @ part  # A repeated site counts once.
                        private[site] += np.count_nonzero(depth == 1)
                progress.update(levels.shape[1])
            runs.append((shared, private))
    return runs
