"""Where each system keeps a user's settings, data and state. The fast path imports this."""

import os
import sys

HOME_VARIABLE = "USERPROFILE" if sys.platform == "win32" else "HOME"
CONFIG_VARIABLES = ("XDG_CONFIG_HOME", "APPDATA", HOME_VARIABLE)  # all that `config` goes by
# As node's `os.tmpdir()` tries them.
TEMPORARY_VARIABLES = ("TEMP", "TMP") if sys.platform == "win32" else ("TMPDIR", "TMP", "TEMP")


def config() -> str:
    return named_by("XDG_CONFIG_HOME") or _usual_config()


def data() -> str:
    return named_by("XDG_DATA_HOME") or _local(".local/share")


def state() -> str:
    return named_by("XDG_STATE_HOME") or _local(".local/state")


def _usual_config() -> str:
    if sys.platform == "win32":
        return named_by("APPDATA") or _in_home("AppData/Roaming")
    if sys.platform == "darwin":
        return _in_home("Library/Application Support")
    return _in_home(".config")


def _local(usual: str) -> str:
    if sys.platform == "win32":
        return named_by("LOCALAPPDATA") or _in_home("AppData/Local")
    return _in_home(usual)


def named_by(variable: str) -> str | None:
    """A relative path would lead into whichever repository we run in."""
    named = os.environ.get(variable, "")
    return named if os.path.isabs(named) else None


def _in_home(path: str) -> str:
    return os.path.join(os.path.expanduser("~"), *path.split("/"))
