"""The course's exercises by name, and `check_exercise`, which tells a student how they did."""

import html
import os
from dataclasses import dataclass, field
from typing import Any

from ..arguments import one_of
from ..rules.local_voting import radius_for
from ..scenes.scene import Scene
from . import judges
from .answers import Between, Exercise, Wrong
from .goals import Demand, Goal, with_points

EXPORTING = (
    "CLONEVIZ_EXPORTING"  # This is in the environment while `cloneviz export` runs a lesson.
)

EXERCISES = {
    "three-copies": Exercise(
        1 / 9,
        "The three copies share one disc, and there are three discs in all.",
        mistakes={
            1 / 5: "That is a plain average of five points. Here the copies share one disc.",
            1 / 3: "That is the whole family's weight, which its three members then split.",
            1 / 6: "The family has three members, because the original counts too.",
        },
    ),
    "heavy-point": Goal(
        Scene([(-2.5, 0), (0, 0), (2.5, 0)]),
        with_points(3),
        Demand("heaviest", "The heaviest has {}. Make the other two share a disc.", low=0.45),
    ),
    "copies-needed": Exercise(
        6,
        "By how much does Cleo trail in total, and what does each copy win back?",
        mistakes={5: "Five copies give a tie, and Cleo's mean must be strictly higher."},
    ),
    "topics": Exercise(
        70,
        "Exact copies of a lone task share one ball. What does each topic weigh?",
        mistakes={50.625: "That is the plain mean, in which poetry counts twelve times."},
    ),
    "three-on-a-line": Exercise(
        [3 / 8, 1 / 4, 3 / 8],
        "Cut the line from −1 to 3 into four cells, and find the depth of each.",
        mistakes={
            (1 / 3,) * 3: "The middle point shares on both sides, so it must weigh less.",
            (1.5, 1, 1.5): "Those are the tallies. Now divide them by the length of the union.",
            (0.75, 0.5, 0.75): "Those are shares of one ball. Divide by the union instead.",
            (0.25, 1 / 6, 0.25): "The union has length 4, because overlaps count only once.",
        },
    ),
    "from-cells": Exercise(judges.from_cells),
    "unfair-twins": Goal(
        Scene([(0.3, 0.6), (0.7, 0.4)], r=0.2, rules="voronoi", box=[(0, 0), (1, 1)]),
        with_points(2),
        Demand("closest", "They are {} apart. Bring them within 0.1.", high=0.1001),
        Demand("gap", "They differ by {}. Where does their border cut the box?", low=0.7),
    ),
    "reach-of-clones": Exercise(
        3,
        "At what distance do two discs of radius 1.5 stop overlapping?",
        mistakes={1.5: "At that distance the two discs still overlap, so they share voters."},
    ),
    "safe-distance": Exercise(
        0.2,
        "A ball is now an interval of length 4. How long is a crescent?",
        mistakes={
            0.1: "A ball reaches r to each side, so its length is 2r.",
            0.05: "That is the crescent's share of a ball. Multiply it by the ball's length.",
            0.4: "The bound uses one crescent, and that has length δ.",
            0.0125: "The share is δ divided by the ball's length, so multiply to get δ.",
        },
    ),
    "lightest-of-six": Goal(
        Scene([(x, y) for y in (1.2, -1.2) for x in (-2.5, 0, 2.5)]),
        with_points(6),
        Demand(
            "lightest",
            "The lightest has {}. Some points must make its tally small, and the rest the union "
            "large.",
            high=0.09,
        ),
    ),
    "forced-weight": Exercise(
        1 / 6,
        "What must each corner weigh before the split, and by which axiom?",
        mistakes={
            1 / 4: "That would take weight from the other corners, which Axiom 5 forbids.",
            1 / 3: "That is the weight of the two clones together.",
        },
    ),
    "greedy-clone": Goal(
        Scene([(0, 0), (2.5, 0)]),
        Demand("count", "Give at least two points.", low=2),
        Demand("closest", "Start from points that all differ.", low=1e-12),
        Demand("gain", "The family would gain {}. From whom can an exact clone take votes?", 0.13),
    ),
    "town": Between(
        *judges.radii_for_the_town(),
        "The town still counts as more than one item. Try a larger radius.",
        "The lone house now shares voters with the town. Try a smaller radius.",
    ),
    "fifty-numbers": Between(
        radius_for(0.2, 50, shared=0.8),
        radius_for(6, 50, shared=0.05),
        "Two recordings of one song share less than 80%. Take a larger radius.",
        "Different songs share more than 5%. Take a smaller radius.",
    ),
    "median-dart": Exercise(
        2 * 0.5**0.1,
        "Find the t for which t to the power of d is ½.",
        mistakes={
            1: "That is right on a line. In ten dimensions far less lies near the centre.",
            0.5**0.1: "That is t, a part of the radius. The radius here is 2.",
        },
    ),
    "four-darts": Exercise(
        6 / 11,
        "A dart between 0 and 1 lies in both balls, and so it scores ½.",
        mistakes={
            3 / 4: "That is A's tally. Now divide it by the sum of both tallies.",
            1 / 2: "That is the exact weight, but these few darts give a different estimate.",
            5 / 11: "That is the estimate for B.",
        },
    ),
    "rounds": Exercise(
        2000,
        "What is any dart's depth here, and so the chance that a test succeeds?",
        mistakes={500: "Four of the twelve balls hold the dart, and not just one."},
    ),
    "one-dart": Exercise(
        11 / 18,
        "The dart is at r/2. From which r on is it within r of 3? And of −2?",
        mistakes={1 / 2: "Average the three scores, and not the three depths."},
    ),
    "one-dart-each": Exercise(
        49 / 120,
        "Each of the two near darts scores 1 or ½, with equal chances. List the cases.",
        mistakes={2 / 5: "That is the true weight. Average the estimate over the cases."},
        tolerance=0.002,
    ),
    "careful-darts": Exercise(judges.a_sound_estimator),
    "shared-part": Exercise(
        1 / 6,
        "Only the cell from 0 to 1 is shared. What does A get from it?",
        mistakes={
            1 / 2: "Now divide that by the length of the union.",
            1 / 3: "A gets only half of the shared cell.",
        },
    ),
    "largest-class": Exercise(
        1 / 12,
        "There are four classes. Each gets the same, and splits it evenly.",
        mistakes={1 / 7: "That is the uniform rule.", 1 / 4: "That is the whole class's weight."},
    ),
    "fair-rule": Exercise(judges.a_fair_rule),
    "whole-ball": Exercise(
        1 / 3,
        "With very many copies, the family takes nearly its whole ball. How large is the union?",
        mistakes={
            1 / 15: "That is its weight before the attack.",
            1: "Exact copies reach no new voter, so the lone points keep their weight.",
        },
        tolerance=0.005,
    ),
    "graph-rule": Exercise(judges.a_rule_on_graphs),
    "half-shared-copies": Exercise(
        0.3 / 2**0.5,
        "Which half distance did we choose?",
        mistakes={0.3: "That is the distance between the copies. Now find the s that gives it."},
    ),
    "noise-share": Exercise(
        [30 / 34, 1 / 5],
        "Count the separate balls, without errors and with them.",
        mistakes={(30 / 34, 0): "With errors the noise is not removed. It shares one ball."},
    ),
    "new-groups": Exercise(
        1 / 2,
        "A task in no group is a group of its own. How many groups are there now?",
        mistakes={1 / 4: "The three copies do not form one group. Each is a group of its own."},
    ),
    "bent-copies": Exercise(judges.withstands_bent_copies),
    "discord": Exercise(judges.full_disagreement),
    "fallen-leader": Exercise(judges.a_fallen_leader),
    "sybil-cost": Exercise(
        4,
        "Compare the lengths that each side's balls cover.",
        mistakes={
            5: "The attacker's balls reach ½ beyond each end of the stretch.",
            4.5: "The attacker's balls reach beyond both ends of the stretch.",
            1.5: "Each honest ball has length 2r, which is 1.",
        },
    ),
    "units": Exercise(judges.fitting_units),
    "numpy-g-r": Exercise(judges.a_g_r_from_numpy),
    "house-votes": Exercise(judges.weighs_the_house),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """`passed` is None while the exercise has no answer."""

    passed: bool | None
    message: str
    exercise: Exercise | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __repr__(self) -> str:
        mark = {True: "✓ Right.", False: "✗ Not yet.", None: "○ No answer yet."}[self.passed]
        return f"{mark} {self.message}".strip()

    def _repr_html_(self) -> str:
        colour = {True: "#0072b2", False: "#d55e00", None: "#8c8c8c"}[self.passed]
        style = f"border-left:4px solid {colour};padding:4px 10px"
        return f'<div style="{style}">{html.escape(repr(self))}</div>'

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """Hand the exporter the form in which a page can take this exercise's answer."""
        if not (self.exercise and os.environ.get(EXPORTING)):
            return {}
        from .answer_forms import form_of

        return {}, {"cloneviz": {"form": form_of(self.exercise)}}


class _Unanswered(BaseException):
    """Not an Exception, so that it passes through the checks that report a function's errors."""


def check_exercise(number: str | Exercise, answer: Any) -> Feedback:
    """Check the answer to one of the course's exercises, or to your own.

    Parameters
    ----------
    number : str or course.Exercise
        The exercise. One of the course's is given by its name, such as "topics".
    answer : object
        What the exercise asks for: a number, a list or a function. ``...`` means no answer yet.

    Returns
    -------
    Feedback
        With `passed` (None while there is no answer) and a `message`.

    Raises
    ------
    ValueError
        If there is no such exercise.

    Notes
    -----
    A wrong answer gets a hint and raises nothing, so that Run All goes on.

    Examples
    --------
    >>> check_exercise("three-copies", 1 / 9)
    ✓ Right.
    """
    is_own = isinstance(number, Exercise)
    judge: Any = number if is_own else EXERCISES[one_of(number, "number", EXERCISES)]

    def call(*arguments: Any, **options: Any) -> Any:
        return _answered(answer(*arguments, **options))

    passed: bool | None
    try:
        judge(call if callable(answer) else _answered(answer))
        passed, message = True, ""
    except _Unanswered:
        passed, message = None, "Replace the ... and run the cell again."
    except Wrong as hint:
        passed, message = False, str(hint)
    except (Exception, SystemExit) as error:
        passed, message = False, f"Checking your answer raised {type(error).__name__}: {error}"
    return Feedback(passed, message, judge)


def _answered(value: Any) -> Any:
    if value is ...:
        raise _Unanswered
    return value
