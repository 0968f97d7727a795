"""Speeds up `definition.uniform_in_ball`.

An *offset* u is a point of the unit ball, and it stands for the voter x + r·u. We make offsets
from *levels*, which are numbers between 0 and 1, by a map that turns uniform points of a cube
into uniform points of the ball. This saves work in two ways.

First, the levels can come from the Sobol sequence, which fills the cube more evenly than random
points do. Second, we need not make every coordinate. Three points in 768 dimensions lie in a
plane, and to tell which of their balls hold a voter we need only the two coordinates of u in
that plane, and the length of u. The *span* is the number of coordinates that we need.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints

# A float32 holds 24 binary digits. We use 23 for a level, and the last for half a step that keeps
# the level away from 0 and 1.
BITS = 23


def sobol_levels(
    rng: np.random.Generator, width: int, samples: int, replicates: int, block: int
) -> Iterator[tuple[Floats, Ints]]:
    """Yield `samples` points of a cube of `width` dimensions, at most `block` at a time.

    Each block is an array with a point in each column, and comes with the number of the
    *replicate* that each point belongs to. A replicate is a copy of the Sobol sequence in which
    a random choice of binary digits has been flipped (a "digital shift"). Each copy is as even
    as the original, but the copies are independent, so their spread gives an error bar. A full
    matrix scramble would take longer, and is no more accurate on these integrands.
    """
    from scipy.stats import qmc  # This import is slow, so it waits until it is needed.

    engine = qmc.Sobol(width, bits=BITS, scramble=False)
    shifts = rng.integers(2**BITS, size=(width, replicates, 1), dtype=np.int32)
    # Sobol points are most even in runs whose length is a power of two, so we round up to one.
    enough = 2 ** ((samples - 1) // replicates).bit_length()
    per_replicate = min(block // replicates, enough)
    replicate = np.repeat(np.arange(replicates), per_replicate)
    # The last block may be too long. We then keep the points that would come first if the
    # replicates took turns, so that they all end up with nearly the same number.
    turn = np.tile(np.arange(per_replicate), replicates) * replicates + replicate
    for done in range(0, samples, len(turn)):
        digits = (engine.random(per_replicate).T * 2**BITS).astype(np.int32, order="C")
        shifted = digits[:, None, :] ^ shifts  # The axes are coordinate, replicate and point.
        levels = shifted.reshape(width, -1).astype(np.float32)
        levels += 0.5
        levels *= 2.0**-BITS
        if done + len(turn) <= samples:
            yield levels, replicate
        else:
            is_wanted = done + turn < samples
            yield levels[:, is_wanted], replicate[is_wanted]


def levels_needed(span: int, dimension: int, norm: float = 2) -> int:
    """How many levels `ball_offsets` uses to make one offset."""
    if norm == 1:
        return dimension + 1
    if norm != 2:
        return dimension
    # We need one level for the length of u, and two for each pair of coordinates.
    pairs = (span + 1) // 2
    if 2 * pairs < dimension:
        return 1 + 2 * pairs
    return 2 * pairs  # The last pair takes all the length that is left, which saves a level.


def cube_to_ball(levels: Floats, norm: float) -> Floats:
    """Map points of the unit cube (the columns) to the ball of the maximum norm or the 1-norm."""
    signed = 2 * levels - 1
    if norm != 1:  # The ball of the maximum norm is itself a cube.
        return signed
    # Minus the logarithm of a uniform number is exponentially distributed. If we divide d + 1
    # such numbers by their sum and drop the last, we get a uniform point among those whose d
    # positive coordinates sum to at most 1. Random signs then spread it over the whole ball.
    lengths = -np.log(np.abs(signed).clip(min=1e-30))  # The clip avoids the logarithm of 0.
    return np.copysign(lengths / lengths.sum(axis=0), signed)[:-1]


def ball_offsets(
    levels: Floats, span: int, dimension: int, norm: float = 2
) -> tuple[Floats, Floats]:
    """Map points of the unit cube (the columns) to offsets u that are uniform in the unit ball.

    In the 2-norm this returns the first `span` coordinates of u, and its *slack* 1 − |u|². The
    other norms need all the coordinates of u, and their slack is simply the squared radius, 1.

    Below, each U is a fresh level, and d is the dimension.

    1. The part of the ball within t of its centre is t^d, so we draw |u| = U^(1/d).
    2. We decide how much of |u|² goes to the first two coordinates. A uniform direction is that
       of a Gaussian vector, whose squared coordinates are independent χ² variables. So if k
       coordinates follow the pair, the fraction that they keep has the distribution
       Beta(k/2, 1), which is that of U^(2/k). The pair gets the rest.
    3. The ball looks the same from all sides, so the pair points at the uniform angle 2πU.
    4. The other k coordinates again have a uniform direction. We repeat steps 2 and 3 on them,
       with the squared length that they kept, until we have `span` coordinates.
    """
    if norm != 2:
        return cube_to_ball(levels, norm), np.ones_like(levels[0])
    # In many dimensions these powers of U are very close to 1. We work with their logarithms,
    # since -expm1(log x) gives 1 − x without losing digits.
    log_squared_length = np.log(levels[0]) * np.float32(2 / dimension)
    angles = levels[1::2] * np.float32(2 * np.pi)
    split_levels = levels[2::2]
    splits = len(split_levels)
    coordinates_after = dimension - 2 * np.arange(1, splits + 1, dtype=np.float32)
    log_fraction_kept = np.log(split_levels) * (2 / coordinates_after[:, None])

    # A pair with no coordinates after it has no split, and takes all that is left.
    squared_lengths = np.ones_like(angles)
    squared_lengths[:splits] = -np.expm1(log_fraction_kept)
    log_left = log_squared_length
    for pair in range(len(angles)):
        squared_lengths[pair] *= np.exp(log_left)
        if pair < splits:
            log_left = log_left + log_fraction_kept[pair]
    lengths = np.sqrt(squared_lengths, out=squared_lengths)

    offsets = np.empty((2 * len(lengths), levels.shape[1]), np.float32)
    np.multiply(lengths, np.cos(angles), out=offsets[0::2])
    np.multiply(lengths, np.sin(angles), out=offsets[1::2])
    if len(offsets) > dimension:
        # The dimension is odd, so the last "pair" is a single coordinate. It takes the pair's
        # whole length, and the angle only chooses its sign.
        offsets[-2] = np.copysign(lengths[-1], offsets[-1])
    slack = -np.expm1(log_squared_length)
    return offsets[:span], slack
