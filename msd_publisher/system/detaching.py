"""Starting a process that outlives its caller, and that nobody waits for."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any


def start(command: list[str], *, keeping: int | None = None, environment: dict[str, str] | None = None) -> int:
    """Start a command with no streams and no window, outside any project, and give its pid.

    It inherits only `keeping`: a descriptor, or on Windows a handle.
    """
    child = subprocess.Popen(
        command,
        cwd=os.path.abspath(os.sep),
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **_apart_from_us([] if keeping is None else [keeping]),
    )
    threading.Thread(target=child.wait, daemon=True).start()  # A long-lived caller keeps no zombie.
    return child.pid


def _apart_from_us(inherited: list[int]) -> dict[str, Any]:
    if sys.platform != "win32":
        return {"pass_fds": inherited, "start_new_session": True}
    for handle in inherited:
        os.set_handle_inheritable(handle, True)
    # It gets a console that nobody sees. With none at all, each git that it runs would open a window.
    return {
        "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP,
        "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": inherited}),
    }


def let_go_of_caller(keeping: int | None) -> None:
    """In the started process. A hook runner waits for whoever holds its pipes, and sh closes only those below 10."""
    if sys.platform == "win32":
        return
    inherited = "/proc/self/fd" if os.path.isdir("/proc/self/fd") else "/dev/fd"
    with suppress(OSError):
        for descriptor in set(map(int, os.listdir(inherited))) - {0, 1, 2, keeping}:
            with suppress(OSError):
                os.close(descriptor)
    with suppress(OSError):  # Where there is no setsid(1), the marker could not do it.
        os.setsid()


if __name__ == "__main__":  # for a batch file, whose own `start` would open a window
    start(sys.argv[1:])
