"""The widgets' JavaScript and CSS, packed for the page without a build step."""

import base64
import gzip
import re
from pathlib import Path
from typing import Any

from .base import as_json

STATIC = Path(__file__).parent / "static"
IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async )?\w+ )(\w+)", re.MULTILINE)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def stylesheet(*paths: Path) -> str:
    """The styles that all widgets share, and then those in these files.

    Every widget on a page brings the shared styles again. So a rule that overrides one of them
    must be more specific than it, and cannot count on coming later.
    """
    return "\n".join(read(path) for path in (STATIC / "base.css", *paths))


def script(entry: Path) -> str:
    """One module that holds `entry` and all that it imports, since anywidget takes just one.

    Each file becomes a function that returns its exports, and comes after those that it imports.
    """
    names: dict[Path, str] = {}
    modules = []

    def include(path: Path) -> str:
        def as_assignment(imported: re.Match[str]) -> str:
            return f"const {imported[1]} = {include((path.parent / imported[2]).resolve())};"

        if path not in names:
            source = IMPORT.sub(as_assignment, read(path))
            body, exported = EXPORT.sub(r"\1\2", source), [x for _, x in EXPORT.findall(source)]
            name = names[path] = f"module{len(names)}"
            modules.append(
                f"const {name} = (() => {{\n{body}return {{{','.join(exported)}}};}})();"
            )
        return names[path]

    widget = f"{include(STATIC / 'loader.js')}.widgetFrom({include(entry)}.render)"
    return "\n".join(['export default (() => { "use strict";', *modules, f"return {widget};}})();"])


# A saved figure is one HTML file. The page's own Save as HTML fills in the same template.


UNPACKER = read(STATIC / "unpack.js")
TEMPLATE = read(STATIC / "standalone.html").replace("UNPACKER", UNPACKER)


def pack(script: str, styles: str, setup: Any, shown: Any) -> str:
    """Packing keeps a page small. It also means that no label can be taken for markup."""
    figure = as_json({"script": script, "styles": styles, "setup": setup, "shown": shown})
    return base64.b64encode(gzip.compress(figure.encode(), mtime=0)).decode()


def standalone_page(packed: str, still: bytes) -> bytes:
    """The page of a packed figure. The JPEG stands in for it if no script may run."""
    parts = {"FIGURE": packed, "STILL": base64.b64encode(still).decode()}
    return re.sub("|".join(parts), lambda name: parts[name[0]], TEMPLATE).encode()
