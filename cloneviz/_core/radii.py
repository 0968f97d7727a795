"""ν, a distribution of radii on [0, α], however the user gave it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import limits
from .arguments import brief, positive
from .arrays import Floats

SMALLEST_RADIUS = 1e-14 * limits.SMALLEST_LENGTH  # A ball of radius 0 has no voters.
# A function's first steps. It is looked at four times in each, and one radius at a time is slow.
STEPS, SCALAR_STEPS = 2**17, 2**15
TOO_SHARP = (
    "nu has a pole too sharp to integrate. If its mass is finite, pass a SciPy distribution."
)


@dataclass(frozen=True)
class Radii:
    """A distribution on [0, alpha], as its cdf and the inverse of that."""

    alpha: float
    cdf: Callable[[Floats], Floats]
    inverse_cdf: Callable[[Floats], Floats]
    notes: tuple[str, ...] = ()

    def quantile(self, levels: Floats) -> Floats:
        return np.clip(self.inverse_cdf(levels), SMALLEST_RADIUS, self.alpha)


def as_radii(alpha: Any, nu: Any) -> Radii:
    """`nu` cut off at 0 and `alpha`, and scaled to a total mass of 1."""
    alpha = positive(alpha, "alpha")
    if nu is None or (isinstance(nu, str) and nu == "uniform"):
        return Radii(alpha, lambda r: np.clip(r / alpha, 0, 1), lambda level: level * alpha)
    if hasattr(nu, "cdf") and not hasattr(getattr(nu, "dist", None), "pmf"):
        return _from_distribution(alpha, nu)
    if callable(nu):
        return _from_density(alpha, nu)
    raise TypeError(
        "nu must be None (uniform), a density function or a frozen continuous SciPy "
        f"distribution such as scipy.stats.beta(2, 2, scale=alpha), not {brief(nu)}."
    )


def _from_distribution(alpha: float, nu: Any) -> Radii:
    try:
        below, mass = float(nu.cdf(0)), float(nu.cdf(alpha) - nu.cdf(0))
    except TypeError:
        raise TypeError("nu must be frozen, with its parameters: stats.beta(2, 2).") from None
    if not mass > 1e-7:
        raise ValueError(f"nu has no mass on [0, alpha = {alpha:g}]: check its loc and scale.")
    inverse = nu.ppf if hasattr(nu, "ppf") else nu.icdf
    return Radii(
        float(np.fmin(alpha, inverse(1 - 2**-53))),  # Beyond that, a float sees no mass.
        lambda r: np.clip((nu.cdf(r) - below) / mass, 0, 1),
        lambda level: inverse(np.minimum(below + mass * level, 1)),
    )


def _from_density(alpha: float, density: Callable[..., Any]) -> Radii:
    """Tabulate the cdf, halving the steps wherever the density jumps, peaks or has a pole."""
    last = alpha * (1 - 1e-7)  # Floats are too coarse to halve their way into a pole at α.
    steps = STEPS if _takes_arrays(density, alpha) else SCALAR_STEPS
    # Even steps, and below a hundredth of α steps that shrink with the radius.
    shrinking = np.geomspace(1e-30, 1e-2, steps // 4)
    edges = last * np.union1d(np.linspace(0, 1, steps + 1), shrinking)
    left, width = edges[:-1], np.diff(edges)
    starts, masses = [np.array([last])], [np.array([_last_mass(density, last, alpha)])]
    settled, doubt = masses[0].sum(), 0.0
    # Two Gauss nodes give the mass; two nodes at the very ends notice any jump.
    nodes = np.array([1e-3, 0.5 - 0.5 / 3**0.5, 0.5 + 0.5 / 3**0.5, 1 - 1e-3])
    for halvings_left in reversed(range(200)):
        values = _evaluate(density, left[:, None] + width[:, None] * nodes)
        mass = width * values[:, 1:3].mean(axis=1)
        spread = np.ptp(values, axis=1) * width
        rough = spread > 1e-9 * (settled + mass.sum())
        is_stuck = rough & ((width < 1e-12 * left) | (halvings_left == 0))
        doubt, rough = doubt + spread[is_stuck].sum(), rough & ~is_stuck
        if rough.sum() > 2**20:
            raise ValueError("nu varies too fast to integrate. Is it a fixed function of r?")
        starts.append(left[~rough])
        masses.append(mass[~rough])
        settled += masses[-1].sum()
        if not rough.any():
            break
        left, width = left[rough], width[rough] / 2
        left, width = np.concatenate([left, left + width]), np.tile(width, 2)
    if not settled > 0:
        raise ValueError(
            f"nu has no mass on [0, alpha = {alpha:g}]. If it is a peak narrower than "
            f"alpha/{steps:,}, pass it as a SciPy distribution."
        )
    if doubt > 1e-7 * settled:
        raise ValueError(TOO_SHARP)
    order = np.argsort(np.concatenate(starts))
    edges = np.append(np.concatenate(starts)[order], alpha)
    levels = np.append(0, np.cumsum(np.concatenate(masses)[order])) / settled
    note = (
        f"nu is a function, so a spike narrower than alpha/{steps:,} could go unseen. "
        "If it has one, pass a SciPy distribution."
    )
    return Radii(
        min(alpha, float(edges[levels.searchsorted(levels[-1])])),
        lambda r: np.interp(r, edges, levels),
        lambda u: np.interp(u, levels, edges),
        (note,),
    )


def _last_mass(density: Callable[..., Any], start: float, end: float) -> float:
    """The mass of a short last piece, on which the density is taken to be a power of end − r."""
    far, near = _evaluate(density, np.array([start, (start + end) / 2]))
    power = np.log2(far / near) if far and near else 0.0
    if power < -0.99:
        raise ValueError(TOO_SHARP)
    return float(far * (end - start) / (1 + power))


def _takes_arrays(density: Callable[..., Any], r: float) -> bool:
    try:
        return np.size(density(r * np.array([0.3, 0.5, 0.7]))) == 3
    except (TypeError, ValueError):
        return False


def _evaluate(density: Callable[..., Any], radii: Floats) -> Floats:
    flat = radii.ravel()
    if _takes_arrays(density, flat[0]):
        values = np.asarray(density(flat), dtype=float).reshape(flat.shape)
    else:
        values = np.array([density(r) for r in flat.tolist()], dtype=float)
    bad = np.flatnonzero(~(np.isfinite(values) & (values >= 0)))
    if len(bad):
        raise ValueError(
            f"nu({flat[bad[0]]:g}) is {values[bad[0]]:g}, but a density is finite and not negative."
        )
    return values.reshape(radii.shape)
