import json

import numpy as np
import pytest
from helpers import close

import cloneviz as cv


def frames_of(explorer):
    return json.loads(explorer._setup)["stories"]["story"]["frames"]


def test_a_story_is_asked_once_for_each_position_and_keeps_its_colours():
    asked = []

    def closing(t):
        asked.append(t)
        return {"A": (0, 0), "B": (3 - 3 * t, 0), "C": (6, 0)} | ({"D": (6, 0)} if t > 0.5 else {})

    explorer = cv.Explorer.story(closing, rules=["voronoi", "g_r"], reading=lambda t: round(t, 1))
    explorer.save_html("story.html")
    assert asked == [k / 60 for k in range(61)]
    first, *_, last = frames_of(explorer)
    assert [point[:3] for point in last["points"]] == [
        [0, "A", 0],
        [1, "B", 1],
        [2, "C", 2],
        [3, "D", 2],
    ]
    assert (last["box"], last["reading"]) == (first["box"], "1.0")


def test_a_story_of_scenes_may_change_r_and_use_ones_own_rule():
    def by_place(points):
        return points[:, 0] / points.sum()

    explorer = cv.Explorer.story(lambda t: cv.Scene([1, 3], r=1 + t, rules=by_place), axioms=True)
    assert [frame["r"] for frame in frames_of(explorer)[::30]] == [1, 1.5, 2]
    close(explorer.weights, [0.25, 0.75])
    assert explorer.scene.axioms


@pytest.mark.parametrize(
    ("scene_at", "cause"),
    [
        ([0, 1], "a function of t"),
        (lambda t: [0, np.nan if t == 0.5 else 1], r"scene_at\(0.5\) did not give a scene"),
        (lambda t: cv.Scene([0, 1], norm=1 if t else 2), "keeps its rules and its norm"),
        (lambda t: np.eye(130), "coordinates in all the scenes"),
    ],
)
def test_a_bad_story_is_refused_with_its_cause(scene_at, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cv.Explorer.story(scene_at)
