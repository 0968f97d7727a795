"""The votes, the landscape and the experiments, in saved figures that have no Python."""

import re

import pytest
from lab import (
    PHONE,
    centre,
    downloaded,
    drag,
    points_on_page,
    press,
    serious_barriers,
    settle,
    shows,
    swipe,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect

import cloneviz as cv
from cloneviz.rules.catalogue import BUILT_IN

TRIO = {"A": (0, 0), "B": (1.7, 0), "C": (0.7, 1.1)}
BOX = [(-1.5, -1.5), (4.5, 2.5)]


@pytest.fixture
def saved(offline):
    def open_saved(explorer, **options):
        explorer.save_html("figure.html")
        frame = widget(offline("figure.html", **options))
        settle(frame)
        return frame

    return open_saved


def pixels_of(frame, x, y, pane=0):
    """Where a place of `TRIO` is drawn."""
    (left, level), (right, _) = centre(frame, "A", pane), centre(frame, "B", pane)
    return left + x * (right - left) / 1.7, level - y * (right - left) / 1.7


def test_a_bar_is_built_from_its_cells(saved):
    frame = saved(cv.Explorer(TRIO, show="votes"))
    cells = {cell.members: cell.area for cell in cv.cells(TRIO, 1) if 0 in cell.members}
    gifts = sorted(area / len(members) for members, area in cells.items())
    widths = sorted(piece.bounding_box()["width"] for piece in frame.locator(".cv-piece").all())
    assert [x / sum(widths) for x in widths] == pytest.approx(
        [x / sum(gifts) for x in gifts], abs=0.01
    )
    expect(frame.locator(".cv-sum")).to_contain_text(f"= {cv.g_r(TRIO, 1)['A']:.3f}")

    area = cells[0, 2]
    words = f"A, C: area {area:.2f}, shared by 2, gives each {area / 2:.2f}"
    for point_at in (
        lambda: frame.page.mouse.move(*pixels_of(frame, 0.2, 0.6)),
        frame.locator(".cv-built .cv-piece").nth(1).hover,
        frame.get_by_role("button", name="with C").focus,
    ):
        point_at()
        expect(frame.locator(".cv-tip")).to_have_text(words)
        expect(frame.locator(".cv-cell")).to_be_visible()
        lit = frame.locator(".cv-row:has([data-lit]) .cv-label")
        assert lit.all_inner_texts() == ["A", "C"]
        frame.page.mouse.move(1, 1)
    assert serious_barriers(frame.page) == []


def test_in_a_crowd_the_pieces_are_depths(saved):
    frame = saved(cv.Explorer(TRIO, show="votes"))
    press(frame, "10 clones")
    depths = [int(x) for x in re.findall(r"÷ (\d+)", frame.locator(".cv-lines").inner_text())]
    assert depths == sorted(set(depths)) and depths[-1] == 13


def test_the_landscape_has_pythons_weights_and_stays_put(saved):
    frame = saved(cv.Explorer(TRIO, rules=["voronoi", "g_r"], box=BOX, show="landscape"))
    for pane, rule in enumerate([lambda p: cv.voronoi(p, BOX), lambda p: cv.g_r(p, 1)]):
        for place in [(2.6, 0.8), (1.1, -0.6)]:
            frame.page.mouse.move(*pixels_of(frame, *place, pane))
            said = float(frame.locator(".cv-tip").nth(pane).inner_text().split()[-1])
            assert said == pytest.approx(rule(TRIO | {"A": place})["A"], abs=0.002)

    def bands():
        return frame.locator(".cv-band").evaluate_all("all => all.map(x => x.outerHTML)")

    before = bands()
    drag(frame, "A", pixels_of(frame, 3, 1))
    assert bands() == before
    drag(frame, "C", pixels_of(frame, 0, 0.5))
    assert bands() != before
    picture = downloaded(frame, "SVG").read_text(encoding="utf-8")
    assert "C would weigh" in picture and picture.count("<path") > len(bands())


@pytest.mark.parametrize("how", ["mouse", "keys", "finger"])
def test_moving_along_a_curve_shows_the_scene_and_its_numbers(saved, how):
    options = {"size": PHONE, "has_touch": True, "color_scheme": "dark"} if how == "finger" else {}
    frame = saved(cv.Explorer.ready("circling_clone"), **options)
    start, chart = points_on_page(frame), frame.locator(".cv-chart").first
    chart.scroll_into_view_if_needed()
    box = chart.bounding_box()
    x, y = box["x"] + 0.4 * box["width"], box["y"] + box["height"] / 2
    if how == "mouse":
        frame.page.mouse.click(x + 0.35 * box["width"], y)
    elif how == "keys":
        chart.press("End")
        chart.press("ArrowLeft")
    else:
        swipe(frame.page, (x, y), (0.35 * box["width"], 0))

    points, weights = points_on_page(frame), weights_on_page(frame)
    assert 0 < points["A2"][0] - points["A"][0] < 0.011
    assert shows(frame, cv.voronoi, [(0, 0), (6, 4)]) and shows(frame, cv.g_r, 1, pane=1)
    words = f"A weighs {weights['A']:.3f} and A2 weighs {weights['A2']:.3f}, a gap of 0.075"
    expect(frame.locator(".cv-pane").first.locator(".cv-details")).to_contain_text(words)
    expect(frame.locator(".cv-lens")).to_have_count(2)
    assert serious_barriers(frame.page) == []
    picture = downloaded(frame, "SVG").read_text(encoding="utf-8")
    assert [part for part in ("broken", "holds", "bound", "×") if part not in picture] == []

    frame.get_by_role("button", name="Back to my scene").first.click()
    assert points_on_page(frame) == start


def test_every_rule_is_weighed_mapped_and_judged(saved):
    frame = saved(cv.Explorer(TRIO, axioms=True, show="landscape"), size=(700, 657))
    for rule in BUILT_IN.values():
        frame.get_by_label("Rule", exact=True).select_option(label=rule.title)
        settle(frame)
        scene = cv.Scene.load(downloaded(frame, "Download"))
        expected = dict(cv.Explorer(scene).weights.to_series())
        assert weights_on_page(frame) == pytest.approx(expected, abs=1e-8)
        expect(frame.locator(".cv-band").first).to_be_visible()
        mark = frame.locator("[data-axiom=continuity] [data-status]").get_attribute("data-status")
        assert mark == ("broken" if rule.name in ("voronoi", "cluster_average") else "holds")


def test_a_map_with_cliffs_names_only_the_weights_that_occur(saved):
    frame = saved(cv.Explorer(TRIO, rules="cluster_average", show="landscape"))
    expect(frame.locator("[data-stale=true]")).to_have_count(0)
    assert set(frame.locator(".cv-level").all_text_contents()) == {"0.250", "0.333"}


def test_the_votes_of_a_large_scene_are_short_numbers_in_a_small_file(saved):
    frame = saved(cv.Explorer([(0, 0), (600, 0)], r=100, rules=["g_r", "voronoi"], show="votes"))
    expect(frame.locator(".cv-ledger").first).to_contain_text("× 10⁴")
    expect(frame.locator(".cv-sum").first).to_have_text("3.14 of all 6.28 votes = 0.500")
    assert len(downloaded(frame, "Save as HTML").read_bytes()) < 400_000
