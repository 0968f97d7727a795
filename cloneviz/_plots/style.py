"""What the figures share."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._scene.palette import COLOURS

INK, GREY, BLUE, RED = "#1f2933", "#7b8794", COLOURS[0], "#c2410c"


def new_figure(width: float, height: float, managed: bool = True) -> Figure:
    """`managed` figures belong to pyplot, so that `plt.show()` shows them."""
    options: dict[str, Any] = {"figsize": (width, height), "layout": "constrained"}
    if not managed:
        return Figure(**options)
    import matplotlib.pyplot as plt

    return plt.figure(**options)


def plain(label: Any, longest: int = 40) -> str:
    """A user's text, shortened, and safe from being read as a formula."""
    text = "".join(c if c.isprintable() else " " for c in str(label))
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")


def name_rows(ax: Axes, labels: Iterable[Any]) -> None:
    names = [plain(label) for label in labels]
    ax.set_yticks(range(len(names)), names, fontsize=9)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def tidy(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)


def as_bytes(figure: Figure, kind: str, dpi: int) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # A label in a script that the font lacks.
        figure.savefig(stream, format=kind, dpi=dpi, facecolor="white")
    return stream.getvalue()
