"""The Voronoi rule: every place in a box votes for its nearest element.

In the plane, a point's region is what is left of the box after each other point has cut off the
side that is nearer to it. We do not use shapely's Voronoi diagram, which fails on near clones.
Above two dimensions, we draw places at random and count whom they vote for.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from .. import arguments, limits
from ..arguments import Seed
from ..arrays import NUMBERS_IN_A_BLOCK, Floats, Ints
from ..messages import progress_bar
from ..points import as_box, as_points, merge_clones, require_inside
from ..weights import EXACT_ERROR, Weights

CONFIDENCE = 0.95
# The next two lengths are fractions of the box.
THINNEST = 1e-14  # A thinner region would be lost to rounding, so it is widened to this.
TOO_CLOSE = 1e-7  # Rounded distances cannot tell which of two points this close is the nearer.
MOST_LOST = 1e-9  # The share of the box that rounding may lose or add. It is far less in practice.
CUTS_AT_ONCE = 12  # After this many cuts we drop the rivals that can no longer reach the region.

Polygon = list[tuple[float, float]]  # Its corners, in anticlockwise order.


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
    most = limits.affordable(seconds=2e-6, power=2)
    arguments.at_most(len(sites), most, "distinct points for voronoi")
    if array.shape[1] > 2:
        share, bars = (_sampled_shares(sites, corners, samples, rng) / counts)[:, site_of]
        return Weights(share, bars, labels=labels, method="sampled")
    if array.shape[1] == 2:
        shares = np.array([_area(_region(site, sites, corners)) for site in sites])
    else:
        # The sites are sorted. Two neighbours halve the gap between them, and the outermost
        # sites keep all of the gap to the wall.
        gaps = np.diff(np.concatenate([corners[:1], sites, corners[1:]])[:, 0])
        gaps[1:-1] /= 2
        shares = (gaps[1:] + gaps[:-1]) / np.ptp(corners)
    # If a region were lost, the scaled weights would still sum to 1 and look plausible.
    excess = abs(shares.sum() - 1)
    if not excess <= MOST_LOST:
        raise ArithmeticError(
            f"The regions miss the size of the box by {excess:.2g} of it, because rounding misled "
            "the geometry. This is a fault in cloneviz, so please report these points."
        )
    weights = (shares / shares.sum() / counts)[site_of]
    return Weights(weights, EXACT_ERROR + excess, labels=labels, method="exact")


def regions(points: Floats, box: Floats) -> list[Floats]:
    """The corners of each point's region in the plane, for drawing."""
    return [point + np.ptp(box, axis=0) * _region(point, points, box) for point in points]


def _region(site: Floats, sites: Floats, box: Floats) -> Polygon:
    """Cut the box down to the places that are nearer to `site` than to any of its rivals.

    Corners are measured from the site, so that even near clones keep all their digits. They are
    given as fractions of the box's width and height, so that an area is a share of the box.
    """
    sides = box[1] - box[0]
    (left, bottom), (right, top) = ((box - site) / sides).tolist()
    region = [(left, bottom), (right, bottom), (right, top), (left, top)]

    # The site keeps the places that lie less than halfway to a rival, in that rival's direction.
    steps = sites[(sites != site).any(axis=1)] - site
    distances = np.hypot(*steps.T)
    directions = sides * (steps / distances[:, None])
    stretch = np.hypot(*directions.T)
    directions /= stretch[:, None]
    halfway = np.maximum(distances / stretch, THINNEST) / 2

    waiting = np.argsort(distances)  # The nearest rivals cut off most.
    while len(waiting):
        now, waiting = waiting[:CUTS_AT_ONCE], waiting[CUTS_AT_ONCE:]
        for direction, limit in zip(directions[now].tolist(), halfway[now].tolist(), strict=True):
            region = _cut(region, direction, limit)
        furthest = (np.array(region) @ directions[waiting].T).max(axis=0)
        waiting = waiting[furthest > halfway[waiting] + THINNEST / 4]
    return region


def _cut(polygon: Polygon, direction: list[float], limit: float) -> Polygon:
    """The part of a convex polygon that lies no further than `limit` in this direction."""
    beyond = [x * direction[0] + y * direction[1] - limit for x, y in polygon]
    kept = []
    for k, (x, y) in enumerate(polygon):
        (last_x, last_y), before, here = polygon[k - 1], beyond[k - 1], beyond[k]
        if before < 0 < here or here < 0 < before:  # The edge to this corner crosses the line.
            part = before / (before - here)
            kept.append((last_x + part * (x - last_x), last_y + part * (y - last_y)))
        if here <= 0:
            kept.append((x, y))
    return kept


def _area(polygon: Polygon) -> float:
    """Add up the triangles between the origin and each edge, which is the shoelace formula."""
    edges = pairwise([*polygon, polygon[0]])
    return sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in edges) / 2


def _sampled_shares(sites: Floats, box: Floats, samples: int, rng: np.random.Generator) -> Floats:
    """Estimate each site's share of the box. Row 0 holds the shares, and row 1 their error bars."""
    n, dimension = sites.shape
    most = limits.affordable(seconds=1e-9 * dimension * (n + 500))
    arguments.at_most(samples, most, "samples for these points")
    tree = KDTree(sites)
    hits = np.zeros(n)
    # A site's rivals are itself and its near clones, which the tree cannot tell apart.
    rivals = tree.query_ball_point(sites, TOO_CLOSE * np.ptp(box, axis=0).max())
    block = max(1, NUMBERS_IN_A_BLOCK // dimension)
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
