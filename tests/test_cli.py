"""The command line, and the environments in which it is installed."""

import os
import re
import signal
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import nbformat
import pytest
from helpers import ROOT

from cloneviz import cli
from cloneviz.cli import main

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# A test that runs in the background inherits a deaf ear for Ctrl+C, which these programs undo.
HEAR_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
AS_ON_WINDOWS = f"""{HEAR_CTRL_C}
from cloneviz import cli
cli.IS_WINDOWS = True
raise SystemExit(cli.main())
"""
SLOW_TO_STOP = f"""{HEAR_CTRL_C}
import time
try:
    print("Serving.", flush=True)
    time.sleep(30)
except KeyboardInterrupt:
    time.sleep(1)
    print("The kernels have stopped.")
"""


@pytest.mark.parametrize(
    ("command", "passed_on"),
    [
        ("lab", "jupyterlab"),
        ("lab course --port=8900", "--port=8900"),
        ("lab --port 8900", "--port=8900"),
        ("lab --ServerApp.base_url /x course", "--ServerApp.base_url=/x"),
        ("app --no-browser", "--no-browser"),
        ("app --ip=127.0.0.2", "--Voila.ip=127.0.0.2"),
    ],
)
def test_options_are_passed_on_to_the_server(command, passed_on, monkeypatch):
    started = []
    monkeypatch.setattr(cli, "_serve", started.append)
    main(command.split())
    assert passed_on in started[0]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="We imitate the console with a POSIX process group.")
def test_ctrl_c_on_windows_lets_the_server_stop_and_shows_no_traceback():
    Path("jupyterlab.py").write_text(SLOW_TO_STOP)  # `python -m` looks in this folder first.
    with subprocess.Popen(
        [sys.executable, "-c", AS_ON_WINDOWS, "lab"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as lab:
        assert "Serving.\n" in lab.stdout
        os.killpg(lab.pid, signal.SIGINT)  # A console sends it to the command and its server.
        said, errors = lab.communicate(timeout=30)
    assert (said, errors, lab.returncode) == ("The kernels have stopped.\n", "", 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "code", "shown"),
    [
        ("lab Łukasz", 0, "?ukasz"),
        ("export student a.ipynb -o Łukasz", 0, "?ukasz"),
        ("export student Łukasz.ipynb -o out", 1, r"\u0141ukasz"),
        ("rank Łukasz.csv", 0, "?ucja"),
    ],
)
def test_a_console_that_lacks_a_letter_stops_no_command(command, code, shown):
    Path("jupyterlab.py").touch()  # This server ends at once.
    nbformat.write(nbformat.v4.new_notebook(), "a.ipynb")
    table = "Model,Maths,Law\nŁucja,81,62\nAda,74,69\nBolt,55,43\n"
    Path("Łukasz.csv").write_text(table, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "cloneviz", *command.split()],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
    )
    assert "Traceback" not in done.stderr
    assert done.returncode == code
    assert shown in done.stdout + done.stderr


def test_the_installed_command_is_this_one():
    assert EntryPoint("cloneviz", PROJECT["scripts"]["cloneviz"], "console_scripts").load() is main


@pytest.mark.parametrize("file", ["environment.yml", "binder/environment.yml"])
def test_a_conda_environment_has_what_every_command_needs(file):
    extras = PROJECT["optional-dependencies"]
    requirements = [*PROJECT["dependencies"], *extras["export"], *extras["lab"]]
    # Where an extra names a package again, its stricter bound takes the place of the first.
    needed = {re.match(r"[\w-]+", line)[0]: line for line in requirements}
    del needed["cloneviz"]
    # conda's matplotlib would bring Qt along, which matplotlib-base leaves out.
    text = (ROOT / file).read_text(encoding="utf-8").replace("matplotlib-base", "matplotlib")
    assert set(needed.values()) - set(re.findall(r"(?m)^ +- (\S+)", text)) == set()
