"""g_r and f_ν in the form that a `Rule` record takes."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..radii import as_radii
from ..weights import Weights
from .local_voting import f_nu, g_r
from .rule import Settings
from .sharing import sharing

QUICK_SAMPLES = 4096
RADII_AVERAGED = 8  # For f_ν's sharing and union.


def weigh_by_g_r(points: Floats, settings: Settings) -> Weights:
    return g_r(points, settings.r, **_options(settings))


def weigh_by_f_nu(points: Floats, settings: Settings) -> Weights:
    options = _options(settings)
    if settings.is_live and points.shape[1] > 2:
        options |= {"method": "sobol", "samples": QUICK_SAMPLES}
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
    top = points.max(axis=0)
    far = top + 3 * settings.r + 2 * np.spacing(abs(top))  # Rounding must not bring it back.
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
