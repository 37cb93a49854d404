"""`msd-state line`: the text of the line, and giving it from the last publish's record."""

import os
import sys
import unicodedata

from msd_publisher.freshness import finder
from msd_publisher.sessions import listing
from msd_publisher.system import streams

Fields = dict[str, str]  # as in `freshness.record`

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
        if "--all" in words and not own_session:
            return _show_all(_plain_options([word for word in words if word != "--all"]))
        return _show(_plain_options(words), own_session)
    except OSError:  # The current folder is gone, or the reader is.
        return False


def _show(options: dict[str, str] | None, own_session: str) -> bool:
    if options is None or not os.path.isdir(place := options.get("-C", os.curdir)):
        return False
    project = finder.nearest_project(os.path.realpath(place))
    if project is None:
        return True
    from msd_publisher.freshness import pointer  # `--all` does without these, and without the record.
    from msd_publisher.freshness.ledger import Ledger

    root = pointer.root_meant(project, Ledger(), options.get("--workstream") or options.get("--ws"))
    fields = fields_on_record(project, root)
    if fields is None:
        return False
    _print(with_sessions(fields, project, own_session) | {"source": "file"}, options.get("--format"), options)
    return True


def _show_all(options: dict[str, str] | None) -> bool:
    if options is None or not options.keys() <= {"--width", "--escape"}:
        return False
    if (fields := of_all_sessions())["line"]:
        _print(fields, None, options)
    return True


def _print(fields: Fields, template: str | None, options: dict[str, str]) -> None:
    streams.prepare()
    print(text(fields, template, int(options.get("--width", WIDTH)), options.get("--escape")))
    sys.stdout.flush()


def _plain_options(words: list[str]) -> dict[str, str] | None:
    """Pairs of a flag and a value that argparse would take as they are."""
    options = dict(zip(words[::2], words[1::2], strict=False))
    are_pairs = 2 * len(options) == len(words)
    are_plain = all(flag in _FLAGS and not value.startswith("-") for flag, value in options.items())
    are_sound = options.get("--width", "0").isdecimal() and options.get("--escape", "zsh") in ESCAPES
    if are_pairs and are_plain and are_sound and not unknown_fields(options.get("--format", "")):
        return options
    return None


def with_sessions(fields: Fields, project: str, own_session: str = "") -> Fields:
    """Adds the most pressing kind of need, and how many more there are: `blocker +2`.

    An agent's own status line is no news of that agent: it has stopped whenever someone reads it.
    """
    work_tree = finder.work_tree_around(project)
    here = listing.sessions(lambda session: listing.stands_on(session, project, work_tree and work_tree[0]))
    own = [
        session
        for session in here
        if "workstreams" in fields or listing.has_root(session, fields["root"], is_usual=bool(fields["is_usual_root"]))
    ]
    kinds = ["agent" for session in own if session.waits and session.id != own_session]
    if not any(session.works for session in own):
        kinds += fields["needs"].split()
    attention = f"{kinds[0]} +{len(kinds) - 1}" if len(kinds) > 1 else "".join(kinds)
    step = fields["step"] if fields.get("is_spelling_set") else listing.respelled(fields["step"], here)
    return fields | {"attention": attention, "step": step}


def of_all_sessions() -> Fields:
    """`! ferry: codex asking · 1 more waiting · 2 working`, as `line`. It reads no plan."""
    sessions = listing.sessions()
    waiting = [session for session in sessions if session.waits]
    counts = {"more waiting": len(waiting[1:]), "working": sum(session.works for session in sessions)}
    parts = [f"! {listing.name_of(first)}: {listing.in_words(first)}" for first in waiting[:1]]
    parts += [f"{count} {what}" for what, count in counts.items() if count]
    if sessions and not parts:
        parts = [f"{len(sessions)} seen"]
    return {"line": " · ".join(parts), "waiting": str(len(waiting)), "working": str(counts["working"])}


def fields_on_record(project: str, root: str) -> Fields | None:
    """None unless the last publish's record has them, and is certainly still true."""
    from msd_publisher.freshness import record

    last = record.load(project, finder.runtime_of(project))
    return last.lines.get(root) if last and last.is_current() else None


def unknown_fields(template: str) -> list[str]:
    return [f"{{{name}}}" for name in _split(template)[1::2] if name not in FIELDS]


def text(fields: Fields, template: str | None, width: int, escape: str | None) -> str:
    """Every other piece is the plan's. Only those are escaped: the user's own may hold directives on purpose."""
    pieces = ["", fields["line"] if "line" in fields else _usual_line(fields)]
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
