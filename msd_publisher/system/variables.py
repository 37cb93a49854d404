"""Folders that the environment names. The shortcuts import this, so it does without platformdirs."""

import os
import sys

HOME = "USERPROFILE" if sys.platform == "win32" else "HOME"
TEMPORARY = ("TEMP", "TMP") if sys.platform == "win32" else ("TMPDIR", "TMP", "TEMP")  # as node tries them


def folder_in(variable: str) -> str | None:
    """A relative path would lead into whichever repository we run in."""
    named = os.environ.get(variable, "")
    return named if os.path.isabs(named) else None


def our_state_folder() -> str:
    """For agents' sessions, watchers' records and receipts. On macOS it is where it is on Linux."""
    usual = os.path.join(os.path.expanduser("~"), ".local", "state")
    if sys.platform == "win32":
        usual = folder_in("LOCALAPPDATA") or os.path.join(os.path.expanduser("~"), "AppData", "Local")
    return os.path.join(folder_in("XDG_STATE_HOME") or usual, "msd-publisher")
