"""Starting a process that outlives its caller, and that nobody waits for."""

import os
import sys
from contextlib import suppress


def start(command: list[str], keeping: int) -> int:
    """Start a command with no streams, outside any project, and give its pid. It inherits one descriptor."""
    import subprocess
    import threading

    child = subprocess.Popen(
        command,
        cwd=os.path.abspath(os.sep),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=() if sys.platform == "win32" else (keeping,),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    threading.Thread(target=child.wait, daemon=True).start()  # A long-lived caller keeps no zombie.
    return child.pid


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
