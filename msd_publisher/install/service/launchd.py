"""A launch agent of macOS."""

import plistlib
import time
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.install.service.job import ServiceCommand, tell_manager
from msd_publisher.install.sites import UserSite
from msd_publisher.system import owners
from msd_publisher.system.programs import NoAnswerError

_LABEL = "msd-publisher"
_NO_SUCH_SERVICE = 113
_SECONDS_TO_UNLOAD = 25


def file(site: UserSite) -> Path:
    return site.home / "Library" / "LaunchAgents" / f"{_LABEL}.plist"


def describe(job: ServiceCommand) -> str:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": job.command,
        "EnvironmentVariables": job.variables,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
    }
    try:
        return plistlib.dumps(agent).decode()
    except ValueError:
        raise FileError("launchd cannot be given a path with a control character.", "Rename that folder.") from None


def start(site: UserSite, job: ServiceCommand) -> None:
    stop(site)
    tell_manager("launchctl", "bootstrap", _domain(), str(file(site)))


def stop(site: UserSite) -> None:
    with suppress(NoAnswerError):  # It was not loaded.
        tell_manager("launchctl", "bootout", f"{_domain()}/{_LABEL}")
        # `bootout` may return early, and `bootstrap` fails until the service has gone.
        deadline = time.monotonic() + _SECONDS_TO_UNLOAD
        while _report() and time.monotonic() < deadline:
            time.sleep(0.1)


def is_running(site: UserSite) -> bool:
    return "state = running" in _report()


def _report() -> str:
    """Empty when the service is not loaded."""
    return tell_manager("launchctl", "print", f"{_domain()}/{_LABEL}", fine=(0, _NO_SUCH_SERVICE))


def _domain() -> str:
    return f"gui/{owners.user_id()}"
