"""Choose an exact way to compute a scene's weights, or say why there is none.

Each function is told how many `seconds` it may take. It works out its cost from the size of the
scene, and raises `TooLargeError` before it starts if that is more.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist

from .. import limits
from ..arguments import at_most
from ..arrays import Floats, Ints
from ..distances import METRICS, SHAPES, TOUCHING, Balls, components, overlapping_pairs
from ..radii import Radii
from ..weights import EXACT_ERROR
from .arcs import plane_votes
from .higher import flat_votes, flatten, pairwise_votes, three_balls_meet
from .line import line_votes
from .quadrature import average
from .spheres import space_votes
from .squares import square_votes

ESTIMATE_INSTEAD = "Use method='sobol' for an estimate with error bars."
SPACE_ERROR = 1e-11  # Rounding costs a digit more in three dimensions than in the plane.
F_NU_ERROR = 5e-9  # The integral over the radius aims at this.

# An integral tries about this many radii. The work at one radius is in proportion to the number of
# sites on the line, of overlapping pairs in the plane, and of overlapping triples in space.
RADII_IN_AN_INTEGRAL = 1500
SECONDS_A_STEP = 4e-7

# A route takes radii. It returns one row of votes for each radius, and their largest error.
Route = Callable[[Floats], tuple[Floats, float]]


class NoExactRouteError(ValueError):
    """No exact method is known for this scene."""


def exact_g_r(balls: Balls, seconds: float) -> tuple[Floats, float]:
    """The weight of one element on each site, and the accuracy."""
    votes, error = _route(balls, seconds)(np.array([balls.r]))
    return votes[0] / (votes[0] @ balls.counts), error


def exact_f_nu(balls: Balls, nu: Radii, seconds: float) -> tuple[Floats, float]:
    """The f_ν weight of one element on each site, and the accuracy."""
    sites, counts, norm = balls.sites, balls.counts, balls.norm
    n, dimension = sites.shape
    most = limits.affordable(memory=100, power=2)  # The integral looks at every distance.
    at_most(n, most, "distinct points for an exact f_nu", ESTIMATE_INSTEAD)
    route = _route(balls, seconds / RADII_IN_AN_INTEGRAL)
    inner_error = route(np.array([nu.alpha]))[1]

    def weights(radii: Floats) -> Floats:
        votes = route(radii)[0]
        return votes / (votes @ counts)[:, None]

    tol = max(F_NU_ERROR, inner_error)
    kinks = pdist(sites, METRICS[norm]) / 2  # The radii at which two balls begin to overlap.
    cost = n
    if dimension > 1:
        overlaps = int(np.count_nonzero(kinks < nu.alpha)) if norm == 2 else n * n
        cost += 2 * overlaps
    values, error = average(weights, nu, kinks, tol, cost)
    # The estimated error can be too small by luck, so we never claim less than the tolerance.
    return values, max(error, tol) + inner_error


def _require_time(steps: float, what: str, seconds: float) -> None:
    at_most(steps, seconds / SECONDS_A_STEP, f"{what} for exact weights", ESTIMATE_INSTEAD)


def _route(balls: Balls, seconds: float) -> Route:
    """A route for the radii up to that of the balls, which takes these seconds at each radius."""
    sites, counts, r, norm = balls.sites, balls.counts, balls.r, balls.norm
    dimension = sites.shape[1]
    if dimension == 1:
        _require_time(len(sites), "distinct points", seconds)
        return lambda radii: (line_votes(sites, counts, radii), EXACT_ERROR)
    if dimension == 2:
        return _in_plane(balls, seconds)
    if norm != 2:
        raise NoExactRouteError(
            f"With norm={norm:g}, exact weights exist on the line and in the plane, but the "
            f"points have {dimension} coordinates. {ESTIMATE_INSTEAD}"
        )
    if dimension > 3:
        return _in_higher_dimensions(balls, seconds)
    pairs = overlapping_pairs(sites, r, bytes_a_pair=400, remedy=ESTIMATE_INSTEAD)
    degree = np.bincount(pairs.ravel())  # A ball with k neighbours is in about k²/2 triples.
    _require_time(int(degree @ degree) / 2, "triples of overlapping balls", seconds)
    return lambda radii: (space_votes(sites, counts, radii), SPACE_ERROR)


def _in_plane(balls: Balls, seconds: float) -> Route:
    sites, counts, norm = balls.sites, balls.counts, balls.norm
    pairs = overlapping_pairs(sites, balls.r * TOUCHING, norm)
    if norm == 2:
        _require_time(len(sites) + 2 * len(pairs), "discs and crossings", seconds)
        return lambda radii: (plane_votes(sites, counts, pairs, radii), EXACT_ERROR)
    # The sides of n squares make a grid of about n² rectangles, whether or not they all overlap.
    parts = components(len(sites), pairs)
    what = f"{SHAPES[norm]} in one overlapping group"
    at_most(max(map(len, parts)), limits.affordable(memory=50, power=2), what, ESTIMATE_INSTEAD)
    _require_time(sum(len(part) ** 2 for part in parts), f"pairs of {SHAPES[norm]}", seconds)
    return _by_component(
        parts, lambda i, radii: (square_votes(sites[i], counts[i], radii, norm), 0), counts
    )


def _in_higher_dimensions(balls: Balls, seconds: float) -> Route:
    """Treat each group of overlapping balls on its own, in one of the two ways of higher.py."""
    kept, distances, r = balls.kept, balls.distances, balls.r
    sites, counts = balls.sites[kept], balls.counts[kept]
    n, dimension = sites.shape
    parts = components(n, distances < 2 * r)
    flattened = {}  # Each group is filed under its first site.
    steps = 0.0
    for part in parts:
        if len(part) > 2 and three_balls_meet(distances, part, r):
            # Flattening a large group is slow, so we first ask if even a plane would take too long.
            _require_time(RADII_IN_AN_INTEGRAL * len(part) ** 2, "steps", seconds)
            flat = flatten(sites[part], r)
            if flat is None:
                raise NoExactRouteError(
                    f"No exact method exists for these points in {dimension} dimensions. Each "
                    "group of overlapping balls must span at most three dimensions, or have no "
                    f"three balls that meet. {ESTIMATE_INSTEAD}"
                )
            flattened[part[0]] = flat
            is_solid = flat[0].shape[1] == 3
            steps += RADII_IN_AN_INTEGRAL * (len(part) ** 3 / 4 if is_solid else len(part) ** 2)
        elif len(part) > 1:
            steps += 100 + len(part) ** 2 / 20  # A closed form is quick, but calling it is not.
    _require_time(steps, "steps", seconds)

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
        worst = EXACT_ERROR
        for part in parts:
            if len(part) > 1:
                votes[:, part], error = votes_of(part, radii)
                worst = max(worst, error)
        return votes, worst

    return route
