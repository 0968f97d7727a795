"""Local voting: g_r, f_ν, the weight of a single point, and help with choosing the radius.

`cloneviz.definition` has the plain versions. The functions here check their arguments, and then
hand the work to an exact route from exact/, or else to an estimator from sampling/.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from .. import arguments, limits
from ..arguments import Seed, TooLargeError, positive, probability, whole
from ..arrays import Floats
from ..distances import Balls, as_norm, distance_sharing, most_sites_in_matrix, shared_fraction
from ..exact import routes
from ..exact.cells import SEGMENTS, Faces, Sizes, cell_sizes, memberships, pairs_for_cells
from ..labels import position
from ..messages import counted
from ..points import as_points, merge_clones
from ..radii import Radii, as_radii
from ..sampling import algorithms
from ..sampling.algorithms import algorithm_2
from ..sampling.estimator import Estimate, Estimator, Job, estimate
from ..sampling.sobol import sobol
from ..weights import EXACT_ERROR, Weights
from .lengths import about_length

DEFAULT_TOL = 0.05  # This is a share of the uniform weight.
QUICK_SECONDS = 1  # method="auto" prefers an estimate to an exact route that would take longer.
SLIGHT_OVERLAP = 0.1  # Two balls that share at most this fraction hardly affect each other.
SLIGHT_CHANGE = 0.05  # A weight within this fraction of the uniform one is hardly changed.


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

    Think of every place in space as a voter. A voter splits its one vote evenly among the points
    within distance r of it, and abstains if there are none. A point's weight is its share of all
    the votes that are cast.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict, or the index of a DataFrame, become the labels.
    r : float
        The radius of the balls.
    norm : {2, 1, math.inf}, default 2
        How distance is measured. In the plane, the balls are then discs, diamonds or squares.
    method : str, default "auto"
        "exact" works on the line and in the plane. With norm=2 it also works in three
        dimensions. In more dimensions it works if each group of overlapping balls spans at most
        three of them, or has no three balls that meet.

        "cells" cuts the balls into cells and sums their true areas. "polygons" does the same
        with shapely's polygons in place of discs.

        "sobol" is the fast estimator, and "naive" is the paper's Algorithm 1.

        "auto" chooses "exact" on the line and in the plane. In more dimensions it does so if that
        is possible and takes about a second or less, or if `tol` is below its default. Otherwise
        it chooses "sobol".
    tol : float, optional
        An estimate goes on sampling until every error bar is within ± `tol`. The default is
        0.05/n, which is 5% of the average weight.
    confidence : float, default 0.95
        The probability that all the true weights lie within their error bars at once.
    samples : int, optional
        How many voters to draw in each ball. This fixes the effort instead of the error.
    seed : int or numpy.random.Generator, optional
        The same seed gives the same estimate, though its digits may change between releases.
    segments : int, default 64
        How many straight pieces "polygons" uses for a quarter circle.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1. In three or more dimensions, a note warns you
        if `r` is too small for the balls to overlap much. `radius_for` then finds a better one.

    Raises
    ------
    ValueError
        If `method` is "exact" and there is no exact way to weigh these points.

    Warns
    -----
    UserWarning
        If reaching `tol` would take more samples than the limit allows. You then get the best
        estimate that was possible within that limit.

    Notes
    -----
    Let depth(z) be the number of points within r of z, and B_r(x) the ball around x. Then::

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
    return request.weigh(method, r)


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
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict, or the index of a DataFrame, become the labels.
    alpha : float
        The largest radius.
    nu : None, callable or frozen SciPy distribution
        The density of the radii, which is uniform if None. It is cut off at 0 and `alpha`, and
        rescaled to a total mass of 1. A function is evaluated at finitely many radii, which may
        miss a very narrow spike, so give such a density as a distribution.
    norm : {2, 1, math.inf}, default 2
        How distance is measured. In the plane, the balls are then discs, diamonds or squares.
    method : str, default "auto"
        "exact" works on the same kinds of set as it does for `g_r`, but allows fewer points.

        "sobol" is the fast estimator. "naive" is the paper's Algorithm 3, and "reuse" is its
        Algorithm 4, which needs norm=2.

        "auto" chooses "exact" if that is possible and takes about a second or less, or if `tol` is
        below its default. Otherwise it chooses "sobol".
    tol : float, optional
        An estimate goes on sampling until every error bar is within ± `tol`. The default is
        0.05/n, which is 5% of the average weight.
    confidence : float, default 0.95
        The probability that all the true weights lie within their error bars at once.
    samples : int, optional
        How many voters to draw in each ball, over all radii. This fixes the effort, not the error.
    seed : int or numpy.random.Generator, optional
        The same seed gives the same estimate, though its digits may change between releases.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError
        If `method` is "exact" and there is no exact way to weigh these points.

    Warns
    -----
    UserWarning
        If reaching `tol` would take more samples than the limit allows. You then get the best
        estimate that was possible within that limit.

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
    return request.weigh(method, radii)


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
    """Estimate one point's g_r weight by Algorithm 2, without weighing the other points.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        A row of coordinates for each of the n points, or a flat list for points on a line. The
        keys of a dict, or the index of a DataFrame, become the labels.
    r : float
        The radius of the balls.
    element : label or int
        The label of the point to weigh. If no point has that label, it is read as a position.
    tol : float, optional
        An estimate goes on sampling until every error bar is within ± `tol`. The default is
        0.05/n, which is 5% of the average weight.
    confidence : float, default 0.95
        The probability that all the true weights lie within their error bars at once.
    samples : int, optional
        How many voters to draw in each ball. This fixes the effort instead of the error.
    seed : int or numpy.random.Generator, optional
        The same seed gives the same estimate, though its digits may change between releases.

    Returns
    -------
    Weights
        The one weight with its error bar. Use `float` to turn it into a plain number.

    Raises
    ------
    ValueError
        If `element` is neither the label nor the position of a point.

    Notes
    -----
    The weight is the mean of 1/depth over the point's ball, divided by the volume of the union.
    Units are chosen so that one ball has volume 1.
    `cloneviz.definition.algorithm_2` is the plain version.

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
    distances = np.linalg.norm(request.points - request.points[i], axis=1)
    estimator = algorithm_2(request.job_by_element(r, distances[None, :]), i)
    values, error_bars, used, converged = estimate(estimator, request.tol, request.samples)
    return Weights(
        values, error_bars, labels=[labels[i]], method="union", samples=used, converged=converged
    )


class Request:
    """The points to be weighed and the accuracy that is wanted, after they have been checked."""

    def __init__(
        self,
        points: Any,
        tol: float | None,
        confidence: float,
        samples: int | None,
        seed: Seed,
        norm: float = 2,
    ) -> None:
        self.points, self.labels = as_points(points)
        self.sites, self.counts, self.site_of = merge_clones(self.points)
        self.norm = as_norm(norm)
        if self.points.shape[1] == 1:  # On the line all norms agree.
            self.norm = 2
        self.confidence = arguments.probability(confidence, "confidence")
        self.samples = None if samples is None else arguments.whole(samples, "samples")
        self.given_tol = None if tol is None else arguments.positive(tol, "tol")
        self.tol = self.given_tol
        if tol is None and samples is None:
            self.tol = DEFAULT_TOL / len(self.points)
        # We check a seed now, so that a bad one is refused even if the weights turn out to be
        # exact. Without a seed there is nothing to check, and a job makes a generator if needed.
        self.seed = None if seed is None else arguments.generator(seed)

    def weigh(self, method: str, radius: float | Radii) -> Weights:
        """Find the weights, exactly if the method and the scene allow it, and add any notes."""
        largest_radius = radius.alpha if isinstance(radius, Radii) else radius
        balls = Balls(self.sites, self.counts, largest_radius, self.norm)
        if method == "auto":
            weights = self._by_best_method(balls, radius)
        elif method == "exact":
            weights = self._exactly(balls, radius, limits.MAX_SECONDS)
        elif method == "sobol":
            weights = self._by_fast_estimator(balls, self._fast_estimator(balls, radius))
        else:
            weights = self._as_in_the_paper(method, balls, radius)
        weights.notes = self._notes(weights, balls, radius)
        return weights

    def job_by_element(self, radius: float | Radii, distances: Floats) -> Job:
        """Gather what the paper's algorithms need. They give each element a ball of its own."""
        ones = np.ones(len(self.points), int)
        rng = arguments.generator(self.seed)
        return Job(self.points, ones, ones, distances, radius, self.norm, rng, self.confidence)

    def from_cells(self, method: str, r: float, segments: int) -> Weights:
        """Compute g_r cell by cell, as `definition.g_r` does.

        The method "cells" uses the true areas, and "polygons" replaces each disc by a polygon.
        """
        sites, counts, norm = self.sites, self.counts, self.norm
        pairs = pairs_for_cells(sites, r, norm, segments)
        # Intervals, squares and diamonds have no curves, so only discs need to be approximated.
        if method == "cells" or sites.shape[1] == 1 or norm != 2:
            weights = self._split(cell_sizes(sites, counts, r, norm))
            return self._by_site(weights, EXACT_ERROR, method)
        weights = self._split(Faces(sites, pairs, r, norm, segments).sizes())
        # We measure the polygons' error by comparing them with the exact weights.
        exact, rounding = routes.exact_g_r(Balls(sites, counts, r, norm), limits.MAX_SECONDS)
        error = float(np.abs(weights - exact).max()) + rounding
        return self._by_site(weights, error, method)

    def _notes(self, weights: Weights, balls: Balls, radius: float | Radii) -> tuple[str, ...]:
        """Collect the notes about ν, and about a radius that makes the weights uniform."""
        notes = list(radius.notes) if isinstance(radius, Radii) else []
        site_weights = np.bincount(self.site_of, weights.values).astype(float)
        of_length = about_length(self.sites, site_weights, balls.r, norm=self.norm, has_voters=True)
        if self.norm == 2 and self.sites.shape[1] > 2:
            of_length = _too_small(balls, site_weights) or of_length
        return (*notes, *of_length)

    def _split(self, sizes: Sizes) -> Floats:
        """Split each cell evenly among the elements whose balls hold it, and normalise."""
        votes = np.zeros(len(self.sites))
        # `is_inside` has a row for each cell in a block, and a column for each of `sites`.
        for sites, is_inside, size in memberships(sizes, len(votes)):
            depth = is_inside @ self.counts[sites]
            votes[sites] += (size / depth) @ is_inside
        return votes / (votes @ self.counts)

    def _by_site(self, values: Floats, error: float, method: str) -> Weights:
        """Give each element the value that was computed for its site."""
        converged = self.given_tol is None or error <= self.given_tol
        return Weights(
            values[self.site_of], error, labels=self.labels, method=method, converged=converged
        )

    def _by_best_method(self, balls: Balls, radius: float | Radii) -> Weights:
        """Return the exact weights, unless there is no exact route or it would be slow."""
        n, dimension = self.points.shape
        # An estimate that is ten times as precise takes a hundred times as long, so someone who
        # asks for more than the usual precision is better served by waiting for the exact route.
        wants_precision = self.given_tol is not None and self.given_tol < DEFAULT_TOL / n
        is_patient = wants_precision or (dimension <= 2 and not isinstance(radius, Radii))
        with suppress(routes.NoExactRouteError, TooLargeError):
            return self._exactly(balls, radius, limits.MAX_SECONDS if is_patient else QUICK_SECONDS)
        try:
            estimator = self._fast_estimator(balls, radius)
        except TooLargeError:  # There are too many points for an estimate, so we must be patient.
            with suppress(routes.NoExactRouteError, TooLargeError):
                return self._exactly(balls, radius, limits.MAX_SECONDS)
            raise
        return self._by_fast_estimator(balls, estimator)

    def _exactly(self, balls: Balls, radius: float | Radii, seconds: float) -> Weights:
        if isinstance(radius, Radii):
            values, error = routes.exact_f_nu(balls, radius, seconds)
        else:
            values, error = routes.exact_g_r(balls, seconds)
        return self._by_site(values, error, "exact")

    def _fast_estimator(self, balls: Balls, radius: float | Radii) -> Estimator:
        """An estimator of the weight of one element on each of the sites that are kept."""
        kept, distances = balls.kept, balls.distances
        sites, counts = self.sites[kept], self.counts[kept]
        multiplicity = counts * np.bincount(balls.stand_in)[kept]
        rng = arguments.generator(self.seed)
        job = Job(sites, counts, multiplicity, distances, radius, self.norm, rng, self.confidence)
        return sobol(job)

    def _by_fast_estimator(self, balls: Balls, estimator: Estimator) -> Weights:
        found = estimate(estimator, self.tol, self.samples)
        # A site weighs as much as its stand-in, but may divide that among more elements.
        stand_in = balls.stand_in[self.site_of]
        scale = self.counts[stand_in] / self.counts[self.site_of]
        row = balls.kept.searchsorted(stand_in)
        found = found._replace(values=scale * found.values[row], error=scale * found.error[row])
        return self._as_weights(found, "sobol")

    def _as_in_the_paper(self, method: str, balls: Balls, radius: float | Radii) -> Weights:
        if method == "reuse" and self.norm != 2:
            raise ValueError("method='reuse' needs norm=2. Use 'sobol' or 'naive'.")
        what = f"points for method={method!r}"
        remedy = "With method='sobol', exact copies and balls that meet no other do not count."
        arguments.at_most(len(self.points), most_sites_in_matrix(), what, remedy)
        job = self.job_by_element(radius, balls.distances[np.ix_(self.site_of, self.site_of)])
        if job.nu is None:  # There is a single radius, so this is g_r and not f_ν.
            estimator = algorithms.algorithm_1(job)
        elif method == "naive":
            estimator = algorithms.algorithm_3(job)
        else:
            estimator = algorithms.algorithm_4(job)
        return self._as_weights(estimate(estimator, self.tol, self.samples), method)

    def _as_weights(self, estimate: Estimate, method: str) -> Weights:
        values, error, samples, converged = estimate
        return Weights(
            values, error, labels=self.labels, method=method, samples=samples, converged=converged
        )


def radius_for(distance: float, dimension: int, shared: float = 0.5) -> float:
    """Find the radius at which two items this far apart share a given part of their voters.

    Parameters
    ----------
    distance : float
        The Euclidean distance between two items that you regard as near copies.
    dimension : int
        How many coordinates the points have.
    shared : float, default 0.5
        The part of one ball that is to lie in the other.

    Returns
    -------
    float
        The r for `g_r`. It grows like √dimension.

    Raises
    ------
    ValueError
        If `distance` is not positive, or `shared` is not strictly between 0 and 1.

    Notes
    -----
    This solves I(1 − (distance/2r)²; (d + 1)/2, ½) = shared, with I the regularised incomplete
    beta function. Fix the distance in advance: one that is taken from the points being weighed
    can be moved by adding clones.

    Examples
    --------
    >>> [round(radius_for(1, dimension), 1) for dimension in (1, 2, 10, 384)]
    [1.0, 1.2, 2.4, 14.5]
    """
    reach = distance_sharing(probability(shared, "shared"), whole(dimension, "dimension"))
    return positive(distance, "distance") / reach


def _too_small(balls: Balls, site_weights: Floats) -> list[str]:
    """Return a note if r is too small to have an effect, and otherwise an empty list.

    In many dimensions that is hard to foresee, so this note names the radii that would have one.
    """
    n, dimension = balls.sites.shape
    if n < 3 or np.abs(n * site_weights - 1).max() > SLIGHT_CHANGE:
        return []
    nearest, r = balls.nearest, balls.r
    overlap = shared_fraction(nearest.min(), r, dimension)
    if overlap > SLIGHT_OVERLAP:
        return []
    closest, typical = np.array([nearest.min(), np.median(nearest)]) * radius_for(1, dimension)
    said = (
        f"At radius {r:.3g} in {counted(dimension, 'dimension')} no two balls overlap enough to "
        f"matter ({overlap:.1%} at most), so only exact copies share their weight. The closest "
        f"pair would share half at r = {closest:.3g}, and a typical point with its nearest "
        f"neighbour at r = {typical:.3g}."
    )
    return [said]
