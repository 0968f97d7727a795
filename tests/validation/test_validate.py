import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import TWO_CLUSTERS
from planted_faults import homemade, on_halton_points
from scipy import stats

import cloneviz as cv


def algorithm_1(points, r, **effort):
    return cv.g_r(points, r, method="naive", **effort)


@pytest.mark.slow
def test_a_sound_estimator_passes_at_the_monte_carlo_rate():
    result = cv.validate(algorithm_1, dimensions=[3])
    assert result.passed
    table = result.table[result.table["n"] > 1]
    assert table["rate"].between(-0.75, -0.3).all()
    assert (table["error"] < table["bound"]).all()
    assert result.table["coverage"].mean() > 0.93
    assert len(result.plot().axes) == 3


@pytest.mark.slow
def test_flattening_to_a_plane_is_exposed_beyond_the_plane():
    def flattening(points, r, **effort):
        axes, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        return algorithm_1((axes * spread)[:, :2], r, **effort).values

    biased = cv.validate(flattening, samples=[1024]).table.groupby("dimension")["biased"].any()
    assert biased.to_dict() == {2: False, 3: True, 10: True}


def test_narrow_error_bars_are_exposed():
    def boastful(points, r, **effort):
        weights = algorithm_1(points, r, **effort)
        return cv.Weights(weights.values, error=weights.error / 4)

    result = cv.validate(boastful, scenes={"mine": (TWO_CLUSTERS, 1)}, dimensions=[1, 2])
    assert "too narrow" in repr(result)
    assert not result.table["biased"].any()


@pytest.mark.slow
def test_estimators_of_f_nu():
    def fast(points, r, **effort):
        return cv.f_nu(points, r, method="sobol", **effort)

    options = {"rule": "f_nu", "dimensions": [2], "samples": [1024]}
    assert cv.validate(fast, **options).passed
    assert not cv.validate(algorithm_1, **options).passed


def test_a_failing_estimator_is_named_with_its_case():
    with pytest.raises(ValueError, match=r"'two clusters' in dimension 2.*shape \(1,\)"):
        cv.validate(lambda points, r, samples, seed: [1])


def test_an_estimator_that_ignores_its_samples_is_exposed():
    def lazy(points, r, samples, seed):
        return algorithm_1(points, r, samples=100, seed=seed)

    assert "Not converging" in repr(cv.validate(lazy, dimensions=[2]))


@pytest.mark.slow
def test_several_estimators_side_by_side():
    def fast(points, r, **effort):
        return cv.g_r(points, r, method="sobol", **effort).values

    result = cv.validate({"plain": algorithm_1, "fast": fast}, dimensions=[2, 3], runs=10)
    plain, fast, covered = repr(result).splitlines()
    assert plain.startswith("plain: No fault found in 66 cases. A bias below 0.00")
    assert fast.startswith("fast: No fault found in 66 cases. A bias below 0.00")
    assert covered == "The scenes went up to 41 points, rank 3 and depth 40."
    means = result.table.groupby("estimator")[["rmse", "detectable"]].mean()
    assert (means.loc["fast"] < means.loc["plain"]).all()
    assert len(result.runs) == 1320
    assert result.runs["seconds"].min() > 0
    assert all(panel.lines and panel.collections for panel in result.plot().axes)
    figure, axes = plt.subplots(1, 2)
    assert result.plot(axes) is figure
    with pytest.raises(ValueError, match="2 columns"):
        result.plot(axes[0])


def test_the_users_own_reference_values():
    simplex = np.eye(5)  # No exact route takes it, but symmetry gives its weights.
    assert cv.validate(algorithm_1, scenes={"simplex": (simplex, 1, [0.2] * 5)}).passed
    wrong = [0.23, 0.17, 0.2, 0.2, 0.2]
    assert not cv.validate(algorithm_1, scenes={"simplex": (simplex, 1, wrong)}).passed
    with pytest.raises(ValueError, match="Give your own"):
        cv.validate(algorithm_1, scenes={"simplex": (simplex, 1)})


@pytest.mark.slow
def test_any_density():
    def fast(points, r, **effort):
        return cv.f_nu(points, r, nu, method="sobol", **effort)

    nu, options = stats.expon(scale=0.1), {"rule": "f_nu", "dimensions": [3], "samples": [1024]}
    assert cv.validate(fast, nu=nu, **options).passed
    assert not cv.validate(fast, **options).passed


def test_true_weights_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="'short' has 3 points, and needs a finite true weight"):
        cv.validate(algorithm_1, scenes={"short": ([0, 1, 5], 1, [0.5, 0.5])})


def test_the_verdict_says_what_was_covered():
    # Three points coincide, and the other two lie far from them and from each other.
    points = [(0, 0), (0, 0), (0, 0), (9, 0), (0, 9)]
    result = cv.validate(algorithm_1, scenes={"mine": (points, 1)}, dimensions=[6], samples=[16])
    assert repr(result).endswith("went up to 5 points, rank 2 and depth 3.")


def algorithm_3(points, alpha, *, samples, radii, seed):
    return cv.definition.algorithm_3(points, alpha, samples, radii, seed=seed)


PAIR_AND_LONER = {"scenes": {"pair and loner": ([0, 0.5, 10], 1)}, "dimensions": [1]}


@pytest.mark.slow
def test_samples_and_radii_vary_separately():
    options = {"rule": "f_nu", "samples": [64, 512], "radii": [2, 8, 32], "runs": 40}
    result = cv.validate(algorithm_3, **PAIR_AND_LONER, **options)
    table = result.table
    assert result.passed
    efforts = list(zip(table["samples"], table["radii"], strict=True))
    assert efforts == list(itertools.product([64, 512], [2, 8, 32]))
    # With this many samples, nearly all the error comes from the choice of the radii.
    assert table["radii_rate"].between(-0.65, -0.35).all()
    assert table["rate"].between(-0.25, 0.25).all()
    _, against_radii, _ = result.plot().axes
    assert against_radii.lines[0].get_xdata().tolist() == [2, 8, 32]
    largest = table[table["samples"] == 512]
    assert against_radii.lines[0].get_ydata() == pytest.approx(largest["rmse"].to_numpy())


def test_an_estimator_that_ignores_its_radii_is_exposed():
    def lazy(points, alpha, *, samples, radii, seed):
        return algorithm_3(points, alpha, samples=samples, radii=1, seed=seed)

    options = {"rule": "f_nu", "samples": [256, 4096], "radii": [4, 64], "runs": 100}
    assert "Not converging" in repr(cv.validate(lazy, **PAIR_AND_LONER, **options))


def test_radii_are_refused_for_g_r():
    with pytest.raises(ValueError, match="radii needs rule='f_nu'"):
        cv.validate(algorithm_1, radii=[4])


@pytest.mark.parametrize(("more_samples", "more_radii"), [(1, 1), (100, 1), (2, 100)])
def test_the_bound_is_the_least_error_that_theorem_4_promises(more_samples, more_radii):
    asked = cv.sample_size(3, 0.1, 0.05, algorithm=3)
    k, m = asked.per_ball * more_samples, asked.repeats * more_radii
    options = {"rule": "f_nu", "samples": [k], "radii": [m]}
    result = cv.validate(lambda points, r, **effort: np.ones(3) / 3, **PAIR_AND_LONER, **options)
    bound = result.table["bound"].item()

    def is_promised(epsilon):
        needs_k = 2 * (3**2 - 1) ** 2 / (epsilon**2 * 3**2) * np.log(4 * 3 * m / 0.05)
        return k >= needs_k and m >= cv.sample_size(3, epsilon, 0.05, algorithm=3).repeats

    assert is_promised(1.001 * bound)
    assert not is_promised(0.999 * bound)


def mean_weight_of_the_loner(k):
    """Sum over the numbers of voters, out of k in each of the pair's balls, that both hold."""
    shared = np.arange(2 * k + 1)
    return stats.binom.pmf(shared, 2 * k, 0.75) @ (1 / (3 - shared / (2 * k)))


@pytest.mark.slow
def test_the_signed_bias_of_algorithm_1_is_the_one_that_theory_gives():
    def plain(points, r, *, samples, seed):
        return cv.definition.algorithm_1(points, r, samples, seed)

    result = cv.validate(plain, **PAIR_AND_LONER, samples=[1, 2, 4], runs=4000)
    table = result.table
    assert result.passed
    expected = [mean_weight_of_the_loner(k) - 4 / 9 for k in (1, 2, 4)]
    assert expected[0] == pytest.approx(217 / 480 - 4 / 9)
    assert (abs(table["signed_bias"] - expected) < 3 * table["standard_error"]).all()
    # At k = 1 the loner gets 1/3, 2/5 or 1/2, with the chances 1/16, 6/16 and 9/16.
    spread = stats.rv_discrete(values=([1 / 3, 2 / 5, 1 / 2], np.array([1, 6, 9]) / 16)).std()
    assert table["standard_error"][0] == pytest.approx(spread / 4000**0.5, rel=0.05)
    (panel,) = result.plot(kind="bias").axes
    _, measured, guide = panel.lines
    assert measured.get_ydata().tolist() == table["signed_bias"].tolist()
    assert guide.get_ydata()[-1] == pytest.approx(table["signed_bias"][0] / 4)


def test_an_estimate_that_is_too_low_has_a_negative_bias():
    result = cv.validate(lambda points, r, **effort: np.ones(3) / 3, **PAIR_AND_LONER)
    assert result.table["signed_bias"].tolist() == pytest.approx([1 / 3 - 4 / 9] * 3)


def test_a_result_is_true_only_if_it_passed():
    assert cv.validate(algorithm_1, **PAIR_AND_LONER)
    assert not cv.validate(lambda points, r, **effort: np.ones(3) / 3, **PAIR_AND_LONER)


@pytest.mark.parametrize(("size", "is_seen"), [(0.3, False), (2, True)])
def test_the_verdict_knows_how_small_a_bias_it_can_see(size, is_seen):
    verdict = repr(cv.validate(algorithm_1, **PAIR_AND_LONER))
    shift = size * float(verdict.split("below ")[1].split()[0]) * np.array([1, 0, -1])
    shifted = cv.validate(lambda p, r, **x: algorithm_1(p, r, **x).values + shift, **PAIR_AND_LONER)
    assert shifted.passed != is_seen


def test_the_cost_at_equal_error_sees_through_wasted_samples(monkeypatch):
    clock = [0]
    monkeypatch.setattr("time.perf_counter", lambda: clock[0])

    def using(share):
        def estimator(points, r, samples, seed):
            clock[0] += samples
            return homemade(points, r, samples=int(share * samples), seed=seed)

        return estimator

    result = cv.validate({"all": using(1), "a quarter": using(0.25)}, runs=400, **PAIR_AND_LONER)
    costs = result.table.pivot_table("cost", "samples", "estimator")
    assert (costs["a quarter"] / costs["all"]).tolist() == pytest.approx([4] * 3, rel=0.3)
    assert costs["all"].max() < 1.4 * costs["all"].min()


SEEDLESS = {
    "Halton": lambda p, r, **effort: homemade(p, r, draw=on_halton_points, **effort),
    "fixed seed": lambda p, r, samples, seed: algorithm_1(p, r, samples=samples, seed=5),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SEEDLESS)
def test_an_estimator_that_ignores_its_seed_is_judged_by_how_its_error_falls(name):
    sound, options = SEEDLESS[name], {"runs": 10, "dimensions": [2, 5]}
    result = cv.validate(sound, **options)
    assert result
    assert "the seed made no difference" in repr(result)
    assert not cv.validate(lambda p, r, **effort: sound(p, 1.05 * r, **effort), **options)
    assert not cv.validate(lambda p, r, samples, seed: sound(p, r, samples=64, seed=0), **options)


def test_an_error_that_no_effort_changes_is_a_bias_however_small():
    assert not cv.validate(lambda p, r, **effort: cv.g_r(p, 1.01 * r), dimensions=[1], runs=10)


def test_a_verdict_owns_up_to_an_error_that_is_still_falling():
    def estimator(points, r, samples, seed):
        return cv.g_r(points, r).values + (0.05 + 60 / samples) * np.array([1, 0, -1])

    assert "A bias below 0.065 could" in repr(cv.validate(estimator, **PAIR_AND_LONER))


def test_an_estimator_may_ignore_its_seed_on_small_scenes_only():
    def estimator(points, r, samples, seed):
        jitter = 1 + 1e-10 * np.random.default_rng(seed).random(len(points))
        return jitter * homemade(points, r, samples=samples, seed=seed * (len(points) > 20))

    assert cv.validate(estimator, dimensions=[2], runs=10)


def test_votes_that_are_not_divided_by_their_total_get_a_hint():
    assert "do not sum to 1" in repr(cv.validate(lambda p, r, **x: [1, 1, 1], **PAIR_AND_LONER))
