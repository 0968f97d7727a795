"""g_r and f_ν in the form that a `Rule` record takes."""

import math
from typing import Any

import numpy as np
from scipy.special import beta

from ..arrays import Floats
from ..distances import shared_fraction
from ..radii import as_radii
from ..weights import Weights
from .graph import weigh_graphs
from .local_voting import f_nu, g_r
from .rule import Settings, Threat
from .sharing import sharing

QUICK_SAMPLES = 4096
EXACT_WHILE_DRAGGING = 15  # An exact f_ν of more points in the plane would hold up a drag.
RADII_AVERAGED = 8  # For f_ν's sharing and union.


def weigh_by_g_r(points: Floats, settings: Settings) -> Weights:
    return g_r(points, settings.r, **_options(settings))


def weigh_by_f_nu(points: Floats, settings: Settings) -> Weights:
    options = _options(settings)
    if settings.is_live:
        count, dimension = points.shape
        is_quick = dimension == 1 or (dimension == 2 and count <= EXACT_WHILE_DRAGGING)
        options |= {"method": "auto" if is_quick else "sobol", "samples": QUICK_SAMPLES}
    return f_nu(points, settings.r, settings.nu, **options)


def sharing_of_g_r(points: Floats, settings: Settings) -> Floats:
    return sharing(points, settings.r, samples=QUICK_SAMPLES, seed=0).to_numpy()


def sharing_of_f_nu(points: Floats, settings: Settings) -> Floats:
    return np.mean([sharing_of_g_r(points, each) for each in _at_each_radius(settings)], axis=0)


def union_of_g_r(points: Floats, settings: Settings) -> float:
    weight, _ = lone_weight(points, settings._replace(samples=QUICK_SAMPLES, seed=0, tol=None))
    return 1 / weight - 1


def lone_weight(points: Floats, settings: Settings) -> tuple[float, float]:
    """The weight of one more point that lies far away, and its error.

    If the union fills U balls, that point gets 1/(U + 1). So this is a way to measure the union.
    """
    far = points.max(axis=0) + 3 * settings.r
    weights = weigh_by_g_r(np.vstack([points, far]), settings)
    return float(weights.values[-1]), float(weights.error[-1])


def union_of_f_nu(points: Floats, settings: Settings) -> float:
    return float(np.mean([union_of_g_r(points, each) for each in _at_each_radius(settings)]))


def _options(settings: Settings) -> dict[str, Any]:
    names = ("norm", "tol", "samples", "confidence", "seed")
    return {name: getattr(settings, name) for name in names}


def _at_each_radius(settings: Settings) -> list[Settings]:
    """A few radii, each of which stands for an equal part of ν."""
    levels = (np.arange(RADII_AVERAGED) + 0.5) / RADII_AVERAGED
    return [settings._replace(r=r) for r in as_radii(settings.r, settings.nu).quantile(levels)]


# Proven upper bounds on the weight that a point and its near copies can get together.
#
# docs/maths.md derives them, under "What an attacker can gain".


BANDS_OF_RADII = 32


def ceiling_of_g_r(points: Floats, settings: Settings, threat: Threat) -> float:
    """The family gets at most all the voters in its own balls, and the union can only grow."""
    family = _largest_family(points.shape[1], settings, threat)
    return min(1.0, family / _smallest_union(points, settings))


def ceiling_of_f_nu(points: Floats, settings: Settings, threat: Threat) -> float:
    """Average g_r's ceiling over bands of radii that each hold an equal part of ν.

    Measured in balls, both unions shrink as r grows. So we take the family's at a band's smallest
    radius and the scene's at its largest, and then the ceiling holds throughout the band.
    """
    edges = as_radii(settings.r, settings.nu).quantile(np.linspace(0, 1, BANDS_OF_RADII + 1))
    families = [
        _largest_family(points.shape[1], settings._replace(r=r), threat) for r in edges[:-1]
    ]
    unions = [_smallest_union(points, settings._replace(r=r)) for r in edges[1:]]
    return float(np.minimum(1, np.divide(families, unions)).mean())


def ceiling_of_graphs(
    distances: Floats, settings: Settings, threat: Threat, hops: int, locality: float
) -> float:
    """Corollary 4.4 of the follow-up paper. It depends on neither the copies' number nor d."""
    weights = weigh_graphs(distances, settings.r, settings.nu, hops=hops).values
    nearby = weights[distances[threat.target] < locality * settings.r].sum()
    if threat.within == 0:
        return min(1.0, float(nearby))
    spill = 2 * _highest_density(settings) * len(distances) ** 2 * threat.within
    return min(1.0, float(nearby + spill))


def _largest_family(dimension: int, settings: Settings, threat: Threat) -> float:
    """The most that the balls of the target and its copies can cover, in units of one ball."""
    reach = threat.within / settings.r
    if settings.norm == 2:
        shared = float(shared_fraction(np.array(reach), 1, dimension))
    else:  # In any norm, two balls both hold the ball of radius r − δ/2 around their midpoint.
        shared = max(0, 1 - reach / 2) ** dimension
    # Each copy adds at most a crescent. Also, all the balls lie in one of radius r + δ. We compare
    # the two by their logarithms, because that ball's volume can overflow.
    with_crescents = 1 + threat.copies * (1 - shared)
    return math.exp(min(math.log(with_crescents), dimension * math.log1p(reach)))


def _smallest_union(points: Floats, settings: Settings) -> float:
    """The union in units of one ball. Of an estimate, we take the low end of its error bar."""
    weight, error = lone_weight(points, settings)
    return max(1.0, 1 / (weight + error) - 1)


def _highest_density(settings: Settings) -> float:
    """The largest value of ν, which is even or else a Beta distribution on [0, α]."""
    a, b = (1, 1) if settings.nu is None else (settings.nu.a, settings.nu.b)
    if min(a, b) < 1:
        return math.inf
    mode = (a - 1) / (a + b - 2) if a + b > 2 else 0.5
    return mode ** (a - 1) * (1 - mode) ** (b - 1) / beta(a, b) / settings.r
