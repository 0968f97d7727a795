"""Proven upper bounds on the weight that a point and its near copies can get together.

docs/maths.md derives them, under "What an attacker can gain".
"""

import math

import numpy as np
from scipy.special import beta

from ..arrays import Floats
from ..distances import shared_fraction
from ..radii import as_radii
from .graph import weigh_graphs
from .rule import Settings, Threat
from .voters import lone_weight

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
