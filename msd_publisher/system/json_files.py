"""JSON that a program wrote, and that may be missing or damaged at any time.

It is read with `json`, since orjson refuses what these files may hold: a path that is not UTF-8, or a raw line break.
"""

import json
from typing import Any

from msd_publisher.errors import FileError
from msd_publisher.system import files


def parse(data: bytes | str) -> object:
    """The value, or None when it is not JSON."""
    try:
        return json.loads(data, strict=False)
    except (ValueError, RecursionError):
        return None


def load(path: files.AnyPath, limit: int = files.LIMIT) -> object:
    """The value in a regular file, or None."""
    try:
        return parse(files.read(path, limit, follow=False) or b"")
    except FileError:
        return None


def as_object(value: object) -> dict[str, Any]:
    """A JSON object as it is, and an empty one in place of anything else."""
    return value if isinstance(value, dict) else {}
