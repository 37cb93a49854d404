"""What we need to undo an install: each file's first bytes, and the folders that we made.

A receipt holds only while its file is as we left it. Release 0.1.0 wrote the same receipts under the same names.
"""

import base64
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from msd_publisher.install.sites import ProjectSite, Site, UserSite
from msd_publisher.system import files, json_files, writes
from msd_publisher.workspace import runtime

_PREFIX = "msd-receipt."
_MADE_FOLDERS = "msd-made-folders"


class Receipt:
    def __init__(self, site: Site, file: Path) -> None:
        self._site = site
        self._file = file
        self.path = site.receipts / (_PREFIX + _key(site, file))

    def describes(self, data: bytes) -> bool:
        """Whether the file still has the bytes that we gave it."""
        return self._load().get("wired") == _digest(data)

    def first_bytes(self) -> bytes | None:
        """The file before we changed it. None when there was none."""
        first = self._load().get("first")
        if first is None:
            return None
        return base64.b64decode(first)

    def was_edited(self, data: bytes | None) -> bool:
        """Whether someone else has changed the file at any time since we first did."""
        saved = self._load()
        return bool(saved) and (bool(saved.get("edited")) or not self.describes(data or b""))

    def keep(self, *, found: bytes | None, first: bytes | None, wired: bytes) -> None:
        make_folder(self._site, self._file.parent)
        content = {"wired": _digest(wired), "first": None, "made_folder": self._made_folder()}
        if found and self.was_edited(found):
            content["edited"] = True
        if first is not None:
            content["first"] = base64.b64encode(first).decode()
        writes.atomic(self.path, json.dumps(content).encode(), mode=writes.PRIVATE)

    def discard(self) -> None:
        """Forget the file, and remove the folders that we made and that are now empty."""
        if self._made_folder():
            _remove_if_empty(self._file.parent)
        writes.remove(self.path)
        _remove_made_folders(self._site)

    def _made_folder(self) -> bool:
        """How 0.1.0 noted that it made the file's folder."""
        return bool(self._load().get("made_folder"))

    def _load(self) -> dict[str, Any]:
        return json_files.as_object(json_files.load(self.path, 2 * files.LIMIT))


def make_folder(site: Site, folder: Path) -> None:
    """Make a folder and that of the receipts, and note each one that is new. Raises OSError."""
    if isinstance(site, ProjectSite) and site.repository is None:
        runtime.prepare(site.project)
    wanted = {folder, *folder.parents, site.receipts, *site.receipts.parents}
    missing = {path for path in wanted if not path.exists()}
    if not missing:
        return
    site.receipts.mkdir(parents=True, exist_ok=True)
    noted = sorted(map(str, missing | _made_folders(site)))
    writes.remove_temporaries(site.receipts / _MADE_FOLDERS)
    writes.atomic(site.receipts / _MADE_FOLDERS, json.dumps(noted).encode())
    folder.mkdir(parents=True, exist_ok=True)


def has_any(site: Site) -> bool:
    return bool(_receipts(site))


def discard_all(site: UserSite) -> None:
    """After a whole uninstall, the receipts that are left belong to files that the user cleaned by hand."""
    for path in _receipts(site):
        writes.remove(path)
    _remove_made_folders(site)


def _remove_made_folders(site: Site) -> None:
    made = _made_folders(site)
    if not _receipts(site):
        writes.remove(site.receipts / _MADE_FOLDERS)
        writes.remove_temporaries(site.receipts / _MADE_FOLDERS)
    for folder in sorted(made, reverse=True):
        _remove_if_empty(folder)


def _made_folders(site: Site) -> set[Path]:
    noted = json_files.load(site.receipts / _MADE_FOLDERS)
    if not isinstance(noted, list):
        return set()
    folders = {Path(str(name)) for name in noted}
    if isinstance(site, UserSite):
        return folders
    return {folder for folder in folders if site.contains(folder)}


def _receipts(site: Site) -> list[Path]:
    return list(site.receipts.glob(_PREFIX + "*"))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _key(site: Site, file: Path) -> str:
    owner = site.folder if isinstance(site, ProjectSite) else site.home
    return _digest(os.fsencode(f"{owner}\0{file}"))[:16]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
