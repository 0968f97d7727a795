"""The course's own figures say what is true, wherever their sliders and handles are."""

import json
import re

import numpy as np
import pytest
from helpers import PretendPage
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets.embed import dependency_state

import cloneviz as cv
from cloneviz.course.figures import FIGURES, crescents
from cloneviz.course.figures.cutting import cells_with_own_axes
from cloneviz.distances import shared_fraction


def shown(name, **changes):
    """The drawing that the page gets for these sliders and handles."""
    page = PretendPage(cv.course.figure(name))
    assert not page.send(state=page.shown["state"] | changes, revision=0)
    parts, (drawing,) = page.shown["answer"].values()
    marks = [parts[k] for k in drawing["panels"][0]]
    shapes = [mark for mark in marks if "points" in mark]
    return {"caption": drawing["caption"], "code": parts[drawing["code"]], "shapes": shapes}


def numbers(text):
    return [float(x) for x in re.findall(r"\d+\.\d+", text)]


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_draws_at_the_ends_of_its_controls(name):
    sliders, handles = FIGURES[name].sliders, FIGURES[name].handles
    for end, corner in ((0, "low"), (-1, "high")):
        state = {key: range(len(x.options))[end] for key, x in sliders.items()}
        state |= {key: getattr(x, corner) for key, x in handles.items()}
        assert "nan" not in shown(name, **state)["caption"]


def test_an_embedded_figure_holds_a_drawing_for_every_position_of_its_sliders():
    figure = cv.course.figure("pills")
    setup = json.loads(dependency_state(figure)[figure.model_id]["state"]["_setup"])
    chances = [drawing["caption"].split()[7] for drawing in setup["recorded"]["drawings"]]
    assert chances == [f"{k / (k + 1):.0%}." for k in range(1, 20)]


@pytest.mark.parametrize("name", ["algorithm-1", "algorithm-2", "algorithm-4"])
def test_each_step_lights_one_line_of_the_definition_and_the_last_is_near_the_truth(name):
    steps = [shown(name, step=k) for k in range(len(FIGURES[name].sliders["step"].options))]
    assert [sum(is_lit for _, is_lit in step["code"]) for step in steps] == [1] * len(steps)
    last = numbers(steps[-1]["caption"])
    estimate, exact = np.reshape(last[-2:] if name == "algorithm-2" else last, (2, -1))
    assert np.abs(estimate - exact).max() <= 0.03


def test_algorithm_4s_count_of_entry_radii_is_the_darts_depth():
    for dart in range(20):
        step = shown("algorithm-4", step=5, dart=dart)
        *discs, voter, _ = (np.array(x["points"]) for x in step["shapes"])
        centres = np.array([disc[:-1].mean(axis=0) for disc in discs[:3]])
        (depth,) = cv.definition.depth(
            centres, [voter[:-1].mean(axis=0)], np.ptp(discs[0][:, 0]) / 2
        )
        assert f"scores 1/{depth}," in step["caption"]


@settings(max_examples=25)
@given(st.floats(0, 1), st.floats(-1, 4), st.floats(-2, 2), st.sampled_from([2, 3, 10, 100]))
def test_the_gap_and_a_far_points_loss_stay_under_a_crescent(delta, across, up, dimension):
    bound = 1 - shared_fraction(delta, 1, dimension) + 1e-7
    assert crescents.gap(delta, (across, up), dimension) <= bound
    assert -1e-7 <= crescents.loss(delta, (3 + abs(across), up), dimension) <= bound


@pytest.mark.parametrize("n", range(1, 7))
def test_the_cells_are_counted_right(n):
    assert len(cells_with_own_axes(n)) == 2**n - 1
    assert shown("cells", n=n - 1)["caption"].startswith(f"The discs make {n * n - n + 1} of")
