"""A gap, put into words."""

from collections.abc import Sequence

from .gaps import Gap


def describe(key: str, gap: Gap, labels: Sequence[str]) -> str:
    """One sentence on what was compared and what came of it."""
    first, last = labels[gap.elements[0]], labels[gap.elements[-1]]
    by = f"by {gap.size:.1e}" if gap.is_open and gap.size < 1e-3 else f"by {gap.size:.3f}"
    if key == "positivity":
        return f"The least weight is {first}'s, {0.0 - gap.size:.3g}."
    if key == "symmetry":
        return f"{first} and {last} mirror each other, and differ {by}."
    if key == "clone_fairness":
        return f"Pushed ever closer together, {first} and {last} differ {by}."
    if key == "locality":
        return f"Cloning {last} changes the far point {first} {by}."
    if key == "invariance":
        is_padded = gap.after is not None and gap.after.shape != gap.before.shape
        how = "Adding zeros as coordinates" if is_padded else "Moving the scene as a whole"
        return f"{how} changes {first} {by}."
    if gap.parents:
        return f"Cloning {last} changes {first}'s family total {by}."
    mover = f" of {last}" if last != first else ""
    return f"An ever smaller move{mover} changes {first} {by}."
