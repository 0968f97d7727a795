"""Finding an exact route for a scene, or saying why there is none."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from .._arrays import Floats, Ints
from .._checks import at_most
from .._radii import Radii
from .arcs import plane_votes
from .flat import flat_votes, flatten
from .line import line_votes
from .neighbours import islands, overlapping_pairs
from .pairwise import pairwise_votes, three_balls_meet
from .quadrature import average

ROUNDING = 1e-12
F_NU_TOLERANCE = 5e-9

MAX_SITES_IN_SPACE = 5_000
# Routes that integrate over the radius, as (limit for "auto", limit for "exact").
MAX_FLAT_SITES = (30, 300)
MAX_F_NU_SITES = {1: (300, 2_000), 2: (30, 300)}
MAX_F_NU_SITES_IN_SPACE = (2, 12)
ESTIMATE_INSTEAD = "Use method='sobol' for an estimate with error bars."


class NoExactRouteError(ValueError):
    """No exact method is known for this scene."""


def exact_g_r(sites: Floats, counts: Ints, r: float, quick: bool) -> tuple[Floats, float]:
    """The weight of one element on each site, and the accuracy. `quick` refuses slow routes."""
    if sites.shape[1] > 2:
        votes, error = _votes_in_space(sites, counts, r, quick)
        return votes / (votes @ counts), max(error, ROUNDING)
    pairs = overlapping_pairs(sites, r) if sites.shape[1] == 2 else np.empty((0, 2), int)
    return _weights_by_radius(sites, counts, pairs, np.array([r]))[0], ROUNDING


def exact_f_nu(sites: Floats, counts: Ints, nu: Radii, quick: bool) -> tuple[Floats, float]:
    """The same for f_ν."""
    n, dimension = sites.shape
    limit = MAX_F_NU_SITES.get(dimension, MAX_F_NU_SITES_IN_SPACE)[not quick]
    at_most(n, limit, f"distinct points for an exact f_nu in {dimension}-D", ESTIMATE_INSTEAD)
    pairs = overlapping_pairs(sites, nu.alpha)
    inner_error = exact_g_r(sites, counts, nu.alpha, quick)[1] if dimension > 2 else ROUNDING

    def weights(radii: Floats) -> Floats:
        if dimension > 2:
            return np.array([exact_g_r(sites, counts, r, quick)[0] for r in radii])
        return _weights_by_radius(sites, counts, pairs, radii)

    tol = max(F_NU_TOLERANCE, inner_error)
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
    """Island by island, since each may be flat or pairwise in its own way."""
    n, dimension = sites.shape
    at_most(n, MAX_SITES_IN_SPACE, "distinct points in three or more dimensions")
    distances = squareform(pdist(sites))
    votes, error, flat = np.empty(n), 0.0, []
    for island in islands(n, np.argwhere(np.triu(distances < 2 * r))):
        within = distances[np.ix_(island, island)]
        if not three_balls_meet(within, r):
            votes[island] = pairwise_votes(within, counts[island], r, dimension)
            continue
        if len(island) > MAX_FLAT_SITES[not quick] or not (plane := flatten(sites[island], r)):
            raise NoExactRouteError(
                f"No exact method exists for these points in {dimension} dimensions. It needs "
                f"each group of overlapping balls to lie in a plane ({MAX_FLAT_SITES[1]} points "
                f"at most), or no three balls to meet. {ESTIMATE_INSTEAD}"
            )
        flat.append((island, *plane))
    for island, in_plane, harm in flat:
        votes[island], accuracy = flat_votes(in_plane, counts[island], r, dimension)
        error = max(error, 2 * accuracy + harm)
    return votes, error
