"""`msd-state line`: the text of the line, and giving it from the last publish's record."""

import os
import sys
import unicodedata

from msd_publisher.errors import FileError
from msd_publisher.freshness import finder, pointer, record
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.freshness.record import Fields
from msd_publisher.sessions import agents
from msd_publisher.system import files, streams
from msd_publisher.system.files import AnyPath

NUMBERS = ("milestone_done", "milestone_total", "milestone_percent", "done", "total", "percent")
TEXTS = ("step", "stage", "attention", "phase", "name", "milestone", "version", "next", "label", "reason", "source")
FIELDS = TEXTS + NUMBERS
WIDTH = 80
ESCAPES = {"tmux": "#", "zsh": "%"}  # the character that starts a directive there, and that doubling disarms

_FLAGS = ("-C", "--format", "--width", "--escape", "--workstream", "--ws")
_ELLIPSIS = "…"
_EMOJI_SELECTOR = "\ufe0f"  # It makes the narrow symbol before it wide.


def show_from_record(words: list[str]) -> bool:
    """`words` are those after `line`. False, with nothing printed, leaves them to the ordinary command."""
    own_session = ""
    if "--agent" in words and not any(word.startswith("-C") for word in words):
        from msd_publisher.sessions import payload

        words = [word for word in words if word != "--agent"] + ["-C", payload.read().folders[0]]
        own_session = payload.read().session
    try:
        return _show(_plain_options(words), own_session)
    except OSError:  # The current folder is gone, or the reader is.
        return False


def _show(options: dict[str, str] | None, own_session: str) -> bool:
    if options is None or not os.path.isdir(place := options.get("-C", os.curdir)):
        return False
    project = finder.nearest_project(os.path.realpath(place))
    if project is None:
        return True
    runtime = finder.runtime_of(project)
    last = record.load(project, runtime)
    if last is None or not last.is_current():
        return False
    fields = last.lines.get(_root_meant(project, options.get("--workstream") or options.get("--ws")))
    if fields is None:
        return False
    fields = with_attention(fields, runtime, own_session) | {"source": "file"}
    streams.prepare()
    print(text(fields, options.get("--format"), int(options.get("--width", WIDTH)), options.get("--escape")))
    sys.stdout.flush()
    return True


def _plain_options(words: list[str]) -> dict[str, str] | None:
    """Pairs of a flag and a value that argparse would take as they are."""
    options = dict(zip(words[::2], words[1::2], strict=False))
    are_pairs = 2 * len(options) == len(words)
    are_plain = all(flag in _FLAGS and not value.startswith("-") for flag, value in options.items())
    are_sound = options.get("--width", "0").isdecimal() and options.get("--escape", "zsh") in ESCAPES
    if are_pairs and are_plain and are_sound and not unknown_fields(options.get("--format", "")):
        return options
    return None


def _root_meant(project: str, workstream: str | None) -> str:
    """Its key in the record. A name that the record lacks is left to `workspace.roots`, which has the whole rule."""
    ledger = Ledger()
    sub_project = pointer.named_by_variable("PROJECT", ledger)
    workstream = workstream or pointer.named_by_variable("WORKSTREAM", ledger)
    if sub_project:
        return f"{sub_project}/workstreams/{workstream}"
    planning = os.path.join(project, finder.PLANNING)
    if not workstream and os.path.isdir(os.path.join(planning, "workstreams")):
        workstream = _name_in(pointer.of_this_session(planning, ledger))
    return f"workstreams/{workstream}" if workstream else record.USUAL_ROOT


def _name_in(file: str | None) -> str:
    try:
        return os.fsdecode((file and files.read(file, pointer.LARGEST)) or b"").strip()
    except FileError:
        return ""


def with_attention(fields: Fields, runtime: AnyPath, own_session: str = "") -> Fields:
    """Adds the most pressing kind of need, and how many more there are: `blocker +2`.

    An agent's own status line is no news of that agent: it has stopped whenever someone reads it.
    """
    others = [session for session in agents.open_sessions(runtime) if session.session != own_session]
    kinds = ["agent" for session in others if session.waits] + fields["needs"].split()
    if len(kinds) > 1:
        return fields | {"attention": f"{kinds[0]} +{len(kinds) - 1}"}
    return fields | {"attention": "".join(kinds)}


def unknown_fields(template: str) -> list[str]:
    return [f"{{{name}}}" for name in _split(template)[1::2] if name not in FIELDS]


def text(fields: Fields, template: str | None, width: int, escape: str | None) -> str:
    """Every other piece is the plan's. Only those are escaped: the user's own may hold directives on purpose."""
    pieces = ["", _usual_line(fields)]
    if template:
        pieces = _split(template)
        pieces[1::2] = [fields[name] for name in pieces[1::2]]
    pieces = [streams.inert(piece) for piece in pieces]
    if width:
        pieces = _cut(pieces, width)
    if escape:
        special = ESCAPES[escape]
        pieces[1::2] = [piece.replace(special, special * 2) for piece in pieces[1::2]]
    return "".join(pieces)


def _usual_line(fields: Fields) -> str:
    alarm = "! " if fields["attention"] else ""
    if "workstreams" in fields:
        return f"{alarm}workstreams: {fields['workstreams']}"
    parts = [fields["version"]]
    if fields["milestone_total"] != "0":
        parts.append(f"{fields['milestone_done']}/{fields['milestone_total']}")
    if fields["phase"]:
        parts.append(f"phase {fields['phase']}")
    return alarm + " · ".join(filter(None, [*parts, fields["step"]]))


def _split(template: str) -> list[str]:
    """The user's own text and the names of fields, in turn."""
    first, *opened = template.split("{")
    pieces = [first]
    for piece in opened:
        name, closing, after = piece.partition("}")
        if closing and f"_{name}".isidentifier():
            pieces += [name, after]
        else:  # Another program's braces, as in tmux's `#{?a,b}`.
            pieces[-1] += "{" + piece
    return pieces


def _cut(pieces: list[str], room: int) -> list[str]:
    """The pieces of one line, ending in an ellipsis if they do not fit in so many columns."""
    if sum(map(_columns, pieces)) <= room:
        return pieces
    kept = []
    room -= len(_ELLIPSIS)
    for piece in pieces:
        if _columns(piece) > room:
            kept.append(_head(piece, room) + _ELLIPSIS)
            break
        kept.append(piece)
        room -= _columns(piece)
    return kept


def _head(piece: str, room: int) -> str:
    """The longest start of a text that fits."""
    for index, character in enumerate(piece):
        room -= _columns(character)
        if room >= 0:
            continue
        if character == _EMOJI_SELECTOR:
            return piece[: max(index - 1, 0)]
        return piece[:index]
    return piece


def _columns(piece: str) -> int:
    return sum(map(_columns_of_character, piece))


def _columns_of_character(character: str) -> int:
    if character < "\u0300" or character == _EMOJI_SELECTOR:
        return 1
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
