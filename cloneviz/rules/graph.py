"""The follow-up paper's rules, which need nothing but distances.

`definition.graph_weights` builds the graph anew for each radius. Here the edges are added from the
shortest to the longest, and only what they change is worked out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import limits
from ..arguments import at_most, whole
from ..arrays import Floats, Ints
from ..exact.routes import F_NU_ERROR
from ..messages import Advice, Doubt, brief, counted, progress_bar, raise_doubts
from ..radii import Radii, as_radii
from ..weights import EXACT_ERROR, Weights, read_result
from .lengths import about_distances
from .metrics import distance_matrix

GraphRule = Callable[[Ints], Any]


def graph_weights(
    points: Any,
    alpha: float,
    nu: Any = None,
    *,
    rule: GraphRule | None = None,
    hops: int = 0,
    metric: Any = None,
) -> Weights:
    """Turn any rule on graphs into a clone-robust rule on distances.

    Join the elements that are at most r apart. Those with the same neighbours, themselves included,
    form a class. Each class is collapsed to one vertex, `rule` weighs that smaller graph, and each
    class splits its weight evenly. The result is the average of all that over r.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        As for `g_r`; or anything that a `metric` function compares, such as text; or a matrix.
    alpha : float
        The largest distance at which two elements are joined.
    nu : None, callable or frozen SciPy distribution
        The density of radii: uniform if None. It is cut off at 0 and `alpha`, and rescaled.
    rule : callable, optional
        It is given the collapsed graph's adjacency matrix, of ones and zeros with zeros on its
        diagonal. It returns a weight for each vertex, and we scale those to sum to 1. It must not
        depend on the order of the vertices. By default all vertices weigh the same.
    hops : int, default 0
        With k hops, every element then spreads its weight evenly over the elements that are within
        k edges of it, itself included. The rule that is called "diffusion" has one hop.
    metric : str or callable, optional
        A SciPy name, a function of two elements, or "precomputed" for a whole, half-filled or
        condensed matrix of distances. By default it is Euclidean. "hamming" takes any answers,
        such as "yes" and "no". The guarantees need the triangle inequality, which is not checked.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError
        For more than 2,000 elements, or more than 300 with a `rule` or with several hops. Also if
        `rule` gives no usable weights, or a precomputed matrix is not one of distances.

    Warns
    -----
    UserWarning
        If `rule` is seen to depend on the order of the vertices.

    Notes
    -----
    The locality is α with no hops, and 2kα with k hops. `cloneviz.definition.graph_weights` is the
    plain version.

    References
    ----------
    Berriaud, Wangsutthitham and Wattenhofer, "Breaking the Illusion of Artificial Consensus:
    Clone-Robust Weighting for Arbitrary Metric Spaces", arXiv:2602.24024.

    Examples
    --------
    >>> graph_weights([0, 1, 3], alpha=4, hops=1)
    Weights(0: 0.2986, 1: 0.3403, 2: 0.3611; exact)
    >>> graph_weights([0, 1, 3], alpha=4, rule=lambda joined: 1 + joined.sum(axis=1))
    Weights(0: 0.3006, 1: 0.3363, 2: 0.3631; exact)
    """
    if rule is not None and not callable(rule):
        raise TypeError(f"rule must be a function of an adjacency matrix, not {brief(rule)}.")
    hops = whole(hops, "hops", least=0)
    distances, labels = distance_matrix(points, metric)
    weights = weigh_graphs(distances, alpha, nu, rule, hops)
    if labels is not None:
        weights.labels = labels
    raise_doubts(weights.notes)
    return weights


def class_uniform(points: Any, alpha: float, nu: Any = None, *, metric: Any = None) -> Weights:
    """Weigh elements by their distances alone, with the class-uniform rule.

    Parameters
    ----------
    points : array_like, dict or DataFrame
        As for `g_r`; or anything that a `metric` function compares, such as text; or a matrix.
    alpha : float
        The largest distance at which two elements are joined.
    nu : None, callable or frozen SciPy distribution
        The density of radii: uniform if None. It is cut off at 0 and `alpha`, and rescaled.
    metric : str or callable, optional
        A SciPy name, a function of two elements, or "precomputed" for a whole, half-filled or
        condensed matrix of distances. By default it is Euclidean. "hamming" takes any answers,
        such as "yes" and "no". The guarantees need the triangle inequality, which is not checked.

    Returns
    -------
    Weights
        One weight for each point. They sum to 1.

    Raises
    ------
    ValueError
        If a precomputed matrix is not one of distances.

    Notes
    -----
    Join the elements at most r apart. Those with equal neighbourhoods form a class, and each
    class gets the same weight, split evenly. The result is the average of that over r. This is
    `graph_weights` with its defaults.

    References
    ----------
    Berriaud, Wangsutthitham and Wattenhofer, "Breaking the Illusion of Artificial Consensus:
    Clone-Robust Weighting for Arbitrary Metric Spaces", arXiv:2602.24024.

    Examples
    --------
    >>> class_uniform([0, 1, 3], alpha=4)
    Weights(0: 0.3125, 1: 0.3125, 2: 0.3750; exact)
    """
    return graph_weights(points, alpha, nu, metric=metric)


def weigh_graphs(
    distances: Floats, alpha: float, nu: Any, rule: GraphRule | None = None, hops: int = 0
) -> Weights:
    """`graph_weights`, for distances that have been checked."""
    n = len(distances)
    if rule is not None or hops > 1:
        # There is a graph for each pair of elements, and each has an entry for every pair.
        most = limits.affordable(seconds=1e-8, power=4)
        at_most(n, most, "elements for a graph rule, or for several hops")
    classes = EqualClasses(n) if rule is None else RuledClasses(n, rule)
    diffusion, paid = _Diffusion(n), 0.0
    events = _events(distances, as_radii(alpha, nu), hops)
    with progress_bar("joining", len(events[0]), "pairs") as progress:
        for level, is_edge, a, b in zip(*events, strict=True):
            classes.pay(level - paid)
            paid = level
            for x, y in ((a, b), (b, a)):
                if is_edge:
                    classes.add_neighbour(x, y)
                else:
                    diffusion.reach(x, y, classes.earned(x))
            progress.update()
    classes.pay(1 - paid)
    earned = [classes.earned(x) for x in range(n)]

    notes = []
    if isinstance(classes, RuledClasses) and classes.minds_the_order:
        evidence = (
            "The rule's weights change with the order of the vertices, so clones can game them."
        )
        advice = Advice("To use one that depends on the shape of the graph alone", {"rule": ...})
        notes.append(Doubt(evidence, advice, kind="order of vertices"))
    error = EXACT_ERROR if nu is None else F_NU_ERROR
    weights = diffusion.weights(earned)
    of_length = about_distances(distances, weights, alpha)
    return Weights(weights, error, method="exact", notes=[*notes, *of_length])


def _events(distances: Floats, nu: Radii, hops: int) -> list[list[Any]]:
    """All that happens as r grows: two elements are joined, or come within `hops` of each other.

    The four lists give each event's share of ν below its radius, whether it is an edge, and its two
    elements.
    """
    edges, radii = _pairs_within(distances, nu.alpha)
    pairs = edges
    if hops:
        meetings, their_radii = _pairs_within(_radii_of_reach(distances, hops), nu.alpha)
        pairs, radii = np.vstack([edges, meetings]), np.append(radii, their_radii)
    order = np.argsort(radii, kind="stable")
    levels, is_edge = nu.cdf(radii[order]), order < len(edges)
    return [levels.tolist(), is_edge.tolist(), *pairs[order].T.tolist()]


def _pairs_within(radii: Floats, alpha: float) -> tuple[Ints, Floats]:
    pairs = np.argwhere(np.triu(radii < alpha, 1))
    return pairs, radii[pairs[:, 0], pairs[:, 1]]


def _radii_of_reach(distances: Floats, hops: int) -> Floats:
    """For each pair, the least r at which a path of at most `hops` edges connects them."""
    reach = distances
    for _ in range(hops - 1):
        # A path needs the radius of its longest edge, and we take the path that needs least.
        further = np.array([np.maximum(row[:, None], distances).min(axis=0) for row in reach])
        if (further == reach).all():
            break
        reach = further
    return reach


class _Diffusion:
    """Each element passes on all that it earns, evenly to the elements that it reaches by then."""

    def __init__(self, n: int) -> None:
        self.reached = [[x] for x in range(n)]
        self.settled_at = [0.0] * n  # What the element had earned when it last passed some on.
        self.passed_on = [0.0] * n  # What it has given to one that it reached from the start.
        self.missed = [0.0] * n  # What the element did not get, because it was reached too late.

    def reach(self, x: int, y: int, earned: float) -> None:
        self._settle(x, earned)
        self.reached[x].append(y)
        self.missed[y] += self.passed_on[x]

    def weights(self, earned: list[float]) -> Floats:
        weights = -np.array(self.missed)
        for x, reached in enumerate(self.reached):
            self._settle(x, earned[x])
            weights[reached] += self.passed_on[x]
        return weights

    def _settle(self, x: int, earned: float) -> None:
        self.passed_on[x] += (earned - self.settled_at[x]) / len(self.reached[x])
        self.settled_at[x] = earned


# A class is a set of vertices with the same closed neighbourhood. As the radius grows,
# `weigh_graphs` hands out ν's mass bit by bit, and these ledgers say what each vertex has earned.


@dataclass
class _Account:
    """What a member of one class has earned. It is brought up to date only when it is needed."""

    size: int = 0
    earned: float = 0.0
    settled_at: float = 0.0

    def settle(self, paid: float) -> float:
        """`paid` is what a class would have been given if it had been there from the start."""
        if self.size:
            self.earned += (paid - self.settled_at) / self.size
        self.settled_at = paid
        return self.earned


class EqualClasses:
    """Every class gets the same. An edge moves only its two ends, so it costs a few steps."""

    def __init__(self, n: int) -> None:
        # A set of vertices is kept as the bits of a number.
        self.neighbourhoods = [1 << x for x in range(n)]
        self.accounts = {members: _Account(size=1) for members in self.neighbourhoods}
        self.paid = 0.0
        # A vertex has earned this much more than the account of its present class says.
        self.carried_over = [0.0] * n

    def pay(self, mass: float) -> None:
        self.paid += mass / len(self.accounts)

    def earned(self, x: int) -> float:
        return self.carried_over[x] + self.accounts[self.neighbourhoods[x]].settle(self.paid)

    def add_neighbour(self, x: int, neighbour: int) -> None:
        earned, old = self.earned(x), self.accounts[self.neighbourhoods[x]]
        old.size -= 1
        if not old.size:
            del self.accounts[self.neighbourhoods[x]]
        self.neighbourhoods[x] |= 1 << neighbour
        new = self.accounts.setdefault(self.neighbourhoods[x], _Account())
        self.carried_over[x] = earned - new.settle(self.paid)
        new.size += 1


class RuledClasses:
    """A user's rule weighs the classes, so it is called anew for every graph."""

    def __init__(self, n: int, rule: GraphRule) -> None:
        self.rule = rule
        self.neighbourhoods = [1 << x for x in range(n)]
        self.adjacency = np.zeros((n, n), dtype=int)
        self.totals = np.zeros(n)
        self.calls = 0
        self.minds_the_order = False  # Whether the rule was caught looking at the vertices' order.

    def pay(self, mass: float) -> None:
        if mass <= 0:
            return
        numbers: dict[int, int] = {}
        class_of = np.array([numbers.setdefault(x, len(numbers)) for x in self.neighbourhoods])
        first_members = np.unique(class_of, return_index=True)[1]
        collapsed = self.adjacency[np.ix_(first_members, first_members)]
        shares = self._shares(collapsed)
        self.totals += mass * (shares / np.bincount(class_of))[class_of]
        # Checking every graph would double the work, so we check the 1st, 2nd, 4th, 8th and so on.
        self.calls += 1
        if self.calls.bit_count() == 1:
            backwards = self._shares(collapsed[::-1, ::-1])[::-1]
            self.minds_the_order |= not np.allclose(shares, backwards, rtol=0, atol=1e-6)

    def earned(self, x: int) -> float:
        return float(self.totals[x])

    def add_neighbour(self, x: int, neighbour: int) -> None:
        self.neighbourhoods[x] |= 1 << neighbour
        self.adjacency[x, neighbour] = 1

    def _shares(self, adjacency: Ints) -> Floats:
        result, n = self.rule(adjacency.copy()), len(adjacency)
        try:
            values = read_result(result, n).values
            if (values < 0).any() or not values.any():
                raise ValueError("its weights must not be negative, nor all zero")
        except ValueError as error:
            graph = f"a graph of size {n} with {counted(adjacency.sum() // 2, 'edge')}"
            raise ValueError(f"rule failed on {graph}: {error}.") from None
        values = values / values.max()  # Otherwise the sum of huge weights could overflow.
        return values / values.sum()
