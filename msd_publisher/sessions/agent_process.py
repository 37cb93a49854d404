"""The process that runs a coding agent's session. No agent says a word when it is killed, so we look."""

import os
import sys

_PROC = "/proc"
_BETWEEN_AGENT_AND_US = ("powershell", "pwsh", "cmd", "bash", "sh", "msd-publish", "python")


class Process:
    def __init__(self, *, birth: str, has_terminal: bool) -> None:
        self.birth = birth  # With the pid, it tells this process from any other.
        self.has_terminal = has_terminal  # One without may be a daemon, which outlives its sessions.


def look_up(pid: int) -> Process | None:
    """None when it has ended."""
    if sys.platform == "linux" and os.path.isdir(f"{_PROC}/self"):
        return _in_proc(pid)
    return _in_psutil(pid)


def above_our_shell() -> int:
    """The agent whose hook started us, where that hook waits for us, as on Windows. 0 if it is gone."""
    import psutil

    try:
        for ancestor in psutil.Process().parents():
            program = os.path.basename("".join(ancestor.cmdline()[:1]))  # Wine does not tell its name.
            if program.lower().removesuffix(".exe") not in _BETWEEN_AGENT_AND_US:
                return ancestor.pid
    except psutil.Error:
        pass
    return 0


def _in_proc(pid: int) -> Process | None:
    try:
        with open(f"{_PROC}/{pid}/stat", "rb", buffering=0) as file:
            after_name = file.read().rpartition(b") ")[2].decode().split()
        state, terminal, birth = after_name[0], after_name[4], after_name[19]
    except (OSError, IndexError):
        return None
    if state in "ZX":
        return None
    return Process(birth=birth, has_terminal=terminal != "0")


def _in_psutil(pid: int) -> Process | None:
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        has_terminal = sys.platform != "win32" and process.terminal() is not None
        return Process(birth=str(process.create_time()), has_terminal=has_terminal)
    except (psutil.Error, OSError, OverflowError, ValueError):
        return None
