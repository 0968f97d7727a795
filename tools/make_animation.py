"""Make the README's animation again: a clone is dragged around its twin, under two rules."""

import io
import math
import sys
import tempfile
from pathlib import Path

from PIL import Image

import cloneviz as cv

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))
import lab as browser  # noqa: E402

APPROACH, CIRCLE = 14, 44  # Frames.


def way_of_the_clone():
    """Its offsets from its twin in pixels: it comes in, goes round once, and leaves again."""
    coming = [(150 - 126 * math.sin(math.pi / 2 * k / APPROACH), 0) for k in range(APPROACH)]
    angles = [2 * math.pi * k / CIRCLE for k in range(CIRCLE)]
    return [*coming, *[(24 * math.cos(x), -24 * math.sin(x)) for x in angles], *coming[::-1]]


def film(frame):
    (x, y), mouse = browser.centre(frame, "poetry"), frame.page.mouse
    mouse.move(*browser.centre(frame, "poetry (2)"))
    mouse.down()
    for dx, dy in way_of_the_clone():
        mouse.move(x + dx, y + dy)
        yield Image.open(io.BytesIO(frame.screenshot())).convert("RGB")


if __name__ == "__main__":
    tasks = {"poetry": (1.4, 1.7), "maths": (4.3, 2.8), "code": (4.8, 1.5)}
    settings = {"rules": ["voronoi", "g_r"], "box": [(0, 0), (6, 4)], "show": "votes"}
    explorer = cv.Explorer(tasks, **settings, controls=[])
    explorer.add_clone("poetry", (1, 0))
    with browser.running_chromium() as chromium, tempfile.TemporaryDirectory() as folder:
        explorer.save_html(file := Path(folder) / "figure.html")
        page = browser.watched_page(chromium, file.as_uri(), (940, 657))
        page.add_style_tag(content=".cv-aside, .cv-key, .cv-legend { display: none !important }")
        page.add_style_tag(content=".cv-frame .cv-root.cv-scene[data-height] { height: 36em }")
        pictures = list(film(browser.widget(page)))
    # With one palette for all frames, the file need hold only what changes between them.
    palette = pictures[APPROACH].quantize(128)
    first, *rest = [x.quantize(palette=palette, dither=Image.Dither.NONE) for x in pictures]
    first.save(
        ROOT / "docs" / "explorer.gif", save_all=True, append_images=rest, duration=90, loop=0
    )
