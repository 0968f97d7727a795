"""Finding an exact route for a scene, or saying why there is none."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from ..._core import limits
from ..._core.arguments import at_most
from ..._core.arrays import Floats, Ints
from ..._core.radii import Radii
from .arcs import plane_votes
from .flat import flat_votes, flatten
from .line import line_votes
from .neighbours import components, overlapping_pairs
from .pairwise import pairwise_votes, three_balls_meet
from .quadrature import average

ESTIMATE_INSTEAD = "Use method='sobol' for an estimate with error bars."


class NoExactRouteError(ValueError):
    """No exact method is known for this scene."""


def exact_g_r(sites: Floats, counts: Ints, r: float, quick: bool) -> tuple[Floats, float]:
    """The weight of one element on each site, and the accuracy. `quick` refuses slow routes."""
    if sites.shape[1] > 2:
        votes, error = _votes_in_space(sites, counts, r, quick)
        return votes / (votes @ counts), max(error, limits.EXACT_ERROR)
    pairs = overlapping_pairs(sites, r) if sites.shape[1] == 2 else np.empty((0, 2), int)
    return _weights_by_radius(sites, counts, pairs, np.array([r]))[0], limits.EXACT_ERROR


def exact_f_nu(sites: Floats, counts: Ints, nu: Radii, quick: bool) -> tuple[Floats, float]:
    """The same for f_ν."""
    n, dimension = sites.shape
    by_dimension = {1: limits.MAX_F_NU_LINE_SITES, 2: limits.MAX_F_NU_PLANE_SITES}
    limit = by_dimension.get(dimension, limits.MAX_F_NU_SPACE_SITES)[not quick]
    at_most(n, limit, f"distinct points for an exact f_nu in {dimension}-D", ESTIMATE_INSTEAD)
    pairs = overlapping_pairs(sites, nu.alpha)
    inner_error = (
        exact_g_r(sites, counts, nu.alpha, quick)[1] if dimension > 2 else limits.EXACT_ERROR
    )

    def weights(radii: Floats) -> Floats:
        if dimension > 2:
            return np.array([exact_g_r(sites, counts, r, quick)[0] for r in radii])
        return _weights_by_radius(sites, counts, pairs, radii)

    tol = max(limits.F_NU_ERROR, inner_error)
    cost = n + 2 * len(pairs) * (dimension > 1)
    values, error = average(weights, nu, kinks=pdist(sites) / 2, tol=tol, cost=cost)
    # The estimate can fall short of the error on a lucky panel; the tolerance has the margin.
    return values, max(error, tol) + inner_error


def _weights_by_radius(sites: Floats, counts: Ints, pairs: Ints, radii: Floats) -> Floats:
    if sites.shape[1] == 1:
        votes = line_votes(sites, counts, radii)
    else:
        votes = plane_votes(sites, counts, pairs, radii)
    return votes / (votes @ counts)[:, None]


def _votes_in_space(sites: Floats, counts: Ints, r: float, quick: bool) -> tuple[Floats, float]:
    """One component at a time, since each may be flat or pairwise in its own way."""
    n, dimension = sites.shape
    at_most(n, limits.MAX_SITES_IN_SPACE, "distinct points in three or more dimensions")
    distances = squareform(pdist(sites))
    votes, error, flat = np.empty(n), 0.0, []
    for component in components(n, np.argwhere(np.triu(distances < 2 * r))):
        within = distances[np.ix_(component, component)]
        if not three_balls_meet(within, r):
            votes[component] = pairwise_votes(within, counts[component], r, dimension)
            continue
        if len(component) > limits.MAX_FLAT_SITES[not quick] or not (
            plane := flatten(sites[component], r)
        ):
            raise NoExactRouteError(
                f"No exact method exists for these points in {dimension} dimensions. It needs "
                f"each group of overlapping balls to lie in a plane ({limits.MAX_FLAT_SITES[1]} "
                f"points at most), or no three balls to meet. {ESTIMATE_INSTEAD}"
            )
        flat.append((component, *plane))
    for component, in_plane, harm in flat:
        votes[component], accuracy = flat_votes(in_plane, counts[component], r, dimension)
        error = max(error, 2 * accuracy + harm)
    return votes, error
