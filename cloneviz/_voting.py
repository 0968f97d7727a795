"""g_r and f_ν: checking the request and choosing a method."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _checks
from ._arrays import Floats, Ints
from ._checks import Seed, TooLargeError
from ._exact import routes
from ._exact.areas import cell_sizes
from ._exact.cells import SEGMENTS, pairs_for_cells
from ._exact.polygons import polygon_votes
from ._points import as_points, merge_clones
from ._radii import Radii, as_radii
from ._sampling import effort, paper
from ._sampling.sobol import sobol
from ._sampling.union import algorithm_2
from ._weights import Weights, position


def g_r(
    points: Any,
    r: float,
    *,
    method: str = "auto",
    tol: float | None = None,
    confidence: float = 0.95,
    samples: int | None = None,
    seed: Seed = None,
    segments: int = SEGMENTS,
) -> Weights:
    """Local voting: every place within r of an element splits one vote among those in reach.

        g_r(x) = ∫_{B_r(x)} 1/depth(z) dz / volume(union of the balls)

    points: n × d, or flat for a line; a dict or a DataFrame gives the labels.
    method: "exact", "cells", "polygons" (with `segments` a quarter circle), "sobol", "naive"
        (Algorithm 1), or "auto", which is exact where that is possible and quick.
    tol: the largest half-width wanted from an estimate, by default 0.05/n.
    confidence: the probability that all the true weights lie within the half-widths.
    samples: samples a ball, to fix the effort instead of the error.
    seed: an integer or a Generator. Seeded digits may change between releases.

    >>> g_r({"A": 0, "B": 1, "B again": 1}, r=1)
    Weights(A: 0.4444, B: 0.2778, B again: 0.2778; exact)
    """
    r = _checks.positive(r, "r")
    _checks.one_of(method, "method", ("auto", "exact", "cells", "polygons", "sobol", "naive"))
    request = _Request(points, tol, confidence, samples, seed)
    if method == "cells":
        return request.by_site(*_from_cells(request.sites, request.counts, r), method)
    if method == "polygons":
        return request.by_site(*_from_polygons(request.sites, request.counts, r, segments), method)
    return request.exactly(method, routes.exact_g_r, r) or request.estimated(method, r)


def f_nu(
    points: Any,
    alpha: float,
    nu: Any = None,
    *,
    method: str = "auto",
    tol: float | None = None,
    confidence: float = 0.95,
    samples: int | None = None,
    seed: Seed = None,
) -> Weights:
    """Local voting averaged over the radius: f_ν(x) = ∫_0^α ν(r) g_r(x) dr.

    nu: None for uniform, a density function or a frozen SciPy distribution. It is cut off at
        0 and `alpha` and scaled to a total of 1.
    method: "exact", "sobol", "naive" (Algorithm 3), "reuse" (Algorithm 4) or "auto".
    The other options are those of `g_r`; `samples` counts all that a ball gets, over all radii.

    >>> f_nu([0, 1, 5], alpha=2)
    Weights(0: 0.3052, 1: 0.3052, 2: 0.3897; exact)
    """
    radii = as_radii(alpha, nu)
    _checks.one_of(method, "method", ("auto", "exact", "sobol", "naive", "reuse"))
    request = _Request(points, tol, confidence, samples, seed)
    return request.exactly(method, routes.exact_f_nu, radii) or request.estimated(method, radii)


def single_weight(
    points: Any,
    r: float,
    element: Any,
    *,
    tol: float | None = None,
    confidence: float = 0.95,
    samples: int | None = None,
    seed: Seed = None,
) -> Weights:
    """Algorithm 2: estimate g_r for one element, given by label or position.

    Returns `Weights` of length 1, which `float` accepts. The options are those of `g_r`.

    >>> round(float(single_weight([0, 1, 5], r=1, element=2, seed=0)), 1)
    0.4
    """
    r = _checks.positive(r, "r")
    request = _Request(points, tol, confidence, samples, seed)
    labels = tuple(request.labels or range(len(request.points)))
    try:
        i = position(element, labels)
    except LookupError as error:
        raise ValueError(f"element: {error.args[0]}") from None
    estimator = algorithm_2(request.points, r, i, request.rng(), request.confidence)
    values, error_bars, used, converged = effort.estimate(estimator, request.tol, request.samples)
    return Weights(
        values, error_bars, labels=[labels[i]], method="union", samples=used, converged=converged
    )


class _Request:
    """The checked points and options of one call."""

    def __init__(
        self, points: Any, tol: float | None, confidence: float, samples: int | None, seed: Seed
    ) -> None:
        self.points, self.labels = as_points(points)
        self.sites, self.counts, self.site_of = merge_clones(self.points)
        self.confidence = _checks.probability(confidence, "confidence")
        self.samples = None if samples is None else _checks.whole(samples, "samples")
        self.wanted = None if tol is None else _checks.positive(tol, "tol")
        self.tol = self.wanted or (None if samples else 0.05 / len(self.points))
        self.seed = seed if seed is None else _checks.generator(seed)

    def rng(self) -> np.random.Generator:
        return _checks.generator(self.seed)

    def by_site(self, values: Floats, error: float, method: str) -> Weights:
        converged = self.wanted is None or error <= self.wanted
        return Weights(
            values[self.site_of], error, labels=self.labels, method=method, converged=converged
        )

    def exactly(self, method: str, route: Callable[..., Any], radius: Any) -> Weights | None:
        """The exact weights, or None if they are to be estimated."""
        if method not in ("auto", "exact"):
            return None
        try:
            values, error = route(self.sites, self.counts, radius, quick=method == "auto")
        except (routes.NoExactRouteError, TooLargeError):
            if method == "exact" or len(self.points) > effort.MAX_POINTS:
                raise
            return None
        return self.by_site(values, error, "exact")

    def estimated(self, method: str, radius: float | Radii) -> Weights:
        _checks.at_most(len(self.points), effort.MAX_POINTS, "points for an estimate")
        method = "sobol" if method == "auto" else method
        elements: Ints | slice = slice(None)
        if method == "sobol":
            estimator = sobol(self.sites, self.counts, radius, self.rng(), self.confidence)
            elements = self.site_of
        elif isinstance(radius, Radii):
            algorithm = paper.algorithm_3 if method == "naive" else paper.algorithm_4
            estimator = algorithm(self.points, radius, self.rng(), self.confidence)
        else:
            estimator = paper.algorithm_1(self.points, radius, self.rng(), self.confidence)
        values, error, samples, converged = effort.estimate(estimator, self.tol, self.samples)
        return Weights(
            values[elements],
            error[elements],
            labels=self.labels,
            method=method,
            samples=samples,
            converged=converged,
        )


def _from_cells(sites: Floats, counts: Ints, r: float) -> tuple[Floats, float]:
    """The definition, word for word: each cell gives area/depth to each of its members."""
    votes = np.zeros(len(sites))
    for cell, size in cell_sizes(sites, counts, pairs_for_cells(sites, r), r).items():
        members = list(cell)
        votes[members] += size / counts[members].sum()
    return votes / (votes @ counts), routes.ROUNDING


def _from_polygons(sites: Floats, counts: Ints, r: float, segments: int) -> tuple[Floats, float]:
    pairs = pairs_for_cells(sites, r, segments)
    exact, rounding = routes.exact_g_r(sites, counts, r, quick=True)
    if sites.shape[1] == 1:  # An interval needs no approximating.
        return exact, rounding
    votes = polygon_votes(sites, counts, pairs, r, segments)
    weights = votes / (votes @ counts)
    return weights, float(np.abs(weights - exact).max()) + rounding
