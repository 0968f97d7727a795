"""A progress bar that short runs never show."""

import os

from tqdm import tqdm

SECONDS_BEFORE_SHOWING = 1.5


def progress_bar(title: str, total: int | None, unit: str = "samples") -> tqdm:
    """Use in a `with` block, which also clears the bar away after an interrupt."""
    # Not tqdm.auto: in a notebook that builds widgets at every call, and so at every drag step.
    return tqdm(
        desc=title,
        total=total,
        unit=f" {unit}",
        delay=SECONDS_BEFORE_SHOWING,
        leave=False,
        disable=bool(os.environ.get("TQDM_DISABLE")),
    )
