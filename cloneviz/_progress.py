"""A progress bar that short runs never pay for."""

import os
import time
from typing import Any, Self

SECONDS_BEFORE_SHOWING = 1.5


class Progress:
    """Use in a `with` block, which also clears the bar away after an interrupt."""

    def __init__(self, title: str, total: int | None, unit: str = "samples") -> None:
        self._options = {"desc": title, "total": total, "unit": f" {unit}"}
        self._show_at = time.monotonic() + SECONDS_BEFORE_SHOWING
        self._done = 0
        self._bar: Any = None

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif time.monotonic() >= self._show_at and not os.environ.get("TQDM_DISABLE"):
            from tqdm.auto import tqdm

            self._bar = tqdm(initial=self._done, leave=False, disable=False, **self._options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
