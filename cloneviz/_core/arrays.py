"""Array types, and a tool that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def groups(group_of: Ints) -> list[Ints]:
    """The indices in group 0, those in group 1, and so on."""
    return np.split(np.argsort(group_of, kind="stable"), np.cumsum(np.bincount(group_of))[:-1])


def row_blocks(rows: int, columns: int) -> list[slice]:
    """The rows of a large matrix, a few megabytes at a time."""
    step = max(1, 2**19 // max(columns, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]
