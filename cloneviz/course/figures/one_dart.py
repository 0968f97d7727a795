"""One dart's way through Algorithms 1, 2 and 4, beside their lines in definition.py."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from ... import definition as paper
from ...arrays import Floats
from ...plotting import COLOURS
from ...rules.local_voting import f_nu, g_r
from .diagram import Design, Drawing, Label, Line, Mark, Panel, Shape, Slider, circle, dot

R, ALPHA = 70, 105  # In pixels. The captions count lengths in units of R.
NAMES, DARTS, DART = "ABC", 200, "#d55e00"
PLACES = (140, 150), (205, 115), (200, 190)
SEED = 3519  # With it, the first dart of each algorithm meets more than one disc.


class Step(NamedTuple):
    line: str  # A piece of the line of code that does it.
    caption: str
    marks: list[Mark]


def discs(points: Floats, r: float = R, lit: Any = ()) -> list[Mark]:
    return [
        circle(x, r, stroke=colour, fill=colour, opacity=0.3 if k in lit else 0.06)
        for k, (x, colour) in enumerate(zip(points, COLOURS, strict=False))
    ]


def spray(x: Floats, offsets: Floats, colour: str) -> list[Mark]:
    return [dot(x + R * u, colour, 1.7) for u in offsets]


def holders(points: Floats, voter: Floats, r: float = R) -> list[int]:
    return np.flatnonzero(np.linalg.norm(points - voter, axis=1) <= r).tolist()


def named(values: Floats) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in zip(NAMES, values, strict=True))


def algorithm_1(points: Floats, rng: np.random.Generator) -> Iterator[Step]:
    offsets = [paper.uniform_in_ball(DARTS, 2, rng) for _ in points]
    a, u = points[0], offsets[0][0]
    t, voter = np.linalg.norm(u), a + R * u
    ray, dart = Shape([a, a + R * u / t], DART, dashed=True), dot(voter, DART, 6)
    yield Step("direction = ", "Pick a direction from A, at random.", [*discs(points), ray])
    said = (
        f"Draw a uniform number, {t**2:.2f}, and take its d-th root: go {t:.2f} of the way to the "
        "rim."
    )
    yield Step("length = ", said, [*discs(points), ray, dart])
    inside = holders(points, voter)
    said = (
        f"The dart is within reach of {' and '.join(NAMES[k] for k in inside)}. So its depth is "
        f"{len(inside)}, and it scores 1/{len(inside)} for A."
    )
    yield Step("np.mean(1 / depth", said, [*discs(points, lit=inside), dart])
    votes = np.array([paper.vote(points, x, R, u) for x, u in zip(points, offsets, strict=True)])
    sprays = [spray(*each) for each in zip(points, offsets, COLOURS, strict=False)]
    said = f"{DARTS} such darts score {votes[0]:.2f} on average. That estimates A's tally."
    yield Step("np.mean(1 / depth", said, [*discs(points), *sprays[0], dart])
    everything = [*discs(points), *(mark for marks in sprays for mark in marks)]
    said = (
        f"Do the same in each disc: {named(votes)}. Each voter is counted once in all, so these "
        f"add up to the union: {votes.sum():.2f} discs."
    )
    yield Step("votes = np.array", said, everything)
    said = (
        f"Divide by that sum: {named(votes / votes.sum())}. The exact weights are "
        f"{named(g_r(points, R).values)}."
    )
    yield Step("return votes / ", said, everything)


def rounds_of_tests(points: Floats, rng: np.random.Generator) -> Iterator[Step]:
    tests = 0
    for rounds in count(1):
        ball = rng.integers(len(points))
        voter, is_held = points[ball] + R * paper.uniform_in_ball(1, 2, rng)[0], False
        inside, dart = holders(points, voter), dot(voter, DART, 6)
        said = (
            f"Round {rounds}: pick a disc at random, {NAMES[ball]}, and throw a dart into it. Its "
            f"depth is {len(inside)}, but the algorithm does not look."
        )
        yield Step("voter = points[", said, [*discs(points), dart])
        while not is_held:
            tested, tests = rng.integers(len(points)), tests + 1
            is_held = tested in inside
            said = f"Test {tests}: does a random disc, {NAMES[tested]}, hold the dart? " + (
                f"Yes, so round {rounds} ends. At depth {len(inside)}, the average number of tests "
                f"in a round is 3 ÷ {len(inside)}."
                if is_held
                else "No, so test again."
            )
            line = "rounds + 1" if is_held else "if np.linalg.norm"
            yield Step(line, said, [*discs(points, lit=[tested]), dart])


def algorithm_2(points: Floats, rng: np.random.Generator) -> Iterator[Step]:
    offsets = paper.uniform_in_ball(DARTS, 2, rng)
    own = paper.vote(points, points[0], R, offsets)
    said = (
        f"We want A's weight alone. Darts in its disc give its tally, {own:.2f}, as before. "
        "What is missing is the size of the union."
    )
    darts = [*discs(points), *spray(points[0], offsets, COLOURS[0])]
    yield Step("own = ", said, darts)
    yield from islice(rounds_of_tests(points, rng), 7)
    unions = [paper.approx_union(points, R, 600, rng) for _ in range(3)]
    said = (
        f"A run of 600 tests ends {round(600 / unions[0])} rounds. That is {unions[0]:.2f} tests a "
        "round, which estimates the union, in discs."
    )
    yield Step("return tests / ", said, discs(points, lit=range(3)))
    said = (
        f"Three runs give {', '.join(f'{x:.2f}' for x in unions)}. Their median is safe from one "
        "unlucky run."
    )
    yield Step("union = ", said, discs(points, lit=range(3)))
    said = (
        f"A's weight is {own:.2f} / {np.median(unions):.2f} = {own / np.median(unions):.2f}. The "
        f"exact weight is {g_r(points, R)[0]:.2f}."
    )
    yield Step("own / union", said, darts)


def algorithm_4(points: Floats, rng: np.random.Generator) -> Iterator[Step]:
    def place(r: float, below: float = 0) -> tuple[float, float]:
        return 30 + 280 * r / ALPHA, 318 + below

    radii, a = np.sort(rng.uniform(0, ALPHA, 4)), points[0]
    (u,) = paper.uniform_in_ball(1, 2, rng)
    (entries,) = paper.entry_radii(points, a, u[None])
    ruler: list[Mark] = [
        Shape([place(0), place(ALPHA)], "soft"),
        Label(place(0, 15), "r = 0", "soft"),
    ]
    ruler += [Label(place(ALPHA, 15), "α", "soft"), *(dot(place(r), radius=3.5) for r in radii)]
    said = (
        f"Draw the radii from ν, here four: {', '.join(f'{r / R:.2f}' for r in radii)}. Algorithm "
        "3 would throw new darts at each."
    )
    rings = [circle(a, r, stroke=COLOURS[0]) for r in radii]
    yield Step("radii = ", said, [*ruler, *rings])
    ruler.append(Shape([a, a + ALPHA * u], DART, dashed=True))
    said = (
        "Draw one offset u in the unit disc. At radius r the dart lies at A + r·u, so it rides "
        "out along this line as A's disc grows."
    )
    darts = [dot(a + r * u, DART, 4) for r in radii]
    yield Step("for entries in", said, [*ruler, *rings, *darts])
    for k, (name, entry, colour) in enumerate(zip(NAMES, entries, COLOURS, strict=False)):
        if entry <= ALPHA:  # The names stand at two heights, in case two of the marks are close.
            ruler += [Shape([place(entry, 6), place(entry, -10)], colour, width=3)]
            ruler += [Label(place(entry, -20 if k < 2 else 17), name, colour, bold=True)]
    beyond = [name for name, entry in zip(NAMES, entries, strict=True) if entry > ALPHA]
    if beyond:
        ruler.append(Label(place(ALPHA, -36), f"{' and '.join(beyond)}: beyond α", anchor="right"))
    said = (
        "A disc's rim moves faster than the dart, so each disc catches it once and keeps it. One "
        f"formula says at which r: {named(entries / R)}."
    )
    # We draw the discs at the moment when the dart enters the first of the other two.
    caught = min(*entries[1:], ALPHA)
    marks = [*discs(points, caught), *ruler, dot(a + caught * u, DART, 6)]
    yield Step("return (along", said, marks)
    for r in radii:
        inside = np.flatnonzero(entries <= r)
        said = (
            f"At r = {r / R:.2f}, count the entry radii to its left on the ruler: {len(inside)}. "
            f"So the dart scores 1/{len(inside)}, and no distance was measured."
        )
        now = [dot(a + r * u, DART, 6), dot(place(r), DART, 6)]
        yield Step("np.searchsorted", said, [*discs(points, r, inside), *ruler, *now])
    estimate = paper.algorithm_4(points, ALPHA, DARTS, 100, seed=rng)
    said = (
        f"With {DARTS} darts a disc and 100 radii: normalise at each radius, and average. That "
        f"gives {named(estimate)}; exactly, {named(f_nu(points, ALPHA).values)}."
    )
    yield Step("return np.mean(votes", said, discs(points))


def listing(function: Any) -> list[str]:
    """A function's own lines. The caption takes the place of its docstring and its comments."""
    source = re.sub("  # .*", "", inspect.getsource(function))
    tree: Any = ast.parse(source).body[0]
    head = f"def {function.__name__}({', '.join(inspect.signature(function).parameters)}):"
    return [head, *filter(str.strip, source.splitlines()[tree.body[0].end_lineno :])]


def stepper(steps: Callable[..., Iterator[Step]], length: int, *functions: Any) -> Design:
    def draw(step: int, dart: int) -> Drawing:
        rng = np.random.default_rng([SEED, dart])
        now = next(islice(steps(np.array(PLACES, float), rng), step - 1, None))
        # We show only the function that is at work, which leaves more room for the picture.
        lines = next(x for x in map(listing, functions) if any(now.line in line for line in x))
        code = [Line([line], now.line in line) for line in lines]
        return Drawing(now.caption, [Panel(350, 345, [*now.marks, *points])], code, is_code=True)

    points: list[Mark] = []
    for name, (x, y), colour in zip(NAMES, PLACES, COLOURS, strict=False):
        points += [dot((x, y), colour, 6), Label((x, y - 17), name, bold=True)]
    sliders = {
        "step": Slider("step", range(1, length + 1), buttons=("Back", "Next step")),
        "dart": Slider("another dart", range(1, 7)),
    }
    alt = "Three overlapping discs with darts in them, beside the algorithm's code, step by step."
    return Design(alt, draw, sliders)


ALGORITHM_1 = stepper(algorithm_1, 6, paper.uniform_in_ball, paper.vote, paper.algorithm_1)
ALGORITHM_2 = stepper(algorithm_2, 11, paper.approx_union, paper.algorithm_2)
ALGORITHM_4 = stepper(algorithm_4, 8, paper.entry_radii, paper.algorithm_4)
