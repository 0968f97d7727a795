import ast
import collections
import graphlib
import re
import subprocess
import sys
from pathlib import Path

from helpers import ROOT

import cloneviz as cv
from cloneviz import limits

# A module may import from its own layer and from those before it.
BASICS = ["limits", "arrays", "messages", "arguments", "files", "labels", "points", "distances"]
MATHS = ["definition", "radii", "plotting", "weights", "exact", "sampling", "rules"]
TOOLS = ["scenes", "axioms", "attacks", "validation", "widgets"]
LAYERS = [*BASICS, "tables", *MATHS, *TOOLS, "leaderboards", "course", "cli"]
SOURCES = {
    file.relative_to(ROOT / "cloneviz"): ast.parse(file.read_text(encoding="utf-8"))
    for file in (ROOT / "cloneviz").rglob("*.py")
}


def imports_of(file):
    """The package's files that this one imports anywhere, in a function or for its types too."""
    for node in ast.walk(SOURCES[file]):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for alias in node.names:
                candidates = [f"{base / alias.name}.py", base / alias.name / "__init__.py"]
                candidates += [f"{base}.py", base / "__init__.py"]
                yield next(Path(path) for path in candidates if Path(path) in SOURCES)


# The package's own two files tie the layers together, and so belong to none.
IMPORTS = {
    file: set(imports_of(file)) - {Path("__init__.py")}
    for file in SOURCES
    if file not in (Path("__init__.py"), Path("__main__.py"))
}


def test_imports_run_one_way():
    def layer(file):
        return LAYERS.index(file.with_suffix("").parts[0])

    upwards = [(a, b) for a, imported in IMPORTS.items() for b in imported if layer(b) > layer(a)]
    assert upwards == []


def test_no_files_import_each_other_in_a_circle():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(IMPORTS)


def test_no_two_classes_have_one_name():
    nodes = (node for tree in SOURCES.values() for node in ast.walk(tree))
    names = collections.Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_module_reaches_into_anothers_private_names():
    made_for_others = {"_asdict", "_replace", "_metadata"}  # Of named tuples, and of pandas.
    for file, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level and node.module:
                assert not [alias for alias in node.names if alias.name.startswith("_")], file
            elif isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr):
                is_own = ast.unparse(node.value) in ("self", "cls", "super()")
                assert is_own or node.attr in made_for_others, (file, node.attr)


def test_the_docs_state_every_limit():
    page = (ROOT / "docs" / "formats-and-limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,e.-]+) \| `(\w+)` \|", page)
    stated = {name: float(figure.replace(",", "")) for figure, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_no_two_files_have_one_name():
    names = collections.Counter(file.name for file in SOURCES if file.name != "__init__.py")
    assert [name for name, count in names.items() if count > 1] == []


def test_importing_leaves_the_heavy_libraries_and_the_wing_alone():
    heavy = {"matplotlib", "sympy", "ipywidgets", "scipy.stats", "cloneviz.leaderboards"}
    code = f"import sys, cloneviz; cloneviz.g_r([0, 1], 1); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_is_documented():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in cv.__all__:
        assert getattr(cv, name).__doc__
        assert f"`{name}" in manual


def test_binder_has_the_same_environment():
    assert (ROOT / "environment.yml").read_bytes() == (ROOT / "binder/environment.yml").read_bytes()
