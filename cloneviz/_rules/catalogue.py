"""The built-in rules by name, each driven by one length r."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv

from .._core.arguments import brief, one_of, positive
from .._core.arrays import Floats
from .._core.norms import METRICS
from .._voting.local_voting import f_nu, g_r
from .graph import class_uniform
from .nearest import voronoi
from .running import Rule
from .simple import cluster_average, inverse_density, uniform


class Settings(NamedTuple):
    r: float
    nu: Any
    box: Any
    norm: float


class BuiltIn(NamedTuple):
    title: str
    weigh: Callable[[Floats, Settings], Any]
    picture: str
    length: str = ""  # What r is to this rule.
    locality: float = 2  # Axiom 6's distance, in units of r.
    takes_nu: bool = False
    takes_norm: bool = False  # If not, it is Euclidean in any scene.


def _quick_f_nu(points: Floats, s: Settings) -> Any:
    """Exact only while that keeps up with a drag."""
    is_quick = len(points) <= 15 or points.shape[1] == 1
    method = "auto" if is_quick and points.shape[1] < 3 else "sobol"
    return f_nu(points, s.r, s.nu, norm=s.norm, method=method, samples=4096, seed=0)


BUILT_IN = {
    "g_r": BuiltIn(
        "Local voting gᵣ",
        lambda p, s: g_r(p, s.r, norm=s.norm, seed=0),
        "discs",
        "r",
        takes_norm=True,
    ),
    "f_nu": BuiltIn("Voting over all radii", _quick_f_nu, "rings", "α", 2, True, True),
    "uniform": BuiltIn("Uniform", lambda p, s: uniform(p), "points", takes_norm=True),
    "voronoi": BuiltIn("Voronoi", lambda p, s: voronoi(p, s.box), "regions"),
    "inverse_density": BuiltIn(
        "Inverse density", lambda p, s: inverse_density(p, s.r), "rings", "bandwidth"
    ),
    "cluster_average": BuiltIn(
        "Cluster, then average", lambda p, s: cluster_average(p, s.r), "graph", "threshold"
    ),
    "class_uniform": BuiltIn(
        "Class-uniform",
        lambda p, s: class_uniform(p, s.r, s.nu, metric=METRICS[s.norm]),
        "graph",
        "α",
        locality=1,
        takes_nu=True,
        takes_norm=True,
    ),
}


# As the a and b of a Beta distribution on [0, α].
SHAPES_OF_NU: dict[str, tuple[float, float]] = {
    "even": (1, 1),
    "small radii": (1, 4),
    "middle radii": (4, 4),
    "large radii": (4, 1),
}


class _Beta(NamedTuple):
    """Beta(a, b) on [0, α]. A frozen SciPy distribution takes longer to make than a drag step."""

    a: float
    b: float
    alpha: float

    def cdf(self, r: Any) -> Any:
        return betainc(self.a, self.b, np.minimum(r / self.alpha, 1))

    def ppf(self, level: Floats) -> Floats:
        return self.alpha * betaincinv(self.a, self.b, level)


@dataclass(frozen=True)
class RuleChoice:
    """A built-in rule with its parameters, or a user's own, of which a file keeps only the name."""

    name: str
    nu: tuple[float, float] = (1.0, 1.0)  # The shape of ν, as a Beta distribution's a and b.
    is_own: bool = False
    function: Rule | None = field(default=None, compare=False, repr=False)

    @property
    def about(self) -> BuiltIn:
        if self.is_own:
            return BuiltIn(self.name, self._call_own, "points", takes_norm=True)
        return BUILT_IN[self.name]

    @property
    def needs_box(self) -> bool:
        return self.about.picture == "regions"

    def norm(self, of_scene: float) -> float:
        return of_scene if self.about.takes_norm else 2

    def bound(self, r: float, box: Any, norm: float = 2) -> Rule:
        """The rule as a function of the points alone."""
        nu = None if self.nu == (1, 1) else _Beta(*self.nu, r)
        weigh, settings = self.about.weigh, Settings(r, nu, box, norm)
        return lambda points: weigh(points, settings)

    def _call_own(self, points: Floats, settings: Settings) -> Any:
        if self.function is None:
            raise ValueError(
                "a scene file holds no code. Pass the function again: "
                "Explorer(scene, rules=[your_rule]), or choose another rule"
            )
        return self.function(points)


def choose(rule: Any) -> RuleChoice:
    """From a name, a function, or a dict such as {"name": "f_nu", "nu": (3, 1)}."""
    if isinstance(rule, RuleChoice):
        return rule
    if callable(rule):
        name = getattr(getattr(rule, "func", rule), "__name__", "<lambda>")
        return RuleChoice("your rule" if name == "<lambda>" else name, is_own=True, function=rule)
    if not isinstance(rule, Mapping):
        return RuleChoice(one_of(rule, "Each rule, unless it is a function,", BUILT_IN))
    if unknown := set(rule) - {"name", "nu", "own"}:
        raise ValueError(f"A rule has a name and perhaps a nu, but no {brief(unknown.pop())}.")
    if rule.get("own") is True and isinstance(rule.get("name"), str):
        return RuleChoice(rule["name"], is_own=True)
    shape = rule.get("nu", (1, 1))
    if not isinstance(shape, list | tuple) or len(shape) != 2:
        raise ValueError(f"A rule's nu is the (a, b) of a Beta distribution, not {brief(shape)}.")
    a, b = (positive(x, "nu") for x in shape)
    return RuleChoice(one_of(rule.get("name"), "A rule's name", BUILT_IN), (a, b))
