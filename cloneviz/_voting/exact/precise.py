"""Two differences that would lose their digits where balls nearly touch, or clones line up.

Each product is kept as a float and that float's rounding error, after Dekker (1971).
"""

import numpy as np

from ..._core.arrays import Floats

NEARLY = 1e-4  # A difference below this share of its terms is worth doing again.


def _product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The float nearest to a·b, and what it lacks."""
    a_high, b_high = (x * (2**27 + 1) - (x * (2**27 + 1) - x) for x in (a, b))
    a_low, b_low, product = a - a_high, b - b_high, a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The float nearest to a + b, and what it lacks."""
    total = a + b
    return total, (a - (total - (total - a))) + (b - (total - a))


def squared_half_chord(these: Floats, those: Floats, r: Floats) -> Floats:
    """1 − (δ/2r)² for each pair of rows: the squared radius, over r², at which two spheres meet."""
    high, low = _product(2 * r, 2 * r)
    for a, b in zip(these.T, those.T, strict=True):
        step, step_error = _sum(a, -b)
        square, square_error = _product(step, step)
        high, sum_error = _sum(high, -square)
        low = low + sum_error - square_error - 2 * step * step_error
    return (high + low) / (2 * r) ** 2


def cross(a: Floats, b: Floats) -> Floats:
    """The cross products of the columns of two 3 × n arrays."""
    ahead, behind = [1, 2, 0], [2, 0, 1]
    first = a[ahead] * b[behind]
    result = first - a[behind] * b[ahead]
    again = np.flatnonzero((result * result).sum(axis=0) < NEARLY * (first * first).sum(axis=0))
    a, b = a[:, again], b[:, again]
    (p, p_error), (q, q_error) = _product(a[ahead], b[behind]), _product(a[behind], b[ahead])
    result[:, again] = (p - q) + (p_error - q_error)
    return result
