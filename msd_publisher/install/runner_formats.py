"""Our entry in the two files that hook runners read: marked lines, so that the rest stays as it is.

A function that cannot change a text raises ValueError with the reason.
"""

import json
import re
import shlex
import tomllib
from collections.abc import Callable
from typing import Any

import yaml
from msgspec import Struct

from msd_publisher.install import upgrade
from msd_publisher.install.git_hooks import commands
from msd_publisher.system.text import line_end

HOOK_ID = "msd-mark"
# A runner is slow to start, and a rebase would start it for each commit at post-commit. The marker
# that pre-commit leaves waits for git to end, so it sees the commit too.
STAGES = ("pre-commit", "post-checkout", "post-merge", "post-rewrite")
QUOTED_COMMAND = json.dumps("sh -c " + shlex.quote(commands.THROUGH_RELAY))
BEGIN = "# begin msd-hooks"

_END = "# end msd-hooks"
_NAME = "refresh .planning/state.json in the background"
_TYPES_KEY = "default_install_hook_types"
_EMPTY_REPOS = re.compile(r"^repos:[ \t]*(?:#[^\r\n]*)?(?=[\r\n]|\Z)", re.MULTILINE)
_USUAL_MARGIN = "  "
_YAML_ENTRY = [
    "- repo: local",
    "  hooks:",
    f"    - id: {HOOK_ID}",
    f"      name: {_NAME}",
    f"      entry: {QUOTED_COMMAND}",
    "      language: system",
    "      always_run: true",
    "      pass_filenames: false",
    f"      stages: [{', '.join(STAGES)}]",
]
_TOML_ENTRY = [
    "[[repos]]",
    'repo = "local"',
    "[[repos.hooks]]",
    f'id = "{HOOK_ID}"',
    f'name = "{_NAME}"',
    f"entry = {QUOTED_COMMAND}",
    'language = "system"',
    "always_run = true",
    "pass_filenames = false",
    f"stages = {json.dumps(STAGES)}",
]


class Format(Struct, frozen=True):
    runner: str
    file_name: str
    load: Callable[[str], Any]
    with_entry: Callable[[str, str], str]  # takes the text and the project's place
    without_entry: Callable[[str, str], str | None]  # None when nothing else is left


def _marked(lines: list[str], place: str) -> list[str]:
    return [f"{BEGIN} {json.dumps(place)}", *lines, f"{_END} {json.dumps(place)}"]


def _cut(text: str, place: str, types_line: Callable[[tuple[str, ...]], str]) -> str:
    """The text without a project's entry. Our line of hook types goes with the last entry."""
    begin, end = _marked([], place)
    lines = text.splitlines(keepends=True)
    contents = [line.strip() for line in lines]
    if begin not in contents or end not in contents[contents.index(begin) :]:
        return text
    first = contents.index(begin)
    del lines[first : contents.index(end, first) + 1]
    if not any(BEGIN in line for line in lines):
        ours = (types_line(STAGES), types_line(upgrade.RUNNER_STAGES))
        lines = [line for line in lines if line.strip() not in ours]
    return "".join(lines)


def _ending_in(newline: str, text: str) -> str:
    if text and not text.endswith(("\n", "\r")):
        return text + newline
    return text


def _load_yaml(text: str) -> Any:
    try:
        return yaml.safe_load(text) or {}
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise ValueError(f"it is not valid YAML ({reason[:200]})") from None


def _yaml_types(stages: tuple[str, ...]) -> str:
    return f"{_TYPES_KEY}: [{', '.join(stages)}]  # msd-hooks"


def _yaml_with_entry(text: str, place: str) -> str:
    newline = line_end(text)
    needs_types = _TYPES_KEY not in _load_yaml(text)
    above, margin, below = _split_at_end_of_repos(_ending_in(newline, text), newline)
    block = "".join(margin + line + newline for line in _marked(_YAML_ENTRY, place))
    if needs_types:
        below += _yaml_types(STAGES) + newline
    return above + block + below


def _yaml_without_entry(text: str, place: str) -> str | None:
    rest = _cut(text, place, _yaml_types)
    if rest == text:
        return text
    if rest.strip() == "repos:":
        return None
    if _load_yaml(rest).get("repos"):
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
    is_comment = line.startswith("#") and not line.startswith(_END)
    return is_comment or not line.strip()


def _load_toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from None


def _toml_types(stages: tuple[str, ...]) -> str:
    return f"{_TYPES_KEY} = {json.dumps(stages)}  # msd-hooks"


def _toml_with_entry(text: str, place: str) -> str:
    newline = line_end(text)
    settings = _load_toml(text)
    if "repos" in settings and "[[repos]]" not in text.replace(" ", ""):
        raise ValueError('its "repos" is written in brackets, not as [[repos]] tables')
    lines = _ending_in(newline, text).splitlines(keepends=True)
    if _TYPES_KEY not in settings:
        lines.insert(_first_setting(lines), _toml_types(STAGES) + newline)
    lines += [line + newline for line in _marked(_TOML_ENTRY, place)]
    return "".join(lines)


def _toml_without_entry(text: str, place: str) -> str:
    return _cut(text, place, _toml_types)


def _first_setting(lines: list[str]) -> int:
    """A key of the top level must stand above every table, and a `#:schema` comment above that."""
    for index, line in enumerate(lines):
        if not line.startswith("#") or line.startswith(BEGIN):
            return index
    return len(lines)


YAML = Format(
    runner="pre-commit",
    file_name=".pre-commit-config.yaml",
    load=_load_yaml,
    with_entry=_yaml_with_entry,
    without_entry=_yaml_without_entry,
)
TOML = Format(
    runner="prek",
    file_name="prek.toml",
    load=_load_toml,
    with_entry=_toml_with_entry,
    without_entry=_toml_without_entry,
)
