"""g_r and f_ν: checking the request and choosing a method."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import arguments, limits
from .._core.arguments import Seed, TooLargeError
from .._core.arrays import Floats, Ints
from .._core.points import as_points, merge_clones
from .._core.radii import Radii, as_radii
from .._core.weights import Weights, position
from .exact import routes
from .exact.areas import cell_sizes
from .exact.cells import SEGMENTS, pairs_for_cells
from .exact.polygons import polygon_votes
from .sampling import algorithms, stopping
from .sampling.sobol import sobol
from .sampling.union import algorithm_2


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
    """Weigh points by local voting.

    Every place within r of a point splits one vote evenly among the points in its reach.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    r : float
        The radius of the balls.
    method : str, default "auto"
        "exact" works on the line, in the plane, and for groups of balls that lie in a plane or
        of which no three meet. "cells" sums the cells' true areas, and "polygons" shapely's.
        "sobol" is the fast estimator, and "naive" is Algorithm 1. "auto" is "exact" where that
        is possible and quick, and otherwise "sobol".
    tol : float, optional
        The largest half-width wanted from an estimate, by default 0.05/n.
    confidence : float, default 0.95
        The probability that all the true weights lie within the half-widths at once.
    samples : int, optional
        How many voters to draw in each ball. This fixes the effort instead of the error.
    seed : int or numpy.random.Generator, optional
        Makes the result repeat. Seeded digits may change between releases.
    segments : int, default 64
        For "polygons", the straight pieces in a quarter circle.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also if "exact" has no route.

    Warns
    -----
    UserWarning
        If `tol` is out of reach. The result then has ``converged == False``.

    Notes
    -----
    With depth(z) the number of points within r of z::

        g_r(x) = ∫_{B_r(x)} 1/depth(z) dz / volume(union of the balls)

    `cloneviz.definition.g_r` is the plain version.

    References
    ----------
    Berriaud and Wattenhofer, "Clone-Robust Weights in Metric Spaces", arXiv:2502.03576.

    Examples
    --------
    >>> g_r({"A": 0, "B": 1, "B again": 1}, r=1)
    Weights(A: 0.4444, B: 0.2778, B again: 0.2778; exact)
    """
    r = arguments.positive(r, "r")
    arguments.one_of(method, "method", ("auto", "exact", "cells", "polygons", "sobol", "naive"))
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
    """Weigh points by local voting, averaged over the radius.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    alpha : float
        The largest radius.
    nu : None, callable or frozen SciPy distribution
        The density of radii: uniform if None. It is cut off at 0 and `alpha`, and rescaled.
    method : str, default "auto"
        "exact" takes the same sets as `g_r` does, but smaller ones. "sobol" is the fast
        estimator, "naive" is Algorithm 3 and "reuse" is Algorithm 4. "auto" is "exact" where
        that is possible and quick, and otherwise "sobol".
    tol : float, optional
        The largest half-width wanted from an estimate, by default 0.05/n.
    confidence : float, default 0.95
        The probability that all the true weights lie within the half-widths at once.
    samples : int, optional
        How many voters to draw in each ball, over all radii. This fixes the effort, not the error.
    seed : int or numpy.random.Generator, optional
        Makes the result repeat. Seeded digits may change between releases.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also if "exact" has no route.

    Warns
    -----
    UserWarning
        If `tol` is out of reach. The result then has ``converged == False``.

    Notes
    -----
    f_ν(x) = ∫_0^α ν(r) g_r(x) dr. `cloneviz.definition.f_nu` is the plain version.

    References
    ----------
    Berriaud and Wattenhofer, "Clone-Robust Weights in Metric Spaces", arXiv:2502.03576.

    Examples
    --------
    >>> f_nu([0, 1, 5], alpha=2)
    Weights(0: 0.3052, 1: 0.3052, 2: 0.3897; exact)
    """
    radii = as_radii(alpha, nu)
    arguments.one_of(method, "method", ("auto", "exact", "sobol", "naive", "reuse"))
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
    """Estimate one point's g_r weight by Algorithm 2, without those of the others.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    r : float
        The radius of the balls.
    element : label or int
        The point to weigh, by its label or else its position.
    tol : float, optional
        The largest half-width wanted from an estimate, by default 0.05/n.
    confidence : float, default 0.95
        The probability that all the true weights lie within the half-widths at once.
    samples : int, optional
        How many voters to draw in each ball. This fixes the effort instead of the error.
    seed : int or numpy.random.Generator, optional
        Makes the result repeat. Seeded digits may change between releases.

    Returns
    -------
    Weights
        Of length 1, so that `float` accepts it.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    The weight is the mean of 1/depth over the point's ball, divided by the volume of the union
    in balls. `cloneviz.definition.algorithm_2` is the plain version.

    References
    ----------
    Berriaud and Wattenhofer, "Clone-Robust Weights in Metric Spaces", arXiv:2502.03576.

    Examples
    --------
    >>> round(float(single_weight([0, 1, 5], r=1, element=2, seed=0)), 1)
    0.4
    """
    r = arguments.positive(r, "r")
    request = _Request(points, tol, confidence, samples, seed)
    labels = tuple(request.labels or range(len(request.points)))
    try:
        i = position(element, labels)
    except LookupError as error:
        raise ValueError(f"element: {error.args[0]}") from None
    estimator = algorithm_2(request.points, r, i, request.rng(), request.confidence)
    values, error_bars, used, converged = stopping.estimate(estimator, request.tol, request.samples)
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
        self.confidence = arguments.probability(confidence, "confidence")
        self.samples = None if samples is None else arguments.whole(samples, "samples")
        self.wanted = None if tol is None else arguments.positive(tol, "tol")
        self.tol = self.wanted or (None if samples else limits.DEFAULT_TOL_SHARE / len(self.points))
        self.seed = seed if seed is None else arguments.generator(seed)

    def rng(self) -> np.random.Generator:
        return arguments.generator(self.seed)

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
            if method == "exact" or len(self.points) > limits.MAX_ESTIMATED_POINTS:
                raise
            return None
        return self.by_site(values, error, "exact")

    def estimated(self, method: str, radius: float | Radii) -> Weights:
        arguments.at_most(len(self.points), limits.MAX_ESTIMATED_POINTS, "points for an estimate")
        method = "sobol" if method == "auto" else method
        elements: Ints | slice = slice(None)
        if method == "sobol":
            estimator = sobol(self.sites, self.counts, radius, self.rng(), self.confidence)
            elements = self.site_of
        elif isinstance(radius, Radii):
            algorithm = algorithms.algorithm_3 if method == "naive" else algorithms.algorithm_4
            estimator = algorithm(self.points, radius, self.rng(), self.confidence)
        else:
            estimator = algorithms.algorithm_1(self.points, radius, self.rng(), self.confidence)
        values, error, samples, converged = stopping.estimate(estimator, self.tol, self.samples)
        return Weights(
            values[elements],
            error[elements],
            labels=self.labels,
            method=method,
            samples=samples,
            converged=converged,
        )


def _from_cells(sites: Floats, counts: Ints, r: float) -> tuple[Floats, float]:
    """`definition.g_r` with each cell's true area in place of its polygon's."""
    votes = np.zeros(len(sites))
    for cell, size in cell_sizes(sites, counts, pairs_for_cells(sites, r), r).items():
        members = list(cell)
        votes[members] += size / counts[members].sum()
    return votes / (votes @ counts), limits.EXACT_ERROR


def _from_polygons(sites: Floats, counts: Ints, r: float, segments: int) -> tuple[Floats, float]:
    pairs = pairs_for_cells(sites, r, segments)
    exact, rounding = routes.exact_g_r(sites, counts, r, quick=True)
    if sites.shape[1] == 1:  # An interval needs no approximating.
        return exact, rounding
    votes = polygon_votes(sites, counts, pairs, r, segments)
    weights = votes / (votes @ counts)
    return weights, float(np.abs(weights - exact).max()) + rounding
