import json

import numpy as np
import pytest
from helpers import DATA
from scipy.integrate import quad
from scipy.special import ndtr

import cloneviz as cv
from cloneviz.exact.stars import centre_vote, star_union, star_votes
from cloneviz.validation.truth import TABLE_ERROR

REFERENCE = json.loads((DATA / "stars.json").read_text())


def star(arms, delta, dimension):
    return delta * np.eye(arms + 1, dimension, k=-1)


@pytest.mark.parametrize("known", REFERENCE, ids=lambda x: f"{x['arms']} in {x['dimension']}")
def test_the_reference_values(known):
    shape = known["arms"], known["delta"] / known["r"], known["dimension"]
    found = centre_vote(*shape), star_union(*shape)
    expected = known["centre_vote"], known["union"]
    assert found == pytest.approx(expected, rel=known["relative_tolerance"])


@pytest.mark.parametrize("dimension", [7, 10, 100, 384])
@pytest.mark.parametrize("arms", [1, 3])
@pytest.mark.slow
def test_a_small_star_agrees_with_the_other_exact_routes(arms, dimension):
    for delta in (1e-9, 0.5 / dimension**0.5, 2 / dimension**0.5, 1, 1.3, 2.5):
        # Weights would hide an error that scales all the votes, so a lone point sets the unit.
        points = np.vstack([star(arms, delta, dimension), np.full(dimension, 9)])
        weights = cv.g_r(points, 1, method="exact").values
        votes = weights[:-1] / weights[-1]
        assert star_votes(arms, delta, dimension) == pytest.approx(votes, rel=TABLE_ERROR)


@pytest.mark.parametrize(
    ("arms", "dimension"), [(6, 7), (4, 10), (9, 10), (40, 41), (12, 100), (40, 100)]
)
@pytest.mark.parametrize("spread", [0.5, 1.5])
@pytest.mark.slow
def test_a_large_star_agrees_with_plain_monte_carlo(arms, dimension, spread):
    delta, k = spread / dimension**0.5, 40_000
    points = star(arms, delta, dimension)
    voters = cv.definition.uniform_in_ball(k, dimension, seed=0)
    for point, vote in zip(points[:2], star_votes(arms, delta, dimension), strict=False):
        shares = 1 / cv.definition.depth(points, point + voters, 1)
        assert abs(shares.mean() - vote) < 4 * shares.std() / k**0.5


def test_the_union_tends_to_its_limit_in_high_dimensions():
    arms, t, dimension = 20, 1.3, 10**7
    outside, _ = quad(lambda z: t * np.exp(t * z) * (1 - ndtr(z + t / 2) ** arms), 0, 8)
    assert star_union(arms, t / dimension**0.5, dimension) == pytest.approx(1 + outside, rel=1e-5)


@pytest.mark.parametrize("shape", [(3, 0.5, 6), (10, 0.5, 10), (0, 0.5, 10), (3, 0, 10)])
def test_a_star_outside_the_checked_range_is_refused(shape):
    with pytest.raises(ValueError, match="A star"):
        star_votes(*shape)
