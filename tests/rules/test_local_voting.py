"""The choice of a method, the checks on arguments, and the help with a radius."""

import numpy as np
import pytest
from helpers import close

import cloneviz as cv

VECTORS = np.random.default_rng(0).normal(size=(12, 384)) / 384**0.5
VECTORS[1] = VECTORS[0] + 0.4 * VECTORS[1]


@pytest.mark.parametrize(("dimension", "shared"), [(1, 0.5), (2, 0.9), (3, 0.01), (384, 0.5)])
def test_radius_for_gives_the_share_that_was_asked(dimension, shared):
    points = np.outer([0, 0.3, 1e4], np.eye(1, dimension))
    close(cv.g_r(points, cv.radius_for(0.3, dimension, shared))[2], 1 / (3 - shared))


def test_a_radius_that_does_nothing_says_so_and_names_one_that_would():
    better = cv.radius_for(np.linalg.norm(VECTORS[0] - VECTORS[1]), 384)
    assert f"share half at r = {better:.3g}" in repr(cv.g_r(VECTORS, 0.5, seed=0))
    assert not cv.g_r(VECTORS, better, seed=0).notes
    assert "too large" in cv.g_r(VECTORS, 1e4, seed=0).notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"r": 0}, "r must be positive"),
        ({"r": np.nan}, "r must be finite"),
        ({"r": "1"}, "r must be a number"),
        ({"method": "fast"}, "'sobol'"),
        ({"method": "cells"}, "3 coordinates"),
        ({"tol": -1}, "tol"),
        ({"confidence": 95}, "confidence"),
        ({"samples": 0}, "samples"),
        ({"seed": 1.5}, "seed"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cv.g_r(np.eye(3), **{"r": 1} | options)


@pytest.mark.parametrize(
    ("quick_seconds", "options", "method"),
    [
        (1, {}, "exact"),
        (0.001, {}, "sobol"),
        (0.001, {"tol": 0.01}, "sobol"),
        (0.001, {"samples": 1024}, "sobol"),
        (0.001, {"tol": 1e-5}, "exact"),
    ],
)
def test_auto_waits_for_a_slow_route_only_if_precision_is_wanted(
    quick_seconds, options, method, monkeypatch
):
    monkeypatch.setattr("cloneviz.rules.local_voting.QUICK_SECONDS", quick_seconds)
    crowd = np.random.default_rng(0).normal(0, 0.1, (70, 3))
    assert cv.g_r(crowd, 1, seed=0, **options).method == method
    assert cv.g_r(crowd[:, :2], 1, **options).method == "exact"


def test_auto_takes_the_slow_route_if_there_are_too_many_points_to_estimate(monkeypatch):
    monkeypatch.setattr("cloneviz.rules.local_voting.QUICK_SECONDS", 0)
    monkeypatch.setattr("cloneviz.distances.most_sites_in_matrix", lambda: 2)
    assert cv.g_r(np.eye(3), 1, samples=1).method == "exact"
