"""The `state.json` that is on disk: whose it is, and whether the plan has changed since. Import-light."""

from __future__ import annotations

import os

from msd_publisher.errors import FileError, TooLargeError
from msd_publisher.snapshot import contract
from msd_publisher.system import clock, files
from msd_publisher.workspace.project import DOCUMENTS, HOST_CONFIG, SETTINGS, SNAPSHOT, Project

_LIMIT = 16 * files.LIMIT  # A roadmap at its limit gives a snapshot several times as large.


class Stored:
    """At most one of `content`, `foreign` and `error` is set. With none, the file is absent or damaged."""

    def __init__(self, root: str) -> None:
        self.path = os.path.join(root, SNAPSHOT)
        self.stamp = files.stamp(self.path)
        self.exists = os.path.lexists(self.path)
        self.content: contract.Content | None = None
        self.foreign: str | None = None  # why it is not ours
        self.error: FileError | None = None
        try:
            if os.path.islink(self.path):
                self.foreign = "it is a symbolic link"
            elif (data := files.read(self.path, _LIMIT, follow=False)) is not None:
                self.content, self.foreign = contract.decode(data)
        except TooLargeError:
            self.foreign = "it is far larger than any snapshot"
        except FileError as error:
            self.error = error

    def fault(self) -> str | None:
        """Why there is no content, as a code."""
        if self.content:
            return None
        return "foreign" if self.foreign else "unreadable" if self.error else "damaged" if self.exists else "missing"

    def predates(self, stamp: files.Stamp | None) -> bool:
        """Whether a file with this stamp was modified after the snapshot's `updated_at`."""
        # Timestamps of one form sort as text.
        return bool(stamp and self.content and modified_at(stamp) > self.content["updated_at"])


def modified_at(stamp: files.Stamp) -> str:
    return clock.timestamp(min(max(stamp[0], 0) / 1e9, 2e11))


def plan_files(project: Project, root: str) -> list[str]:
    """The files that every snapshot of a root depends on, whether or not they exist."""
    own = [os.path.join(root, name) for name in (*DOCUMENTS, HOST_CONFIG)]
    return list(dict.fromkeys(own + [os.path.join(project.planning, name) for name in (HOST_CONFIG, SETTINGS)]))
