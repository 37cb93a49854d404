"""What the items of both lists are made with. Their commands are without a prefix here."""

from msd_publisher.advice.model import Attention, ItemKind
from msd_publisher.plan.model import PlanFiles, Source
from msd_publisher.plan.text.moments import Moment

_LONGEST_QUOTE = 160


def item(
    kind: ItemKind, phase: str | None, message: str, source: Source, command: str | None, since: Moment | None = None
) -> Attention:
    iso = since.iso() if since else None
    return Attention(
        kind=kind, phase=phase, message=message, file=source.file, line=source.line, command=command, since=iso
    )


def quote(text: str) -> str:
    """The plan's own words, on one short line."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…"


def markdown_in(files: PlanFiles, folder: str) -> list[str]:
    return [name for name in visible_in(files, folder) if name.endswith(".md")]


def visible_in(files: PlanFiles, folder: str) -> list[str]:
    """Editors and macOS leave hidden files beside the real ones. No JSON holds a name that is not text."""
    return [name for name in files.names(folder) if name.isprintable() and not name.startswith(".")]
