"""msd-state line. On a fresh file it reads that file and a few mtimes, and no markdown."""

from __future__ import annotations

import os
import re

from msd_publisher.cli import console
from msd_publisher.errors import FileError, NoProjectError
from msd_publisher.snapshot import contract, reader
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import roots

FIELDS = ("milestone", "version", "phase", "name", "done", "total", "percent", "next", "label", "reason", "source")
WIDTH = 80
ESCAPES = {"tmux": "#", "zsh": "%"}  # the character that starts a directive there, and that doubling disarms
_FIELD = r"\{(\w*)\}"


def unknown_fields(template: str) -> list[str]:
    return [f"{{{name}}}" for name in re.findall(_FIELD, template) if name not in FIELDS]


def show(
    place: str = ".",
    *,
    project: str | None = None,
    workstream: str | None = None,
    format: str | None = None,
    width: int | None = None,
    escape: str | None = None,
    agent: bool = False,
    as_json: bool = False,
) -> int:
    if agent:
        from msd_publisher.marker import payload

        place = os.path.join(payload.read()[1][0], place)
    try:
        found = projects.find(place)
    except NoProjectError:
        return 0
    except FileError:
        if agent or place == ".":  # A prompt in a folder that was deleted.
            return 0
        raise
    values = _values(*reader.read(found, roots.chosen(found, project, workstream)))
    pieces = re.split(_FIELD, format or _default_format(values))
    # Every other piece is a field's name. Only the plan's text is escaped: the rest is the user's own.
    texts = [console.inert(str(values[piece]) if index % 2 else piece) for index, piece in enumerate(pieces)]
    texts = _cut(texts, WIDTH if width is None else width)
    special = ESCAPES.get(escape or "", "\0")
    line = "".join(text.replace(special, special * 2) if index % 2 else text for index, text in enumerate(texts))
    if as_json:
        console.say_json({"line": line} | values)
    else:
        print(line)
    return 0


def _values(content: contract.Content, reason: str) -> dict[str, object]:
    phases, step = content["phases"], content["next"] or {}
    done = sum(phase["status"] == "complete" for phase in phases)
    under_way = [phase for phase in phases if phase["status"] == "in_progress"]
    current = under_way[-1] if under_way else {}
    return {
        "milestone": content["milestone"] or "",
        "version": (content["milestone"] or "").partition(" — ")[0],
        "phase": current.get("number", ""),
        "name": current.get("name") or "",
        "done": done,
        "total": len(phases),
        "percent": 100 * done // len(phases) if phases else 0,
        "next": step.get("command", ""),
        "label": step.get("label", ""),
        "reason": step.get("reason", ""),
        "source": "file" if reason == reader.FRESH else "markdown",
    }


def _default_format(values: dict[str, object]) -> str:
    parts = {"version": "{version}", "total": "{done}/{total}", "phase": "phase {phase}", "next": "{next}"}
    return " · ".join(part for name, part in parts.items() if values[name])


def _cut(texts: list[str], width: int) -> list[str]:
    """The texts, cut to `width` columns in all."""
    if not width or sum(map(_columns, "".join(texts))) <= width:
        return texts
    kept: list[str] = []
    room = width - 1
    for text in texts:
        for index, char in enumerate(text):
            room -= _columns(char)
            if room < 0:
                return [*kept, text[:index] + "…"]
        kept.append(text)
    return kept


def _columns(char: str) -> int:
    if char < "\u0300":
        return 1
    import unicodedata

    if char == "\ufe0f":  # It makes a narrow symbol a wide emoji.
        return 1
    return 0 if unicodedata.category(char) in ("Mn", "Me", "Cf") else 1 + (unicodedata.east_asian_width(char) in "WF")
