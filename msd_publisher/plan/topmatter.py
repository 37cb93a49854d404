"""The few fields at the top of a report or a handoff.

A publish may read hundreds of these files, and their front matter is full of lists. So only
its top-level keys are taken, line by line, and the body is scanned only when they do not answer.
"""

import re
from typing import NamedTuple

from msd_publisher.plan.fields import split_field
from msd_publisher.plan.lines import scan
from msd_publisher.plan.patterns import WIDTH, pattern

_MOST_CHARACTERS = 64 * 1024
_FRONT_MATTER = pattern(r"[\s\ufeff\u200b]*---[^\S\n]*\n(.*?)^(?:---|\.\.\.)[^\S\n]*$", re.S | re.M)
_TOP_KEY = pattern(r"""["']?([\w-]+)["']?\s?:(.*)""")
_COMMENT = pattern(r"\s#.*")


class TopValue(NamedTuple):
    value: str
    line: int


class Top(NamedTuple):
    front: dict[str, TopValue]  # by key in lower case; a key with a block under it has an empty value
    text: str

    def first_field(self, label: str) -> TopValue | None:
        """The first line of the body like `Label: value` or `**Label:** value`."""
        if label not in self.text.lower():
            return None
        for line in scan(self.text).lines:
            if line.kind not in ("field", "bullet", "heading"):
                continue
            key, value = split_field(line.text)
            if key == label:
                return TopValue(value=value, line=line.number)
        return None


def read_top(text: str) -> Top:
    text = text[:_MOST_CHARACTERS].replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    found = _FRONT_MATTER.match(text)
    if found is None:
        return Top(front={}, text=text)
    first_line = text.count("\n", 0, found.start(1)) + 1
    return Top(front=_top_keys(found[1], first_line), text=text)


def _top_keys(front_matter: str, first_line: int) -> dict[str, TopValue]:
    margin = len(front_matter.lstrip("\n")) - len(front_matter.lstrip())
    entries: dict[str, TopValue] = {}
    for number, line in enumerate(front_matter.split("\n"), first_line):
        if found := _TOP_KEY.match(line, margin, WIDTH):
            value = _COMMENT.sub("", found[2]).strip().strip("\"'")
            entries.setdefault(found[1].lower(), TopValue(value=value, line=number))
    return entries
