"""The Voronoi rule: every place in a box votes for its nearest element."""

from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree
from scipy.special import betaincinv

from .. import _checks
from .._arrays import Floats
from .._checks import Seed
from .._exact.routes import ROUNDING
from .._points import as_box, as_points, merge_clones, require_inside
from .._progress import Progress
from .._sampling.effort import MAX_WORK
from .._weights import Weights

MAX_SITES = 5_000
CONFIDENCE = 0.95


def voronoi(points: Any, box: Any, *, samples: int = 2**15, seed: Seed = 0) -> Weights:
    """The share of the box that is nearest to each point. Equal points split their cell.

    `box` is (lower corner, upper corner). The weights are exact on the line and in the plane.
    Elsewhere they are estimated from `samples` places in the box, with 95% error bars.

    >>> voronoi([(0.1, 0.5), (0.3, 0.5)], box=[(0, 0), (1, 1)])
    Weights(0: 0.2000, 1: 0.8000; exact)
    """
    array, labels = as_points(points)
    corners = as_box(box, array.shape[1])
    require_inside(array, corners, labels)
    samples, rng = _checks.whole(samples, "samples"), _checks.generator(seed)
    sites, counts, site_of = merge_clones(array)
    _checks.at_most(len(sites), MAX_SITES, "distinct points for voronoi")
    if array.shape[1] > 2:
        share, error = _sampled_shares(sites, corners, samples, rng)
        share, error = (share / counts)[site_of], (error / counts)[site_of]
        return Weights(share, error, labels=labels, method="sampled")
    if array.shape[1] == 2:
        size = shapely.area(regions(sites, corners))
    else:
        gaps = np.diff(np.concatenate([corners[:1], sites, corners[1:]])[:, 0])
        gaps[1:-1] /= 2
        size = gaps[1:] + gaps[:-1]
    return Weights((size / size.sum() / counts)[site_of], ROUNDING, labels=labels, method="exact")


def regions(sites: Floats, box: Floats) -> Any:
    """The region of each of these distinct points in the plane, with that point as its origin.

    A triangulation, and so shapely's own Voronoi diagram, fails on near clones. Instead: x's
    region is {v : v·a ≤ 1} for every a = 2(y − x)/|y − x|². Only the a's on their convex hull
    matter, and two neighbours on that hull give one corner of the region.
    """
    size = np.ptp(box, axis=0).max()
    fence = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) / 2  # Closes the outer regions.
    found = []
    for block in np.array_split(sites, 1 + len(sites) // 200):
        away = (sites - block[:, None]) / size
        distance = np.hypot(away[..., :1], away[..., 1:]).clip(min=1e-150)
        limits = np.hstack([2 * away / distance**2, np.tile(fence, (len(block), 1, 1))])
        hulls = shapely.convex_hull(shapely.linestrings(limits))
        ring, owner = shapely.get_coordinates(hulls, return_index=True)
        is_edge = owner[1:] == owner[:-1]
        a, b = ring[:-1][is_edge], ring[1:][is_edge]
        normal = (b - a)[:, ::-1] * (1, -1)
        shorter = np.where((np.hypot(*a.T) < np.hypot(*b.T))[:, None], a, b)  # Cancels less.
        corners = size * normal / np.vecdot(shorter, normal)[:, None]
        region = shapely.convex_hull(shapely.linestrings(corners, indices=owner[1:][is_edge]))
        walls = shapely.box(*(box[0] - block).T, *(box[1] - block).T)
        found.append(shapely.intersection(region, walls))
    return np.concatenate(found)


def _sampled_shares(
    sites: Floats, box: Floats, samples: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    n, dimension = sites.shape
    _checks.at_most(samples, MAX_WORK / (dimension * (n + 500)), "samples for these points")
    tree, hits = KDTree(sites), np.zeros(n)
    block = 2**20 // dimension
    with Progress("sampling", total=samples) as progress:
        for done in range(0, samples, block):
            places = rng.uniform(box[0], box[1], size=(min(block, samples - done), dimension))
            hits += np.bincount(tree.query(places)[1], minlength=n)
            progress.advance(len(places))
    # Clopper and Pearson's interval, on its wider side, which holds even for a cell with no hit.
    rarer = np.minimum(hits, samples - hits)
    upper = betaincinv(rarer + 1, samples - rarer, 1 - (1 - CONFIDENCE) / (2 * n))
    return hits / samples, upper - rarer / samples
