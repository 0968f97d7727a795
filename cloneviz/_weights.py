"""The result type."""

from __future__ import annotations

import copy
import html
from collections.abc import Hashable, Iterable, Iterator
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _files
from ._arrays import Floats
from ._checks import brief, number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

FORMAT_VERSION = 1
MAX_FILE_BYTES = 200_000_000
ROWS_SHOWN = 20


class Weights:
    """One weight per element, with error bars and a record of how they were found.

    `error` holds half-widths such that *all* true weights lie within them at the confidence
    asked for. For a deterministic method it is the numerical accuracy.

    >>> w = Weights([0.25, 0.75], labels=["A", "B"])
    >>> w["B"], len(w), list(w)
    (0.75, 2, [0.25, 0.75])
    """

    def __init__(
        self,
        values: Any,
        error: Any = 0.0,
        *,
        labels: Iterable[Hashable] | None = None,
        method: str = "given",
        samples: int | None = None,
        converged: bool = True,
        notes: Iterable[str] = (),
    ) -> None:
        if hasattr(values, "keys"):  # A dict or a Series brings its own labels.
            labels = list(values.keys()) if labels is None else labels
            values = [value for _, value in values.items()]
        self._values, self._error = _checked(values, error)
        self.labels = tuple(range(len(self)) if labels is None else labels)
        if len(self.labels) != len(self):
            raise ValueError(f"There are {len(self.labels)} labels for {len(self)} values.")
        self.method = method
        self.samples = samples
        self.converged = bool(converged)
        self.notes = tuple(notes)

    @property
    def values(self) -> Floats:
        return self._values

    @property
    def error(self) -> Floats:
        return self._error

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[float]:
        return iter(self._values.tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._values, dtype=dtype, copy=copy)

    def __float__(self) -> float:
        return self._values.item()

    def __getitem__(self, key: Any) -> Any:
        """A weight by label, else by position. Slices and masks give arrays."""
        if isinstance(key, slice | list | np.ndarray):
            return self._values[key]
        return float(self._values[position(key, self.labels)])

    def to_series(self) -> pd.Series:
        import pandas as pd

        return pd.Series(self._values.copy(), index=list(self.labels), name="weight")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Bars with their errors, beside the uniform weight."""
        from ._plots.weights import plot_weights

        return plot_weights(self, ax)

    def save(self, path: _files.FilePath) -> None:
        """Write a versioned JSON file. Labels other than text and integers are stored as text."""
        _files.write_json(path, self._document())

    def _document(self) -> dict[str, Any]:
        body = {
            "labels": [int(x) if isinstance(x, Integral) else str(x) for x in self.labels],
            "values": self._values.tolist(),
            "error": self._error.tolist(),
            "method": self.method,
            "samples": None if self.samples is None else int(self.samples),
            "converged": self.converged,
            "notes": self.notes,
        }
        return _files.envelope("weights", FORMAT_VERSION, body)

    @classmethod
    def load(cls, path: _files.FilePath) -> Weights:
        """Read a file that `save` wrote."""
        text = _files.read_bytes(path, MAX_FILE_BYTES)
        document = _files.open_envelope(text, "weights", FORMAT_VERSION)
        try:
            labels = _files.entry(document, "labels", list)
            if not all(isinstance(label, str | int) for label in labels):
                raise ValueError("each label must be text or a whole number.")
            return cls(
                [number(x, "each value") for x in _files.entry(document, "values", list)],
                [number(x, "each error") for x in _files.entry(document, "error", list)],
                labels=labels,
                method=_files.entry(document, "method", str),
                samples=_files.entry(document, "samples", int | None),
                converged=_files.entry(document, "converged", bool),
                notes=map(str, _files.entry(document, "notes", list)),
            )
        except (ValueError, TypeError) as error:
            raise ValueError(f"This weights file is damaged: {error}") from None

    def _summary(self) -> str:
        effort = f", {self.samples:,} samples a ball" if self.samples else ""
        return f"{self.method}{effort}" + ("" if self.converged else ", tol not reached")

    def _rows(self) -> list[tuple[str, str]]:
        digits = max(4, 2 + len(str(len(self))))
        has_bars = self._error.max() >= 0.05 * 10.0**-digits
        shown = zip(self.labels[:ROWS_SHOWN], self._values, self._error, strict=False)
        rows = [
            (str(label), f"{value:.{digits}f}" + (f" ± {error:.{digits}f}" if has_bars else ""))
            for label, value, error in shown
        ]
        hidden = len(self) - len(rows)
        return [*rows, ("…", f"{hidden:,} more")] if hidden else rows

    def __repr__(self) -> str:
        entries = ", ".join(f"{label}: {value}" for label, value in self._rows())
        return f"Weights({entries}; {self._summary()})"

    def _repr_html_(self) -> str:
        rows = "".join(f"<tr><th>{html.escape(a)}</th><td>{b}</td></tr>" for a, b in self._rows())
        notes = "".join(f"<li>{html.escape(note)}</li>" for note in self.notes)
        return (
            '<div class="tex2jax_ignore mathjax_ignore"><table><thead><tr><th></th>'
            f"<th>weight ({html.escape(self._summary())})</th></tr></thead>"
            f"<tbody>{rows}</tbody></table>{f'<ul>{notes}</ul>' if notes else ''}</div>"
        )


def position(key: Any, labels: tuple[Hashable, ...]) -> int:
    """Where an element stands, given its label or else its position."""
    if labels.count(key) > 1:
        raise KeyError(f"Several elements are labelled {brief(key)}: use a position.")
    if key in labels:
        return labels.index(key)
    if not isinstance(key, Integral):
        raise KeyError(f"No element is labelled {brief(key)}; the labels are {brief(labels)}.")
    if not -len(labels) <= int(key) < len(labels):
        raise IndexError(f"There is no element {key} among {len(labels)}.")
    return int(key) % len(labels)


def _checked(values: Any, error: Any) -> tuple[Floats, Floats]:
    try:
        values = np.array(values, dtype=float)
        error = np.broadcast_to(np.array(0.0 if error is None else error, float), values.shape)
    except (TypeError, ValueError):
        raise ValueError("values must be numbers, and error one number or one each.") from None
    if values.ndim != 1 or len(values) == 0 or not np.isfinite(values).all():
        raise ValueError(f"values must be a flat list of finite numbers, not {brief(values)}.")
    if not (np.isfinite(error) & (error >= 0)).all():
        raise ValueError("error must be finite and not negative.")
    values.flags.writeable = False
    return values, error


def read_result(result: Any, n: int) -> Weights:
    """What a user's rule or estimator returned for n points, checked."""
    try:
        values = np.array(result, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"it returned {brief(result)}, not {n} numbers") from None
    if values.shape != (n,):
        found = brief(result) if values.ndim == 0 else f"an array of shape {values.shape}"
        raise ValueError(f"it returned {found} for {n} points, not one weight each")
    if not np.isfinite(values).all():
        raise ValueError(f"it returned NaN or infinity: {brief(values.tolist())}")
    return copy.copy(result) if isinstance(result, Weights) else Weights(values)
