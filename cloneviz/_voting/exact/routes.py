"""Finding an exact route for a scene, or saying why there is none."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist

from ..._core import limits
from ..._core.arguments import at_most
from ..._core.arrays import Floats, Ints
from ..._core.norms import METRICS, SHAPES, pair_distances
from ..._core.radii import Radii
from .arcs import plane_votes
from .flat import flat_votes, flatten
from .line import line_votes
from .neighbours import TOUCHING, components, overlapping_pairs
from .pairwise import pairwise_votes, three_balls_meet
from .quadrature import average
from .spheres import space_votes
from .squares import square_votes

ESTIMATE_INSTEAD = "Use method='sobol' for an estimate with error bars."

Route = Callable[[Floats], tuple[Floats, float]]  # From radii to a row of votes each, and an error.


class NoExactRouteError(ValueError):
    """No exact method is known for this scene."""


def exact_g_r(
    sites: Floats, counts: Ints, r: float, norm: float, quick: bool
) -> tuple[Floats, float]:
    """The weight of one element on each site, and the accuracy. `quick` refuses slow routes."""
    votes, error = _route(sites, counts, r, norm, quick)(np.array([r]))
    return votes[0] / (votes[0] @ counts), error


def exact_f_nu(
    sites: Floats, counts: Ints, nu: Radii, norm: float, quick: bool
) -> tuple[Floats, float]:
    """The same for f_ν."""
    n, dimension = sites.shape
    by_dimension = {
        1: limits.MAX_F_NU_LINE_SITES,
        2: limits.MAX_F_NU_PLANE_SITES if norm == 2 else limits.MAX_F_NU_SPACE_SITES,
        3: limits.MAX_F_NU_SPACE_SITES,
    }
    limit = by_dimension.get(dimension, limits.MAX_F_NU_HIGHER_SITES)[not quick]
    at_most(n, limit, f"distinct points for an exact f_nu in {dimension}-D", ESTIMATE_INSTEAD)
    route = _route(sites, counts, nu.alpha, norm, quick)
    inner_error = route(np.array([nu.alpha]))[1]

    def weights(radii: Floats) -> Floats:
        votes = route(radii)[0]
        return votes / (votes @ counts)[:, None]

    tol, kinks = max(limits.F_NU_ERROR, inner_error), pdist(sites, METRICS[norm]) / 2
    overlaps = np.count_nonzero(kinks < nu.alpha) if norm == 2 else n * n
    values, error = average(weights, nu, kinks, tol, cost=n + 2 * overlaps * (dimension > 1))
    # The estimate can fall short of the error on a lucky panel; the tolerance has the margin.
    return values, max(error, tol) + inner_error


def _route(sites: Floats, counts: Ints, r: float, norm: float, quick: bool) -> Route:
    """A route for the radii up to r."""
    dimension = sites.shape[1]
    if dimension == 1:
        return lambda radii: (line_votes(sites, counts, radii), limits.EXACT_ERROR)
    if norm != 2 and dimension > 2:
        raise NoExactRouteError(
            f"With norm={norm:g}, exact weights exist on the line and in the plane, but the "
            f"points have {dimension} coordinates. {ESTIMATE_INSTEAD}"
        )
    if dimension > 3:
        return _in_higher_dimensions(sites, counts, r, quick)
    if dimension == 3:
        return _in_space(sites, counts, r, quick)
    pairs = overlapping_pairs(sites, r * TOUCHING, norm=norm)
    if norm == 2:
        return lambda radii: (plane_votes(sites, counts, pairs, radii), limits.EXACT_ERROR)
    parts, what = components(len(sites), pairs), f"{SHAPES[norm]} in one overlapping group"
    at_most(max(map(len, parts)), limits.MAX_SQUARES, what, ESTIMATE_INSTEAD)
    return _by_component(
        parts, lambda i, radii: (square_votes(sites[i], counts[i], radii, norm), 0), counts
    )


def _in_space(sites: Floats, counts: Ints, r: float, quick: bool) -> Route:
    pairs = overlapping_pairs(sites, r, limits.MAX_SPHERE_PAIRS, ESTIMATE_INSTEAD)
    degree = np.bincount(pairs.ravel())
    limit = limits.MAX_SPHERE_WORK[not quick or len(sites) > limits.MAX_ESTIMATED_POINTS]
    at_most(int(degree @ degree), limit, "pairs of a ball's neighbours, summed", ESTIMATE_INSTEAD)
    return lambda radii: (space_votes(sites, counts, radii), limits.SPACE_ERROR)


def _in_higher_dimensions(sites: Floats, counts: Ints, r: float, quick: bool) -> Route:
    """Each group of overlapping balls may be flat or pairwise in its own way."""
    n, dimension = sites.shape
    at_most(n, limits.MAX_SITES_IN_SPACE, "distinct points in four or more dimensions")
    distances = pair_distances(sites)
    parts = components(n, distances < 2 * r)
    most = {2: limits.MAX_FLAT_SITES[not quick], 3: limits.MAX_SOLID_SITES[not quick]}
    flattened = {}
    for i in parts:
        if len(i) > 2 and three_balls_meet(distances, i, r):
            flat = flatten(sites[i], r) if len(i) <= most[2] else None
            if flat is None or len(i) > most[flat[0].shape[1]]:
                raise NoExactRouteError(
                    f"No exact method exists for these points in {dimension} dimensions. Each "
                    f"group of overlapping balls must lie in a plane ({most[2]} points at most), "
                    f"or span three dimensions ({most[3]}), or have no three balls that meet. "
                    + ESTIMATE_INSTEAD
                )
            flattened[i[0]] = flat

    def votes(i: Ints, radii: Floats) -> tuple[Floats, float]:
        if i[0] not in flattened:
            return np.array([pairwise_votes(distances, i, counts, s, dimension) for s in radii]), 0
        flat, harm = flattened[i[0]]
        found = [flat_votes(flat, counts[i], s, dimension) for s in radii]
        return np.array([row for row, _ in found]), 2 * max(error for _, error in found) + harm

    return _by_component(parts, votes, counts)


def _by_component(
    parts: list[Ints], votes_of: Callable[[Ints, Floats], tuple[Floats, float]], counts: Ints
) -> Route:
    def route(radii: Floats) -> tuple[Floats, float]:
        votes, worst = np.tile(1 / counts, (len(radii), 1)), limits.EXACT_ERROR
        for part in parts:
            if len(part) > 1:
                votes[:, part], error = votes_of(part, radii)
                worst = max(worst, error)
        return votes, worst

    return route
