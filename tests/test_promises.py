"""What was released keeps working, and says how in help()."""

import inspect
import json
import re

import pytest
from helpers import DATA, ROOT
from record_api import flags, lessons, parameters, public_objects

import cloneviz as cv
from cloneviz import cli
from cloneviz.cli import main

PRESENT_LESSONS = lessons(ROOT / "notebooks")


def released(kind):
    """The entries that tools/record_api.py wrote for each release."""
    return [
        pytest.param(name, entry, id=f"{file.stem}-{name}")
        for file in sorted(DATA.glob(f"{kind}-*.json"))
        for name, entry in json.loads(file.read_text()).items()
    ]


@pytest.fixture(scope="module")
def api():
    return public_objects()


def is_kept(old_default, new_default):
    """A default that lists all the rules grows at its end when a rule is added."""
    if old_default and old_default.startswith("('g_r', 'f_nu',"):
        return new_default.startswith(old_default.removesuffix(")"))
    return old_default == new_default


def breaks(old, new):
    """The parameters for which a call written against `old` would fail or change under `new`."""
    positional = [p for p in old if p[1] == "POSITIONAL_OR_KEYWORD"]
    moved = [p for k, p in enumerate(positional) if [q[:2] for q in new[k : k + 1]] != [p[:2]]]
    gone = [p for p in old if not any(p[0] == q[0] and is_kept(p[2], q[2]) for q in new)]
    required = [p for p in new if p not in old and p[2] is None and "VAR" not in p[1]]
    return {p[0] for p in moved + gone + required}


@pytest.mark.parametrize(("name", "signature"), released("api"))
def test_a_released_call_still_works(api, name, signature):
    assert name in api
    assert signature is None or not breaks(signature, parameters(api[name]))


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        (lambda points, r=1, *, seed=0, norm=2: None, set()),
        (lambda r=1, points=(), *, seed=0: None, {"points", "r"}),
        (lambda points, r=2, *, seed=0: None, {"r"}),
        (lambda points, r=1, *, rng=0: None, {"seed"}),
        (lambda points, r=1, *, norm, seed=0: None, {"norm"}),
    ],
)
def test_a_break_would_be_noticed(changed, broken):
    released = parameters(lambda points, r=1, *, seed=0: None)
    assert breaks(released, parameters(changed)) == broken


@pytest.mark.parametrize(("command", "old"), released("flags"))
def test_a_released_flag_is_still_there_with_all_its_choices(command, old):
    new = flags()[command]
    assert [flag for flag in old if flag not in new or set(old[flag]) - set(new[flag])] == []


@pytest.mark.parametrize(("name", "cells"), released("lessons"))
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.slow
def test_a_released_lesson_still_runs(name, cells):
    """That covers each exercise, question, figure and example that the lesson calls by name."""
    if cells == PRESENT_LESSONS.get(name):
        pytest.skip("nbval runs this very code.")
    variables = {"display": lambda *shown: None}
    for cell in cells:
        exec(cell, variables)


def test_released_names_that_are_passed_as_text():
    for number in (f"{lesson}.{k}" for lesson in range(10) for k in (1, 2)):
        assert cv.check_exercise(number, ...).passed is None
    for name in ("circling_clone", "off_centre_pair", "flood", "locality_ring", "conflict"):
        assert cv.Explorer.ready(name).points
    assert cv.Explorer.ready("dummy_dimension").points
    rules = "g_r f_nu uniform voronoi inverse_density cluster_average class_uniform"
    for rule in rules.split():
        assert sum(cv.Explorer(rules=rule).weights) == pytest.approx(1)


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
def test_released_commands(command, passed_on, monkeypatch):
    started = []
    monkeypatch.setattr(cli, "_serve", started.append)
    main(command.split())
    assert passed_on in started[0]


def section(text, title):
    found = re.search(rf"(?ms)^{title}\n-+\n(.*?)(?=^\w[\w ]*\n---|\Z)", text)
    return found[1] if found else ""


def test_help_explains_every_parameter_and_has_an_example(api):
    for name, thing in api.items():
        if not parameters(thing) or name.startswith("Explanation."):  # Its class describes those.
            continue
        text = inspect.getdoc(thing)
        headers = re.findall(r"(?m)^\**(\w[\w, ]*?)(?: :.*)?$", section(text, "Parameters"))
        explained = {word for header in headers for word in header.split(", ")}
        assert explained == {p[0] for p in parameters(thing)}, name
        assert ">>>" in section(text, "Examples"), name
        if inspect.isroutine(thing) and thing.__annotations__["return"] not in (None, "None"):
            assert section(text, "Returns"), name
