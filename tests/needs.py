"""What a test needs of the machine. Each skip names what is lacking."""

import ctypes
import os
import shutil
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
_NO_SH = "Windows has no sh of its own, and none of its tools"


def give_up(reason):
    """Under CI a missing tool is a failure, so that its tests cannot vanish unnoticed."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or give_up(f"{name} is not installed")


def require_sh():
    if WINDOWS:
        pytest.skip(_NO_SH)


def require_git_transport():
    if WINE:
        pytest.skip("Wine has no sh, through which git clones, fetches and pushes")


def _lacking_on_windows(what):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}")


def _lacking_in_wine(what):
    return pytest.mark.skipif(WINE, reason=f"Wine has no {what}")


sh = pytest.mark.skipif(WINDOWS, reason=_NO_SH)
signals = _lacking_on_windows("signals to stop or suspend a process")
modes = _lacking_on_windows("permission bits")
links = _lacking_on_windows("symbolic links without a privilege")
terminals = _lacking_on_windows("pseudo-terminals")
limits = _lacking_on_windows("resource limits")
prompt_deletion = _lacking_in_wine("way to delete an open file at once, which Windows 10 has")
nested_folder_events = _lacking_in_wine("prompt event for a new folder that holds another")
npm_registry = _lacking_in_wine("network here, which npm needs")
proc = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /proc and inotify")
windows = pytest.mark.skipif(not WINDOWS, reason="only Windows has this; make wine runs it")
