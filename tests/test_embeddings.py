"""What a user with real embeddings needs: a radius, a note, and weights that act as an array."""

import numpy as np
import pandas as pd
import pytest
from helpers import close
from scipy.spatial.distance import cdist

import cloneviz as cv
from cloneviz._core.norms import pair_distances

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


def test_distances_by_the_matrix_product_keep_their_digits():
    points = np.vstack([VECTORS, VECTORS[:4] + 1e-11 * VECTORS[4:8]]) + 100
    np.testing.assert_allclose(pair_distances(points), cdist(points, points), rtol=1e-12)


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
