"""What the entry says, and the marks around it. Both formats take `#` for a comment."""

import json
import shlex

from msd_publisher.install.git_hooks import commands

HOOK_ID = "msd-mark"
STAGES = ("pre-commit", "post-commit", "post-checkout", "post-merge", "post-rewrite")
NAME = "refresh .planning/state.json in the background"
QUOTED_COMMAND = json.dumps("sh -c " + shlex.quote(commands.THROUGH_RELAY))
TYPES_KEY = "default_install_hook_types"
BEGIN = "# begin msd-hooks"
END = "# end msd-hooks"


def marked(lines: list[str], place: str) -> list[str]:
    return [f"{BEGIN} {json.dumps(place)}", *lines, f"{END} {json.dumps(place)}"]


def cut(text: str, place: str, types_line: str) -> str:
    """The text without a project's entry. Our line of hook types goes with the last entry."""
    begin, end = marked([], place)
    lines = text.splitlines(keepends=True)
    contents = [line.strip() for line in lines]
    if begin not in contents or end not in contents[contents.index(begin) :]:
        return text
    first = contents.index(begin)
    del lines[first : contents.index(end, first) + 1]
    if not any(BEGIN in line for line in lines):
        lines = [line for line in lines if line.strip() != types_line]
    return "".join(lines)


def ending_in(newline: str, text: str) -> str:
    if text and not text.endswith(("\n", "\r")):
        return text + newline
    return text
