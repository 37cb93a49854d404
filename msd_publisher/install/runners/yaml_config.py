"""`.pre-commit-config.yaml`. Each function raises ValueError with the reason to leave the file alone."""

import re
from typing import Any

import yaml

from msd_publisher.install.runners import entry
from msd_publisher.system.text import line_end

_TYPES_LINE = f"{entry.TYPES_KEY}: [{', '.join(entry.STAGES)}]  # msd-hooks"
_EMPTY_REPOS = re.compile(r"^repos:[ \t]*(?:#[^\r\n]*)?(?=[\r\n]|\Z)", re.MULTILINE)
_USUAL_MARGIN = "  "
_LINES = [
    "- repo: local",
    "  hooks:",
    f"    - id: {entry.HOOK_ID}",
    f"      name: {entry.NAME}",
    f"      entry: {entry.QUOTED_COMMAND}",
    "      language: system",
    "      always_run: true",
    "      pass_filenames: false",
    f"      stages: [{', '.join(entry.STAGES)}]",
]


def load(text: str) -> Any:
    try:
        return yaml.safe_load(text) or {}
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise ValueError(f"it is not valid YAML ({reason[:200]})") from None


def with_entry(text: str, place: str) -> str:
    newline = line_end(text)
    needs_types = entry.TYPES_KEY not in load(text)
    above, margin, below = _split_at_end_of_repos(entry.ending_in(newline, text), newline)
    block = "".join(margin + line + newline for line in entry.marked(_LINES, place))
    if needs_types:
        below += _TYPES_LINE + newline
    return above + block + below


def without_entry(text: str, place: str) -> str | None:
    """None when nothing else is left."""
    rest = entry.cut(text, place, _TYPES_LINE)
    if rest == text:
        return text
    if rest.strip() == "repos:":
        return None
    if load(rest).get("repos"):
        return rest
    return _EMPTY_REPOS.sub("repos: []", rest)


def _split_at_end_of_repos(text: str, newline: str) -> tuple[str, str, str]:
    """The text above a new last item of "repos", that item's margin, and the text below it."""
    repos, next_key = _find_repos(text)
    if repos is None:
        return text + "repos:" + newline, _USUAL_MARGIN, ""
    above, below = text[:next_key], text[next_key:]
    if not isinstance(repos, yaml.SequenceNode) or not repos.value:  # `repos: []` must become `repos:`.
        margin = _USUAL_MARGIN
        above = above[: repos.start_mark.index].rstrip(" ") + above[repos.end_mark.index :]
    elif repos.flow_style:
        raise ValueError('its "repos" is written in brackets, not as a list of lines')
    else:
        margin = " " * repos.start_mark.column
    lines = above.splitlines(keepends=True)
    while _belongs_to_next_key(lines[-1]):
        lines.pop()
    content = "".join(lines)
    return content, margin, above.removeprefix(content) + below


def _find_repos(text: str) -> tuple[yaml.Node | None, int]:
    """The value of "repos", and where the key after it starts."""
    root = yaml.compose(text, yaml.SafeLoader)
    repos = None
    for key, value in root.value if isinstance(root, yaml.MappingNode) else []:
        if repos is not None:
            return repos, key.start_mark.index
        if key.value == "repos":
            repos = value
    return repos, len(text)


def _belongs_to_next_key(line: str) -> bool:
    is_comment = line.startswith("#") and not line.startswith(entry.END)
    return is_comment or not line.strip()
