"""A script in the Startup folder of Windows. A task that runs at log-on would need an administrator."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from msd_publisher.install.service.job import ServiceCommand, split_off_home
from msd_publisher.install.sites import UserSite
from msd_publisher.system import detaching, files, timing

# Nothing manages the process, so this variable is how we know it from a watcher that the user started.
_SIGN = "MSD_SERVICE"
_WITHOUT_A_WINDOW = [sys.executable, "-E", "-P", "-m", detaching.__name__]


def file(site: UserSite) -> Path:
    programs = site.base_folder("APPDATA", "AppData/Roaming") / "Microsoft" / "Windows" / "Start Menu" / "Programs"
    return programs / "Startup" / "msd-publisher.cmd"


def describe(site: UserSite, job: ServiceCommand) -> str:
    lines = [
        "@echo off",
        "rem Written by msd-hooks install --global, and removed by msd-hooks uninstall --global.",
        "chcp 65001 >nul",  # The paths below are in UTF-8.
        f'set "{_SIGN}=%USERPROFILE%"',
        " ".join(_quoted(word, site.home) for word in [*_WITHOUT_A_WINDOW, *job.command]),
    ]
    return "\r\n".join(lines) + "\r\n"


def start(site: UserSite, job: ServiceCommand) -> None:
    stop(site)
    try:
        detaching.start(job.command, environment=os.environ | {_SIGN: str(site.home)})
    except OSError as error:
        raise files.failure("start", job.command[0], error) from error


def stop(site: UserSite) -> None:
    running = _processes(site)
    for process in running:
        with suppress(psutil.Error):
            process.terminate()
    psutil.wait_procs(running, timeout=timing.SERVICE_TIMEOUT)


def is_running(site: UserSite) -> bool:
    return bool(_processes(site))


def _processes(site: UserSite) -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if "--under" in process.cmdline() and process.environ().get(_SIGN) == str(site.home):
                found.append(process)
    return found


def _quoted(word: str, home: Path) -> str:
    """The Startup folder roams with the profile, so the home is not spelled out."""
    if word.endswith("\\"):  # As in C:\, it would escape the closing quote.
        word += "\\"
    is_in_home, rest = split_off_home(word, home)
    return '"' + "%USERPROFILE%" * is_in_home + rest.replace("%", "%%") + '"'
