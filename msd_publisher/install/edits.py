"""Changes to users' files: working them out, showing them, making them and taking them back."""

import base64
import codecs
import difflib
import hashlib
import json
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msd_publisher.errors import Error, FileError
from msd_publisher.system import files, json_files
from msd_publisher.system.paths import is_inside
from msd_publisher.system.text import decode
from msd_publisher.workspace import git
from msd_publisher.workspace.project import Project


class Site(NamedTuple):
    project: Project
    repository: git.Repository | None
    scripts: str  # the folder of our commands

    @property
    def top(self) -> str:
        return self.repository.top if self.repository else self.project.folder

    def seen_from(self, folder: str) -> str:
        """The project's folder, for a command that runs in `folder`."""
        return os.path.relpath(self.project.folder, folder).replace(os.sep, "/")

    def mark_command(self, folder: str, argument: str) -> str:
        """For a file that teammates may share: it is silent, and succeeds, where we are not installed."""
        place = self.seen_from(folder)
        words = shlex.join((["-C", place] if place != "." else []) + [argument])
        if files.WINDOWS:
            return f'"{os.path.join(self.scripts, "msd-publish")}" --marker {words}'
        home = os.path.expanduser("~")
        scripts = shlex.quote(self.scripts)
        if home != os.sep and is_inside(self.scripts, home):
            scripts = '"$HOME"/' + shlex.quote(os.path.relpath(self.scripts, home))
        return f'PATH={scripts}:"$PATH" msd-mark {words} >/dev/null 2>&1 || true'


class Edit(NamedTuple):
    path: str
    old: bytes | None  # None: there is no such file
    new: bytes | None
    mode: int | None = None  # of a new file
    before: Callable[[], None] | None = None  # what else must happen first
    after: Callable[[], None] | None = None

    def verb(self) -> str:
        return "remove" if self.new is None else "create" if self.old is None else "update"

    def diff(self) -> list[str]:
        old, new = (decode(data or b"", self.path).splitlines() for data in (self.old, self.new))
        return list(difflib.unified_diff(old, new, lineterm="", n=1))[2:]

    def apply(self) -> None:
        try:
            if self.before:
                self.before()
            if self.new is None:
                os.unlink(self.path)
            else:
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
                mode = self.mode if self.old is None else os.stat(self.path).st_mode & 0o7777
                files.write_atomic(self.path, self.new, mode=mode)
            if self.after:
                self.after()
        except OSError as error:
            raise files.failure("change", self.path, error) from error


class Config:
    """A user's config file. Its encoding and mode stay, and a receipt gives its first bytes back.

    The receipt holds only while the file is as we left it. After someone else's edit, our entries
    are cut out and the rest stays.
    """

    def __init__(self, site: Site, path: str) -> None:
        self.path = os.path.realpath(path)
        if not is_inside(self.path, site.top):
            raise FileError(f"{path} leads outside the project, so it was left alone.", "Add our entry by hand.")
        self.data = files.read(self.path)
        marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
        self._encoding = marks.get((self.data or b"")[:2], "utf-8")
        try:
            text = (self.data or b"").decode(self._encoding, "surrogateescape")
        except UnicodeError as error:
            raise self.refusal(str(error)) from error
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self.text = text.removeprefix("\ufeff")
        self._site = site
        name = "msd-receipt." + hashlib.sha256(os.fsencode(f"{site.project.folder}\0{self.path}")).hexdigest()[:16]
        self._receipt = os.path.join(site.repository.folder if site.repository else site.project.runtime, name)

    def refusal(self, reason: str) -> Error:
        return FileError(f"{self.path} was left alone: {reason}.", "Correct the file, then run this again.")

    def install(self, bare: str | None, wired: str) -> list[Edit]:
        """`bare` is the text without our entries, None if nothing else is in it; `wired` has them."""
        if wired == self.text:
            return []
        first = self.data if bare == self.text else self._first_bytes(bare)
        folder = os.path.dirname(self.path)
        receipt = {
            "wired": hashlib.sha256(self._encode(wired)).hexdigest(),
            "first": None if first is None else base64.b64encode(first).decode(),
            "made_folder": not os.path.isdir(folder) or self._load().get("made_folder", False),
        }

        def keep_receipt() -> None:
            if not self._site.repository:
                self._site.project.prepare()
            files.write_atomic(self._receipt, json.dumps(receipt).encode(), mode=0o600)

        return [Edit(self.path, self.data, self._encode(wired), before=keep_receipt)]

    def uninstall(self, bare: str | None) -> list[Edit]:
        if self.data is None or bare == self.text:
            return []

        def tidy() -> None:
            if self._load().get("made_folder"):
                with suppress(OSError):
                    os.rmdir(os.path.dirname(self.path))
            files.remove(self._receipt)

        return [Edit(self.path, self.data, self._first_bytes(bare), after=tidy)]

    def _first_bytes(self, bare: str | None) -> bytes | None:
        receipt = self._load()
        if receipt.get("wired") == hashlib.sha256(self.data or b"").hexdigest():
            return None if receipt["first"] is None else base64.b64decode(str(receipt["first"]))
        return None if bare is None else self._encode(bare)

    def _load(self) -> dict[str, object]:
        return json_files.as_object(json_files.load(self._receipt, 2 * files.LIMIT))

    def _encode(self, text: str) -> bytes:
        return (self._mark + text).encode(self._encoding, "surrogateescape")
