"""Berriaud and Wattenhofer's paper as plain functions: read this first.

Each function follows its definition directly, with no error bars and no tuning. `cloneviz.g_r`
and the other public functions are fast versions of these, and the tests check that they agree.

The paper is "Clone-Robust Weights in Metric Spaces" (arXiv:2502.03576). Anything marked † is
our own reading of it. `graph_weights` is from the follow-up paper (arXiv:2602.24024).
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

__all__ = [
    "algorithm_1",
    "algorithm_2",
    "algorithm_3",
    "algorithm_4",
    "depth",
    "f_nu",
    "g_r",
    "graph_weights",
]

Array = NDArray[Any]
Density = Callable[[float], float] | None


def depth(points: ArrayLike, voters: ArrayLike, r: float) -> Array:
    """Count the points within r of each voter.

    Parameters
    ----------
    points, voters : array_like
        A row of coordinates for each point or voter, or a flat list if they are on a line.
    r : float
        The radius.

    Returns
    -------
    ndarray
        One count for each voter.

    Examples
    --------
    >>> depth([0, 1], voters=[-0.5, 0.5, 9], r=1)
    array([1, 2, 0])
    """
    return (cdist(_rows(voters, r), _rows(points, r)) <= r).sum(axis=1)


def g_r(points: ArrayLike, r: float, segments: int = 64) -> Array:
    """Weigh points in the plane by local voting.

    Draw a disc of radius r around each point. The circles cut the discs into cells, and each
    cell splits its area evenly among the points whose discs cover it. As a formula,

    g_r(x) = ∫_{B_r(x)} 1/depth(z) dz / area(union of the discs).

    Parameters
    ----------
    points : array_like
        A row of two coordinates for each of the n points.
    r : float
        The radius of the discs.
    segments : int, default 64
        Each disc is drawn as a polygon, with this many sides for a quarter circle.

    Returns
    -------
    ndarray
        n weights that sum to 1. With 64 segments they are within about 1e-6.

    Examples
    --------
    >>> g_r([(0, 0), (1, 0), (9, 0)], r=1).round(4)
    array([0.3084, 0.3084, 0.3833])
    """
    points = _rows(points, r)
    if points.shape[1] != 2:
        raise ValueError("Cells need points in the plane. cloneviz.g_r takes any dimension.")
    discs = shapely.buffer(shapely.points(points), r, quad_segs=segments)
    # Cut the circles into arcs where they cross, and find the cells that these arcs enclose.
    arcs = shapely.get_parts(shapely.union_all(shapely.boundary(discs)))
    cells = shapely.get_parts(shapely.polygonize(arcs))
    # A disc covers a whole cell or none of it, so it is enough to test one place in each cell.
    # The result lists all the pairs: disc number disc[i] covers cell number cell[i].
    places = shapely.point_on_surface(cells)
    disc, cell = shapely.STRtree(places).query(discs, "contains")
    areas = shapely.area(cells)[cell]
    if not np.allclose(np.bincount(disc, weights=areas) / shapely.area(discs), 1):
        raise ArithmeticError("Rounding has lost a cell of one disc. Use cloneviz.g_r instead.")
    cell_depths = np.bincount(cell)  # A cell occurs in one pair for each disc that covers it.
    share = areas / cell_depths[cell]
    votes = np.bincount(disc, weights=share)  # Add up the shares that each disc receives.
    return votes / votes.sum()


def f_nu(points: ArrayLike, alpha: float, nu: Density = None, steps: int = 100) -> Array:
    """Average g_r over the radius: f_ν(x) = ∫_0^α ν(r) g_r(x) dr.

    Parameters
    ----------
    points : array_like
        A row of two coordinates for each of the n points.
    alpha : float
        The largest radius.
    nu : callable, optional
        The density of the radii, which is uniform by default.
    steps : int, default 100
        The integral is replaced by a sum over this many evenly spaced radii.

    Returns
    -------
    ndarray
        n weights that sum to 1.

    Examples
    --------
    >>> f_nu([(0, 0), (1, 0), (9, 0)], alpha=2).round(2)
    array([0.31, 0.31, 0.38])
    """
    radii, mass = _tabulated(nu, alpha, steps)
    return mass @ [g_r(points, r) for r in radii]


def uniform_in_ball(k: int, d: int, seed: Any = None) -> Array:
    """Draw k places uniformly from the unit ball of d dimensions."""
    rng = np.random.default_rng(seed)
    direction = rng.standard_normal((k, d))  # A Gaussian favours no direction.
    length = rng.random(k) ** (1 / d)  # The share of the ball within t of its centre is t^d.
    norm = np.sqrt(np.vecdot(direction, direction))
    return direction * (length / norm)[:, None]


def vote(points: Array, x: Array, r: float, offsets: Array) -> float:
    """Average 1/depth over the voters x + r·u, for offsets u in the unit ball.

    We move x to the origin first, so that a small offset is not lost to rounding when x is large.
    """
    return float(np.mean(1 / depth(points - x, r * offsets, r)))


def algorithm_1(points: ArrayLike, r: float, k: int, seed: Any = None) -> Array:
    """Estimate g_r: draw k voters in each ball, average 1/depth, and normalise.

    Parameters
    ----------
    points : array_like
        A row of coordinates for each of the n points, in any dimension.
    r : float
        The radius of the balls.
    k : int
        How many voters to draw in each ball.
    seed : int or numpy.random.Generator, optional
        The same seed gives the same estimate.

    Returns
    -------
    ndarray
        n weights that sum to 1.

    Examples
    --------
    >>> algorithm_1([0, 1, 5], r=1, k=100_000, seed=0).round(2)
    array([0.3, 0.3, 0.4])
    """
    points, rng = _rows(points, r, k), np.random.default_rng(seed)
    d = points.shape[1]
    votes = np.array([vote(points, x, r, uniform_in_ball(k, d, rng)) for x in points])
    return votes / votes.sum()


def approx_union(points: Array, r: float, tests: int, rng: np.random.Generator) -> float:
    """Estimate the volume of the union of the balls († after Bringmann and Friedrich).

    We choose units so that one ball has volume 1. In each round we pick a ball at random and draw
    a voter in it. Then we test random balls until we find one that holds the voter. Each test
    succeeds with probability depth/n, so the round takes n/depth tests on average.

    A place that lies in several balls is drawn that many times as often, which cancels the
    division by its depth. So the mean of n/depth over all voters is the volume of the union, and
    we estimate it by the number of tests per round.
    """
    n, d = points.shape
    rounds, voter = 0, None
    for _ in range(tests):
        if voter is None:
            voter = points[rng.integers(n)] + r * uniform_in_ball(1, d, rng)[0]
        if np.linalg.norm(voter - points[rng.integers(n)]) <= r:
            rounds, voter = rounds + 1, None
    return tests / max(rounds, 1)


def algorithm_2(
    points: ArrayLike, r: float, element: int, k: int, tests: int, runs: int, seed: Any = None
) -> float:
    """Estimate one point's weight, by dividing its vote by the volume of the union.

    For the volume we take the median of several runs of ApproxUnion, so that one unlucky run
    does no harm.

    Parameters
    ----------
    points, r, k, seed
        As in `algorithm_1`.
    element : int
        The index of the point to weigh.
    tests : int
        How many tests each run of ApproxUnion makes.
    runs : int
        How many times to run ApproxUnion.

    Returns
    -------
    float
        The weight.

    Examples
    --------
    >>> round(algorithm_2([0, 1, 5], r=1, element=2, k=1000, tests=2000, runs=5, seed=0), 1)
    0.4
    """
    points, rng = _rows(points, r, k, tests, runs), np.random.default_rng(seed)
    own = vote(points, points[element], r, uniform_in_ball(k, points.shape[1], rng))
    union = np.median([approx_union(points, r, tests, rng) for _ in range(runs)])
    return float(own / union)


def algorithm_3(
    points: ArrayLike, alpha: float, k: int, m: int, nu: Density = None, seed: Any = None
) -> Array:
    """Estimate f_ν: run Algorithm 1 at m radii drawn from ν, and average.

    Parameters
    ----------
    points, k, seed
        As in `algorithm_1`.
    alpha, nu
        As in `f_nu`.
    m : int
        How many radii to draw.

    Returns
    -------
    ndarray
        n weights that sum to 1.

    Examples
    --------
    >>> algorithm_3([0, 1, 5], alpha=2, k=200, m=1000, seed=0).round(1)
    array([0.3, 0.3, 0.4])
    """
    points, rng = _rows(points, alpha, k, m), np.random.default_rng(seed)
    radii = _draw_radii(nu, alpha, m, rng)
    return np.mean([algorithm_1(points, r, k, rng) for r in radii], axis=0)


def entry_radii(points: Array, x: Array, offsets: Array) -> Array:
    """Find, for each offset u and point y, the least r at which x + r·u lies in y's ball †.

    The voter is on the edge of that ball when |x − y + r·u|² = r². Write `away` for x − y,
    `along` for u·(x − y), and `slack` for 1 − |u|². The equation then becomes the quadratic
    slack·r² − 2·along·r − |away|² = 0, and we return its larger root. The other root is never
    positive, so once the voter has entered the ball, it stays inside as r grows.
    """
    away = x - points
    along = offsets @ away.T
    slack = (1 - np.vecdot(offsets, offsets)[:, None]).clip(min=1e-16)
    return (along + np.sqrt(along**2 + slack * np.vecdot(away, away))) / slack


def algorithm_4(
    points: ArrayLike, alpha: float, k: int, m: int, nu: Density = None, seed: Any = None
) -> Array:
    """Estimate f_ν as Algorithm 3 does, but reuse each ball's k offsets for all m radii.

    Parameters
    ----------
    points, k, seed
        As in `algorithm_1`.
    alpha, nu
        As in `f_nu`.
    m : int
        How many radii to draw.

    Returns
    -------
    ndarray
        n weights that sum to 1.

    Examples
    --------
    >>> algorithm_4([0, 1, 5], alpha=2, k=200, m=1000, seed=0).round(1)
    array([0.3, 0.3, 0.4])
    """
    points, rng = _rows(points, alpha, k, m), np.random.default_rng(seed)
    radii = _draw_radii(nu, alpha, m, rng)
    votes = np.zeros((m, len(points)))
    for i, x in enumerate(points):
        for entries in entry_radii(points, x, uniform_in_ball(k, points.shape[1], rng)):
            # At radius r, this voter's depth is the number of balls that it has entered by then.
            votes[:, i] += 1 / np.searchsorted(np.sort(entries), radii, side="right")
    return np.mean(votes / votes.sum(axis=1, keepdims=True), axis=0)


def graph_weights(
    points: ArrayLike, alpha: float, rule: Callable[[Array], ArrayLike] | None = None, hops: int = 0
) -> Array:
    """Weigh by any rule on graphs, averaged over the graphs of all radii from 0 to α.

    The graph of radius r joins every two points that are at most r apart.

    Parameters
    ----------
    points : array_like
        A row of coordinates for each of the n points, in any dimension.
    alpha : float
        The largest radius.
    rule : callable, optional
        A function that takes a graph's adjacency matrix and returns the weights of its vertices.
        By default, all the vertices get the same weight.
    hops : int, default 0
        Each point finally spreads its weight over the points at most this many edges away.

    Returns
    -------
    ndarray
        n weights that sum to 1.

    Examples
    --------
    >>> 144 * graph_weights([0, 1, 3], alpha=4, hops=1)
    array([43., 49., 52.])
    """
    points = _rows(points, alpha)
    distances, weights = cdist(points, points), np.zeros(len(points))
    # The graph changes only where r passes the distance between two points. So the average is a
    # sum over the intervals between those distances, and each counts in proportion to its length.
    changes = np.unique(distances[distances < alpha])
    for r, next_r in pairwise([*changes, alpha]):
        joined = distances <= r  # Each point is its own neighbour too.
        # Points with the same neighbours form a class, which we collapse to one vertex.
        _, vertices, class_of = np.unique(joined, axis=0, return_index=True, return_inverse=True)
        collapsed = joined[np.ix_(vertices, vertices)].astype(int)
        np.fill_diagonal(collapsed, 0)  # An adjacency matrix does not join a vertex to itself.
        of_class = np.ones(len(vertices)) if rule is None else np.asarray(rule(collapsed), float)
        of_class = of_class / of_class.sum()
        # Each class splits its weight evenly among its points.
        class_sizes = np.bincount(class_of)
        of_point = (of_class / class_sizes)[class_of]
        # Each point spreads its weight evenly over those within so many hops, itself included.
        # The k-th power of the boolean matrix `joined` says which points are within k hops.
        in_reach = np.linalg.matrix_power(joined, hops)
        weights += (next_r - r) / alpha * (of_point / in_reach.sum(axis=1)) @ in_reach
    return weights


def _tabulated(nu: Density, alpha: float, steps: int) -> tuple[Array, Array]:
    """Cut the range from 0 to α into equal steps, and return their midpoints and shares of ν."""
    radii = alpha * (np.arange(steps) + 0.5) / steps
    mass = np.ones(steps) if nu is None else np.array([nu(r) for r in radii])
    if not (mass.sum() > 0 and (mass >= 0).all()):
        raise ValueError("nu must be a density with some mass between 0 and alpha.")
    return radii, mass / mass.sum()


def _draw_radii(nu: Density, alpha: float, m: int, rng: np.random.Generator) -> Array:
    radii, mass = _tabulated(nu, alpha, steps=2_000)
    return rng.choice(radii, m, p=mass)


def _rows(points: ArrayLike, *sizes: float) -> Array:
    """Check the points, and return them as rows. `sizes` are radii and counts to check too."""
    rows = np.asarray(points, dtype=float)
    if rows.ndim not in (1, 2) or rows.size == 0 or not np.isfinite(rows).all():
        raise ValueError("points must be rows of finite coordinates, or a flat list of numbers.")
    if not all(0 < size < np.inf for size in sizes):
        raise ValueError(f"The radius and the counts must be positive and finite, not {sizes}.")
    return rows.reshape(len(rows), -1)
