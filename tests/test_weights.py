"""`Weights` act as a Series if they have labels, and otherwise as an array."""

import copy
import operator
import pickle

import pandas as pd
import pytest
from helpers import close

import cloneviz as cv


def test_weights_act_as_an_array():
    w = cv.Weights({"a": 0.25, "b": 0.75})
    close(
        [w * 4, 1 - w, w / w, w**2, -w],
        [(1, 3), (0.75, 0.25), (1, 1), (1 / 16, 9 / 16), (-0.25, -0.75)],
    )
    assert (w @ [4, 8], w[w > 0.5].tolist(), w[:, None].shape) == (7, [0.75], (2, 1))
    assert w[["b", "a"]].tolist() == w[pd.Index([1, 0])].tolist() == [0.75, 0.25]
    assert w.as_sample_weight().tolist() == [0.5, 1.5]
    assert cv.Weights([0.25, 0.75], labels=[(0, 1), (1, 0)])[1, 0] == 0.75


def test_arithmetic_goes_by_label():
    w = cv.Weights({"a": 0.25, "b": 0.75})
    close(w - cv.Weights({"b": 0.75, "a": 0.25}), [0, 0])
    assert w @ pd.Series({"b": 8, "a": 4}) == 7
    assert w[pd.Series({"b": True, "a": False})].tolist() == [0.75]
    with pytest.raises(ValueError, match="different labels"):
        w + cv.Weights({"a": 0.5, "c": 0.5})


def test_weights_are_read_only_and_keep_labels_as_text():
    weights = cv.Weights([0.5, 0.5], 0.1, labels=["<b>", r"$\nope$"])
    for array in (weights.values, weights.error):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    assert "&lt;b&gt;" in weights._repr_html_()
    weights.plot().figure.canvas.draw()  # Would raise if the label were read as a formula.
    with pytest.raises(KeyError, match="No element"):
        weights["c"]


def test_labels_stay_one_for_each_weight():
    weights = cv.Weights([0.5, 0.5])
    with pytest.raises(ValueError, match="1 label for 2"):
        weights.labels = ["A"]
    weights.labels = "AB"
    assert weights["B"] == 0.5


def test_only_weights_with_labels_are_a_series():
    weights = cv.g_r([0, 0, 9], 1)
    assert not isinstance(weights, pd.Series)
    assert (weights[weights == max(weights)].tolist(), weights[-1]) == ([0.5], 0.5)
    weights.labels = "abc"
    assert isinstance(weights, pd.Series)
    assert isinstance(weights, cv.Weights)
    assert (weights.idxmax(), weights[0], weights.method) == ("c", 0.25, "exact")


@pytest.mark.parametrize("labels", [None, ["error", "method"], [("a", 1), None]])
@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_copy_keeps_the_record(labels, again):
    record = {"method": "sobol", "samples": 8, "converged": False, "notes": ("A note.",)}
    weights = cv.Weights([0.25, 0.75], [0.1, 0.2], labels=labels, **record)
    copied = again(weights)
    assert (list(copied), list(copied.error)) == ([0.25, 0.75], [0.1, 0.2])
    assert copied.labels == tuple(labels or (0, 1))
    assert {name: getattr(copied, name) for name in record} == record


@pytest.mark.parametrize(
    "change",
    [
        lambda w: w.sort_values(inplace=True),
        lambda w: w.drop("a", inplace=True),
        lambda w: w.pop("a"),
        lambda w: operator.setitem(w, "a", 0.5),
        lambda w: operator.setitem(w.loc, "a", 0.5),
    ],
)
def test_pandas_does_not_part_the_weights_from_their_error_bars(change):
    weights = cv.Weights({"a": 0.75, "b": 0.25}, [0.2, 0.1])
    with pytest.raises(ValueError, match="read-only"):
        change(weights)
    assert weights.to_dict() == {"a": 0.75, "b": 0.25}


def test_the_labels_and_the_values_are_those_that_pandas_holds():
    weights = cv.Weights({"a": 0.75, "b": 0.25})
    weights.index = ["x", "y"]
    weights.loc["z"] = 0
    assert (weights.labels, list(weights)) == (("x", "y", "z"), [0.75, 0.25, 0])


def test_arithmetic_in_place_leaves_the_original():
    doubled = weights = cv.Weights({"a": 0.25, "b": 0.75})
    doubled *= 2
    assert (doubled.to_dict(), list(weights)) == ({"a": 0.5, "b": 1.5}, [0.25, 0.75])
