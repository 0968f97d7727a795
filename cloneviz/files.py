"""Reading and writing the JSON files that hold scenes and weights.

Both kinds of file have the same *envelope*: a "format" entry that says what the file holds, and
a "version" entry that says how to read it.
"""

import json
import os
import secrets
import shutil
from pathlib import Path
from typing import Any

from .arguments import at_most
from .limits import MAX_FILE_BYTES
from .messages import brief

FilePath = str | os.PathLike[str]


def envelope(kind: str, version: int, body: dict[str, Any]) -> dict[str, Any]:
    return {"format": f"cloneviz.{kind}", "version": version, **body}


def read_bytes(path: FilePath) -> bytes:
    """Read a file, after checking that it is not too large."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must name a file, not {brief(path)}.")
    file = Path(path).expanduser()
    at_most(file.stat().st_size, MAX_FILE_BYTES, f"bytes in {file.name}")
    return file.read_bytes()


def open_envelope(text: str | bytes, kind: str, newest: int) -> dict[str, Any]:
    """The document in `text`, if it is of this kind and in a version that we can read."""
    try:
        if not isinstance(text, str):
            text = text.decode(json.detect_encoding(text))
        # A scene that was shared in a chat often comes back between ```json and ```. We remove
        # those, and the byte order mark that some editors put at the start of a file.
        text = text.strip("\ufeff` \r\n").removeprefix("json")
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This {kind} file is damaged: it is not valid JSON ({error}).") from None
    if not isinstance(document, dict) or document.get("format") != f"cloneviz.{kind}":
        raise ValueError(f'This is not a {kind} file: it lacks "format": "cloneviz.{kind}".')
    version = document.get("version")
    if type(version) is not int or version < 1:  # `isinstance` would let True through.
        raise ValueError(f"This {kind} file is damaged: its version is {brief(version)}.")
    if version > newest:
        raise ValueError(
            f"This {kind} file has format version {version}, and this cloneviz reads up to "
            f"version {newest}. Upgrade cloneviz to open it."
        )
    return document


def entry(document: Any, key: str, kind: Any) -> Any:
    """`document[key]`, which must be there and be of this type."""
    if not isinstance(document, dict) or key not in document:
        raise ValueError(f'"{key}" is missing from {brief(document)}.')
    if not isinstance(document[key], kind):
        raise ValueError(f'"{key}" cannot be {brief(document[key])}.')
    return document[key]


def write_json(path: FilePath, document: dict[str, Any]) -> None:
    text = json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False)
    write_bytes(path, f"{text}\n".encode())


def write_bytes(path: FilePath, content: bytes) -> None:
    """Replace the file in one step, so that a failed save leaves the old one whole."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {target.name}: there is no folder {target.parent}.")
    # The draft goes in the same folder, since a rename is a single step only within one disk.
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
