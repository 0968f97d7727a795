"""`Weights`, which every rule returns, and their file.

Weights that have labels are a pandas Series, so the labels travel through whatever pandas does
with them. Weights without labels are not, because pandas would take 0, 1, 2 for their labels and
refuse to pair them with a table's columns by position.
"""

from __future__ import annotations

import html
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import files
from .arguments import number
from .arrays import Floats
from .labels import pairing, position
from .messages import brief, counted, with_notes
from .points import polars_as_pandas

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EXACT_ERROR = 1e-12  # What rounding may do to a weight that a formula gives.
FORMAT_VERSION = 1
ROWS_SHOWN = 20
# The methods of our own rules. Unlike a user's rule, they never give a weight below 0 or above 1.
OUR_METHODS = ("exact", "cells", "polygons", "sobol", "naive", "reuse", "union", "sampled")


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


class Weights:
    """One weight for each element, with error bars and a record of how they were found.

    ``w["B"]`` and ``w[0]`` give one weight: a key is tried as a label, and then as a position.

    Weights with labels are a pandas Series, and arithmetic on them gives a Series. So
    ``table @ w`` and ``table @ (2 * w)`` are right in whatever order the table has its columns.
    Weights without labels act as an array, and pair with anything by position.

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
        values = _checked_values(values)
        error = _checked_errors(error, own_labels or labels, len(values))
        # New labels rename the weights, unless they are the old ones in another order.
        if own_labels and labels and set(own_labels) == set(labels) and len(labels) == len(values):
            order = pairing(labels, own_labels)
            values, error = values[order], error[order]
        self._error = error
        if labels is None and own_labels is None:
            self._weights = values
        else:
            self._become_series(values, own_labels if labels is None else labels)
        self.method = method
        self.samples = samples
        self.converged = bool(converged)
        self.notes = tuple(notes)

    @property
    def values(self) -> Floats:
        """The weights, as a read-only array."""
        return _read_only(self.to_numpy() if isinstance(self, pd.Series) else self._weights)

    @property
    def error(self) -> Floats:
        """The half-widths of their error bars, as a read-only array."""
        return _read_only(self._error)

    @property
    def labels(self) -> tuple[Hashable, ...]:
        """One label for each weight. They can be replaced by as many others."""
        return tuple(self.index if isinstance(self, pd.Series) else range(len(self)))

    @labels.setter
    def labels(self, labels: Iterable[Hashable]) -> None:
        self._become_series(self.values, labels)

    def _become_series(self, values: Floats, labels: Any) -> None:
        """Hand the values over to pandas. Weights may get labels long after they were made."""
        index = pd.Index(list(labels), dtype=object, tupleize_cols=False)
        if len(index) != len(values):
            raise ValueError(
                f"Got {counted(len(index), 'label')} for {counted(len(values), 'value')}."
            )
        if not isinstance(self, LabelledWeights):
            self.__class__ = LabelledWeights
        pd.Series.__init__(self, _read_only(values), index, name="weight", copy=False)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[float]:
        return iter(self.values.tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __float__(self) -> float:
        return self.values.item()

    def __getitem__(self, key: Any) -> Any:
        """One position gives a number. A list of them, a slice or a mask gives an array."""
        found = self.values[position(key, self.labels) if isinstance(key, str) else key]
        return float(found) if found.ndim == 0 else found

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __pow__, __rpow__ = _arithmetic(operator.pow)
    __matmul__, __rmatmul__ = _arithmetic(operator.matmul)
    __lt__, __gt__ = _arithmetic(operator.lt)
    __le__, __ge__ = _arithmetic(operator.le)
    __eq__, _ = _arithmetic(operator.eq)
    __ne__, _ = _arithmetic(operator.ne)
    # Weights never change, so `w *= 2` makes something new, as it does for a number.
    __iadd__, __isub__, __imul__, __itruediv__ = __add__, __sub__, __mul__, __truediv__

    def __neg__(self) -> Any:
        return -1 * self

    def __abs__(self) -> Any:
        return np.sign(self.values) * self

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
        return self.values / self.values.mean()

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
        return pd.Series(self.values.copy(), index=list(self.labels), name="weight")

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

        return plot_weights(self.values, self._error, self.labels, ax)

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
        text = files.read_bytes(path)
        document = files.open_envelope(text, "weights", FORMAT_VERSION)
        try:
            labels = files.entry(document, "labels", list)
            if not all(isinstance(label, str | int) for label in labels):
                raise ValueError("each label must be text or a whole number.")
            weights = Weights(
                [number(x, "each value") for x in files.entry(document, "values", list)],
                [number(x, "each error") for x in files.entry(document, "error", list)],
                # Weights that had no labels were saved with their positions.
                labels=None if labels == list(range(len(labels))) else labels,
                method=files.entry(document, "method", str),
                samples=files.entry(document, "samples", int | None),
                converged=files.entry(document, "converged", bool),
                notes=map(str, files.entry(document, "notes", list)),
            )
            if len(labels) != len(weights):
                raise ValueError("it needs one label for each value.")
            is_impossible = np.abs(weights.values - 0.5) > 0.5 + weights.error + EXACT_ERROR
            if weights.method in OUR_METHODS and is_impossible.any():
                value = weights.values[is_impossible][0]
                raise ValueError(f"a weight lies between 0 and 1, so it cannot be {value:g}.")
        except (ValueError, TypeError) as error:
            raise ValueError(f"This weights file is damaged: {error}") from None
        return weights

    def _summary(self) -> str:
        effort = f", {counted(self.samples, 'sample')} per ball" if self.samples else ""
        return f"{self.method}{effort}" + ("" if self.converged else ", tol not reached")

    def _rows(self) -> list[tuple[str, str]]:
        digits = max(4, 2 + len(str(len(self))))
        has_bars = self._error.max() >= 0.05 * 10.0**-digits
        shown = zip(self.labels[:ROWS_SHOWN], self.values, self._error, strict=False)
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


class LabelledWeights(Weights, pd.Series):
    """`Weights` that have labels. What pandas makes from them is a plain Series."""

    # pandas keeps these attributes through pickling, and does not mistake them for labels.
    _metadata = ["_name", "_error", "method", "samples", "converged", "notes"]  # noqa: RUF012
    # This makes pandas leave `table * weights` to our operators. Its own would answer a misspelt
    # label with NaN, which a sum then skips without a word.
    __pandas_priority__ = pd.DataFrame.__pandas_priority__ + 1

    def __getitem__(self, key: Any) -> Any:
        """Look up keys as a Series does. Whole numbers that are not labels count as positions."""
        if isinstance(key, np.ndarray):
            if key.ndim > 1:  # A table of positions gives a table of weights, which is no Series.
                return self.values[key]
            key = key.tolist()
        if pd.api.types.is_scalar(key) or isinstance(key, tuple):
            # A tuple may be a label, or else an index such as [:, None], which cannot be hashed.
            if not pd.api.types.is_hashable(key) or key not in self.index:
                return super().__getitem__(key)
        elif pd.api.types.is_list_like(key):
            key = key if isinstance(key, pd.Series) else list(key)
            if pd.api.types.infer_dtype(key) == "integer" and not self.index.isin(key).any():
                return self.iloc[list(key)]
        found = pd.Series.__getitem__(self, key)
        return found if isinstance(found, pd.Series) else float(found)

    def __copy__(self) -> LabelledWeights:
        """A copy keeps the error bars and the notes, which a plain Series could not."""
        copied = object.__new__(type(self))
        copied.__setstate__(self.__getstate__())
        return copied

    def __deepcopy__(self, memo: Any = None) -> LabelledWeights:
        return self.__copy__()

    def _update_inplace(self, *arguments: Any, **options: Any) -> None:
        """Refuse `inplace=True`, for which pandas calls this. The error bars would not follow."""
        raise ValueError("Weights are read-only. Use .to_series() for a copy that can be changed.")

    __setitem__ = __delitem__ = _update_inplace


def labelled(values: Any) -> tuple[Sequence[Hashable] | None, Any]:
    """The labels of a Series or a dict, and its bare values. Anything else has no labels."""
    if isinstance(values, pd.Series):
        return values.index.tolist(), values.to_numpy()
    if hasattr(values, "keys"):
        return list(values.keys()), [value for _, value in values.items()]
    return None, values.values if isinstance(values, Weights) else values


def _operands(weights: Weights, other: Any, axis: int) -> tuple[Any, Any]:
    """The two sides of an operator, in one order. With pandas on one side, that is its order."""
    labels, values = labelled(weights)
    if isinstance(other, LabelledWeights):  # Two sets of weights meet in the order of the first.
        return values, other.to_series().iloc[pairing(labels, other.labels)]
    table = polars_as_pandas(other)
    if hasattr(table, "axes"):
        # A polars frame cannot carry the labels of a result, so it takes part as an array.
        theirs = other if table is other else table.to_numpy()
        return values[pairing(table.axes[axis], labels)], theirs
    other_labels, other_values = labelled(other)
    if other_labels is not None:
        other_values = np.asarray(other_values)[pairing(labels, other_labels)]
    # A result with more axes than the weights have cannot be a Series.
    keeps_labels = labels is not None and np.ndim(other_values) <= 1
    return weights.to_series() if keeps_labels else values, other_values


def _read_only(array: Floats) -> Floats:
    view = array.view()
    view.flags.writeable = False
    return view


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
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"values must be numbers, not {brief(values)}.") from None
    if array.ndim != 1 or len(array) == 0 or not np.isfinite(array).all():
        raise ValueError(f"values must be a flat list of finite numbers, not {brief(array)}.")
    return array


def _checked_errors(error: Any, labels: Sequence[Hashable] | None, count: int) -> Floats:
    own_labels, error = labelled(0.0 if error is None else error)
    try:
        array = np.array(np.broadcast_to(np.array(error, dtype=float), count))
    except (TypeError, ValueError, OverflowError):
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
    except (TypeError, ValueError, OverflowError):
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
