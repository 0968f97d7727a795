"""The lessons' own figures, by name."""

from . import benchmarks, crescents, pills, scales
from .cutting import MULTIPLYING
from .game import FAIRNESS_GAME
from .one_dart import ALGORITHM_1, ALGORITHM_2, ALGORITHM_4

FIGURES = {
    "pills": pills.CHOICE,
    "pill-votes": pills.VOTES,
    "poetry": benchmarks.POETRY,
    "shared-tasks": benchmarks.SHARED_TASKS,
    "fairness-game": FAIRNESS_GAME,
    "crescents": crescents.FAIRNESS,
    "far-point": crescents.LOCALITY,
    "moving-ball": crescents.CONTINUITY,
    "cells": MULTIPLYING,
    "thin-skin": scales.THIN_SKIN,
    "half-shared": scales.HALF_SHARED,
    "over-radii": scales.OVER_RADII,
    "algorithm-1": ALGORITHM_1,
    "algorithm-2": ALGORITHM_2,
    "algorithm-4": ALGORITHM_4,
}
