"""The formulas for g_r that hold near one sample. symbolic.py puts them together.

Which balls overlap cannot be decided from symbols alone. So the caller gives each symbol a sample
value. We make every comparison with those numbers, and write the areas with the symbols.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise
from numbers import Real
from typing import Any, NamedTuple

import sympy as sp

from ..arguments import number

DIGITS = 60  # Comparisons at the sample must tell a tangent from a near miss.

Site = tuple[sp.Expr, ...]
Counts = Mapping[Site, sp.Expr]  # How many elements stand on each site.


class Sample:
    """Numbers for the symbols, to settle every comparison."""

    def __init__(self, at: Mapping[Any, Any]) -> None:
        self.at = {symbol: exact(value, f"at[{symbol}]") for symbol, value in at.items()}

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

    def require_off(self, boundary: sp.Expr, event: str) -> None:
        """Refuse a sample at which `boundary` is 0, unless it is 0 for all values."""
        if boundary.free_symbols and self.value(boundary) == 0 and sp.simplify(boundary) != 0:
            raise ValueError(
                f"The sample lies on a boundary, where {event}, and each side of it has a formula "
                "of its own. Choose other values in at, or pass over= to get both."
            )

    def root(self, square: sp.Expr) -> sp.Expr:
        """The square root, with |x| written as x or −x."""
        result = sp.S.One
        for factor in sp.Mul.make_args(sp.factor(square)):
            base, power = factor.as_base_exp()
            result *= (base if self.value(base) > 0 else -base) ** (power / 2)
        return result


def weights_near(sample: Sample, counts: Counts, r: sp.Expr) -> dict[Site, sp.Expr]:
    """The weight of one element on each site."""
    if sample.value(r) <= 0:
        raise ValueError(f"r must be positive, not {sample.value(r)}.")
    if len({tuple(map(sample.value, site)) for site in counts}) < len(counts):
        raise ValueError("Two different points coincide at the sample: choose other values in at.")
    votes_of = _on_line if len(next(iter(counts))) == 1 else _in_plane
    votes = votes_of(counts, r, sample)
    # Copies do not change the union, so its formula is simplest if we leave them out.
    once = dict.fromkeys(counts, sp.S.One)
    union = sp.Add(*(votes if counts == once else votes_of(once, r, sample)).values())
    return {site: _ratio(vote, union) for site, vote in votes.items()}


def boundaries(sites: list[Site], r: sp.Expr) -> Iterator[tuple[sp.Expr, str]]:
    """Expressions that are 0 wherever the balls begin to overlap in another way, and how."""

    def squared(a: Site, b: Site) -> sp.Expr:
        return sp.Add(*((x - y) ** 2 for x, y in zip(a, b, strict=True)))

    for a, b in combinations(sites, 2):
        yield squared(a, b), "two points coincide"
        yield squared(a, b) - 4 * r**2, "two balls touch"
    for a, b, c in combinations(sites, 3) if len(sites[0]) == 2 else ():
        # Three circles meet in a point if the circle through their centres has the radius r. That
        # radius is the product of the triangle's sides, over four times its area.
        twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        sides = squared(a, b) * squared(b, c) * squared(c, a)
        yield sides - (2 * r * twice_area) ** 2, "three circles meet in a point"


def _ratio(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    """Write top/bottom with whole coefficients, and with common factors cancelled."""
    top_factor, top = top.primitive()
    bottom_factor, bottom = bottom.primitive()
    return sp.factor_terms(top / bottom) * (top_factor / bottom_factor)


def exact(value: Any, name: str) -> sp.Expr:
    """Turn floats into the fractions that they print as, so that 0.1 becomes 1/10."""
    if isinstance(value, sp.Expr):
        return sp.nsimplify(value, rational=True) if value.has(sp.Float) else value
    number(value, name)
    return sp.Rational(str(value if isinstance(value, Real) else float(value)))


def _on_line(counts: Counts, r: sp.Expr, sample: Sample) -> dict[Site, sp.Expr]:
    """Sweep from left to right with a running total of length/depth, as in line.py."""
    # The side is 1 at the end that opens an interval, and −1 at the end that closes it.
    ends = [(site[0] - side * r, side, site) for site in counts for side in (1, -1)]
    ends.sort(key=lambda end: sample.value(end[0]))
    votes = dict.fromkeys(counts, sp.S.Zero)
    depth = sp.S.Zero
    so_far = sp.S.Zero
    previous = ends[0][0]
    for place, side, site in ends:
        sample.require_off(place - previous, "two balls touch")
        if depth != 0:
            so_far += sp.expand(place - previous) / depth
        votes[site] -= side * so_far  # The total at closing, minus the total at opening.
        depth += side * counts[site]
        previous = place
    has_symbolic_counts = any(count.free_symbols for count in counts.values())
    return {site: sp.factor(x) if has_symbolic_counts else x for site, x in votes.items()}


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


def _in_plane(counts: Counts, r: sp.Expr, sample: Sample) -> dict[Site, sp.Expr]:
    """Green's theorem, as in arcs.py: an arc adds to its own disc and to each that covers it."""
    for boundary, event in boundaries(list(counts), r):
        sample.require_off(boundary, event)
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
            inside = 1 / (depth + counts[site])
            sector = r**2 * (end.bearing - start.bearing) / 2
            terms[site].append(inside * sector)
            dx, dy = (end.spoke[k] - start.spoke[k] for k in (0, 1))
            for other in others:
                triangle = ((site[0] - other[0]) * dy - (site[1] - other[1]) * dx) / 2
                terms[other].append((inside - 1 / depth) * (sector + triangle))
    return {site: sp.expand_mul(sp.expand_mul(sp.Add(*terms[site]))) for site in counts}
