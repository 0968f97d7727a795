"""The page's verdicts on a scene. Node runs its experiments, with a real Explorer as the kernel."""

import atexit
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import PretendPage

import cloneviz as cv
from cloneviz.axioms.statements import AXIOMS


@cache
def _judge():
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Node first.")
    flags = ["--experimental-detect-module", "--no-warnings"]
    command = ["node", *flags, Path(__file__).parent / "js" / "judge.js"]
    node = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    atexit.register(node.communicate)
    return node


def _exchange(message):
    print(json.dumps(message), file=_judge().stdin, flush=True)
    return json.loads(_judge().stdout.readline())


def verdicts(scene, keys=tuple(AXIOMS), side=0):
    page = PretendPage(cv.Explorer(scene, controls=[]))
    figure = {"scene": page.shown["state"]["scene"], "setup": {"rules": page.setup["rules"]}}
    said = _exchange(figure | {"keys": keys, "side": side})
    while "request" in said:
        said = _exchange(page.ask([np.array(said["numbers"], "<f8").tobytes()], **said["request"]))
    return said["verdicts"]


def verdict(key, scene):
    return verdicts(scene, [key])[key]


def broken_on_page(scene, side=0):
    found = verdicts(scene, side=side)
    return {AXIOMS[key].number for key in found if found[key]["status"] == "broken"}
