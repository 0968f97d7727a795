"""The scenes on which `validate` tries an estimator, each with its true weights."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np

from .. import arguments
from ..arguments import Seed, TooLargeError, positive
from ..arrays import Floats, row_blocks
from ..definition import depth, uniform_in_ball
from ..distances import distance_sharing
from ..exact.routes import NoExactRouteError
from ..exact.stars import most_arms
from ..labels import pairing
from ..messages import brief, counted
from ..points import as_points
from ..weights import Weights, labelled
from .truth import Star, Truth

Scenes = Mapping[str, Sequence[Any]]

VOTERS = 1000  # We draw this many to see how deep a scene is.


class Case(NamedTuple):
    name: str
    points: Floats
    r: float
    truth: Weights

    def __str__(self) -> str:
        return f"{self.name!r} in dimension {self.points.shape[1]}"

    def extent(self) -> dict[str, int]:
        """How many points the scene has, how many dimensions they span, and how deep it is.

        The depth is the one that a voter in a hundred reaches. The greatest depth anywhere would
        overstate what was tested, because an estimator may never draw a voter there.
        """
        n, dimension = self.points.shape
        rng = np.random.default_rng(0)
        voters = rng.choice(self.points, VOTERS) + self.r * uniform_in_ball(VOTERS, dimension, rng)
        depths = [depth(self.points, voters[rows], self.r) for rows in row_blocks(VOTERS, n)]
        return {
            "n": n,
            "rank": int(np.linalg.matrix_rank(self.points - self.points[0], rtol=1e-10)),
            "depth": int(np.quantile(np.concatenate(depths), 0.99)),
        }


def reference_scenes(
    *, dimensions: Sequence[int] = (2, 3, 10), rule: str = "g_r", nu: Any = None, seed: Seed = 0
) -> dict[str, tuple[Floats, float, Weights]]:
    """Return the scenes that `validate` tries, each with its true weights.

    Parameters
    ----------
    dimensions, rule, nu, seed : optional
        As for `validate`. The seed decides how each scene is turned, and the order of its rows.

    Returns
    -------
    dict
        From a name to (points, r, weights), as ``validate(scenes=...)`` takes it. For "f_nu", r is
        α. The weights' `error` says how far each can be from the truth.

    Examples
    --------
    >>> points, r, weights = reference_scenes(dimensions=[2])["exact copies, d = 2"]
    >>> bool(abs(cv.g_r(points, r) - weights).max() < 1e-9)
    True
    """
    dimensions = whole_numbers(dimensions, "dimensions")
    found = cases(None, dimensions, Truth(rule, nu), arguments.generator(seed))
    return {f"{x.name}, d = {x.points.shape[1]}": (x.points, x.r, x.truth) for x in found}


def whole_numbers(values: Any, name: str) -> list[int]:
    found = sorted({arguments.whole(value, name) for value in np.ravel(values).tolist()})
    if not found:
        raise ValueError(f"{name} is empty: give at least one.")
    return found


def cases(
    scenes: Scenes | None, dimensions: list[int], truth: Truth, rng: np.random.Generator
) -> list[Case]:
    """List the cases to try, from the user's scenes or else from the built-in ones.

    A scene that comes with its true weights is used once, as it is. Any other scene is used once
    in each of the `dimensions` that it fits in, and we compute its true weights.
    """
    if scenes is not None:
        _check_form(scenes)
    if not scenes:
        return [case for dimension in dimensions for case in _built_in(dimension, truth, rng)]
    found, to_be_weighed = [], []
    for name, (given, r, *weights) in scenes.items():
        points, labels = as_points(given, f"scenes[{name!r}]")
        r = positive(r, f"The radius of scenes[{name!r}]")
        if weights:
            found.append(Case(name, points, r, _own_truth(name, weights[0], len(points), labels)))
        elif points.shape[1] <= max(dimensions):
            to_be_weighed.append((name, points, r))
        else:
            raise ValueError(
                f"scenes: {name!r} fits in none of the dimensions, because its points have "
                "too many coordinates. Add its own dimension to `dimensions`."
            )
    for dimension in dimensions:
        for name, points, r in to_be_weighed:
            if points.shape[1] <= dimension:
                weights_found = _exact(name, points, r, dimension, truth)
                found.append(Case(name, _turned_into(dimension, points, rng), r, weights_found))
    return found


def _check_form(scenes: Any) -> None:
    message = "scenes must be a dict from a name to (points, r) or (points, r, weights)."
    if not isinstance(scenes, Mapping):
        raise TypeError(message)
    for scene in scenes.values():
        if not isinstance(scene, Sized) or len(scene) not in (2, 3):
            raise TypeError(message)


def _built_in(dimension: int, truth: Truth, rng: np.random.Generator) -> Iterator[Case]:
    r = radius(dimension)
    found = {
        name: (_turned_into(dimension, points, rng), truth.of_points(points, r, dimension))
        for name, points in scenes_of_low_rank(dimension).items()
    }
    if stars := joined_stars(dimension):
        weights = truth.of_stars(stars, r, dimension)
        found["joined stars"] = _in_a_row(stars, r, dimension, rng), weights
    for name, (points, weights) in found.items():
        # The true weights depend on neither the unit of length, the origin nor the rows' order.
        scale, shift = RESCALED.get(name, (1, 0))
        if truth.nu is not None:  # But a user's density has a unit of its own.
            scale = 1
        order = rng.permutation(len(points))
        shuffled = Weights(weights.values[order], weights.error[order])
        yield Case(name, scale * (points[order] + shift * r), scale * r, shuffled)


def _turned_into(dimension: int, points: Floats, rng: np.random.Generator) -> Floats:
    """Place the points in a space of this dimension, turned at random but equally far apart."""
    # The QR decomposition of a random matrix gives perpendicular columns of length 1. We use them
    # as the directions of the points' own axes.
    axes, _ = np.linalg.qr(rng.normal(size=(dimension, points.shape[1])))
    return points @ axes.T


def _in_a_row(stars: list[Star], r: float, dimension: int, rng: np.random.Generator) -> Floats:
    """Turn each star at random, and set them so far apart that their balls do not meet."""
    spacing = 3 * (r + max(star.length for star in stars))
    centres = _turned_into(dimension, spacing * np.arange(len(stars))[:, None], rng)
    placed = []
    for centre, (arms, length) in zip(centres, stars, strict=True):
        placed += [centre, *(centre + _turned_into(dimension, length * np.eye(arms), rng))]
    return np.array(placed)


def _exact(name: str, points: Floats, r: float, dimension: int, truth: Truth) -> Weights:
    # These two errors advise an estimate, which cannot serve as the truth. So we give other advice.
    scene = f"scenes: {name!r} in dimension {dimension}"
    advice = "Give your own as (points, r, weights)."
    try:
        return truth.of_points(points, r, dimension)
    except NoExactRouteError as error:
        raise ValueError(
            f"{scene} has no exact weights. help(cloneviz.g_r) says which scenes do. {advice}"
        ) from error
    except TooLargeError as error:
        raise TooLargeError(f"{scene} is too large for exact weights. {advice}") from error


def _own_truth(name: str, weights: Any, n: int, labels: Any) -> Weights:
    """Check the true weights that came with a scene, and put them in the order of its points."""
    own_labels, given = labelled(weights)
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape != (n,) or not np.isfinite(values).all():
        raise ValueError(
            f"scenes: {name!r} has {counted(n, 'point')}, and needs a finite true weight for each "
            f"of them, not {brief(weights)}."
        )
    error = weights.error if isinstance(weights, Weights) else np.zeros(n)
    if abs(values.sum() - 1) > 1e-6 + error.sum():
        raise ValueError(f"scenes: the weights of {name!r} sum to {values.sum():.7g}, not 1.")
    try:
        order = pairing(range(n) if labels is None else labels, own_labels)
    except ValueError as mismatch:
        raise ValueError(f"scenes: {name!r} and its weights do not match. {mismatch}") from None
    return Weights(values[order], error[order])


# The built-in scenes follow. Each is there to expose a different kind of fault.


CLUSTERS = np.array(
    [(0, 0, 0), (0.7, 0.5, 0.3), (2.6, 0, 0.4), (2.8, 0.2, -0.3), (2.5, -0.3, 0), (3.1, -0.1, 0.2)]
)
TRIO = np.array([(0, 0), (0.7, 0), (1.3, 0.4), (7, 0)])
# The factor on all of a scene's lengths, and the radii by which it is moved along every axis.
RESCALED = {"tiny": (0.001, 0), "huge": (30, 0), "far from the origin": (1, 1000)}
THIN_LENS = 0.003  # The part of their volume that two balls share if they barely overlap.
CROWD = 40  # The most arms of a star, and the number of points in the crowd.
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def radius(dimension: int) -> float:
    """Balls overlap less in higher dimensions, so we let the radius grow to make up for that."""
    return max(1.0, 0.6 * dimension**0.5)


def scenes_of_low_rank(dimension: int) -> dict[str, Floats]:
    """The scenes that span at most six dimensions, cut down to at most `dimension` coordinates."""
    # This star has a centre, an arm along each of its axes, and one opposite the first arm. Where
    # there is no room for the joined stars, it uses every axis, so that one scene has full rank.
    arms = np.eye(4 if most_arms(dimension) else dimension)
    star = np.vstack([np.zeros(len(arms)), arms, -arms[0]])
    r = radius(dimension)
    barely = distance_sharing(THIN_LENS, dimension)
    scenes = {
        "two clusters": CLUSTERS,
        "barely overlapping": r * np.array([(0, 0), (barely, 0), (7, 0)]),
        "deeply overlapping": np.vstack([0.05 * CLUSTERS, [(9, 0, 0)]]),
        "star": 1.45 * r * star,  # At this size, no three balls meet.
        "exact copies": np.repeat(TRIO, [9, 1, 2, 1], axis=0),
        "hemmed in": r * _hemmed_in(dimension),
        **dict.fromkeys(RESCALED, TRIO),
        "one point": np.ones((1, 1)),
    }
    # Where a star has no room for all its arms, a crowd in a plane supplies the great depths.
    if most_arms(dimension) < CROWD:
        scenes["crowd"] = np.vstack([_spiral(), [(9, 0)]])
    return {name: points[:, :dimension] for name, points in scenes.items()}


def joined_stars(dimension: int) -> list[Star]:
    """A large tight star, a small loose one and two lone points, if the dimension has room.

    The lone points matter. A fault may change all the votes in a star by the same factor, and that
    shows only against a vote which is known to be 1.
    """
    arms = min(most_arms(dimension), CROWD)
    if arms == 0:
        return []
    # Two balls one unit apart share about 60% of their volume, whatever the dimension.
    unit = radius(dimension) / dimension**0.5
    return [Star(arms, 0.5 * unit), Star(min(arms // 2, 12), 1.5 * unit), Star(0, 0), Star(0, 0)]


def _hemmed_in(dimension: int) -> Floats:
    """A point whose ball is nibbled from all sides, so that its vote depends steeply on r."""
    angles = np.linspace(0, 2 * np.pi, 8 if dimension > 1 else 2, endpoint=False)
    ring = distance_sharing(0.1, dimension) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([(0, 0), ring, ring])


def _spiral() -> Floats:
    """Points on a spiral that thins out towards its edge, so that the depth varies widely."""
    k = np.arange(1, CROWD + 1)
    directions = np.column_stack([np.cos(k * GOLDEN_ANGLE), np.sin(k * GOLDEN_ANGLE)])
    return 0.6 * k[:, None] / CROWD * directions
