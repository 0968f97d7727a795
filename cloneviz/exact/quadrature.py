"""Adaptive integration over the radius, which speeds up the sum in `definition.f_nu`.

We cut the range into panels, and integrate each with a fine rule and a coarse one. Where the two
disagree, we halve the panel. That happens mostly at kinks: radii at which two balls begin to meet.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..messages import progress_bar
from ..radii import Radii

KINKS_USED = 64  # Where there are more kinks, each is slight, and halving finds those that matter.
SCALE_STEP = 4.0
HALVINGS = 50  # A float has no more digits to halve.
NUMBERS_AT_ONCE = 2**16  # Bounds the size of the arrays in one call of the function.


def _clenshaw_curtis(n: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1], ends included, so that no jump can hide beside an end."""
    nodes = (1 - np.cos(np.linspace(0, np.pi, n))) / 2
    # The weights are those that integrate each power x^k exactly, to 1/(k + 1).
    return nodes, np.linalg.solve(np.vander(nodes, increasing=True).T, 1 / np.arange(1, n + 1))


NODES, WEIGHTS = _clenshaw_curtis(9)
_, COARSE_WEIGHTS = _clenshaw_curtis(5)  # Its nodes are every second one of NODES.


def average(
    function: Callable[[Floats], Floats], radii: Radii, kinks: Floats, tol: float, cost: int
) -> tuple[Floats, float]:
    """The mean of a vector-valued function of the radius, and an estimate of the largest error.

    This integrates over the quantiles, so a peak or a pole of the density needs no care.
    SciPy's adaptive rules call the function once a panel; calling it once for many panels
    is far quicker here. `cost` is about how many numbers it works on for one radius.
    """
    levels = np.unique(radii.cdf(kinks))
    levels = levels[:: len(levels) // KINKS_USED + 1]
    # Start a panel at α/4, α/16 and so on. Otherwise a range of radii with little probability
    # could fall between two nodes and go unnoticed.
    scales = radii.alpha / SCALE_STEP ** np.arange(1, HALVINGS)
    scales = radii.cdf(scales[scales > kinks.min(initial=np.inf)])
    edges = np.unique(np.concatenate([np.linspace(0, 1, 9), levels, scales]))
    left, width = edges[:-1], np.diff(edges)
    panels_at_once = max(1, NUMBERS_AT_ONCE // cost)

    def integrate(left: Floats, width: Floats) -> Floats:
        """For each panel, its integral and how far the coarser rule is from that."""
        results = []
        for start in range(0, len(left), panels_at_once):
            a = left[start : start + panels_at_once, None]
            h = width[start : start + panels_at_once, None]
            values = function(radii.quantile((a + h * NODES).ravel()))
            values = values.reshape(len(a), len(NODES), -1)
            fine = h * (WEIGHTS @ values)
            coarse = h * (COARSE_WEIGHTS @ values[:, ::2])
            results.append(np.stack([fine, np.abs(fine - coarse)], axis=1))
            progress.update(len(a))
        return np.concatenate(results)

    with progress_bar("integrating", total=None, unit="panels") as progress:
        panels = integrate(left, width)
        for _ in range(HALVINGS):
            errors = panels[:, 1]
            if errors.sum(axis=0).max() <= tol:
                break
            # Halve the panels that exceed their share of the tolerance. Those that are a hundred
            # times better than the worst can wait, since they may never need it.
            doubt = errors.max(axis=1)
            rough = doubt > max(tol / len(doubt), doubt.max() / 100)
            half = width[rough] / 2
            new_left = np.append(left[rough], left[rough] + half)
            new_width = np.tile(half, 2)
            panels = np.concatenate([panels[~rough], integrate(new_left, new_width)])
            left = np.append(left[~rough], new_left)
            width = np.append(width[~rough], new_width)
    total, error = panels.sum(axis=0)
    return total, float(error.max())
