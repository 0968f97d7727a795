"""Points from a spreadsheet, and matrices of distances that are not points."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from scipy.spatial.distance import pdist, squareform

import cloneviz as cv

POINTS = DATA / "points"


def read(text, **options):
    return cv.read_points(io.StringIO(text), **options)


def test_a_class_list_as_it_was_saved():
    points = cv.read_points(POINTS / "class.csv")
    assert points.T.to_dict("list") == {
        "Ann": [171, 12.5],
        "Ann (2)": [158, 40],
        "Bo": [183, 11],
        "Cy": [170, 13.5],
    }
    assert "Left out 'Town'" in repr(points)
    assert list(cv.read_points(POINTS / "class.csv", columns="Height (cm)")) == ["Height (cm)"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x,y\n1,2\n3,4", {}, {"1": [1, 2], "2": [3, 4]}),
        ("town,lat,lon\nEly,52.4,0.26", {}, {"Ely": [0.26, 52.4]}),
        ("id,x\n7,0.5\n9,2", {}, {"7": [0.5], "9": [2]}),
        ("a,b,x\np,s,1\nq,t,2", {"name": "b"}, {"s": [1], "t": [2]}),
        ("the 0.1 0.2\nof 0.3 0.5", {"header": False}, {"the": [0.1, 0.2], "of": [0.3, 0.5]}),
        ("n,x\nA,1\nA,2\nA (2),3", {}, {"A": [1], "A (3)": [2], "A (2)": [3]}),
    ],
)
def test_the_names_and_the_coordinates_are_found(text, options, expected):
    assert read(text, **options).T.to_dict("list") == expected


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("", "the cell is empty"), ("tall", "'tall' is not"), ("1/2", "'1/2' is not")],
)
def test_a_bad_cell_is_refused_with_its_line(cell, cause):
    with pytest.raises(ValueError, match=f"Line 3, column 'y': {cause}"):
        read(f"name,x,y\nA,1,2\nB,3,{cell}\nC,5,6\nD,7,9")


def test_an_explorer_takes_a_file_of_points_a_scene_file_or_a_frame():
    explorer = cv.Explorer(POINTS / "class.csv")
    assert explorer.scene.axes == ("Height (cm)", "Commute (min)")
    assert explorer.weights["Ann"] + explorer.weights["Cy"] < 0.42  # These two are near clones.
    explorer.scene.save("scene.json")
    assert cv.Explorer("scene.json").scene == explorer.scene
    frame = pd.DataFrame({"who": ["Ann", "Ann"], "x": [1, 5], "town": ["Ely", "Diss"]})
    assert cv.Explorer(frame).points == {"Ann": (1,), "Ann (2)": (5,)}


def test_a_column_of_text_among_the_points_is_named():
    with pytest.raises(TypeError, match="column 'town'"):
        cv.g_r(pd.DataFrame({"x": [1, 5], "town": ["Ely", "Diss"]}), 1)


@pytest.mark.parametrize(
    "weigh",
    [cv.uniform, cv.Scene, lambda x: cv.g_r(x, 1), lambda x: cv.graph_weights(x, 0.8)],
)
def test_a_labelled_matrix_of_distances_is_not_taken_for_points(weigh):
    matrix = cv.read_points(POINTS / "distances.csv")
    for given in (matrix, matrix.iloc[:, ::-1]):
        with pytest.raises(ValueError, match='metric="precomputed"'):
            weigh(given)


def test_every_form_of_a_matrix_gives_the_same_weights():
    matrix = cv.read_points(POINTS / "distances.csv")
    whole = matrix.to_numpy()
    with pytest.raises(ValueError, match='metric="precomputed"'):
        cv.class_uniform(whole, 0.8)
    half_empty = np.where(np.tri(4), whole, np.nan)
    for given in (matrix, whole, squareform(whole), np.triu(whole), half_empty):
        weights = cv.graph_weights(given, 0.8, metric="precomputed")
        assert weights.values == pytest.approx([0.1771, 0.1771, 0.2812, 0.3646], abs=1e-4)


def test_the_graph_rules_take_answers_booleans_and_cosine_distances():
    answers = pd.DataFrame([["yes", "no"], ["yes", "no"], ["no", "skip"]])
    for given, metric in [(answers, "hamming"), (pd.get_dummies(answers), "jaccard")]:
        assert cv.class_uniform(given, 0.5, metric=metric).values == pytest.approx(
            [0.25, 0.25, 0.5]
        )
    points = np.array([(1, 0), (1, 1), (0, 1)])  # Their cosine distances break the triangle.
    precomputed = cv.class_uniform(pdist(points, "cosine"), 0.9, metric="precomputed")
    assert precomputed.values == pytest.approx(
        cv.class_uniform(points, 0.9, metric="cosine").values
    )
    with pytest.raises(ValueError, match="similarity"):
        cv.class_uniform(points, 1, metric=lambda a, b: a @ b)


@pytest.mark.parametrize(
    ("text", "answer", "first"),
    [
        ("name;x\nA;45.000\nB;52.500", {"decimal": ","}, 45_000),
        (",A,1,2\n,B,3,4", {"header": False}, 1),
    ],
)
def test_what_could_be_read_in_two_ways_is_a_question(text, answer, first):
    with pytest.raises(ValueError, match=f"{next(iter(answer))}="):
        read(text)
    assert read(text, **answer).iat[0, 0] == first


@pytest.mark.parametrize("form", ["({})", "{}-", "${}", "{}°"])
def test_numbers_with_unknown_marks_are_not_passed_over_as_text(form):
    with pytest.raises(ValueError, match=r"Line 2, column 'y': .* is not a number"):
        read(f"name,x,y\na,1,{form.format(8.5)}\nb,2,{form.format(3)}")
