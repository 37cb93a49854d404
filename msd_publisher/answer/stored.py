"""The `state.json` that is on disk: whose it is, and how its time compares with the plan's."""

import os
import time
from pathlib import Path

from msd_publisher.answer import contract
from msd_publisher.errors import FileError, TooLargeError
from msd_publisher.system import clock, files, timing
from msd_publisher.workspace import tracked
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import SNAPSHOT


class Stored:
    """At most one of `content`, `foreign` and `error` is set. With none, the file is absent or damaged."""

    def __init__(self, root: Path) -> None:
        self.path = root / SNAPSHOT
        self.stamp = files.stamp(self.path)
        self.exists = os.path.lexists(self.path)
        self.data: bytes | None = None
        self.content: contract.Content | None = None
        self.foreign: str | None = None  # why it is not ours
        self.error: FileError | None = None
        if os.path.islink(self.path):
            self.foreign = "it is a symbolic link"
            return
        try:
            self.data = files.read(self.path, files.DERIVED_LIMIT, follow=False)
        except TooLargeError:
            self.foreign = "it is far larger than any snapshot"
        except FileError as error:
            self.error = error
        if self.data is not None:
            self.content, self.foreign = contract.decode(self.data)

    def fault(self) -> str | None:
        """Why there is no content, as a code."""
        if self.content:
            return None
        if self.foreign:
            return "foreign"
        if self.error:
            return "unreadable"
        return "damaged" if self.exists else "missing"

    def stale_because(self, right: contract.Content) -> str | None:
        """In words. None when it is fresh."""
        if contract.same(self.content, right):
            return None
        if self.foreign:
            return f"it belongs to another tool ({self.foreign})"
        if not self.content:
            return f"it is {self.fault()}"
        keys = dict.fromkeys([*right, *self.content])
        differing = [key for key in keys if key != "updated_at" and self.content.get(key) != right.get(key)]
        return f"it differs from the plan in {', '.join(differing) or 'its keys'}"

    def how_to_refresh(self, context: Context) -> str:
        if self.foreign:
            return "To refresh it: msd-publish --once --force"
        if not self.exists and tracked.is_in_a_stash(context, self.path):
            return "A git stash holds it. Pop or drop that stash."
        return "To refresh it: msd-publish --once"

    def predates(self, stamp: files.Stamp | None) -> bool:
        """Whether a file with this stamp was modified after the snapshot's `updated_at`."""
        return bool(stamp and self.content and clock.of_file(stamp) > self.content["updated_at"])

    def is_from_the_future(self) -> bool:
        """After the clock is set back, no edit would seem newer than the file."""
        return bool(self.content and self.content["updated_at"] > clock.timestamp(time.time() + timing.CLOCK_SLACK))
