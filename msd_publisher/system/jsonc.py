"""Adding to and cutting from JSON with comments, as text, so that all else keeps its place and format."""

import json
import re
from typing import NamedTuple

from msd_publisher.system.text import line_end

_BLANK = re.compile(r"(?:\s|//[^\r\n]*|/\*.*?\*/)*", re.S)
_SCALAR = re.compile(r'"(?:[^"\\\r\n]|\\.)*"|-?\d[\d.eE+-]*|true|false|null')
_DEEPEST = 100


class Node(NamedTuple):
    start: int  # of its key, if it has one
    end: int
    key: str | None
    kind: str  # `{`, `[`, or empty for a scalar
    value: object
    inside: int  # just after its opening bracket
    children: list["Node"]

    def child(self, key: str) -> "Node | None":
        return next((child for child in reversed(self.children) if child.key == key), None)


def parse(text: str) -> Node:
    """Raises ValueError, naming the line."""
    root = _node(text, _skip(text, 0), None, 0)
    if _skip(text, root.end) != len(text):
        raise _unexpected(text, _skip(text, root.end))
    return root


def _skip(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at


def _unexpected(text: str, at: int) -> ValueError:
    what = repr(text[at]) if at < len(text) else "end of the file"
    return ValueError(f"it is not valid JSON (unexpected {what} on line {text.count(chr(10), 0, at) + 1})")


def _node(text: str, at: int, key: str | None, depth: int) -> Node:
    kind = text[at : at + 1]
    if kind not in ("{", "[") or depth > _DEEPEST:
        found = _SCALAR.match(text, at)
        try:
            return Node(at, found.end() if found else at, key, "", json.loads(found[0] if found else ""), at, [])
        except ValueError:
            raise _unexpected(text, at) from None
    closer, children, here = "}" if kind == "{" else "]", [], _skip(text, at + 1)
    while text[here : here + 1] != closer:
        child = _node(text, here, None, depth + 1)
        if kind == "{":
            colon = _skip(text, child.end)
            if not isinstance(child.value, str) or text[colon : colon + 1] != ":":
                raise _unexpected(text, colon)
            child = _node(text, _skip(text, colon + 1), child.value, depth + 1)._replace(start=here)
        children.append(child)
        here = _skip(text, child.end)
        if text[here : here + 1] == ",":
            here = _skip(text, here + 1)
        elif text[here : here + 1] != closer:
            raise _unexpected(text, here)
    return Node(at, here + 1, key, kind, None, at + 1, children)


def _margin(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def append(text: str, parent: Node, key: str | None, value: object) -> str:
    """Add a last member to an object, or a last item to a list, indented like the rest of the file."""
    newline = line_end(text)
    indented = re.search(r'[\r\n]([ \t]+)"', text)
    step = indented[1] if indented else "  "
    last = parent.children[-1] if parent.children else None
    entry = ("" if key is None else json.dumps(key) + ": ") + json.dumps(value, indent=step)
    if last and not re.search(r"[\r\n]", text[parent.inside : parent.children[0].start]):
        return text[: last.end] + ", " + re.sub(r"\n[ \t]*", " ", entry) + text[last.end :]
    outer = _margin(text, parent.start)
    entry = ("\n" + entry).replace("\n", newline + (_margin(text, last.start) if last else outer + step))
    closer = parent.end - 1
    # After any comments, so that each stays beside what it speaks of.
    at = len(text[:closer].rstrip())
    tail = text[at:] if re.search(r"[\r\n]", text[at:closer]) else newline + outer + text[closer:]
    if last is None:
        return text[:at] + entry + tail
    if text[_skip(text, last.end)] == ",":
        return text[:at] + entry + "," + tail
    return text[: last.end] + "," + text[last.end : at] + entry + tail


def cut(text: str, parent: Node, child: Node) -> str:
    """Remove a member or an item, with one comma. Comments around it stay."""
    start, following = len(text[: child.start].rstrip()), _skip(text, child.end)
    index = parent.children.index(child)
    rest = text[child.end :]
    if text[following] == ",":
        rest = text[child.end : following] + text[following + 1 :]
    elif index:
        comma = _skip(text, parent.children[index - 1].end)
        text, start = text[:comma] + text[comma + 1 :], start - 1
        child = child._replace(start=child.start - 1)
    # A comment on the line before must not swallow what follows.
    keeps_line = "//" in text[:start].rpartition("\n")[2] and not re.match(r"[ \t]*[\r\n]", rest)
    return text[: child.start if keeps_line else start] + rest
