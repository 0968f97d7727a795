"""The result type."""

from __future__ import annotations

import html
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Sized
from functools import cached_property
from numbers import Integral
from types import EllipsisType
from typing import TYPE_CHECKING, Any

import numpy as np

from . import files, limits
from .arguments import number
from .arrays import Floats
from .labels import LabelTuple, match, order_for_pandas, pairing, position
from .messages import brief, counted, listed, warn, with_notes
from .points import polars_as_pandas

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


FORMAT_VERSION = 1
ROWS_SHOWN = 20


def _arithmetic(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """The two methods of an operator: for weights on its left, and for weights on its right."""

    def on_the_left(weights: Weights, other: Any) -> Any:
        # In a matrix product the weights run down a table's rows, and otherwise along its columns.
        axis = 0 if operation is operator.matmul else -1
        return operation(*_operands(weights, other, axis))

    def on_the_right(weights: Weights, other: Any) -> Any:
        ours, theirs = _operands(weights, other, axis=-1)
        return operation(theirs, ours)

    return on_the_left, on_the_right


class _Positions(LabelTuple):
    """What stands in for the labels of weights that were given none."""


class Weights:
    """One weight for each element, with error bars and a record of how they were found.

    ``w["B"]`` and ``w[0]`` give one weight: a key is tried as a label, and then as a position. The
    same goes for a list of keys. `len`, iteration, slices, masks, arithmetic and comparisons work
    as they do on an array.

    Labelled weights meet other `Weights`, a dict, a Series or a DataFrame by label, on either side
    of an operator. So ``table @ w`` is right in whatever order the table has its columns. NumPy's
    own functions know nothing of labels, and see the weights in the order of `labels`. The
    result of ``2 * w`` or ``w > 0.1`` is a plain array too, so use `to_series` to keep the labels.

    Parameters
    ----------
    values : array_like, dict or Series
        The weights. A dict, a Series or other `Weights` bring their own labels.
    error : float or array_like, default 0
        Half-widths such that *all* true weights lie within them at the confidence asked for.
        For a deterministic method, its numerical accuracy.
    labels : iterable, optional
        One for each weight; by default the positions.
    method : str, default "given"
        How the weights were found.
    samples : int, optional
        How many voters an estimate drew in each ball.
    converged : bool, default True
        False if the tolerance that was asked for was not reached.
    notes : iterable of str
        What a reader should know about these weights.

    Raises
    ------
    ValueError
        If a value is not finite, an error is negative, or the labels do not fit.

    Notes
    -----
    Each parameter is also an attribute. `values` and `error` are read-only arrays.

    Examples
    --------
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
        labels = None if labels is None else list(labels)
        if isinstance(values, Weights) and np.isscalar(error) and error == 0:
            error = values.error  # A copy of an estimate must not pass for exact.
        own_labels, values = labelled(values)
        self._values = _checked_values(values)
        self._error = _checked_errors(error, own_labels or labels, len(self))
        # New labels rename the weights, unless they are the old ones in another order.
        if own_labels and labels and set(own_labels) == set(labels) and len(labels) == len(self):
            order = pairing(labels, own_labels)
            self._values, self._error = self._values[order], self._error[order]
        self._values.flags.writeable = self._error.flags.writeable = False
        self._labels: LabelTuple | None = None
        for given in (own_labels, labels):
            if given is not None:
                self.labels = given
        self.method = method
        self.samples = samples
        self.converged = bool(converged)
        self.notes = tuple(notes)

    @property
    def values(self) -> Floats:
        """The weights, as a read-only array."""
        return self._values

    @property
    def error(self) -> Floats:
        """The half-widths of their error bars, as a read-only array."""
        return self._error

    @property
    def labels(self) -> tuple[Hashable, ...]:
        """One label for each weight. They can be replaced by as many others."""
        return self._positions if self._labels is None else self._labels

    @labels.setter
    def labels(self, labels: Iterable[Hashable]) -> None:
        labels = LabelTuple(labels)
        if len(labels) != len(self):
            raise ValueError(
                f"Got {counted(len(labels), 'label')} for {counted(len(self), 'value')}."
            )
        self._labels = labels

    @cached_property
    def _positions(self) -> LabelTuple:
        return _Positions(range(len(self)))

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[float]:
        return iter(self._values.tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        order = slice(None) if self._labels is None else order_for_pandas(self._labels)
        return np.array(self._values[order], dtype=dtype, copy=copy)

    def __float__(self) -> float:
        return self._values.item()

    def __getitem__(self, key: Any) -> Any:
        """One key gives a number. A list of keys, a slice or a mask gives an array."""
        if isinstance(key, np.ndarray) and key.ndim == 0:
            key = key.item()
        # Tuples index arrays, as in `w[:, None]`, but they can be labels too.
        if isinstance(key, slice | tuple | range | None | EllipsisType):
            is_label = any(type(label) is type(key) and label == key for label in self.labels)
            if not is_label:
                return self._values[key]
        elif isinstance(key, Iterable) and not isinstance(key, str | bytes):
            return self._several(key if isinstance(key, Sized) else list(key))
        return float(self._values[position(key, self.labels)])

    def _several(self, keys: Any) -> Floats:
        if len(keys) and all(isinstance(key, bool | np.bool_) for key in keys):
            return self._values[self._mask_in_our_order(keys)]
        keys = list(keys)
        if keys and isinstance(keys[0], list | np.ndarray):  # Rows of keys give rows of weights.
            return np.array([self._several(row) for row in keys])
        found = match(keys, self.labels)
        if not found.missing:
            return self._values[found.order]
        if not all(isinstance(key, Integral) for key in keys):
            return self._values[[position(key, self.labels) for key in keys]]
        if not found.is_empty and not found.given.are_positions:
            warn(
                f"Some of these keys are labels, but {listed(found.missing, 3)} are not. So all "
                "were taken as positions. If you meant that, index .values."
            )
        return self._values[keys]

    def _mask_in_our_order(self, mask: Any) -> Any:
        """A mask with labels may have more of them than we do."""
        names, flags = labelled(mask)
        if names is not None and self._labels is not None:
            found = match(self._labels, names)
            if not found.missing:
                return np.array(flags)[found.order]
        return np.array(flags)[pairing(self._labels, names)]

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __pow__, __rpow__ = _arithmetic(operator.pow)
    __matmul__, __rmatmul__ = _arithmetic(operator.matmul)
    __lt__, __gt__ = _arithmetic(operator.lt)
    __le__, __ge__ = _arithmetic(operator.le)

    def __neg__(self) -> Floats:
        return -self._values

    def __abs__(self) -> Floats:
        return np.abs(self._values)

    def as_sample_weight(self) -> Floats:
        """Scale the weights to a mean of 1, as a `sample_weight` should have.

        Weights that sum to 1 would make a model's regularisation n times as strong.

        Returns
        -------
        ndarray
            One number for each element.

        Examples
        --------
        >>> Weights([0.25, 0.75]).as_sample_weight()
        array([0.5, 1.5])
        """
        return self._values / self._values.mean()

    def to_series(self) -> pd.Series:
        """Copy the weights to pandas.

        Returns
        -------
        Series
            Indexed by the labels.

        Examples
        --------
        >>> Weights({"A": 0.25, "B": 0.75}).to_series().idxmax()
        'B'
        """
        import pandas as pd

        return pd.Series(self._values.copy(), index=list(self.labels), name="weight")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the weights as bars with their errors, beside the uniform weight.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw; by default in a new figure.

        Returns
        -------
        Axes
            What was drawn on.

        Examples
        --------
        >>> Weights([0.25, 0.75]).plot().figure.savefig("weights.png")
        """
        from .plotting import plot_weights

        return plot_weights(self._values, self._error, self.labels, ax)

    def save(self, path: files.FilePath) -> None:
        """Write the weights as versioned JSON, replacing the file in one step.

        Labels other than text and integers are stored as text.

        Parameters
        ----------
        path : str or path
            The file to write.

        Raises
        ------
        OSError
            If it cannot be written. An existing file then stays whole.

        Examples
        --------
        >>> Weights([0.25, 0.75]).save("weights.json")
        """
        files.write_json(path, to_document(self))

    @classmethod
    def load(cls, path: files.FilePath) -> Weights:
        """Read a file that `save` wrote or a widget downloaded, in this or any earlier release.

        Parameters
        ----------
        path : str or path
            The file to read.

        Returns
        -------
        Weights
            As saved.

        Raises
        ------
        ValueError
            If the file is damaged, of another kind, or from a newer release.

        Examples
        --------
        >>> Weights([0.25, 0.75]).save("weights.json")
        >>> Weights.load("weights.json")
        Weights(0: 0.2500, 1: 0.7500; given)
        """
        text = files.read_bytes(path, limits.MAX_WEIGHTS_BYTES)
        document = files.open_envelope(text, "weights", FORMAT_VERSION)
        try:
            labels = files.entry(document, "labels", list)
            if not all(isinstance(label, str | int) for label in labels):
                raise ValueError("each label must be text or a whole number.")
            return cls(
                [number(x, "each value") for x in files.entry(document, "values", list)],
                [number(x, "each error") for x in files.entry(document, "error", list)],
                labels=labels,
                method=files.entry(document, "method", str),
                samples=files.entry(document, "samples", int | None),
                converged=files.entry(document, "converged", bool),
                notes=map(str, files.entry(document, "notes", list)),
            )
        except (ValueError, TypeError) as error:
            raise ValueError(f"This weights file is damaged: {error}") from None

    def _summary(self) -> str:
        effort = f", {counted(self.samples, 'sample')} per ball" if self.samples else ""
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
        lines = [f"Weights({entries}; {self._summary()})", *(f"- {note}" for note in self.notes)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = "".join(f"<tr><th>{html.escape(a)}</th><td>{b}</td></tr>" for a, b in self._rows())
        head = f"<tr><th></th><th>weight ({html.escape(self._summary())})</th></tr>"
        return with_notes(f"<table><thead>{head}</thead><tbody>{rows}</tbody></table>", self.notes)


def labelled(values: Any) -> tuple[Sequence[Hashable] | None, Any]:
    """The labels of `Weights`, a dict or a Series, and its bare values. A list has no labels."""
    if isinstance(values, Weights):
        return None if isinstance(values.labels, _Positions) else values.labels, values.values
    if hasattr(values, "keys"):
        return list(values.keys()), [value for _, value in values.items()]
    return None, values


def _operands(weights: Weights, other: Any, axis: int) -> tuple[Any, Any]:
    """The two sides of an operator, in one order. With pandas on one side, that is its order."""
    labels, values = labelled(weights)
    table = polars_as_pandas(other)
    if hasattr(table, "axes"):
        # A polars frame cannot carry the labels of a result, so it takes part as an array.
        theirs = other if table is other else table.to_numpy()
        return values[pairing(table.axes[axis], labels)], theirs
    other_labels, other_values = labelled(other)
    if other_labels is None:
        return values, other_values
    return values, np.asarray(other_values)[pairing(labels, other_labels)]


def to_document(weights: Weights) -> dict[str, Any]:
    body = {
        "labels": [int(x) if isinstance(x, Integral) else str(x) for x in weights.labels],
        "values": weights.values.tolist(),
        "error": weights.error.tolist(),
        "method": weights.method,
        "samples": None if weights.samples is None else int(weights.samples),
        "converged": weights.converged,
        "notes": weights.notes,
    }
    return files.envelope("weights", FORMAT_VERSION, body)


def _checked_values(values: Any) -> Floats:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"values must be numbers, not {brief(values)}.") from None
    if array.ndim != 1 or len(array) == 0 or not np.isfinite(array).all():
        raise ValueError(f"values must be a flat list of finite numbers, not {brief(array)}.")
    return array


def _checked_errors(error: Any, labels: Sequence[Hashable] | None, count: int) -> Floats:
    own_labels, error = labelled(0.0 if error is None else error)
    try:
        array = np.array(np.broadcast_to(np.array(error, dtype=float), count))
    except (TypeError, ValueError):
        raise ValueError("error must be one number, or one number for each weight.") from None
    if not (np.isfinite(array) & (array >= 0)).all():
        raise ValueError("error must be finite and not negative.")
    return array[pairing(labels, own_labels)]


def read_result(result: Any, n: int, labels: Iterable[Hashable] | None = None) -> Weights:
    """Check the weights that a user gave for n points, and put them in the order of the points.

    `labels` are those of the points. A rule gets bare points, so it may label its weights by their
    positions, in any order.
    """
    own_labels, given = labelled(result)
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"it returned {brief(result)}, not {counted(n, 'number')}") from None
    if values.shape != (n,):
        found = brief(result) if values.ndim == 0 else f"an array of shape {values.shape}"
        raise ValueError(f"it returned {found} for {counted(n, 'point')}, not one weight each")
    if not np.isfinite(values).all():
        raise ValueError(f"it returned NaN or infinity: {brief(values.tolist())}")
    order = pairing(range(n) if labels is None else labels, own_labels)
    if not isinstance(result, Weights):
        return Weights(values[order])
    record = {name: getattr(result, name) for name in ("method", "samples", "converged", "notes")}
    return Weights(values[order], result.error[order], **record)
