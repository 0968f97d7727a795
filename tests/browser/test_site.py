"""The site and the slides, from a disk and with the network blocked."""

import json
import re

import nbformat
import numpy as np
import pytest
from exporting import SHIPPED, lesson, on_slide, read, text
from helpers import DATA
from lab import (
    LAPTOP,
    PHONE,
    centre,
    drag,
    from_npm,
    is_in_sight,
    points_on_page,
    press,
    serious_barriers,
    shows,
    swipe,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect

import cloneviz as cv
from cloneviz import cli
from cloneviz.course.exercises import EXERCISES
from cloneviz.course.goals import Goal
from cloneviz.course.lessons import lessons_folder

LESSONS = sorted(lessons_folder().glob("*.ipynb"))
NAMES = [path.stem for path in LESSONS]
CUT_OFF = """[document.documentElement, ...document.querySelectorAll("pre, .wide, .cv-prediction")]
    .filter(x => x.scrollWidth > x.clientWidth + 1).map(x => x.innerText.slice(0, 50))"""
MARKUP = "all => all.map(x => x.innerHTML)"
# For each exercise that asks for a scene, where its points are to be dragged.
SOLVED = {
    "heavy-point": {"C": (0.1, 0.1)},
    "unfair-twins": {"A": (0.05, 0.5), "B": (0.13, 0.5)},
    "lightest-of-six": {"A": (0, 1.2), "C": (0, 1.2)},
    "greedy-clone": {"B": (0.05, 0)},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    cli.main(["export", "site", "-o", str(folder), "--repository", "https://github.com/a/b.git"])
    return folder


def loaded(page):
    expect(page.locator(".live .cv-root")).to_have_count(page.locator(".live").count())
    return page


def exercises_of(name):
    """Each exercise of a lesson, with its printed solution."""
    written = "\n".join(x.source for x in nbformat.read(LESSONS[NAMES.index(name)], 4).cells)
    return re.findall(r'(?s)check_exercise\("(.*?)", (\w+)\).*?```python\n(.*?)```', written)


def on_screen(frame, place):
    """The pixel of a place in the scene, going by two of its points."""
    (a, at), *_, (b, other) = points_on_page(frame).items()
    origin = np.array(centre(frame, a))
    scale = np.linalg.norm(centre(frame, b) - origin) / np.linalg.norm(np.subtract(other, at))
    return (origin + scale * np.subtract(place, at) * (1, -1)).tolist()


def use_every_figure(page, by_touch):
    """Each control must change the picture, and each scene must keep its bars."""
    for box in page.locator(".cv-prediction").all():
        expect(box).not_to_contain_text("Your guess")
        getattr(box.get_by_role("button").first, "tap" if by_touch else "click")()
        expect(box).to_contain_text("Your guess")
    for frame in page.locator(".cv-frame:not(:has(.cv-goal))").all():
        drawn = frame.locator(".cv-panes, .cv-telling, .cv-panels")
        controls = (
            "input[type=range], .cv-grip circle:first-child, .cv-pane:first-child .cv-selected"
        )
        for control in frame.locator(controls).filter(visible=True).all():
            control.evaluate("x => x.scrollIntoView({block: 'center'})")
            before, box = drawn.evaluate_all(MARKUP), control.bounding_box()
            if control.get_attribute("type"):
                control.press("End" if control.input_value() == "0" else "Home")
            elif by_touch:
                swipe(page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), (40, 0))
                assert control.bounding_box()["x"] > box["x"] + 20
            else:
                control.hover(force=True)
                page.mouse.down()
                page.mouse.move(box["x"] + 70, box["y"] + box["height"] / 2, steps=2)
                page.mouse.up()
            assert drawn.evaluate_all(MARKUP) != before
        assert frame.locator("[data-behind], .cv-notice:visible").count() == 0
        assert "need Python" not in frame.inner_text()


def solve_every_exercise(page, name, by_touch):
    fields, goals = (iter(page.locator(x).all()) for x in (".cv-answer", ".cv-goal"))
    in_python = 0
    for number, variable, solution in exercises_of(name):
        if isinstance(EXERCISES[number], Goal):
            figure = next(goals)
            figure.locator(".cv-stage").evaluate("x => x.scrollIntoView({block: 'center'})")
            expect(figure.locator(".cv-outcome")).to_contain_text("Not yet")
            moves = [(centre(figure, x), on_screen(figure, to)) for x, to in SOLVED[number].items()]
            for label, (start, end) in zip(SOLVED[number], moves, strict=True):
                if by_touch:
                    swipe(page, start, np.subtract(end, start).tolist())
                else:
                    drag(figure.locator(".."), label, end)
            expect(figure).to_contain_text("You have reached the goal")
            assert cv.check_exercise(number, points_on_page(figure))
        elif EXERCISES[number].judge:
            in_python += 1
        else:
            exec(solution, names := {})
            field, right = next(fields), np.ravel(names[variable])
            for answer in (right, right * 1.02, right * 7):
                for box, value in zip(field.get_by_role("textbox").all(), answer, strict=True):
                    box.fill(f"{value:.6g}")
                field.get_by_role("button").click()
                said = cv.check_exercise(number, answer.reshape(np.shape(names[variable])))
                expect(field.get_by_role("status")).to_have_text(repr(said))
    assert [*fields, *goals] == []
    assert page.get_by_text("This exercise needs Python").count() == in_python


@pytest.mark.parametrize("name", NAMES)
def test_every_figure_and_exercise_works_on_a_laptop(site, offline, name):
    page = loaded(offline(site / f"{name}.html"))
    assert (site / f"{name}.html").stat().st_size < 3e6
    assert not re.search(r"Run All|\$|\\frac", page.locator("main").inner_text())
    local = page.locator("a:not([href*='://'])").evaluate_all("all => all.map(x => x.pathname)")
    assert all(site.joinpath(path).exists() for path in local)
    assert page.get_by_role("link", name="Run this lesson on Binder").get_attribute("href") == (
        f"https://mybinder.org/v2/gh/a/b/HEAD?urlpath=lab/tree/notebooks/{name}.ipynb"
    )
    use_every_figure(page, by_touch=False)
    solve_every_exercise(page, name, by_touch=False)
    page.locator("details").evaluate_all("all => all.forEach(x => x.open = true)")
    assert page.evaluate(CUT_OFF) == []
    assert serious_barriers(page) == []
    page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    assert page.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("name", NAMES[:4])
def test_the_first_lessons_work_by_touch_in_the_dark(site, offline, name):
    page = loaded(offline(site / f"{name}.html", size=PHONE, has_touch=True, color_scheme="dark"))
    use_every_figure(page, by_touch=True)
    solve_every_exercise(page, name, by_touch=True)
    assert serious_barriers(page) == []


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_first_screen_has_a_live_figure_and_a_way_in(site, offline, size):
    page = loaded(offline(site / "index.html", size=size))
    assert is_in_sight(page.get_by_role("link", name="Start the course"))
    assert is_in_sight(page.locator(".cv-core").first)
    press(page, "10 clones")
    assert shows(page, cv.g_r, 1, pane=1)
    assert page.locator(".cards li:has(img)", has_text="minutes").count() == len(NAMES)
    assert serious_barriers(page) == page.evaluate(CUT_OFF) == []


def test_the_site_remembers_which_lessons_are_done(site, offline):
    page = offline(site / "index.html")
    stored = (DATA / "progress-v1.json").read_text()
    page.evaluate("([k, x]) => localStorage.setItem(k, x)", [f"cloneviz.progress {site}/", stored])
    page.reload()
    page.get_by_role("link", name="Continue the course").click()
    page.wait_for_url(f"**/{NAMES[1]}.html")
    page.locator("[rel=next]").click()
    page.get_by_label("I have done this lesson").scroll_into_view_if_needed()
    expect(page.get_by_label("I have done this lesson")).to_be_checked()
    page.get_by_role("link", name="all lessons").click()
    expect(page.locator(".is-done a")).to_have_text([re.compile("^0 "), re.compile("^2 ")])
    assert json.loads(page.evaluate(f"localStorage['cloneviz.progress {site}/']"))["version"] == 1


def test_a_verdict_waits_for_the_guess(site, offline):
    page = loaded(offline(site / f"{NAMES[3]}.html"))
    assert not re.search(r"[✗✓] (broken|holds)", page.inner_text("main"))
    page.get_by_role("button", name="They meet").click()
    expect(page.locator(".cv-details:visible b")).to_have_text(["✗ broken.", "✓ holds here."])


def test_the_sample_of_own_data_can_be_pasted(site, offline):
    page = loaded(offline(site / f"{NAMES[7]}.html"))
    frame = page.locator(".cv-frame", has=page.get_by_role("button", name="Menu"))
    press(frame, "Paste")
    frame.locator("textarea").fill(page.locator("pre", has_text="ristretto").inner_text())
    frame.locator(".cv-dialog button").first.click()
    assert points_on_page(frame)["espresso"] == [1, 7.5]


def test_a_handout_shows_the_verdicts(offline):
    cli.main(["export", "handout", str(LESSONS[3]), "-o", "handout"])
    page = loaded(offline(f"handout/{NAMES[3]}.html"))
    expect(page.locator(".cv-details").nth(2)).to_contain_text("broken")
    assert page.locator("button").filter(visible=True).count() == 0


def test_a_change_of_weights_is_announced(site, offline):
    frame = widget(offline(site / f"{NAMES[0]}.html"), 2)
    expect(frame.locator(".cv-spoken")).to_have_text("")
    drag(frame, "A", centre(frame, "B"))
    assert shows(frame, cv.g_r, 1)
    expect(frame.locator(".cv-spoken")).to_contain_text(f": A {weights_on_page(frame)['A']:.3f},")


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deck")
    added = [
        on_slide("## What?", "slide"),
        on_slide("One.", "fragment"),
        on_slide("Two.", "fragment"),
    ]
    path = lesson(
        folder / "a.ipynb", *read(SHIPPED).cells, *added, text("## Long\n" + "- Item\n" * 16)
    )
    cli.main(
        ["export", "slides", str(path), "-o", str(folder), "--reveal", str(from_npm("reveal.js"))]
    )
    return folder / "a.html"


@pytest.mark.parametrize("key", [" ", "ArrowRight", "PageDown"])
def test_the_presenters_keys_work_after_a_figure_was_used(offline, deck, key):
    page = loaded(offline(deck))
    slide = page.locator("section.present")
    while not slide.locator(".cv-scene").count():
        page.keyboard.press("PageDown")
    press(slide, "Play")
    page.keyboard.press(key)
    assert slide.locator(".cv-scene").count() == 0
    assert page.locator("section:not([inert])").count() == 1


def test_fragments_come_one_by_one_and_a_long_slide_is_made_to_fit(offline, deck):
    page = loaded(offline(deck))
    slide = page.locator("section.present")
    while "What?" not in slide.inner_text():
        page.keyboard.press(" ")
    for shown in ([], ["One."], ["One.", "Two."]):
        expect(slide.locator(".fragment:visible")).to_have_text(shown)
        page.keyboard.press(" ")
    expect(slide).to_contain_text("Item")
    assert slide.evaluate("x => x.scrollHeight <= x.clientHeight")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_deck_asks_before_it_answers_and_its_story_plays(offline, size, deck):
    page = loaded(offline(deck, size=size))
    slide = page.locator("section.present")

    def go_to(selector):
        while not slide.locator(selector).count():
            assert not page.evaluate("Reveal.isLastSlide()")
            page.keyboard.press("PageDown")

    go_to(".cv-prediction")
    assert slide.locator("figure").count() == 1
    expect(slide).not_to_contain_text("count as one café")
    assert serious_barriers(page) == []
    slide.get_by_role("button", name="About a half").click()
    expect(slide).to_contain_text("count as one café")
    go_to(".cv-scene")
    expect(slide).to_contain_text("Press ▶")
    slide.get_by_role("slider").press("End")
    assert weights_on_page(slide, pane=1)["Cup"] == pytest.approx(2 / 4.1)
    drag(slide, "Cup", centre(slide, "Bean"))
    assert weights_on_page(slide, pane=1)["Cup"] == pytest.approx(1 / 3, abs=0.03)
    assert slide.evaluate("x => x.scrollHeight <= x.clientHeight") or size == PHONE


def test_the_widgets_in_jupyter_have_no_serious_barrier(notebook):
    story = "cv.Explorer.story(lambda t: cv.Scene([0, 1, 4], r=1 + t), axioms=True)"
    page = notebook(story, "cv.Darts(throws=10)", 'cv.LeaderboardExplorer("glue")')
    frames = [widget(page, k) for k in range(3)]
    frames[0].get_by_role("slider", name="Position in the ready scene").press("End")
    assert shows(frames[0], cv.g_r, 2)
    frames[0].get_by_role("button", name="Menu").click()
    for tab in frames[2].get_by_role("tab").all():
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true")
        assert serious_barriers(page, ".cv-frame") == []
