"""Scenes and independent routes to the weights, for several test files."""

import io
import json
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import shapely
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import cloneviz as cv

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
REFERENCE = json.loads((DATA / "reference-weights.json").read_text())
TWO_CLUSTERS = np.array([(0, 0), (3, 0), (3.2, 0.1), (2.9, -0.2), (0.6, 0.7)])

# A coarse grid makes clones, tangents and circles through one point common.
coordinates = st.integers(-6, 6).map(lambda k: k / 2) | st.floats(-3, 3)
plane_scenes = st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=9).map(np.array)
line_scenes = st.lists(st.tuples(coordinates), min_size=1, max_size=9).map(np.array)
radii = st.sampled_from([0.5, 1.0, 2.5]) | st.floats(0.1, 4)


def read(text, **options):
    return cv.read_scores(io.StringIO(text), **options)


def close(actual, expected, tolerance=1e-12):
    assert_allclose(np.asarray(actual), np.asarray(expected), rtol=0, atol=tolerance)


def embedded(points, dimension, seed=0):
    """The points in a random plane of a larger space."""
    points = np.array(points, dtype=float)
    if points.shape[1] == dimension:
        return points
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(dimension, points.shape[1])))[0]
    return points @ axes.T


def shapley_weights(points, r, segments):
    """Normalised Shapley values of the game "area of the union", from shapely's unions."""
    discs, n = shapely.buffer(shapely.points(points), r, quad_segs=segments), len(points)
    values = np.zeros(n)
    for size in range(1, n + 1):
        for group in combinations(range(n), size):
            area = shapely.union_all(discs[list(group)]).area
            for i in range(n):
                if i in group:
                    values[i] += area / (n * comb(n - 1, size - 1))
                else:
                    values[i] -= area / (n * comb(n - 1, size))
    return values / values.sum()


class PretendPage:
    """Speaks to a widget as its JavaScript does."""

    def __init__(self, widget, name="page"):
        self.widget, self.name, self.count = widget, name, 0

    @property
    def shown(self):
        return json.loads(self.widget._shown)

    @property
    def setup(self):
        return json.loads(self.widget._setup)

    def send(self, buffers=(), **message):
        """Returns the error on the receipt."""
        self.count += 1
        self.widget._receive(
            self.widget, {"page": self.name, "number": self.count} | message, buffers
        )
        return self.shown["receipts"][self.name]["error"]

    def show(self, scene=(), revision=None, **changes):
        """Send the present state with these changes to its scene and to the rest."""
        state = self.shown["state"] | changes
        state["scene"] |= scene
        places = np.array([point["at"] for point in state["scene"]["points"]], dtype="<f8")
        revision = self.shown["revision"] if revision is None else revision
        return self.send([places.tobytes()], state=state, revision=revision)

    def move(self, index, to, **options):
        points = self.shown["state"]["scene"]["points"]
        points[index]["at"] = to
        return self.show({"points": points}, **options)

    def ask(self, buffers=(), **request):
        assert not self.send(buffers, request="id", revision=self.shown["revision"], **request)
        return self.shown["reply"]["value"]
