"""The page owns the scene: kernels that are stopped, killed or restarted, and pages that reload."""

import math
import os
import shutil
import signal

import pytest
from lab import (
    SESSION,
    centre,
    close_notebook,
    command,
    downloaded,
    drag_without_waiting,
    points_on_page,
    press,
    python,
    settle,
    shows,
    stopped_kernel,
    wait_for_kernel,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect

import cloneviz as cv

NAME = "Name of the selected point"
PAIR = "cv.Explorer([(0, 0), (3, 0)])"


def run_all_again(page, figures):
    wait_for_kernel(page)
    page.locator(".cv-root").evaluate_all("all => all.forEach(x => { x.dataset.old = 1 })")
    command(page, "notebook:run-all-cells")
    expect(page.locator(".cv-scene:not([data-old])")).to_have_count(figures)


def test_lesson_0_goes_on_working_while_its_kernel_is_stopped(notebook):
    page = notebook(name="00-start.ipynb")
    expect(page.get_by_text("This lesson is live")).to_have_count(1)
    python(page, "[heard := [], playground.observe(heard.append, 'scene')]")
    page.wait_for_timeout(1000)  # Run All ends by scrolling back to the top, so we scroll after it.
    frame = widget(page, 4)
    with stopped_kernel(page):
        start, (x, y) = weights_on_page(frame), centre(frame, "B")
        drag_without_waiting(frame, "A", (x - 40, y))
        assert weights_on_page(frame)["A"] < start["A"] - 0.05
        assert shows(frame, cv.g_r, 1)
        dragged = points_on_page(frame)

        press(frame, "Near clone")
        assert shows(frame, cv.g_r, 1)
        press(frame, "Delete")
        assert points_on_page(frame) == dragged
        press(frame, "Undo")
        press(frame, "Exact clone")
        frame.get_by_label(NAME).fill("twin")
        page.keyboard.press("Enter")
        frame.locator(".cv-selected").press("ArrowUp")
        press(frame, "Undo")
        frame.locator(".cv-selected").press("ArrowLeft")
        points = points_on_page(frame)
        assert list(points) == ["A", "B", "C", "D", "A2", "twin"]
        assert math.dist(points["twin"], (points["A2"][0] - 0.05, points["A2"][1])) < 1e-12

        for shape, norm in [("diamonds", 1), ("squares", math.inf)]:
            frame.get_by_label("Shape of the balls").select_option(label=shape)
            assert shows(frame, cv.g_r, 1, norm=norm)
        press(frame, "Menu ▾")
        frame.get_by_label("Compare with").select_option(label="Voronoi")
        saved = cv.Scene.load(downloaded(frame, "Download"))
        assert shows(frame, cv.voronoi, saved.box, pane=1)
        frame.get_by_label("Second rule").select_option(label="Class-uniform")
        assert shows(frame, cv.class_uniform, 1, metric="chebyshev", pane=1)

    # This cell is queued at once, so it shows that no edit was still waiting in the page.
    assert python(page, "[playground.points, heard[-1].new.points]") == [points, points]


def test_a_scene_from_code_is_one_step_to_undo(notebook):
    page = notebook(f"e = {PAIR}; e", "e")
    first, second = widget(page, 1), widget(page)
    press(second, "Exact clone")
    python(page, "setattr(e, 'scene', cv.Scene([1, 2, 4, 8]))")
    expect(page.locator(".cv-handle")).to_have_count(8)
    press(first, "Undo")
    assert list(python(page, "e.points")) == list(points_on_page(second)) == ["A", "B", "A2"]


def test_the_largest_scene_fits_into_one_message(notebook):
    page = notebook(
        "import numpy as np",
        "e = cv.Explorer(np.random.default_rng(0).random((400, 2000)), rules='uniform'); e",
    )
    frame = widget(page)
    before = python(page, "e.points['A']")
    frame.locator(".cv-selected").press("ArrowUp")
    settle(frame)
    after = python(page, "e.points['A']")
    assert math.dist(before, after) == pytest.approx(0.05)  # A step along a principal axis.


def test_a_killed_kernel_leaves_the_weights_and_each_figure_gets_its_own_scene_back(notebook):
    page = notebook(PAIR, f"display({PAIR}, {PAIR})")
    frames = [widget(page, k) for k in range(3)]
    press(frames[2], "Exact clone")
    press(frames[2], "Axioms")
    os.kill(python(page, "__import__('os').getpid()"), signal.SIGKILL)
    page.get_by_role("dialog").get_by_role("button", name="Ok").click()
    frames[2].locator(".cv-selected").press("Shift+ArrowUp")
    assert shows(frames[2], cv.g_r, 1)
    expect(frames[2].locator(".cv-details")).to_contain_text("holds")
    built = points_on_page(frames[2])

    run_all_again(page, 3)
    assert [frame.get_by_text("Restore").is_visible() for frame in frames] == [False, False, True]
    press(frames[2], "Restore")
    assert points_on_page(frames[2]) == built
    press(frames[2], "Reset")
    assert list(points_on_page(frames[2])) == ["A", "B"]


def test_a_scene_outlives_saving_reloading_and_running_all(notebook):
    page = notebook(PAIR, size=(1366, 657))
    frame = widget(page)
    press(frame, "Near clone")
    built = points_on_page(frame)
    command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_text("it will offer to restore that")).to_be_visible()
    run_all_again(page, 1)
    # The reader ignores the offer and builds another scene. Neither of the two may be lost.
    press(widget(page), "10 clones")
    run_all_again(page, 1)
    press(widget(page), "Restore")
    assert len(points_on_page(frame)) == 12
    press(frame, "Restore")
    assert points_on_page(frame) == built
    expect(frame.get_by_text("Restore")).to_be_hidden()
    # Neither to undo a Restore nor to rename the notebook may lose them.
    press(frame, "Undo")
    press(frame, "Undo")
    page.evaluate("jupyterapp.shell.currentWidget.context.rename('renamed.ipynb')")
    run_all_again(page, 1)
    sizes = set()
    for _ in range(2):
        press(widget(page), "Restore")
        sizes.add(len(points_on_page(frame)))
    assert sizes == {3, 12}


def test_what_an_observer_changes_is_part_of_the_readers_edit(notebook):
    mirror = """
def mirror(change):
    place = (3, -e.points["A"][1])
    if e.points["B"] != place:
        e.move("B", place)
e.observe(mirror, "scene")"""
    page = notebook(f"e = {PAIR}; e", mirror)
    frame = widget(page)
    for _ in range(2):
        frame.locator(".cv-selected").press("Shift+ArrowUp")
        settle(frame)
    assert points_on_page(frame) == {"A": [0, 0.5], "B": [3, -0.5]}
    press(frame, "Undo")
    settle(frame)
    assert points_on_page(frame) == python(page, "e.points") == {"A": [0, 0.25], "B": [3, -0.25]}


def test_a_rule_that_loops_can_be_interrupted(notebook):
    loops = "def loops(points):\n    while len(points) > 2: pass\n    return cv.uniform(points)"
    page = notebook(loops, "e = cv.Explorer([0, 3], rules=loops); e")
    frame = widget(page)
    press(frame, "Exact clone")
    expect(frame.locator(".cv-note")).to_contain_text("which is busy")
    page.evaluate(f"{SESSION}.session.kernel.interrupt()")
    expect(frame.locator(".cv-note")).to_contain_text("which stopped before it had finished")
    press(frame, "Undo")
    settle(frame)
    assert weights_on_page(frame) == {"A": 0.5, "B": 0.5}


def test_a_rule_of_ones_own_gets_its_verdicts_and_its_map_from_python(notebook):
    page = notebook(
        "points, mine = [(0, 0), (0.5, 0), (4, 0)], lambda p: cv.cluster_average(p, 1)",
        "cv.Explorer(points, rules=mine, axioms='continuity', show='landscape')",
    )
    frame = widget(page)
    expect(frame.locator(".cv-details")).to_contain_text("broken", timeout=30_000)
    expect(frame.locator(".cv-band").first).to_be_visible(timeout=30_000)
    with stopped_kernel(page):
        press(frame, "Exact clone")
        expect(frame.locator(".cv-details")).to_contain_text("needs Python, which is busy")
        expect(frame.locator(".cv-tip")).to_have_text("This map needs Python, which is busy.")
        # The old bars would be wrong beside the new points.
        assert "0.250" not in downloaded(frame, "SVG").read_text(encoding="utf-8")
    expect(frame.locator(".cv-details")).to_contain_text("broken", timeout=30_000)


def test_no_edit_is_lost_to_an_attack_and_no_attack_to_a_restart(notebook):
    page = notebook(PAIR)
    frame = widget(page)
    with stopped_kernel(page):
        press(frame, "Worst attack")
        frame.locator(".cv-selected").press("Shift+ArrowUp")
    expect(frame.locator(".cv-handle")).to_have_count(7, timeout=30_000)
    built = points_on_page(frame)
    assert built["A"] == [0, 0.25] and math.dist(built["A"], built["A6"]) < 0.2501
    for _ in range(2):  # Reset must not delete what was restored.
        run_all_again(page, 1)
        press(widget(page), "Restore")
        assert points_on_page(frame) == built
        press(frame, "Reset")


def test_a_ready_scene_opens_while_the_kernel_is_stopped(notebook):
    page = notebook(f"e = {PAIR}; e")
    frame = widget(page)
    with stopped_kernel(page):
        press(frame, "Menu ▾")
        frame.get_by_label("Ready scene", exact=True).select_option("circling_clone")
        frame.locator(".cv-selected").first.press("ArrowUp")
        edited = points_on_page(frame)
    settle(frame)
    assert list(edited) == ["A", "B", "A2"]
    assert points_on_page(frame) == python(page, "e.points") == edited


def test_a_copy_of_the_notebook_offers_the_scene_of_the_original(notebook, lab):
    page = notebook(PAIR)
    press(widget(page), "10 clones")
    close_notebook(page)
    shutil.copy(lab.folder / page.name, lab.folder / "copy.ipynb")
    frame = widget(notebook(name="copy.ipynb"))
    press(frame, "Restore")
    assert len(points_on_page(frame)) == 12
