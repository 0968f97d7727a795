"""The lessons' own figures, by name."""

from . import benchmarks, crescents, crowd, games, pills
from .cutting import MULTIPLYING
from .one_dart import ALGORITHM_1, ALGORITHM_2, ALGORITHM_4

FIGURES = {
    "pills": pills.CHOICE,
    "pill-votes": pills.VOTES,
    "poetry": benchmarks.POETRY,
    "shared-tasks": benchmarks.SHARED_TASKS,
    "crescents": crescents.FAIRNESS,
    "far-point": crescents.LOCALITY,
    "half-shared": crescents.HALF_SHARED,
    "cells": MULTIPLYING,
    "crowd": crowd.CROWD,
    "fairness-game": games.FAIRNESS_GAME,
    "crowded-game": games.CROWDED_GAME,
    "attack-game": games.ATTACK_GAME,
    "algorithm-1": ALGORITHM_1,
    "algorithm-2": ALGORITHM_2,
    "algorithm-4": ALGORITHM_4,
}
