"""JSON that a program wrote, and that may be missing or damaged at any time; and the JSON that we print.

Both go through `json`, since orjson refuses what they may hold: a path that is not UTF-8, or a raw line break.
"""

from __future__ import annotations

import json

from msd_publisher.errors import FileError
from msd_publisher.system import files

TYPE_CHECKING = False  # The shortcuts load this module, and `typing` would cost them more than all of it.
if TYPE_CHECKING:
    from typing import Any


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


def dump(value: object) -> bytes:
    """On one line. A dataclass gives the fields that its `repr` shows."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_members_of)
    return text.encode(errors="backslashreplace")  # Half a surrogate pair so becomes its JSON escape.


def _members_of(record: Any) -> dict[str, object]:
    return {name: getattr(record, name) for name, field in record.__dataclass_fields__.items() if field.repr}
