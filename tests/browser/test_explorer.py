"""The Explorer's controls, in JupyterLab as it comes, on a laptop's screen."""

import itertools

import pytest
from lab import (
    TABLET,
    centre,
    downloaded,
    drag,
    is_in_sight,
    points_on_page,
    press,
    python,
    settle,
    shows,
    swipe,
    type_into,
    watched_page,
    weights_on_page,
    widget,
)
from matplotlib.image import imread
from playwright.sync_api import expect
from scipy.stats import beta

import cloneviz as cv

FOUR = "e = cv.Explorer([(0, 0), (3, 0), (3, 1.5), (5, 1)]); e"
NAME = "Name of the selected point"


def expect_points(frame, count):
    expect(frame.locator(".cv-pane").first.locator(".cv-handle")).to_have_count(count)
    settle(frame)


def agrees_with_g_r(frame):
    points, r = python(frame.page, "[e.points, e.scene.r]")
    return weights_on_page(frame) == pytest.approx(dict(cv.g_r(points, r).to_series()), abs=1e-12)


def pull(slider, *shares):
    box, mouse = slider.bounding_box(), slider.page.mouse
    for k, share in enumerate(shares):
        mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if k == 0:
            mouse.down()
    mouse.up()


def test_the_mouse_and_the_toolbar(notebook):
    page = notebook(FOUR)
    frame = widget(page)
    (ax, y), (bx, _) = centre(frame, "A"), centre(frame, "B")
    drag(frame, "A", (ax + (bx - ax) * 2 / 3, y))
    assert python(page, "e.points['A']") == pytest.approx([2, 0], abs=0.02)
    press(frame, "Exact clone")
    expect_points(frame, 5)
    assert agrees_with_g_r(frame)
    page.mouse.move(ax + (bx - ax) * 2.5 / 3, y + 30)
    expect(frame.locator(".cv-tip")).to_have_text("Depth 3: 1/3 each to A, B, A2")

    # A click on the heap passes the selection on, so that the clone underneath can be dragged.
    page.mouse.click(*centre(frame, "A"))
    expect(frame.get_by_label(NAME)).to_have_value("A")
    drag(frame, "A", (ax, y))
    assert python(page, "e.points['A'][0] < 0.1 < e.points['A2'][0]")
    type_into(frame, NAME, "<img src=x> $a$")
    expect(frame.locator(".cv-label").nth(1)).to_have_text("<img src=x> $a$")
    assert frame.locator("img").count() == 0

    for button, count in [
        ("Near clone", 6),
        ("10 clones", 16),
        ("Delete", 15),
        ("Add point", 16),
        ("Reset", 4),
        ("Undo", 16),
        ("Fit", 16),
        ("Reset", 4),
    ]:
        press(frame, button)
        expect_points(frame, count)
    page.mouse.dblclick(ax, y - 120)
    expect_points(frame, 5)

    for text in ("1.23", "10", "0.72"):
        type_into(frame, "Value of r", text)
        assert python(page, "e.scene.r") == float(text)
    slider, radii = frame.get_by_label("r", exact=True), []
    for shares in [(0.5, 0.55, 0.6), (0.6, 0.4, 0.3)]:
        pull(slider, *shares)
        settle(frame)
        radii.append(python(page, "e.scene.r"))
    assert radii[0] > 1 > radii[1]
    for r in (radii[0], 0.72):
        press(frame, "Undo")
        expect(frame.get_by_label("Value of r")).to_have_value(str(r))
    assert agrees_with_g_r(frame)


def test_messages_appear_beside_their_cause_and_shift_nothing(notebook):
    frame = widget(notebook(FOUR))
    stage, alert = frame.locator(".cv-stage").bounding_box(), frame.get_by_role("alert")
    type_into(frame, "Value of r", "-1")
    expect(alert).to_contain_text("r must be positive")
    expect(frame.get_by_label("Value of r")).to_have_value("1")
    assert frame.locator(".cv-stage").bounding_box() == stage

    before = weights_on_page(frame)
    press(frame, "Paste")
    frame.locator("textarea").fill('{"format": "cloneviz.scene", "version": 1, "points": [7]}')
    press(frame, "Open this scene")
    expect(alert).to_contain_text("damaged")
    assert is_in_sight(alert)
    button = frame.get_by_role("button", name="Open this scene").bounding_box()
    assert 0 < alert.bounding_box()["y"] - button["y"] < 50
    assert weights_on_page(frame) == before
    press(frame, "Close")

    type_into(frame, "Value of r", "0.72")
    type_into(frame, NAME, "模型 " + "with a very long name " * 9)
    file = downloaded(frame, "Download")
    picture = downloaded(frame, "SVG").read_text(encoding="utf-8")
    assert [x for x in ("模型", "r = 0.72", "Local voting") if x not in picture] == []
    assert all(f"{weight:.3f}" in picture for weight in weights_on_page(frame).values())
    assert imread(downloaded(frame, "PNG"), "png").shape[1] > 2 * stage["width"]
    press(frame, "Reset")
    frame.locator("input[type=file]").set_input_files(file)
    expect(frame.get_by_label("Value of r")).to_have_value("0.72")
    assert frame.locator(".cv-stage").bounding_box() == stage


def test_slips_of_the_hand_do_no_harm(notebook):
    page = notebook(FOUR)
    frame = widget(page)
    frame.get_by_role("button", name="Delete").dblclick()
    expect_points(frame, 3)
    type_into(frame, NAME, "last")
    page.keyboard.press("Control+z")
    expect(frame.get_by_label(NAME)).to_have_value("D")
    before = points_on_page(frame)
    assert list(before) == list("BCD")

    press(frame, "Menu ▾")
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    expect(frame.get_by_role("button", name="Fit", exact=True)).to_be_focused()
    assert all(is_in_sight(item) for item in frame.locator(".cv-menu > *").all())
    press(frame, "Paste")
    press(frame, "Open this scene")
    expect(frame.get_by_role("alert")).to_contain_text("nothing to open")
    assert points_on_page(frame) == before


@pytest.mark.parametrize(
    ("name", "width"), [("高中世界历史" * 4 + "模型", 1366), ("high school world history", 1024)]
)
def test_an_exported_picture_holds_all_its_bars_and_numbers(chromium, name, width, tmp_path):
    cv.Explorer({name: (0, 0), "B": (1, 0)}, rules=["g_r", "voronoi"]).save_html("figure.html")
    page = watched_page(chromium, (tmp_path / "figure.html").as_uri(), (width - 300, 657))
    frame = widget(page)
    press(frame, "Near clone")
    for panes in (2, 1):
        numbers = frame.locator(".cv-value").all_inner_texts()
        shown = chromium.new_page()
        shown.set_content(downloaded(frame, "SVG").read_text(encoding="utf-8"))
        edge = shown.locator("svg").first.bounding_box()
        texts = shown.locator("body > svg > text")
        boxes = [text.bounding_box() for text in texts.all() if text.text_content().strip()]
        assert len(numbers) == 4 * panes
        assert set(numbers) <= set(texts.all_text_contents())
        assert all(box["x"] + box["width"] <= edge["x"] + edge["width"] for box in boxes)
        assert not any(overlap(a, b) for a, b in itertools.combinations(boxes, 2))
        shown.close()
        press(frame, "Menu ▾")
        frame.get_by_label("Compare with").select_option(label="nothing")
    page.close()


def overlap(a, b):
    across = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
    return across > 1 and abs(a["y"] - b["y"]) < 8


def test_keys_stay_in_the_widget_and_act_on_what_is_highlighted(notebook):
    page = notebook(FOUR)
    frame = widget(page)

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
        settle(frame)

    frame.locator(".cv-selected").focus()
    keys("]", "]")
    while page.evaluate("document.activeElement.textContent") != "10 clones":
        keys("Shift+Tab")
    expect(frame.get_by_label(NAME)).to_have_value("C")
    keys("Shift+ArrowLeft", "Shift+ArrowLeft", "ArrowUp", "c")
    assert python(page, "[e.points['C'], e.points['C2']]") == [[2.5, 1.55]] * 2
    frame.locator(".cv-selected").focus()
    keys("Delete", "[", "Delete", "Control+z", "d", "d", "m", "x")
    assert list(python(page, "e.points")) == list("ABCD")

    frame.get_by_label("Rule", exact=True).focus()
    keys("ArrowDown", "m")
    assert python(page, "e.scene.rules[0].name") == "f_nu"
    frame.get_by_label("ν").first.select_option(label="ν: large radii")
    type_into(frame, "Value of α", "2")
    assert python(page, "[e.scene.rules[0].nu, e.scene.r]") == [[4, 1], 2]
    assert shows(frame, cv.f_nu, 2, beta(4, 1, scale=2))
    assert page.locator(".jp-CodeCell").count() == 2


def test_a_finger_and_a_flood_of_moves(notebook):
    page = notebook(FOUR, size=TABLET, has_touch=True)
    page.evaluate("jupyterapp.shell.collapseLeft()")
    frame = widget(page)
    x, y = centre(frame, "A")
    swipe(page, (x, y), (60, 0))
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
    assert agrees_with_g_r(frame)

    press(frame, "Menu ▾")
    frame.get_by_label("Compare with").select_option(label="Uniform")
    for count in (14, 24):
        press(frame, "10 clones")
        expect_points(frame, count)
    assert all(is_in_sight(row) for row in frame.locator(".cv-row").all())
    assert frame.locator(".cv-total").count() == 2


def test_dragging_breaks_voronoi_and_not_g_r(notebook):
    page = notebook(
        "e = cv.Explorer([(1, 2), (3, 3.2), (5, 1)], rules=['voronoi', 'g_r'],"
        " box=[(0, 0), (6, 4)]); e"
    )
    frame = widget(page)
    press(frame, "Axioms")

    def statuses(key):
        marks = frame.locator(f"[data-axiom={key}] [data-status]")
        expect(marks).to_have_count(2)
        settle(frame)
        return [mark.get_attribute("data-status") for mark in marks.all()]

    def gap():
        return float(frame.locator(".cv-details").first.get_attribute("data-gap"))

    assert statuses("clone_fairness") == statuses("continuity") == ["broken", "holds"]
    assert statuses("symmetry") == ["idle", "idle"]
    frame.locator("[data-axiom=clone_fairness]").click()
    home, (x, y), before = centre(frame, "B", pane=1), centre(frame, "A"), gap()
    drag(frame, "B", (x + 12, y))
    assert statuses("clone_fairness") == ["broken", "holds"] and abs(gap() - before) > 0.01
    expect(frame.locator(".cv-details").first).to_contain_text("✗ broken. B closes in on A.")
    expect(frame.locator(".cv-pane").first.locator(".cv-offending[data-label=B]")).to_be_visible()
    drag(frame, "B", home, pane=1)

    frame.get_by_label("The box's upper right corner").hover()
    page.mouse.down()
    page.mouse.move(x, y, steps=4)  # Further than the points allow.
    page.mouse.up()
    frame.get_by_label("The box's lower left corner").press("Shift+ArrowRight")
    frame.get_by_label("The box", exact=True).press("ArrowUp")
    settle(frame)
    points, box = python(page, "[e.points, e.scene.box]")
    assert [*box[0], *box[1]] == pytest.approx([0.25, 0.05, 5, points["B"][1] + 0.05])
    assert weights_on_page(frame) == pytest.approx(dict(cv.voronoi(points, box).to_series()))


def test_a_ready_scene_plays_with_cause_and_effect_in_sight(notebook):
    frame = widget(notebook("cv.Explorer.ready('circling_clone')"))
    caption = frame.locator(".cv-caption")
    expect(caption).to_contain_text("δ = 0.300")
    press(frame, "Play")
    expect(caption).to_contain_text("δ = 0.1")
    press(frame, "Pause")  # This comes first, since a slow machine would let the story end.
    for part in frame.locator(".cv-player button, .cv-row, .cv-details b").all():
        assert is_in_sight(part)
    press(frame, "Menu ▾")
    frame.get_by_label("Ready scene", exact=True).select_option("flood")
    expect(caption).to_contain_text("4 clones")
    frame.get_by_label("Position in the ready scene").press("End")
    expect(caption).to_contain_text("20 clones")
    assert all(is_in_sight(row) for row in frame.locator(".cv-row, .cv-details b").all())
    assert frame.bounding_box()["height"] <= 536
    for _ in range(2):
        press(frame, "Undo")
    expect(caption).to_contain_text("A clone circles its twin")
    expect_points(frame, 3)


def test_darts(notebook):
    page = notebook("d = cv.Darts(throws=0); d")
    frame = widget(page)
    for button in ("Throw once", "Throw 30", "Throw 1,000"):
        press(frame, button)
    expect(frame.locator(".cv-title")).to_contain_text("1,031 darts")
    estimate = python(page, "d.estimate[1]")
    expect(frame.locator(".cv-estimated").nth(1)).to_contain_text(f"◆ {estimate:.3f}")
    width = frame.locator(".cv-whisker").nth(1).bounding_box()["width"]
    for _ in range(15):
        press(frame, "Throw 1,000")
    assert 2 < frame.locator(".cv-whisker").nth(1).bounding_box()["width"] < width / 3
    press(frame, "Clear darts")
    expect(frame.locator(".cv-title")).to_contain_text("from 0 darts")
    press(frame, "Throw once")
    expect(frame.locator(".cv-title")).to_contain_text("from 1 dart in")


def test_the_menu_attacks_the_selected_point_in_one_step_to_undo(lab):
    frame = widget(lab.open("e = cv.Explorer([(0, 0), (1, 0), (4, 0)]); e"))
    press(frame, "Worst attack")
    expect(frame.locator(".cv-notice")).to_contain_text(
        "of A. They take its family from", timeout=30_000
    )
    attack = cv.worst_attack([(0, 0), (1, 0), (4, 0)], 0, copies=5, within=0.25, r=1)
    family = [weight for label, weight in weights_on_page(frame).items() if label[0] == "A"]
    assert len(family) == 6 and sum(family) == pytest.approx(attack.after, abs=1e-9)
    expect(frame.locator(".cv-notice")).to_contain_text(f"more than {attack.bound:.3f}")
    press(frame, "Undo")
    expect_points(frame, 3)


def test_two_explorers_share_a_row(notebook):
    page = notebook("import ipywidgets; ipywidgets.HBox([cv.Explorer(), cv.Explorer()])")
    assert all(widget(page, k).bounding_box()["width"] > 400 for k in range(2))


def test_undo_redo_and_the_menu(offline):
    cv.Explorer([(0, 0), (3, 0)]).save_html("figure.html")
    frame = widget(offline("figure.html"))
    press(frame, "Exact clone")
    frame.locator(".cv-root").dispatch_event("keydown", {"key": "Z", "ctrlKey": True})  # Caps Lock.
    expect_points(frame, 2)
    press(frame, "Redo")
    expect_points(frame, 3)
    press(frame, "Menu ▾")
    frame.page.mouse.click(5, 600)
    expect(frame.locator(".cv-menu")).to_be_hidden()

    cv.Explorer([(0, 0), (3, 0)], controls="r").save_html("fixed.html")
    frame = widget(offline("fixed.html"))
    frame.locator(".cv-stage").dblclick(position={"x": 30, "y": 30})
    expect_points(frame, 2)


def test_equally_distant_points_follow_the_shape_when_the_box_has_moved(offline):
    cv.Explorer.ready("squares").save_html("figure.html")
    frame = widget(offline("figure.html"))
    press(frame, "Menu ▾")
    frame.get_by_label("Compare with").select_option(label="Voronoi")
    frame.get_by_label("The box", exact=True).press("ArrowUp")
    frame.get_by_label("Shape of the balls").first.select_option(label="discs")
    assert list(weights_on_page(frame).values()) == pytest.approx([1 / 3] * 3)
    frame.locator(".cv-selected").first.press("ArrowUp")
    expect(frame.locator(".cv-caption")).not_to_contain_text("equally far apart")
