"""A unit of the user's systemd. People sync its folder, so the unit calls the home folder `%h`."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msd_publisher.install import receipts
from msd_publisher.install.service.job import ServiceCommand, split_off_home, tell_manager
from msd_publisher.install.sites import UserSite
from msd_publisher.system import files, writes
from msd_publisher.system.programs import NoAnswerError

_UNIT = "msd-publisher.service"
_NEEDS_ESCAPE = re.compile(r'[\\"\x00-\x1f\x7f\udc80-\udcff]')
# systemd refuses a quote or a backslash in the program's path, but not in an argument.
_THROUGH_SH = ["/bin/sh", "-c", 'exec "$0" "$@"']
_NOT_FOUND = 127  # by sh, as on a machine that has the unit and not the program


def file(site: UserSite) -> Path:
    return site.base_folder("XDG_CONFIG_HOME", ".config") / "systemd" / "user" / _UNIT


def describe(site: UserSite, job: ServiceCommand) -> str:
    command = " ".join(f'"{_escaped(word, site.home)}"' for word in [*_THROUGH_SH, *job.command])
    lines = [
        "# Written by msd-hooks install --global, and removed by msd-hooks uninstall --global.",
        "[Unit]",
        "Description=Keep .planning/state.json fresh",
        "",
        "[Service]",
        "Type=exec",
        f"ExecStart=:{command}",  # After the colon, a $ is just a character.
        *(_setting(name, value, site.home) for name, value in job.variables.items()),
        "SyslogIdentifier=msd-watch",
        "Restart=on-failure",
        "RestartSec=5",
        f"RestartPreventExitStatus={_NOT_FOUND}",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def start(site: UserSite, job: ServiceCommand) -> None:
    _enable(site)
    _systemctl("daemon-reload")
    if _property("LoadState") == "not-found":  # It goes by its own XDG_CONFIG_HOME, and this links the unit there.
        _systemctl("enable", str(file(site)))
    _systemctl("restart", _UNIT)


def stop(site: UserSite) -> None:
    writes.remove(_link(site))
    with suppress(NoAnswerError):  # Where no manager answers, none runs our unit.
        _systemctl("stop", _UNIT)
        if not file(site).is_symlink():  # `disable` would take the user's own link too.
            _systemctl("disable", _UNIT)


def is_running(site: UserSite) -> bool:
    return _property("SubState") == "running"


def _enable(site: UserSite) -> None:
    """What `systemctl enable` does. This works too from a session that cannot reach the manager."""
    link = _link(site)
    try:
        receipts.make_folder(site, link.parent.resolve())
        link.unlink(missing_ok=True)
        link.symlink_to(os.path.relpath(file(site).parent.resolve() / _UNIT, link.parent.resolve()))
    except OSError as error:
        raise files.failure("create", link, error) from error


def _link(site: UserSite) -> Path:
    return file(site).parent / "default.target.wants" / _UNIT


def _property(name: str) -> str:
    return _systemctl("show", f"--property={name}", "--value", _UNIT).strip()


def _systemctl(*words: str) -> str:
    return tell_manager("systemctl", "--user", *words)


def _setting(name: str, value: str, home: Path) -> str:
    folders = os.pathsep.join(_escaped(folder, home) for folder in value.split(os.pathsep))
    return f'Environment="{name}={folders}"'


def _escaped(word: str, home: Path) -> str:
    is_in_home, rest = split_off_home(word, home)
    escaped = _NEEDS_ESCAPE.sub(lambda found: "\\x" + os.fsencode(found[0]).hex(), rest)
    return "%h" * is_in_home + escaped.replace("%", "%%")
