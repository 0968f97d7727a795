"""`cloneviz rank`: its outputs, its flags, and the advice that it spells with them."""

import inspect
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import DATA, close

import cloneviz as cv
from cloneviz.cli import main
from cloneviz.leaderboards.rank_command import (
    RANKING,
    READING,
    WEIGHING,
    as_arguments,
    as_flags,
    parser,
)

TABLE = pd.DataFrame(
    np.random.default_rng(1).uniform(20, 80, (7, 5)), list("ABCDEFG"), list("pqrst")
)


NAMES = ["+RAG", "=1+1", "<script>x</script>", "-cmd|' /c'!A0"]


SCORES = "Model,a,b,c\nAda,11,25,37\nBolt,33,12,26\nCleo,24,39,15\nDot,41,44,20\n"


@pytest.fixture(autouse=True)
def scores(in_a_scratch_folder):
    Path("s.csv").write_text(SCORES)


@pytest.mark.parametrize(
    ("options", "spelt"),
    [
        ({"by": "borda"}, "pass --by borda"),
        ({"task": ..., "score": ...}, "set --task and --score"),
        ({"transpose": True, "model": ...}, "pass --transpose and set --model"),
        ({"transpose": False}, "pass --no-transpose"),
        ({"lower_is_better": False}, "pass --lower-is-better none"),
        ({"header": False}, "pass --header none"),
        ({"keep": ["a", "b c"]}, "pass --keep a --keep 'b c'"),
        ({"embeddings": ...}, ""),
    ],
)
def test_advice_is_spelt_with_flags(options, spelt):
    assert as_flags(options) == spelt


@pytest.mark.parametrize(
    "options",
    [
        {"drop": ["it's $HOME; `x`", "-cmd", "Error ↓"], "missing": ["-"], "score": "top 1"},
        *({"lower_is_better": x} for x in (True, False, ["all"], ["none", "b"])),
        {"header": False, "sep": "\t", "transpose": True},
        {"header": 1, "sep": ";", "decimal": ","},
        {"bounds": (-1, 1), "chance": {"a=b": 25}},
        {"bounds": "observed", "groups": False, "errors": False},
    ],
)
def test_advice_that_is_typed_into_a_shell_gives_those_arguments(options):
    given = parser().parse_args(["s.csv", *shlex.split(as_flags(options))[1:]])
    found = as_arguments(given, READING | WEIGHING | RANKING)
    if options.get("lower_is_better") == ["all"]:
        options = {"lower_is_better": ["all", "all"]}
    assert found == options


def test_every_argument_of_the_reader_has_a_flag_and_every_flag_has_help():
    assert set(inspect.signature(cv.read_scores).parameters) == {"path", *READING}
    assert [x.dest for x in parser()._actions if not x.help] == []


def test_a_failed_write_leaves_the_old_report(monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    Path("out.html").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert main(["rank", "s.csv", "-o", "out.html"]) == 2
    assert Path("out.html").read_text() == "old"
    assert sorted(os.listdir()) == ["out.html", "s.csv"]


def test_no_output_overwrites_an_input_or_another_output():
    folder = Path(shutil.copytree(DATA / "results" / "lm-eval", "runs"))
    result = next(folder.rglob("*.json"))
    before = result.read_bytes()
    os.link("s.csv", "same.csv")
    for words in (
        ["runs", "-o", str(result)],
        ["runs", "--save-weights", str(result)],
        ["s.csv", "-o", "same.csv"],
        ["s.csv", "-o", "w.json", "--save-weights", "runs/../w.json"],
    ):
        assert main(["rank", *words]) == 2
    assert (result.read_bytes(), Path("same.csv").read_text()) == (before, SCORES)
    assert not Path("w.json").exists()
    for _ in range(2):
        assert main(["rank", "runs", "-o", "runs/ranking.json", "-o", "runs/report.html"]) == 0


@pytest.mark.parametrize("word", ["s.csv", "--help"])
def test_a_closed_pipe_is_no_error(word):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "cloneviz", "rank", word]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_advice_on_bounds_can_be_followed(capsys):
    Path("s.csv").write_text(SCORES.replace("37", "137"))
    words = ["rank", "s.csv", "--by", "g_factor", "--resamples", "0"]
    assert main(words) == 2
    assert "pass --bounds observed." in capsys.readouterr().err
    assert [main([*words, "--bounds", x]) for x in ("observed", "0,200")] == [0, 0]


def test_gaps_everywhere_come_with_the_readers_notes(capsys):
    Path("s.csv").write_text("Model,a,b,c\nAda,,2,3\nBolt,3,,2\nCleo,2,3,\n")
    assert main(["rank", "s.csv"]) == 2
    said = capsys.readouterr().err
    assert "pass --gaps available." in said
    assert cv.read_scores("s.csv").notes[0][:30] in said


def test_one_chance_level_in_other_units_is_doubted(capsys):
    words = ["rank", "s.csv", "--strict", "--chance", "a=25", "--chance"]
    assert (main([*words, "b=25"]), main([*words, "b=0.25"])) == (0, 1)
    assert "the chance level of 'b' is below 1" in capsys.readouterr().err


@pytest.mark.parametrize("errors_are_turned", [True, False])
@pytest.mark.parametrize("scores_are_turned", [True, False])
def test_errors_are_read_the_same_way_round(scores_are_turned, errors_are_turned):
    table = pd.read_csv("s.csv", index_col=0)
    errors = pd.DataFrame(np.random.default_rng(0).random((4, 3)), table.index, table.columns)
    errors[["a", "b"]] += 30
    (table.T if scores_are_turned else table).to_csv("s.csv", index_label="Name")
    (errors.T if errors_are_turned else errors).to_csv("e.csv", index_label="Name")
    words = ["rank", "s.csv", "--errors", "e.csv", "--save-weights", "w.json"]
    assert main([*words, "--transpose"] if scores_are_turned else words) == 0
    close(cv.Weights.load("w.json"), cv.task_weights(table, errors=errors).values)


def test_no_output_names_a_python_argument(capsys):
    folder = str(DATA / "results" / "lm-eval")
    assert main(["rank", folder, "-o", "out.json", "-o", "out.html"]) == 0
    document = json.loads(Path("out.json").read_bytes())
    assert {*document} == {"format", "version", "settings", "notes", "doubts", "ranking", "tasks"}
    for text in (capsys.readouterr().out, str(document), Path("out.html").read_text("utf-8")):
        assert "--groups none" in text
        assert "groups=" not in text


def test_rank_writes_what_can_be_repeated(capsys):
    TABLE.set_axis([*NAMES, *"EFG"]).to_csv("t.csv", index_label="model")
    outputs = [word for kind in ("csv", "json", "html", "xlsx") for word in ("-o", f"out.{kind}")]
    assert main(["rank", "t.csv", "--r", "1.5", "--by", "borda", "--strict", *outputs]) == 0
    assert capsys.readouterr().out.startswith("7 models (")
    document = json.loads(Path("out.json").read_bytes())
    scores = cv.read_scores("t.csv")
    expected = cv.leaderboard(
        scores, by="borda", weights=cv.task_weights(scores, 1.5), resamples=200
    )
    assert [(x["model"], x["weighted rank high"]) for x in document["ranking"]] == list(
        expected["rank_high"].items()
    )
    assert main(shlex.split(document["settings"]["command"])[1:]) == 0
    assert json.loads(Path("out.json").read_bytes()) == document

    assert set(pd.read_csv("out.csv")["model"]) >= {"+RAG", "'=1+1", f"'{NAMES[3]}"}
    cells = [row[0] for row in openpyxl.load_workbook("out.xlsx")["Ranking"].iter_rows()]
    assert {cell.value for cell in cells if cell.data_type == "s"} >= set(NAMES)
    page = Path("out.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in page
    assert not any(word in page for word in ("<script", "http", "src="))


def test_strict_fails_on_a_doubt_and_advice_names_flags(capsys):
    file = str(DATA / "inputs" / "03_one_scale_swamps.csv")
    assert (main(["rank", file]), main(["rank", file, "--strict"])) == (0, 1)
    assert "--by borda" in capsys.readouterr().err
    assert main(["rank", file, "--strict", "--by", "borda"]) == 0
    assert main(["rank", file, "-o", file]) == 2
    assert "overwritten" in capsys.readouterr().err


def test_rank_takes_a_folders_errors_and_groups_and_saved_weights(capsys):
    folder = str(DATA / "results" / "lm-eval")
    assert main(["rank", folder, "--by", "borda", "--save-weights", "w.json"]) == 0
    close(cv.Weights.load("w.json"), [0.25, 0.25, 0.5])
    assert "To ignore the groups, pass --groups none." in capsys.readouterr().out
    assert main(["rank", folder, "--weights", "w.json", "--drop", "prose"]) == 2
    assert "--missing-tasks drop" in capsys.readouterr().err
    Path("g.csv").write_text("task,group\nexam_art,a\nexam_law,b\nprose,b\n")
    assert (
        main(["rank", folder, "--groups", "g.csv", "--errors", "none", "--save-weights", "w.json"])
        == 0
    )
    assert cv.Weights.load("w.json")["exam_art"] == 0.5


@pytest.mark.parametrize(
    "content",
    [
        "task,group\na,x\nb,y\nc,y\n",
        "a, x\nb, y\nc,y \n",
        "My groups\n\nNote;Category;Task;\nnew;x;a;\n;y;b;\n;y;c;\n",
        "| Task | Kind |\n|---|---|\n| b | y |\n| c | y |\n| a | |\n",
    ],
)
def test_a_file_of_groups_in_any_form(content):
    Path("g.txt").write_text(content)
    Path("s.csv").write_text("Model,a,b,c\nAda,1,2,3\nBolt,3,1,2\nCleo,2,3,1\n")
    assert main(["rank", "s.csv", "--groups", "g.txt", "--save-weights", "w.json"]) == 0
    close(cv.Weights.load("w.json"), [0.5, 0.25, 0.25])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("task,group\n", "none of the tasks"),
        ("task,group\na,x\na,y\n", "'a' in two groups"),
        ("task,one,two\na,x,y\n", "head the one column"),
        ("task,group\na,Maths\nb,maths.\nc,Law\n", "spelt almost alike"),
        ("task,group\nA,x\nb,x\nc,y\n", "Check the spelling"),
    ],
)
def test_a_faulty_file_of_groups_is_named(content, said, capsys):
    Path("g.csv").write_text(content)
    Path("s.csv").write_text("Model,a,b,c\nAda,1,2,3\nBolt,3,1,2\nCleo,2,3,1\n")
    assert main(["rank", "s.csv", "--groups", "g.csv", "--strict"]) > 0
    assert said in capsys.readouterr().err
