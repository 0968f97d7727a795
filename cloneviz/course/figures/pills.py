"""The paper's example: a choice between a red and a blue pill, rigged with shades of blue."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex

from ...arrays import Floats
from ...rules.local_voting import g_r
from .diagram import Design, Drawing, Handle, Label, Mark, Panel, Shape, Slider, box, circle

# A pill's colour is its place on a line, in pixels.
RED, BLUE, REACH = 60, 385, 45
STOPS = {
    0: "#e8442e",
    0.2: "#d62839",
    0.5: "#8e3bb0",
    0.78: "#23289c",
    0.87: "#3fa0ef",
    1: "#9bdcf7",
}
SPECTRUM = LinearSegmentedColormap.from_list("pills", list(STOPS.items()))
MOST_SHADES, RIGGED = 19, 0.9


@lru_cache(maxsize=256)
def colour(place: float) -> str:
    return to_hex(SPECTRUM(place / 460))


def places(shades: int) -> Floats:
    """The red pill, then blue ones that are all near each other and all different."""
    return np.append(RED, BLUE + 12 * np.sin(2.4 * np.arange(shades)))


def pill(x: float, y: float, fill: str) -> Shape:
    ring = circle((x, y), 9).points
    outline = np.vstack([ring[:33] - (0, -10), ring[32:] - (0, 10), ring[:1] - (0, -10)])
    return Shape(outline, "paper", fill, width=1)


def chances(top: float, title: str, at: Floats, weights: Floats) -> list[Mark]:
    """One bar, cut into each pill's chance."""
    order = [0, *(1 + np.argsort(at[1:]))]  # Red comes first, and then the rest as they stand.
    at, weights = at[order], weights[order]
    lefts = 10 + 440 * (np.cumsum(weights) - weights)
    return [
        Label((10, top), title, anchor="left", bold=True),
        *(
            box(x, top + 13, 440 * w, 30, colour(c))
            for x, w, c in zip(lefts, weights, at, strict=True)
        ),
        Label((10, top + 56), f"red {weights[0]:.0%}", anchor="left"),
        Label((450, top + 56), f"the rest {1 - weights[0]:.0%}", anchor="right"),
    ]


def choice(shades: int) -> Drawing:
    at, blue = places(shades), shades / (shades + 1)
    row = [pill(230 + 22.5 * (k - shades / 2), 42, colour(x)) for k, x in enumerate(at)]
    caption = f"Neo takes a blue pill with chance {blue:.0%}. " + (
        "Rigged! And no two of the pills are the same, so he cannot just throw out duplicates."
        if blue >= RIGGED
        else f"Can you push that to {RIGGED:.0%}, without touching the red one?"
    )
    bar = chances(12, "Each pill has the same chance", at, np.full(len(at), 1 / len(at)))
    return Drawing(caption, [Panel(460, 80, row), Panel(460, 80, bar)])


def votes(shades: int, extra: Floats) -> Drawing:
    at = np.append(places(shades), extra[0])
    weights = g_r(at, REACH).values
    marks: list[Mark] = [box(x, 150, 5.5, 16, colour(x), stroke="none") for x in range(0, 460, 5)]
    marks += [pill(x, 48, colour(x)) for x in at]
    ends = np.unique([at - REACH, at + REACH])
    for left, right in pairwise(ends):
        reached = np.sort(at[np.abs(at - (left + right) / 2) < REACH])
        for k, x in enumerate(reached):
            height = 60 / len(reached)
            block = box(left, 85 + k * height, right - left, height, colour(x), width=0.4)
            # Among many thin blocks, pale outlines would only make a shimmer.
            marks.append(block if len(reached) < 6 else block._replace(stroke=colour(x)))
    marks.append(Label((230, 182), "the voters: every colour there is", "soft"))
    bars = [
        *chances(16, "Each pill has the same chance", at, np.full(len(at), 1 / len(at))),
        *chances(116, "The colours vote", at, weights),
    ]
    caption = (
        "Each colour splits its one vote evenly among the pills that are near it. "
        "The shaded blocks show the votes that each pill collects."
    )
    return Drawing(caption, [Panel(460, 195, marks), Panel(460, 195, bars)])


SHADES = Slider("blue pills", range(1, MOST_SHADES + 1), buttons=("Remove one", "Add a shade"))
CHOICE = Design(
    "One red pill in a row with blue ones, and a bar that is cut into each pill's chance.",
    choice,
    {"shades": SHADES},
)
VOTES = Design(
    "Pills stand above a spectrum of colours, and each colour's vote is split among the pills near "
    "it. Two bars compare red's chance under an equal draw and under this vote.",
    votes,
    {"shades": SHADES._replace(label="other blue pills")},
    {"extra": Handle("drag me", (225, 48), (REACH, 48), (460 - REACH, 48), "#e69f00", (19, 1))},
)
