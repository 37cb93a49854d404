"""A launch agent of macOS. launchd expands nothing in a path, so its file names this machine's own."""

import os
import plistlib
import sys
import time
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.install.service.job import ServiceCommand, tell_manager
from msd_publisher.install.sites import UserSite
from msd_publisher.system import timing
from msd_publisher.system.programs import NoAnswerError

_LABEL = "msd-publisher"
_IN_PROGRESS, _NO_SUCH_SERVICE = 36, 113  # launchctl's exit statuses


def file(site: UserSite) -> Path:
    return site.home / "Library" / "LaunchAgents" / f"{_LABEL}.plist"


def log(site: UserSite) -> Path:
    """It gets the warnings. The line for each change would make it grow without end."""
    return site.home / "Library" / "Logs" / f"{_LABEL}.log"


def describe(site: UserSite, job: ServiceCommand) -> str:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": job.command,
        "EnvironmentVariables": job.variables,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "StandardErrorPath": str(log(site)),
        "ProcessType": "Interactive",  # Any other type has its CPU and its disk throttled.
    }
    try:
        return plistlib.dumps(agent).decode()
    except ValueError:
        raise FileError("launchd cannot be given a path with a control character.", "Rename that folder.") from None


def start(site: UserSite, job: ServiceCommand) -> None:
    stop(site)
    tell_manager("launchctl", "enable", _service())  # A label stays disabled even after its file has gone.
    tell_manager("launchctl", "bootstrap", _domain(), str(file(site)))


def stop(site: UserSite) -> None:
    with suppress(NoAnswerError):  # It was not loaded.
        tell_manager("launchctl", "bootout", _service(), fine=(0, _IN_PROGRESS))
        # `bootout` may return early, and `bootstrap` fails until the service has gone.
        deadline = time.monotonic() + timing.SERVICE_TIMEOUT
        while _report() and time.monotonic() < deadline:
            time.sleep(timing.LOOK_LATER)


def is_running(site: UserSite) -> bool:
    return "state = running" in _report()


def _report() -> str:
    """Empty when the service is not loaded."""
    return tell_manager("launchctl", "print", _service(), fine=(0, _NO_SUCH_SERVICE))


def _service() -> str:
    return f"{_domain()}/{_LABEL}"


def _domain() -> str:
    if sys.platform == "win32":
        raise NotImplementedError("Windows has no launchd")
    return f"gui/{os.getuid()}"
