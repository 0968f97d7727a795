"""Deal a lesson's blocks onto slides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...messages import warn
from .blocks import Block
from .markup import parse

LETTERS_ON_A_LINE, LINES_ON_A_SLIDE, LINES_BESIDE_A_FIGURE = 70, 11, 5
FORMULA = '<p><span class="wide"'  # This is how a displayed formula begins.


@dataclass
class Slide:
    heading: str  # That of the section which the slide continues, if it does.
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)

    @property
    def fragments(self) -> list[list[Block]]:
        """The blocks that are there from the start, and then those that each key press adds."""
        groups: list[list[Block]] = [[]]
        for block in self.blocks:
            if block.slide_type == "fragment":
                groups.append([])
            groups[-1].append(block)
        return groups


def slides_of(blocks: list[Block]) -> list[Slide]:
    """Deal a lesson's blocks onto slides, with one idea or one figure on each."""
    slides, heading = [Slide("")], ""
    for block in _paragraphs(blocks):
        present = slides[-1].blocks
        if block.slide_type == "notes":
            slides[-1].notes.append(block)
        elif block.slide_type == "fragment":
            present.append(block)
        elif block.html.startswith(("<h1", "<h2", "<h3")):
            heading = parse(block.html).find().decode_contents()
            slides.append(Slide("", [block]))
        elif block.slide_type in ("slide", "subslide"):
            slides.append(Slide(heading, [block]))
        elif _fits(block, present):
            present.append(block)
        else:
            taken = _introduction(block, present)
            slides.append(Slide(heading if present else slides[-1].heading, [*taken, block]))
    for slide in slides:
        # A slide shrinks its type to fit, but not without end.
        if sum(_lines(x) for x in slide.blocks if not x.packed) > 2.5 * LINES_ON_A_SLIDE:
            start = " ".join(parse(slide.blocks[0].html).get_text().split())[:50]
            warn(f"The slide that begins {start!r} is too long, so it will scroll. Split its cell.")
    return [slide for slide in slides if slide.blocks]


def _paragraphs(blocks: list[Block]) -> Iterator[Block]:
    """The blocks, with the prose cut up so that a slide can end after any paragraph."""
    for block in blocks:
        if block.kind == "folded code":
            continue
        if block.kind != "prose" or block.slide_type == "notes":
            yield block
            continue
        parts = [str(part).strip() for part in parse(block.html).children]
        for k, html in enumerate(filter(None, parts)):
            yield block._replace(html=html, slide_type="" if k else block.slide_type)


def _lines(block: Block) -> int:
    """About how many lines the block takes, with the space after it."""
    soup = parse(block.html)
    if soup.find("pre"):
        return 1 + round(0.7 * len(soup.get_text().strip().splitlines()))
    rows = soup.select("li, tr") or [soup]
    lines = sum(1 + len(row.get_text()) // LETTERS_ON_A_LINE for row in rows)
    return 1 + lines + 2 * len(soup.select("math[display=block]"))


def _fits(block: Block, present: list[Block]) -> bool:
    """A figure or a prediction ends its slide, since what follows may give the answer away."""
    is_solution = block.html.startswith("<details")
    if not is_solution and any(other.kind in ("figure", "prediction") for other in present):
        return False
    if block.kind == "answer" or (block.needs_python and not block.html):
        return True
    if present and present[-1].html.startswith("<details"):  # An exercise ends with its solution.
        return False
    if is_solution or block.html.startswith(FORMULA):
        return True  # A solution stays with its exercise, and a formula with its sentence.
    if len(present) <= 1 and all(other.html.startswith("<h") for other in present):
        return True
    used = sum(map(_lines, present))
    if block.kind == "figure":
        return used <= LINES_BESIDE_A_FIGURE
    if block.kind == "prediction":
        return used <= LINES_ON_A_SLIDE / 2 and not re.search("<table|<img", block.html)
    return used + _lines(block) <= LINES_ON_A_SLIDE


def _introduction(block: Block, present: list[Block]) -> list[Block]:
    """Take the short paragraph that leads up to a block off its slide, so that it can go along."""
    if (
        len(present) < 2
        or present[-1].slide_type == "fragment"
        or not present[-1].html.startswith("<p")
    ):
        return []
    if present[-1].html.startswith(FORMULA):
        return []
    is_led_up_to = block.kind != "prose" or not block.html.startswith("<p")
    is_short = _lines(present[-1]) <= LINES_BESIDE_A_FIGURE
    if not (is_led_up_to and is_short and present[-1].kind == "prose"):
        return []
    # A heading must not be left on a slide by itself, so it goes along too.
    count = 2 if len(present) == 2 and present[0].html.startswith("<h") else 1
    taken = present[-count:]
    del present[-count:]
    return taken
