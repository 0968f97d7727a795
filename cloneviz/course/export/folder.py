"""The folder that an export goes to. A record in it says which files are ours to replace."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ... import files
from .tags import ExportError

RECORD, FORMAT_VERSION = ".cloneviz-export.json", 1


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Listing(NamedTuple):
    """What the other pages need to know of a lesson. The folder's record keeps it."""

    name: str
    title: str
    opening: str
    minutes: str
    has_picture: bool

    @property
    def address(self) -> str:
        return f"{quote(self.name)}.html"

    @property
    def is_optional(self) -> bool:
        return self.title.endswith("(optional)")


class Folder:
    """`files` has the form and the digest of each file that we wrote. `lessons` are the pages."""

    def __init__(self, path: Path, form: str) -> None:
        self.path, self.form = path, form
        record: dict[str, Any] = {"files": {}, "lessons": [], "title": ""}
        try:
            if (path / RECORD).exists():
                text = files.read_bytes(path / RECORD)
                record = files.open_envelope(text, "export", FORMAT_VERSION)
            self.files = files.entry(record, "files", dict)
            for written in self.files.values():
                files.entry(written, "form", str)
            self.lessons = [Listing(**x) for x in files.entry(record, "lessons", list)]
            self.title = files.entry(record, "title", str)
        except (ValueError, TypeError) as error:
            raise ExportError(f"{path / RECORD} cannot be read. {error}") from None

    def is_untouched(self, name: str) -> bool:
        """Whether the file is just as an export of this form left it."""
        file = self.path / name
        as_it_is = {"form": self.form, "sha256": file.is_file() and _digest(file.read_bytes())}
        return not file.is_symlink() and self.files.get(name) == as_it_is

    def require_free(self, names: Iterable[str]) -> None:
        for name in names:
            if not os.path.lexists(self.path / name) or self.is_untouched(name):
                continue
            if name not in self.files:
                reason = "is not on record as an earlier export"
            elif self.files[name]["form"] != self.form:
                reason = f"belongs to the export of {self.files[name]['form']!r}"
            else:
                reason = "has been edited since it was exported"
            raise ExportError(
                f"{self.path / name} {reason}, so we will not replace it. Choose another folder, "
                "or move that file away."
            )

    def write(self, contents: dict[str, bytes]) -> None:
        self.require_free(contents)
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            for name, content in contents.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                files.write_bytes(self.path / name, content)
                self.files[name] = {"form": self.form, "sha256": _digest(content)}
        finally:
            lessons = [listing._asdict() for listing in self.lessons]
            body = {"title": self.title, "lessons": lessons, "files": self.files}
            files.write_json(self.path / RECORD, files.envelope("export", FORMAT_VERSION, body))
