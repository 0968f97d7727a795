"""The proofs of lesson 4. Each stands beside its picture, and each step lights up its region."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...distances import shared_fraction
from ...plotting import COLOURS, GREY
from ...rules.local_voting import g_r
from .diagram import Design, Drawing, Handle, Label, Line, Mark, Panel, Shape, Slider, circle, dot

BLUE, ORANGE, GREEN, PINK = COLOURS[:4]
R, WIDTH, HEIGHT = 85, 460, 290  # In pixels.
STEP = Slider("step", range(1, 5), buttons=("Back", "Next step"))


class Region(NamedTuple):
    """A part of the picture, with the colour that it has there and in the proof's words."""

    shape: Any
    colour: str

    def named(self, words: str) -> tuple[str, str]:
        return words, self.colour

    def marks(self, opacity: float) -> list[Mark]:
        outlines = (shapely.get_coordinates(part) for part in shapely.get_parts(self.shape))
        return [Shape(x, "none", self.colour, opacity) for x in outlines if len(x)]


Steps = list[tuple[list[Region], list[Any]]]  # Each has the regions that it lights, and its words.


def disc(centre: Floats) -> Any:
    return shapely.Polygon(circle(centre, R).points)


def lens_and_crescents(x: Floats, y: Floats) -> tuple[Region, Region, Region]:
    a, b = disc(x), disc(y)
    return Region(a - b, BLUE), Region(a & b, PINK), Region(b - a, ORANGE)


def crescent_between(x: Floats, y: Floats) -> float:
    return float(1 - shared_fraction(np.hypot(*(y - x)), R, 2))


def proof(caption: str, steps: Steps, step: int, outlines: list[Mark]) -> Drawing:
    lit = [mark for region in steps[step - 1][0] for mark in region.marks(0.7)]
    lines = [Line([f"{k}. ", *words], k == step) for k, (_, words) in enumerate(steps, start=1)]
    return Drawing(caption, [Panel(WIDTH, HEIGHT, [*lit, *outlines])], lines)


def pair(x: Floats, y: Floats, name: str = "x") -> list[Mark]:
    faint = [mark for region in lens_and_crescents(x, y) for mark in region.marks(0.12)]
    circles = [circle(x, R, stroke=BLUE), circle(y, R, stroke=ORANGE)]
    return [*faint, *circles, dot(x, BLUE, 7), Label(x - (0, -22), name, bold=True)]


def fairness(step: int, y: Floats, z: Floats) -> Drawing:
    x = np.array([190.0, HEIGHT / 2])
    of_x, lens, of_y = lens_and_crescents(x, y)
    union = Region(disc(x) | disc(y) | disc(z), GREY)
    steps: Steps = [
        (
            [lens],
            [
                "A voter in ",
                lens.named("the lens"),
                " gives the same to x and to y, whoever else is in reach. So the lens adds "
                "nothing to the gap.",
            ],
        ),
        (
            [of_x],
            [
                of_x.named("The crescent of x"),
                " has the volume c, so x gets between 0 and c from it.",
            ],
        ),
        (
            [of_y],
            [
                "In the same way, y gets between 0 and c from ",
                of_y.named("its own crescent"),
                ". So their tallies differ by at most c.",
            ],
        ),
        (
            [union],
            [
                union.named("The union"),
                " is at least 1, so dividing by it cannot widen the gap. The weights differ "
                "by at most c.",
            ],
        ),
    ]
    gap = np.ptp(g_r([x, y, z], R).values[:2])
    caption = (
        f"A crescent is c = {crescent_between(x, y):.3f} of a disc. "
        f"The weights of x and y differ by {gap:.3f}."
    )
    return proof(caption, steps, step, [*pair(x, y), circle(z, R, stroke=GREEN)])


def locality(step: int, y: Floats, z: Floats) -> Drawing:
    x = np.array([95.0, HEIGHT / 2])
    _, _, crescent = lens_and_crescents(x, y)
    ball = Region(disc(z), GREEN)
    taken, new = (
        Region(crescent.shape & ball.shape, PINK),
        Region(crescent.shape - ball.shape, GREY),
    )
    steps: Steps = [
        (
            [ball],
            ["z is at least 2r from x, so ", ball.named("z's ball"), " shares no voter with x."],
        ),
        (
            [crescent],
            [
                "The only voters that y reaches and x did not are in ",
                crescent.named("y's crescent"),
                ", which has the volume c.",
            ],
        ),
        (
            [taken],
            [
                "z has to share only ",
                taken.named("the part of that crescent"),
                " which lies in its own ball. So its tally falls by at most c.",
            ],
        ),
        (
            [new],
            [
                "The union grows by ",
                new.named("the rest of the crescent"),
                ", which is at most c too. So z's weight changes by at most c + c.",
            ],
        ),
    ]
    loss = g_r([x, z], R)[1] - g_r([x, y, z], R)[2]
    caption = (
        f"A crescent is c = {crescent_between(x, y):.3f} of a disc. "
        f"The clone y costs z a weight of {abs(loss):.3f}."
    )
    return proof(caption, steps, step, [*pair(x, y), circle(z, R, stroke=GREEN)])


def continuity(step: int, after: Floats) -> Drawing:
    before = np.array([190.0, HEIGHT / 2])
    behind, kept, ahead = lens_and_crescents(before, after)
    steps: Steps = [
        (
            [kept],
            [
                "The voters in ",
                kept.named("the lens"),
                " vote as they did before the move, and so do those outside both discs.",
            ],
        ),
        (
            [behind, ahead],
            [
                "Only ",
                behind.named("the crescent behind"),
                " and ",
                ahead.named("the one ahead"),
                " change their votes. Their volume is 2c.",
            ],
        ),
        (
            [behind, ahead],
            [
                "If all n points move by at most δ, then at most 2nc of the votes change. So "
                "no tally changes by more, and nor does the union."
            ],
        ),
        ([behind, kept, ahead], ["So no weight changes by more than 2nc + 2nc."]),
    ]
    caption = f"After this move, a crescent is c = {crescent_between(before, after):.3f} of a disc."
    return proof(caption, steps, step, pair(before, after, "before"))


def clone_of(x: float, label: str = "y") -> Handle:
    middle = HEIGHT / 2
    return Handle(label, (x + 0.6 * R, middle), (x, middle), (x + R, middle), ORANGE, (11, 1))


FAIRNESS = Design(
    "The discs of x and y overlap in a lens and leave two crescents, beside a third disc z.",
    fairness,
    {"step": STEP},
    {
        "y": clone_of(190)._replace(stops=(6, 1)),
        "z": Handle("z", (215, 200), (90, 90), (370, 200), GREEN, (7, 3)),
    },
)
LOCALITY = Design(
    "The disc of a clone y adds a crescent to that of x, and reaches into a third disc z.",
    locality,
    {"step": STEP},
    {
        "y": clone_of(95),
        "z": Handle(
            "z",
            (95 + 2 * R, HEIGHT / 2),
            (95 + 2 * R, HEIGHT / 2),
            (370, HEIGHT / 2),
            GREEN,
            (8, 1),
        ),
    },
)
CONTINUITY = Design(
    "One point's disc before and after a small move, with a crescent behind it and one ahead.",
    continuity,
    {"step": STEP},
    {"after": clone_of(190, "after")},
)
