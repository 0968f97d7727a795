"""Speeds up `definition.uniform_in_ball`.

Sobol points fill the ball more evenly than random ones. And no test looks at an offset's
coordinates outside the span of the points, so of those only the total length is drawn.
"""

from collections.abc import Iterator

import numpy as np

from ..._core.arrays import Floats, Ints

BITS = 23  # With the half step that keeps a level off 0 and 1, all that a float32 holds.


def sobol_levels(
    rng: np.random.Generator, width: int, samples: int, replicates: int, block: int
) -> Iterator[tuple[Floats, Ints]]:
    """Yield points of the unit cube, one a column, and the replicate that each belongs to.

    Every replicate is the Sobol sequence, scrambled by a random digital shift of its own.
    A full matrix scramble takes longer and measures no better on these integrands.
    """
    from scipy.stats import qmc  # Slow to import.

    engine = qmc.Sobol(width, bits=BITS, scramble=False)
    shifts = rng.integers(2**BITS, size=(width, replicates, 1), dtype=np.int32)
    rows = min(block // replicates, 1 << ((samples - 1) // replicates).bit_length())
    replicate = np.repeat(np.arange(replicates), rows)
    turn = np.tile(np.arange(rows), replicates) * replicates + replicate
    for done in range(0, samples, rows * replicates):
        digits = (engine.random(rows).T * 2**BITS).astype(np.int32, order="C")
        levels = (digits[:, None, :] ^ shifts).reshape(width, -1).astype(np.float32)
        levels += 0.5
        levels *= 2.0**-BITS
        wanted = slice(None) if done + len(turn) <= samples else done + turn < samples
        yield levels[:, wanted], replicate[wanted]


def levels_needed(span: int, dimension: int, norm: float = 2) -> int:
    if norm != 2:
        return dimension + (norm == 1)
    planes = (span + 1) // 2
    return 2 * planes + (2 * planes < dimension)


def cube_to_ball(levels: Floats, norm: float) -> Floats:
    """Map the unit cube to the ball of the maximum norm or of the 1-norm."""
    signed = 2 * levels - 1
    if norm != 1:
        return signed
    # Exponential lengths, divided by their sum and one more, are uniform in a simplex.
    lengths = -np.log(np.abs(signed).clip(min=1e-30))
    return np.copysign(lengths / lengths.sum(axis=0), signed)[:-1]


def ball_offsets(
    levels: Floats, span: int, dimension: int, norm: float = 2
) -> tuple[Floats, Floats]:
    """Map the unit cube to the ball. Returns the first `span` coordinates of u, and 1 − |u|².

    |u|² is a stick that each pair of coordinates breaks a piece off. With k coordinates after
    the pair, the share left over is U^(2/k), and the pair points at a uniform angle. The other
    norms need the whole of u, and their slack is r² = 1.
    """
    if norm != 2:
        return cube_to_ball(levels, norm), np.ones_like(levels[0])
    log_length = np.log(levels[0]) * np.float32(2 / dimension)
    angles, breaks = levels[1::2] * np.float32(2 * np.pi), levels[2::2]
    after = dimension - 2 * np.arange(1, len(breaks) + 1, dtype=np.float32)
    log_left = np.log(breaks) * (2 / after[:, None])
    pieces = np.ones_like(angles)
    pieces[: len(breaks)] = -np.expm1(log_left)
    left = log_length
    for plane in range(len(pieces)):
        pieces[plane] *= np.exp(left)
        left = left + log_left[plane] if plane < len(breaks) else left
    np.sqrt(pieces, out=pieces)
    offsets = np.empty((2 * len(pieces), levels.shape[1]), np.float32)
    np.multiply(pieces, np.cos(angles), out=offsets[0::2])
    np.multiply(pieces, np.sin(angles), out=offsets[1::2])
    if len(offsets) > dimension:  # An odd coordinate at the end takes its whole piece.
        offsets[-2] = np.copysign(pieces[-1], offsets[-1])
    return offsets[:span], -np.expm1(log_length)
