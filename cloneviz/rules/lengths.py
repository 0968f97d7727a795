"""Help with a rule's length: a radius to start from, and notes on one that does nothing.

The page has the same in widgets/static/lengths.js.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..distances import METRICS
from ..messages import brief

SIZEABLE = 10  # In a smaller scene, uniform weights are no surprise.
NEARLY_UNIFORM = 0.1  # The mean distance of a weight from the uniform one, as a share of that.
FEW = 0.1  # If more of the points have a neighbour in reach, the length is doing its job.
SWAMPING = 20  # Times the spread of the next column.
PAIRS_SAMPLED = 100_000
VOTERS, RADII = 600, 40
FLAT = 0.15  # On a plateau, the worth falls by less than this power of r,
STEEPER = 1.5  # and it has fallen so many times as steeply before.


def about_length(
    points: Floats, weights: Floats, length: float, *, norm: float = 2, has_voters: bool = False
) -> list[str]:
    """A note if the weights are uniform only because the length is far off the points' scale."""
    if not _is_uniform(weights):
        return []
    reach = reach_of_balls(length, points.shape[1]) if has_voters else length
    sample = points[:: min(len(points) ** 2 // PAIRS_SAMPLED + 1, len(points) // 5)]
    return about_distances(cdist(sample, points, METRICS[norm]), weights, reach)


def reach_of_balls(r: float, dimension: int) -> float:
    """In d dimensions, balls share a third of their voters only when about 2r/√d apart."""
    return r * min(1, 2 / dimension**0.5)


def about_distances(distances: Floats, weights: Floats, reach: float) -> list[str]:
    """The same, from some rows of the matrix of distances."""
    if not _is_uniform(weights) or not distances.any():
        return []
    nearest = np.where(distances > 0, distances, np.inf).min(axis=1)
    if (nearest <= reach).mean() < FEW:
        typical = np.median(nearest)
        cause = f"too small for points whose nearest neighbour is typically {typical:.3g} away"
    elif distances.max() < reach:
        cause = f"too large for points that are at most {distances.max():.3g} apart"
    else:
        return []
    return [f"The weights are nearly uniform, because the length is {cause}."]


def _is_uniform(weights: Floats) -> bool:
    n = len(weights)
    return bool(n >= SIZEABLE and np.abs(n * weights - 1).mean() < NEARLY_UNIFORM)


def about_units(points: Floats, names: Sequence[str] = ()) -> list[str]:
    """A note if one column decides all the distances. Without names, that may well be meant."""
    if len(names) < 2 or len(points) < 3:
        return []
    spreads = points.std(axis=0)
    second, first = np.argsort(spreads)[-2:]
    if not 0 < SWAMPING * spreads[second] < spreads[first]:
        return []
    times = spreads[first] / spreads[second]
    return [
        f"{brief(names[first])} spreads {times:,.0f} times as far as any other column, so it "
        "decides the distances. Rescale the columns if they should all count."
    ]


def starting_radius(points: Floats, has_voters: bool = True) -> float:
    """A radius on the plateau of the scene's worth, or else halfway down from most to least."""
    distances = cdist(points, points)
    if not distances.any():
        return 1.0
    high = 2 * distances.max() * points.shape[1] ** 0.5
    radii = np.geomspace(max(distances[distances > 0].min() / 2, high / 1e5), high, RADII)
    worth = _worth(points, radii)
    # We measure each slope over a doubling of r, which smooths the sampling's noise.
    span = int(np.clip(np.log(2) / np.log(radii[1] / radii[0]) / 2, 1, 5))
    slopes = np.log(worth[: -2 * span] / worth[2 * span :]) / np.log(radii[2 * span] / radii[0])
    is_between = (worth[span:-span] > 1.8) & (worth[span:-span] < 0.9 * worth[0])
    follows_a_fall = np.maximum.accumulate(slopes) > STEEPER * slopes
    slopes[~(is_between & follows_a_fall)] = np.inf
    halfway = np.abs(worth - (worth[0] + 1) / 2).argmin()
    r = radii[span + slopes.argmin() if slopes.min() < FLAT else halfway]
    return float(f"{r if has_voters else reach_of_balls(r, points.shape[1]):.2g}")


def _worth(points: Floats, radii: Floats) -> Floats:
    """The union's volume in balls at each radius. It is n times the mean of 1 / depth."""
    (n, dimension), rng = points.shape, np.random.default_rng(0)
    owners = np.resize(np.arange(n), n * -(-VOTERS // n))
    # Dropping two coordinates of a point on a sphere leaves a uniform point in a ball.
    offsets = rng.normal(size=(len(owners), dimension + 2))
    offsets = (offsets / np.linalg.norm(offsets, axis=1, keepdims=True))[:, :dimension]
    along = offsets @ (points - points[0]).T
    along -= along[np.arange(len(owners)), owners][:, None]
    squared, room = cdist(points, points, "sqeuclidean")[owners], 1 - (offsets**2).sum(axis=1)
    depths = [(squared - 2 * r * along <= r**2 * room[:, None]).sum(axis=1) for r in radii]
    return n * (1 / np.array(depths)).mean(axis=1)
