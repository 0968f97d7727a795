"""The course's own figures say what is true, wherever their sliders and handles are."""

import json
import re
from functools import cache

import numpy as np
import pytest
from helpers import PretendPage
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets.embed import dependency_state

import cloneviz as cv
from cloneviz.course.figures import FIGURES, scales
from cloneviz.course.figures.cutting import cells_with_own_axes
from cloneviz.plotting import COLOURS


@cache
def opened(name):
    page = PretendPage(cv.course.figure(name))
    return page, page.shown["state"]


def shown(name, **changes):
    """The drawing that the page gets for these sliders and handles."""
    page, start = opened(name)
    assert not page.send(state=start | changes, revision=0)
    parts, (drawing,) = page.shown["answer"].values()
    marks = [parts[k] for k in drawing["panels"][0]]
    shapes = [mark for mark in marks if "points" in mark]
    return {"caption": drawing["caption"], "lines": parts[drawing["lines"]], "shapes": shapes}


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
    assert [sum(is_lit for _, is_lit in step["lines"]) for step in steps] == [1] * len(steps)
    last = numbers(steps[-1]["caption"])
    estimate, exact = np.reshape(last[-2:] if name == "algorithm-2" else last, (2, -1))
    assert np.abs(estimate - exact).max() <= 0.03


def test_algorithm_4s_count_of_entry_radii_is_the_darts_depth():
    for dart in range(6):
        step = shown("algorithm-4", step=5, dart=dart)
        *discs, voter, _ = (np.array(x["points"]) for x in step["shapes"][:-3])
        centres = np.array([disc[:-1].mean(axis=0) for disc in discs[:3]])
        (depth,) = cv.definition.depth(
            centres, [voter[:-1].mean(axis=0)], np.ptp(discs[0][:, 0]) / 2
        )
        assert f"scores 1/{depth}," in step["caption"]


@pytest.mark.parametrize(("name", "crescents"), [("crescents", 1), ("far-point", 2)])
@settings(max_examples=25)
@given(data=st.data())
def test_the_gap_and_a_far_points_loss_stay_under_their_bounds(name, crescents, data):
    places = {
        key: [data.draw(st.floats(*ends)) for ends in zip(x.low, x.high, strict=True)]
        for key, x in FIGURES[name].handles.items()
    }
    crescent, found = numbers(shown(name, **places)["caption"])
    assert found <= crescents * crescent


@pytest.mark.parametrize("name", ["crescents", "far-point", "moving-ball"])
def test_each_step_of_a_proof_lights_the_regions_that_its_words_name(name):
    for step in range(4):
        drawing = shown(name, step=step)
        (pieces,) = [pieces for pieces, is_lit in drawing["lines"] if is_lit]
        named = {piece[1] for piece in pieces if not isinstance(piece, str)}
        lit = {shape["fill"] for shape in drawing["shapes"] if shape["opacity"] == 0.7}
        assert lit
        assert named in (lit, set())


def test_the_drawn_voters_are_shared_as_often_as_the_caption_says():
    for index in range(6):
        drawing = shown("thin-skin", dimension=index)
        share = np.mean([shape["fill"] == COLOURS[3] for shape in drawing["shapes"][2:-2]])
        stated = int(re.search(r"(\d+)% of all", drawing["caption"])[1]) / 100
        assert share == pytest.approx(stated, abs=0.05)


def test_the_average_over_radii_is_f_nu():
    weights, _ = scales.averaged("small radii", 2)
    exact = cv.f_nu(scales.SCENE, 2, lambda r: (2 - r) ** 3)
    assert weights == pytest.approx(exact.values, abs=2e-4)


@pytest.mark.parametrize("n", range(1, 7))
def test_the_cells_are_counted_right(n):
    assert len(cells_with_own_axes(n)) == 2**n - 1
    assert shown("cells", n=n - 1)["caption"].startswith(f"The discs make {n * n - n + 1} of")
