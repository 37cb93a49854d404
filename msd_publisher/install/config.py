"""A user's config file that gains entries of ours, and loses them again.

Its encoding and mode stay. While it is as we left it, uninstalling gives its first bytes back.
After someone else's edit, our entries are cut out and the rest stays. A file that git tracks is never deleted.
"""

import codecs
import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from msd_publisher.errors import Error, FileError
from msd_publisher.install import local_files
from msd_publisher.install.edits import Edit, leftovers
from msd_publisher.install.receipts import Receipt
from msd_publisher.install.sites import ProjectSite, Site
from msd_publisher.system import files
from msd_publisher.system.text import decode_whole

_BYTE_ORDER_MARK = "\ufeff"
# Any other file is read as UTF-8, with each stray byte kept as it is. So the same bytes are written back.
_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class ConfigFile:
    """In both methods, `bare` is the text without our entries, or None if nothing else is in it."""

    def __init__(self, site: Site, path: Path) -> None:
        if isinstance(site, ProjectSite):
            site.refuse_outside(path)
        self._site = site
        self.path = Path(os.path.realpath(path))
        self.data = files.read(self.path)
        self._receipt = Receipt(site, self.path)

        data = self.data or b""
        self._encoding = _WIDE_ENCODINGS.get(data[:2], "utf-8")
        try:
            text = data.decode(self._encoding, "surrogateescape")
        except UnicodeError as error:
            raise self.refusal(str(error)) from error
        self.text = text.removeprefix(_BYTE_ORDER_MARK)
        self._has_mark = self.text != text

    def refusal(self, reason: str) -> Error:
        return FileError(f"{self.path} was left alone: {reason}.", "Correct the file, then run this again.")

    def require_utf8(self) -> None:
        """For JSON, YAML and TOML. Git's config and a shell script may hold any bytes, and those are kept."""
        decode_whole(self.data or b"", self.path)

    def has_gained(self, bare: str | None) -> bool:
        """Whether someone else has written in the file since we did. While we hid it, that may have been a secret."""
        return bool(bare) and self._receipt.was_edited(self.data)

    def install(self, bare: str | None, wired: str) -> list[Edit]:
        if wired == self.text:
            return self._leftovers()
        new = self._encode(wired)
        keep_receipt = partial(self._receipt.keep, found=self.data, first=self._without_ours(bare), wired=new)
        edit = Edit(self.path, old=self.data, new=new, users_text=bare or "", before=keep_receipt)
        return [*self._leftovers(), edit]

    def uninstall(self, bare: str | None, *, empty: str = "") -> list[Edit]:
        """`empty` is what stays of a tracked file in which nothing else is."""
        if self.data is None or bare == self.text:
            return [replace(edit, after=self._receipt.discard) for edit in self._leftovers()]
        new = self._without_ours(bare)
        if new is None and local_files.is_tracked(self._site, self.path):
            new = self._encode(empty)
        if new == self.data:
            return self._leftovers()
        edit = Edit(self.path, old=self.data, new=new, users_text=bare or "", after=self._receipt.discard)
        return [*self._leftovers(), edit]

    def _leftovers(self) -> list[Edit]:
        return leftovers(self.path) + leftovers(self._receipt.path)

    def _without_ours(self, bare: str | None) -> bytes | None:
        if self.data is None or bare == self.text:
            return self.data
        if self._receipt.describes(self.data):
            return self._receipt.first_bytes()
        if bare is None:
            return None
        return self._encode(bare)

    def _encode(self, text: str) -> bytes:
        if self._has_mark:
            text = _BYTE_ORDER_MARK + text
        return text.encode(self._encoding, "surrogateescape")
