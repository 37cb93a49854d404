"""The preload in Gemini CLI's `.gemini/.env`: a block at its end, where a value wins over earlier ones.

Gemini CLI reads only the first such file that it finds, and only for variables that are not set yet.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msd_publisher.install import preload
from msd_publisher.install.agents.commands import Call
from msd_publisher.system.text import line_end

NAME = ".env"

_BEGIN = "# msd-publisher: begin. While this file exists, Gemini CLI reads no .env that it would find later."
_END = "# msd-publisher: end"
_BLOCK = re.compile(r"^# msd-publisher: begin.*?^# msd-publisher: end[ \t]*\r?\n?", re.DOTALL | re.MULTILINE)
_NODE_OPTIONS = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?NODE_OPTIONS[ \t]*(?:=|:[ \t])[ \t]*"""
    r"""(?:(?P<quote>['"`])(?P<quoted>.*?)(?P=quote)[ \t]*(?:\#.*)?\r?$|(?P<bare>[^#\r\n]*))""",
    re.MULTILINE,
)


def wire(text: str, call: Call) -> str:
    bare = strip(text, call)
    # Gemini CLI hands the value to its container in quotes, and the preload is not in there. Node
    # refuses such a word if it starts with a dash, and skips it if it starts with a blank.
    node_options = " " + preload.added_to(_own_options(bare))
    lines = [_BEGIN, f"NODE_OPTIONS={_quote(node_options)}"]
    for name, value in call.fixed_variables().items():
        json_without_apostrophes = value.replace("'", r"\u0027")
        lines.append(f"{name}={_quote(json_without_apostrophes)}")
    if bare and not bare.endswith(("\n", "\r")):
        bare += line_end(text)
    return bare + "".join(line + line_end(text) for line in [*lines, _END])


def strip(text: str, call: Call) -> str:
    return _BLOCK.sub("", text)


def obstacle(text: str, call: Call) -> str | None:
    """Why we must not make the file."""
    ours = call.file.with_name(NAME)
    if ours.exists() and (not text or strip(text, call).strip()):
        return None  # The file is the user's own, and hides the others with or without us.
    for other in _search_order(ours.parent.parent, call):
        if other != ours and other.exists():
            if _holds_only_our_block(other, call):
                return None
            return f"a .gemini/{NAME} of ours would hide {other} from it; start it with msd-run"
    return None


def overruled(folder: Path, call: Call) -> str | None:
    """Why Gemini CLI, started in `folder` from this shell, would not use our block."""
    first = next((file for file in _search_order(folder, call) if file.exists()), None)
    if first != call.file.with_name(NAME):
        return f"it reads only {first}; start it with msd-run"
    shells = os.environ.get("NODE_OPTIONS", "")
    if shells and preload.option() not in shells:
        return "it keeps the NODE_OPTIONS of your shell; start it with msd-run"
    return None


def _search_order(start: Path, call: Call) -> Iterator[Path]:
    for folder in (start, *start.parents, call.agent.user_folder.path().parent):
        yield folder / ".gemini" / NAME
        yield folder / NAME


def _holds_only_our_block(file: Path, call: Call) -> bool:
    with suppress(OSError, ValueError):
        return file.is_file() and not strip(file.read_text(encoding="utf-8-sig"), call).strip()
    return False


def _own_options(text: str) -> str:
    values = [found["quoted"] or found["bare"] or "" for found in _NODE_OPTIONS.finditer(text)]
    return values[-1].strip() if values else ""


def _quote(value: str) -> str:
    """A .env file has no escapes, but it has more than one kind of quotes."""
    for quote in "'`":
        if quote not in value:
            return quote + value + quote
    raise ValueError("NODE_OPTIONS would have every kind of quotes in it")
