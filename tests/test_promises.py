"""What was released keeps working, and says how in help()."""

import inspect
import json
import re

import pytest
from helpers import DATA, ROOT
from record_api import flags, instances, lessons, parameters, public_objects

import cloneviz as cv

PRESENT_CELLS = {cell for cells in lessons(ROOT / "notebooks").values() for cell in cells}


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


@pytest.fixture(scope="module")
def owners():
    """By the name of a class, the objects that must have all of its released members."""
    found = {name: [instance] for name, instance in instances().items()}
    found["Weights"].append(cv.uniform({"A": 0, "B": 1}))
    return found


# CHANGELOG.md has the upgrade step. If these are left out, we may now ask what was meant.
BROKEN = {
    "read_scores": {"repeated", "transpose"},
    "graph_weights": {"metric"},
    "class_uniform": {"metric"},
}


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
def test_a_released_call_still_works(api, owners, name, signature):
    owner, _, member = name.partition(".")
    # A member may now be inherited, from pandas for example, and then `api` does not list it.
    if member and owner in owners:
        things = [getattr(instance, member) for instance in owners[owner]]
    else:
        things = [api[name]]
    for thing in things:
        assert signature is None or breaks(signature, parameters(thing)) == BROKEN.get(name, set())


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
def test_a_released_lesson_runs_and_its_exercises_wait_for_an_answer(name, cells, monkeypatch):
    removed = re.search(r"These names are gone.*", (ROOT / "CHANGELOG.md").read_text("utf-8"))[0]
    calls = r'(?:predict|figure|check_exercise)\(\s*"(.*?)"'
    cells = [x for x in cells if not any(f"`{name}`" in removed for name in re.findall(calls, x))]
    exercises = [cell for cell in cells if "cv.check_exercise(" in cell]
    # nbval runs the cells that are still in the course, so we need only those that define a name.
    cells = [
        x for x in cells if x not in PRESENT_CELLS or re.search(r"(?m)^( *\w.* = |import|def)", x)
    ]
    check, feedback = cv.check_exercise, []
    monkeypatch.setattr(cv, "check_exercise", lambda *given: feedback.append(check(*given)))
    variables = {"display": lambda *shown: None}
    for cell in cells:
        exec(cell, variables)
    assert [each.passed for each in feedback] == [None] * len(exercises)


def test_released_names_that_are_passed_as_text():
    for name in ("circling_clone", "off_centre_pair", "flood", "locality_ring", "conflict"):
        assert cv.Explorer.ready(name).points
    assert cv.Explorer.ready("dummy_dimension").points
    rules = "g_r f_nu uniform voronoi inverse_density cluster_average class_uniform"
    for rule in rules.split():
        assert sum(cv.Explorer(rules=rule).weights) == pytest.approx(1)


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
