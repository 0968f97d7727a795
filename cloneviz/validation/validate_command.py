"""`cloneviz validate`, which tests a program in any language by exchanging lines of JSON."""

import argparse
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from .. import files
from ..arguments import positive
from ..arrays import Floats
from ..messages import brief
from .cases import reference_scenes
from .validate import validate

FORMAT_VERSION = 1
PICTURES = (".png", ".svg", ".pdf")
LONGEST_ANSWER = 1_000_000  # In bytes. The weights of the largest scene take about a thousand.
PROTOCOL = """The program is started once. It is sent one JSON object a line, with "points", "r",
"samples" and "seed", and answers each with a line that holds a list of weights. The exit code is 0
if no fault was found, 1 if one was, and 2 after an error."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cloneviz validate",
        usage="%(prog)s [options] -- COMMAND ...\n       %(prog)s [options] --export FILE",
        description="Test an estimator in any language against exact weights.",
        epilog=PROTOCOL,
        argument_default=argparse.SUPPRESS,  # So that the defaults are those of `validate`.
    )
    numbers: dict[str, Any] = {"type": int, "nargs": "+", "metavar": "N"}
    parser.add_argument("--dimensions", **numbers, help="default: 2 3 10")
    parser.add_argument("--samples", **numbers, help="voters in a ball; default: 256 1024 4096")
    parser.add_argument("--radii", **numbers, help='for f_nu, numbers of radii to send as "radii"')
    parser.add_argument("--runs", type=int, help="calls for each scene and size; default: 20")
    parser.add_argument("--rule", choices=("g_r", "f_nu"), help="default: g_r")
    parser.add_argument("--seed", type=int, help="default: 0")
    parser.add_argument("--timeout", type=float, default=30, help="seconds an answer; default: 30")
    parser.add_argument("--plot", metavar="FILE", default="", help="a .png, .svg or .pdf to write")
    parser.add_argument(
        "--export", metavar="FILE", default="", help="write the scenes and true weights as JSON"
    )
    return parser


def main(words: list[str]) -> int:
    parser, end = _parser(), words.index("--") if "--" in words else len(words)
    options, command = vars(parser.parse_args(words[:end])), words[end + 1 :]
    timeout, plot, export = (options.pop(name) for name in ("timeout", "plot", "export"))
    if not command and (plot or not export):
        parser.error("give your program's command after --, or only --export FILE")
    if plot and not (Path(plot).suffix.lower() in PICTURES and Path(plot).parent.is_dir()):
        parser.error(f"--plot must be in a folder that exists, and end in {', '.join(PICTURES)}")
    try:
        if export:
            _export(export, options)
        if not command:
            return 0
        with closing(Program(command, positive(timeout, "--timeout"))) as program:
            result = validate(program.ask, **options)
        print(result, flush=True)
        if plot:
            result.plot().savefig(plot, dpi=150)
    except (ValueError, OSError) as error:
        print(f"cloneviz validate: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("cloneviz validate: interrupted.", file=sys.stderr)
        return 2
    return 0 if result else 1


def _export(path: str, options: dict[str, Any]) -> None:
    chosen = {name: options[name] for name in ("dimensions", "rule", "seed") if name in options}
    scenes = [
        {
            "name": name,
            "points": points.tolist(),
            "r": r,
            "weights": weights.values.tolist(),
            "error": weights.error.max(),
        }
        for name, (points, r, weights) in reference_scenes(**chosen).items()
    ]
    body = {"rule": options.get("rule", "g_r"), "scenes": scenes}
    files.write_json(path, files.envelope("reference-scenes", FORMAT_VERSION, body))
    print(f"Wrote {len(scenes)} scenes to {path}.")


class Program:
    """A running program, which we can ask for weights. Its own errors go straight to our stderr."""

    def __init__(self, command: list[str], timeout: float) -> None:
        try:
            # In a session of its own, it can be ended together with whatever it has started.
            self.process: Any = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise ValueError(f"Cannot start {command[0]!r}: {error.strerror}.") from None
        # Both writing and reading can block, so a thread does them while we watch the clock.
        self.timeout, self.thread = timeout, ThreadPoolExecutor(1)

    def ask(self, points: Floats, r: float, **effort: int) -> list[float]:
        request = json.dumps({"points": points.tolist(), "r": r, **effort})
        try:
            line = self.thread.submit(self._exchange, request).result(self.timeout)
        except TimeoutError:
            raise ValueError(
                f"it gave no answer within {self.timeout:g} seconds, and was ended. It must end "
                "each answer with a newline, and flush its output. If it is slow, raise --timeout."
            ) from None
        if not line:
            raise ValueError(f"it {self._how_it_ended()} without answering.")
        with suppress(ValueError, RecursionError):
            weights = json.loads(line)
            if isinstance(weights, list) and all(type(x) in (int, float) for x in weights):
                return weights
        raise ValueError(
            f"it answered {brief(line.decode(errors='replace').strip())}, which is not a list of "
            "numbers such as [0.25, 0.75]. Print anything else to stderr."
        )

    def _exchange(self, request: str) -> bytes:
        with suppress(OSError):  # If it has stopped reading, its output may still say why.
            self.process.stdin.write(f"{request}\n".encode())
            self.process.stdin.flush()
        return self.process.stdout.readline(LONGEST_ANSWER)

    def _how_it_ended(self) -> str:
        try:
            code = self.process.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"crashed ({signal.strsignal(-code)})" if code < 0 else f"exited with code {code}"

    def close(self) -> None:
        """Tell the program that no more will come, give it a moment to finish, and end it."""
        closed = self.thread.submit(self.process.stdin.close)
        with suppress(OSError, subprocess.TimeoutExpired):
            closed.result(1)
            self.process.wait(1)
        if sys.platform == "win32":
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(self.process.pid)], capture_output=True
            )
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.thread.shutdown()
        self.process.stdout.close()
