"""The site and the slides, from a disk and with the network blocked."""

import pytest
from lab import (
    LAPTOP,
    PHONE,
    centre,
    drag,
    from_npm,
    serious_barriers,
    shows,
    swipe,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect

import cloneviz as cv
from cloneviz import cli
from cloneviz.course.lessons import TEMPLATE, lessons_folder

LESSONS = sorted(lessons_folder().glob("0[0-4]*.ipynb"))
NAMES = [lesson.stem for lesson in LESSONS]
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    repository = ["--repository", "https://github.com/some/course.git"]
    cli.main(["export", "site", *map(str, LESSONS), "-o", str(folder), *repository])
    return folder


def loaded(page):
    expect(page.locator(".live .cv-root")).to_have_count(page.locator(".live").count())
    return page


def test_the_pages_lead_to_each_other_and_to_binder(site, offline):
    page = offline(site / "index.html")
    assert serious_barriers(page) == []
    page.get_by_role("link").first.click()
    for name in NAMES:
        page.wait_for_url(f"**/{name}.html")
        assert (site / f"{name}.html").stat().st_size < 3e6
        expect(page.get_by_role("link", name="Run this lesson on Binder")).to_have_attribute(
            "href",
            f"https://mybinder.org/v2/gh/some/course/HEAD?urlpath=lab/tree/notebooks/{name}.ipynb",
        )
        text = loaded(page).locator("main").inner_text()
        assert not any(x in text for x in ("Run All", "$", "\\frac"))
        assert page.locator("details:has(> summary:only-child)").count() == 0
        local = page.locator("a:not([href*='://'])").evaluate_all("all => all.map(x => x.pathname)")
        assert all((site / path.rpartition("/")[2]).exists() for path in local)
        if name != NAMES[-1]:
            page.locator("[rel=next]").click()
    assert page.locator("math").count() > 10


@pytest.mark.parametrize("name", NAMES)
def test_every_figure_answers_the_reader(site, offline, name):
    page = loaded(offline(site / f"{name}.html"))
    assert page.locator("figure:not(.live)").count() == 0
    assert serious_barriers(page) == []
    for box in page.locator(".cv-prediction").all():
        expect(box).not_to_contain_text("Your guess")
        box.get_by_role("button").first.click()
        expect(box).to_contain_text("Your guess")
    for figure in page.locator(".cv-frame").all():
        controls = figure.locator("input[type=range], .cv-grip, .cv-pane:first-child .cv-selected")
        for control in controls.filter(visible=True).all():
            drawn = figure.locator(".cv-panes, .cv-panels > svg > g:first-child")
            before = [part.inner_html() for part in drawn.all()]
            control.press("ArrowRight")
            assert [part.inner_html() for part in drawn.all()] != before
            control.press("ArrowLeft")
        assert figure.locator("[data-behind]").count() == 0


@pytest.mark.parametrize("name", NAMES)
def test_a_page_suits_a_phone_in_the_dark(site, offline, name):
    page = loaded(offline(site / f"{name}.html", size=PHONE, color_scheme="dark"))
    for box in page.locator(".cv-prediction").all():
        box.get_by_role("button").last.click()
    page.locator("details").evaluate_all("all => all.forEach(x => x.open = true)")
    assert page.evaluate(OVERFLOW) == 0
    assert serious_barriers(page) == []


def test_a_lessons_handle_follows_a_finger(site, offline):
    page = loaded(offline(site / f"{NAMES[0]}.html", size=PHONE, has_touch=True))
    grip = page.locator(".cv-grip circle").first
    grip.scroll_into_view_if_needed()
    start = grip.bounding_box()
    swipe(page, (start["x"] + start["width"] / 2, start["y"] + start["height"] / 2), (-90, 0))
    assert grip.bounding_box()["x"] < start["x"] - 60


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


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_deck_asks_before_it_answers_and_its_story_plays(offline, size, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "deck"
    if not folder.exists():
        lesson, reveal = lessons_folder() / TEMPLATE, from_npm("reveal.js")
        cli.main(["export", "slides", str(lesson), "-o", str(folder), "--reveal", str(reveal)])
    page = loaded(offline(folder / "template.html", size=size))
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
