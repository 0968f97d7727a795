from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import sympy as sp
from helpers import REFERENCE
from numpy.testing import assert_allclose

import cloneviz as cv

a, b, r = sp.symbols("a b r")
SMALL = [case for case in REFERENCE if case["rule"] == "g_r" and case["dimension"] <= 2]


@pytest.mark.parametrize("case", SMALL[:7] + SMALL[-3:], ids=lambda case: case["name"])
def test_closed_forms_evaluate_to_the_reference(case):
    forms = cv.symbolic_g_r(case["points"], case["r"])
    assert not any(form.has(sp.Float) for form in forms)
    assert_allclose([float(form) for form in forms], case["weights"], atol=1e-12, rtol=0)


def test_simple_cases_read_simply():
    assert cv.symbolic_g_r([0, Fraction(1), 2.0], 1) == [sp.S(3) / 8, sp.S(1) / 4, sp.S(3) / 8]
    assert cv.symbolic_g_r([(0, 0), (a, 0)], r, at={a: 1, r: 1}) == [sp.S.Half] * 2
    far = cv.symbolic_g_r([(0, 0), (1, 0), (9, 0)], 1)[2]
    assert sp.simplify(far - 6 * sp.pi / (14 * sp.pi + 3 * sp.sqrt(3))) == 0
    assert sp.count_ops(far) < 12


@pytest.mark.parametrize("nearby", [(0.02, 1.1, 1.02), (-0.02, 0.9, 0.97)])
def test_a_formula_holds_on_both_sides_of_its_sample(nearby):
    points = [(0, 0), (-b, a), (a, b), (sp.S.Half, -sp.S.Half)]
    values = dict(zip((a, b, r), nearby, strict=True))
    forms = cv.symbolic_g_r(points, r, at={a: 0, b: 1, r: 1})
    numeric = cv.g_r(np.array(sp.Matrix(points).subs(values), dtype=float), values[r])
    assert_allclose([float(form.subs(values)) for form in forms], numeric, atol=1e-12)


@pytest.mark.parametrize(
    ("points", "at", "message"),
    [
        ([0, a], None, "a needs a sample value"),
        ([0, a], {a: 0}, "coincide"),
        ([(0, 0, 0)], None, "1 or 2 coordinates"),
        (["1+1"], None, "must be a number"),
        ([(k, 0) for k in range(11)], None, "limit is 10"),
    ],
)
def test_bad_input(points, at, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cv.symbolic_g_r(points, 1, at=at)


m = sp.Symbol("m", positive=True)
HALF = sp.S.Half
RANGES = {
    "line": ([0, a, 1.5, 1.5, 4], 1, (-3, 7)),
    "two that move": ([-a, 0.3, 2 * a, a**2], 0.7, (-2, 2)),
    "the radius": ([0, 1, 3], a, (0, 2)),
    "pair and loner": ([(0, 0), (a, 0), (9, 0)], 1, (-3, 12)),
    "through a pair": ([(0, 0), (1, 0), (HALF, a)], 1, (-3, 3)),
    "through a point": ([(0, 0), (1, 0), (a, a)], 1, (-2, 3)),
    "past its left": ([(0, 0), (-1, a), (0.2, 0.9)], 1, (-2, 2)),
    "from right to left": ([(0, 0), (a, a / 4 + HALF), (1, -1)], 2, (-3.5, 4)),
    "level on the left": ([(0, 0), (-a, a / 4 - HALF), (0.1, 0.7)], 2, (-9, 2)),
    "growing discs": ([(0, 0), (1, 0), (0, 1), (1.2, 0.9)], a, (0.1, 2)),
    "equilateral": ([(0, 0), (a, 0), (a / 2, sp.sqrt(3) * a / 2), (9, 0)], 1, (0, 3)),
    "circling": ([(0, 0), (sp.cos(a), sp.sin(a)), (2, 0)], 1, (0, 3)),
}


@pytest.mark.parametrize("name", RANGES)
@pytest.mark.slow
def test_each_piece_agrees_with_the_numerical_solver_up_to_its_ends(name):
    points, radius, (low, high) = RANGES[name]
    forms = cv.symbolic_g_r(points, radius, over=(a, low, high))
    assert all(isinstance(form, sp.Piecewise) and not form.has(sp.Float) for form in forms)
    ends = sorted({x.rhs for form in forms for x in form.atoms(sp.Rel)}, key=float)
    assert [float(ends[0]), float(ends[-1])] == [low, high]
    places = [x + t * (y - x) for x, y in pairwise(ends) for t in (0.001, 0.6, 0.999)]
    for place in [*(sp.Rational(sp.N(x)) for x in places), *(x for x in ends[1:] if x.is_Rational)]:
        there = np.array(sp.Matrix(points).subs(a, place), dtype=float)
        numeric = cv.g_r(there, float(sp.S(radius).subs(a, place)))
        assert_allclose([float(form.subs(a, place)) for form in forms], numeric, atol=1e-10, rtol=0)


def break_points(form):
    return sorted({x.rhs for x in form.atoms(sp.Rel)}, key=float)


def test_the_break_points_are_exact_and_none_is_idle():
    loner = cv.symbolic_g_r([(0, 0), (1, 0), (HALF, a), (9, 0)], 1, over=(a, 0, sp.oo))[3]
    root = sp.sqrt(3) / 2
    assert break_points(loner) == [0, 1 - root, 1 + root, sp.sqrt(15) / 2]
    assert loner.subs(a, -1) is sp.nan
    assert cv.symbolic_g_r([0, a], 1, over=(a, -np.inf, np.inf))[0].subs(a, 77) == HALF


def test_break_points_keep_the_other_symbols():
    far = cv.symbolic_g_r([0, a, 10 * r], r, over=(a, 0, 5 * r), at={r: 1})[2]
    assert far.subs({r: 3, a: 5}) == sp.Rational(6, 17)
    assert far.subs({r: 3, a: 7}) == sp.Rational(1, 3)


@pytest.mark.parametrize("points", [[0, 1, 1.5, 5], [(0, 0), (1, 0), (0.2, 0.4), (5, 0)]])
def test_a_symbolic_count_gives_every_flood_and_its_limit(points):
    forms = cv.symbolic_g_r(points, 1, counts={0: m})
    for count in (1, 4):
        numeric = cv.g_r(points + points[:1] * (count - 1), 1)[:4]
        assert_allclose([float(form.subs(m, count)) for form in forms], numeric, atol=1e-12)
    # In the limit the family has its whole ball, just as the lone point has.
    assert float(sp.limit(m * forms[0], m, sp.oo)) == pytest.approx(cv.g_r(points, 1)[3], abs=1e-12)


def test_a_symbolic_count_over_a_range():
    forms = cv.symbolic_g_r({"x": 0, "y": a}, 1, over=(a, 0, 3), counts={"y": m})
    assert forms[0].subs({a: 1, m: 2}) == sp.Rational(4, 9)
    assert forms[1].subs({a: 3, m: 2}) == sp.Rational(1, 4)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([0, a, 10], {"at": {a: 2}}, "boundary, where two balls touch"),
        ([(0, 0), (a, 0), (9, 0)], {"at": {a: 2}}, "boundary, where two balls touch"),
        ([(1, 0), (0, 1), (-0.6, -a)], {"at": {a: 0.8}}, "three circles meet"),
        ([0, a], {"over": (a, 2, 1)}, "upwards"),
        ([0, m], {"over": (m, -1, 1)}, "declared"),
        ([0, 1], {"counts": {0: -a}}, "positive"),
        ([0, a], {"over": (0, 1)}, "symbol, low, high"),
        ([0, a, b], {"over": (a, 0, 1)}, "b needs a sample"),
        ([0, a + sp.cos(a)], {"over": (a, 0, 5)}, "cannot do exactly"),
        ([0, 1], {"counts": {0: 0}}, "counts"),
        ([0, 1], {"counts": {5: m}}, "no element 5"),
    ],
)
def test_a_boundary_or_a_bad_range_is_refused(points, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cv.symbolic_g_r(points, 1, **options)


def test_balls_that_touch_for_all_values_are_no_boundary():
    assert cv.symbolic_g_r([a, a + 2], 1, at={a: 1}) == [HALF, HALF]
