"""The sharing table, which splits each element's weight by whom it shares its voters with."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from .. import arguments, limits
from ..arguments import Seed
from ..arrays import Floats, Ints
from ..distances import as_norm, pair_distances
from ..exact.cells import cell_sizes, memberships
from ..messages import progress_bar
from ..points import as_points, merge_clones
from ..sampling.error_bars import RareEvents
from ..sampling.membership import find_components
from ..sampling.offsets import ball_offsets, levels_needed, sobol_levels
from ..weights import EXACT_ERROR

REPLICATES = 8  # Independent tables, whose spread gives the error.
CONFIDENCE = 0.95
# The entry with the widest error bar may miss on either side with probability 1.5%. That leaves
# 2% of the allowed 5% for all the other entries.
QUANTILE = 0.985


def sharing(
    points: Any, r: float, *, norm: float = 2, samples: int = 8192, seed: Seed = None
) -> pd.DataFrame:
    """Split each g_r weight by whom it is shared with.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    r : float
        The radius of the balls.
    norm : {2, 1, math.inf}, default 2
        The distance, and so the balls' shape: in the plane discs, diamonds or squares.
    samples : int, default 8192
        How many voters to draw in each ball. On the line and in the plane the table is exact.
    seed : int or numpy.random.Generator, optional
        Makes the result repeat. Seeded digits may change between releases.

    Returns
    -------
    DataFrame
        The symmetric n × n table χ, whose row x sums to g_r(x). `.attrs` holds the `method`,
        and the `error`: a 95% half-width for every entry.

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
    r = arguments.positive(r, "r")
    samples = arguments.whole(samples, "samples", least=REPLICATES)
    rng = arguments.generator(seed)
    norm = as_norm(norm)
    arguments.at_most(
        len(array), limits.affordable(memory=200, power=2), "points for a sharing table"
    )
    sites, counts, site_of = merge_clones(array)

    def by_element(shared: Floats, private: Floats) -> Floats:
        """Expand sites to elements, and make the table symmetric with a sum of 1."""
        table = shared[np.ix_(site_of, site_of)]
        np.fill_diagonal(table, private[site_of])
        return (table + table.T) / (2 * table.sum())

    if array.shape[1] <= 2:
        table = by_element(*_exact(sites, counts, r, norm))
        method = "exact"
        error = EXACT_ERROR
    else:
        # A sample is tested against every pair of points, and has a fixed cost besides.
        seconds_a_sample = 2e-9 * len(array) ** 2 + 1e-5
        arguments.at_most(
            samples, limits.affordable(seconds=seconds_a_sample), "samples for these points"
        )
        distances = pair_distances(sites, norm)
        table, squares = np.zeros((2, len(array), len(array)))
        for shared, private in _sampled(sites, counts, distances, r, norm, samples, rng):
            estimate = by_element(shared, private)
            table += estimate / REPLICATES
            squares += estimate**2 / REPLICATES
        largest_variance = max((squares - table**2).max(), 0)
        standard_error = (largest_variance / (REPLICATES - 1)) ** 0.5
        # The replicates cannot show a region so small that they all missed it, so we allow for
        # that separately. The last replicate's votes are accurate enough for this.
        votes = private + shared @ counts - shared.diagonal()
        rare = RareEvents(distances, counts, r, array.shape[1], norm)
        # A private crescent counts in full here, where in a vote it adds only a half.
        unseen = 2 * rare.in_votes(votes, samples, CONFIDENCE).max() / (votes @ counts)
        method = "sobol"
        error = np.hypot(stdtrit(REPLICATES - 1, QUANTILE) * standard_error, unseen)
        error += EXACT_ERROR
    frame = pd.DataFrame(table, index=labels, columns=labels)
    frame.attrs = {"method": method, "error": float(error)}
    return frame


def _exact(sites: Floats, counts: Ints, r: float, norm: float) -> tuple[Floats, Floats]:
    """What an element on one site shares with one on another, and what it has to itself."""
    shared, private = np.zeros((len(sites), len(sites))), np.zeros(len(sites))
    for used, has, size in memberships(cell_sizes(sites, counts, r, norm), len(sites)):
        depth = has @ counts[used]
        has_floats = has.astype(float)
        private[used] += (size * (depth == 1)) @ has_floats
        # Each member of a cell gets size/depth, and splits that among the depth − 1 others.
        part = size * (depth > 1) / np.maximum(depth * (depth - 1), 1)
        shared[np.ix_(used, used)] += has_floats.T * part @ has_floats
    return shared, private


def _sampled(
    sites: Floats,
    counts: Ints,
    distances: Floats,
    r: float,
    norm: float,
    samples: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Floats, Floats]]:
    """Yield REPLICATES independent estimates of the two arrays that `_exact` returns."""
    n, dimension = sites.shape
    crowded, alone = find_components(sites, distances, r, norm)
    span = max((component.span for component in crowded), default=1)
    each = samples // REPLICATES
    width = levels_needed(span, dimension, norm)
    with progress_bar("sampling", total=each * REPLICATES) as progress:
        for _ in range(REPLICATES):
            shared, private = np.zeros((n, n)), np.zeros(n)
            shared[alone, alone] = each / np.maximum(counts * (counts - 1), 1)[alone]
            private[alone] = each * (counts[alone] == 1)
            for levels, _ in sobol_levels(rng, width, each, 1, 1024):
                offsets, slack = ball_offsets(levels, span, dimension, norm)
                for component in crowded:
                    for i, rows, holds in component.memberships(offsets, slack, n):
                        site, others = component.sites[i], component.sites[rows]
                        inside = holds.astype(np.float32)
                        depth = counts[others].astype(np.float32) @ inside
                        part = (depth > 1) / np.maximum(depth * (depth - 1), 1)
                        shared[site, others] += inside @ part
                        private[site] += np.count_nonzero(depth == 1)
                progress.update(levels.shape[1])
            yield shared / each, private / each
