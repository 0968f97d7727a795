"""Choose an exact way to compute a scene's weights, or say why there is none.

A site is a distinct point, and `counts` says how many elements lie on each site. An element's
vote is the mean of 1/depth over its ball, and its weight is its share of all the votes.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist

from .. import limits
from ..arguments import TooLargeError, at_most
from ..arrays import Floats, Ints
from ..distances import METRICS, SHAPES, TOUCHING, Balls, components, overlapping_pairs
from ..radii import Radii
from .arcs import plane_votes
from .higher import flat_votes, flatten, pairwise_votes, three_balls_meet
from .line import line_votes
from .quadrature import average
from .spheres import space_votes
from .squares import square_votes

ESTIMATE_INSTEAD = "Use method='sobol' for an estimate with error bars."
# The route in space spends about as long on a triple of balls as the fast estimator does on this
# many tests, which are the units of `limits.MAX_WORK`.
WORK_OF_A_TRIPLE = 500

# A route takes radii. It returns one row of votes for each radius, and their largest error.
Route = Callable[[Floats], tuple[Floats, float]]


class NoExactRouteError(ValueError):
    """No exact method is known for this scene."""


class SlowRouteError(TooLargeError):
    """A quick route was asked for, but the only one takes this much `work`."""

    def __init__(self, work: float) -> None:
        super().__init__("The exact route is slow for these points.")
        self.work = work


def exact_g_r(balls: Balls, quick: bool) -> tuple[Floats, float]:
    """The weight of one element on each site, and the accuracy. `quick` refuses slow routes."""
    route = _route(balls, quick)
    votes, error = route(np.array([balls.r]))
    return votes[0] / (votes[0] @ balls.counts), error


def exact_f_nu(balls: Balls, nu: Radii, quick: bool) -> tuple[Floats, float]:
    """The f_ν weight of one element on each site, and the accuracy."""
    sites, counts, norm = balls.sites, balls.counts, balls.norm
    n, dimension = sites.shape
    by_dimension = {
        1: limits.MAX_F_NU_LINE_SITES,
        2: limits.MAX_F_NU_PLANE_SITES if norm == 2 else limits.MAX_F_NU_SPACE_SITES,
        3: limits.MAX_F_NU_SPACE_SITES,
    }
    limit = _limit(by_dimension.get(dimension, limits.MAX_F_NU_HIGHER_SITES), quick)
    at_most(n, limit, f"distinct points for an exact f_nu in {dimension}-D", ESTIMATE_INSTEAD)
    route = _route(balls, quick)
    inner_error = route(np.array([nu.alpha]))[1]

    def weights(radii: Floats) -> Floats:
        votes = route(radii)[0]
        return votes / (votes @ counts)[:, None]

    tol = max(limits.F_NU_ERROR, inner_error)
    kinks = pdist(sites, METRICS[norm]) / 2  # The radii at which two balls begin to overlap.
    cost = n
    if dimension > 1:
        overlaps = int(np.count_nonzero(kinks < nu.alpha)) if norm == 2 else n * n
        cost += 2 * overlaps
    values, error = average(weights, nu, kinks, tol, cost)
    # The estimated error can be too small by luck, so we never claim less than the tolerance.
    return values, max(error, tol) + inner_error


def _limit(choices: tuple[float, float], quick: bool) -> float:
    """Choose between the size limit for method="auto" and the larger one for method="exact"."""
    for_auto, for_exact = choices
    return for_auto if quick else for_exact


def _route(balls: Balls, quick: bool) -> Route:
    """A route for the radii up to that of the balls."""
    sites, counts, r, norm = balls.sites, balls.counts, balls.r, balls.norm
    dimension = sites.shape[1]
    if dimension == 1:
        return lambda radii: (line_votes(sites, counts, radii), limits.EXACT_ERROR)
    if norm != 2 and dimension > 2:
        raise NoExactRouteError(
            f"With norm={norm:g}, exact weights exist on the line and in the plane, but the "
            f"points have {dimension} coordinates. {ESTIMATE_INSTEAD}"
        )
    if dimension > 3:
        return _in_higher_dimensions(balls, quick)
    if dimension == 3:
        return _in_space(sites, counts, r, quick)
    pairs = overlapping_pairs(sites, r * TOUCHING, norm=norm)
    if norm == 2:
        return lambda radii: (plane_votes(sites, counts, pairs, radii), limits.EXACT_ERROR)
    parts = components(len(sites), pairs)
    what = f"{SHAPES[norm]} in one overlapping group"
    at_most(max(map(len, parts)), limits.MAX_SQUARES, what, ESTIMATE_INSTEAD)
    return _by_component(
        parts, lambda i, radii: (square_votes(sites[i], counts[i], radii, norm), 0), counts
    )


def _in_space(sites: Floats, counts: Ints, r: float, quick: bool) -> Route:
    pairs = overlapping_pairs(sites, r, limits.MAX_SPHERE_PAIRS, ESTIMATE_INSTEAD)
    degree = np.bincount(pairs.ravel())
    triples = int(degree @ degree)
    most_if_quick, most = limits.MAX_SPHERE_WORK
    at_most(triples, most, "triples in which one ball overlaps the other two", ESTIMATE_INSTEAD)
    if quick and triples > most_if_quick:
        raise SlowRouteError(WORK_OF_A_TRIPLE * triples)
    return lambda radii: (space_votes(sites, counts, radii), limits.SPACE_ERROR)


def _in_higher_dimensions(balls: Balls, quick: bool) -> Route:
    """Treat each group of overlapping balls on its own, by pairwise.py or else by flat.py."""
    kept, distances, r = balls.kept, balls.distances, balls.r
    sites, counts = balls.sites[kept], balls.counts[kept]
    n, dimension = sites.shape
    parts = components(n, distances < 2 * r)
    # The most sites that a group may have, by the number of dimensions that it spans.
    most = {2: _limit(limits.MAX_FLAT_SITES, quick), 3: _limit(limits.MAX_SOLID_SITES, quick)}
    flattened = {}  # Each group is filed under its first site.
    for part in parts:
        if len(part) > 2 and three_balls_meet(distances, part, r):
            flat = flatten(sites[part], r) if len(part) <= most[2] else None
            if flat is None or len(part) > most[flat[0].shape[1]]:
                raise NoExactRouteError(
                    f"No exact method exists for these points in {dimension} dimensions. Each "
                    f"group of overlapping balls must lie in a plane ({most[2]} points at most), "
                    f"or span three dimensions ({most[3]} points at most), or have no three "
                    f"balls that meet. {ESTIMATE_INSTEAD}"
                )
            flattened[part[0]] = flat

    def votes(members: Ints, radii: Floats) -> tuple[Floats, float]:
        part = kept.searchsorted(members)  # These are their places among the kept sites.
        if part[0] not in flattened:
            rows = [pairwise_votes(distances, part, counts, s, dimension) for s in radii]
            return np.array(rows), 0
        flat, harm = flattened[part[0]]
        found = [flat_votes(flat, counts[part], s, dimension) for s in radii]
        return np.array([row for row, _ in found]), 2 * max(error for _, error in found) + harm

    return _by_component([kept[part] for part in parts], votes, balls.counts)


def _by_component(
    parts: list[Ints], votes_of: Callable[[Ints, Floats], tuple[Floats, float]], counts: Ints
) -> Route:
    """Build a route for the whole scene from one for a single group of overlapping balls."""

    def route(radii: Floats) -> tuple[Floats, float]:
        votes = np.tile(1 / counts, (len(radii), 1))  # A lone site splits its ball evenly.
        worst = limits.EXACT_ERROR
        for part in parts:
            if len(part) > 1:
                votes[:, part], error = votes_of(part, radii)
                worst = max(worst, error)
        return votes, worst

    return route
