"""The widgets' JavaScript and CSS, packed for the page without a build step."""

import json
import re
from importlib import resources

STATIC = resources.files(__package__) / "static"


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def stylesheet() -> str:
    return "\n".join(_read(f"{name}.css") for name in ("base", "scene", "leaderboard", "diagram"))


def script(entry: str) -> str:
    """One module that holds `entry` and all that it imports, since anywidget takes just one."""
    sources, waiting = {}, [entry]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _read(name)
            waiting += re.findall(r'from "\./(\S+\.js)";', sources[name])
    start = f"export default (await load({json.dumps(entry)}, {json.dumps(sources)})).default;"
    return f"{_read('loader.js')}\n{start}"
