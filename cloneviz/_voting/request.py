"""One call of g_r or f_ν: its checked arguments, and the choice of a method."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import arguments, limits
from .._core.arguments import Seed, TooLargeError
from .._core.arrays import Floats, Ints
from .._core.norms import as_norm
from .._core.points import as_points, merge_clones
from .._core.radii import Radii
from .._core.weights import Weights
from .exact import routes
from .exact.areas import Sizes, memberships
from .exact.cells import cell_sizes, pairs_for_cells
from .exact.polygons import Faces
from .radius import too_small
from .sampling import algorithms, stopping
from .sampling.sobol import sobol


class Request:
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
        self.wanted = None if tol is None else arguments.positive(tol, "tol")
        self.tol = self.wanted or (None if samples else limits.DEFAULT_TOL_SHARE / len(self.points))
        self.seed = seed if seed is None else arguments.generator(seed)

    def rng(self) -> np.random.Generator:
        return arguments.generator(self.seed)

    def weigh(self, method: str, route: Callable[..., Any], radius: float | Radii) -> Weights:
        weights = self._exactly(method, route, radius) or self._estimated(method, radius)
        r, notes = (radius.alpha, radius.notes) if isinstance(radius, Radii) else (radius, ())
        if self.norm == 2 and self.sites.shape[1] > 2:
            notes += tuple(
                too_small(self.sites, np.bincount(self.site_of, weights.values).astype(float), r)
            )
        weights.notes = notes
        return weights

    def from_cells(self, method: str, r: float, segments: int) -> Weights:
        """`definition.g_r`, with the cells' true areas or with those of their polygons."""
        sites, counts, norm = self.sites, self.counts, self.norm
        pairs = pairs_for_cells(sites, r, norm, segments)
        if method == "cells" or sites.shape[1] == 1 or norm != 2:  # Only discs are approximated.
            weights = self._split(cell_sizes(sites, counts, r, norm))
            return self._by_site(weights, limits.EXACT_ERROR, method)
        weights = self._split(Faces(sites, pairs, r, norm, segments).sizes())
        exact, rounding = routes.exact_g_r(sites, counts, r, norm, quick=True)
        return self._by_site(weights, float(np.abs(weights - exact).max()) + rounding, method)

    def _split(self, sizes: Sizes) -> Floats:
        votes = np.zeros(len(self.sites))
        for sites, has, size in memberships(sizes, len(votes)):
            votes[sites] += (size / (has @ self.counts[sites])) @ has
        return votes / (votes @ self.counts)

    def _by_site(self, values: Floats, error: float, method: str) -> Weights:
        converged = self.wanted is None or error <= self.wanted
        return Weights(
            values[self.site_of], error, labels=self.labels, method=method, converged=converged
        )

    def _exactly(self, method: str, route: Callable[..., Any], radius: Any) -> Weights | None:
        """The exact weights, or None if they are to be estimated."""
        if method not in ("auto", "exact"):
            return None
        try:
            values, error = route(self.sites, self.counts, radius, self.norm, method == "auto")
        except (routes.NoExactRouteError, TooLargeError):
            if method == "exact" or len(self.points) > limits.MAX_ESTIMATED_POINTS:
                raise
            return None
        return self._by_site(values, error, "exact")

    def _estimated(self, method: str, radius: float | Radii) -> Weights:
        arguments.at_most(len(self.points), limits.MAX_ESTIMATED_POINTS, "points for an estimate")
        method = "sobol" if method == "auto" else method
        elements: Ints | slice = self.site_of if method == "sobol" else slice(None)
        estimator = self._estimator(method, radius)
        values, error, samples, converged = stopping.estimate(estimator, self.tol, self.samples)
        return Weights(
            values[elements],
            error[elements],
            labels=self.labels,
            method=method,
            samples=samples,
            converged=converged,
        )

    def _estimator(self, method: str, radius: float | Radii) -> stopping.Estimator:
        chance = self.rng(), self.confidence
        if method == "sobol":
            return sobol(self.sites, self.counts, radius, self.norm, *chance)
        if not isinstance(radius, Radii):
            return algorithms.algorithm_1(self.points, radius, self.norm, *chance)
        if method == "naive":
            return algorithms.algorithm_3(self.points, radius, self.norm, *chance)
        if self.norm != 2:
            raise ValueError("method='reuse' needs norm=2. Use 'sobol' or 'naive'.")
        return algorithms.algorithm_4(self.points, radius, *chance)
