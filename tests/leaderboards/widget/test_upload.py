"""The Table tab shows an upload as it was read, and no choice on the page erases another."""

import json
import re

import pytest
from helpers import DATA, PretendPage

import cloneviz as cv

TABLE = """Model,Alias,Maths,Code,Slips,Law
Ada,a,80.5,70,9,61
Bob,b,70,66.5,14,
Cy,c,60,50,12.5,57
Di,d,50,58,20,40.5
Eve,e,66,41,16,52
"""


@pytest.fixture
def page():
    return PretendPage(cv.LeaderboardExplorer("superglue"))


def upload(page, text, encoding="utf-8", do="upload"):
    return page.send([text.encode(encoding)], do=do, name="mine.csv")


def do(page, command, **arguments):
    assert not page.send(do=command, **arguments)


def roles(page, axis="columns"):
    return [(x["name"], x["role"]) for x in page.shown["preview"][axis]]


def press(page, text):
    buttons = [x for note in page.shown["notes"] for x in note["answers"]]
    do(page, "settle", answer=next(x["answer"] for x in buttons if text in x["text"]))


def flip(page, task):
    do(page, "settle", answer={"keep": [task], "switches": {task: True}})


def downloaded(page, kind):
    files = []
    page.widget._download = lambda name, data: files.append(data)
    do(page, "export", kind=kind)
    return files[0]


def test_the_page_begins_with_what_was_assumed(page):
    assert not upload(page, TABLE)
    assert page.shown["tab"] == "table"
    assert "higher is better" in page.shown["notes"][0]["text"]
    assert "'Ada' first" in page.shown["notes"][0]["text"]
    assert not any(re.search(r"\w=", note["text"]) for note in page.shown["notes"])


@pytest.mark.parametrize(
    "correction",
    [
        [("settle", {"answer": {"switches": {"Law": True}}})],
        [("settle", {"answer": {"drop": ["Eve"]}})],
        [("settle", {"answer": {"model": ["Alias"]}})],
        [("settle", {"answer": {"missing": ["OOM"]}})],
        [("open_example", {"name": "glue"}), ("open_example", {"name": ""})],
        [("set_rule", {"name": "uniform"}), ("set_rule", {"name": "g_r"})],
    ],
)
def test_a_correction_keeps_every_other_setting(page, correction):
    upload(page, TABLE)
    flip(page, "Slips")
    do(page, "set_group", task="Maths", group="exact")
    do(page, "set_group", task="Code", group="exact")
    do(page, "rank", r=0.77)
    do(page, "rank", gaps="available")
    do(page, "attack", copies=3, noise=0.2)
    for command, arguments in correction:
        do(page, command, **arguments)
    shown = page.shown
    assert ("Slips", "lower") in roles(page)
    assert (shown["r"], shown["gaps"], shown["used"]) == (0.77, "available", ["groups"])
    assert (shown["attack"]["copies"], shown["attack"]["noise"]) == (3, 0.2)
    assert page.widget.weights["Slips"] == pytest.approx(1 / 3)


def test_a_task_that_returns_gets_its_group_back(page):
    upload(page, TABLE)
    for task in ("Maths", "Code"):
        do(page, "set_group", task=task, group="exact")
    for role in ("drop", "keep"):
        do(page, "settle", answer={role: ["Code"]})
    assert page.widget.weights["Slips"] == pytest.approx(1 / 3)


def test_each_sheet_keeps_its_answers_and_its_errors(page):
    one = "|Model|a|b|\n|-|-|-|\n|x|6 ± 1|2 ± 1|\n|y|7 ± 1|4 ± 1|\n"
    upload(page, f"# First\n{one}\n# Second\n|Model|c|d|\n|-|-|-|\n|x|1|2|\n|y|3|5|")
    press(page, "First")
    flip(page, "b")
    do(page, "set_group", task="a", group="sums")
    press(page, "Second")
    assert roles(page) == [("c", "higher"), ("d", "higher")]
    press(page, "First")
    assert roles(page) == [("a", "higher"), ("b", "lower")]
    assert page.shown["used"] == ["errors", "groups"]


def test_an_answer_about_some_tasks_leaves_the_others_as_they_were(page):
    upload(page, "Model,Slips ?,a,b\np,1,2,3\nq,4,3,1")
    flip(page, "b")
    press(page, "Higher is")
    assert roles(page) == [("Slips ?", "higher"), ("a", "higher"), ("b", "lower")]
    assert not page.shown["unread"]
    assert not json.loads(downloaded(page, "json"))["doubts"]


def test_repeats_with_errors_can_be_merged(page):
    upload(page, (DATA / "tables" / "repeats-with-errors.csv").read_text(encoding="utf-8"))
    press(page, "Merge them")
    assert (len(page.widget.rankings), page.shown["used"]) == (12, ["errors"])


def test_an_unreadable_upload_leaves_the_earlier_table_and_its_record(page):
    upload(page, TABLE)
    flip(page, "Slips")
    before = page.widget.rankings
    assert "a PDF" in upload(page, "%PDF-1.7")
    assert ("Slips", "lower") in roles(page)
    upload(page, "model,a,b\nx,1,2\ny,oops,3\nz,2,1")
    assert "'oops' is not a usable number" in page.shown["notes"][0]["text"]
    assert page.widget.rankings.equals(before)
    reading = json.loads(downloaded(page, "json"))["settings"]["reading"]
    assert reading == {"keep": ["Slips"], "lower_is_better": ["Slips"]}
    do(page, "discard")
    assert ("Slips", "lower") in roles(page)


@pytest.mark.parametrize(
    "text",
    [
        "Model,a,b\nx,61 ± 9,20 ± 0.1\ny,62 ± 8,40 ± 0.2\nz,60 ± 7,70 ± 0.3",
        "Model,a,a stderr,b,b_stderr\nx,61,9,20,0.1\ny,62,8,40,0.2\nz,60,7,70,0.3",
        "model,task,score,stderr\nx,a,61,9\nx,b,20,.1\ny,a,62,8\ny,b,40,.2\nz,a,60,7\nz,b,70,.3",
        "Task,x,y,z\na,61 ± 9,62 ± 8,60 ± 7\nb,20 ± 0.1,40 ± 0.2,70 ± 0.3",
    ],
)
def test_an_upload_brings_its_errors(page, text):
    upload(page, text)
    assert (page.shown["known"], page.shown["used"]) == (["errors"], ["errors"])
    errors = page.widget._state.honest.scores.errors
    assert errors.to_dict("list") == {"a": [9, 8, 7], "b": [0.1, 0.2, 0.3]}


def test_errors_survive_repeated_names_and_an_empty_column(page):
    upload(page, "Model,a,b,c\nx,61 ± 9,20 ± 1,\nx,72 ± 8,40 ± 2,\nz,60 ± 7,70,")
    press(page, "Number them")
    scores = page.widget._state.scores
    by_score = dict(zip(scores.table["a"], scores.errors["a"], strict=True))
    assert by_score == {61: 9, 72: 8, 60: 7}
    do(page, "use", knowledge=["errors"])


def test_a_file_of_groups(page):
    upload(page, TABLE)
    assert not upload(page, "task;group\nMaths;exact\nCode;exact\nOther;x", do="upload_groups")
    assert page.widget.weights["Law"] == pytest.approx(1 / 3)
    assert "none of the tasks" in upload(page, "p,1\nq,2", do="upload_groups")
    assert not upload(page, "Maths ↑,exact\nCoed,exact", do="upload_groups")
    assert "names 'Coed', which the table lacks" in page.shown["notes"][1]["text"]


def test_an_encoding_and_a_missing_header_are_settled_on_the_page(page):
    upload(page, "Зяблик,1,8\nКрапивник,4,9\nЦапля,5,9", "cp1251")
    press(page, "no header")
    do(page, "settle", answer={"encoding": "cp1251"})
    assert page.widget.rankings.index[0] == "Цапля"
    do(page, "settle", answer={page.shown["preview"]["given"][0]["option"]: None})
    assert page.shown["unread"]


def test_each_of_700_models_can_be_reached(page):
    upload(page, "Model,a,b\n" + "".join(f"m{k},{k % 7}.5,{k % 11}\n" for k in range(700)))
    assert len(page.shown["preview"]["rows"]) == len(page.shown["models"]) == 700
