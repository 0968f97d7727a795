"""Kernels that die, notebooks that are saved, and the other places where widgets run."""

import json
import time

from lab import (
    SESSION,
    centre,
    close_notebook,
    command,
    downloaded,
    drag,
    press,
    served,
    settle,
    wait_for_kernel,
    watched_page,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect

import cloneviz as cv


def survives_a_drag(frame):
    before = weights_on_page(frame)["A"]
    x, y = centre(frame, "B")
    drag(frame, "A", (x - 25, y))
    return weights_on_page(frame)["A"] < before - 0.05


def test_the_advice_for_a_dead_kernel_brings_the_scene_back(notebook):
    page = notebook("cv.Explorer([(0, 0), (3, 0)])")
    frame = widget(page)
    press(frame, "Exact clone")
    settle(frame)
    page.evaluate(f"{SESSION}.restartKernel()")
    expect(frame.locator(".cv-advice")).to_contain_text("Run All Cells")
    expect(frame.locator(".cv-advice")).to_be_visible()
    frame.locator(".cv-selected").press("Shift+ArrowUp")
    assert cv.Scene.load(downloaded(frame, "Download scene")).points["A2"] == (0, 0.25)
    press(frame, "Copy scene")
    assert len(json.loads(frame.locator("textarea").input_value())["points"]) == 3

    wait_for_kernel(page)
    command(page, "notebook:run-all-cells")
    expect(page.locator(".cv-root[data-kernel=live]")).to_have_count(1)
    frame = widget(page)
    press(frame, "Restore")
    expect(frame.locator(".cv-selected")).to_have_attribute("aria-label", "A2 at 0, 0.25")


def test_a_saved_lesson_reopens_with_its_pictures(notebook):
    page = notebook("cv.Explorer()")
    widget(page)
    assert "Jupyter news" not in page.inner_text("body")
    command(page, "docmanager:save")
    close_notebook(page)
    again = notebook(name=page.name, run=False)
    expect(again.locator(".jp-RenderedImage img")).to_be_visible()
    assert "model not found" not in again.inner_text("body")


def test_notebook_7(notebook):
    page = notebook("cv.Explorer()", app="notebook")
    frame = widget(page)
    assert survives_a_drag(frame)
    for key in "mcdd":
        page.keyboard.press(key)
    expect(frame.locator(".cv-handle")).to_have_count(5)


def test_the_app_serves_the_playground_and_ends_a_visitors_kernel(chromium, tmp_path):
    def kernels():
        return list((tmp_path / "tmp").glob("voila_*/kernel-*.json"))

    sooner = [
        "--MappingKernelManager.cull_idle_timeout=4",
        "--MappingKernelManager.cull_interval=1",
    ]
    with served(["app", *sooner], tmp_path) as url:
        page = watched_page(chromium, url)
        frame = widget(page)
        assert "import cloneviz" not in page.inner_text("body")
        time.sleep(6)  # An idle visitor keeps their kernel.
        assert survives_a_drag(frame)
        page.get_by_text("Darts", exact=True).click()
        press(widget(page, 1), "Throw 30")
        expect(widget(page, 1).locator(".cv-title")).to_contain_text("40 darts")
        assert (page.errors, len(kernels())) == ([], 1)
        page.close()
        for _ in range(60):
            time.sleep(0.5 * len(kernels()))
        assert not kernels()
    assert "http://127.0.0.1" in (tmp_path / "server.log").read_text()
