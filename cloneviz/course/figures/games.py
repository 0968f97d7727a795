"""The game of ε and δ that Axiom 3 describes, and the game of an attacker with three copies."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ...arrays import Floats
from ...attacks import Attack, worst_attack
from ...plotting import COLOURS
from ...rules.graph import class_uniform
from ...rules.local_voting import g_r
from ...rules.voronoi import voronoi
from ...weights import Weights
from .crowd import COPIES, crowded_line, line_of_points
from .diagram import Design, Drawing, Handle, Label, Mark, Panel, Shape, Slider, box, circle, dot

BLUE, ORANGE, GREEN, PINK = COLOURS[:4]
RULES: dict[str, Callable[[Floats], Weights]] = {
    "local voting": lambda points: g_r(points, 1),
    "Voronoi": lambda points: voronoi(points, [(-1,), (2,)]),
    "class-uniform": lambda points: class_uniform(points, 1),
}
DELTAS = (0.25, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002)
ANY_NUMBER = "any"


@cache
def best_reply(rule: str, delta: float, most: int | str) -> tuple[float, Floats]:
    """The opponent tries the line with and without its row, and keeps the larger gap."""
    full = crowded_line(delta)
    scenes = [full[: 1 + COPIES], full if most == ANY_NUMBER else full[: int(most)]]
    gaps = [float(np.ptp(RULES[rule](points).values[:2])) for points in scenes]
    return max(gaps), scenes[int(np.argmax(gaps))]


def fairness_game(rule: str, delta: float, epsilon: float, most: int | str = 1 + COPIES) -> Drawing:
    def height(gap: float) -> float:
        return 150 - 105 * min(gap / (4 * epsilon), 1)

    chart: list[Mark] = [
        Label((10, 14), "The opponent's gap for each δ (cut off at 4ε)", anchor="left", bold=True)
    ]
    for k, each in enumerate(DELTAS):
        gap, x = best_reply(rule, each, most)[0], 40 + 56 * k
        if each >= delta:  # The reader has not tried the smaller ones yet.
            colour, opacity = BLUE if gap <= epsilon else ORANGE, 1 if each == delta else 0.4
            chart.append(box(x - 20, height(gap), 40, 150 - height(gap), colour, opacity=opacity))
            chart.append(Label((x, min(height(gap), height(epsilon)) - 9), f"{gap:.3f}", size=12))
        chart.append(Label((x, 166), f"{each:g}", "ink" if each == delta else "soft", size=12))
    chart.append(Shape([(10, height(epsilon)), (420, height(epsilon))], dashed=True))
    chart.append(Label((428, height(epsilon)), "ε", anchor="left", bold=True))

    gap, points = best_reply(rule, delta, most)
    verdict = "within ε, so you win" if gap <= epsilon else "more than ε, so you lose"
    caption = (
        f"You chose δ = {delta:g}. The opponent builds this scene of {len(points)} points, in "
        f"which the weights of x and y differ by {gap:.3f}. That is {verdict}."
    )
    return Drawing(caption, [Panel(460, 185, line_of_points(points)), Panel(460, 185, chart)])


DELTA = Slider("your δ", DELTAS, buttons=("Larger δ", "Smaller δ"))
EPSILON = Slider("ε", (0.05, 0.02, 0.01))
GAME_ALT = (
    "The opponent's scene on a line, and a bar for the gap between the weights of x and y at each "
    "δ that you have tried. A dashed line marks ε."
)
FAIRNESS_GAME = Design(
    GAME_ALT,
    fairness_game,
    {"delta": DELTA, "epsilon": EPSILON, "rule": Slider("rule", ("local voting", "Voronoi"))},
)
CROWDED_GAME = Design(
    GAME_ALT,
    lambda **moves: fairness_game(epsilon=0.02, **moves),
    {
        "delta": DELTA,
        "most": Slider("points allowed", (30, 50, ANY_NUMBER)),
        "rule": Slider("rule", ("class-uniform", "local voting")),
    },
)

# The attack is drawn in pixels.
R, WITHIN = 95, 47.5
SCENE = {"A": (160.0, 165.0), "B": (300.0, 110.0), "C": (330.0, 225.0)}
TARGET = np.array(SCENE["A"])


@cache
def search() -> Attack:
    return worst_attack(SCENE, "A", copies=3, within=WITHIN, r=R)


def attack_game(**handles: Floats) -> Drawing:
    offsets = np.array(list(handles.values())) - TARGET
    # A handle can leave the ring, but its copy must stay inside.
    copies = TARGET + offsets / np.maximum(
        np.linalg.norm(offsets, axis=1, keepdims=True) / WITHIN, 1
    )
    weights = g_r([*SCENE.values(), *copies], R).values
    yours, best = weights[0] + weights[len(SCENE) :].sum(), search()

    picture: list[Mark] = []
    for (name, at), colour in zip(SCENE.items(), (BLUE, GREEN, PINK), strict=True):
        picture += [circle(at, R, stroke=colour, fill=colour, opacity=0.12), dot(at, colour)]
        picture.append(Label(np.add(at, (0, 18)), name, bold=True))
    picture += [circle(at, R, stroke=BLUE, fill=BLUE, opacity=0.12, width=0.8) for at in copies]
    picture += [circle(TARGET, WITHIN, dashed=True), *(dot(at, BLUE, 4) for at in copies)]

    rows = {"A before": best.before, "your attack": yours, "the search": best.after}
    bars: list[Mark] = [Label((10, 70), "The weight of A's family", anchor="left", bold=True)]
    for k, (name, weight) in enumerate((rows | {"the bound": best.bound or 1}).items()):
        y, colour = 110 + 40 * k, BLUE if name == "your attack" else "line"
        bars += [Label((100, y), name, anchor="right"), box(110, y - 12, 340 * weight, 24, colour)]
        bars.append(Label((118 + 340 * weight, y), f"{weight:.3f}", anchor="left"))
    share = (yours - best.before) / (best.after - best.before)
    caption = f"Your copies get {share:.0%} of the gain that the search found."
    return Drawing(caption, [Panel(460, 330, picture), Panel(460, 330, bars)])


def _copy(number: int, start: tuple[float, float]) -> Handle:
    low, high = tuple(TARGET - WITHIN), tuple(TARGET + WITHIN)
    return Handle(str(number), start, low, high, BLUE, (3, 3))


ATTACK_GAME = Design(
    "Three copies of the point A can be moved inside a dashed ring. Bars compare the weight of A's "
    "family before the attack, under your attack, under the search's attack, and at the bound.",
    attack_game,
    {},
    {"one": _copy(1, (130, 150)), "two": _copy(2, (160, 135)), "three": _copy(3, (190, 150))},
)
