"""One side of a campaign: a folder with a repository, its remote, and whatever is made beside them."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests import support

WORK = "work"
REMOTE = "remote.git"
STATE = "state.json"

_GIT_CONFIG = """\
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
"""
# Git LFS prints this from another thread, and sometimes exits first.
_LFS_PROGRESS = re.compile(r"(?:Up|Down)loading LFS objects: .*\n")


class Fault(Exception):
    """The product did what it must not."""


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Side:
    folder: Path
    environment: dict[str, str]
    is_wired: bool

    @property
    def work(self):
        return self.folder / WORK

    def run(self, *words, place=WORK, **options):
        done = self._start(words, cwd=self.folder / place, check=False, **options)
        return Outcome(status=done.returncode, stdout=self._neutral(done.stdout), stderr=self._neutral(done.stderr))

    def _start(self, words, **options):
        """Always as a process, of the install that is under test."""
        return support.run(*words, env=self.environment, stdin=subprocess.DEVNULL, **options)

    def _neutral(self, output):
        return _LFS_PROGRESS.sub("", output.replace(str(self.folder), ""))

    def prepare(self, *words):
        """Run a command that must succeed, and give its output."""
        return self._start(words, cwd=self.work).stdout

    def published(self, root=f"{WORK}/.planning"):
        """The parsed `state.json` of a planning root, or None."""
        try:
            return json.loads((self.folder / root / STATE).read_bytes())
        except FileNotFoundError:
            return None
        except json.JSONDecodeError as error:
            raise Fault(f"a reader saw a torn file: {error.doc[-80:]!r}") from None


def environment(home, commands):
    """A new home folder, and one fixed date, so that equal commits have equal names on both sides."""
    support.write(home / ".gitconfig", _GIT_CONFIG)
    return {
        "HOME": str(home),
        "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_DATE": "2026-01-01T00:00:00Z",
        "GIT_COMMITTER_DATE": "2026-01-01T00:00:00Z",
        "GIT_EDITOR": "true",
        "GIT_PROGRESS_DELAY": "3600",  # Else a slow moment prints a progress meter.
    }


def copied(original, folder, commands, *, is_wired):
    """A new side with the files of the folder `original`."""
    name = "wired" if is_wired else "bare"
    shutil.copytree(original, folder / name)
    return Side(folder=folder / name, environment=environment(folder / f"{name}-home", commands), is_wired=is_wired)
