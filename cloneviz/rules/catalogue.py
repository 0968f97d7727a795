"""The built-in rules by name. An entry here is all that it takes to offer a rule everywhere."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ..arguments import one_of, positive
from ..arrays import Floats
from ..messages import brief
from ..weights import Weights
from . import attack_bounds, simple, voters
from .graph import weigh_graphs
from .rule import EVEN, Rule, Settings
from .voronoi import voronoi

# As the a and b of a Beta distribution on [0, α].
SHAPES_OF_NU: dict[str, tuple[float, float]] = {
    "even": (1, 1),
    "small radii": (1, 4),
    "middle radii": (4, 4),
    "large radii": (4, 1),
}


# These are functions and not lambdas, so that a scene or a result can be pickled.
def _by_voronoi(points: Floats, settings: Settings) -> Weights:
    return voronoi(points, settings.box)


def _by_graphs(distances: Floats, settings: Settings, hops: int) -> Weights:
    return weigh_graphs(distances, settings.r, settings.nu, hops=hops)


def _graph_rule(name: str, title: str, hops: int) -> Rule:
    locality = max(1, 2 * hops)
    return Rule(
        name,
        title,
        partial(_by_graphs, hops=hops),
        needs="distances",
        length="α",
        locality=locality,
        takes_nu=True,
        takes_norm=True,
        ceiling=partial(attack_bounds.ceiling_of_graphs, hops=hops, locality=locality),
        picture="graph",
    )


def _by_own(points: Floats, settings: Settings, function: Callable[[Floats], Any] | None) -> Any:
    if function is None:
        raise ValueError(
            "a scene file holds no code. Pass the function again: "
            "Explorer(scene, rules=[your_rule]), or choose another rule"
        )
    return function(points)


_RULES = (
    Rule(
        "g_r",
        "Local voting gᵣ",
        voters.weigh_by_g_r,
        length="r",
        takes_norm=True,
        sharing=voters.sharing_of_g_r,
        union=voters.union_of_g_r,
        ceiling=attack_bounds.ceiling_of_g_r,
        picture="discs",
    ),
    Rule(
        "f_nu",
        "Voting over all radii",
        voters.weigh_by_f_nu,
        length="α",
        takes_nu=True,
        takes_norm=True,
        sharing=voters.sharing_of_f_nu,
        union=voters.union_of_f_nu,
        ceiling=attack_bounds.ceiling_of_f_nu,
        picture="rings",
    ),
    Rule("uniform", "Uniform", simple.weigh_uniformly, needs="distances", takes_norm=True),
    Rule("voronoi", "Voronoi", _by_voronoi, needs_box=True, picture="regions"),
    Rule(
        "inverse_density",
        "Inverse density",
        simple.weigh_by_density,
        needs="distances",
        length="bandwidth",
        picture="rings",
    ),
    Rule(
        "cluster_average",
        "Cluster, then average",
        simple.weigh_by_clusters,
        needs="distances",
        length="threshold",
        picture="graph",
    ),
    _graph_rule("class_uniform", "Class-uniform", hops=0),
    _graph_rule("diffusion", "Diffusion", hops=1),
)
BUILT_IN = {rule.name: rule for rule in _RULES}


def own_rule(name: str, function: Callable[[Floats], Any] | None = None) -> Rule:
    """A user's function of the points. We cannot know its locality, so we take that of g_r."""
    weigh = partial(_by_own, function=function)
    return Rule(name, name, weigh, takes_norm=True, is_own=True, function=function)


def choose(rule: Any) -> Rule:
    """From a name, a function, or a dict such as {"name": "f_nu", "nu": (3, 1)}."""
    if isinstance(rule, Rule):
        return rule
    if callable(rule):
        # A functools.partial has no name, but the function inside it has.
        name = getattr(getattr(rule, "func", rule), "__name__", "<lambda>")
        return own_rule("your rule" if name == "<lambda>" else name, rule)
    if isinstance(rule, Mapping):
        return _from_dict(rule)
    return BUILT_IN[one_of(rule, "A rule that is not a function", BUILT_IN)]


def _from_dict(rule: Mapping[str, Any]) -> Rule:
    unknown = set(rule) - {"name", "nu", "own"}
    if unknown:
        raise ValueError(f"A rule has a name and perhaps a nu, but no {brief(unknown.pop())}.")
    if rule.get("own") is True and isinstance(rule.get("name"), str):
        return own_rule(rule["name"])
    shape = rule.get("nu", EVEN)
    if not isinstance(shape, list | tuple) or len(shape) != 2:
        raise ValueError(f"A rule's nu is the (a, b) of a Beta distribution, not {brief(shape)}.")
    a, b = (positive(x, "nu") for x in shape)
    built_in = BUILT_IN[one_of(rule.get("name"), "A rule's name", BUILT_IN)]
    return dataclasses.replace(built_in, nu=(a, b))
