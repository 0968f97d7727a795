"""The types of arrays, and ways to cut an array into groups or blocks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

NUMBERS_IN_A_BLOCK = 2**19  # This many floats take 4 MB.


def groups(group_of: Ints) -> list[Ints]:
    """List the indices in each group. For example, [1, 0, 1] gives [1] and [0, 2]."""
    sorted_by_group = np.argsort(group_of, kind="stable")
    group_ends = np.cumsum(np.bincount(group_of))
    return np.split(sorted_by_group, group_ends[:-1])


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Return slices that cut the rows of a large matrix into blocks of a few megabytes each."""
    step = max(1, NUMBERS_IN_A_BLOCK // max(columns, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]
