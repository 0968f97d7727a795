import json
import os
import re
import select
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from helpers import DATA, ROOT

import cloneviz as cv
from cloneviz.cli import main

QUICK = ["validate", "--dimensions", "1", "--samples", "64", "--runs", "10"]


def run(code, *options):
    return main([*QUICK, *options, "--", sys.executable, "-u", "-c", code])


def answering(answer):
    return (
        f"import sys, json\nfor x in sys.stdin: n = len(json.loads(x)['points']); print({answer})"
    )


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="The example is in JavaScript.")
def test_the_example_in_the_docs_passes_and_fails_with_a_fault(capsys):
    page = (ROOT / "docs" / "validation.md").read_text(encoding="utf-8")
    code, command = re.search(r"```js\n(.*?)```\s*```sh\ncloneviz (.*?)\n```", page, re.S).groups()
    Path("estimator.mjs").write_text(code)
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out.startswith("No fault found")
    assert Path("errors.png").read_bytes().startswith(b"\x89PNG")
    Path("estimator.mjs").write_text(code.replace("<= r * r", "<= r * r * 1.3"))
    assert main([*QUICK, "--", "node", "estimator.mjs"]) == 1


def test_a_wrong_program_exits_with_1(capsys):
    assert run(answering("[1 / n] * n")) == 1
    assert capsys.readouterr().out.startswith("Biased")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise SystemExit(3)", "exited with code 3 without answering"),
        ("import os; os.abort()", "crashed"),
        (answering("'Loading...'"), "answered 'Loading...', which is not a list"),
        (answering("['0.5'] * n").replace("print(", "print(json.dumps(") + ")", "not a list"),
        (answering("[1]"), "not one weight each"),
        (answering("'[' + ', '.join(['NaN'] * n) + ']'"), "NaN"),
        ("while True: print('x' * 999, end='')", "not a list"),
    ],
)
def test_a_crash_or_nonsense_is_named_with_its_scene(code, message, capsys):
    assert run(code) == 2
    said = capsys.readouterr().err
    assert message in said
    assert "'two clusters' in dimension 1" in said


@pytest.mark.skipif(os.name == "nt", reason="The program forks.")
def test_a_program_that_hangs_is_ended_with_all_that_it_started(capsys, monkeypatch):
    reading, writing = os.pipe()  # It stays open for as long as any of them lives.
    monkeypatch.setattr("subprocess.Popen", partial(subprocess.Popen, pass_fds=[writing]))
    assert run("import os, time; os.fork(); time.sleep(60)", "--timeout", "0.5") == 2
    assert "no answer within 0.5 seconds" in capsys.readouterr().err
    os.close(writing)
    assert select.select([reading], [], [], 5)[0]
    os.close(reading)


def test_a_missing_program_is_named(capsys):
    assert main(["validate", "--", "no-such-program"]) == 2
    assert "Cannot start 'no-such-program'" in capsys.readouterr().err


@pytest.mark.parametrize("words", [[], ["node", "x.js"], ["--plot", "nowhere/x.png", "--", "x"]])
def test_a_wrong_command_line_is_refused_at_once(words):
    with pytest.raises(SystemExit, match="2"):
        main(["validate", *words])


def test_the_export_keeps_its_format_and_holds_true_weights():
    assert main(["validate", "--export", "scenes.json", "--dimensions", "2"]) == 0
    written, released = (
        json.loads(x.read_text()) for x in (Path("scenes.json"), DATA / "reference-scenes-v1.json")
    )
    assert written | {"scenes": []} == released | {"scenes": []}
    assert set(written["scenes"][0]) == set(released["scenes"][0])
    for scene in written["scenes"] + released["scenes"]:
        weights = cv.g_r(scene["points"], scene["r"])
        assert list(weights) == pytest.approx(scene["weights"], abs=1e-11)
