"""Kinds of table that are easy to misread. Each is read right or refused."""

import io
import json
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st

import cloneviz as cv
from cloneviz.leaderboards.datasets import example_names

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


HTML = (
    "<table><tr><th rowspan=2>Model<th colspan=2>x<th colspan=2>y<tr><th>a<th>b<th>a<th>b{}</table>"
)
MARKDOWN = "| Model | a | b |\n|-|-|-|\n| p | 1.5 | 2 |\n{}\n| q | 3 | 5 |\n"
PQ = {"p": {"a": 1.5, "b": 2}, "q": {"a": 3, "b": 5}}


@pytest.mark.parametrize(
    "text",
    [
        *map(MARKDOWN.format, ["**Open**", "<!-- a\nremark -->", "", "| *Open* | | |"]),
        "Model,a,b\n[p](https://example.org),1.5₂,2\n<a href='x'>q</a>,3,5",
        'Model,a,b,remark\np,1.5,2,"fine,\nmostly"\nq,3,5,good',
        "Model,Average perf. on 2 datasets,a,b\np,1.75,1.5,2\nq,4,3,5",
        'Model,Params (B),Knowledge cutoff,"a.acc_stderr,none",a,b\n'
        "p,7,2024/8,.1,1.5,2\nq,⚠️ NA,2023/12,.1,3,5",
        "<p>Ours<table><tr><td>Model<td>a<td>b<tr><td colspan=3>Open"
        "<tr><td><a href=x>p</a><td>1.5<sup>2</sup><td>2<sub>0.3</sub><tr><td>q<td><b>3</b><td>5",
        "Model,a,b\np,1.5 (Author et al. 2020),2\nq,3,5",
        json.dumps(PQ),
        json.dumps({"version": 1, "rows": [{"model": k} | x for k, x in PQ.items()]}),
        "\n".join(json.dumps({"name": k, "metrics": x}) for k, x in PQ.items()),
        json.dumps({"model": ["p", "q"], "a": [1.5, 3], "b": [2, 5]}),
        pd.DataFrame(PQ).T.to_json(orient="split"),
    ],
)
def test_every_form_gives_the_same_scores(text):
    assert read(text).table.to_dict("index") == PQ


def test_spans_and_names_in_several_columns():
    rows = "<tr><td>p<td>1<td>2<td>3<td>9<tr><td>q<td>5<td>9<td>7<td>1"
    table = read(HTML.format(rows), header=[1, 2]).table
    assert table.loc["p"].to_dict() == {"x / a": 1, "x / b": 2, "y / a": 3, "y / b": 9}
    text = "name,variant,A,B\nFinch,small,1,2\nFinch,big,3,4\nWren,small,2,2\nWren,big,5,6"
    assert read(text, model=["name", "variant"]).table.loc["Wren / big"].tolist() == [5, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Model,A,B\n"x,1,2\n"y",3,4\nz,5,6', "quote"),
        ('Model,A,B\n"x,1,2\ny",3,4\nz,5,6', "quote"),
        *[
            (MARKDOWN.format(f"| z | {x} | 1 |"), "Line 4.*not a usable")
            for x in ("10<sup>-3</sup>", "85<br>100", "10³", "1½")
        ],
        (MARKDOWN.format("| z | 1 | 2 | 3 |"), "Line 4 has 4 cells"),
        ("\\begin{tabular}{lc}\nModel & a \\\\\nx & 1", "LaTeX"),
        ('{"results": {}, "config_general": {}}', "lighteval"),
        ('[{"header": [], "rows": []}]', "HELM"),
        ('{"p": {"a": 1}, "p": {"a": 2}}', "'p' repeats"),
        ("<!doctype html><div id=app></div>", "no <table>"),
    ],
)
def test_refusals_name_their_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@given(st.integers(2, 40), st.integers(2, 30), st.integers(0, 999), st.sampled_from([0, 1, 3]))
def test_a_tidy_table_reads_as_it_is_with_no_question(models, tasks, seed, places):
    rng = np.random.default_rng(seed)
    values = (
        50
        + rng.normal(0, 8, (models, 1))
        + rng.normal(0, 9, tasks)
        + rng.normal(0, 6, (models, tasks))
    )
    table = pd.DataFrame(values.round(places)).add_prefix("task ").add_prefix("net ", axis=0)
    table["task 0 again"] = table["task 0"]
    assert read(table.to_csv(index_label="model")).table.to_dict() == table.to_dict()


@pytest.mark.parametrize("name", example_names())
def test_the_examples_raise_no_question(name):
    table = cv.load_example(name).table
    assert read(table.to_csv()).table.shape == table.shape


@given(
    st.text('a1.,;|"\n-<>{}[]:%td', max_size=60),
    st.sampled_from(["", "model,a\n", MARKDOWN, "<table>"]),
)
def test_junk_is_read_or_refused(junk, start):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        try:
            assert read(start + junk).table.size
        except ValueError as error:
            assert str(error).endswith(".")


@pytest.fixture
def sheet():
    page = openpyxl.Workbook().active
    for row in (["Model", "a", "b"], ["p", 0.5, 0.2], ["q", 0.4, 0.9], ["s", 0.3, 0.6]):
        page.append(row)
    return page


def saved(page):
    page.parent.save(stream := io.BytesIO())
    return stream.getvalue()


def from_sheet(page, **options):
    return cv.read_scores(io.BytesIO(saved(page)), **options)


def test_a_workbooks_formats_merges_and_hidden_rows(sheet):
    sheet["B2"].number_format = "0%"
    sheet.merge_cells("C2:C3")
    sheet.row_dimensions[4].hidden = True
    sheet["XFD1"].number_format = "0%"
    scores = from_sheet(sheet)
    assert scores.table.to_dict("list") == {"a": [0.5, 0.4, 0.3], "b": [0.2, 0.2, 0.6]}
    assert all(word in repr(scores) for word in ("one scale", "merged", "hidden 'row 4'"))


def test_a_formula_without_a_value_matters_only_among_the_scores(sheet):
    for line, cell in enumerate(["Average", "=B2", "=B3", "=B4"], start=1):
        sheet.cell(line, 4, cell)
    assert from_sheet(sheet, drop="Average").table.shape == (3, 2)
    sheet["B3"] = "=B2/2"
    with pytest.raises(ValueError, match=r"Line 3, column 'a'.*formula with no saved value"):
        from_sheet(sheet)


@pytest.mark.parametrize(
    "cell", ["1_2", "007", ".5", "1e3", "+2", "NaN", "1e999", "1-2", "85%", "7 "]
)
def test_a_cell_reads_the_same_whether_or_not_the_rest_of_its_row_is_plain(cell):
    def outcome(neighbour):
        try:
            return str(read(f"model,a,b\nx,{cell},{neighbour}\ny,4,5\nz,6,7").table.at["x", "a"])
        except ValueError as error:
            return str(error)

    assert outcome("3") == outcome("3*")


def test_a_damaged_workbook_is_a_value_error(sheet):
    data = saved(sheet)
    source = zipfile.ZipFile(io.BytesIO(data))
    flipped = bytearray(data)
    flipped[source.getinfo("xl/worksheets/sheet1.xml").header_offset + 90] ^= 4
    with zipfile.ZipFile(huge := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b">0.4<", b">" + b"9" * 400 + b"<"))
    for damaged, message in [(flipped, "sound .xlsx"), (huge.getvalue(), "Line 3")]:
        with pytest.raises(ValueError, match=message):
            cv.read_scores(io.BytesIO(damaged))
