"""The Voronoi rule: every place in a box votes for its nearest element."""

from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from .. import arguments, limits
from ..arguments import Seed
from ..arrays import Floats, Ints
from ..messages import progress_bar
from ..points import as_box, as_points, merge_clones, require_inside
from ..weights import Weights

CONFIDENCE = 0.95
# The next two lengths are fractions of the box's longest side.
THINNEST = 1e-14  # A thinner region would be lost to rounding, so it is widened to this.
TOO_CLOSE = 1e-7  # Rounded distances cannot tell which of two points this close is the nearer.
SITES_AT_ONCE = 200  # These two bound the size of the working arrays.
COORDINATES_AT_ONCE = 2**20


def voronoi(points: Any, box: Any, *, samples: int = 2**15, seed: Seed = 0) -> Weights:
    """Give each point the share of a box that is nearest to it. Equal points split theirs.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        n rows of d coordinates, or flat for a line. A dict's keys or an index become labels.
    box : (lower corner, upper corner)
        The space that votes. It must hold all the points.
    samples : int, default 32768
        How many places to draw in the box. On the line and in the plane the weights are exact.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1. An estimate has 95% error bars.

    Raises
    ------
    ValueError
        If a point lies outside the box.

    References
    ----------
    Berriaud and Wattenhofer, "Clone-Robust Weights in Metric Spaces", arXiv:2502.03576.

    Examples
    --------
    >>> voronoi([(0.1, 0.5), (0.3, 0.5)], box=[(0, 0), (1, 1)])
    Weights(0: 0.2000, 1: 0.8000; exact)
    """
    array, labels = as_points(points)
    corners = as_box(box, array.shape[1])
    require_inside(array, corners, labels)
    samples = arguments.whole(samples, "samples")
    rng = arguments.generator(seed)
    sites, counts, site_of = merge_clones(array)
    arguments.at_most(len(sites), limits.MAX_VORONOI_SITES, "distinct points for voronoi")
    if array.shape[1] > 2:
        share, bars = (_sampled_shares(sites, corners, samples, rng) / counts)[:, site_of]
        return Weights(share, bars, labels=labels, method="sampled")
    error = limits.EXACT_ERROR
    if array.shape[1] == 2:
        size = shapely.area(regions(sites, corners))
        # What `THINNEST` has added shows as area that is counted twice.
        error += abs(size.sum() / np.ptp(corners, axis=0).prod() - 1)
    else:
        # The sites are sorted. Two neighbours halve the gap between them, and the outermost
        # sites keep all of the gap to the wall.
        gaps = np.diff(np.concatenate([corners[:1], sites, corners[1:]])[:, 0])
        gaps[1:-1] /= 2
        size = gaps[1:] + gaps[:-1]
    return Weights((size / size.sum() / counts)[site_of], error, labels=labels, method="exact")


def regions(sites: Floats, box: Floats) -> Any:
    """The region of each of these distinct points in the plane, with that point as its origin."""
    # The cache cannot hash arrays, so it is given their bytes.
    return _regions(sites.tobytes(), box.tobytes())


@lru_cache(maxsize=1)  # A drag step weighs the regions and then draws them.
def _regions(site_bytes: bytes, box_bytes: bytes) -> Any:
    """Cut the box without a triangulation.

    A triangulation, and so shapely's own Voronoi diagram, fails on near clones. Instead, put the
    origin at x. A place v is nearer to x than to y when v·a ≤ 1, where a = 2(y − x)/|y − x|² is
    called the dual point of y. So x's region is where this holds for all the dual points. Only
    those on their convex hull matter, and two neighbours on that hull give one corner.
    """
    sites, box = (np.frombuffer(data).reshape(-1, 2) for data in (site_bytes, box_bytes))
    size = np.ptp(box, axis=0).max()
    # These dual points stand for four walls outside the box, which close the unbounded regions.
    fence = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) / 2
    found = []
    for block in np.array_split(sites, 1 + len(sites) // SITES_AT_ONCE):
        away = (sites - block[:, None]) / size
        # The clip avoids 0/0 for x itself, whose dual point is then a harmless (0, 0).
        distance = np.hypot(away[..., :1], away[..., 1:]).clip(min=1e-300)
        duals = 2 * (away / distance) / distance.clip(min=THINNEST)
        duals = np.hstack([duals, np.tile(fence, (len(block), 1, 1))])
        hulls = shapely.convex_hull(shapely.linestrings(duals))
        ring, owner = shapely.get_coordinates(hulls, return_index=True)
        # The hulls come as one long list. Two consecutive points of the same hull form an edge.
        is_edge = owner[1:] == owner[:-1]
        a, b = ring[:-1][is_edge], ring[1:][is_edge]
        normal = (b - a)[:, ::-1] * (1, -1)
        # The corner v solves v·a = v·b = 1, so it is normal/(a·normal). Either end of the edge
        # would do as a, but the shorter one loses fewer digits.
        shorter = np.where((np.hypot(*a.T) < np.hypot(*b.T))[:, None], a, b)
        corners = size * normal / np.vecdot(shorter, normal)[:, None]
        region = shapely.convex_hull(shapely.linestrings(corners, indices=owner[1:][is_edge]))
        walls = shapely.box(*(box[0] - block).T, *(box[1] - block).T)
        found.append(shapely.intersection(region, walls))
    return np.concatenate(found)


def _sampled_shares(sites: Floats, box: Floats, samples: int, rng: np.random.Generator) -> Floats:
    """Estimate each site's share of the box. Row 0 holds the shares, and row 1 their error bars."""
    n, dimension = sites.shape
    arguments.at_most(
        samples, limits.MAX_WORK / (dimension * (n + 500)), "samples for these points"
    )
    tree = KDTree(sites)
    hits = np.zeros(n)
    # A site's rivals are itself and its near clones, which the tree cannot tell apart.
    rivals = tree.query_ball_point(sites, TOO_CLOSE * np.ptp(box, axis=0).max())
    block = COORDINATES_AT_ONCE // dimension
    with progress_bar("sampling", total=samples) as progress:
        for done in range(0, samples, block):
            places = rng.uniform(box[0], box[1], size=(min(block, samples - done), dimension))
            nearest = tree.query(places)[1]
            for site in np.unique(nearest).tolist():
                if len(rivals[site]) > 1:
                    own = np.flatnonzero(nearest == site)
                    winners = _nearest_clone(sites[rivals[site]], places[own])
                    nearest[own] = np.take(rivals[site], winners)
            hits += np.bincount(nearest, minlength=n)
            progress.update(len(places))
    return np.array([hits / samples, _half_widths(hits.astype(int), samples)])


def _nearest_clone(clones: Floats, places: Floats) -> Ints:
    """Find the nearest of these near clones to each place.

    Comparing two almost equal distances would lose digits. So for each clone in turn, we ask on
    which side the place lies of the plane midway between that clone and the best one so far.
    """
    best = np.zeros(len(places), int)
    for k, clone in enumerate(clones[1:], start=1):
        step = clone - clones[best]
        best[np.vecdot(places - clone + step / 2, step) > 0] = k
    return best


def _half_widths(hits: Ints, samples: int) -> Floats:
    """Clopper and Pearson's interval on its wider side: it holds even for a cell with no hit."""
    from scipy.stats import binomtest  # Slow to import.

    level = 1 - (1 - CONFIDENCE) / len(hits)  # So that all the intervals hold at the same time.
    # The interval is symmetric in hits and misses, and is wider above the rarer of the two.
    rarer, of_cell = np.unique(np.minimum(hits, samples - hits), return_inverse=True)
    upper = [binomtest(k, samples).proportion_ci(level).high for k in rarer.tolist()]
    return (upper - rarer / samples)[of_cell]
