"""Large tables are accepted, and those that would not fit the budgets are refused."""

import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cloneviz as cv
from cloneviz.leaderboards.scores import as_scores

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def table_of(models, tasks):
    return pd.DataFrame(np.random.default_rng(0).random((models, tasks))).add_prefix("task ")


@pytest.mark.parametrize("shape", [(20_000, 100), (400, 5_000), (100_000, 2)])
def test_the_largest_tables_are_accepted(shape):
    assert as_scores(table_of(*shape)).table.shape == shape


@pytest.mark.parametrize(
    ("shape", "what"), [((100_001, 1), "models"), ((1, 5_001), "tasks"), ((2_001, 1_000), "cells")]
)
def test_larger_tables_are_refused(shape, what):
    with pytest.raises(ValueError, match=f"Too many {what}:"):
        cv.leaderboard(table_of(*shape))


@pytest.mark.parametrize(
    ("start", "piece", "count", "end", "what"),
    [
        ("model,a\n", "x,1\n", 100_001, "", "models"),
        ("model,a\n", "x,1\n", 2_300_000, "", "lines in the file"),
        ("model,a\nx", ",1", 8_000_000, "", "cells in the file"),
        ("[[", "1,", 8_000_000, "1]]", "cells in the file"),
        ("[", "{},", 2_700_000, "{}]", "records in the file"),
        ("<table><tr>", "<td>", 1_000_000, "", "tags"),
        ('{"a":', " ", 50_000_000, "1}", "bytes of text"),
    ],
)
def test_a_text_that_is_too_large_is_refused(start, piece, count, end, what):
    with pytest.raises(ValueError, match=f"Too many {what}"):
        cv.read_scores(io.StringIO(start + piece * count + end))


def test_a_huge_file_is_refused_whether_it_is_named_or_open():
    with open("huge.csv", "w+b") as file:
        file.truncate(200_000_001)
        for source in ("huge.csv", file):
            with pytest.raises(ValueError, match="Too many bytes in"):
                cv.read_scores(source)


def test_a_result_file_that_is_too_large_is_not_blamed_on_its_encoding():
    Path("results").mkdir()
    with open("results/huge.json", "wb") as file:
        file.truncate(60_000_000)
    with pytest.raises(ValueError, match="Too many bytes of text"):
        cv.read_scores("results")


@pytest.mark.parametrize(
    ("piece", "count", "what"),
    [
        (b" ", 210_000_000, "bytes in the unpacked workbook"),
        # Only a count of the XML can give the whole number. Reading would stop at the limit.
        (b"<row><c><v>1</v></c></row>", 3_000_000, "cells in the sheet: 3,000,000"),
    ],
)
def test_a_small_workbook_that_unpacks_to_too_much_is_refused(piece, count, what):
    openpyxl.Workbook().save("empty.xlsx")
    with (
        zipfile.ZipFile("empty.xlsx") as empty,
        zipfile.ZipFile("large.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large,
    ):
        for name in empty.namelist():
            content = empty.read(name).replace(b"<sheetData/>", b"<sheetData></sheetData>")
            large.writestr(name, content.replace(b"<sheetData>", b"<sheetData>" + piece * count))
    with pytest.raises(ValueError, match=f"Too many {what}"):
        cv.read_scores("large.xlsx")


def test_costly_steps_say_how_much_they_take():
    with pytest.raises(ValueError, match=r"resamples: .* the limit is 10,000\."):
        cv.leaderboard(table_of(20_000, 2), resamples=10_001)
    with pytest.raises(ValueError, match=r"resamples: .* the limit is 12,000\."):
        cv.leaderboard(table_of(3, 2), resamples=10**6)
    with pytest.raises(ValueError, match=r"sensitivity: .* the limit is 3,162\."):
        cv.sensitivity(table_of(4_000, 2))
    with pytest.raises(ValueError, match=r"gaps to fill: .* the limit is 3,000\."):
        cv.diversity(table_of(20_000, 100).where(lambda score: score < 0.9))
    with pytest.raises(ValueError, match=r"the widget: .* the limit is 2,000\."):
        cv.LeaderboardExplorer(table_of(3, 2_001))
    why = cv.explain(table_of(5, 201), rule="inverse_density")
    with pytest.raises(ValueError, match=r"to explain .* the limit is 200\."):
        _ = why.tasks
