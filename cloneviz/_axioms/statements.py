"""The axioms of Berriaud and Wattenhofer that running a rule can test."""

from typing import NamedTuple


class Axiom(NamedTuple):
    number: int
    name: str
    meaning: str

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}"


AXIOMS = {
    "positivity": Axiom(1, "Positivity", "Every point has some weight."),
    "symmetry": Axiom(2, "Symmetry", "Points that distances cannot tell apart weigh the same."),
    "clone_fairness": Axiom(3, "Clone fairness", "Near clones weigh nearly the same."),
    "continuity": Axiom(4, "Continuity", "A tiny move makes only a tiny change."),
    "class_continuity": Axiom(5, "Class continuity", "Cloning keeps each family's total."),
    "locality": Axiom(6, "Locality", "A new clone leaves far points alone."),
    "invariance": Axiom(8, "Invariance", "Only the distances matter."),
}
