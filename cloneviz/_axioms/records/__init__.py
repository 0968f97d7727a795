"""The axioms of Berriaud and Wattenhofer that running a rule can test, one to a file."""

from . import (
    class_continuity,
    clone_fairness,
    continuity,
    invariance,
    locality,
    positivity,
    symmetry,
)

_IN_ORDER = (
    positivity,
    symmetry,
    clone_fairness,
    continuity,
    class_continuity,
    locality,
    invariance,
)
AXIOMS = {module.AXIOM.key: module.AXIOM for module in _IN_ORDER}
