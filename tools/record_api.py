"""Record what the cloneviz that Python finds has promised, for the tests to hold later ones to.

    python tools/record_api.py COMMIT

writes the signatures, the flags and the lessons' code to tests/data/*-COMMIT.json.
"""

import contextlib
import inspect
import io
import json
import re
import sys
from pathlib import Path

import cloneviz as cv
from cloneviz.cli import main

BOX = [(0, 0), (8, 8)]


def instances():
    """An instance of every class that a user gets hold of."""
    report = cv.check_axioms(lambda p: None if len(p) == 6 else cv.uniform(p), locality=2, box=BOX)
    scores = cv.load_example("vtab")
    why = cv.explain(scores)
    return {
        "Weights": cv.uniform([0]),
        "Scene": cv.Scene([0]),
        "Element": cv.Scene([0]).elements[0],
        "Scores": scores,
        "Explorer": cv.Explorer(),
        "Darts": cv.Darts(),
        "LeaderboardExplorer": cv.LeaderboardExplorer(scores),
        "Cell": cv.cells([0], 1)[0],
        "SampleSize": cv.sample_size(2, 0.1, 0.1),
        "Report": report,
        "Verdict": report["locality"],
        "Witness": report["locality"].witness,
        "RuleFailure": report.failures[0],
        "Feedback": cv.check_exercise("three-copies", ...),
        "TaskWeights": why.weights,
        "Explanation": why,
        "Proposal": why.proposed(scores.table.iloc[:, 0]),
        "Prediction": cv.course.predict("pill-flood"),
        "Sensitivity": cv.sensitivity(scores.table.iloc[:3, :2]),
        "Validation": cv.validate(lambda p, r, **_: cv.uniform(p), dimensions=[2], samples=[8]),
    }


def public_objects():
    """Each public name, and each member that a class has not inherited from another package."""
    found = {name: getattr(cv, name) for name in cv.__all__}
    for name, module in list(found.items()):
        if inspect.ismodule(module):
            found |= {f"{name}.{member}": getattr(module, member) for member in module.__all__}
    for name, instance in instances().items():
        foreign = [c for c in type(instance).__mro__ if not c.__module__.startswith("cloneviz")]
        inherited = {member for base in foreign for member in dir(base)}
        for member in dir(instance):
            if not member.startswith("_") and member not in inherited:
                found[f"{name}.{member}"] = getattr(instance, member)
    return found


def parameters(thing):
    """[name, kind, default] for each parameter, or None for an attribute."""
    if not (inspect.isroutine(thing) or inspect.isclass(thing)):
        return None
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(thing).parameters.values()
    ]


def flags():
    """For each command, the flags that its help lists, each with its choices if it has any."""
    found = {}
    for command in ("lab", "app", "export", "rank", "validate"):
        with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
            main([command, "--help"])
        listed = re.findall(r"(?:^  |, )(--?[a-z][\w-]*)(?: \{(.*?)\})?", text.getvalue(), re.M)
        found[command] = {flag: choices.split(",") if choices else [] for flag, choices in listed}
    return found


def lessons(folder):
    """The code cells of each lesson."""
    found = {}
    for path in sorted(Path(folder).glob("*.ipynb")):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        found[path.stem] = ["".join(x["source"]) for x in cells if x["cell_type"] == "code"]
    return found


def write(kind, commit, entries):
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    path = Path(__file__).parents[1] / "tests" / "data" / f"{kind}-{commit}.json"
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    (commit,) = sys.argv[1:]
    write("api", commit, {name: parameters(thing) for name, thing in public_objects().items()})
    write("flags", commit, flags())
    write("lessons", commit, lessons(Path(cv.__file__).parents[1] / "notebooks"))
