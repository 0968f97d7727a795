"""The widgets' JavaScript and CSS, packed for the page without a build step."""

import base64
import gzip
import json
import re
from pathlib import Path
from typing import Any

from .base import as_json

STATIC = Path(__file__).parent / "static"


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def stylesheet(*paths: Path) -> str:
    """The styles that all widgets share, and then those in these files.

    Every widget on a page brings the shared styles again. So a rule that overrides one of them
    must be more specific than it, and cannot count on coming later.
    """
    return "\n".join(read(path) for path in (STATIC / "base.css", *paths))


def script(entry: Path) -> str:
    """One module that holds `entry` and all that it imports, since anywidget takes just one."""
    sources, waiting = {}, [entry]
    while waiting:
        path = waiting.pop()
        if path.name not in sources:
            sources[path.name] = read(path)
            imported = re.findall(r'from "(\.\S+\.js)";', sources[path.name])
            waiting += [path.parent / name for name in imported]
    start = f"export default widgetFrom({json.dumps(entry.name)}, {json.dumps(sources)});"
    return f"{read(STATIC / 'loader.js')}\n{start}"


# A saved figure is one HTML file. The page's own Save as HTML fills in the same template.


UNPACKER = read(STATIC / "unpack.js")
TEMPLATE = read(STATIC / "standalone.html").replace("UNPACKER", UNPACKER)


def pack(script: str, styles: str, setup: Any, shown: Any) -> str:
    """Packing keeps a page small. It also means that no label can be taken for markup."""
    figure = as_json({"script": script, "styles": styles, "setup": setup, "shown": shown})
    return base64.b64encode(gzip.compress(figure.encode(), mtime=0)).decode()


def standalone_page(script: str, styles: str, setup: Any, shown: Any) -> bytes:
    return TEMPLATE.replace("FIGURE", pack(script, styles, setup, shown)).encode()
