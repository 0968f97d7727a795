"""The Table tab edits the plan of an upload, and no correction there erases another setting."""

import json
import re

import pytest
from helpers import PretendPage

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


def roles(page, axis="tasks"):
    return [(x["name"], x["role"]) for x in page.shown["preview"][axis]["listed"]]


def downloaded(page, kind):
    files = []
    page.widget._download = lambda name, data: files.append(data)
    do(page, "export", kind=kind)
    return files[0]


def test_the_page_begins_with_what_was_assumed(page):
    assert not upload(page, TABLE)
    assert page.shown["tab"] == "table"
    assert "rows are models and higher is better" in page.shown["notes"][0]["text"]
    assert "'Ada' first" in page.shown["notes"][0]["text"]
    assert not any(re.search(r"\w=", note["text"]) for note in page.shown["notes"])


@pytest.mark.parametrize(
    "correction",
    [
        {"command": "assign", "key": ["tasks", "Law", 0], "role": "lower"},
        {"command": "assign", "key": ["models", "Eve", 0], "role": "drop"},
        {"command": "settle", "option": "model", "value": ["Alias"]},
        {"command": "settle", "option": "missing", "value": ["OOM"]},
    ],
)
def test_a_correction_keeps_every_other_setting(page, correction):
    upload(page, TABLE)
    do(page, "assign", key=["tasks", "Slips", 0], role="lower")
    do(page, "set_group", task="Maths", group="exact")
    do(page, "set_group", task="Code", group="exact")
    do(page, "rank", r=0.77)
    do(page, "rank", gaps="available")
    do(page, "attack", copies=3, noise=0.2)
    do(page, **correction)
    shown = page.shown
    assert ("Slips", "lower") in roles(page)
    assert (shown["r"], shown["gaps"], shown["used"]) == (0.77, "available", ["groups"])
    assert (shown["attack"]["copies"], shown["attack"]["noise"]) == (3, 0.2)
    assert page.widget.weights["Slips"] == pytest.approx(1 / 3)


def test_a_task_that_returns_gets_its_group_back(page):
    upload(page, TABLE)
    for task in ("Maths", "Code"):
        do(page, "set_group", task=task, group="exact")
    for role in ("drop", "higher"):
        do(page, "assign", key=["tasks", "Code", 0], role=role)
    assert page.widget.weights["Slips"] == pytest.approx(1 / 3)


def test_rows_and_columns_of_one_name_have_a_switch_each(page):
    upload(page, "Model,a,a,b\nx,1,5,2\nx,3,9,1\ny,2,4,7")
    do(page, "assign", key=["tasks", "a", 1], role="drop")
    do(page, "assign", key=["models", "x", 0], role="drop")
    assert roles(page) == [("a", "higher"), ("a", "drop"), ("b", "higher")]
    assert page.widget.rankings["plain score"].to_dict() == {"x": 2, "y": 4.5}


def test_an_unreadable_upload_leaves_the_earlier_table_and_its_record(page):
    upload(page, TABLE)
    do(page, "assign", key=["tasks", "Slips", 0], role="lower")
    before = page.widget.rankings
    assert "a PDF" in upload(page, "%PDF-1.7")
    assert ("Slips", "lower") in roles(page)
    upload(page, "model,a,b\nx,1,2\ny,oops,3\nz,2,1")
    assert "'oops' is not a usable number" in page.shown["problem"]
    assert page.widget.rankings.equals(before)
    assert json.loads(downloaded(page, "json"))["settings"]["reading"] == {"lower": ["Slips"]}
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
def test_an_upload_brings_its_errors_which_wait_to_be_chosen(page, text):
    upload(page, text)
    assert (page.shown["known"], page.shown["used"]) == (["errors"], [])
    do(page, "use", knowledge=["errors"])
    errors = page.widget._state.honest.scores.errors
    assert errors.to_dict("list") == {"a": [9, 8, 7], "b": [0.1, 0.2, 0.3]}


def test_errors_survive_repeated_names_and_an_empty_column(page):
    upload(page, "Model,a,b,c\nx,61 ± 9,20 ± 1,\nx,72 ± 8,40 ± 2,\nz,60 ± 7,70,")
    scores = page.widget._state.scores
    by_score = dict(zip(scores.table["a"], scores.errors["a"], strict=True))
    assert by_score == {61: 9, 72: 8, 60: 7}
    do(page, "use", knowledge=["errors"])


def test_a_file_of_groups(page):
    upload(page, TABLE)
    assert not upload(page, "task;group\nMaths;exact\nCode;exact\nOther;x", do="upload_groups")
    assert page.widget.weights["Law"] == pytest.approx(1 / 3)
    assert "none of the tasks" in upload(page, "p,1\nq,2", do="upload_groups")


def test_an_encoding_and_a_missing_header_are_settled_on_the_page(page):
    upload(page, "Зяблик,1,2\nКрапивник,4,3\nЦапля,5,7", "cp1251")
    assert "type “none” under “Header line”" in page.shown["problem"]
    do(page, "settle", option="header", value=False)
    assert "use “Encoding”" in page.shown["notes"][1]["text"]
    do(page, "settle", option="encoding", value="cp1251")
    assert page.widget.rankings.index[0] == "Цапля"


def test_advice_names_the_control_that_settles_a_doubt_once(page):
    upload(page, ",Finch,Wren\na,61,66\nb,22,25\nc,88,90")
    assert page.shown["notes"][1]["text"].endswith("as tasks do. To settle it, use “Rows are”.")


def test_a_long_list_of_models_says_where_it_stops(page):
    upload(page, "Model,a,b\n" + "".join(f"m{k},{k % 7}.5,{k % 11}\n" for k in range(230)))
    assert page.shown["preview"]["models"]["more"] == 30
