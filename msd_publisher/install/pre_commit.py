"""Our entry in `.pre-commit-config.yaml`, added as marked lines so that the rest stays as it is."""

import json
import os
import re
import shlex
from contextlib import suppress
from typing import Any

import yaml

from msd_publisher.errors import FileError
from msd_publisher.install.config import Config
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite as Site
from msd_publisher.system import files
from msd_publisher.system.text import line_end
from msd_publisher.workspace import git

STAGES = ("pre-commit", "post-commit", "post-checkout", "post-merge", "post-rewrite")
_TYPES_LINE = f"default_install_hook_types: [{', '.join(STAGES)}]  # msd-hooks"
_NO_REPOS = re.compile(r"^repos:[ \t]*(?:#[^\r\n]*)?(?=[\r\n]|\Z)", re.M)


class Wiring:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.config = Config(site, site.top / ".pre-commit-config.yaml")
        self._tag = json.dumps(site.seen_from(site.top))
        self._newline = line_end(self.config.text)

    def is_installed(self) -> bool:
        """Whether the config has an `msd-mark` hook: ours, or the one from the README."""
        return bool(re.search(r"^[^#\r\n]*\bid: *[\"']?msd-mark\b", self.config.text, re.M))

    def install(self) -> list[Edit]:
        bare = self._bare()
        if bare == self.config.text and self.is_installed() and "# begin msd-hooks" not in bare:
            return []
        if self._has_block():
            return []
        text = bare or ""
        before = self._load(text)
        if text and not text.endswith(("\n", "\r")):
            text += self._newline
        text = self._with_block(text)
        if "default_install_hook_types" not in before:
            text += _TYPES_LINE + self._newline
        after = self._load(text)
        # An odd layout could put our lines where they mean something else.
        if (after.get("repos") or [None])[:-1] != (before.get("repos") or []) or set(before) - set(after):
            raise self.config.refusal("its layout has no place for another entry")
        return self.config.install(bare, text)

    def uninstall(self) -> list[Edit]:
        return self.config.uninstall(self._bare())

    def _load(self, text: str) -> dict[str, Any]:
        try:
            loaded = yaml.safe_load(text) or {}
        except (yaml.YAMLError, RecursionError) as error:
            raise self.config.refusal(f"it is not valid YAML ({' '.join(str(error).split())[:200]})") from None
        if not isinstance(loaded, dict) or not isinstance(loaded.get("repos") or [], list):
            raise self.config.refusal('it is not a mapping with a list under "repos"')
        return loaded

    def _block(self, margin: str) -> str:
        entry = "sh -c " + shlex.quote(self._site.mark_command(self._site.top, "pre-commit"))
        lines = (
            f"# begin msd-hooks {self._tag}",
            "- repo: local",
            "  hooks:",
            "    - id: msd-mark",
            "      name: refresh .planning/state.json in the background",
            f"      entry: {json.dumps(entry, ensure_ascii=False)}",
            "      language: system",
            "      always_run: true",
            "      pass_filenames: false",
            f"      stages: [{', '.join(STAGES)}]",
            f"# end msd-hooks {self._tag}",
        )
        return "".join(margin + line + self._newline for line in lines)

    def _has_block(self) -> bool:
        found = re.search(rf"( *)# begin msd-hooks {re.escape(self._tag)}", self.config.text)
        return bool(found and self._block(found[1]) in self.config.text + self._newline)

    def _with_block(self, text: str) -> str:
        root = yaml.compose(text, yaml.SafeLoader)
        pairs = root.value if isinstance(root, yaml.MappingNode) else []
        index = next((index for index, (key, _) in enumerate(pairs) if key.value == "repos"), None)
        if index is None:
            return text + "repos:" + self._newline + self._block("  ")
        repos, margin = pairs[index][1], "  "
        at = pairs[index + 1][0].start_mark.index if index + 1 < len(pairs) else len(text)
        if not isinstance(repos, yaml.SequenceNode) or not repos.value:  # `repos: []`
            start, end = repos.start_mark.index, repos.end_mark.index
            head = text[:start].rstrip(" ")
            text, at = head + text[end:], at - (end - len(head))
        elif repos.flow_style:
            raise self.config.refusal('its "repos" is written in brackets, not as a list of lines')
        else:
            margin = " " * repos.start_mark.column
        # Blank lines and comments before the next key belong to that key.
        lines = text[:at].splitlines(keepends=True)
        while not lines[-1].strip() or (lines[-1].startswith("#") and "# end msd-hooks" not in lines[-1]):
            at -= len(lines.pop())
        return text[:at] + self._block(margin) + text[at:]

    def _bare(self) -> str | None:
        tag = re.escape(self._tag)
        block = rf" *# begin msd-hooks {tag}.*?# end msd-hooks {tag}(?:\r\n?|\n|\Z)"
        text, count = re.subn(block, "", self.config.text, flags=re.S)
        if not count:
            return text
        if "# begin msd-hooks" not in text:
            text = re.sub(re.escape(_TYPES_LINE) + r"(?:\r\n?|\n|\Z)", "", text)
        if text.strip() == "repos:":
            return None
        return text if self._load(text).get("repos") else _NO_REPOS.sub("repos: []", text)


def missing_stages(repository: git.Repository) -> list[str]:
    """The stages for which neither pre-commit nor prek has a hook in place."""
    missing = list(STAGES)
    for stage in STAGES:
        with suppress(FileError):
            if b"hook-impl" in (files.read(os.path.join(repository.common, "hooks", stage)) or b""):
                missing.remove(stage)
    return missing
