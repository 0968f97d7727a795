"""The command line. It starts the servers for `lab` and `app`, and hands on the other commands."""

import argparse
import importlib.metadata
import importlib.util
import io
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from .course.lessons import PACKAGE, copy_lessons

START_PAGE = "00-start.ipynb"
APP = PACKAGE / "course" / "playground.ipynb"
SETTINGS = PACKAGE / "server_settings"
# The servers' options that take a value. So does any of the form --Class.name.
WITH_VALUE = ("--port", "--port-retries", "--ip", "--browser", "--config", "--log-level", "--theme")
IS_WINDOWS = os.name == "nt"


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows writes redirected output in a code page, which may lack the letters of a path.
        sys.stdout.reconfigure(errors="replace")
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["rank"]:
        from .leaderboards import rank_command

        return rank_command.main(arguments)
    if arguments[:1] == ["validate"]:
        from .validation import validate_command

        return validate_command.main(arguments[1:])
    if arguments[:1] == ["export"]:
        from .course.export import command

        return command.main(arguments[1:])
    return _lab_or_app(arguments)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="cloneviz", description="Clone-robust weights, to drag.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a folder, or update them, and open JupyterLab there",
        epilog="Other options, such as --port 8900, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument("dir", nargs="?", default="cloneviz-lessons", help="default: %(default)s")
    app = commands.add_parser(
        "app",
        help="serve the playground without code, through Voilà",
        epilog="Other options, such as --port 8900, go to Voilà.",
        allow_abbrev=False,
    )
    app.add_argument("--ip", default="127.0.0.1", help="default: %(default)s, this machine only")
    # These have parsers of their own, and are named here for the sake of --help.
    commands.add_parser("export", help="turn lessons into a site, slides, handouts or homework")
    commands.add_parser("rank", help="rank the models of a table or a result folder")
    commands.add_parser("validate", help="test an estimator in any language against exact weights")
    return parser


def _joined(words: list[str]) -> list[str]:
    """With "--port 8900" made one word, so that 8900 is not taken for the folder."""
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        if last in WITH_VALUE or (re.fullmatch(r"--\w+\.\w+", last) and not word.startswith("-")):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _widgets_are_mismatched() -> bool:
    """Whether ipywidgets 7 has the JavaScript of version 8, which shows only an error for it."""
    try:
        python_side = importlib.metadata.version("ipywidgets")
        page_side = importlib.metadata.version("jupyterlab_widgets")
    except importlib.metadata.PackageNotFoundError:
        return False
    return python_side.startswith("7.") and int(page_side.split(".")[0]) >= 3


def _lab_or_app(arguments: list[str]) -> int:
    parser = _parser()
    options, passed_on = parser.parse_known_args(_joined(arguments))
    if stray := [word for word in passed_on if not word.startswith("-")]:
        parser.error(f"unexpected {stray[0]!r}; write options as --name=value")
    server = "jupyterlab" if options.command == "lab" else "voila"
    if importlib.util.find_spec(server) is None:
        parser.exit(
            1, f"This needs {server}. Install it with: {sys.executable} -m pip install {server}\n"
        )
    if _widgets_are_mismatched():
        parser.exit(
            1,
            "The installed ipywidgets is too old for the installed jupyterlab_widgets. "
            f"Update it with: {sys.executable} -m pip install --upgrade ipywidgets\n",
        )
    if options.command == "app":
        return _serve([server, str(APP), f"--Voila.ip={options.ip}", *passed_on])

    folder = Path(options.dir).expanduser().resolve()
    try:
        print(*copy_lessons(folder), sep="\n", flush=True)
    except OSError as error:
        parser.exit(1, f"Cannot copy the lessons to {folder}: {error.strerror}.\n")
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    settings = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{START_PAGE}"]
    return _serve([server, *settings, *as_root, *passed_on])


def _serve(module_and_arguments: list[str]) -> int:
    command = [sys.executable, "-m", *module_and_arguments]
    environment = dict(os.environ)
    for name, ours in {"JUPYTER_CONFIG_PATH": SETTINGS, "JUPYTER_PATH": SETTINGS / "data"}.items():
        # The user's own folders come first, so that their settings win over ours.
        environment[name] = os.pathsep.join(filter(None, [os.environ.get(name), str(ours)]))
    if IS_WINDOWS:
        return _run_to_its_end(command, environment)
    # The server takes the place of this process, and so gets Ctrl+C and other signals itself.
    os.execve(sys.executable, command, environment)


def _run_to_its_end(command: list[str], environment: dict[str, str]) -> int:
    """Windows sends Ctrl+C to the server too, which then needs time to stop its kernels."""
    server = subprocess.Popen(command, env=environment)
    while True:
        with suppress(KeyboardInterrupt):
            return server.wait()
