"""Each new ball cuts old cells in two: some of them in the plane, and all with an axis for each."""

from string import ascii_uppercase

import numpy as np
import shapely

from ...exact.cells import cells
from ...plotting import COLOURS
from .diagram import Design, Drawing, Label, Mark, Panel, Shape, Slider, box, circle, dot

BLUE, ORANGE = COLOURS[:2]
MOST, R, CENTRE = 6, 100, np.array([230, 165])
ANGLES = 2 * np.pi * np.arange(MOST) / MOST + np.pi
POINTS = CENTRE + 58 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def cells_with_own_axes(n: int) -> set[int]:
    """The sets of unit balls, as bits, in which we find a voter. Ball k lies ½ along axis k."""
    wanted = np.arange(1, 2**n)[:, None] >> np.arange(n) & 1
    # Walk along the wanted axes until the other balls are just out of reach.
    voters = 0.87 * wanted / np.sqrt(wanted.sum(axis=1, keepdims=True))
    is_inside = np.linalg.norm(voters[:, None] - np.eye(n) / 2, axis=2) <= 1
    return set((is_inside @ 2 ** np.arange(n)).tolist())


def multiplying(n: int) -> Drawing:
    found, newest = cells(POINTS[:n], R), ascii_uppercase[n - 1]
    picture: list[Mark] = [
        Shape(shapely.get_coordinates(part), "none", BLUE, 0.4 if n - 1 in cell.members else 0.1)
        for cell in found
        for part in shapely.get_parts(cell.geometry)
        if not part.is_empty
    ]
    for name, point in zip(ascii_uppercase, POINTS[:n], strict=False):
        picture.append(circle(point, R, stroke="ink" if name == newest else "soft"))
        picture += [dot(point, radius=3), Label(point - (0, 12), name, bold=True)]

    in_plane = {sum(2**k for k in cell.members) for cell in found}
    in_space = cells_with_own_axes(n)
    tiles: list[Mark] = [
        Label((6, 14), f"■ {len(in_plane)} in this picture", BLUE, "left", bold=True),
        Label(
            (454, 14),
            f"■ {len(in_space - in_plane)} missing from this picture",
            ORANGE,
            "right",
            bold=True,
        ),
    ]
    for bits in sorted(in_plane | in_space):
        x, y = 6 + 56 * (bits % 8), 34 + 36 * (bits // 8)
        name = "".join(ascii_uppercase[k] for k in range(n) if bits >> k & 1)
        colour = BLUE if bits in in_plane else ORANGE
        tiles += [box(x, y, 55, 35, colour, opacity=0.35), Label((x + 28, y + 18), name, size=11)]
    caption = (
        f"The discs make {len(in_plane)} of the {len(in_space)} possible cells. The newest disc "
        f"is {newest}."
    )
    return Drawing(caption, [Panel(460, 330, picture), Panel(460, 330, tiles)])


BALLS = Slider("balls", range(1, MOST + 1), start=1, buttons=("Remove one", "Add a ball"))
MULTIPLYING = Design(
    "Overlapping discs cut the plane into cells. Beside them is a tile for each possible cell.",
    multiplying,
    {"n": BALLS},
)
