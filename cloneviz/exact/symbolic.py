"""g_r as a formula in sympy.

Which balls overlap cannot be decided from symbols alone. So the caller gives each symbol a sample
value. We make every comparison with those numbers, and write the areas with the symbols.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations, pairwise
from numbers import Real
from typing import Any, NamedTuple

import sympy as sp

from .. import limits
from ..arguments import at_most, number
from ..messages import brief
from ..points import equal_rows, rows_and_labels

# A formula grows with the square of the number of sites on the line, and far faster in the plane.
SITES_BY_DIMENSION = {
    1: limits.affordable(seconds=1e-3, power=2),
    2: limits.affordable(seconds=1e-3, power=6),
}
DIGITS = 60  # Comparisons at the sample must tell a tangent from a near miss.

Site = tuple[sp.Expr, ...]


class Sample:
    """Numbers for the symbols, to settle every comparison."""

    def __init__(self, at: Mapping[Any, Any]) -> None:
        self.at = {symbol: _exact(value, f"at[{symbol}]") for symbol, value in at.items()}

    def value(self, expression: sp.Expr) -> sp.Expr:
        value = expression.xreplace(self.at)
        if value.free_symbols:
            name = min(map(str, value.free_symbols))
            raise ValueError(
                f"The symbol {name} needs a sample value, which fixes what overlaps: "
                f"pass at={{{name}: 1}} or the like."
            )
        value = value if value.is_Rational else value.evalf(DIGITS, chop=True)
        if not value.is_real:
            raise ValueError(f"{expression} must be real and finite, but is {value}.")
        return value

    def root(self, square: sp.Expr) -> sp.Expr:
        """The square root, with |x| written as x or −x."""
        result = sp.S.One
        for factor in sp.Mul.make_args(sp.factor(square)):
            base, power = factor.as_base_exp()
            result *= (base if self.value(base) > 0 else -base) ** (power / 2)
        return result


def symbolic_g_r(points: Any, r: Any, *, at: Mapping[Any, Any] | None = None) -> list[sp.Expr]:
    """Write g_r in closed form, on the line or for a few discs in the plane.

    Parameters
    ----------
    points : array_like or dict
        Rows of one or two coordinates: numbers (0.1 is read as 1/10) or sympy expressions.
    r : number or sympy expression
        The radius of the balls.
    at : dict, optional
        A sample value for each symbol, which settles what overlaps what.

    Returns
    -------
    list of sympy expressions
        They hold near the sample, for as long as the same balls overlap in the same way.

    Raises
    ------
    ValueError
        If a symbol has no value in `at`, if two different points coincide at those values, or
        if the points have more than two coordinates.

    Notes
    -----
    On the line a vote is a sum over intervals, and in the plane over arcs, by Green's theorem.

    Examples
    --------
    >>> a = sp.Symbol("a")
    >>> symbolic_g_r([0, 1, 1], r=1)
    [4/9, 5/18, 5/18]
    >>> symbolic_g_r([0, a, 10], r=1, at={a: 1})[2]
    2/(a + 4)
    """
    if not isinstance(at, Mapping | None):
        raise TypeError(f"at must be a dict from symbols to numbers, not {brief(at)}.")
    sample = Sample(at or {})
    radius = _exact(r, "r")
    if sample.value(radius) <= 0:
        raise ValueError(f"r must be positive, not {sample.value(radius)}.")
    rows = equal_rows(*rows_and_labels(points))
    dimension = len(rows[0])
    if dimension not in SITES_BY_DIMENSION:
        raise ValueError(f"Closed forms need points with 1 or 2 coordinates, not {dimension}.")
    limit = SITES_BY_DIMENSION[dimension]
    elements = []
    counts: Counter[Site] = Counter()
    for i, row in enumerate(rows):
        elements.append(tuple(_exact(x, f"points: each coordinate of row {i}") for x in row))
        counts[elements[-1]] += 1
        at_most(len(counts), limit, "distinct points for closed forms so far", "Use g_r.")
    if len({tuple(map(sample.value, site)) for site in counts}) < len(counts):
        raise ValueError("Two different points coincide at the sample: choose other values in at.")
    if dimension == 1:
        votes = _on_line(counts, radius, sample)
    else:
        votes = _in_plane(counts, radius, sample)
    total = sp.Add(*(count * votes[site] for site, count in counts.items()))
    return [_ratio(votes[site], total) for site in elements]


def _ratio(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    """Write top/bottom with whole coefficients, and with common factors cancelled."""
    top_factor, top = top.primitive()
    bottom_factor, bottom = bottom.primitive()
    return sp.factor_terms(top / bottom) * (top_factor / bottom_factor)


def _exact(value: Any, name: str) -> sp.Expr:
    """Turn floats into the fractions that they print as, so that 0.1 becomes 1/10."""
    if isinstance(value, sp.Expr):
        return sp.nsimplify(value, rational=True) if value.has(sp.Float) else value
    number(value, name)
    return sp.Rational(str(value if isinstance(value, Real) else float(value)))


def _on_line(counts: dict[Site, int], r: sp.Expr, sample: Sample) -> dict[Site, sp.Expr]:
    """Sweep from left to right with a running total of length/depth, as in line.py."""
    # The side is 1 at the end that opens an interval, and −1 at the end that closes it.
    ends = [(site[0] - side * r, side, site) for site in counts for side in (1, -1)]
    ends.sort(key=lambda end: sample.value(end[0]))
    votes = dict.fromkeys(counts, sp.S.Zero)
    depth = 0
    so_far = sp.S.Zero
    previous = ends[0][0]
    for place, side, site in ends:
        if depth > 0:
            so_far += sp.expand((place - previous) / depth)
        votes[site] -= side * so_far  # The total at closing, minus the total at opening.
        depth += side * counts[site]
        previous = place
    return votes


class Crossing(NamedTuple):
    """A place where a circle enters or leaves the disc of the site `other`."""

    bearing: sp.Expr
    spoke: Site  # The vector from the circle's centre to this place.
    other: Site
    enters: bool


def _direction(dx: sp.Expr, dy: sp.Expr, sample: Sample) -> sp.Expr:
    """The angle of (dx, dy), written so that it does not jump anywhere near the sample."""
    # atan2 jumps at the angle π, so turn a vector that points left (or straight down) round.
    if (sample.value(dx), sample.value(dy)) < (0, 0):
        return _direction(-dx, -dy, sample) + sp.pi
    if dy == 0:
        return sp.S.Zero
    if dx == 0:
        return sp.pi / 2
    return sp.atan2(dy, dx)


def _crossings(sites: list[Site], r: sp.Expr, sample: Sample) -> dict[Site, list[Crossing]]:
    found: dict[Site, list[Crossing]] = {site: [] for site in sites}
    for a, b in combinations(sites, 2):
        dx, dy = b[0] - a[0], b[1] - a[1]
        squared = dx**2 + dy**2
        if sample.value(4 * r**2 - squared) <= 0:
            continue
        distance = sample.root(squared)
        half_width = sp.acos(distance / (2 * r))
        height = sp.sqrt(sp.expand(4 * r**2 - squared)) / (2 * distance)
        for site, other, x, y in ((a, b, dx, dy), (b, a, -dx, -dy)):
            for side in (-1, 1):
                bearing = _direction(x, y, sample) + side * half_width
                bearing -= 2 * sp.pi * sp.floor(sample.value(bearing / (2 * sp.pi)))
                spoke = (x / 2 - side * height * y, y / 2 + side * height * x)
                found[site].append(Crossing(bearing, spoke, other, enters=side < 0))
    return found


def _in_plane(counts: dict[Site, int], r: sp.Expr, sample: Sample) -> dict[Site, sp.Expr]:
    """Green's theorem, as in arcs.py: an arc adds to its own disc and to each that covers it."""
    terms: dict[Site, list[sp.Expr]] = {site: [] for site in counts}
    for site, crossings in _crossings(list(counts), r, sample).items():
        if not crossings:
            terms[site].append(sp.pi * r**2 / counts[site])
            continue
        crossings.sort(key=lambda crossing: sample.value(crossing.bearing))
        # A disc covers the start of the walk if the last of its two crossings enters it.
        covering = {crossing.other: crossing.enters for crossing in crossings}
        again = crossings[0]._replace(bearing=crossings[0].bearing + 2 * sp.pi)
        for start, end in pairwise([*crossings, again]):
            covering[start.other] = start.enters
            others = [other for other, covers in covering.items() if covers]
            depth = sum(counts[other] for other in others)
            inside = sp.Rational(1, depth + counts[site])
            sector = r**2 * (end.bearing - start.bearing) / 2
            terms[site].append(inside * sector)
            dx, dy = (end.spoke[k] - start.spoke[k] for k in (0, 1))
            for other in others:
                triangle = ((site[0] - other[0]) * dy - (site[1] - other[1]) * dx) / 2
                terms[other].append((inside - sp.Rational(1, depth)) * (sector + triangle))
    return {site: sp.expand_mul(sp.expand_mul(sp.Add(*terms[site]))) for site in counts}
