"""Points from a spreadsheet, in any number of dimensions."""

import io

import numpy as np
import pytest
from helpers import DATA
from lab import centre, downloaded, drag, press, python, weights_on_page, widget
from playwright.sync_api import expect

import cloneviz as cv

CLASS = (DATA / "points" / "class.csv").read_text(encoding="utf-8")


def paste(frame, text):
    press(frame, "Paste")
    frame.get_by_label("The scene as text").fill(text)
    press(frame, "Open this scene")


@pytest.fixture
def saved(offline):
    cv.Explorer().save_html("figure.html")
    return widget(offline("figure.html"))


def test_the_page_reads_cells_as_python_does_and_gives_them_back(saved):
    for text in [
        CLASS,
        CLASS.replace(";", "\t").replace("\n", "\r\n"),
        'name,x,y\n"Lee, A.","1,200.5",-2\n"say ""hi""",3e2,45%',
        "x,y\n1,2\n3,4.5",
        "x y\nA 1 2\nB 3 5",
        "When,Your name,Student ID,x\nMon,Ann,4711,1.5\nTue,Bo,4712,2.5\nTotal,Total,,4",
        "|name|x|y|\n|-|-|-|\n|A|1|2|\n|B|3|5|",
        "Name\t1\t2\nA\t4\t5\nB\t2\t1",
        "name,day,x\nA,01.03.2024,1\nB,02.03.2024,2",
        ",x\n0,1.5\n1,2.5",
    ]:
        paste(saved, text)
        expected = cv.read_points(io.StringIO(text))
        file = downloaded(saved, "CSV")
        assert cv.read_points(file, name="name").to_dict() == expected.to_dict()
        weights = cv.read_points(file, name="name", columns="cloneviz weight: g_r").iloc[:, 0]
        r = float(saved.get_by_label("Value of r").input_value())
        assert weights.tolist() == pytest.approx(cv.g_r(expected, r).tolist())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,x,y\nA,1,2\nB,3,tall\nC,5,6", "Line 3, column “y”: “tall” is not a number"),
        ("name,x,y\nA,,\nB,3,4\nC,5,6", "Line 2, column “x”: the cell is empty"),
        ("name,x,y\nA,1,(8.5)\nB,3,(4)", "Line 2, column “y”: “(8.5)” is not a number"),
        ("A\tNA\t2\nB\t3\t4\nC\t5\t6", "Line 1, column “column 2”: “NA” is not"),
        ("name;x\nA;45.000\nB;52.500", "a decimal mark or a thousands mark"),
        (",A,B\nA,0,1\nB,1,0", "These are distances"),
    ],
)
def test_bad_cells_name_their_cause_and_leave_the_scene(saved, text, cause):
    before = weights_on_page(saved)
    paste(saved, text)
    expect(saved.get_by_role("alert")).to_contain_text(cause)
    assert weights_on_page(saved) == before


def test_pasted_points_start_on_the_plateau_with_their_axes_and_remarks(saved):
    rows = [f"p{k}\t{1.6 + k / 100}\t{20_000 * (k % 3) + 3 * k}" for k in range(12)]
    paste(saved, "\n".join(["who\theight\tincome", *rows]))
    expect(saved.locator(".cv-slider small")).to_have_text("≈ 3.0 items")
    expect(saved.locator(".cv-stage")).to_contain_text("↑ income")
    expect(saved.locator(".cv-remarks")).to_contain_text("“income” spreads")
    saved.get_by_label("Value of r").fill("0.01")
    saved.page.keyboard.press("Enter")
    expect(saved.locator(".cv-remarks")).to_contain_text("nearly uniform, because r is so small")


def test_four_dimensions_are_drawn_apart_and_can_be_dragged(notebook):
    page = notebook(f"e = cv.Explorer({str(DATA / 'points' / 'four-dimensions.csv')!r}, r=1); e")
    frame = widget(page)
    a, b, c = (np.array(centre(frame, name)) for name in "ABC")
    assert np.linalg.norm(b - c) / np.linalg.norm(a - b) == pytest.approx(2**0.5, abs=0.02)
    expect(frame.locator(".cv-link")).to_have_count(1)
    expect(frame.locator(".cv-disc")).to_have_count(0)
    expect(frame.locator(".cv-remarks")).to_contain_text("100% of the spread in 4 dimensions")
    drag(frame, "C", b)
    assert python(page, "e.points['C']") == pytest.approx([1, 1, 9, 0], abs=0.1)
    expect(frame.locator(".cv-link")).to_have_count(2)
