"""Votes of a star, in any dimension †.

A star is a centre with m arms. Each arm is a point at distance δ from the centre, along an axis
of its own. So a star has rank m, and a small δ makes it as crowded as we like. Its symmetry
reduces the integral of `definition.g_r` to a chain of one-dimensional integrals.

Lengths are in units of r, and volumes in units of one ball. Put the centre at the origin. A voter
at ρ·u, where u is a unit vector, lies in the ball of arm i exactly when the coordinate u_i reaches
the *threshold* c = (ρ² + δ² − 1) / (2δρ).
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from scipy.special import beta

from ..arrays import Floats

FEWEST_STAR_DIMENSIONS = 7  # In fewer, the integrands have kinks too sharp for our fixed grids.
THRESHOLDS = 801
NODES = 64
DEVIATIONS = 8  # A bell curve has only 1e-15 of its mass further out than this.


def star_union(arms: int, delta_over_r: float, dimension: int) -> float:
    """The volume of the union of a star's balls, in units of one ball.

    The union is the centre's ball, plus what each arm collects in the crescent that it adds to
    that ball. We describe a voter in the first arm's ball by its coordinate x along that arm, and
    its distance y from the arm's axis. Its direction from the axis is a unit vector in one
    dimension fewer, in which the other arms form a smaller star.
    """
    _check(arms, delta_over_r, dimension)
    delta = delta_over_r
    # At y = cos(angle), each of the two balls holds a chord of half-length h = sin(angle). The
    # chords begin to overlap at h = δ/2. That is a kink, so we integrate each side by itself.
    widest = widest_angle(dimension)
    kink = min(np.arcsin(min(delta / 2, 1)), widest)
    angle, step = gauss(np.array([0, kink]), np.array([kink, widest]))
    y, h = np.cos(angle), np.sin(angle)
    # The voters at distance y from the axis form a shell of area y^(d − 2), and dy = h·d(angle).
    shell = y ** (dimension - 2) * h * step
    # Along a chord, the crescent runs up to x = δ + h. We measure back from that end, as
    # x = δ + h − back, because the formula for the threshold then loses no digits for a tiny δ.
    back, length = gauss(np.zeros_like(h), np.minimum(delta, 2 * h))
    y, h = y[..., None], h[..., None]
    threshold = (delta + h - back - back * (2 * h - back) / (2 * delta)) / y
    share = _mean_share(arms - 1, dimension - 1)(threshold)
    crescent = (shell * (share * length).sum(axis=-1)).sum()
    whole_ball = (shell * 2 * h[..., 0]).sum()
    return float(1 + arms * crescent / whole_ball)


def centre_vote(arms: int, delta_over_r: float, dimension: int) -> float:
    """The mean of 1/depth over the centre's ball."""
    _check(arms, delta_over_r, dimension)
    delta = delta_over_r
    # Voters with ρ < |1 − δ| all have the same depth, because the arms' spheres do not come that
    # close to the centre. We also skip the core that holds almost none of the ball's volume.
    start = np.clip(abs(1 - delta), np.exp(-(DEVIATIONS**2) / 2 / dimension), 1)
    # In high dimensions the depth stays the same further out, until the threshold comes near 0.
    start = max(start, 1 - 2 * delta * widest_angle(dimension))
    rho, step = gauss(start, 1.0, 4 * NODES)
    share = _mean_share(arms, dimension)(((rho - 1) * (rho + 1) + delta**2) / (2 * delta * rho))
    share_in_core = 1 / (1 + arms) if delta < 1 else 1
    outside_core = (dimension * rho ** (dimension - 1) * step) @ share
    return float(start**dimension * share_in_core + outside_core)


def star_votes(arms: int, delta_over_r: float, dimension: int) -> Floats:
    """The centre's vote, and then each arm's. The arms split the rest of the union evenly."""
    centre = centre_vote(arms, delta_over_r, dimension)
    rest = star_union(arms, delta_over_r, dimension) - centre
    return np.append(centre, np.full(arms, rest / arms))


def most_arms(dimension: int) -> int:
    """How many arms a star may have in this dimension, for its votes to be accurate."""
    # One dimension must stay free of arms, because the recursion starts from a circle or a sphere.
    return dimension - 1 if dimension >= FEWEST_STAR_DIMENSIONS else 0


def widest_angle(dimension: int) -> float:
    """The latitude beyond which a sphere has almost no area. It is small in high dimensions."""
    return min(np.pi / 2, DEVIATIONS / dimension**0.5)


def gauss(start: float | Floats, end: float | Floats, nodes: int = NODES) -> tuple[Floats, Floats]:
    """The nodes and weights of Gauss's rule on each interval, along a new last axis."""
    places, weights = _legendre(nodes)
    half = np.subtract(end, start)[..., None] / 2
    return np.expand_dims(start, -1) + half * (1 + places), half * weights


_legendre = cache(np.polynomial.legendre.leggauss)


@lru_cache(maxsize=16)  # The table does not depend on δ, so one serves every radius.
def _mean_share(arms: int, dimension: int) -> Callable[[Floats], Floats]:
    """The mean of 1/(1 + N), as a function of the threshold c.

    N counts how many of the first `arms` coordinates of a random unit vector reach c. We start
    from a star with no arms, and add one arm and one dimension at a time.
    """
    share: Callable[[Floats], Floats] = np.ones_like
    for m in range(1, arms + 1):
        share = _with_another_arm(share, m, dimension - arms + m)
    return share


def _with_another_arm(
    smaller: Callable[[Floats], Floats], arms: int, dimension: int
) -> Callable[[Floats], Floats]:
    """Tabulate `_mean_share`, given the same function for one arm and one dimension fewer.

    Line up the centre and the arms in a random order. Then 1/(1 + N) is the chance that the centre
    comes before all the N arms that hold the voter. Either the centre is first in line, or else an
    arm is, and that arm's coordinate s must stay below c. In that case the other coordinates form
    a vector of length √(1 − s²), so they face the same question with the threshold c/√(1 − s²).
    """
    from scipy.interpolate import CubicSpline  # Imported here to keep `import cloneviz` quick.

    # We write s = sin(angle). The angle has a smooth density, proportional to cos^(d − 2).
    widest = widest_angle(dimension)
    grid = np.linspace(-widest, widest, THRESHOLDS)  # These are the angles of the thresholds.
    angle, step = gauss(-widest, grid)
    chance = np.cos(angle) ** (dimension - 2) * step / beta(0.5, (dimension - 1) / 2)
    after_an_arm = (chance * smaller(np.sin(grid)[:, None] / np.cos(angle))).sum(axis=1)
    spline = CubicSpline(grid, (1 + arms * after_an_arm) / (1 + arms))
    return lambda c: spline(np.arcsin(c.clip(-1, 1)).clip(-widest, widest))


def _check(arms: int, delta_over_r: float, dimension: int) -> None:
    if not 1 <= arms <= most_arms(dimension):
        raise ValueError(
            f"A star needs at least one arm, at least {FEWEST_STAR_DIMENSIONS} dimensions, and "
            f"more dimensions than arms. This one has arms={arms} and dimension={dimension}."
        )
    if not 0 < delta_over_r < np.inf:
        raise ValueError(f"A star's arms must have a positive length, not {delta_over_r}.")
