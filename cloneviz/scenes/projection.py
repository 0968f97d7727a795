"""How points that lie in no plane are drawn: along their principal axes, with links for discs."""

import numpy as np

from ..arrays import Floats
from ..distances import pair_distances, shared_fraction
from .pane import Pane

MOST_LINKS = 1000
FAINTEST = 0.01
VOTERS = 100  # For each link, in the norms that have no formula for it.
LEVELS = (np.arange(8) + 0.5) / 8  # Of ν, for a rule that has many radii.


def lies_in_plane(points: Floats) -> bool:
    """Whether the points differ only in their first two coordinates."""
    return not np.ptp(points[:, 2:], axis=0).any()


def projected(points: Floats) -> tuple[Floats, float]:
    """The points along their two principal axes, and the share of their variance that remains."""
    centred = points - points.mean(axis=0)
    _, spreads, axes = np.linalg.svd(centred, full_matrices=False)
    # An axis may point either way. Like the page, we choose the way of its largest entry.
    largest = np.take_along_axis(axes[:2], np.abs(axes[:2]).argmax(axis=1)[:, None], axis=1)
    shown = (spreads[:2] ** 2).sum() / (spreads**2).sum()
    return centred @ (axes[:2] * np.sign(largest)).T, float(shown)


def links(pane: Pane) -> list[tuple[int, int, float]]:
    """The closest pairs of points by position, each with the share of a ball that lies in both."""
    if pane.rule.picture not in ("discs", "rings"):
        return []
    points, radii = pane.points, np.array([pane.r])
    if pane.rule.takes_nu:
        nu = pane.rule.settings(pane.r, None, pane.norm).nu
        radii = pane.r * LEVELS if nu is None else nu.ppf(LEVELS)
    first, second = np.triu_indices(len(points), 1)
    apart = pair_distances(points, pane.norm)[first, second]
    closest = np.argsort(apart, kind="stable")[: min(MOST_LINKS, (apart < 2 * pane.r).sum())]
    first, second = first[closest], second[closest]
    if pane.norm == 2:
        shares = shared_fraction(apart[closest, None], radii, points.shape[1]).mean(axis=1)
    else:
        shares = _sampled_shares(points[second] - points[first], radii, pane.norm)
    found = zip(first.tolist(), second.tolist(), shares.round(3).tolist(), strict=True)
    return [link for link in found if link[2] >= FAINTEST]


def _sampled_shares(steps: Floats, radii: Floats, norm: float) -> Floats:
    rng, dimension = np.random.default_rng(0), steps.shape[1]
    voters = rng.uniform(-1, 1, (VOTERS, dimension))
    if norm == 1:
        voters = np.sign(voters) * rng.dirichlet(np.ones(dimension + 1), VOTERS)[:, :-1]
    pairs = zip(voters, np.resize(radii, VOTERS), strict=True)
    is_shared = [np.linalg.norm(steps - r * voter, norm, axis=1) <= r for voter, r in pairs]
    return np.mean(is_shared, axis=0)
