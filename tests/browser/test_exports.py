"""Figures in pages that have no kernel behind them. No request leaves the browser."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import anywidget
import pytest
from ipywidgets.embed import dependency_state, embed_minimal_html
from lab import (
    centre,
    downloaded,
    drag,
    points_on_page,
    press,
    settle,
    shows,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect

import cloneviz as cv

ROOT = Path(__file__).parents[2]
# These pages ask other hosts for their scripts. We hand them the same scripts from the disk.
SCRIPTS = {
    "/require": ROOT / "node_modules/requirejs/require.js",
    "/html-manager": ROOT / "node_modules/@jupyter-widgets/html-manager/dist/embed-amd.js",
    "/anywidget@": Path(anywidget.__file__).parent / "nbextension/index.js",
}
HOSTILE = "</script><img src=x onerror=alert(1)> $& FIGURE"


@pytest.fixture
def with_scripts(chromium):
    if not all(path.exists() for path in SCRIPTS.values()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run npm install first.")
    page = chromium.new_page(viewport={"width": 1366, "height": 657})

    def answer(route):
        found = [path for part, path in SCRIPTS.items() if part in route.request.url]
        return route.fulfill(path=found[0]) if found else route.abort()

    def open_file(path):
        # Our copy of require.js is another release than the one whose checksum the page holds.
        text = re.sub(r' integrity=".*?"| crossorigin="anonymous"', "", Path(path).read_text())
        Path(path).write_text(text)
        page.goto(Path(path).resolve().as_uri())
        return page

    page.route(re.compile("^https?:"), answer)
    yield open_file
    page.close()


def verdicts(frame):
    settle(frame)
    return frame.locator(".cv-details").evaluate_all("all => all.map(x => x.dataset.status)")


def test_a_saved_figure_can_be_edited_and_saved_again(offline):
    cv.Explorer({HOSTILE: (0, 0), "B": (3, 0), "C": (3, 1)}).save_html("figure.html")
    assert Path("figure.html").stat().st_size < 400_000
    frame = widget(offline("figure.html"))
    x, y = centre(frame, "B")
    drag(frame, "C", (x - 60, y))
    for button in ("Near clone", "Near clone", "Delete", "Undo"):
        press(frame, button)
    frame.get_by_label("Value of r").fill("1.5")
    press(frame, "Menu ▾")
    frame.get_by_label("Compare with").select_option(label="Voronoi")
    box, points = cv.Scene.load(downloaded(frame, "Download")).box, points_on_page(frame)
    assert list(points) == [HOSTILE, "B", "C", "C2", "C3"]

    downloaded(frame, "Save as HTML").rename("again.html")
    for shown in (frame, widget(offline("again.html"))):
        assert points_on_page(shown) == points
        assert shows(shown, cv.g_r, 1.5)
        assert shows(shown, cv.voronoi, box, pane=1)
        assert shown.page.locator("img").count() == 0

    frame.page.reload()
    press(widget(frame.page), "Restore")
    assert points_on_page(frame) == points


def test_the_menu_saves_a_ready_scene_that_goes_on_judging(notebook, offline):
    live = widget(notebook("cv.Explorer.ready('off_centre_pair', axioms='symmetry')"))
    downloaded(live, "Save as HTML").rename("figure.html")
    frame = widget(offline("figure.html"))
    press(frame, "Play")
    expect(frame.locator(".cv-caption")).not_to_contain_text("1.20 off centre")
    press(frame, "Pause")
    assert verdicts(frame) == ["broken", "holds"]
    frame.get_by_label("Position in the ready scene").press("End")
    assert verdicts(frame) == ["holds", "holds"]
    frame.locator(".cv-selected").first.press("ArrowLeft")
    assert verdicts(frame) == ["broken", "holds"]
    press(frame, "Undo")
    assert verdicts(frame) == ["holds", "holds"]


@pytest.mark.parametrize(("allowed", "is_live"), [("'unsafe-inline'", True), ("'none'", False)])
def test_a_strict_page_shows_the_figure_or_else_its_picture(offline, allowed, is_live):
    cv.Explorer().save_html("figure.html")
    policy = f'<head><meta http-equiv="Content-Security-Policy" content="script-src {allowed}">'
    file = Path("figure.html")
    file.write_text(file.read_text(encoding="utf-8").replace("<head>", policy), encoding="utf-8")
    page = offline(file)
    expect(page.locator(".cv-handle")).to_have_count(4 * is_live)
    for stand_in in (page.locator("img"), page.get_by_text("This is a still picture")):
        expect(stand_in).to_be_visible(visible=not is_live)
    page.errors = [error for error in page.errors if is_live or "Security Policy" not in error]


def test_the_keys_keep_their_focus_in_a_shadow_root(offline):
    cv.Explorer([(0, 0), (3, 0)]).save_html("figure.html")
    page = offline("figure.html")
    widget(page).evaluate("""frame => {
        const host = document.body.appendChild(document.createElement("div"));
        const styles = [...document.querySelectorAll("style")].map(x => x.cloneNode(true));
        host.attachShadow({mode: "open"}).append(...styles, frame);
    }""")
    page.locator(".cv-selected").focus()
    for key in ("c", "Delete", "Shift+ArrowUp"):
        page.keyboard.press(key)
    assert points_on_page(widget(page)) == {"A": [0, 0], "B": [3, 0.25]}


def test_a_view_that_renders_before_its_first_state_waits_for_it(offline):
    explorer = cv.Explorer([(0, 0), (1, 0), (5, 0)])
    Path("empty.html").write_text("<!doctype html><link rel=icon href=data:,><main></main>")
    page = offline("empty.html")
    page.add_style_tag(content=explorer._css)
    page.evaluate(
        """async (script) => {
            const [traits, listeners] = [{_shown: "{}", _setup: "{}"}, new Set()];
            const model = {
                get: (name) => traits[name],
                on: (_, listener) => listeners.add(listener),
                off: (_, listener) => listeners.delete(listener),
                send() {},
            };
            window.arrive = (state) => {
                Object.assign(traits, state);
                for (const listener of listeners) listener();
            };
            const blob = new Blob([script], {type: "text/javascript"});
            const module = await import(URL.createObjectURL(blob));
            module.default.render({model, el: document.querySelector("main")});
        }""",
        explorer._esm,
    )
    page.wait_for_timeout(500)
    assert page.locator(".cv-frame").count() == 0
    page.evaluate("state => arrive(state)", explorer.get_state(["_shown", "_setup"]))
    assert shows(widget(page), cv.g_r, 1)


def test_embed_minimal_html(with_scripts):
    views = [cv.Explorer(), cv.Explorer.ready("dummy_dimension", axioms="invariance")]
    embed_minimal_html("page.html", views, state=dependency_state(views))
    page = with_scripts("page.html")
    frame = widget(page)
    press(frame, "Near clone")
    assert shows(frame, cv.g_r, 1)
    assert frame.locator(".cv-stage").bounding_box()["height"] > 200  # The styles came along.

    frame = widget(page, 1)
    frame.get_by_label("Position in the ready scene").press("End")
    padded = {label: [*at, *[0] * 20] for label, at in points_on_page(frame).items()}
    assert weights_on_page(frame) == pytest.approx(dict(cv.g_r(padded, 1).to_series()), abs=1e-9)
    assert verdicts(frame) == ["broken", "holds"]


def test_nbconvert_gives_a_lesson_that_works_and_claims_no_kernel(with_scripts):
    lesson = json.loads((ROOT / "notebooks/00-start.ipynb").read_text(encoding="utf-8"))
    lesson["cells"][17]["source"] = "cv.Explorer.ready('off_centre_pair', axioms='symmetry')"
    Path("lesson.ipynb").write_text(json.dumps(lesson))
    convert = [sys.executable, "-m", "nbconvert", "--execute", "--to", "html", "lesson.ipynb"]
    subprocess.run(convert, check=True, capture_output=True)
    page = with_scripts("lesson.html")
    expect(page.get_by_text("This page has no Python behind it")).to_be_visible()
    expect(page.locator(".cv-root[data-kernel=absent]")).to_have_count(5)

    pills, explorer, ready = (widget(page, k) for k in (0, 3, 4))
    for _ in range(8):
        press(pills, "Add a shade")
    expect(pills).to_contain_text("Rigged!")
    press(explorer, "Exact clone")
    assert shows(explorer, cv.g_r, 1)
    ready.get_by_label("Position in the ready scene").press("End")
    assert verdicts(ready) == ["holds", "holds"]
    page.locator(".cv-prediction button").first.click()
    expect(page.get_by_text("Your guess:")).to_be_visible()
    assert "is live" not in page.inner_text("body")
