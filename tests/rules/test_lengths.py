"""Help with a rule's length, and the picture of points that lie in no plane."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import cloneviz as cv
from cloneviz.rules.lengths import starting_radius
from cloneviz.scenes.projection import links
from cloneviz.scenes.scene import pane

RULES = [cv.g_r, cv.f_nu, cv.class_uniform, cv.inverse_density, cv.cluster_average]


@pytest.mark.parametrize("rule", RULES)
def test_a_length_that_does_nothing_is_noted(rule):
    points = np.random.default_rng(0).uniform(size=(12, 2))
    assert "too small" in rule(points, 1e-4).notes[0]
    assert "too large" in rule(points, 1e4).notes[0]
    assert not rule(points, 0.3).notes


def test_copies_that_hardly_share_in_many_dimensions_are_noted():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(20, 384)) / 384**0.5
    copies = points[0] + 0.2 * rng.normal(size=(10, 384)) / 384**0.5
    assert "too small" in cv.g_r([*points, *copies], 1).notes[0]


@pytest.mark.parametrize("dimension", [1, 2, 50])
def test_the_starting_radius_joins_the_copies_and_keeps_the_families_apart(dimension):
    rng = np.random.default_rng(1)
    family = np.repeat(np.arange(4), [12, 5, 2, 1])
    points = 1000 * family[:, None] + rng.normal(size=(20, dimension))
    weights = cv.g_r(points, starting_radius(points))
    assert np.bincount(family, weights.values) == pytest.approx([0.25] * 4, abs=0.02)


@pytest.mark.parametrize(
    ("norm", "share", "tolerance"), [(2, 5 / 16, 1e-3), (np.inf, 1 / 2, 0.1), (1, 1 / 8, 0.1)]
)
def test_a_link_is_as_strong_as_the_balls_overlap(norm, share, tolerance):
    scene = cv.Scene([(0, 0, 0), (0, 0, 1), (0, 0, 5)], norm=norm)
    assert links(pane(scene, scene.rules[0])) == [(0, 1, pytest.approx(share, abs=tolerance))]


def test_a_plot_shows_points_apart_that_differ_only_in_later_coordinates():
    ax = Figure().subplots()
    assert cv.Scene([(1, 1, 0, 0), (1, 1, 3, 0), (1, 1, 0, 4)]).plot(ax=ax) is ax.figure
    a, b, c = np.array(ax.collections[1].get_offsets())
    assert np.linalg.norm([a - b, a - c, b - c], axis=1) == pytest.approx([3, 4, 5])
    assert not ax.patches
    assert "100% of the spread in 4 dimensions" in ax.get_xlabel()


def test_a_plot_names_its_axes_and_a_column_that_swamps_the_others():
    people = pd.DataFrame({"height": [1.6, 1.7, 1.9], "income": [20_000, 31_000, 56_000]})
    ax = cv.Scene(people, r=5000).plot().axes[0]
    assert ax.get_ylabel() == "income"
    assert "'income' spreads" in ax.get_xlabel()


def test_without_a_plateau_the_radius_starts_halfway_down():
    points = np.random.default_rng(0).normal(size=(300, 1))
    r, gaps = starting_radius(points), np.diff(np.sort(points[:, 0]))
    assert 1 + np.minimum(gaps / (2 * r), 1).sum() == pytest.approx(150, rel=0.15)
