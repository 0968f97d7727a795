import numpy as np
import pytest
from helpers import close, embedded
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import cloneviz as cv


def lens_fraction(distance, r, d):
    """By slicing the ball, with no incomplete beta function."""
    cap = lambda start: integrate.quad(lambda t: (1 - t * t) ** ((d - 1) / 2), start, 1)[0]  # noqa: E731
    return cap(distance / (2 * r)) / cap(0)


@pytest.mark.parametrize("d", [3, 4, 20])
def test_a_star_has_a_closed_form(d):
    star = np.vstack([np.zeros(d), 1.5 * np.eye(d)[:3]])
    lens = lens_fraction(1.5, 1, d)
    votes = np.array([1 - 3 * lens / 2] + [1 - lens / 2] * 3)
    close(cv.g_r(star, 1, method="exact"), votes / votes.sum(), 1e-10)


def test_the_closed_form_holds_just_until_three_balls_meet():
    simplex = np.vstack([np.eye(5), np.full(5, 9)])  # Each face has circumradius √(2/3) ≈ 0.8165.
    assert cv.g_r(simplex, 0.816).method == "exact"
    assert cv.g_r(simplex, 0.817, seed=0).method == "sobol"
    with pytest.raises(ValueError, match="No exact method"):
        cv.g_r(simplex, 0.817, method="exact")


@pytest.mark.parametrize(("d", "r"), [(3, 1), (4, 1), (1000, 15), (5000, 40)])
def test_a_flat_set_matches_slices_along_its_line(d, r):
    line = np.array([0, 0.4, 0.9, 0.9, 2.5])

    def slices(level):
        s = r * np.sqrt(stats.beta.ppf(level, 1.5, (d - 1) / 2))
        return cv.g_r(line, s).values * (np.minimum(np.diff(line), 2 * s).sum() / s + 2)

    kinks = stats.beta.cdf((np.subtract.outer(line, line).ravel() / 2 / r) ** 2, 1.5, (d - 1) / 2)
    votes = integrate.quad_vec(slices, 0, 1, points=np.unique(kinks), epsrel=1e-8)[0]
    close(cv.g_r(embedded(line[:, None], d), r, method="exact"), votes / votes.sum(), 1e-7)


@given(st.floats(-300, -20), st.integers(2, 7))
def test_clones_at_any_tiny_scale_count_as_one(exponent, d):
    weights = cv.g_r(np.vstack([10**exponent * np.eye(d), 9 * np.eye(1, d)]), 1)
    close(weights, [0.5 / d] * d + [0.5], weights.error.max())
