import numpy as np
import pandas as pd
import pytest

import cloneviz as cv

TAKERS = [
    lambda points: cv.g_r(points, 1),
    lambda points: cv.f_nu(points, 1),
    lambda points: cv.cells(points, 1),
    lambda points: cv.sharing(points, 1),
    lambda points: cv.class_uniform(points, 1),
    cv.uniform,
    cv.Scene,
]


@pytest.mark.parametrize("take", TAKERS)
@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "empty"),
        (None, "must be a list"),
        ("0 1", "must be a list"),
        ([(0, 0), (1, np.nan)], "row 1 has the coordinate nan"),
        ({"a": (0, 0), "b": (np.inf, 0)}, "row 'b'"),
        ([(0, 0), (1,)], "row 1 has 1 coordinate but"),
        ([(0, 0), ("1", 2)], "row 1 must be a number"),
        ([1j], "must be a number"),
        (pd.DataFrame({"x": [0, 1], "town": ["a", "b"]}, [*"pq"]), "'town' of row 'p' must be"),
        (np.zeros((2, 2, 2)), "shape"),
        ([[], []], "shape"),
    ],
)
def test_bad_points(take, points, message):
    with pytest.raises((ValueError, TypeError), match=message):
        take(points)


def test_every_form_of_points_gives_the_same_weights():
    frame = pd.DataFrame({"x": [0, 1, 5]}, index=list("abc"))
    for points in ([0, 1, 5], np.array([[0.0], [1], [5]]), frame, frame["x"], dict(frame["x"])):
        assert list(cv.g_r(points, 1)) == pytest.approx([0.3, 0.3, 0.4])
    assert cv.g_r(frame, 1)["c"] == cv.g_r(frame, 1)[-1] == pytest.approx(0.4)
