"""The watchers that run for this user, and what each can really see.

Only the watcher can know that: a service may be refused a folder that the user's terminal reads. So each keeps a
record in the user's state folder. A record counts for as long as its process lives.
"""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

import msd_publisher
from msd_publisher.errors import Error, FileError
from msd_publisher.sessions import events
from msd_publisher.system import json_files, processes, variables, writes


class RunningWatcher(Struct, frozen=True, kw_only=True):
    pid: int
    under: tuple[Path, ...] = ()
    named: tuple[Path, ...] = ()  # single projects
    unreadable: tuple[Path, ...] = ()  # the folders at or below those that it was refused
    notifies: bool = False
    version: str

    @property
    def is_outdated(self) -> bool:
        return self.version != msd_publisher.__version__


def watchers() -> list[RunningWatcher]:
    return [watcher for record in _records() if (watcher := _read(record))]


def announce(*, under: Sequence[Path], named: Sequence[Path], unreadable: Sequence[Path], notifies: bool) -> None:
    """Write this process's record. Without one it works as well, so errors are ignored."""
    record = {
        "pid": os.getpid(),
        "birth": _birth_of(os.getpid()),
        "version": msd_publisher.__version__,
        "under": [str(folder) for folder in under],
        "named": [str(folder) for folder in named],
        "unreadable": [str(folder) for folder in unreadable],
        "notifies": notifies,
    }
    with suppress(OSError, FileError):
        _folder().mkdir(parents=True, exist_ok=True)
        writes.atomic(_own_record(), json.dumps(record).encode(), mode=writes.PRIVATE)


def withdraw() -> None:
    writes.remove(_own_record())


def forget_the_dead() -> None:
    """A watcher that was killed leaves its record."""
    for record in _records():
        if _read(record) is None:
            writes.remove(record)


def unreadable_notice(folder: Path) -> Error:
    remedy = "Check the permissions of that folder."
    if sys.platform == "darwin":
        remedy = (
            "macOS keeps services out of Documents, Desktop, Downloads and external disks. Move the projects, "
            f"or give {Path(sys.executable).resolve()} Full Disk Access in System Settings."
        )
    return Error(f"the watcher may not read {folder}, so no plan there is kept fresh.", remedy)


def forget_sessions_and_notifications() -> None:
    shutil.rmtree(events.folder(), ignore_errors=True)
    for file in _folder().glob("notif*"):
        writes.remove(file)


def notified_file() -> Path:
    return _folder() / "notified.json"


def notify_failure_file() -> Path:
    """It is there from a notification that was lost until the next that is not."""
    return _folder() / "notify-failure.json"


def _folder() -> Path:
    return Path(variables.our_state_folder())


def _own_record() -> Path:
    return _folder() / f"watcher.{os.getpid()}.json"


def _records() -> list[Path]:
    return sorted(_folder().glob("watcher.*.json"))


def _read(record: Path) -> RunningWatcher | None:
    """None when its watcher has ended, or it is damaged."""
    fields = json_files.as_object(json_files.load(record))
    with suppress(KeyError, TypeError):
        if fields["birth"] and fields["birth"] == _birth_of(fields["pid"]):
            return RunningWatcher(
                pid=fields["pid"],
                under=tuple(map(Path, fields["under"])),
                named=tuple(map(Path, fields["named"])),
                unreadable=tuple(map(Path, fields["unreadable"])),
                notifies=bool(fields.get("notifies")),
                version=str(fields["version"]),
            )
    return None


def _birth_of(pid: int) -> str:
    process = processes.look_up(pid)
    return processes.birth_of(process) if process else ""
