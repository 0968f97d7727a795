from fractions import Fraction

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
