import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import read

import cloneviz as cv

CLEAN = "model,Maths,Código\nAda,81.5,62\nBø,77,\nCleo,70.25,-5.5\n"
EXPECTED = pd.DataFrame(
    {"Maths": [81.5, 77, 70.25], "Código": [62, np.nan, -5.5]},
    index=pd.Index(["Ada", "Bø", "Cleo"], name="model"),
)
SAME = {
    "clean": CLEAN,
    "tabs and CRLF": CLEAN.replace(",", "\t").replace("\n", "\r\n"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted commas": 'model,Maths,Código\nAda,"81,5",62\nBø,77,n/a\nCleo,"70,25","-5,5"',
    "a separator hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "titles and empty rows": "Results, spring\n,,\n\n"
    + CLEAN.replace("\nBø", "\n,,\nBø") + "Source: us",
    "percent and dashes": "model,Maths ↑,Código\nAda,81.5%,62 %\nBø,77%,—\nCleo,70.25%,−5.5%",
    "pairs and marks": "model,Maths,Código\nAda,81/82,62 ± 0.3\nBø,77²,-\nCleo,70.5/70.0,-5.5",
    "other columns": "#,T,Model,Params (B),Maths,Código,Avg.\n1,🟢,Ada,7,81.5,62,71.75\n"
    "2,🟢,Bø,13,77,,77\n3,🔶,Cleo,70,70.25,-5.5,32.38",
    "a short header": CLEAN.removeprefix("model,"),
    "an unnamed index": CLEAN.removeprefix("model"),
    "lined up": "model  Maths  Código\nAda    81.5   62\nBø     77     -\nCleo   70.25  -5.5",
    "markdown": "# Board\n\n| Model | Maths | Código |\n|:--|--:|:-:|\n"
    "| [Ada](a.html) | **81.5** | 62 |\n"
    "| `Bø` | 77 | - |\n| Cleo | 70.25 | -5.5 |\n\nSome prose.",
    "long": "model,task,score\nAda,Maths,81.5\nAda,Código,62\nBø,Maths,77\n"
    "Cleo,Maths,70.25\nCleo,Código,-5.5",
    "long, scores first": "score,task,model\n81.5,Maths,Ada\n62,Código,Ada\n77,Maths,Bø\n"
    "70.25,Maths,Cleo\n-5.5,Código,Cleo",
    "tasks in rows": "Task,Ada,Bø,Cleo\nMaths,81.5,77,70.25\nCódigo,62,,-5.5",
}  # fmt: skip


@pytest.mark.parametrize("name", SAME)
def test_every_form_reads_as_the_clean_file(name):
    pd.testing.assert_frame_equal(read(SAME[name]).table, EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN, encoding=encoding)
    pd.testing.assert_frame_equal(cv.read_scores("t.csv").table, EXPECTED)


def test_a_workbook_with_a_cover_a_title_and_percent_cells():
    book = openpyxl.Workbook()
    book.active.append(["Made", 2026])
    sheet = book.create_sheet("Scores")
    for row in (["Spring"], [], ["Model", "Maths", "Código"], ["Ada", 0.815, 62], ["Bø", 77]):
        sheet.append([None, *row])
    sheet.append([None, "Cleo", "70.25", -5.5])
    sheet["C4"].number_format = "0.0%"
    book.save("t.xlsx")
    pd.testing.assert_frame_equal(cv.read_scores("t.xlsx").table, EXPECTED)
    with pytest.raises(ValueError, match="'Scores'"):
        cv.read_scores("t.xlsx", sheet="Other")


def test_each_departure_is_noted_and_can_be_overridden():
    text = "Model,Average,Error ↓ [ sort ],F1\n1,5,0.5,9/7\n1,6,1.5,3/1\nx,7,2,?"
    scores = read(text, repeated="keep", drop="Average")
    assert scores.table.loc["1"].to_dict() == {"Error": -0.5, "F1": 8}
    assert scores.raw["Error"].tolist() == [0.5, 1.5, 2]
    assert list(scores.table.index) == ["1", "1 (2)", "x"]
    for option in ("keep=", "transpose=", "pairs=", "repeated="):
        assert option in repr(scores)
    other = read(
        text, keep="Average", lower_is_better=["F1"], pairs="last", repeated="mean", drop="x"
    )
    assert other.table.to_dict("index") == {"1": {"Average": 5.5, "Error": 1, "F1": -4}}


@pytest.mark.parametrize(
    ("text", "message", "options", "first_cell"),
    [
        ("m;a\nx;1,234\ny;2,345", "(?s)Line 2.*decimal=", {"decimal": ","}, 1.234),
        ("m;a\nx;1,234\ny;2,345", "(?s)Line 2.*decimal=", {"decimal": "."}, 1234),
        (
            "m,a,b\nx,1,1\ny,OOM,2\nz,2,4",
            "(?s)Line 3, column 'a'.*missing=.'OOM'",
            {"missing": "OOM"},
            1,
        ),
        ("x,1.5,2\ny,3,4", "Line 1 holds numbers", {"header": 1, "model": "x"}, 3),
        ("model,task,a,b\nx,s,1,2\nx,t,3,4", "score=", {"score": "b"}, 2),
        ("model,task,a\nx,s,1\nx,s,3\nx,t,0", "several scores", {"repeated": "mean"}, 2),
        ("m,a\nx,12/30\ny,15/30", "pairs='ratio'", {"pairs": "ratio"}, 0.4),
        ("model,task,a,b\nx,s,1,2\nx,t,3,4", "drop=", {"drop": "task", "repeated": "keep"}, 1),
        ("a,b\n1,2\n3,4", "model=", {"model": "a"}, 2),
    ],
)
def test_what_is_ambiguous_names_the_argument_that_settles_it(text, message, options, first_cell):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **options).table.iat[0, 0] == first_cell


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"model,a,b", "no table"),
        (b"model,a\nx,1\ny,2,3\nz,4", "Line 3 has 3 cells"),
        (b'model,a\n"x,1\ny,2\nz,3', "quote"),
        (b"who,what,a\nx,s,#DIV/0!\nx,t,1\ny,s,2\ny,t,3", "Line 2.*DIV"),
        (b"model  a  b\nx      1  2\ny         3", "Line 3 lacks a cell"),
        (b"model,a\nx,85%\ny,0.9", "share or a percentage"),
        (b"model,a\nx,1e999\ny,1", "Line 2"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        (b"PK\x03\x04 broken", "xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "old .xls"),
    ],
)
def test_what_cannot_be_read(data, message):
    with pytest.raises(ValueError, match=message):
        cv.read_scores(io.BytesIO(data))


@pytest.mark.parametrize(
    ("text", "options", "first_row"),
    [
        ("model,task,score\na,1,0.9\na,2,0.1\nb,1,0.8", {}, {"1": 0.9, "2": 0.1}),
        ("model,eval,score,seed\na,x,0.9,1\na,y,0.1,1", {"score": "score"}, {"x": 0.9, "y": 0.1}),
        ("model,task,metric,score\na,x,WER ↓,5\na,y,F1,7", {}, {"x": -5, "y": 7}),
        (
            "Model,ASR,MT\n,WER ↓,BLEU ↑\na,5,30\nb,20,31",
            {"header": [1, 2]},
            {"ASR / WER": -5, "MT / BLEU": 30},
        ),
        (
            "id,Model,POS,Score (x),x_stderr\n1,a,9,2,3\n2,b,7,5,6",
            {"keep": "Score (x)"},
            {"POS": 9, "Score (x)": 2},
        ),
        ("Task,m1,m2\nParams,7,70\nx,1,2\ny,3,4", {}, {"x": 1, "y": 3}),
        ("model,x,y\na,-1.0,2\nb,3,4", {"missing": -1}, {"y": 2}),
    ],
)
def test_tasks_are_told_from_the_rest(text, options, first_row):
    assert read(text, **options).table.iloc[0].dropna().to_dict() == first_row


def test_names_stay_text():
    scores = read("model,<i>a</i>\n<b>x</b>,1\n<b>x</b>,2\nNA,3\n007,4")
    assert list(scores.table.index)[2:] == ["NA", "007"]
    for result in (scores, cv.leaderboard(scores), cv.task_weights(scores)):
        assert "<b>x" not in result._repr_html_()
        assert "<i>" not in result._repr_html_()
