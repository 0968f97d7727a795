"""`cloneviz lab` updates what a student never changed, and nothing else."""

import json
from pathlib import Path

import pytest

from cloneviz import cli
from cloneviz.cli import main
from cloneviz.course.lessons import STAMP, fingerprint, lessons_folder

NAME = "00-start.ipynb"
SHIPPED, COPY = lessons_folder() / NAME, Path("course") / NAME


@pytest.fixture
def lab(monkeypatch, capsys):
    def run():
        main(["lab", "course"])
        return capsys.readouterr().out

    monkeypatch.setattr(cli, "_serve", lambda arguments: 0)
    assert "Copied 16" in run()
    return run


def current():
    return json.loads(SHIPPED.read_text(encoding="utf-8"))


def stamped_earlier():
    notebook = current()
    del notebook["cells"][-1]
    notebook["metadata"][STAMP] = fingerprint(notebook)
    return notebook


def unstamped():
    notebook = stamped_earlier()
    del notebook["metadata"][STAMP]
    return notebook


def test_an_old_lesson_that_was_only_run_is_updated(lab):
    notebook = stamped_earlier()
    notebook["cells"][1] |= {"execution_count": 7, "outputs": []}
    notebook["cells"].append({"cell_type": "code", "source": ""})
    COPY.write_text(json.dumps(notebook))
    assert f"had not changed them: {NAME}." in lab()
    assert COPY.read_bytes() == SHIPPED.read_bytes()


@pytest.mark.parametrize("edition", [unstamped, stamped_earlier, current])
def test_an_edited_lesson_is_kept_and_named_if_it_is_old(lab, edition):
    notebook = edition()
    notebook["cells"][1]["source"].append("  # mine")
    COPY.write_text(mine := json.dumps(notebook))
    assert (f"you changed them: {NAME}." in lab()) == (edition is not current)
    assert COPY.read_text() == mine


@pytest.mark.parametrize("content", [b"my work", b"[]", b"{}", b"\xff"])
def test_what_is_no_notebook_is_kept(lab, content):
    COPY.write_bytes(content)
    lab()
    assert COPY.read_bytes() == content


def test_a_deleted_lesson_comes_back(lab):
    COPY.unlink()
    assert "Copied 1 " in lab()
    expected = [x.name for x in lessons_folder().glob("*.ipynb")] + ["template.ipynb"]
    assert sorted(x.name for x in COPY.parent.rglob("*.*")) == sorted(expected)
    with pytest.raises(SystemExit):
        main(["lab", str(COPY)])


def test_a_notebook_under_another_name_is_left_alone(lab):
    renamed = COPY.with_name("my-start.ipynb")
    renamed.write_text(mine := json.dumps(stamped_earlier()))
    assert renamed.name not in lab()
    assert renamed.read_text() == mine


def test_a_lesson_that_has_left_the_course_is_named_and_kept(lab):
    Path("course/19-gone.ipynb").write_bytes(SHIPPED.read_bytes())
    Path("course/20-mine.ipynb").write_text("{}")
    assert "so some cells may fail: 19-gone.ipynb. " in lab()
    assert Path("course/19-gone.ipynb").exists()
