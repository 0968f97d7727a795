"""g_r and f_ν, as users call them."""

from typing import Any

from .._core import arguments
from .._core.arguments import Seed
from .._core.radii import as_radii
from .._core.weights import Weights, position
from .exact import routes
from .exact.cells import SEGMENTS
from .request import Request
from .sampling import stopping
from .sampling.union import algorithm_2


def g_r(
    points: Any,
    r: float,
    *,
    norm: float = 2,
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
    norm : {2, 1, math.inf}, default 2
        The distance, and so the balls' shape: in the plane discs, diamonds or squares.
    method : str, default "auto"
        "exact" works on the line and in the plane. With norm=2 it also works in three
        dimensions, and above that for groups of balls that span at most three, or of which no
        three meet. "cells" sums the cells' true areas, and "polygons" shapely's.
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
        One weight for each point. They sum to 1. Above the plane, a note says so if `r` is too
        small to matter; `radius_for` finds a better one.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also if "exact" has no route.

    Warns
    -----
    UserWarning
        If `tol` is out of reach. The result is then the best within the cap on samples.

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
    request = Request(points, tol, confidence, samples, seed, norm)
    if method in ("cells", "polygons"):
        return request.from_cells(method, r, segments)
    return request.weigh(method, routes.exact_g_r, r)


def f_nu(
    points: Any,
    alpha: float,
    nu: Any = None,
    *,
    norm: float = 2,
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
        A function is only sampled, so give a very narrow spike as a distribution.
    norm : {2, 1, math.inf}, default 2
        The distance, and so the balls' shape: in the plane discs, diamonds or squares.
    method : str, default "auto"
        "exact" takes the same sets as `g_r` does, but smaller ones. "sobol" is the fast
        estimator, "naive" is Algorithm 3 and "reuse" is Algorithm 4, for norm=2 only. "auto"
        is "exact" where that is possible and quick, and otherwise "sobol".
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
        If `tol` is out of reach. The result is then the best within the cap on samples.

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
    request = Request(points, tol, confidence, samples, seed, norm)
    return request.weigh(method, routes.exact_f_nu, radii)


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
    request = Request(points, tol, confidence, samples, seed)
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
