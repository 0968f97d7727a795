"""The true weights of a scene, under g_r or f_ν."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from .. import limits
from ..arguments import one_of
from ..arrays import Floats
from ..distances import overlapping_pairs
from ..exact.arcs import plane_votes
from ..exact.quadrature import average
from ..exact.spheres import space_votes
from ..exact.stars import gauss, star_votes, widest_angle
from ..points import merge_clones
from ..radii import as_radii
from ..rules.local_voting import f_nu, g_r
from ..weights import Weights

# Stars and f_ν are looked up in tables. It would take 10¹² samples to notice an error this small.
TABLE_ERROR = 1e-6
TABLE_STEP = 0.005  # Each radius in a table is half a per cent larger than the one before.
SLICES = 512

# This takes some radii, and returns a row of votes for each of them.
Votes = Callable[[Floats], Floats]


class Star(NamedTuple):
    """A centre with arms of one length, at right angles. A lone point is a star with no arms."""

    arms: int
    length: float


@dataclass(frozen=True)
class Truth:
    """Finds true weights under `rule`, which is "g_r" or "f_nu". For f_ν, r stands for α."""

    rule: str
    nu: Any

    def __post_init__(self) -> None:
        if one_of(self.rule, "rule", ("g_r", "f_nu")) == "g_r" and self.nu is not None:
            raise ValueError("nu needs rule='f_nu'.")

    def plain_error(self, points: Floats, r: float, samples: int) -> Floats:
        """The 95% error bars that the paper's own estimator has after this many samples."""
        effort: dict[str, Any] = {"method": "naive", "samples": samples, "seed": 0}
        is_g_r = self.rule == "g_r"
        return (g_r(points, r, **effort) if is_g_r else f_nu(points, r, self.nu, **effort)).error

    def of_points(self, points: Floats, r: float, dimension: int) -> Weights:
        """Weigh the points as if zeros had been added to give them this many coordinates."""
        padded = np.pad(points, [(0, 0), (0, dimension - points.shape[1])])
        if self.rule == "g_r":
            return g_r(padded, r, method="exact")
        span = max(points.shape[1], 2)
        is_flat = span <= 3 and span < dimension
        if is_flat and len(points) <= limits.affordable(seconds=1e-3, power=3):
            votes = _from_table(padded[:, :span], r, dimension)
            return self._averaged(votes, r, kinks=pdist(points) / 2)
        return f_nu(padded, r, self.nu, method="exact")

    def of_stars(self, stars: Sequence[Star], r: float, dimension: int) -> Weights:
        """Weigh stars that lie so far apart that their balls do not meet. Centres come first."""

        def votes_at(radius: float) -> Floats:
            each = [
                star_votes(arms, length / radius, dimension) if arms else np.ones(1)
                for arms, length in stars
            ]
            return np.concatenate(each)

        if self.rule == "g_r":
            votes = votes_at(r)
            return Weights(votes / votes.sum(), TABLE_ERROR)
        kinks = np.array([length / 2 for arms, length in stars if arms])
        return self._averaged(lambda radii: np.array([votes_at(s) for s in radii]), r, kinks)

    def _averaged(self, votes_at: Votes, alpha: float, kinks: Floats) -> Weights:
        """Normalise the votes at each radius, and average the weights over ν."""

        def weights(radii: Floats) -> Floats:
            votes = votes_at(radii)
            return votes / votes.sum(axis=1, keepdims=True)

        nu = as_radii(alpha, self.nu)
        values, error = average(weights, nu, kinks, TABLE_ERROR / 4, SLICES)
        return Weights(values, TABLE_ERROR + error)


def _from_table(points: Floats, alpha: float, dimension: int) -> Votes:
    """The votes, at radii up to α, of points in a plane or a 3-D part of a larger space.

    As in exact/higher.py, a vote is an average over the slices of the balls. `f_nu` weighs every
    slice of every radius afresh, which takes seconds. But a slice's votes depend only on its own
    radius. So we tabulate them once, and then look them up.
    """
    from scipy.interpolate import CubicSpline  # Imported here to keep `import cloneviz` quick.

    sites, counts, site_of = merge_clones(points)
    span = points.shape[1]
    # No two balls meet below the first radius, so the votes do not change there.
    first = pdist(sites).min(initial=alpha) / 2
    first = max(first, limits.SMALLEST_LENGTH * alpha)  # A tiny distance may have rounded to 0.
    radii = np.geomspace(first, alpha, int(np.log(alpha / first) / TABLE_STEP))
    if span == 2:
        table = plane_votes(sites, counts, overlapping_pairs(sites, alpha), radii)
    else:
        table = space_votes(sites, counts, radii)
    look_up = CubicSpline(np.log(radii), table[:, site_of])

    # The slices at distance r·cos(angle) from the points' span have the radius r·sin(angle).
    # Together they hold a part of the ball that is proportional to `volume`.
    angle, step = gauss(0, widest_angle(dimension), SLICES)
    volume = np.sin(angle) ** (span + 1) * np.cos(angle) ** (dimension - span - 1) * step

    def votes_at(radii: Floats) -> Floats:
        of_slices = np.outer(radii, np.sin(angle)).clip(min=first)
        return volume @ look_up(np.log(of_slices)) / volume.sum()

    return votes_at
