"""The three forms that are HTML: `site`, `slides` and `handout`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import jinja2

from ...messages import warn
from ...widgets.scripts import UNPACKER
from .blocks import Block, parse

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
LARGE_PAGE_BYTES = 3_000_000  # We write a larger page too, but say that it will load slowly.
LETTERS_ON_A_LINE, LINES_ON_A_SLIDE, LINES_BESIDE_A_FIGURE = 70, 11, 5
FORMULA = '<p><span class="wide"'  # This is how a displayed formula begins.


class Lesson(NamedTuple):
    name: str  # That of its file, without the suffix.
    blocks: list[Block]
    binder: str  # The address at which it runs, if we know one.

    @property
    def address(self) -> str:
        return f"{quote(self.name)}.html"

    @property
    def title(self) -> str:
        return self._first("h1") or self.name

    @property
    def opening(self) -> str:
        return self._first("p")

    def _first(self, tag: str) -> str:
        found = (parse(block.html).find(tag) for block in self.blocks if block.kind == "prose")
        return next((element.get_text() for element in found if element), "")


def pages(form: str, lessons: list[Lesson], title: str, reveal: str) -> dict[str, str]:
    """By file name, a page for each lesson and one that lists them."""
    shared = {"course": title, "form": form, "unpacker": UNPACKER, "reveal": reveal}
    written = {"index.html": _render("contents", lessons=lessons, **shared)}
    for k, lesson in enumerate(lessons):
        blocks = [_linked(block, lessons) for block in lesson.blocks]
        if form == "site":
            before, after = lessons[:k][-1:], lessons[k + 1 :][:1]
            parts: dict[str, Any] = {"blocks": blocks, "before": before, "after": after}
        elif form == "slides":
            parts = {"slides": slides_of(blocks)}
        else:
            parts = _for_print(blocks)
        page = written[f"{lesson.name}.html"] = _render(form, lesson=lesson, **parts, **shared)
        _check(page, lesson.name)
    return written


def _render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(f"{template}.html").render(values)


def _linked(block: Block, lessons: list[Lesson]) -> Block:
    """Point the links between notebooks at their pages. A link to any other would lead nowhere."""
    if block.kind != "prose":
        return block
    soup, addresses = parse(block.html), {lesson.name: lesson.address for lesson in lessons}
    for link in soup.select("a[href*='.ipynb']:not([href*='://'])"):
        name = Path(unquote(link["href"].partition("#")[0])).stem
        if name in addresses:
            link["href"] = addresses[name]
        else:
            link.unwrap()
    return block._replace(html=str(soup))


def _for_print(blocks: list[Block]) -> dict[str, Any]:
    """Paper has no folds, so each prediction's answer and each fold's contents go to the end."""
    answers: list[str] = []
    printed = []
    for block in blocks:
        if block.kind == "prediction":
            question = block.question
            answers.append(f"<b>{escape(question['answer'])}.</b> {question['reason']}")
            block = block._replace(note=f"Answer {len(answers)} is at the end.")
        elif block.kind == "prose":
            soup = parse(block.html)
            while fold := soup.find("details"):
                heading = fold.summary.extract().decode_contents() if fold.summary else "More"
                answers.append(fold.decode_contents())
                pointer = f'{heading} <span class="note">See answer {len(answers)}.</span>'
                fold.replace_with(parse(f"<p>{pointer}</p>"))
            block = block._replace(html=str(soup))
        if block.kind != "folded code":
            printed.append(block)
    return {"blocks": printed, "answers": answers}


def _check(page: str, name: str) -> None:
    if len(page.encode()) > LARGE_PAGE_BYTES:
        size = len(page.encode()) / 1e6
        warn(f"The page of {name} takes {size:.1f} MB, so it will load slowly on a phone.")
    for source in re.findall(r'<(?:img|iframe|video)[^>]* src="(?!data:)([^"]*)"', page):
        warn(f"The page of {name} does not hold {source}, so it needs that file or the network.")


@dataclass
class Slide:
    heading: str  # That of the section which the slide continues, if it does.
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)


def slides_of(blocks: list[Block]) -> list[Slide]:
    """Deal a lesson's blocks onto slides, with one idea or one figure on each."""
    slides, heading = [Slide("")], ""
    for block in _paragraphs(blocks):
        present = slides[-1].blocks
        if block.slide_type == "notes":
            slides[-1].notes.append(block)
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
    return [slide for slide in slides if slide.blocks]


def _paragraphs(blocks: list[Block]) -> Iterator[Block]:
    """The blocks, with the prose cut up so that a slide can end after any paragraph."""
    for block in blocks:
        if block.kind == "folded code" or block.slide_type == "skip":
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
    if any(other.kind in ("figure", "prediction") for other in present):
        return False
    if present and present[-1].html.startswith("<details"):  # An exercise ends with its solution.
        return False
    if block.html.startswith(("<details", FORMULA)):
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
    if len(present) < 2 or not present[-1].html.startswith("<p"):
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
