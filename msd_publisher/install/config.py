"""A user's config file that gains entries of ours, and loses them again.

Its encoding and mode stay. While it is as we left it, uninstalling gives its first bytes back.
After someone else's edit, our entries are cut out and the rest stays.
"""

import codecs
import os
from functools import partial
from pathlib import Path

from msd_publisher.errors import Error, FileError
from msd_publisher.install.edits import Edit
from msd_publisher.install.receipts import Receipt
from msd_publisher.install.sites import ProjectSite, Site
from msd_publisher.system import files

_BYTE_ORDER_MARK = "\ufeff"
# Any other file is read as UTF-8, with each stray byte kept as it is. So the same bytes are written back.
_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class ConfigFile:
    """In both methods, `bare` is the text without our entries, or None if nothing else is in it."""

    def __init__(self, site: Site, path: Path) -> None:
        self.path = Path(os.path.realpath(path))
        if isinstance(site, ProjectSite) and not self.path.is_relative_to(site.top):
            raise FileError(f"{path} leads outside the project, so it was left alone.", "Add our entry by hand.")
        self.data = files.read(str(self.path))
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

    def install(self, bare: str | None, wired: str) -> list[Edit]:
        if wired == self.text:
            return []
        new = self._encode(wired)
        keep_receipt = partial(self._receipt.keep, first=self._without_ours(bare), wired=new)
        return [Edit(self.path, old=self.data, new=new, before=keep_receipt)]

    def uninstall(self, bare: str | None) -> list[Edit]:
        if self.data is None or bare == self.text:
            return []
        return [Edit(self.path, old=self.data, new=self._without_ours(bare), after=self._receipt.discard)]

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
