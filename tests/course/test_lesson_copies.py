"""`cloneviz lab` updates what a student never changed, and nothing else."""

import json
from pathlib import Path

import pytest
from helpers import DATA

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
    assert "Copied 20" in run()
    return run


def released():
    return json.loads((DATA / "lesson-45b2af5.json").read_text(encoding="utf-8"))


def current():
    return json.loads(SHIPPED.read_text(encoding="utf-8"))


def stamped_earlier():
    notebook = current()
    del notebook["cells"][-1]
    notebook["metadata"][STAMP] = fingerprint(notebook)
    return notebook


@pytest.mark.parametrize("edition", [released, stamped_earlier])
def test_an_old_lesson_that_was_only_run_is_updated(lab, edition):
    notebook = edition()
    notebook["cells"][1] |= {"execution_count": 7, "outputs": []}
    notebook["cells"].append({"cell_type": "code", "source": ""})
    COPY.write_text(json.dumps(notebook))
    assert f"had not changed them: {NAME}." in lab()
    assert COPY.read_bytes() == SHIPPED.read_bytes()


@pytest.mark.parametrize("edition", [released, stamped_earlier, current])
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


def test_a_renumbered_lesson_goes_only_if_it_was_never_edited(lab):
    untouched, edited = (
        Path("course/06-monte-carlo.ipynb"),
        Path("course/03b-why-the-axioms-hold.ipynb"),
    )
    notebook = stamped_earlier()
    untouched.write_text(json.dumps(notebook))
    notebook["cells"][0]["source"] = "My own notes"
    edited.write_text(json.dumps(notebook))
    said = lab()
    assert f"had not changed them: {untouched.name}." in said
    assert f"kept since you changed them: {edited.name}." in said
    assert (untouched.exists(), edited.exists()) == (False, True)
