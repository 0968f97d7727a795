"""`symbolic_g_r`: closed forms near a sample, or piece by piece over a range of one symbol."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import sympy as sp

from .. import limits
from ..arguments import at_most, whole
from ..labels import position
from ..messages import brief
from ..points import equal_rows, rows_and_labels
from .formulas import DIGITS, Counts, Sample, Site, boundaries, exact, weights_near

# A formula grows with the square of the number of sites on the line, and far faster in the plane.
# Over a range, so does the number of pieces.
POWER_BY_DIMENSION = {1: 2, 2: 6}
POWER_OVER_A_RANGE = {1: 4, 2: 8}
# Each piece is sampled this far along. No break point is likely to lie at so odd a fraction.
ALONG = sp.Rational(4817, 10007)


def symbolic_g_r(
    points: Any,
    r: Any,
    *,
    at: Mapping[Any, Any] | None = None,
    over: tuple[Any, Any, Any] | None = None,
    counts: Mapping[Any, Any] | None = None,
) -> list[sp.Expr]:
    """Write g_r in closed form, on the line or for a few discs in the plane.

    Parameters
    ----------
    points : array_like or dict
        Rows of one or two coordinates: numbers (0.1 is read as 1/10) or sympy expressions.
    r : number or sympy expression
        The radius of the balls.
    at : dict, optional
        A sample value for each symbol, which settles what overlaps what.
    over : (symbol, low, high), optional
        A range for one symbol, which then needs no sample. An end may be infinite.
    counts : dict, optional
        How many times a point occurs, by its label or position. A count may be a symbol, and
        needs no sample. The point's weight is then that of one of its copies.

    Returns
    -------
    list of sympy expressions
        With `over`, each is a `Piecewise` with exact break points, which is NaN outside the range.
        For the symbols in `at`, the formulas hold near the sample, for as long as the same balls
        overlap in the same way, and the break points keep their order.

    Raises
    ------
    ValueError
        If a symbol has no sample, or the sample lies on a boundary between two formulas. Also if
        the points have more than two coordinates, or sympy cannot find the break points.

    Notes
    -----
    On the line a vote is a sum over intervals, and in the plane over arcs, by Green's theorem.

    Examples
    --------
    >>> a, m = sp.symbols("a m")
    >>> symbolic_g_r([0, 1, 1], r=1)
    [4/9, 5/18, 5/18]
    >>> symbolic_g_r([0, a, 10], r=1, over=(a, 0, 5))[2]
    Piecewise((2/(a + 4), (a >= 0) & (a <= 2)), (1/3, (a >= 2) & (a <= 5)))
    >>> copy = symbolic_g_r([0, 1], r=1, counts={1: m})[1]
    >>> sp.limit(m * copy, m, sp.oo)
    2/3
    """
    for name, given in (("at", at), ("counts", counts)):
        if not isinstance(given, Mapping | None):
            raise TypeError(f"{name} must be a dict, not {brief(given)}.")
    powers = POWER_BY_DIMENSION if over is None else POWER_OVER_A_RANGE
    elements, on_site = _sites(points, counts or {}, powers)
    sample, radius = Sample(at or {}), exact(r, "r")
    if over is None:
        weights = weights_near(sample, on_site, radius)
    else:
        weights = _Range(over, sample).weights(on_site, radius)
    return [weights[site] for site in elements]


def _sites(
    points: Any, counts: Mapping[Any, Any], powers: dict[int, int]
) -> tuple[list[Site], Counts]:
    """Each element's site, and how many elements stand on each site."""
    given, labels = rows_and_labels(points)
    rows = equal_rows(given, labels)
    if len(rows[0]) not in powers:
        raise ValueError(f"Closed forms need points with 1 or 2 coordinates, not {len(rows[0])}.")
    times = {}
    for key, count in counts.items():
        try:
            place = position(key, labels or range(len(rows)))
        except LookupError as error:
            raise ValueError(f"counts: {error.args[0]}") from None
        is_symbolic = isinstance(count, sp.Expr) and count.free_symbols
        if is_symbolic and (count.as_coeff_Mul()[0] < 0 or count.is_nonpositive):
            raise ValueError(f"counts[{key!r}] must be positive, not {count}.")
        times[place] = count if is_symbolic else whole(count, f"counts[{key!r}]")
    limit = limits.affordable(seconds=1e-3, power=powers[len(rows[0])])
    elements = []
    on_site: dict[Site, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for i, row in enumerate(rows):
        elements.append(tuple(exact(x, f"points: each coordinate of row {i}") for x in row))
        on_site[elements[-1]] += times.get(i, 1)
        at_most(len(on_site), limit, "distinct points for closed forms so far", "Use g_r.")
    return elements, dict(on_site)


class _Piece(NamedTuple):
    start: sp.Expr
    end: sp.Expr
    formula: sp.Expr


class _Range:
    """The values of one symbol from `low` to `high`. The other symbols keep their `sample`."""

    def __init__(self, over: Any, sample: Sample) -> None:
        if not (
            isinstance(over, tuple | list) and len(over) == 3 and isinstance(over[0], sp.Symbol)
        ):
            raise TypeError(f"over must be (symbol, low, high), not {brief(over)}.")
        self.symbol = over[0]
        self.sample = Sample({x: value for x, value in sample.at.items() if x != self.symbol})
        ends = (sp.S(x) if x in (-sp.oo, sp.oo) else x for x in over[1:])
        self.low, self.high = (exact(end, "Each end of over") for end in ends)
        if not self.place(self.low) < self.place(self.high):
            raise ValueError(f"over must go upwards, and not from {self.low} to {self.high}.")
        is_too_low = self.symbol.is_nonnegative and self.place(self.low) < 0
        if is_too_low or (self.symbol.is_nonpositive and self.place(self.high) > 0):
            raise ValueError(
                f"The range has values of a sign that {self.symbol} was declared not to have. "
                f"Shorten it, or use Symbol('{self.symbol}', real=True)."
            )

    def place(self, value: sp.Expr) -> sp.Expr:
        return value if value.is_infinite else self.sample.value(value)

    def weights(self, counts: Counts, r: sp.Expr) -> dict[Site, sp.Expr]:
        pieces: dict[Site, list[_Piece]] = {site: [] for site in counts}
        ends = [self.low, *self.break_points(list(counts), r), self.high]
        for start, end in pairwise(ends):
            inside = self.sample_between(start, end)
            for site, formula in weights_near(inside, counts, r).items():
                # Not every event changes every weight, and then its formula just goes on.
                if pieces[site] and _agree(pieces[site][-1].formula, formula, inside):
                    pieces[site][-1] = pieces[site][-1]._replace(end=end)
                else:
                    pieces[site].append(_Piece(start, end, formula))
        awkward = list(self.awkward_ends(ends, counts, r))
        return {
            site: self.joined(pieces[site], {end: weights[site] for end, weights in awkward})
            for site in counts
        }

    def break_points(self, sites: list[Site], r: sp.Expr) -> list[sp.Expr]:
        """Every value at which a formula might change, in order."""
        equations = [boundary for boundary, _ in boundaries(sites, r)]
        if len(sites[0]) == 2:  # The angle in a formula can jump where two points are level.
            equations += [a[1] - b[1] for a, b in combinations(sites, 2)]
        parts = {part for x in equations for part in sp.fraction(sp.together(x))}
        roots = [root for part in parts for root in self.roots(part)]
        # Equal roots may be written in different ways, and we keep the shortest.
        found = {
            sp.N(self.place(root), DIGITS // 2): root
            for root in sorted(roots, key=lambda root: -len(str(root)))
        }
        low, high = (sp.N(self.place(end), DIGITS // 2) for end in (self.low, self.high))
        return [found[place] for place in sorted(found) if low < place < high]

    def roots(self, expression: sp.Expr) -> list[sp.Expr]:
        """The real values of the symbol at which the expression is 0."""
        # The symbol's own assumptions, such as being positive, must not hide a root.
        x = sp.Dummy(real=True)
        expression = expression.xreplace({self.symbol: x})
        if not expression.is_polynomial(x):
            within = sp.Interval(self.place(self.low), self.place(self.high))
            found = sp.solveset(sp.simplify(expression), x, within)
            if found == within or found.is_empty or isinstance(found, sp.FiniteSet):
                return list(found) if isinstance(found, sp.FiniteSet) else []
            raise self.unsolved(expression.xreplace({x: self.symbol}))
        roots = []
        for factor, _ in sp.factor_list(expression, x)[1] if expression.has(x) else ():
            polynomial = sp.Poly(factor, x)
            by_radicals = sp.roots(polynomial, cubics=False, quartics=False, multiple=True)
            if len(by_radicals) == polynomial.degree():
                roots += by_radicals
            elif polynomial.domain.is_ZZ or polynomial.domain.is_QQ:
                roots += polynomial.real_roots()
            else:
                raise self.unsolved(factor.xreplace({x: self.symbol}))
        values = (root.xreplace(self.sample.at).evalf(DIGITS, chop=True) for root in roots)
        return [root for root, value in zip(roots, values, strict=True) if not value.has(sp.I)]

    def unsolved(self, expression: sp.Expr) -> ValueError:
        return ValueError(
            f"The break points solve {brief(expression)} = 0, which sympy cannot do exactly. Use "
            f"rational numbers, and coordinates that are polynomials in {self.symbol}."
        )

    def sample_between(self, start: sp.Expr, end: sp.Expr) -> Sample:
        low, high = self.place(start), self.place(end)
        low = low if low.is_finite else sp.Min(high, 0) - 1
        high = high if high.is_finite else low + 1
        return Sample(self.sample.at | {self.symbol: sp.Rational(low + ALONG * (high - low))})

    def awkward_ends(
        self, ends: list[sp.Expr], counts: Counts, r: sp.Expr
    ) -> Iterator[tuple[sp.Expr, dict[Site, sp.Expr]]]:
        """The weights wherever two sites meet or come level, since an angle may fail there."""
        for end in (end for end in ends if not end.is_infinite):
            there = {self.symbol: end}
            moved = {site: tuple(sp.expand(x.xreplace(there)) for x in site) for site in counts}
            merged: dict[Site, sp.Expr] = defaultdict(lambda: sp.S.Zero)
            for site, count in counts.items():
                merged[moved[site]] += count
            have_met = len(merged) < len(counts)
            are_level = len({x[-1] for x in merged}) < len({x[-1] for x in counts})
            if (have_met or are_level) and self.place(r.xreplace(there)) > 0:
                weights = weights_near(self.sample, merged, r.xreplace(there))
                yield end, {site: weights[moved[site]] for site in counts}

    def joined(self, pieces: list[_Piece], at_ends: dict[sp.Expr, sp.Expr]) -> sp.Expr:
        """Weights never jump, so a piece holds at both of its ends, if it has a value there."""
        a, cases = self.symbol, []
        for end, weight in at_ends.items():
            formula = next(x.formula for x in pieces if self.place(end) <= self.place(x.end))
            if not _agree(formula.xreplace({a: end}), weight, self.sample):
                cases.append((weight, sp.Eq(a, end)))
        for start, end, formula in pieces:
            # If a is declared positive, sympy would drop a >= 0, and the range would be lost.
            bounds = [sp.Ge(a, start, evaluate=False), sp.Le(a, end, evaluate=False)]
            bounds = [bound for bound in bounds if not bound.rhs.is_infinite]
            cases.append((formula, sp.And(*bounds)))
        return sp.Piecewise(*cases, evaluate=False)


def _agree(one: sp.Expr, other: sp.Expr, sample: Sample) -> bool:
    """Two formulas that agree to thirty digits at an arbitrary sample are the same."""
    difference = (one - other).xreplace(sample.at)
    counts = sorted(difference.free_symbols, key=str)
    difference = difference.xreplace({count: 7 + k * k for k, count in enumerate(counts)})
    return abs(complex(difference.evalf(DIGITS, chop=True))) < 10 ** -(DIGITS // 2)
