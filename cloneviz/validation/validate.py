"""Run an estimator many times against exact weights, and measure its error, bias and bars."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, stdtrit

from .. import arguments, limits
from ..arguments import Seed
from ..messages import progress_bar
from ..rules.rule import SAFETY
from ..sampling.sample_size import guaranteed_error, guaranteed_f_nu_error
from ..weights import Weights, read_result
from .cases import Case, cases, whole_numbers
from .result import FAULTS, Validation
from .truth import Truth

FALSE_ALARM = 1e-4  # The chance of accusing a sound estimator, over the whole table.
FLAT = -0.1  # An error that falls more slowly than effort^FLAT counts as not falling at all.
FALLING = -0.25  # An error that falls this fast is still mostly noise, and not yet a bias.
ALIKE = 0.001  # Results that differ by less than this part of their error count as the same.
COMMON_ERROR = 0.001  # Costs are compared at this error.
CASE = ["estimator", "scene", "dimension"]
COLUMNS = [
    *("estimator", "scene", "dimension", "n", "rank", "depth", "samples", "radii"),
    *("bias", "signed_bias", "standard_error", "rmse", "rate", "radii_rate", "error", "bound"),
    *("detectable", "coverage", "width", "seconds", "cost", "seedless", *FAULTS),
]


def validate(
    estimator: Callable[..., Any] | Mapping[str, Callable[..., Any]],
    *,
    scenes: Mapping[str, Sequence[Any]] | None = None,
    dimensions: Sequence[int] = (2, 3, 10),
    samples: Sequence[int] = (256, 1024, 4096),
    radii: Sequence[int] | None = None,
    runs: int = 20,
    rule: str = "g_r",
    nu: Any = None,
    confidence: float = 0.95,
    seed: Seed = 0,
) -> Validation:
    """Test estimators against exact weights.

    Parameters
    ----------
    estimator : callable, or a dict of them by name
        ``estimator(points, r, *, samples, seed)`` returns n numbers, or `Weights` to have its
        error bars checked too.
    scenes : dict, optional
        From a name to (points, r), in place of the built-in scenes. Each is padded to every
        dimension that can hold it and rotated at random. It must have an exact method. Or to
        (points, r, weights), with your own true weights or precise `Weights`: that scene is
        tried just as it is.
    dimensions : sequence of int, default (2, 3, 10)
        The dimensions to try. The built-in scenes span as many of them as they can, up to 53, so
        include the dimension in which you will use the estimator.
    samples : sequence of int, default (256, 1024, 4096)
        The sample sizes to try. Each is k, the number of voters to draw in a ball.
    radii : sequence of int, optional
        For "f_nu", the numbers of radii M to try with each sample size. The estimator is then
        also given ``radii=M``, and `samples` is the number of voters in a ball at each radius.
    runs : int, default 20
        The calls for each row of the table; at least 10. To measure a small bias, use thousands.
    rule : {"g_r", "f_nu"}, default "g_r"
        What is estimated. For "f_nu", r is α.
    nu : None, callable or frozen SciPy distribution
        For "f_nu", the density that the estimator uses, as in `f_nu`; uniform if None.
    confidence : float, default 0.95
        What the estimator's error bars claim.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Validation
        It is true only if no fault was found. It has `plot()`, `table` and `runs`, whose columns
        ``help(result)`` explains.

    Raises
    ------
    ValueError
        If the estimator fails, or if one of your scenes has no exact weights.

    Notes
    -----
    The chance of accusing a sound estimator is 1 in 10,000 for the whole table. A pass speaks
    only for scenes like those that were tried, so the verdict says how large they were, and how
    small a bias it could have seen. An estimator that ignores its seed has no spread to judge a
    bias by. It fails if its error stops falling, while it is larger than plain sampling leaves.

    Examples
    --------
    >>> bool(validate(lambda points, r, samples, seed: np.ones(len(points)) / len(points)))
    False
    """
    named = estimator if isinstance(estimator, Mapping) else {"estimator": estimator}
    if not named or not all(map(callable, named.values())):
        raise TypeError("estimator must be a function: estimator(points, r, *, samples, seed).")
    truth = Truth(rule, nu)
    if rule == "g_r" and radii is not None:
        raise ValueError("radii needs rule='f_nu', because g_r has only one radius.")
    efforts, runs = _efforts(samples, radii), arguments.whole(runs, "runs", least=10)
    confidence, rng = arguments.probability(confidence, "confidence"), arguments.generator(seed)
    tried = cases(scenes, whole_numbers(dimensions, "dimensions"), truth, rng)
    # We keep the result of every call.
    cells = len(named) * len(tried) * len(efforts)
    arguments.at_most(cells * runs, limits.affordable(memory=2000), "calls of the estimator")

    rows, calls = [], []
    with progress_bar("validating", total=cells * runs, unit="runs") as progress:
        for case in tried:
            n, dimension = case.points.shape
            extent = case.extent()
            for effort in efforts:
                seeds = rng.integers(2**31, size=runs).tolist()
                k, m = effort["samples"], effort.get("radii")
                guarantee = {"bound": bound(rule, n, k, m, 1 - confidence)}
                radii_used = {"radii": np.nan if m is None else m}
                setting = {"scene": case.name, "dimension": dimension, "samples": k}
                for name, function in named.items():
                    key = {"estimator": str(name), **setting}
                    results = [_call(function, name, case, effort, seed) for seed in seeds]
                    made = [key | result | radii_used for result in results]
                    measures = measured(made, case.truth, k, confidence, FALSE_ALARM / cells)
                    rows.append(key | measures | guarantee | radii_used | extent)
                    calls += made
                    progress.update(runs)
    by_estimator = pd.DataFrame(rows).groupby("estimator")
    judged = pd.concat(_judged(own, tried, truth) for _, own in by_estimator).sort_index()
    return Validation(judged[COLUMNS], confidence, pd.DataFrame(calls))


def _efforts(samples: Any, radii: Any) -> list[dict[str, int]]:
    """List the keyword arguments that tell the estimator how hard to work."""
    sizes = whole_numbers(samples, "samples")
    if radii is None:
        return [{"samples": k} for k in sizes]
    return [{"samples": k, "radii": m} for k in sizes for m in whole_numbers(radii, "radii")]


def _judged(table: pd.DataFrame, tried: list[Case], truth: Truth) -> pd.DataFrame:
    """Add the columns that compare one of an estimator's rows with its others."""
    table = table.assign(
        rate=rates(table, "samples", held="radii"),
        radii_rate=rates(table, "radii", held="samples"),
        stalled=stalled(table),
    )
    by_case = [rows for _, rows in table.groupby(CASE, sort=False)]
    table = pd.concat(
        _without_a_seed(rows, case, truth) if rows["seedless"].all() else rows
        for rows, case in zip(by_case, tried, strict=True)
    )
    is_sound = ~table[["biased", "stalled"]].any(axis=1)
    cost = table["seconds"] * (table["rmse"] / COMMON_ERROR) ** 2
    return table.assign(cost=cost.where(is_sound))


def _without_a_seed(rows: pd.DataFrame, case: Case, truth: Truth) -> pd.DataFrame:
    """Judge one case anew, because the estimator's runs on it are all the same.

    Those runs are really one, so its error may be mere bad luck. It is a bias if more effort leaves
    it just as it is. It is one too if it hardly falls, and is more than plain sampling would leave.
    """
    efforts, last = _effort(rows), rows.iloc[-1]
    allowed = 0.5 / last["samples"] + case.truth.error.max()
    is_unchanged = (
        efforts.max() >= 8 * efforts.min() and np.ptp(rows["rmse"]) <= ALIKE * last["rmse"]
    )
    if last["bias"] > allowed and not is_unchanged:
        allowed += SAFETY * truth.plain_error(case.points, case.r, int(efforts.iloc[-1])).max()
    ends = efforts.isin(np.unique(efforts)[-2:])
    if _slope(efforts[ends], rows["rmse"][ends]) < FALLING:
        allowed = max(allowed, last["bias"])
    return rows.assign(
        biased=(rows["bias"] > allowed) & (last["bias"] > allowed),
        stalled=False,
        overconfident=rows["width"] < 1 / SAFETY,
        detectable=allowed,
    )


def _call(
    estimator: Any, name: str, case: Case, effort: dict[str, int], seed: int
) -> dict[str, Any]:
    try:
        points, start = case.points.copy(), time.perf_counter()
        result = estimator(points, case.r, **effort, seed=seed)
        seconds, weights = time.perf_counter() - start, read_result(result, len(points))
    except (Exception, SystemExit) as error:
        who = "The estimator" if name == "estimator" else f"The estimator {name!r}"
        given = ", ".join(f"{keyword}={value}" for keyword, value in effort.items())
        raise ValueError(f"{who} failed on {case} with {given}: {error}") from error
    errors = np.abs(weights.values - case.truth.values)
    is_covered = (errors <= weights.error + case.truth.error).all()
    return {
        "seed": seed,
        "seconds": seconds,
        "rmse": np.sqrt(np.mean(errors**2)),
        "error": errors.max(),
        "covered": float(is_covered) if weights.error.any() else np.nan,
        "weights": weights,
    }


def measured(
    calls: list[dict[str, Any]], truth: Weights, k: int, confidence: float, alarm: float
) -> dict[str, Any]:
    """Sum up the calls for one row of the table. `alarm` is the chance of a false accusation."""
    results = [call["weights"] for call in calls]
    values, bars = np.array(results), np.array([result.error for result in results])
    runs, n = values.shape
    errors = values - truth.values
    bias = errors.mean(axis=0)
    standard_error = errors.std(axis=0, ddof=1) / runs**0.5
    noise = stdtrit(runs - 1, 1 - alarm / (2 * n)) * standard_error
    # The largest of n noisy biases is too large, and belongs to another point in every row. So the
    # signed bias follows one point that is chosen beforehand: the one with the most weight.
    heaviest = truth.values.argmax()
    # A sound estimator still has a bias of order 1/k, from dividing by an estimated total.
    allowed = noise + 0.5 / k + truth.error
    measures = {
        "seconds": np.median([call["seconds"] for call in calls]),
        "bias": np.abs(bias).max(),
        "signed_bias": bias[heaviest],
        "standard_error": standard_error[heaviest],
        "rmse": np.sqrt((errors**2).mean()),
        "error": np.quantile(np.abs(errors).max(axis=1), confidence),
        "biased": bool((np.abs(bias) > allowed).any()),
        "detectable": allowed.max(),
        "seedless": np.ptp(values, axis=0).max() <= ALIKE * np.abs(bias).max() + 1e-12,
    }
    if not bars.any():
        return measures | {"coverage": np.nan, "width": np.nan, "overconfident": False}
    worst = (np.abs(errors) / (bars + truth.error + 1e-300)).max(axis=1)
    covered = np.count_nonzero(worst <= 1)
    return measures | {
        "coverage": covered / runs,
        "width": 1 / max(np.quantile(worst, confidence), 1e-16),
        "overconfident": bool(bdtr(covered, runs, confidence) < alarm),
    }


def bound(rule: str, n: int, k: int, m: int | None, delta: float) -> float:
    """The error that Theorem 3 or 4 guarantees with probability 1 − δ, for k samples at m radii."""
    if rule == "g_r":
        return guaranteed_error(n, k, delta)
    if m is None:  # The estimator chooses its own number of radii, and Theorem 4 needs to know it.
        return np.nan
    return guaranteed_f_nu_error(n, k, m, delta)


def rates(table: pd.DataFrame, effort: str, held: str) -> pd.Series:
    """For each row, how fast the error falls with one kind of effort while the other is held."""
    by_case = table.groupby([*CASE, held], dropna=False)["rmse"]
    return by_case.transform(lambda rmse: _slope(table[effort][rmse.index], rmse))


def stalled(table: pd.DataFrame) -> pd.Series:
    """Mark the rows of one estimator that exceed the bound, or whose error does not fall."""
    effort = _effort(table)
    by_case = table.groupby(CASE)["rmse"]
    rate = by_case.transform(lambda rmse: _slope(effort[rmse.index], rmse))
    is_visible = table["rmse"] > 0.5 / table["samples"].max()
    # One case's rate is too noisy to judge by, so most of the cases must be flat.
    is_flat = effort.max() >= 8 * effort.min() and rate[is_visible].median() > FLAT
    return is_visible & ((table["error"] > table["bound"]) | (is_flat & (rate > FLAT)))


def _effort(table: pd.DataFrame) -> pd.Series:
    """More samples cannot make up for too few radii, nor the other way round.

    So we count an effort as many times the least one only if both numbers have grown that much.
    """
    both = table[["samples", "radii"]]
    return (both / both.min()).min(axis=1) * table["samples"].min()


def _slope(effort: pd.Series, rmse: pd.Series) -> float:
    """The slope of log error against log effort, which is −½ for plain Monte Carlo."""
    if effort.nunique() < 2 or rmse.min() <= 0:
        return np.nan
    return float(np.polyfit(np.log(effort), np.log(rmse), 1)[0])
