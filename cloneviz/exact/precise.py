"""Extra precision for three differences whose terms can nearly cancel.

That happens where two balls nearly touch, where three centres nearly lie on a line, and where
three spheres barely meet. We then keep each product as two floats, the rounded value and its
rounding error, after Dekker (1971).
The sums here would simplify on paper, but their order is what recovers the errors.
"""

import numpy as np

from ..arrays import Floats

NEARLY = 1e-4  # A difference below this share of its terms is computed again, more precisely.
SPLITTER = 2**27 + 1  # Splits the 53 bits of a float into two halves.
AHEAD, BEHIND = [1, 2, 0], [2, 0, 1]  # For each of three axes, the next and the previous one.

Long = tuple[Floats, Floats]  # A number of double length: a rounded value and its rounding error.


def _split(x: Floats) -> tuple[Floats, Floats]:
    """Write x as high + low, each with so few bits that products of such parts are exact."""
    scaled = x * SPLITTER
    high = scaled - (scaled - x)
    return high, x - high


def _product(a: Floats, b: Floats) -> Long:
    """The float nearest to a·b, and its rounding error."""
    a_high, a_low = _split(a)
    b_high, b_low = _split(b)
    product = a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _sum(a: Floats, b: Floats) -> Long:
    """The float nearest to a + b, and its rounding error."""
    total = a + b
    b_kept = total - a
    a_kept = total - b_kept
    return total, (a - a_kept) + (b - b_kept)


def _times(a: Long, b: Long) -> Long:
    """The product a·b in double length. The product of the two errors is too small to matter."""
    product, error = _product(a[0], b[0])
    return product, error + a[0] * b[1] + a[1] * b[0]


def _minus(a: Long, b: Long) -> Long:
    """The difference a − b in double length."""
    difference, error = _sum(a[0], -b[0])
    return _sum(difference, error + (a[1] - b[1]))


def _total(rows: Long) -> Long:
    """The sum of three rows in double length."""
    (x, y, z), errors = rows
    partial, first_error = _sum(x, y)
    total, second_error = _sum(partial, z)
    return _sum(total, first_error + second_error + errors.sum(axis=0))


def _long_cross(a: Floats, b: Floats) -> Long:
    """The cross products of the columns in double length."""
    return _minus(_product(a[AHEAD], b[BEHIND]), _product(a[BEHIND], b[AHEAD]))


def squared_half_chord(these: Floats, those: Floats, r: Floats) -> Floats:
    """1 − (δ/2r)² for each pair of rows, where δ is the distance between the two.

    This is the squared radius, in units of r, of the circle in which their spheres meet.
    """
    high, low = _product(2 * r, 2 * r)
    for a, b in zip(these.T, those.T, strict=True):
        step, step_error = _sum(a, -b)
        square, square_error = _product(step, step)
        high, sum_error = _sum(high, -square)
        low = low + sum_error - square_error - 2 * step * step_error
    return (high + low) / (2 * r) ** 2


def cross(a: Floats, b: Floats) -> Floats:
    """The cross products of the columns of two 3 × n arrays."""
    first = a[AHEAD] * b[BEHIND]
    result = first - a[BEHIND] * b[AHEAD]
    # Where the two terms nearly cancelled, compute them again with their rounding errors.
    again = np.flatnonzero((result * result).sum(axis=0) < NEARLY * (first * first).sum(axis=0))
    result[:, again] = _long_cross(a[:, again], b[:, again])[0]
    return result


def squared_height(a: Floats, b: Floats, c: Floats) -> Floats:
    """(h·|a × b|)² for the triangles whose sides are the columns of a, b and c.

    Unit spheres about a triangle's corners meet at the height h above it. The triangle has the
    circumradius R = |a||b||c| / (2|a × b|), and h² = 1 − R², which is negative if they do not meet.
    """
    normal = _long_cross(a, b)
    aa, bb, cc = (_total(_product(side, side)) for side in (a, b, c / 2))
    return _minus(_total(_times(normal, normal)), _times(_times(aa, bb), cc))[0]
