"""ν, a distribution of radii on [0, α], however the user gave it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import limits
from .arguments import positive
from .arrays import Floats
from .messages import brief

SMALLEST_RADIUS = 1e-14 * limits.SMALLEST_LENGTH  # A ball of radius 0 has no voters.
SMALLEST_MASS = 1e-7  # A distribution with less on [0, α] would lose its digits when rescaled.

# A density function is tabulated in this many even steps to begin with. We take fewer if it
# accepts only one radius at a time, because calling it is then slow.
STEPS = 2**17
SCALAR_STEPS = 2**15
# We evaluate the density at these four places in each step. The middle two are the nodes of
# Gauss's rule, and give the step's mass. The outer two notice a jump near either end.
NODES = np.array([1e-3, 0.5 - 0.5 / 3**0.5, 0.5 + 0.5 / 3**0.5, 1 - 1e-3])
STEP_ERROR = 1e-9  # A step is halved if its mass is uncertain by more than this part of the total.
TOTAL_ERROR = 1e-7  # The steps that cannot be halved may be this uncertain between them.
NARROWEST_STEP = 1e-12  # Floats cannot usefully halve a step below this part of its radius.
MOST_HALVINGS = 200
MOST_ROUGH_STEPS = 2**20
TOO_SHARP = (
    "nu has a pole too sharp to integrate. If its mass is finite, pass a SciPy distribution."
)


@dataclass(frozen=True)
class Radii:
    """A distribution on [0, alpha], given by its cumulative distribution function (cdf)."""

    alpha: float
    cdf: Callable[[Floats], Floats]
    inverse_cdf: Callable[[Floats], Floats]
    notes: tuple[str, ...] = ()

    def quantile(self, levels: Floats) -> Floats:
        """The radii below which these fractions of the mass lie. Uniform levels give a sample."""
        return np.clip(self.inverse_cdf(levels), SMALLEST_RADIUS, self.alpha)


def as_radii(alpha: Any, nu: Any) -> Radii:
    """`nu` cut off at 0 and `alpha`, and scaled to a total mass of 1."""
    alpha = positive(alpha, "alpha")
    if nu is None or (isinstance(nu, str) and nu == "uniform"):
        return Radii(alpha, lambda r: np.clip(r / alpha, 0, 1), lambda level: level * alpha)
    # A frozen SciPy distribution keeps its family in `dist`, and only a discrete one has a `pmf`.
    is_discrete = hasattr(getattr(nu, "dist", None), "pmf")
    if hasattr(nu, "cdf") and not is_discrete:
        return _from_distribution(alpha, nu)
    if callable(nu):
        return _from_density(alpha, nu)
    raise TypeError(
        "nu must be None (uniform), a density function or a frozen continuous SciPy "
        f"distribution such as scipy.stats.beta(2, 2, scale=alpha), not {brief(nu)}."
    )


def _from_distribution(alpha: float, nu: Any) -> Radii:
    """Cut a SciPy distribution off at 0 and `alpha`, and rescale what is left."""
    try:
        mass_below_zero = float(nu.cdf(0))
        mass = float(nu.cdf(alpha) - nu.cdf(0))
    except TypeError:
        raise TypeError(
            "nu must be frozen, which means that its parameters are filled in. For example, "
            "pass stats.beta(2, 2) instead of stats.beta."
        ) from None
    if not mass > SMALLEST_MASS:  # Written with `not`, the test also catches NaN.
        raise ValueError(f"nu has no mass on [0, alpha = {alpha:g}]: check its loc and scale.")
    inverse = nu.ppf if hasattr(nu, "ppf") else nu.icdf  # SciPy's newer classes say `icdf`.
    # The distribution may end before α. As far as floats can tell, it ends where its cdf reaches
    # the last float below 1.
    end = inverse(1 - 2**-53)
    return Radii(
        alpha=float(np.fmin(alpha, end)),
        cdf=lambda r: np.clip((nu.cdf(r) - mass_below_zero) / mass, 0, 1),
        inverse_cdf=lambda level: inverse(np.minimum(mass_below_zero + mass * level, 1)),
    )


def _from_density(alpha: float, density: Callable[..., Any]) -> Radii:
    """Tabulate the cdf of a density function, and interpolate in the table."""
    steps = STEPS if _takes_arrays(density, alpha) else SCALAR_STEPS
    edges, levels = _tabulate_cdf(alpha, density, steps)
    end = float(edges[levels.searchsorted(levels[-1])])  # The cdf stops rising here.
    note = (
        f"nu is a function, so a spike narrower than alpha/{steps:,} could go unseen. "
        "If it has one, pass a SciPy distribution."
    )
    return Radii(
        alpha=min(alpha, end),
        cdf=lambda r: np.interp(r, edges, levels),
        inverse_cdf=lambda level: np.interp(level, levels, edges),
        notes=(note,),
    )


def _tabulate_cdf(alpha: float, density: Callable[..., Any], steps: int) -> tuple[Floats, Floats]:
    """Radii from 0 to `alpha`, and the cdf at each of them.

    We cut the interval into steps and find the mass of each. A step is *rough* if the density
    varies too much across it, as it does at a jump, a peak or a pole. We halve the rough steps
    and try again, until none is left.
    """
    # Floats near α are too coarse to halve their way into a pole there, so a formula handles a
    # short last piece.
    last = alpha * (1 - 1e-7)
    starts = [np.array([last])]
    masses = [np.array([_last_mass(density, last, alpha)])]
    total = masses[0].sum()
    uncertain_mass = 0.0

    # Even steps would pass over detail near 0, so below α/100 we add steps that shrink with r.
    shrinking = np.geomspace(1e-30, 1e-2, steps // 4)
    edges = last * np.union1d(np.linspace(0, 1, steps + 1), shrinking)
    left = edges[:-1]
    width = np.diff(edges)
    for halvings_left in reversed(range(MOST_HALVINGS)):
        values = _evaluate(density, left[:, None] + width[:, None] * NODES)
        mass = width * values[:, 1:3].mean(axis=1)
        uncertainty = np.ptp(values, axis=1) * width
        is_rough = uncertainty > STEP_ERROR * (total + mass.sum())
        # We accept a rough step that cannot be halved again, but remember its uncertainty.
        is_stuck = is_rough & ((width < NARROWEST_STEP * left) | (halvings_left == 0))
        uncertain_mass += uncertainty[is_stuck].sum()
        is_rough &= ~is_stuck
        if is_rough.sum() > MOST_ROUGH_STEPS:
            raise ValueError(
                "nu varies too fast to integrate. Check that it always gives the same value for "
                "the same r."
            )
        starts.append(left[~is_rough])
        masses.append(mass[~is_rough])
        total += masses[-1].sum()
        if not is_rough.any():
            break
        half = width[is_rough] / 2
        left = np.concatenate([left[is_rough], left[is_rough] + half])
        width = np.concatenate([half, half])

    if not total > 0:
        raise ValueError(
            f"nu has no mass on [0, alpha = {alpha:g}]. If it is a peak narrower than "
            f"alpha/{steps:,}, pass it as a SciPy distribution."
        )
    if uncertain_mass > TOTAL_ERROR * total:
        raise ValueError(TOO_SHARP)
    order = np.argsort(np.concatenate(starts))
    edges = np.append(np.concatenate(starts)[order], alpha)
    levels = np.append(0, np.cumsum(np.concatenate(masses)[order])) / total
    return edges, levels


def _last_mass(density: Callable[..., Any], start: float, end: float) -> float:
    """The mass of a short last piece, on which the density is taken to be a power of end − r."""
    # Halving the distance to the end divides the density by 2^power, which tells us the power.
    far, near = _evaluate(density, np.array([start, (start + end) / 2]))
    power = np.log2(far / near) if far > 0 and near > 0 else 0.0
    if power < -0.99:  # At a power of −1, the mass becomes infinite.
        raise ValueError(TOO_SHARP)
    return float(far * (end - start) / (1 + power))


def _takes_arrays(density: Callable[..., Any], r: float) -> bool:
    """Whether the function, given an array of three radii below r, returns three values."""
    try:
        return np.size(density(r * np.array([0.3, 0.5, 0.7]))) == 3
    except (TypeError, ValueError):
        return False


def _evaluate(density: Callable[..., Any], radii: Floats) -> Floats:
    """The density at these radii, checked to be finite and not negative."""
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
