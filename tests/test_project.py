import ast
import subprocess
import sys
from pathlib import Path

import pytest

import cloneviz as cv
from cloneviz import _cli

ROOT = Path(__file__).parents[1]
# A module may import from its own layer and from those before it.
LAYERS = [
    "_arrays _checks _files _palette _points _progress _radii _weights",
    "_exact",
    "_sampling",
    "_voting _sharing _validation",
    "_rules",
    "_scene",
    "_axioms _leaderboards",
    "_panes _course",
    "_plots",
    "_widgets _cli",
]
LAYER_OF = {name: k for k, names in enumerate(LAYERS) for name in names.split()}


def test_imports_run_one_way():
    for file in (ROOT / "cloneviz").rglob("*.py"):
        parts = file.relative_to(ROOT / "cloneviz").with_suffix("").parts
        if parts[0].startswith("__"):
            continue
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                names = [node.module] if node.module else [alias.name for alias in node.names]
                for name in names:
                    assert LAYER_OF[name.split(".")[0]] <= LAYER_OF[parts[0]], (file, name)


def test_importing_leaves_the_heavy_libraries_alone():
    heavy = "{'matplotlib', 'sympy', 'ipywidgets', 'anywidget', 'scipy.stats'}"
    code = f"import sys, cloneviz; cloneviz.g_r([0, 1], 1); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_is_documented():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in cv.__all__:
        assert getattr(cv, name).__doc__
        assert f"`{name}" in manual


def test_binder_has_the_same_environment():
    assert (ROOT / "environment.yml").read_bytes() == (ROOT / "binder/environment.yml").read_bytes()


def test_lab_never_overwrites_a_students_work(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(_cli, "_serve", started.append)
    _cli.main(["lab", "course"])
    edited, deleted, *others = sorted((tmp_path / "course").iterdir())
    assert len(others) == 8
    edited.write_text("my work")
    deleted.unlink()
    _cli.main(["lab", "course", "--no-browser"])
    assert edited.read_text() == "my work"
    assert deleted.exists()
    assert "--no-browser" in started[1]
    with pytest.raises(SystemExit):
        _cli.main(["lab", str(edited)])
