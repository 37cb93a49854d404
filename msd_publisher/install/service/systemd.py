"""A unit of the user's systemd."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msd_publisher.install import receipts
from msd_publisher.install.service.job import ServiceCommand, tell_manager
from msd_publisher.install.sites import UserSite
from msd_publisher.system import files, writes
from msd_publisher.system.programs import NoAnswerError

_UNIT = "msd-publisher.service"
_NEEDS_ESCAPE = re.compile(r'[\\"\x00-\x1f\x7f\udc80-\udcff]')


def file(site: UserSite) -> Path:
    return site.base_folder("XDG_CONFIG_HOME", ".config") / "systemd" / "user" / _UNIT


def describe(job: ServiceCommand) -> str:
    lines = [
        "# Written by msd-hooks install --global, and removed by msd-hooks uninstall --global.",
        "[Unit]",
        "Description=Keep .planning/state.json fresh",
        "",
        "[Service]",
        "Type=exec",
        "ExecStart=:" + " ".join(map(_quoted, job.command)),  # After the colon, a $ is just a character.
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in job.variables.items()),
        "Restart=on-failure",
        "RestartSec=5",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def start(site: UserSite, job: ServiceCommand) -> None:
    _enable(site)
    _systemctl("daemon-reload")
    _systemctl("restart", _UNIT)


def stop(site: UserSite) -> None:
    writes.remove(str(_link(site)))
    with suppress(NoAnswerError):  # Where no manager answers, none runs our unit.
        _systemctl("stop", _UNIT)


def is_running(site: UserSite) -> bool:
    return _systemctl("show", "--property=SubState", "--value", _UNIT).strip() == "running"


def _enable(site: UserSite) -> None:
    """What `systemctl enable` does. This works too from a session that cannot reach the manager."""
    link = _link(site)
    try:
        receipts.make_folder(site, link.parent.resolve())
        link.unlink(missing_ok=True)
        link.symlink_to(file(site))
    except OSError as error:
        raise files.failure("create", str(link), error) from error


def _link(site: UserSite) -> Path:
    return file(site).parent / "default.target.wants" / _UNIT


def _systemctl(*words: str) -> str:
    return tell_manager("systemctl", "--user", *words)


def _quoted(word: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda found: "\\x" + os.fsencode(found[0]).hex(), word)
    return '"' + escaped.replace("%", "%%") + '"'
