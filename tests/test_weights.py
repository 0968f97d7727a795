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
    assert len({w, w}) == 1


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
