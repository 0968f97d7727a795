"""Print the public API of the cloneviz that Python finds, as JSON for tests/data/api-*.json."""

import inspect
import json

import cloneviz as cv

BOX = [(0, 0), (8, 8)]


def public_objects():
    """Each public name, and an instance of every class that a user gets hold of."""
    report = cv.check_axioms(lambda p: None if len(p) == 6 else cv.uniform(p), locality=2, box=BOX)
    scores = cv.load_example("vtab")
    instances = {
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
        "Feedback": cv.check_exercise("0.1", ...),
        "Sensitivity": cv.sensitivity(scores.table.iloc[:3, :2]),
        "Validation": cv.validate(lambda p, r, **_: cv.uniform(p), dimensions=[2], samples=[8]),
    }
    found = {name: getattr(cv, name) for name in cv.__all__}
    for name, module in list(found.items()):
        if inspect.ismodule(module):
            found |= {f"{name}.{member}": getattr(module, member) for member in module.__all__}
    for name, instance in instances.items():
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


if __name__ == "__main__":
    lines = (
        f"{json.dumps(name)}: {json.dumps(parameters(thing))}"
        for name, thing in public_objects().items()
    )
    print("{\n" + ",\n".join(lines) + "\n}")
