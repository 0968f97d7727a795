import json
from pathlib import Path

import pytest
from lab import SESSION, centre, command, drag, python, served, settle, weights_on_page, widget
from playwright.sync_api import expect

import cloneviz as cv

THREE = "e = cv.Explorer([(0, 0), (3, 0), (3, 1.5)]); e"


def press(frame, name):
    frame.get_by_role("button", name=name, exact=True).click()


def downloaded(frame, name):
    with frame.page.expect_download() as download:
        press(frame, name)
    return Path(download.value.path())


def expect_points(frame, count):
    expect(frame.locator(".cv-pane").first.locator(".cv-handle")).to_have_count(count)
    settle(frame)


def agrees_with_g_r(frame, r=1):
    expected = cv.g_r(python(frame.page, "e.points"), r).to_series().to_dict()
    return weights_on_page(frame) == pytest.approx(expected, abs=1e-12)


def test_drag_clone_and_edit_with_the_mouse(notebook):
    page = notebook(THREE)
    frame = widget(page)
    (ax, y), (bx, _) = centre(frame, "A"), centre(frame, "B")
    drag(frame, "A", (ax + (bx - ax) * 2 / 3, y))
    assert python(page, "e.points['A']") == pytest.approx([2, 0], abs=0.02)
    press(frame, "Exact clone")
    expect_points(frame, 4)
    assert agrees_with_g_r(frame)
    shown = weights_on_page(frame)
    expect(frame.locator(".cv-total .cv-value")).to_have_text(f"{shown['A'] + shown['A2']:.3f}")

    page.mouse.move(ax + (bx - ax) * 2.5 / 3, y + 30)
    expect(frame.locator(".cv-tip")).to_have_text("Depth 3: 1/3 each to A, B, A2")

    # A click on the heap passes the selection on, so that the clone underneath can be dragged.
    page.mouse.click(*centre(frame, "A"))
    expect(frame.locator(".cv-name input")).to_have_value("A")
    drag(frame, "A", (ax, y))
    assert python(page, "e.points['A'][0] < 0.1 < e.points['A2'][0]")

    frame.locator(".cv-name input").fill("<img src=x> $a$")
    page.keyboard.press("Enter")
    expect(frame.locator(".cv-label").nth(1)).to_have_text("<img src=x> $a$")
    assert frame.locator("img").count() == 0

    press(frame, "10 clones")
    expect_points(frame, 14)
    frame.locator(".cv-radius .noUi-handle").press("ArrowRight")
    expect(frame.locator(".cv-radius .widget-readout")).to_have_text("1.05")
    page.wait_for_timeout(500)
    assert agrees_with_g_r(frame, r=1.05)
    press(frame, "Reset")
    expect_points(frame, 3)
    press(frame, "Undo")
    expect_points(frame, 14)


def test_keyboard_touch_and_a_flood_of_moves(notebook):
    page = notebook(THREE, width=820, has_touch=True)
    frame = widget(page)
    frame.get_by_role("button", name="Fit").focus()
    for key in ["Tab", "Tab", "Shift+ArrowLeft", "Shift+ArrowLeft", "ArrowUp", "c"]:
        page.keyboard.press(key)
    expect_points(frame, 4)
    assert python(page, "[e.points['B'], e.points['B2']]") == [[2.5, 0.05]] * 2
    page.keyboard.press("Delete")
    expect_points(frame, 3)
    assert page.locator(".jp-Cell").count() == 2  # JupyterLab took none of the keys.

    (x, y), touch = centre(frame, "A"), page.context.new_cdp_session(page)
    for kind, points in [("Start", [0]), ("Move", [30]), ("Move", [60]), ("End", [])]:
        fingers = [{"x": x + dx, "y": y} for dx in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    settle(frame)
    assert centre(frame, "A") == pytest.approx((x + 60, y), abs=2)

    before = python(page, "e._received")
    page.mouse.move(*centre(frame, "A"))
    page.mouse.down()
    frame.locator(".cv-stage svg").evaluate(
        """(svg, [x, y]) => { for (let k = 1; k <= 500; k++) svg.dispatchEvent(
            new PointerEvent("pointermove", {pointerId: 1, clientX: x + k / 5, clientY: y})) }""",
        [x, y],
    )
    assert centre(frame, "A") == pytest.approx((x + 100, y), abs=2)
    page.mouse.up()
    settle(frame)
    assert python(page, "e._received") - before <= 3
    assert centre(frame, "A") == pytest.approx((x + 100, y), abs=2)
    assert agrees_with_g_r(frame)


def test_dragging_breaks_voronoi_and_not_g_r(notebook):
    page = notebook(
        "e = cv.Explorer([(1, 2), (3, 3.2), (5, 1)], rules=['voronoi', 'g_r'],"
        " box=[(0, 0), (6, 4)], axioms=True); e",
        "cv.Explorer.ready('circling_clone')",
        height=2400,
    )
    frame = widget(page)

    def statuses(key):
        settle(frame)
        cells = frame.locator(f"[data-axiom={key}] [data-status]")
        return [cell.get_attribute("data-status") for cell in cells.all()]

    assert statuses("clone_fairness") == ["idle", "idle"]
    home, (x, y) = centre(frame, "B", pane=1), centre(frame, "A")
    drag(frame, "B", (x + 12, y))
    assert statuses("clone_fairness") == statuses("continuity") == ["broken", "holds"]
    for key in ("positivity", "symmetry", "locality"):
        assert statuses(key)[1] != "broken"
    expect(frame.locator("[data-axiom=clone_fairness] td").nth(1)).to_contain_text("✗ broken")
    expect(frame.locator(".cv-pane").first.locator(".cv-offending[data-label=B]")).to_be_visible()
    expected = cv.voronoi(python(page, "e.points"), [(0, 0), (6, 4)]).to_series().to_dict()
    assert weights_on_page(frame) == pytest.approx(expected)
    drag(frame, "B", home, pane=1)
    assert statuses("continuity") == ["holds", "holds"]

    story = widget(page, 1)
    expect(story.locator(".cv-caption")).to_contain_text("δ = 0.300")
    story.locator(".widget-play button").first.click()
    expect(story.locator(".cv-caption")).to_contain_text("δ = 0.1")


def test_a_scene_outlives_bad_input_and_its_kernel(notebook, tmp_path):
    page = notebook(THREE)
    frame = widget(page)
    before = weights_on_page(frame)
    press(frame, "Paste")
    frame.locator("textarea").fill('{"format": "cloneviz.scene", "version": 1, "points": [7]}')
    press(frame, "Open this scene")
    expect(frame.get_by_role("alert")).to_contain_text("damaged")
    assert weights_on_page(frame) == before
    assert b"<svg" in downloaded(frame, "SVG").read_bytes()
    assert downloaded(frame, "PNG").read_bytes().startswith(b"\x89PNG")

    page.evaluate(
        f"void {SESSION}.session.kernel.requestExecute({{code: 'import time; time.sleep(6)'}})"
    )
    expect(frame.locator(".cv-status")).to_contain_text("busy")
    page.evaluate(f"{SESSION}.restartKernel()")
    expect(frame.locator(".cv-status")).to_contain_text("kernel is gone")
    frame.locator(".cv-handle[data-label=A]").press("Shift+ArrowUp")
    assert cv.Scene.load(downloaded(frame, "Download")).points["A"] == (0, 0.25)
    press(frame, "Copy")
    text = frame.locator("textarea").input_value()
    assert json.loads(text)["version"] == 1

    command(page, "notebook:run-all-cells")
    expect(page.locator(".cv-root[data-kernel=live]")).to_have_count(1)
    frame = widget(page)
    press(frame, "Paste")
    frame.locator("textarea").fill(text)
    press(frame, "Open this scene")
    expect(frame.locator(".cv-handle[data-label=A]")).to_have_attribute(
        "aria-label", "A at 0, 0.25"
    )

    page.evaluate(f"{SESSION}.shutdown()")
    expect(frame.locator(".cv-status")).to_contain_text("kernel is gone")


def test_darts_and_the_leaderboard_on_one_page(notebook, tmp_path):
    page = notebook(
        "d = cv.Darts(throws=0); d", "b = cv.LeaderboardExplorer('bbh'); b", height=2200
    )
    darts = widget(page)
    press(darts, "Throw 1,000")
    expect(darts.locator(".cv-title")).to_contain_text("1,000 darts")
    expect(darts.locator(".cv-change").first).to_contain_text(
        f"◆ {python(page, 'd.estimate[0]'):.3f}"
    )

    board = widget(page, 1)
    board.locator(".cv-copies .widget-readout").fill("30")
    page.keyboard.press("Enter")
    expect(board.locator(".cv-attack")).to_contain_text("With 30 copies")
    climbs = board.locator(".cv-card").evaluate_all(
        "cs => cs.map(c => c.dataset.before - c.dataset.after)"
    )
    assert climbs[0] > climbs[1]

    file = tmp_path / "scores.csv"
    file.write_text("model,a,b\nx,1,2\ny,oops,3\nz,2,1\n")
    board.locator("input[type=file]").set_input_files(file)
    expect(board.get_by_role("alert")).to_contain_text("Line 3, column 'a'")
    expect(board.locator(".cv-attack")).to_contain_text("With 30 copies")
    file.write_bytes(b"1," * 5_000_000)
    board.locator("input[type=file]").set_input_files(file)
    expect(board.get_by_role("alert")).to_contain_text("up to 8 MB")
    file.write_text("model;<b>a</b>;b\n=1+1;9,5;2\n<img src=x>;3;3\nz;2;1\n")
    board.locator("input[type=file]").set_input_files(file)
    expect(board.locator(".cv-weighted span")).to_have_text(["=1+1", "<img src=x>", "z"])
    assert board.locator("img").count() == 0
    assert "\n'=1+1," in downloaded(board, "Download ranking").read_text(encoding="utf-8")
    assert cv.Weights.load(downloaded(board, "Download weights")).labels == ("<b>a</b>", "b")


def test_the_app_serves_the_playground_without_code(chromium, tmp_path):
    with served(["app"], tmp_path) as url:
        page = chromium.new_page()
        page.goto(url)
        frame = widget(page)
        press(frame, "Near clone")
        expect_points(frame, 5)
        expect(frame.locator(".cv-root")).to_have_attribute("data-kernel", "live")
        assert "import cloneviz" not in page.inner_text("body")
        page.close()
    assert "http://127.0.0.1" in (tmp_path / "server.log").read_text()
