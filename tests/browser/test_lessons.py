"""The lessons as a student meets them."""

import pytest
from lab import close_notebook, command, is_in_sight, press, settle, widget
from playwright.sync_api import expect

from cloneviz.course.figures import FIGURES

SCROLLED = "document.querySelector('.jp-WindowedPanel-outer').scrollTop"


@pytest.mark.parametrize("host", [{}, {"app": "notebook"}], ids=["lab", "notebook"])
def test_run_all_leaves_the_pills_on_the_first_screen(notebook, host):
    page = notebook(name="00-start.ipynb", **host)
    expect(page.locator(".cv-frame")).to_have_count(5)
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("This lesson is live")
    page.wait_for_timeout(1000)  # For any scrolling that is still to come.
    frame = page.locator(".cv-frame").first
    assert page.evaluate(SCROLLED) == 0
    assert is_in_sight(frame.locator("svg").last)
    for _ in range(8):
        press(frame, "Add a shade")
    expect(frame).to_contain_text("Rigged!")


def test_a_guess_comes_before_its_answer_and_a_saved_page_still_asks(notebook):
    page = notebook("cv.course.start()", 'cv.course.predict("poetry-copies")')
    reason = page.get_by_text("each copy wins back 12")
    expect(page.get_by_role("button", name="No number will do")).to_be_visible()
    expect(reason).to_have_count(0)
    page.get_by_role("button", name="5", exact=True).click()
    expect(page.get_by_text("Your guess:")).to_contain_text("5. The answer: 3.")
    command(page, "docmanager:save")
    close_notebook(page)
    again = notebook(name=page.name, run=False)
    expect(again.get_by_text("Choose Run ▸ Run All Cells.")).to_be_visible()
    reason = again.get_by_text("each copy wins back 12")
    assert not is_in_sight(reason.locator("b"))
    again.get_by_text("The answer, once you have chosen").click()
    assert is_in_sight(reason.locator("b"))


@pytest.mark.parametrize(
    ("name", "count", "most"),
    [("00-start.ipynb", 3, 536 - 90), ("03-axioms-and-voronoi.ipynb", 6, 536)],
)
def test_an_explorer_fits_the_screen_and_the_first_ones_leave_room_for_their_text(
    notebook, name, count, most
):
    page = notebook(name=name)
    figures = page.locator(".cv-scene")
    expect(figures).to_have_count(count)
    assert max(figures.evaluate_all("all => all.map(x => x.offsetHeight)")) <= most


def test_every_figure_fits_the_screen_at_every_step(notebook):
    page = notebook(*(f"cv.course.figure({name!r})" for name in FIGURES))
    is_clipped = "node => node.scrollHeight > node.clientHeight + 1"
    for k, (name, design) in enumerate(FIGURES.items()):
        frame = widget(page, k)
        height = frame.bounding_box()["height"]
        for _ in design.sliders["step"].options[1:] if "step" in design.sliders else [1]:
            frame.locator("input[type=range], .cv-grip").first.press("ArrowRight")
            settle(frame)
            assert frame.bounding_box()["height"] == pytest.approx(height, abs=0.1), name
            parts = frame.locator(".cv-telling, .cv-listing").all()
            assert not any(part.evaluate(is_clipped) for part in parts), name
        assert height <= 536


def test_the_gap_closes_as_y_is_dragged_onto_x(notebook):
    frame = widget(notebook('cv.course.figure("crescents")'))
    frame.locator(".cv-grip circle").nth(1).hover()
    frame.page.mouse.down()
    frame.page.mouse.move(0, 300, steps=5)
    frame.page.mouse.up()
    expect(frame).to_contain_text("differ by 0.000")
    frame.page.keyboard.press("Shift+ArrowRight")
    expect(frame).to_contain_text("c = 0.149 of a disc")
    press(frame, "Reset")
    expect(frame).to_contain_text("c = 0.376 of a disc")


def test_a_progress_bar_leaves_nothing_behind(notebook):
    page = notebook(
        "import os, time\nfrom cloneviz.messages import progress_bar\n"
        "os.environ.pop('TQDM_DISABLE', None)\n"
        "with progress_bar('toiling', 30) as bar:\n"
        "    for _ in range(30):\n        time.sleep(0.1)\n        bar.update()\n"
        "print('done')",
        run=False,
    )
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")  # No waiting.
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs.first).to_contain_text("toiling")
    expect(outputs.last).to_have_text("done")
    assert outputs.first.inner_text().strip() in ("", "done")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
