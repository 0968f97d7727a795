"""An export replaces only its own files, and only if nobody has edited them."""

import json
import shutil
from pathlib import Path

import pytest
from exporting import export, lesson, refusal, text
from helpers import DATA


def page(name):
    return lesson(f"in/{name}.ipynb", text(f"# Lesson {name}\n\nSee [b](b.ipynb#Proof)."))


@pytest.mark.parametrize("form", ["student", "nbgrader"])
def test_no_notebook_is_overwritten_but_an_untouched_export(form, capsys):
    before = Path(lesson("in/a.ipynb", "1")).read_bytes()
    Path("link").symlink_to("in")
    assert "an input" in refusal(capsys, form, "in/a.ipynb", "-o", "link")
    lesson("work/a.ipynb", "2")
    assert "not on record" in refusal(capsys, form, "in", "-o", "work")
    assert "used twice" in refusal(capsys, form, "in", "work", "-o", "out")
    assert Path("in/a.ipynb").read_bytes() == before
    for _ in range(2):
        export(form, "-o", "out", "in/a.ipynb")
    edited = Path("out/a.ipynb").read_text().replace('"1"', '"my work"')
    Path("out/a.ipynb").write_text(edited)
    assert "has been edited" in refusal(capsys, form, "in", "-o", "out")
    assert "my work" in Path("out/a.ipynb").read_text()


@pytest.mark.slow
def test_neither_a_lecturers_page_nor_another_form_is_replaced(capsys):
    Path("mine").mkdir()
    Path("mine/index.html").write_text("Mine")
    assert "not on record" in refusal(capsys, "site", page("a"), "-o", "mine")
    assert [x.name for x in Path("mine").iterdir()] == ["index.html"]
    export("slides", page("a"), "-o", "out")
    assert "the export of 'slides'" in refusal(capsys, "handout", page("a"), "-o", "out")


@pytest.mark.slow
def test_exporting_one_lesson_keeps_the_rest_of_the_site():
    export("site", page("a"), page("c"), "-o", "out", "--title", "Our course")
    export("site", page("b"), "-o", "out")
    contents = Path("out/index.html").read_text(encoding="utf-8")
    assert contents.index("Lesson a") < contents.index("Lesson b") < contents.index("Lesson c")
    assert "<h1>Our course</h1>" in contents
    assert 'rel="next" href="b.html"' in Path("out/a.html").read_text(encoding="utf-8")
    Path("out/c.html").unlink()
    export("site", page("a"), "-o", "out")
    assert "Lesson c" not in Path("out/index.html").read_text(encoding="utf-8")
    assert 'href="b.html#Proof"' in Path("out/a.html").read_text(encoding="utf-8")


def test_a_released_record_is_read_and_a_damaged_one_is_named(capsys):
    Path("out").mkdir()
    shutil.copy(DATA / "export-v1.json", "out/.cloneviz-export.json")
    Path("out/a.ipynb").write_text("An earlier export")
    export("student", lesson("a.ipynb", "1"), "-o", "out")
    record = Path("out/.cloneviz-export.json")
    sound = json.loads(record.read_text())
    changes = [{"files": {"a.ipynb": {}}}, {"lessons": [{"name": "a"}]}]
    for damaged in ["{", *(json.dumps(sound | change) for change in changes)]:
        record.write_text(damaged)
        assert "cannot be read" in refusal(capsys, "student", "a.ipynb", "-o", "out")
