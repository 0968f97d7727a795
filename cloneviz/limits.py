"""How large a request may be.

There is one budget for memory and one for work. Each costly step knows roughly what an item costs
it, and asks `affordable` how many items fit. Past that number it refuses before it starts. The
costs are generous estimates for one ordinary core. Nothing is timed as it runs, so every machine
accepts the same requests.
"""

import math

MAX_BYTES = 2e9  # This is all the memory that Binder gives.
MAX_SECONDS = 1200

# A length in this range can be squared without overflowing or rounding to 0.
SMALLEST_LENGTH = 1e-100
LARGEST_LENGTH = 1e100

# The sizes of scenes and files.
MAX_SCENE_POINTS = 500
MAX_SCENE_COORDINATES = 2_000
MAX_LABEL_LENGTH = 500
MAX_FILE_BYTES = 200_000_000
MAX_UPLOAD_BYTES = 8_000_000  # Jupyter drops the connection at 10 MiB a message.


def affordable(*, memory: float = 0, seconds: float = 0, power: int = 1) -> int:
    """Find the largest n that fits in both budgets.

    Handling n items takes `memory` × n^power bytes and `seconds` × n^power seconds. For example, a
    matrix of distances has one float, of 8 bytes, for each of its n² entries:

    >>> affordable(memory=8, power=2)
    15811
    """
    share_of_budget = max(memory / MAX_BYTES, seconds / MAX_SECONDS)
    return math.floor(round(share_of_budget ** (-1 / power), 6))
