"""The follow-up paper's construction, and one kind of rule everywhere."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from helpers import close, plane_scenes, radii
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist

import cloneviz as cv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TABLE = pd.DataFrame(np.random.default_rng(3).uniform(20, 80, (5, 6)), columns=list("pqrstu"))


def by_degree(joined):
    return 1 + joined.sum(axis=1)


def by_sparseness(points):
    votes = 1 / np.exp(-cdist(points, points)).sum(axis=1)
    return votes / votes.sum()


def test_values_that_were_worked_by_hand():
    close(cv.graph_weights([0, 1, 3], 4), [5 / 16, 5 / 16, 3 / 8])
    close(cv.graph_weights([0, 1, 3], 4, hops=1), np.array([43, 49, 52]) / 144)
    # A triangle with a pendant vertex, at every radius that this ν draws.
    distances = np.array([[0, 1, 1, 2], [1, 0, 1, 2], [1, 1, 0, 1], [2, 2, 1, 0]])
    options = {"alpha": 1.9, "nu": stats.uniform(1.1, 0.8), "metric": "precomputed"}
    close(cv.graph_weights(distances, **options), [1 / 6, 1 / 6, 1 / 3, 1 / 3])
    close(cv.graph_weights(distances, hops=1, **options), [7 / 36, 7 / 36, 13 / 36, 1 / 4])
    # Collapsed, it is a path of three, in which the hub has the degree 2.
    close(cv.graph_weights(distances, rule=by_degree, **options), [1 / 7, 1 / 7, 3 / 7, 2 / 7])


@given(plane_scenes, radii, st.sampled_from([None, by_degree]), st.integers(0, 4))
def test_the_sweep_agrees_with_the_definition(points, alpha, rule, hops):
    plain = cv.definition.graph_weights(points, alpha, rule, hops)
    close(cv.graph_weights(points, alpha, rule=rule, hops=hops), plain)


@pytest.mark.parametrize(
    ("rule", "locality"),
    [
        ("diffusion", 2),
        (lambda points: cv.graph_weights(points, 1, rule=by_degree), 1),
        (lambda points: cv.graph_weights(points, 0.5, rule=by_degree, hops=2), 2),
    ],
)
@pytest.mark.slow
def test_any_graph_rule_comes_out_clone_robust_for_a_fixed_n(rule, locality):
    report = cv.check_axioms(rule, locality=locality, box=[(0, 0), (8, 8)], crowd=0)
    assert [key for key in report if report[key].violated is not False] == ["class_continuity"]


def test_diffusion_reaches_further_than_alpha():
    def change(rule):
        weigh = lambda points: cv.graph_weights(points, 1, **rule)[2]  # noqa: E731
        return abs(weigh([0, 0.6, 1.2]) - weigh([0, 0.6, 1.2, 0]))

    assert change({}) < 1e-12 < 0.001 < change({"hops": 1})


def test_a_graph_rule_that_misbehaves():
    with pytest.warns(UserWarning, match="order of the vertices"):
        cv.graph_weights([0, 1, 3], 4, rule=lambda joined: np.arange(len(joined)) + 1)
    for rule, message in [(lambda joined: joined.sum(axis=1), "nor all zero"), (len, "one weight")]:
        with pytest.raises(ValueError, match=message):
            cv.graph_weights([0, 1, 3], 4, rule=rule)
    with pytest.raises(ValueError, match="Too many elements for a graph rule"):
        cv.graph_weights(range(1000), 1, rule=by_degree)


def test_a_graph_rule_may_give_huge_weights():
    weights = cv.graph_weights([0, 1, 3], 4, rule=lambda joined: [1e308] * len(joined))
    close(weights, [5 / 16, 5 / 16, 3 / 8])


def by_definition(distances, alpha, cdf):
    weights = np.zeros(len(distances))
    for low, high in pairwise(np.unique([*distances[distances < alpha], alpha])):
        _, kind, sizes = np.unique(
            distances <= low, axis=0, return_inverse=True, return_counts=True
        )
        weights += (cdf(high) - cdf(low)) / (len(sizes) * sizes[kind.ravel()])
    return weights


@given(plane_scenes, radii)
def test_class_uniform_matches_its_definition(points, alpha):
    distances, nu = cdist(points, points, "cityblock"), stats.beta(2, 3, scale=alpha)
    expected = by_definition(distances, alpha, nu.cdf)
    assert_allclose(cv.class_uniform(points, alpha, nu, metric="cityblock"), expected, atol=1e-12)
    assert_allclose(
        cv.class_uniform(distances, alpha, nu, metric="precomputed"), expected, atol=1e-12
    )


def test_class_uniform_takes_text_and_labelled_matrices():
    weights = cv.class_uniform(["", "a", "abc"], 4, metric=lambda a, b: abs(len(a) - len(b)))
    assert (weights["a"], weights["abc"]) == pytest.approx((5 / 16, 3 / 8))
    frame = pd.DataFrame([[0, 1, 3], [1, 0, 2], [3, 2, 0]], index=list("xyz"), columns=list("xyz"))
    assert cv.class_uniform(frame[list("zxy")], 4, metric="precomputed")["z"] == pytest.approx(
        3 / 8
    )


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 2], [1, 0, 1]], "square"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[1, 0.5], [0.5, 1]], "diagonal"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[0, np.nan], [np.nan, 0]], "NaN"),
    ],
)
def test_what_is_not_a_distance_matrix(matrix, message):
    with pytest.raises(ValueError, match=message):
        cv.class_uniform(matrix, 1, metric="precomputed")
