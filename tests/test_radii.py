import numpy as np
import pytest
from helpers import close
from scipy import integrate, stats

import cloneviz as cv


@pytest.mark.parametrize(
    ("nu", "message"),
    [
        (lambda r: r - 1, "not negative"),
        (lambda r: 0, "no mass"),
        (stats.norm(50, 1), "no mass"),
        (stats.poisson(1), "continuous"),
        (3, "density function"),
        (stats.beta, "frozen"),
        (lambda r: 1 / r, "pole"),
        (lambda r: 1 / (2 - r), "pole"),
    ],
)
def test_bad_densities(nu, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cv.f_nu([0, 1], 2, nu)


@pytest.mark.parametrize(
    ("nu", "density", "breaks"),
    [
        (None, lambda r: 1, []),
        (lambda r: 1.0 if 0.3 < r < 0.7001 else 0.0, lambda r: 0.3 < r < 0.7001, [0.3, 0.7001]),
        (lambda r: 7 / np.sqrt(r), lambda r: r**-0.5, []),
        (lambda r: np.sum([r, r**4]), lambda r: r + r**4, []),
        (stats.expon(scale=0.5), lambda r: np.exp(-2 * r), []),
        (stats.norm(0.8, 1e-3), stats.norm(0.8, 1e-3).pdf, [0.79, 0.81]),
        (stats.norm(0.8, 1e-3).pdf, stats.norm(0.8, 1e-3).pdf, [0.79, 0.81]),
    ],
)
@pytest.mark.slow
def test_f_nu_for_any_density(nu, density, breaks):
    def integrand(t):  # r = t² takes the pole away.
        r = t * t
        return 2 * t * density(r) * np.array([1, min(2 * r, 1) / (2 * r)])

    def far_weight(t):
        mass, apart = integrand(t)
        return mass and mass / (2 + apart / mass)

    options = {"points": np.sqrt([0.5, *breaks]), "epsabs": 1e-13}
    total = integrate.quad(lambda t: integrand(t)[0], 0, 2**0.5, **options)[0]
    expected = integrate.quad(far_weight, 0, 2**0.5, **options)[0] / total
    close(cv.f_nu([0, 1, 9], 2, nu, method="exact")[2], expected, 1e-8)


@pytest.mark.parametrize("shape", [(0.5, 0.5), (1, 0.3), (1, 0.1)])
def test_a_density_with_poles_matches_its_distribution(shape):
    nu = stats.beta(*shape, scale=2)
    close(cv.f_nu([0, 1, 2.5, 7], 2, nu.pdf), cv.f_nu([0, 1, 2.5, 7], 2, nu), 1e-8)


@pytest.mark.parametrize("alpha", [1e14, 1e90])
@pytest.mark.parametrize("nu", [stats.expon(), stats.halfcauchy()])
def test_a_far_alpha_changes_nothing(alpha, nu):
    def weighed(r):
        return nu.pdf(r) * cv.g_r([0, 1, 5], r).values

    pieces = [(0, 0.5), (0.5, 2), (2, 2.5), (2.5, np.inf)]
    truth = sum(integrate.quad_vec(weighed, *piece)[0] for piece in pieces)
    for method in ("exact", "sobol"):
        weights = cv.f_nu([0, 1, 5], alpha, nu, method=method, seed=0)
        assert (np.abs(weights - truth) <= weights.error).all()


@pytest.mark.parametrize("place", [1e-7, 0.31, 1.234567])
def test_a_narrow_spike_is_found_and_the_limit_is_stated(place):
    spike = stats.norm(place, place * 1e-6 if place > 0.1 else place / 1000)
    weights = cv.f_nu([0, 1, 5], 2, lambda r: 0.5 + spike.pdf(r))
    close(weights, (cv.f_nu([0, 1, 5], 2) + cv.g_r([0, 1, 5], place)) / 2, 2e-8)
    assert "spike narrower than" in weights.notes[0]
