"""The three forms that are HTML: `site`, `slides` and `handout`."""

import base64
import io
import re
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import jinja2
from PIL import Image

from ...messages import warn
from ...widgets.explorer import Explorer
from ...widgets.scripts import UNPACKER
from ..prompts import STATIC
from .blocks import Block, packed
from .folder import Folder, Listing
from .markup import parse
from .slides import slides_of

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader([Path(__file__).parent / "templates", STATIC]),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
LARGE_PAGE_BYTES = 3_000_000  # We write a larger page too, but say that it will load slowly.
FRONT_SCENE = {"A": (-1.5, 0.3), "B": (0.9, 0.5), "C": (1.6, -0.5)}
COVER_SIZE = (640, 400)
ONWARDS = re.compile(r'<nav class="onwards".*?</nav>', re.DOTALL)


class Lesson(NamedTuple):
    name: str  # That of its file, without the suffix.
    blocks: list[Block]
    notebook: str  # The edition to download.
    binder: str  # The address at which it runs, if we know one.


def pages(lessons: list[Lesson], folder: Folder, **settings: str) -> dict[str, bytes]:
    """By name, the files for these lessons, and those of the folder's others that must change."""
    covers = {lesson.name: _cover(lesson) for lesson in lessons}
    entries = _with_earlier([_entry(x, bool(covers[x.name])) for x in lessons], folder)
    folder.lessons = entries
    is_site = folder.form == "site"

    def render(template: str, **values: Any) -> str:
        shared = {"course": folder.title, "form": folder.form, "unpacker": UNPACKER, **settings}
        return TEMPLATES.get_template(f"{template}.html").render(shared | values)

    written = {"index.html": render("contents", lessons=entries, figure=_front_figure(is_site))}
    by_name = {lesson.name: lesson for lesson in lessons}
    for k, entry in enumerate(entries):
        file = f"{entry.name}.html"
        onwards = render("onwards", before=entries[:k][-1:], after=entries[k + 1 :][:1])
        if lesson := by_name.get(entry.name):
            parts = _parts([_linked(block, entries) for block in lesson.blocks], folder.form)
            page = render(folder.form, lesson=entry, binder=lesson.binder, onwards=onwards, **parts)
            written[file] = _checked(page, lesson.name)
            if folder.form != "handout":
                written[f"notebooks/{lesson.name}.ipynb"] = lesson.notebook
        elif is_site and folder.is_untouched(file):  # It may have a new neighbour.
            page = (folder.path / file).read_bytes().decode()
            written[file] = ONWARDS.sub(onwards.replace("\\", r"\\"), page)
    pictures = {f"pictures/{name}.png": cover for name, cover in covers.items() if cover}
    return {name: text.encode() for name, text in written.items()} | pictures


def _entry(lesson: Lesson, has_picture: bool) -> Listing:
    prose = parse(
        "".join(x.html for x in lesson.blocks if x.kind == "prose" and x.slide_type != "notes")
    )
    for fold in prose.select("details"):
        fold.decompose()
    title, opening = (found.get_text() if (found := prose.find(x)) else "" for x in ("h1", "p"))
    if aim := re.search(r"After this lesson you can (.*?\.)\s+It takes", prose.get_text()):
        opening = aim[1][0].upper() + aim[1][1:]
    minutes = re.search(r"takes about (\d+) minutes", prose.get_text())
    return Listing(
        lesson.name, title or lesson.name, opening, minutes[1] if minutes else "", has_picture
    )


def _with_earlier(entries: list[Listing], folder: Folder) -> list[Listing]:
    """The lessons that were exported before keep their places, as long as their pages are there."""
    earlier = [x for x in folder.lessons if (folder.path / f"{x.name}.html").exists()]
    if {entry.name for entry in earlier} <= {entry.name for entry in entries}:
        return entries
    merged = list({entry.name: entry for entry in [*earlier, *entries]}.values())
    return sorted(merged) if earlier == sorted(earlier) else merged


def _cover(lesson: Lesson) -> bytes:
    """A small copy of the lesson's first picture, or of the one whose cell has the tag cover."""
    figures = [x for x in lesson.blocks if x.kind != "prose" and x.slide_type != "notes"]
    for block in sorted(figures, key=lambda x: (not x.is_cover, x.kind != "figure")):
        if found := re.search(r'src="data:image/(?:png|jpeg);base64,([^"]*)"', block.html):
            picture, file = Image.open(io.BytesIO(base64.b64decode(found[1]))), io.BytesIO()
            picture.thumbnail(COVER_SIZE)
            picture.save(file, "png")
            return file.getvalue()
    return b""


def _front_figure(is_wanted: bool) -> Block | None:
    if not is_wanted:
        return None
    explorer = Explorer(FRONT_SCENE, rules=["uniform", "g_r"], controls=["clone", "undo"])
    return Block("figure", "", packed(explorer.get_state()))


def _parts(blocks: list[Block], form: str) -> dict[str, Any]:
    if form == "handout":
        return _for_print(blocks)
    return {"slides": slides_of(blocks)} if form == "slides" else {"blocks": blocks}


def _linked(block: Block, entries: list[Listing]) -> Block:
    """Point the links between notebooks at their pages. A link to any other would lead nowhere."""
    if block.kind != "prose" or ".ipynb" not in block.html:
        return block
    soup, addresses = parse(block.html), {entry.name: entry.address for entry in entries}
    for link in soup.select("a[href*='.ipynb']:not([href*='://'])"):
        path, mark, heading = link["href"].partition("#")
        if address := addresses.get(Path(unquote(path)).stem):
            link["href"] = address + mark + heading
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
            printed.append(block._replace(needs_python=""))
    return {"blocks": printed, "answers": answers}


def _checked(page: str, name: str) -> str:
    if len(page.encode()) > LARGE_PAGE_BYTES:
        size = len(page.encode()) / 1e6
        warn(f"The page of {name} takes {size:.1f} MB, so it will load slowly on a phone.")
    for source in re.findall(r'<(?:img|iframe|video)[^>]* src="(?!data:)([^"]*)"', page):
        warn(f"The page of {name} does not hold {source}, so it needs that file or the network.")
    return page
