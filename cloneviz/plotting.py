"""What all the Matplotlib figures share: colours, fonts, and the bar chart of weights."""

import colorsys
import io
import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from .arrays import Floats

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9b400", "#8c8c8c")


def _further_colour(k: int) -> str:
    """Make the k-th extra colour, for a scene with more families than there are `COLOURS`."""
    # Each step turns the colour wheel by 0.618, the golden ratio, which spreads the hues evenly
    # however many steps we take. Three lightnesses take turns, to set similar hues apart.
    hue = (0.76 + 0.618 * k) % 1
    lightness = (0.55, 0.38, 0.68)[k % 3]
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, 0.55))
    return f"#{red:02x}{green:02x}{blue:02x}"


# Nobody can tell more colours than these apart, so further families start again from the first.
FAMILY_COLOURS = (*COLOURS, *(_further_colour(k) for k in range(56)))


def colour(family: int) -> str:
    return FAMILY_COLOURS[family % len(FAMILY_COLOURS)]


INK, GREY, BLUE, RED = "#1f2933", "#7b8794", COLOURS[0], "#c2410c"

# The lessons set these, so that their own plots match the widgets.
STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": "medium",
    "xtick.color": INK,
    "ytick.color": INK,
    "text.color": INK,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "figure.figsize": (5.6, 3),
    "figure.constrained_layout.use": True,
}

Drawn = TypeVar("Drawn", Figure, Axes)


class ShownOnce(Figure):
    """A notebook draws a cell's last value, and then each open figure. This one is drawn once."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        import matplotlib.pyplot as plt

        if "inline" in plt.get_backend():
            plt.close(self)
        return {}  # So the notebook goes on to draw it in its usual way.


def new_figure(width: float, height: float, managed: bool = True) -> Figure:
    """Make an empty figure. If it is `managed`, pyplot knows of it and `plt.show()` shows it."""
    options: dict[str, Any] = {"figsize": (width, height), "layout": "constrained"}
    if not managed:
        return Figure(**options)
    import matplotlib.pyplot as plt

    return plt.figure(FigureClass=ShownOnce, **options)


def plain(label: Any, longest: int = 40) -> str:
    """Shorten a user's text, and escape its dollar signs so that it is not read as a formula."""
    text = "".join(c if c.isprintable() else " " for c in str(label))
    if len(text) > longest:  # Similar names often differ at the end, so we cut out the middle.
        text = text[: longest // 2] + "…" + text[-((longest - 1) // 2) :]
    return text.replace("$", r"\$")


def plain_apart(labels: Iterable[Any], longest: int) -> list[str]:
    """Shorten names as `plain` does. Those that would become the same show where they differ."""
    names = [str(label) for label in labels]
    alike = defaultdict(set)
    for name in names:
        alike[plain(name, longest)].add(name)

    def telling_part(name: str) -> str:
        rivals = alike[plain(name, longest)] - {name}
        if not rivals:
            return name
        differs_at = max(_shared_start(name, rival) for rival in rivals)
        start = max(name.rfind(" ", 0, differs_at) + 1, differs_at - longest // 2)
        return f"…{name[start : start + longest - 2]}…"

    return [plain(telling_part(name), longest) for name in names]


def _shared_start(a: str, b: str) -> int:
    differences = (k for k, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))


def name_rows(ax: Axes, labels: Iterable[Any], longest: int = 40) -> None:
    names = plain_apart(labels, longest)
    ax.set_yticks(range(len(names)), names, fontsize=9)
    ax.set_ylim(len(names) - 0.4, -0.6)  # The axis is reversed, to put the first row on top.
    ax.tick_params(axis="y", length=0)


def tidy(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)


def with_fonts(figure: Drawn) -> Drawn:
    """Add fallback fonts for the letters that the default font lacks, such as Chinese ones."""
    text: Any
    for text in figure.findobj(Text):
        fallbacks: set[str] = set()
        for letter in text.get_text():
            font = _font_for(letter)
            if font:
                fallbacks.add(font)
        text.set_fontfamily([*text.get_fontfamily(), *sorted(fallbacks)])
    return figure


@cache
def _font_for(letter: str) -> str | None:
    """Name an installed font that has the letter. Return None if none is needed or none has it."""
    if letter.isascii() or get_font(findfont(FontProperties())).get_char_index(ord(letter)):
        return None
    # We search the system ourselves, because Matplotlib caches its list of fonts and so misses
    # any that were installed later. Bold fonts are tried last.
    for path in sorted(findSystemFonts(), key=lambda path: ("Bold" in path, path)):
        with suppress(OSError, RuntimeError):  # Not every font file can be read.
            font = FT2Font(path)
            if font.scalable and font.get_char_index(ord(letter)):
                fontManager.addfont(path)
                return font.family_name
    return None


def describe_axes(figure: Figure) -> str:
    """Say what a figure plots, as far as its titles, axes and legends tell."""
    sentences = [figure.get_suptitle()]
    for ax in figure.axes:
        sentences.append(ax.get_title() or ax.get_title("left"))
        quantities = [label for label in (ax.get_ylabel(), ax.get_xlabel()) if label]
        sentences.append(f"A plot of {' against '.join(quantities)}" if quantities else "")
        sentences.append(", ".join(ax.get_legend_handles_labels()[1]))
    return " ".join(f"{text}." for text in dict.fromkeys(sentences) if text) or "A plot."


def as_image(figure: Figure, kind: str = "png", dpi: int = 80) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings():
        # Matplotlib warns of each letter that no installed font has, which we cannot help.
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(stream, format=kind, dpi=dpi, facecolor="white")
    return stream.getvalue()


ROWS_IN_GIVEN_ORDER = 12
ROWS_WITH_NAMES = 80


def plot_weights(
    values: Floats, error: Floats, labels: Sequence[Hashable], ax: Axes | None
) -> Axes:
    """Draw one bar for each weight.

    A short list keeps its order, and a longer one is sorted with the heaviest first. If there
    are too many bars to name, we draw only their outline.
    """
    n = len(values)
    if ax is None:
        height = 1.1 + 0.17 * np.clip(n, 6, ROWS_WITH_NAMES)
        ax = new_figure(7, height).add_subplot()
    order = np.arange(n) if n <= ROWS_IN_GIVEN_ORDER else np.argsort(-values, kind="stable")
    values, error = values[order], error[order]
    if n <= ROWS_WITH_NAMES:
        whiskers = error if error.max() > 1e-6 else None  # Smaller errors would be invisible.
        ax.barh(range(n), values, xerr=whiskers, color=BLUE, ecolor=INK, height=0.72)
        name_rows(ax, [labels[i] for i in order])
    else:
        ax.fill_betweenx(range(1, n + 1), values, color=BLUE, step="mid")
        ax.set(ylim=(n, 1), ylabel="elements, heaviest first")
    if n > 1:
        ax.axvline(1 / n, color=GREY, linestyle="--", linewidth=1.2)
    ax.set_xlabel(f"weight (dashed: uniform, 1/{n})" if n > 1 else "weight")
    tidy(ax)
    with_fonts(ax)
    return ax
