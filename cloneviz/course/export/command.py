"""The command `cloneviz export`: its arguments, its checks, and the writing of the files."""

import argparse
import importlib.util
import re
import sys
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..lessons import lessons_folder
from .folder import Folder
from .tags import ExportError

FORMS = {
    "site": "web pages with live figures, which need no Python and no network",
    "slides": "a reveal.js deck for each lesson",
    "handout": "pages to print, with the answers at the end",
    "student": "homework to hand out, without solutions, hidden tests or your own answers",
    "nbgrader": "source notebooks with which nbgrader marks that homework",
}
TITLE = "Clone-robust weights"
NOTEBOOK_FORMS = ("student", "nbgrader")
REVEAL = "https://cdn.jsdelivr.net/npm/reveal.js@5.2.1"
REVEAL_FILES = ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE")
REPOSITORY = re.compile(
    r"(?:(?:https://|git@)?github\.com[/:])?(?P<name>[\w-]+/[\w.-]+?)(?:\.git)?(?:/tree/(?P<ref>\S+?))?/?"
)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cloneviz export",
        description="Turn lessons into:\n" + "\n".join(f"  {x:10}{FORMS[x]}" for x in FORMS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("form", choices=FORMS, metavar="FORM", help=", ".join(FORMS))
    add("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="by default, the whole course")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--title", help=f"the course's name; by default the folder's present one, or {TITLE!r}")
    add("--repository", metavar="USER/REPO", help="link each page of the site to Binder")
    add("--reveal", type=Path, metavar="DIR", help="copy reveal.js from here, to present offline")
    return parser


def main(arguments: list[str]) -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"  Note: {message}", file=sys.stderr)
            print(export(options))
    except ExportError as error:
        parser.exit(1, f"Nothing was exported. {error}\n")
    except KeyboardInterrupt:
        parser.exit(1, "You interrupted the export.\n")
    except OSError as error:
        parser.exit(1, f"Cannot use {error.filename}: {error.strerror}.\n")
    return 0


def export(options: argparse.Namespace) -> str:
    """Check the input, then do the slow work, and write only if all of it went well."""
    is_notebook_form = options.form in NOTEBOOK_FORMS
    _require(["nbformat"] if is_notebook_form else ["nbconvert", "ipykernel", "math_core"])
    from . import homework

    folder = Folder(options.output.expanduser(), options.form)
    paths = _notebooks_in(options.notebooks or [lessons_folder()])
    notebooks = [_read(path) for path in paths]
    links = [_binder_link(options.repository, path) for path in paths]
    _check_names(paths, folder, is_notebook_form)
    written = _reveal_files(options.reveal) if options.reveal and options.form == "slides" else {}

    lessons = []
    for k, (path, notebook) in enumerate(zip(paths, notebooks, strict=True)):
        print(f"[{k + 1}/{len(paths)}] {path.name}", file=sys.stderr, flush=True)
        try:
            if is_notebook_form:
                written[f"{path.stem}.ipynb"] = getattr(homework, options.form)(notebook).encode()
            else:
                from . import blocks, pages

                download = homework.for_practice(notebook)
                blocks.run(notebook, path.parent)
                found = blocks.blocks_of(notebook, path.parent, options.form)
                lessons.append(pages.Lesson(path.stem, found, download, links[k]))
        except ExportError as error:
            raise ExportError(f"In {path.name}: {error}") from None
    if lessons:
        folder.title = options.title or folder.title or TITLE
        reveal = "reveal.js" if options.reveal else REVEAL
        written |= pages.pages(lessons, folder, reveal=reveal, package=_package(options.repository))
    folder.write(written)
    return _advice(options, folder.path)


def _advice(options: argparse.Namespace, folder: Path) -> str:
    if options.form in NOTEBOOK_FORMS:
        return f"The notebooks are in {folder}."
    said = f"Open {folder / 'index.html'}."
    if options.form == "site" and not options.repository:
        said += " To link each page to Binder, add --repository USER/REPO."
    if options.form == "slides" and not options.reveal:
        said += " The decks fetch reveal.js from the internet, unless you add --reveal."
    return said


def _require(packages: list[str]) -> None:
    if missing := [name for name in packages if importlib.util.find_spec(name) is None]:
        raise ExportError(
            f"This form needs {' and '.join(missing)}, from cloneviz's extra [export]. To install "
            f"what is missing, run: {sys.executable} -m pip install {' '.join(missing)}"
        )


def _notebooks_in(places: list[Path]) -> list[Path]:
    paths = []
    for place in map(Path.expanduser, places):
        found = sorted(place.glob("[!.]*.ipynb")) if place.is_dir() else [place]
        if not found:
            raise ExportError(f"There are no notebooks in {place}.")
        paths += found
    return paths


def _read(path: Path) -> Any:
    import nbformat

    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        notebook = nbformat.v4.upgrade(notebook)  # This gives older cells the ids that they lack.
        nbformat.validate(notebook)
    except (ValueError, AttributeError, AssertionError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise ExportError(f"{path} is not a Jupyter notebook, or is damaged: {cause}") from None
    return notebook


def _check_names(paths: list[Path], folder: Folder, is_notebook_form: bool) -> None:
    """Make sure that no file will be written over another of ours, or over somebody's work."""
    taken = set() if is_notebook_form else {"index"}
    for path in paths:
        if path.stem.casefold() in taken:
            raise ExportError(f"The name {path.stem} would be used twice, so please rename {path}.")
        taken.add(path.stem.casefold())
    if is_notebook_form:
        names = [f"{path.stem}.ipynb" for path in paths]
    else:
        names = ["index.html", *(f"{path.stem}.html" for path in paths)]
        if folder.form != "handout":
            names += [f"notebooks/{path.stem}.ipynb" for path in paths]
    for target in (folder.path / name for name in names):
        if target.exists() and any(target.samefile(source) for source in paths):
            raise ExportError(f"That would overwrite {target}, an input. Choose another folder.")
    folder.require_free(names)


def _package(repository: str | None) -> str:
    """What pip needs, to install cloneviz from the course's repository if that is a fork of it."""
    found = REPOSITORY.fullmatch(repository or "")
    return f"cloneviz[lab] @ git+https://github.com/{found['name']}" if found else ""


def _binder_link(repository: str | None, path: Path) -> str:
    if repository is None:
        return ""
    if not (found := REPOSITORY.fullmatch(repository)):
        raise ExportError(f"--repository takes USER/REPO or its GitHub address, not {repository}.")
    path = path.resolve()
    root = next((folder for folder in path.parents if (folder / ".git").exists()), None)
    if path.parent == lessons_folder().resolve():
        inside = f"notebooks/{path.name}"
    elif root:
        inside = path.relative_to(root).as_posix()
    else:
        inside = path.name
        warnings.warn(
            f"{path.name} is in no git clone, so we link to the repository's top.", stacklevel=1
        )
    place = quote(f"lab/tree/{quote(inside)}")
    return f"https://mybinder.org/v2/gh/{found['name']}/{found['ref'] or 'HEAD'}?urlpath={place}"


def _reveal_files(folder: Path) -> dict[str, bytes]:
    if not all((folder / name).is_file() for name in REVEAL_FILES):
        raise ExportError(
            f"{folder} is not reveal.js 5. After `npm install reveal.js@5`, it is in "
            "node_modules/reveal.js."
        )
    return {f"reveal.js/{x}": (folder / x).read_bytes() for x in REVEAL_FILES}
