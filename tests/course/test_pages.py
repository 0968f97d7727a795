"""The site, the slides and the handout, but for how they behave in a browser."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from exporting import SHIPPED, all_text_in, code, export, lesson, on_slide, read, refusal, text
from nbformat.v4 import new_code_cell, new_markdown_cell

from cloneviz.course.export.blocks import Block
from cloneviz.course.export.markup import from_markdown, parse, with_formulas
from cloneviz.course.export.slides import slides_of
from cloneviz.course.export.tags import ExportError


def page_at(path):
    return parse(Path(path).read_text(encoding="utf-8"))


def set_formulas(*cells):
    return [parse(x) for x in with_formulas([from_markdown(cell, Path()) for cell in cells])]


def test_bad_input_is_named_before_anything_is_run(capsys, monkeypatch):
    Path("b.ipynb").write_text("[1, 2]")
    assert "b.ipynb is not a Jupyter notebook" in refusal(capsys, "site", "b.ipynb", "-o", "out")
    Path("b.ipynb").write_text('{"nbformat": 4.0, "cells": [], "metadata": {}}')
    assert "b.ipynb is not a Jupyter notebook" in refusal(capsys, "site", "b.ipynb", "-o", "out")
    assert "c.ipynb" in refusal(capsys, "site", "c.ipynb", "-o", "out")
    assert "USER/REPO" in refusal(capsys, "site", "-o", "out", "--repository", "a b")
    assert "not reveal.js" in refusal(capsys, "slides", "-o", "out", "--reveal", ".")
    monkeypatch.setitem(sys.modules, "math_core", None)
    assert "pip install math_core" in refusal(capsys, "site", "-o", "out")
    assert not Path("out").exists()


@pytest.mark.slow
def test_a_failing_cell_is_named_and_nothing_is_written(capsys):
    said = refusal(capsys, "site", lesson("a.ipynb", "1", "x = 1 / 0"), "-o", "out")
    assert "In a.ipynb: The cell that begins 'x = 1 / 0' raised ZeroDivisionError" in said
    assert not Path("out").exists()


@pytest.mark.slow
def test_a_handout_has_pictures_with_alt_text_and_its_answers_last(capsys):
    plot = "import matplotlib.pyplot as plt\n%matplotlib inline\nplt.plot([0, 1]);"
    described = new_code_cell(plot, metadata={"alt": 'A "rising" line.'})
    fold = new_markdown_cell("<details>\n<summary>Why?</summary>\n\nA *folded* text\n\n</details>")
    cells = [*read(SHIPPED).cells, described, plot, fold]
    export("handout", lesson("a.ipynb", *cells), "-o", "out")
    assert capsys.readouterr().err.count("has no alt text") == 1
    page = page_at("out/a.html")
    story, line, _ = (image["alt"] for image in page.select("img"))
    assert "Aroma 0.33" in story
    assert line == 'A "rising" line.'
    assert page.select("details, .prediction script") == []
    answers = page.select_one(".answers").extract().get_text()
    for answer in ("count as one café", "splits it four ways", "A folded text"):
        assert answer in answers
        assert answer not in page.get_text()
    assert [
        x for x in ("Run All", "1 / 12", "judge", "check_exercise") if x in page.get_text()
    ] == []


def test_pictures_go_into_the_page_whatever_their_names():
    Path("café map.png").write_bytes(b"ABC")
    Path("lessons").mkdir()
    text = '![a](../café%20map.png) ![b](attachment:a%20b.png) <img src="attachment:a b.png">'
    attachments = {"a b.png": {"image/png": "QUJD"}}
    html = from_markdown(f"{text} ![c](attachment:lost.png)", Path("lessons"), attachments)
    found = [image["src"] for image in parse(html).select("img")]
    assert found == [*["data:image/png;base64,QUJD"] * 3, "attachment:lost.png"]


def test_macros_and_labels_hold_across_cells():
    equations = (
        r"\begin{align}a &= b \label{one}\end{align} \begin{gather}c \label{two}\end{gather}"
    )
    cells = [r"$\newcommand{\share}[1]{w(#1)}$", r"$\share{x}$ by $\eqref{two}$", equations]
    _, used, numbered = set_formulas(*cells)
    assert used.get_text().strip() == "w(x) by (2)"
    assert [row.get_text() for row in numbered.select("mtr")] == ["a=b(1)", "c(2)"]


@pytest.mark.parametrize(
    "written",
    [
        "<div>\nSo $|x|$.\n</div>",
        "| a |\n|---|\n| $|x|$ |",
        "> $$|x\n> |$$",
        r"$\newcommand{\R}{|x|}\R$ costs \$5, or \$6 with `$code$` <!-- $y$ -->",
    ],
)
def test_a_formula_is_found_wherever_jupyter_finds_it(written):
    (found,) = set_formulas(written)
    assert [x.get_text() for x in found.select("math")] == ["|x|"]


def test_text_and_letters_in_formulas_come_out_whole():
    (found,) = set_formulas(r"$\text{a<b}$ $\mathbb R$")
    assert [x.get_text() for x in found.select("math")] == ["a<b", "ℝ"]


@pytest.mark.parametrize("latex", [r"\mine{x}", r"\eqref{nowhere}", r"\frac{1}{"])
def test_a_formula_that_cannot_be_set_stops_the_export(latex):
    with pytest.raises(ExportError, match="cannot be set") as stop:
        set_formulas(f"$a$ and ${latex}$")
    assert latex in str(stop.value)


def test_a_slide_that_is_far_too_long_is_named():
    with pytest.warns(UserWarning, match="'Item Item.*too long"):
        slides_of([Block("prose", from_markdown("- Item\n" * 40, Path()))])


def test_a_formula_stays_on_the_slide_of_its_sentence():
    (prose,) = set_formulas(f"{'A long sentence. ' * 40}\n\n$$x = 1$$")
    first, second = slides_of([Block("prose", str(prose)), Block("prediction", "<p>Guess</p>")])
    assert "<math" in first.blocks[-1].html
    assert [block.kind for block in second.blocks] == ["prediction"]


@pytest.mark.slow
@pytest.mark.parametrize("form", ["site", "handout"])
def test_notes_skipped_cells_and_hidden_tests_reach_no_page_and_no_download(form):
    cells = [on_slide("SECRET", "notes"), on_slide("SECRET", "skip"), text("# Open")]
    cells += [code("print('SECRET')", slideshow={"slide_type": "skip"})]
    cells += ["1\n### BEGIN HIDDEN TESTS\nprint('SECRET')\n### END HIDDEN TESTS"]
    export(form, lesson("a.ipynb", *cells), "-o", "out")
    assert "SECRET" not in all_text_in("out")


@pytest.mark.slow
def test_a_page_shows_what_it_can_and_says_what_needs_python():
    slider = """import matplotlib.pyplot as plt
from ipywidgets import interact
%matplotlib inline

@interact(k=(1, 3))
def draw(k=2):
    plt.plot([0, k])
    plt.show()"""
    cells = [*read(SHIPPED).cells, code(slider, alt="A line."), "cv.Explorer(rules=cv.uniform)"]
    cells += [code("print('Hi' # a mistake", tags=["raises-exception"]), text("## A proof")]
    export("site", lesson("a.ipynb", *cells), "-o", "out")
    page = page_at("out/a.html")
    notes = [note.b.get_text() for note in page.select(".needs-python")]
    assert [x.split()[1] for x in notes] == ["exercise", "is", "the"]
    assert len(page.select("figure.answer")) == 1
    assert page.select_one(".needs-python + figure img")["alt"] == "A line."
    assert "SyntaxError" in page.get_text()
    assert page.select_one("#A-proof")
    assert 'answer="About a half"' not in page.get_text()
    assert "For the lecturer" not in all_text_in("out")
    assert Path("out", page.select_one(".needs-python a")["href"]).exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends a signal.")
def test_a_cell_that_loops_is_named_and_an_interrupt_is_quiet():
    path = lesson("a.ipynb", "while True: pass")
    start = "from cloneviz.course.export import blocks, command; blocks.SECONDS_BEFORE_A_HINT = 0.3"
    program = f"{start}; command.main(['site', {path!r}, '-o', 'out'])"
    running = subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE, text=True)
    assert any("'while True: pass' is still running" in line for line in running.stderr)
    running.send_signal(signal.SIGINT)
    said = running.communicate(timeout=30)[1]
    assert said.startswith("Nothing was exported. In a.ipynb: You interrupted the export.")
    assert said.count("\n") == 1
