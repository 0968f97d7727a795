"""What the package knows about one rule, and how to run it. Whatever takes a rule uses this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import betainc, betaincinv

from ..arguments import Seed
from ..arrays import Floats
from ..distances import METRICS
from ..messages import counted
from ..weights import Weights, read_result
from .metrics import check_size

EVEN = (1.0, 1.0)


class Settings(NamedTuple):
    """All that a rule may depend on besides the elements. Each rule reads only what it needs."""

    r: float
    nu: Any = None
    box: Any = None
    norm: float = 2
    # For a rule that has to be estimated.
    tol: float | None = None
    samples: int | None = None
    confidence: float = 0.95
    seed: Seed = 0
    is_live: bool = False  # Whether a drag is waiting, so that speed matters more than digits.


class Threat(NamedTuple):
    """An attacker may add this many copies, each within this distance of the target's row."""

    target: int
    copies: int
    within: float

    def __str__(self) -> str:
        return f"{counted(self.copies, 'copy', 'copies')} within {self.within:.3g}"


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    title: str
    # From the elements and the settings to the weights. `needs` says whether the elements are
    # given as rows of coordinates, or as a matrix of their distances.
    weigh: Callable[[Floats, Settings], Any]
    needs: Literal["points", "distances"] = "points"
    needs_box: bool = False
    length: str = ""  # What this rule calls r, if it uses it.
    locality: float = 2  # Axiom 6's distance, in units of r.
    takes_nu: bool = False
    takes_norm: bool = False  # If not, the rule is Euclidean in any scene.
    # A rule with voters can say who shares them with whom, and how many balls their union fills.
    sharing: Callable[[Floats, Settings], Floats] | None = None
    union: Callable[[Floats, Settings], float] | None = None
    # The most that a family can get under a threat, if such a bound has been proved.
    ceiling: Callable[[Floats, Settings, Threat], float] | None = None
    picture: str = "points"  # How the Explorer draws it.
    nu: tuple[float, float] = EVEN  # In a scene, ν is the Beta distribution with this a and b.
    is_own: bool = False
    function: Callable[[Floats], Any] | None = None  # A user's own. A file keeps only its name.

    def norm_in(self, norm_of_scene: float) -> float:
        return norm_of_scene if self.takes_norm else 2

    def settings(self, r: float, box: Any, norm: float) -> Settings:
        return Settings(r, None if self.nu == EVEN else _Beta(*self.nu, r), box, norm)

    def weigh_points(self, points: Floats, settings: Settings) -> Any:
        return self.weigh(self._elements(points, settings), settings)

    def ceiling_for(self, points: Floats, settings: Settings, threat: Threat) -> float | None:
        if self.ceiling is None:
            return None
        return self.ceiling(self._elements(points, settings), settings, threat)

    def bound(self, r: float, box: Any, norm: float = 2) -> Callable[[Floats], Any]:
        """The rule as a function of the points alone, for a scene with these settings."""
        settings = self.settings(r, box, norm)._replace(is_live=True)
        return lambda points: self.weigh_points(points, settings)

    def _elements(self, points: Floats, settings: Settings) -> Floats:
        """Any rule can weigh points, because their distances follow from them."""
        if self.needs == "points" or not self.length:  # Without a length, it measures nothing.
            return points
        check_size(len(points))
        return cdist(points, points, METRICS[self.norm_in(settings.norm)])

    def __eq__(self, other: object) -> bool:
        """A user's rule that was read from a file equals the function of that name."""
        if not isinstance(other, Rule):
            return NotImplemented
        functions = [rule.function for rule in (self, other) if rule.function is not None]
        are_different_functions = len(functions) == 2 and functions[0] != functions[1]
        in_a_file = [(rule.name, rule.nu, rule.is_own) for rule in (self, other)]
        return in_a_file[0] == in_a_file[1] and not are_different_functions

    def __hash__(self) -> int:
        return hash((self.name, self.nu, self.is_own))

    def __repr__(self) -> str:
        return f"Rule({self.name!r}, nu={self.nu})" if self.takes_nu else f"Rule({self.name!r})"


class _Beta(NamedTuple):
    """Beta(a, b) on [0, α]. A frozen SciPy distribution takes longer to make than a drag step."""

    a: float
    b: float
    alpha: float

    def cdf(self, r: Any) -> Any:
        return betainc(self.a, self.b, np.minimum(r / self.alpha, 1))

    def ppf(self, level: Floats) -> Floats:
        return self.alpha * betaincinv(self.a, self.b, level)


# A 95% error bar may miss the truth once in twenty times, and the axiom checker makes hundreds of
# comparisons. To avoid false alarms, we widen every error bar by this factor.
SAFETY = 2.5


class Failure(Exception):
    """The rule gave no usable weights for these points."""

    def __init__(self, reason: str, points: Floats) -> None:
        super().__init__(reason)
        self.reason, self.points = reason, points


def run_rule(rule: Callable[[Floats], Any], points: Floats) -> Weights:
    """Return the rule's weights for these points, or raise a `Failure` that says why not.

    A user's own rule may go wrong in any way, so we check all that it returns.
    """
    try:
        with np.errstate(all="ignore"):
            result = rule(points.copy())  # The rule gets a copy, in case it changes its argument.
    except (Exception, SystemExit) as error:  # Left alone, sys.exit() would end the kernel.
        message = f": {error}" if str(error) else ""
        raise Failure(f"it raised {type(error).__name__}{message}", points) from error
    try:
        weights = read_result(result, len(points))
    except ValueError as error:
        raise Failure(str(error), points) from None
    total = weights.values.sum()
    # The sum may miss 1 because of rounding, or because the weights are estimates.
    allowance = 1e-5 * np.abs(weights.values).sum() + SAFETY * weights.error.sum()
    if abs(total - 1) > allowance:
        raise Failure(f"its weights sum to {total:.6g}; divide them by their sum", points)
    return weights


def scatter_of(rule: Callable[[Floats], Any], points: Floats) -> float:
    """For a rule that is random but returns no error bars, estimate them by running it repeatedly.

    Otherwise we would mistake its randomness for a broken axiom. For any other rule this is 0.
    """
    try:
        first, second = run_rule(rule, points), run_rule(rule, points)
        if first.error.any() or (first.values == second.values).all():
            return 0.0
        repeats = [run_rule(rule, points).values for _ in range(12)]
    except Failure:  # Whoever goes on to use the rule will report that.
        return 0.0
    return float(2 * np.std(repeats, axis=0).max())  # That is roughly a 95% error bar.
