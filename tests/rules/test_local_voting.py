"""What a user with real embeddings needs: a radius, a note, and weights that act as an array."""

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
    assert not cv.g_r(VECTORS, 1e4, seed=0).notes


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
    ("options", "method"),
    [
        ({"tol": 0.01}, "sobol"),
        ({"tol": 1e-5}, "exact"),
        ({"samples": 1024}, "sobol"),
        ({"samples": 2**20}, "exact"),
    ],
)
def test_auto_takes_the_quicker_way_through_a_crowd_in_space(options, method, monkeypatch):
    monkeypatch.setattr("cloneviz.limits.MAX_SPHERE_WORK", (1000, 5e9))
    crowd = np.random.default_rng(0).normal(0, 0.1, (70, 3))
    assert cv.g_r(crowd, 1, seed=0, **options).method == method


def test_auto_takes_the_slow_route_if_there_are_too_many_points_to_estimate(monkeypatch):
    monkeypatch.setattr("cloneviz.limits.MAX_SPHERE_WORK", (1, 5e9))
    monkeypatch.setattr("cloneviz.limits.MAX_ESTIMATED_POINTS", 2)
    assert cv.g_r(np.eye(3), 1, samples=1).method == "exact"
