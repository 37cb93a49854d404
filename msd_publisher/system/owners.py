"""Root, in a container or under sudo, must leave nothing that the folder's owner cannot replace."""

import os
import sys
from contextlib import suppress


def user_id() -> int:
    if sys.platform == "win32":
        return 0
    return os.getuid()


def take_after(descriptor: int, folder: str) -> None:
    """Give a file the group of a folder, and its owner too if we may."""
    if sys.platform != "win32":
        with suppress(OSError):
            info = os.stat(folder)
            os.fchown(descriptor, info.st_uid if os.geteuid() == 0 else -1, info.st_gid)


def give_folder_back(folder: str) -> None:
    """Give a folder of ours to the owner of the one that holds it, who can then replace each file in it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            parent = os.stat(os.path.dirname(folder))
            if os.lstat(folder).st_uid != parent.st_uid:
                os.lchown(folder, parent.st_uid, parent.st_gid)
