"""Someone else's hook that is no shell script: set aside, run after ours, and given back.

Many hooks go by their own name and folder. So a kept one is run through a folder of links beside
`hooks/`, where it has its name, its neighbours and its depth.
"""

import os
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.system import files

_KEPT = ".msd-kept"
_MIRROR = "hooks.msd"


def handover(hook: Path) -> str:
    """The end of our script, which becomes the kept hook."""
    linked = f"${{0%/*}}/../{_MIRROR}/{hook.name}"
    renamed = f"${{0%/*}}/{hook.name}{_KEPT}"
    return (
        f'msd_kept={linked}; [ -e "$msd_kept" ] || msd_kept={renamed}\n[ ! -x "$msd_kept" ] || exec "$msd_kept" "$@"\n'
    )


def check_room_for(hook: Path) -> None:
    if os.path.lexists(_kept(hook)):
        raise FileError(
            f"both {hook} and {_kept(hook)} exist, so neither was touched.", "Remove the one that you do not need."
        )


def keep(hook: Path) -> None:
    hook.rename(_kept(hook))
    mirror = _mirror(hook)
    with suppress(OSError):  # Without symbolic links, the kept hook runs under its new name.
        mirror.mkdir(exist_ok=True)
        for name in files.names_in(str(hook.parent)):
            link = mirror / name.removesuffix(_KEPT)
            link.unlink(missing_ok=True)
            link.symlink_to(Path(os.pardir, hook.parent.name, name))


def give_back(hook: Path, destination: Path) -> None:
    """`destination` is where our script was: a hook runner may have renamed it."""
    with suppress(FileNotFoundError):
        _kept(hook).rename(destination)
    if any(hook.parent.glob("*" + _KEPT)):
        return
    mirror = _mirror(hook)
    with suppress(OSError):
        for link in list(mirror.iterdir()):
            link.unlink()
        mirror.rmdir()


def _kept(hook: Path) -> Path:
    return hook.with_name(hook.name + _KEPT)


def _mirror(hook: Path) -> Path:
    return hook.parent.with_name(_MIRROR)
