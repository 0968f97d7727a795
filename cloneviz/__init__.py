"""Clone-robust weights: compute them, drag them, and watch the axioms break.

`cloneviz.definition` holds the paper as plain functions. Examples in `help()` assume this import:

>>> import cloneviz as cv
>>> cv.g_r({"A": (0, 0), "B": (3, 0), "clone of B": (3, 0)}, r=1)
Weights(A: 0.5000, B: 0.2500, clone of B: 0.2500; exact)
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import course, definition
from .attacks import worst_attack
from .axioms.checker import axiom_table, check_axioms
from .exact.cells import cells
from .rules.graph import class_uniform, graph_weights
from .rules.local_voting import f_nu, g_r, radius_for, single_weight
from .rules.sharing import sharing
from .rules.simple import cluster_average, inverse_density, uniform
from .rules.voronoi import voronoi
from .sampling.sample_size import sample_size
from .scenes.scene import Scene
from .validation.cases import reference_scenes
from .validation.validate import validate
from .weights import Weights

__version__ = "0.3.0"

# These names need sympy, the widget libraries, the course or the code for leaderboards, which are
# slow to load. So we import each one only when it is first used, from the module given here.
_LAZY = {
    "symbolic_g_r": ".exact.symbolic",
    "Explorer": ".widgets.explorer",
    "Darts": ".widgets.darts",
    "check_exercise": ".course.exercises",
    "LeaderboardExplorer": ".leaderboards.widget.leaderboard_explorer",
    "Scores": ".leaderboards.scores",
    "diversity": ".leaderboards.stability",
    "explain": ".leaderboards.explanation",
    "leaderboard": ".leaderboards.ranking",
    "load_example": ".leaderboards.datasets",
    "read_points": ".tables.points_file",
    "read_scores": ".leaderboards.reading.read",
    "sensitivity": ".leaderboards.stability",
    "task_weights": ".leaderboards.tasks",
}

# Editors and type checkers do not run `__getattr__`, so we show them ordinary imports instead.
if _TYPE_CHECKING:
    from .course.exercises import check_exercise
    from .exact.symbolic import symbolic_g_r
    from .leaderboards.datasets import load_example
    from .leaderboards.explanation import explain
    from .leaderboards.ranking import leaderboard
    from .leaderboards.reading.read import read_scores
    from .leaderboards.scores import Scores
    from .leaderboards.stability import diversity, sensitivity
    from .leaderboards.tasks import task_weights
    from .leaderboards.widget.leaderboard_explorer import LeaderboardExplorer
    from .tables.points_file import read_points
    from .widgets.darts import Darts
    from .widgets.explorer import Explorer
else:

    def __getattr__(name: str) -> object:
        """Import a name from `_LAZY`. Python calls this for any name that the module lacks."""
        if name not in _LAZY:
            raise AttributeError(f"module 'cloneviz' has no attribute {name!r}")
        return getattr(_import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


__all__ = [
    "Darts",
    "Explorer",
    "LeaderboardExplorer",
    "Scene",
    "Scores",
    "Weights",
    "axiom_table",
    "cells",
    "check_axioms",
    "check_exercise",
    "class_uniform",
    "cluster_average",
    "course",
    "definition",
    "diversity",
    "explain",
    "f_nu",
    "g_r",
    "graph_weights",
    "inverse_density",
    "leaderboard",
    "load_example",
    "radius_for",
    "read_points",
    "read_scores",
    "reference_scenes",
    "sample_size",
    "sensitivity",
    "sharing",
    "single_weight",
    "symbolic_g_r",
    "task_weights",
    "uniform",
    "validate",
    "voronoi",
    "worst_attack",
]
