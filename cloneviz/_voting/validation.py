"""Running any estimator against exact values."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, stdtrit

from .._core import arguments, limits
from .._core.arguments import Seed
from .._core.arrays import Floats
from .._core.points import as_points
from .._core.progress import progress_bar
from .._core.weights import Weights, read_result
from .exact.routes import ESTIMATE_INSTEAD
from .local_voting import f_nu, g_r
from .sampling.bounds import guaranteed_error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FALSE_ALARM = 1e-4  # The chance of accusing a sound estimator, over the whole table.
COLUMNS = [
    "scene",
    "dimension",
    "samples",
    "bias",
    "rmse",
    "rate",
    "error",
    "bound",
    "coverage",
    "width",
]
FAULTS = {"biased": "Biased", "stalled": "Not converging", "overconfident": "Error bars too narrow"}


@dataclass(frozen=True, repr=False)
class Validation:
    """What `validate` measured.

    Attributes
    ----------
    table : DataFrame
        One row for each scene, dimension and sample size, with these columns:

        - bias, rmse: the largest mean error of a weight; the root mean squared error.
        - rate: the slope of log rmse against log samples, −½ for plain Monte Carlo.
        - error, bound: the largest error in 95% of runs; what Theorem 3 guarantees for that.
        - coverage, width: the share of runs with all weights inside their bars; the factor by
          which the bars could shrink. Both need the estimator to return `Weights`.
        - stalled: the error exceeds the bound, or does not fall as the samples grow.
        - biased, overconfident: the bias, or the lack of coverage, is beyond chance. A bias
          below 0.5/samples is allowed.
    confidence : float
        What the error bars were held to.
    passed : bool
        Whether no row is stalled, biased or overconfident.
    """

    table: pd.DataFrame
    confidence: float

    @property
    def passed(self) -> bool:
        return not self.table[list(FAULTS)].any(axis=None)

    def plot(self) -> Figure:
        """Error, bias and coverage against the sample size."""
        from .._plots.validation import plot_validation

        return plot_validation(self.table, self.confidence)

    def __repr__(self) -> str:
        findings = [
            f"{finding} in {len(rows)} of {len(self.table)} cases, worst on "
            f"{rows.iloc[0]['scene']!r} in dimension {rows.iloc[0]['dimension']}"
            for column, finding in FAULTS.items()
            if len(rows := self.table[self.table[column]].sort_values("rmse", ascending=False))
        ]
        return ". ".join(findings or [f"No fault found in {len(self.table)} cases"]) + "."

    def _repr_html_(self) -> str:
        return f"<p><b>{html.escape(repr(self))}</b> The figures are in <code>.table</code>.</p>"


def validate(
    estimator: Callable[..., Any],
    *,
    scenes: Mapping[str, tuple[Any, float]] | None = None,
    dimensions: Sequence[int] = (2, 3, 10),
    samples: Sequence[int] = (256, 1024, 4096),
    runs: int = 20,
    rule: str = "g_r",
    confidence: float = 0.95,
    seed: Seed = 0,
) -> Validation:
    """Test an estimator against exact weights.

    Parameters
    ----------
    estimator : callable
        ``estimator(points, r, *, samples, seed)`` returns n numbers, or `Weights` to have its
        error bars checked too.
    scenes : dict, optional
        From a name to (points, r), in place of the built-in scenes. Each is padded to every
        dimension that can hold it and rotated at random. It must have an exact method.
    dimensions : sequence of int, default (2, 3, 10)
        The dimensions to try.
    samples : sequence of int, default (256, 1024, 4096)
        The sample sizes to try.
    runs : int, default 20
        The calls for each scene, dimension and sample size; at least 10.
    rule : {"g_r", "f_nu"}, default "g_r"
        What is estimated. For "f_nu", ν is uniform on [0, r].
    confidence : float, default 0.95
        What the estimator's error bars claim.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Validation
        With `passed`, `plot()` and `table`, whose columns ``help(result)`` explains.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit. Also if the estimator fails.

    Notes
    -----
    The chance of accusing a sound estimator is 1 in 10,000 for the whole table.

    Examples
    --------
    >>> validate(lambda points, r, samples, seed: np.ones(len(points)) / len(points)).passed
    False
    """
    if not callable(estimator):
        raise TypeError("estimator must be a function: estimator(points, r, *, samples, seed).")
    exact = {"g_r": g_r, "f_nu": f_nu}[arguments.one_of(rule, "rule", ("g_r", "f_nu"))]
    sizes, runs = _whole_numbers(samples, "samples"), arguments.whole(runs, "runs", least=10)
    confidence, rng = arguments.probability(confidence, "confidence"), arguments.generator(seed)
    cases = list(_cases(scenes, _whole_numbers(dimensions, "dimensions"), rng))
    if left_out := set(scenes or ()) - {name for name, _, _ in cases}:
        raise ValueError(f"scenes: {left_out.pop()!r} fits in none of the dimensions: add its own.")
    alarm = FALSE_ALARM / (len(cases) * len(sizes))
    calls = len(cases) * len(sizes) * runs
    arguments.at_most(calls, limits.MAX_ESTIMATOR_CALLS, "calls of the estimator")

    rows = []
    with progress_bar("validating", total=calls, unit="runs") as progress:
        for name, points, r in cases:
            where = f"{name!r} in dimension {points.shape[1]}"
            try:
                truth = exact(points, r, method="exact")  # type: ignore[operator]
            except ValueError as error:
                cause = str(error).removesuffix(ESTIMATE_INSTEAD)
                raise ValueError(f"scenes: {where} has no exact weights. {cause}") from None
            found = []
            for k in sizes:
                seeds = rng.integers(2**31, size=runs).tolist()
                results = [_run(estimator, points, r, k, seed, where) for seed in seeds]
                bound = guaranteed_error(len(points), k, 1 - confidence) if exact is g_r else np.nan
                case = {"scene": name, "dimension": points.shape[1], "samples": k, "bound": bound}
                found.append(case | _measures(results, truth, k, confidence, alarm))
                progress.update(runs)
            rate = _rate(sizes, [row["rmse"] for row in found])
            rows += [row | {"rate": rate} for row in found]
    table = pd.DataFrame(rows)
    table["stalled"] = _stalled(table, sizes)
    return Validation(table[[*COLUMNS, *FAULTS]], confidence)


def _run(estimator: Any, points: Floats, r: float, k: int, seed: int, where: str) -> Weights:
    try:
        return read_result(estimator(points.copy(), r, samples=k, seed=seed), len(points))
    except Exception as error:
        raise ValueError(f"The estimator failed on {where} with samples={k}: {error}") from error


def _stalled(table: pd.DataFrame, sizes: list[int]) -> Any:
    """Worse than Theorem 3 allows, or not improving. One case's rate is too noisy to judge by."""
    is_visible = table["rmse"] > 0.5 / sizes[-1]
    is_flat = sizes[-1] >= 8 * sizes[0] and table["rate"][is_visible].median() > -0.1
    return (table["error"] > table["bound"]) | (is_flat & is_visible & (table["rate"] > -0.1))


def _whole_numbers(values: Any, name: str) -> list[int]:
    found = sorted({arguments.whole(value, name) for value in np.ravel(values).tolist()})
    if not found:
        raise ValueError(f"{name} is empty: give at least one.")
    return found


def _built_in_scenes(dimension: int) -> dict[str, tuple[Floats, float]]:
    r = max(1.0, 0.6 * dimension**0.5)
    clusters = np.array([(0, 0), (0.7, 0.5), (2.6, 0), (2.8, 0.2), (2.5, -0.3), (3.1, -0.1)])
    arms = np.eye(min(dimension, 4))
    scenes = {
        "two clusters": clusters,
        "barely overlapping": np.array([(0, 0), (1.85, 0), (3.7, 0.3), (12, 0)]),
        "deeply overlapping": np.vstack([0.05 * clusters, [(9, 0)]]),
        # No three balls meet, and from three dimensions up no plane holds it.
        "star": 1.45 * r * np.vstack([0 * arms[:1], arms, -arms[:1]]),
    }
    return {name: (points[:, :dimension], r) for name, points in scenes.items()}


def _cases(
    scenes: Mapping[str, tuple[Any, float]] | None, dimensions: list[int], rng: np.random.Generator
) -> Iterator[tuple[str, Floats, float]]:
    if scenes is not None and not (
        isinstance(scenes, Mapping) and all(len(scene) == 2 for scene in scenes.values())
    ):
        raise TypeError("scenes must be a dict from a name to (points, r).")
    for dimension in dimensions:
        for name, (given, r) in (scenes or _built_in_scenes(dimension)).items():
            points = as_points(given, f"scenes[{name!r}]")[0]
            if points.shape[1] <= dimension:
                axes = np.linalg.qr(rng.normal(size=(dimension, points.shape[1])))[0]
                yield name, points @ axes.T, r


def _measures(
    results: list[Weights], truth: Weights, k: int, confidence: float, alarm: float
) -> dict[str, Any]:
    values, bars = np.array(results), np.array([result.error for result in results])
    runs, n = values.shape
    errors = values - truth.values
    bias = np.abs(errors.mean(axis=0))
    noise = stdtrit(runs - 1, 1 - alarm / (2 * n)) * errors.std(axis=0, ddof=1) / runs**0.5
    measures = {
        "bias": bias.max(),
        "rmse": np.sqrt((errors**2).mean()),
        "error": np.quantile(np.abs(errors).max(axis=1), confidence),
        # A sound estimator still has a bias of order 1/k, from dividing by an estimated total.
        "biased": bool((bias > noise + 0.5 / k + truth.error).any()),
    }
    if not bars.any():
        return measures | {"coverage": np.nan, "width": np.nan, "overconfident": False}
    worst = (np.abs(errors) / (bars + truth.error)).max(axis=1)
    covered = np.count_nonzero(worst <= 1)
    return measures | {
        "coverage": covered / runs,
        "width": 1 / max(np.quantile(worst, confidence), 1e-16),
        "overconfident": bool(bdtr(covered, runs, confidence) < alarm),
    }


def _rate(sizes: list[int], rmse: list[Any]) -> float:
    """The slope of log error against log samples: −½ for plain Monte Carlo."""
    if len(sizes) < 2 or min(rmse) <= 0:
        return np.nan
    return float(np.polyfit(np.log(sizes), np.log(rmse), 1)[0])
