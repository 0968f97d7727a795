import pytest

import cloneviz as cv


def test_a_scene_is_frozen_and_replace_checks():
    scene = cv.Scene([(0, 0), (1, 0)])
    with pytest.raises(AttributeError):
        scene.r = -5
    for change, message in [
        ({"r": -5}, "positive"),
        ({"radius": 2}, "one of"),
        ({"box": [(0.5, -1), (2, 1)]}, "outside"),
    ]:
        with pytest.raises(ValueError, match=message):
            scene.replace(**change)
    assert scene.replace(r=2) == cv.Scene(scene.points, r=2, view=scene.view) != scene
    assert scene.replace(points={"x": (50, 0)}) == cv.Scene({"x": (50, 0)})


def test_long_names_leave_a_plotted_scene_its_size():
    def width(name):
        figure = cv.Scene({name: (0, 0), "B": (2, 1)}, rules=["g_r", "voronoi"]).plot()
        figure.draw_without_rendering()
        return figure.axes[0].get_window_extent().width

    assert width("a very long name " * 12) > 0.95 * width("A")
