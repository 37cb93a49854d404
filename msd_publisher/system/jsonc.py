"""JSON as people type it, with comments and last commas: reading it, and editing it in place.

An edit changes one member, and all else keeps its place and format. Every function takes time
in proportion to the text's length, and raises ValueError, naming the line, for what is not JSON.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from msd_publisher.system.text import line_end

Route = Sequence[str | int]  # the keys and indexes that lead from the top to a value

# An open string or comment runs to the end of the text, or each one would be scanned again and again.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_OPEN_COMMENT = r"/\*.*"
_ODD_BLANK = r"[^\S \t\r\n]|[\x00\x1a]"  # such as a no-break space, or DOS's end-of-file mark
_LAST_COMMA = r",(?=\s*+[}\]])"

_NOISE = re.compile(rf"{_STRING}|(?P<extra>{_COMMENT}|{_ODD_BLANK})|{_OPEN_COMMENT}", re.DOTALL)
_LAST_COMMAS = re.compile(rf"{_STRING}|(?P<extra>{_LAST_COMMA})", re.DOTALL)
_NEXT_TOKEN = re.compile(r"[^\s:,]")
_DECODER = json.JSONDecoder()


class _Member(Struct, frozen=True):
    """Where a member of an object, or an item of a list, stands in the text."""

    name: str | int
    start: int  # of its key, if it has one
    value_start: int
    end: int


def load(text: str, make_object: Callable[[list[tuple[str, Any]]], object] = dict) -> Any:
    """The value. A text with nothing but blanks and comments is an empty object."""
    try:
        return json.loads(_as_json(text).rstrip() or "{}", object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        raise ValueError(f"{problem} on line {error.lineno}") from None
    except RecursionError:
        raise ValueError("It is nested too deeply") from None


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Add a last item to the list at `route`, or with `key` a last member to the object there."""
    plain = _as_json(text)
    if not plain.strip():
        return append(_with_empty_object(text), route, value, key)
    parent = _find(plain, route)
    siblings = _children(plain, parent)
    entry = json.dumps(value, indent=_indent_step(text))
    if key is not None:
        entry = f"{json.dumps(key)}: {entry}"
    if not siblings:
        return _add_line(text, parent, entry, margin=_margin(text, parent.start) + _indent_step(text))

    last = siblings[-1]
    if not _has_line_end(text[parent.value_start : siblings[0].start]):
        return _insert(text, last.end, ", " + re.sub(r"\n[ \t]*", " ", entry))
    margin = _margin(text, last.start)
    if _comma_after(text, last) is not None:
        return _add_line(text, parent, entry + ",", margin)
    return _insert(_add_line(text, parent, entry, margin), last.end, ",")


def replace(text: str, route: Route, value: object) -> str:
    """Put another value, on one line, in place of the one at `route`."""
    old = _find(_as_json(text), route)
    return text[: old.value_start] + json.dumps(value) + text[old.end :]


def cut(text: str, route: Route) -> str:
    """Remove the member or item at `route`, with one comma. Comments around it stay."""
    plain = _as_json(text)
    doomed = _find(plain, route)
    if (comma := _comma_after(text, doomed)) is not None:
        return _remove(text[:comma] + text[comma + 1 :], doomed)
    comma = len(plain[: doomed.start].rstrip()) - 1
    text = _remove(text, doomed)
    if plain[comma] == ",":
        return text[:comma] + text[comma + 1 :]
    return text


def _as_json(text: str) -> str:
    """Strict JSON of the same length, so that each position and line number holds for both."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    return _LAST_COMMAS.sub(_blank_extra, _NOISE.sub(_blank_extra, text))


def _blank_extra(found: re.Match[str]) -> str:
    if found["extra"] is None:
        return found[0]
    return re.sub(r"[^\n]", " ", found[0])


def _find(plain: str, route: Route) -> _Member:
    member = _member_at(plain, name="", start=_next_token(plain, 0))
    for name in route:
        member = {child.name: child for child in _children(plain, member)}[name]
    return member


def _children(plain: str, parent: _Member) -> list[_Member]:
    children: list[_Member] = []
    start = _next_token(plain, parent.value_start + 1)
    while start < parent.end - 1:
        if plain[parent.value_start] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value = _member_at(plain, name=key, start=_next_token(plain, key_end))
            child = _Member(name=key, start=start, value_start=value.start, end=value.end)
        else:
            child = _member_at(plain, name=len(children), start=start)
        children.append(child)
        start = _next_token(plain, child.end)
    return children


def _member_at(plain: str, name: str | int, start: int) -> _Member:
    _, end = _DECODER.raw_decode(plain, start)
    return _Member(name=name, start=start, value_start=start, end=end)


def _next_token(plain: str, position: int) -> int:
    found = _NEXT_TOKEN.search(plain, position)
    return found.start() if found else len(plain)


def _comma_after(text: str, member: _Member) -> int | None:
    rest = _NOISE.sub(_blank_extra, text[member.end :]).lstrip()
    if rest.startswith(","):
        return len(text) - len(rest)
    return None


def _with_empty_object(text: str) -> str:
    if not text.strip():
        return "{}\n"
    return text.rstrip() + line_end(text) + "{}" + line_end(text)


def _add_line(text: str, parent: _Member, entry: str, margin: str) -> str:
    """Put an entry before the closing bracket and after any comment, which so stays beside what it speaks of."""
    closer = parent.end - 1
    position = len(text[:closer].rstrip())
    lines = ("\n" + entry).replace("\n", line_end(text) + margin)
    if _has_line_end(text[position:closer]):
        return _insert(text, position, lines)
    return text[:position] + lines + line_end(text) + _margin(text, parent.start) + text[closer:]


def _remove(text: str, member: _Member) -> str:
    """The text without a member and the blanks before it."""
    before = text[: member.start].rstrip()
    after = text[member.end :]
    comment_would_swallow_the_rest = "//" in _last_line(before) and not re.match(r"[ \t]*[\r\n]", after)
    if comment_would_swallow_the_rest:
        return text[: member.start] + after
    return before + after


def _insert(text: str, position: int, addition: str) -> str:
    return text[:position] + addition + text[position:]


def _has_line_end(text: str) -> bool:
    return "\n" in text or "\r" in text


def _last_line(text: str) -> str:
    return text.rpartition("\n")[2].rpartition("\r")[2]


def _margin(text: str, position: int) -> str:
    line = _last_line(text[:position])
    return line.removesuffix(line.lstrip(" \t"))


def _indent_step(text: str) -> str:
    indented = re.search(r'[\r\n]([ \t]++)"', text)
    return indented[1] if indented else "  "
